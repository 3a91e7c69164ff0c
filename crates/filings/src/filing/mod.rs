//! One filing, ready for questions: who it is from, its tables and its passages.

pub(crate) mod about;
mod items;
pub(crate) mod passages;
pub(crate) mod tags;

use affiant_core::money::Currency;
use affiant_core::{Error, SourceText, Span};
use affiant_document::{Document, Tag};
use serde::{Deserialize, Serialize};

use self::about::{About, Metadata};
use self::passages::{Outline, Passage};
use crate::answer::Citation;
use crate::tables;
use crate::tables::table::{Statement, Table};

/// What is kept of a filing. It is never changed once it is read.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Filing {
    pub(crate) about: About,
    /// That of every sum which names no other.
    pub(crate) currency: Currency,
    pub(crate) source: SourceText,
    pub(crate) tags: Vec<Tag>,
    pub(crate) tables: Vec<Table>,
    pub(crate) passages: Vec<Passage>,
    outline: Outline,
}

impl Filing {
    pub(crate) fn read(document: Document, given: &Metadata) -> Result<Self, Error> {
        let about = About::read(&document, given)?;
        let ((tables, currency), outline) = (tables::find(&document, &about), Outline::new(&document));
        let passages = passages::cut(&document, &outline, &tables);
        Ok(Self { about, currency, source: document.source, tags: document.tags, tables, passages, outline })
    }

    /// The tables that are one of the statements. A summary under the same title comes after the full one.
    pub(crate) fn statements(&self, kind: Statement) -> Vec<&Table> {
        /// A statement has at least this many rows.
        const FULL: usize = 9;
        let mut tables: Vec<&Table> =
            self.tables.iter().filter(|table| table.statement == Some(kind)).collect();
        let is_titled = tables.iter().any(|table| table.is_titled && table.rows.len() >= FULL);
        tables.retain(|table| table.is_titled || !is_titled);
        tables.sort_by_key(|table| table.rows.len() < FULL);
        tables
    }

    /// Whether it has no statements, and points to another document for them.
    pub(crate) fn has_statements_elsewhere(&self) -> bool {
        self.tables.iter().all(|table| table.statement.is_none())
            && ["incorporated herein by reference", "incorporated by reference"]
                .iter()
                .any(|it| self.source.text().contains(it))
    }

    /// A passage's words, with the heading that it stands under.
    pub(crate) fn text_of(&self, passage: usize) -> String {
        let Passage { span, heading, .. } = &self.passages[passage];
        let words =
            self.source.slice(*span).split_whitespace().filter(|word| !["|", "$", "¶"].contains(word));
        let own = words.collect::<Vec<_>>().join(" ");
        if own.starts_with(heading.trim()) { own } else { format!("{heading}. {own}") }
    }

    pub(crate) fn cite(&self, span: Span) -> Option<Citation> {
        Some(Citation {
            evidence: self.source.cite_whole(span)?,
            company: self.about.company.clone(),
            fiscal_year: self.about.fiscal_year,
            form: self.about.form.clone(),
            item: self.outline.item(span.start).map(str::to_owned),
            printed_page: self.outline.printed_page(span.start).map(str::to_owned),
            label: None,
        })
    }
}
