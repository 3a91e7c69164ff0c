//! The ways in which documents word one fact.

use serde_json::{Value, json};

use super::merging::SCHEDULE;
use super::record;
use crate::common::Folder;

#[track_caller]
fn reads(lines: &str, field: &str, value: &Value) {
    let run = Folder::new().with("p/a.txt", format!("{SCHEDULE}\n{lines}\n")).run("pack p -f jsonl");
    let record = record(&run);
    let (_, found) = record["fields"].as_object().unwrap().iter().find(|it| it.0.ends_with(field)).unwrap();
    assert_eq!(&found["value"], value, "{lines}");
}

#[test]
fn a_label_may_be_a_question_or_a_phrase() {
    reads("What does it run on? Diesel", "fuel_type", &json!("Diesel"));
    reads("Excess you have volunteered: £150", "voluntary", &json!("150.00"));
    reads("Provided by: Harrowfen Insurance Limited", "insurer", &json!("Harrowfen Insurance Limited"));
}

#[test]
fn a_value_may_stand_in_a_sentence() {
    reads("We insure the car on a Comprehensive basis.", "cover_type", &json!("Comprehensive"));
    reads(
        "You chose a voluntary excess of £50, making £200 in all.",
        "total_accidental_damage",
        &json!("200.00"),
    );
}

#[test]
fn a_number_in_a_question_is_not_its_answer() {
    reads("Do any children under 16 live at your address?\n\nNo", "children_under_16", &json!(false));
}

#[test]
fn a_dot_leader_may_end_in_a_colon() {
    reads("Cover..........: THIRD PARTY ONLY", "cover_type", &json!("THIRD PARTY ONLY"));
}

#[test]
fn a_surname_column_may_come_first() {
    let table =
        "Drivers\n\n| Surname | Forename | Date of birth |\n|---|---|---|\n| Vale | Cyrus | 03/02/1987 |";
    reads(table, "driver_details[2].name", &json!("Cyrus Vale"));
}

#[test]
fn a_sentence_may_name_the_driver_whom_it_is_about() {
    let line = "A further excess of £275 applies while Mrs Ada Quill is driving.";
    reads(line, "driver_details[0].specific_excess", &json!("275.00"));
}

#[test]
fn a_past_claim_is_no_excess() {
    reads("Claims: Theft, 11/08/2023, £1,240", "excess_breakdown.theft", &Value::Null);
}

#[test]
fn a_description_may_stand_between_an_extra_and_its_price() {
    let table = "| Motor legal cover | Legal costs up to £100,000 | £31.00 |\n| Key cover | New locks and keys up to £1,500 | Included |";
    reads(table, "motor_legal_protection", &json!("31.00"));
    reads(table, "key_cover", &json!("Included"));
}
