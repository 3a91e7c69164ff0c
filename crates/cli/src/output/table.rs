//! Results for a person at a terminal. Words tell the outcomes apart; colour only repeats them.

use std::io::{self, IsTerminal, Write};

use affiant_core::{Absence, Outcome};
use affiant_declarations::{Declaration, Row};
use comfy_table::{
    Attribute, Cell, Color, ColumnConstraint, ContentArrangement, Table, TableComponent, presets,
};

use crate::terminal::plain;

/// The width of output that goes to a file or a pipe.
const PIPED_WIDTH: u16 = 120;
const LONGEST_QUOTE: usize = 70;

#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    width: u16,
    colour: bool,
}

impl Look {
    pub(super) fn of_terminal() -> Self {
        let colour =
            io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
        Self { width: Table::new().width().filter(|&width| width >= 40).unwrap_or(PIPED_WIDTH), colour }
    }
}

fn quote(row: &Row) -> String {
    let text = row
        .evidence()
        .first()
        .map_or(String::new(), |it| it.quote().split_whitespace().collect::<Vec<_>>().join(" "));
    let cut = text.floor_char_boundary(LONGEST_QUOTE);
    format!("\"{}{}\"", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// The outcome in words, what stands beside it, and its colour.
fn outcome(row: &Row) -> (&'static str, String, Option<Color>) {
    let spaced = |name: &str| name.replace('_', " ");
    let kind = row.interest_type().map(|it| format!(" ({})", spaced(it.as_str()))).unwrap_or_default();
    match (row.outcome(), row.absence()) {
        (Outcome::Extracted, _) => {
            let word = row.change().map_or("interest", |change| change.as_str());
            let when = row.changed_on().map(|date| format!(", on {date}")).unwrap_or_default();
            (word, format!("{}{kind}{when}", row.entity().unwrap_or_default()), None)
        }
        (Outcome::NilDeclared, _) => ("nil declared", quote(row), Some(Color::DarkGreen)),
        (Outcome::Ambiguous, _) => (
            "? AMBIGUOUS",
            format!("{}{kind}: {}", row.reason().unwrap_or_default(), quote(row)),
            Some(Color::DarkYellow),
        ),
        (_, absence) => {
            let why = match absence {
                Some(Absence::Blank) => "left blank".to_owned(),
                Some(Absence::Missing) => "missing from the form".to_owned(),
                Some(Absence::FamilyOnly) => "only relatives' interests are given".to_owned(),
                _ if row.evidence().is_empty() => spaced(row.reason().unwrap_or_default()),
                _ => format!("{}: {}", spaced(row.reason().unwrap_or_default()), quote(row)),
            };
            ("! NOT STATED", why, Some(Color::Red))
        }
    }
}

/// An empty table with a rule under its header, and no other.
pub(crate) fn ruled() -> Table {
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_style(TableComponent::HeaderLines, '─')
        .set_style(TableComponent::MiddleHeaderIntersections, '─');
    table
}

/// The same, wrapped to the terminal.
pub(crate) fn fitted() -> Table {
    let mut table = ruled();
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(Look::of_terminal().width);
    table
}

fn rows(declaration: &Declaration, look: Look) -> Table {
    let mut table = ruled();
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(look.width);
    table.set_header(["Section", "Outcome", "Entity or answer", "Holder", "Amount", "At"]);
    if !look.colour {
        table.force_no_tty();
    }
    let mut last_section = None;
    for row in declaration.rows() {
        let (word, mut text, colour) = outcome(row);
        text = plain(&text);
        row.doubts().iter().for_each(|doubt| text.push_str(&format!("\ndoubt: {}", plain(doubt))));
        let section =
            format!("{} {}", row.section_number().unwrap_or_default(), row.section().replace('_', " "));
        let is_new = last_section.replace(row.section()) != Some(row.section());
        let place = row.evidence().first().map(|it| {
            it.page()
                .map_or_else(|| it.locator().unwrap_or_default().to_owned(), |page| format!("page {page}"))
        });
        let word = Cell::new(word);
        let word =
            if row.outcome() == Outcome::NotStated { word.add_attribute(Attribute::Bold) } else { word };
        table.add_row([
            Cell::new(if is_new { plain(section.trim()) } else { String::new() }),
            colour.into_iter().fold(word, Cell::fg),
            Cell::new(text),
            Cell::new(row.holder().map(|holder| holder.as_str().replace('_', " ")).unwrap_or_default()),
            Cell::new(affiant_declarations::flat::figures(&row.into())),
            Cell::new(plain(&place.unwrap_or_default())),
        ]);
    }
    // The outcome is never wrapped: "NOT" on one line and "STATED" on the next would mislead.
    table
        .column_mut(1)
        .into_iter()
        .for_each(|column| _ = column.set_constraint(ColumnConstraint::ContentWidth));
    table
}

pub(super) fn write(result: &affiant_engine::Extracted, look: Look, out: &mut impl Write) -> io::Result<()> {
    let declaration = match result {
        Ok(declaration) => declaration,
        Err(failure) => return writeln!(out, "{}", plain(&format!("error: {failure}"))),
    };
    let (bold, normal) = if look.colour { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
    let part = declaration.part().map(|part| format!(" ({part})")).unwrap_or_default();
    writeln!(out, "{bold}{}{normal}", plain(&format!("{}{part}", declaration.source())))?;
    let who: Vec<&str> =
        [declaration.declarant().or(Some("Declarant not named")), declaration.role(), declaration.unit()]
            .into_iter()
            .flatten()
            .collect();
    let when = declaration.declared_on().map_or("undated".to_owned(), |date| format!("declared {date}"));
    writeln!(out, "{} · {when} · profile {}", plain(&who.join(", ")), declaration.profile())?;
    writeln!(out, "{}", rows(declaration, look).trim_fmt())?;
    declaration
        .warnings()
        .iter()
        .try_for_each(|warning| writeln!(out, " warning: {}", plain(warning.message())))
}
