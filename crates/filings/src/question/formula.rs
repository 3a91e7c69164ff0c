//! Arithmetic in symbols or in words. "A minus B divided by C" is (A - B) / C, as people mean it.

use rust_decimal::Decimal;

use super::english::{Cue, ENGLISH};
use super::token::{Token, TokenKind};
use crate::amount::Unit;
use crate::catalogue::Catalogue;

/// One figure that is to be found.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Term {
    pub(crate) measure: Option<usize>,
    /// The words that narrow the measure, such as a segment's name.
    pub(crate) qualifiers: Vec<String>,
    /// Qualifiers that may have been meant, and are dropped if the filing has no such figure.
    pub(crate) implied: Vec<String>,
    /// All its words, for finding it among the filing's own labels.
    pub(crate) words: Vec<String>,
    /// As the question has it.
    pub(crate) text: String,
    /// Whether it says that it is the whole company's.
    pub(crate) is_total: bool,
    /// Whether its words are one of the filing's own labels.
    pub(crate) is_label: bool,
    /// Whether it is called an outflow, and so is wanted without its sign.
    pub(crate) is_outflow: bool,
    /// The unit that it must have, if it has no measure.
    pub(crate) unit: Option<Unit>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    Number(Decimal),
    Term(Term),
    Sum(Box<Expr>, char, Box<Expr>),
    /// Of this year's and the last.
    Average(Box<Expr>),
    Prior(Box<Expr>),
    In(i16, Box<Expr>),
    Percent(Box<Expr>),
}

impl Expr {
    pub(crate) fn join(self, sign: char, other: Self) -> Self {
        match (self, sign, other) {
            (own, '*', Self::Number(number)) | (Self::Number(number), '*', own)
                if number == Decimal::ONE_HUNDRED =>
            {
                Self::Percent(own.into())
            }
            (left, _, right) => Self::Sum(left.into(), sign, right.into()),
        }
    }

    pub(crate) fn terms(&mut self) -> Vec<&mut Term> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Term(term) => vec![term],
            Self::Sum(left, _, right) => left.terms().into_iter().chain(right.terms()).collect(),
            Self::Average(inner) | Self::Prior(inner) | Self::In(_, inner) | Self::Percent(inner) => {
                inner.terms()
            }
        }
    }

    pub(crate) fn measure(catalogue: &Catalogue, measure: usize) -> Self {
        Self::Term(Term {
            measure: Some(measure),
            text: catalogue.measures[measure].name.clone(),
            ..Term::default()
        })
    }

    /// A quotient, in which each side fills in what the other leaves unsaid.
    fn over(mut self, mut below: Self) -> Self {
        if let ([part], [whole]) = (&mut self.terms()[..], &mut below.terms()[..]) {
            if part.measure.is_none() {
                (part.measure, part.qualifiers) = (whole.measure, part.words.clone());
            } else if part.measure != whole.measure && whole.qualifiers.is_empty() && !whole.is_total {
                whole.implied.clone_from(&part.qualifiers);
            }
        }
        self.join('/', below)
    }
}

pub(super) fn years(tokens: &[Token]) -> Vec<i16> {
    let mut years: Vec<i16> = tokens
        .iter()
        .filter_map(|it| if let TokenKind::Year(year) = it.kind { Some(year) } else { None })
        .collect();
    years.sort_unstable();
    years.dedup();
    years
}

/// Whether there are years on both sides of an operator, so that each is its own operand's.
pub(super) fn has_years_apart(tokens: &[Token]) -> bool {
    let parts = |at: usize| {
        operator(tokens, at).is_some() && !years(&tokens[..at]).is_empty() && !years(&tokens[at..]).is_empty()
    };
    years(tokens).len() > 1 && (0..tokens.len()).any(parts)
}

/// The index of the bracket that closes the one at `open`, or the end.
pub(super) fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |at| open + at)
}

/// The places of the tokens that are in no bracket.
fn outermost(tokens: &[Token]) -> Vec<usize> {
    let next = |&at: &usize| {
        Some(if tokens.get(at)?.kind == TokenKind::Open { closing(tokens, at) + 1 } else { at + 1 })
    };
    std::iter::successors(Some(0), next).take_while(|&at| at < tokens.len()).collect()
}

fn is_operand(tokens: &[Token]) -> bool {
    tokens.iter().any(|it| it.is_content() || matches!(it.kind, TokenKind::Number(_)))
}

