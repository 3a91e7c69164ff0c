//! A language model and an embeddings endpoint, on loopback.

use serde_json::{Value, json};

use super::{HTML, ask, example, outcome, run};
use crate::common::{Folder, fields};
use crate::model::server::{Response, Server};

const WHY: &str = "Why did net sales increase in fiscal 2024?";

/// A model that makes these claims, each with its quote, of the passage about sales.
fn claiming(claims: &'static [(&str, &str)]) -> Server {
    Server::new(move |request| {
        let passage =
            request.document().split("\nPassage ").position(|it| it.contains("desalination")).unwrap();
        let claims: Vec<Value> = claims
            .iter()
            .map(|(text, quote)| json!({"passage": passage.to_string(), "quote": quote, "text": text}))
            .collect();
        Response::content(json!({"claims": claims}))
    })
}

#[test]
fn a_claim_is_kept_only_if_its_quote_and_its_numbers_hold() {
    let server = claiming(&[
        (
            "Net sales increased 12%, mainly on higher prices.",
            "Net sales increased 12% in fiscal 2024, primarily due to higher prices",
        ),
        ("Net sales increased 21%.", "Net sales increased 12% in fiscal 2024"),
        ("The backlog was $212.5 billion.", "Our backlog was $212.5 million"),
        ("Net sales decreased 12%.", "Net sales increased 12% in fiscal 2024"),
        ("A rival went bankrupt.", "higher prices"),
        ("Exports doubled.", "exports doubled"),
    ]);
    let answer = ask(&example(), WHY, &format!("a.html {}", server.flags("model")));
    assert_eq!(answer["answer"], "Net sales increased 12%, mainly on higher prices [1].");
    assert_eq!(fields(answer["warnings"].as_array().unwrap(), &["code"]), ["model_rejected"; 4]);
}

#[test]
fn a_model_with_no_true_claim_gives_an_abstention_and_is_never_asked_for_a_figure() {
    let server = claiming(&[("Exports doubled.", "exports doubled")]);
    let flags = format!("a.html {}", server.flags("model"));
    assert_eq!(
        (outcome(&ask(&example(), "revenue 2024", &flags)), server.requests().len()),
        ("840000000 USD".to_owned(), 0)
    );
    assert_eq!(outcome(&ask(&example(), WHY, &flags)), "not_found");
}

#[test]
fn a_dead_endpoint_is_an_error_and_no_abstention() {
    let server = Server::new(|_| Response::error(503, "down"));
    let run =
        run(&example(), &["ask", WHY], &format!("a.html -f jsonl --retries 0 {}", server.flags("model")));
    assert_eq!((run.code, &run.lines()[0]["error"]["code"]), (1, &json!("endpoint")));
}

#[test]
fn an_endpoint_makes_masked_embeddings_once_and_a_figure_needs_none() {
    let server = Server::new(|request| {
        let vector = |text: &Value| json!({"embedding": [u8::from(["fire", "blaze"].iter().any(|it| text.to_string().contains(it))), 0.1]});
        Response::raw(
            200,
            json!({"data": request.body["input"].as_array().unwrap().iter().map(vector).collect::<Vec<_>>()}),
        )
    });
    let folder =
        Folder::new().with("a.html", HTML.replace("independent distributors", "ada.quill@tarn.example"));
    let flags = format!("a.html --embeddings-url {} --embeddings small --mask-patterns-only", server.url);
    ask(&folder, "revenue 2024", &flags);
    assert!(server.requests().is_empty());
    run(&folder, &["ask", "--index"], &flags);
    let sent = server.requests();
    assert!(
        sent[0].head.starts_with("POST /v1/embeddings") && sent[0].body.to_string().contains("[EMAIL_1]")
    );
    let answer = ask(&folder, "Describe the hazard of a blaze.", &flags);
    assert!(answer["passages"][0]["quote"].as_str().unwrap().contains("A fire or a strike"), "{answer}");
    assert_eq!((server.requests().len(), &answer["search"]), (sent.len() + 1, &json!("bm25 + small")));
}
