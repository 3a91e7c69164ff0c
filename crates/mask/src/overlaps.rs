//! Settles findings that overlap, so that every character of each stays hidden.

use affiant_core::Span;

use crate::find::detection::Detection;

/// Findings of one kind merge. Of two kinds, the first keeps what they share, and the other the rest of its own.
pub(crate) fn settle(text: &str, mut finds: Vec<Detection>) -> Vec<Detection> {
    finds.sort_by_key(|find| (find.kind, find.span));
    finds.dedup_by(|next, last| {
        let merges = next.kind == last.kind && next.span.overlaps(last.span);
        if merges {
            last.span.end = last.span.end.max(next.span.end);
        }
        merges
    });
    let (mut is_taken, mut settled) = (vec![false; text.len()], Vec::new());
    for Detection { span, kind } in finds {
        let mut at = span.start;
        for run in is_taken[span.range()].chunk_by(|left, right| left == right) {
            let part = Span::new(at, at + run.len());
            at = part.end;
            if !run[0] {
                let part = if part == span { Some(part) } else { trim(text, part) };
                settled.extend(part.map(|span| Detection { span, kind }));
            }
        }
        is_taken[span.range()].fill(true);
    }
    settled.sort_by_key(|find| find.span);
    settled
}

/// A remnant without the spaces and punctuation at its ends, unless it has nothing else.
fn trim(text: &str, span: Span) -> Option<Span> {
    let is_edge = |c: char| c.is_whitespace() || c.is_ascii_punctuation();
    let rest = text[span.range()].trim_start_matches(is_edge);
    let start = span.end - rest.len();
    Some(Span::new(start, start + rest.trim_end_matches(is_edge).len())).filter(|span| !span.is_empty())
}
