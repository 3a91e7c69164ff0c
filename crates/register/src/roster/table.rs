//! Reads a roster from a table, as people save one.

use std::collections::HashMap;

use affiant_core::date;
use affiant_core::person::is_particle;

use super::member::{Member, Roster};
use crate::clock::today;
use crate::fault::{Fault, Result};
use crate::people::id_key;
use crate::vocabulary::WORDS;

/// Which columns hold what. The name may be in two.
struct Columns {
    id: Option<usize>,
    name: Vec<usize>,
    unit: Option<usize>,
    email: Option<usize>,
    left_on: Option<usize>,
}

fn columns(header: &[String]) -> Option<Columns> {
    let words = |cell: &String| -> Vec<String> {
        cell.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let header: Vec<Vec<String>> = header.iter().map(words).collect();
    let has = |cell: &[String], any: &[String]| cell.len() <= 3 && cell.iter().any(|word| any.contains(word));
    let is_others = |cell: &[String]| has(cell, &WORDS.unit) || has(cell, &WORDS.other);
    let find = |any: &[String]| header.iter().position(|cell| has(cell, any) && !is_others(cell));
    let email = find(&WORDS.email);
    let id = WORDS.id.chunks(1).find_map(|word| find(word).filter(|&at| Some(at) != email));
    let is_free = |&at: &usize| ![id, email].contains(&Some(at));
    let name = match (find(&WORDS.first_name), find(&WORDS.last_name)) {
        (Some(first), Some(last)) => vec![first, last],
        _ => vec![find(&WORDS.name).or_else(|| find(&WORDS.person).filter(is_free))?],
    };
    Some(Columns {
        id,
        name,
        unit: header.iter().position(|cell| has(cell, &WORDS.unit)),
        email,
        left_on: find(&WORDS.left_on),
    })
}

/// Whether some words could be a person's name. A form's labels and sentences can't.
fn is_name(words: &str) -> bool {
    let is_small = |word: &str| word.starts_with(char::is_lowercase) && !is_particle(word);
    let has_capitals = words.contains(char::is_uppercase);
    words.split(' ').count() <= 7
        && !words.contains([':', '?', '☐', '☒'])
        && !(has_capitals && words.split(' ').any(is_small))
}

/// The day that someone left, if a cell says that they did.
fn left_on(cell: &str, order: Option<date::DateOrder>, row: usize) -> Result<Option<String>> {
    match (&date::find(cell)[..], &*cell.to_lowercase()) {
        ([found], _) => found.value.resolve(order).map(|it| Some(it.to_string())).ok_or_else(|| {
            Fault::invalid(format!("row {row} of the roster has \"{cell}\", whose day or month could be first; write it as 2025-03-17"))
        }),
        (_, said) if WORDS.has_left.iter().any(|it| it == said) => Ok(Some(today().to_string())),
        // A spreadsheet counts its days from the end of 1899.
        (_, digits) if digits.len() == 5 && let Ok(days @ 20_000..=70_000) = digits.parse::<i64>() => {
            Ok(Some(jiff::civil::date(1899, 12, 30).saturating_add(jiff::Span::new().days(days)).to_string()))
        }
        (_, words) if words.len() > 1 && words.contains(|c: char| c.is_ascii_digit()) => {
            Err(Fault::invalid(format!("row {row} of the roster has \"{cell}\", which is no leaving date; write it as 2025-03-17")))
        }
        _ => Ok(None),
    }
}

impl Roster {
    /// From the rows of a table, one of the first of which has the headings.
    pub fn from_rows(rows: &[Vec<String>]) -> Result<Self> {
        let mut headers = rows.iter().enumerate().take(10).filter_map(|(at, row)| Some((at, columns(row)?)));
        let (at, mut layout) = headers.clone().find(|it| it.1.id.is_some()).or(headers.next()).ok_or_else(|| {
            Fault::invalid("the roster has no column headed \"name\"; it should have `id` and `name`, and may have `unit`, `email` and `left`")
        })?;
        let order = layout.left_on.and_then(|_| date::order_shown(&rows.concat().join("; ")));
        let (mut members, mut seen) = (Vec::new(), HashMap::new());
        for (line, row) in
            rows.iter().enumerate().skip(at + 1).filter(|it| it.1.iter().any(|cell| !cell.trim().is_empty()))
        {
            // A workbook's next sheet has a title and headings of its own.
            let has_digits = row.iter().any(|cell| cell.contains(|c: char| c.is_numeric() || c == '@'));
            if !has_digits && let Some(headings @ Columns { id: Some(_), .. }) = columns(row) {
                layout = headings;
                continue;
            }
            let is_above_headings = || rows.get(line + 1).is_some_and(|next| columns(next).is_some());
            if row.len() == 1 && rows[at].len() > 1 && is_above_headings() {
                continue;
            }
            let cell = |column: Option<usize>| column.and_then(|it| row.get(it)).map_or("", |it| it.trim());
            let member = Member {
                id: cell(layout.id).to_owned(),
                name: layout
                    .name
                    .iter()
                    .map(|&it| cell(Some(it)))
                    .collect::<Vec<_>>()
                    .join(" ")
                    .trim()
                    .to_owned(),
                unit: Some(cell(layout.unit).to_owned()).filter(|it| !it.is_empty()),
                email: Some(cell(layout.email).to_lowercase()).filter(|it| it.contains('@')),
                left_on: left_on(cell(layout.left_on), order, line + 1)?,
                ..Member::default()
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
        let others: Vec<&Member> = members.iter().filter(|it| !is_name(&it.name)).collect();
        match others.first() {
            _ if members.is_empty() => Err(Fault::invalid("the roster names no one")),
            Some(first) if others.len() > 1 && others.len() * 4 > members.len() => {
                Err(Fault::invalid(format!(
                    "this is no list of people: under its heading for names it has \"{:.60}\"",
                    first.name
                )))
            }
            _ => Ok(members.into()),
        }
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
    fn addresses_and_leavers_are_read() {
        let all =
            roster("Name,E-mail address,Leaving date\nAda Quill,AQ@x.org,3/4/2025\nAda Quill,,25/12/2024")
                .unwrap()
                .0;
        let said: Vec<_> =
            all.iter().map(|it| (&*it.key, it.email.as_deref(), it.left_on.as_deref())).collect();
        assert_eq!(
            said,
            [("ADAQUILL", Some("aq@x.org"), Some("2025-04-03")), ("ADAQUILL2", None, Some("2024-12-25"))]
        );
        assert_eq!(roster("name,left\nAda Quill,45730").unwrap().0[0].left_on.as_deref(), Some("2025-03-14"));
    }

    #[test]
    fn a_roster_that_can_not_be_used_says_why() {
        for (text, cause) in [
            ("a,b\n1,2", "no column"),
            ("id,name\nE1,Ada Quill\ne-1,Cy Vale", "both"),
            ("id,name\nE1,", "row 2"),
            ("Full name,Ada Quill\nJob title,Clerk\nDo you own land?,No", "no list of people"),
            ("name,left\nAda Quill,03/04/2025", "could be first"),
            ("name,left\nAda Quill,31/02/2025", "no leaving date"),
        ] {
            assert!(roster(text).unwrap_err().message.contains(cause));
        }
    }
}
