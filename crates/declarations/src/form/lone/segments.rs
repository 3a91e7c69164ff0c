//! Cuts a file's lines into segments, each short enough to be all print or all answer.

use affiant_document::Style;
use affiant_layout::{Layout, Phrase, PhraseExt, Token, depths};

use crate::context::Context;
use crate::phrase::label::field_of;
use crate::phrase::sentence::sentences;

/// Neighbouring words of one line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Segment<'a> {
    pub(crate) words: Phrase<'a>,
    pub(crate) line: usize,
    /// The place of its first word in its line.
    pub(crate) start: usize,
}

/// Where the label of a particular opens inside a line, as "Date" does after a signature, and where it ends.
fn labels<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<usize> {
    let label = |start: usize| {
        let ends = (start + 1..words.len().min(start + 4)).rev();
        let is_closed = |end: &usize| {
            words[*end].is(":")
                || words[*end].is_break()
                || start == 0 && words[*end].is_capitalised()
                || words[*end].date().is_some()
        };
        let end = ends.filter(is_closed).find(|&end| field_of(cx, &words[start..end]).is_some())?;
        Some([start, end + usize::from(words[end].is(":"))])
    };
    let mut cuts = Vec::new();
    for start in (0..words.len()).filter(|&at| words[at].is_capitalised()) {
        if cuts.last().is_none_or(|&end| end <= start) {
            cuts.extend(label(start).into_iter().flatten());
        }
    }
    cuts
}

fn cuts<'a>(cx: &Context<'a>, layout: &Layout<'a>, words: Phrase<'a>) -> Vec<usize> {
    let look = |word: &Token| {
        (layout.style_of(word) & (Style::BOLD | Style::ITALIC | Style::SMALL), layout.is_typed(word))
    };
    let number = affiant_document::marker(&cx.printed(&words[..words.len().min(6)]));
    let text = number.map_or(0, |it| {
        words.iter().take_while(|word| word.span.start < words[0].span.start + it.length).count()
    });
    let mut cuts = labels(cx, words);
    cuts.extend(sentences(cx, &words[text..]).iter().scan(text, |end, it| {
        *end += it.len();
        Some(*end)
    }));
    let (depth, mut last): (Vec<usize>, _) = (depths(words).collect(), None);
    for at in text..words.len() {
        let (word, before) = (&words[at], &words[at.saturating_sub(1)]);
        let is_restyled = word.is_content()
            && !word.is_tick()
            && last.replace(look(word)).is_some_and(|it| it != look(word));
        let follows_prompt =
            depth[at] == 0 && (before.is_any(&[":", "?"]) || before.is_break()) && !word.is_break();
        // "I, Ada Quill, declare"
        let is_inset = words[0].is("i")
            && words.get(1).is_some_and(|it| it.is(","))
            && at < 8
            && (at == 2 || at > 2 && word.is(","));
        let is_dated = word.date().is_some() && words.len() < 12;
        if at > text
            && (is_restyled
                || follows_prompt
                || is_inset
                || is_dated
                || word.is_tick() && !words[at + 1..].is_blank())
        {
            cuts.push(at - usize::from(is_restyled && before.is("(")));
        }
    }
    cuts.extend([0, words.len()]);
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

/// The segments of all the lines, in order. Bare punctuation stays with the words before it.
pub(crate) fn of<'a>(cx: &Context<'a>, layout: &Layout<'a>) -> Vec<Segment<'a>> {
    let mut segments: Vec<Segment> = Vec::new();
    for (line, own) in layout.lines.iter().enumerate() {
        for ends in cuts(cx, layout, own.words).windows(2) {
            let words = &own.words[ends[0]..ends[1]];
            match segments.last_mut().filter(|it| it.line == line && words.is_blank()) {
                Some(last) => last.words = &own.words[last.start..ends[1]],
                None => segments.push(Segment { words, line, start: ends[0] }),
            }
        }
    }
    segments
}
