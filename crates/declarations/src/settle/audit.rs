//! A second look at the whole form for telling words that ended in no row.
//!
//! It shares none of the reader's guesses about layout, so it catches answers that were taken for a heading,
//! a header or guidance.

use affiant_core::Span;
use affiant_core::money::Sum;
use affiant_layout::{Phrase, PhraseExt};

use crate::claim::{Claim, Reading, Says};
use crate::context::Context;
use crate::outline::parts::Outline;
use crate::phrase::subject::subject;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

/// Words that a reviewer should look at, and the sections that they may belong to.
pub(crate) struct Leftover<'a> {
    pub(crate) words: Phrase<'a>,
    /// Empty where they stand under no heading.
    pub(crate) sections: Vec<usize>,
    /// The sections that words under no heading speak of.
    pub(crate) about: Vec<usize>,
}

fn extent(words: Phrase) -> Option<Span> {
    Some(Span::new(
        words.iter().map(|word| word.span.start).min()?,
        words.iter().map(|word| word.span.end).max()?,
    ))
}

/// `printed` is every paragraph and cell of the form.
pub(crate) fn leftovers<'a>(
    cx: &Context<'a>,
    printed: &[Phrase<'a>],
    outline: &Outline<'a>,
    reading: &Reading<'a>,
) -> Vec<Leftover<'a>> {
    let headings: Vec<_> = outline.parts.iter().filter_map(|part| part.heading.as_ref()).collect();
    let is_placed = |claim: &&Claim| {
        claim.item().is_some() || !(claim.sections.is_empty() || matches!(claim.says, Says::Unread { .. }))
    };
    let claimed = reading.claims.iter().filter(is_placed).flat_map(|claim| match claim.item() {
        // A sum in running text counts only if it became an amount; in a table it is kept among the details.
        Some(item) if item.details.is_empty() => {
            claim.words.split(|word| word.money().is_some()).chain(item.amount.map(|it| it.1)).collect()
        }
        _ => vec![claim.words],
    });
    let set_aside = reading.set_aside.iter().chain(&outline.set_aside).chain(&outline.letterhead).copied();
    let mut explained: Vec<Span> = claimed
        .chain(set_aside)
        .chain(headings.iter().map(|heading| heading.label))
        .filter_map(extent)
        .collect();
    explained.sort_unstable();
    let mut reach = 0;
    for span in &mut explained {
        reach = reach.max(span.end);
        span.end = reach;
    }
    let is_explained = |span: Span| {
        explained[..explained.partition_point(|it| it.start <= span.start)]
            .last()
            .is_some_and(|it| it.end >= span.end)
    };
    let is_telling = |words: Phrase<'a>, at: usize| {
        let word = &words[at];
        let is_name =
            at > 0 && word.text.len() > 2 && cx.is(List::LegalForms, word) && words[at - 1].is_capitalised();
        let is_sum = word.money().is_some_and(|money| matches!(money.sum, Sum::Exact(_)))
            && !words.iter().any(|other| other.is_any(&["you", "your"]));
        let is_nil = word.is_any(&["none", "nil", "nothing"])
            && (words.size() <= 4 || !words.iter().any(|other| other.is_in(Wording::OffersNil)))
            && !words.iter().any(|other| other.is_tick())
            && cx.words.columns.whole(words).is_none_or(|_| cx.document.ticks.is_empty());
        let is_own = word.is("i")
            && !cx.words[Cue::Negation].any(&words[at..words.len().min(at + 5)])
            && cx.words[Cue::Affirms].at(words, at).is_some()
            && cx.words.types.first(&words[at..]).is_some_and(|hit| hit.value.strong && hit.start < 8);
        is_name || is_sum || is_nil || is_own
    };
    let unexplained = printed.iter().filter_map(|&words| {
        Some((words, (0..words.len()).find(|&at| !is_explained(words[at].span) && is_telling(words, at))?))
    });
    let found = unexplained.chain(outline.passed_over.iter().map(|&words| (words, 0))).map(|(words, at)| {
        let over = headings
            .iter()
            .filter(|heading| {
                heading.words.first().is_some_and(|first| first.span.start <= words[at].span.start)
            })
            .max_by_key(|heading| heading.words[0].span.start);
        let from = words[..at]
            .iter()
            .rposition(|word| word.is_any(&[".", ";"]))
            .filter(|&stop| stop + 3 < at)
            .map_or(0, |stop| stop + 1);
        Leftover {
            words: &words[from..],
            about: over
                .is_none()
                .then(|| subject(cx, &words[from..]))
                .flatten()
                .filter(|it| it.strong)
                .map(|it| it.sections)
                .unwrap_or_default(),
            sections: over.map(|heading| heading.sections.clone()).unwrap_or_default(),
        }
    });
    found.collect()
}
