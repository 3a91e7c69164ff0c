//! An invented form with its key.

/// A declaration and the rows that it should give.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Form {
    /// Where the form belongs, relative to `gold.jsonl`, such as `forms/G0001.txt`.
    pub file: String,
    /// The form as printed.
    pub text: String,
    /// The form's line of `gold.jsonl`.
    pub key: serde_json::Value,
}
