//! The shape of an answer. One description gives the JSON Schema, the prompt's words and the local check.

use serde_json::{Map, Value, json};

/// A reply that is wrong in more ways than this is not helped by hearing them all.
const MOST_FAULTS: usize = 5;

/// A type that every endpoint's strict mode can express.
#[derive(Debug, Clone, PartialEq)]
pub enum Schema {
    /// Any string.
    Text,
    /// One of these strings.
    Choice(Vec<String>),
    /// This, or null.
    Nullable(Box<Schema>),
    /// Any number of these.
    List(Box<Schema>),
    /// Exactly these fields, in this order.
    Object(Vec<Field>),
}

/// A field of an object.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// Its key.
    pub name: String,
    /// What the prompt says of it.
    pub about: String,
    /// Its type.
    pub schema: Schema,
}

impl Schema {
    /// One of some names.
    pub fn choice<T: ToString>(names: impl IntoIterator<Item = T>) -> Self {
        Self::Choice(names.into_iter().map(|name| name.to_string()).collect())
    }

    /// This, or null.
    #[must_use]
    pub fn or_null(self) -> Self {
        Self::Nullable(Box::new(self))
    }

    /// A list of this.
    #[must_use]
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// A field of this type.
    pub fn named(self, name: &str, about: impl Into<String>) -> Field {
        Field { name: name.to_owned(), about: about.into(), schema: self }
    }

    /// As JSON Schema: inline, with every property required and no other allowed.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::Choice(names) => json!({"type": "string", "enum": names}),
            Self::Nullable(inner) => json!({"anyOf": [inner.to_json(), {"type": "null"}]}),
            Self::List(item) => json!({"type": "array", "items": item.to_json()}),
            Self::Object(fields) => json!({
                "type": "object",
                "properties": fields.iter().map(|it| (it.name.clone(), it.schema.to_json())).collect::<Map<_, _>>(),
                "required": fields.iter().map(|field| &field.name).collect::<Vec<_>>(),
                "additionalProperties": false,
            }),
        }
    }

    /// A line for each field, since some endpoints enforce a schema without showing it to the model.
    pub fn describe(&self) -> String {
        match self {
            Self::Text | Self::Choice(_) => String::new(),
            Self::Nullable(inner) | Self::List(inner) => inner.describe(),
            Self::Object(fields) => {
                let lines = |Field { name, about, schema }: &Field| {
                    let inner: String = schema.describe().lines().map(|line| format!("  {line}\n")).collect();
                    format!("- {name}: {about}\n{inner}")
                };
                fields.iter().map(lines).collect()
            }
        }
    }

    /// The value in exactly this shape, or its faults. Endpoints with no strict mode leave out nulls, add
    /// fields and write figures as numbers, and those are forgiven.
    pub fn check(&self, value: Value) -> Result<Value, Vec<String>> {
        let mut faults = Vec::new();
        let value = self.conform(value, "reply", &mut faults);
        faults.truncate(MOST_FAULTS);
        if faults.is_empty() { Ok(value) } else { Err(faults) }
    }

    fn conform(&self, value: Value, path: &str, faults: &mut Vec<String>) -> Value {
        let expected = match (self, value) {
            (Self::Nullable(_), Value::Null) => return Value::Null,
            (Self::Nullable(inner), value) => return inner.conform(value, path, faults),
            (Self::Text, Value::String(text)) => return text.into(),
            (Self::Text, Value::Number(number)) => return number.to_string().into(),
            (Self::Text, _) => "a string".to_owned(),
            (Self::Choice(names), value) => {
                match names.iter().find(|name| value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name)))
                {
                    Some(name) => return name.as_str().into(),
                    None => format!("one of {}", names.join(", ")),
                }
            }
            (Self::List(item), Value::Array(items)) => {
                let each = |(at, value)| item.conform(value, &format!("{path}[{at}]"), faults);
                return items.into_iter().enumerate().map(each).collect();
            }
            (Self::List(_), _) => "a list".to_owned(),
            (Self::Object(fields), Value::Object(mut given)) => {
                let each = |Field { name, schema, .. }: &Field| {
                    let value = given.remove(name).unwrap_or_default();
                    (name.clone(), schema.conform(value, &format!("{path}.{name}"), faults))
                };
                return Value::Object(fields.iter().map(each).collect());
            }
            (Self::Object(_), _) => "an object".to_owned(),
        };
        faults.push(format!("{path} must be {expected}"));
        Value::Null
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schema() -> Schema {
        let row = vec![
            Schema::choice(["a", "b"]).named("kind", "a or b"),
            Schema::Text.or_null().named("sum", "a figure"),
        ];
        Schema::Object(vec![Schema::Object(row).list().named("rows", "the rows")])
    }

    #[test]
    fn a_loose_answer_is_put_in_shape() {
        let loose = json!({"rows": [{"kind": "A", "sum": 12.5, "note": "x"}, {"kind": "b"}]});
        assert_eq!(
            schema().check(loose),
            Ok(json!({"rows": [{"kind": "a", "sum": "12.5"}, {"kind": "b", "sum": null}]}))
        );
    }

    #[test]
    fn each_fault_is_named_by_its_path() {
        let faults = schema().check(json!({"rows": [{"kind": "c", "sum": []}]})).unwrap_err();
        assert_eq!(faults, ["reply.rows[0].kind must be one of a, b", "reply.rows[0].sum must be a string"]);
        assert_eq!(schema().check(json!({})).unwrap_err(), ["reply.rows must be a list"]);
    }

    #[test]
    fn the_prompt_describes_every_field() {
        assert_eq!(schema().describe(), "- rows: the rows\n  - kind: a or b\n  - sum: a figure\n");
    }
}
