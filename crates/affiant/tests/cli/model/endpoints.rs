//! Each provider's ways, and each way in which an endpoint fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use super::server::{Request, Response, Server};
use super::{extract, form, right};
use crate::common::{FORM, Folder, rows};

/// The requests that it took to get the right rows.
#[track_caller]
pub(super) fn succeeds(
    flags: &str,
    respond: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static,
) -> Vec<Request> {
    let (folder, server) =
        (form(), Server::new(move |request| respond(request).unwrap_or_else(|| Response::rows(right()))));
    let run = extract(&folder, &server, "model", flags);
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!(rows(&run.lines()[0]), rows(&folder.declaration("form.txt")));
    server.requests()
}

/// The number of requests that were made before the document failed, with no rows.
#[track_caller]
pub(super) fn fails(
    code: &str,
    words: &str,
    flags: &str,
    respond: impl Fn() -> Response + Send + Sync + 'static,
) -> usize {
    let server = Server::new(move |_| respond());
    let run = extract(&form(), &server, "model", flags);
    let line = &run.lines()[0];
    assert_eq!((run.code, &line["error"]["code"], &line["rows"]), (1, &json!(code), &Value::Null), "{line}");
    assert!(line["error"]["message"].as_str().unwrap().contains(words), "{line}");
    server.requests().len()
}

fn assert_strict(schema: &Value) {
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(schema["required"], json!(properties.keys().collect::<Vec<_>>()));
        assert_eq!(schema["additionalProperties"], false);
        properties.values().for_each(assert_strict);
    }
    schema.get("items").into_iter().for_each(assert_strict);
}

#[test]
fn the_schema_is_strict_and_inline_and_the_prompt_describes_it() {
    let body = &succeeds("", |_| None)[0].body;
    let format = &body["response_format"]["json_schema"];
    assert_eq!((&format["strict"], &format["schema"]["type"]), (&json!(true), &json!("object")));
    assert_strict(&format["schema"]);
    assert!(!format.to_string().contains("$ref"));
    let fields = format["schema"]["properties"]["rows"]["items"]["properties"].as_object().unwrap();
    assert!(
        fields
            .keys()
            .all(|field| body["messages"][0]["content"].as_str().unwrap().contains(&format!("- {field}: ")))
    );
}

#[test]
fn ollama_gets_the_older_token_limit_and_reasoning_effort_is_sent_only_when_given() {
    let body = &succeeds("--max-tokens 500", |_| None)[0].body;
    assert_eq!((&body["max_tokens"], body.get("reasoning_effort")), (&json!(500), None));
    assert_eq!(succeeds("--reasoning-effort low", |_| None)[0].body["reasoning_effort"], "low");
    let format = &succeeds("--max-rows 4", |_| None)[0].body["response_format"];
    assert_eq!(format["json_schema"]["schema"]["properties"]["rows"]["maxItems"], 4);
}

#[test]
fn openai_gets_the_newer_token_limit_and_no_temperature_once_it_asks() {
    let requests =
        succeeds("", |request| match (request.body.get("max_tokens"), request.body.get("temperature")) {
            (Some(_), _) => Some(Response::error(
                400,
                "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
            )),
            (_, Some(_)) => Some(Response::error(400, "'temperature' does not support 0 with this model.")),
            _ => None,
        });
    assert_eq!((requests.len(), &requests[2].body["max_completion_tokens"]), (3, &json!(8192)));
}

#[test]
fn a_model_with_no_schema_support_is_asked_for_plain_json() {
    let requests = succeeds("", |request| {
        let is_schema = request.body["response_format"]["type"] == "json_schema";
        is_schema.then(|| Response::error(400, "This model does not support response format `json_schema`."))
    });
    assert_eq!(requests[1].body["response_format"], json!({"type": "json_object"}));
}

#[test]
fn think_tags_and_code_fences_are_stripped() {
    let reply = format!(
        "<think>Perhaps {{\"rows\": []}}.</think>\nHere it is:\n```json\n{}\n```",
        json!({"rows": right()})
    );
    assert_eq!(succeeds("", move |_| Some(Response::content(&reply))).len(), 1);
}

