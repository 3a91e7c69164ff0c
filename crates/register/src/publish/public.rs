//! A return as the public sees it.

use std::collections::HashSet;

use affiant_core::name::written_out;
use affiant_core::{Absence, Outcome};
use affiant_declarations::{Change, Look, flat, look};

use crate::item::RowItem;
use crate::item::mark::Verdict;
use crate::record::entry::Status;
use crate::record::loaded::Loaded;
use crate::record::privacy::{Withheld, withheld};
use crate::roster::member::surname;
use crate::words::{self, capital, spaced};

/// The people and the names that an officer has withheld.
pub(super) type Concealed = HashSet<(Option<i64>, String)>;

/// What an entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Interest,
    Ended,
    Unnamed,
    Nil,
    NotAnswered,
    AsBefore,
    Unclear,
    Withheld,
}

impl Answer {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Interest => "Interest",
            Self::Ended => "Interest that has ended",
            Self::Unnamed => "An interest, with no name given",
            Self::Nil => "Nothing to declare",
            Self::NotAnswered => "Not answered",
            Self::AsBefore => "Refers to an earlier return",
            Self::Unclear => "The answer is not clear",
            Self::Withheld => "Withheld",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entry {
    pub(super) answer: Answer,
    pub(super) entity: String,
    pub(super) kind: String,
    pub(super) holder: String,
    pub(super) amount: String,
}

pub(super) struct Return {
    pub(super) name: String,
    /// Their surname and then their whole name, in plain letters.
    pub(super) order: String,
    pub(super) role: String,
    pub(super) signed: String,
    pub(super) is_reviewed: bool,
    /// Each heading with its entries.
    pub(super) sections: Vec<(String, Vec<Entry>)>,
}

/// Why a row is left out. What an officer withheld in one of a person's returns is withheld in the others.
pub(super) fn why_withheld(record: &Loaded, row: RowItem, concealed: &Concealed) -> Option<Withheld> {
    let is_concealed = |key: &String| {
        row.item.publication.is_none() && concealed.contains(&(record.entry.person, written_out(key)))
    };
    match row.match_key.as_ref().is_some_and(is_concealed) {
        true => Some(Withheld::Officer),
        false => withheld(row, record.declarant()),
    }
}

impl Entry {
    fn bare(answer: Answer) -> Self {
        Self {
            answer,
            entity: String::new(),
            kind: String::new(),
            holder: String::new(),
            amount: String::new(),
        }
    }

    fn of(row: RowItem, withheld: Option<Withheld>) -> Self {
        let wording = row.item.publication.as_ref().and_then(|it| it.wording.clone());
        let answer = match row.outcome {
            _ if withheld == Some(Withheld::Officer) => return Self::bare(Answer::Withheld),
            _ if row.item.verdict() == Some(Verdict::Flagged) => return Self::bare(Answer::Unclear),
            _ if withheld.is_some() || row.absence() == Some(Absence::Redacted) => Answer::Withheld,
            Outcome::Extracted if row.change == Some(Change::Deletion) => Answer::Ended,
            Outcome::Extracted => Answer::Interest,
            Outcome::NilDeclared => Answer::Nil,
            Outcome::Ambiguous if wording.is_some() => Answer::Interest,
            Outcome::Ambiguous if row.reason.as_deref() == Some("unnamed") => Answer::Unnamed,
            _ if row.absence() == Some(Absence::Deferred) => Answer::AsBefore,
            _ if row.absence().is_none_or(|it| it == Absence::Unreadable) => Answer::Unclear,
            _ => Answer::NotAnswered,
        };
        let is_named = matches!(answer, Answer::Interest | Answer::Ended);
        Self {
            answer,
            entity: wording.or(row.entity.clone()).filter(|_| is_named).unwrap_or_default(),
            kind: row.interest_type.map(|it| capital(&spaced(it.as_str()))).unwrap_or_default(),
            holder: row.holder.map(|it| capital(&words::holder(it))).unwrap_or_default(),
            amount: if answer == Answer::Withheld { String::new() } else { flat::figures(&row) },
        }
    }
}

impl Return {
    pub(super) fn of(record: &Loaded, concealed: &Concealed) -> Self {
        let mut sections: Vec<(String, Vec<Entry>)> = Vec::new();
        let is_withheld = record.items[0].publication.as_ref().is_some_and(|it| it.withheld);
        for cell in record.entry.summary.cells.iter().filter(|_| !is_withheld) {
            let rows = record.rows().filter(|it| it.section == cell.section);
            sections.push((
                record.title_of(&cell.section),
                rows.map(|it| Entry::of(it, why_withheld(record, it, concealed))).collect(),
            ));
        }
        if sections.is_empty() {
            sections.push((
                "The whole return".into(),
                vec![Entry::bare(if is_withheld { Answer::Withheld } else { Answer::Unclear })],
            ));
        }
        // A label that was misread can put an address or a number where a name or a post should be.
        let is_plain =
            |it: &&str| !it.contains(|c: char| c == '@' || c.is_ascii_digit()) && look(it) != Look::Address;
        let role = record.particulars().and_then(|it| it.about.role.as_deref());
        let key = record.name_key();
        Self {
            name: record
                .declarant()
                .filter(|it| !it.contains(|c: char| c == '@' || c.is_ascii_digit()))
                .unwrap_or("Name not given")
                .to_owned(),
            order: format!("{} {key}", surname(&key)),
            role: role.filter(is_plain).unwrap_or("").to_owned(),
            signed: record.entry.dated.clone().unwrap_or_default(),
            is_reviewed: record.entry.status == Status::Reviewed,
            sections,
        }
    }
}
