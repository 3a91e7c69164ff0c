//! One invented declaration gives the same rows in every format. `scripts/make-fixtures.sh` makes the files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn fixtures() -> Vec<PathBuf> {
    let names = fs::read_dir(fixture("")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let is_form = |name: &String| name.starts_with("declaration.") || name.starts_with("declaration-");
    let forms: Vec<PathBuf> = names.filter(is_form).map(|name| fixture(&name)).collect();
    assert!(forms.len() >= 8, "{forms:?}");
    forms
}

fn affiant(command: &str, file: &Path, flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_affiant")).arg(command).arg(file).args(flags).output().unwrap()
}

/// The file's one result.
fn extract(file: &Path) -> Value {
    let printed = String::from_utf8(affiant("extract", file, &["--format", "jsonl"]).stdout).unwrap();
    assert_eq!(printed.lines().count(), 1, "{}: {printed}", file.display());
    serde_json::from_str(&printed).unwrap()
}

fn rows(declaration: &Value) -> &[Value] {
    declaration["rows"].as_array().unwrap_or_else(|| panic!("no rows in {declaration}"))
}

fn facts(declaration: &Value) -> Value {
    let keys =
        ["section", "outcome", "reason", "holder", "entity", "interest_type", "amount_cents", "currency"];
    let rows: Vec<_> = rows(declaration).iter().map(|row| keys.map(|key| &row[key])).collect();
    json!([declaration["declarant"], declaration["declared_on"], rows])
}

#[test]
fn the_text_is_read_rightly() {
    let text = extract(&fixture("declaration.txt"));
    assert_eq!(json!([text["declarant"], text["declared_on"]]), json!(["Marisol Penhaligon", "2025-03-12"]));
    let [shares, nil, blank, relative] = rows(&text) else { panic!("{text}") };
    assert_eq!(json!([shares["entity"], shares["amount_cents"]]), json!(["Wexcombe Tidal plc", 640_000]));
    assert_eq!(json!([nil["outcome"], blank["outcome"]]), json!(["NIL_DECLARED", "NOT_STATED"]));
    assert_eq!(json!([relative["entity"], relative["holder"]]), json!(["Larkhollow Joinery Ltd", "spouse"]));
}

#[test]
fn every_format_gives_the_same_rows() {
    let want = facts(&extract(&fixture("declaration.txt")));
    for file in fixtures() {
        assert_eq!(facts(&extract(&file)), want, "{}", file.display());
    }
}

#[test]
fn evidence_is_cut_from_the_text_that_read_prints() {
    for file in fixtures() {
        let declaration = extract(&file);
        let flags = declaration["part"].as_str().map_or(vec![], |part| vec!["--part", part]);
        let text = String::from_utf8(affiant("read", &file, &flags).stdout).unwrap();
        for evidence in rows(&declaration).iter().flat_map(|row| row["evidence"].as_array().unwrap()) {
            let [start, end] = ["start", "end"].map(|key| evidence[key].as_u64().unwrap() as usize);
            assert_eq!(evidence["quote"], text.chars().take(end).skip(start).collect::<String>());
            assert_eq!(evidence["file"], file.to_str().unwrap());
        }
    }
}

#[test]
fn a_part_has_the_hash_of_the_innermost_file() {
    let [bare, zipped, mailed] =
        ["docx", "zip", "eml"].map(|it| extract(&fixture(&format!("declaration.{it}"))));
    for packed in [zipped, mailed] {
        assert_eq!(json!([packed["part"], packed["sha256"]]), json!(["declaration.docx", bare["sha256"]]));
    }
}

#[test]
fn read_names_the_parts_to_choose_from() {
    let read = |flags| affiant("read", &fixture("declaration.eml"), flags);
    for refused in [read(&[]), read(&["--part", "other.docx"]), read(&["--part", "row 2"])] {
        assert_eq!(refused.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&refused.stderr).contains("`message`, `declaration.docx`"));
    }
    assert!(read(&["--part", "message"]).stdout.starts_with(b"From: Marisol Penhaligon"));
    assert!(read(&["--part", "declaration.docx > row 2"]).stdout.starts_with(b"Declaration of interests"));
}
