//! Computes a plan, operand by operand, and writes down each step.

use affiant_core::Span;
use rust_decimal::{Decimal, MathematicalOps};

use super::labels::{self, Wanted};
use super::{Found, prose, statements};
use crate::amount::{Amount, Unit, Wording};
use crate::answer::{Answer, Lack, Missing};
use crate::catalogue::{Catalogue, Measure};
use crate::index::Open;
use crate::question::{Across, Expr, Plan, Term};

/// Formulas that nest deeper than this go round in a circle.
const DEEPEST: usize = 12;
const PASSAGES_SEARCHED: usize = 150;

/// A figure, and its formula with the numbers put in.
type Value = Result<(Amount, String), Missing>;

#[derive(Clone)]
pub(crate) struct Work<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) plan: &'a Plan,
    /// The filing that is the basis, and then earlier ones that may fill in years before its own.
    pub(super) filings: &'a [Open<'a>],
    pub(crate) answer: Answer,
    /// Where each operand is: its filing's place in `filings`, and its span.
    pub(crate) used: Vec<(usize, Span)>,
    /// The definitions and measures that are being worked out, the outermost first.
    pub(super) open: Vec<String>,
}

fn plain(amount: Amount) -> String {
    amount.words(Wording::default())
}

fn undefined(why: &str) -> Missing {
    Missing(Lack::Undefined, why.to_owned())
}

