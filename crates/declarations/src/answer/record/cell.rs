//! Tells what the cell for a row's entity holds.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token};

use crate::answer::reader::PartReader;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::entities::entities;
use crate::phrase::nil::{ABSENCES, is_near_nil};
use crate::phrase::voice::is_first_person;
use crate::profile::keys::Cue;

/// What the cell for the entity holds.
pub(super) enum EntityCell<'a> {
    Name(Phrase<'a>),
    /// A sentence or a note, with a name in it or without.
    Prose,
    Empty,
    Nil,
    /// What OCR makes of a nil: "Nii", "N'A".
    NearNil,
    Absent(Absence),
    Unnamed,
}

impl<'a> PartReader<'a, '_> {
    pub(super) fn cell(&self, words: Phrase<'a>, is_alone: bool) -> EntityCell<'a> {
        let cx = self.cx;
        if words.is_blank() {
            return EntityCell::Empty;
        }
        if words.iter().any(Token::is_tick) {
            return EntityCell::Prose;
        }
        let named = collapse(cx, words);
        let has_name = named.iter().any(|word| word.name_words().is_some());
        let says = |cue: Cue| cx.words[cue].any(named);
        let is_verbatim = !cx.rules.moves_items() && !is_alone;
        let is_short_nil = !has_name
            && cx.words[Cue::Nil].whole(named).is_some()
            && named.iter().all(|word| {
                cx.is_everyday(word)
                    || word.text.len() <= 2
                    || (cx.words.used.has(word) && !word.is_capitalised())
                    || cx.rules.topics.any(std::slice::from_ref(word))
            })
            && !says(Cue::Exception)
            && !says(Cue::OtherNegation);
        let absence = ABSENCES
            .into_iter()
            .find(|&(cue, _)| says(cue) && (!is_verbatim || cx.words[cue].whole(named).is_some()));
        match absence {
            _ if cx.is_scanned(words) && is_near_nil(&cx.printed(words)) && !is_short_nil => {
                return EntityCell::NearNil;
            }
            Some((_, absence)) if !has_name && !says(Cue::Indefinite) && !is_first_person(named) => {
                return EntityCell::Absent(absence);
            }
            _ if is_short_nil => return EntityCell::Nil,
            _ if is_alone && is_first_person(named) && says(Cue::Negation) => return EntityCell::Prose,
            _ if !cx.rules.moves_items() => return EntityCell::Name(words),
            _ => {}
        }
        let plain = cx.unbracketed(named).trimmed();
        match plain {
            [only] if only.name_words().is_some() && !words.is_bracketed() => EntityCell::Name(words),
            _ if !is_alone
                && entities(cx, named).is_empty()
                && (says(Cue::Unnamed)
                    || says(Cue::Indefinite)
                    || absence.is_some()
                    || plain.iter().all(|word| cx.is_everyday(word))) =>
            {
                EntityCell::Unnamed
            }
            _ if is_alone
                || is_first_person(plain)
                || plain.iter().any(Token::is_figure)
                || cx.words[Cue::Negation].opening(plain).is_some() && says(Cue::Exception) =>
            {
                EntityCell::Prose
            }
            // "Shares in Tarn Ltd", "Tarn Ltd - director", "Tarn Ltd and Orrin plc"
            _ if has_name
                && (cx.words.types.any(plain)
                    || plain
                        .iter()
                        .filter(|word| word.name_words().is_some_and(|name| names::has_legal_form(cx, name)))
                        .count()
                        > 1
                        && !says(Cue::OtherName))
                && !words.is_capitals() =>
            {
                EntityCell::Prose
            }
            [first, next, ..]
                if first.name_words().is_some_and(|name| names::has_legal_form(cx, name))
                    && !next.is(".")
                    && !says(Cue::OtherName) =>
            {
                EntityCell::Name(first.name_words().unwrap_or(words))
            }
            _ => EntityCell::Name(words),
        }
    }
}
