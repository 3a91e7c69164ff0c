//! Gives the words that were entered outside a form's questions to their labels.

use affiant_document::{Kind, Style};
use affiant_layout::{Line, Phrase, PhraseExt, Token, TokenKind};

use super::aligned::AlignedReturn;
use super::answers::Return;
use crate::about::{Particulars, Rank};
use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::{is_name_alone, person};
use crate::phrase::label::field_of;
use crate::profile::form::Role;
use crate::profile::keys::{Column, Cue, Field, List};

/// A label stands within this many stretches of its value.
const REACH: usize = 8;

fn accepts<'a>(cx: &Context<'a>, field: Field, value: Phrase<'a>) -> bool {
    match field {
        Field::Date | Field::DeclaredOn => value.iter().any(|it| it.date().is_some() || it.is_number()),
        Field::GivenName | Field::FamilyName => value.iter().any(Token::is_word),
        Field::Declarant | Field::Signature => person(cx, value).is_some(),
        Field::Email => value.iter().any(|it| it.kind == TokenKind::Address),
        _ => true,
    }
}

/// Notes the labelled values of a line that is no part of the form, as in an e-mail's header. Returns whether it has any.
pub(super) fn labelled<'a>(
    cx: &Context<'a>,
    mut words: Phrase<'a>,
    particulars: &mut Particulars<'a>,
) -> bool {
    let label_at = |words: Phrase<'a>, from: usize| {
        (from..words.len()).filter(|&at| words[at].is(":")).find_map(|colon| {
            let mut starts =
                (colon.saturating_sub(4)..colon).filter(|&at| at >= from && words[at].is_capitalised());
            starts.find_map(|start| Some((start, colon, field_of(cx, &words[start..colon])?)))
        })
    };
    let mut found = false;
    while let Some((_, colon, field)) = label_at(words, 0).filter(|it| found || it.0 == 0) {
        let end = label_at(words, colon + 1).filter(|_| field != Field::Other).map_or(words.len(), |it| it.0);
        particulars.add(
            if field == Field::Date { Field::Sent } else { field },
            Rank::Labelled,
            &words[colon + 1..end],
        );
        (words, found) = (&words[end..], true);
    }
    found
}

/// Notes the labelled values in the page's header and footer, and whose web page it is.
pub(crate) fn in_margins<'a>(cx: &Context<'a>, particulars: &mut Particulars<'a>) {
    let is_chapter =
        cx.document.format == affiant_document::Format::Html && cx.blocks.len() < cx.document.blocks.len();
    let titles = cx.document.paragraphs().take_while(|_| is_chapter).filter(|it| it.kind == Kind::Heading(1));
    for title in titles.map(|it| cx.tokens(&it.spans)).filter(|it| is_name_alone(cx, it)) {
        particulars.add(Field::Declarant, Rank::Implied, title);
    }
    for &span in &cx.document.running {
        let words = cx.tokens(&[span]);
        // A header may say "Official: sensitive", and a footer who issues the form.
        let label = words
            .iter()
            .position(|it| it.is("name"))
            .filter(|&at| words[at..].iter().take(4).any(|it| it.is(":")));
        if let Some(at) = label {
            let start = (at.saturating_sub(2)..at).find(|&it| field_of(cx, &words[it..=at]).is_some());
            labelled(cx, &words[start.unwrap_or(at)..], particulars);
        }
    }
}

/// Notes the values that have their labels printed under them, on a form that is not known.
pub(crate) fn over_captions<'a>(cx: &Context<'a>, particulars: &mut Particulars<'a>) {
    let layout = cx.layout();
    let rows: Vec<_> = layout.rows().map(|it| &layout.lines[it]).collect();
    for pair in rows.windows(2).filter(|it| it[0].len() == it[1].len()) {
        let field = |(value, caption): (&Line<'a>, &Line<'a>)| {
            let field = field_of(cx, caption.words.trimmed()).filter(|_| !caption.words.has(":"))?;
            let fits = match field {
                Field::Declarant | Field::Signature => is_name_alone(cx, value.words.trimmed()),
                _ => pair[0].len() > 1 || value.words.size() == 1 && value.words[0].date().is_some(),
            };
            (fits && field_of(cx, value.words.trimmed()).is_none()).then_some((field, value.words))
        };
        let all: Option<Vec<_>> = pair[0].iter().zip(pair[1]).map(field).collect();
        all.into_iter().flatten().for_each(|(field, value)| particulars.add(field, Rank::Labelled, value));
    }
}

