//! Holds each of the model's values against the document, and then looks for those that it left out.

use affiant_core::{Span, Warning};
use affiant_grounding::Quotes;
use affiant_layout::Text;
use affiant_layout::rows::Cell;
use serde::Deserialize;

use super::Mode;
use crate::person::Person;
use crate::read::{Candidate, Gap, Rank, Reading};
use crate::record::Unstated;
use crate::schema::Rules;
use crate::schema::file::Type;
use crate::schema::pattern::{Label, any};
use crate::typed::TypedDocument;
use crate::value::{self, ParsedValue};

const MODEL_ONLY: &str = "the rules did not know this label, and a model chose the field";

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Proposal {
    field: String,
    person: Option<String>,
    label: String,
    quote: String,
}

impl Proposal {
    pub(super) fn is_name(&self, rules: &Rules) -> bool {
        rules.list.as_ref().is_some_and(|list| rules.fields[list.name].path == self.field)
    }
}

/// Some words of a cell, and the row that it is in.
struct Place<'d> {
    row: usize,
    cell: &'d Cell,
    text: Text,
}

pub(super) struct Grounder<'d> {
    rules: &'d Rules,
    document: &'d TypedDocument<'d>,
    quotes: Quotes<'d>,
    /// The rules' reading, with what only the model found.
    reading: Reading,
    /// Each field and member that the model's answer confirmed.
    confirmed: Vec<(usize, Option<usize>)>,
    pub(super) warnings: Vec<Warning>,
}

/// The model's words as a text with no place, for reading them as they came.
fn loose(words: &str) -> Text {
    Text::new(
        &affiant_core::SourceText::new(words.to_owned(), Vec::new(), Vec::new()),
        &[Span::new(0, words.len())],
    )
}

impl<'d> Grounder<'d> {
    pub(super) fn new(rules: &'d Rules, document: &'d TypedDocument<'d>) -> Self {
        let source = &document.document.source;
        let quotes =
            Quotes::new(source.text(), document.rows.iter().flat_map(|row| row.text().spans(source)));
        Self {
            rules,
            document,
            quotes,
            reading: document.reading.clone(),
            confirmed: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Each place of a quote, with the signs and stops that stand against its ends.
    fn places(&self, quote: &str) -> Vec<Place<'d>> {
        let text = self.document.document.source.text();
        let place = |span: Span| {
            let start = text[..span.start].trim_end_matches(['£', '$', '€', '(']).len();
            let end = text.len() - text[span.end..].trim_start_matches([')', '+']).len();
            let cells = self
                .document
                .rows
                .iter()
                .enumerate()
                .flat_map(|(row, it)| it.cells.iter().map(move |cell| (row, cell)));
            cells
                .map(|(row, cell)| Place { row, cell, text: cell.text.within(Span::new(start, end)) })
                .rfind(|it| !it.text.is_empty())
        };
        self.quotes.find(quote).into_iter().filter_map(place).collect()
    }

    /// Whether a label stands beside a value, or over it.
    fn is_its_label(&self, label: &Place, value: &Place) -> bool {
        let (rows, is_before) = (&self.document.rows, label.text.origin(0) < value.text.origin(0));
        let is_over = || {
            rows[label.row]
                .in_line(value.cell, &rows[value.row])
                .is_some_and(|it| std::ptr::eq(it, label.cell))
        };
        !label.text.overlaps(&value.text)
            && match value.row.checked_sub(label.row) {
                Some(0) => {
                    std::ptr::eq(label.cell, value.cell)
                        || is_before
                            && !rows[value.row]
                                .cells
                                .iter()
                                .any(|it| it.column > label.cell.column && it.column < value.cell.column)
                }
                Some(gap) => (gap == 1 || rows[label.row].block == rows[value.row].block) && is_over(),
                None => false,
            }
    }

    fn member(&self, proposal: &Proposal) -> Result<usize, &'static str> {
        let person = proposal.person.as_deref().and_then(|name| Person::opening(&loose(name)));
        person
            .and_then(|person| self.reading.member_like(&person))
            .ok_or("the person is not named in the document")
    }

