//! From a question's tokens to what must be computed, for which years, and how it is to be worded.

use std::ops::Range;

use super::definitions::{self, Definition};
use super::english::Cue;
use super::formula::{self, Expr, Parser};
use super::lex::{self, Kind, Token};
use crate::amount::{Unit, Wording};
use crate::catalogue::Catalogue;
use crate::filing::About;
use crate::tables::Statement;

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
    pub(crate) is_forecast: bool,
    pub(crate) is_quarter: bool,
    /// A date in the question that ends no fiscal year.
    pub(crate) odd_date: Option<String>,
    /// Whether it plainly asks for a number, so that a passage is no answer.
    pub(crate) wants_number: bool,
}

fn has(tokens: &[Token], cue: Cue) -> bool {
    tokens.iter().any(|it| it.is(cue))
}

fn asks(token: &Token) -> bool {
    matches!(token.kind, Kind::Cue(Cue::Ask | Cue::ShareOf)) || token.text.to_lowercase().starts_with("how ")
}

fn has_measure(tokens: &[Token]) -> bool {
    tokens.iter().any(|it| matches!(it.kind, Kind::Measure(_) | Kind::Label))
}

/// The sentence that puts the question, where others give a role or instructions.
fn question_of(tokens: &[Token]) -> &[Token] {
    let score = |sentence: &&[Token]| {
        let is_question = sentence.last().is_some_and(|it| it.text == "?");
        let is_request = sentence.iter().any(|it| asks(it) || it.is(Cue::Narrative));
        let is_dated = sentence.iter().any(|it| matches!(it.kind, Kind::Year(_) | Kind::Date(_)));
        let has_content = sentence.iter().any(Token::is_content);
        u8::from(has_content)
            * (4 * u8::from(is_question)
                + 2 * u8::from(is_request)
                + 2 * u8::from(has_measure(sentence))
                + u8::from(is_dated)
                + 1)
    };
    let sentences: Vec<&[Token]> = tokens.split_inclusive(|it| it.kind == Kind::Stop).collect();
    sentences.into_iter().rev().max_by_key(score).unwrap_or_default()
}

/// The part of a question that says what to search for: from the sentence that puts it on, unless that says little.
pub(crate) fn searched(tokens: &[Token]) -> &[Token] {
    let own = question_of(tokens);
    let start =
        tokens.iter().position(|it| own.first().is_some_and(|first| std::ptr::eq(it, first))).unwrap_or(0);
    let is_enough = own.iter().filter(|it| it.is_content()).count() > 1;
    &tokens[if is_enough { start } else { 0 }..]
}

/// Whether a question asks for words, or a judgement, and not for a figure.
pub(crate) fn is_narrative(tokens: &[Token]) -> bool {
    const YES_OR_NO: [&str; 14] = [
        "is", "are", "does", "do", "did", "has", "have", "was", "were", "should", "would", "will", "where",
        "when",
    ];
    let sentence = question_of(tokens);
    let opener = sentence.iter().position(|it| asks(it) || it.is(Cue::Narrative));
    let opens_clause = |at: usize| at == 0 || matches!(sentence[at - 1].kind, Kind::Comma | Kind::Colon);
    let is_closed = (0..opener.unwrap_or(sentence.len()))
        .any(|at| opens_clause(at) && YES_OR_NO.iter().any(|it| sentence[at].says(it)));
    let own = &sentence[opener.unwrap_or(0)..];
    let clause = &own[..own.iter().position(|it| it.is(Cue::Aside) || it.is(Cue::Is)).unwrap_or(own.len())];
    let is_counted = own
        .first()
        .is_some_and(|it| matches!(it.kind, Kind::Cue(Cue::Quantity | Cue::HowMany | Cue::ShareOf)));
    let asks_more = clause.iter().any(|it| it.says("why") || it.says("drove"));
    asks_more || !is_counted && (is_closed || has(clause, Cue::Narrative))
}

/// A sentence's clauses. A bracket is one, unless it is part of a formula.
fn clauses(sentence: &[Token]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut at) = (Vec::new(), 0, 0);
    let is_sign = |at: usize| at < sentence.len() && formula::operator(sentence, at).is_some();
    while at < sentence.len() {
        let is_list = || has(sentence, Cue::SumOf) && sentence.get(at + 1).is_some_and(Token::is_content);
        match sentence[at].kind {
            Kind::Open => at = formula::closing(sentence, at),
            Kind::Comma if is_sign(at + 1) || is_list() => {}
            Kind::Comma | Kind::Colon | Kind::Stop | Kind::Cue(Cue::Aside | Cue::Ask | Cue::ShareOf) => {
                clauses.push(std::mem::replace(&mut start, at)..at)
            }
            Kind::Cue(Cue::Quantity | Cue::HowMany) if asks(&sentence[at]) => {
                clauses.push(std::mem::replace(&mut start, at)..at)
            }
            _ => {}
        }
        at += 1;
    }
    clauses.push(start..sentence.len());
    clauses
}