/// The sign that a token stands for, and how tightly it binds.
pub(super) fn operator(tokens: &[Token], at: usize) -> Option<(u8, char)> {
    let token = &tokens[at];
    let next = tokens[at + 1..].iter().find(|it| {
        it.is_content() || !matches!(it.kind, TokenKind::Word | TokenKind::Company(_) | TokenKind::Cue(_))
    });
    match token.kind {
        // "Over" and "per" divide only by a measure.
        TokenKind::Cue(Cue::Divided)
            if token.stems.len() == 1 && !token.says("divided by") && !token.says("relative to") =>
        {
            matches!(next?.kind, TokenKind::Measure(_) | TokenKind::Open).then_some((0, '/'))
        }
        TokenKind::Cue(Cue::Divided) => Some((0, '/')),
        TokenKind::Cue(Cue::PercentOf) => Some((0, '%')),
        TokenKind::Cue(Cue::Times) => next
            .filter(|it| it.is_content() || matches!(it.kind, TokenKind::Number(_) | TokenKind::Open))
            .map(|_| (0, '*')),
        TokenKind::Cue(Cue::Plus) => Some((1, '+')),
        // "Subtract A plus B" takes both away.
        TokenKind::Cue(Cue::Minus) => {
            Some((u8::from(!token.stems.iter().any(|it| it == "subtract" || it == "deduct")), '-'))
        }
        TokenKind::Sign(sign @ ('+' | '-')) => Some((1, sign)),
        TokenKind::Sign(sign @ ('*' | '/')) => Some((2, sign)),
        _ => None,
    }
}

pub(super) fn has_operator(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| {
        operator(tokens, at).is_some() && is_operand(&tokens[..at])
            || tokens[at].is(Cue::SumOf)
            || tokens[at].is(Cue::RatioOf)
    })
}

#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub(super) catalogue: &'a Catalogue,
    /// Whether "A, B and C" is their sum.
    pub(super) adds_lists: bool,
    /// Whether a year beside a term is that term's own.
    pub(super) binds_years: bool,
}