#[test]
fn a_malformed_reply_is_repaired_twice_and_no_more() {
    let requests = succeeds("", |request| match request.number {
        0 => Some(Response::content("Sorry, what?")),
        1 => Some(Response::rows([json!({"section": "gifts", "outcome": "NIL_DECLARED"})])),
        _ => None,
    });
    assert!(
        requests[2].body["messages"][3]["content"]
            .as_str()
            .unwrap()
            .contains("rows[0].section must be one of")
    );
    assert_eq!(fails("model_reply", "2 repairs", "", || Response::content("{\"rows\": 7}")), 3);
}

#[test]
fn a_cut_off_reply_is_named_as_such_in_each_providers_way() {
    let cut = |content: &'static str| move || Response::message(json!({"content": content}), "length");
    assert_eq!(fails("model_cut_off", "cut off", "", cut("{\"rows\": [")), 1);
    fails("model_cut_off", "before it answered", "", cut(""));
    fails("model_cut_off", "before it answered", "", cut("<think>Let me see"));
    let groq = |generated: &str| {
        Response::raw(400, json!({"error": {"code": "json_validate_failed", "failed_generation": generated}}))
    };
    fails("model_cut_off", "cut off", "", move || {
        groq("max completion tokens reached before generating a valid document")
    });
    assert_eq!(succeeds("", move |request| (request.number == 0).then(|| groq("{\"rows\": 7}"))).len(), 2);
}

#[test]
fn a_refusal_is_named_as_such() {
    fails("model_refused", "Not this one", "", || {
        Response::message(json!({"content": null, "refusal": "Not this one."}), "stop")
    });
    fails("model_refused", "content filter", "", || {
        Response::message(json!({"content": ""}), "content_filter")
    });
}

#[test]
fn a_prompt_that_the_server_cut_silently_is_an_error() {
    let folder = Folder::new().with(
        "form.txt",
        format!("{FORM}\n{}", "The committee keeps this form on file for a while. ".repeat(200)),
    );
    let reply =
        json!({"choices": [{"message": {"content": "{\"rows\": []}"}}], "usage": {"prompt_tokens": 2048}});
    let run = extract(&folder, &Server::new(move |_| Response::raw(200, &reply)), "model", "");
    assert!(run.code == 1 && run.stderr.contains("read only 2048 tokens"), "{}", run.stderr);
}

#[test]
fn failures_that_may_pass_are_tried_again_and_others_are_not() {
    let soon = |status| Response { header: "retry-after-ms: 1", ..Response::error(status, "Busy.") };
    let statuses = [408, 409, 429, 500, 503];
    assert_eq!(
        succeeds("--retries 5", move |request| statuses.get(request.number).map(|&status| soon(status)))
            .len(),
        6
    );
    assert_eq!(
        fails(
            "endpoint",
            "rate-limiting requests (HTTP 429: Busy.), after 3 tries",
            "--retries 2",
            move || soon(429)
        ),
        3
    );
    assert_eq!(
        fails("endpoint", "a wait of 3600 s", "", || Response {
            header: "Retry-After: 3600",
            ..Response::error(429, "")
        }),
        1
    );
    assert_eq!(
        fails("endpoint", "quota", "", || Response::raw(
            429,
            json!({"error": {"code": "insufficient_quota"}})
        )),
        1
    );
    assert_eq!(fails("endpoint", "AFFIANT_API_KEY", "", || Response::error(401, "No.")), 1);
    assert_eq!(
        fails("endpoint", "redirect", "", || Response {
            header: "Location: /elsewhere",
            ..Response::raw(307, "")
        }),
        1
    );
    assert_eq!(fails("endpoint", "no chat completion", "", || Response::raw(200, "<html>Sign in</html>")), 1);
}

#[test]
fn an_endpoint_that_is_slow_or_down_fails_the_document() {
    fails("endpoint", "timed out after 1 s", "--timeout 1 --retries 0", || {
        std::thread::sleep(Duration::from_secs(60));
        Response::rows(right())
    });
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = form().run(&format!("extract form.txt --reader model --base-url http://{closed} --model m --no-mask --no-cache --retries 0"));
    assert!(
        run.code == 1 && run.stderr.contains("could not be reached") && !run.stdout.contains("NOT STATED"),
        "{}",
        run.stderr
    );
}

