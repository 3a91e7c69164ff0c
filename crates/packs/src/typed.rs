//! One document of a pack, with its type and what it says.

use affiant_core::date::{Date, DateOrder};
use affiant_document::Document;
use affiant_layout::rows::Row;

use crate::read::Reading;
use crate::schema::Rules;

/// One document: a file, or some of its pages.
pub(crate) struct TypedDocument<'a> {
    pub(crate) input: usize,
    /// Its place among the inputs that could be read, by which a model's session knows it.
    pub(crate) index: usize,
    pub(crate) document: &'a Document,
    pub(crate) rows: Vec<Row>,
    pub(crate) order: Option<DateOrder>,
    pub(crate) kind: usize,
    pub(crate) reading: Reading,
}

impl TypedDocument<'_> {
    pub(crate) fn text(&self, field: usize) -> Option<&str> {
        self.reading.best(field, None)?.read.value.as_str()
    }

    pub(crate) fn issued(&self, rules: &Rules) -> Option<Date> {
        self.text(rules.issued?)?.get(..10)?.parse().ok()
    }

    /// Whether nothing shows which of two documents of one type is the later.
    pub(crate) fn is_level_with(&self, other: &Self, rules: &Rules) -> bool {
        let differ = |one: Option<Date>, other: Option<Date>| one.zip(other).is_some_and(|it| it.0 != it.1);
        let (issued, since) = (|it: &Self| it.issued(rules), |it: &Self| it.reading.in_force_from);
        self.kind == other.kind
            && !differ(issued(self), issued(other))
            && !(issued(self) == issued(other) && differ(since(self), since(other)))
    }

    pub(crate) fn file(&self) -> &str {
        self.document.source.file()
    }
}
