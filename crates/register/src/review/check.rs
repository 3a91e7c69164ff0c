//! Checks the values that a reviewer types for a declaration, and derives the fields that follow from them.

use std::str::FromStr;

use affiant_core::Absence;
use affiant_core::date::{self, Date};
use affiant_core::money::{self, Currency, Sum};
use affiant_core::name::{entity_norm, fold_spaces, match_key};
use affiant_declarations::{Holder, InterestType, Outcome};
use rust_decimal::Decimal;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{Fault, Result};

const LONGEST_VALUE: usize = 500;
const FIGURES: [&str; 3] = ["amount_cents", "amount_low_cents", "amount_high_cents"];
/// What only an interest has.
const OF_AN_INTEREST: [&str; 6] = ["entity", "interest_type", "currency", "percent", "change", "changed_on"];

fn wrong(field: &str, takes: &str, given: &Value) -> Fault {
    Fault::invalid(format!("`{field}` takes {takes}, and {given} is not that"))
}

/// The words, or `None` if there are none.
fn words(field: &str, given: &Value) -> Result<Option<String>> {
    match given {
        Value::Null => Ok(None),
        Value::String(text) if text.chars().count() <= LONGEST_VALUE => {
            Ok(Some(fold_spaces(text)).filter(|it| !it.is_empty()))
        }
        _ => Err(wrong(field, &format!("text of at most {LONGEST_VALUE} characters"), given)),
    }
}

fn parsed<T>(
    field: &str,
    takes: &str,
    given: &Value,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    words(field, given)?.map(|words| parse(&words).ok_or_else(|| wrong(field, takes, given))).transpose()
}

/// One of a list of names. The error lists them.
fn named<T: DeserializeOwned>(field: &str, given: &Value) -> Result<Option<T>> {
    let parse = |name: String| serde_json::from_value(name.into());
    words(field, given)?.map(parse).transpose().map_err(|error| Fault::invalid(format!("`{field}`: {error}")))
}

fn day(field: &str, given: &Value) -> Result<Value> {
    let parse = |words: &str| match &date::find(words)[..] {
        [only] if only.span.len() == words.len() => only.value.resolve(None),
        _ => Date::from_str(words).ok(),
    };
    Ok(json!(parsed(field, "a date, such as 2025-03-17", given, parse)?))
}

/// Sets the figures and the currency from words such as "£1,001 - £15,000".
fn set_amount(row: &mut Value, given: &Value) -> Result<()> {
    let unsigned = row["currency"].as_str().and_then(|code| code.parse::<Currency>().ok());
    let context = money::Context { dollar: None, unsigned, accept_unsigned: true };
    let parse = |words: &str| match &money::find(words, &context)[..] {
        [only] if !money::is_ambiguous(&only.value) && !words.starts_with('-') => {
            let rest = words.replace(&words[only.span.range()], "");
            (!rest.chars().any(char::is_alphanumeric)).then_some(only.value)
        }
        _ => None,
    };
    let amount = parsed("amount", "a sum or a range, such as £8,200 or $1,001 - $15,000", given, parse)?;
    let figures = match amount.map(|it| it.sum) {
        Some(Sum::Exact(minor)) => [Some(minor), None, None],
        Some(Sum::Range(low, high)) => [None, low, high],
        _ => [None; 3],
    };
    FIGURES.iter().zip(figures).for_each(|(field, figure)| row[field] = json!(figure));
    row["currency"] = json!(amount.and_then(|it| it.currency));
    Ok(())
}

fn set(row: &mut Value, field: &str, given: &Value) -> Result<()> {
    row[field] = match field {
        "entity" => json!(words(field, given)?),
        "outcome" => json!(named::<Outcome>(field, given)?),
        "reason" => json!(words(field, given)?),
        "holder" => json!(named::<Holder>(field, given)?),
        "interest_type" => json!(named::<InterestType>(field, given)?),
        "change" => json!(named::<affiant_declarations::Change>(field, given)?),
        "changed_on" => day(field, given)?,
        "currency" => {
            json!(parsed(field, "an ISO code, such as GBP", given, |it| it.parse::<Currency>().ok())?)
        }
        "percent" => {
            let is_share = |it: &Decimal| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(it);
            let parse = |it: &str| Decimal::from_str(it.trim_end_matches(['%', ' '])).ok().filter(is_share);
            json!(parsed(field, "a number from 0 to 100", given, parse)?.map(|it| it.normalize().to_string()))
        }
        _ if FIGURES.contains(&field) && (given.is_null() || given.as_i64().is_some_and(|it| it >= 0)) => {
            given.clone()
        }
        _ if FIGURES.contains(&field) => return Err(wrong(field, "a whole number of minor units", given)),
        _ => return Err(Fault::invalid(format!("a row has no field `{field}` that can be corrected"))),
    };
    Ok(())
}

/// A row with nothing in it yet, under the number and heading of the row `beside` it.
pub(super) fn empty_row(section: &str, beside: &Value) -> Value {
    json!({"section": section, "section_number": beside["section_number"], "outcome": null, "reason": null, "holder": null,
        "held_via": null, "entity": null, "entity_norm": null, "match_key": null, "interest_type": null,
        "amount_basis": "not_stated", "amount_cents": null, "amount_low_cents": null, "amount_high_cents": null,
        "currency": null, "percent": null, "heading": beside["heading"], "answer": null, "change": null,
        "changed_on": null, "details": {}, "doubts": [], "evidence": []})
}

