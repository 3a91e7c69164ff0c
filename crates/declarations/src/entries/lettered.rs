//! Sentences that answer several parts of a request by their letters: "(a) and (c): none; as for (b), …".

use std::ops::Range;

use affiant_document::Kind;
use affiant_layout::{Key, Phrase, PhraseExt, Token};

use super::entry::Entry;
use super::line::{EntryLine, Origin, section_line};
use super::list::Entries;
use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::sentence::sentences;
use crate::phrase::subject::subject;
use crate::profile::keys::Cue;

/// A request has at least this many parts.
const FEWEST: usize = 3;
/// The words that lead up to a letter, as "said in response to" does, are at most this many.
const LONGEST_LEAD: usize = 6;

/// A part of the request: its letter, and the words that say what it asks about.
#[derive(Clone, Copy)]
pub(super) struct LetteredPart<'a> {
    letter: &'a Token<'a>,
    words: Phrase<'a>,
}

fn is_letter(word: &Token) -> bool {
    word.is_content() && (word.text.len() == 1 || word.is_any(&["ii", "iii", "iv", "vi"]))
}

fn is_bracketed(words: Phrase, at: usize) -> bool {
    is_letter(&words[at])
        && words.get(at + 1).is_some_and(|it| it.is(")"))
        && (at == 0 || words[at - 1].is("(") || !words[..at].has("("))
}

pub(super) fn answers_by_letter(cx: &Context, words: Phrase) -> bool {
    (0..words.len()).any(|at| is_bracketed(words, at))
        && (cx.words[Cue::Negation].any(words) || words.has("negative"))
}

/// The parts of a request that lists them with no answer between: in one sentence, or on lines that follow each other.
pub(super) fn parts<'a>(cx: &Context<'a>, entries: &Entries<'a>) -> Vec<LetteredPart<'a>> {
    let is_part = |it: &LetteredPart<'a>| {
        it.words.size() <= 24
            && subject(cx, it.words).is_some_and(|it| it.strong)
            && !cx.words[Cue::Negation].any(it.words)
            && !it.words.has("i")
            && !names::has_legal_form(cx, it.words)
    };
    let is_request = |parts: &Vec<LetteredPart<'a>>| {
        let mut sections: Vec<usize> =
            parts.iter().filter_map(|it| Some(subject(cx, it.words)?.sections[0])).collect();
        sections.dedup();
        sections.len() >= FEWEST
    };
    let inline = |line: &EntryLine<'a>| {
        let words = line.whole;
        let starts: Vec<usize> = (0..words.len()).filter(|&at| is_bracketed(words, at)).collect();
        let part = |(index, &at): (usize, &usize)| {
            let own = &words[at + 2..starts.get(index + 1).map_or(words.len(), |&it| it.max(at + 2))];
            let is_last = starts
                .get(index + 1)
                .is_none_or(|&next| starts[..=index].iter().any(|&it| words[it].key == words[next].key));
            let end = own
                .iter()
                .position(|it| it.is_any(&[".", "?"]) || is_last && it.is(","))
                .unwrap_or(own.len());
            LetteredPart { letter: &words[at], words: own[..end].trimmed() }
        };
        starts.iter().enumerate().map(part).take_while(is_part).collect::<Vec<_>>()
    };
    let lines: Vec<Option<&EntryLine<'a>>> = entries.list.iter().map(|it| it.1.line()).collect();
    let listed = |line: &Option<&EntryLine<'a>>| {
        let line = line.filter(|it| it.marker.is_some() && (it.label.is_none() || it.value.is_blank()))?;
        let letter = line.whole[..line.whole.len() - line.text.len()].iter().rfind(|it| is_letter(it))?;
        Some(LetteredPart { letter, words: line.text }).filter(is_part)
    };
    let runs = || {
        lines
            .iter()
            .map(listed)
            .collect::<Vec<_>>()
            .split(Option::is_none)
            .map(|it| it.iter().flatten().copied().collect())
            .find(is_request)
    };
    lines
        .iter()
        .flatten()
        .filter(|it| it.whole.has(")"))
        .map(|it| inline(it))
        .find(is_request)
        .or_else(runs)
        .unwrap_or_default()
}

