//! Marks the names of companies and other bodies, which stay readable.

use crate::lists::WORDS;
use crate::text::{Gap, Text, Word};

const LONGEST_NAME: usize = 8;

pub(super) fn is_body_word(word: &Word) -> bool {
    let is_form = WORDS.legal_forms.has(&word.key);
    let needs_no_capital = is_form && ["plc", "ltd", "llp", "llc", "inc"].contains(&&*word.key);
    needs_no_capital || (word.is_capital && (is_form || WORDS.bodies.has(&word.key)))
}

pub(super) fn mark(text: &mut Text) {
    for at in 0..text.words.len() {
        // As in "S.A." and "B.V.".
        let is_dotted = text.words[at].is_initial()
            && text.next_is(at + 1, ".")
            && text.next(at + 2).is_some_and(|last| {
                last.is_initial() && WORDS.legal_forms.has(&format!("{}{}", text.words[at].key, last.key))
            })
            && text.next(at + 4).is_none_or(|next| !next.is_proper());
        if !is_dotted && !is_body_word(&text.words[at]) {
            continue;
        }
        let (mut start, mut end) = (at, at + if is_dotted { 3 } else { 1 });
        while let Some(word) = text.before(start).filter(|_| at - start < LONGEST_NAME) {
            let goes_on = word.is_proper()
                || is_body_word(word)
                || word.is("&")
// As in "Obi Bros. Haulage Ltd" and "Obi's Garage Ltd".
|| (word.is(".") && text.before(start - 1).is_some_and(|word| ["bros", "st", "co"].contains(&&*word.key)))
|| (["s", "'"].contains(&&*word.key) && word.gap == Gap::None && start + 2 >= at)
                || (word.is_capital && word.is_letters() && word.key.len() > 3 && !WORDS.relatives.has(&word.key))
                // As in "Acme, Inc." and "Acme (Leeds) Ltd".
                || (start == at && WORDS.legal_forms.has(&text.words[at].key) && (word.is(",") || word.is(")")))
                || (word.is("(") && text.words[at - 1].is(")"));
            if !goes_on {
                break;
            }
            start -= 1;
        }
        // As in "University of Leeds".
        if text.next_is(end, "of") && WORDS.bodies.has(&text.words[at].key) {
            end += 1;
            while text.next(end).is_some_and(|word| word.is_proper() && word.odds.person < 0.5) {
                end += 1;
            }
        }
        if end - start > 1 {
            text.words[start..end].iter_mut().for_each(|word| word.in_body = true);
        }
    }
}
