//! Works out a form from its printed text.
//!
//! [`pieces`] cuts the text up, [`tables`] finds column headings and examples, [`headings`] sets aside the
//! particulars and whatever others fill in, and [`questions`] picks the headings that are answered.

pub(crate) mod draft;
pub(crate) mod export;
mod headings;
mod pieces;
mod questions;
mod recast;
mod shapes;
mod tables;

use std::ops::Range;

use affiant_layout::{Layout, Phrase, PhraseExt};

use self::draft::{Draft, text};
use self::export::header_row;
use self::headings::heading::HeadingShape;
use self::pieces::Piece;
use self::questions::{HeadingTree, Verdict};
use super::labels;
use super::print::Print;
use crate::context::Context;
use crate::phrase::label::column;
use crate::profile::form::{Element, Means, Question, Role, Slot};
use crate::profile::form_list::without_number;
use crate::profile::keys::{Column, Cue};
use crate::record::{Holder, InterestType};

impl Draft {
    /// The form in some printed text, if that has a question about interests.
    pub(crate) fn of<'a>(cx: &Context<'a>, layout: &Layout<'a>, prints: &[Print<'a>]) -> Option<Self> {
        if let Some(header) = header_row(cx, layout) {
            return export::draft(cx, layout, header);
        }
        let mut pieces = pieces::cut(cx, layout, prints);
        let mut draft = match cx.language {
            Some(_) => Self::by_words(cx, layout, &mut pieces),
            None => shapes::draft(cx, layout, &pieces)?,
        };
        let mut margins: Vec<String> =
            cx.document.running.iter().map(|&it| text(cx, cx.tokens(&[it]))).collect();
        margins.sort_unstable();
        margins.dedup();
        // A label in the margin may be filled in, unless it has a number of its own.
        margins.retain(|it| it.rsplit_once(':').is_none_or(|it| it.1.contains(|c: char| c.is_ascii_digit())));
        draft.elements.extend(margins.into_iter().map(|text| Element {
            text,
            role: Role::Margin,
            question: None,
        }));
        draft.settle_choices(cx);
        (!draft.questions.is_empty()).then_some(draft)
    }

    fn by_words<'a>(cx: &Context<'a>, layout: &Layout<'a>, pieces: &mut [Piece<'a>]) -> Self {
        tables::read(cx, layout, pieces);
        let title = headings::title(cx, pieces);
        let headings = headings::find(cx, layout, pieces, title);
        let mut draft = Draft {
            title: title.map(|at| text(cx, pieces[at].words)).unwrap_or_default(),
            ..Draft::default()
        };
        draft.fill(cx, pieces, &HeadingTree::new(cx, pieces, &headings), title);
        draft
    }

    fn fill<'a>(
        &mut self,
        cx: &Context<'a>,
        pieces: &[Piece<'a>],
        outline: &HeadingTree<'a, '_>,
        title: Option<usize>,
    ) {
        let kept: Vec<usize> =
            (0..outline.headings.len()).filter(|&at| outline.verdicts[at] != Verdict::Folded).collect();
        let has_question = outline.verdicts.contains(&Verdict::Question);
        let opening = 0..kept.first().map_or(pieces.len(), |&at| outline.headings[at].piece);
        // A form with one table or one pair of statements may have no heading but its title.
        let has_rows = kept.first().is_some_and(|&at| outline.first(at).heads_row);
        let is_own = |it: &Piece| match it.role {
            Role::Column(slot) => {
                !has_rows
                    && (!has_question
                        || slot.holds != Column::Other
                            && it.table != kept.first().and_then(|&at| outline.first(at).table))
            }
            Role::Choice(means) => !has_question && means != Means::Other,
            _ => false,
        };
        let within = if has_question { opening.clone() } else { 0..pieces.len() };
        let own = title
            .and_then(|title| Some((title, within.clone().find(|&at| at > title && is_own(&pieces[at]))?)))
            .map(|(title, at)| {
                (
                    title,
                    (title + 1..at)
                        .rev()
                        .take_while(|&it| matches!(pieces[it].role, Role::Column(_)))
                        .last()
                        .unwrap_or(at),
                )
            });
        let mut from = 0;
        if let Some((title, start)) = own {
            let end = kept
                .iter()
                .map(|&at| outline.headings[at].piece)
                .find(|&it| it > start)
                .unwrap_or(pieces.len());
            self.push(cx, &pieces[..title], None);
            let question = self.ask(cx, &pieces[title..=title], &pieces[start..end], None, &[]);
            self.mark(Role::Part, None);
            self.push(cx, &pieces[title + 1..start], None);
            self.mark(Role::Resumes, Some(question));
            self.push(cx, &pieces[start..end], Some(question));
            from = end;
        } else {
            self.push(cx, &pieces[opening], None);
        }
        for at in kept.into_iter().filter(|&at| outline.headings[at].piece >= from) {
            self.heading(cx, pieces, outline, at);
        }
    }

    fn heading<'a>(
        &mut self,
        cx: &Context<'a>,
        pieces: &[Piece<'a>],
        outline: &HeadingTree<'a, '_>,
        at: usize,
    ) {
        let (Range { start, end }, first) = (outline.own(at), outline.first(at));
        let is_text = first.role == Role::Text && outline.headings[at].shape != HeadingShape::End;
        let resumed =
            first.marker.as_ref().filter(|_| outline.verdicts[at] == Verdict::Question).and_then(|marker| {
                let refers = |it: &&Element| {
                    let text = it.text.to_lowercase();
                    it.role != Role::Question
                        && !marker.word.is_empty()
                        && text.contains("yes")
                        && text
                            .split(|c: char| !c.is_alphanumeric())
                            .collect::<Vec<_>>()
                            .windows(2)
                            .any(|it| it == [marker.word, &marker.number])
                };
                let mut questions: Vec<usize> =
                    self.elements.iter().filter(refers).filter_map(|it| it.question).collect();
                questions.dedup();
                (questions.len() == 1 && !self.questions[questions[0]].is_general).then(|| questions[0])
            });
        // A cell that is merged down its table labels each of its rows.
        let is_again =
            first.heads_row && self.questions.last().is_some_and(|it| it.heading == text(cx, first.words));
        if let Some(question) = resumed.or(self.questions.len().checked_sub(1).filter(|_| is_again)) {
            self.elements.push(Element {
                text: text(cx, first.words),
                role: Role::Resumes,
                question: Some(question),
            });
            return self.push(cx, &pieces[start + 1..end], Some(question));
        }
        if outline.verdicts[at] == Verdict::Part || !is_text && self.title.is_empty() {
            let own = if is_text { text(cx, first.words) } else { String::new() };
            self.elements.push(Element { text: own, role: Role::Part, question: None });
            let from = self.elements.len();
            self.push(cx, &pieces[start + usize::from(is_text)..end], None);
            let is_one_of_several = outline.verdicts.get(at + 1) != Some(&Verdict::Part)
                && (0..outline.headings.len()).any(|it| {
                    outline.verdicts[it] == Verdict::Question && !outline.ancestors(it).any(|it| it == at)
                });
            let has_questions = (at + 1..outline.headings.len()).any(|it| {
                outline.verdicts[it] == Verdict::Question && outline.ancestors(it).any(|it| it == at)
            });
            for element in self.elements[from..]
                .iter_mut()
                .filter(|it| it.role == Role::Choice(Means::Nil) && is_one_of_several && has_questions)
            {
                element.role = Role::Choice(Means::NilPart);
            }
            return;
        }
        // "Part 2" may have its words on the next line.
        let length = if first.text.is_blank() && end > start + 1 && pieces[start + 1].role == Role::Text {
            2
        } else {
            usize::from(is_text)
        };
        let header = pieces[..start]
            .iter()
            .rposition(|it| matches!(it.role, Role::Column(_)))
            .filter(|_| first.heads_row);
        let header = header.map_or(&[][..], |last| {
            let count =
                pieces[..=last].iter().rev().take_while(|it| matches!(it.role, Role::Column(_))).count();
            &pieces[last + 1 - count..=last]
        });
        let above: Vec<&Piece> = outline.ancestors(at).map(|it| outline.first(it)).collect();
        let parent = above.first().and_then(|it| it.marker.as_ref());
        let number = first.marker.as_ref().map(|own| match parent {
            Some(parent)
                if own.number.starts_with(char::is_alphabetic)
                    && own.word.is_empty()
                    && parent.number.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                format!("{}{}", parent.number, own.number)
            }
            _ => own.number.clone(),
        });
        let question =
            self.ask(cx, &pieces[start..start + length], &pieces[start + length..end], number, header);
        let own = &mut self.questions[question];
        own.holder = own.holder.or_else(|| {
            above.iter().filter(|_| own.holders.is_empty()).find_map(|it| labels::relative(cx, it.text))
        });
        own.subject = own.subject.or_else(|| {
            above
                .first()
                .filter(|_| !labels::names_a_kind(cx, first.text))
                .and_then(|it| labels::subject(cx, it.text))
        });
        self.push(cx, &pieces[start + length..end], Some(question));
    }

    /// Adds a question and its heading. `body` is what stands under it, and `header` heads its row's columns.
    fn ask<'a>(
        &mut self,
        cx: &Context<'a>,
        heading: &[Piece<'a>],
        body: &[Piece<'a>],
        number: Option<String>,
        header: &[Piece<'a>],
    ) -> usize {
        let words = cx.keep(heading.iter().flat_map(|it| it.text).copied());
        let printed = heading.iter().map(|it| text(cx, it.words)).collect::<Vec<_>>().join(" ");
        let mut holders: Vec<Holder> = Vec::new();
        for piece in header.iter().chain(body) {
            if let Role::Column(Slot { holder: Some(holder), .. })
            | Role::Label(Slot { holder: Some(holder), .. }) = piece.role
            {
                holders.extend(Some(holder).filter(|it| !holders.contains(it)));
            }
        }
        holders.retain({
            let several = holders.len() > 1;
            move |_| several
        });
        let lead =
            body.first().filter(|it| it.role == Role::Text && !words.has("?")).map_or(&[][..], |it| it.text);
        let has_yes = body.iter().chain(header).any(|it| {
            matches!(it.role, Role::Choice(Means::Yes) | Role::Column(Slot { holds: Column::YesBox, .. }))
        });
        let is_statement = |it: Phrase<'a>| {
            it.iter().take(6).any(|it| it.is_any(&["i", "neither"])) && labels::is_denial(cx, it)
        };
        let is_general = self.questions.is_empty()
            && has_yes
            && [words, lead].iter().all(|it| !labels::names_a_kind(cx, it))
            && [words, lead].iter().any(|it| it.has("?") && cx.words[Cue::DeclareVerb].any(it));
        let asks_own = cx.words[Cue::AsksOwn].any(lead) && labels::relative(cx, words).is_none();
        let question = Question {
            heading: if heading.is_empty() {
                self.title.clone()
            } else {
                without_number(&printed).to_owned()
            },
            name: String::new(),
            number,
            subject: labels::subject(cx, words).or_else(|| {
                labels::subject(cx, lead)
                    .filter(|&it| it >= InterestType::Land && !labels::names_a_kind(cx, words))
            }),
            holder: labels::relative(cx, words)
                .or_else(|| {
                    labels::relative(cx, lead).filter(|_| lead.has("?") && !labels::names_a_kind(cx, words))
                })
                .filter(|_| holders.is_empty() && !asks_own),
            holders,
            is_denial: has_yes && (is_statement(words) || is_statement(lead)),
            is_general,
        };
        self.add(cx, printed, words, question)
    }

    fn push<'a>(&mut self, cx: &Context<'a>, pieces: &[Piece<'a>], question: Option<usize>) {
        let subject = question.and_then(|at| self.questions[at].subject);
        let mut before: Option<&Piece> = None;
        for piece in pieces {
            let is_label = piece.has_room
                && question.is_some()
                && piece.text.size() <= labels::LONGEST_LABEL
                && !piece.text.is_blank()
                && !piece.text.last().is_some_and(|it| it.is("."));
            let place = |slot: Slot| match subject == Some(InterestType::Land)
                && cx.words[Cue::PlaceColumn].any(cx.unbracketed(piece.text))
                && matches!(slot.holds, Column::Other | Column::Answer | Column::Name)
                && slot.holder.is_none()
            {
                true => Slot { holds: Column::Entity, ..slot },
                false => slot,
            };
            let role = match piece.role {
                Role::Text if is_label => {
                    let slot = place(labels::slot(cx, piece.text));
                    let is_known = cx.words[Cue::NoInterest].any(piece.text)
                        || piece.text.size() <= 6 && column(cx, piece.text).is_some();
                    Role::Label(if is_known { slot } else { Slot { holds: Column::Answer, ..slot } })
                }
                Role::Column(slot) => Role::Column(place(slot)),
                Role::Label(slot) => Role::Label(place(slot)),
                role => role,
            };
            let joins = before.is_some_and(|it| it.line == piece.line && !it.has_room)
                && matches!(role, Role::Text | Role::Column(_) | Role::Office | Role::Example);
            match self.elements.last_mut().filter(|last| joins && last.role == role) {
                Some(last) => last.text = format!("{} {}", last.text, text(cx, piece.words)),
                None => self.elements.push(Element { text: text(cx, piece.words), role, question }),
            }
            before = Some(piece);
        }
    }

    /// A nil box that speaks of the whole form may be printed under its first or last question.
    fn settle_choices(&mut self, cx: &Context) {
        let nils: Vec<usize> = (0..self.elements.len())
            .filter(|&at| {
                self.elements[at].role == Role::Choice(Means::Nil) && self.elements[at].question.is_some()
            })
            .collect();
        let (&[only], 2..) = (&nils[..], self.questions.len()) else { return };
        let words = cx.words_of(&self.elements[only].text);
        let is_general =
            words.size() > 3 && !cx.words[Cue::ThisPart].any(words) && !labels::names_a_kind(cx, words);
        let question = self.elements[only].question;
        if is_general
            && question == Some(self.questions.len() - 1)
            && self.elements[only + 1..]
                .iter()
                .all(|it| it.question != question || matches!(it.role, Role::Text | Role::Choice(_)))
        {
            self.elements.insert(only, Element { text: String::new(), role: Role::Part, question: None });
        } else if is_general && question == Some(0) {
            self.questions[0].is_general = true;
        }
    }
}
