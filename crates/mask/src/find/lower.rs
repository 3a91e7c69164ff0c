//! Names and places that were typed without capitals.

use std::ops::Range;

use affiant_core::person::is_particle;

use super::detection::Detection;
use crate::kind::Kind;
use crate::lists::is_title;
use crate::lists::{LABELS, WORDS};
use crate::text::{Odds, Text, Word};

const LONGEST_NAME: usize = 5;

pub(super) fn is_everyday_name(word: &Word) -> bool {
    WORDS.everyday_given.has(&word.key) || WORDS.everyday_surnames.has(&word.key)
}

/// The runs of a line that could be names: rare words, with the initials, particles and everyday names by them.
pub(crate) fn candidates(text: &Text, line: Range<usize>) -> Vec<Range<usize>> {
    let is_name = |word: &Word| word.is_lower && (word.is_rare || is_everyday_name(word));
    let (mut runs, mut at) = (Vec::new(), line.start);
    while at < line.end {
        let (start, mut end) = (at, at);
        while at < line.end && at - start < LONGEST_NAME {
            let word = &text.words[at];
            // "a" is an initial only between names.
            let is_initial = word.is_lower
                && word.key.len() == 1
                && (at > start || !["a", "i", "s"].contains(&&*word.key));
            let is_dot = word.is(".") && at > start && text.words[at - 1].key.len() == 1;
            // "will" and "may" follow a name more often than they end one.
            if is_name(word) && !(at > start && WORDS.modals.has(&word.key)) {
                end = at + 1;
            } else if !(is_initial || is_dot || word.is_lower && is_particle(&word.key)) {
                break;
            }
            at += 1;
        }
        at = end.max(start + 1);
        let run = &text.words[start..end];
        let is_given = run.first().is_some_and(|word| WORDS.everyday_given.has(&word.key));
        let is_introduced = is_cued(text, start)
            && !run.first().is_some_and(|word| WORDS.modals.has(&word.key))
            || run.len() > 1
                && text.before(start).is_some_and(|word| WORDS.before_people.has(&word.key) || word.is(":"));
        if run.iter().any(|word| word.is_rare)
            || is_given && is_introduced
            || end > start && is_titled(text, start)
        {
            runs.push(start..end);
        }
    }
    runs
}

/// The place of the word before `at`, past one mark.
fn introducer(text: &Text, at: usize) -> Option<usize> {
    let mark = usize::from(text.before(at)?.is_mark());
    text.before(at - mark).map(|_| at - mark - 1)
}

fn is_titled(text: &Text, at: usize) -> bool {
    introducer(text, at).is_some_and(|at| {
        let key = &text.words[at].key;
        is_title(key) && (key.len() <= 3 || key == "cllr" || key == "prof")
    })
}

/// Whether a title, a relative or words such as "my name is" come just before.
fn is_cued(text: &Text, at: usize) -> bool {
    let Some(last) = introducer(text, at).filter(|_| !text.words[at - 1].is(".")) else {
        return is_titled(text, at);
    };
    let (_, keys) = text.keys(last.saturating_sub(2)..last + 1);
    is_titled(text, at)
        || WORDS.relatives.has(&text.words[last].key)
        || (0..keys.len()).any(|from| LABELS.before_names.has(&keys[from..]))
}

/// Whether a word such as "ltd" or "trust" ends the phrase.
fn opens_body(text: &Text, end: usize) -> bool {
    let is_body = |word: &Word| WORDS.legal_forms.has(&word.key) || WORDS.bodies.has(&word.key);
    let mut rest = (end..end + 3).map_while(|at| text.next(at));
    rest.find(|word| is_body(word) || word.is_mark() || word.is_common()).is_some_and(is_body)
}

