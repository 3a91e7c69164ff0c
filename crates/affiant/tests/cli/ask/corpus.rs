//! Several filings, and the index that keeps them.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::{HTML, TEXT, ask, outcome, run};
use crate::common::{FORM, Folder, fields};

fn years() -> Folder {
    Folder::new().with("f/new.html", HTML).with("f/old.txt", TEXT)
}

fn companies() -> Folder {
    years().with(
        "f/other.txt",
        TEXT.replace("HALVARD GEAR WORKS", "=ORLOP MARINE").replace("750,000", "751,000"),
    )
}

fn entries(folder: &Folder) -> Vec<PathBuf> {
    let inside = |path: PathBuf| fs::read_dir(path).unwrap().map(|it| it.unwrap().path());
    inside(folder.path().join("cache/filings")).flat_map(inside).collect()
}

#[test]
fn a_restated_figure_comes_from_its_own_year_with_a_warning() {
    let answer = ask(&years(), "diluted EPS in fiscal 2023", "f");
    assert_eq!(
        (outcome(&answer), &answer["warnings"][0]["code"]),
        ("3.8 USD/share".to_owned(), &json!("restated"))
    );
    assert_eq!(outcome(&ask(&years(), "EPS growth in fiscal 2024", "f")), "18.421053 percent");
}

#[test]
fn an_earlier_filing_fills_in_a_year_only_on_the_same_basis() {
    assert_eq!(outcome(&ask(&years(), "revenue growth from 2021 to 2024", "f")), "50.0000 percent");
    assert_eq!(outcome(&ask(&years(), "EPS growth from 2021 to 2024", "f")), "operand_absent");
}

#[test]
fn an_ambiguous_company_or_year_is_named_as_such() {
    let outcomes = ["What was revenue in 2023?", "What was Halvard's revenue?", "Halvard's latest revenue"]
        .map(|it| outcome(&ask(&companies(), it, "f")));
    assert_eq!(outcomes, ["ambiguous_company", "ambiguous_year", "840000000 USD"]);
}

#[test]
fn two_companies_get_a_figure_each() {
    let answer = ask(&companies(), "What was revenue in 2023 at Halvard and Orlop?", "f");
    assert_eq!(fields(answer["figures"].as_array().unwrap(), &["value"]), ["750000000", "751000000"]);
}

#[test]
fn the_table_has_a_source_or_a_reason_for_each_cell() {
    let rows = run(&companies(), &["ask"], "--table revenue,capex f").records();
    let cells = fields(&rows, &["fiscal_year", "revenue", "capex"]);
    assert_eq!(cells, ["2023 750000000 55000000", "2024 840000000 70000000", "2023 751000000 "]);
    assert!(rows[1]["capex source"].as_str().unwrap().starts_with("f/new.html, Item 8, page 4"));
    assert!(
        rows[2]["capex source"].as_str().unwrap().contains("not found")
            && rows[2]["company"].as_str().unwrap().starts_with("'=")
    );
}

#[test]
fn a_corpus_is_parquet_or_jsonl_with_its_own_metadata() {
    let flat: Vec<String> =
        TEXT.lines().skip(8).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let flat =
        flat.join("\n").replace("February 3, January 28, January 29,\n2024 2023 2022", "2023 2022 2021");
    let line = json!({"company": "Halvard", "fiscal_year": 2023, "text": flat});
    let folder = Folder::new()
        .with("c.parquet", include_bytes!("../../fixtures/filings.parquet"))
        .with("c.jsonl", line.to_string());
    assert_eq!(outcome(&ask(&folder, "Halvard net income 2022", "c.jsonl")), "60000000 USD");
    assert_eq!(ask(&folder, "HGW net income", "c.parquet")["citations"][0]["file"], "c.parquet#1");
}

#[test]
fn a_file_that_is_no_filing_is_named_and_the_rest_are_used() {
    let folder = years().with("f/form.txt", FORM).with("only/form.txt", FORM);
    for (path, expected) in [("f", "840000000 USD"), ("only", "empty_corpus")] {
        let run = run(&folder, &["ask", "revenue 2024"], &format!("{path} -f jsonl"));
        assert_eq!((run.code, outcome(&run.lines()[0])), (1, expected.to_owned()));
        assert!(run.stderr.contains("form.txt: this is no 10-K"), "{}", run.stderr);
    }
}

#[test]
fn the_index_follows_a_changed_file_and_never_serves_a_removed_one() {
    let folder = years();
    assert_eq!(outcome(&ask(&folder, "revenue 2021", "f")), "560000000 USD");
    let folder = folder.with("f/old.txt", TEXT.replace("560,000", "561,000"));
    assert_eq!(outcome(&ask(&folder, "revenue 2021", "f")), "561000000 USD");
    fs::remove_file(folder.path().join("f/old.txt")).unwrap();
    assert_eq!(
        (outcome(&ask(&folder, "revenue 2021", "f")), entries(&folder).len()),
        ("period_absent".to_owned(), 3)
    );
    assert!(run(&folder, &["ask"], "--index f").stderr.contains("deleted 2"));
    assert_eq!(entries(&folder).len(), 1);
}

#[test]
fn a_damaged_entry_gives_no_answer_and_is_made_again() {
    let folder = Folder::new().with("a.html", HTML);
    let answer = ask(&folder, "revenue", "a.html");
    fs::write(entries(&folder)[0].join("filing"), "damaged").unwrap();
    assert_eq!(run(&folder, &["ask", "revenue"], "a.html -f jsonl").lines()[0]["error"]["code"], "corrupt");
    assert_eq!(ask(&folder, "revenue", "a.html"), answer);
}
