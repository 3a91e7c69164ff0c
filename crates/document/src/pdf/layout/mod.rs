//! Finds paragraphs and tables from the places of words, ruled lines and shading. It knows nothing of PDF.
//!
//! On each sheet, grids of rules or of form fields take their words first, and the other words form lines.
//! Running headers are peeled off, columns of prose are put in order, and lines that align in columns become
//! tables. What a page break cut is then joined. Lines are grouped into paragraphs last, as they are written.

mod aligned;
mod columns;
mod cut;
mod draft;
mod fields;
mod grid;
mod gutters;
mod line;
mod paragraph;
mod rows;
mod rules;
mod running;
pub(crate) mod sheet;
mod table;
pub(super) mod values;
mod write;

use self::draft::{Block, Draft};
use self::line::{PrintedLine, Type};
use self::rules::Rules;
use self::sheet::{Rect, Sheet};
use crate::builder::Builder;

/// Writes the sheets of one document, which are in page order.
pub(crate) fn write(sheets: &[Sheet], builder: &mut Builder) {
    let mut drafts: Vec<Draft<'_>> = sheets.iter().map(draft).collect();
    running::peel(&mut drafts, Type::usual(sheets.iter().flat_map(|sheet| &sheet.words)));

    // Each block is kept with the sheet that it starts on.
    let mut blocks: Vec<(usize, Block<'_>)> = Vec::new();
    let mut asides = Vec::new();
    for (index, draft) in drafts.iter_mut().enumerate() {
        let mut found = blocks_of(draft).into_iter();
        if draft.sheet.is_aside {
            asides.extend(found.map(|block| (index, block)));
            continue;
        }
        let first = match (blocks.last_mut(), found.next()) {
            (Some((_, Block::Table(open))), Some(Block::Table(next))) => open.absorb(next).map(Block::Table),
            (Some((_, Block::Text(open))), Some(Block::Text(mut next))) => {
                open.extend(paragraph::take_continuation(open, &mut next));
                Some(Block::Text(next))
            }
            (_, first) => first,
        };
        blocks.extend(first.into_iter().chain(found).map(|block| (index, block)));
    }
    blocks.extend(asides);
    blocks.sort_by_key(|(sheet, _)| *sheet);
    for (_, block) in &mut blocks {
        match block {
            Block::Text(lines) => values::part(lines),
            Block::Table(table) => {
                table.rows.iter_mut().flat_map(|row| &mut row.cells).for_each(values::part)
            }
        }
    }
    write::document(&drafts, &blocks, builder);
}

fn draft(sheet: &Sheet) -> Draft<'_> {
    let of_fields = fields::find(sheet);
    let implied: Vec<Rect> = of_fields.iter().flat_map(|grid| grid.missing_rules(&sheet.rules)).collect();
    let rules = Rules::new(sheet, &implied);
    let (mut grids, mut loose) = grid::find(&rules, &sheet.words);
    of_fields.iter().for_each(|grid| grid.take(&sheet.fields, &rules, &mut grids, &mut loose));
    let mut lines = line::group(loose);
    lines.extend(grids.iter().enumerate().map(|(index, grid)| PrintedLine::for_grid(index, grid.rect)));
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    Draft { sheet, rules, lines, grids: grids.into_iter().map(Some).collect(), running: Vec::new() }
}

fn blocks_of<'a>(draft: &mut Draft<'a>) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    for mut lines in columns::split(std::mem::take(&mut draft.lines), &draft.rules, draft.sheet.width) {
        let mut tables = aligned::find(&lines, &draft.rules).into_iter().peekable();
        let mut text = Vec::new();
        let mut taken = 0;
        for (index, line) in lines.drain(..).enumerate() {
            let table = match tables.next_if(|(range, _)| range.start == index) {
                Some((range, table)) => {
                    taken = range.end;
                    Some(table)
                }
                None => line.grid.and_then(|grid| draft.grids[grid].take()),
            };
            if let Some(table) = table {
                blocks.extend((!text.is_empty()).then(|| Block::Text(std::mem::take(&mut text))));
                blocks.push(Block::Table(table));
            } else if index >= taken && line.grid.is_none() {
                text.push(line);
            }
        }
        if let Some(Block::Text(before)) = blocks.last_mut() {
            before.extend(paragraph::take_continuation(before, &mut text));
        }
        blocks.extend((!text.is_empty()).then_some(Block::Text(text)));
    }
    blocks
}
