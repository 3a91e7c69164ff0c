//! A form's key, written from its planted facts and never from its text.

use serde_json::{Value, json};

use super::facts::{
    Amount, Answer, DOLLARS, Entity, Facts, Holder, InterestKind, Item, Legend, Range, SECTIONS,
};

pub(super) fn key(id: &str, file: &str, family: &str, layout: &str, facts: &Facts) -> Value {
    let rows = SECTIONS.iter().zip(&facts.answers).flat_map(|((section, _), answer)| match answer {
        Answer::Items(items) => items.iter().map(|item| item_row(section, item, facts.legend)).collect(),
        Answer::Nil => vec![bare_row(section, "NIL_DECLARED", None)],
        Answer::Blank => vec![bare_row(section, "NOT_STATED", Some("blank"))],
        Answer::Missing => vec![bare_row(section, "NOT_STATED", Some("missing"))],
    });
    json!({
        "id": id,
        "file": file,
        "declarant": facts.declarant,
        "declared_on": facts.date.iso(),
        "family": family,
        "slices": {"document_type": "declaration", "layout": layout, "source": "typed", "locale": "en-US"},
        "rows": rows.collect::<Vec<_>>(),
    })
}

fn bare_row(section: &str, outcome: &str, reason: Option<&str>) -> Value {
    let mut row = json!({
        "section": section,
        "outcome": outcome,
        "holder": null,
        "held_via": null,
        "entity": null,
        "entity_norm": null,
        "interest_type": null,
        "amount_basis": "not_stated",
        "amount_cents": null,
        "amount_low_cents": null,
        "amount_high_cents": null,
        "currency": null,
        "percent": null,
    });
    if let Some(reason) = reason {
        row["reason"] = json!(reason);
    }
    row
}

fn item_row(section: &str, item: &Item, legend: Legend) -> Value {
    let mut row = match &item.entity {
        Entity::Named(name) => {
            let mut row = bare_row(section, "EXTRACTED", None);
            row["entity"] = json!(name.printed);
            row["entity_norm"] = json!(name.norm);
            row
        }
        Entity::Portfolio | Entity::ToBeConfirmed => bare_row(section, "AMBIGUOUS", Some("unnamed")),
    };
    row["holder"] = json!(holder(item.holder));
    row["held_via"] = json!(if item.holder == Holder::Declarant { "direct" } else { "family_member" });
    row["interest_type"] = json!(interest_type(item.kind));
    row["percent"] = json!(item.percent);
    match item.amount {
        Some(Amount::Exact { cents, currency }) => {
            row["amount_basis"] = json!("exact");
            row["amount_cents"] = json!(cents);
            row["currency"] = json!(currency.code);
        }
        Some(Amount::Range(range)) => set_range(&mut row, range),
        Some(Amount::Band(band)) => set_range(&mut row, legend.range(band)),
        None => {}
    }
    row
}

fn set_range(row: &mut Value, range: Range) {
    let (low, high) = match range {
        Range::Between(low, high) => (Some(low * 100), Some(high * 100)),
        Range::Over(low) => (Some(low * 100), None),
        Range::UpTo(high) => (None, Some(high * 100)),
    };
    row["amount_basis"] = json!("range");
    row["amount_low_cents"] = json!(low);
    row["amount_high_cents"] = json!(high);
    row["currency"] = json!(DOLLARS.code);
}

fn holder(holder: Holder) -> &'static str {
    match holder {
        Holder::Declarant => "self",
        Holder::Spouse => "spouse",
        Holder::DomesticPartner => "domestic_partner",
        Holder::DependentChild => "dependent_child",
        Holder::AdultChild => "adult_child",
        Holder::Parent => "parent",
        Holder::Sibling => "sibling",
    }
}

fn interest_type(kind: InterestKind) -> &'static str {
    match kind {
        InterestKind::Shares => "equity_security",
        InterestKind::Debt => "debt_security",
        InterestKind::Fund => "fund_holding",
        InterestKind::Director => "directorship",
        InterestKind::Officer => "officer_role",
        InterestKind::Trustee => "trusteeship",
        InterestKind::Consultancy => "consultancy",
        InterestKind::Employment => "outside_employment",
        InterestKind::Partnership => "partnership_interest",
    }
}
