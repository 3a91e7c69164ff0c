//! What an item says, and the one way between its type and the named fields that a review sets.

use affiant_core::date::Date;
use affiant_core::{Evidence, Outcome};
use affiant_declarations::{AboutData, DeclarationData, RowData};
use affiant_packs::FieldResult;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::fault::Result;

/// Who made a declaration, when, and for what period.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Particulars {
    /// Their name.
    pub declarant: Option<String>,
    /// The day of signing.
    pub declared_on: Option<Date>,
    /// The rest.
    #[serde(flatten)]
    pub about: AboutData,
    /// Where they are written.
    pub evidence: Vec<Evidence>,
}

impl From<&DeclarationData> for Particulars {
    fn from(it: &DeclarationData) -> Self {
        Self {
            declarant: it.declarant.clone(),
            declared_on: it.declared_on,
            about: it.about.clone(),
            evidence: it.about_evidence.values().flatten().cloned().collect(),
        }
    }
}

/// What an item says. Its JSON is that of the value alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ItemValue {
    /// A declaration's row.
    Row(Box<RowData>),
    /// A pack's field.
    Field(FieldResult),
    /// A declaration's particulars.
    Particulars(Particulars),
}

impl ItemValue {
    /// The row, if it is one.
    pub fn row(&self) -> Option<&RowData> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    /// The pack's field, if it is one.
    pub fn field(&self) -> Option<&FieldResult> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    /// The particulars, if it is those.
    pub fn particulars(&self) -> Option<&Particulars> {
        if let Self::Particulars(particulars) = self { Some(particulars) } else { None }
    }

    /// What a row or a field records.
    pub fn outcome(&self) -> Option<Outcome> {
        self.row().map(|it| it.outcome).or(self.field().map(|it| it.outcome))
    }

    /// Why a row or a field is ambiguous or not stated.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Row(row) => row.reason.as_deref(),
            Self::Field(field) => field.reason.map(|it| it.as_str()),
            Self::Particulars(_) => None,
        }
    }

    /// Whether something is written for it that could not be made out.
    pub fn is_unread(&self) -> bool {
        matches!(self.reason(), Some("unparsed" | "unreadable"))
    }

    /// What the reader had to guess at.
    pub fn doubts(&self) -> &[String] {
        match self {
            Self::Row(row) => &row.doubts,
            Self::Field(field) => &field.doubts,
            Self::Particulars(_) => &[],
        }
    }

    /// Where it is written.
    pub fn evidence(&self) -> &[Evidence] {
        match self {
            Self::Row(row) => &row.evidence,
            Self::Field(field) => &field.evidence,
            Self::Particulars(particulars) => &particulars.evidence,
        }
    }

    pub(crate) fn evidence_mut(&mut self) -> &mut Vec<Evidence> {
        match self {
            Self::Row(row) => &mut row.evidence,
            Self::Field(field) => &mut field.evidence,
            Self::Particulars(particulars) => &mut particulars.evidence,
        }
    }

    /// Its fields by the names that a review gives them.
    pub fn named(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("each variant is an object"),
        }
    }

    /// The row or the pack's field that a review adds.
    pub(crate) fn from_named(fields: &Map<String, Value>) -> Result<Self> {
        Ok(match fields.contains_key("section") {
            true => Self::Row(Deserialize::deserialize(fields)?),
            false => Self::Field(Deserialize::deserialize(fields)?),
        })
    }

    /// The same with other values for some named fields, such as those of a [`Mark::was`](crate::Mark::was).
    pub fn patched(&self, patch: &Map<String, Value>) -> Result<Self> {
        let mut fields = self.named();
        fields.extend(patch.clone());
        Ok(match self {
            Self::Row(_) => Self::Row(Deserialize::deserialize(fields)?),
            Self::Field(_) => Self::Field(Deserialize::deserialize(fields)?),
            Self::Particulars(_) => Self::Particulars(Deserialize::deserialize(fields)?),
        })
    }
}
