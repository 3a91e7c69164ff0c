//! People's names: their titles, and whether two spellings can be one person's.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::name::plain_words;

/// The lists of `vocabulary/people.toml`, which says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct People {
    male_titles: Words,
    female_titles: Words,
    other_titles: Words,
    surnames: Words,
    generations: Words,
    honours: Words,
    particles: Words,
    short_forms: String,
}

#[derive(Deserialize)]
#[serde(from = "String")]
struct Words(HashSet<String>);

impl From<String> for Words {
    fn from(list: String) -> Self {
        Self(list.split_whitespace().map(str::to_owned).collect())
    }
}

static PEOPLE: LazyLock<People> =
    LazyLock::new(|| toml::from_str(include_str!("../vocabulary/people.toml")).expect("the file is valid"));

/// Whom a title is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sex {
    /// As "Mr" is.
    Male,
    /// As "Mrs" is.
    Female,
}

/// A title before a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Title {
    /// Whom it is for, unless it is for anyone.
    pub sex: Option<Sex>,
    /// Whether it is a surname too, as "Lord" is.
    pub is_surname: bool,
}

/// The title that a word in lower case is.
pub fn title(word: &str) -> Option<Title> {
    let sex = match () {
        () if PEOPLE.male_titles.0.contains(word) => Some(Sex::Male),
        () if PEOPLE.female_titles.0.contains(word) => Some(Sex::Female),
        () if PEOPLE.other_titles.0.contains(word) => None,
        () => return None,
    };
    Some(Title { sex, is_surname: PEOPLE.surnames.0.contains(word) })
}

/// Every title, in lower case.
pub fn titles() -> impl Iterator<Item = &'static str> {
    [&PEOPLE.male_titles, &PEOPLE.female_titles, &PEOPLE.other_titles]
        .into_iter()
        .flat_map(|it| it.0.iter().map(String::as_str))
}

/// Whether a word stands inside a name without a capital, as "van" does.
pub fn is_particle(word: &str) -> bool {
    PEOPLE.particles.0.contains(word)
}

/// Whether a word in lower case is such as "jr".
pub fn is_generation(word: &str) -> bool {
    PEOPLE.generations.0.contains(word)
}

/// Whether a word is one letter.
pub fn is_initial(word: &str) -> bool {
    word.chars().count() == 1
}

fn abbreviates(short: &str, long: &str) -> bool {
    short == long || (is_initial(short) && long.starts_with(short))
}

/// How well two names agree, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// They can't be one person's.
    None,
    /// One given name is an initial or the start of the other.
    Shortened,
    /// The same, and their titles are for one sex.
    Titled,
    /// The first and last names agree.
    Ends,
    /// They have the same words.
    Same,
}

/// A person's name, whatever its case, accents and punctuation.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    /// Given names or initials, then the surname.
    words: Vec<String>,
    /// Whom its title is for.
    pub sex: Option<Sex>,
    /// Such as "jr".
    pub generation: Option<String>,
}

impl Name {
    /// A name without its title. "OKAFOR, James" has its surname first.
    pub fn untitled(written: &str, sex: Option<Sex>) -> Self {
        let (first, rest) = written.split_once(',').unwrap_or(("", written));
        Self::of([plain_words(rest), plain_words(first)].concat(), sex)
    }

    /// A name as it is signed or listed, with any titles and honours.
    pub fn parse(written: &str) -> Self {
        let mut sex = None;
        let bare = |part: &str| {
            let mut words = plain_words(part);
            while let Some(found) = words.first().and_then(|it| title(it)) {
                if found.is_surname && words.len() == 1 {
                    break;
                }
                sex = sex.or(found.sex);
                words.remove(0);
            }
            words.retain(|it| !PEOPLE.honours.0.contains(it) && title(it).is_none_or(|it| it.is_surname));
            words
        };
        let mut parts: Vec<Vec<String>> = written.split(',').map(bare).filter(|it| !it.is_empty()).collect();
        // "Ada Quill, Treasurer" has no surname first.
        if parts.len() > 1 && parts[0].iter().filter(|it| !is_particle(it)).count() == 1 {
            parts.swap(0, 1);
        }
        Self::of(parts.concat(), sex)
    }

    fn of(words: Vec<String>, sex: Option<Sex>) -> Self {
        let (generations, words): (Vec<_>, Vec<_>) = words.into_iter().partition(|it| is_generation(it));
        Self { words, sex, generation: generations.into_iter().next() }
    }

