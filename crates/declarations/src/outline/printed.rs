//! The headings of an unknown form, from its numbering and typography alone.

use affiant_document::{Kind, Numbering};
use affiant_layout::{Phrase, PhraseExt, Token};

use super::candidate::{Candidate, Shape, heads_answer};
use super::found::{Found, Opens};
use super::numbering::{Numbered, best_run, is_first};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::entries::line::{EntryLine, Origin};
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::voice::is_guidance;
use crate::profile::keys::{Column, Cue};

struct UnknownForm<'a, 'c> {
    cx: &'c Context<'a>,
    entries: &'c [Entry<'a>],
    /// For each entry, whether it is a place for an answer or plainly is one.
    answers: Vec<bool>,
}

/// A heading: its place among the entries, and its number with its parent's.
type ChosenHeading = (usize, Option<String>, HeadingRole);

#[derive(Clone, Copy, PartialEq)]
enum HeadingRole {
    Section,
    /// It stands over sub-parts, which are the sections.
    Parent,
}

pub(super) fn find<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    candidates: Vec<(usize, Candidate<'a>)>,
) -> Vec<Found<'a>> {
    let form =
        UnknownForm { cx, entries, answers: entries.iter().map(|entry| is_answer(cx, entry)).collect() };
    let mut chosen = form.numbered(&candidates);
    if chosen.len() < 3 {
        chosen = Some(form.unnumbered(&candidates)).filter(|it| it.len() > chosen.len()).unwrap_or(chosen);
    }
    let (first, last) =
        (chosen.first().map_or(usize::MAX, |it| it.0), chosen.last().map_or(usize::MAX, |it| it.0));
    let level = |at: usize| {
        entries[at]
            .line()
            .and_then(|line| if let Kind::Heading(level) = line.kind { Some(level) } else { None })
    };
    let top = chosen.iter().filter_map(|it| level(it.0)).min();
    let found = candidates.into_iter().filter_map(|(at, candidate)| {
        let label = cx.unbracketed(candidate.label);
        let own = chosen.iter().find(|it| it.0 == at);
        let stands_out = own.is_some() || candidate.shape.is_marked();
        let is_peer = level(at).zip(top).is_some_and(|(level, top)| level <= top)
            && !form.answers[at]
            && !has_body_name(cx, label)
            && cx.words.columns.whole(label) != Some(Column::Answer)
            && cx.words[Cue::Deferred].first(label).is_none();
        let is_before_heading = chosen.iter().any(|it| it.0 == at + 1);
        let opens = match own {
            _ if cx.words[Cue::Closing].whole(label).is_some() && (own.is_some() || at > last) => {
                Opens::Closing
            }
            _ if at > first && heads_answer(cx, &candidate, entries.get(at + 1)) => return None,
            _ if stands_out && cx.words[Cue::Preamble].whole(label).is_some() => Opens::Particulars,
            Some((_, number, role)) => {
                Opens::Printed { number: number.clone(), is_parent: *role == HeadingRole::Parent }
            }
            // A heading as large as the sections' ends the one above it.
            None if at > first
                && (is_peer
                    || candidate.shape.is_marked()
                        && !form.answers[at]
                        && is_before_heading
                        && candidate.shape.is_numbered()
                        && level(at).is_some())
                && (is_before_heading || at > last + 1) =>
            {
                Opens::Closing
            }
            None => return None,
        };
        Some(Found { at, candidate, opens })
    });
    found.collect()
}

fn has_body_name<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    collapse(cx, words).iter().filter_map(Token::name_words).any(|name| names::has_legal_form(cx, name))
}

fn is_answer<'a>(cx: &Context<'a>, entry: &Entry<'a>) -> bool {
    let is_reply = |words: Phrase<'a>| {
        words.size() <= 5
            && (cx.words[Cue::Nil].whole(words).is_some() || cx.words[Cue::Yes].whole(words).is_some())
    };
    match entry {
        Entry::Record(record) => record.alone.as_ref().is_none_or(|line| line.marker.is_none()),
        Entry::Line(line) => {
            line.whole.iter().any(Token::is_tick) || is_reply(line.value) || line.origin == Origin::Row
        }
    }
}

