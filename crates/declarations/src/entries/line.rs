//! A paragraph or a row without a header, with its number and label set apart.

use affiant_core::Span;
use affiant_document::{Kind, Marker, Paragraph, marker};
use affiant_layout::{Phrase, PhraseExt, depths};

use crate::context::Context;
use crate::legend::is_code;
use crate::names::person::is_name_alone;
use crate::phrase::label::{column_of, field_of};
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue, Field};
use crate::wording::{Listed, Wording};

/// Where a line came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Paragraph,
    /// A row whose first cell is its label.
    Row,
    /// A later paragraph of such a row's answer. It is never a heading.
    Answer,
    /// A cell that names the section of its row or column.
    SectionCell,
    /// A cell of a column about the declarant.
    Particular,
    /// The first stamp of a chat's declarant: its text is the date and name, and its value the name.
    Speaker,
}

#[derive(Debug, Clone)]
pub(crate) struct EntryLine<'a> {
    /// All of it, with its number.
    pub(crate) whole: Phrase<'a>,
    /// All of it after its number.
    pub(crate) text: Phrase<'a>,
    pub(crate) marker: Option<Marker>,
    pub(crate) label: Option<Phrase<'a>>,
    /// What follows the label, or `text` if there is none.
    pub(crate) value: Phrase<'a>,
    pub(crate) kind: Kind,
    pub(crate) indent: u16,
    pub(crate) after_gap: bool,
    pub(crate) origin: Origin,
}

/// The length of the question that follows a mere topic, as in "Income: Are you paid as a consultant?".
fn question_after<'a>(cx: &Context<'a>, topic: Phrase<'a>, rest: Phrase<'a>) -> Option<usize> {
    const ASKS: [&str; 12] =
        ["do", "does", "did", "are", "is", "were", "have", "has", "will", "what", "which", "who"];
    if !rest.first()?.is_any(&ASKS) || topic.size() > 4 || topic.has("?") || !cx.rules.moves_items() {
        return None;
    }
    let end = rest.iter().zip(depths(rest)).position(|(word, depth)| depth == 0 && word.is("?"))?;
    let is_topic = match column_of(cx, topic) {
        Some(Column::Section | Column::Number | Column::Answer) => false,
        Some(_) => true,
        None => {
            field_of(cx, topic).is_none()
                && !topic.iter().any(|word| word.is_in(Wording::AsideLabel))
                && subject(cx, topic).is_none_or(|it| !it.strong)
        }
    };
    (is_topic && subject(cx, &rest[..end]).is_some()).then_some(end + 1)
}

impl<'a> EntryLine<'a> {
    pub(super) fn of(cx: &Context<'a>, paragraph: &Paragraph) -> Self {
        let whole = cx.tokens(&paragraph.spans);
        let first = paragraph.spans[0];
        let text = cx.document.source.slice(first);
        // OCR often takes the point after a number for a comma.
        let misread = || {
            (whole.get(1).is_some_and(|word| word.is(",")) && cx.is_scanned(whole))
                .then(|| marker(&text.replacen(',', ".", 1)))?
        };
        let asked = || marker(&format!("Q:{}", text.strip_prefix("Q.").filter(|_| whole.len() > 2)?));
        let marker = marker(text).or_else(misread).or_else(asked).filter(|_| {
            whole.first().is_some_and(|word| word.date().is_none() && !word.is_figure() && !word.is_tick())
        });
        let start = marker.as_ref().map_or(first.start, |marker| first.start + marker.length);
        let line = EntryLine {
            whole,
            text: &whole[whole
                .iter()
                .take_while(|word| word.span.start < start && word.span.start >= first.start)
                .count()..],
            marker,
            label: None,
            value: &[],
            kind: paragraph.kind,
            indent: paragraph.indent,
            after_gap: paragraph.after_gap,
            origin: Origin::Paragraph,
        };
        line.labelled(cx, paragraph.separator.filter(|separator| separator.start >= start))
    }

    /// A line made of a label and a value that stand in separate cells.
    pub(super) fn pair(cx: &Context<'a>, label: &EntryLine<'a>, value: Phrase<'a>, origin: Origin) -> Self {
        let (whole, text) = (cx.join([label.whole, value]), cx.join([label.text, value]));
        EntryLine { whole, text, label: Some(label.text), value, origin, ..label.clone() }
    }

    /// The same line with only some of its words left.
    pub(super) fn with_words(self, cx: &Context<'a>, whole: Phrase<'a>) -> Self {
        let text = &whole[(self.whole.len() - self.text.len()).min(whole.len())..];
        EntryLine { whole, text, ..self }.labelled(cx, None)
    }

