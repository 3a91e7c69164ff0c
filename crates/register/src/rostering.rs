//! Seeing and changing the stored roster. Each change links the declarations again, and can be undone.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::clock::today;
use crate::db::{Db, Packed, Register, sql};
use crate::fault::{Cause, Fault, Result};
use crate::links::link_all;
use crate::list::{Page, Paging};
use crate::people::{id_key, name_key};
use crate::roster::member::{self, Member, Roster, members};
use crate::typed;

/// How a new roster differs from the stored one.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct RosterChange {
    /// How many people the new one has, leavers aside.
    pub people: usize,
    /// Those who are new.
    pub added: Vec<Member>,
    /// Those whose name, unit, address or leaving day is another, as they will be.
    pub changed: Vec<Member>,
    /// Those whom it lacks and who have sent a form. They stay, as leavers.
    pub left: Vec<Member>,
    /// Those whom it lacks and who have sent none. They go.
    pub removed: Vec<Member>,
}

/// The roster that would be stored, and how it differs.
async fn merged(db: &mut Db, given: &Roster) -> Result<(Vec<Member>, RosterChange)> {
    let linked = Packed::select(db, ["roster_id"], sql!("records WHERE roster_id IS NOT NULL")).await?;
    let linked: HashSet<&str> = linked.rows().map(|[key]| key).collect();
    let mut stored: HashMap<String, Member> =
        members(db, sql!("1 = 1")).await?.into_iter().map(|it| (it.key.clone(), it)).collect();
    let mut change = RosterChange {
        people: given.0.iter().filter(|it| it.left_on.is_none()).count(),
        ..RosterChange::default()
    };
    let mut all = given.0.clone();
    for member in &mut all {
        let Some(before) = stored.remove(&member.key) else {
            change.added.push(member.clone());
            continue;
        };
        // An address that was typed in outlives a file with no such column.
        member.email = member.email.take().or(before.email.clone());
        change.changed.extend((*member != before).then(|| member.clone()));
    }
    let mut lacking: Vec<Member> = stored.into_values().collect();
    lacking.sort_by(|a, b| (&a.name, &a.key).cmp(&(&b.name, &b.key)));
    for member in lacking {
        match (&member.left_on, linked.contains(&*member.key)) {
            (Some(_), _) => all.push(member),
            (None, true) => change.left.push(Member { left_on: Some(today().to_string()), ..member }),
            (None, false) => change.removed.push(member),
        }
    }
    all.extend(change.left.iter().cloned());
    Ok((all, change))
}

/// Keeps the roster as it is now, for an undo.
async fn keep_earlier(db: &mut Db) -> Result<()> {
    let body = serde_json::to_string(&members(db, sql!("1 = 1")).await?)?;
    sql!("DELETE FROM earlier_roster").run(db).await?;
    sql!("INSERT INTO earlier_roster VALUES (?)", body).run(db).await.map(drop)
}

async fn replace(db: &mut Db, all: &[Member]) -> Result<()> {
    keep_earlier(db).await?;
    sql!("DELETE FROM roster").run(db).await?;
    member::store(db, all).await?;
    link_all(db).await
}

/// A member as they were typed, with each field checked.
fn checked(given: &Member) -> Result<Member> {
    let text =
        |it: &Option<String>| it.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned);
    let left_on = text(&given.left_on).map(|it| typed::day(&it).ok_or_else(|| typed::no_day("left_on", &it)));
    let member = Member {
        id: given.id.trim().to_owned(),
        name: given.name.trim().to_owned(),
        unit: text(&given.unit),
        email: text(&given.email).map(|it| it.to_lowercase()),
        left_on: left_on.transpose()?.map(|it| it.to_string()),
        ..Member::default()
    };
    match &member.email {
        _ if name_key(&member.name).is_empty() => Err(Fault::invalid("a person needs a name")),
        Some(email) if !email.contains('@') || email.contains(' ') => {
            Err(Fault::invalid(format!("\"{email}\" is no e-mail address")))
        }
        _ => Ok(member),
    }
}

