//! Adds a user's own measures to the catalogue, and checks that their formulas can be read.

use affiant_core::{Error, ErrorCode};
use toml::Spanned;

use crate::catalogue::{Catalogue, CatalogueFile};
use crate::question;

fn mistake(text: &str, at: usize, what: &str) -> Error {
    Error::new(ErrorCode::InvalidMeasures, format!("line {}: {what}", affiant_core::line_at(text, at)))
}

impl Catalogue {
    /// Adds the measures of a TOML text. One that is known keeps its names, tags and rows, after the new ones.
    pub fn extend(&mut self, text: &str) -> Result<(), Error> {
        let file: CatalogueFile = toml::from_str(text)
            .map_err(|it| mistake(text, it.span().map_or(0, |it| it.start), it.message()))?;
        let formulas: Vec<Spanned<String>> =
            file.measure.values().flat_map(|it| it.formulas.clone()).collect();
        self.merge(file);
        match formulas.iter().find(|formula| question::formula(self, formula.get_ref()).is_none()) {
            Some(it) => Err(mistake(
                text,
                it.span().start,
                "a formula may hold only measures, numbers, + - * /, brackets, `average` and `prior year`",
            )),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_formula_parses_and_every_name_is_its_own_measure() {
        let mut catalogue = Catalogue::default();
        assert_eq!(catalogue.extend(Catalogue::built_in_toml()), Ok(()));
        for (at, measure) in catalogue.measures.iter().enumerate() {
            let words = crate::words::content(&measure.name);
            assert_eq!(catalogue.opening(&words), Some((at, words.len())), "{}", measure.name);
        }
        assert!(catalogue.topics.iter().flat_map(|it| &it.measures).all(|it| catalogue.named(it).is_some()));
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let message = |text| Catalogue::built_in().extend(text).unwrap_err().to_string();
        assert!(
            message("[measure.x]\n\nformulas = [\"revenue / moonbeams\"]").starts_with("line 3: a formula")
        );
        assert!(message("[measure.x]\nunits = 1").starts_with("line 2: unknown field"));
    }
}
