//! Looks names up, and says where the register can't see.

pub(crate) mod likeness;
pub(crate) mod mentions;
pub(crate) mod names;

use std::collections::{HashMap, HashSet};
use std::io::Write;

use affiant_core::name::{entity_norm, match_key, written_out};
use affiant_declarations::RowData;
use serde::Serialize;
use utoipa::ToSchema;

use self::likeness::{Key, Likeness, Shortlist};
use self::mentions::Mention;
use crate::db::{Db, Packed, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::gaps::{self, Tally};
use crate::item::mark::Reviewed;
use crate::lines::Lines;
use crate::list::{self, Page, Pagings};
use crate::periods::{IN_PERIOD, check_period};
use crate::record::entry::Entry;
use crate::record::indexes::entered;
use crate::record::loaded::Loaded;
use crate::words;

/// More names than this are compared only with a shortlist of the stored ones.
const MANY: usize = 100;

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
    /// All that was entered for the row.
    pub quote: String,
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

/// What a search came to. It is no verdict: `blind` says what `hits` and `mentions` can't.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Findings {
    /// The rows, by name and then the most alike first.
    pub hits: Page<Hit>,
    /// The other words that have a name, in declarations that have no row for it.
    pub mentions: Page<Mention>,
    /// The names that no row has.
    pub without_rows: Vec<String>,
    /// Those of them that no other words have either.
    pub not_found: Vec<String>,
    /// How many declarations were searched.
    pub searched: i64,
    /// Where a name would not be found.
    pub blind: Blind,
}

/// A row that is found: the name's number, the likeness, the record and the row's position.
type Match = (usize, Likeness, i64, i64);

/// The keys that a name is looked for by.
fn spellings(name: &String) -> Result<Vec<String>> {
    // A name from someone's list may carry a footnote's mark, or markup.
    let bare = name.replace(['*', '_', '†', '‡', '<', '>'], " ");
    let mut all: Vec<String> =
        [match_key(name), match_key(&bare), entity_norm(name)].iter().map(|it| written_out(it)).collect();
    all.retain(|it| it.contains(char::is_alphanumeric));
    all.dedup();
    if all.is_empty() {
        Err(Fault::invalid(format!("\"{name}\" has no letters or digits to look for")))
    } else {
        Ok(all)
    }
}

