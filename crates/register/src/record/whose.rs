//! Whose a declaration is, and which of a person's declarations is current.

use affiant_core::Absence;
use serde::Serialize;
use utoipa::ToSchema;

use super::entry::Entry;
use super::loaded::Loaded;
use crate::db::turns::claim;
use crate::db::{Db, sql};
use crate::fault::Result;
use crate::item::review::Action;
use crate::kind::Kind;
use crate::people::{self, could_be_one, has_number, id_key, ids_of, with_roster_id};
use crate::roster::matching::{LinkedBy, Matcher, Signs, near};
use crate::roster::member::{Member, members};
use crate::words::word;

/// Another person of the same name.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Namesake {
    /// Their id.
    pub person: i64,
    /// Their latest declaration.
    pub latest: Entry,
}

/// Whether a form with this name can be that of the person with this id, as far as the register knows them.
async fn fits(db: &mut Db, name: &str, id: &str) -> Result<bool> {
    let known =
        "SELECT name_key FROM roster WHERE id_key = ? UNION SELECT name_key FROM records WHERE roster_id = ?";
    let mut known: Vec<String> = sql!(known, id, id).column(db).await?;
    known.retain(|it| !it.is_empty());
    Ok(name.is_empty() || known.is_empty() || known.iter().any(|it| could_be_one(name, it)))
}

/// Decides whose a new declaration is, and says whether they have others. A name joins it only to the roster.
pub(crate) async fn identify(db: &mut Db, record: &mut Loaded) -> Result<bool> {
    let (name, reference) = (record.name_key(), record.reference());
    let ids = ids_of(reference.as_deref(), &record.entry.source, record.entry.summary.part.as_deref());
    let email = record.email();
    let form = Signs { name_key: &name, email: email.as_deref(), reference: reference.as_deref(), ids };
    let (roster_id, by) = match record.how.roster_id() {
        Some(given) if fits(db, &name, &given).await? => Some((given, LinkedBy::Id)),
        _ => Matcher::new(&near(db, &form).await?).fit(&form).map(|(member, by)| (member.key.clone(), by)),
    }
    .unzip();
    let numbers = roster_id.iter().chain(reference.iter().filter(|it| has_number(it)));
    claim(db, &numbers.map(|it| format!("id {it}")).collect::<Vec<_>>()).await?;
    let mut person = match &roster_id {
        Some(id) => with_roster_id(db, id).await?,
        None => None,
    };
    if let Some(key) = roster_id
        .as_ref()
        .or(reference.as_ref().filter(|it| has_number(it)))
        .filter(|it| person.is_none() && it.contains(|c: char| c.is_ascii_digit()))
    {
        let sharing = sql!(
            "SELECT person, name_key FROM records WHERE reference = ? AND person IS NOT NULL AND id <> ? LIMIT 50",
            key,
            record.entry.id
        );
        let sharing: Vec<(i64, String)> = sharing.all(db).await?;
        // A reference that several people share, such as the form's own code, is no one's.
        let is_theirs = sharing.iter().all(|(id, theirs)| *id == sharing[0].0 && could_be_one(&name, theirs));
        person = sharing.first().filter(|_| is_theirs).map(|it| it.0);
    }
    claim(db, person.map(|it| format!("person {it}")).as_slice()).await?;
    (record.matched.roster_id, record.matched.by) = (roster_id, by);
    record.matched.person = Some(match person.or(record.matched.person) {
        Some(person) => person,
        None => people::new(db).await?,
    });
    Ok(person.is_some())
}

/// Decides again whose a declaration is, once its name or reference is read differently. One that is joined to the
/// roster by an id or to other forms, or of which a reviewer has said whose it is, stays as it is.
pub(crate) async fn identify_again(db: &mut Db, record: &mut Loaded) -> Result<()> {
    let theirs =
        sql!("SELECT COUNT(*) FROM records WHERE person = ?", record.entry.person).number(db).await?;
    let is_decided =
        [Action::Link, Action::Distinguish].iter().any(|&it| record.standing(it).next().is_some());
    let is_by_default = matches!(record.matched.by, Some(LinkedBy::Name | LinkedBy::Email));
    if is_decided || !is_by_default && (theirs > 1 || record.entry.roster_id.is_some()) {
        return Ok(());
    }
    record.matched.person.take_if(|_| theirs > 1);
    let is_known = identify(db, record).await?;
    let (person, roster_id) = (record.matched.person, &record.matched.roster_id);
    let matched = "UPDATE records SET matched_person = ?, matched_roster_id = ?, matched_by = ? WHERE id = ?";
    sql!(matched, person, roster_id, &record.matched.by.map(word), record.entry.id).run(db).await?;
    record.save(db).await?;
    if is_known { succeed(db, record).await } else { Ok(()) }
}