pub(super) fn find(text: &Text) -> Vec<Detection> {
    let judge = |run: Range<usize>| {
        let words = &text.words[run.clone()];
        let most =
            |odds: fn(&Odds) -> f32| words.iter().map(|word| odds(&word.odds_as_name)).fold(0.0, f32::max);
        let (person, place) = (most(|odds| odds.person), most(|odds| odds.place));
        let follows =
            |list: &crate::lists::Set| text.before(run.start).is_some_and(|word| list.has(&word.key));
        let rare = words.iter().filter(|word| word.is_rare).count();
        let bar = match () {
            () if is_titled(text, run.start) => 0.0,
            () if opens_body(text, run.end) => return None,
            () if follows(&WORDS.determiners) => {
                if rare > 1 {
                    0.9
                } else {
                    1.0
                }
            }
            () if follows(&WORDS.before_people) && rare > 0 && words.iter().any(is_everyday_name) => 0.0,
            () if is_cued(text, run.start) || rare > 1 || run.len() > 1 && follows(&WORDS.before_people) => {
                0.02
            }
            () if run.len() > 1 => 0.3,
            () => 0.5,
        };
        let is_place = place > 0.8
            && follows(&WORDS.prepositions)
            && !words.iter().any(|it| WORDS.wide_places.has(&it.key));
        let kind = if is_place { Kind::Place } else { Kind::Person };
        (person >= bar || is_place).then(|| Detection { span: text.span(run), kind })
    };
    text.lines().into_iter().flat_map(|line| candidates(text, line)).filter_map(judge).collect()
}

/// The name in lower case that a labelled value starts with. It must fill the value, or its first part.
pub(super) fn labelled(text: &Text, words: Range<usize>) -> Option<Range<usize>> {
    let is_part = |at: &usize| {
        let word = &text.words[*at];
        (*at == words.start || text.next(*at).is_some())
            && (word.is_lower && (!word.is_common() || word.key.len() == 1) || word.is(".") && text.words[at - 1].key.len() == 1
                // The surname first, as in "obi, ada".
                || word.is(",") && *at == words.start + 1 && words.len() == 3 && text.words[at + 1].is_lower && !text.words[at + 1].is_common())
    };
    let end = words.clone().find(|at| !is_part(at)).unwrap_or(words.end);
    let name = &text.words[words.start..end];
    let is_whole = end == words.end || text.next(end).is_none_or(|next| next.is_mark() || next.is("and"));
    let is_likely = |word: &Word| !word.is_ordinary || is_everyday_name(word) || word.key.len() == 1;
    let is_body = name.iter().any(|word| WORDS.legal_forms.has(&word.key) || WORDS.bodies.has(&word.key));
    let holds = name.iter().any(|word| word.key.len() > 1)
        && name.len() <= LONGEST_NAME
        && (name.iter().all(is_likely) || name.iter().any(|word| word.is_rare));
    (holds && is_whole && !is_body).then_some(words.start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is found if the model knows none of `rare`, and takes whatever gets a capital for a person.
    fn found(line: &str, rare: &[&str]) -> Vec<String> {
        let mut text = Text::new(line);
        for word in &mut text.words {
            (word.is_rare, word.odds_as_name.person) = (rare.contains(&&*word.key), 0.95);
        }
        find(&text).iter().map(|find| line[find.span.range()].to_owned()).collect()
    }

    #[test]
    fn a_name_takes_in_its_initials_particles_and_everyday_words() {
        let rare = ["ysolde", "pellow"];
        assert_eq!(found("A loan from ysolde j. van pellow this year.", &rare), ["ysolde j. van pellow"]);
        assert_eq!(
            found("I know grace pellow, and ysolde cook will come.", &rare),
            ["grace pellow", "ysolde cook"]
        );
        assert_eq!(found("My wife rose cook met mr baker.", &rare), ["rose cook", "baker"]);
    }

    #[test]
    fn a_company_a_common_noun_and_a_verb_are_no_names() {
        let line = "My wife will mark the podiatrist down for orlop marine ltd.";
        assert_eq!(found(line, &["podiatrist", "orlop"]), [""; 0]);
    }
}
