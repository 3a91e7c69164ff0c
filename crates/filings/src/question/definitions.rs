//! Formulas that a question spells out, as in "define quick assets as cash plus receivables".

use std::ops::Range;

use super::english::Cue;
use super::formula::{self, Expr, Parser, Term};
use super::token::{Token, TokenKind};

/// A definition has no name where it follows "it" or "use".
#[derive(Debug, Clone)]
pub(crate) struct Definition {
    pub(crate) name: Option<Term>,
    pub(crate) expr: Expr,
}

fn is_strong(token: &Token) -> bool {
    token.is(Cue::Is) || token.kind == TokenKind::Sign('=')
}

fn is_link(token: &Token) -> bool {
    is_strong(token)
        || token.kind == TokenKind::Colon
        || token.says_any(&["as", "is", "are", "using", "use", "taking", "counting"])
}

/// Where the formula that starts at `from` ends.
fn end(tokens: &[Token], from: usize) -> usize {
    let mut at = from;
    while let Some(token) = tokens.get(at) {
        let (so_far, rest) = (&tokens[from..at], &tokens[at + 1..]);
        let clause = &rest[..rest
            .iter()
            .position(|it| {
                matches!(it.kind, TokenKind::Comma | TokenKind::Stop | TokenKind::Open) || it.is(Cue::Aside)
            })
            .unwrap_or(rest.len())];
        let names_another = clause.iter().position(is_link).is_some_and(|link| {
            clause[..link].iter().any(Token::is_content)
                && !formula::has_operator(&clause[..link])
                && formula::has_operator(&rest[link..])
        });
        let goes_on = || {
            let first = clause
                .iter()
                .position(|it| it.is_content() || matches!(it.kind, TokenKind::Cue(_) | TokenKind::Sign(_)));
            first.is_some_and(|it| {
                formula::operator(rest, it).is_some()
                    || matches!(clause[it].kind, TokenKind::Measure(_) | TokenKind::Label)
            })
        };
        let has_begun = so_far.iter().any(Token::is_content);
        match token.kind {
            TokenKind::Open => at = formula::closing(tokens, at),
            TokenKind::Stop | TokenKind::Close | TokenKind::Cue(Cue::Aside | Cue::Ask | Cue::Exclude) => {
                break;
            }
            TokenKind::Comma if has_begun && (names_another || !goes_on()) => break,
            TokenKind::Word if has_begun && (token.says("and") && names_another || token.says("with")) => {
                break;
            }
            _ => {}
        }
        at += 1;
    }
    at.min(tokens.len())
}

/// The words before a link that it defines.
fn subject(tokens: &[Token], link: usize) -> Range<usize> {
    let is_named = |it: &Token| {
        it.is_content()
            || matches!(
                it.kind,
                TokenKind::Label | TokenKind::Cue(Cue::Margin | Cue::Ratio | Cue::Growth | Cue::Cagr)
            )
    };
    let is_wall = |it: &Token| {
        matches!(it.kind, TokenKind::Stop | TokenKind::Cue(Cue::Ask))
            || it.says("it")
            || it.says("define")
            || it.says("defining")
            || it.says("treat")
    };
    let floor = tokens[..link].iter().rposition(is_wall).map_or(0, |at| at + 1);
    let end = tokens[floor..link].iter().rposition(is_named).map_or(floor, |at| floor + at + 1);
    tokens[floor..end]
        .iter()
        .rposition(|it| !is_named(it) && !it.is(Cue::Noise))
        .map_or(floor, |at| floor + at + 1)..end
}

