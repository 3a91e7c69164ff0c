//! The people from whom a form is expected.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Arg, Db, Packed, Register, insert, sql};
use crate::fault::{Fault, Result};
use crate::people::{could_be_one, id_key, ids_of, name_key};

const ID_HEADINGS: [&str; 6] = ["id", "number", "no", "ref", "reference", "code"];
const UNIT_HEADINGS: [&str; 6] = ["unit", "department", "team", "division", "directorate", "dept"];

/// One person of a roster.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema, sqlx::FromRow)]
pub struct Member {
    /// Such as a staff number. It is empty in a roster of names alone.
    pub id: String,
    /// Their name.
    pub name: String,
    /// Their department.
    pub unit: Option<String>,
}

/// Someone in the roster to whom no form for the period is linked.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Absentee {
    /// Who.
    #[serde(flatten)]
    pub member: Member,
    /// Declarations with their name that lack an id or a date. One may be theirs, which a reviewer can say.
    pub same_name: Vec<i64>,
}

/// A list of people.
#[derive(Debug, Clone, PartialEq)]
pub struct Roster(Vec<Member>);

/// The columns of the id, the name or its parts, and the unit.
fn columns(header: &[String]) -> Option<(Option<usize>, Vec<usize>, Option<usize>)> {
    let words = |cell: &String| -> Vec<String> {
        cell.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let header: Vec<Vec<String>> = header.iter().map(words).collect();
    let has = |cell: &[String], any: &[&str]| {
        cell.len() <= 3 && cell.iter().any(|word| any.contains(&word.as_str()))
    };
    let is_others = |cell: &[String]| {
        has(cell, &UNIT_HEADINGS) || has(cell, &["manager", "phone", "telephone", "post", "job"])
    };
    let find = |any: &[&str]| header.iter().position(|cell| has(cell, any) && !is_others(cell));
    let id = ID_HEADINGS.iter().find_map(|word| find(&[word]));
    let name =
        match (
            find(&["first", "given", "forename", "firstname"]),
            find(&["last", "family", "surname", "lastname"]),
        ) {
            (Some(first), Some(last)) => vec![first, last],
            _ => vec![find(&["name"]).or_else(|| {
                find(&["declarant", "employee", "person", "member"]).filter(|&at| Some(at) != id)
            })?],
        };
    Some((id, name, header.iter().position(|cell| has(cell, &UNIT_HEADINGS))))
}

impl Roster {
    /// From the rows of a table, one of the first of which has the headings.
    pub fn from_rows(rows: &[Vec<String>]) -> Result<Self> {
        let mut headers = rows.iter().enumerate().take(10).filter_map(|(at, row)| Some((at, columns(row)?)));
        let (at, mut layout) = headers.clone().find(|it| it.1.0.is_some()).or(headers.next()).ok_or_else(|| {
            Fault::invalid("the roster has no column headed \"name\"; it should have `id` and `name`, and may have `unit`")
        })?;
        let (mut members, mut seen) = (Vec::new(), HashMap::new());
        for (line, row) in
            rows.iter().enumerate().skip(at + 1).filter(|it| it.1.iter().any(|cell| !cell.trim().is_empty()))
        {
            // A workbook's next sheet has a title and headings of its own.
            let has_digits = row.iter().any(|cell| cell.contains(char::is_numeric));
            if !has_digits && let Some(headings @ (Some(_), ..)) = columns(row) {
                layout = headings;
                continue;
            }
            let is_above_headings = || rows.get(line + 1).is_some_and(|next| columns(next).is_some());
            if row.len() == 1 && rows[at].len() > 1 && is_above_headings() {
                continue;
            }
            let (id, ref name, unit) = layout;
            let cell = |column: Option<usize>| column.and_then(|it| row.get(it)).map_or("", |it| it.trim());
            let name = name.iter().map(|&it| cell(Some(it))).collect::<Vec<_>>().join(" ").trim().to_owned();
            let member = Member {
                id: cell(id).to_owned(),
                name,
                unit: Some(cell(unit).to_owned()).filter(|it| !it.is_empty()),
            };
            if member.name.is_empty() {
                return Err(Fault::invalid(format!("row {} of the roster has no name", line + 1)));
            }
            match id_key(&member.id).and_then(|key| seen.insert(key, member.name.clone())) {
                Some(other) if other != member.name => {
                    return Err(Fault::invalid(format!(
                        "the roster gives the id {} to both {other} and {}",
                        member.id, member.name
                    )));
                }
                Some(_) => {}
                None => members.push(member),
            }
        }
        if members.is_empty() { Err(Fault::invalid("the roster names no one")) } else { Ok(Self(members)) }
    }

    /// Those to whom no declaration for the period is linked by an id.
    pub(crate) async fn absentees(&self, db: &mut Db, period: Option<&str>) -> Result<Vec<Absentee>> {
        let keys: Vec<Option<String>> = self.0.iter().map(|it| id_key(&it.id)).collect();
        let listed: HashMap<&str, &Member> =
            keys.iter().zip(&self.0).filter_map(|(key, member)| Some((key.as_deref()?, member))).collect();
        let declarations = || sql!("records WHERE kind = 'declaration'").and("period = ?", period);
        // A link that was made in another period holds in this one.
        let linked = sql!("records WHERE roster_id IS NOT NULL AND +person IN (SELECT person FROM");
        let linked =
            Packed::select(db, ["person", "roster_id"], linked.join(declarations()).join(sql!(")"))).await?;
        let (known, mut came): (HashSet<&str>, HashSet<&str>) =
            linked.rows().map(|[person, key]| (person, key)).filter(|it| listed.contains_key(it.1)).unzip();

        // Where every link is to this roster, as it is to a stored one, the linked forms need not be fetched.
        let are_all_known = linked.rows().all(|[person, _]| known.contains(person));
        let unknown = declarations().join(sql!(if are_all_known { "AND roster_id IS NULL" } else { "" }));
        let forms = Packed::select(db, ["id", "person", "name_key", "reference", "source"], unknown).await?;
        let mut unlinked: HashMap<&str, Vec<i64>> = HashMap::new();
        for [id, _, name, reference, source] in forms.rows().filter(|it| !known.contains(it[1])) {
            let theirs = |key: &str| {
                listed.get_key_value(key).filter(|(_, member)| could_be_one(name, &name_key(&member.name)))
            };
            match theirs(reference).or_else(|| ids_of(None, source, None).iter().find_map(|it| theirs(it))) {
                Some((key, _)) => _ = came.insert(key),
                None => unlinked.entry(name).or_default().extend(id.parse::<i64>()),
            }
        }
        let undated =
            sql!("records WHERE kind = 'declaration' AND period = 'undated' AND period <> ?", period);
        let undated = Packed::select(db, ["id", "name_key"], undated).await?;
        undated.rows().for_each(|[id, name]| unlinked.entry(name).or_default().extend(id.parse::<i64>()));
        unlinked.values_mut().for_each(|ids| ids.sort_unstable());
        let absent =
            self.0.iter().zip(&keys).filter(|(_, key)| key.as_deref().is_none_or(|it| !came.contains(it)));
        let absentee = |(it, _): (&Member, _)| Absentee {
            member: it.clone(),
            same_name: unlinked.get(&*name_key(&it.name)).cloned().unwrap_or_default(),
        };
        let mut absent: Vec<Absentee> = absent.map(absentee).collect();
        absent.sort_by_cached_key(|it| {
            (!it.same_name.is_empty(), it.member.name.clone(), it.member.id.clone())
        });
        Ok(absent)
    }
}

pub(crate) async fn stored(db: &mut Db) -> Result<Option<Roster>> {
    let member = |[id, name, unit]: [&str; 3]| Member {
        id: id.to_owned(),
        name: name.to_owned(),
        unit: Some(unit.to_owned()).filter(|it| !it.is_empty()),
    };
    let all = Packed::select(db, ["id", "name", "unit"], sql!("roster")).await?;
    Ok(Some(Roster(all.rows().map(member).collect())).filter(|it| !it.0.is_empty()))
}

impl Register {
    /// Stores a roster in place of the last, and gives its number of people. Later arrivals are matched against it.
    pub async fn keep_roster(&self, roster: &Roster) -> Result<usize> {
        let row = |(at, it): (usize, &Member)| -> Vec<Arg> {
            let key = id_key(&it.id).unwrap_or_else(|| format!("#{at}"));
            vec![key.into(), (&it.id).into(), (&it.name).into(), name_key(&it.name).into(), (&it.unit).into()]
        };
        let mut tx = self.write().await?;
        sql!("DELETE FROM roster").run(&mut tx).await?;
        insert(&mut tx, "roster", roster.0.iter().enumerate().map(row).collect()).await?;
        tx.commit().await?;
        Ok(roster.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(text: &str) -> Result<Roster> {
        Roster::from_rows(
            &text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn headings_are_found_under_a_title_and_in_other_words() {
        let plain = roster("id,name,unit\nE1,Ada Quill,Audit").unwrap();
        let saved = "Staff by name\n\nDepartment name,Surname,First name,Staff No.,Manager name\nAudit,Quill,Ada,E1,Cy Vale\n,,,,";
        assert_eq!(roster(saved).unwrap(), plain);
        let sheets = roster("id,name,unit\nE1,Ada Quill,Audit\nBoard\nName,Id\nCy Vale,E2").unwrap();
        assert_eq!(sheets, roster("id,name,unit\nE1,Ada Quill,Audit\nE2,Cy Vale,").unwrap());
    }

    #[test]
    fn a_roster_that_can_not_be_used_says_why() {
        for (text, cause) in [
            ("a,b\n1,2", "no column"),
            ("id,name\nE1,Ada Quill\ne-1,Cy Vale", "both"),
            ("id,name\nE1,", "row 2"),
        ] {
            assert!(roster(text).unwrap_err().message.contains(cause));
        }
    }
}
