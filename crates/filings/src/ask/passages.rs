//! Answers a question that asks for words or a judgement.

use affiant_core::Error;
use affiant_grounding::Mode;

use super::{Asked, Asker, Outcome};
use crate::answer::{Answer, Lack, Missing};
use crate::index::LoadedFiling;
use crate::question::english::Cue;
use crate::question::formula::Expr;
use crate::question::plan::{Across, Plan};
use crate::question::token::TokenKind;
use crate::search::models::Models;
use crate::search::query::Query;
use crate::{model, narrative, scope, search, words};

/// Used, with a warning, for models that no threshold has been fitted for.
const UNFITTED: f32 = 0.5;

impl Asker<'_> {
    /// The figures that bear on a judgement, or on a question about how a measure moved.
    fn context(&self, answer: &mut Answer, asked: &Asked, query: &Query) -> Result<Vec<String>, Error> {
        let said = words::content(asked.question);
        let is_closed = !asked.tokens.iter().any(|it| {
            it.is(Cue::Narrative)
                && !it.stems.iter().any(|it| ["assess", "evaluate", "explain", "how"].contains(&it.as_str()))
        });
        let topics = self.catalogue.topics.iter().filter(|it| is_closed && it.words.is_in(&said));
        let mut measures: Vec<usize> =
            topics.flat_map(|it| &it.measures).filter_map(|name| self.catalogue.named(name)).collect();
        measures.extend(
            asked
                .tokens
                .iter()
                .filter(|_| is_closed)
                .filter_map(|it| if let TokenKind::Measure(at) = it.kind { Some(at) } else { None }),
        );
        let (year, mut sentences, mut done) =
            (scope::year(asked.tokens, asked.own), Vec::new(), std::collections::BTreeSet::new());
        for measure in measures.into_iter().filter(|&it| done.insert(it)).take(4) {
            let plan = |years: i16| {
                move |open: LoadedFiling| {
                    let last = year.unwrap_or(open.filing.about.fiscal_year);
                    Some(Plan {
                        years: (last + 1 - years..=last).collect(),
                        across: Across::Each,
                        ..Plan::of(Expr::measure(self.catalogue, measure), last)
                    })
                }
            };
            let found = match self.compute(answer, asked.own, year, query, plan(2))? {
                Err(_) => self.compute(answer, asked.own, year, query, plan(1))?,
                found => found,
            };
            sentences.extend(found.unwrap_or_default());
        }
        Ok(sentences)
    }

    /// Answers from passages, after any figures that bear on the question.
    pub(super) fn narrate(
        &self,
        answer: &mut Answer,
        asked: &[Asked],
        filings: &[LoadedFiling],
        query: &Query,
    ) -> Outcome<Vec<String>> {
        let none = Models::default();
        let models = if self.is_plain { &none } else { (self.models)() };
        let (hits, failure) = search::rank(filings, query, models);
        failure.into_iter().for_each(|error| {
            answer.warn("embeddings_failed", format!("passages were ranked without embeddings: {error}"))
        });
        let mut sentences = Vec::new();
        for asked in asked.iter().filter(|_| !self.is_plain) {
            sentences.extend(self.context(answer, asked, query)?);
        }
        let is_judgement = !sentences.is_empty()
            && self.catalogue.topics.iter().any(|it| it.words.is_in(&words::content(&answer.question)));
        // The best passage comes before the statements, unless they are the answer.
        let statements = if is_judgement { Vec::new() } else { std::mem::take(&mut answer.passages) };
        narrative::list(answer, filings, query, &hits[..hits.len().min(3)]);
        answer.passages.extend(
            statements
                .into_iter()
                .filter(|it| !answer.passages.iter().any(|own| own.citation == it.citation))
                .take(3)
                .collect::<Vec<_>>(),
        );
        narrative::list(answer, filings, query, &hits);
        answer.search = models.name();
        let fitted = self.calibrations.iter().find(|it| it.search == answer.search).map(|it| it.threshold);
        if fitted.is_none() {
            answer.warn(
                "uncalibrated",
                format!("no threshold has been fitted for {}; fit one with --calibrate", answer.search),
            );
        }
        let (confidence, threshold) = (search::confidence(filings, query, &hits), fitted.unwrap_or(UNFITTED));
        answer.confidence = (!is_judgement).then_some(confidence);
        let is_sure = confidence >= threshold && !hits.is_empty();
        if let Some((mode, consult)) =
            self.consult.filter(|it| !hits.is_empty() && (it.0 == Mode::Model || !is_sure && !is_judgement))
        {
            match model::word(answer, filings, &hits, consult) {
                Ok(claims) if claims.is_empty() && !is_judgement => {
                    return Ok(Err(Missing(
                        Lack::NotFound,
                        "not found: the model gave no claim that the passages bear out".to_owned(),
                    )));
                }
                Ok(claims) => return Ok(Ok([sentences, claims].concat())),
                Err(error) if mode == Mode::Model => return Err(error),
                Err(error) => answer.warn("model_failed", error.to_string()),
            }
        }
        if is_sure {
            sentences.extend(narrative::quote(answer, filings, query, &hits));
        } else if !is_judgement {
            return Ok(Err(Missing(
                Lack::NotFound,
                format!(
                    "not found: the best passages score {confidence:.2}, and an answer needs {threshold:.2}"
                ),
            )));
        }
        Ok(Ok(sentences))
    }
}