/// Takes the definitions out of a question, inner ones first, and leaves their names in it.
pub(super) fn take(tokens: &mut Vec<Token>, parser: Parser) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for link in (0..tokens.len()).rev() {
        let Some(token) = tokens.get(link) else { continue };
        let name = subject(tokens, link);
        let named_at = name.start;
        let start = tokens[..link].iter().rposition(|it| it.kind == TokenKind::Stop).map_or(0, |at| at + 1);
        let is_bracket = token.kind == TokenKind::Open
            && !name.is_empty()
            && tokens[link - 1].kind != TokenKind::Comma
            && !(name.end..link).any(|at| is_link(&tokens[at]) || formula::operator(tokens, at).is_some());
        // In "what is debt / equity" and "Tarn: debt / equity" the formula is the question itself.
        let is_asked = !is_strong(token)
            && (link > 0 && tokens[link - 1].is(Cue::Ask)
                || token.kind == TokenKind::Colon && name.is_empty() && start == 0);
        // "The payout, buybacks plus dividends" and "the margin if I take" spell out what they follow.
        let is_apposed = !name.is_empty()
            && !formula::has_operator(&tokens[start..link])
            && match tokens[link + 1..].iter().find(|it| {
                it.is_content()
                    || matches!(
                        it.kind,
                        TokenKind::Comma | TokenKind::Stop | TokenKind::Cue(Cue::Aside | Cue::Ask)
                    )
            }) {
                Some(_)
                    if token.kind == TokenKind::Comma && formula::operator(tokens, link + 1).is_some() =>
                {
                    false
                }
                Some(next) if token.kind == TokenKind::Comma => {
                    matches!(next.kind, TokenKind::Measure(_))
                        && super::sentence::has_measure(&tokens[start..link])
                }
                _ => token.says("take"),
            };
        // A sentence of its own may give the recipe: "Take cash, and subtract debt."
        let sentence = &tokens[start
            ..tokens[link..]
                .iter()
                .position(|it| it.kind == TokenKind::Stop)
                .map_or(tokens.len(), |at| link + at + 1)];
        let mut others = tokens[..start].iter().chain(&tokens[start + sentence.len()..]);
        let is_asked_elsewhere = others
            .any(|it| it.text == "?" || it.is(Cue::Ask) && !it.says("take") && start > 0)
            && sentence.last().is_none_or(|it| it.text != "?");
        let opens_clause = link == start || tokens[link - 1].kind == TokenKind::Comma;
        let is_recipe = is_asked_elsewhere && opens_clause && token.says_any(&["count", "take", "add"])
            || token.text == "?"
                && tokens.get(link + 1).is_some_and(|it| matches!(it.kind, TokenKind::Measure(_)));
        if !(is_bracket || is_apposed || is_recipe || is_link(token) && !is_asked) {
            continue;
        }
        let (body, taken) = match is_bracket {
            true => (link + 1..formula::closing(tokens, link), formula::closing(tokens, link) + 1),
            false => (link + 1..end(tokens, link + 1), end(tokens, link + 1)),
        };
        let own = &tokens[body.start..body.end.min(end(tokens, body.start).max(body.start))];
        let measures = own.iter().filter(|it| matches!(it.kind, TokenKind::Measure(_))).count();
        let is_listed = measures > 1
            && token.kind != TokenKind::Comma
            && (is_strong(token)
                || token.says("counting")
                || is_bracket
                    && own.iter().any(|it| it.says("and"))
                    && !formula::has_operator(&tokens[start..link])
                || token.says("as")
                    && tokens[start..link]
                        .iter()
                        .any(|it| it.says_any(&["define", "defining", "treat", "count"])));
        let is_formula =
            formula::has_operator(own) || is_listed || is_strong(token) && super::sentence::has_measure(own);
        if !is_formula || own.iter().any(|it| it.is(Cue::Ask)) {
            continue;
        }
        let is_of_years = tokens[name.clone()].iter().any(|it| it.is(Cue::Growth) || it.is(Cue::Cagr));
        let is_margin = tokens[name.clone()].iter().any(|it| it.is(Cue::Margin) || it.is(Cue::Ratio));
        // The average over the years is the question's own, and not that of two balances.
        let is_of_each = own.iter().any(|it| it.says("each") || it.says("annual") || it.says("yearly"));
        let own = &own.iter().filter(|it| !(is_of_each && it.is(Cue::Average))).cloned().collect::<Vec<_>>();
        let expr =
            Parser { adds_lists: true, binds_years: formula::has_years_apart(own), ..parser }.parse(own);
        let name =
            parser.term(&tokens[name]).filter(|_| !token.says("use") && !token.says("using") && !is_recipe);
        let link = link + usize::from(token.kind == TokenKind::Stop);
        let name = name.map(|term| {
            if is_margin && term.measure.is_some_and(|it| !parser.catalogue.measures[it].unit.is_quotient()) {
                Term { measure: None, ..term }
            } else {
                term
            }
        });
        if let Some(mut expr) = expr.filter(|_| !is_of_years)
            && !expr.terms().is_empty()
        {
            definitions.push(Definition { name, expr });
        }
        tokens.drain(link..taken.min(tokens.len()));
        // Its name must not pass for the end of a formula before it.
        if let Some(and) = named_at.checked_sub(1).filter(|&at| tokens[at].says("and") && !is_bracket) {
            tokens[and] = Token::new(TokenKind::Cue(Cue::Aside), "and");
        }
    }
    definitions
}
