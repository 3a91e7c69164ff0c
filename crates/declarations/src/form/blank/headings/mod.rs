//! Finds the lines of a form that could head a question, and what stands outside the questions.

mod finder;
pub(super) mod heading;
mod shape;

use affiant_document::{Format, Kind, Numbering};
use affiant_layout::{Layout, PhraseExt};

use self::finder::HeadingFinder;
use self::heading::{HeadingShape, PrintedHeading};
use super::pieces::Piece;
use crate::context::Context;
use crate::form::labels::{self, LONGEST_LABEL, is_about_interests};
use crate::phrase::label::{column_of, field_of};
use crate::profile::form::{Means, Role, Slot};
use crate::profile::keys::{Column, Cue, Field, List};
use crate::wording::{Listed, Wording};

/// The piece that is the form's title.
pub(super) fn title(cx: &Context, pieces: &[Piece]) -> Option<usize> {
    let opening =
        || pieces.iter().enumerate().take(14).filter(|(_, it)| it.role == Role::Text && it.text.size() <= 20);
    let names = |it: &Piece| {
        cx.words[Cue::Title].any(it.words) && it.marker.as_ref().is_none_or(|it| !it.word.is_empty())
    };
    opening()
        .find(|(_, it)| it.stands_out && names(it))
        .or_else(|| opening().take(4).find(|(_, it)| names(it)))
        .or_else(|| {
            opening().take(3).find(|(_, it)| {
                it.marker.is_none() && !it.has_room && !it.words.has("?") && is_about_interests(cx, it.words)
            })
        })
        .map(|it| it.0)
}

