//! Errors and warnings, as data.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::evidence::{Cited, Evidence};

/// Why an input could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The file could not be opened.
    Io,
    /// The file holds nothing.
    Empty,
    /// The file is damaged.
    Corrupt,
    /// The file needs a password.
    PasswordProtected,
    /// The file is pictures of pages, with no text.
    NoText,
    /// The file is of a type that affiant does not read.
    UnsupportedFormat,
    /// The file is past one of the documented limits.
    LimitExceeded,
    /// The process that was parsing the file crashed or was killed.
    Crashed,
    /// The document is not a declaration of interests.
    NotADeclaration,
    /// A profile could not be found or has a mistake.
    InvalidProfile,
    /// The model that finds names could not be had, so nothing was masked or sent.
    MaskingUnavailable,
    /// A language model's endpoint could not be reached, or would not take the request.
    Endpoint,
    /// The model's reply was cut off at the token limit.
    ModelCutOff,
    /// The model refused to answer.
    ModelRefused,
    /// The model's reply did not fit its schema.
    ModelReply,
    /// A pack's schema could not be found or has a mistake.
    InvalidSchema,
    /// A pack lacks the documents that its record comes from.
    IncompletePack,
    /// A pack's documents are about more than one thing.
    MixedPack,
    /// The document is not a company's annual or quarterly report.
    NotAFiling,
    /// A catalogue of measures has a mistake.
    InvalidMeasures,
    /// A reviewer set the document aside in a register.
    SetAside,
    /// affiant itself failed on this input.
    Internal,
}

impl ErrorCode {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::Empty => "empty",
            Self::Corrupt => "corrupt",
            Self::PasswordProtected => "password_protected",
            Self::NoText => "no_text",
            Self::UnsupportedFormat => "unsupported_format",
            Self::LimitExceeded => "limit_exceeded",
            Self::Crashed => "crashed",
            Self::NotADeclaration => "not_a_declaration",
            Self::InvalidProfile => "invalid_profile",
            Self::MaskingUnavailable => "masking_unavailable",
            Self::Endpoint => "endpoint",
            Self::ModelCutOff => "model_cut_off",
            Self::ModelRefused => "model_refused",
            Self::ModelReply => "model_reply",
            Self::InvalidSchema => "invalid_schema",
            Self::IncompletePack => "incomplete_pack",
            Self::MixedPack => "mixed_pack",
            Self::NotAFiling => "not_a_filing",
            Self::InvalidMeasures => "invalid_measures",
            Self::SetAside => "set_aside",
            Self::Internal => "internal",
        }
    }
}

/// An input that could not be read. The message names the cause and what to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    code: ErrorCode,
    message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// The kind of failure.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The cause and what to do about it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Something about a reading that a person should know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    code: String,
    message: String,
    evidence: Vec<Evidence>,
}

impl Warning {
    #[doc(hidden)]
    pub fn new(code: &str, message: impl Into<String>, cited: Option<Cited>) -> Self {
        let evidence = cited.map(|cited| cited.to_vec()).unwrap_or_default();
        Self { code: code.to_owned(), message: message.into(), evidence }
    }

    /// A stable name for the kind of warning, such as `remark`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// What happened, quoting the document where that helps.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The text that the warning is about, if any.
    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }
}
