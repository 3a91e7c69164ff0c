//! The chase list: one line for each person who owes a return or an answer. affiant itself contacts no one.

use std::io::Write;

use affiant_core::{Absence, Outcome};
use affiant_declarations::flat;

use crate::db::{Db, sql};
use crate::fault::Result;
use crate::gaps::absentees;
use crate::item::RowItem;
use crate::lines::Lines;
use crate::periods::{IN_PERIOD, check_period, period_or_current};
use crate::record::cursor::Cursor;
use crate::roster::member::{self, Member};
use crate::words::{self, spaced};

/// Whether only the declarant can fill the gap. What could not be read or understood is the reviewer's to settle.
fn is_owed(row: &RowItem) -> bool {
    match row.outcome {
        Outcome::NotStated => {
            !matches!(row.absence(), Some(Absence::NotRequired | Absence::Redacted | Absence::Unreadable))
        }
        _ => row.reason.as_deref() == Some("unnamed"),
    }
}

/// Writes the list, and gives its number of lines.
pub(super) async fn write(db: &mut Db, period: Option<&str>, out: impl Write) -> Result<usize> {
    check_period(db, period).await?;
    let (period, roster) =
        (period_or_current(db, period).await?, member::stored(db).await?.unwrap_or_default());
    let (mut lines, mut count) =
        (Lines::new(out, "name email id unit period missing left_out note record")?, 0);
    for absent in absentees(db, &roster, period.as_deref()).await? {
        let Member { name, email, id, unit, .. } = &absent.member;
        let note =
            flat::joined(absent.same_name.iter().map(|id| format!("record {id} may be their return")), "; ");
        let [email, unit, period] = [email, unit, &period].map(|it| it.as_deref().unwrap_or(""));
        lines.write([name, email, id, unit, period, "the whole return", "", &note, ""])?;
        count += 1;
    }
    let by_key: std::collections::HashMap<&String, &Member> =
        roster.0.iter().map(|it| (&it.key, it)).collect();
    let having = sql!("kind = 'declaration' AND superseded_by IS NULL AND (gaps > 0 OR unclear > 0)")
        .and(IN_PERIOD, period.as_deref());
    let mut records = Cursor::new(having);
    while let Some(record) = records.next(db).await? {
        let one = |row: RowItem| {
            let holder = row
                .holder
                .filter(|it| !it.is_direct())
                .map_or(String::new(), |it| format!(", for their {}", spaced(it.as_str())));
            format!(
                "{} ({}{holder})",
                record.title_of(&row.section),
                words::reason(row.reason.as_deref().unwrap_or(""))
            )
        };
        let mut left_out: Vec<String> = record.rows().filter(is_owed).map(one).collect();
        left_out.dedup();
        let (entry, member) = (&record.entry, record.entry.roster_id.as_ref().and_then(|it| by_key.get(it)));
        if left_out.is_empty()
            || member.is_some_and(|it| {
                !it.is_expected(entry.period.as_deref().and_then(|it| record.rounds.named(it)))
            })
        {
            continue;
        }
        let email = member.and_then(|it| it.email.clone()).or_else(|| record.email()).unwrap_or_default();
        let unit = member
            .and_then(|it| it.unit.as_deref())
            .or(record.particulars().and_then(|it| it.about.unit.as_deref()));
        let note = if entry.summary.reviewed < entry.summary.items { "not yet reviewed" } else { "" };
        let (name, id) = member.map_or((&entry.title, ""), |it| (&it.name, &it.id));
        let period = entry.period.as_deref().unwrap_or("");
        lines.write([
            name,
            &email,
            id,
            unit.unwrap_or(""),
            period,
            "some answers",
            &left_out.join("; "),
            note,
            &entry.id.to_string(),
        ])?;
        count += 1;
    }
    lines.end().map(|()| count)
}