    fn take(&mut self, at: usize, proposal: &Proposal, place: &Place<'d>) -> Result<(), &'static str> {
        let field = &self.rules.fields[at];
        let labels = self.places(&proposal.label);
        if field.kind == Type::Person {
            let person = Person::opening(&place.text).ok_or("its quote is no name")?;
            let list = self.rules.list.as_ref().expect("a name belongs to a list");
            let is_listed = labels
                .iter()
                .any(|label| self.is_its_label(label, place) && list.under.is_match(&label.cell.text.string));
            return match self.reading.member_like(&person) {
                Some(_) => Ok(()),
                None if is_listed => {
                    self.reading.meet(person, true);
                    Ok(())
                }
                None => Err("nothing beside the name puts it in the list"),
            };
        }
        let member = field.is_member.then(|| self.member(proposal)).transpose()?;
        let read = value::read(field, &place.text, self.document.order);
        if let Some(known) = self.reading.best(at, member) {
            let is_same = known.read.text.overlaps(&place.text)
                || read.is_some_and(|read| value::agree(field, &known.read, &read));
            if !is_same {
                return Err("the document gives another value for that field");
            }
            self.confirmed.push((at, member));
            return Ok(());
        }
        if self.reading.found.iter().any(|it| it.read.text.overlaps(&place.text)) {
            return Err("its quote is the value of another field");
        }
        let read: ParsedValue = read.ok_or("its quote is no value of that type")?;
        // A quote can leave out the "Not" of "Not fitted", or part of a figure.
        let whole = value::read(field, &place.cell.text, self.document.order)
            .filter(|_| field.kind != Type::Text && place.cell.text.word_count() <= 4);
        if whole.is_some_and(|whole| whole.value != read.value) || value::is_unanswered(&place.cell.text) {
            return Err("its quote is only part of the answer");
        }
        let label = labels
            .into_iter()
            .find(|label| self.is_its_label(label, place))
            .ok_or("its label does not stand beside it or over it")?;
        let words = Label { words: self.rules.label_words(&label.text.string), context: String::new() };
        let is_other = any(&self.rules.other_labels, &words)
            || self.rules.fields.iter().any(|it| it.path != field.path && any(&it.labels, &words));
        if is_other && !any(&field.labels, &words) {
            return Err("its label is that of something else");
        }
        self.reading.found.push(Candidate {
            field: at,
            member,
            read,
            label: label.text,
            rank: Rank::Model,
            doubts: vec![MODEL_ONLY.to_owned()],
        });
        self.confirmed.push((at, member));
        Ok(())
    }

    pub(super) fn weigh(&mut self, proposal: &Proposal) {
        let Some(at) = self.rules.fields.iter().position(|field| field.path == proposal.field) else {
            return;
        };
        let mut why = "its quote is not in the document";
        if !self
            .places(&proposal.quote)
            .iter()
            .any(|place| self.take(at, proposal, place).map_err(|it| why = it).is_ok())
        {
            let quote = &proposal.quote[..proposal.quote.floor_char_boundary(160)];
            let message = format!(
                "{}: the model's `{}` was rejected, because {why}: \"{quote}\"",
                self.document.file(),
                proposal.field
            );
            self.warnings.push(Warning::new("model_rejected", message, None));
        }
    }

    /// The grounded reading. In [`Mode::Model`], a value that the model skipped or misread is `unparsed`.
    pub(super) fn finish(mut self, mode: Mode) -> (Reading, Vec<Warning>) {
        let is_kept =
            |it: &Candidate| mode == Mode::Hybrid || self.confirmed.contains(&(it.field, it.member));
        let (kept, skipped): (Vec<Candidate>, Vec<Candidate>) =
            std::mem::take(&mut self.reading.found).into_iter().partition(is_kept);
        let gap = |it: Candidate| Gap {
            field: it.field,
            member: it.member,
            reason: Unstated::Unparsed,
            text: Text::join([&it.label, &it.read.text]),
        };
        self.reading.gaps.splice(..0, skipped.into_iter().filter(|it| it.rank != Rank::Running).map(gap));
        (Reading { found: kept, ..self.reading }, self.warnings)
    }
}

/// The reading that believing the model would give.
pub(super) fn believed(
    rules: &Rules,
    document: &TypedDocument,
    proposals: &[Proposal],
    mode: Mode,
) -> Reading {
    let mut reading = if mode == Mode::Hybrid { document.reading.clone() } else { Reading::default() };
    for proposal in proposals {
        let Some((at, field)) =
            rules.fields.iter().enumerate().find(|(_, field)| field.path == proposal.field)
        else {
            continue;
        };
        let name = if field.kind == Type::Person {
            Some(&proposal.quote)
        } else {
            proposal.person.as_ref().filter(|_| field.is_member)
        };
        let member = name
            .and_then(|name| Person::opening(&loose(name)))
            .map(|person| reading.member_like(&person).unwrap_or_else(|| reading.meet(person, true)));
        let value = value::read(field, &loose(&proposal.quote), document.order)
            .filter(|_| field.kind != Type::Person);
        reading.found.extend(value.map(|read| Candidate {
            field: at,
            member,
            read: ParsedValue { text: Text::default(), ..read },
            label: Text::default(),
            rank: Rank::Model,
            doubts: Vec::new(),
        }));
    }
    reading.members.iter_mut().for_each(|member| member.person.text = Text::default());
    reading
}
