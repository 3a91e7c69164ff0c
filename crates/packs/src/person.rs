//! People's names: finding them in a value, and telling whether two spellings are one person.

use crate::text::{Text, words};

const TITLES: [&str; 13] =
    ["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "professor", "rev", "revd", "sir", "dame", "master"];
const PARTICLES: [&str; 12] = ["de", "van", "der", "den", "von", "da", "di", "del", "la", "le", "al", "bin"];
const NOT_NAMES: &str = include_str!("../vocabulary/not-names.txt");

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Person {
    /// In natural order, without a title.
    pub(crate) name: String,
    pub(crate) title: Option<&'static str>,
    pub(crate) text: Text,
}

fn title(word: &str) -> Option<&'static str> {
    TITLES.into_iter().find(|title| title.eq_ignore_ascii_case(word.trim_matches(['.', ',', '(', ')'])))
}

fn is_name_word(word: &str) -> bool {
    let bare = word.trim_end_matches([',', '.']);
    let is_spelled = bare.chars().all(|c| c.is_alphabetic() || "-'’.".contains(c))
        && !bare.ends_with("'s")
        && !bare.ends_with("’s");
    let is_common = || NOT_NAMES.split_whitespace().any(|common| common.eq_ignore_ascii_case(bare));
    PARTICLES.contains(&bare) || (is_spelled && bare.starts_with(char::is_uppercase) && !is_common())
}

/// The name that a text opens with, and how many bytes it takes.
fn opening(text: &Text) -> Option<(Person, usize)> {
    let (mut given, mut surname, mut honorific, mut end): (Vec<&str>, Vec<&str>, _, _) =
        (Vec::new(), Vec::new(), None, 0);
    for word in text.string.split(' ') {
        let bare = word.trim_end_matches([',', ';', ':']);
        let is_initial = bare.trim_end_matches('.').split('.').all(|part| part.chars().count() == 1);
        match title(bare) {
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
        } else if bare != word || (word.ends_with('.') && !is_initial && title(bare).is_none()) {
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
            let found = opening(&rest).filter(|_| may_start || title(word).is_some());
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

    /// How well two names agree: 0 if they can't be one person's, and more for a surer match.
    pub(crate) fn likeness(&self, other: &Self) -> u8 {
        let parts = |person: &Self| {
            words(&person.name.replace(['-', '\'', '’'], ""))
                .split(' ')
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let (one, two) = (parts(self), parts(other));
        let is_man = |person: &Self| {
            person.title.filter(|it| ["mr", "mrs", "ms", "miss"].contains(it)).map(|it| it == "mr")
        };
        let fits = |a: &String, b: &String| a.starts_with(b.as_str()) || b.starts_with(a.as_str());
        let is_reordered = one.len() == two.len() && one.iter().all(|part| two.contains(part));
        let has_other_middle = one.len() > 2 && two.len() > 2 && !fits(&one[1], &two[1]);
        match is_man(self).zip(is_man(other)) {
            Some((a, b)) if a != b => 0,
            _ if is_reordered => 4,
            _ if one.last() != two.last() || !fits(&one[0], &two[0]) || has_other_middle => 0,
            _ if one[0] == two[0] && one[0].len() > 1 => 3,
            Some(_) => 2,
            None => 1,
        }
    }
}
