//! The places where a term's figure may be, and the order in which they are tried.

use super::labels::{self, Wanted};
use super::operand::Operand;
use super::{prose, statements};
use crate::amount::Unit;
use crate::answer::Missing;
use crate::catalogue::{Catalogue, Measure};
use crate::index::LoadedFiling;
use crate::question::formula::Term;
use crate::question::plan::{Across, Plan};
use crate::words;

const PASSAGES_SEARCHED: usize = 150;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The measure's own line of a statement.
    Statement,
    /// A line of a statement whose label is the term's words.
    Line,
    /// A row of any table that is the measure, for the part that the qualifiers name.
    Part,
    Formula,
    /// The measure's tag or label outside the statements.
    Notes,
    /// A row of any table whose label is the term's words.
    Label,
    Prose,
}

pub(super) struct Sought<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) plan: &'a Plan,
    pub(super) term: &'a Term,
    pub(super) unit: Option<Unit>,
}

impl Sought<'_> {
    pub(super) fn measure(&self) -> Option<&Measure> {
        self.term.measure.map(|at| &self.catalogue.measures[at])
    }

    pub(super) fn sources(&self) -> Vec<Source> {
        let (plan, term) = (self.plan, self.term);
        let Some(measure) = self.measure().filter(|_| plan.odd_date.is_none() && !plan.is_forecast) else {
            let is_tabled = plan.odd_date.is_none() && !plan.is_forecast;
            return [(Source::Label, is_tabled), (Source::Prose, plan.reads_prose)]
                .into_iter()
                .filter(|it| it.1)
                .map(|it| it.0)
                .collect();
        };
        let (is_whole, is_quotient) = (term.qualifiers.is_empty(), measure.unit.is_quotient());
        // In "fuel as a share of revenue", fuel is a line of its own and no kind of revenue.
        let is_profit = measure.name.ends_with("profit") || measure.name.ends_with("income");
        let is_line = term.is_label || term.words == term.qualifiers && !is_profit;
        let is_printed = match is_quotient || measure.is_made() && is_whole {
            true => plan.wants_reported && plan.definitions.is_empty(),
            false => !is_whole,
        };
        let sources = [
            (Source::Statement, is_whole),
            (Source::Line, is_line),
            (Source::Part, is_printed),
            (Source::Formula, true),
            (Source::Notes, is_whole),
            (Source::Part, !is_whole && is_quotient),
            (Source::Label, !is_whole && !is_quotient),
            (Source::Prose, plan.reads_prose && (!is_whole || measure.in_notes)),
        ];
        sources.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Whether the question's formula lists a line that comes `with` the measure, which then counts only there.
    fn is_listed(&self, measure: &Measure, line: &Operand) -> bool {
        let (words, mut formulas) =
            (words::label(&line.label), self.plan.definitions.iter().map(|it| it.expr.clone()));
        measure.with.rank(&words).is_some()
            && formulas.any(|mut it| it.terms().iter().any(|it| it.words == words))
    }

    /// One figure, several lines that add up to it, or none.
    pub(super) fn find(
        &self,
        source: Source,
        open: &LoadedFiling,
        year: i16,
    ) -> Result<Vec<Operand>, Missing> {
        let Self { catalogue, plan, term, unit } = *self;
        let by_words = Wanted {
            catalogue,
            measure: None,
            words: &term.words,
            year,
            unit,
            statement: plan.statement,
            is_in_statement: false,
        };
        let by_measure = Wanted { measure: term.measure, words: &term.qualifiers, ..by_words };
        let (filing, measure) = (open.filing, self.measure());
        let found = match (source, measure) {
            (Source::Statement, Some(measure)) => {
                let lines = statements::find(filing, measure, year, plan.statement);
                return Ok(lines.into_iter().filter(|line| !self.is_listed(measure, line)).collect());
            }
            (Source::Line, _) => {
                labels::find(filing, &Wanted { is_in_statement: true, ..by_words }).unwrap_or_default()
            }
            (Source::Part, Some(measure)) if measure.is_made() => {
                labels::find(filing, &by_measure).unwrap_or_default()
            }
            (Source::Part, _) => labels::find(filing, &by_measure)?,
            (Source::Notes, Some(measure)) => statements::elsewhere(filing, measure, year),
            (Source::Label, _) => {
                let own = measure.filter(|_| plan.across == Across::Each).map(|it| it.unit);
                labels::find(filing, &Wanted { unit: unit.or(own), ..by_words })?
            }
            (Source::Prose, _) => {
                let named = format!("{} {}", term.text, measure.map_or("", |it| &it.name));
                let words = plan.odd_date.map_or(named, |day| day.strftime("%B %-d %Y").to_string());
                prose::find(
                    filing,
                    &open.search(&words, PASSAGES_SEARCHED),
                    if measure.is_some() { &by_measure } else { &by_words },
                    plan,
                )
            }
            (Source::Statement | Source::Notes | Source::Formula, _) => None,
        };
        Ok(found.into_iter().collect())
    }
}
