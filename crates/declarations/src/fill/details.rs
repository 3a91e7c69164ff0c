//! One place at the end of a form for the details of every "Yes" above it.

use affiant_layout::{Phrase, PhraseExt, Token};

use super::aligned::{AlignedReturn, Stretch};
use super::answers::{Entered, Return};
use crate::context::Context;
use crate::form::labels;
use crate::profile::form::{Element, Form, Means, Role};
use crate::profile::keys::{Column, Cue};

/// The element that asks for the details of every "Yes" above it.
fn details_element(cx: &Context, form: &Form) -> Option<usize> {
    let asks = |it: &Element| cx.words[Cue::DetailsOfYes].any(cx.words_of(&it.text));
    let is_late = |it: &Element| it.question.is_some_and(|it| it > 1 && it + 2 >= form.questions.len());
    // A table whose first column says which question each row is for.
    let is_keyed = |pair: &[Element]| {
        let Role::Column(slot) = pair[1].role else { return false };
        is_late(&pair[1])
            && !matches!(pair[0].role, Role::Column(_))
            && (cx.words[Cue::WhichQuestion].whole(cx.words_of(&pair[1].text)).is_some()
                || slot.holds == Column::Number
                    && form.elements.iter().any(|it| it.question.is_none() && asks(it)))
    };
    *form.details.get_or_init(|| {
        let keyed = || form.elements.windows(2).rposition(is_keyed).map(|it| it + 1);
        form.elements.iter().position(|it| is_late(it) && asks(it)).or_else(keyed)
    })
}

/// The question that some words name by its number and nothing else, as "Q2", "2.3" and "Re 3" do.
pub(super) fn numbered(cx: &Context, form: &Form, words: Phrase) -> Option<usize> {
    let is_pointer = |it: &&Token| {
        !it.is_content()
            || it.is("re")
            || [Cue::QuestionWord, Cue::Continued].iter().any(|&cue| cx.is_cue(cue, it))
    };
    let own: String =
        words.iter().filter(|it| !is_pointer(it)).map(|it| it.text.to_lowercase().replace('.', "")).collect();
    let own = own.strip_prefix('q').unwrap_or(&own);
    let numbers = || form.questions.iter().map(|it| it.number.as_deref().unwrap_or_default());
    // "3" may be question 2.3, if every number opens with that 2.
    let is_short = |it: &str| {
        it.get(1..) == Some(own) && numbers().filter(|other| other.get(..1) == it.get(..1)).count() > 2
    };
    numbers().position(|it| it == own).or_else(|| numbers().position(is_short)).filter(|_| !own.is_empty())
}

/// The question that an entry opens by naming, and how many tokens that takes.
fn lead(cx: &Context, form: &Form, words: Phrase) -> Option<(usize, usize)> {
    let is_whole = |end: &usize| {
        words.get(*end).is_none_or(|it| !it.glued && !it.is_word() || it.is_capitalised() || it.is(":"))
    };
    let is_plain = |end: &usize| {
        *end > 1
            || words.len() == 1
            || !words[0].is_number()
            || words[0].text.contains('.')
            || !words[1].is_word()
    };
    let (question, end) = (1..=words.len().min(4))
        .rev()
        .filter(is_whole)
        .filter(is_plain)
        .find_map(|end| Some((numbered(cx, form, &words[..end])?, end)))?;
    Some((question, end + words[end..].iter().take_while(|it| !it.is_content()).count()))
}

impl AlignedReturn<'_, '_> {
    /// A question's number that stands there again was typed, though the form prints it further up.
    pub(super) fn free_numbers(&mut self) {
        let Some(question) = details_element(self.cx, self.form).map(|it| self.form.elements[it].question)
        else {
            return;
        };
        for own in &mut self.stretches {
            if own.is_repeat && own.question == question && numbered(self.cx, self.form, own.words).is_some()
            {
                *own = Stretch { element: None, role: None, is_repeat: false, ..*own };
            }
        }
    }
}

impl<'a> Return<'a> {
    /// Gives each entry there to the question that it names, or else to the one answered "Yes" that it must be for.
    pub(super) fn place_details(&mut self, cx: &Context<'a>, form: &Form) {
        let Some(at) = details_element(cx, form) else { return };
        let (element, own) = (&form.elements[at], form.elements[at].question.unwrap_or_default());
        let is_reply =
            |it: &Entered| it.words.size() == 1 && cx.words[Cue::YesChoice].whole(it.words).is_some();
        let is_yes = |at: &usize| {
            let answer = &self.answers[*at];
            (answer.chosen.iter().any(|it| it.means == Means::Yes)
                || answer.entered.first().is_some_and(is_reply))
                && (*at == own || answer.entered.iter().all(is_reply))
        };
        let said_yes: Vec<usize> = (0..self.answers.len()).filter(is_yes).collect();
        // The last question's own Yes or No may be typed in.
        let typed = self.answers[own].entered.first().filter(|it| {
            it.words.size() == 1 && (is_reply(it) || cx.words[Cue::NoChoice].whole(it.words).is_some())
        });
        let kept = usize::from(typed.is_some());
        let entered = self.answers[own].entered.split_off(kept);
        let entries: Vec<&[Entered]> =
            entered.chunk_by(|a, b| a.record == b.record && a.record.0 < usize::MAX / 2).collect();
        let mut last = None;
        for (index, entry) in entries.iter().enumerate() {
            let named = lead(cx, form, entry[0].words);
            let by_order = match said_yes[..] {
                [only] => Some(only),
                _ => {
                    said_yes.get(index).copied().filter(|_| said_yes.len() == entries.len() && last.is_none())
                }
            };
            last = named.map(|it| it.0).or(last);
            let first = Entered { words: &entry[0].words[named.map_or(0, |it| it.1)..], ..entry[0] };
            let kept =
                std::iter::once(first).chain(entry[1..].iter().copied()).filter(|it| !it.words.is_blank());
            // "None" there answers no question.
            let is_nil = entry.iter().all(|it| cx.words[Cue::Nil].whole(it.words).is_some());
            self.answers[last.or(by_order).filter(|_| !is_nil).unwrap_or(own)].entered.extend(kept);
        }
        let answer = &mut self.answers[own];
        let heading = cx.words_of(&form.questions[own].heading);
        let is_only_details = element.role == Role::Question
            || matches!(element.role, Role::Column(_))
                && heading.size() <= 5
                && !labels::names_a_kind(cx, heading);
        answer.is_spare = is_only_details && answer.entered.is_empty() && answer.chosen.is_empty();
    }
}
