//! From a task to an answer that fits its schema.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use affiant_core::{Error, ErrorCode};
use affiant_grounding::{Schema, Task};
use serde_json::Value;

use crate::cache::{Entry, Slot};
use crate::http::{Http, Response};
use crate::request::{self, Dialect};
use crate::{Endpoint, Usage, reply};

const REPAIRS: usize = 2;
/// No tokeniser gives fewer tokens than one for this many bytes of a form.
const MOST_BYTES_A_TOKEN: u64 = 5;
/// Servers that cut a prompt to fit do so at one of these sizes.
const SMALL_CONTEXTS: [u64; 3] = [2048, 4096, 8192];

/// A connection to one endpoint. It can serve many threads.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    pub(crate) http: Http,
    dialect: Mutex<Dialect>,
    spent: Mutex<Usage>,
    cache_fault: OnceLock<String>,
}

/// What the calls for one document used and said, whether or not they ended well.
#[derive(Debug, Default)]
pub(crate) struct Log {
    pub(crate) usage: Usage,
    pub(crate) replies: Vec<String>,
    /// The cache's entries for them.
    pub(crate) kept: Vec<std::path::PathBuf>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse(task: &Task, content: &str) -> Result<Value, String> {
    task.schema.check(reply::json(content)?).map_err(|faults| faults.join("; "))
}

/// Whether the endpoint counted just a small context's worth of a prompt that must be longer.
fn was_cut(messages: &[Value], counted: u64) -> bool {
    let length: usize = messages
        .iter()
        .filter_map(|it| it["content"].as_str())
        .flat_map(str::split_whitespace)
        .map(|word| word.len() + 1)
        .sum();
    length as u64 / MOST_BYTES_A_TOKEN > counted
        && SMALL_CONTEXTS.iter().any(|&size| counted.abs_diff(size) <= 8)
}

impl Client {
    /// Nothing is sent until a task is put.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            http: Http::new(&endpoint),
            endpoint,
            dialect: Mutex::default(),
            spent: Mutex::default(),
            cache_fault: OnceLock::new(),
        }
    }

    /// Its endpoint.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// What has been used so far. Replies from the cache are counted, and their tokens are not.
    pub fn spent(&self) -> Usage {
        *lock(&self.spent)
    }

    /// Why replies could not be cached, if they could not.
    pub fn cache_fault(&self) -> Option<&str> {
        self.cache_fault.get().map(String::as_str)
    }

    /// Puts one fixed question, past the cache, to see that the endpoint answers in the shape that is asked.
    pub fn probe(&self) -> Result<(), Error> {
        let task = Task {
            name: "probe_v1".to_owned(),
            instructions: "Say which colour the sentence names.".to_owned(),
            schema: Schema::Object(vec![Schema::Text.named("colour", "the colour")]),
            document: 0,
            pieces: Vec::new(),
        };
        self.converse(&task, "The door is green.", &mut Usage::default(), &mut Vec::new()).map(drop)
    }

    /// The body of the first request for a task.
    pub(crate) fn first_request(&self, task: &Task, content: &str) -> Value {
        Dialect::default().body(&self.endpoint, task, &request::opening(task, content))
    }

    pub(crate) fn answer(&self, task: &Task, content: &str, log: &mut Log) -> Result<Value, Error> {
        // A whole reply is as good under any token limit.
        let identity = || {
            Dialect::default().body(
                &Endpoint { max_tokens: 0, ..self.endpoint.clone() },
                task,
                &request::opening(task, content),
            )
        };
        let slot = self
            .endpoint
            .cache
            .as_ref()
            .map(|folder| Slot::new(folder, &format!("{} {}", self.endpoint.url, identity())));
        log.kept.extend(slot.as_ref().and_then(|slot| std::path::absolute(&slot.0).ok()));
        if let Some((value, entry)) =
            slot.as_ref().and_then(Slot::get).and_then(|it| Some((parse(task, &it.content).ok()?, it)))
        {
            lock(&self.spent).from_cache += 1;
            log.usage += Usage { calls: 0, from_cache: 1, ..entry.usage };
            log.replies.push(entry.content);
            return Ok(value);
        }
        let mut usage = Usage::default();
        let answered = self.converse(task, content, &mut usage, &mut log.replies);
        log.usage += usage;
        *lock(&self.spent) += usage;
        let (value, content) = answered?;
        if let Some(Err(error)) = slot.map(|slot| slot.put(&Entry { content, usage })) {
            self.cache_fault.get_or_init(|| error.to_string());
        }
        Ok(value)
    }

    /// Asks, and then tells the model what is wrong with its reply until it fits.
    fn converse(
        &self,
        task: &Task,
        content: &str,
        usage: &mut Usage,
        replies: &mut Vec<String>,
    ) -> Result<(Value, String), Error> {
        let (mut messages, mut fault) = (request::opening(task, content), String::new());
        for _ in 0..=REPAIRS {
            let content = self.complete(task, &messages, usage)?;
            replies.push(content.clone());
            fault = match parse(task, &content) {
                Ok(value) => return Ok((value, content)),
                Err(fault) => fault,
            };
            let again =
                format!("That reply can't be used: {fault}. Give the whole answer again, as JSON only.");
            messages.truncate(2);
            messages.extend([request::message("assistant", &content), request::message("user", &again)]);
        }
        let message = format!(
            "the model's reply did not fit the schema, even after {REPAIRS} repairs: {fault}; try another model"
        );
        Err(Error::new(ErrorCode::ModelReply, message))
    }

    fn complete(&self, task: &Task, messages: &[Value], usage: &mut Usage) -> Result<String, Error> {
        let failed = |what: String| {
            Error::new(ErrorCode::Endpoint, format!("the endpoint at {} {what}", self.endpoint.host()))
        };
        loop {
            let dialect = *lock(&self.dialect);
            let Response { status, body } =
                self.http.post(&self.endpoint, &dialect.body(&self.endpoint, task, messages).to_string())?;
            let response: Value = serde_json::from_str(&body).unwrap_or_default();
            if (200..300).contains(&status) && response["choices"][0]["message"].is_object() {
                let used = reply::usage(&response);
                *usage += used;
                return match used.input.filter(|&counted| was_cut(messages, counted)) {
                    Some(counted) => Err(failed(format!(
                        "read only {counted} tokens, so it has cut the prompt; give the server a larger context"
                    ))),
                    None => reply::content(&response),
                };
            }
            // Groq checks the JSON itself, and gives back what failed.
            if response["error"]["code"] == "json_validate_failed" {
                usage.calls += 1;
                let generated = response["error"]["failed_generation"].as_str().unwrap_or_default();
                let is_cut = generated.contains("max completion tokens")
                    || reply::json(generated).is_err_and(|it| it.contains("EOF"));
                return if is_cut { Err(reply::cut_off(false)) } else { Ok(generated.to_owned()) };
            }
            let complaint = reply::complaint(&body);
            let (state, advice) = match (status, dialect.after(&complaint)) {
                (400 | 422, Some(next)) => {
                    let mut shared = lock(&self.dialect);
                    *shared = shared.and(next);
                    continue;
                }
                (..300, _) => ("gave no chat completion", "check --base-url"),
                (300..400, _) => ("answered with a redirect, which is not followed", "check --base-url"),
                (401 | 403, _) => ("refused the key", "check AFFIANT_API_KEY"),
                (404, _) => ("has no such model or path", "check --model, and that --base-url ends in /v1"),
                (402 | 429, _) => ("says that the account's quota is used up", "check the account"),
                _ => ("refused the request", "check the model's limits, and --max-tokens"),
            };
            return Err(failed(format!("{state} (HTTP {status}: {complaint}); {advice}")));
        }
    }
}