/// Each run of letters in a sentence, with the parts that it names.
fn references(cx: &Context, words: Phrase, parts: &[LetteredPart]) -> Vec<(Range<usize>, Vec<usize>)> {
    let part = |key: Key| parts.iter().position(|it| it.letter.key == key);
    let is_join = |it: &Token| it.is_any(&["(", ")", ",", "and", "or", "nor", "&", "to", "through", "-"]);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let is_named = |at: usize| {
            part(words[at].key).is_some()
                && (is_bracketed(words, at) || words[at].text != "a" && words[at].text != "I")
        };
        if !is_named(at) {
            at += 1;
            continue;
        }
        let run = (at..words.len()).take_while(|&it| is_named(it) || is_join(&words[it]));
        let letters: Vec<usize> = run.filter(|&it| is_named(it)).collect();
        let mut named: Vec<usize> = Vec::new();
        for (index, &letter) in letters.iter().enumerate() {
            let own = part(words[letter].key).unwrap_or_default();
            let is_range = index > 0
                && (words[letter].glued && words[letter - 1].is_content()
                    || words[letters[index - 1]..letter].iter().any(|it| it.is_any(&["to", "through", "-"])));
            named.extend(named.last().filter(|_| is_range).map_or(own, |it| it + 1)..=own);
        }
        let last = letters[letters.len() - 1];
        let (start, end) = (
            at - usize::from(at > 0 && words[at - 1].is("(")),
            last + 1 + usize::from(is_bracketed(words, last)),
        );
        let is_pointed_to = at > 0
            && (cx.is_cue(Cue::NamesQuestion, &words[at - 1])
                || cx.is_cue(Cue::QuestionWord, &words[at - 1])
                || words[at - 1].is_any(&["for", "to", "on"]) && words[at].is_capitalised());
        if is_bracketed(words, at) || is_pointed_to || letters.len() > 1 && words[at].is_word() {
            found.push((start..end, named));
        }
        at = end;
    }
    found
}

/// The answer to each run of letters in a sentence. `None` where one has no answer that can be told apart.
fn answers<'a>(
    cx: &Context<'a>,
    words: Phrase<'a>,
    runs: &[(Range<usize>, Vec<usize>)],
) -> Option<Vec<Phrase<'a>>> {
    let is_empty = |words: Phrase<'a>| {
        !cx.words.types.any(words) && collapse(cx, words).iter().all(|it| it.name_words().is_none())
    };
    let lead_start = |index: usize| {
        let (from, to) = (index.checked_sub(1).map_or(0, |it| runs[it].0.end), runs[index].0.start);
        let is_cut = |&at: &usize| {
            words[at].is_any(&[",", ";", "and", "but"])
                && words[at + 1..to].size() <= LONGEST_LEAD
                && is_empty(&words[at..to])
        };
        (from..to).find(is_cut).unwrap_or(if index == 0 { 0 } else { to })
    };
    let reply = |words: Phrase<'a>| {
        let is_put_off = [Cue::Deferred, Cue::Refused].iter().any(|&cue| cx.words[cue].any(words));
        let not = words
            .iter()
            .position(|it| cx.is_cue(Cue::BareNil, it) || it.is_any(&["no", "nothing", "negative"]))
            .filter(|_| {
                cx.words[Cue::OtherNegation].first(words).is_none() && !cx.words[Cue::Exception].any(words)
            });
        if is_put_off { Some(words) } else { not.map(|at| &words[at..=at]) }.filter(|_| is_empty(words))
    };
    let answer = |index: usize| {
        let lead = &words[lead_start(index)..runs[index].0.start];
        let rest = &words
            [runs[index].0.end..if index + 1 < runs.len() { lead_start(index + 1) } else { words.len() }];
        let rest =
            &rest[rest.iter().take_while(|it| !it.is_content() || it.is_any(&["that", "only"])).count()..];
        let said = reply(lead).filter(|_| is_empty(rest)).or_else(|| reply(rest));
        said.or((is_empty(lead) && !rest.is_blank()).then_some(rest))
    };
    (0..runs.len()).map(answer).collect()
}

/// Makes a heading and its answer of each part that a sentence names.
pub(super) fn spell_out<'a>(cx: &Context<'a>, entries: &mut Entries<'a>, parts: &[LetteredPart<'a>]) {
    let Some(last) = parts.last().and_then(|it| it.words.last()) else { return };
    let asks = |words: Phrase| words.iter().any(|word| parts.iter().any(|it| it.letter.span == word.span));
    for (owner, entry) in std::mem::take(&mut entries.list) {
        let line = match &entry {
            Entry::Line(line)
                if line.kind != Kind::Quote
                    && line.origin != Origin::Speaker
                    && (line.marker.is_none() || !asks(line.whole)) =>
            {
                line
            }
            _ => {
                entries.list.push((owner, entry));
                continue;
            }
        };
        let (mut lines, mut is_changed) = (Vec::new(), false);
        for mut words in sentences(cx, line.whole) {
            if asks(words) {
                words = &words
                    [words.iter().position(|it| it.span == last.span).map_or(words.len(), |it| it + 1)..];
                is_changed = true;
            }
            let runs = references(cx, words, parts);
            let Some(answers) = answers(cx, words, &runs).filter(|it| !it.is_empty()) else {
                lines.extend((!words.is_blank()).then(|| line.answer(cx, words)));
                continue;
            };
            for (part, answer) in runs
                .iter()
                .zip(answers)
                .flat_map(|(run, answer)| run.1.iter().map(move |&it| (parts[it], answer)))
            {
                lines.extend([section_line(line, part.words), line.answer(cx, answer)]);
            }
            is_changed = true;
        }
        let kept = if is_changed { lines.into_iter().map(Entry::Line).collect() } else { vec![entry] };
        entries.list.extend(kept.into_iter().map(|it| (owner, it)));
    }
}
