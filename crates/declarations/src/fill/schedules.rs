//! Answers that go on away from their questions: on a sheet that the person added, or after "continued".

use affiant_layout::{Phrase, PhraseExt};

use super::aligned::{AlignedReturn, Stretch};
use super::answers::{Entered, Return};
use super::details;
use crate::context::Context;
use crate::form::labels;
use crate::phrase::label::column_of;
use crate::profile::form::{Form, Role, Slot};
use crate::profile::keys::{Column, Cue};

/// The heading of an added sheet, and an answer that only points to one, have at most this many words.
const LONGEST: usize = 10;

impl<'a> AlignedReturn<'a, '_> {
    /// The question that some words name, as "Re question 2" does.
    fn named_question(&self, words: Phrase<'a>) -> Option<usize> {
        let number = |at: usize| match words[at].text.to_lowercase().strip_prefix('q') {
            Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => Some(number.to_owned()),
            _ => self
                .cx
                .is_cue(Cue::NamesQuestion, &words[at])
                .then(|| words.get(at + 1))
                .flatten()
                .map(|it| it.text.to_lowercase()),
        };
        (0..words.len())
            .filter_map(number)
            .find_map(|own| self.form.questions.iter().position(|it| it.number.as_ref() == Some(&own)))
    }

    fn points_to_sheet(&self, stretch: &Stretch<'a>) -> bool {
        stretch.element.is_none()
            && stretch.question.is_some()
            && stretch.words.size() <= LONGEST
            && self.cx.words[Cue::SeeSheet]
                .opening(
                    &stretch.words[usize::from(stretch.words.first().is_some_and(|it| it.is("please")))..],
                )
                .is_some()
    }

    /// Gives what stands on a sheet after the form to the question that its heading names, or else to the one
    /// question whose answer points to a sheet.
    pub(super) fn place_schedules(&mut self) {
        let start = self
            .stretches
            .iter()
            .rposition(|it| it.element.is_some() && !it.is_repeat)
            .map_or(0, |it| it + 1);
        let mut pointing: Vec<Option<usize>> = self.stretches[..start]
            .iter()
            .filter(|it| self.points_to_sheet(it))
            .map(|it| it.question)
            .collect();
        pointing.dedup();
        let (mut sheet, mut answered) = (None, Vec::new());
        for at in start..self.stretches.len() {
            let own = self.stretches[at];
            let is_heading = own.element.is_none()
                && own.words.size() <= LONGEST
                && own.words.len() == self.layout.lines[own.line].words.len()
                && !own.words.has(":")
                || own.words.last().is_some_and(|it| it.is(":"));
            let named = self
                .named_question(own.words)
                .filter(|_| is_heading && (sheet.is_some() || own.question.is_none()));
            let is_titled = sheet.is_none()
                && own.question.is_none()
                && pointing.len() == 1
                && own.element.is_none()
                && own.words.size() <= LONGEST
                && self.cx.words[Cue::AddedSheet].any(own.words);
            if named.is_some()
                || is_titled
                || is_heading && self.cx.words[Cue::AddedSheet].opening(own.words).is_some()
            {
                sheet = Some(
                    named.or(self.named_question(own.words)).or(pointing
                        .first()
                        .copied()
                        .flatten()
                        .filter(|_| pointing.len() == 1)),
                );
                self.stretches[at].words = &[];
            } else if let Some(question) = sheet.filter(|_| own.element.is_none()) {
                let is_column = |line: usize| column_of(self.cx, self.layout.lines[line].words).is_some();
                let is_header = self.cell(at).is_some_and(|it| it.row == 0 && it.height > 1)
                    && self.layout.row(own.line).all(is_column);
                let role = is_header.then(|| Role::Column(labels::slot(self.cx, own.words)));
                self.stretches[at] = Stretch { question, is_office: false, role, ..own };
                answered.push(question);
            }
        }
        for at in 0..start {
            if self.points_to_sheet(&self.stretches[at]) && answered.contains(&self.stretches[at].question) {
                self.stretches[at].words = &[];
            }
        }
    }
}

impl<'a> Return<'a> {
    /// "Question 3, continued: …" belongs to that question, wherever it is written.
    pub(super) fn place_continuations(&mut self, cx: &Context<'a>, form: &Form) {
        let continued = |words: Phrase<'a>| {
            let colon = words.iter().take(8).position(|it| it.is_any(&[":", "-"]))?;
            let lead = &words[..colon];
            let is_named = lead.size() > 1 || lead.first()?.text.starts_with(['q', 'Q']);
            let question = details::numbered(cx, form, lead).filter(|_| is_named)?;
            Some((question, &words[colon + 1..]))
        };
        let mut moved: Vec<(usize, Phrase)> = Vec::new();
        self.unplaced.retain(|&words| continued(words).map(|it| moved.push(it)).is_none());
        for answer in &mut self.answers {
            answer.entered.retain(|it| {
                continued(it.words)
                    .filter(|_| cx.words[Cue::Continued].any(it.words))
                    .map(|it| moved.push(it))
                    .is_none()
            });
        }
        for (question, words) in moved {
            let slot = Slot { holds: Column::Answer, holder: None };
            self.answers[question].entered.push(Entered {
                words,
                slot,
                label: &[],
                record: (usize::MAX - 1, usize::MAX),
            });
        }
    }
}
