//! Who left what unanswered, and from whom no form came.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Db, Packed, Register, Sql, sql};
use crate::fault::{Fault, Result};
use crate::links::UNSETTLED;
use crate::list::{self, Page, Pagings};
use crate::people::ids_of;
use crate::periods::{IN_PERIOD, check_period, period_or_current};
use crate::record::entry::Entry;
use crate::roster::matching::{Matcher, Signs};
use crate::roster::member::{self, Member, Roster};
use crate::rounds::Rounds;

/// How many declarations have one sort of hole in one section.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, sqlx::FromRow)]
pub struct Tally {
    /// The section. It is empty for words that belong to none.
    pub section: String,
    /// Why nothing can be said of it.
    pub reason: String,
    /// How many declarations.
    pub count: i64,
}

/// Someone in the roster to whom no form for the period is linked.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Absentee {
    /// Who.
    #[serde(flatten)]
    pub member: Member,
    /// Declarations that may be their return: one with their name and no link, or theirs with no date or a later one.
    pub same_name: Vec<i64>,
}

/// The unanswered sections of current declarations.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Gaps {
    /// The period, if one was asked for.
    pub period: Option<String>,
    /// The counts by section and reason.
    pub tallies: Vec<Tally>,
    /// The declarations that have one, by name.
    pub declarations: Page<Entry>,
    /// The declarations with an answer that names nothing, was not understood or is flagged as misread.
    pub unclear: Page<Entry>,
    /// Those in the roster from whom no form came, if there is a roster.
    pub no_form: Option<Page<Absentee>>,
    /// The period that `no_form` is for: the one asked for, or else the current one.
    pub no_form_period: Option<String>,
    /// How many declarations are linked to no one in the stored roster. Any of them may be an absentee's.
    pub unsettled: i64,
    /// How many files could not be read, of which the same is true.
    pub failures: i64,
    /// How many files are yet to be read, of which it is true too.
    pub waiting: i64,
}

pub(crate) async fn tallies(db: &mut Db, condition: Sql) -> Result<Vec<Tally>> {
    let select = sql!("SELECT section, reason, COUNT(*) AS count FROM holes WHERE").join(condition);
    let mut tallies: Vec<Tally> = select.join(sql!("GROUP BY kind, section, reason")).all(db).await?;
    tallies.sort_by(|a, b| (b.count, &a.section, &a.reason).cmp(&(a.count, &b.section, &b.reason)));
    Ok(tallies)
}

