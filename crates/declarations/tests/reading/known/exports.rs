//! The tables that survey tools export, with a row for each return.

use affiant_declarations::{Declaration, Settings};

use super::{headings, sections};

fn responses(csv: &str) -> Vec<Declaration> {
    let document = affiant_document::read("responses.csv", csv.as_bytes()).unwrap();
    affiant_declarations::read(&document, "", &Settings::default()).unwrap()
}

#[test]
fn a_follow_up_column_belongs_to_its_question() {
    let read = responses(
        "ID,Start time,Completion time,Email,Name,Do you hold any directorships?,\"If yes, give details\",Have you received any gifts?
1,2025-05-14 09:00,2025-05-14 09:05,ada@tarn.example,Ada Quill,Yes,Orrin Freight Ltd,No
2,2025-05-15 10:00,2025-05-15 10:02,ben@tarn.example,Ben Fell,No,,
",
    );
    assert_eq!(sections(&read[0]), ["self directorship Orrin Freight Ltd", "nil"]);
    assert_eq!(sections(&read[1]), ["nil", "blank"]);
    assert_eq!(read[1].declarant(), Some("Ben Fell"));
}

#[test]
fn a_question_in_unusual_words_is_not_joined_to_the_one_before() {
    let read = responses(
        "Timestamp,Name,Do you own any shares?,Do you lead any outside campaigns?
2025-05-14 09:05,Ada Quill,Tarn Water plc,No
",
    );
    assert_eq!(headings(&read[0]), ["Do you own any shares?", "Do you lead any outside campaigns?"]);
}

#[test]
fn the_name_may_be_asked_for_last() {
    let read = responses("Timestamp,Do you own any shares?,Name\n2025-05-14 09:05,No,Ada Quill\n");
    assert_eq!((read[0].declarant(), sections(&read[0])), (Some("Ada Quill"), vec!["nil".to_owned()]));
}

#[test]
fn the_manager_is_not_the_declarant() {
    let read = responses(
        "Timestamp,Name,Who is your manager?,Do you own any shares?\n2025-05-14 09:05,Ada Quill,Ben Fell,No\n",
    );
    assert_eq!(read[0].declarant(), Some("Ada Quill"));
}

#[test]
fn an_address_goes_with_the_question_about_land() {
    let read = responses(
        "Timestamp,Name,Do you own any land in the district?,Property address and nature of interest
2025-05-14 09:05,Ada Quill,Yes,4 Mill Lane
",
    );
    assert_eq!(sections(&read[0]), ["self land 4 Mill Lane"]);
}

#[test]
fn an_exports_header_row_alone_is_its_blank() {
    let header = "Timestamp,Full name,Do you hold any shares?,Are you a director of any company?\n";
    let blank = affiant_document::read("blank.csv", header.as_bytes()).unwrap();
    assert_eq!(affiant_declarations::from_blank(&blank).unwrap().questions(), 2);
}