    /// Its given names or initials, and then its surname.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// What its spellings share.
    pub fn key(&self) -> String {
        self.words().chain(self.generation.as_deref()).collect::<Vec<_>>().join(" ")
    }

    /// Whether these words could be a way of writing the other's, with parts left out or cut to initials.
    pub fn spells(&self, full: &Name) -> bool {
        let in_order = |short: &[String], long: &[String]| {
            let mut long = long.iter();
            short.iter().all(|short| long.any(|long| abbreviates(short, long)))
        };
        match (&self.words[..], &full.words[..]) {
            ([only], [first, .., last] | [first @ last]) => {
                only == last || (only == first && self.sex.is_none())
            }
            ([first, middle @ .., last], [full_first, full_middle @ .., full_last]) => {
                let is_same_order = abbreviates(first, full_first)
                    && abbreviates(last, full_last)
                    && !is_initial(last)
                    && (in_order(middle, full_middle) || full_middle.is_empty());
                let is_surname_first =
                    first == full_last && middle.is_empty() && abbreviates(last, full_first);
                // A surname of several words, alone.
                is_same_order || is_surname_first || full.words.ends_with(&self.words)
            }
            _ => false,
        }
    }

    /// How well two full names agree.
    pub fn likeness(&self, other: &Self) -> Likeness {
        let (one, two) = (&self.words, &other.words);
        let fits = |a: &String, b: &String| a.starts_with(b.as_str()) || b.starts_with(a.as_str());
        let is_reordered = one.len() == two.len() && one.iter().all(|part| two.contains(part));
        let has_other_middle = one.len() > 2 && two.len() > 2 && !fits(&one[1], &two[1]);
        let is_other_generation =
            self.generation.as_ref().zip(other.generation.as_ref()).is_some_and(|(a, b)| a[..1] != b[..1]);
        match self.sex.zip(other.sex) {
            _ if one.is_empty() || two.is_empty() || is_other_generation => Likeness::None,
            Some((a, b)) if a != b => Likeness::None,
            _ if is_reordered => Likeness::Same,
            _ if one.last() != two.last() || !fits(&one[0], &two[0]) || has_other_middle => Likeness::None,
            _ if one[0] == two[0] && !is_initial(&one[0]) => Likeness::Ends,
            Some(_) => Likeness::Titled,
            None => Likeness::Shortened,
        }
    }

    /// Whether one given name is the other, or a usual short form of it, as "Bob" is of "Robert".
    pub fn shares_given_name(&self, other: &Self) -> bool {
        let Some((a, b)) = self.words().next().zip(other.words().next()) else { return false };
        let has_both = |line: &str| [a, b].iter().all(|name| line.split(' ').any(|it| it == *name));
        a.starts_with(b) || b.starts_with(a) || PEOPLE.short_forms.lines().any(has_both)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for name in ["Dr Zoë Quill", "QUILL, Zoe", "Zoe  Quill MP", "Quill, Cllr Mrs Zoe", "Zoe Quill, OBE"]
        {
            assert_eq!(Name::parse(name).key(), "zoe quill", "{name}");
        }
        assert_eq!(Name::parse("van der Tarn, Ada").key(), "ada van der tarn");
    }

    #[test]
    fn a_title_that_is_a_surname_counts_only_before_a_name() {
        let keys = ["Ada Lord", "LORD, Ada", "Lord Quill", "Mrs Judge"].map(|it| Name::parse(it).key());
        assert_eq!(keys, ["ada lord", "ada lord", "quill", "judge"]);
    }

    #[test]
    fn likeness_falls_as_less_agrees() {
        let to_zoe = |name| Name::parse(name).likeness(&Name::parse("Ms Zoe Mary Quill"));
        let names =
            ["Quill Zoe Mary", "Zoe Quill", "Mrs Z Quill", "Z. M. Quill", "Mr Z Quill", "Zoe Ann Quill", ""];
        use Likeness::*;
        assert_eq!(names.map(to_zoe), [Same, Ends, Titled, Shortened, None, None, None]);
    }

    #[test]
    fn a_short_form_is_its_given_name() {
        let shares = |name| Name::parse(name).shares_given_name(&Name::parse("Robert Quill"));
        assert_eq!(["Bob Quill", "Rob Vale", "Bill Quill"].map(shares), [true, true, false]);
    }
}
