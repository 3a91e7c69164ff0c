//! Rewrites a question's tokens into the few shapes that the parser knows.

use super::english::{Cue, ENGLISH};
use super::sentence::has_measure;
use super::token::{Token, TokenKind};
use crate::catalogue::Catalogue;

fn is_period(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Year(_) | TokenKind::Date(_))
}

/// Whether some tokens open with "A and B", both measures.
fn lists_measures(tokens: &[Token]) -> bool {
    matches!(tokens, [one, and, other, ..] if and.says("and") && [one, other].iter().all(|it| matches!(it.kind, TokenKind::Measure(_))))
}

pub(super) fn tidy(tokens: &mut Vec<Token>, catalogue: &Catalogue) {
    for at in (0..tokens.len()).rev() {
        let Some((token, rest)) = tokens.get(at..).and_then(<[Token]>::split_first) else { continue };
        let sentence = &rest[..rest.iter().position(|it| it.kind == TokenKind::Stop).unwrap_or(rest.len())];
        let next = sentence.iter().find(|it| !it.says("and") && !it.says("fiscal"));
        let aside = sentence.iter().position(|it| it.kind == TokenKind::Comma).filter(|&end| {
            end < 4
                && sentence[..end].iter().all(|it| {
                    matches!(it.kind, TokenKind::Scale(_) | TokenKind::Cue(Cue::Percent | Cue::Dollars))
                        || it.says("in")
                })
        });
        match token.kind {
            // "2022, 2023 and 2024" is not three clauses, and nor is "revenue, in percent, from Peru".
            TokenKind::Comma if at > 0 && is_period(&tokens[at - 1]) && next.is_some_and(is_period) => {
                drop(tokens.remove(at))
            }
            TokenKind::Comma if let Some(end) = aside.filter(|&end| end > 0) => {
                tokens.remove(at + 1 + end);
                tokens.remove(at);
            }
            // "On a 365-day year" names no figure.
            TokenKind::Number(_) if next.is_some_and(|it| it.says("day")) => drop(tokens.drain(at..at + 2)),
            TokenKind::Cue(Cue::Ask) if token.says("divide") => {
                let by = sentence.iter().position(|it| it.says("by"));
                by.into_iter().for_each(|by| {
                    tokens[at + 1 + by] = Token::new(TokenKind::Cue(Cue::Divided), "divided by")
                });
            }
            TokenKind::Cue(Cue::Quantity)
                if token.says("how much")
                    && next.is_some_and(|it| it.says("of"))
                    && tokens.iter().any(|it| it.is(Cue::Percent)) =>
            {
                tokens[at].kind = TokenKind::Cue(Cue::ShareOf);
            }
            TokenKind::Cue(Cue::Is) if token.says("mean") => {
                tokens[at].kind = if at > 0 && tokens[at - 1].says("i") {
                    TokenKind::Colon
                } else {
                    TokenKind::Cue(Cue::Average)
                }
            }
            TokenKind::Cue(Cue::Divided) if token.says("per") && next.is_some_and(|it| it.says("share")) => {
                tokens[at + 1].kind =
                    catalogue.named("diluted shares").map_or(TokenKind::Word, TokenKind::Measure);
                tokens[at + 1].stems = vec!["diluted".to_owned(), "share".to_owned()];
            }
            // "Pumps/valves revenue" lists, and "DIO FY23 - inventory over sales" explains.
            TokenKind::Sign('/')
                if at > 0
                    && tokens[at - 1].kind == TokenKind::Word
                    && tokens[at - 1].is_content()
                    && next.is_some_and(|it| it.kind == TokenKind::Word && it.is_content()) =>
            {
                drop(tokens.remove(at))
            }
            TokenKind::Sign('-')
                if at > 0 && is_period(&tokens[at - 1]) && !sentence.iter().any(is_period) =>
            {
                tokens[at].kind = TokenKind::Colon
            }
            TokenKind::Cue(Cue::Narrative)
                if token.stems[0] == "what"
                    && next.is_some_and(|it| it.says("that") || it.says("it") || it.says("this"))
                    && sentence.get(1).is_some_and(|it| it.says("come") || it.says("work out")) =>
            {
                tokens[at].kind = TokenKind::Cue(Cue::Ask);
            }
            // "Returned to shareholders through dividends and buybacks" is the sum of what it lists.
            TokenKind::Measure(own)
                if catalogue.measures[own].is_made()
                    && sentence
                        .iter()
                        .find(|it| it.is_content() || it.is(Cue::SumOf))
                        .is_some_and(|it| it.text.is_empty()) =>
            {
                drop(tokens.remove(at))
            }
            TokenKind::Word
                if token.stems[0] == "cover"
                    && tokens[..at].iter().any(|it| it.says("times"))
                    && at > 0
                    && tokens[at - 1].is_content() =>
            {
                tokens[at] = Token::new(TokenKind::Cue(Cue::Divided), "divided by");
            }
            // "Add the charge back to income".
            TokenKind::Word
                if token.says("add")
                    && let Some(back) =
                        sentence.windows(2).position(|it| it[0].says("back") && it[1].says("to")) =>
            {
                tokens[at + 1 + back] = Token::new(TokenKind::Cue(Cue::Plus), "plus");
            }
            TokenKind::Word if token.text == "A" && at > 0 && tokens[at - 1].is_content() => {
                tokens[at].stems = vec![crate::words::LETTER_A.to_owned()]
            }
            TokenKind::Word
                if token.says("add")
                    && let Some(to) = sentence
                        .iter()
                        .position(|it| it.says("to"))
                        .filter(|&to| has_measure(&sentence[..to]) && has_measure(&sentence[to..])) =>
            {
                tokens[at + 1 + to] = Token::new(TokenKind::Cue(Cue::Plus), "plus");
            }
            TokenKind::Word if token.says("one") && next.is_some_and(|it| it.is(Cue::Minus)) => {
                tokens[at].kind = TokenKind::Number(1.into())
            }
            TokenKind::Word if (token.says("through") || token.says("via")) && lists_measures(sentence) => {
                tokens[at] = Token::new(TokenKind::Cue(Cue::SumOf), "")
            }
            // A remark inside a formula, as in "A plus B, both as printed, divided by C", is left out.
            TokenKind::Comma
                if let Some(end) =
                    sentence.iter().position(|it| it.kind == TokenKind::Comma).filter(|&end| {
                        !has_measure(&sentence[..end])
                            && end + 1 < sentence.len()
                            && super::formula::operator(sentence, end + 1).is_some()
                    }) =>
            {
                let kept: Vec<Token> = tokens
                    .drain(at..=at + end)
                    .filter(|it| is_period(it) || it.is(Cue::CashFlowStatement))
                    .collect();
                tokens.splice(at..at, kept);
            }
            _ => {}
        }
    }
}

/// Drops the verbs and adverbs that seldom say which figure is meant. Returns whether there were any.
pub(crate) fn loosen(tokens: &mut [Token]) -> bool {
    let is_loose = |at: usize| {
        let (token, is_first) = (&tokens[at], at == 0 || tokens[at - 1].kind == TokenKind::Stop);
        let is_plain = token.kind == TokenKind::Word
            && token.is_content()
            && (is_first || token.text.starts_with(char::is_lowercase));
        is_plain
            && ENGLISH.is_loose(&token.stems[0])
            && !tokens.get(at + 1).is_some_and(|next| {
                next.is_content()
                    && !ENGLISH.is_loose(&next.stems[0])
                    && (token.text.ends_with("ed") || token.text.ends_with("ing"))
            })
    };
    let loose: Vec<usize> = (0..tokens.len()).filter(|&at| is_loose(at)).collect();
    loose.iter().for_each(|&at| tokens[at].kind = TokenKind::Cue(Cue::Noise));
    !loose.is_empty()
}
