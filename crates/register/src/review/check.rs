//! Checks the values that a reviewer types for a declaration, and derives the fields that follow from them.

use std::str::FromStr;

use affiant_core::Absence;
use affiant_core::date::Date;
use affiant_core::money::{self, Currency};
use affiant_core::name::{entity_norm, fold_spaces, match_key};
use affiant_declarations::{AmountBasis, Outcome, RowData};
use rust_decimal::Decimal;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::clock::today;
use crate::fault::{Fault, Result};
use crate::item::value::Particulars;
use crate::typed;

const LONGEST_VALUE: usize = 500;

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

fn day(field: &str, given: &Value) -> Result<Option<Date>> {
    let parse = |words: String| match typed::day(&words) {
        // The signer's today may be tomorrow in UTC.
        Some(day) if field == "declared_on" && (day - today()).get_days() > 1 => {
            Err(wrong(field, "a date that has passed", given))
        }
        day => day.ok_or_else(|| typed::no_day(field, &words)),
    };
    words(field, given)?.map(parse).transpose()
}

/// Sets the figures and the currency from words such as "£1,001 - £15,000".
fn set_amount(row: &mut RowData, given: &Value) -> Result<()> {
    let context = money::Context { dollar: None, unsigned: row.currency, accept_unsigned: true };
    let parse = |words: &str| match &money::find(words, &context)[..] {
        [only]
            if money::settle(only.value, "").1.is_none()
                && !money::is_mistyped(words)
                && !words.starts_with('-') =>
        {
            let rest = words.replace(&words[only.span.range()], "");
            (!rest.chars().any(char::is_alphanumeric)).then_some(only.value)
        }
        _ => None,
    };
    let amount = parsed("amount", "a sum or a range, such as £8,200 or $1,001 - $15,000", given, parse)?;
    row.set_amount(amount);
    Ok(())
}

fn figure(field: &str, given: &Value) -> Result<Option<i64>> {
    match given.as_i64().filter(|it| *it >= 0) {
        None if !given.is_null() => Err(wrong(field, "a whole number of minor units", given)),
        figure => Ok(figure),
    }
}

fn percent(field: &str, given: &Value) -> Result<Option<String>> {
    let is_share = |it: &Decimal| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(it);
    let parse = |it: &str| Decimal::from_str(it.trim_end_matches(['%', ' '])).ok().filter(is_share);
    Ok(parsed(field, "a number from 0 to 100", given, parse)?.map(|it| it.normalize().to_string()))
}

fn set(row: &mut RowData, field: &str, given: &Value) -> Result<()> {
    match field {
        "entity" => row.entity = words(field, given)?,
        "reason" => row.reason = words(field, given)?,
        "holder" => row.holder = named(field, given)?,
        "interest_type" => row.interest_type = named(field, given)?,
        "change" => row.change = named(field, given)?,
        "changed_on" => row.changed_on = day(field, given)?,
        "currency" => {
            row.currency = parsed(field, "an ISO code, such as GBP", given, |it| it.parse::<Currency>().ok())?
        }
        "percent" => row.percent = percent(field, given)?,
        "amount_cents" => row.amount_cents = figure(field, given)?,
        "amount_low_cents" => row.amount_low_cents = figure(field, given)?,
        "amount_high_cents" => row.amount_high_cents = figure(field, given)?,
        _ => return Err(Fault::invalid(format!("a row has no field `{field}` that can be corrected"))),
    }
    Ok(())
}

/// Takes out what only an interest has, and refuses it if the reviewer gave it.
fn clear_interest(row: &mut RowData, values: &Map<String, Value>) -> Result<()> {
    let had = [
        ("entity", row.entity.take().is_some()),
        ("interest_type", row.interest_type.take().is_some()),
        ("currency", row.currency.take().is_some()),
        ("percent", row.percent.take().is_some()),
        ("change", row.change.take().is_some()),
        ("changed_on", row.changed_on.take().is_some()),
        ("amount_cents", row.amount_cents.take().is_some()),
        ("amount_low_cents", row.amount_low_cents.take().is_some()),
        ("amount_high_cents", row.amount_high_cents.take().is_some()),
    ];
    row.details.clear();
    match had.into_iter().find(|&(field, had)| had && values.contains_key(field)) {
        Some((field, _)) => {
            Err(Fault::invalid(format!("a nil or an unanswered section can't have `{field}`")))
        }
        None => Ok(()),
    }
}

