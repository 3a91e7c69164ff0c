//! The returns in a survey tool's export, one to a row.

use affiant_layout::{Alignment, Layout, PhraseExt};

use super::answers::{Entered, Return};
use crate::about::Rank;
use crate::context::Context;
use crate::form::blank::export::header_row;
use crate::profile::form::{Form, Role, Slot};
use crate::profile::keys::{Column, Field};

/// Each response, with the number of its row.
pub(crate) fn responses<'a, 'c>(
    cx: &'c Context<'a>,
    layout: &'c Layout<'a>,
    form: &'c Form,
    alignment: &Alignment,
) -> impl Iterator<Item = (usize, Return<'a>)> + use<'a, 'c> {
    let element = |line: usize| alignment.stretches(layout, line).find_map(|it| it.piece);
    let header = header_row(cx, layout).unwrap_or_default();
    let mut columns: Vec<Option<(usize, usize)>> = Vec::new();
    for line in header.clone() {
        let column = layout.lines[line].cell.map_or(0, |it| it.column);
        columns.resize(columns.len().max(column + 1), None);
        columns[column] = columns[column].or(element(line).map(|it| (it, line)));
    }
    let printed: Vec<_> = layout.lines[..header.end].iter().map(|it| it.words).collect();
    let table = layout.lines.get(header.start).and_then(|it| it.cell).map(|it| it.table);
    let rows = layout.rows().filter(move |row| {
        row.start >= header.end && layout.lines[row.start].cell.map(|it| it.table) == table
    });
    rows.filter(|row| layout.lines[row.clone()].iter().filter(|it| !it.words.is_blank()).count() > 1).map(
        move |row| {
            let mut filled = Return { printed: printed.clone(), ..Return::new(form) };
            for &(element, line) in columns.iter().flatten() {
                if let (Role::Question, Some(question)) =
                    (form.elements[element].role, form.elements[element].question)
                {
                    filled.answers[question].heading = Some(layout.lines[line].words);
                }
            }
            // A tool's own "Name" column comes first, and is often empty or an account's name.
            let mut names = Vec::new();
            for line in &layout.lines[row.clone()] {
                let Some((element, heading)) = line.cell.and_then(|it| *columns.get(it.column)?) else {
                    filled.unplaced.push(line.words);
                    continue;
                };
                let (element, label) = (&form.elements[element], layout.lines[heading].words);
                let slot = match element.role {
                    Role::Particular(Field::Declarant) => {
                        names.push(line.words);
                        continue;
                    }
                    Role::Particular(field) => {
                        filled.particulars.add(field, Rank::Labelled, line.words);
                        continue;
                    }
                    Role::Column(slot) => slot,
                    _ => Slot { holds: Column::Answer, holder: None },
                };
                match element.question {
                    Some(question) => filled.answers[question].entered.push(Entered {
                        words: line.words,
                        slot,
                        label,
                        record: (0, 0),
                    }),
                    None => filled.unplaced.push(line.words),
                }
            }
            names.sort_by_key(|it| it.size().min(2));
            names
                .into_iter()
                .rev()
                .for_each(|name| filled.particulars.add(Field::Declarant, Rank::Labelled, name));
            (layout.lines[row.start].cell.map_or(0, |it| it.row) + 1, filled)
        },
    )
}
