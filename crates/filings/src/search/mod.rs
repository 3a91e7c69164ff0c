//! Ranks passages: BM25 and embeddings together, and then a reranker.

pub(crate) mod lexical;
pub(crate) mod models;
pub(crate) mod query;
pub(crate) mod threshold;

use affiant_core::Error;

use self::models::{Embed, Models};
use self::query::Query;
use crate::index::LoadedFiling;

/// A one-off question embeds this many of BM25's passages, and the reranker reads this many of the best by both.
const SHORTLIST: usize = 36;
const RERANKED: usize = 18;
/// The constant of reciprocal rank fusion.
const FUSION: f32 = 20.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) filing: usize,
    pub(crate) passage: usize,
    /// From 0 to 1.
    pub(crate) score: f32,
    /// The reranker's probability that it answers.
    pub(crate) odds: Option<f32>,
}

fn best_first(hits: &mut Vec<Hit>, most: usize) {
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    hits.truncate(most);
}

pub(crate) fn by_words(filings: &[LoadedFiling], query: &Query) -> Vec<Hit> {
    let terms = query.all_terms();
    let own = |(filing, open): (usize, &LoadedFiling)| {
        let found = open.lexical().search(&terms, SHORTLIST);
        found.into_iter().map(move |(passage, score)| Hit {
            filing,
            passage,
            score: score / (score + 10.0),
            odds: None,
        })
    };
    let mut hits: Vec<Hit> = filings.iter().enumerate().flat_map(own).collect();
    best_first(&mut hits, SHORTLIST);
    hits
}

/// Every passage that has a vector, after those of the shortlist have been given one.
fn by_meaning(
    filings: &[LoadedFiling],
    shortlist: &[Hit],
    query: &Query,
    embedder: &dyn Embed,
) -> Result<Vec<Hit>, Error> {
    let asked = crate::index::unit(embedder.embed(std::slice::from_ref(&query.text), true)?.remove(0));
    let mut hits = Vec::new();
    for (filing, open) in filings.iter().enumerate() {
        let listed: Vec<usize> =
            shortlist.iter().filter(|it| it.filing == filing).map(|it| it.passage).collect();
        let vectors = open.vectors(embedder, &listed)?;
        // Unless all have vectors, the answer would depend on what was asked before.
        let is_whole = vectors.iter().all(|it| !it.is_empty());
        let own = vectors.iter().enumerate().filter(|it| is_whole || listed.contains(&it.0));
        hits.extend(own.map(|(passage, vector)| Hit {
            filing,
            passage,
            score: vector.iter().zip(&asked).map(|(a, b)| a * b).sum(),
            odds: None,
        }));
    }
    best_first(&mut hits, SHORTLIST);
    Ok(hits)
}

fn fuse(lists: &[(&[Hit], f32)], most: usize) -> Vec<Hit> {
    let (mut fused, whole) = (Vec::<Hit>::new(), lists.iter().map(|it| it.1).sum::<f32>());
    for (hit, share) in lists.iter().flat_map(|&(list, weight)| {
        list.iter()
            .zip(0_u8..)
            .map(move |(hit, rank)| (hit, weight / whole * FUSION / (FUSION + f32::from(rank))))
    }) {
        match fused.iter_mut().find(|it| (it.filing, it.passage) == (hit.filing, hit.passage)) {
            Some(known) => known.score += share,
            None => fused.push(Hit { score: share, ..*hit }),
        }
    }
    best_first(&mut fused, most);
    fused
}

/// The error is the embedder's, and the passages have then been ranked without it.
pub(crate) fn rank(filings: &[LoadedFiling], query: &Query, models: &Models) -> (Vec<Hit>, Option<Error>) {
    let (mut hits, mut failure) = (by_words(filings, query), None);
    match models.embedder.as_ref().map(|(_, embedder)| by_meaning(filings, &hits, query, &**embedder)) {
        Some(Ok(near)) => hits = fuse(&[(&hits, 1.0), (&near, 1.0)], SHORTLIST),
        Some(Err(error)) => failure = Some(error),
        None => {}
    }
    if let Some((_, reranker)) = &models.reranker {
        hits.truncate(RERANKED);
        let texts: Vec<String> =
            hits.iter().map(|it| filings[it.filing].filing.text_of(it.passage)).collect();
        // The logits are spread wide, and are softened so that a middling one still says something.
        let read = |(hit, logit): (&Hit, f32)| {
            let odds = 1.0 / (1.0 + (-logit / 3.0).exp());
            Hit { score: odds, odds: Some(odds), ..*hit }
        };
        let mut reranked: Vec<Hit> =
            hits.iter().zip(reranker.scores(&query.text, &texts)).map(read).collect();
        best_first(&mut reranked, RERANKED);
        hits = fuse(&[(&reranked, 2.0), (&hits, 1.0)], RERANKED);
    }
    (hits, failure)
}

/// How likely it is that the passages answer, from 0 to 1. Raw scores alone do not tell.
///
/// It weighs how much of the question one passage holds, rare words counting most, how much of the question the
/// filing holds at all, and the reranker's opinion.
pub(crate) fn confidence(filings: &[LoadedFiling], query: &Query, hits: &[Hit]) -> f32 {
    let total: usize = filings.iter().map(|it| it.filing.passages.len()).sum();
    let count = |term: &str| filings.iter().map(|it| it.lexical().count(term)).sum::<u64>();
    let weight = |term: &str| ((total as f32 + 1.0) / (count(term) as f32 + 1.0)).ln().max(0.1);
    let share = |is_held: &dyn Fn(&(String, String)) -> bool| {
        let sum = |all: bool| {
            query.terms.iter().filter(|it| all || is_held(it)).map(|it| weight(&it.0)).sum::<f32>()
        };
        sum(false) / sum(true).max(0.1)
    };
    let held = |hit: &Hit| {
        let words = query.held_by(&filings[hit.filing].filing.text_of(hit.passage));
        share(&|term| words.contains(&term.1))
    };
    let (in_one, in_all) =
        (hits.iter().take(5).map(held).fold(0.0, f32::max), share(&|term| count(&term.0) > 0));
    let lexical = 0.7 * in_one + 0.3 * in_all;
    let confidence = hits
        .iter()
        .filter_map(|it| it.odds)
        .reduce(f32::max)
        .map_or(lexical, |odds| 0.5 * odds + 0.5 * lexical);
    (confidence * 10_000.0).round() / 10_000.0
}
