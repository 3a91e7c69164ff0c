//! Which document wins, and what is never blended.

use serde_json::{Value, json};

use super::{each, record};
use crate::common::Folder;

#[allow(dead_code)]
#[path = "../../../../document/tests/pdf_writer/mod.rs"]
mod pdf_writer;

pub(super) const SCHEDULE: &str = "\
POLICY SCHEDULE

Policy number: QV-55012
Date of issue: 3 March 2025
Registration: LD21 VXN
Annual mileage: 8,000
Class of use: Social, domestic and pleasure
Named drivers: Mrs Ada Quill, Mr Bram Quill
";

const CERTIFICATE: &str = "\
CERTIFICATE OF MOTOR INSURANCE

Policy number: QV 55012
Registration mark: LD21VXN
Limitations as to use: Use for social, domestic and pleasure purposes
Persons entitled to drive: MRS A QUILL and MR B QUILL
";

fn pair(schedule: &str, certificate: &str) -> Folder {
    Folder::new().with("p/a.txt", schedule).with("p/b.txt", certificate)
}

fn read(folder: &Folder, flags: &str) -> Value {
    record(&folder.run(&format!("pack p -f jsonl {flags}")))
}

#[track_caller]
fn refusal(folder: &Folder) -> String {
    let run = folder.run("pack p -f jsonl");
    assert_eq!(run.code, 1);
    crate::common::fields(&[record(&run)["error"].clone()], &["code", "message"]).remove(0)
}

#[test]
fn spacing_initials_and_rewording_are_no_conflict() {
    let record = read(&pair(SCHEDULE, CERTIFICATE), "");
    assert_eq!(record["conflicts"], json!([]));
    assert_eq!(each(&record["record"], "driver_details", &["name"]), ["Ada Quill", "Bram Quill"]);
}

#[test]
fn the_certificate_wins_the_class_of_use_and_the_schedule_the_rest() {
    let certificate = CERTIFICATE.replace("pleasure purposes", "pleasure and business").replace("VXN", "VNX");
    let record = read(&pair(SCHEDULE, &certificate), "");
    assert_eq!(
        each(&record, "conflicts", &["field", "winner"]),
        ["vehicle_details.vrm p/a.txt", "cover_and_excesses.class_of_use p/b.txt"]
    );
    assert_eq!(each(&record["conflicts"][0], "values", &["value"]), ["LD21 VXN", "LD21VNX"]);
}

#[test]
fn a_driver_on_one_document_is_a_conflict_and_stands_last() {
    let record = read(&pair(SCHEDULE, &CERTIFICATE.replace("MRS A", "Ms Cleo Vane, MRS A")), "");
    assert_eq!(each(&record, "conflicts", &["field"]), ["driver_details"]);
    assert_eq!(
        each(&record["record"], "driver_details", &["name"]),
        ["Ada Quill", "Bram Quill", "Cleo Vane"]
    );
}

#[test]
fn the_later_schedule_wins_unless_an_earlier_day_is_asked_for() {
    let folder = pair(SCHEDULE, &SCHEDULE.replace("3 March", "9 July").replace("8,000", "12,000"));
    let (latest, then) = (read(&folder, ""), read(&folder, "--as-of 2025-05-01"));
    assert_eq!(each(&latest, "conflicts", &["field", "winner"]), ["vehicle_details.annual_mileage p/b.txt"]);
    assert_eq!(then["record"]["vehicle_details"]["annual_mileage"], 8000);
    assert_eq!(each(&then, "warnings", &["code"]), ["not_in_force"]);
}

#[test]
fn of_two_schedules_of_one_day_neither_wins() {
    let record = read(&pair(SCHEDULE, &SCHEDULE.replace("8,000", "12,000")), "");
    let (values, mileage) = (&record["record"], &record["fields"]["vehicle_details.annual_mileage"]);
    assert_eq!((&mileage["value"], &mileage["reason"]), (&Value::Null, &json!("unparsed")));
    assert_eq!(values["vehicle_details"]["vrm"], "LD21 VXN");
    assert_eq!(each(&record["conflicts"][0], "values", &["value"]), ["8000", "12000"]);
    assert_eq!(each(&record, "warnings", &["code"]), ["undated"]);
}

#[test]
fn an_unreadable_document_is_named_and_the_rest_are_merged() {
    let run = pair(SCHEDULE, CERTIFICATE)
        .with("p/c.pdf", "%PDF-1.4 torn")
        .with("p/d.json", "{}")
        .run("pack p -f jsonl");
    let record = record(&run);
    assert_eq!((run.code, &record["documents"][2]["error"]["code"]), (1, &json!("corrupt")));
    assert_eq!(record["record"]["vehicle_details"]["vrm"], "LD21 VXN");
    assert!(run.stderr.contains("p/d.json is no document"));
}

#[test]
fn a_pack_with_neither_main_document_says_what_it_holds() {
    let statement = SCHEDULE.replace("POLICY SCHEDULE", "STATEMENT OF FACT");
    assert_eq!(
        refusal(&pair(&statement, "Dear Ada,\n\nThank you.\n\nYours sincerely\n")),
        "incomplete_pack the pack has no schedule or certificate to read: \
         p/a.txt is of type statement_of_fact; p/b.txt is of type unknown"
    );
}

#[test]
fn two_policies_or_two_vehicles_are_never_blended() {
    let other = CERTIFICATE.replace("QV 55012", "ZT 90877").replace("LD21VXN", "PK70 AWR");
    assert!(
        refusal(&pair(SCHEDULE, &other)).starts_with("mixed_pack these documents are not about one thing")
    );
    let two = format!("{SCHEDULE}\nSecond car\nRegistration: PK70 AWR\n");
    assert!(refusal(&pair(&two, CERTIFICATE)).contains("more than one vehicle (LD21 VXN and PK70 AWR"));
}

#[test]
fn one_pdf_is_typed_by_page_range() {
    let page = |text: &str| {
        let (title, body) = text.split_once("\n\n").unwrap();
        (0..).zip(body.lines()).fold(pdf_writer::page().set("B", 18, 60, 80, title), |page, (at, line)| {
            page.text(60, 130 + 30 * at, line)
        })
    };
    let folder = Folder::new().with("p/all.pdf", pdf_writer::pdf(&[page(SCHEDULE), page(CERTIFICATE)]));
    assert_eq!(
        each(&read(&folder, ""), "documents", &["type", "pages"]),
        ["schedule [1,1]", "certificate [2,2]"]
    );
}

#[test]
fn each_folder_is_a_pack_and_a_bad_one_stops_no_other() {
    let run = Folder::new()
        .with("all/1/a.txt", "Dear Ada")
        .with("all/2/a.txt", SCHEDULE)
        .run("pack all --each -f jsonl");
    assert_eq!(crate::common::fields(&run.lines(), &["source", "schema"]), ["all/1", "all/2 uk-motor"]);
    assert_eq!(run.code, 1);
}
