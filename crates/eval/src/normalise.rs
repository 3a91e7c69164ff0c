//! The ways in which two spellings of a value are made equal before they are compared.

use affiant_core::{date, name};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// One way of normalising a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Case,
    Spaces,
    Letters,
    Loosely,
    Entity,
    Number,
    Date,
}

impl Step {
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Case => "letter case is ignored",
            Self::Spaces => "runs of white space are one space",
            Self::Letters => "only letters and digits count",
            Self::Loosely => {
                "a figure exactly; other text by its letters and digits, without an opening article"
            }
            Self::Entity => "as a company name, without punctuation or legal form",
            Self::Number => "as a decimal number",
            Self::Date => "as a date",
        }
    }

    /// The error says what the text should have been.
    pub(crate) fn apply(self, text: &str) -> Result<String, &'static str> {
        Ok(match self {
            Self::Case => text.to_lowercase(),
            Self::Spaces => name::fold_spaces(text),
            Self::Letters => text.chars().filter(|c| c.is_alphanumeric()).collect(),
            Self::Loosely if text.chars().all(|c| c.is_ascii_digit() || c == '.') => text.to_owned(),
            Self::Loosely => {
                let lower = text.to_lowercase();
                Self::Letters.apply(
                    ["a ", "an ", "the "].iter().find_map(|it| lower.strip_prefix(it)).unwrap_or(&lower),
                )?
            }
            Self::Entity => name::entity_norm(text),
            Self::Number => number(text).ok_or("a number such as 1250.5")?,
            Self::Date => match &date::find(text)[..] {
                [found] if found.span.len() == text.len() => found.value.resolve(None),
                _ => None,
            }
            .ok_or("a date that can be read one way only, such as 2025-03-04")?
            .to_string(),
        })
    }
}

/// A comma is a decimal mark unless three digits follow it.
fn number(text: &str) -> Option<String> {
    let bare = text.replace([' ', '\u{A0}', '$', '£', '€', '%'], "");
    let groups = |mark: char, part: &str| part.split(mark).skip(1).all(|group| group.len() == 3);
    let plain = match bare.rsplit_once(',') {
        None => bare.clone(),
        Some(_)
            if groups(',', bare.split('.').next()?)
                && bare.find('.').is_none_or(|at| Some(at) > bare.rfind(',')) =>
        {
            bare.replace(',', "")
        }
        Some((whole, fraction)) if groups('.', whole) => format!("{}.{fraction}", whole.replace('.', "")),
        Some(_) => return None,
    };
    plain.parse::<Decimal>().ok().map(|number| number.normalize().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_as_spreadsheets_save_them() {
        let read = ["1250.50", "£1,250.5", "1.250,50", "1 250,5"].map(|text| Step::Number.apply(text));
        assert!(read.iter().all(|number| number.as_deref() == Ok("1250.5")), "{read:?}");
        assert!(Step::Number.apply("about 5").is_err());
    }

    #[test]
    fn a_date_that_could_be_two_days_is_refused() {
        assert_eq!(Step::Date.apply("17 March 2025").as_deref(), Ok("2025-03-17"));
        assert!(Step::Date.apply("03/04/2025").is_err());
    }
}
