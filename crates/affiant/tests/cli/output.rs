//! The formats, their order, and what must not reach them.

use std::io::Read;
use std::process::Stdio;

use serde_json::Value;

use crate::common::{FORM, Folder, command, fields, in_project};

#[test]
fn the_examples_as_a_table() {
    let run = in_project("extract examples/declarations");
    assert_eq!(run.code, 0, "{}", run.stderr);
    insta::assert_snapshot!(format!("{}--- standard error ---{}", run.stdout, run.stderr));
}

#[test]
fn an_example_as_json() {
    let lines = in_project("extract examples/declarations/1-prose.txt --format jsonl").lines();
    assert_eq!(lines.len(), 1);
    insta::assert_snapshot!(format!("{:#}", lines[0]));
}

#[test]
fn json_is_an_array_of_the_jsonl_lines() {
    let folder = Folder::new().with("a.txt", "").with("b.txt", FORM).with("c.txt", FORM);
    let array: Vec<Value> = serde_json::from_str(&folder.run("extract . --format json").stdout).unwrap();
    assert_eq!(array.len(), 3);
    assert_eq!(array, folder.run("extract . --format jsonl").lines());
}

#[test]
fn csv_has_a_line_for_each_row_of_the_json() {
    let records = in_project("extract examples/declarations --format csv").records();
    let lines = in_project("extract examples/declarations --format jsonl").lines();
    let rows: Vec<Value> = lines.iter().flat_map(|line| line["rows"].as_array().unwrap().clone()).collect();
    for name in [
        "section",
        "outcome",
        "reason",
        "holder",
        "entity",
        "amount_basis",
        "amount_cents",
        "amount_high_cents",
        "percent",
    ] {
        assert_eq!(fields(&records, &[name]), fields(&rows, &[name]), "{name}");
    }
}

#[test]
fn csv_has_a_byte_order_mark_only_when_asked() {
    let folder = Folder::new().with("a.txt", FORM);
    let plain = folder.run("extract a.txt --format csv").stdout;
    assert!(plain.starts_with("source,"));
    assert_eq!(folder.run("extract a.txt --format csv --bom").stdout, format!("\u{FEFF}{plain}"));
}

#[test]
fn csv_cells_that_would_be_formulas_stay_text() {
    for sign in ['=', '+', '-', '@'] {
        let name = format!("{sign}1.txt");
        let form = FORM
            .replace("Shares in Café Ambergill plc, worth £1,250.50.", &format!("Entity: {sign}SUM(A1) Ltd"));
        let records =
            Folder::new().with(&name, form).run(&format!("extract --format csv -- {name}")).records();
        assert_eq!(records[0]["source"], format!("'{name}"));
        assert!(records[0]["quote"].as_str().unwrap().contains("SUM(A1)"));
        for cell in records.iter().flat_map(|record| record.as_object().unwrap().values()) {
            assert!(!cell.as_str().unwrap().starts_with(['=', '+', '-', '@']), "{cell}");
        }
    }
}

#[test]
fn terminal_escapes_do_not_reach_the_table() {
    let form = FORM
        .replace("Pellinore", "Pellinore\x1b[2J")
        .replace("Orlop", "Or\u{202E}lop\u{9B}")
        .replace("None.", "None.\x1b[8m");
    let run = Folder::new().with("a.txt", form).run("extract a.txt");
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(run.stdout.contains("Ambergill"));
    assert!(!(run.stdout + &run.stderr).contains(['\x1b', '\u{9B}', '\u{202E}']));
}

#[test]
fn folders_are_sorted_and_paths_keep_their_order() {
    let names = ["z.txt", "in/c.txt", "in/a.txt", "in/b/1.txt", "in/.DS_Store", "a.txt"];
    let folder = names.into_iter().fold(Folder::new(), |folder, name| folder.with(name, FORM));
    let lines = folder.run("extract z.txt in a.txt --format jsonl").lines();
    assert_eq!(fields(&lines, &["source"]), ["z.txt", "in/a.txt", "in/b/1.txt", "in/c.txt", "a.txt"]);
}

fn many_forms() -> Folder {
    (0..200).fold(Folder::new(), |folder, number| folder.with(&format!("{number:03}.txt"), FORM))
}

#[test]
fn the_number_of_jobs_does_not_change_the_output() {
    let folder = many_forms();
    let [one, four] = [1, 4].map(|jobs| folder.run(&format!("extract . --format jsonl --jobs {jobs}")));
    assert_eq!(one.lines().len(), 200);
    assert!(one.stdout == four.stdout && one.stderr == four.stderr);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    // The output is far more than a pipe holds, so affiant is still writing when it closes.
    let folder = many_forms();
    let mut command = command(folder.path(), "extract . --format jsonl");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[test]
fn an_unanswered_section_is_a_result_and_the_summary_says_so() {
    let folder = Folder::new().with("a.txt", FORM);
    let run = folder.run("extract a.txt");
    assert_eq!(run.code, 0);
    assert!(run.stderr.contains("NOT STATED: 1 section"), "{}", run.stderr);
    assert_eq!(folder.run("extract a.txt --quiet").stderr, "");
}
