//! A round of returns in Word and PDF, on an organisation's own form.

use serde_json::Value;

use crate::common::{Folder, fields, in_project};

const BLANK: &str = "examples/blank/declaration-of-interests.docx";

fn rows(declarations: &[Value]) -> Vec<String> {
    let all = declarations.iter().map(|it| it["rows"].as_array().unwrap());
    all.flat_map(|rows| fields(rows, &["section", "outcome", "reason", "holder", "entity"])).collect()
}

fn extract(arguments: &str) -> Vec<Value> {
    in_project(&format!("extract --format jsonl {arguments}")).lines()
}

#[test]
fn the_form_is_learned_by_default_and_named_in_the_summary() {
    let run = in_project("extract examples/round --format jsonl");
    assert_eq!(run.code, 0);
    assert!(run.stderr.contains("(learned from its returns): 6 returns, 6 questions."), "{}", run.stderr);
    assert!(run.lines().iter().all(|it| it["form"]["known_from"] == "round"));
    insta::assert_snapshot!(rows(&run.lines()).join("\n"));
}

#[test]
fn the_blank_gives_the_same_rows_even_for_one_return() {
    let round = extract("examples/round");
    assert_eq!(rows(&extract(&format!("examples/round --blank {BLANK}"))), rows(&round));
    let one = extract(&format!("{} --blank {BLANK}", round[1]["source"].as_str().unwrap()));
    assert_eq!((rows(&one), &one[0]["form"]["known_from"]), (rows(&round[1..2]), &Value::from("blank")));
}

#[test]
fn a_draft_works_unedited_from_the_blank_and_from_the_returns() {
    for source in [&format!("--blank {BLANK}"), "examples/round"] {
        let folder = Folder::new().with("own.toml", in_project(&format!("profile draft {source}")).stdout);
        let read = extract(&format!("examples/round --profile {}", folder.path().join("own.toml").display()));
        assert_eq!(rows(&read), rows(&extract("examples/round")), "{source}");
        assert_eq!(read[0]["form"]["known_from"], "profile");
    }
}

#[test]
fn a_blank_that_is_not_there_stops_the_run() {
    let run = in_project("extract examples/round --blank no-such-form.docx");
    assert_ne!(run.code, 0);
    assert!(run.stdout.is_empty() && run.stderr.contains("no-such-form.docx"), "{}", run.stderr);
}
