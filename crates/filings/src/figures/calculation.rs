//! Computes a plan, operand by operand, and writes down each step.

use affiant_core::Span;
use rust_decimal::{Decimal, MathematicalOps};

use super::operand::Operand;
use crate::amount::{Amount, Unit, Wording};
use crate::answer::{Answer, Citation, Lack, Missing};
use crate::catalogue::Catalogue;
use crate::index::LoadedFiling;
use crate::question::formula::{Expr, Term};
use crate::question::plan::{Across, Plan};

/// A figure, and its formula with the numbers put in.
pub(super) type Value = Result<(Amount, String), Missing>;

#[derive(Clone)]
pub(crate) struct Calculation<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) plan: &'a Plan,
    /// The filing that is the basis, and then earlier ones that may fill in years before its own.
    pub(super) filings: &'a [LoadedFiling<'a>],
    pub(crate) answer: Answer,
    /// Where each operand is: its filing's place in `filings`, and its span.
    pub(crate) used: Vec<(usize, Span)>,
    /// The definitions and measures that are being worked out, the outermost first.
    pub(super) open: Vec<String>,
}

pub(super) fn plain(amount: Amount) -> String {
    amount.words(Wording::default())
}

pub(super) fn undefined(why: &str) -> Missing {
    Missing(Lack::Undefined, why.to_owned())
}

