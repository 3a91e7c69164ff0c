//! Which sections a heading or a sentence is about.

use affiant_layout::{Case, Hit, Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::profile::Topic;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Subject {
    /// The main section first.
    pub(crate) sections: Vec<usize>,
    /// Whether a word names the section, and does not only point to it.
    pub(crate) strong: bool,
}

/// The subject of a heading.
pub(crate) fn subject<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Subject> {
    let main = if label.is_bracketed() { label } else { cx.unbracketed(label) };
    let outer = of(cx, main, label);
    match outer {
        Some(Subject { strong: true, .. }) => outer,
        _ if main.len() == label.len() => outer,
        _ => of(cx, label, label).or(outer),
    }
}

/// The words that point to a section. "The Board" and "the Fund" are the declarant's own organisation.
pub(crate) fn topics(cx: &Context, words: Phrase) -> Vec<Hit<Topic>> {
    let is_own_body = |hit: &Hit<Topic>| {
        let before = words[..hit.start]
            .iter()
            .rev()
            .take(3)
            .find(|word| !word.is_capitalised() && word.name_words().is_none());
        words[hit.start].case == Case::Title
            && cx.is(List::Bodies, &words[hit.start])
            && before.is_some_and(|word| word.is_any(&["the", "this"]))
    };
    cx.rules.topics.find(words).filter(|hit| !is_own_body(hit)).collect()
}

fn of(cx: &Context, words: Phrase, whole: Phrase) -> Option<Subject> {
    let hits = topics(cx, words);
    let family = cx.rules.family();
    let is_family = |hit: &&Hit<Topic>| Some(hit.value.section) == family;
    if hits.iter().filter(is_family).any(|hit| hit.value.strong)
        && (hits.iter().all(|hit| is_family(&hit)) || !cx.words[Cue::IncludesOwn].any(whole))
    {
        return Some(Subject { sections: vec![family?], strong: true });
    }
    let own: Vec<Hit<Topic>> =
        hits.iter().filter(|hit| hit.value.strong && !is_family(hit)).cloned().collect();
    if own.is_empty() {
        return hits.first().map(|hit| Subject { sections: vec![hit.value.section], strong: false });
    }
    Some(Subject { sections: listed(words, &own), strong: true })
}

/// The sections of the hits that stand in one list with the first: "shares or offices", but not "shares in
/// firms where I work".
pub(crate) fn listed(words: Phrase, hits: &[Hit<Topic>]) -> Vec<usize> {
    let joins = |word: &Token| word.is_any(&["and", "or", "nor", ",", "&", "/", "+"]);
    let qualifies = |word: &Token| {
        word.is_any(&[
            "in",
            "of",
            "on",
            "with",
            "for",
            "from",
            "at",
            "as",
            "to",
            "where",
            "which",
            "that",
            "including",
            "such",
            "eg",
        ])
    };
    let mut sections: Vec<usize> = Vec::new();
    for (at, hit) in hits.iter().enumerate() {
        let gap = at.checked_sub(1).map(|before| &words[hits[before].end..hit.start]);
        let is_listed = gap.is_none_or(|gap| {
            let after_join = gap.iter().rposition(joins).map(|join| &gap[join..]);
            after_join.is_some_and(|rest| {
                !rest.iter().any(qualifies) || rest.iter().any(|word| word.is_in(Wording::TakesPart))
            })
        });
        // In "partnership shares" or "board work" only the last word is the subject.
        let describes_next = hits.get(at + 1).is_some_and(|next| next.start == hit.end) && at > 0;
        if is_listed && !describes_next && !sections.contains(&hit.value.section) {
            sections.push(hit.value.section);
        }
    }
    sections
}

/// A section's name from the first words of its heading.
pub(crate) fn slug<'a>(cx: &Context<'a>, label: Phrase<'a>) -> String {
    let label = if label.is_bracketed() { label } else { cx.unbracketed(label) };
    let words = label.iter().filter(|word| (word.is_word() || word.is_number()) && !word.is("'s")).take(6);
    // In another language one token may be several words, or end in an apostrophe.
    let parts = words.flat_map(|word| word.text.trim_end_matches(['\'', '’']).split_whitespace());
    parts.take(6).map(str::to_lowercase).collect::<Vec<_>>().join("_")
}
