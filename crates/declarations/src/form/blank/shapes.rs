//! Finds the questions of a form in a language with no vocabulary, by their numbers and type alone.

use affiant_document::{Numbering, Style};
use affiant_layout::{Layout, PhraseExt, Token};

use super::draft::{Draft, text};
use super::pieces::Piece;
use crate::context::Context;
use crate::profile::form::{Element, Question, Role, Slot};
use crate::profile::form_list::without_number;
use crate::profile::keys::Column;

/// Fewer headings than this could be those of any document.
const FEWEST: usize = 3;

/// How a piece is numbered, as a rank from the outermost. A lone "I" or "V" counts with the Roman numerals.
fn rank(piece: &Piece) -> Option<u8> {
    let marker = piece.marker.as_ref().filter(|_| !piece.text.is_blank() && piece.role == Role::Text)?;
    let own = match marker.numbering {
        Numbering::Upper if "ivx".contains(&marker.number) => 0,
        Numbering::UpperRoman => 0,
        Numbering::Upper => 1,
        Numbering::Arabic => 2,
        _ => 3,
    };
    Some(own + if piece.stands_out || own == 0 { 0 } else { 4 })
}

/// The outermost run of numbered headings that spans much of the form, or else the lines that ask something.
fn headings(pieces: &[Piece]) -> Option<Vec<usize>> {
    let all =
        |test: &dyn Fn(&Piece) -> bool| (0..pieces.len()).filter(|&at| test(&pieces[at])).collect::<Vec<_>>();
    let asked = all(&|it| it.opens_line && it.role == Role::Text && it.words.has("?"));
    let runs = (0..8).map(|own| all(&|it| rank(it) == Some(own))).chain([asked]);
    runs.into_iter().find(|it| it.len() >= FEWEST && (it[it.len() - 1] - it[0]) * 3 >= pieces.len())
}

pub(super) fn draft<'a>(cx: &Context<'a>, layout: &Layout<'a>, pieces: &[Piece<'a>]) -> Option<Draft> {
    let headings = headings(pieces)?;
    let is_place = |it: &Piece| it.has_room || it.table.is_some() || matches!(it.role, Role::Choice(_));
    let ends = headings[1..].iter().copied().chain([pieces.len()]);
    let placed = headings.iter().zip(ends).filter(|(start, end)| pieces[**start..*end].iter().any(is_place));
    if placed.count() * 2 < headings.len() {
        return None;
    }
    // What is printed after the last question's own place is the signature's.
    let last = headings[headings.len() - 1];
    let is_after = |at: &usize| {
        pieces[*at].opens_line
            && pieces[*at].role == Role::Text
            && pieces[*at].table.is_none()
            && pieces[last..*at].iter().any(is_place)
    };
    let end = (last + 1..pieces.len()).find(is_after);
    let title = pieces[..headings[0]].iter().find(|it| it.stands_out).map(|it| text(cx, it.words));
    let (mut draft, mut question) = (Draft { title: title.unwrap_or_default(), ..Draft::default() }, None);
    for (at, piece) in pieces.iter().enumerate() {
        let printed = text(cx, piece.words);
        if headings.contains(&at) {
            // The heading is its whole line, without the numbers of footnotes.
            let line = layout.lines[piece.line].words;
            let is_note = |it: &Token| {
                let is_light = piece.stands_out && !layout.style_of(it).contains(Style::BOLD);
                let has_note =
                    || cx.document.source.text()[it.span.end..].lines().skip(1).any(|line| line == it.text);
                it.is_number() && it.text.len() <= 2 && it.span != line[0].span && (is_light || has_note())
            };
            let own = if piece.stands_out { line } else { piece.words };
            let heading = own
                .split(is_note)
                .map(|it| text(cx, it))
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(" ");
            let (heading, number) =
                (without_number(&heading).to_owned(), piece.marker.as_ref().map(|it| it.number.clone()));
            question =
                Some(draft.add(cx, printed, piece.text, Question { heading, number, ..Question::default() }));
            continue;
        }
        if end == Some(at) {
            question = None;
            draft.mark(Role::Part, None);
        }
        let is_header =
            layout.lines[piece.line].cell.is_some_and(|it| it.height > 1 && (it.row == 0 || it.is_header));
        let role = match piece.role {
            Role::Text if is_header && question.is_some() => {
                Role::Column(Slot { holds: Column::Other, holder: None })
            }
            role => role,
        };
        draft.elements.push(Element { text: printed, role, question });
    }
    Some(draft)
}