impl<'a> AlignedReturn<'a, '_> {
    fn field(&self, at: usize) -> Option<Field> {
        if let Some(Role::Particular(field)) = self.stretches[at].role { Some(field) } else { None }
    }

    /// Whether one stretch stands over or under another.
    fn are_stacked(&self, one: usize, other: usize) -> bool {
        let bounds = |at: usize| self.layout.bounds(self.stretches[at].words);
        match (self.cell(one), self.cell(other), bounds(one).zip(bounds(other))) {
            _ if self.are_in_row(one, other) => false,
            (_, _, Some(((page, a), (own, b)))) => {
                page == own
                    && a.0[0] < b.0[2] + 0.02
                    && b.0[0] < a.0[2] + 0.02
                    && (a.0[1] - b.0[1]).abs() < 0.05
            }
            (Some(a), Some(b), _) => a.table == b.table && a.column == b.column && a.row.abs_diff(b.row) == 1,
            _ => self.stretches[one].line.abs_diff(self.stretches[other].line) == 1,
        }
    }

    /// The label of an entered stretch: before it in its row, over it, or under it as a caption.
    fn label_of(&self, at: usize, used: &[usize]) -> Option<usize> {
        let (cx, own) = (self.cx, &self.stretches[at]);
        let is_printed = |it: &usize| self.stretches[*it].element.is_some();
        let is_hint = |it: &usize| {
            self.stretches[*it].role == Some(Role::Text) && self.stretches[*it].words.is_bracketed()
        };
        let beside = self
            .before(at)
            .take_while(|&it| self.are_in_row(it, at))
            .filter(is_printed)
            .find(|it| !is_hint(it));
        let fits = |&it: &usize| self.field(it).is_some_and(|field| accepts(cx, field, own.words));
        // Away from its label, only a name is a name.
        let is_name = own.words.size() <= 6
            && own.words.iter().all(|it| !it.is_word() || it.is_capitalised() || it.text.len() <= 3)
            && cx.words[Cue::Greeting].opening(own.words).is_none()
            || !own.words.iter().any(Token::is_capitalised) && own.words.size() <= 3;
        let is_free = |it: &usize| {
            !used.contains(it)
                && fits(it)
                && (is_name || !matches!(self.field(*it), Some(Field::Declarant | Field::Signature)))
        };
        let has_own_value = |&it: &usize| {
            self.after(it)
                .next()
                .is_some_and(|next| self.are_in_row(it, next) && self.stretches[next].element.is_none())
        };
        let in_cell = self.after(at).next().filter(|&it| {
            self.cell(it).is_some()
                && self.cell(it) == self.cell(at)
                && beside.is_none_or(|it| used.contains(&it))
        });
        let over = self.before(at).take(REACH).find(|it| is_free(it) && self.are_stacked(*it, at));
        let under = self
            .after(at)
            .take(REACH)
            .find(|it| is_free(it) && self.are_stacked(*it, at) && !has_own_value(it));
        if own.question.is_some() {
            let is_signed = is_name_alone(cx, own.words.trimmed())
                || own.words.size() == 1 && own.words.iter().any(|it| it.date().is_some());
            let is_caption = |it: &usize| is_signed && !self.stretches[*it].words.has(":");
            return beside.filter(|&it| self.field(it).is_some()).or(under.filter(is_caption));
        }
        // Two captions may be one line of print, under two values.
        let near = || {
            self.after(at)
                .take(3)
                .filter(|it| !has_own_value(it))
                .chain(self.before(at).take(2))
                .find(is_free)
        };
        in_cell
            .filter(is_free)
            .or(beside.filter(|&it| self.field(it).is_some()))
            .or(over)
            .or(under)
            .or_else(near)
    }

    /// Takes the particulars out of the stretches, and with them whatever else stands outside the questions.
    pub(super) fn particulars(&mut self, filled: &mut Return<'a>) {
        let (cx, mut used, mut taken) = (self.cx, Vec::new(), Vec::new());
        for (at, own) in self.stretches.iter().enumerate() {
            let is_mark = own.words.iter().all(|it| !it.is_content() || it.is_tick() || it.is("x"));
            if own.element.is_some() || is_mark {
                continue;
            }
            if own.is_office || own.question.is_none() && self.layout.lines[own.line].kind == Kind::Quote {
                taken.push(at);
            } else if own.question.is_none() && self.is_in_entity_column(at) {
                filled.unasked.push(own.words);
                taken.push(at);
            } else if self.heads_page(at) {
                filled.particulars.add(Field::Declarant, Rank::Labelled, own.words);
                taken.push(at);
            } else if own.question.is_none() && labelled(cx, own.words, &mut filled.particulars) {
                taken.push(at);
            } else if let Some((label, field)) =
                self.label_of(at, &used).and_then(|it| Some((it, self.field(it)?)))
            {
                let value =
                    &own.words[own.words.iter().take_while(|it| !it.is_content() && !it.is("/")).count()..];
                filled.particulars.add(field, Rank::Labelled, value);
                used.push(label);
                taken.push(at);
            } else if own.question.is_none()
                && !self.before(at).next().is_some_and(|it| {
                    matches!(self.stretches[it].role, Some(Role::Choice(_)))
                        && self.are_in_row(it, at)
                        && own.words.size() == 1
                })
            {
                self.unlabelled(at, filled);
                taken.push(at);
            }
        }
        taken.into_iter().for_each(|at| self.stretches[at].words = &[]);
        in_margins(cx, &mut filled.particulars);
    }

    /// Whether a stretch names a body, in a table's column whose heading asks for one.
    fn is_in_entity_column(&self, at: usize) -> bool {
        let is_heading = |other: usize| {
            matches!(self.stretches[other].role, Some(Role::Column(slot)) if slot.holds == Column::Entity)
                && self
                    .cell(other)
                    .zip(self.cell(at))
                    .is_some_and(|(a, b)| (a.table, a.column) == (b.table, b.column))
        };
        let named = || collapse(self.cx, self.stretches[at].words).iter().filter_map(Token::name_words);
        self.before(at).any(is_heading) && named().any(|it| names::is_strong(self.cx, it))
    }

    /// Whether a stretch is the declarant's name as a heading, on a page of a register that has no label for it.
    fn heads_page(&self, at: usize) -> bool {
        let (cx, own) = (self.cx, &self.stretches[at]);
        let name =
            own.words[..own.words.iter().position(|it| it.is("(")).unwrap_or(own.words.len())].trimmed();
        let stands_out = matches!(self.layout.lines[own.line].kind, Kind::Heading(_))
            || cx.style(name).contains(Style::BOLD);
        stands_out
            && name.size() > 1
            && person(cx, name).is_some_and(|it| it.len() == name.len())
            && name.iter().all(|it| {
                !it.is_word()
                    || it.is_capitalised()
                        && !cx.is(List::Bodies, it)
                        && !cx.is(List::LegalForms, it)
                        && !cx.words.used.has(it)
            })
            && !self
                .form
                .elements
                .iter()
                .any(|it| matches!(it.role, Role::Particular(Field::Declarant | Field::FamilyName)))
            && self
                .before(at)
                .all(|it| self.stretches[it].element.is_some() || self.stretches[it].question.is_none())
    }

    fn unlabelled(&self, at: usize, filled: &mut Return<'a>) {
        let (cx, words) = (self.cx, self.stretches[at].words.trimmed());
        let is_early = self.stretches[..at].iter().all(|it| it.question.is_none());
        filled.particulars.add_mentions(cx, self.layout.lines[self.stretches[at].line].words);
        let name = &words[..words.iter().position(|it| it.is("(")).unwrap_or(words.len())];
        if cx.words[Cue::Greeting].opening(words).is_some() && words.size() <= 4 {
            return;
        }
        if is_name_alone(cx, name)
            || matches!(name, [last, comma, first, ..] if comma.is(",") && name.size() <= 4 && [last, first].into_iter().all(Token::is_capitalised))
        {
            filled.particulars.add(
                if is_early { Field::Declarant } else { Field::Signature },
                Rank::Implied,
                name,
            );
        } else if words.size() == 1 && words[0].date().is_some() {
            filled.particulars.add(Field::Date, Rank::Implied, words);
        } else if cx.words[Cue::SignOff].whole(words).is_none() && !words.is_empty() {
            filled.unplaced.push(words);
        }
    }
}