#[test]
fn there_is_no_default_endpoint() {
    let run = form().run("extract form.txt --reader hybrid");
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("--base-url"), "{}", run.stderr);
}

#[test]
fn tokens_that_are_not_reported_are_not_counted_as_zero() {
    let summary = |usage: Value| {
        let reply = json!({"choices": [{"message": {"content": json!({"rows": right()}).to_string()}}], "usage": usage});
        extract(&form(), &Server::new(move |_| Response::raw(200, &reply)), "model", "").stderr
    };
    let details = json!({"prompt_tokens": 9, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 7},
                         "completion_tokens_details": {"reasoning_tokens": 3}});
    assert!(summary(details).contains("Tokens: 9 input, 7 cached, 5 output, 3 reasoning."));
    assert!(
        summary(json!({"prompt_tokens": 9, "completion_tokens": 5})).contains("Tokens: 9 input, 5 output.")
    );
    assert!(!summary(Value::Null).contains("Tokens"));
}

#[test]
fn a_batch_keeps_to_its_concurrency_and_resumes_without_paying_twice() {
    let folder = (0..8).fold(Folder::new(), |it, n| {
        it.with(&format!("forms/{n}.txt"), FORM.replace("17 March", &format!("1{n} March")))
    });
    let (running, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let server = Server::new(move |request| {
        seen.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(30));
        running.fetch_sub(1, SeqCst);
        if (5..8).contains(&request.number) {
            Response::error(400, "Not now.")
        } else {
            Response::rows(right())
        }
    });
    let run =
        || folder.run(&format!("extract forms -f jsonl --jobs 8 --concurrency 2 {}", server.flags("model")));
    assert_eq!((run().code, server.requests().len()), (1, 8));
    let again = run();
    assert_eq!((again.code, server.requests().len()), (0, 11));
    assert!(again.stderr.contains("Model calls: 3, and 5 answered from the cache"), "{}", again.stderr);
    assert!(most.load(SeqCst) <= 2);
}

#[test]
fn an_error_in_an_http_200_body_is_treated_as_its_code_says() {
    let soon = |body: Value| Response { header: "retry-after-ms: 1", ..Response::raw(200, body) };
    let error = |code: u16| json!({"code": code, "message": "Provider returned error"});
    let partial = json!({"content": "{\"rows\": []}"});
    let passing = [
        json!({"error": error(429)}),
        json!({"error": error(402)}),
        json!({"choices": [{"message": partial, "finish_reason": "error", "error": error(502)}]}),
        json!({"choices": [{"message": partial, "finish_reason": "error"}]}),
    ];
    assert_eq!(
        succeeds("--retries 4", move |request| passing.get(request.number).cloned().map(soon)).len(),
        5
    );
    assert_eq!(
        fails("endpoint", "quota is used up (error 402", "", move || Response::raw(
            200,
            json!({"error": error(402)})
        )),
        1
    );
    let flagged =
        json!({"code": 403, "message": "Flagged.", "metadata": {"reasons": ["x"], "flagged_input": "y"}});
    fails("model_refused", "Flagged.", "", move || Response::raw(403, json!({"error": flagged})));
}

#[test]
fn the_cause_that_a_router_passes_on_is_shown_and_acted_on() {
    let routed = |status, raw: Value| {
        let metadata = json!({"provider_name": "Tarn", "raw": raw});
        Response::raw(
            status,
            json!({"error": {"code": 400, "message": "Provider returned error", "metadata": metadata}}),
        )
    };
    let cause = |message: &str| json!({"error": {"message": message}});
    for raw in ["Model retired.".into(), cause("Model retired."), cause("Model retired.").to_string().into()]
    {
        fails("endpoint", "Provider returned error: Tarn: Model retired.", "", move || {
            routed(400, raw.clone())
        });
    }
    let requests = succeeds("", move |request| {
        (request.number == 0).then(|| routed(200, cause("json_schema is not supported").to_string().into()))
    });
    assert_eq!(requests[1].body["response_format"], json!({"type": "json_object"}));
}
