//! Files as people save or type them give the same rows as clean ones.

use crate::common::{FORM, Folder, fields, rows};

const SHEET: &str = "\
Declarant,Date,Section,Entity,Nature,Held by,Value
Zoë Pellinore,2025-03-17,Securities,Café Ambergill plc,Shares,Self,£1250.50
Zoë Pellinore,2025-03-17,Directorships,None,,,
Zoë Pellinore,2025-03-17,Outside engagements,,,,
Zoë Pellinore,2025-03-17,Family interests,Orlop Marine Ltd,Director,Spouse,
";

const ROWS: [&str; 4] = [
    "securities EXTRACTED self equity_security cafe ambergill GBP 125050",
    "directorships NIL_DECLARED",
    "outside_engagements NOT_STATED blank",
    "family_interests EXTRACTED spouse directorship orlop marine",
];

#[track_caller]
fn reads_as_clean(name: &str, content: impl AsRef<[u8]>) {
    let declaration = Folder::new().with(name, content).declaration(name);
    assert_eq!(rows(&declaration), ROWS, "{name}");
    assert_eq!(
        declaration["declarant"].as_str().map(str::to_lowercase).as_deref(),
        Some("zoë pellinore"),
        "{name}"
    );
    assert_eq!(declaration["declared_on"], "2025-03-17", "{name}");
}

#[track_caller]
fn both_read_as_clean<T: AsRef<[u8]>>(save: impl Fn(&str) -> T) {
    reads_as_clean("form.txt", save(FORM));
    reads_as_clean("sheet.csv", save(SHEET));
}

#[test]
fn clean() {
    both_read_as_clean(str::to_owned);
}

#[test]
fn utf_16() {
    for mark in ["\u{FEFF}", ""] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            both_read_as_clean(|text| {
                format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
            });
        }
    }
}

#[test]
fn windows_1252() {
    // It agrees with Unicode on every character of these forms.
    both_read_as_clean(|text| text.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<_>>());
}

#[test]
fn a_byte_order_mark() {
    both_read_as_clean(|text| format!("\u{FEFF}{text}"));
}

#[test]
fn other_line_endings() {
    both_read_as_clean(|text| text.replace('\n', "\r\n"));
    both_read_as_clean(|text| text.replace('\n', "\r"));
}

#[test]
fn upper_case() {
    both_read_as_clean(str::to_uppercase);
}

#[test]
fn blank_rows() {
    both_read_as_clean(|text| text.replace('\n', "\n\n"));
    reads_as_clean("sheet.csv", SHEET.replace('\n', "\n,,,,,,\n"));
}

#[test]
fn semicolons_and_tabs() {
    reads_as_clean("sheet.csv", SHEET.replace(',', ";"));
    reads_as_clean("sheet.tsv", SHEET.replace(',', "\t"));
}

#[test]
fn decimal_commas() {
    reads_as_clean("sheet.csv", SHEET.replace(',', ";").replace("1250.50", "1250,50"));
    reads_as_clean("form.txt", FORM.replace("1,250.50", "1.250,50"));
}

#[test]
fn a_title_above_the_header() {
    reads_as_clean("sheet.csv", format!("Register of interests,,,,,,\n,,,,,,\n{SHEET}"));
    reads_as_clean("sheet.csv", format!("Register of interests\n{SHEET}"));
}

#[test]
fn other_spellings_of_the_date() {
    for date in ["March 17, 2025", "17th Mar 2025", "17/03/2025", "3/17/2025", "17.03.2025"] {
        reads_as_clean("form.txt", FORM.replace("17 March 2025", date));
    }
}

#[test]
fn a_misleading_file_name() {
    reads_as_clean("form.pdf", FORM);
    reads_as_clean("sheet.txt", SHEET);
}

#[test]
fn a_sheet_of_several_declarants_gives_a_declaration_each() {
    let sheet = format!("{SHEET}Ivo Marchbank,2025-04-22,Securities,None,,,\n");
    let folder = Folder::new().with("all.csv", sheet);
    let lines = folder.run("extract all.csv --format jsonl").lines();
    assert_eq!(
        fields(&lines, &["source", "declarant", "declared_on"]),
        ["all.csv Zoë Pellinore 2025-03-17", "all.csv Ivo Marchbank 2025-04-22"]
    );
    assert_eq!(rows(&lines[0]), ROWS);
    assert_eq!(rows(&lines[1])[..2], ["securities NIL_DECLARED", "directorships NOT_STATED missing"]);
    assert_ne!(lines[0]["part"], lines[1]["part"]);
    for line in &lines {
        let mut read = crate::common::command(folder.path(), "read all.csv --part");
        assert!(read.arg(line["part"].as_str().unwrap()).output().unwrap().status.success());
    }
}
