//! The phrases of the data files, whose words are compared by their stems.

use std::ops::Deref;

use affiant_layout::Wordings;
use serde::Deserialize;

use crate::words;

/// Phrases with commas between them, the likeliest first. Unless `EXACT`, joiners are left out.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Phrases<const EXACT: bool = false>(Wordings);

impl<const EXACT: bool> From<String> for Phrases<EXACT> {
    fn from(text: String) -> Self {
        Self(Wordings::parse(&text, if EXACT { words::all } else { words::content }, words::stem))
    }
}

impl<const EXACT: bool> Deref for Phrases<EXACT> {
    type Target = Wordings;

    fn deref(&self) -> &Wordings {
        &self.0
    }
}

impl<const EXACT: bool> Phrases<EXACT> {
    pub(crate) fn prepend(&mut self, other: Self) {
        self.0.prepend(other.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_has_choices_optional_words_and_gaps() {
        let phrases: Phrases = "[total] cost of sales|revenues, net cash * operations".to_owned().into();
        let rank = |text| phrases.rank(&words::content(text));
        assert_eq!([rank("Cost of revenue"), rank("Net cash used in operations")], [Some(0), Some(1)]);
        assert_eq!(rank("Cost of sales and marketing"), None);
    }
}