async fn matches(db: &mut Db, spellings: &[Vec<String>], period: Option<&str>) -> Result<Vec<Match>> {
    let all =
        Packed::select(db, ["match_key"], sql!("(SELECT DISTINCT match_key FROM names) AS keys")).await?;
    let stored: Vec<Key> = all.rows().map(|[key]| Key::new(key)).collect();
    let shortlist = (spellings.len() > MANY).then(|| Shortlist::of(&stored));
    let mut alike: HashMap<&str, Vec<(usize, Likeness)>> = HashMap::new();
    for (number, spellings) in spellings.iter().enumerate() {
        let wanted: Vec<Key> = spellings.iter().map(|it| Key::new(it)).collect();
        let mut places: Vec<usize> = match &shortlist {
            Some(list) => wanted.iter().flat_map(|it| list.for_name(it)).collect(),
            None => (0..stored.len()).collect(),
        };
        places.sort_unstable();
        places.dedup();
        for key in places.into_iter().map(|at| &stored[at]) {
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
        let rows = rows.list(some.iter().copied()).and(IN_PERIOD, period).join(sql!("GROUP BY match_key"));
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

async fn hits(db: &mut Db, found: &[Match], names: &[String]) -> Result<Vec<Hit>> {
    let hit = |records: &[Loaded], &(name, likeness, id, position): &Match| {
        let record = records.iter().find(|it| it.entry.id == id)?;
        let row = record.rows().nth(position as usize)?;
        let (name, declaration) = (names[name].clone(), record.entry.clone());
        Some(Hit {
            name,
            likeness,
            declaration,
            item: row.item.key.clone(),
            quote: entered(&row),
            row: row.reviewed(),
        })
    };
    let mut hits = Vec::new();
    for some in found.chunks(200) {
        let records = Loaded::all(db, sql!("r.id IN").list(some.iter().map(|it| it.2))).await?;
        hits.extend(some.iter().filter_map(|it| hit(&records, it)));
    }
    Ok(hits)
}

async fn blind(db: &mut Db, search: &Search, pagings: &Pagings) -> Result<Blind> {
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
        declarations: list::page(db, having, "name_key, id", pagings.of("declarations")).await?,
        failures: list::page(db, sql!("kind = 'failure'"), "id", pagings.of("failures")).await?,
        waiting: list::waiting(db).await?,
    })
}

/// Refuses a section that no form has, since its holes would be none.
async fn check_sections(db: &mut Db, sections: &[String]) -> Result<()> {
    for section in sections {
        if sql!("SELECT record FROM answers WHERE section = ? LIMIT 1", section).number(db).await? == 0 {
            return Err(Fault::invalid(format!("no declaration has a section `{section}`")));
        }
    }
    Ok(())
}

impl Register {
    /// The rows and other words that have any of some names, and where a name would not be found.
    pub async fn find(&self, search: &Search, pagings: &Pagings) -> Result<Findings> {
        if search.names.is_empty() {
            return Err(Fault::invalid("give a name to look for"));
        }
        let (mut db, period) = (self.read().await?, search.period.as_deref());
        check_period(&mut db, period).await?;
        check_sections(&mut db, &search.sections).await?;
        let spellings: Vec<Vec<String>> = search.names.iter().map(spellings).collect::<Result<_>>()?;
        let found = matches(&mut db, &spellings, period).await?;
        let with_rows: HashSet<(usize, i64)> =
            found.iter().filter(|it| it.1 <= Likeness::Contains).map(|it| (it.0, it.2)).collect();
        let mut mentioned = mentions::find(&mut db, &spellings, period).await?;
        mentioned.retain(|it| !with_rows.contains(&(it.0, it.1)));
        let unnamed = (0..search.names.len()).filter(|at| found.binary_search_by_key(at, |it| it.0).is_err());
        let unmentioned = unnamed.clone().filter(|at| mentioned.binary_search_by_key(at, |it| it.0).is_err());
        let name = |at: usize| search.names[at].clone();
        let (without_rows, not_found) = (unnamed.map(name).collect(), unmentioned.map(name).collect());
        let (of_hits, of_mentions) = (pagings.of("hits"), pagings.of("mentions"));
        let (found, mentioned) = (of_hits.of(found), of_mentions.of(mentioned));
        let searched = sql!("SELECT COUNT(*) FROM records WHERE kind = 'declaration'").and(IN_PERIOD, period);
        Ok(Findings {
            hits: of_hits.page(hits(&mut db, &found.items, &search.names).await?, found.total),
            mentions: of_mentions
                .page(mentions::describe(&mut db, &mentioned.items, &search.names).await?, mentioned.total),
            without_rows,
            not_found,
            searched: searched.number(&mut db).await?,
            blind: blind(&mut db, search, pagings).await?,
        })
    }
}

impl Findings {
    /// Writes them as CSV: what was found, what was not, and where nothing could be.
    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        let mut lines =
            Lines::new(out, "looked_for result declarant period section entity quote record source")?;
        let mut line =
            |name: &str, result: &str, of: Option<&Entry>, section: &str, entity: &str, quote: &str| {
                let own = of.map(|it| {
                    [
                        it.title.clone(),
                        it.period.clone().unwrap_or_default(),
                        it.heading(section),
                        it.id.to_string(),
                        it.source.clone(),
                    ]
                });
                let [who, period, heading, id, source] = own.unwrap_or_default();
                lines.write([name, result, &who, &period, &heading, entity, quote, &id, &source])
            };
        for Hit { name, likeness, declaration, row, quote, .. } in &self.hits.items {
            line(
                name,
                likeness.words(),
                Some(declaration),
                &row.section,
                row.entity.as_deref().unwrap_or(""),
                quote,
            )?;
        }
        for Mention { name, declaration, passage } in &self.mentions.items {
            line(
                name,
                passage.within.words(),
                Some(declaration),
                passage.section.as_deref().unwrap_or(""),
                "",
                &passage.quote,
            )?;
        }
        self.not_found.iter().try_for_each(|name| line(name, "not found", None, "", "", ""))?;
        for entry in &self.blind.declarations.items {
            let holes = entry
                .summary
                .cells
                .iter()
                .flat_map(|cell| cell.holes().map(|code| (&*cell.section, &**code)));
            for (section, code) in holes.chain(entry.summary.holes().map(|code| ("", code))) {
                line(
                    "",
                    &format!("could hide a name: {}", words::reason(code)),
                    Some(entry),
                    section,
                    "",
                    "",
                )?;
            }
        }
        self.blind
            .failures
            .items
            .iter()
            .try_for_each(|it| line("", "could hide a name: the file was not read", Some(it), "", "", ""))?;
        lines.end()
    }
}
