//! What the reader gave for a record, read back from its stored JSON.

use affiant_core::{Error, Warning};
use affiant_declarations::DeclarationData;
use affiant_filings::About;
use affiant_packs::Pack;
use serde::{Deserialize, Serialize};

use crate::fault::Result;
use crate::item::{self, Item};
use crate::kind::Kind;

/// Whose filing a file is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Filing {
    /// The name that the file came under.
    pub source: String,
    /// Which part of the file, where it holds several.
    pub part: Option<String>,
    /// The SHA-256 of the innermost file.
    pub sha256: String,
    /// The company and the year.
    #[serde(flatten)]
    pub about: About,
}

/// Why a file, or a part of one, gave nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The name that the file came under.
    pub source: String,
    /// Which part of the file, where it holds several.
    pub part: Option<String>,
    /// The cause.
    pub error: Error,
}

pub(crate) enum Reading {
    Declaration(Box<DeclarationData>),
    Pack(Box<Pack>),
    Filing(Filing),
    Failure(Failure),
}

impl Reading {
    pub(crate) fn parse(kind: Kind, body: &str) -> Result<Self> {
        Ok(match kind {
            Kind::Declaration => Self::Declaration(serde_json::from_str(body)?),
            Kind::Pack => Self::Pack(serde_json::from_str(body)?),
            Kind::Filing => Self::Filing(serde_json::from_str(body)?),
            Kind::Failure => Self::Failure(serde_json::from_str(body)?),
        })
    }

    pub(crate) fn declaration(&self) -> Option<&DeclarationData> {
        if let Self::Declaration(it) = self { Some(it) } else { None }
    }

    pub(crate) fn error(&self) -> Option<&Error> {
        if let Self::Failure(it) = self { Some(&it.error) } else { None }
    }

    pub(crate) fn source(&self) -> &str {
        match self {
            Self::Declaration(it) => &it.source,
            Self::Pack(it) => &it.source,
            Self::Filing(it) => &it.source,
            Self::Failure(it) => &it.source,
        }
    }

    pub(crate) fn part(&self) -> Option<&str> {
        match self {
            Self::Declaration(it) => it.part.as_deref(),
            Self::Pack(_) => None,
            Self::Filing(it) => it.part.as_deref(),
            Self::Failure(it) => it.part.as_deref(),
        }
    }

    pub(crate) fn warnings(&self) -> &[Warning] {
        match self {
            Self::Declaration(it) => &it.warnings,
            Self::Pack(it) => &it.warnings,
            Self::Filing(_) | Self::Failure(_) => &[],
        }
    }

    /// Its items, with no reviews.
    pub(crate) fn items(&self) -> Vec<Item> {
        match self {
            Self::Declaration(it) => item::of_declaration(it),
            Self::Pack(it) => item::of_pack(it),
            Self::Filing(_) | Self::Failure(_) => Vec::new(),
        }
    }
}
