//! `affiant read`.

use std::fs::File;

use serde_json::Value;

use crate::common::{FORM, Folder, Run, command, in_project};

#[test]
fn plain_text_is_printed_as_it_is() {
    let run = Folder::new().with("a.txt", FORM).run("read a.txt");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, FORM, ""));
}

#[test]
fn a_dash_reads_standard_input() {
    let folder = Folder::new().with("a.txt", FORM);
    let input = File::open(folder.path().join("a.txt")).unwrap();
    assert_eq!(Run::of(command(folder.path(), "read -").stdin(input)).stdout, FORM);
}

#[test]
fn json_gives_the_structure() {
    let folder = Folder::new().with("a.md", "# Shares\n\n| Entity | Value |\n|---|---|\n| Café Ltd | £5 |\n");
    let json: Value = serde_json::from_str(&folder.run("read a.md --format json").stdout).unwrap();
    assert_eq!(json["text"], folder.run("read a.md").stdout);
    insta::assert_snapshot!(format!("{json:#}"));
    assert_eq!(folder.run("read a.md --format jsonl").lines(), [json]);
}

#[test]
fn evidence_points_into_the_printed_text() {
    let lines = in_project("extract examples/declarations --format jsonl").lines();
    assert_eq!(lines.len(), 6);
    for line in lines {
        let text = in_project(&format!("read {}", line["source"].as_str().unwrap())).stdout;
        for evidence in
            line["rows"].as_array().unwrap().iter().flat_map(|row| row["evidence"].as_array().unwrap())
        {
            let [start, end] = ["start", "end"].map(|edge| evidence[edge].as_u64().unwrap() as usize);
            assert_eq!(evidence["quote"], text.chars().take(end).skip(start).collect::<String>());
        }
    }
}

#[test]
fn an_unreadable_file_exits_with_1() {
    let folder = Folder::new().with("a.txt", "");
    let text = folder.run("read a.txt");
    assert_eq!((text.code, &*text.stdout), (1, ""));
    assert!(text.stderr.starts_with("error: a.txt: "), "{}", text.stderr);
    assert_eq!(folder.run("read a.txt --format jsonl").lines()[0]["error"]["code"], "empty");
}