    /// What is left of a heading's line after the heading, as an answer.
    pub(crate) fn answer(&self, cx: &Context<'a>, words: Phrase<'a>) -> Self {
        EntryLine {
            whole: words,
            text: words,
            marker: None,
            kind: Kind::Body,
            after_gap: false,
            origin: Origin::Answer,
            ..self.clone()
        }
        .labelled(cx, None)
    }

    /// Sets the label: a question, or what stands before the separator, or a known label before a dash.
    fn labelled(self, cx: &Context<'a>, separator: Option<Span>) -> Self {
        let text = self.text;
        let is_known = |label: Phrase<'a>| {
            label.len() <= 8 && (field_of(cx, label).is_some() || column_of(cx, label).is_some())
        };
        let split =
            text.iter().zip(depths(text)).enumerate().skip(1).find_map(
                |(at, (word, depth))| match separator {
                    Some(separator)
                        if word.span.start >= separator.start && word.span.start < separator.end =>
                    {
                        Some((
                            at,
                            at + text[at..].iter().take_while(|word| word.span.start < separator.end).count(),
                        ))
                    }
                    _ if depth > 0 || word.is_content() => None,
                    _ if word.is("?") => Some((at + 1, at + 1)),
                    None if word.is(":") => Some((at, at + 1))
                        .filter(|_| !text.get(at + 1).is_some_and(|next| next.glued && next.is_number())),
                    _ => (word.is("=") && at <= 5
                        || word.is_any(&["-", "=", ">", "⇒"]) && is_known(&text[..at]))
                    .then_some((at, at + 1)),
                },
            );
        let split = split.map(|(end, start)| {
            question_after(cx, &text[..end], &text[start..])
                .map_or((end, start), |it| (start + it, start + it))
        });
        match split {
            Some((end, start)) => EntryLine { label: Some(&text[..end]), value: &text[start..], ..self },
            None => EntryLine { label: None, value: text, ..self },
        }
    }

    /// A line such as "Name: A, Date: B" as one line for each pair.
    pub(crate) fn split_pairs(self, cx: &Context<'a>) -> Vec<EntryLine<'a>> {
        let is_known = |label: Phrase<'a>| field_of(cx, label).is_some() || column_of(cx, label).is_some();
        let value = self.value;
        if !value.iter().any(|word| word.is_any(&[":", "="])) || !self.label.is_some_and(is_known) {
            return vec![self];
        }
        let mut colons = value
            .iter()
            .zip(depths(value))
            .enumerate()
            .filter(|(_, (word, depth))| *depth == 0 && word.is_any(&[":", "="]));
        let next = colons.find_map(|(colon, _)| {
            let is_set_off =
                |start: usize| start == 0 || value[start].apart || !value[start - 1].is_content();
            let starts = || (colon.saturating_sub(7)..colon).filter(|&start| value[start].is_content());
            let start = starts().find(|&start| is_set_off(start) && is_known(&value[start..colon]));
            start.or_else(|| {
                starts().find(|&start| {
                    value[start].is_capitalised() && field_of(cx, &value[start..colon]).is_some()
                })
            })
        });
        let Some(start) = next else { return vec![self] };
        let rest = EntryLine { origin: self.origin, ..self.answer(cx, &value[start..]) };
        let cut = value.len() - start;
        let first = EntryLine {
            whole: &self.whole[..self.whole.len() - cut],
            text: &self.text[..self.text.len() - cut],
            value: &value[..start],
            ..self
        };
        std::iter::once(first).chain(rest.split_pairs(cx)).collect()
    }

    /// The number of a line that is only a count of the form's questions: "Question 2 of 4".
    pub(super) fn counter(&self, cx: &Context<'a>) -> Option<Marker> {
        let [word, number, of, total] = self.whole.trimmed() else { return None };
        let counts = number.is_number() && of.is_any(&["of", "/"]) && total.is_number();
        counts.then(|| marker(&cx.printed(&[*word, *number])))?
    }

    /// Whether the line is a definition list's term that labels one value of an interest, as "Organisation" does.
    /// `section` is the heading over the list, and `follows` says that the term before this one was such a label.
    pub(super) fn is_term(&self, cx: &Context<'a>, section: Phrase<'a>, follows: bool) -> bool {
        let is_column = || column_of(cx, self.text).is_some_and(|it| it != Column::Section);
        let is_further_fact = || {
            follows
                && self.text.size() <= 4
                && subject(cx, self.text).is_none()
                && field_of(cx, self.text).is_none()
                && ![Cue::Closing, Cue::FurtherSection].iter().any(|&cue| cx.words[cue].any(self.text))
        };
        self.kind == Kind::Heading(6)
            && self.marker.is_none()
            && (self.label.is_none() || self.value.is_blank())
            && cx.rules.moves_items()
            && !cx.words[Cue::Title].any(section)
            && subject(cx, section).is_some_and(|over| {
                // A term that names another section is that section's heading.
                Some(over.sections[0]) == cx.rules.family()
                    || subject(cx, self.text).is_none_or(|own| !own.strong || own.sections == over.sections)
            })
            && (is_column() || is_further_fact())
    }

    pub(crate) fn is_question(&self) -> bool {
        self.label.is_some_and(|label| label.has("?"))
    }

    /// The field of the form that the line gives, and its value. The label needs no colon in "DATE 1 May 2024".
    pub(crate) fn field(&self, cx: &Context<'a>) -> Option<(Field, Phrase<'a>)> {
        if let Some(field) = self.label.and_then(|label| field_of(cx, label)) {
            return Some((field, self.value));
        }
        let hit = cx.words.labels.at(self.text, 0).or_else(|| cx.words.labels.opening(self.text))?;
        let (label, value) = self.text.split_at(hit.end);
        let first = cx
            .unbracketed(value)
            .iter()
            .find(|word| word.is_content() && !word.is_any(&["on", "the", "this"]))?;
        let is_set_off = match hit.value {
            Field::Date | Field::DeclaredOn | Field::Sent | Field::PeriodStart | Field::PeriodEnd => {
                first.date().is_some()
            }
            Field::Signature => first.is_capitalised() || first.date().is_some(),
            Field::Declarant if label.has("by") && self.label.is_none() => first.is_capitalised(),
            Field::Declarant | Field::FamilyName | Field::GivenName
                if self.label.is_none()
                    && (label.has("name") || label.is_capitals())
                    && is_name_alone(cx, value) =>
            {
                true
            }
            Field::Declarant if label.last().is_some_and(|word| word.is_any(&["of", "for"])) => false,
            _ => {
                self.label.is_none()
                    && (value[0].apart
                        || (label.is_capitals()
                            && (!value.is_capitals()
                                || hit.value == Field::Reference
                                || hit.value == Field::Period)
                            && !first.is_any(&["of", "and"])))
            }
        };
        is_set_off.then_some((hit.value, value))
    }

    pub(crate) fn column(&self, cx: &Context<'a>) -> Option<Column> {
        let label = self.label?;
        // In "Legal entity" or "Gross yearly pay" the last word says what the value is.
        let by_last_word = || {
            let short = cx.unbracketed(label).trimmed();
            let hit = cx
                .words
                .columns
                .find(short)
                .last()
                .filter(|hit| hit.end == short.len() && short.size() <= 4)?;
            let is_plain =
                !cx.rules.topics.find(short).any(|topic| topic.value.strong && topic.end == short.len())
                    && !cx.words[Cue::Negation].any(short)
                    && !short.iter().any(|word| word.is_any(&["i", "my", "family", "outside", "other"]))
                    && short[1..]
                        .iter()
                        .all(|word| !word.is_capitalised() || short.is_capitals() || cx.words.used.has(word));
            Some(hit.value).filter(|column| {
                is_plain
                    && matches!(
                        column,
                        Column::Entity | Column::Amount | Column::Holder | Column::Percent | Column::Band
                    )
            })
        };
        let by_first_choice = || {
            label
                .split(|word| word.is_any(&["/", "or"]))
                .next()
                .filter(|_| label.size() <= 4)
                .and_then(|first| column_of(cx, first))
                .filter(|&column| {
                    column == Column::Entity && !label.has("directorships") && !label.has("employment")
                })
        };
        let is_band = matches!(self.value.trimmed(), [code] if code.is_word() && is_code(code));
        let column = column_of(cx, label)
            .or_else(by_last_word)
            .or_else(by_first_choice)
            .map(|column| if column == Column::Section && is_band { Column::Band } else { column });
        column.filter(|column| !matches!(column, Column::YesBox | Column::NilBox | Column::Number))
    }
}

pub(super) fn section_line<'a>(like: &EntryLine<'a>, text: Phrase<'a>) -> EntryLine<'a> {
    EntryLine {
        origin: Origin::SectionCell,
        marker: None,
        label: Some(text),
        whole: text,
        text,
        value: &[],
        ..like.clone()
    }
}
