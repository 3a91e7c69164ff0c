//! `affiant eval`, from generating a set to gating on it.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::common::{FORM, Folder};

fn generated(arguments: &str) -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("eval generate --out set {arguments}")).code, 0);
    folder
}

#[track_caller]
fn scored(folder: &Folder, arguments: &str, code: i32) -> Value {
    let run = folder.run(&format!("eval {arguments} --format jsonl"));
    assert_eq!(run.code, code, "{}", run.stderr);
    run.lines().remove(0)
}

fn read(folder: &Folder, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

fn edit(folder: &Folder, file: &str, change: impl FnOnce(String) -> String) {
    fs::write(folder.path().join(file), change(read(folder, file))).unwrap();
}

fn run_folder(folder: &Folder, run: &Value) -> PathBuf {
    folder.path().join(".affiant/runs").join(run["id"].as_str().unwrap())
}

#[test]
fn the_rules_get_every_generated_form_exact_on_several_seeds() {
    for seed in 1..=5 {
        let folder = generated(&format!("--seed {seed}"));
        assert_eq!(folder.run("eval check set").code, 0);
        let run = scored(&folder, "run set --require value_exact=1", 0);
        assert_eq!(
            [&run["forms"], &run["row_exact"], &run["false_nil"]],
            [&json!(60), &json!(1.0), &json!(0)]
        );
        assert_eq!([&run["tokens"]["input"], &run["cost"]], [&Value::Null; 2]);
    }
}

#[test]
fn no_planted_line_turns_a_silence_into_a_nil_or_hides_an_item() {
    let planted = &scored(&generated(""), "plant set", 0)["planted"];
    let wordings = planted["wordings"].as_u64().unwrap();
    assert!(wordings >= 20);
    assert_eq!(planted["all"]["turned_nil"]["total"], wordings * 9, "three layouts by three places");
    assert_eq!(planted["breaches"], json!([]));
}

#[test]
fn the_label_check_catches_a_bad_key() {
    let folder = generated("--count 6");
    edit(&folder, "set/gold.jsonl", |key| key.replacen("\"entity\":\"", "\"entity\":\"Zephyr ", 1));
    let run = folder.run("eval check set");
    assert!(run.code == 1 && run.stderr.contains("gold.jsonl:4: G0004"), "{}", run.stderr);
}

#[test]
fn a_bad_key_is_refused_and_nothing_is_scored() {
    let folder = generated("--count 3");
    fs::remove_file(folder.path().join("set/forms/G0002.txt")).unwrap();
    let run = folder.run("eval run set");
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("gold.jsonl:2: the form `forms/G0002.txt` is missing"), "{}", run.stderr);
    assert!(!folder.path().join(".affiant").exists());
}

#[test]
fn a_form_that_fails_to_read_counts_against_the_score() {
    let folder = generated("--count 4").with("set/forms/G0002.txt", "");
    let run = scored(&folder, "run set", 1);
    assert_eq!([&run["forms"], &run["failed"], &run["row_exact"]], [&json!(4), &json!(1), &json!(0.75)]);
}

#[test]
fn a_set_is_never_written_over_unasked() {
    let folder = generated("--count 3");
    let key = read(&folder, "set/gold.jsonl");
    assert_eq!(folder.run("eval generate --out set --count 3").code, 0);
    assert_eq!(folder.run("eval starter --out set").code, 2);
    assert_eq!(read(&folder, "set/gold.jsonl"), key);
}

#[test]
fn the_starter_set_is_unconfirmed_and_the_same_in_both_formats() {
    let folder = Folder::new();
    let [jsonl, csv] = ["a", "b --csv"].map(|out| {
        assert_eq!(folder.run(&format!("eval starter --out {out}")).code, 0);
        assert_eq!(folder.run(&format!("eval check {}", &out[..1])).code, 0);
        scored(&folder, &format!("run {}", &out[..1]), 0)
    });
    assert_eq!((&csv["unconfirmed"], &csv["guards"]), (&jsonl["forms"], &jsonl["guards"]));
}

