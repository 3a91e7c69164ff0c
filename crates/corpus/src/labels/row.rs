//! One row of a key, which may be of any shape.

use serde_json::Value;

pub(super) const AMOUNTS: [&str; 3] = ["amount_cents", "amount_low_cents", "amount_high_cents"];

pub(super) struct Row<'a> {
    /// Counting from 1.
    pub(super) number: usize,
    pub(super) fields: &'a Value,
}

impl<'a> Row<'a> {
    pub(super) fn has(&self, field: &str) -> bool {
        !self.fields[field].is_null()
    }

    pub(super) fn text(&self, field: &str) -> Option<&'a str> {
        self.fields[field].as_str()
    }

    pub(super) fn cents(&self, field: &str) -> Option<u64> {
        self.fields[field].as_u64()
    }

    pub(super) fn has_amount(&self) -> bool {
        AMOUNTS.iter().any(|field| self.has(field))
    }

    pub(super) fn is_absence(&self) -> bool {
        matches!(self.text("outcome"), Some("NIL_DECLARED" | "NOT_STATED"))
    }

    /// A sentence that names this row, the field and its value, and ends with `problem`.
    pub(super) fn fault(&self, field: &str, problem: &str) -> String {
        format!("Row {}: {field} {} {problem}.", self.number, self.fields[field])
    }
}
