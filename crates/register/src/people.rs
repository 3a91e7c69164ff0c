//! People, and how their names and ids are compared.

use affiant_core::person::{Likeness, Name};

use crate::clock::now;
use crate::db::{Db, sql};
use crate::fault::Result;

/// A person's name in natural order, without titles, case or accents.
pub(crate) fn name_key(name: &str) -> String {
    Name::parse(name).key()
}

/// An id in capitals and digits, if it has any.
pub(crate) fn id_key(id: &str) -> Option<String> {
    Some(id.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect::<String>())
        .filter(|it| !it.is_empty())
}

/// Whether two name keys could be one person's.
pub(crate) fn could_be_one(one: &str, other: &str) -> bool {
    Name::parse(one).likeness(&Name::parse(other)) > Likeness::None
}

pub(crate) async fn new(db: &mut Db) -> Result<i64> {
    sql!("INSERT INTO people (added_at) VALUES (?) RETURNING id", now()).number(db).await
}

pub(crate) async fn with_roster_id(db: &mut Db, id: &str) -> Result<Option<i64>> {
    Ok(sql!("SELECT person FROM records WHERE roster_id = ? ORDER BY id LIMIT 1", &id_key(id))
        .column(db)
        .await?
        .pop())
}

/// Whether it has digits that are not just a year, as "COI-2025" is everyone's and no one's id.
pub(crate) fn has_number(id: &str) -> bool {
    let is_year = |digits: &str| digits.len() == 4 && ["19", "20"].contains(&&digits[..2]);
    id.split(|c: char| !c.is_ascii_digit()).any(|it| !it.is_empty() && !is_year(it))
}

/// The ids that a declaration could carry: its reference, and the words of its file's name that hold a digit.
pub(crate) fn ids_of(reference: Option<&str>, source: &str, part: Option<&str>) -> Vec<String> {
    let file = part.unwrap_or(source).rsplit(['/', '\\', '>']).next().unwrap_or("");
    let stem = file.rsplit_once('.').map_or(file, |it| it.0);
    let words = stem.split(['_', ' ', '.']).flat_map(|word| std::iter::once(word).chain(word.split('-')));
    let named = words.filter(|it| has_number(it)).filter_map(id_key);
    reference.map(str::to_owned).into_iter().chain(named).take(12).collect()
}

/// Why the declaration `by` can't supersede a record of this person.
pub(crate) async fn why_no_successor(
    db: &mut Db,
    record: i64,
    person: Option<i64>,
    by: i64,
) -> Result<Option<&'static str>> {
    let theirs = sql!("SELECT id, superseded_by FROM records WHERE person = ?", person);
    let theirs: Vec<(i64, Option<i64>)> = theirs.all(db).await?;
    let find = |id: i64| theirs.iter().find(|it| it.0 == id);
    let mut chain = std::iter::successors(Some(by), |&id| find(id)?.1).take(theirs.len() + 1);
    Ok(match () {
        () if find(by).is_none() => {
            Some("only another declaration of the same person can supersede this one; link them first")
        }
        () if chain.any(|id| id == record) => {
            Some("a declaration can't be superseded by itself, or by one that it supersedes")
        }
        () => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for name in ["Dr Zoë Quill", "QUILL, Zoe", "Zoe  Quill MP"] {
            assert_eq!(name_key(name), "zoe quill");
        }
        assert!(could_be_one("z quill", "zoe mary quill"));
        assert!(!could_be_one("ada quill", "zoe quill") && !could_be_one("", ""));
    }

    #[test]
    fn an_id_is_found_in_a_file_name() {
        let ids = ids_of(None, "in/2025/quill_e-1042.pdf", None);
        assert_eq!(ids, ["E1042", "1042"]);
    }
}
