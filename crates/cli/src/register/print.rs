//! What a register says, for a person at a terminal.

use affiant_core::Outcome;
use affiant_declarations::RowData;
use affiant_register::words::{counted, reason, spaced, waiting};
use affiant_register::{Entry, Findings, Gaps, History, Page, Reviewed, RoundChanges, flat, word};

use crate::output::fitted;
use crate::terminal::plain;

/// A table, or nothing if it has no rows.
pub(crate) fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = fitted();
    table
        .set_header(header)
        .add_rows(rows.map(|row| row.map(|cell| cell.lines().map(plain).collect::<Vec<_>>().join("\n"))));
    if table.is_empty() { String::new() } else { format!("{}\n", table.trim_fmt()) }
}

fn paged<T, const N: usize>(page: &Page<T>, header: [&str; N], row: impl Fn(&T) -> [String; N]) -> String {
    let more = page.total - page.items.len();
    let rest = if more == 0 {
        String::new()
    } else {
        format!(" and {}; --limit shows them\n", counted(more, "more", "more"))
    };
    table(header, page.items.iter().map(row)) + &rest
}

fn period(entry: &Entry) -> String {
    format!(
        "{}{}",
        entry.period.as_deref().unwrap_or(""),
        if entry.superseded_by.is_some() { " (superseded)" } else { "" }
    )
}

fn source(entry: &Entry) -> String {
    plain(&entry.summary.part.iter().fold(entry.source.clone(), |file, part| format!("{file} ({part})")))
}

fn cause(entry: &Entry) -> Option<String> {
    Some(entry.summary.error.as_ref()?.to_string())
}

fn row(row: &Reviewed<RowData>) -> String {
    let why = reason(row.reason.as_deref().unwrap_or(""));
    let said = match row.outcome {
        Outcome::Extracted => row.entity.clone().unwrap_or_default(),
        Outcome::NilDeclared => "nil declared".to_owned(),
        Outcome::Ambiguous => format!("? AMBIGUOUS: {why}"),
        _ => format!("! NOT STATED: {why}"),
    };
    let facts = [
        row.change.map(word),
        row.interest_type.map(word),
        row.holder.map(word),
        Some(flat::figures(row)),
        row.verdict().map(word),
    ]
    .map(|it| it.as_deref().map(spaced));
    let facts: Vec<String> = facts.into_iter().flatten().filter(|it| !it.is_empty()).collect();
    if facts.is_empty() { said } else { format!("{said} ({})", facts.join(", ")) }
}

pub(super) fn entries(page: &Page<Entry>) -> String {
    let state = |it: &Entry| {
        cause(it).unwrap_or_else(|| {
            it.summary
                .doubts
                .iter()
                .fold(it.status.words().to_owned(), |all, doubt| format!("{all}, {doubt}"))
        })
    };
    let person = |it: &Entry| it.person.map_or(String::new(), |id| id.to_string());
    let line = |it: &Entry| {
        [it.id.to_string(), word(it.kind), it.title.clone(), person(it), period(it), state(it), source(it)]
    };
    paged(page, ["Record", "Kind", "Name", "Person", "Period", "State", "File"], line)
        + if page.total == 0 { "There are no such records.\n" } else { "" }
}

/// Declarations, with the holes that `holes` gives for each.
fn declarations(page: &Page<Entry>, holes: impl Fn(&Entry) -> Vec<String>) -> String {
    paged(page, ["Declarant", "Period", "Section and reason", "Record"], |it| {
        [it.title.clone(), period(it), holes(it).join("\n"), it.id.to_string()]
    })
}

fn hole(section: &str, code: &str) -> String {
    format!("{}: {}", spaced(section), reason(code))
}

pub(super) fn gaps(gaps: &Gaps, only: Option<&str>) -> String {
    let holes = |entry: &Entry| {
        let all =
            entry.summary.cells.iter().flat_map(|cell| cell.unanswered.iter().map(move |code| (cell, code)));
        all.filter(|it| only.is_none_or(|only| only == it.1))
            .map(|(cell, code)| hole(&cell.section, code))
            .collect()
    };
    let mut parts = vec![
        format!(
            "{} a section unanswered. That is not \"nothing to declare\".\n",
            counted(gaps.declarations.total, "current declaration leaves", "current declarations leave")
        ),
        declarations(&gaps.declarations, holes),
        table(
            ["Section and reason", "Declarations"],
            gaps.tallies.iter().map(|it| [hole(&it.section, &it.reason), it.count.to_string()]),
        ),
    ];
    if gaps.unclear.total > 0 {
        let unclear = |entry: &Entry| {
            entry
                .summary
                .cells
                .iter()
                .flat_map(|cell| cell.unclear.iter().map(|code| hole(&cell.section, code)))
                .collect()
        };
        parts.push(format!("{} an unclear answer.\n", counted(gaps.unclear.total, "has", "have")));
        parts.push(declarations(&gaps.unclear, unclear));
    }
    if let Some(absent) = &gaps.no_form {
        let period = plain(gaps.no_form_period.as_deref().unwrap_or("any period"));
        parts.push(format!(
            "No form for {period} is linked to {} in the roster.\n",
            counted(absent.total, "person", "people")
        ));
        parts.push(paged(absent, ["Name", "Id", "Unit", "Note"], |it| {
            let notes = it.same_name.iter().map(|id| format!("record {id} may be their return"));
            [
                it.member.name.clone(),
                it.member.id.clone(),
                it.member.unit.clone().unwrap_or_default(),
                notes.collect::<Vec<_>>().join("\n"),
            ]
        }));
    }
    if gaps.unsettled > 0 {
        parts.push(format!(
            "{} no one in the roster; see `affiant register links`.\n",
            counted(gaps.unsettled, "form fits", "forms fit")
        ));
    }
    if gaps.failures > 0 {
        parts.push(format!(
            "{} not be read; see `affiant list --kind failures`.\n",
            counted(gaps.failures, "file could", "files could")
        ));
    }
    parts.extend(waiting(gaps.waiting).map(|it| it + "\n"));
    parts.retain(|it| !it.is_empty());
    parts.join("\n")
}

