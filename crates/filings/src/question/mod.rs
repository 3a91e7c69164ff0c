//! Works out what a question asks for.

pub(crate) mod company;
mod definitions;
mod english;
mod formula;
mod lex;
mod plan;
mod sentence;
mod tidy;

pub(crate) use self::english::{Cue, ENGLISH};
use self::formula::Parser;
pub(crate) use self::formula::{Expr, Term};
pub(crate) use self::lex::{Kind, Names, Token};
pub(crate) use self::plan::{Across, Plan};
pub(crate) use self::sentence::{is_narrative, searched};
pub(crate) use self::tidy::loosen;
use crate::catalogue::Catalogue;

/// A formula of the catalogue, if it holds nothing but measures and numbers.
pub(crate) fn formula(catalogue: &Catalogue, text: &str) -> Option<Expr> {
    let tokens = Names { catalogue, companies: &[], tables: &[] }.lex(text);
    let mut expr = Parser { catalogue, adds_lists: false, binds_years: false }.parse(&tokens)?;
    let is_known = |term: &&mut Term| term.qualifiers.is_empty() && term.measure.is_some();
    expr.terms().iter().all(is_known).then_some(expr)
}
