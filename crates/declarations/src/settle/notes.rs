//! Endnotes, which add to a row from the end of the form.

use affiant_core::Warning;
use affiant_layout::Phrase;

use crate::context::Context;
use crate::entries::entry::Record;
use crate::record::Row;

/// Each note is a section's number, a row's number and a text. The text joins that row's details.
pub(crate) fn attach<'a>(
    cx: &Context<'a>,
    notes: &[Record<'a>],
    rows: &mut [Row],
    warnings: &mut Vec<Warning>,
) {
    for note in notes {
        let cells: Vec<(Phrase, Phrase)> = note
            .values
            .iter()
            .filter(|value| !value.is_blank())
            .map(|value| (value.label, value.words(cx)))
            .collect();
        let Some((&(label, text), keys)) = cells.split_last() else { continue };
        let is_target = |row: &&mut Row| match keys {
            [(_, section), (heading, number)] => {
                let wanted = (cx.printed(heading), cx.printed(number));
                row.section_number.as_deref() == Some(cx.printed(section).trim_end_matches('.'))
                    && row.details.contains(&wanted)
            }
            _ => false,
        };
        match rows.iter_mut().find(is_target) {
            Some(row) => row.details.push((cx.printed(label), cx.printed(text))),
            None => warnings.push(cx.warning("endnote", "this endnote belongs to no one row", text)),
        }
    }
}
