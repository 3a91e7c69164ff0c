//! Writes laid-out blocks to the builder, telling headings and small print from the body's type.

use affiant_core::BBox;

use super::draft::{Block, Draft};
use super::line::{PrintedLine, Type};
use super::sheet::Word;
use super::table::Table;
use super::{paragraph, values};
use crate::builder::Builder;
use crate::model::{Kind, Style};

/// A heading has at most this many words.
const LONGEST_HEADING: usize = 40;

pub(super) fn document(drafts: &[Draft<'_>], blocks: &[(usize, Block<'_>)], builder: &mut Builder) {
    let texts: Vec<Vec<&[PrintedLine<'_>]>> = blocks
        .iter()
        .map(|(_, block)| match block {
            Block::Text(lines) => paragraph::split(lines),
            Block::Table(_) => Vec::new(),
        })
        .collect();
    let body = body_type(drafts, &texts);
    let mut ranks: Vec<u32> = texts.iter().flatten().filter_map(|lines| heading_rank(lines, body)).collect();
    ranks.sort_unstable();
    ranks.dedup();

    let mut written = 0;
    for ((sheet, block), paragraphs) in blocks.iter().zip(&texts) {
        drafts[written..*sheet].iter().for_each(|draft| margins(draft, builder));
        written = *sheet;
        if let Block::Table(found) = block {
            table(found, builder);
        }
        let mut above = None;
        for lines in paragraphs {
            let kind = match heading_rank(lines, body) {
                Some(rank) => {
                    Kind::Heading((ranks.len() - ranks.partition_point(|&other| other < rank)).min(6) as u8)
                }
                None => Kind::Body,
            };
            let after_gap = above.is_none_or(|above| has_gap(above, &lines[0]));
            text(lines, kind, after_gap, body, builder);
            above = lines.last();
        }
    }
    drafts[written..].iter().for_each(|draft| margins(draft, builder));
}

/// The type of ordinary text. In a form that is mostly small print, it is the size next above that.
fn body_type(drafts: &[Draft<'_>], texts: &[Vec<&[PrintedLine<'_>]>]) -> Type {
    let all = Type::usual(drafts.iter().flat_map(|draft| &draft.sheet.words));
    let plain = || {
        let lines = texts.iter().flatten().flat_map(|lines| lines.iter()).filter(|line| !line.is_bold());
        lines.filter(|line| line.words.len() >= 8).flat_map(|line| line.words.iter().copied())
    };
    let prose = Type::usual(plain());
    if plain().nth(40).is_some() && prose.size > all.size && prose.size < 1.3 * all.size {
        prose
    } else {
        all
    }
}

/// `None` for a paragraph that is no heading; greater for a more prominent one.
fn heading_rank(lines: &[PrintedLine<'_>], body: Type) -> Option<u32> {
    let (first, last) = (lines.first()?, lines.last()?);
    let words = || lines.iter().flat_map(|line| &line.words);
    let size = first.size;
    let is_bold = lines.iter().all(PrintedLine::is_bold);
    let is_sentence = last.last().ends_with(['.', ',', ';']) && words().count() > 8 && !first.has_marker();
    let stands_out = size > 1.13 * body.size || (is_bold && size > 0.85 * body.size);
    let is_short = lines.len() <= 3 && words().count() <= LONGEST_HEADING;
    let has_letters = words().any(|word| word.typed.is_none() && word.text.contains(char::is_alphabetic));
    (stands_out && is_short && has_letters && !is_sentence && !first.has_bullet())
        .then(|| (size.min(1000.0).round() as u32) * 2 + u32::from(is_bold))
}

fn has_gap(above: &PrintedLine<'_>, line: &PrintedLine<'_>) -> bool {
    line.is_ruled_off || paragraph::pitch(above, line).is_none_or(|pitch| pitch > 1.65)
}

fn place(word: &Word) -> Option<(u32, BBox)> {
    Some((word.page, word.place))
}

fn text(lines: &[PrintedLine<'_>], kind: Kind, after_gap: bool, around: Type, builder: &mut Builder) {
    let first = &lines[0];
    // The builder writes a plain bullet, which would hide a filled box that means "ticked".
    let may_be_tick =
        matches!(first.first(), "■" | "●") && first.words.iter().any(|word| crate::ticks::starts(&word.text));
    let is_item = first.has_bullet() && first.first() != "*" && !may_be_tick;
    let indent = ((first.rect.left - first.margins.0) / (0.5 * around.size)).round() as u16;
    builder.paragraph(if is_item { Kind::Item } else { kind }, indent, after_gap);
    for (index, line) in lines.iter().enumerate() {
        let words = &line.words[usize::from(is_item && index == 0)..];
        for (at, word) in words.iter().enumerate() {
            if at > 0 && (word.typed.is_none() || word.typed != words[at - 1].typed) {
                builder.space();
            }
            let mut style = word.style;
            style.set(Style::SMALL, kind == Kind::Body && around.dwarfs(word));
            builder.word(&word.text, style, place(word));
        }
        // A word broken after its hyphen or slash is still one word.
        if !line.last().strip_suffix(['-', '/']).is_some_and(|stem| stem.ends_with(char::is_alphabetic)) {
            builder.wrap();
        }
    }
    builder.end_paragraph();
}

fn table(table: &Table<'_>, builder: &mut Builder) {
    let usual = Type::usual(table.words());
    builder.table();
    for row in &table.rows {
        builder.row(row.is_header);
        for cell in &row.cells {
            builder.cell();
            // Forms often set all answers in grey, so only the cell's own text shows what is faint.
            let words = cell.iter().flat_map(|line| &line.words);
            let contrast = words.map(|word| word.contrast).fold(0.0, f32::max);
            let largest = cell.iter().map(|line| line.size).fold(0.0, f32::max);
            // Right under larger text, a slight drop in size is plain to see.
            let size = if row.is_header { largest } else { usual.size.max(1.06 * largest) };
            let around = Type { size, contrast };
            let mut above = None;
            // A column heading is one phrase, wherever its author broke it.
            let paragraphs = match row.is_header {
                true => cell
                    .chunk_by(|a, b| {
                        values::continues(a, b)
                            .unwrap_or((a.size - b.size).abs() < 0.5 && a.is_bold() == b.is_bold())
                    })
                    .collect(),
                false => paragraph::split(cell),
            };
            for lines in paragraphs {
                text(
                    lines,
                    Kind::Body,
                    above.is_some_and(|above| has_gap(above, &lines[0])),
                    around,
                    builder,
                );
                above = lines.last();
            }
        }
    }
    builder.end_table();
}

/// Writes what a sheet has outside its body.
fn margins(draft: &Draft<'_>, builder: &mut Builder) {
    for line in &draft.running {
        builder.running(line.words.iter().map(|word| (&*word.text, place(word))));
    }
    if !draft.sheet.watermark.is_empty() {
        builder.running(draft.sheet.watermark.iter().map(|word| (&*word.text, place(word))));
    }
    for line in draft.sheet.hidden.chunk_by(|a, b| (a.baseline - b.baseline).abs() < 2.0 * a.size) {
        for word in line {
            builder.word(&word.text, Style::HIDDEN, place(word));
            builder.space();
        }
        builder.end_paragraph();
    }
}