/// The row with these values, which is one that the reader could have given. A new row has no `outcome` yet.
fn filled(before: &RowData, mut outcome: Option<Outcome>, values: &Map<String, Value>) -> Result<RowData> {
    let mut row = before.clone();
    for (field, given) in values {
        match field.as_str() {
            "outcome" => outcome = named(field, given)?,
            // It is read last, in the currency that the row then has.
            "amount" => {}
            _ => set(&mut row, field, given)?,
        }
    }
    values.get("amount").map_or(Ok(()), |given| set_amount(&mut row, given))?;
    if row.entity.is_some() && !values.contains_key("outcome") {
        outcome = Some(Outcome::Extracted);
    }
    row.outcome = outcome.ok_or_else(|| Fault::invalid("give the row an entity or an outcome"))?;
    match row.outcome {
        Outcome::Extracted if row.entity.is_none() => {
            return Err(Fault::invalid(
                "a named interest needs its entity; one with no name has the outcome AMBIGUOUS",
            ));
        }
        Outcome::Extracted => row.reason = None,
        Outcome::Ambiguous => {
            row.entity = None;
            row.reason = row.reason.filter(|it| it == "unparsed").or(Some("unnamed".into()));
        }
        outcome => {
            clear_interest(&mut row, values)?;
            if matches!(before.outcome, Outcome::Extracted | Outcome::Ambiguous)
                && !values.contains_key("holder")
            {
                row.holder = None;
            }
            let given = row.reason.take();
            if outcome == Outcome::NotStated {
                let needed = || Fault::invalid("an unanswered section needs a `reason`, such as blank");
                let absence: Absence = named("reason", &given.into())?.ok_or_else(needed)?;
                row.reason = Some(absence.as_str().to_owned());
            }
        }
    }
    row.amount_basis = match [row.amount_cents, row.amount_low_cents, row.amount_high_cents] {
        [None, None, None] => AmountBasis::NotStated,
        [Some(_), None, None] => AmountBasis::Exact,
        [None, low, high] if low.zip(high).is_none_or(|(low, high)| low <= high) => AmountBasis::Range,
        _ => return Err(Fault::invalid("an amount is one exact figure, or a range from low to high")),
    };
    row.held_via = row.holder.map(|it| it.held_via().to_owned());
    if row.entity != before.entity {
        row.entity_norm = row.entity.as_deref().map(entity_norm);
        row.match_key = row.entity.as_deref().map(match_key);
    }
    Ok(row)
}

/// A row with these values in place of its own.
pub(super) fn row(before: &RowData, values: &Map<String, Value>) -> Result<RowData> {
    filled(before, Some(before.outcome), values)
}

/// An empty row with only these values.
pub(super) fn new_row(empty: &RowData, values: &Map<String, Value>) -> Result<RowData> {
    filled(empty, None, values)
}

/// A declaration's particulars with these values.
pub(super) fn particulars(before: &Particulars, values: &Map<String, Value>) -> Result<Particulars> {
    let mut it = before.clone();
    for (field, given) in values {
        match field.as_str() {
            "declarant" => it.declarant = words(field, given)?,
            "declared_on" => it.declared_on = day(field, given)?,
            "reference" => it.about.reference = words(field, given)?,
            "email" => it.about.email = words(field, given)?,
            "role" => it.about.role = words(field, given)?,
            "unit" => it.about.unit = words(field, given)?,
            "period_start" => it.about.period_start = day(field, given)?,
            "period_end" => it.about.period_end = day(field, given)?,
            _ => return Err(Fault::invalid(format!("a declaration has no particular `{field}`"))),
        }
    }
    match (it.about.period_start, it.about.period_end) {
        (Some(start), Some(end)) if start > end => Err(Fault::invalid("the period ends before it starts")),
        _ => Ok(it),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn corrected(values: Value) -> Result<Value> {
        let before =
            new_row(&RowData::empty("securities"), json!({"entity": "Tarn Water plc"}).as_object().unwrap());
        row(&before.unwrap(), values.as_object().unwrap()).map(|it| json!(it))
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
            (json!({"amount": "£8,2000"}), "`amount`"),
            (json!({"changed_on": "2205-04-03"}), "a date"),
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
