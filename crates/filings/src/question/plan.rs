//! From a question's tokens to what must be computed, for which years, and how it is to be worded.

use affiant_core::date::Date;

use super::definitions::{self, Definition};
use super::english::Cue;
use super::formula::{self, Expr, Parser, Term};
use super::lex;
use super::sentence::{self, has, has_measure, question_of};
use super::token::{Token, TokenKind};
use crate::amount::{Unit, Wording};
use crate::catalogue::Catalogue;
use crate::filing::about::About;
use crate::tables::table::Statement;

/// What is done with the figures of several years.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Across {
    Each,
    Growth,
    Change,
    Cagr,
    Average,
    Sum,
}

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(crate) expr: Expr,
    /// What a bracket after the subject calls it, for when the subject is not found.
    pub(crate) alias: Option<Expr>,
    pub(crate) across: Across,
    /// In order. There is at least one.
    pub(crate) years: Vec<i16>,
    pub(crate) definitions: Vec<Definition>,
    /// Every measure that the question names, some of which may stand for others.
    pub(crate) named: Vec<usize>,
    pub(crate) statement: Option<Statement>,
    pub(crate) unit: Option<Unit>,
    pub(crate) wording: Wording,
    pub(crate) uses_closing_balances: bool,
    /// Whether a ratio that the filing prints comes before one that is computed.
    pub(crate) wants_reported: bool,
    /// Whether a change in a percentage is meant, and not a percentage that is itself a change.
    pub(crate) compares_rates: bool,
    pub(crate) reads_prose: bool,
    /// Whether another sentence gives a formula that was not understood, so that the usual one may be wrong.
    pub(crate) has_unread_formula: bool,
    pub(crate) is_forecast: bool,
    pub(crate) is_quarter: bool,
    /// A date in the question that ends no fiscal year.
    pub(crate) odd_date: Option<Date>,
    /// Whether it plainly asks for a number, so that a passage is no answer.
    pub(crate) wants_number: bool,
}

/// How many operators of a sentence stand between two measures.
fn sums(sentence: &[Token]) -> usize {
    let own = &sentence[..sentence.iter().position(|it| it.is(Cue::Exclude)).unwrap_or(sentence.len())];
    (0..own.len())
        .filter(|&at| {
            formula::operator(own, at).is_some() && has_measure(&own[..at]) && has_measure(&own[at..])
        })
        .count()
}

/// What else the subject may mean, for when it is not found as it stands.
fn alias(expr: &Expr, subject: &[Token], named: &[usize], parser: Parser) -> Option<Expr> {
    let bracket = subject
        .iter()
        .position(|it| it.kind == TokenKind::Open)
        .map(|open| &subject[open + 1..formula::closing(subject, open)]);
    let term = match expr {
        Expr::Term(_) if let Some(own) = bracket.filter(|it| has_measure(it) && !has(it, Cue::Exclude)) => {
            parser.term(own)?
        }
        // "How fast did Pumps grow" is about its revenue, unless another measure is named.
        Expr::Term(term) if term.measure.is_none() && (has(subject, Cue::Growth) || !named.is_empty()) => {
            Term {
                measure: named.first().copied().or(parser.catalogue.named("revenue")),
                qualifiers: term.words.clone(),
                ..term.clone()
            }
        }
        // A share may be printed as a percentage.
        Expr::Percent(inner)
            if let Expr::Sum(part, '/', _) = &**inner
                && let Expr::Term(part) = &**part
                && part.words == part.qualifiers =>
        {
            Term {
                words: part.words.clone(),
                text: part.text.clone(),
                unit: Some(Unit::Percent),
                ..Term::default()
            }
        }
        _ => return None,
    };
    Some(Expr::Term(term))
}

fn wording(tokens: &[Token]) -> Wording {
    let places = tokens.windows(2).find_map(|pair| {
        let is_places = pair[1].stems.first().is_some_and(|it| it == "decimal" || it == "dp");
        lex::spelled(&pair[0].text).filter(|&places| is_places && places <= 8)
    });
    let short = tokens
        .iter()
        .find_map(|it| it.text.strip_suffix("dp")?.parse().ok().filter(|&places: &u32| places <= 8));
    let nearest =
        tokens.iter().position(|it| it.text.ends_with("nearest") || it.says("whole")).map(|at| match tokens
            .get(at + 1)
            .map(|it| &*it.text)
        {
            Some("tenth") => 1,
            Some("cent" | "hundredth") => 2,
            _ => 0,
        });
    let scale = tokens
        .iter()
        .rev()
        .find_map(|it| if let TokenKind::Scale(scale) = it.kind { Some(scale) } else { None });
    Wording { scale, places: places.or(short).or(nearest) }
}

