//! Each kind of mistake is planted, and must land in its class and family.

use affiant_eval::Run;
use affiant_eval::score::{Class, Family, Severity};
use serde_json::{Value, json};

use crate::{absence, item, key, load, run};

fn spoiled(spoil: impl FnOnce(&mut Vec<Value>)) -> Run {
    let mut output = key();
    spoil(output["rows"].as_array_mut().unwrap());
    run(&load(&[("gold.jsonl", &key().to_string())]).unwrap(), "rules", &[output])
}

#[track_caller]
fn lands(class: Class, family: Family, spoil: impl FnOnce(&mut Vec<Value>)) {
    let run = spoiled(spoil);
    let found: Vec<_> = run.score.cases[0].mistakes.iter().map(|it| (it.class, it.family)).collect();
    assert_eq!(found, [(class, family)]);
    assert_eq!((run.score.mistakes.families[&family], run.score.value_exact), (1, Some(0.0)));
}

#[test]
fn the_order_of_rows_and_the_spelling_of_a_suffix_are_no_mistake() {
    let run = spoiled(|rows| {
        rows[1]["entity"] = json!("ORLOP MARINE LIMITED");
        rows.reverse();
    });
    assert_eq!((run.score.value_exact, run.score.mistakes.doubted.total), (Some(1.0), 0));
}

#[test]
fn omissions() {
    let lands = |class, spoil: fn(&mut Vec<Value>)| lands(class, Family::Omission, spoil);
    lands(Class::ValueOmitted, |rows| rows[0] = item("securities", "Tarn Water plc", "equity_security"));
    lands(Class::NilAsSilence, |rows| rows[3]["outcome"] = json!("NOT_STATED"));
    lands(Class::ItemAsSilence, |rows| _ = rows.splice(..2, [absence("securities", "NOT_STATED")]));
    lands(Class::NotMadeOut, |rows| {
        rows[2] = json!({"section": "directorships", "outcome": "AMBIGUOUS", "reason": "unparsed"})
    });
    lands(Class::SectionOmitted, |rows| _ = rows.pop());
}

#[test]
fn hallucinations() {
    let lands = |class, spoil: fn(&mut Vec<Value>)| lands(class, Family::Hallucination, spoil);
    lands(Class::SilenceAsNil, |rows| rows[4]["outcome"] = json!("NIL_DECLARED"));
    lands(Class::ItemAsNil, |rows| rows[2] = absence("directorships", "NIL_DECLARED"));
    lands(Class::ValueInvented, |rows| rows[1]["percent"] = json!("5"));
    lands(Class::NameInvented, |rows| rows[2]["entity"] = json!("Zephyr Mills Ltd"));
    lands(Class::RecordInvented, |rows| {
        rows[3] = item("outside_engagements", "Zephyr Mills Ltd", "consultancy")
    });
}

#[test]
fn boundaries() {
    lands(Class::SpanTooLong, Family::Boundary, |rows| {
        rows[2]["entity"] = json!("Director of Quill Press Ltd")
    });
    lands(Class::SpanTooShort, Family::Boundary, |rows| rows[2]["entity"] = json!("Quill"));
}

#[test]
fn wrong_fields_and_labels() {
    let lands = |class, spoil: fn(&mut Vec<Value>)| lands(class, Family::WrongField, spoil);
    lands(Class::WrongLabel, |rows| rows[2]["interest_type"] = json!("trusteeship"));
    lands(Class::ValueInWrongField, |rows| rows[0]["amount_low_cents"] = rows[0]["amount_cents"].take());
    // The silence that it leaves and the one that it displaces are the same mistake.
    lands(Class::WrongLabel, |rows| {
        rows[4] = item("family_interests", "Quill Press Ltd", "directorship");
        rows[2] = absence("directorships", "NOT_STATED");
    });
}

#[test]
fn valid_but_wrong_values() {
    lands(Class::WrongValue, Family::WrongValue, |rows| rows[0]["amount_cents"] = json!(9_000));
    lands(Class::WrongName, Family::WrongValue, |rows| rows[2]["entity"] = json!("Vetch Farms Ltd"));
}

#[test]
fn records_merged_or_dropped() {
    let lands = |class, spoil: fn(&mut Vec<Value>)| lands(class, Family::MergedOrDropped, spoil);
    lands(Class::RecordDropped, |rows| _ = rows.remove(1));
    lands(Class::RecordRepeated, |rows| rows.push(rows[1].clone()));
    lands(Class::RecordsMerged, |rows| {
        rows.remove(1);
        rows[0]["entity"] = json!("Tarn Water plc and Orlop Marine Ltd");
    });
    lands(Class::RecordSplit, |rows| {
        rows[2]["entity"] = json!("Quill");
        rows.push(item("directorships", "Press Ltd", "directorship"));
    });
}

#[test]
fn one_bad_field_fails_its_record_and_not_its_identity() {
    let score = spoiled(|rows| rows[0]["currency"] = json!("EUR")).score;
    let field = |name: &str| {
        score.fields.iter().find(|it| it.field == name).map(|it| (it.right.hits, it.right.total))
    };
    assert_eq!((score.row_exact, score.value_exact), (Some(1.0), Some(0.0)));
    assert_eq!((score.rates.records.hits, score.rates.records.total), (4, 5));
    assert_eq!(
        [field("currency"), field("entity_norm"), field("percent")],
        [Some((0, 1)), Some((3, 3)), Some((0, 0))]
    );
}

#[test]
fn a_false_nil_is_counted_by_outcome_severity_and_doubt() {
    let score = spoiled(|rows| {
        rows[4] = json!({"section": "family_interests", "outcome": "NIL_DECLARED", "doubts": ["faint"]})
    })
    .score;
    assert_eq!((score.false_nil, score.silence_as_nil, score.nil_as_silence), (1, 1, 0));
    let nil = score.outcomes.iter().find(|it| it.outcome == "NIL_DECLARED").unwrap();
    assert_eq!((nil.precision.rate, nil.recall.rate), (Some(0.5), Some(1.0)));
    assert_eq!((score.mistakes.severities[&Severity::Critical], score.mistakes.doubted.hits), (1, 1));
}

#[test]
fn a_form_that_is_not_read_stays_in_every_denominator() {
    let score = run(&load(&[("gold.jsonl", &key().to_string())]).unwrap(), "rules", &[Value::Null]).score;
    assert_eq!((score.forms, score.failed, score.row_exact, score.precision), (1, 1, Some(0.0), None));
    assert_eq!((score.rates.recall.hits, score.rates.recall.total), (0, 5));
    assert_eq!(score.mistakes.classes.into_iter().collect::<Vec<_>>(), [(Class::Unread, 1)]);
}

#[test]
fn any_records_are_scored_by_the_sets_own_rubric() {
    let rubric = "kind = 'invoices'\nidentity = ['item']\nvalues = ['price', 'due']\nname = 'item'\n\
                  [normalise]\nitem = ['case', 'spaces']\nprice = ['number']\ndue = ['date']";
    let key = "id,file,item,price,due\nA,a.txt,Blue  rope,\"1,200.50\",2025-03-17\nA,,Oars,40,\n";
    let set = load(&[("set.toml", rubric), ("gold.csv", key)]).unwrap();
    let output = json!({"rows": [{"item": "blue rope", "price": 1200.5, "due": "17 March 2025"}, {"item": "oars", "price": 4}]});
    let score = run(&set, "external", &[output]).score;
    assert_eq!((score.row_exact, score.rates.records.hits), (Some(1.0), 1));
    assert_eq!(score.cases[0].mistakes[0].summary(), "a value is wrong: \"4\" for \"40\"");
}
