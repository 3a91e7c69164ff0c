//! Works out what a question asks for.

pub(crate) mod company;
mod definitions;
pub(crate) mod english;
pub(crate) mod formula;
pub(crate) mod lex;
pub(crate) mod plan;
pub(crate) mod sentence;
pub(crate) mod tidy;
pub(crate) mod token;

use self::formula::{Expr, Parser, Term};
use self::lex::Names;
use crate::catalogue::Catalogue;

/// A formula of the catalogue, if it holds nothing but measures and numbers.
pub(crate) fn formula(catalogue: &Catalogue, text: &str) -> Option<Expr> {
    let tokens = Names { catalogue, companies: &[], tables: &[] }.lex(text);
    let mut expr = Parser { catalogue, adds_lists: false, binds_years: false }.parse(&tokens)?;
    let is_known = |term: &&mut Term| term.qualifiers.is_empty() && term.measure.is_some();
    expr.terms().iter().all(is_known).then_some(expr)
}

/// The formulas of one of the catalogue's measures.
pub(crate) fn formulas(catalogue: &Catalogue, measure: usize) -> Vec<Expr> {
    catalogue.measures[measure].formulas.iter().filter_map(|it| formula(catalogue, it.get_ref())).collect()
}