impl Register {
    /// The stored roster by name, leavers last. With `holding`, only those whose name, id or unit has these letters.
    pub async fn roster(&self, holding: Option<&str>, paging: Paging) -> Result<Page<Member>> {
        let mut db = self.read().await?;
        let like = |text: String| format!("%{}%", text.replace(['%', '_', '\\'], " "));
        let condition = holding.map_or(sql!("1 = 1"), |it| {
            sql!(
                "name_key LIKE ? OR id_key = ? OR LOWER(unit) LIKE ?",
                like(name_key(it)),
                &id_key(it),
                like(it.trim().to_lowercase())
            )
        });
        let total = sql!("SELECT COUNT(*) FROM roster WHERE").join(condition.clone()).number(&mut db).await?;
        let order = sql!("ORDER BY left_on IS NOT NULL, name_key, id_key").join(paging.sql());
        Ok(paging.page(members(&mut db, condition.join(order)).await?, total as usize))
    }

    /// What storing a roster would change. Nothing is changed.
    pub async fn preview_roster(&self, roster: &Roster) -> Result<RosterChange> {
        Ok(merged(&mut *self.read().await?, roster).await?.1)
    }

    /// Stores a roster in place of the last.
    pub async fn keep_roster(&self, roster: &Roster) -> Result<RosterChange> {
        let mut tx = self.write().await?;
        let (all, change) = merged(&mut tx, roster).await?;
        replace(&mut tx, &all).await?;
        tx.commit().await?;
        Ok(change)
    }

    /// Whether the roster has a change that can be undone.
    pub async fn has_earlier_roster(&self) -> Result<bool> {
        Ok(sql!("SELECT COUNT(*) FROM earlier_roster").number(&mut *self.read().await?).await? > 0)
    }

    /// Puts the roster back as it was before its last change. An undo is a change too.
    pub async fn undo_roster(&self) -> Result<()> {
        let mut tx = self.write().await?;
        let body = sql!("SELECT body FROM earlier_roster").column::<String>(&mut tx).await?.pop();
        let earlier: Roster = serde_json::from_str(&body.ok_or_else(|| Fault::absent("earlier roster"))?)?;
        replace(&mut tx, &earlier.0).await?;
        Ok(tx.commit().await?)
    }

    /// Changes the person with a `key`, whose id stays. Without one, adds a person.
    pub async fn set_member(&self, key: Option<&str>, given: &Member) -> Result<Member> {
        let (mut tx, mut member) = (self.write().await?, checked(given)?);
        let mut all = members(&mut tx, sql!("1 = 1")).await?;
        let wanted = id_key(key.unwrap_or(&member.id));
        match (all.iter().position(|it| Some(&it.key) == wanted.as_ref()), key) {
            (Some(at), Some(_)) => Member { id: member.id, key: member.key, .. } = all.swap_remove(at),
            (Some(at), None) => {
                return Err(Fault::new(Cause::Conflict, format!("{} has that id already", all[at].name)));
            }
            (None, Some(key)) => return Err(Fault::absent(format!("one in the roster with the id {key}"))),
            (None, None) => {}
        }
        all.push(member);
        let member = Roster::from(all).0.pop().expect("it was pushed");
        keep_earlier(&mut tx).await?;
        member::store(&mut tx, std::slice::from_ref(&member)).await?;
        link_all(&mut tx).await?;
        tx.commit().await?;
        Ok(member)
    }

    /// Takes a person out of the roster. Their declarations stay.
    pub async fn remove_member(&self, key: &str) -> Result<()> {
        let mut tx = self.write().await?;
        keep_earlier(&mut tx).await?;
        if sql!("DELETE FROM roster WHERE id_key = ?", &id_key(key)).run(&mut tx).await? == 0 {
            return Err(Fault::absent(format!("one in the roster with the id {key}")));
        }
        link_all(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}
