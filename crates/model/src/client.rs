//! From a task to an answer that fits its schema.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use affiant_core::{Error, ErrorCode};
use affiant_grounding::{Schema, Task};
use serde_json::Value;

use crate::cache::{CacheFile, CachedReply};
use crate::context::{self, Overflow};
use crate::endpoint::Endpoint;
use crate::http::{Http, Response};
use crate::reply;
use crate::request::{self, Dialect};
use crate::usage::Usage;

const REPAIRS: usize = 2;
/// The reply to a prompt that is sent only to be counted is thrown away. Some endpoints take no lower limit.
const SHORTEST_REPLY: u32 = 16;

/// A connection to one endpoint. It can serve many threads.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    pub(crate) http: Http,
    dialect: Mutex<Dialect>,
    /// The whole context is within the token limit, which therefore need not be sent.
    is_context_small: AtomicBool,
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

impl Client {
    /// Nothing is sent until a task is put.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            http: Http::new(&endpoint),
            endpoint,
            dialect: Mutex::default(),
            is_context_small: AtomicBool::new(false),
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
        Dialect::default().body(
            &self.endpoint,
            task,
            &request::opening(task, content),
            Some(self.endpoint.max_tokens),
        )
    }

    pub(crate) fn answer(&self, task: &Task, content: &str, log: &mut Log) -> Result<Value, Error> {
        // A whole reply is as good under any token limit.
        let identity =
            || Dialect::default().body(&self.endpoint, task, &request::opening(task, content), Some(0));
        let slot = self
            .endpoint
            .cache
            .as_ref()
            .map(|folder| CacheFile::new(folder, &format!("{} {}", self.endpoint.url, identity())));
        log.kept.extend(slot.as_ref().and_then(|slot| std::path::absolute(&slot.0).ok()));
        let is_sound =
            |entry: &CachedReply| entry.is_whole || !entry.usage.input.is_some_and(context::is_usual_cut);
        if let Some((value, entry)) = slot
            .as_ref()
            .and_then(CacheFile::get)
            .filter(is_sound)
            .and_then(|it| Some((parse(task, &it.content).ok()?, it)))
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
        if let Some(Err(error)) = slot.map(|slot| slot.put(&CachedReply { content, usage, is_whole: true })) {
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
        let mut first_count = None;
        for _ in 0..=REPAIRS {
            let content = self.complete(task, &messages, &mut first_count, usage)?;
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

    fn failed(&self, what: &str) -> Error {
        Error::new(ErrorCode::Endpoint, format!("the endpoint at {} {what}", self.endpoint.host()))
    }

    fn post(
        &self,
        dialect: Dialect,
        task: &Task,
        messages: &[Value],
        limit: Option<u32>,
    ) -> Result<(Response, Value), Error> {
        let response = self
            .http
            .post(&self.endpoint, &dialect.body(&self.endpoint, task, messages, limit).to_string())?;
        let json = serde_json::from_str(&response.body).unwrap_or_default();
        Ok((response, json))
    }

    /// Sends the prompt again with more words. A server that cuts it counts no more tokens than before.
    fn stays_at(
        &self,
        counted: u64,
        task: &Task,
        messages: &[Value],
        usage: &mut Usage,
    ) -> Result<bool, Error> {
        let dialect = *lock(&self.dialect);
        let (_, json) = self.post(dialect, task, &context::padded(messages), Some(SHORTEST_REPLY))?;
        let used = reply::usage(&json);
        *usage += used;
        Ok(used.input.is_some_and(|padded| context::did_not_grow(counted, padded)))
    }

    /// `first_count` is the number of tokens in the conversation's first prompt, once that is known.
    fn complete(
        &self,
        task: &Task,
        messages: &[Value],
        first_count: &mut Option<u64>,
        usage: &mut Usage,
    ) -> Result<String, Error> {
        let most = self.endpoint.max_tokens;
        let mut limit = Some(most).filter(|_| !self.is_context_small.load(Ordering::Relaxed));
        loop {
            let dialect = *lock(&self.dialect);
            let (response, json) = self.post(dialect, task, messages, limit)?;
            if (200..300).contains(&response.status) && json["choices"][0]["message"].is_object() {
                let used = reply::usage(&json);
                *usage += used;
                if let Some(counted) = used.input {
                    // To make room for a repair, Ollama drops whole messages, and the document first.
                    let has_shrunk = counted < *first_count.get_or_insert(counted);
                    if context::is_plainly_cut(messages, counted)
                        || (has_shrunk || context::may_be_cut(messages, &json, counted))
                            && self.stays_at(counted, task, messages, usage)?
                    {
                        return Err(self.failed(&format!(
                            "read only {counted} tokens, so it has cut the prompt; give the server a larger context, \
                             which in Ollama is OLLAMA_CONTEXT_LENGTH"
                        )));
                    }
                }
                return reply::content(&json, limit == Some(most));
            }
            // Groq checks the JSON itself, and gives back what failed.
            if json["error"]["code"] == "json_validate_failed" {
                usage.calls += 1;
                let generated = json["error"]["failed_generation"].as_str().unwrap_or_default();
                let is_cut = generated.contains("max completion tokens")
                    || reply::json(generated).is_err_and(|it| it.contains("EOF"));
                return if is_cut {
                    Err(reply::cut_off(false, limit == Some(most)))
                } else {
                    Ok(generated.to_owned())
                };
            }
            let complaint = reply::complaint(&response.body);
            let (state, advice) =
                match (response.status, Overflow::from(&complaint), dialect.after(&complaint)) {
                    (400 | 413 | 422, Some(Overflow { context, room }), _)
                        if limit.is_some() && room != Some(0) =>
                    {
                        self.is_context_small
                            .fetch_or(context.is_some_and(|it| it <= most), Ordering::Relaxed);
                        // The room may be an estimate, so it is tried once.
                        limit = room.filter(|&room| limit == Some(most) && room < most);
                        continue;
                    }
                    (400 | 413 | 422, Some(_), _) => {
                        ("has too small a context for the prompt", "give the server a larger context")
                    }
                    (400 | 422, _, Some(next)) => {
                        let mut shared = lock(&self.dialect);
                        *shared = shared.and(next);
                        continue;
                    }
                    // OpenRouter's moderation.
                    (403, ..) if reply::error(&json)["metadata"]["reasons"].is_array() => {
                        return Err(reply::refused(&complaint));
                    }
                    (..300, ..) => {
                        ("gave no chat completion", "check --base-url, and that no proxy blocks it")
                    }
                    (300..400, ..) => ("answered with a redirect, which is not followed", "check --base-url"),
                    (401 | 403, ..) => ("refused the key", "check AFFIANT_API_KEY"),
                    (404, ..) => {
                        ("has no such model or path", "check --model, and that --base-url ends in /v1")
                    }
                    (402 | 429, ..) => ("says that the account's quota is used up", "check the account"),
                    _ => ("refused the request", "check the model's limits, and --max-tokens"),
                };
            return Err(self.failed(&format!("{state} ({}); {advice}", response.summary())));
        }
    }
}
