//! Plain text: the structure that a person sees in typed lines. The text itself is left as it is.

mod columns;
mod grid;
mod line;
pub(crate) mod marker;
mod pipes;
pub(crate) mod wrap;

use affiant_core::{SourceText, Span};

use self::line::{Shape, TypedLine};
use self::wrap::Room;
use crate::assemble::assemble;
use crate::model::{Block, Document, Format, Kind, Mark, Paragraph};

/// No one wraps running text narrower than this many characters.
const NARROWEST: usize = 36;
const SIGNS: [char; 3] = ['$', '£', '€'];

pub(crate) fn read(text: String, format: Format, marks: Vec<Mark>) -> Document {
    let mut blocks = blocks(&text, 0);
    let left_out: Vec<Span> =
        marks.iter().filter(|mark| mark.style.is_left_out()).map(|mark| mark.span).collect();
    if !left_out.is_empty() {
        leave_out(&text, &mut blocks, &left_out);
    }
    let document = assemble(SourceText::new(text, Vec::new(), Vec::new()), format, blocks, marks);
    Document { quoted: crate::quoted::find(&document, Vec::new()), ..document }
}

/// The blocks of `text` from a byte offset on.
pub(crate) fn blocks(text: &str, from: usize) -> Vec<Block> {
    let mut start = from;
    let lines = text[from..].split('\n').map(|raw| {
        let whole = Span::new(start, start + raw.len());
        start = whole.end + 1;
        TypedLine::new(text, whole)
    });
    let lines: Vec<TypedLine> = lines.collect();
    let (mut blocks, mut at, mut after_gap) = (Vec::new(), 0, true);
    while let Some(line) = lines.get(at) {
        let rest = &lines[at..];
        let (block, taken) = match line.shape {
            Shape::Blank | Shape::Rule(_) => {
                (at, after_gap) = (at + 1, true);
                continue;
            }
            Shape::Words => match table(text, rest) {
                Some((table, taken)) => (Block::Table(table), taken),
                None => paragraph(text, rest, after_gap),
            },
        };
        blocks.push(block);
        (at, after_gap) = (at + taken, false);
    }
    blocks
}

fn table(text: &str, lines: &[TypedLine]) -> Option<(crate::model::Table, usize)> {
    if pipes::is_row(text, &lines[0]) { Some(pipes::table(text, lines)) } else { columns::table(text, lines) }
}

fn paragraph(text: &str, lines: &[TypedLine], after_gap: bool) -> (Block, usize) {
    /// Lines looked at to judge the width that a passage was wrapped to.
    const NEARBY: usize = 12;
    let first = &lines[0];
    let width = |line: &TypedLine| text[line.origin..line.span.end].chars().count();
    let nearby = lines.iter().take(NEARBY).take_while(|line| line.shape == Shape::Words);
    let margin = nearby.map(width).max().unwrap_or(0).max(NARROWEST);
    let (mut spans, mut taken) = (vec![first.span], 1);
    while let Some(next) = lines.get(taken) {
        let before = &lines[taken - 1];
        // The line before, with the last few that already read as one with it.
        let from =
            if spans.len() == 1 { lines[taken.saturating_sub(6)].span.start } else { before.span.start };
        let (words, after) = (&text[from..before.span.end], &text[next.span.range()]);
        // A range may be cut before its dash, which then looks like a bullet.
        let ends_range = (first.kind, next.kind, next.indent) == (Kind::Body, Kind::Item, before.indent)
            && width(before) + 8 > margin
            && words
                .rsplit(' ')
                .next()
                .is_some_and(|sum| sum.starts_with(SIGNS) && sum.ends_with(char::is_numeric))
            && after.starts_with(SIGNS);
        if let Some(last) = spans.last_mut().filter(|_| ends_range) {
            (last.end, taken) = (next.span.end, taken + 1);
            continue;
        }
        let same_kind =
            if first.kind == Kind::Quote { next.kind == Kind::Quote } else { next.kind == Kind::Body };
        if next.shape != Shape::Words
            || !same_kind
            || matches!(first.kind, Kind::Heading(_))
            || (before.is_framed != next.is_framed)
            || pipes::is_row(text, next)
            || after.contains("   ")
        {
            break;
        }
        let room = Room {
            full: width(before) + 1 + after.split(' ').next().map_or(0, str::len) + margin / 12 > margin,
            hanging: next.indent > first.indent
                && (first.kind == Kind::Item || words.contains(": ") || taken > 1),
        };
        if !wrap::continues(words, after, room) {
            break;
        }
        match spans.last_mut() {
            Some(last) if text[last.end..next.span.start].trim().is_empty() => last.end = next.span.end,
            _ => spans.push(next.span),
        }
        taken += 1;
    }
    // A rule far longer than the line above it parts two sections; it underlines nothing.
    let underline = lines.get(1).filter(|rule| {
        taken == 1 && after_gap && first.kind == Kind::Body && width(rule) <= width(first) + 12
    });
    let kind = match underline.map(|rule| rule.shape) {
        Some(Shape::Rule('=' | '═')) => Kind::Heading(1),
        Some(Shape::Rule('-' | '~' | '─')) => Kind::Heading(2),
        _ => first.kind,
    };
    (Block::Paragraph(Paragraph { spans, kind, indent: first.indent, after_gap, separator: None }), taken)
}

/// Takes hidden and struck-out stretches, which are in text order, out of every paragraph.
fn leave_out(text: &str, blocks: &mut Vec<Block>, stretches: &[Span]) {
    let keep = |paragraph: &mut Paragraph| {
        let mut kept = Vec::new();
        for span in &paragraph.spans {
            let mut start = span.start;
            let first = stretches.partition_point(|stretch| stretch.end <= span.start);
            for stretch in stretches[first..].iter().take_while(|stretch| stretch.start < span.end) {
                kept.push(Span::new(start, stretch.start.max(start)).trim(text));
                start = stretch.end.min(span.end);
            }
            kept.push(Span::new(start, span.end).trim(text));
        }
        kept.retain(|span| !span.is_empty());
        paragraph.spans = kept;
        !paragraph.spans.is_empty()
    };
    blocks.retain_mut(|block| match block {
        Block::Paragraph(paragraph) => keep(paragraph),
        Block::Table(table) => {
            table
                .rows
                .iter_mut()
                .flat_map(|row| &mut row.cells)
                .for_each(|cell| cell.paragraphs.retain_mut(keep));
            true
        }
    });
}

/// A text as it is, whatever it looks like.
pub fn plain(text: String) -> Document {
    read(text, Format::Text, Vec::new())
}
