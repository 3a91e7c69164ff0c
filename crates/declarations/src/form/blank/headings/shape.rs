//! Whether a piece is set as a heading, and of which rank.

use affiant_document::{Kind, Marker, Numbering};
use affiant_layout::PhraseExt;

use super::finder::HeadingFinder;
use super::heading::HeadingShape;
use crate::form::labels::{self, LONGEST_LABEL, is_about_interests};
use crate::profile::form::{Means, Role};
use crate::profile::keys::Cue;

pub(super) fn follows(marker: &Marker, before: &Marker) -> bool {
    let next = match before.number.as_bytes() {
        &[letter @ b'a'..=b'y'] if marker.numbering == before.numbering => {
            Some(char::from(letter + 1).to_string())
        }
        _ => {
            // "B3" and "2.3" count on as "3" does.
            let (part, own) =
                before.number.split_at(before.number.trim_end_matches(|c: char| c.is_ascii_digit()).len());
            own.parse::<u32>().ok().map(|own| format!("{part}{}", own + 1))
        }
    };
    marker.word == before.word && next.is_some_and(|it| it == marker.number)
}

impl HeadingFinder<'_, '_> {
    pub(super) fn shape(&self, at: usize) -> Option<HeadingShape> {
        let (cx, piece) = (self.cx, &self.pieces[at]);
        let line = &self.layout.lines[piece.line];
        let is_band = line.words.iter().any(|it| it.money().is_some())
            && !line.words.has("?")
            && !is_about_interests(cx, line.words)
            && !labels::names_a_kind(cx, line.words);
        let is_direction = piece.marker.is_none()
            && piece.words.last().is_some_and(|it| it.is("."))
            && cx.words[Cue::Instruction].opening(piece.text).is_some()
            && cx.words[Cue::Asks].opening(piece.text).is_none()
            && !labels::names_a_kind(cx, piece.text);
        if is_band || is_direction {
            return None;
        }
        if let Some(marker) = &piece.marker {
            let last = |it: &&usize| {
                self.pieces[self.headings[**it].piece]
                    .marker
                    .as_ref()
                    .is_some_and(|before| follows(marker, before))
            };
            if let Some(&sibling) = self.open.iter().rfind(last) {
                return Some(self.headings[sibling].shape);
            }
            let earlier = self
                .headings
                .iter()
                .filter_map(|it| self.pieces[it.piece].marker.as_ref())
                .rfind(|it| it.numbering == marker.numbering);
            let is_letter = earlier.is_some_and(|it| {
                matches!((it.number.as_str(), marker.number.as_str()), ("h", "i") | ("u", "v") | ("w", "x"))
            });
            let numbering = match marker.numbering {
                Numbering::Lower if "ivx".contains(&marker.number) && !is_letter => Numbering::LowerRoman,
                Numbering::Upper if "ivx".contains(&marker.number) && !is_letter => Numbering::UpperRoman,
                Numbering::Dotted
                    if !marker.word.is_empty() && marker.number.starts_with(char::is_alphabetic) =>
                {
                    Numbering::Upper
                }
                other => other,
            };
            let is_lettered = numbering == Numbering::Arabic && marker.number.ends_with(char::is_alphabetic);
            return Some(HeadingShape::Numbered {
                word: marker.word,
                numbering,
                is_lettered,
                stands_out: piece.stands_out || !marker.word.is_empty(),
            });
        }
        let own = self.pieces[at..].iter().take_while(|it| it.line == piece.line);
        let asks =
            own.clone().any(|it| it.words.has("?")) || cx.words[Cue::Asks].opening(piece.text).is_some();
        let is_later_in_cell = at > 0
            && line.cell.is_some()
            && self.layout.lines[self.pieces[at - 1].line].cell == line.cell
            && !self.has_place;
        let is_later_in_row = at > 0
            && !self.has_place
            && line
                .cell
                .zip(self.layout.lines[self.pieces[at - 1].line].cell)
                .is_some_and(|(a, b)| a.is_beside(b));
        let size = cx.unbracketed(piece.text).size();
        let is_sentence = piece.text.last().is_some_and(|it| it.is(".")) && size > 6;
        let has_choice = self.pieces[at + 1..]
            .iter()
            .take_while(|it| !it.opens_line || it.role != Role::Text)
            .take(3)
            .any(|it| {
                matches!(it.role, Role::Choice(Means::Yes | Means::No))
                    || it.role == Role::Choice(Means::Nil)
                        && it.words.size() <= 2
                        && it.table.is_some()
                        && it.table == piece.table
            });
        match () {
            () if piece.text.iter().find(|it| it.is_content()).is_none_or(|it| !it.is_capitalised())
                && !piece.heads_row
                && !has_choice =>
            {
                None
            }
            () if is_later_in_cell
                || is_later_in_row
                || line.kind == Kind::Item && !has_choice && !piece.has_room =>
            {
                None
            }
            () if piece.stands_out
                && !piece.words.has("?")
                && size <= 20
                && !is_sentence
                && !piece.heads_row =>
            {
                Some(HeadingShape::Marked(if let Kind::Heading(level) = line.kind { level } else { 0 }))
            }
            () if asks || has_choice || piece.heads_row => Some(HeadingShape::Plain),
            () if size <= LONGEST_LABEL && !is_sentence && is_about_interests(cx, piece.text) => {
                Some(HeadingShape::Plain)
            }
            () if own.clone().any(|it| it.has_room)
                && line.cell.is_some()
                && is_about_interests(cx, piece.text) =>
            {
                Some(HeadingShape::Plain)
            }
            () => None,
        }
    }
}