pub(super) fn findings(found: &Findings, sections: &[String]) -> String {
    let blind = &found.blind;
    let holes = |entry: &Entry| {
        let cells =
            entry.summary.cells.iter().filter(|it| sections.is_empty() || sections.contains(&it.section));
        let holes = cells.flat_map(|cell| cell.holes().map(|code| hole(&cell.section, code)));
        holes.chain(entry.summary.holes().map(reason)).collect()
    };
    let waiting = waiting(blind.waiting).map_or(String::new(), |it| format!(" {it}"));
    let mut parts = vec![
        format!(
            "{} searched, {} found.\n",
            counted(found.searched, "declaration", "declarations"),
            counted(found.hits.total, "row", "rows")
        ),
        paged(
            &found.hits,
            ["Looked for", "Match", "Row", "Section and quote", "Declarant", "Period", "Record"],
            |it| {
                let of = &it.declaration;
                [
                    it.name.clone(),
                    it.likeness.words().to_owned(),
                    row(&it.row),
                    format!("{}: {}", spaced(&it.row.section), it.quote),
                    of.title.clone(),
                    period(of),
                    of.id.to_string(),
                ]
            },
        ),
        paged(
            &found.mentions,
            ["Looked for", "Also named", "Quote", "Declarant", "Period", "Record"],
            |it| {
                let (of, within) = (&it.declaration, it.passage.within.words().to_owned());
                [
                    it.name.clone(),
                    within,
                    it.passage.quote.clone(),
                    of.title.clone(),
                    period(of),
                    of.id.to_string(),
                ]
            },
        ),
        match found.without_rows.len() {
            ..=50 => {
                found.without_rows.iter().map(|name| plain(&format!("No row names {name}.")) + "\n").collect()
            }
            count => format!("{} in no row.\n", counted(count, "name is", "names are")),
        },
        format!(
            "Where a name would not be found: {} an unclear answer or unread words, and {} could not be read.{waiting}\n",
            counted(blind.declarations.total, "current declaration has", "current declarations have"),
            counted(blind.failures.total, "file", "files"),
        ),
        declarations(&blind.declarations, holes),
        paged(&blind.failures, ["File", "Cause"], |it| [source(it), cause(it).unwrap_or_default()]),
    ];
    parts.retain(|it| !it.is_empty());
    parts.join("\n")
}

pub(super) fn changes(all: &RoundChanges) -> String {
    let side = |side: &Option<Reviewed<RowData>>| side.as_ref().map(row).unwrap_or_default();
    let lines = all.changed.items.iter().flat_map(|changed| {
        let name = &changed.declaration.title;
        changed.comparison.differences.iter().map(move |it| {
            [
                name.clone(),
                spaced(&it.section),
                it.shift.words().to_owned(),
                side(&it.before),
                side(&it.after),
            ]
        })
    });
    let (differ, period) = (
        counted(all.changed.total, "return differs", "returns differ"),
        all.period.as_deref().unwrap_or("no period"),
    );
    let heading = plain(&format!(
        "For {period}, {differ} from the last, {} the same, and {} none before.",
        counted(all.unchanged, "says", "say"),
        counted(all.first, "has", "have")
    ));
    format!("{heading}\n{}", table(["Declarant", "Section", "Change", "Before", "After"], lines))
}

pub(super) fn history(history: &History) -> String {
    let named = |id: i64| {
        history
            .declarations
            .iter()
            .filter(|it| it.id == id)
            .map(|it| format!("{} (record {id})", period(it)))
            .collect::<String>()
    };
    let name = history.declarations.last().map_or("", |it| &it.title);
    let mut text = plain(&format!(
        "{name}, person {}, has {}.",
        history.person,
        counted(history.declarations.len(), "declaration", "declarations")
    )) + "\n";
    for it in &history.comparisons {
        let side = |side: &Option<Reviewed<RowData>>| side.as_ref().map(row).unwrap_or_default();
        let lines = it
            .differences
            .iter()
            .map(|it| [spaced(&it.section), it.shift.words().to_owned(), side(&it.before), side(&it.after)]);
        let heading = plain(&format!(
            "From {} to {}: {} the same.",
            named(it.from),
            named(it.to),
            counted(it.unchanged, "interest is", "interests are")
        ));
        text += &format!("\n{heading}\n{}", table(["Section", "Change", "Before", "After"], lines));
    }
    text
}
