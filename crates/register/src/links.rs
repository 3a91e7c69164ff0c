//! Which declarations are linked to the roster, and those that a reviewer has yet to settle.

use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Db, Packed, Register, sql};
use crate::fault::Result;
use crate::list::{self, Page, Pagings};
use crate::people::{self, ids_of, name_key};
use crate::record::entry::Entry;
use crate::record::loaded::Loaded;
use crate::record::whose;
use crate::roster::matching::{Matcher, Signs, suggestions};
use crate::roster::member::{Member, members};
use crate::words::word;

/// Someone whose a declaration may be.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Suggestion {
    /// Who.
    #[serde(flatten)]
    pub member: Member,
    /// Why.
    pub reason: &'static str,
}

/// A declaration and its person.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Link {
    /// The declaration.
    pub declaration: Entry,
    /// To be sent back as `seen` with a review.
    pub version: String,
    /// The person that it is linked to.
    pub member: Option<Member>,
    /// Whose it may be, if it is linked to no one.
    pub suggestions: Vec<Suggestion>,
}

/// How the declarations stand to the roster.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Links {
    /// Those that fit no one, or several people.
    pub unsettled: Page<Link>,
    /// Those that were linked by a name or an address, which no reviewer has checked.
    pub by_default: Page<Link>,
    /// Those that a reviewer said are of no one in the roster.
    pub outside: Page<Link>,
}

/// Links each declaration that fits one person of the roster, unless it is linked to someone there or a reviewer has decided.
pub(crate) async fn link_all(db: &mut Db) -> Result<()> {
    let open = "records WHERE kind = 'declaration' AND COALESCE(linked_by, '') <> 'reviewer' AND \
        NOT EXISTS (SELECT 1 FROM roster WHERE id_key = records.roster_id)";
    let columns = ["id", "name_key", "email", "reference", "source", "linked_by", "person"];
    let (open, all) = (Packed::select(db, columns, sql!(open)).await?, members(db, sql!("1 = 1")).await?);
    let matcher = Matcher::new(&all);
    for [id, name_key, email, reference, source, linked_by, person] in open.rows() {
        let (id, some) = (id.parse::<i64>().unwrap_or(0), |it| Some(it).filter(|it: &&str| !it.is_empty()));
        let form = Signs {
            name_key,
            email: some(email),
            reference: some(reference),
            ids: ids_of(some(reference), source, None),
        };
        let (key, by) = matcher.fit(&form).map(|(member, by)| (member.key.clone(), word(by))).unzip();
        if key.is_none() && !["name", "email"].contains(&linked_by) {
            continue;
        }
        let (own, theirs) =
            (person.parse().ok(), people::with_roster_id(db, key.as_deref().unwrap_or("")).await?);
        let link = "UPDATE records SET matched_roster_id = ?, roster_id = ?, matched_by = ?, linked_by = ?, matched_person = ? WHERE id = ?";
        sql!(link, &key, &key, &by, &by, theirs.or(own), id).run(db).await?;
        if theirs.is_some_and(|it| Some(it) != own) {
            let mut record = Loaded::one(db, id).await?;
            record.save(db).await?;
            whose::succeed(db, &mut record).await?;
        }
    }
    Ok(())
}

async fn described(db: &mut Db, page: Page<Entry>, roster: &[Member]) -> Result<Page<Link>> {
    let records = Loaded::all(db, sql!("r.id IN").list(page.items.iter().map(|it| it.id))).await?;
    let periods: HashSet<&String> =
        page.items.iter().filter(|it| it.roster_id.is_none()).flat_map(|it| &it.period).collect();
    let came = Packed::select(
        db,
        ["period", "roster_id"],
        sql!("records WHERE roster_id IS NOT NULL AND period IN").list(periods),
    )
    .await?;
    let came: HashSet<[&str; 2]> = came.rows().collect();
    let link = |entry: Entry| {
        let record = records.iter().find(|it| it.entry.id == entry.id);
        let member =
            entry.roster_id.as_ref().and_then(|key| roster.iter().find(|it| it.key == *key)).cloned();
        let (name, email) = (name_key(&entry.title), record.and_then(Loaded::email));
        let ids = ids_of(record.and_then(Loaded::reference).as_deref(), &entry.source, None);
        let form = Signs { name_key: &name, email: email.as_deref(), reference: None, ids };
        // Someone who has sent a form is offered only for their own name.
        let is_due = |it: &&Member| {
            it.name_key == name
                || it.left_on.is_none() && !came.contains(&[entry.period.as_deref().unwrap_or(""), &it.key])
        };
        let offered =
            if member.is_none() { suggestions(roster.iter().filter(is_due), &form) } else { Vec::new() };
        let suggestions =
            offered.into_iter().map(|(it, reason)| Suggestion { member: it.clone(), reason }).collect();
        Link {
            version: record.map(Loaded::version).unwrap_or_default(),
            declaration: entry,
            member,
            suggestions,
        }
    };
    Ok(page.map(link))
}

/// The condition for declarations that a reviewer has yet to give a person.
pub(crate) const UNSETTLED: &str = "kind = 'declaration' AND linked_by IS NULL AND roster_id IS NULL";

impl Register {
    /// How the declarations stand to the roster. The lists are paged by their names.
    pub async fn links(&self, pagings: &Pagings) -> Result<Links> {
        let mut db = self.read().await?;
        let roster = members(&mut db, sql!("1 = 1")).await?;
        let mut pages = Vec::new();
        for (name, condition) in [
            ("unsettled", UNSETTLED),
            ("by_default", "kind = 'declaration' AND linked_by IN ('name', 'email')"),
            ("outside", "kind = 'declaration' AND linked_by = 'reviewer' AND roster_id IS NULL"),
        ] {
            let page = list::page(&mut db, sql!(condition), "name_key, id", pagings.of(name)).await?;
            pages.push(described(&mut db, page, &roster).await?);
        }
        let [unsettled, by_default, outside] = pages.try_into().expect("there are three");
        Ok(Links { unsettled, by_default, outside })
    }
}
