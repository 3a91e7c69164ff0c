//! The forms that the reader was developed on must all stay right. `corpus/README.md` says what they are.

use std::fs;
use std::path::Path;

use affiant::Extractor;
use serde_json::Value;

const COMPARED: [&str; 11] = [
    "section",
    "outcome",
    "holder",
    "entity_norm",
    "interest_type",
    "amount_basis",
    "amount_cents",
    "amount_low_cents",
    "amount_high_cents",
    "currency",
    "percent",
];

fn rows(record: &Value) -> Vec<String> {
    let line =
        |row: &Value| COMPARED.iter().map(|&field| row[field].to_string()).collect::<Vec<_>>().join(" ");
    let mut rows: Vec<String> = record["rows"].as_array().into_iter().flatten().map(line).collect();
    rows.sort();
    rows
}

#[test]
fn every_form_gives_the_rows_and_the_date_of_its_key() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus");
    let (mut forms, mut wrong) = (0, Vec::new());
    for line in fs::read_to_string(corpus.join("gold.jsonl")).unwrap().lines() {
        let key: Value = serde_json::from_str(line).unwrap();
        let file = key["file"].as_str().unwrap();
        let got = serde_json::to_value(Extractor::new().extract_path(corpus.join(file)).remove(0).unwrap())
            .unwrap();
        if rows(&got) != rows(&key)
            || (!got["declared_on"].is_null() && got["declared_on"] != key["declared_on"])
        {
            wrong.push(format!("{file}\n  want {:#?}\n   got {:#?}", rows(&key), rows(&got)));
        }
        forms += 1;
    }
    assert_eq!(forms, fs::read_dir(corpus.join("forms")).unwrap().count());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
