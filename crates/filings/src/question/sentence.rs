//! Finds the sentence and the clause that put a question, among those that give a role or instructions.

use std::ops::Range;

use super::english::Cue;
use super::formula;
use super::token::{Token, TokenKind};
use crate::catalogue::Catalogue;

const YES_OR_NO: [&str; 14] = [
    "is", "are", "does", "do", "did", "has", "have", "was", "were", "should", "would", "will", "where",
    "when",
];
/// The measures leave these out anyway.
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

pub(super) fn has(tokens: &[Token], cue: Cue) -> bool {
    tokens.iter().any(|it| it.is(cue))
}

fn asks(token: &Token) -> bool {
    match token.kind {
        TokenKind::Cue(Cue::Quantity | Cue::HowMany) => token.stems[0] == "how",
        kind => matches!(kind, TokenKind::Cue(Cue::Ask | Cue::ShareOf)),
    }
}

pub(super) fn has_measure(tokens: &[Token]) -> bool {
    tokens.iter().any(|it| matches!(it.kind, TokenKind::Measure(_) | TokenKind::Label))
}

fn sentences(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &[Token]> {
    tokens.split_inclusive(|it| it.kind == TokenKind::Stop)
}

fn is_question(sentence: &[Token]) -> bool {
    sentence.last().is_some_and(|it| it.text == "?")
}

pub(super) fn question_of(tokens: &[Token]) -> &[Token] {
    let score = |sentence: &&[Token]| {
        let is_dated = sentence.iter().any(|it| matches!(it.kind, TokenKind::Year(_) | TokenKind::Date(_)));
        let is_scene = ["i'm", "i’m", "you're", "you’re", "you", "my", "our", "we're", "we’re"]
            .iter()
            .any(|it| sentence[0].says(it));
        let points = [
            (is_question(sentence), 4),
            (sentence.iter().any(|it| asks(it) || it.is(Cue::Narrative) && !is_scene), 2),
            (has_measure(sentence), 2),
            (is_dated, 1),
            (!is_scene && !sentence[0].says("use"), 2),
        ];
        if sentence.iter().any(Token::is_content) {
            points.iter().filter(|it| it.0).map(|it| it.1).sum::<u8>() + 1
        } else {
            0
        }
    };
    sentences(tokens).rev().max_by_key(score).unwrap_or_default()
}

/// The part of a question that says what to search for: all but a first sentence that only sets the scene.
pub(crate) fn searched(tokens: &[Token]) -> &[Token] {
    let (own, first) = (question_of(tokens), sentences(tokens).next().unwrap_or_default());
    let is_enough = own.iter().filter(|it| it.is_content()).count() > 3 && !has_measure(first);
    if is_enough && !std::ptr::eq(own, first) && !is_question(first) {
        &tokens[first.len()..]
    } else {
        tokens
    }
}

fn wants_words(sentence: &[Token]) -> bool {
    let opener = sentence.iter().position(|it| asks(it) || it.is(Cue::Narrative));
    let opens_clause =
        |at: usize| at == 0 || matches!(sentence[at - 1].kind, TokenKind::Comma | TokenKind::Colon);
    let is_dated = sentence.iter().any(|it| matches!(it.kind, TokenKind::Year(_)));
    let is_polite = |at: usize| sentence.get(at + 1).is_some_and(|it| it.says("you"));
    let is_closed = |at: usize| {
        opens_clause(at)
            && !is_polite(at)
            && !(sentence[at].says("where") && has_measure(sentence) && is_dated)
            && YES_OR_NO.iter().any(|it| sentence[at].says(it))
    };
    let own = &sentence[opener.unwrap_or(0)..];
    let clause = &own[..own.iter().position(|it| it.is(Cue::Aside) || it.is(Cue::Is)).unwrap_or(own.len())];
    let is_counted = own
        .first()
        .is_some_and(|it| matches!(it.kind, TokenKind::Cue(Cue::Quantity | Cue::HowMany | Cue::ShareOf)));
    // "What does that come to" and "how did revenue change, in percent" ask for a number all the same.
    let is_worded = sentence.iter().any(|it| {
        matches!(it.kind, TokenKind::Scale(_) | TokenKind::Cue(Cue::Percent | Cue::Points))
            || it.stems.first().is_some_and(|it| it == "decimal")
    });
    clause.iter().any(|it| it.says("why") || it.says("drove"))
        || clause.windows(2).any(|it| it[0].says("and") && it[1].is(Cue::Narrative))
        || (0..opener.unwrap_or(sentence.len())).any(is_closed) && is_question(sentence)
        || !is_counted && !is_worded && has(clause, Cue::Narrative)
}

/// Whether a question asks for words, or a judgement, and not for a figure.
pub(crate) fn is_narrative(tokens: &[Token]) -> bool {
    let is_unit = |at: usize| {
        matches!(tokens[at].kind, TokenKind::Scale(_))
            && at > 0
            && !matches!(tokens[at - 1].kind, TokenKind::Number(_))
    };
    let is_share = |at: usize| tokens[at].is(Cue::PercentOf) && tokens[..at].iter().any(|it| it.says("mean"));
    let is_rounded = (0..tokens.len())
        .any(|at| is_unit(at) || is_share(at) || tokens[at].stems.first().is_some_and(|it| it == "decimal"));
    !is_rounded
        && (wants_words(question_of(tokens))
            || sentences(tokens).any(|it| (is_question(it) || it[0].is(Cue::Narrative)) && wants_words(it)))
}

/// Whether a sentence has the shape of a request for a figure, as "H9 selling price FY25" and "what was X in 2024" have.
pub(super) fn is_figure_shaped(sentence: &[Token]) -> bool {
    let is_dated = sentence.iter().any(|it| matches!(it.kind, TokenKind::Year(_)));
    let opener = sentence.iter().position(asks);
    is_dated
        && opener.is_none_or(|at| sentence.get(at + 1).is_some_and(|it| it.says("was") || it.says("were")))
}

/// A sentence's clauses. A bracket is one, unless it is part of a formula.
fn clauses(sentence: &[Token]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut at) = (Vec::new(), 0, 0);
    let is_sign = |at: usize| at < sentence.len() && formula::operator(sentence, at).is_some();
    while at < sentence.len() {
        let is_list = || has(sentence, Cue::SumOf) && sentence.get(at + 1).is_some_and(Token::is_content);
        match sentence[at].kind {
            TokenKind::Open => at = formula::closing(sentence, at),
            TokenKind::Comma if is_sign(at + 1) || is_list() => {}
            TokenKind::Comma | TokenKind::Colon | TokenKind::Stop | TokenKind::Cue(Cue::Aside) => {
                clauses.push(std::mem::replace(&mut start, at)..at)
            }
            // In "what charge did it take" the question has begun already.
            _ if asks(&sentence[at])
                && !sentence[start..at]
                    .iter()
                    .any(|it| asks(it) && !it.text.to_lowercase().starts_with(['i', 't'])) =>
            {
                clauses.push(std::mem::replace(&mut start, at)..at);
            }
            _ => {}
        }
        at += 1;
    }
    clauses.push(start..sentence.len());
    clauses
}

