//! One typed line, and what its own characters say it is.

use affiant_core::Span;

use crate::model::Kind;

pub(super) const BARS: [char; 4] = ['|', '│', '║', '┃'];
const BULLETS: [char; 12] = ['-', '*', '+', '•', '·', '–', '—', '▪', '◦', '‣', '●', '►'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Blank,
    /// A ruled line, by its main character.
    Rule(char),
    Words,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct TypedLine {
    /// Where columns are counted from: the line's start, or the end of its quotation marks.
    pub(super) origin: usize,
    /// Its text, without indent, bullet or ornament.
    pub(super) span: Span,
    pub(super) indent: u16,
    pub(super) shape: Shape,
    pub(super) kind: Kind,
    /// Whether it has ornaments on both sides, as "== Shares ==" has, and so stands alone.
    pub(super) is_framed: bool,
}

fn is_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257F}').contains(&c)
}

fn rule(content: &str) -> Option<char> {
    if content.starts_with("```") {
        return Some('`');
    }
    let ruled = content.chars().all(|c| "-=_*~#+|:. —".contains(c) || is_drawing(c));
    let main = ruled.then(|| content.chars().find(|c| "-=_*~#.—─═━".contains(*c)))??;
    // "| - | - |" is a row of empty cells.
    let doubled =
        content.chars().zip(content.chars().skip(1)).any(|(a, b)| a == main && (b == main || b == ':'));
    (doubled && content.chars().count() >= 3).then_some(main)
}

impl TypedLine {
    pub(super) fn new(text: &str, whole: Span) -> TypedLine {
        let (mut origin, mut kind) = (whole.start, Kind::Body);
        let raw = &text[whole.range()];
        let quoted = raw.trim_start_matches(['>', ' ']);
        // "> £5,000" is an amount.
        if raw.starts_with('>') && !quoted.starts_with(['£', '$', '€']) {
            (origin, kind) =
                (whole.start + raw[..raw.len() - quoted.len()].rfind('>').unwrap_or(0) + 1, Kind::Quote);
        }
        let mut span = Span::new(origin, whole.end).trim(text);
        let indent = text[origin..span.start].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum::<usize>();
        let indent = indent.min(usize::from(u16::MAX)) as u16;
        let content = &text[span.range()];
        let shape =
            if content.is_empty() { Shape::Blank } else { rule(content).map_or(Shape::Words, Shape::Rule) };
        let mut is_framed = false;
        if shape == Shape::Words {
            let (lead, tail, found) = ornament(content);
            is_framed = tail > 0 && !content.starts_with(BARS);
            span = Span::new(span.start + lead, span.end - tail).trim(text);
            kind = if kind == Kind::Quote { kind } else { found };
        }
        TypedLine {
            origin,
            span,
            indent,
            shape: if span.is_empty() { Shape::Blank } else { shape },
            kind,
            is_framed,
        }
    }
}

/// The bytes of ornament at each end of a line's text, and what they make of it.
fn ornament(content: &str) -> (usize, usize, Kind) {
    let first = content.chars().next().unwrap_or(' ');
    let lead = content.len() - content.trim_start_matches(first).len();
    let tail = content.len() - content.trim_end_matches(first).len();
    let run = lead / first.len_utf8();
    let inner = content.get(lead..content.len() - tail).unwrap_or_default();
    let spaced = inner.starts_with(char::is_whitespace);
    match first {
        '#' if spaced && !content.contains(BARS) && !inner.trim().contains("  ") => {
            (lead, tail, Kind::Heading(run.min(6) as u8))
        }
        '=' | '-' | '*' | '~' | '─' | '═' | '━' | '—'
            if run >= 2 && !inner.trim().is_empty() && (tail > 0 || spaced) =>
        {
            (lead, tail, Kind::Body)
        }
        // The sides of a box drawn round ordinary text.
        _ if BARS.contains(&first) && tail > 0 && !inner.contains(BARS) && !inner.is_empty() => {
            (lead, tail, Kind::Body)
        }
        _ if BULLETS.contains(&first)
            && run == 1
            && spaced
            && !inner.trim_start().starts_with(BARS)
            && !inner.starts_with("     ") =>
        {
            (lead, 0, Kind::Item)
        }
        _ => (0, 0, Kind::Body),
    }
}
