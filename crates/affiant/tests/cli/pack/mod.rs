//! `affiant pack`.

mod merging;
mod model;
mod schemas;
mod signs;
mod wording;

use serde_json::{Value, json};

use crate::common::{Folder, Run, fields, in_project};

const EXAMPLE: &str = "examples/packs/motor";

/// The record that a run printed.
#[track_caller]
fn record(run: &Run) -> Value {
    assert_eq!(run.lines().len(), 1, "{}{}", run.stdout, run.stderr);
    run.lines().remove(0)
}

fn each(record: &Value, list: &str, names: &[&str]) -> Vec<String> {
    fields(record[list].as_array().unwrap(), names)
}

fn example() -> Value {
    record(&in_project(&format!("pack {EXAMPLE} -f jsonl")))
}

#[test]
fn eval_finds_the_example_pack_exact() {
    let run = in_project("eval run examples/packs --no-record -f json");
    let figures: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (figures["value_exact"].as_f64(), &figures["forms"]),
        (Some(1.0), &json!(1)),
        "{}",
        run.stdout
    );
}

#[test]
fn eval_counts_a_wrong_field_and_names_a_malformed_key() {
    let key = r#"{"fields": {"vehicle_details.vrm": {"value": "AB12 CDE"}}}"#;
    let folder = Folder::new().with("set/a/doc.txt", merging::SCHEDULE).with("set/a/expected.json", key);
    assert_eq!(folder.run("eval run set --no-record --require value_exact=1").code, 1);
    let run = folder.with("set/a/expected.json", "{\n\"fields\": 3}").run("eval run set --no-record");
    assert!(run.code == 2 && run.stderr.contains("expected.json:2"), "{}", run.stderr);
}

#[test]
fn the_example_as_a_table() {
    insta::assert_snapshot!(in_project(&format!("pack {EXAMPLE}")).stdout);
}

#[test]
fn a_figure_that_is_printed_three_times_is_cited_in_its_own_row() {
    let fields = &example()["fields"];
    let top = |name: &str| {
        let evidence = &fields[format!("cover_and_excesses.excess_breakdown.{name}")]["evidence"][0];
        assert_eq!(evidence["quote"], "£250");
        evidence["bbox"][1].as_f64().unwrap()
    };
    assert!(top("total_accidental_damage") < top("fire") && top("fire") < top("theft"));
    let mut stated = fields.as_object().unwrap().values().filter(|it| it["outcome"] != "NOT_STATED");
    assert!(stated.all(|it| it["evidence"][0]["bbox"].is_array()));
}

#[test]
fn each_absence_says_which_kind_it_is() {
    let all = &example()["fields"];
    let absent = ["security.modifications", "security.tracker_fitted", "transmission"]
        .map(|name| all[format!("vehicle_details.{name}")].clone());
    assert_eq!(
        fields(&absent, &["outcome", "reason"]),
        ["NIL_DECLARED", "NOT_STATED blank", "NOT_STATED missing"]
    );
}
