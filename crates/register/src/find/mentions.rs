//! Finds names among the words of answers, past interests and attachments.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Db, Packed, sql};
use crate::fault::Result;
use crate::periods::IN_PERIOD;
use crate::record::entry::Entry;
use crate::record::indexes::Passage;

/// With no more spellings than this, the store looks for each, and hands over only the passages that have one.
const FEW: usize = 8;
/// A quote is cut to about this many bytes on each side of the name.
const AROUND: usize = 160;

/// Words of a return that have a name which is in none of its rows.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Mention {
    /// What was looked for.
    pub name: String,
    /// The declaration.
    pub declaration: Entry,
    /// The words.
    #[serde(flatten)]
    pub passage: Passage,
}

/// The name's number, the record and the passage's position.
pub(super) type Mentioned = (usize, i64, i64);

/// Each passage that has all the words of a name's spelling in a row.
pub(super) async fn find(
    db: &mut Db,
    spellings: &[Vec<String>],
    period: Option<&str>,
) -> Result<Vec<Mentioned>> {
    let mut wanted: HashMap<&str, Vec<usize>> = HashMap::new();
    spellings
        .iter()
        .enumerate()
        .for_each(|(number, own)| own.iter().for_each(|it| wanted.entry(it).or_default().push(number)));
    let mut from = sql!("passages WHERE 1 = 1").and(IN_PERIOD, period);
    if wanted.len() <= FEW {
        let any = wanted.keys().fold(sql!("AND (1 = 0"), |sql, it| {
            sql.join(sql!("OR words LIKE ?", format!("% {} %", it.replace('\\', "_"))))
        });
        from = from.join(any).join(sql!(")"));
    }
    // For each word that opens a name, the most words that such a name has.
    let mut longest: HashMap<&str, usize> = HashMap::new();
    for spelling in wanted.keys() {
        let most = longest.entry(spelling.split(' ').next().unwrap_or("")).or_default();
        *most = spelling.split(' ').count().max(*most);
    }
    let (passages, mut found) =
        (Packed::select(db, ["record", "position", "words"], from).await?, Vec::new());
    for [record, position, words] in passages.rows() {
        for rest in words.match_indices(' ').map(|it| &words[it.0 + 1..]) {
            let most = longest.get(rest.split(' ').next().unwrap_or("")).copied().unwrap_or(0);
            let numbers =
                rest.match_indices(' ').take(most).filter_map(|it| wanted.get(&rest[..it.0])).flatten();
            found.extend(
                numbers.map(|&number| (number, record.parse().unwrap_or(0), position.parse().unwrap_or(0))),
            );
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// A long quote, cut down to the words round a name.
fn around(quote: &str, name: &str) -> String {
    let first = name.split_whitespace().find(|it| !it.eq_ignore_ascii_case("the")).unwrap_or("");
    let at = quote.to_ascii_lowercase().find(&first.to_ascii_lowercase()).unwrap_or(0);
    let (start, end) = (
        quote.floor_char_boundary(at.saturating_sub(AROUND)),
        quote.ceil_char_boundary(at + name.len() + AROUND),
    );
    format!(
        "{}{}{}",
        if start > 0 { "…" } else { "" },
        &quote[start..end],
        if end < quote.len() { "…" } else { "" }
    )
}

pub(super) async fn describe(db: &mut Db, found: &[Mentioned], names: &[String]) -> Result<Vec<Mention>> {
    let mut all = Vec::new();
    for some in found.chunks(200) {
        let ids = || some.iter().map(|it| it.1);
        let entries: Vec<Entry> = Entry::select().join(sql!("id IN").list(ids())).all(db).await?;
        let bodies: Vec<(i64, i64, String)> =
            sql!("SELECT record, position, body FROM passages WHERE record IN").list(ids()).all(db).await?;
        let mention = |&(name, record, position): &Mentioned| {
            let passage: Passage =
                serde_json::from_str(&bodies.iter().find(|it| (it.0, it.1) == (record, position))?.2).ok()?;
            let (name, declaration) =
                (names[name].clone(), entries.iter().find(|it| it.id == record)?.clone());
            Some(Mention {
                passage: Passage { quote: around(&passage.quote, &name), ..passage },
                name,
                declaration,
            })
        };
        all.extend(some.iter().filter_map(mention));
    }
    Ok(all)
}
