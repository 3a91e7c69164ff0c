//! A request's body, in the dialect that an endpoint turns out to speak.

use affiant_grounding::Task;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Output {
    #[default]
    Schema,
    AnyJson,
    Free,
}

/// The default suits most endpoints. Ollama ignores the newer name of the token limit without a word, and
/// OpenAI says when it wants that name, so the older one is tried first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    newer_limit: bool,
    no_temperature: bool,
    output: Output,
}

impl Dialect {
    /// The dialect to try after a 400 with this message, if the message asks for one.
    pub(crate) fn after(self, complaint: &str) -> Option<Self> {
        let names = |words: &[&str]| words.iter().any(|word| complaint.to_lowercase().contains(word));
        match self.output {
            _ if !self.newer_limit && names(&["max_completion_tokens"]) => {
                Some(Self { newer_limit: true, ..self })
            }
            _ if !self.no_temperature && names(&["temperature"]) => {
                Some(Self { no_temperature: true, ..self })
            }
            _ if !names(&["response_format", "response format", "json_schema", "json_object"]) => None,
            Output::Schema => Some(Self { output: Output::AnyJson, ..self }),
            Output::AnyJson => Some(Self { output: Output::Free, ..self }),
            Output::Free => None,
        }
    }

    /// What two threads have each learnt.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            newer_limit: self.newer_limit || other.newer_limit,
            no_temperature: self.no_temperature || other.no_temperature,
            output: self.output.max(other.output),
        }
    }

    /// `limit` is the most tokens in the reply. Without one, a server gives it what is left of its context.
    pub(crate) fn body(
        self,
        endpoint: &Endpoint,
        task: &Task,
        messages: &[Value],
        limit: Option<u32>,
    ) -> Value {
        let mut body = json!({"model": endpoint.model, "messages": messages});
        if let Some(limit) = limit {
            body[if self.newer_limit { "max_completion_tokens" } else { "max_tokens" }] = limit.into();
        }
        if !self.no_temperature {
            body["temperature"] = 0.into();
        }
        if let Some(effort) = &endpoint.reasoning_effort {
            body["reasoning_effort"] = effort.as_str().into();
        }
        let mut schema = json!({"name": task.name, "strict": true, "schema": task.schema.to_json()});
        if let Some((most, fields)) = endpoint.max_rows.zip(schema["schema"]["properties"].as_object_mut()) {
            fields
                .values_mut()
                .filter(|it| it["type"] == "array")
                .for_each(|list| list["maxItems"] = most.into());
        }
        match self.output {
            Output::Schema => body["response_format"] = json!({"type": "json_schema", "json_schema": schema}),
            Output::AnyJson => body["response_format"] = json!({"type": "json_object"}),
            Output::Free => {}
        }
        body
    }
}

pub(crate) fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

/// The messages of a task's first request.
pub(crate) fn opening(task: &Task, content: &str) -> Vec<Value> {
    vec![message("system", &task.instructions), message("user", content)]
}