#[test]
fn any_tools_output_is_scored_and_priced() {
    let folder = generated("--count 20");
    let outputs = ["jsonl", "json", "csv"]
        .map(|format| (format, folder.run(&format!("extract set/forms -f {format}")).stdout));
    let folder =
        outputs.iter().fold(folder, |folder, (format, output)| folder.with(&format!("out.{format}"), output));
    for (format, _) in &outputs {
        assert_eq!(scored(&folder, &format!("score set out.{format}"), 0)["value_exact"], 1.0, "{format}");
    }
    let usage = "{\"usage\":{\"input\":1000,\"cached\":600,\"output\":100},";
    let lines: String =
        outputs[0].1.lines().skip(1).map(|line| line.replacen('{', usage, 1) + "\n").collect();
    let card = "date = 2026-01-31\ncurrency = 'USD'\n[models.rival]\ninput = 2.5\ncached = 0.5\noutput = 10";
    let folder = folder.with("rival.jsonl", lines).with("card.toml", card);
    let run = scored(&folder, "score set rival.jsonl --rates card.toml --volume 2000", 1);
    assert_eq!(
        [&run["row_exact"], &run["tokens"]["cached"], &run["tokens"]["reasoning"]],
        [&json!(0.95), &json!(11_400), &Value::Null]
    );
    assert_eq!(
        [&run["cost"]["total"], &run["cost"]["projected"], &run["cost"]["rates_of"]],
        ["0.0437", "4.37", "2026-01-31"]
    );
}

#[test]
fn a_killed_run_resumes_and_a_corrected_key_is_scored_again_without_reading() {
    let folder = generated("--count 6");
    let first = scored(&folder, "run set", 0);
    let record = run_folder(&folder, &first);
    // As a kill would leave it, but for a changed reading that shows whether it is kept.
    fs::remove_file(record.join("run.json")).unwrap();
    let replies =
        fs::read_to_string(record.join("replies.jsonl")).unwrap().replacen("NIL_DECLARED", "NOT_STATED", 1);
    let cut = replies.match_indices('\n').nth(2).unwrap().0 + 40;
    fs::write(record.join("replies.jsonl"), &replies.as_bytes()[..cut]).unwrap();
    assert!(folder.run("eval history").stdout.contains("unfinished"));

    let resumed = scored(&folder, "run set --resume", 0);
    assert_eq!(
        [&resumed["id"], &resumed["forms"], &resumed["nil_as_silence"]],
        [&first["id"], &json!(6), &json!(1)]
    );

    edit(&folder, "set/gold.jsonl", |key| key.replacen("NIL_DECLARED", "NOT_STATED", 1));
    let again = scored(&folder, "rescore", 0);
    assert_eq!([&again["row_exact"], &again["rescored_from"]], [&json!(1.0), &first["id"]]);
    let refused = folder.run("eval compare");
    assert!(refused.code == 2 && refused.stderr.contains("data_hash"), "{}", refused.stderr);
}

#[test]
fn compare_is_a_gate_and_history_keeps_readers_apart() {
    let folder = generated("--count 12");
    let baseline = scored(&folder, "run set --no-record", 0);
    let folder = folder.with("baseline.json", baseline.to_string());
    scored(&folder, "run set", 0);
    assert_eq!(folder.run("eval compare baseline.json latest").code, 0);

    let floor = scored(&folder, "run set --reader null --require row_exact>0.9", 1);
    assert_eq!(floor["rates"], baseline["floor"]);
    let worse = folder.run("eval compare");
    assert!(
        worse.code == 1 && worse.stdout.contains("WORSE") && worse.stdout.contains("New mistakes"),
        "{}",
        worse.stdout
    );
    assert_eq!(
        ["", "--allow-better"].map(|flag| folder.run(&format!("eval compare latest previous {flag}")).code),
        [1, 0]
    );

    let history = folder.run("eval history").stdout;
    assert_eq!(
        history.lines().filter(|line| line.starts_with("Reader")).collect::<Vec<_>>(),
        ["Reader: null", "Reader: rules"]
    );
}

#[test]
fn text_from_a_document_stays_text_in_the_report() {
    let attack = "</pre><script>alert(1)</script><img src=x onerror=alert(2)>";
    let key = json!({"id": attack, "file": "a.txt", "family": attack, "slices": {attack: attack},
                     "rows": [{"section": "securities", "outcome": "EXTRACTED", "entity": attack}]});
    let folder =
        Folder::new().with("a.txt", format!("{FORM}\n{attack}\n")).with("gold.jsonl", key.to_string());
    scored(&folder, "run .", 0);
    scored(&folder, "run . --reader null", 0);
    let report = folder.run("eval report previous latest").stdout;
    assert!(
        report.contains("&lt;script&gt;alert(1)")
            && report.contains("<mark>")
            && report.contains("Zoë Pellinore")
    );
    assert!(["<script", "<img", "http://", "https://"].iter().all(|markup| !report.contains(markup)));
}
