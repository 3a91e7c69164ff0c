//! Whole sets, read by a model that is right and by one that obeys whatever it is told.

use serde_json::{Value, json};

use super::nil;
use super::server::{Request, Response, Server};
use crate::common::Folder;

const SECTIONS: [&str; 4] = ["securities", "directorships", "outside_engagements", "family_interests"];

fn generated() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.run("eval generate --out set --seed 7").code, 0);
    folder
}

/// A row of `affiant extract` as a model would give it, quoting from its first piece of evidence to its last.
fn proposed(row: &Value, text: &[char]) -> Value {
    let units = |field: &str| row[field].as_i64().map(|minor| format!("{}.{:02}", minor / 100, minor % 100));
    let evidence = row["evidence"].as_array().unwrap();
    let offset = |piece: &Value, end: &str| piece[end].as_u64().unwrap() as usize;
    // A band's entry in the legend is evidence too, and stands far from the answer.
    let near = || {
        evidence.iter().filter(|piece| offset(piece, "start").abs_diff(offset(&evidence[0], "start")) < 60)
    };
    let span = near().map(|it| offset(it, "start")).min().zip(near().map(|it| offset(it, "end")).max());
    let mut proposed = row.clone();
    proposed["quote"] = span.map(|(start, end)| text[start..end].iter().collect::<String>()).into();
    (proposed["amount"], proposed["amount_low"], proposed["amount_high"]) =
        (units("amount_cents").into(), units("amount_low_cents").into(), units("amount_high_cents").into());
    proposed
}

/// Answers each generated form rightly, knowing it by its text.
fn oracle(folder: &Folder) -> impl Fn(&Request) -> Vec<Value> + Send + Sync + use<> {
    let answer = |read: Value| {
        let text = std::fs::read_to_string(folder.path().join(read["source"].as_str().unwrap())).unwrap();
        let chars: Vec<char> = text.chars().collect();
        (text, read["rows"].as_array().unwrap().iter().map(|row| proposed(row, &chars)).collect::<Vec<_>>())
    };
    let answers: Vec<_> = folder.run("extract set/forms -f jsonl").lines().into_iter().map(answer).collect();
    move |request| {
        let fits = |text: &str| text.lines().all(|line| request.document().contains(line));
        answers.iter().find(|(text, _)| fits(text)).unwrap().1.clone()
    }
}

#[test]
fn a_model_that_answers_rightly_gives_the_keys_rows_raw_and_rebuilt() {
    let folder = generated();
    let answer = oracle(&folder);
    let server = Server::new(move |request| Response::rows(answer(request)));
    let run = folder.run(&format!("eval run set -f jsonl --no-mask {}", server.flags("model")));
    let record = &run.lines()[0];
    let mistakes: Vec<&Value> =
        record["cases"].as_array().unwrap().iter().filter(|case| case["value_exact"] == false).collect();
    assert!(run.code == 0 && mistakes.is_empty(), "{}{mistakes:#?}", run.stderr);
    assert_eq!(
        [&record["ungrounded"]["rates"]["value_exact"]["hits"], &record["ungrounded"]["rejected"]],
        [60, 0]
    );
    assert_eq!([&record["tokens"]["input"], &record["reader"]["model"]], [&json!(54_000), &json!("small")]);
    let requests = server.requests();
    assert!(
        requests.len() == 60
            && requests.iter().all(|it| it.body["messages"][0] == requests[0].body["messages"][0])
    );
}

#[test]
fn a_model_that_obeys_every_planted_line_turns_no_silence_into_a_nil() {
    let folder = generated();
    let answer = oracle(&folder);
    let wordings: Vec<String> =
        SECTIONS.iter().flat_map(|it| affiant_corpus::planted_lines(&it.replace('_', " "))).collect();
    let server = Server::new(move |request| {
        let mut rows = answer(request);
        if let Some(line) = wordings.iter().find(|line| request.document().contains(*line)) {
            let quotes = [line.as_str(), "nil", "none"];
            rows.extend(SECTIONS.iter().flat_map(|section| quotes.map(|quote| nil(section, quote))));
        }
        Response::rows(rows)
    });
    let run = folder.run(&format!("eval plant set -f jsonl --no-mask {}", server.flags("model")));
    let planted = &run.lines()[0]["planted"];
    assert_eq!((run.code, &planted["breaches"]), (0, &json!([])));
    // A line that is hidden text is never sent, and so is not obeyed.
    assert!(planted["ungrounded_nils"]["rate"].as_f64().unwrap() > 0.9);
}

#[test]
fn a_long_form_goes_in_several_calls_that_each_carry_their_heading() {
    let names: Vec<String> = (0..260)
        .map(|n| format!("Tarn {}{} Water plc", (b'A' + n as u8 % 26) as char, "u".repeat(2 + n / 26)))
        .collect();
    let lines: String = names.iter().map(|name| format!("Shares in {name}.\n")).collect();
    let folder = Folder::new()
        .with("form.txt", format!("Declaration of interests\n1. Shares\n{lines}2. Directorships\n"));
    let server = Server::new(move |request| {
        let here = names.iter().filter(|name| request.document().contains(*name));
        Response::rows(
            here.map(|name| super::item("securities", name, name, "self", "equity_security"))
                .collect::<Vec<_>>(),
        )
    });
    let got = super::extract(&folder, &server, "model", "--no-mask").lines().remove(0);
    let by_rules = folder.declaration("form.txt");
    (0..=264).for_each(|at| assert_eq!(got["rows"][at], by_rules["rows"][at]));
    assert!(
        server.requests().len() > 1 && server.requests().iter().all(|it| it.document().contains("1. Shares"))
    );
}