/// Those who owe a return for the period, and to whom none is linked.
pub(crate) async fn absentees(db: &mut Db, roster: &Roster, period: Option<&str>) -> Result<Vec<Absentee>> {
    let (rounds, listed) =
        (Rounds::stored(db).await?, roster.0.iter().map(|it| &*it.key).collect::<HashSet<_>>());
    let declarations = || sql!("records WHERE kind = 'declaration'").and("period = ?", period);
    // A link that was made in another period holds in this one.
    let linked = sql!("records WHERE roster_id IS NOT NULL AND +person IN (SELECT person FROM");
    let linked =
        Packed::select(db, ["person", "roster_id"], linked.join(declarations()).join(sql!(")"))).await?;
    let (known, mut came): (HashSet<&str>, HashSet<&str>) =
        linked.rows().map(|[person, key]| (person, key)).filter(|it| listed.contains(it.1)).unzip();

    // Where every link is to this roster, as it is to a stored one, the linked forms need not be fetched.
    let are_all_known = linked.rows().all(|[person, _]| known.contains(person));
    let unknown = declarations().join(sql!(if are_all_known { "AND roster_id IS NULL" } else { "" }));
    let columns = ["id", "person", "name_key", "email", "reference", "source", "linked_by"];
    let (forms, mut matcher) = (Packed::select(db, columns, unknown).await?, None);
    let mut hints: HashMap<&str, Vec<i64>> = HashMap::new();
    for [id, _, name_key, email, reference, source, _] in
        forms.rows().filter(|it| !known.contains(it[1]) && it[6] != "reviewer")
    {
        let some = |it| Some(it).filter(|it: &&str| !it.is_empty());
        let form = Signs {
            name_key,
            email: some(email),
            reference: some(reference),
            ids: ids_of(some(reference), source, None),
        };
        match matcher.get_or_insert_with(|| Matcher::new(&roster.0)).fit(&form) {
            Some((member, _)) => _ = came.insert(&member.key),
            None => hints.entry(name_key).or_default().extend(id.parse::<i64>()),
        }
    }
    let astray = sql!(
        "records WHERE kind = 'declaration' AND period <> ? AND period NOT IN (SELECT name FROM rounds)",
        period
    )
    .join(sql!(
        "AND (period = 'undated' OR period > ?)",
        period.map(|it| rounds.order(it).get(..4).unwrap_or(it))
    ));
    let astray = Packed::select(db, ["id", "name_key", "roster_id"], astray).await?;
    for [id, name_key, key] in astray.rows() {
        hints.entry(if listed.contains(key) { key } else { name_key }).or_default().extend(id.parse::<i64>());
    }
    let round = period.and_then(|it| rounds.named(it));
    let absentee = |it: &Member| {
        let mut same_name: Vec<i64> = [&it.key, &it.name_key]
            .iter()
            .filter_map(|it| hints.get(it.as_str()))
            .flatten()
            .copied()
            .collect();
        same_name.sort_unstable();
        Absentee { member: it.clone(), same_name }
    };
    let mut absent: Vec<Absentee> = roster
        .0
        .iter()
        .filter(|it| it.is_expected(round) && !came.contains(&*it.key))
        .map(absentee)
        .collect();
    fn order(it: &Absentee) -> (bool, &String, &String) {
        (!it.same_name.is_empty(), &it.member.name, &it.member.id)
    }
    absent.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    Ok(absent)
}

impl Register {
    /// The gaps of one period or of all. Without a `roster` the stored one is used, if there is one.
    pub async fn gaps(
        &self,
        period: Option<&str>,
        reason: Option<&str>,
        roster: Option<&Roster>,
        pagings: &Pagings,
    ) -> Result<Gaps> {
        let mut db = self.read().await?;
        let stored = member::stored(&mut db).await?;
        let unsettled = sql!("SELECT COUNT(*) FROM records WHERE").join(sql!(UNSETTLED));
        let unsettled =
            if stored.is_some() && roster.is_none() { unsettled.number(&mut db).await? } else { 0 };
        let roster = roster.or(stored.as_ref());
        if roster.is_none() {
            check_period(&mut db, period).await?;
        }
        if let Some(reason) = reason {
            serde_json::from_value::<affiant_core::Absence>(reason.into())
                .map_err(|it| Fault::invalid(format!("`reason`: {it}")))?;
        }
        let holes = sql!("kind = 'unanswered'").and(IN_PERIOD, period).and("reason = ?", reason);
        let current = |has: &str| {
            sql!("kind = 'declaration' AND superseded_by IS NULL AND").join(sql!(has)).and(IN_PERIOD, period)
        };
        let mut having = current("gaps > 0");
        if reason.is_some() {
            having = having
                .join(sql!("AND id IN (SELECT record FROM holes WHERE"))
                .join(holes.clone())
                .join(sql!(")"));
        }
        let (mut no_form, mut no_form_period) = (None, None);
        if let Some(roster) = roster {
            no_form_period = period_or_current(&mut db, period).await?;
            no_form =
                Some(pagings.of("no_form").of(absentees(&mut db, roster, no_form_period.as_deref()).await?));
        }
        Ok(Gaps {
            period: period.map(str::to_owned),
            tallies: tallies(&mut db, holes).await?,
            declarations: list::page(&mut db, having, "name_key, id", pagings.of("declarations")).await?,
            unclear: list::page(&mut db, current("unclear > 0"), "name_key, id", pagings.of("unclear"))
                .await?,
            no_form,
            no_form_period,
            unsettled,
            failures: sql!("SELECT COUNT(*) FROM records WHERE kind = 'failure'").number(&mut db).await?,
            waiting: list::waiting(&mut db).await?,
        })
    }
}
