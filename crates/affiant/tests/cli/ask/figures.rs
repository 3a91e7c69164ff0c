//! Figures, which must come out the same with XBRL and without.

use serde_json::json;

use super::{HTML, PDF, TEXT, ask, example, outcome, run};
use crate::common::Folder;

/// Each case is a question, then ` => ` and its value and unit or the kind of abstention.
#[track_caller]
fn check(cases: &[&str]) {
    let untagged = HTML.replace("ix:nonFraction", "span").replace("ix:nonNumeric", "span");
    let folder = example().with("b.html", untagged).with("c.pdf", PDF);
    let (questions, expected): (Vec<&str>, Vec<&str>) =
        cases.iter().map(|it| it.split_once(" => ").unwrap()).unzip();
    let folder = folder.with(
        "q.jsonl",
        questions.iter().map(|it| format!("{}\n", json!({"question": it}))).collect::<String>(),
    );
    for file in ["a.html", "b.html", "c.pdf"] {
        let answers = run(&folder, &["ask"], &format!("--questions q.jsonl -f jsonl {file}")).lines();
        assert_eq!(answers.iter().map(outcome).collect::<Vec<_>>(), expected, "{file}");
    }
}

#[test]
fn lines_have_their_scale_their_year_and_their_own_sign() {
    check(&[
        "What was Halvard's revenue in fiscal 2024? => 840000000 USD",
        "HGW top line FY22 => 700000000 USD",
        "total assets at February 3, 2024 => 600000000 USD",
        "What did it earn per diluted share in 2024? => 2.25 USD/share",
        "diluted share count FY24 => 40000000 shares",
        "income tax expense 2024 => 30000000 USD",
        "How much cash did Halvard pay in dividends in 2023? => 28000000 USD",
        "investing cash flow 2024 => -70000000 USD",
    ]);
}

#[test]
fn the_filings_own_labels_and_sentences_are_used() {
    check(&[
        "Pumps revenue FY24 => 520000000 USD",
        "warranty and field service expense in 2023 => 30000000 USD",
        "How many employees did Halvard have? => 3140 count",
        "How big was the backlog at the end of fiscal 2024? => 212500000 USD",
    ]);
}

#[test]
fn formulas_and_years_combine() {
    check(&[
        "revenue growth FY24 => 12.0000 percent",
        "By how many dollars did SG&A go up from 2022 to 2024? => 21000000.0000 USD",
        "2-year net income CAGR to FY2024 => 22.474487 percent",
        "average gross margin over 2022, 2023 and 2024 => 38.333333 percent",
        "change in operating margin in 2024, in percentage points => 1.0000 percent",
        "What share of 2024 revenue came from Valves? => 38.095238 percent",
        "warranty and field service as a % of sales, 2024 => 5.0000 percent",
        "inventory turnover 2024 => 4.8000 ratio",
        "FY24 inventory turnover on year-end inventory => 4.2000 ratio",
        "total debt at the end of 2024 => 120000000.0000 USD",
    ]);
}

#[test]
fn a_formula_in_the_question_overrides_the_usual_one() {
    check(&[
        "You are a credit analyst. Define free cash flow as operating cash flow less capex and dividends paid. What was it in \
         FY2023? Answer in USD millions. => 7000000.0000 USD",
        "quick ratio FY24 (cash / current liabilities) => 0.466667 ratio",
        "DPO is defined as 365 * average accounts payable / (COGS + change in inventory). What is FY2024 DPO? => 82.022472 days",
        "For 2024, divide free cash flow by dividends paid. => 1.0000 ratio",
    ]);
}

#[test]
fn what_is_absent_is_named_and_never_taken_as_zero() {
    check(&[
        "R&D as a percentage of revenue in 2024 => operand_absent",
        "revenue minus goodwill in 2024 => operand_absent",
        "Turbines operating margin FY24 => operand_absent",
        "return on assets in 2023 => operand_absent",
        "revenue in 2019 => period_absent",
        "Q3 FY24 revenue => period_absent",
        "What was Orlop's revenue in 2024? => company_absent",
    ]);
}

#[test]
fn rounding_changes_the_words_and_not_the_value() {
    let answer = ask(&example(), "FY24 net margin, to one decimal", "a.html");
    assert!(
        answer["answer"].as_str().unwrap().contains("was 10.7% [1][2]") && answer["value"] == "10.714286",
        "{answer}"
    );
}

#[test]
fn parts_that_do_not_add_up_are_reported_in_place_of_the_figure() {
    let answer = ask(
        &Folder::new().with("a.html", HTML.replace("320,000", "302,000")),
        "Pumps revenue 2024",
        "a.html",
    );
    assert!(
        outcome(&answer) == "mismatch" && answer["reason"].as_str().unwrap().contains("$822 million"),
        "{answer}"
    );
}

#[test]
fn a_quarterly_report_gives_no_year_and_a_missing_document_is_named() {
    let elsewhere = format!(
        "{}\nThe statements are incorporated herein by reference to our annual report.\n",
        TEXT.split("   CONSOLIDATED").next().unwrap()
    );
    let folder = Folder::new().with("q.txt", TEXT.replace("10-K", "10-Q")).with("k.txt", elsewhere);
    assert_eq!(
        ["q.txt", "k.txt"].map(|it| outcome(&ask(&folder, "net income 2023", it))),
        ["period_absent", "document_absent"]
    );
}

#[test]
fn a_user_can_add_a_measure() {
    let measures = "[measure.warranty]\nstatements = [\"income\"]\nrows = \"warranty *\"\n\n\
                    [measure.\"warranty load\"]\nunit = \"percent\"\nformulas = [\"warranty / gross profit\"]\n";
    let folder =
        example().with("m.toml", measures).with("bad.toml", "[measure.x]\nformulas = [\"moonbeams\"]");
    assert_eq!(outcome(&ask(&folder, "warranty load 2024", "a.html --measures m.toml")), "12.5000 percent");
    let refused = run(&folder, &["ask", "x"], "a.html --measures bad.toml");
    assert!(refused.code == 2 && refused.stderr.contains("bad.toml: line 2"), "{}", refused.stderr);
}
