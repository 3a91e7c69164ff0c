//! A row as the model gave it. Nothing in it is believed yet.

use affiant_core::Outcome;
use affiant_core::money::{Currency, Money, Sum};
use affiant_grounding::Mode;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::Deserialize;
use serde_json::{Value, json};

use super::prompt;
use crate::confidence::is_low;
use crate::reader::filled::Filled;
use crate::record::{Declaration, Holder, InterestType};

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Proposal {
    #[serde(rename = "section")]
    id: String,
    #[serde(skip)]
    pub(super) section: usize,
    pub(super) quote: Option<String>,
    pub(super) outcome: Outcome,
    pub(super) reason: Option<String>,
    pub(super) entity: Option<String>,
    pub(super) holder: Option<Holder>,
    pub(super) interest_type: Option<InterestType>,
    pub(super) holder_quote: Option<String>,
    pub(super) type_quote: Option<String>,
    amount: Option<String>,
    amount_low: Option<String>,
    amount_high: Option<String>,
    currency: Option<String>,
    percent: Option<String>,
}

fn figure(text: &Option<String>) -> Option<Decimal> {
    text.as_ref()?.replace(|c: char| !c.is_ascii_digit() && c != '.', "").parse().ok()
}

impl Proposal {
    /// The rows of an answer that fits the schema.
    pub(super) fn all(form: &Filled, answer: &Value) -> Vec<Self> {
        let rules = form.cx.rules;
        let read = |row: &Value| {
            let row = Self::deserialize(row).ok()?;
            let section = (0..rules.sections.len() + form.outline.extra_sections.len())
                .find(|&at| prompt::section_id(rules, at) == row.id)?;
            let is_named = |name: &String| row.outcome == Outcome::Extracted && !name.trim().is_empty();
            Some(Self { section, entity: row.entity.clone().filter(is_named), ..row })
        };
        answer["rows"].as_array().into_iter().flatten().filter_map(read).collect()
    }

    pub(super) fn is_item(&self) -> bool {
        matches!(self.outcome, Outcome::Extracted | Outcome::Ambiguous)
    }

    pub(super) fn currency(&self) -> Option<Currency> {
        self.currency.as_ref()?.parse().ok()
    }

    /// The amount, in the minor units of a currency.
    pub(super) fn sum(&self, currency: Option<Currency>) -> Option<Sum> {
        let unit = Decimal::from(10_i64.pow(currency.map_or(2, Currency::decimals)));
        let minor = |text| figure(text)?.checked_mul(unit)?.round().to_i64();
        match (minor(&self.amount_low), minor(&self.amount_high)) {
            (None, None) => minor(&self.amount).map(Sum::Exact),
            (low, high) => Some(Sum::Range(low, high)),
        }
    }

    pub(super) fn gives(&self, money: &Money) -> bool {
        self.sum(money.currency) == Some(money.sum)
    }

    pub(super) fn percent(&self) -> Option<Decimal> {
        figure(&self.percent).map(|percent| percent.normalize())
    }

    /// The amount for a message.
    pub(super) fn amount_given(&self) -> Option<String> {
        let figures: Vec<&str> = [&self.amount, &self.amount_low, &self.amount_high]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        self.sum(None).map(|_| {
            format!("{} {}", self.currency.as_deref().unwrap_or_default(), figures.join(" to "))
                .trim()
                .to_owned()
        })
    }

    fn to_json(&self, form: &Filled) -> Value {
        let section = form.outline.section_name(form.cx, self.section);
        if !self.is_item() {
            let holder = self.holder.filter(|_| !form.cx.rules.per_holder.is_empty());
            return json!({"section": section, "outcome": self.outcome, "reason": self.reason, "holder": holder});
        }
        let (exact, low, high) = match self.sum(self.currency()) {
            Some(Sum::Exact(minor)) => (Some(minor), None, None),
            Some(Sum::Range(low, high)) => (None, low, high),
            _ => (None, None, None),
        };
        json!({
            "section": section, "outcome": self.outcome, "reason": self.reason, "holder": self.holder, "entity": self.entity,
            "interest_type": self.interest_type, "amount_cents": exact, "amount_low_cents": low, "amount_high_cents": high,
            "currency": self.currency().filter(|_| self.sum(None).is_some()), "percent": self.percent().map(|it| it.to_string()),
        })
    }
}

/// The declaration that believing the model would give. In a hybrid reading its rows replace only doubtful sections.
pub(super) fn ungrounded(form: &Filled, proposals: &[Proposal], by_rules: &Declaration, mode: Mode) -> Value {
    let was_asked = |section: &str| {
        mode == Mode::Model || by_rules.rows().iter().any(|row| row.section() == section && is_low(row))
    };
    // Each call of a long form calls the sections of the other calls unanswered.
    let is_superseded = |at: usize, row: &Proposal| {
        let is_other = |(other_at, other): (usize, &Proposal)| {
            (other.section, other.holder.filter(|_| row.holder.is_some())) == (row.section, row.holder)
                && (other.outcome != Outcome::NotStated || other_at < at)
        };
        row.outcome == Outcome::NotStated && proposals.iter().enumerate().any(is_other)
    };
    let own = proposals.iter().enumerate().filter(|&(at, row)| {
        was_asked(form.outline.section_name(form.cx, row.section)) && !is_superseded(at, row)
    });
    let kept = by_rules.rows().iter().filter(|row| !was_asked(row.section()) || row.change().is_some());
    let rows: Vec<Value> = own.map(|(_, row)| row.to_json(form)).chain(kept.map(|row| json!(row))).collect();
    json!({"declarant": by_rules.declarant(), "declared_on": by_rules.declared_on(), "rows": rows})
}