impl Work<'_> {
    fn step(&mut self, step: String) {
        self.answer.steps.extend((!self.answer.steps.contains(&step)).then_some(step));
    }

    /// Leaves no trace if it fails.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        let marks = (self.answer.steps.len(), self.answer.citations.len(), self.used.len());
        work(self).inspect_err(|_| {
            self.answer.steps.truncate(marks.0);
            self.answer.citations.truncate(marks.1);
            self.used.truncate(marks.2);
        })
    }

    /// Looks in the basis. An earlier filing is used only if it agrees with the basis on a year that both have.
    fn look(
        &mut self,
        name: &str,
        year: i16,
        find: impl Fn(&Open, i16) -> Result<Vec<Found>, Missing>,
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
        for Found { amount, span, label } in &lines {
            let citation = self.filings[at]
                .filing
                .cite(*span)
                .map(|it| crate::Citation { label: (!label.is_empty()).then(|| label.clone()), ..it });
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

    fn formula(&mut self, name: &str, expr: &Expr, term: &Term, year: i16) -> Value {
        let mut expr = expr.clone();
        for inner in expr.terms().into_iter().filter(|it| it.qualifiers.is_empty() && it.measure.is_some()) {
            inner.implied.clone_from(&term.implied);
            if term.measure.is_some() && !inner.is_total {
                inner.qualifiers.clone_from(&term.qualifiers);
                inner.words.splice(..0, term.qualifiers.iter().cloned());
            }
        }
        self.open.push(name.to_owned());
        let value = self.attempt(|work| work.value(&expr, year));
        self.open.pop();
        let (amount, shown) = value?;
        let is_of_days = term.measure.is_some_and(|at| self.catalogue.measures[at].unit == Unit::Days);
        if is_of_days && amount.unit() == Some(Unit::Ratio) {
            return self.formula(name, &Expr::Number(365.into()).join('*', expr), term, year);
        }
        if name.ends_with("margin")
            && amount.unit() == Some(Unit::Usd)
            && self.plan.unit != Some(Unit::Usd)
            && let Some(revenue) = self.catalogue.named("revenue")
        {
            return self.formula(name, &expr.join('/', Expr::measure(self.catalogue, revenue)), term, year);
        }
        let amount = term.measure.map_or(amount, |at| amount.shown_as(self.catalogue.measures[at].unit));
        if term.measure.is_some_and(|at| {
            self.catalogue.measures[at].unit.is_quotient() != amount.unit().is_some_and(Unit::is_quotient)
        }) && term.qualifiers.is_empty()
        {
            return Err(undefined(&format!("the formula given for {name} does not have its unit")));
        }
        self.step(format!("{name}, FY{year} = {shown} = {}", plain(amount)));
        Ok((amount, plain(amount)))
    }

    /// The measure that is meant, where the question has asked for dollars or named a variant.
    fn meant(&self, measure: usize) -> usize {
        let measures = &self.catalogue.measures;
        let variant = self
            .plan
            .named
            .iter()
            .copied()
            .find(|&it| measures[it].stands_for.as_ref() == Some(&measures[measure].name));
        let is_operand = !matches!(self.plan.expr, Expr::Term(_)) && self.open.is_empty()
            || self.open.contains(&measures[measure].name);
        let in_dollars = self.plan.unit == Some(Unit::Usd)
            || is_operand
                && matches!(&self.plan.expr, Expr::Sum(_, '/', _) | Expr::Percent(_) | Expr::Term(_));
        let counted = measures[measure]
            .in_shares
            .as_ref()
            .filter(|_| self.plan.unit == Some(Unit::Count))
            .and_then(|name| self.catalogue.named(name));
        variant.or(counted).unwrap_or(if in_dollars { self.catalogue.in_dollars(measure) } else { measure })
    }

    fn term(&mut self, term: &Term, year: i16) -> Value {
        if !term.implied.is_empty() {
            let narrowed = Term {
                qualifiers: term.implied.clone(),
                implied: Vec::new(),
                words: [&term.implied[..], &term.words].concat(),
                ..term.clone()
            };
            return self
                .attempt(|work| work.term(&narrowed, year))
                .or_else(|_| self.term(&Term { implied: Vec::new(), ..term.clone() }, year));
        }
        let (catalogue, plan) = (self.catalogue, self.plan);
        let own = term.measure.map(|at| self.meant(at));
        let measure = own.map(|at| &catalogue.measures[at]);
        let name = match measure {
            Some(measure) if term.qualifiers.is_empty() => measure.name.clone(),
            Some(measure) if !term.text.to_lowercase().contains(&term.qualifiers[0]) => {
                format!("{} {}", term.qualifiers.join(" "), measure.name)
            }
            _ => term.text.clone(),
        };
        let mut missing = Missing(Lack::OperandAbsent, format!("{name} for FY{year} was not found"));
        if self.open.len() > DEEPEST {
            return Err(missing);
        }
        let defines = |it: &Term| {
            it.words == term.words
                || it.measure.is_none() && !self.open.is_empty() && term.words.ends_with(&it.words)
                || it.qualifiers.is_empty()
                    && it.measure.is_some()
                    && it.measure == term.measure
                    && (term.qualifiers.is_empty() || measure.is_some_and(|it| it.statements.is_empty()))
        };
        if let Some(definition) = plan
            .definitions
            .iter()
            .find(|it| it.name.as_ref().is_some_and(defines))
            .filter(|_| !self.open.contains(&name))
        {
            // In "incremental margin, defined as", the first word names no part of the company.
            let is_coined = definition.name.as_ref().is_some_and(|it| it.words == term.words)
                && !term.text.chars().skip(1).any(char::is_uppercase);
            let term = if is_coined && !term.qualifiers.is_empty() {
                &Term {
                    implied: term.qualifiers.clone(),
                    measure: term.measure.filter(|_| measure.is_some_and(|it| it.unit.is_quotient())),
                    ..Term::default()
                }
            } else {
                term
            };
            return self.formula(&name, &definition.expr, term, year);
        }
        let unit =
            term.unit.or(plan.unit.filter(|_| matches!(plan.expr, Expr::Term(_)) && self.open.is_empty()));
        let counts = unit == Some(Unit::Count)
            && measure.is_some_and(|it| !matches!(it.unit, Unit::Count | Unit::Shares));
        if counts {
            return self.term(&Term { measure: None, qualifiers: Vec::new(), ..term.clone() }, year);
        }
        let wanted = |measure, words, year| Wanted {
            catalogue,
            measure,
            words,
            year,
            unit,
            statement: plan.statement,
            is_in_statement: false,
        };
        let listed = |found: Option<Found>| Ok(found.into_iter().collect());
        // A line that comes `with` a measure is not counted twice where the question's formula lists it.
        let is_listed = |measure: &Measure, line: &Found| {
            let words = crate::words::label(&line.label);
            let mut definitions = plan.definitions.iter().map(|it| it.expr.clone());
            measure.with.rank(&words).is_some()
                && definitions.any(|mut it| it.terms().iter().any(|it| it.words == words))
        };
        let is_tabled = plan.odd_date.is_none() && !plan.is_forecast;
        let whole = measure.filter(|_| term.qualifiers.is_empty() && is_tabled);
        let by_measure =
            |it: &Open, year| labels::find(it.filing, &wanted(own, &term.qualifiers, year)).and_then(listed);
        let is_quotient = measure.is_some_and(|it| it.unit.is_quotient());
        if let Some(measure) = whole
            && let Some(value) = self.look(&name, year, |it, year| {
                let mut lines = statements::find(it.filing, measure, year, plan.statement);
                lines.retain(|line| !is_listed(measure, line));
                Ok(lines)
            })?
        {
            return Ok(value);
        }
        let is_profit = measure.is_some_and(|it| it.name.ends_with("profit") || it.name.ends_with("income"));
        // In "fuel as a share of revenue", fuel is a line of its own and no kind of revenue.
        let as_line = |it: &Open, year| {
            listed(
                labels::find(it.filing, &Wanted { is_in_statement: true, ..wanted(None, &term.words, year) })
                    .unwrap_or_default(),
            )
        };
        if is_tabled
            && measure.is_some()
            && (term.words == term.qualifiers && !is_profit || term.is_label)
            && let Some(value) = self.look(&term.text, year, as_line)?
        {
            return Ok(value);
        }
        let is_made = measure.is_some_and(Measure::is_made);
        let is_printed = if is_quotient || is_made && whole.is_some() {
            plan.wants_reported && plan.definitions.is_empty()
        } else {
            measure.is_some() && whole.is_none()
        };
        if is_tabled
            && is_printed
            && let Some(value) =
                self.look(&name, year, by_measure).or_else(|it| if is_made { Ok(None) } else { Err(it) })?
        {
            return Ok(value);
        }
        for mut expr in own.filter(|_| is_tabled).map_or(Vec::new(), |at| catalogue.formulas(at)) {
            if plan.uses_closing_balances {
                expr = closing(expr);
            }
            expr.terms().into_iter().for_each(|it| it.is_total = false);
            match self.formula(&name, &expr, &Term { measure: own, ..term.clone() }, year) {
                Ok(value) => return Ok(value),
                Err(Missing(lack, why)) => {
                    missing = Missing(lack, format!("{name} can't be worked out, because {why}"))
                }
            }
        }
        let elsewhere = |it: &Open, year| match whole {
            Some(measure) => listed(statements::elsewhere(it.filing, measure, year)),
            None if is_tabled && !is_quotient => labels::find(
                it.filing,
                &Wanted {
                    unit: unit.or(measure.filter(|_| plan.across == Across::Each).map(|it| it.unit)),
                    ..wanted(None, &term.words, year)
                },
            )
            .and_then(listed),
            None if is_tabled => by_measure(it, year),
            None => Ok(Vec::new()),
        };
        let in_prose = |it: &Open, year| {
            let passages: Vec<usize> = it
                .search(
                    &plan
                        .odd_date
                        .map_or(format!("{} {name}", term.text), |day| day.strftime("%B %-d %Y").to_string()),
                    PASSAGES_SEARCHED,
                )
                .into_iter()
                .map(|it| it.0)
                .collect();
            let wanted = if own.is_none() {
                wanted(None, &term.words, year)
            } else {
                wanted(own, &term.qualifiers, year)
            };
            listed(
                prose::find(it.filing, &passages, &wanted, plan)
                    .filter(|_| whole.is_none_or(|it| it.in_notes)),
            )
        };
        match self.look(&name, year, elsewhere)? {
            Some(value) => Ok(value),
            None if plan.reads_prose => self.look(&name, year, in_prose)?.ok_or(missing),
            None => Err(missing),
        }
    }

    fn value(&mut self, expr: &Expr, year: i16) -> Value {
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

/// A formula with each average balance replaced by the year's closing one.
fn closing(expr: Expr) -> Expr {
    match expr {
        Expr::Average(inner) => *inner,
        Expr::Sum(left, sign, right) => closing(*left).join(sign, closing(*right)),
        other => other,
    }
}
