//! The label check catches bad keys, and accepts good ones however their forms spell things.

use affiant_corpus::check_labels;
use serde_json::{Value, json};

const FORM: &str = "Declarant: Ysolde Marrack\nDeclared 03/11/2025 (MM/DD/YYYY)\n\
    1. Shares in Yarl & Fenn Ltd, $12,500, a 2.5% stake\n2. None\n3.\n\
    4. My wife holds bonds of Océane Mills SA, band B\n\
    Bands: A $1 - $5,000; B $5,001 - $25,000; C $25,001 - $90,000\n";

fn key() -> Value {
    json!({"declarant": "Ysolde Marrack", "declared_on": "2025-03-11", "rows": [
        {"section": "securities", "outcome": "EXTRACTED", "holder": "self", "held_via": "direct",
         "entity": "Yarl & Fenn Ltd", "entity_norm": "yarl and fenn", "interest_type": "equity_security",
         "amount_basis": "exact", "amount_cents": 1_250_000, "currency": "USD", "percent": "2.5"},
        {"section": "directorships", "outcome": "NIL_DECLARED", "amount_basis": "not_stated"},
        {"section": "outside_engagements", "outcome": "NOT_STATED", "amount_basis": "not_stated"},
        {"section": "family_interests", "outcome": "EXTRACTED", "holder": "spouse",
         "held_via": "family_member",
         "entity": "Océane Mills SA", "entity_norm": "oceane mills", "interest_type": "debt_security",
         "amount_basis": "range", "amount_low_cents": 500_100, "amount_high_cents": 2_500_000,
         "currency": "USD"},
    ]})
}

