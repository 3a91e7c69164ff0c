//! Works out one term: by the question's own definition, from the filing, or by the catalogue's formula.

use super::calculation::{Calculation, Value, plain, undefined};
use super::sources::{Sought, Source};
use crate::amount::Unit;
use crate::answer::{Lack, Missing};
use crate::question;
use crate::question::formula::{Expr, Term};

/// Formulas that nest deeper than this go round in a circle.
const DEEPEST: usize = 12;

/// A formula with each average balance replaced by the year's closing one.
fn closing(expr: Expr) -> Expr {
    match expr {
        Expr::Average(inner) => *inner,
        Expr::Sum(left, sign, right) => closing(*left).join(sign, closing(*right)),
        other => other,
    }
}

impl Calculation<'_> {
    /// A term by a formula, whose operands are all of the term's own segment or product.
    fn formula(&mut self, name: &str, mut expr: Expr, term: &Term, year: i16) -> Value {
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
        let ((amount, shown), unit) = (value?, term.measure.map(|at| self.catalogue.measures[at].unit));
        // A definition may leave out the last step, which goes without saying.
        let revenue = self
            .catalogue
            .named("revenue")
            .filter(|_| name.ends_with("margin") && self.plan.unit != Some(Unit::Usd));
        match (amount.unit(), revenue) {
            (Some(Unit::Ratio), _) if unit == Some(Unit::Days) => {
                self.formula(name, Expr::Number(365.into()).join('*', expr), term, year)
            }
            (Some(Unit::Usd), Some(revenue)) => {
                self.formula(name, expr.join('/', Expr::measure(self.catalogue, revenue)), term, year)
            }
            (own, _)
                if term.qualifiers.is_empty()
                    && unit.is_some_and(|it| it.is_quotient() != own.is_some_and(Unit::is_quotient)) =>
            {
                Err(undefined(&format!("the formula given for {name} does not have its unit")))
            }
            _ => {
                let amount = unit.map_or(amount, |unit| amount.shown_as(unit));
                self.step(format!("{name}, FY{year} = {shown} = {}", plain(amount)));
                Ok((amount, plain(amount)))
            }
        }
    }

    /// The measure that is meant, where the question has asked for dollars or shares, or named a variant.
    fn meant(&self, measure: usize) -> usize {
        let (measures, plan) = (&self.catalogue.measures, self.plan);
        let variant = plan
            .named
            .iter()
            .copied()
            .find(|&it| measures[it].stands_for.as_ref() == Some(&measures[measure].name));
        let counted = measures[measure].in_shares.as_ref().filter(|_| plan.unit == Some(Unit::Count));
        let is_divided = matches!(plan.expr, Expr::Sum(_, '/', _) | Expr::Percent(_)) && self.open.is_empty();
        let in_dollars =
            plan.unit == Some(Unit::Usd) || is_divided || self.open.contains(&measures[measure].name);
        let otherwise = if in_dollars { self.catalogue.in_dollars(measure) } else { measure };
        variant.or(counted.and_then(|name| self.catalogue.named(name))).unwrap_or(otherwise)
    }

    fn name(&self, term: &Term) -> String {
        match term.measure.map(|at| &self.catalogue.measures[at].name) {
            Some(name) if term.qualifiers.is_empty() => name.clone(),
            Some(name) if !term.text.to_lowercase().contains(&term.qualifiers[0]) => {
                format!("{} {name}", term.qualifiers.join(" "))
            }
            _ => term.text.clone(),
        }
    }

    /// The term by the question's definition of it, if there is one.
    fn defined(&mut self, name: &str, term: &Term, year: i16) -> Option<Value> {
        let measure = term.measure.map(|at| &self.catalogue.measures[at]);
        let defines = |it: &&Term| {
            let is_short_for =
                it.measure.is_none() && !self.open.is_empty() && term.words.ends_with(&it.words);
            let is_whole = term.qualifiers.is_empty() || measure.is_some_and(|it| it.is_made());
            it.words == term.words
                || is_short_for
                || it.qualifiers.is_empty() && it.measure.is_some() && it.measure == term.measure && is_whole
        };
        let mut definitions = self.plan.definitions.iter().filter(|_| !self.open.iter().any(|it| it == name));
        let (own, expr) =
            definitions.find_map(|it| Some((it.name.as_ref().filter(defines)?, it.expr.clone())))?;
        // In "incremental margin, defined as", the first word names no part of the company.
        let is_coined = own.words == term.words
            && !term.qualifiers.is_empty()
            && !term.text.chars().skip(1).any(char::is_uppercase);
        let ratio = term.measure.filter(|_| measure.is_some_and(|it| it.unit.is_quotient()));
        let coined = Term { implied: term.qualifiers.clone(), measure: ratio, ..Term::default() };
        Some(self.formula(name, expr, if is_coined { &coined } else { term }, year))
    }

    pub(super) fn term(&mut self, said: &Term, year: i16) -> Value {
        let plain = Term { implied: Vec::new(), ..said.clone() };
        if !said.implied.is_empty() {
            let narrowed = Term {
                qualifiers: said.implied.clone(),
                words: [&said.implied[..], &said.words].concat(),
                ..plain.clone()
            };
            return self.attempt(|work| work.term(&narrowed, year)).or_else(|_| self.term(&plain, year));
        }
        let (catalogue, plan, term) =
            (self.catalogue, self.plan, Term { measure: said.measure.map(|at| self.meant(at)), ..plain });
        let name = self.name(&term);
        let mut missing = Missing(Lack::OperandAbsent, format!("{name} for FY{year} was not found"));
        if self.open.len() > DEEPEST {
            return Err(missing);
        } else if let Some(value) = self.defined(&name, said, year) {
            return value;
        }
        let unit =
            term.unit.or(plan.unit.filter(|_| matches!(plan.expr, Expr::Term(_)) && self.open.is_empty()));
        let sought = Sought { catalogue, plan, term: &term, unit };
        // "How many revenue carloads" is not about revenue.
        if unit == Some(Unit::Count)
            && sought.measure().is_some_and(|it| !matches!(it.unit, Unit::Count | Unit::Shares))
        {
            return self.term(&Term { measure: None, qualifiers: Vec::new(), ..term }, year);
        }
        for source in sought.sources() {
            let label = if source == Source::Line { &term.text } else { &name };
            if let Some(value) = self.look(label, year, |open, year| sought.find(source, open, year))? {
                return Ok(value);
            }
            for mut expr in term
                .measure
                .filter(|_| source == Source::Formula)
                .map_or(Vec::new(), |at| question::formulas(catalogue, at))
            {
                expr.terms().into_iter().for_each(|it| it.is_total = false);
                match self.formula(
                    &name,
                    if plan.uses_closing_balances { closing(expr) } else { expr },
                    &term,
                    year,
                ) {
                    Ok(value) => return Ok(value),
                    Err(Missing(lack, why)) if term.qualifiers.is_empty() || lack != Lack::OperandAbsent => {
                        missing = Missing(lack, format!("{name} can't be worked out, because {why}"));
                    }
                    Err(_) => {}
                }
            }
        }
        Err(missing)
    }
}
