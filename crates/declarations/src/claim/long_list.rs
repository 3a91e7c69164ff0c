//! Keeps the rows of a very long list from each repeating all of it.

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;

/// An answer of more tokens than this, or some 250 companies, is quoted by each row only in part.
const LONGEST_ANSWER: usize = 1_000;

/// The words and the answer of the item that `part` of a `clause` is about.
pub(crate) fn own_words<'a>(
    cx: &Context<'a>,
    answer: Phrase<'a>,
    clause: Phrase<'a>,
    part: Phrase<'a>,
) -> (Phrase<'a>, Phrase<'a>) {
    if answer.len() <= LONGEST_ANSWER {
        return (clause, answer);
    }
    // An answer is known by where it starts, and an edge is never printed.
    let start = Token { span: answer[0].span, ..Token::edge(answer[0].span.start) };
    let own = part.trimmed();
    let own = &own[usize::from(own.first().is_some_and(|it| it.is("and")))..];
    (part, cx.keep(std::iter::once(start).chain(own.iter().copied())))
}
