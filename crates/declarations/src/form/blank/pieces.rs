//! Cuts a form's printed text into pieces that each have one job: a sentence, a label or a choice.

use affiant_document::{Kind, Marker, Style, marker};
use affiant_layout::{Layout, Phrase, PhraseExt, Token, depths};

use crate::context::Context;
use crate::form::labels;
use crate::form::print::Print;
use crate::phrase::label::{column_of, field_of};
use crate::phrase::sentence::sentences;
use crate::profile::form::Role;
use crate::profile::keys::Cue;

#[derive(Debug, Clone)]
pub(super) struct Piece<'a> {
    pub(super) words: Phrase<'a>,
    /// The words after its number.
    pub(super) text: Phrase<'a>,
    pub(super) marker: Option<Marker>,
    pub(super) line: usize,
    /// The table that it is in.
    pub(super) table: Option<usize>,
    pub(super) opens_line: bool,
    /// Whether it is bold, a heading or in capitals.
    pub(super) stands_out: bool,
    /// Whether there is room for an answer straight after it.
    pub(super) has_room: bool,
    /// Whether it labels a row of a table whose columns are headed further up.
    pub(super) heads_row: bool,
    pub(super) role: Role,
}

fn is_leader(token: &Token) -> bool {
    token.is_break() && token.text.starts_with(['.', '_', '…'])
}

pub(super) fn is_box(token: &Token) -> bool {
    token.is_tick()
}

/// How many tokens from `at` on are one of a Yes, a No and an N/A.
fn short_choice(cx: &Context, words: Phrase, at: usize) -> Option<usize> {
    let hit =
        [Cue::Negation, Cue::YesChoice, Cue::NoChoice].iter().filter_map(|&cue| cx.words[cue].at(words, at));
    let length = hit.map(|hit| hit.end - at).max()?;
    Some(length + usize::from(words[at].is("not") && words.get(at + 1).is_some_and(|it| it.is("applicable"))))
}

/// The choices of a text that has boxes, and the text round them. Each is marked as a choice or not.
fn boxed<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<(Phrase<'a>, bool)> {
    let boxes: Vec<usize> = (0..words.len()).filter(|&at| is_box(&words[at])).collect();
    let (first, last) = (boxes[0], boxes[boxes.len() - 1]);
    let before = words[..first].iter().rposition(Token::is_content).map_or(0, |at| at + 1);
    let short_before =
        (before.saturating_sub(3)..before).find(|&at| short_choice(cx, words, at) == Some(before - at));
    let is_labelled = short_choice(cx, words, first + 1).is_some()
        && words[before..first].iter().any(|it| it.is_any(&["?", ":"]));
    let trails = before > 0 && (words[last + 1..].is_blank() || short_before.is_some() && !is_labelled);
    let mut parts = Vec::new();
    if trails {
        let sentence = words[..before].iter().rposition(|it| it.is_any(&["?", ":", "."]) || it.is_break());
        let is_statement = boxes.len() == 1 && !words[..before].has("?");
        let mut start = short_before
            .filter(|_| !is_statement)
            .or(sentence.map(|at| at + 1).filter(|_| !is_statement))
            .unwrap_or(0);
        parts.push((&words[..start], false));
        for at in boxes {
            parts.push((&words[start..=at], true));
            start = at + 1;
        }
        parts.push((&words[start..], false));
        return parts;
    }
    parts.push((&words[..first], false));
    for (index, &at) in boxes.iter().enumerate() {
        let option = &words[at..boxes.get(index + 1).copied().unwrap_or(words.len())];
        let is_new = |it: usize| {
            let is_prompt = cx.words[Cue::FollowUp].at(option, it).is_some() && option[it].is_capitalised();
            // Boxes beside a question's first line stand in the middle of its sentence.
            let goes_on = index > 0
                && before > 0
                && !words[..first].iter().rev().take(1).any(|it| it.is_any(&["?", ":", "."]))
                && option[it].apart
                && short_choice(cx, option, 1) == Some(it - 1);
            is_prompt
                || goes_on
                || short_choice(cx, option, 1) == Some(it - 1)
                    && option[it].is_capitalised()
                    && !option[it].is("i")
                    && !option[1].is("no")
                    && !option.is_capitals()
        };
        let end = (2..option.len()).find(|&it| is_new(it)).unwrap_or(option.len());
        parts.extend([(&option[..end], true), (&option[end..], false)]);
    }
    parts
}

/// The same for a text with no boxes, where "Yes / No" may stand after a question or by itself.
fn unboxed<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<(Phrase<'a>, bool)> {
    let depth: Vec<usize> = depths(words).collect();
    let opens = |at: usize| {
        depth[at] == 0
            && words[at].is_capitalised()
            && (at == 0
                || words[at].apart
                || words[at - 1].is_any(&["?", ":", ")", "."])
                || words[at - 1].is_break())
    };
    for start in (0..words.len()).filter(|&at| opens(at) && words[at].is_any(&["yes", "no", "y"])) {
        let (mut options, mut at) = (Vec::new(), start);
        while let Some(length) = short_choice(cx, words, at) {
            options.push((&words[at..at + length], true));
            at += length;
            at += words[at..]
                .iter()
                .take_while(|it| it.is_any(&["/", "or", ",", "-"]) || it.is_break())
                .count();
        }
        let ends = words.get(at).is_none_or(|next| !next.is_word() || next.is_capitalised());
        if options.len() > 1 && ends {
            return [(&words[..start], false)]
                .into_iter()
                .chain(options)
                .chain([(&words[at..], false)])
                .collect();
        }
    }
    vec![(words, false)]
}

