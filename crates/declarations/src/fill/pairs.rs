//! A Yes and a No on one line that are not as the form prints them: retyped, or with other boxes.

use affiant_document::Style;
use affiant_layout::{Phrase, Token};

use super::aligned::{AlignedReturn, Stretch};
use super::choices::is_mark;
use crate::context::Context;
use crate::profile::form::{Means, Role};

fn is_option(token: &Token) -> bool {
    token.is_any(&["yes", "no"])
}

/// Whether a token could be a part of such a pair.
fn is_in_pair(token: &Token) -> bool {
    is_option(token) || token.is_tick() || is_mark(token) || token.is_break() || token.is("/")
}

/// The word of a pair that is marked, or typed again after it.
fn picked<'a>(cx: &Context<'a>, pair: Phrase<'a>) -> Option<Phrase<'a>> {
    let options: Vec<usize> = (0..pair.len()).filter(|&at| is_option(&pair[at])).collect();
    let (first, second) = (options[0], options[1]);
    if let Some(&again) = options.get(2) {
        return Some(&pair[again..=again]);
    }
    let is_marked = |words: Phrase| words.iter().any(is_mark);
    let (before, between, after) = (&pair[..first], &pair[first + 1..second], &pair[second + 1..]);
    // The boxes stand on the side where the pair has something at its edge.
    let at = match (is_marked(before), is_marked(between), is_marked(after)) {
        (true, false, false) => first,
        (false, false, true) => second,
        (false, true, false) if after.is_empty() => second,
        (false, true, false) if before.is_empty() => first,
        (false, false, false) => [Style::MARKED, Style::BOLD].into_iter().find_map(|style| {
            let has = |at: usize| cx.style(&pair[at..=at]).contains(style);
            (has(first) != has(second)).then(|| if has(first) { first } else { second })
        })?,
        _ => return Some(pair),
    };
    Some(&pair[at..=at])
}

impl<'a> AlignedReturn<'a, '_> {
    /// Puts the word that was picked in the place of each such pair, in the stretches from `start` on.
    pub(super) fn settle_pairs(&mut self, start: usize) {
        let mut at = start;
        while let Some(line) = self.stretches.get(at).map(|it| it.line) {
            let count = self.stretches[at..].iter().take_while(|it| it.line == line).count();
            let settled = self.settled(&self.stretches[at..at + count]);
            let length = settled.as_ref().map_or(count, Vec::len);
            settled.into_iter().for_each(|it| drop(self.stretches.splice(at..at + count, it)));
            at += length;
        }
    }

    fn settled(&self, stretches: &[Stretch<'a>]) -> Option<Vec<Stretch<'a>>> {
        if !stretches.iter().any(|it| it.role.is_none() && it.words.iter().any(is_option)) {
            return None;
        }
        let words = self.layout.lines[stretches[0].line].words;
        let roles: Vec<Option<Role>> =
            stretches.iter().flat_map(|it| it.words.iter().map(|_| it.role)).collect();
        let is_free = |at: usize| {
            is_in_pair(&words[at]) && matches!(roles[at], None | Some(Role::Choice(Means::Yes | Means::No)))
        };
        let from = (0..words.len()).find(|&at| is_free(at))?;
        let to = (from..words.len()).find(|&at| !is_free(at)).unwrap_or(words.len());
        let pair = &words[from..to];
        let runs_on = words.get(to).is_some_and(|it| it.is_word() && !it.is_capitalised());
        if !pair.iter().any(|it| it.is("yes")) || !pair.iter().any(|it| it.is("no")) || runs_on {
            return None;
        }
        let (mut settled, mut start) = (Vec::new(), 0);
        for &stretch in stretches {
            let end = start + stretch.words.len();
            let entered = |words| Stretch { words, element: None, role: None, ..stretch };
            settled
                .extend((start < from).then(|| Stretch { words: &words[start..end.min(from)], ..stretch }));
            settled.extend(picked(self.cx, pair).filter(|_| (start..end).contains(&from)).map(entered));
            settled.extend((end > to).then(|| Stretch { words: &words[start.max(to)..end], ..stretch }));
            start = end;
        }
        Some(settled)
    }
}
