//! Looks names up, and says where the register can't see.

use std::collections::HashMap;

use affiant_core::name::{entity_norm, match_key};
use affiant_declarations::RowData;
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::db::{Db, Packed, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::gaps::{self, Tally};
use crate::item::mark::Reviewed;
use crate::list::{self, Page, Paging};
use crate::periods::{IN_PERIOD, check_period};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;

/// How a row's name stands to the one that was looked for. None of these proves that they are one company.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// The same, apart from case, punctuation and legal form.
    Same,
    /// One holds all the words of the other.
    Contains,
    /// A letter or two differ.
    Near,
}

impl Likeness {
    /// In words.
    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "same name",
            Self::Contains => "part of the name",
            Self::Near => "near spelling",
        }
    }
}

/// What to look for.
#[derive(Debug, Clone, Default, serde::Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// The names.
    pub names: Vec<String>,
    /// Only in this period, and in undated declarations.
    pub period: Option<String>,
    /// The sections whose holes matter. Without any, all do. Rows are found in every section.
    pub sections: Vec<String>,
}

/// A row that names what was looked for.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Hit {
    /// What was looked for.
    pub name: String,
    /// How alike the row's name is.
    pub likeness: Likeness,
    /// The declaration.
    pub declaration: Entry,
    /// The row's key in it.
    pub item: String,
    /// The row, with corrections.
    #[schema(value_type = Value)]
    pub row: Reviewed<RowData>,
}

/// Where a name could be, and would not be found.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Blind {
    /// The counts by section and reason.
    pub tallies: Vec<Tally>,
    /// The current declarations with a section that is unanswered, unnamed, unparsed or flagged as misread.
    pub declarations: Page<Entry>,
    /// The files that could not be read.
    pub failures: Page<Entry>,
    /// How many uploaded files are yet to be read.
    pub waiting: i64,
}

/// What a search came to. It is no verdict: `blind` says what `hits` can't.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Findings {
    /// The rows, by name and then the most alike first.
    pub hits: Page<Hit>,
    /// The names that no row has.
    pub without_rows: Vec<String>,
    /// How many declarations were searched.
    pub searched: i64,
    /// Where a name would not be found.
    pub blind: Blind,
}

/// A name, ready to be compared with many.
struct Key<'a> {
    text: &'a str,
    /// The letters and digits that it has, as bits.
    letters: u64,
    length: usize,
}

impl<'a> Key<'a> {
    fn new(text: &'a str) -> Self {
        let letters = text.chars().filter(|c| *c != ' ');
        Self {
            text,
            length: letters.clone().count(),
            letters: letters.fold(0, |all, c| all | 1 << (c as u32 % 64)),
        }
    }

    /// Whether it has all of the other's words in a row.
    fn holds(&self, other: &Key) -> bool {
        let is_edge =
            |at: usize| at == 0 || at == self.text.len() || self.text.as_bytes()[at - 1..=at].contains(&b' ');
        other.letters & !self.letters == 0
            && self.text.match_indices(other.text).any(|(at, found)| is_edge(at) && is_edge(at + found.len()))
    }

    fn likeness(&self, stored: &Key) -> Option<Likeness> {
        let slips: usize = [5, 10].iter().filter(|&&length| self.length >= length).count();
        let is_close = |one: &str, other: &str| {
            strsim::osa_distance(&one.replace(' ', ""), &other.replace(' ', "")) <= slips
        };
        let lacking = (self.letters & !stored.letters).count_ones() as usize;
        let opening = || {
            stored
                .text
                .match_indices(' ')
                .nth(self.text.matches(' ').count())
                .map(|(at, _)| &stored.text[..at])
        };
        match () {
            () if self.text == stored.text => Some(Likeness::Same),
            () if stored.holds(self) || stored.length >= 4 && self.holds(stored) => Some(Likeness::Contains),
            () if lacking > slips => None,
            () if self.length.abs_diff(stored.length) <= slips && is_close(self.text, stored.text) => {
                Some(Likeness::Near)
            }
            () => opening()
                .filter(|it| it.len().abs_diff(self.text.len()) <= slips && is_close(self.text, it))
                .map(|_| Likeness::Near),
        }
    }
}

/// A row that is found: the name's number, the likeness, the record and the row's position.
type Match = (usize, Likeness, i64, i64);

