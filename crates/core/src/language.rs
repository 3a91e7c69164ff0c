//! The languages that affiant has words for. Each is one file in `languages`, named by its ISO 639-1 code.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::date::DateOrder;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));
/// A text's language is told from this many bytes.
const SAMPLE: usize = 3000;
/// A text with this many common English words is English, whatever else it has.
const SURELY_ENGLISH: usize = 12;

static ENGLISH: LazyLock<Language> = LazyLock::new(|| {
    FILES.iter().find(|it| it.0 == "en").map(Language::parse).expect("there is a file for English")
});
static OTHERS: LazyLock<Vec<Language>> =
    LazyLock::new(|| FILES.iter().filter(|it| it.0 != "en").map(Language::parse).collect());

/// A language, as its file describes it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Its ISO 639-1 code.
    #[serde(skip)]
    pub code: &'static str,
    /// Its name in English.
    pub name: String,
    /// The name of tesseract's data for it.
    pub ocr: String,
    /// The order of day and month, if all who write it agree.
    pub date_order: Option<DateOrder>,
    /// Whether a comma is its decimal mark, so that "1.250" is over a thousand.
    pub decimal_comma: bool,
    /// Whether only the first word of a body's name need have a capital.
    pub lower_case_names: bool,
    /// Whether every noun has a capital, so that one says little.
    pub capitalised_nouns: bool,
    /// What may be tacked on to a word to make it fit either sex or any number, as in "élu(e)" and "Leiter/in".
    pub endings: String,
    /// For each English wording that the readers know, those that mean the same, parted by commas.
    pub words: BTreeMap<String, String>,
    /// The words by which it is recognised.
    #[serde(deserialize_with = "word_set")]
    common: HashSet<String>,
}

fn word_set<'d, D: serde::Deserializer<'d>>(text: D) -> Result<HashSet<String>, D::Error> {
    Ok(String::deserialize(text)?.split_whitespace().map(str::to_owned).collect())
}

impl Language {
    fn parse(&(code, text): &(&'static str, &str)) -> Self {
        Self { code, ..toml::from_str(text).expect("the language files are valid") }
    }

    /// English, which the readers' own vocabulary is in.
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    /// All the others.
    pub fn others() -> &'static [Self] {
        &OTHERS
    }

    /// Whether it is English.
    pub fn is_english(&self) -> bool {
        self.code == "en"
    }

    /// The language of a text; `None` if it is plainly in one that has no file. A few words are taken for English.
    pub fn of(text: &str) -> Option<&'static Self> {
        let sample = text[..text.floor_char_boundary(SAMPLE)].split(|c: char| !c.is_alphabetic());
        let (mut words, mut english, mut plain) = (Vec::new(), 0, 0);
        for word in sample.filter(|it| !it.is_empty()) {
            let lower = word.to_lowercase();
            english += usize::from(ENGLISH.common.contains(&lower));
            if english == SURELY_ENGLISH && words.len() < 16 * SURELY_ENGLISH {
                return Some(&ENGLISH);
            }
            // Names and codes have capitals, and say nothing of the language. Some scripts have no spaces.
            plain += usize::from(lower == word && word.len() > 2) * word.len().div_ceil(20);
            words.push(lower);
        }
        // An initial or a list's letter is no word.
        let count =
            |language: &Self| words.iter().filter(|it| it.len() > 1 && language.common.contains(*it)).count();
        let (best, most) = OTHERS.iter().map(|it| (it, count(it))).max_by_key(|it| it.1)?;
        match () {
            () if (plain >= 30 || plain >= 12 && english == 0 && most <= 2)
                && english.max(most) * 8 < plain =>
            {
                None
            }
            () if most > english && most > 2 => Some(best),
            () => Some(&ENGLISH),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_shows_its_language() {
        let finnish =
            "ilmoitan että minulla on seuraavat sidonnaisuudet sekä tehtävät yhteisöissä ".repeat(5);
        for (text, code) in [
            ("Nom : Ada Quill. Je n'ai aucun intérêt à déclarer.", Some("fr")),
            ("Ich halte keine Anteile an der Tarn GmbH.", Some("de")),
            ("Declaro que no tengo ninguna actividad en otras empresas del sector.", Some("es")),
            ("Il sottoscritto dichiara di non avere incarichi.", Some("it")),
            ("Ik heb geen nevenfuncties bij een stichting.", Some("nl")),
            ("Declaro que não possuo nenhum cargo em empresa.", Some("pt")),
            ("Shares: Banque de la Tarn SA. Directorships: none. Signed", Some("en")),
            ("Ada Quill", Some("en")),
            (&finnish, None),
        ] {
            assert_eq!(Language::of(text).map(|it| it.code), code, "{text}");
        }
    }
}