/// The row with these values, which is one that the reader could have given.
pub(super) fn row(before: &Value, values: &Map<String, Value>) -> Result<Value> {
    let mut row = before.clone();
    values
        .iter()
        .filter(|(field, _)| *field != "amount")
        .try_for_each(|(field, given)| set(&mut row, field, given))?;
    values.get("amount").map_or(Ok(()), |given| set_amount(&mut row, given))?;
    if !row["entity"].is_null() && !values.contains_key("outcome") {
        row["outcome"] = json!(Outcome::Extracted);
    }
    let outcome: Outcome = named("outcome", &row["outcome"])?
        .ok_or_else(|| Fault::invalid("give the row an entity or an outcome"))?;
    match outcome {
        Outcome::Extracted if row["entity"].is_null() => {
            return Err(Fault::invalid(
                "a named interest needs its entity; one with no name has the outcome AMBIGUOUS",
            ));
        }
        Outcome::Extracted => row["reason"] = Value::Null,
        Outcome::Ambiguous => {
            row["entity"] = Value::Null;
            if row["reason"] != "unparsed" {
                row["reason"] = "unnamed".into();
            }
        }
        _ => {
            if let Some(field) = OF_AN_INTEREST
                .iter()
                .chain(&FIGURES)
                .find(|&&it| values.contains_key(it) && !row[it].is_null())
            {
                return Err(Fault::invalid(format!("a nil or an unanswered section can't have `{field}`")));
            }
            OF_AN_INTEREST.iter().chain(&FIGURES).for_each(|field| row[field] = Value::Null);
            row["details"] = json!({});
            if matches!(before["outcome"].as_str(), Some("EXTRACTED" | "AMBIGUOUS"))
                && !values.contains_key("holder")
            {
                row["holder"] = Value::Null;
            }
            row["reason"] = match outcome {
                Outcome::NotStated => {
                    json!(named::<Absence>("reason", &row["reason"])?.ok_or_else(|| {
                        Fault::invalid("an unanswered section needs a `reason`, such as blank")
                    })?)
                }
                _ => Value::Null,
            };
        }
    }
    row["amount_basis"] = match FIGURES.map(|field| row[field].as_i64()) {
        [None, None, None] => "not_stated",
        [Some(_), None, None] => "exact",
        [None, low, high] if low.zip(high).is_none_or(|(low, high)| low <= high) => "range",
        _ => return Err(Fault::invalid("an amount is one exact figure, or a range from low to high")),
    }
    .into();
    row["held_via"] = json!(named::<Holder>("holder", &row["holder"])?.map(Holder::held_via));
    if row["entity"] != before["entity"] {
        row["entity_norm"] = json!(row["entity"].as_str().map(entity_norm));
        row["match_key"] = json!(row["entity"].as_str().map(match_key));
    }
    Ok(row)
}

/// A declaration's particulars with these values.
pub(super) fn about(before: &Value, values: &Map<String, Value>) -> Result<Value> {
    let mut about = before.clone();
    for (field, given) in values {
        about[field] = match field.as_str() {
            "declarant" | "reference" | "email" | "role" | "unit" => json!(words(field, given)?),
            "declared_on" | "period_start" | "period_end" => day(field, given)?,
            _ => return Err(Fault::invalid(format!("a declaration has no particular `{field}`"))),
        };
    }
    match (about["period_start"].as_str(), about["period_end"].as_str()) {
        (Some(start), Some(end)) if start > end => Err(Fault::invalid("the period ends before it starts")),
        _ => Ok(about),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(values: Value) -> Result<Value> {
        let before = row(
            &empty_row("securities", &json!({"section_number": "1"})),
            json!({"entity": "Tarn Water plc"}).as_object().unwrap(),
        );
        row(&before.unwrap(), values.as_object().unwrap())
    }

    #[test]
    fn the_fields_that_follow_from_a_correction_follow() {
        let row = corrected(
            json!({"entity": "The Fell Bank S.A.", "holder": "spouse", "amount": "$1,001 - $15,000"}),
        )
        .unwrap();
        let fields = ["match_key", "held_via", "amount_basis", "amount_high_cents", "currency"];
        assert_eq!(
            json!(fields.map(|it| &row[it])),
            json!(["fell bank", "family_member", "range", 1_500_000, "USD"])
        );
        assert_eq!(corrected(json!({"outcome": "NIL_DECLARED"})).unwrap()["match_key"], Value::Null);
    }

    #[test]
    fn a_value_of_the_wrong_type_is_refused_by_name() {
        for (values, named) in [
            (json!({"amount": "lots"}), "`amount`"),
            (json!({"amount": "12 apples"}), "`amount`"),
            (json!({"amount_cents": 1.5}), "`amount_cents`"),
            (json!({"amount_cents": 1, "amount_low_cents": 1}), "one exact figure"),
            (json!({"percent": "101"}), "`percent`"),
            (json!({"holder": "cousin"}), "spouse"),
            (json!({"changed_on": "03/04/2025"}), "a date"),
            (json!({"entity": ""}), "needs its entity"),
            (json!({"outcome": "NOT_STATED"}), "`reason`"),
            (json!({"outcome": "NIL_DECLARED", "entity": "Tarn"}), "`entity`"),
            (json!({"evidence": []}), "`evidence`"),
        ] {
            let message = corrected(values).unwrap_err().message;
            assert!(message.contains(named), "{message}");
        }
    }
}
