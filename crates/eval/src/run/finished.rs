//! A finished run, with its score.

use serde::{Deserialize, Serialize};

use super::header::Header;
use super::reply::{Reply, null_replies};
use super::usage::{Cost, Latency, RateCard, Tokens};
use crate::planted::Planted;
use crate::rubric::Rubric;
use crate::score::{Rates, Score};
use crate::set::golden::Set;

/// The score of what a model said, before it was checked against the documents.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ungrounded {
    /// Its rates.
    pub rates: Rates,
    /// Its false nils.
    pub false_nil: usize,
    /// Rows that grounding threw away.
    pub rejected: usize,
    /// Values on which the model and the document's words differed.
    pub disagreements: usize,
}

/// A finished run. It is what `affiant eval run --format json` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What it is a run of.
    #[serde(flatten)]
    pub header: Header,
    /// Its score.
    #[serde(flatten)]
    pub score: Score,
    /// The null reader's rates on the same set.
    pub floor: Rates,
    /// The same replies before grounding, if a model gave them.
    pub ungrounded: Option<Ungrounded>,
    /// The planted-instruction experiment, if it was run.
    pub planted: Option<Planted>,
    /// How many cases nobody has confirmed.
    pub unconfirmed: usize,
    /// Tokens used on the set's own documents.
    pub tokens: Tokens,
    /// Time for one document.
    pub latency_ms: Latency,
    /// The cost, if there is a rate card.
    pub cost: Option<Cost>,
    /// How records were compared.
    pub rubric: Rubric,
}

impl Run {
    /// Scores the replies to a set's cases.
    pub fn new(header: Header, set: &Set, replies: &[Reply]) -> Self {
        let ungrounded = replies.iter().any(|reply| reply.ungrounded.is_some()).then(|| {
            let score = Score::new(set, replies, |reply| reply.ungrounded.as_ref().or(reply.output.as_ref()));
            let warned = |code| replies.iter().map(|reply| reply.warnings(code)).sum();
            Ungrounded {
                rates: score.rates,
                false_nil: score.false_nil,
                rejected: warned("model_rejected"),
                disagreements: warned("model_disagrees"),
            }
        });
        Self {
            header,
            score: Score::new(set, replies, |reply| reply.output.as_ref()),
            floor: Score::new(set, &null_replies(set), |reply| reply.output.as_ref()).rates,
            ungrounded,
            planted: None,
            unconfirmed: set.cases.iter().filter(|case| !case.confirmed).count(),
            tokens: Tokens::total(replies.iter().map(|reply| reply.usage)),
            latency_ms: Latency::of(replies.iter().filter_map(|reply| reply.latency_ms).collect()),
            cost: None,
            rubric: set.rubric.clone(),
        }
    }

    /// The name under which a rate card lists this run's prices.
    pub fn priced_as(&self) -> &str {
        self.header.reader.model.as_ref().unwrap_or(&self.header.reader.name)
    }

    /// Works out the cost, and projects it to `volume` documents.
    pub fn price(&mut self, card: &RateCard, volume: u64) {
        self.cost = card.cost(self.priced_as(), self.tokens, self.score.forms, volume);
    }

    /// Its time, tokens and cost, as titles and figures for people.
    pub fn usage(&self) -> Vec<(String, String)> {
        let or_unmeasured = |figure: Option<String>| figure.unwrap_or_else(|| "not measured".to_owned());
        let latency = self.latency_ms.median.zip(self.latency_ms.p95);
        let tokens: Vec<String> = self
            .tokens
            .named()
            .into_iter()
            .filter_map(|(name, count)| Some(format!("{} {name}", count?)))
            .collect();
        let cost = self.cost.as_ref().map(|Cost { currency, rates_of, total, volume, projected, .. }| {
            format!(
                "{currency} {total}; {currency} {projected} for {volume} forms, at the rates of {rates_of}"
            )
        });
        [
            (
                "Time for a form",
                latency.map(|(median, p95)| format!("median {median:.1} ms, p95 {p95:.1} ms")),
            ),
            ("Tokens", (!tokens.is_empty()).then(|| tokens.join(", "))),
            ("Cost", cost),
        ]
        .map(|(title, figure)| (title.to_owned(), or_unmeasured(figure)))
        .into()
    }
}