impl Parser<'_> {
    pub(super) fn term(&self, tokens: &[Token]) -> Option<Term> {
        let mut content: Vec<&Token> = tokens.iter().filter(|it| it.is_content()).collect();
        // "How much cash did it pay in dividends" is about dividends.
        let is_vague = |it: &&Token| {
            ["cash", "common", "stock", "share", "shareholder", "shareowner", "stockholder", "own"]
                .contains(&&*it.stems.concat())
                && it.kind != TokenKind::Label
        };
        let whole: Vec<String> = content.iter().flat_map(|it| it.stems.clone()).collect();
        let is_one_name = self.catalogue.opening(&whole).is_some_and(|it| it.1 == whole.len());
        if !is_one_name
            && content
                .iter()
                .any(|it| matches!(it.kind, TokenKind::Measure(_) | TokenKind::Label) && !is_vague(it))
        {
            content.retain(|it| !is_vague(it));
        }
        content.dedup_by(|a, b| a.kind == b.kind && matches!(a.kind, TokenKind::Measure(_)));
        let words: Vec<String> = content.iter().flat_map(|it| it.stems.clone()).collect();
        let (measure, qualifiers) = match &self.catalogue.mentions(&words)[..] {
            [(measure, range)] => (Some(*measure), [&words[..range.start], &words[range.end..]].concat()),
            _ => (None, Vec::new()),
        };
        let lexed: Vec<usize> = content
            .iter()
            .filter_map(|it| if let TokenKind::Measure(at) = it.kind { Some(at) } else { None })
            .collect();
        let measure = if let ([only], 1) = (&lexed[..], content.len()) { Some(*only) } else { measure };
        let shown = tokens
            .iter()
            .filter(|it| it.is_content() || it.kind == TokenKind::Label)
            .map(|it| &*it.text)
            .filter(|it| !it.is_empty());
        (!words.is_empty()).then(|| Term {
            measure,
            qualifiers: qualifiers
                .into_iter()
                .filter(|it| !ENGLISH.is_filler(it) && content.len() > 1)
                .collect(),
            implied: Vec::new(),
            is_outflow: tokens.iter().any(|it| it.says("outflow")),
            unit: None,
            is_label: content.iter().all(|it| it.kind == TokenKind::Label),
            words,
            text: shown.collect::<Vec<_>>().join(" "),
            is_total: tokens.iter().any(|it| {
                it.says("total") || it.says("consolidated") || matches!(it.kind, TokenKind::Company(_))
            }),
        })
    }

    /// A term, a number or a bracket, with the words that say which year's it is.
    fn operand(&self, tokens: &[Token]) -> Option<Expr> {
        let own: Vec<Token> = outermost(tokens).into_iter().map(|at| tokens[at].clone()).collect();
        let has = |cue| own.iter().any(|it| it.is(cue));
        let number = own
            .iter()
            .find_map(|it| if let TokenKind::Number(number) = it.kind { Some(number) } else { None });
        let is_number = number.is_some() && own.iter().all(|it| !it.is_content() || it.stems[0] == "day");
        let mut expr = match (self.term(&own), tokens.iter().position(|it| it.kind == TokenKind::Open)) {
            _ if is_number => {
                Expr::Number(number? / if has(Cue::Percent) { Decimal::ONE_HUNDRED } else { Decimal::ONE })
            }
            (Some(term), _) => Expr::Term(term),
            (None, Some(open)) => self.parse(&tokens[open + 1..closing(tokens, open)])?,
            (None, None) => return None,
        };
        if has(Cue::Margin) || has(Cue::Mix) {
            expr = Expr::Percent(
                expr.over(Expr::measure(self.catalogue, self.catalogue.named("revenue")?)).into(),
            );
        }
        let years = years(&own);
        if has(Cue::Average) {
            expr = Expr::Average(expr.into());
        } else if has(Cue::Change) {
            expr = expr.clone().join('-', Expr::Prior(expr.into()));
        } else if has(Cue::Prior) && years.is_empty() {
            expr = Expr::Prior(expr.into());
        }
        Some(
            years
                .last()
                .filter(|_| self.binds_years)
                .map_or(expr.clone(), |&year| Expr::In(year, expr.into())),
        )
    }

    /// "What share of revenue came from Gears" and "the ratio of debt to equity".
    fn reversed(&self, tokens: &[Token]) -> Option<Expr> {
        let cue = outermost(tokens).into_iter().find(|&at| {
            tokens[at].is(Cue::ShareOf)
                || tokens[at].is(Cue::RatioOf)
                || tokens[at].is(Cue::PercentOf) && !is_operand(&tokens[..at])
        })?;
        let rest = &tokens[cue + 1..];
        let first = rest.iter().position(Token::is_content)?;
        if tokens[cue].is(Cue::RatioOf) {
            let to = first + rest[first..].iter().position(|it| it.says("to"))?;
            return Some(self.parse(&rest[..to])?.over(self.parse(&rest[to + 1..])?));
        }
        let end =
            first + rest[first..].iter().position(|it| !it.is_content() && it.kind != TokenKind::Label)?;
        Some(Expr::Percent(self.parse(&rest[end..])?.over(self.parse(&rest[..end])?).into()))
    }

    pub(super) fn parse(&self, tokens: &[Token]) -> Option<Expr> {
        if let Some(expr) = self.reversed(tokens) {
            return Some(expr);
        }
        let this = Self { adds_lists: self.adds_lists || tokens.iter().any(|it| it.is(Cue::SumOf)), ..*self };
        let is_measure = |it: Option<&Token>| it.is_some_and(|it| matches!(it.kind, TokenKind::Measure(_)));
        let sign = |at: usize| {
            let (token, (before, after)) = (&tokens[at], (&tokens[..at], &tokens[at + 1..]));
            let follows_term = before.last().is_some_and(|it| {
                it.is_content() || matches!(it.kind, TokenKind::Close | TokenKind::Label | TokenKind::Word)
            });
            let is_listed =
                this.adds_lists && follows_term && (token.kind == TokenKind::Comma || token.says("and"));
            let is_ratio = token.says("to")
                && is_measure(before.last())
                && is_measure(after.iter().find(|it| !it.says("total")));
            let found =
                operator(tokens, at).or(is_listed.then_some((2, '+'))).or(is_ratio.then_some((0, '/')))?;
            let is_bare_total = found.1 == '%' && after.iter().any(|it| it.says("total"));
            let next = after.iter().position(|it| it.is_content() || matches!(it.kind, TokenKind::Number(_)));
            let is_doubled = is_listed && (0..next.unwrap_or(0)).any(|it| operator(after, it).is_some());
            (is_operand(before) && (next.is_some() || is_bare_total) && !is_doubled).then_some((at, found))
        };
        let signs = outermost(tokens).into_iter().filter_map(sign);
        let Some((at, (_, sign))) = signs.rev().min_by_key(|(_, (binding, _))| *binding) else {
            return this.operand(tokens);
        };
        let mut left = this.parse(&tokens[..at])?;
        let Some(right) = this.parse(&tokens[at + 1..]) else {
            let whole =
                left.terms().first()?.measure.or(self.catalogue.named("revenue")).filter(|_| sign == '%')?;
            return Some(Expr::Percent(left.over(Expr::measure(self.catalogue, whole)).into()));
        };
        Some(match sign {
            '%' => Expr::Percent(left.over(right).into()),
            '/' => left.over(right),
            _ => {
                // In "Gears plus Pumps revenue" both are revenue.
                if let ([part], Expr::Term(Term { measure, qualifiers, .. })) =
                    (&mut left.terms()[..], &right)
                    && part.measure.is_none()
                    && !qualifiers.is_empty()
                {
                    (part.measure, part.qualifiers) = (*measure, part.words.clone());
                }
                left.join(sign, right)
            }
        })
    }
}
