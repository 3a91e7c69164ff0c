//! Decides which of a form's headings are its questions. A question has a place of its own to be answered in.

use std::ops::Range;

use affiant_layout::{Phrase, PhraseExt};

use super::headings::heading::{HeadingShape, PrintedHeading};
use super::pieces::Piece;
use crate::context::Context;
use crate::form::labels::{self, is_about_interests};
use crate::names;
use crate::profile::form::{Means, Role};
use crate::profile::keys::{Cue, Field};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It is a part of the text under the heading before it.
    Folded,
    /// It stands over questions, or over something that is none.
    Part,
    Question,
}

pub(super) struct HeadingTree<'a, 'c> {
    cx: &'c Context<'a>,
    pieces: &'c [Piece<'a>],
    pub(super) headings: &'c [PrintedHeading],
    pub(super) verdicts: Vec<Verdict>,
}

fn is_place(piece: &Piece) -> bool {
    match piece.role {
        Role::Choice(_) => true,
        Role::Particular(_) | Role::Office => false,
        Role::Label(_) => piece.has_room || piece.words.last().is_some_and(|it| it.is(":")),
        _ => piece.has_room || piece.heads_row,
    }
}

impl<'a, 'c> HeadingTree<'a, 'c> {
    pub(super) fn new(cx: &'c Context<'a>, pieces: &'c [Piece<'a>], headings: &'c [PrintedHeading]) -> Self {
        let mut outline = HeadingTree { cx, pieces, headings, verdicts: vec![Verdict::Part; headings.len()] };
        let all = 0..headings.len();
        let placed: Vec<bool> =
            all.clone().map(|at| pieces[outline.whole(at)].iter().any(is_place)).collect();
        let any_placed = all.clone().any(|at| {
            placed[at]
                && !headings[at].is_aside
                && outline.is_about(at)
                && outline.siblings(at).filter(|&it| placed[it]).count() > 1
        });
        let folded: Vec<bool> = all.clone().map(|at| outline.is_guidance(at, &placed, any_placed)).collect();
        all.clone().filter(|&at| folded[at]).for_each(|at| outline.verdicts[at] = Verdict::Folded);
        all.clone().for_each(|at| outline.fold_follow_up(at));
        all.clone().rev().for_each(|at| outline.fold_children(at));
        for at in all {
            if outline.verdicts[at] == Verdict::Part && outline.is_question(at) {
                outline.verdicts[at] = Verdict::Question;
            }
        }
        outline
    }

    fn start(&self, heading: Option<usize>) -> usize {
        heading.map_or(self.pieces.len(), |it| self.headings[it].piece)
    }

    /// The pieces under a heading, up to the next that is not folded.
    pub(super) fn own(&self, at: usize) -> Range<usize> {
        self.headings[at].piece
            ..self.start((at + 1..self.headings.len()).find(|&it| self.verdicts[it] != Verdict::Folded))
    }

    pub(super) fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.headings[at].parent, |&it| self.headings[it].parent)
    }

    fn descendants(&self, at: usize) -> Range<usize> {
        let count =
            (at + 1..self.headings.len()).take_while(|&it| self.ancestors(it).any(|it| it == at)).count();
        at + 1..at + 1 + count
    }

    /// The pieces under a heading and its subheadings.
    fn whole(&self, at: usize) -> Range<usize> {
        self.headings[at].piece
            ..self.start(Some(self.descendants(at).end).filter(|&it| it < self.headings.len()))
    }

    fn siblings(&self, at: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let own = &self.headings[at];
        (0..self.headings.len()).filter(move |&it| {
            (self.headings[it].parent, self.headings[it].shape) == (own.parent, own.shape)
                && !self.headings[it].is_aside
        })
    }

    fn kept_under(&self, at: usize) -> Vec<usize> {
        self.descendants(at).filter(|&it| self.verdicts[it] != Verdict::Folded).collect()
    }

    pub(super) fn first(&self, at: usize) -> &'c Piece<'a> {
        &self.pieces[self.headings[at].piece]
    }

    fn line(&self, at: usize) -> Phrase<'a> {
        let own =
            self.pieces[self.headings[at].piece..].iter().take_while(|it| it.line == self.first(at).line);
        self.cx.keep(own.flat_map(|it| it.text).copied())
    }

    fn is_about(&self, at: usize) -> bool {
        self.pieces[self.own(at)].iter().any(|it| {
            !matches!(it.role, Role::Particular(_) | Role::Office) && is_about_interests(self.cx, it.words)
        })
    }

    fn has_yes_no(&self, pieces: Range<usize>) -> bool {
        self.pieces[pieces].iter().any(|it| matches!(it.role, Role::Choice(Means::Yes | Means::No)))
    }

    /// Whether a heading is only a line of guidance, or a point in a list of what to declare.
    fn is_guidance(&self, at: usize, placed: &[bool], any_placed: bool) -> bool {
        let (heading, first, line) = (&self.headings[at], self.first(at), self.line(at));
        if heading.is_aside {
            return false;
        }
        let asks = line.has("?")
            && line.iter().any(|it| it.is_any(&["you", "your", "there"]))
            && !self.cx.words[Cue::NoInterest].any(line);
        let siblings = self.siblings(at);
        let (count, with_place) =
            (siblings.clone().count(), siblings.clone().filter(|&it| placed[it]).count());
        let only_last = with_place == 1 && count > 1 && siblings.clone().last().is_some_and(|it| placed[it]);
        let is_point = first.text.first().is_some_and(|it| !it.is_capitalised())
            || line.last().is_some_and(|it| it.is_any(&[";", ",", "or", "and"]));
        let is_before_questions = !self.headings[..at]
            .iter()
            .enumerate()
            .any(|(it, own)| placed[it] && !own.is_aside && self.is_about(it))
            && !self.ancestors(at).any(|it| self.is_about(it));
        match heading.shape {
            HeadingShape::End => false,
            HeadingShape::Numbered { stands_out, word, .. } if only_last && word.is_empty() => {
                !asks
                    && (!stands_out || count > 2)
                    && (any_placed
                        || !self.pieces[self.whole(siblings.last().unwrap_or(at))]
                            .iter()
                            .all(|it| it.role == Role::Text))
            }
            _ if placed[at] => false,
            _ if heading.is_after_signature || self.ancestors(at).any(|it| self.headings[it].is_aside) => {
                true
            }
            HeadingShape::Numbered { .. } if is_point && with_place < 2 => true,
            HeadingShape::Numbered { stands_out, .. } => {
                !(with_place > 0
                    || asks
                    || !any_placed
                        && count > 1
                        && (stands_out || heading.parent.is_none_or(|it| !placed[it]))
                    || stands_out && !is_before_questions)
            }
            HeadingShape::Marked(_) => {
                !(with_place > 1 && !is_before_questions && self.own(at).len() > 1
                    || !any_placed
                        && count > 1
                        && with_place == 0
                        && heading.parent.is_none_or(|it| !placed[it])
                        && labels::names_a_kind(self.cx, line))
            }
            HeadingShape::Plain => !(asks && !any_placed && with_place == 0),
        }
    }

    /// "Please name them" after a Yes and a No belongs to that question.
    fn fold_follow_up(&mut self, at: usize) {
        let Some(before) = (0..at).rfind(|&it| self.verdicts[it] != Verdict::Folded) else { return };
        let (cx, first, shape) = (self.cx, self.first(at), self.headings[at].shape);
        let is_minor = shape == HeadingShape::Plain
            || matches!(shape, HeadingShape::Marked(_)) && self.headings[at].parent == Some(before);
        if !is_minor || self.headings[before].is_aside || self.headings[at].is_aside || first.heads_row {
            return;
        }
        let earlier = self.headings[before].piece..self.headings[at].piece;
        let only_chose = self.pieces[earlier.clone()]
            .iter()
            .rfind(|it| is_place(it))
            .is_some_and(|it| matches!(it.role, Role::Choice(_)));
        let (has_own_choice, is_answered) =
            (self.has_yes_no(self.own(at)), self.pieces[earlier].iter().any(is_place));
        let is_under = self.headings[at].parent == Some(before) && self.siblings(before).count() > 1;
        // "3. Research ☐ Yes ☐ No" has its question on the next line.
        let is_topic = only_chose
            && is_under
            && !self.pieces[self.headings[before].piece..self.headings[at].piece]
                .iter()
                .any(|it| it.words.has("?"));
        let is_new = !is_topic
            && first.words.has("?")
            && cx.words[Cue::AsksMore].opening(first.text).is_none()
            && is_about_interests(cx, first.text);
        let is_prompt = only_chose
            && shape == HeadingShape::Plain
            && !has_own_choice
            && first.words.last().is_some_and(|it| it.is(":"))
            && first.words.size() <= 6;
        let is_side = is_prompt
            || !is_about_interests(cx, self.line(at)) && !has_own_choice
            || cx.words[Cue::NoInterest].any(first.text) && is_under;
        if is_answered
            && (is_side
                || !has_own_choice
                    && !is_new
                    && (only_chose && (is_under || cx.words[Cue::AsksMore].opening(first.text).is_some())
                        || is_under
                            && matches!(self.headings[before].shape, HeadingShape::Numbered { .. })
                            && !first.stands_out))
        {
            self.verdicts[at] = Verdict::Folded;
        }
    }

    /// A heading over a single question is that question's heading.
    fn fold_children(&mut self, at: usize) {
        let under = self.kept_under(at);
        let is_answered = self.pieces[self.own(at)]
            .iter()
            .any(|it| it.has_room && !it.heads_row && !matches!(it.role, Role::Column(_)))
            || self.has_yes_no(self.own(at));
        let is_plain =
            |&it: &usize| self.headings[it].shape == HeadingShape::Plain && !self.headings[it].is_aside;
        let is_one = matches!(under[..], [only] if !matches!(self.headings[only].shape, HeadingShape::Numbered { .. }) && !self.headings[only].is_aside)
            && (!is_answered
                || !self.line(under[0]).has("?")
                    && !labels::names_a_kind(self.cx, self.line(under[0]))
                    && !self.has_yes_no(self.own(under[0])));
        let are_prompts = under.iter().all(|it| {
            is_plain(it)
                && !self.first(*it).heads_row
                && !labels::names_a_kind(self.cx, self.line(*it))
                && !self.has_yes_no(self.own(*it))
        }) && self.siblings(at).count() > 1
            && labels::names_a_kind(self.cx, self.first(at).text);
        // So is a heading over one plain question, whatever else may stand under it later.
        let leads = under.first().filter(|it| {
            is_plain(it)
                && !self.first(**it).heads_row
                && self.siblings(**it).filter(|it| under.contains(it)).count() == 1
        });
        let is_caption = |it: usize| {
            !self.line(it).has("?")
                && !labels::names_a_kind(self.cx, self.line(it))
                && !matches!(self.headings[it].shape, HeadingShape::Numbered { .. })
                && !self.headings[it].is_aside
        };
        let caption = under.first().filter(|&&it| {
            is_caption(it)
                && !self.has_yes_no(self.own(at))
                && self.pieces[self.own(at)].len() < 4
                && self.siblings(at).count() > 2
                && self.pieces[self.own(it)].iter().any(is_place)
        });
        if let Some(&first) = leads
            .filter(|_| !is_answered)
            .or(caption)
            .filter(|_| self.verdicts[at] != Verdict::Folded && !self.headings[at].is_aside)
        {
            self.verdicts[first] = Verdict::Folded;
        }
        if self.verdicts[at] != Verdict::Folded && !self.headings[at].is_aside && (is_one || are_prompts) {
            under.into_iter().for_each(|it| self.verdicts[it] = Verdict::Folded);
        }
    }

    fn is_question(&self, at: usize) -> bool {
        let (cx, heading, own) = (self.cx, &self.headings[at], &self.pieces[self.own(at)]);
        let under = self.kept_under(at);
        let has_rows = (at + 1..self.headings.len())
            .find(|&it| self.verdicts[it] != Verdict::Folded)
            .is_some_and(|it| self.first(it).heads_row);
        let has_table = own.iter().any(|it| matches!(it.role, Role::Column(_)) && it.has_room) && !has_rows;
        let has_choice = |means: Means| own.iter().any(|it| it.role == Role::Choice(means));
        let is_first = !self.verdicts[..at].contains(&Verdict::Question);
        let first = self.first(at);
        if heading.is_aside {
            let is_declaration = cx.words[Cue::Closing].whole(cx.unbracketed(first.text)).is_some()
                && first.words.has("declaration")
                || heading.shape == HeadingShape::End;
            let is_alone = is_first
                && !(at + 1..self.headings.len()).any(|it| {
                    self.verdicts[it] != Verdict::Folded && !self.headings[it].is_aside && self.is_about(it)
                });
            return is_declaration
                && !heading.is_after_signature
                && (has_table && self.is_about(at) || is_alone && has_choice(Means::Nil));
        }
        let is_answered = has_table
            || self.has_yes_no(self.own(at))
            || has_choice(Means::Interest) && !has_rows && under.is_empty()
            || own.iter().any(|it| matches!(it.role, Role::Label(_)) && it.has_room);
        let is_in_run = !is_first
            && !heading.is_after_signature
            && !self.ancestors(at).any(|it| self.headings[it].is_aside);
        let is_listed = (matches!(heading.shape, HeadingShape::Numbered { .. })
            || first.heads_row && first.words.has("?"))
            && self.siblings(at).filter(|&it| self.is_about(it)).count() * 2 > self.siblings(at).count();
        // "Q1. Have you …? ☐ Yes ☐ No" is a question if the next like it is.
        let is_asked = first.marker.is_some()
            && own.iter().any(|it| it.words.has("?"))
            && self.has_yes_no(self.own(at))
            && self.siblings(at).find(|&it| it > at).is_some_and(|it| self.is_about(it));
        let has_particulars = own.iter().any(|it| matches!(it.role, Role::Particular(_)))
            && !is_answered
            && !has_choice(Means::Nil);
        let is_statement = !matches!(heading.shape, HeadingShape::Numbered { .. })
            && !is_answered
            && !has_choice(Means::Nil)
            && own.get(1).is_some_and(|it| {
                it.text.first().is_some_and(|it| it.is("i")) && !it.has_room
                    || it.words.has("i") && it.words.size() > 20
            });
        let is_undertaking = is_statement
            || cx.words[Cue::Boilerplate].any(first.text)
                && first.text.has("i")
                && !labels::is_denial(cx, first.text);
        let is_late = heading.is_after_signature
            && !has_table
            && !matches!(heading.shape, HeadingShape::Numbered { .. });
        let is_in_aside =
            self.ancestors(at).any(|it| self.headings[it].is_aside) && !is_answered && !first.words.has("?");
        let is_name = |it: &Piece| matches!(it.role, Role::Particular(Field::Declarant | Field::FamilyName));
        let name = self.pieces[..self.pieces.len() / 2].iter().position(is_name);
        let is_letterhead = name.is_some_and(|it| heading.piece < it) && !is_answered;
        // An instruction with a nil box under it speaks for the headings that follow.
        let is_preamble = heading.shape == HeadingShape::Plain
            && (heading.parent.is_none() || has_rows)
            && is_first
            && !is_answered
            && !own.iter().any(|it| it.has_room && it.role == Role::Text)
            && (at + 1..self.headings.len()).find(|&it| self.verdicts[it] != Verdict::Folded).is_some_and(
                |it| self.headings[it].shape != HeadingShape::Plain && !self.headings[it].is_aside,
            );
        // A printed list that the questions refer to, as one of tenderers is.
        let is_list = is_first
            && own.len() > 2
            && !own[..own.len() - 1].iter().any(is_place)
            && own[1..].iter().all(|it| it.role == Role::Text)
            && own[1..].iter().filter(|it| names::has_legal_form(cx, cx.unbracketed(it.text))).count() > 1;
        (under.is_empty() || is_answered)
            && !(is_letterhead
                || is_list
                || is_preamble
                || has_particulars
                || is_undertaking
                || is_late
                || is_in_aside
                || cx.words[Cue::NoInterest].any(first.text) && !(first.heads_row && is_listed)
                || first.text.is_blank()
                    && !own.iter().any(is_place)
                    && own.get(1).is_some_and(|it| cx.words[Cue::Abstains].any(it.text)))
            && (self.is_about(at) || is_in_run || is_listed || is_asked)
    }
}