fn across(sentence: &[Token], subject: &[Token], all: &[Token], years: &[i16], span: Option<i16>) -> Across {
    let first_sign =
        (0..subject.len()).find(|&at| formula::operator(subject, at).is_some()).unwrap_or(subject.len());
    let is_several = years.len() > 1 || span.is_some();
    let is_long = span.is_some() || years.len() > 1 && years[years.len() - 1] - years[0] > 1;
    let is_in_percent = has(all, Cue::Percent) && !has(all, Cue::Points);
    let is_in_dollars = has(sentence, Cue::Dollars) && !is_in_percent;
    let says = |cue| {
        has(&subject[..first_sign], cue)
            || has(sentence, cue) && !has(subject, cue) && (is_several || cue == Cue::Growth)
    };
    let is_total = has(sentence, Cue::Cumulative)
        || has(sentence, Cue::SumOf)
        || sentence.iter().any(|it| it.says("total") || it.says("sum"));
    let is_compared = sentence.iter().any(|it| it.says("vs") || it.says("versus") || it.says("compared"));
    match () {
        () if has(all, Cue::Cagr) => Across::Cagr,
        () if says(Cue::Growth) && !is_in_dollars
            || (says(Cue::Change) || is_compared && is_several) && is_in_percent =>
        {
            Across::Growth
        }
        () if says(Cue::Growth)
            || says(Cue::Change)
            || has(subject, Cue::Change) && has(all, Cue::Points) =>
        {
            Across::Change
        }
        () if is_several && has(&subject[..first_sign], Cue::Average)
            || is_long && has(all, Cue::Average) =>
        {
            Across::Average
        }
        () if is_several && is_total && !is_compared && !sentence.iter().any(|it| it.says("each")) => {
            Across::Sum
        }
        () => Across::Each,
    }
}

/// Makes a definition the subject, where the subject is the name that it defines or the definition has none.
fn define(subject: Option<Expr>, definitions: &mut Vec<Definition>, catalogue: &Catalogue) -> Option<Expr> {
    let mut subject = subject;
    let terms: Vec<_> =
        subject.as_mut().map_or(Vec::new(), Expr::terms).into_iter().map(|it| it.clone()).collect();
    let mut others: Vec<_> =
        definitions.iter_mut().flat_map(|it| it.expr.terms()).map(|it| it.words.clone()).collect();
    others.extend(
        terms
            .iter()
            .filter(|_| terms.len() > 1 && !matches!(subject, Some(Expr::Percent(_))))
            .map(|it| it.words.clone()),
    );
    let is_main = |it: &Definition| {
        let is_known =
            it.name.as_ref().is_some_and(|name| name.measure.is_some() && name.qualifiers.is_empty());
        let is_used = it.name.as_ref().is_some_and(|name| others.contains(&name.words));
        let is_ratio = terms.len() > 1 && it.name.is_none()
            || terms.iter().any(|it| {
                it.measure.is_some_and(|at| {
                    catalogue.measures[at].unit.is_quotient() && catalogue.measures[at].unit != Unit::Days
                })
            });
        let is_part = is_ratio && !matches!(it.expr, Expr::Percent(_) | Expr::Sum(_, '/' | '*', _));
        !is_known && !is_used && !is_part
    };
    let Some(at) = definitions.iter().position(is_main) else {
        return subject.or_else(|| Some(Expr::Term(definitions.first()?.name.clone()?)));
    };
    let name = match &subject {
        Some(Expr::Term(term)) => term.clone(),
        Some(Expr::Percent(_)) => {
            let mut expr = definitions.remove(at).expr;
            expr.terms().into_iter().for_each(|it| it.implied.clone_from(&terms[0].qualifiers));
            return Some(Expr::Percent(expr.into()));
        }
        _ => return Some(definitions.remove(at).expr),
    };
    definitions[at].name = Some(name);
    subject
}

impl Plan {
    /// The plan for one measure in one year.
    pub(crate) fn of(expr: Expr, year: i16) -> Self {
        Self {
            expr,
            alias: None,
            across: Across::Each,
            years: vec![year],
            definitions: Vec::new(),
            named: Vec::new(),
            statement: None,
            unit: None,
            wording: Wording::default(),
            uses_closing_balances: false,
            wants_reported: false,
            compares_rates: false,
            reads_prose: false,
            has_unread_formula: false,
            is_forecast: false,
            is_quarter: false,
            odd_date: None,
            wants_number: true,
        }
    }

