//! A server's context: what its refusals say about it, and the signs that it cut a prompt without a word.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// No tokeniser gives fewer tokens than one for this many bytes of a form.
const MOST_BYTES_A_TOKEN: u64 = 5;
/// Ollama cuts a prompt to its context or to half of it, give or take a few tokens.
const SLACK: u64 = 8;
/// Each of these words adds at least one token to a prompt that is read whole.
const PADDING: u64 = 64;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("the pattern is valid")
}

static OVERFLOW: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"context (?:length|size|window)|max_model_len|maximum model length|tokens \+ `?max_new_tokens")
});
static CONTEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:context length (?:is|of) (?:only )?|max_model_len=(?:\w+=)?)(\d+)"));
/// Newer vLLM says "at least" so many input tokens, which is no count.
static PROMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\d+) (?:in the messages|of text input)|request has (\d+) input tokens"));
static LONGEST_REPLY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"at most (\d+) completion tokens|max_(?:completion_)?tokens\W* must be less than or equal to \W?(\d+)",
    )
});

fn number(pattern: &Regex, text: &str) -> Option<u32> {
    pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
}

/// A refusal because the prompt and the token limit together are more than the server takes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Overflow {
    /// The context's size, if it is given.
    pub(crate) context: Option<u32>,
    /// The tokens that are left for a reply, if they can be worked out.
    pub(crate) room: Option<u32>,
}

impl Overflow {
    pub(crate) fn from(complaint: &str) -> Option<Self> {
        if !OVERFLOW.is_match(complaint) {
            return number(&LONGEST_REPLY, complaint).map(|most| Self { context: None, room: Some(most) });
        }
        let context = number(&CONTEXT, complaint);
        let room = context.zip(number(&PROMPT, complaint)).map(|(all, prompt)| all.saturating_sub(prompt));
        Some(Self { context, room })
    }
}

fn is_near(counted: u64, step: u64) -> bool {
    counted + SLACK >= step && (counted + SLACK) % step <= 2 * SLACK
}

/// Whether a count is one to which servers usually cut.
pub(crate) fn is_usual_cut(counted: u64) -> bool {
    is_near(counted, 1024)
}

fn is_too_few(messages: &[Value], counted: u64) -> bool {
    let words = messages.iter().filter_map(|it| it["content"].as_str()).flat_map(str::split_whitespace);
    words.map(|word| word.len() as u64 + 1).sum::<u64>() / MOST_BYTES_A_TOKEN > counted
}

/// Whether the endpoint counted just a context's worth of a prompt that must be longer.
pub(crate) fn is_plainly_cut(messages: &[Value], counted: u64) -> bool {
    is_usual_cut(counted) && is_too_few(messages, counted)
}

/// Whether a count is worth testing with a longer prompt. Ollama's context can be set to any size.
pub(crate) fn may_be_cut(messages: &[Value], response: &Value, counted: u64) -> bool {
    let is_ollama = response["system_fingerprint"] == "fp_ollama";
    is_usual_cut(counted)
        || is_ollama && (is_near(counted, 256) || is_near(counted, 250) || is_too_few(messages, counted))
}

/// The same messages, with more words after the document.
pub(crate) fn padded(messages: &[Value]) -> Vec<Value> {
    let mut messages = messages.to_vec();
    let document = messages[1]["content"].as_str().unwrap_or_default();
    messages[1]["content"] = format!("{document}\n{}", " and more".repeat(PADDING as usize / 2)).into();
    messages
}

/// Whether the padded prompt's count shows a cut. A server that leaves cached tokens out of its count gives a
/// lower one too, so a fall counts only if it is to a context's size.
pub(crate) fn did_not_grow(counted: u64, padded: u64) -> bool {
    padded.abs_diff(counted) <= SLACK || padded < counted && is_usual_cut(padded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_gives_the_room_only_where_it_counts_the_prompt() {
        let read = |complaint| Overflow::from(complaint).map(|it| (it.context, it.room));
        for (complaint, context, room) in [
            (
                "This model's maximum context length is 8000 tokens. However, you requested 9692 tokens (1500 in \
                 the messages, 8192 in the completion).",
                Some(8000),
                Some(6500),
            ),
            (
                "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length \
                 is 8000 tokens and your request has 9000 input tokens.",
                Some(8000),
                Some(0),
            ),
            (
                "This model's maximum context length is 9000 tokens. However, you requested 8192 output tokens and \
                 your prompt contains at least 809 input tokens.",
                Some(9000),
                None,
            ),
            ("max_tokens=8192 cannot be greater than max_model_len=max_total_tokens=8000.", Some(8000), None),
            (
                "max_tokens is too large: 8192. This model supports at most 4096 completion tokens.",
                None,
                Some(4096),
            ),
        ] {
            assert_eq!(read(complaint), Some((context, room)), "{complaint}");
        }
        assert_eq!(read("'max_tokens' is not supported. Use 'max_completion_tokens' instead."), None);
    }

    #[test]
    fn a_count_that_leaves_out_cached_tokens_is_no_cut() {
        assert_eq!([2048, 2112, 70].map(|padded| did_not_grow(2048, padded)), [true, false, false]);
        assert!(did_not_grow(4090, 2050));
    }
}
