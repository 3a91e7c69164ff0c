//! What an endpoint's response comes to.

use affiant_core::{Error, ErrorCode};
use serde_json::Value;

use crate::usage::Usage;

/// A message quotes this many bytes of what an endpoint said.
const LONGEST_QUOTE: usize = 300;

pub(crate) fn shortened(text: &str) -> String {
    let text = affiant_core::name::fold_spaces(text);
    let cut = text.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// A body's error. OpenRouter puts one that arose while the model wrote inside the choice.
pub(crate) fn error(body: &Value) -> &Value {
    let is_set = |it: &&Value| {
        it.as_object().is_some_and(|it| !it.is_empty()) || it.as_str().is_some_and(|it| !it.is_empty())
    };
    [&body["error"], &body["choices"][0]["error"]].into_iter().find(is_set).unwrap_or(&Value::Null)
}

/// The status that an error sent with HTTP 200 stands for. One without a code is the provider's failure.
pub(crate) fn hidden_status(body: &Value) -> Option<u16> {
    let (error, has_failed) = (error(body), body["choices"][0]["finish_reason"] == "error");
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let status = code.filter(|code| (400..600).contains(code)).map_or(502, |code| code as u16);
    (has_failed || !error.is_null()).then_some(status)
}

/// The message of an error's body, in any provider's shape, with the cause that a router passes on.
pub(crate) fn complaint(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // Google wraps its error in a list.
    let json = json.get(0).unwrap_or(&json);
    let error = error(json);
    let places = [&error["message"], error, &json["message"], &json["detail"]];
    let message = match places.into_iter().find_map(Value::as_str) {
        Some(message) => message,
        None if json["choices"][0]["finish_reason"] == "error" => "the provider failed while the model wrote",
        None => body,
    };
    let cause = match &error["metadata"]["raw"] {
        Value::Null => return message.to_owned(),
        Value::String(raw) => complaint(raw),
        raw => complaint(&raw.to_string()),
    };
    match error["metadata"]["provider_name"].as_str() {
        Some(provider) => format!("{message}: {provider}: {cause}"),
        None => format!("{message}: {cause}"),
    }
}

pub(crate) fn refused(why: &str) -> Error {
    Error::new(ErrorCode::ModelRefused, format!("the model refused: {}; try another model", shortened(why)))
}

pub(crate) fn usage(response: &Value) -> Usage {
    let usage = &response["usage"];
    Usage {
        calls: 1,
        from_cache: 0,
        input: usage["prompt_tokens"].as_u64(),
        cached: usage["prompt_tokens_details"]["cached_tokens"]
            .as_u64()
            .or(response["timings"]["cache_n"].as_u64()),
        output: usage["completion_tokens"].as_u64(),
        reasoning: usage["completion_tokens_details"]["reasoning_tokens"].as_u64(),
    }
}

/// `is_own_limit` says whether the limit was the user's, and not a lower one of the server's.
pub(crate) fn cut_off(is_empty: bool, is_own_limit: bool) -> Error {
    let cause = if is_empty {
        "the model spent its whole token limit before it answered"
    } else {
        "the model's reply was cut off at the token limit"
    };
    let advice = if is_own_limit { "raise --max-tokens" } else { "give the server a larger context" };
    Error::new(ErrorCode::ModelCutOff, format!("{cause}; {advice}, or lower --reasoning-effort"))
}

/// The text of a completion, without the model's reasoning.
pub(crate) fn content(response: &Value, is_own_limit: bool) -> Result<String, Error> {
    let choice = &response["choices"][0];
    let message = &choice["message"];
    let text = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let answer = text
        .rsplit_once("</think>")
        .map_or(text.split("<think>").next().unwrap_or_default(), |(_, rest)| rest)
        .trim();
    match (message["refusal"].as_str().filter(|why| !why.is_empty()), choice["finish_reason"].as_str()) {
        (Some(why), _) => Err(refused(why)),
        (_, Some("content_filter")) => Err(refused("the provider's content filter stopped it")),
        (_, Some("length")) => Err(cut_off(answer.is_empty(), is_own_limit)),
        _ => Ok(answer.to_owned()),
    }
}

/// The JSON in a text that may have a code fence or a sentence around it.
pub(crate) fn json(text: &str) -> Result<Value, String> {
    let start = text
        .find("```")
        .and_then(|fence| Some(fence + text[fence..].find('{')?))
        .filter(|_| !text.starts_with('{'));
    let start = start.or_else(|| text.find('{')).ok_or("it holds no JSON object")?;
    let first = serde_json::Deserializer::from_str(&text[start..]).into_iter().next();
    first.ok_or("it is empty")?.map_err(|error| format!("it is not valid JSON ({error})"))
}
