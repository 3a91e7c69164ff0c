//! Tells what the cell for a row's entity holds.

use affiant_core::Absence;

use crate::answer::Reader;
use crate::answer::clause::ABSENCES;
use crate::names;
use crate::names::entities;
use crate::profile::Cue;
use crate::voice::is_first_person;
use affiant_layout::{Phrase, PhraseExt, Token};

/// What the cell for the entity holds.
pub(super) enum Cell<'a> {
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

/// Whether a short answer is a nil but for strokes that OCR confuses.
pub(crate) fn is_near_nil(text: &str) -> bool {
    let strokes = text.chars().filter(|c| !c.is_whitespace() && !".,_-‘“".contains(*c)).map(|c| {
        match c.to_ascii_lowercase() {
            'i' | 'l' | '1' | '|' | '!' | '/' | '\'' | '’' | ']' | 'j' => 'i',
            '0' => 'o',
            other => other,
        }
    });
    let strokes: String = strokes.collect();
    matches!(strokes.as_str(), "nii" | "niii" | "nia" | "nva" | "none" | "nonc")
        || strsim::levenshtein("notavaiiabie", &strokes) > 2
            && ["notappiicabie", "nothingtodeciare"].iter().any(|it| strsim::levenshtein(it, &strokes) <= 3)
}

impl<'a> Reader<'a, '_> {
    pub(super) fn cell(&self, words: Phrase<'a>, is_alone: bool) -> Cell<'a> {
        let cx = self.cx;
        if words.is_blank() {
            return Cell::Empty;
        }
        if words.iter().any(Token::is_tick) {
            return Cell::Prose;
        }
        let named = names::collapse(cx, words);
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
                return Cell::NearNil;
            }
            Some((_, absence)) if !has_name && !says(Cue::Indefinite) && !is_first_person(named) => {
                return Cell::Absent(absence);
            }
            _ if is_short_nil => return Cell::Nil,
            _ if is_alone && is_first_person(named) && says(Cue::Negation) => return Cell::Prose,
            _ if !cx.rules.moves_items() => return Cell::Name(words),
            _ => {}
        }
        let plain = cx.unbracketed(named).trimmed();
        match plain {
            [only] if only.name_words().is_some() && !words.is_bracketed() => Cell::Name(words),
            _ if !is_alone
                && entities(cx, named).is_empty()
                && (says(Cue::Unnamed)
                    || says(Cue::Indefinite)
                    || absence.is_some()
                    || plain.iter().all(|word| cx.is_everyday(word))) =>
            {
                Cell::Unnamed
            }
            _ if is_alone
                || is_first_person(plain)
                || plain.iter().any(Token::is_figure)
                || cx.words[Cue::Negation].opening(plain).is_some() && says(Cue::Exception) =>
            {
                Cell::Prose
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
                Cell::Prose
            }
            [first, next, ..]
                if first.name_words().is_some_and(|name| names::has_legal_form(cx, name))
                    && !next.is(".")
                    && !says(Cue::OtherName) =>
            {
                Cell::Name(first.name_words().unwrap_or(words))
            }
            _ => Cell::Name(words),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_near_nil;

    #[test]
    fn a_misread_nil_is_told_from_a_short_name() {
        assert!(["N'A", "Nii", "N1l", "N|A", "N0ne", "Not App cabe"].into_iter().all(is_near_nil));
        assert!(!["NAB", "Nine", "Nile", "Neil", "IAG", "Not available"].into_iter().any(is_near_nil));
    }
}