impl<'a> UnknownForm<'a, '_> {
    fn line(&self, at: usize) -> &EntryLine<'a> {
        self.entries[at].line().expect("candidates are lines")
    }

    /// Whether anything that could be an answer stands between a line and the next numbered one.
    fn is_answered(&self, at: usize, end: usize) -> bool {
        let is_written = |it: usize| {
            self.entries[it].line().is_some_and(|line| {
                !is_guidance(self.cx, line.text)
                    && line.text.size() < 30
                    && (line.text.has("i") || has_body_name(self.cx, line.text))
            })
        };
        self.answers[at..end].contains(&true) || (at + 1..end).any(is_written)
    }

    fn numbered(&self, candidates: &[(usize, Candidate<'a>)]) -> Vec<ChosenHeading> {
        let cx = self.cx;
        let marked: Vec<&(usize, Candidate)> = candidates
            .iter()
            .filter(|(at, it)| self.line(*at).marker.is_some() && !it.label.is_blank())
            .collect();
        let end_of = |index: usize| marked.get(index + 1).map_or(self.entries.len(), |next| next.0);
        let weigh = |(index, (at, candidate)): (usize, &&(usize, Candidate<'a>))| {
            let line = self.line(*at);
            let is_set_apart = matches!(line.kind, Kind::Heading(_))
                || candidate.shape.is_emphasised()
                || cx.style(&line.text[..line.text.len().min(1)]).contains(affiant_document::Style::BOLD);
            let is_item = has_body_name(cx, candidate.label) || cx.words[Cue::Nil].whole(line.text).is_some();
            let weight = 1
                + 3 * i32::from(is_set_apart)
                + 2 * i32::from(self.is_answered(*at, end_of(index)))
                + i32::from(line.is_question())
                + i32::from(cx.words[Cue::InterestSubject].any(candidate.label))
                - 3 * i32::from(is_item);
            Numbered { at: *at, marker: line.marker.as_ref().expect("only marked lines are here"), weight }
        };
        let lines: Vec<Numbered> = marked.iter().enumerate().map(weigh).collect();
        let parts = |from: usize, to: usize| self.sub_parts(&lines, from, to);
        let (run, _) = best_run(&lines, &|from, to| parts(from, to).1);
        let mut chosen = Vec::new();
        for (place, &index) in run.iter().enumerate() {
            let (subs, _) = parts(index, run.get(place + 1).copied().unwrap_or(lines.len()));
            let number = &lines[index].marker.number;
            // "4" followed by "4a" in one run is their parent too.
            let is_parent = !subs.is_empty()
                || run.get(place + 1).is_some_and(|&next| {
                    let part = lines[next].marker.number.strip_prefix(number.as_str());
                    matches!(part, Some("a" | "1"))
                });
            chosen.push((
                lines[index].at,
                Some(number.clone()),
                if is_parent { HeadingRole::Parent } else { HeadingRole::Section },
            ));
            for sub in subs.into_iter().map(|it| &lines[it]) {
                let repeats_parent = sub.marker.number.starts_with(number.as_str())
                    && matches!(sub.marker.numbering, Numbering::Dotted | Numbering::Arabic)
                    && sub.marker.number.len() > number.len();
                chosen.push((
                    sub.at,
                    Some(format!("{}{}", if repeats_parent { "" } else { number }, sub.marker.number)),
                    HeadingRole::Section,
                ));
            }
        }
        chosen
    }

    /// The sub-parts of the heading `lines[from]`, before `lines[to]`, and their score. A lettered list in the
    /// instructions is none, because nothing can be answered between its points.
    fn sub_parts(&self, lines: &[Numbered], from: usize, to: usize) -> (Vec<usize>, i32) {
        /// No section has more sub-parts and listed points than this.
        const MOST: usize = 40;
        let inner = &lines[from + 1..to.min(from + 1 + MOST)];
        if inner.len() < 2 {
            return (Vec::new(), 0);
        }
        let (run, score) = best_run(inner, &|_, _| 0);
        let is_own_scheme = |line: &Numbered| {
            (line.marker.numbering, line.marker.word, line.marker.closer)
                == (lines[from].marker.numbering, lines[from].marker.word, lines[from].marker.closer)
                && !line.marker.number.starts_with(&lines[from].marker.number)
        };
        let is_asked = |pair: &[usize]| {
            self.is_answered(inner[pair[0]].at, inner[pair[1]].at)
                || inner[pair[0]].weight >= 4
                || self.line(inner[pair[0]].at).is_question()
                || inner[pair[1]].at > inner[pair[0]].at + 1 && inner[pair[0]].weight > 0
        };
        let asked = run.windows(2).filter(|pair| is_asked(pair)).count();
        let starts_run = run.first().is_some_and(|&first| {
            is_first(inner[first].marker) && !is_own_scheme(&inner[first]) && inner[first].weight > 0
        });
        // Once the section's own answer has been given, a new run is something else, such as closing notes.
        let is_after_answer = run.first().is_some_and(|&first| {
            (lines[from].at + 1..inner[first].at).any(|at| {
                matches!(self.entries[at], Entry::Record(_))
                    || self.answers[at] && !self.line(at).whole.iter().any(Token::is_tick)
            })
        });
        if run.len() < 2 || !starts_run || asked * 2 < run.len() - 1 || is_after_answer {
            return (Vec::new(), 0);
        }
        (run.into_iter().map(|it| it + from + 1).collect(), score - 1)
    }

    /// The lines of the shape that most often stands over an answer.
    fn unnumbered(&self, candidates: &[(usize, Candidate<'a>)]) -> Vec<ChosenHeading> {
        let cx = self.cx;
        let could_head = |(at, it): &&(usize, Candidate<'a>)| {
            let line = self.line(*at);
            let is_set_apart = it.shape.is_marked()
                || line.is_question()
                || line.origin == Origin::Row
                || (it.shape.is_labelled() && cx.words[Cue::InterestSubject].any(it.label));
            is_set_apart
                && line.field(cx).is_none()
                && cx.words[Cue::Nil].whole(it.label).is_none()
                && (*at > 2 || !cx.words[Cue::Title].any(it.label))
                && !has_body_name(cx, it.label)
                && !it.label.is_blank()
        };
        let members =
            |shape: Shape| candidates.iter().filter(could_head).filter(move |(_, it)| it.shape == shape);
        let mut shapes: Vec<Shape> = Vec::new();
        for (_, it) in candidates.iter().filter(could_head) {
            shapes.extend(Some(it.shape).filter(|shape| !shapes.contains(shape)));
        }
        let best = shapes.into_iter().rev().max_by_key(|&shape| {
            members(shape).filter(|(_, it)| cx.words[Cue::InterestSubject].any(it.label)).count()
        });
        let heads = best
            .into_iter()
            .flat_map(members)
            .skip_while(|(_, it)| !cx.words[Cue::InterestSubject].any(it.label));
        heads.map(|(at, _)| (*at, None, HeadingRole::Section)).collect()
    }
}