/// The clause that names the figure, with any other that narrows it, as "In the Pumps segment," does.
fn subject(sentence: &[Token]) -> Vec<Token> {
    let clauses: Vec<&[Token]> = clauses(sentence).into_iter().map(|range| &sentence[range]).collect();
    let is_aside =
        |clause: &[Token]| clause.iter().take(2).any(|it| it.is(Cue::Aside) || it.is(Cue::Exclude));
    let score = |at: &usize| {
        let clause = clauses[*at];
        let has_content = clause.iter().any(Token::is_content);
        u8::from(has_content)
            * (1 + 3 * u8::from(clause.iter().any(asks))
                + 2 * u8::from(has_measure(clause))
                + 4 * u8::from(!is_aside(clause)))
    };
    let Some(main) = (0..clauses.len()).rev().max_by_key(score) else { return Vec::new() };
    let narrows = |at: usize| {
        let mut content = clauses[at].iter().enumerate().filter(|it| it.1.is_content()).peekable();
        let is_name = |(place, it): (usize, &Token)| {
            it.kind == Kind::Label
                || it.kind == Kind::Word && it.text.contains(char::is_uppercase) && (at, place) != (0, 0)
        };
        !is_aside(clauses[at]) && content.peek().is_some() && content.all(is_name)
    };
    let own = (0..clauses.len()).filter(|&at| at == main || narrows(at)).flat_map(|at| clauses[at]);
    own.filter(|it| it.kind != Kind::Colon).cloned().collect()
}

/// Drops "excluding leases" and the like, which the measures leave out anyway. Any other exclusion is subtracted.
fn settle_exclusions(subject: &mut Vec<Token>, catalogue: &Catalogue) {
    const ALREADY_OUT: [&str; 8] = [
        "lease",
        "current",
        "restricted",
        "noncontrolling",
        "intersegment",
        "average",
        "minority",
        "elimination",
    ];
    let Some(at) = subject.iter().position(|it| it.is(Cue::Exclude)) else { return };
    let depth = subject[..at]
        .iter()
        .map(|it| i32::from(it.kind == Kind::Open) - i32::from(it.kind == Kind::Close))
        .sum::<i32>();
    let is_of_revenue =
        subject[..at].iter().any(|it| Some(it.kind) == catalogue.named("revenue").map(Kind::Measure));
    if depth > 0 {
    } else if subject[at..].iter().flat_map(|it| &it.stems).any(|it| ALREADY_OUT.contains(&it.as_str())) {
        subject.truncate(at);
    } else {
        subject[at].kind = if is_of_revenue { Kind::Cue(Cue::Minus) } else { Kind::Word };
    }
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
    let scale =
        tokens.iter().rev().find_map(|it| if let Kind::Scale(scale) = it.kind { Some(scale) } else { None });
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
fn define(subject: Option<Expr>, definitions: &mut Vec<Definition>) -> Option<Expr> {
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
        let is_part = it.name.is_none()
            && !matches!(it.expr, Expr::Percent(_) | Expr::Sum(_, '/' | '*', _))
            && terms.len() > 1;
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
            if let Kind::Date(day) = token.kind {
                odd_date = odd_date.or(about.year_ending(day).is_none().then(|| token.text.clone()));
                token.kind = Kind::Year(about.year_ending(day).unwrap_or(about.fiscal_year));
            }
        }
        let (whole, parser) = (tokens.clone(), Parser { catalogue, adds_lists: false, binds_years: false });
        let mut definitions = definitions::take(&mut tokens, parser);
        let sentence = question_of(&tokens);
        let mut subject = subject(sentence);
        settle_exclusions(&mut subject, catalogue);
        let span = [sentence, &tokens].iter().find_map(|it| {
            it.iter().find_map(|it| if let Kind::Years(count) = it.kind { Some(count) } else { None })
        });
        let outside: Vec<Token> = subject.iter().take_while(|it| it.kind != Kind::Open).cloned().collect();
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
            (Across::Each, _) if found[0].is_empty() || formula::has_operator(&subject) => years = vec![last],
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
        let binds_years = across == Across::Each && found[1].len() > 1 && formula::has_operator(&subject);
        let expr = define(Parser { binds_years, ..parser }.parse(&subject), &mut definitions)?;
        let bracket = subject
            .iter()
            .position(|it| it.kind == Kind::Open)
            .map(|open| &subject[open + 1..formula::closing(&subject, open)]);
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
                Kind::Measure(_)
                    | Kind::Label
                    | Kind::Scale(_)
                    | Kind::Cue(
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
            alias: bracket
                .filter(|it| has_measure(it) && !has(it, Cue::Exclude) && matches!(expr, Expr::Term(_)))
                .and_then(|it| parser.term(it))
                .map(Expr::Term),
            across,
            definitions,
            named: whole
                .iter()
                .filter_map(|it| if let Kind::Measure(at) = it.kind { Some(at) } else { None })
                .collect(),
            statement: statements.next().filter(|_| statements.next().is_none()),
            unit: units.into_iter().find(|it| it.0).map(|it| it.1),
            wording: wording(&tokens),
            uses_closing_balances: has(&whole, Cue::Ending) && !is_averaged,
            wants_reported: has(sentence, Cue::Reported)
                || subject.iter().any(|it| it.says("report") || it.says("disclose")),
            compares_rates: has(&tokens, Cue::Points) || found[2].len() > 1,
            is_forecast: has(&subject, Cue::Expected),
            is_quarter: has(sentence, Cue::Quarter),
            odd_date,
            wants_number: subject.iter().any(is_numeric),
            years,
            ..Self::of(expr, last)
        })
    }
}