async fn matches(db: &mut Db, search: &Search) -> Result<Vec<Match>> {
    let all =
        Packed::select(db, ["match_key"], sql!("(SELECT DISTINCT match_key FROM names) AS keys")).await?;
    let stored: Vec<Key> = all.rows().map(|[key]| Key::new(key)).collect();
    let mut alike: HashMap<&str, Vec<(usize, Likeness)>> = HashMap::new();
    for (number, name) in search.names.iter().enumerate() {
        // A name from someone's list may carry a footnote's mark, or markup.
        let bare = name.replace(['*', '_', '†', '‡', '<', '>'], " ");
        let mut spellings = vec![match_key(name), match_key(&bare), entity_norm(name)];
        spellings.dedup();
        let wanted: Vec<Key> = spellings.iter().map(|it| Key::new(it)).collect();
        if wanted[0].length == 0 {
            return Err(Fault::invalid(format!("\"{name}\" has no letters or digits to look for")));
        }
        for key in &stored {
            if let Some(likeness) = wanted.iter().filter_map(|it| it.likeness(key)).min() {
                alike.entry(key.text).or_default().push((number, likeness));
            }
        }
    }
    let (keys, mut found): (Vec<&str>, Vec<Match>) = (alike.keys().copied().collect(), Vec::new());
    for some in keys.chunks(500) {
        let rows = sql!(
            "SELECT match_key, string_agg(record || ' ' || position, ' ') FROM names WHERE match_key IN"
        );
        let rows = rows
            .list(some.iter().copied())
            .and(IN_PERIOD, search.period.clone())
            .join(sql!("GROUP BY match_key"));
        for (key, places) in rows.all::<(String, String)>(db).await? {
            let numbers: Vec<i64> = places.split(' ').flat_map(str::parse).collect();
            for &(name, likeness) in &alike[&*key] {
                found.extend(numbers.chunks_exact(2).map(|it| (name, likeness, it[0], it[1])));
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}

async fn blind(db: &mut Db, search: &Search, paging: Paging) -> Result<Blind> {
    let mut holes: Sql = sql!("1 = 1").and(IN_PERIOD, search.period.clone());
    if !search.sections.is_empty() {
        holes =
            holes.join(sql!("AND section IN")).list(search.sections.iter().map(String::as_str).chain([""]));
    }
    let having = sql!("kind = 'declaration' AND id IN (SELECT record FROM holes WHERE")
        .join(holes.clone())
        .join(sql!(")"));
    Ok(Blind {
        tallies: gaps::tallies(db, holes).await?,
        declarations: list::page(db, having, "name_key, id", paging).await?,
        failures: list::page(db, sql!("kind = 'failure'"), "id", paging).await?,
        waiting: list::waiting(db).await?,
    })
}

/// Refuses a section that no form has, since its holes would be none.
async fn check_sections(db: &mut Db, sections: &[String]) -> Result<()> {
    for section in sections {
        let cell = format!("%\"section\":{}%", json!(section));
        if sql!("SELECT id FROM records WHERE summary LIKE ? LIMIT 1", cell).number(db).await? == 0 {
            return Err(Fault::invalid(format!("no declaration has a section `{section}`")));
        }
    }
    Ok(())
}

impl Register {
    /// The rows that name any of some names, and where a name would not be found. Each list is paged alike.
    pub async fn find(&self, search: &Search, paging: Paging) -> Result<Findings> {
        if search.names.is_empty() {
            return Err(Fault::invalid("give a name to look for"));
        }
        let mut db = self.read().await?;
        check_period(&mut db, search.period.as_deref()).await?;
        check_sections(&mut db, &search.sections).await?;
        let found = matches(&mut db, search).await?;
        let is_without = |it: &(usize, &String)| found.binary_search_by_key(&it.0, |found| found.0).is_err();
        let without_rows =
            search.names.iter().enumerate().filter(is_without).map(|it| it.1.clone()).collect();
        let found = paging.of(found);
        let hit = |records: &[Loaded], &(name, likeness, id, position): &Match| {
            let record = records.iter().find(|it| it.entry.id == id)?;
            let row = record.rows().nth(position as usize)?;
            let (name, declaration) = (search.names[name].clone(), record.entry.clone());
            Some(Hit { name, likeness, declaration, item: row.item.key.clone(), row: row.reviewed() })
        };
        let mut hits = Vec::new();
        for some in found.items.chunks(200) {
            let records = Loaded::all(&mut db, sql!("r.id IN").list(some.iter().map(|it| it.2))).await?;
            hits.extend(some.iter().filter_map(|it| hit(&records, it)));
        }
        let searched = sql!("SELECT COUNT(*) FROM records WHERE kind = 'declaration'")
            .and(IN_PERIOD, search.period.clone());
        Ok(Findings {
            hits: paging.page(hits, found.total),
            without_rows,
            searched: searched.number(&mut db).await?,
            blind: blind(&mut db, search, paging).await?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::*;
    use super::*;

    #[test]
    fn spellings_are_told_from_other_names() {
        for (wanted, stored, likeness) in [
            ("TARN WATER", "Tarn Water plc", Some(Same)),
            ("Tarn", "Tarn Water plc", Some(Contains)),
            ("Tarn Water Services", "Tarn Water plc", Some(Contains)),
            ("Tarn Watre", "Tarn Water plc", Some(Near)),
            ("Tarnwater", "Tarn Water plc", Some(Near)),
            ("Ambergil", "Ambergill Ferries plc", Some(Near)),
            ("Tarn", "Tarnish Ltd", None),
            ("BHP", "BHQ Ltd", None),
            ("Tarn Water", "Fell Water plc", None),
        ] {
            assert_eq!(
                Key::new(&match_key(wanted)).likeness(&Key::new(&match_key(stored))),
                likeness,
                "{wanted}"
            );
        }
    }
}
