//! What an endpoint's response comes to.

use affiant_core::{Error, ErrorCode};
use serde_json::Value;

use crate::Usage;

/// A message quotes this many bytes of what an endpoint said.
const LONGEST_QUOTE: usize = 300;

pub(crate) fn shortened(text: &str) -> String {
    let text = affiant_core::name::fold_spaces(text);
    let cut = text.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// The message of an error's body, in any provider's shape.
pub(crate) fn complaint(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    shortened(places.into_iter().find_map(Value::as_str).unwrap_or(body))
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

pub(crate) fn cut_off(is_empty: bool) -> Error {
    let cause = if is_empty {
        "the model spent its whole token limit before it answered"
    } else {
        "the model's reply was cut off at the token limit"
    };
    Error::new(ErrorCode::ModelCutOff, format!("{cause}; raise --max-tokens, or lower --reasoning-effort"))
}

/// The text of a completion, without the model's reasoning.
pub(crate) fn content(response: &Value) -> Result<String, Error> {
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
    let refused = |why: &str| {
        Error::new(
            ErrorCode::ModelRefused,
            format!("the model refused: {}; try another model", shortened(why)),
        )
    };
    match (message["refusal"].as_str().filter(|why| !why.is_empty()), choice["finish_reason"].as_str()) {
        (Some(why), _) => Err(refused(why)),
        (_, Some("content_filter")) => Err(refused("the provider's content filter stopped it")),
        (_, Some("length")) => Err(cut_off(answer.is_empty())),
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
