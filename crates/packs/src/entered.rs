//! Checks a value that a person types for a field.

use affiant_core::name::fold_spaces;
use affiant_core::{SourceText, Span};
use affiant_layout::Text;
use serde_json::Value;

use crate::schema::Schema;
use crate::schema::file::Type;
use crate::value;

/// A typed value, in the form that the reader would give it.
#[derive(Debug, Clone, PartialEq)]
pub struct Entered {
    /// The value.
    pub value: Value,
    /// Whether it says that there is none.
    pub is_nil: bool,
}

impl Schema {
    /// The paths of a list member's fields, with `[]` for the index.
    pub fn member_fields(&self) -> impl Iterator<Item = &str> {
        self.0.fields.iter().map(|field| field.path.as_str()).filter(|path| path.contains("[]"))
    }

    /// The value of some typed words. The error says what the field takes.
    pub fn enter(&self, path: &str, words: &str) -> Result<Entered, String> {
        let general =
            match path.split_once('[').and_then(|(list, rest)| Some((list, rest.split_once(']')?.1))) {
                Some((list, rest)) => format!("{list}[]{rest}"),
                None => path.to_owned(),
            };
        let field = self.0.fields.iter().find(|field| field.path == general);
        let field = field.ok_or_else(|| format!("the schema has no field `{path}`"))?;
        let mut words = fold_spaces(words);
        if field.kind == Type::Moment && words.get(10..11) == Some("T") {
            words.replace_range(10..11, " ");
        }
        let source = SourceText::new(words.clone(), Vec::new(), Vec::new());
        let text = Text::new(&source, &[Span::new(0, words.len())]);
        let read = value::read(field, &text, None).map(|it| Entered { value: it.value, is_nil: it.is_nil });
        let plain = |value: Value| Entered { value, is_nil: false };
        let is_figure = words.chars().all(|c| c.is_ascii_digit() || c == ',');
        let (entered, takes) = match field.kind {
            // The reader's tests tell a value from its neighbours, and a person has done that already.
            Type::Text | Type::Passage | Type::Code | Type::Person => {
                let is_nil = read.is_some_and(|it| it.is_nil);
                ((!words.is_empty()).then(|| Entered { value: words.as_str().into(), is_nil }), "some text")
            }
            Type::Integer if is_figure => {
                (words.replace(',', "").parse::<u64>().ok().map(|it| plain(it.into())), "a whole number")
            }
            Type::Integer => (read.filter(|it| it.is_nil), "a whole number"),
            Type::Boolean => (read, "yes or no"),
            Type::Money => (read, "an amount, such as 250.00"),
            Type::Option => (read, "a price, \"included\" or \"not selected\""),
            Type::Date => (read, "a date, such as 2025-03-17"),
            Type::Moment => (read, "a date, with or without a time, such as 2025-03-17 09:30"),
        };
        entered.ok_or_else(|| format!("`{path}` takes {takes}, and \"{words}\" is not that"))
    }
}
