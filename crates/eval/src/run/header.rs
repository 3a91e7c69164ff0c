//! What is known of a run when it starts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::score;
use crate::set::golden::Set;

/// The version of the stored records. Later versions must still open this one.
pub(super) const FORMAT: u32 = 1;

/// What did the reading.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    /// `rules`, `model`, `hybrid`, `null`, or `external` for another tool's output.
    pub kind: String,
    /// What reports call it.
    pub name: String,
    /// affiant's version, if it was affiant.
    pub version: Option<String>,
    /// The language model, if there was one.
    pub model: Option<String>,
    /// The hash of its prompts.
    pub prompt_hash: Option<String>,
    /// The flags that change a reading.
    pub settings: BTreeMap<String, String>,
}

impl Reader {
    /// Whether the same input always gives the same reading.
    pub(crate) fn is_deterministic(&self) -> bool {
        matches!(self.kind.as_str(), "rules" | "null")
    }
}

/// What must agree before two runs are compared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guards {
    /// The hash of the documents, the key and the rubric.
    pub data_hash: String,
    /// How many documents.
    pub forms: usize,
    /// How many records the key holds.
    pub records: usize,
    /// The scorer's version.
    pub scorer: u32,
}

/// What is known when a run starts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of the record's format.
    pub format: u32,
    /// The run's name in its store.
    pub id: String,
    /// When it started, in UTC.
    pub started: String,
    /// The key's file.
    pub set: PathBuf,
    /// What did the reading.
    pub reader: Reader,
    /// What must agree for a comparison.
    pub guards: Guards,
    /// The run whose replies were scored again, if this one made no calls.
    pub rescored_from: Option<String>,
}

impl Header {
    /// The header of a run that starts now.
    pub fn new(set: &Set, reader: Reader) -> Self {
        let now = jiff::Timestamp::now();
        let name: String =
            reader.name.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        Self {
            format: FORMAT,
            id: format!("{}-{name}", now.strftime("%Y%m%d-%H%M%S")),
            started: format!("{now:.6}"),
            set: std::path::absolute(&set.key_file).unwrap_or_else(|_| set.key_file.clone()),
            reader,
            guards: Guards {
                data_hash: set.hash(),
                forms: set.cases.len(),
                records: set.records(),
                scorer: score::VERSION,
            },
            rescored_from: None,
        }
    }

    /// When it started, to the minute.
    pub fn when(&self) -> String {
        self.started.chars().take(16).collect::<String>().replace('T', " ")
    }
}
