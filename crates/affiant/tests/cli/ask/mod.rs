//! `affiant ask`.

mod corpus;
mod figures;
mod model;
mod statements;

use serde_json::{Value, json};

use crate::common::{Folder, Run, command, fields};

const HTML: &str = include_str!("../../../../../examples/filings/halvard-2024.html");
const TEXT: &str = include_str!("../../../../../examples/filings/halvard-2023.txt");
const PDF: &[u8] = include_bytes!("../../fixtures/filing.pdf");

/// No model can be had, and the index is in the folder.
fn run(folder: &Folder, first: &[&str], rest: &str) -> Run {
    let mut command = command(folder.path(), "");
    command.args(first).args(rest.split_whitespace());
    Run::of(command.env("AFFIANT_CACHE", "cache").env("HF_HUB_OFFLINE", "1").env_remove("AFFIANT_INDEX"))
}

#[track_caller]
fn ask(folder: &Folder, question: &str, rest: &str) -> Value {
    let run = run(folder, &["ask", question], &format!("-f jsonl {rest}"));
    assert_eq!((run.code, run.lines().len()), (0, 1), "{}{}", run.stdout, run.stderr);
    run.lines().remove(0)
}

fn example() -> Folder {
    Folder::new().with("a.html", HTML)
}

fn outcome(answer: &Value) -> String {
    fields(std::slice::from_ref(answer), &["value", "unit", "reason_code"]).remove(0)
}

#[test]
fn the_terminal_shows_the_answer_its_steps_and_its_sources() {
    insta::assert_snapshot!(
        run(&example(), &["ask", "What was Halvard's return on equity in fiscal 2024?"], "a.html").stdout
    );
}

#[test]
fn a_citation_is_the_files_own_text_with_its_item_and_page() {
    let folder = example().with("a.pdf", PDF);
    for (file, page) in [("a.html", "printed_page"), ("a.pdf", "page")] {
        let answer = ask(&folder, "capex in FY24", file);
        let (citation, text) = (&answer["citations"][0], folder.run(&format!("read {file}")).stdout);
        let [start, end] = ["start", "end"].map(|it| citation[it].as_u64().unwrap() as usize);
        assert_eq!(text.chars().take(end).skip(start).collect::<String>(), "(70,000)");
        assert_eq!(
            fields(std::slice::from_ref(citation), &["quote", "fiscal_year", "item", page]),
            ["(70,000) 2024 8 4"]
        );
        assert_eq!(
            (citation["bbox"].is_array(), &answer["passages"][0]["score"]),
            (file == "a.pdf", &json!(1.0))
        );
    }
}

#[test]
fn with_no_model_passages_are_found_by_their_words_and_that_is_said() {
    let run = run(&example(), &["ask", "What are the risks from suppliers of castings?"], "a.html -f jsonl");
    let answer = &run.lines()[0];
    assert!(run.stderr.contains("by their words alone") && answer["search"] == "bm25", "{}", run.stderr);
    assert!(answer["answer"].as_str().unwrap().contains("A single foundry in Ohio"), "{answer}");
    assert_eq!(
        (&answer["citations"][0]["item"], &answer["passages"][0]["terms"][1]),
        (&json!("1A"), &json!("castings"))
    );
}

#[test]
fn a_judgement_gets_the_figures_that_bear_on_it() {
    let answer = ask(&example(), "Is Halvard capital-intensive?", "a.html");
    assert!(
        answer["answer"].as_str().unwrap().contains("capital intensity for FY2024 was 8.33%"),
        "{answer}"
    );
    assert!(
        answer["value"].is_null()
            && answer["passages"][0]["quote"].as_str().unwrap().contains("Purchases of property")
    );
}

#[test]
fn an_abstention_says_not_found_and_still_lists_passages() {
    let answer = ask(&example(), "Why do volcanoes erupt near a desalination monastery?", "a.html");
    assert!(outcome(&answer) == "not_found" && answer["reason"].as_str().unwrap().starts_with("not found"));
    assert!(answer["citations"] == json!([]) && answer["passages"][0].is_object());
}

const KEY: &str = r#"{"file": "a.html", "question": "Revenue in FY2024?", "kind": "fact", "value": "840000000", "pages": [3]}
{"file": "a.html", "question": "Net income in FY2024?", "kind": "fact", "value": "1", "quote": "<b>"}
{"file": "a.html", "question": "Who does Halvard compete with?", "kind": "narrative", "quote": "regional foundries"}
{"file": "a.html", "question": "Why do volcanoes erupt?", "kind": "unanswerable"}
"#;

#[test]
fn eval_scores_questions_and_gates_on_them() {
    let folder = example().with("questions.jsonl", KEY);
    let run = run(&folder, &["eval"], "run . -f jsonl --report r.html --require wrong=0");
    assert_eq!(
        fields(&run.lines(), &["right", "wrong", "abstained", "narrative_hit_at_5"]),
        ["0.5 0.5 1.0 1.0"]
    );
    assert_eq!(run.code, 1);
    assert!(std::fs::read_to_string(folder.path().join("r.html")).unwrap().contains("90000000 for 1"));
    let malformed =
        self::run(&folder.with("questions.jsonl", KEY.replace(r#""value": "1","#, "")), &["eval"], "run .");
    assert!(malformed.code == 2 && malformed.stderr.contains("questions.jsonl:2"), "{}", malformed.stderr);
}

#[test]
fn a_fitted_threshold_is_used_from_then_on() {
    // By this key a question that holds some of the filing's words is unanswerable, so the bar rises.
    let doubtful = "Why do distributors compete with volcanoes on lead time and foundries?";
    let folder = example().with("q.jsonl", KEY.replace("Why do volcanoes erupt?", doubtful));
    assert_eq!(ask(&folder, doubtful, "a.html")["status"], "answered");
    let fitted = run(&folder, &["ask"], "--calibrate q.jsonl");
    assert_eq!(fields(&fitted.lines(), &["search", "answerable", "unanswerable"]), ["bm25 1 1"]);
    assert_eq!(outcome(&ask(&folder, doubtful, "a.html")), "not_found");
}

#[test]
fn an_officers_attribute_that_the_filing_never_names_is_not_found() {
    let folder = example();
    let reason = |question| ask(&folder, question, "a.html")["reason"].to_string();
    assert!(reason("What is the eye colour of the chief executive officer?").contains("eye colour"));
    assert!(!reason("What is the full name of the chief executive officer?").contains("full name"));
    assert!(!reason("What is the bronze source of the foundry?").contains("bronze source"));
}
