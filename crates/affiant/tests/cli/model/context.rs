//! Servers with a small context: vLLM refuses what may not fit, and Ollama cuts it.

use serde_json::{Value, json};

use super::endpoints::{fails, succeeds};
use super::server::{Request, Response, Server};
use super::{extract, form, right};
use crate::common::FORM;

/// The size of each message, at four bytes a token.
fn sizes(request: &Request) -> Vec<u64> {
    let messages = request.body["messages"].as_array().unwrap().iter();
    messages.map(|it| it["content"].as_str().unwrap().len() as u64 / 4).collect()
}

fn tokens(request: &Request) -> u64 {
    sizes(request).iter().sum()
}

fn vllm(request: &Request, context: u64, counts_prompt: bool) -> Option<Response> {
    let (prompt, limit) = (tokens(request), request.body["max_tokens"].as_u64().unwrap_or(1));
    let message = match counts_prompt {
        true => format!(
            "'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context length is \
             {context} tokens and your request has {prompt} input tokens."
        ),
        false => format!(
            "This model's maximum context length is {context} tokens. However, you requested {limit} output tokens \
             and your prompt contains at least 1 input tokens."
        ),
    };
    (prompt + limit > context)
        .then(|| Response::raw(400, json!({"object": "error", "message": message, "code": 400})))
}

#[test]
fn the_token_limit_is_fitted_to_what_the_prompt_leaves() {
    let requests = succeeds("", |request| vllm(request, 8000, true));
    assert_eq!((requests.len(), &requests[1].body["max_tokens"]), (2, &json!(8000 - tokens(&requests[0]))));
    let requests = succeeds("", |request| vllm(request, 8500, false));
    assert_eq!((requests.len(), requests[1].body.get("max_tokens")), (2, None));
}

#[test]
fn a_batch_learns_a_small_context_once() {
    let folder = form().with("second.txt", FORM.replace("17 March", "18 March"));
    let server = Server::new(|request| vllm(request, 8000, true).unwrap_or_else(|| Response::rows(right())));
    let run = extract(&folder, &server, "model", "second.txt --jobs 1");
    assert_eq!((run.code, server.requests().len()), (0, 3), "{}", run.stderr);
}

#[test]
fn a_prompt_or_reply_that_cannot_fit_asks_for_a_larger_context() {
    let refusal = || Response::error(400, "The request exceeds the available context size.");
    assert_eq!(fails("endpoint", "too small a context", "", refusal), 2);
    let server = Server::new(|request| {
        vllm(request, 8000, true).unwrap_or_else(|| Response::message(json!({"content": "{"}), "length"))
    });
    let run = extract(&form(), &server, "model", "");
    assert!(run.stderr.contains("cut off") && run.stderr.contains("larger context"), "{}", run.stderr);
}

fn counted(count: u64, fingerprint: &str, content: &Value) -> Response {
    let choices = json!([{"message": {"content": content.to_string()}}]);
    Response::raw(
        200,
        json!({"choices": choices, "usage": {"prompt_tokens": count}, "system_fingerprint": fingerprint}),
    )
}

#[test]
fn a_prompt_that_is_cut_by_a_few_tokens_is_an_error_and_is_not_cached() {
    for (context, fingerprint) in
        [(2048, ""), (2050, ""), (4095, ""), (3000, "fp_ollama"), (333, "fp_ollama")]
    {
        let (folder, rows) = (form(), json!({"rows": right()}));
        let run = extract(&folder, &Server::new(move |_| counted(context, fingerprint, &rows)), "model", "");
        assert!(
            run.code == 1 && run.stderr.contains(&format!("read only {context} tokens")),
            "{}",
            run.stderr
        );
        assert!(!folder.path().join("cache").exists());
    }
}

#[test]
fn a_prompt_that_just_has_the_size_of_a_context_is_read() {
    let first = std::sync::OnceLock::new();
    let requests = succeeds("", move |request| {
        let count = 2048 + tokens(request) - first.get_or_init(|| tokens(request));
        Some(counted(count, "fp_ollama", &json!({"rows": right()})))
    });
    assert_eq!((requests.len(), &requests[1].body["max_tokens"]), (2, &json!(16)));
}

#[test]
fn a_document_that_is_dropped_to_make_room_for_a_repair_is_an_error() {
    let server = Server::new(|request| match sizes(request)[..] {
        [system, _, reply, again] => counted(system + reply + again, "", &json!({"rows": []})),
        _ => counted(tokens(request), "", &json!({"rows": 7})),
    });
    let run = extract(&form(), &server, "model", "");
    assert!(run.code == 1 && run.stderr.contains("has cut the prompt"), "{}", run.stderr);
}
