//! People's names: finding them in a value, and telling whether two spellings are one person.

use affiant_core::person::{self, Likeness, Name, Title};
use affiant_layout::Text;

const NOT_NAMES: &str = include_str!("../vocabulary/not-names.txt");

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Person {
    /// In natural order, without a title.
    pub(crate) name: String,
    pub(crate) title: Option<Title>,
    pub(crate) text: Text,
}

fn title(word: &str) -> Option<Title> {
    person::title(&word.trim_matches(['.', ',', '(', ')']).to_lowercase())
}

fn is_name_word(word: &str) -> bool {
    let bare = word.trim_end_matches([',', '.']);
    let is_spelled = bare.chars().all(|c| c.is_alphabetic() || "-'’.".contains(c))
        && !bare.ends_with("'s")
        && !bare.ends_with("’s");
    let is_common = || NOT_NAMES.split_whitespace().any(|common| common.eq_ignore_ascii_case(bare));
    person::is_particle(bare) || (is_spelled && bare.starts_with(char::is_uppercase) && !is_common())
}

/// The name that a text opens with, and how many bytes it takes.
fn opening(text: &Text) -> Option<(Person, usize)> {
    let (mut given, mut surname, mut honorific, mut end): (Vec<&str>, Vec<&str>, _, _) =
        (Vec::new(), Vec::new(), None, 0);
    for word in text.string.split(' ') {
        let bare = word.trim_end_matches([',', ';', ':']);
        let is_initial = bare.trim_end_matches('.').split('.').all(|part| part.chars().count() == 1);
        let opens = given.is_empty() && surname.is_empty() && bare == word && end + word.len() < text.len();
        let titled = title(bare).filter(|it| !it.is_surname || opens && honorific.is_none());
        match titled {
            Some(_) if honorific.is_some() && !given.is_empty() || given.len() > 1 && surname.is_empty() => {
                break;
            }
            Some(found) => honorific = Some(found),
            None if is_name_word(bare) => {
                given.push(if is_initial { bare } else { bare.trim_end_matches('.') })
            }
            None => break,
        }
        end += word.len() + 1;
        // "OKAFOR, James" has its surname first.
        if word.ends_with(',') && given.len() == 1 && surname.is_empty() && honorific.is_none() {
            surname = std::mem::take(&mut given);
        } else if bare != word || (word.ends_with('.') && !is_initial && titled.is_none()) {
            break;
        }
    }
    let name = [given, surname].concat();
    let end = end.saturating_sub(1);
    let printed = text.slice(0..text.string[..end].trim_end_matches(['.', ':']).len());
    ((2..=5).contains(&name.len()) && name.iter().any(|word| word.len() > 2))
        .then(|| (Person { name: name.join(" "), title: honorific, text: printed }, end))
}

impl Person {
    /// The person whose name a text opens with.
    pub(crate) fn opening(text: &Text) -> Option<Self> {
        opening(text).map(|(person, _)| person)
    }

    /// Each person in a list such as "Mr A Quill (policyholder), Mrs B Quill and Cy Vale".
    pub(crate) fn all(text: &Text) -> Vec<Self> {
        let (mut people, mut at, mut may_start, mut has_figures) = (Vec::new(), 0, true, false);
        while at < text.len() {
            let rest = text.after(at);
            let word = rest.string.split(' ').next().unwrap_or_default();
            at = text.len() - text.string[at..].find(word).map_or(0, |offset| text.len() - at - offset);
            let found = opening(&rest).filter(|_| may_start || title(word).is_some_and(|it| !it.is_surname));
            let length = found.as_ref().map_or(word.len(), |(_, length)| *length);
            let taken = &rest.string[..length];
            may_start = taken.ends_with([',', ';', ')'])
                || taken.ends_with(':') && people.is_empty()
                || ["and", "or", "&", "-", "–", "/"].contains(&taken.to_lowercase().as_str())
                || taken.len() <= 3 && taken.ends_with('.');
            // After a date of birth, only a title or a semicolon shows that words with capitals are another name.
            has_figures = !taken.ends_with(';')
                && found.is_none()
                && (has_figures
                    || !people.is_empty()
                        && taken.contains(|c: char| c.is_ascii_digit())
                        && taken.len() > 3
                        && !taken.ends_with([')', '.'])
                        && !taken.ends_with("),"));
            may_start &= !has_figures;
            // What follows a full stop is a proviso.
            if taken.len() > 5
                && taken.ends_with('.')
                && title(taken).is_none()
                && (found.is_some() || !people.is_empty())
            {
                people.extend(found.map(|(person, _)| person));
                break;
            }
            people.extend(found.map(|(person, _)| person));
            at += length.max(1);
        }
        people
    }

    pub(crate) fn likeness(&self, other: &Self) -> Likeness {
        let name = |it: &Self| Name::untitled(&it.name, it.title.and_then(|it| it.sex));
        name(self).likeness(&name(other))
    }
}
