//! `affiant mask`. The real model is checked by `scripts/gates.sh`.

use serde_json::{Value, json};

use crate::common::{FORM, Folder, Run, command, fields, in_project};

#[test]
fn spans_count_the_characters_that_read_prints() {
    let folder = Folder::new().with("a.txt", format!("{FORM}\nSigned: Z. Pellinore\n"));
    let line = folder.run("mask a.txt --mask-patterns-only --format jsonl").lines().remove(0);
    let masked = FORM.replace("Zoë Pellinore", "[PERSON_1]") + "\nSigned: [PERSON_1b]\n";
    assert_eq!((&line["source"], &line["text"]), (&json!("a.txt"), &json!(masked)));
    let text: Vec<char> = folder.run("read a.txt").stdout.chars().collect();
    let span = &line["spans"][1];
    let [start, end] = ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize);
    assert_eq!(String::from_iter(&text[start..end]), "Z. Pellinore");
    assert_eq!((&span["kind"], &span["token"]), (&json!("person"), &json!("[PERSON_1b]")));
}

#[test]
fn files_share_tokens_only_in_a_pack() {
    let folder = Folder::new().with("in/a.txt", "Name: Ada Quill").with("in/b.txt", "Mr Bo Tarn met Quill.");
    let texts = |flags| {
        fields(&folder.run(&format!("mask in --mask-patterns-only -f jsonl {flags}")).lines(), &["text"])
    };
    assert_eq!(texts(""), ["Name: [PERSON_1]", "Mr [PERSON_1] met Quill."]);
    assert_eq!(texts("--pack"), ["Name: [PERSON_1]", "Mr [PERSON_2] met [PERSON_1b]."]);
    let table = folder.run("mask in/a.txt --mask-patterns-only").stdout;
    assert_eq!(table, "==> in/a.txt: 1 hidden\nName: [PERSON_1]\n");
}

#[test]
fn an_unreadable_file_gives_an_error_and_the_rest_are_masked() {
    let folder = Folder::new().with("empty.txt", "").with("a.txt", "Name: Ada Quill");
    for flags in ["", "--pack"] {
        let run = folder.run(&format!("mask empty.txt a.txt gone.txt --mask-patterns-only -f json {flags}"));
        let results: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
        let codes: Vec<_> = results.iter().map(|result| result["error"]["code"].as_str()).collect();
        assert_eq!((run.code, codes), (1, vec![Some("empty"), None, Some("io")]));
        assert_eq!(results[1]["text"], "Name: [PERSON_1]");
    }
}

#[test]
fn every_format_is_masked() {
    for ending in ["pdf", "docx", "xlsx", "eml", "zip"] {
        let file = format!("crates/affiant/tests/fixtures/declaration.{ending}");
        let run = in_project(&format!("mask {file} --mask-patterns-only -f jsonl"));
        assert!(run.code == 0 && run.stdout.contains("[PERSON_1]"), "{file}: {}", run.stdout);
    }
}

#[test]
fn without_the_model_nothing_is_printed() {
    let folder = Folder::new().with("a.txt", FORM).with("model/config.json", "{");
    for (model, cause) in [("tarn/tagger", "HF_HUB_OFFLINE"), ("model", "config.json")] {
        let mut command = command(folder.path(), "mask a.txt");
        command
            .env("AFFIANT_CACHE", folder.path())
            .env("HF_HUB_OFFLINE", "1")
            .env("AFFIANT_NER_MODEL", model);
        let run = Run::of(&mut command);
        assert_eq!((run.code, &*run.stdout), (2, ""));
        assert!(run.stderr.contains(cause) && run.stderr.contains("--mask-patterns-only"), "{}", run.stderr);
    }
}
