//! The forms that the reader was developed on must all stay right. `corpus/README.md` says what they are.

use std::collections::BTreeSet;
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

/// Each row's compared fields, with the row, in an order that is the same for a key and its reading.
fn rows(record: &Value) -> (Vec<String>, Vec<&Value>) {
    let line =
        |row: &Value| COMPARED.iter().map(|&field| row[field].to_string()).collect::<Vec<_>>().join(" ");
    let mut rows: Vec<&Value> = record["rows"].as_array().into_iter().flatten().collect();
    rows.sort_by_cached_key(|row| (line(row), row["reason"].to_string()));
    rows.into_iter().map(|row| (line(row), row)).unzip()
}

/// Where a reading differs from its key, in the words of `known-misreadings.txt`.
fn misreadings(key: &Value, got: &Value) -> Vec<String> {
    let id = key["id"].as_str().unwrap();
    let differs = |place: &str, field: &str, want: &Value, got: &Value| {
        (want[field] != got[field]).then(|| format!("{place} {field}: {} for {}", got[field], want[field]))
    };
    let mut found: Vec<String> =
        ["declarant", "declared_on"].iter().filter_map(|field| differs(id, field, key, got)).collect();
    let ((want_lines, want_rows), (got_lines, got_rows)) = (rows(key), rows(got));
    if want_lines == got_lines {
        found.extend(want_rows.into_iter().zip(got_rows).filter_map(|(want, got)| {
            differs(&format!("{id} {}", want["section"].as_str().unwrap()), "reason", want, got)
        }));
    } else {
        found.push(format!("{id} rows\n  want {want_lines:#?}\n   got {got_lines:#?}"));
    }
    found
}

#[test]
fn every_form_matches_its_key_but_for_the_known_misreadings() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus");
    let (mut forms, mut found) = (0, BTreeSet::new());
    for line in fs::read_to_string(corpus.join("gold.jsonl")).unwrap().lines() {
        let key: Value = serde_json::from_str(line).unwrap();
        let file = key["file"].as_str().unwrap();
        let got = serde_json::to_value(Extractor::new().extract_path(corpus.join(file)).remove(0).unwrap())
            .unwrap();
        found.extend(misreadings(&key, &got));
        forms += 1;
    }
    assert_eq!(forms, fs::read_dir(corpus.join("forms")).unwrap().count());

    let known = fs::read_to_string(corpus.join("known-misreadings.txt")).unwrap();
    let known: BTreeSet<String> =
        known.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).map(str::to_owned).collect();
    let new = found.difference(&known).map(|it| format!("misread: {it}"));
    let mended = known.difference(&found).map(|it| format!("take this off known-misreadings.txt: {it}"));
    let wrong: Vec<String> = new.chain(mended).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