impl<'a> HeadingFinder<'a, '_> {
    /// Whether a piece's number follows that of the last heading that has one.
    fn goes_on(&self, piece: &Piece<'a>) -> bool {
        let mut numbers = self
            .headings
            .iter()
            .filter(|it| !it.is_aside)
            .filter_map(|it| self.pieces[it.piece].marker.as_ref());
        piece.marker.as_ref().zip(numbers.next_back()).is_some_and(|(own, last)| shape::follows(own, last))
    }

    /// Whether a piece opens what somebody else fills in.
    fn opens_office(&self, at: usize, field: Option<Field>) -> bool {
        let (cx, piece) = (self.cx, &self.pieces[at]);
        // "4. Support received" is one more question, whoever else may receive a form.
        let asks = || {
            self.goes_on(piece)
                && self.pieces[at + 1..].iter().take(2).any(|it| labels::names_a_kind(cx, it.text))
        };
        let is_label = piece.text.size() <= LONGEST_LABEL && piece.opens_line && !piece.words.has("?");
        let is_other = cx.words[Cue::OtherPerson].any(piece.text);
        let is_heading = piece.stands_out || piece.marker.as_ref().is_some_and(|it| !it.word.is_empty());
        let is_signature = field == Some(Field::Signature);
        let is_by_other = cx.words[Cue::OfficeUse].any(piece.text)
            && (is_heading || self.is_signed || piece.text.has("use"));
        match () {
            () if !self.has_asked
                || piece.role != Role::Text
                || piece.marker.is_some() && piece.text.has("i")
                || !self.is_signed && asks() =>
            {
                false
            }
            () if is_signature => {
                self.is_signed
                    && (is_other
                        || self
                            .pieces
                            .iter()
                            .filter(|it| it.role == Role::Particular(Field::Signature))
                            .any(|it| it.words.same_words(piece.words)))
            }
            () => {
                is_label
                    && (is_by_other
                        || is_other
                            && if is_heading {
                                !labels::names_a_kind(cx, piece.text)
                                    && (self.is_signed || !is_about_interests(cx, piece.text))
                            } else {
                                self.is_signed
                            })
            }
        }
    }

    /// Whether a label inside a question is one of the particulars all the same, as a signature is.
    fn ends_questions(&self, at: usize, field: Field) -> bool {
        let cx = self.cx;
        let is_signature =
            |it: &Piece<'a>| it.text.size() <= 8 && labels::particular(cx, it.text) == Some(Field::Signature);
        let rest = &self.pieces[at + 1..];
        let is_exact = field_of(cx, self.pieces[at].text.trimmed()).is_some();
        match field {
            Field::Signature => is_signature(&self.pieces[at]),
            Field::DeclaredOn => {
                is_exact && column_of(cx, self.pieces[at].text.trimmed()).is_none() || rest.len() < 6
            }
            Field::Declarant if self.pieces[at].text.has("undersigned") => true,
            // The place of signing.
            Field::Other => {
                self.has_place
                    && cx.words[Cue::PlaceOfSigning].any(self.pieces[at].text.trimmed())
                    && rest.iter().take(5).any(is_signature)
            }
            Field::Declarant | Field::Date => {
                is_exact
                    && (rest.is_empty()
                        || rest.first().is_some_and(is_signature)
                        || self.has_place && (rest.iter().take(3).any(is_signature) || rest.len() < 5))
            }
            _ => false,
        }
    }

    /// Whether a piece inside a question labels a part of its answer.
    fn is_label(&self, piece: &Piece<'a>) -> bool {
        let (cx, text) = (self.cx, piece.text.trimmed());
        let is_holder = labels::holder(cx, text).is_some_and(|_| {
            !text.has("interests") || !piece.stands_out || piece.marker.is_none() && piece.has_room
        });
        let is_counted = piece.marker.as_ref().is_some_and(|it| {
            piece.stands_out || matches!(it.numbering, Numbering::Arabic | Numbering::Dotted)
        });
        let is_column = column_of(cx, text).is_some_and(|it| match it {
            Column::Answer | Column::Section | Column::Name | Column::YesNo => !is_about_interests(cx, text),
            _ => {
                let is_heading = piece.heads_row
                    || piece.stands_out && !piece.has_room
                    || matches!(self.layout.lines[piece.line].kind, Kind::Heading(_))
                        && self.layout.document.format == Format::Html;
                let is_subject =
                    text.size() <= 1 && cx.words[Cue::InterestSubject].any(text) && !piece.words.has(":");
                !is_heading && !is_subject
            }
        });
        cx.words[Cue::FollowUp].opening(text).is_some() && !(is_counted && text.has("?"))
            || !is_counted
                && (is_holder && !(piece.stands_out && cx.words[Cue::FamilyHeading].any(text)) || is_column)
    }

    /// Whether a piece leads into the date of signing: "Muldenau, den", or "Dated this __ day of __ 20__".
    fn is_dateline(&self, at: usize) -> bool {
        let (cx, piece) = (self.cx, &self.pieces[at]);
        let rest = &self.pieces[at + 1..];
        let own = rest.iter().take_while(|it| it.line == piece.line).count();
        let is_signed_near = rest[own..]
            .iter()
            .take(2)
            .chain(&rest[..own])
            .any(|it| it.text.size() <= 8 && labels::particular(cx, it.text) == Some(Field::Signature));
        let is_place = match piece.text.trimmed() {
            [place, comma, link] | [_, place, comma, link] => {
                place.is_capitalised() && comma.is(",") && cx.is(List::Grammar, link)
            }
            _ => false,
        };
        let last = &self.pieces[at + own];
        let has_century = last.has_room && last.words.trimmed().last().is_some_and(|it| it.is("20"));
        is_signed_near
            && (is_place || has_century && self.pieces[at..=at + own].iter().all(|it| it.words.size() <= 4))
    }

    fn piece(&mut self, at: usize) {
        let (cx, piece) = (self.cx, self.pieces[at].clone());
        let is_text = piece.role == Role::Text;
        let is_sentence = piece.text.size() > 8 && piece.words.last().is_some_and(|it| it.is("."));
        if is_text && self.is_dateline(at) {
            self.end(at);
            self.pieces[at].role = Role::Particular(Field::DeclaredOn);
            return;
        }
        let is_part = piece.marker.as_ref().is_some_and(|it| !it.word.is_empty() && it.word != "q");
        // "2a. Further information"
        let is_more = (self.is_asking
            || self.pieces[..at].last().is_some_and(|it| matches!(it.role, Role::Choice(_))))
            && cx.words[Cue::MoreDetails].whole(piece.text.trimmed()).is_some()
            && piece
                .marker
                .as_ref()
                .is_some_and(|it| it.number.len() > 1 && it.number.ends_with(char::is_alphabetic));
        if is_text && (is_more || cx.words[Cue::NameThem].whole(piece.text.trimmed()).is_some()) {
            self.pieces[at].role = Role::Label(Slot { holds: Column::Answer, holder: None });
            self.pieces[at].has_room = true;
            return;
        }
        if is_text
            && piece.opens_line
            && piece.text.size() > 1
            && cx.words[Cue::SignOff].whole(piece.text.trimmed()).is_some()
        {
            return self.end(at);
        }
        let may_label = is_text
            && !is_sentence
            && !is_part
            && (piece.has_room || piece.text.size() <= 6 || piece.words.last().is_some_and(|it| it.is(":")));
        let field = may_label
            .then(|| labels::particular(cx, piece.text).or_else(|| self.further_particular(at)))
            .flatten();
        let shape =
            (is_text && (piece.opens_line || piece.marker.is_some())).then(|| self.shape(at)).flatten();
        let is_about = is_about_interests(cx, piece.text);
        let heading = cx.unbracketed(piece.text);
        let is_closing =
            cx.words[Cue::Closing].whole(heading).is_some() && !is_about && !self.opens_questions(at)
                || is_part && labels::particular(cx, heading) == Some(Field::Signature);
        if self.is_office {
            let is_schedule =
                matches!(shape, Some(HeadingShape::Numbered { word: "schedule" | "annex", .. }));
            // A question on a later page or sheet goes on from the numbers before the signature.
            let is_next = is_about && self.goes_on(&piece)
                || !self.is_signed
                    && (is_about && shape.is_some_and(|it| it != HeadingShape::Plain) || is_closing);
            self.is_office =
                !(is_schedule || is_next) || cx.words[Cue::OtherPerson].any(piece.text) && !is_about;
        } else if self.opens_office(at, field) {
            self.end(at);
            self.is_office = true;
        }
        if self.is_office {
            self.pieces[at].role = Role::Office;
            return;
        }
        if let Some(field) = field.filter(|&it| {
            let is_question = piece.words.has("?") && is_about && it != Field::Declarant;
            !self.is_asking && !is_question || self.ends_questions(at, it)
        }) {
            let is_heading = shape.is_some_and(|it| it != HeadingShape::Plain)
                && !piece.has_room
                && (is_about && field_of(cx, piece.text.trimmed()).is_none()
                    || is_closing && piece.marker.is_some());
            let is_question = piece.marker.is_some()
                && cx.words[Cue::InterestSubject].any(piece.text)
                && field == Field::Role
                && self.headings.iter().all(|it| !it.is_aside)
                && !piece.has_room;
            if !is_heading && !is_question {
                self.end(at);
                let is_other = cx.words[Cue::OtherPerson].any(piece.text)
                    && matches!(field, Field::Declarant | Field::Date | Field::Signature | Field::Email)
                    && field_of(cx, piece.text.trimmed()).is_none();
                self.is_signed |= field == Field::Signature && self.has_asked && !is_other;
                self.pieces[at].role = Role::Particular(if is_other { Field::Other } else { field });
                return;
            }
        }
        let is_answered_next =
            self.pieces[at + 1..].iter().take(3).any(|it| matches!(it.role, Role::Choice(Means::Yes)));
        let is_undertaking = cx.words[Cue::Boilerplate].any(piece.words)
            && piece.opens_line
            && matches!(piece.role, Role::Text | Role::Choice(Means::Other))
            && piece.words.iter().take(12).any(|it| it.is("i"))
            && !(is_answered_next && labels::is_denial(cx, piece.text));
        if is_undertaking
            && (self.has_place
                || !self.pieces[at + 1..].iter().take(8).any(|it| matches!(it.role, Role::Column(_))))
        {
            return self.end(at);
        }
        let is_last_part = is_closing && piece.stands_out && !piece.has_room && piece.table.is_none();
        if is_text && self.is_asking && !is_last_part && self.is_label(&piece) {
            self.pieces[at].role = Role::Label(labels::slot(cx, piece.text));
        } else if let Some(shape) = shape {
            let is_aside = is_closing
                || cx.words[Cue::Preamble].whole(heading).is_some()
                || is_part && !self.has_asked && field_of(cx, heading.trimmed()) == Some(Field::Declarant)
                || cx.words[Cue::NoInterest].any(heading)
                    && shape != HeadingShape::Plain
                    && !(piece.heads_row && self.goes_on(&piece));
            self.open(at, shape, is_aside);
            let is_inside = self.open.iter().any(|&it| self.headings[it].is_aside);
            self.is_asking = !is_aside
                && (is_about
                    && (!is_inside || shape != HeadingShape::Plain || piece.words.has("?"))
                    && (self.has_asked || !self.is_before_particulars(at))
                    || self.is_asking);
            self.has_asked |= self.is_asking;
        }
        let piece = &self.pieces[at];
        let asks = matches!(piece.role, Role::Column(_) | Role::Choice(Means::Nil | Means::Interest));
        if asks
            && !self.is_signed
            && (matches!(piece.role, Role::Column(_)) || !self.is_before_particulars(at))
        {
            (self.is_asking, self.has_asked) = (true, true);
        }
        self.has_place |= piece.has_room || matches!(piece.role, Role::Choice(_));
    }

    /// Whether the form's first questions stand straight under a heading, as they may under "Your declaration".
    fn opens_questions(&self, at: usize) -> bool {
        let is_question = |it: &&Piece<'a>| {
            (it.heads_row || it.marker.as_ref().is_some_and(|it| it.word.is_empty()))
                && it.role == Role::Text
                && labels::names_a_kind(self.cx, it.text)
        };
        let under = self.pieces[at + 1..]
            .iter()
            .take_while(|it| it.marker.as_ref().is_none_or(|it| it.word.is_empty()));
        !self.has_asked
            && self.pieces[at].words.iter().any(|it| it.is_in(Wording::DeclarationHeading))
            && under.take(16).filter(is_question).count() > 1
    }

    /// A short label in the table of particulars is one of them, unless it asks about interests.
    fn further_particular(&self, at: usize) -> Option<Field> {
        let (piece, before) = (&self.pieces[at], &self.pieces[at.checked_sub(1)?]);
        let (own, above) = (self.layout.lines[piece.line].cell?, self.layout.lines[before.line].cell?);
        let is_next = matches!(before.role, Role::Particular(_))
            && own.table == above.table
            && own.row <= above.row + 1;
        let is_label = piece.marker.is_none()
            && piece.text.size() <= 4
            && !piece.words.has("?")
            && piece.stands_out == before.stands_out;
        (is_next && is_label && !self.has_asked && !is_about_interests(self.cx, piece.text))
            .then_some(Field::Other)
    }

    /// Whether the declarant's name is asked for after a piece, and before any answer.
    fn is_before_particulars(&self, at: usize) -> bool {
        let is_name = |it: &Piece<'a>| {
            matches!(
                labels::particular(self.cx, it.text),
                Some(Field::Declarant | Field::FamilyName | Field::GivenName)
            ) && it.role == Role::Text
                && it.text.size() <= 8
        };
        let is_named = self.pieces[..at]
            .iter()
            .any(|it| matches!(it.role, Role::Particular(Field::Declarant | Field::FamilyName)));
        let next = self.pieces[at..]
            .iter()
            .enumerate()
            .find(|(_, it)| is_name(it) || it.has_room || matches!(it.role, Role::Choice(Means::Yes)));
        let is_field =
            |it: &Piece<'a>| it.role == Role::Text && labels::particular(self.cx, it.text).is_some();
        !is_named
            && next.is_some_and(|(step, it)| {
                is_name(it)
                    || step > 0 && is_field(it)
                    || self.pieces[at + step..].iter().take(8).any(is_name)
                        && !it.words.has("?")
                        && it.role == Role::Text
            })
    }
}

/// The headings of a form after its title. Pieces outside the questions get their roles here, and so do labels.
pub(super) fn find<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    pieces: &mut [Piece<'a>],
    title: Option<usize>,
) -> Vec<PrintedHeading> {
    let mut finder = HeadingFinder {
        cx,
        layout,
        pieces,
        headings: Vec::new(),
        open: Vec::new(),
        is_asking: false,
        has_asked: false,
        has_place: false,
        is_signed: false,
        is_office: false,
    };
    for at in 0..finder.pieces.len() {
        match title {
            Some(title) if at == title => {
                (finder.headings, finder.open, finder.is_asking, finder.has_asked) =
                    (Vec::new(), Vec::new(), false, false)
            }
            _ => finder.piece(at),
        }
    }
    finder.headings
}