/// Where a bold heading, or a label before another, ends inside a sentence.
fn inner_end<'a>(cx: &Context<'a>, layout: &Layout<'a>, words: Phrase<'a>, start: usize) -> Option<usize> {
    let is_bold = |word: &Token| layout.style_of(word).contains(Style::BOLD);
    let bold = start + words[start..].iter().take_while(|it| is_bold(it) || !it.is_content()).count();
    let is_run_in = bold < words.len()
        && words[start..bold].size() > 0
        && (!words[bold - 1].is_content() || words[bold].is_capitalised());
    let label = || {
        let colon = start + words[start..].iter().position(|it| it.is(":"))?;
        let (label, rest) = (&words[start..colon], &words[colon + 1..]);
        let is_label = field_of(cx, label).is_some() || column_of(cx, label).is_some();
        let is_topic = label.size() <= 6 && (rest.has("?") || rest.size() > 12);
        (!rest.is_blank() && (is_label && rest.has(":") || is_topic)).then_some(colon + 1)
    };
    is_run_in.then(|| bold - usize::from(words[bold - 1].is("("))).or_else(label)
}

struct Cutter<'a, 'c> {
    cx: &'c Context<'a>,
    layout: &'c Layout<'a>,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Cutter<'a, '_> {
    fn room(&mut self) {
        if let Some(last) = self.pieces.last_mut() {
            last.has_room = true;
        }
    }

    fn push(&mut self, words: Phrase<'a>, number: Option<(Marker, usize)>, line: usize, role: Role) {
        if !words.iter().any(|it| it.is_content() && !is_box(it)) {
            return;
        }
        let (marker, start) =
            number.map_or((None, 0), |(marker, start)| (Some(marker), start.min(words.len())));
        let (text, own) = (&words[start..], &self.layout.lines[line]);
        let opens_line = self.pieces.last().is_none_or(|last| last.line != line);
        let shown = if text.is_blank() { words } else { self.cx.unbracketed(text) };
        let stands_out = matches!(own.kind, Kind::Heading(_)) && opens_line
            || self.cx.style(shown).contains(Style::BOLD)
            || shown.is_capitals() && shown.iter().any(|it| it.text.len() > 3);
        self.pieces.push(Piece {
            words,
            text,
            marker,
            line,
            table: own.cell.map(|it| it.table),
            opens_line,
            stands_out,
            has_room: false,
            heads_row: false,
            role,
        });
    }

    /// The number that a line opens with, and how many tokens it has.
    fn number(&self, words: Phrase<'a>) -> Option<(Marker, usize)> {
        let first = words.first().filter(|it| it.date().is_none() && !it.is_figure() && !it.is_tick())?;
        let text = self.cx.document.source.text();
        let marker = marker(&text[first.span.start..words[words.len() - 1].span.end.max(first.span.end)])?;
        let length = words.iter().take_while(|it| it.span.start < first.span.start + marker.length).count();
        // "I," opens a sentence.
        Some((marker, length)).filter(|_| !words.get(1).is_some_and(|it| it.is(",")))
    }

    fn text(&mut self, mut words: Phrase<'a>, line: usize) {
        let opens_line = self.pieces.last().is_none_or(|last| last.line != line);
        let mut number = self.number(words).filter(|_| opens_line);
        while !words.is_blank() {
            let start = number.as_ref().map_or(0, |it| it.1);
            let sentence =
                sentences(self.cx, &words[start..]).first().map_or(words.len() - start, |it| it.len());
            let end = start + sentence;
            let end = inner_end(self.cx, self.layout, &words[..end], start).unwrap_or(end);
            self.push(&words[..end], number.take(), line, Role::Text);
            words = &words[end..];
        }
    }

    fn print(&mut self, print: &Print<'a>) {
        let (cx, line) = (self.cx, print.line);
        if cx.words[Cue::Placeholder].whole(print.words).is_some()
            && unboxed(cx, print.words).len() == 1
            && !print.words.iter().any(is_box)
        {
            self.room();
            return self.push(print.words, None, line, Role::Example);
        }
        let parts =
            if print.words.iter().any(is_box) { boxed(cx, print.words) } else { unboxed(cx, print.words) };
        for (part, is_choice) in parts {
            for (index, words) in part.split(is_leader).enumerate() {
                if index > 0 {
                    self.room();
                }
                match is_choice && (index == 0 || words.iter().any(is_box)) {
                    true => self.push(words, None, line, Role::Choice(labels::means(cx, words))),
                    false => self.text(words, line),
                }
            }
        }
        let ends_line =
            print.words.last().map(|it| it.span) == self.layout.lines[line].words.last().map(|it| it.span);
        if print.is_followed || ends_line && self.layout.lines[line].before_space {
            self.room();
        }
    }
}

pub(super) fn cut<'a>(cx: &Context<'a>, layout: &Layout<'a>, prints: &[Print<'a>]) -> Vec<Piece<'a>> {
    let mut cutter = Cutter { cx, layout, pieces: Vec::new() };
    prints.iter().for_each(|print| cutter.print(print));
    cutter.pieces
}
