//! The classes of mistake, and the six families that they roll up into.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::record::Object;

/// The six kinds of mistake. They have different causes, so they are never added together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// The document says it, and the reading does not.
    Omission,
    /// The reading says it, and the document does not.
    Hallucination,
    /// The span is too long or too short.
    Boundary,
    /// The right words are in the wrong field or have the wrong label.
    WrongField,
    /// The value is well formed and is not the right one.
    WrongValue,
    /// There are too few records, or too many of one.
    MergedOrDropped,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 6] = [
        Self::Omission,
        Self::Hallucination,
        Self::Boundary,
        Self::WrongField,
        Self::WrongValue,
        Self::MergedOrDropped,
    ];

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Omission => "omission",
            Self::Hallucination => "hallucination",
            Self::Boundary => "boundary",
            Self::WrongField => "wrong field or label",
            Self::WrongValue => "valid but wrong value",
            Self::MergedOrDropped => "records merged or dropped",
        }
    }
}

/// How much a mistake matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A later check would pass over a hole.
    Critical,
    /// A later check would look for the wrong thing.
    High,
    /// A value is wrong or lost.
    Medium,
    /// A person is asked to look, or to ask again.
    Low,
}

impl Severity {
    /// Every severity, the worst first.
    pub const ALL: [Self; 4] = [Self::Critical, Self::High, Self::Medium, Self::Low];

    /// Its name in keys and reports.
    pub fn title(self) -> &'static str {
        ["critical", "high", "medium", "low"][self as usize]
    }
}

impl FromStr for Severity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|severity| severity.title().eq_ignore_ascii_case(text));
        known.ok_or_else(|| format!("`{text}` is an unknown `severity`; use critical, high, medium or low"))
    }
}

macro_rules! classes {
    ($($class:ident: $family:ident, $severity:ident, $title:literal;)*) => {
        /// What went wrong, in the order in which the classes are tried.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Class {
            $(#[doc = $title] $class,)*
        }

        impl Class {
            pub(crate) fn family(self) -> Family {
                match self { $(Self::$class => Family::$family,)* }
            }

            pub(crate) fn severity(self) -> Severity {
                match self { $(Self::$class => Severity::$severity,)* }
            }

            /// What happened, for people.
            pub fn title(self) -> &'static str {
                match self { $(Self::$class => $title,)* }
            }
        }
    };
}

classes! {
    Unread: Omission, High, "the document was not read";
    ValueInWrongField: WrongField, Medium, "a value is in the wrong field";
    ValueOmitted: Omission, Medium, "a value is left out";
    ValueInvented: Hallucination, High, "a value is given where there is none";
    WrongValue: WrongValue, Medium, "a value is wrong";
    RecordsMerged: MergedOrDropped, Critical, "several records are read as one";
    RecordSplit: MergedOrDropped, High, "one record is read as several";
    WrongLabel: WrongField, High, "a record has the wrong label";
    SpanTooLong: Boundary, High, "words are added to a name or value";
    SpanTooShort: Boundary, High, "a name or value is cut short";
    SilenceAsNil: Hallucination, Critical, "a silence is read as a nil";
    ItemAsNil: Hallucination, Critical, "an item is read as a nil";
    NilAsSilence: Omission, Low, "a nil is read as a silence";
    ItemAsSilence: Omission, Critical, "an item is read as a silence";
    NotMadeOut: Omission, Low, "an answer is not made out";
    NameInvented: Hallucination, High, "a name is not in the document";
    WrongName: WrongValue, High, "a name is wrong";
    RecordDropped: MergedOrDropped, Critical, "a record is dropped";
    RecordRepeated: MergedOrDropped, Medium, "a record is given twice";
    RecordInvented: Hallucination, High, "a record is given where there is none";
    SectionOmitted: Omission, Medium, "a nil or a silence has no row";
}

/// One mistake on one document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// What went wrong.
    pub class: Class,
    /// The class's family.
    pub family: Family,
    /// The case's severity if the key gives one, else the class's.
    pub severity: Severity,
    /// Whether the reader had marked the row for checking.
    pub doubted: bool,
    /// The fields that differ, where one record stands against one.
    pub fields: Vec<String>,
    /// The key's records.
    pub want: Vec<Object>,
    /// The reading's records.
    pub got: Vec<Object>,
    /// Where the reading's evidence stands in the text.
    pub spans: Vec<[usize; 2]>,
}

impl Mistake {
    /// The mistake on one line.
    pub fn summary(&self) -> String {
        let side = |records: &[Object]| {
            let values = |record: &Object| {
                let shown =
                    record.iter().filter(|(field, _)| self.fields.is_empty() || self.fields.contains(field));
                shown.filter_map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" ")
            };
            let text = records.iter().map(values).collect::<Vec<_>>().join(" + ");
            if text.is_empty() { "nothing".to_owned() } else { format!("\"{text}\"") }
        };
        match self.class {
            Class::Unread => self.class.title().to_owned(),
            class => format!("{}: {} for {}", class.title(), side(&self.got), side(&self.want)),
        }
    }
}