fn with(mut object: Value, changes: &Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

#[track_caller]
fn assert_fault(key: &Value, start: &str) {
    let faults = check_labels(key, FORM);
    assert!(faults.iter().any(|fault| fault.starts_with(start)), "no {start:?} in {faults:?}");
}

/// Whether a key of one item with these fields passes against `text`.
fn passes(head: &Value, fields: &Value, text: &str) -> bool {
    let outcome = if fields["entity"].is_null() { "AMBIGUOUS" } else { "EXTRACTED" };
    let row = with(json!({"section": "gifts", "outcome": outcome}), fields);
    check_labels(&with(json!({"rows": [row]}), head), text).is_empty()
}

#[test]
fn a_right_key_has_no_faults() {
    assert_eq!(check_labels(&key(), FORM), [""; 0]);
}

#[test]
fn a_fault_names_its_row_and_field() {
    for (number, field, value) in [
        (1, "section", json!("directorships")),
        (4, "section", json!("securities")),
        (1, "outcome", json!("FOUND")),
        (1, "holder", json!("me")),
        (4, "held_via", json!("direct")),
        (1, "entity", json!("Yarl & Finn Ltd")),
        (1, "entity", json!("arl & Fenn Ltd")),
        (1, "entity", json!("")),
        (1, "entity", json!(null)),
        (2, "entity", json!("Yarl & Fenn Ltd")),
        (4, "entity", json!("Oceane Mills SA")),
        (1, "entity_norm", json!("yarl and fenn ltd")),
        (1, "entity_norm", json!(null)),
        (1, "interest_type", json!("shares")),
        (2, "interest_type", json!("directorship")),
        (1, "amount_basis", json!("range")),
        (1, "amount_cents", json!(12_500)),
        (1, "amount_cents", json!(50_000)),
        (1, "amount_cents", json!("1250000")),
        (4, "amount_cents", json!(1_250_000)),
        (4, "amount_low_cents", json!(100)),
        (4, "amount_low_cents", json!(9_000_000)),
        (4, "amount_high_cents", json!(2_600_000)),
        (1, "currency", json!("$")),
        (2, "currency", json!("USD")),
        (1, "percent", json!("2.50")),
        (1, "percent", json!("2")),
        (1, "percent", json!(2.5)),
        (3, "reason", json!("unnamed")),
    ] {
        let mut key = key();
        key["rows"][number - 1][field] = value;
        assert_fault(&key, &format!("Row {number}: {field} "));
    }
}

#[test]
fn a_band_that_the_form_does_not_use_is_a_fault() {
    let mut key = key();
    key["rows"][3]["amount_low_cents"] = json!(2_500_100);
    key["rows"][3]["amount_high_cents"] = json!(9_000_000);
    assert_fault(&key, "Row 4: amount_low_cents");
}

#[test]
fn the_declarant_and_date_must_be_printed() {
    assert_fault(&with(key(), &json!({"declarant": "Ysolde Merrick"})), "The declarant");
    for date in ["2025-03-12", "2025-11-03", "2025-02-30", "11 March 2025"] {
        assert_fault(&with(key(), &json!({"declared_on": date})), "The declared_on");
    }
    assert!(passes(&json!({"declarant": "Ysolde Marrack"}), &json!({}), "Name: MARRACK, Ysolde"));
}

#[test]
fn a_section_has_items_or_one_absence() {
    for section in ["securities", "directorships", "outside_engagements"] {
        let mut key = key();
        let nil = with(key["rows"][1].clone(), &json!({"section": section}));
        key["rows"].as_array_mut().unwrap().push(nil);
        assert_fault(&key, "Row 5: outcome");
    }
    let mut key = key();
    key["rows"].as_array_mut().unwrap().remove(1);
    assert_fault(&key, "No row has the section \"directorships\"");
}

#[test]
fn absences_with_holders_are_counted_for_each_holder() {
    let faults = |holders: [&str; 2]| {
        let rows =
            holders.map(|holder| json!({"section": "land", "outcome": "NIL_DECLARED", "holder": holder}));
        check_labels(&json!({"rows": rows}), "").len()
    };
    assert_eq!((faults(["self", "spouse"]), faults(["self", "self"])), (0, 1));
}

#[test]
fn names_are_found_across_wraps_and_markup() {
    for text in [
        "shares in YARL & FENN\r\n   OCÉANE LTD.",
        "| Yarl & Fenn | Shares |\n| Océane Ltd | |",
        "1  Yarl &      Shares\n   Fenn Océ-   Self\n   ane Ltd",
        "<td>Yarl &amp; <b>Fenn</b><br>Oc&eacute;ane&#160;Ltd</td>",
    ] {
        assert!(passes(&json!({}), &json!({"entity": "Yarl & Fenn Océane Ltd"}), text), "{text}");
    }
}

#[test]
fn dates_are_found_in_common_spellings() {
    for text in
        ["3rd day of September, 2024", "Sept. 3, 2024", "03-Sep-24", "3.9.2024", "9/3/24", "2024-09-03T10:00"]
    {
        assert!(passes(&json!({"declared_on": "2024-09-03"}), &json!({}), text), "{text}");
    }
}

#[test]
fn amounts_are_found_in_common_spellings() {
    for (text, cents, currency) in [
        ("1.234,50 €", 123_450, "EUR"),
        ("8\u{a0}300 €", 830_000, "EUR"),
        ("CHF 12'000", 1_200_000, "CHF"),
        ("Rs. 4,25,000", 42_500_000, "INR"),
        ("3.5 lakh", 35_000_000, "INR"),
        ("$1.2m", 120_000_000, "USD"),
        ("£10-15k", 1_000_000, "GBP"),
        ("Self,750,25", 75_000, "USD"),
        ("¥300,000", 300_000, "JPY"),
        ("¥300,000", 30_000_000, "JPY"),
    ] {
        assert!(passes(&json!({}), &json!({"amount_cents": cents, "currency": currency}), text), "{text}");
    }
}

#[test]
fn percentages_are_found_in_common_spellings() {
    for text in ["7.50%", "7,5 %", "7.5 per\ncent", "| PCT |\n| 7.5 |", "value,pct\n900,7.5"] {
        assert!(passes(&json!({}), &json!({"percent": "7.5"}), text), "{text}");
    }
}

#[test]
fn a_malformed_key_or_text_gives_faults() {
    for key in [json!(null), json!([]), json!({"rows": []}), json!({"rows": [7]}), key()] {
        for text in ["", "<", "</ <é &é; &#xD800; &;", &"9".repeat(99)] {
            assert!(!check_labels(&key, text).is_empty());
        }
    }
}