/// Whether `later` replaces `earlier` beyond doubt: both say that they are for one period, and it is a whole form.
fn replaces(later: &Loaded, earlier: &Loaded) -> bool {
    let is_stated = |it: &Loaded| it.how.period.is_some() || it.stated_period().is_some();
    let span = |it: &Loaded| {
        let stated = it.particulars().filter(|_| it.how.period.is_none());
        stated.map(|it| (it.about.period_start, it.about.period_end))
    };
    let prints = |it: &Loaded, section: &str| {
        it.rows().any(|row| row.section == section && row.absence() != Some(Absence::Missing))
    };
    let refers_back =
        later.rows().any(|row| row.absence() == Some(Absence::Deferred) || row.change.is_some());
    is_stated(later)
        && is_stated(earlier)
        && span(later).zip(span(earlier)).is_none_or(|(one, other)| one == other)
        && earlier.entry.dated.as_ref().zip(later.entry.dated.as_ref()).is_some_and(|(a, b)| a < b)
        && !refers_back
        && earlier.rows().all(|row| !prints(earlier, &row.section) || prints(later, &row.section))
}

/// Lets a new declaration supersede the person's others for its period, or be superseded by one.
pub(crate) async fn succeed(db: &mut Db, new: &mut Loaded) -> Result<()> {
    let (person, period) = (new.entry.person, new.entry.period.clone());
    let rivals = sql!(
        "person = ? AND period = ? AND r.id <> ? AND superseded_by IS NULL LIMIT 20",
        person,
        &period,
        new.entry.id
    );
    for mut other in Loaded::all(db, rivals).await? {
        let (by, replaced) = match () {
            () if replaces(new, &other) => (new.entry.id, &mut other),
            () if replaces(&other, new) => (other.entry.id, &mut *new),
            () => continue,
        };
        replaced.matched.successor = Some(by);
        sql!("UPDATE records SET matched_successor = ? WHERE id = ?", by, replaced.entry.id).run(db).await?;
        replaced.save(db).await?;
    }
    Ok(())
}

pub(crate) async fn namesakes(db: &mut Db, record: &Loaded) -> Result<Vec<Namesake>> {
    let name = record.name_key();
    let mut passed: Vec<Option<i64>> = record.standing(Action::Distinguish).map(|it| it.other).collect();
    let alike = sql!(
        "kind = 'declaration' AND name_key = ? AND name_key <> '' AND person <> ?",
        name,
        record.entry.person
    );
    let mut found = Vec::new();
    for latest in Entry::select().join(alike).join(sql!("ORDER BY id DESC LIMIT 50")).all::<Entry>(db).await?
    {
        let is_known_apart =
            latest.roster_id.as_ref().zip(record.entry.roster_id.as_ref()).is_some_and(|(a, b)| a != b);
        if let Some(person) = latest.person.filter(|_| !passed.contains(&latest.person) && !is_known_apart) {
            passed.push(latest.person);
            found.push(Namesake { person, latest });
        }
    }
    found.truncate(8);
    Ok(found)
}

pub(crate) async fn in_roster(db: &mut Db, record: &Loaded) -> Result<Vec<Member>> {
    if record.kind != Kind::Declaration || record.entry.roster_id.is_some() {
        return Ok(Vec::new());
    }
    let ids =
        ids_of(record.reference().as_deref(), &record.entry.source, record.entry.summary.part.as_deref());
    let alike: Vec<Member> = members(db, sql!("name_key = ? LIMIT 8", record.name_key())).await?;
    let is_matched = alike.iter().any(|it| id_key(&it.id).is_some_and(|key| ids.contains(&key)));
    Ok(if is_matched { Vec::new() } else { alike })
}
