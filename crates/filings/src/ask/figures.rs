//! Puts a question about a figure to each of a company's filings that could be its basis.

use super::{Asked, Asker, Outcome};
use crate::answer::{Answer, Lack, Missing};
use crate::index::{Entry, LoadedFiling};
use crate::question::lex::Names;
use crate::question::plan::Plan;
use crate::question::tidy::loosen;
use crate::search::Hit;
use crate::search::query::Query;
use crate::{figures, narrative, scope};

impl Asker<'_> {
    /// Tries each filing that could be the basis. `plan` gives none if the question names no figure.
    pub(super) fn compute(
        &self,
        answer: &mut Answer,
        own: &[&Entry],
        year: Option<i16>,
        query: &Query,
        plan: impl Fn(LoadedFiling) -> Option<Plan>,
    ) -> Outcome<Vec<String>> {
        let (mut first_failure, mut result) = (None, None);
        let before = answer.clone();
        for at in scope::bases(own, year) {
            let earlier = own[at..]
                .iter()
                .filter(|it| it.about.is_annual() && it.about.fiscal_year < own[at].about.fiscal_year);
            let mut chain: Vec<&Entry> = std::iter::once(own[at]).chain(earlier.copied()).collect();
            chain.dedup_by_key(|it| it.about.fiscal_year);
            let Some(plan) = plan(own[at].open()?) else { continue };
            chain.retain(|it| it.about.fiscal_year + 1 >= plan.years[0] || std::ptr::eq(*it, own[at]));
            let filings = chain.iter().map(|it| it.open()).collect::<Result<Vec<_>, _>>()?;
            match (figures::compute(self.catalogue, &plan, &filings, &before), &result) {
                (Ok((work, sentences)), None) => {
                    let holding = |&(filing, span): &(usize, affiant_core::Span)| {
                        let passage =
                            filings[filing].filing.passages.iter().position(|it| it.span.overlaps(span))?;
                        Some(Hit { filing, passage, score: 1.0, odds: None })
                    };
                    let hits: Vec<Hit> = work.used.iter().filter_map(holding).collect();
                    (*answer, result) = (work.answer, Some(sentences));
                    narrative::list(answer, &filings, query, if self.is_plain { &[] } else { &hits });
                }
                (Ok((work, sentences)), Some(_)) if work.answer.figures != answer.figures => {
                    let stated = sentences
                        .iter()
                        .map(|it| it.split(" [").next().unwrap_or(it))
                        .collect::<Vec<_>>()
                        .join("; ");
                    answer.warn(
                        "restated",
                        format!("by the {}, the answer differs: {stated}", own[at].about.title()),
                    );
                }
                (Ok(_), Some(_)) => {}
                (Err(missing), _) => _ = first_failure.get_or_insert(missing),
            }
        }
        Ok(result.ok_or(
            first_failure.unwrap_or(Missing(Lack::NotFound, "the question names no figure".to_owned())),
        ))
    }

    pub(super) fn plan(&self, asked: &Asked, open: LoadedFiling, is_loose: bool) -> Option<Plan> {
        let mut tokens = Names { tables: &open.filing.tables, ..asked.names }.lex(asked.question);
        (!is_loose || loosen(&mut tokens)).then(|| Plan::new(tokens, self.catalogue, &open.filing.about))?
    }

    /// Tries the question word for word and then without its loosest words, in the tables and then in prose.
    pub(super) fn figure(&self, answer: &mut Answer, asked: &Asked, query: &Query) -> Outcome<Vec<String>> {
        let (year, mut first) = (scope::year(asked.tokens, asked.own), None);
        for (reads_prose, is_loose) in [(false, false), (false, true), (true, false), (true, true)] {
            let plan = |open: LoadedFiling| Some(Plan { reads_prose, ..self.plan(asked, open, is_loose)? });
            match self.compute(answer, asked.own, year, query, plan)? {
                Err(missing)
                    if !matches!(missing.0, Lack::Mismatch | Lack::Undefined | Lack::AmbiguousFigure) =>
                {
                    _ = first.get_or_insert(missing)
                }
                result => return Ok(result),
            }
        }
        Ok(Err(first.expect("there was a try")))
    }
}
