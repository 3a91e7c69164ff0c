//! An answer in the filing's own sentences.

use affiant_core::Span;

use crate::answer::{Answer, Ranked};
use crate::filing::passages::sentences;
use crate::index::LoadedFiling;
use crate::search::Hit;
use crate::search::query::Query;

pub(crate) const MOST_PASSAGES: usize = 10;
/// An answer quotes this many passages, and one more for each other Item among the next few.
const QUOTED: usize = 2;
const OTHER_ITEMS_AMONG: usize = 4;

/// Adds passages to those that the answer lists.
pub(crate) fn list(answer: &mut Answer, filings: &[LoadedFiling], query: &Query, hits: &[Hit]) {
    for hit in hits {
        let filing = filings[hit.filing].filing;
        let Some(citation) = filing.cite(filing.passages[hit.passage].span) else { continue };
        if answer.passages.len() < MOST_PASSAGES && answer.passages.iter().all(|it| it.citation != citation) {
            let score = (hit.score * 10_000.0).round() / 10_000.0;
            answer.passages.push(Ranked {
                citation,
                score,
                terms: query.held_by(&filing.text_of(hit.passage)),
            });
        }
    }
}

/// The sentence of a passage that holds most of the question, and the next one. A table is quoted whole.
fn excerpt(open: LoadedFiling, passage: usize, query: &Query) -> Span {
    let (own, text) = (&open.filing.passages[passage], open.filing.source.text());
    let all = if own.table.is_some() { vec![own.span] } else { sentences(text, own.span) };
    let best = (0..all.len()).rev().max_by_key(|&at| query.held_by(&text[all[at].range()]).len());
    best.map_or(own.span, |at| Span::new(all[at].start, all[(at + 1).min(all.len() - 1)].end))
}

/// Cites the best passages, and gives their words with the citations' numbers.
pub(crate) fn quote(
    answer: &mut Answer,
    filings: &[LoadedFiling],
    query: &Query,
    hits: &[Hit],
) -> Vec<String> {
    let (mut quotes, mut places) = (Vec::new(), Vec::new());
    for (rank, hit) in hits.iter().enumerate().take(OTHER_ITEMS_AMONG) {
        let open = filings[hit.filing];
        let Some(citation) = open.filing.cite(excerpt(open, hit.passage, query)) else { continue };
        let place = (hit.filing, citation.item.clone());
        if rank < QUOTED || !places.contains(&place) && hit.score > 0.9 * hits[0].score {
            let own = &open.filing.passages[hit.passage];
            let words = match own.table {
                Some(_) => format!("See the table \"{}\"", own.heading.trim()),
                None => format!(
                    "\"{}\"",
                    citation.evidence.quote().split_whitespace().collect::<Vec<_>>().join(" ")
                ),
            };
            quotes.push(format!("{words} {}", answer.cite(citation)));
            places.push(place);
        }
    }
    quotes
}