impl Calculation<'_> {
    pub(super) fn step(&mut self, step: String) {
        self.answer.steps.extend((!self.answer.steps.contains(&step)).then_some(step));
    }

    /// Leaves no trace if it fails.
    pub(super) fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        let marks = (self.answer.steps.len(), self.answer.citations.len(), self.used.len());
        work(self).inspect_err(|_| {
            self.answer.steps.truncate(marks.0);
            self.answer.citations.truncate(marks.1);
            self.used.truncate(marks.2);
        })
    }

    /// Looks in the basis. An earlier filing is used only if it agrees with the basis on a year that both have.
    pub(super) fn look(
        &mut self,
        name: &str,
        year: i16,
        find: impl Fn(&LoadedFiling, i16) -> Result<Vec<Operand>, Missing>,
    ) -> Result<Option<(Amount, String)>, Missing> {
        let total = |at: usize, year| {
            find(&self.filings[at], year)
                .ok()
                .filter(|it| !it.is_empty())
                .map(|it| it.iter().map(|it| it.amount.value).sum::<Decimal>())
        };
        let (mut at, mut lines) = (0, find(&self.filings[0], year)?);
        while lines.is_empty()
            && at + 1 < self.filings.len()
            && self.filings[at + 1].filing.about.fiscal_year >= year
        {
            at += 1;
            let shared = self.filings[at].filing.about.fiscal_year;
            if total(at, shared).is_none_or(|own| total(at - 1, shared) != Some(own)) {
                return Ok(None);
            }
            lines = find(&self.filings[at], year)?;
        }
        let Some(first) = lines.first() else { return Ok(None) };
        let sum = first.amount.with(lines.iter().map(|it| it.amount.value).sum());
        for Operand { amount, span, label } in &lines {
            let citation = self.filings[at]
                .filing
                .cite(*span)
                .map(|it| Citation { label: (!label.is_empty()).then(|| label.clone()), ..it });
            let mark = citation.map(|it| self.answer.cite(it)).unwrap_or_default();
            self.used.push((at, *span));
            self.step(format!(
                "{}, FY{year}: {} {mark}",
                if lines.len() > 1 { label } else { name },
                plain(*amount)
            ));
        }
        if lines.len() > 1 {
            self.step(format!("{name}, FY{year} = the sum of those lines = {}", plain(sum)));
        }
        Ok(Some((sum, plain(sum))))
    }

    pub(super) fn value(&mut self, expr: &Expr, year: i16) -> Value {
        match expr {
            Expr::Number(number) => {
                let is_days = (360..=371).any(|days| *number == days.into());
                Ok((Amount::new(*number, if is_days { Unit::Days } else { Unit::Ratio }), number.to_string()))
            }
            Expr::Term(term) if term.is_outflow && term.is_label => {
                self.term(term, year).map(|(it, _)| (it.with(it.value.abs()), plain(it.with(it.value.abs()))))
            }
            Expr::Term(term) => self.term(term, year),
            Expr::Prior(inner) => self.value(inner, year - 1),
            Expr::In(own, inner) => self.value(inner, *own),
            Expr::Percent(inner) => {
                self.value(inner, year).map(|(amount, shown)| (amount.shown_as(Unit::Percent), shown))
            }
            Expr::Average(inner) => {
                // "Average ticket" is a row of its own.
                if let Expr::Term(term) = &**inner
                    && (term.measure.is_none() || !term.qualifiers.is_empty())
                {
                    let words = [&["average".to_owned()], &term.words[..]].concat();
                    let own = Term { words, text: format!("average {}", term.text), ..Term::default() };
                    let value = self.attempt(|work| work.term(&own, year));
                    if value.is_ok() || !term.is_label {
                        return value;
                    }
                }
                let (this, last) = (self.value(inner, year)?, self.value(inner, year - 1)?);
                let sum = this.0.apply('+', last.0).map_err(undefined)?;
                Ok((sum.with(sum.value / Decimal::TWO), format!("(({} + {}) / 2)", this.1, last.1)))
            }
            Expr::Sum(left, sign, right) => {
                let is_margin = matches!(&**left, Expr::Term(it) if it.measure.is_some_and(|at| self.catalogue.measures[at].name.ends_with("margin")));
                let revenue = self.catalogue.named("revenue").map(|at| Expr::measure(self.catalogue, at));
                let mut side = |side: &Expr| {
                    let (amount, shown) = self.value(side, year)?;
                    Ok((
                        amount,
                        if matches!(side, Expr::Sum(_, own, _) if own != sign) {
                            format!("({shown})")
                        } else {
                            shown
                        },
                    ))
                };
                let (left, mut other) = (side(left)?, side(right)?);
                // A cost that is added back to a margin counts as its share of revenue.
                if let Some(revenue) = revenue.filter(|_| {
                    is_margin
                        && "+-".contains(*sign)
                        && left.0.unit() == Some(Unit::Percent)
                        && other.0.unit() == Some(Unit::Usd)
                }) {
                    other = side(&(**right).clone().join('/', revenue))?;
                }
                let right = other;
                Ok((
                    left.0.apply(*sign, right.0).map_err(undefined)?,
                    format!("{} {sign} {}", left.1, right.1),
                ))
            }
        }
    }

    /// The subject's figure for one year.
    pub(super) fn subject(&mut self, year: i16) -> Result<Amount, Missing> {
        let (plan, mut result) = (self.plan, self.attempt(|work| work.value(&work.plan.expr, year)));
        if let (Err(Missing(Lack::OperandAbsent | Lack::AmbiguousFigure, _)), Some(alias)) =
            (&result, &plan.alias)
        {
            result = self.attempt(|work| work.value(alias, year)).or(result);
        }
        let (amount, shown) = result?;
        let amount = plan.unit.map_or(amount, |unit| amount.shown_as(unit));
        if !matches!(plan.expr, Expr::Term(_)) {
            self.step(format!("FY{year}: {shown} = {}", plain(amount)));
        }
        amount.unit().map(|_| amount).ok_or_else(|| undefined("the formula's result has no unit"))
    }

    /// The one figure that the plan makes of several years' own.
    pub(super) fn across(&mut self, first: i16, last: i16) -> Result<Amount, Missing> {
        let (amount, shown) = if matches!(self.plan.across, Across::Average | Across::Sum) {
            let all = (first..=last).map(|year| self.subject(year)).collect::<Result<Vec<_>, _>>()?;
            let sum = all[1..].iter().try_fold(all[0], |sum, &it| sum.apply('+', it)).map_err(undefined)?;
            let shown = all.iter().map(|&it| plain(it)).collect::<Vec<_>>().join(" + ");
            match self.plan.across {
                Across::Sum => (sum, shown),
                _ => (sum.with(sum.value / Decimal::from(all.len())), format!("({shown}) / {}", all.len())),
            }
        } else {
            let new = self.subject(last)?;
            let is_rate = matches!(&self.plan.expr, Expr::Term(it) if it.measure.is_none_or(|at| !self.catalogue.measures[at].unit.is_quotient()));
            if new.unit() == Some(Unit::Percent)
                && is_rate
                && self.plan.definitions.is_empty()
                && !self.plan.compares_rates
            {
                return Ok(new);
            }
            let old = self.subject(first)?;
            if self.plan.across == Across::Change || new.unit() == Some(Unit::Percent) {
                (new.apply('-', old).map_err(undefined)?, format!("{} - {}", plain(new), plain(old)))
            } else if old.value <= Decimal::ZERO {
                return Err(undefined(&format!("there is no rate of growth from {}", plain(old))));
            } else {
                let (ratio, shown) = (
                    new.apply('/', old).map_err(undefined)?.value,
                    format!("{} / {}", plain(new), plain(old)),
                );
                let root = || {
                    ratio
                        .checked_powd(Decimal::ONE / Decimal::from(last - first))
                        .filter(|_| ratio > Decimal::ZERO)
                };
                let (ratio, shown) = match self.plan.across {
                    Across::Cagr => (
                        root().ok_or_else(|| undefined("there is no compound rate to a loss"))?,
                        format!("({shown}) ^ (1/{})", last - first),
                    ),
                    _ => (ratio, shown),
                };
                (Amount::new(ratio - Decimal::ONE, Unit::Percent), format!("{shown} - 1"))
            }
        };
        self.step(format!("FY{first} to FY{last}: {shown} = {}", plain(amount)));
        Ok(amount)
    }
}