/// The clause that names the figure, with any other that narrows it, as "In the Pumps segment," does.
pub(super) fn subject(sentence: &[Token], catalogue: &Catalogue) -> Vec<Token> {
    let clauses: Vec<&[Token]> = clauses(sentence).into_iter().map(|range| &sentence[range]).collect();
    let is_aside =
        |clause: &[Token]| clause.iter().take(2).any(|it| it.is(Cue::Aside) || it.is(Cue::Exclude));
    let score = |at: &usize| {
        let clause = clauses[*at];
        let points = 1
            + 3 * u8::from(clause.iter().any(asks))
            + 2 * u8::from(has_measure(clause))
            + 4 * u8::from(!is_aside(clause));
        if clause.iter().any(Token::is_content) { points } else { 0 }
    };
    let Some(main) = (0..clauses.len()).rev().max_by_key(score) else { return Vec::new() };
    let narrows = |at: usize| {
        let mut content = clauses[at].iter().enumerate().filter(|it| it.1.is_content()).peekable();
        let is_name = |(place, it): (usize, &Token)| {
            it.kind == TokenKind::Label && !has_measure_name(clauses[at], catalogue)
                || it.kind == TokenKind::Word && it.text.contains(char::is_uppercase) && (at, place) != (0, 0)
        };
        !is_aside(clauses[at]) && content.peek().is_some() && content.all(is_name)
    };
    let own = (0..clauses.len()).filter(|&at| at == main || narrows(at)).flat_map(|at| clauses[at]);
    let mut subject: Vec<Token> = own.filter(|it| it.kind != TokenKind::Colon).cloned().collect();
    drop_basis(&mut subject, catalogue);
    settle_exclusions(&mut subject, catalogue);
    subject
}

fn has_measure_name(tokens: &[Token], catalogue: &Catalogue) -> bool {
    !catalogue.mentions(&tokens.iter().flat_map(|it| it.stems.clone()).collect::<Vec<_>>()).is_empty()
}

/// In "days of inventory on closing inventory and cost of sales", what follows the ratio only says how it is made.
fn drop_basis(subject: &mut Vec<Token>, catalogue: &Catalogue) {
    let is_ratio =
        |it: &Token| matches!(it.kind, TokenKind::Measure(at) if catalogue.measures[at].unit.is_quotient());
    let Some(ratio) = subject.iter().position(is_ratio).filter(|_| !formula::has_operator(subject)) else {
        return;
    };
    let opens = |&at: &usize| {
        ["on", "with", "from", "off"].iter().any(|it| subject[at].says(it))
            && has_measure_name(&subject[at..], catalogue)
    };
    if let Some(end) = (ratio + 1..subject.len()).find(opens) {
        let years: Vec<Token> =
            subject.drain(end..).filter(|it| matches!(it.kind, TokenKind::Year(_))).collect();
        subject.extend(years);
    }
}

/// An exclusion from revenue is subtracted. Any other that would change the figure stays a word, and is not found.
fn settle_exclusions(subject: &mut Vec<Token>, catalogue: &Catalogue) {
    let Some(at) = subject.iter().position(|it| it.is(Cue::Exclude)) else { return };
    let depth: i32 = subject[..at]
        .iter()
        .map(|it| i32::from(it.kind == TokenKind::Open) - i32::from(it.kind == TokenKind::Close))
        .sum();
    let is_of_revenue =
        subject[..at].iter().any(|it| Some(it.kind) == catalogue.named("revenue").map(TokenKind::Measure));
    match depth {
        1.. => {}
        _ if subject[at..].iter().flat_map(|it| &it.stems).any(|it| ALREADY_OUT.contains(&it.as_str())) => {
            subject.truncate(at)
        }
        _ => subject[at].kind = if is_of_revenue { TokenKind::Cue(Cue::Minus) } else { TokenKind::Word },
    }
}
