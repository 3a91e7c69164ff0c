//! Answers a question with figures, for one company, on the basis of one filing.

mod calculation;
mod labels;
mod operand;
mod prose;
mod reconcile;
mod sources;
mod statements;
mod terms;

use self::calculation::Calculation;
use crate::amount::Unit;
use crate::answer::{Answer, Figure, Lack, Missing};
use crate::catalogue::Catalogue;
use crate::index::LoadedFiling;
use crate::question::formula::Expr;
use crate::question::plan::{Across, Plan};

fn describe(expr: &Expr, catalogue: &Catalogue) -> String {
    let inner = |expr: &Expr| describe(expr, catalogue);
    match expr {
        Expr::Number(number) => number.to_string(),
        Expr::Term(term) => term
            .measure
            .filter(|_| term.qualifiers.is_empty())
            .map_or(&term.text, |at| &catalogue.measures[at].name)
            .clone(),
        Expr::Sum(left, sign, right) => {
            let side = |side: &Expr| {
                if matches!(side, Expr::Sum(_, own, _) if own != sign) {
                    format!("({})", inner(side))
                } else {
                    inner(side)
                }
            };
            format!("{} {sign} {}", side(left), side(right))
        }
        Expr::Average(own) => format!("average {}", inner(own)),
        Expr::Prior(own) => format!("prior-year {}", inner(own)),
        Expr::In(year, own) => format!("FY{year} {}", inner(own)),
        Expr::Percent(own) => inner(own),
    }
}

impl Calculation<'_> {
    /// Adds the figures to the answer, and gives a sentence for each.
    fn state(&mut self) -> Result<Vec<String>, Missing> {
        let (plan, about) = (self.plan, &self.filings[0].filing.about);
        let (first, last, label) =
            (plan.years[0], plan.years[plan.years.len() - 1], describe(&plan.expr, self.catalogue));
        let mut sentences = Vec::new();
        for &year in
            if plan.across == Across::Each { &plan.years[..] } else { &plan.years[plan.years.len() - 1..] }
        {
            let (cited, steps) = (self.answer.citations.len(), self.answer.steps.len());
            let amount =
                if plan.across == Across::Each { self.subject(year)? } else { self.across(first, last)? };
            if amount.currency == Some(crate::currency::unknown()) {
                let why = format!("the currency of {label} is not one that affiant knows");
                return Err(Missing(Lack::Undefined, why));
            }
            let (words, size) =
                (amount.words(plan.wording), amount.with(amount.value.abs()).words(plan.wording));
            let way = if amount.value.is_sign_negative() { "fell" } else { "rose" };
            let is_points = amount.unit() == Some(Unit::Percent)
                && self.answer.steps.last().is_some_and(|it| it.contains("% - "));
            let said = match plan.across {
                Across::Each => format!("for FY{year} was {words}"),
                Across::Growth | Across::Change if is_points => {
                    format!("{way} {} from FY{first} to FY{last}", size.replace('%', " percentage points"))
                }
                Across::Growth | Across::Change => format!("{way} {size} from FY{first} to FY{last}"),
                Across::Cagr => format!("{way} {size} a year, compounded, from FY{first} to FY{last}"),
                Across::Average => format!("averaged {words} over FY{first} to FY{last}"),
                Across::Sum => format!("totalled {words} over FY{first} to FY{last}"),
            };
            let marks: String =
                (cited..self.answer.citations.len()).map(|at| format!("[{}]", at + 1)).collect();
            sentences.push(format!("{}: {label} {said} {marks}.", about.company).replace(" .", "."));
            self.answer.figures.push(Figure {
                company: about.company.clone(),
                fiscal_year: year,
                label: label.clone(),
                value: amount.decimal(self.answer.steps.len() > steps + 1),
                unit: amount.stated_unit().unwrap_or_default(),
            });
        }
        Ok(sentences)
    }
}

/// Says what is really lacking when an operand is: the period, or the document with the statements.
fn explain(missing: Missing, filings: &[LoadedFiling], plan: &Plan) -> Missing {
    let (filing, year) = (filings[0].filing, plan.years[0].min(plan.years[plan.years.len() - 1]));
    let covers = |year: i16| {
        filings
            .iter()
            .any(|it| (it.filing.about.fiscal_year - 2..=it.filing.about.fiscal_year).contains(&year))
    };
    match (missing, [year, plan.years[plan.years.len() - 1]].into_iter().find(|&year| !covers(year))) {
        (Missing(Lack::OperandAbsent, _), Some(year)) => {
            Missing(Lack::PeriodAbsent, format!("no filing of {} here covers FY{year}", filing.about.company))
        }
        (Missing(Lack::OperandAbsent, why), None) if filing.has_statements_elsewhere() => {
            let message = format!(
                "{why}: the {} points to a separate annual report for its statements, and that document is missing",
                filing.about.title()
            );
            Missing(Lack::DocumentAbsent, message)
        }
        (Missing(lack, why), _) => Missing(lack, format!("{why} (looked in the {})", filing.about.title())),
    }
}

/// `filings` is the basis and then the company's earlier ones, the latest first. `answer` is added to.
pub(crate) fn compute<'a>(
    catalogue: &'a Catalogue,
    plan: &'a Plan,
    filings: &'a [LoadedFiling<'a>],
    answer: &Answer,
) -> Result<(Calculation<'a>, Vec<String>), Missing> {
    let about = &filings[0].filing.about;
    if !about.is_annual() {
        return Err(Missing(
            Lack::PeriodAbsent,
            format!(
                "the {} is a quarterly report, and figures are given only from annual ones",
                about.title()
            ),
        ));
    } else if plan.has_unread_formula {
        return Err(Missing(
            Lack::Undefined,
            "the question's formula was not understood; write it as \"define X as A plus B\"".to_owned(),
        ));
    } else if plan.is_quarter {
        return Err(Missing(
            Lack::PeriodAbsent,
            format!(
                "the question is about part of a year, and the {} is read for whole years",
                about.title()
            ),
        ));
    }
    let mut work =
        Calculation { catalogue, plan, filings, answer: answer.clone(), used: Vec::new(), open: Vec::new() };
    let sentences = work.state().map_err(|missing| match &plan.odd_date {
        Some(day) => {
            Missing(Lack::PeriodAbsent, format!("no fiscal year of {} ends on {day}", about.company))
        }
        None => explain(missing, filings, plan),
    })?;
    if work.used.is_empty() {
        return Err(Missing(Lack::OperandAbsent, "the question names no figure of a filing".to_owned()));
    }
    work.answer.steps.push(format!("Basis: the {}", about.title()));
    Ok((work, sentences))
}
