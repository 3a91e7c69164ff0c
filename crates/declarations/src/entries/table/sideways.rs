//! Tables that do not have a row for each interest: those with a column for each, and those with one for each holder.

use affiant_layout::{Phrase, PhraseExt};

use super::cells::RowCells;
use crate::context::Context;
use crate::entries::line::{EntryLine, section_line};
use crate::entries::list::Entries;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::label::{column, column_of, field_of};
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue};
use crate::profile::vocabulary::HolderWord;

/// Whether some rows each open with the label of a fact, and have an entity in each column.
fn runs_down<'a>(cx: &Context<'a>, rows: &[RowCells<'a>]) -> bool {
    let values = |row: &RowCells<'a>| {
        (1..row.len()).map(|at| row.words(cx, at)).filter(|it| !it.is_blank()).collect::<Vec<Phrase>>()
    };
    let label = |row: &RowCells<'a>| {
        Some(row.words(cx, 0))
            .filter(|it| it.size() <= 8 && !names::has_legal_form(cx, it))
            .and_then(|it| column(cx, it))
    };
    let is_name = |it: &Phrase<'a>| {
        column_of(cx, it).is_none() && collapse(cx, it).iter().any(|it| it.name_words().is_some())
    };
    let lists_entities = |row: &&RowCells<'a>| {
        let own = values(row);
        matches!(label(row), Some(Column::Entity | Column::Name))
            && subject(cx, row.words(cx, 0)).is_none_or(|it| !it.strong)
            && own.len() > 1
            && own.iter().filter(|it| is_name(it)).count() * 2 > own.len()
    };
    rows.len() > 1
        && rows.iter().filter(|it| label(it).is_some()).count() * 2 > rows.len()
        && rows.iter().any(|it| lists_entities(&it))
}

/// A table's rows, with each run of them that has a column for each interest turned to have a row for each.
/// Beside each row is whether it is such a run's header.
pub(super) fn upright<'a>(cx: &Context<'a>, rows: &[RowCells<'a>]) -> Option<Vec<(RowCells<'a>, bool)>> {
    let is_apart = |row: &RowCells<'a>| {
        row.filled() <= 1 && row.first(0).is_none_or(|it| column(cx, it.text).is_none())
            || row.filled() == 2
                && row.first(0).is_some_and(|it| {
                    field_of(cx, it.text).is_some()
                        && (it.text.has("name") || column_of(cx, it.text).is_none())
                })
    };
    let runs = || rows.chunk_by(|a, b| !is_apart(a) && !is_apart(b));
    if rows.len() > 60 || rows.iter().all(|it| it.len() < 3) || !runs().any(|it| runs_down(cx, it)) {
        return None;
    }
    let turn = |run: &[RowCells<'a>]| match runs_down(cx, run) {
        true => {
            // A row that only counts the columns says nothing.
            let is_count = |row: &RowCells<'a>| {
                (1..row.len()).all(|at| {
                    row.words(cx, at).size() <= 2
                        && row.words(cx, at).trimmed().last().is_none_or(|it| it.text.len() == 1)
                })
            };
            let run = &run[usize::from(is_count(&run[0]))..];
            (0..run.iter().map(RowCells::len).max().unwrap_or(0))
                .map(|at| (RowCells::column(run, at), at == 0))
                .collect()
        }
        false => run.iter().map(|it| (it.clone(), false)).collect::<Vec<_>>(),
    };
    Some(runs().flat_map(turn).collect())
}

/// Reads a table that has a row for each kind of interest and a column for each holder. Returns whether it is one.
pub(super) fn by_holder<'a>(cx: &Context<'a>, rows: &[RowCells<'a>], entries: &mut Entries<'a>) -> bool {
    let Some((header, body)) = rows.split_first() else { return false };
    let holder = |at: usize| {
        cx.words
            .holders
            .first(header.words(cx, at))
            .filter(|it| it.start <= 1 && header.words(cx, at).size() <= 5)
    };
    let is_own =
        |at: &usize| holder(*at).is_some_and(|it| matches!(it.value, HolderWord::Is(it) if it.is_direct()));
    let columns = || 1..header.len();
    let is_kind = |row: &RowCells<'a>| {
        subject(cx, row.words(cx, 0)).is_some_and(|it| it.strong)
            && !names::has_legal_form(cx, row.words(cx, 0))
    };
    if !columns().all(|at| holder(at).is_some())
        || columns().filter(is_own).count() != 1
        || header.len() < 3
        || body.len() < 2
        || !body.iter().all(is_kind)
    {
        return false;
    }
    let like = header.first(1).expect("it names a holder");
    let is_nil = |words: Phrase<'a>| cx.words[Cue::Nil].whole(words).is_some() && words.size() <= 3;
    let mut theirs: Vec<EntryLine> = Vec::new();
    for (row, at) in body.iter().flat_map(|row| columns().map(move |at| (row, at))) {
        let (kind, lines) = (row.words(cx, 0), row.lines(at).iter().map(|it| it.text));
        if is_own(&at) {
            entries.push_lines(
                [section_line(like, kind)].into_iter().chain(lines.map(|it| like.answer(cx, it))),
            );
        } else {
            let lead = |words| like.answer(cx, cx.join([header.words(cx, at), kind, words]));
            theirs.extend(lines.filter(|it| !is_nil(it) && !it.is_blank()).map(lead));
        }
    }
    let relatives = || columns().filter(|it| !is_own(it));
    let cells = || body.iter().flat_map(|row| relatives().map(|at| row.words(cx, at)));
    if let Some(nil) = cells().next().filter(|_| cells().all(is_nil)) {
        theirs.push(like.answer(cx, nil));
    }
    let family = relatives().map(|at| header.words(cx, at)).next().unwrap_or_default();
    let family = cx.keep(family.iter().take(1).map(|it| it.reworded("family")));
    entries.push_lines([section_line(like, family)].into_iter().chain(theirs));
    true
}
