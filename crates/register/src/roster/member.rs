//! A roster and its people, as they are stored.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::{Arg, Db, Packed, Sql, insert, sql};
use crate::fault::Result;
use crate::people::{id_key, name_key};
use crate::rounds::Round;

/// One person of a roster.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Member {
    /// Such as a staff number. It is empty in a roster of names alone.
    pub id: String,
    /// Their name.
    pub name: String,
    /// Their department.
    pub unit: Option<String>,
    /// Their e-mail address, in lower case.
    pub email: Option<String>,
    /// The day that they left.
    pub left_on: Option<String>,
    /// What a declaration's `roster_id` is: their id in capitals and digits, or else one made from their name.
    pub key: String,
    #[serde(skip)]
    #[schema(ignore)]
    pub(crate) name_key: String,
}

impl Member {
    pub(crate) fn surname(&self) -> &str {
        surname(&self.name_key)
    }

    /// Whether they owe a return. A leaver does only for a round that had closed before they left.
    pub(crate) fn is_expected(&self, round: Option<&Round>) -> bool {
        self.left_on.as_ref().is_none_or(|left| round.is_some_and(|it| it.closes < *left))
    }
}

pub(crate) fn surname(name_key: &str) -> &str {
    name_key.rsplit(' ').find(|it| !affiant_core::person::is_generation(it)).unwrap_or("")
}

/// A list of people.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Member>")]
pub struct Roster(pub(crate) Vec<Member>);

impl From<Vec<Member>> for Roster {
    /// Gives a key to each who has none.
    fn from(mut members: Vec<Member>) -> Self {
        let given = |it: &Member| id_key(&it.id).or_else(|| id_key(&it.key));
        let mut taken: HashSet<String> = members.iter().filter_map(given).collect();
        for member in &mut members {
            member.name_key = name_key(&member.name);
            member.key = given(member).unwrap_or_else(|| {
                let stem = id_key(&member.name_key).unwrap_or_else(|| "PERSON".to_owned());
                let mut keys = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}{it}")));
                keys.find(|it| taken.insert(it.clone())).unwrap_or_default()
            });
        }
        Self(members)
    }
}

/// The stored people who meet a condition, which may end with an order and a limit.
pub(crate) async fn members(db: &mut Db, condition: Sql) -> Result<Vec<Member>> {
    let some = |it: &str| Some(it.to_owned()).filter(|it| !it.is_empty());
    let member = |[key, id, name, name_key, unit, email, left_on]: [&str; 7]| Member {
        id: id.to_owned(),
        name: name.to_owned(),
        unit: some(unit),
        email: some(email),
        left_on: some(left_on),
        key: key.to_owned(),
        name_key: name_key.to_owned(),
    };
    let from = sql!("(SELECT * FROM roster WHERE").join(condition).join(sql!(") AS chosen"));
    let all =
        Packed::select(db, ["id_key", "id", "name", "name_key", "unit", "email", "left_on"], from).await?;
    Ok(all.rows().map(member).collect())
}

pub(crate) async fn stored(db: &mut Db) -> Result<Option<Roster>> {
    Ok(Some(Roster(members(db, sql!("1 = 1")).await?)).filter(|it| !it.0.is_empty()))
}

/// Stores these people, in place of any with their keys.
pub(crate) async fn store(db: &mut Db, members: &[Member]) -> Result<()> {
    for some in members.chunks(500) {
        sql!("DELETE FROM roster WHERE id_key IN").list(some.iter().map(|it| &it.key)).run(db).await?;
    }
    let row = |it: &Member| -> Vec<Arg> {
        let texts = [&*it.key, &it.id, &it.name, &it.name_key, it.surname()].map(Arg::from);
        texts.into_iter().chain([&it.unit, &it.email, &it.left_on].map(Arg::from)).collect()
    };
    insert(
        db,
        "roster (id_key, id, name, name_key, surname, unit, email, left_on)",
        members.iter().map(row).collect(),
    )
    .await
}