    /// There is none if the question names nothing that could be a figure.
    pub(crate) fn new(mut tokens: Vec<Token>, catalogue: &Catalogue, about: &About) -> Option<Self> {
        let mut odd_date = None;
        for token in &mut tokens {
            if let TokenKind::Date(day) = token.kind {
                odd_date = odd_date.or(about.year_ending(day).is_none().then_some(day));
                token.kind = TokenKind::Year(about.year_ending(day).unwrap_or(about.fiscal_year));
            }
        }
        let (whole, parser) = (tokens.clone(), Parser { catalogue, adds_lists: false, binds_years: false });
        let mut definitions = definitions::take(&mut tokens, parser);
        let sentence = question_of(&tokens);
        let mut subject = sentence::subject(sentence, catalogue);
        let span = [sentence, &tokens].iter().find_map(|it| {
            it.iter().find_map(|it| if let TokenKind::Years(count) = it.kind { Some(count) } else { None })
        });
        let outside: Vec<Token> =
            subject.iter().take_while(|it| it.kind != TokenKind::Open).cloned().collect();
        let found = [&outside, &subject, sentence, &tokens, &whole].map(formula::years);
        let across = across(
            sentence,
            &subject,
            &tokens,
            found
                .iter()
                .find(|it| it.len() > 1)
                .filter(|_| found[0].len() != 1 || span.is_some() || has(sentence, Cue::Percent))
                .unwrap_or(&found[0]),
            span,
        );
        let is_enough = |years: &&Vec<i16>| years.len() > usize::from(across != Across::Each);
        let mut years = found[..4]
            .iter()
            .find(is_enough)
            .or(found.iter().find(|it| !it.is_empty()))
            .cloned()
            .unwrap_or(vec![about.fiscal_year]);
        let last = years[years.len() - 1];
        match (across, &years[..]) {
            (Across::Each, _)
                if found[0].is_empty() || formula::has_operator(&subject) || !definitions.is_empty() =>
            {
                years = vec![last]
            }
            (Across::Each, _) => {}
            (Across::Average | Across::Sum, [_]) => years.insert(0, last + 1 - span.unwrap_or(2)),
            (_, [_]) => years.insert(0, last - span.unwrap_or(1)),
            _ => {}
        }
        let spent = match across {
            Across::Average => Cue::Average,
            _ => Cue::Change,
        };
        if let Some(at) = subject.iter().position(|it| it.is(spent)).filter(|_| across != Across::Each) {
            subject.remove(at);
        }
        subject.retain(|it| {
            across == Across::Each || !it.is(Cue::Prior) && (across == Across::Average || !it.is(Cue::Change))
        });
        let binds_years = across == Across::Each && formula::has_years_apart(&subject);
        let expr = define(Parser { binds_years, ..parser }.parse(&subject), &mut definitions, catalogue)?;
        let named: Vec<usize> = whole
            .iter()
            .filter_map(|it| if let TokenKind::Measure(at) = it.kind { Some(at) } else { None })
            .collect();
        let statements = [
            (Cue::IncomeStatement, Statement::Income),
            (Cue::BalanceSheet, Statement::Balance),
            (Cue::CashFlowStatement, Statement::CashFlow),
        ];
        let mut statements = statements.into_iter().filter(|it| has(&whole, it.0)).map(|it| it.1);
        let is_decimal = tokens.iter().any(|it| it.says("as a decimal") || it.says("multiple"));
        let units = [
            (
                has(&subject, Cue::HowMany)
                    && !has(&tokens, Cue::Points)
                    && !subject.iter().any(|it| it.says("times") || it.says("days") || it.is(Cue::Dollars)),
                Unit::Count,
            ),
            (is_decimal, Unit::Ratio),
            (has(&tokens, Cue::Percent) && across != Across::Growth, Unit::Percent),
            (has(&tokens, Cue::Dollars) || wording(&tokens).scale.is_some(), Unit::Usd),
        ];
        let is_averaged = (0..whole.len()).any(|at| {
            whole[at].is(Cue::Average)
                && !whole[at.saturating_sub(3)..at].iter().any(|it| it.is(Cue::Exclude) || it.says("no"))
        });
        let is_numeric = |it: &Token| {
            matches!(
                it.kind,
                TokenKind::Measure(_)
                    | TokenKind::Label
                    | TokenKind::Scale(_)
                    | TokenKind::Cue(
                        Cue::Quantity
                            | Cue::HowMany
                            | Cue::ShareOf
                            | Cue::PercentOf
                            | Cue::Percent
                            | Cue::Growth
                            | Cue::Margin
                            | Cue::Ratio
                            | Cue::Dollars
                            | Cue::Average
                    )
            )
        };
        Some(Self {
            alias: alias(&expr, &subject, &named, parser),
            across,
            definitions,
            named,
            statement: statements.next().filter(|_| statements.next().is_none()),
            unit: units.into_iter().find(|it| it.0).map(|it| it.1),
            wording: wording(&tokens),
            uses_closing_balances: has(&whole, Cue::Ending) && !is_averaged,
            wants_reported: has(sentence, Cue::Reported)
                || subject.iter().any(|it| it.says("report") || it.says("disclose")),
            compares_rates: has(&tokens, Cue::Points) || found[2].len() > 1,
            is_forecast: has(&subject, Cue::Expected) || subject.iter().any(|it| it.text.ends_with(" plan")),
            has_unread_formula: tokens.split(|it| it.kind == TokenKind::Stop).map(sums).sum::<usize>()
                > sums(&subject),
            is_quarter: has(sentence, Cue::Quarter),
            odd_date,
            wants_number: subject.iter().any(is_numeric)
                || has(sentence, Cue::Quantity)
                || sentence::is_figure_shaped(sentence)
                || wording(&tokens) != Wording::default(),
            years,
            ..Self::of(expr, last)
        })
    }
}
