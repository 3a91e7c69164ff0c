//! What leaves the machine, and what is left on it.

use super::server::{Response, Server};
use super::{extract, form, item, right};
use crate::common::{FORM, Folder, Run, command};

#[test]
fn prompt_prints_exactly_what_is_sent_and_personal_details_are_not() {
    let (folder, server) = (form(), Server::new(|_| Response::rows(right())));
    let shown = folder.run("prompt form.txt -f jsonl --model small --mask-patterns-only").lines();
    assert_eq!(extract(&folder, &server, "model", "").lines()[0]["declarant"], "Zoë Pellinore");
    let sent = &server.requests()[0];
    assert_eq!(shown, std::slice::from_ref(&sent.body));
    assert!(
        !sent.body.to_string().contains("Pellinore")
            && sent.document().contains("Café Ambergill plc, worth £1,250.50")
    );
    assert!(folder.run("prompt form.txt --no-mask").stdout.contains("Name: Zoë Pellinore"));
}

#[test]
fn tokens_are_turned_back_before_grounding() {
    let folder =
        Folder::new().with("form.txt", FORM.replace("Orlop Marine Ltd", "Zoë Pellinore Designs Ltd"));
    let server = Server::new(|request| {
        let line = request.document().lines().find(|line| line.starts_with("My wife")).unwrap();
        let entity = line.trim_start_matches("My wife is a director of ").trim_end_matches('.');
        Response::rows([item("family_interests", line, entity, "spouse", "directorship")])
    });
    let row = &extract(&folder, &server, "model", "").lines()[0]["rows"][3];
    assert!(!server.requests()[0].document().contains("Zoë"));
    assert_eq!([&row["entity"], &row["evidence"][0]["quote"]], ["Zoë Pellinore Designs Ltd"; 2]);
}

#[test]
fn without_the_ner_model_nothing_is_sent() {
    let server = Server::new(|_| Response::rows(right()));
    let flags = server.flags("model").replace("--mask-patterns-only", "--ner-model ./absent");
    let run = form().run(&format!("extract form.txt -f jsonl {flags}"));
    assert_eq!((run.code, run.lines()[0]["error"]["code"].as_str()), (1, Some("masking_unavailable")));
    assert!(run.stderr.contains("--mask-patterns-only") && server.requests().is_empty());
}

#[test]
fn the_key_reaches_the_endpoint_and_no_message_cache_or_record() {
    const KEY: &str = "sk-test-8731-secret";
    let server = Server::new(|request| match request.number {
        0 => Response::error(401, &format!("Incorrect API key: {KEY}")),
        _ => Response::rows([super::nil("securities", KEY)]),
    });
    let folder = Folder::new();
    folder.run("eval generate --out set --count 2");
    let arguments = format!("eval run set -f json --report report.html {}", server.flags("model"));
    let run = Run::of(command(folder.path(), &arguments).env("AFFIANT_API_KEY", KEY));
    assert!(server.requests().iter().all(|request| request.head.contains(&format!("Bearer {KEY}"))));
    assert!(run.stderr.contains("Incorrect API key: [key]") && !(run.stdout + &run.stderr).contains(KEY));
    let files: Vec<_> = walkdir::WalkDir::new(folder.path())
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file())
        .collect();
    assert!(files.iter().any(|file| file.path().starts_with(folder.path().join("cache"))));
    assert!(files.iter().all(|file| !std::fs::read_to_string(file.path()).unwrap().contains(KEY)));
}
