//! Decides which of the candidates are the form's headings, and which section each opens.

use affiant_document::Kind;
use affiant_layout::{Phrase, PhraseExt};

use super::candidate::{Candidate, Shape, candidate, heads_answer};
use super::found::{Found, Opens};
use super::stray::is_stray_heading;
use super::{named, printed};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::entries::line::{EntryLine, Origin};
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue, Field};
use crate::wording::{Listed, Wording};

/// No entry before `first` is a heading.
pub(super) fn find<'a>(cx: &Context<'a>, entries: &[Entry<'a>], first: usize) -> Vec<Found<'a>> {
    let mut candidates: Vec<(usize, Candidate)> = entries
        .iter()
        .enumerate()
        .skip(first)
        .filter_map(|(at, entry)| Some((at, candidate(cx, entry.line()?)?)))
        .collect();
    let signs_off = |entry: &Entry<'a>| {
        entry.line().is_some_and(|line| cx.words[Cue::SignOff].whole(line.text).is_some())
    };
    let end = entries
        .iter()
        .rposition(signs_off)
        .filter(|&at| first > 0 && at + 8 > entries.len())
        .unwrap_or(entries.len());
    candidates.retain(|(at, _)| *at < end);
    if !cx.rules.moves_items() {
        return if cx.rules.own_headings {
            printed::find(cx, entries, candidates)
        } else {
            named::find(cx, entries, candidates)
        };
    }
    let candidates = without_titles(cx, entries, candidates);
    let (mut candidates, unlikely): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|(_, it)| !it.unlikely);
    let usual = usual_shape(cx, &candidates);
    for (at, it) in unlikely {
        let section = |it: &Candidate| {
            it.subject
                .as_ref()
                .filter(|subject| subject.strong && Some(it.shape) == usual)
                .map(|subject| subject.sections[0])
        };
        let fills_gap = section(&it)
            .is_some_and(|wanted| candidates.iter().all(|(_, other)| section(other) != Some(wanted)));
        let names_person = is_name_alone(cx, it.rest);
        if fills_gap
            && !names_person
            && (it.shape.is_marked()
                || entries[at].line().is_some_and(|line| line.after_gap || line.origin == Origin::Row))
        {
            candidates.insert(candidates.partition_point(|(other, _)| *other < at), (at, it));
        }
    }
    let is_usual = |it: &Candidate| Some(it.shape) == usual;
    let covered: Vec<usize> = candidates
        .iter()
        .filter(|(_, it)| is_usual(it))
        .filter_map(|(_, it)| it.subject.as_ref())
        .flat_map(|it| it.sections.clone())
        .collect();
    let (mut found, mut strays) = (Vec::<Found>::new(), Vec::new());
    for (at, candidate) in candidates {
        let line = entries[at].line().expect("candidates are lines");
        let main = cx.unbracketed(candidate.label);
        let current = found.last().and_then(|last| match &last.opens {
            Opens::Known { sections, .. } => Some(sections.as_slice()),
            _ => None,
        });
        let is_seen = |section: usize| {
            found
                .iter()
                .any(|it| matches!(&it.opens, Opens::Known { sections, .. } if sections.contains(&section)))
        };
        let stands_out = is_usual(&candidate)
            || candidate.shape.is_marked()
            || (candidate.rest.is_empty() && line.after_gap);
        let is_further = cx.words[Cue::FurtherSection].first(main).is_some_and(|hit| {
            hit.start <= 2 || main.has("?") || main[hit.start - 1].is_any(&["and", ",", "any"])
        });
        let opens = match &candidate.subject {
            _ if cx.words[Cue::Closing].whole(main).is_some() && stands_out => Opens::Closing,
            _ if line.origin == Origin::SectionCell && cx.words[Cue::Boilerplate].any(main) => Opens::Closing,
            _ if is_details(cx, entries, &found, at) => Opens::Closing,
            _ if found
                .last()
                .is_some_and(|last| !matches!(last.opens, Opens::Particulars | Opens::Closing))
                && heads_answer(cx, &candidate, entries.get(at + 1)) =>
            {
                continue;
            }
            _ if cx.words[Cue::Preamble].whole(main).is_some() => Opens::Particulars,
            Some(subject) if subject.strong || (is_usual(&candidate) && !is_further) => {
                let section = subject.sections[0];
                let is_marked = candidate.shape.is_marked() || candidate.shape.is_labelled();
                let is_under_family = current.is_some_and(|it| Some(it[0]) == cx.rules.family())
                    && is_seen(section)
                    && line.origin != Origin::SectionCell;
                let repeats = current.is_some_and(|it| it.contains(&section));
                let is_heading = match is_usual(&candidate) {
                    true => {
                        is_marked
                            || line.after_gap
                                && (!repeats
                                    || found.last().is_some_and(|last| last.at + 1 < at)
                                        && candidate.label.size() <= 3)
                            || (!repeats && subject.strong)
                    }
                    false => {
                        !covered.contains(&section)
                            && !is_seen(section)
                            && line.kind != Kind::Item
                            && (is_marked || main.size() <= 5)
                            || (usual.is_none() && is_marked && !is_seen(section))
                    }
                };
                if !is_heading && line.origin != Origin::SectionCell {
                    continue;
                }
                let sections = if is_under_family {
                    current.unwrap_or_default().to_vec()
                } else {
                    subject.sections.clone()
                };
                Opens::Known { sections, sure: subject.strong || is_under_family }
            }
            _ if is_further
                && usual.is_some()
                && (stands_out || candidate.shape.is_labelled())
                && (is_usual(&candidate) || main.size() <= 5) =>
            {
                Opens::Extra { familiar: true }
            }
            _ if is_usual(&candidate) && is_unfamiliar_heading(cx, entries, &found, at, &candidate) => {
                Opens::Extra { familiar: false }
            }
            // In a table of questions and answers, any other row ends the answer above it.
            _ if is_usual(&candidate)
                && line.origin == Origin::Row
                && current.is_some_and(|it| Some(it[0]) == cx.rules.family())
                && is_courtesy(cx, main) =>
            {
                Opens::Closing
            }
            _ if usual.is_some()
                && !is_usual(&candidate)
                && !is_courtesy(cx, main)
                && is_stray_heading(cx, entries, &found, at, &candidate) =>
            {
                strays.push(at);
                Opens::Extra { familiar: false }
            }
            _ => continue,
        };
        found.push(Found { at, candidate, opens });
    }
    settle_unfamiliar(cx, entries, &mut found, &strays);
    drop_shared(&mut found);
    found
}

/// Whether a line asks for the details of the ticks above it, which stand in a block with no room between them.
fn is_details<'a>(cx: &Context<'a>, entries: &[Entry<'a>], found: &[Found<'a>], at: usize) -> bool {
    let asks = |line: &EntryLine<'a>| {
        [Cue::DetailsOfYes, Cue::FollowUp]
            .iter()
            .any(|&cue| cx.words[cue].any(line.label.unwrap_or(line.text)))
    };
    let is_next = |one: usize, other: usize| {
        other <= one + 2 && entries[one + 1..other].iter().all(|it| matches!(it, Entry::Record(_)))
    };
    found.len() > 2
        && found.windows(2).rev().take(2).all(|it| is_next(it[0].at, it[1].at))
        && is_next(found[found.len() - 1].at, at)
        && entries[at].line().is_some_and(asks)
}

/// Drops the form's own title and letterhead, which may well mention directors or investments.
fn without_titles<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    mut candidates: Vec<(usize, Candidate<'a>)>,
) -> Vec<(usize, Candidate<'a>)> {
    let names_declarant =
        |entry: &Entry<'a>| {
            entry.line().and_then(|line| line.field(cx)).is_some_and(|(field, _)| {
                matches!(field, Field::Declarant | Field::Sender | Field::FamilyName)
            }) || entry.line().is_some_and(|line| {
                line.label.is_some_and(|label| subject(cx, label).is_none())
                    && line.column(cx).is_none()
                    && is_name_alone(cx, line.value)
            })
        };
    let topical = |range: std::ops::Range<usize>| {
        candidates
            .iter()
            .filter(|(at, it)| {
                range.contains(at) && it.subject.as_ref().is_some_and(|subject| subject.strong)
            })
            .count()
    };
    let dates_form = |entry: &Entry<'a>| {
        matches!(entry.line().and_then(|line| line.field(cx)), Some((Field::DeclaredOn | Field::Date, _)))
    };
    let dated = entries
        .iter()
        .take(12)
        .position(dates_form)
        .filter(|&at| topical(0..at) <= 3 && topical(at..entries.len()) >= 4);
    let head = entries
        .iter()
        .take(12)
        .position(names_declarant)
        .filter(|&at| topical(0..at) <= 2 && topical(at..entries.len()) >= topical(0..at))
        .max(dated)
        .unwrap_or(0);
    candidates.retain(|(at, it)| {
        let is_answered =
            !it.rest.is_blank() && it.shape.is_labelled() && cx.words[Cue::Nil].whole(it.rest).is_some();
        let says_form = it.label.iter().chain(it.rest).any(|word| word.is_in(Wording::FormWord));
        let is_letterhead = collapse(cx, it.label)
            .iter()
            .any(|word| word.name_words().is_some_and(|name| names::is_strong(cx, name)));
        let is_title = *at < head || (*at < 3 && (says_form || is_letterhead) && !it.label.has("?"));
        !is_title
            || it.shape.is_numbered()
            || is_answered
            || entries[*at].line().is_some_and(|line| line.origin == Origin::SectionCell)
    });
    candidates
}

/// The shape that opens the most different sections.
fn usual_shape(cx: &Context, candidates: &[(usize, Candidate)]) -> Option<Shape> {
    let mut tallies: Vec<(Shape, Vec<usize>)> = Vec::new();
    for (_, candidate) in candidates {
        let Some(subject) = &candidate.subject else { continue };
        let at = tallies.iter().position(|(shape, _)| *shape == candidate.shape).unwrap_or_else(|| {
            tallies.push((candidate.shape, vec![0; cx.rules.sections.len()]));
            tallies.len() - 1
        });
        let score = &mut tallies[at].1[subject.sections[0]];
        *score = (*score).max(if subject.strong { 3 } else { 2 });
    }
    let scored = tallies.iter().rev().map(|(shape, scores)| {
        let members = candidates.iter().filter(|(_, it)| it.shape == *shape).count();
        (*shape, scores.iter().sum::<usize>() + if shape.is_marked() { members.min(4) } else { 0 })
    });
    scored.max_by_key(|&(_, score)| score).filter(|&(_, score)| score >= 5).map(|(shape, _)| shape)
}

/// Whether the words are an undertaking, a notice or a sign-off.
fn is_courtesy(cx: &Context, label: Phrase) -> bool {
    [Cue::Boilerplate, Cue::OfficeUse, Cue::Guidance].iter().any(|&cue| cx.words[cue].any(label))
        || cx.words[Cue::SignOff].whole(label).is_some()
}

/// Whether a line in the usual shape, with no word that the profile knows, is a heading all the same.
fn is_unfamiliar_heading<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    found: &[Found<'a>],
    at: usize,
    candidate: &Candidate<'a>,
) -> bool {
    let line = entries[at].line().expect("candidates are lines");
    let (shape, label) = (candidate.shape, candidate.label);

    let is_answer = cx.words[Cue::Yes].whole(label).is_some()
        || cx.words.holders.whole(label).is_some()
        || cx.words[Cue::Instruction].opening(label).is_some_and(|_| !shape.is_numbered() || label.has("if"))
        || cx.words.columns.whole(label) == Some(Column::Answer);
    if is_courtesy(cx, label) || is_answer || line.origin == Origin::SectionCell {
        return line.origin == Origin::SectionCell;
    }
    // An interviewer's further question is about the answer before it.
    if line.marker.as_ref().is_some_and(|it| it.number == "q") {
        return false;
    }
    if let Some(marker) = &line.marker {
        // A list inside a section starts again from its first number.
        let earlier = |it: &&Found<'a>| it.candidate.shape == shape;
        let last = found.iter().rfind(earlier).and_then(|it| entries[it.at].line()?.marker.as_ref());
        let rank = |number: &str| number.parse::<u32>().ok();
        return last.is_none_or(|last| {
            rank(&marker.number)
                .zip(rank(&last.number))
                .map_or(marker.number != last.number, |(this, last)| this == last + 1)
        });
    }
    let follows_heading =
        found.last().is_some_and(|last| last.at + 1 == at && last.candidate.rest.is_blank());
    let named = collapse(cx, label);
    let is_name = named
        .iter()
        .any(|word| word.name_words().is_some_and(|name| names::is_strong(cx, name) || !shape.is_marked()));
    match shape.is_marked() {
        true => !is_name && (line.after_gap || !follows_heading),
        false if shape.is_labelled() => !is_name || line.origin == Origin::Row,
        false => !is_name && line.after_gap && !follows_heading && label.size() <= 7 && !found.is_empty(),
    }
}

/// Gives the sections that no heading names to the headings that name none: by what stands under them, and
/// then in order, if there are as many of the one as of the other.
fn settle_unfamiliar<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    found: &mut Vec<Found<'a>>,
    strays: &[usize],
) {
    let is_sure_of = |found: &[Found], section: usize| {
        found
            .iter()
            .any(|it| matches!(&it.opens, Opens::Known { sections, sure: true } if sections[0] == section))
    };
    let unclaimed = |found: &[Found]| -> Vec<usize> {
        let is_claimed = |section: &usize| {
            found
                .iter()
                .any(|it| matches!(&it.opens, Opens::Known { sections, .. } if sections[0] == *section))
        };
        (0..cx.rules.sections.len()).filter(|section| !is_claimed(section)).collect()
    };
    // A hint at a section that another heading has is no better than no word at all.
    for at in 0..found.len() {
        if let Opens::Known { sections, sure: false } = &found[at].opens {
            let is_taken =
                is_sure_of(found, sections[0]) || found[..at].iter().any(|it| it.opens == found[at].opens);
            if is_taken {
                found[at].opens = Opens::Extra { familiar: false };
            }
        }
    }
    let unknown = |found: &[Found]| {
        (0..found.len()).filter(|&at| found[at].opens == Opens::Extra { familiar: false }).collect::<Vec<_>>()
    };
    for at in unknown(found) {
        let end = found.get(at + 1).map_or(entries.len(), |next| next.at);
        let below =
            entries[found[at].at + 1..end].iter().filter_map(|entry| entry.line()).map(|line| line.text);
        let mut texts = std::iter::once(found[at].candidate.rest).chain(below).take(3);
        let told =
            texts.find_map(|words: Phrase<'a>| subject(cx, collapse(cx, words)).filter(|it| it.strong));
        if let Some(section) =
            told.map(|it| it.sections[0]).filter(|section| unclaimed(found).contains(section))
        {
            found[at].opens = Opens::Known { sections: vec![section], sure: false };
        }
    }
    let (mut unknown, unclaimed) = (unknown(found), unclaimed(found));
    let known: Vec<usize> =
        (0..found.len()).filter(|&at| matches!(found[at].opens, Opens::Known { .. })).collect();
    if unknown.len() > unclaimed.len() {
        // Keep those that stand where a missing section usually does.
        let place = |at: usize| {
            let before = known
                .iter()
                .rfind(|&&it| it < at)
                .and_then(|&it| section_of(&found[it]).map(|section| section + at - it));
            before.or_else(|| {
                known.iter().find(|&&it| it > at).and_then(|&it| section_of(&found[it])?.checked_sub(it - at))
            })
        };
        unknown.retain(|&at| place(at).is_some_and(|section| unclaimed.contains(&section)));
    }
    if unknown.len() == unclaimed.len() && !known.is_empty() {
        for (at, section) in unknown.into_iter().zip(unclaimed) {
            found[at].opens = Opens::Known { sections: vec![section], sure: false };
        }
    }
    // What is left is a heading only if it is set as one, and comes after the form has begun.
    let first = found
        .iter()
        .position(|it| matches!(it.opens, Opens::Known { .. }))
        .map_or(usize::MAX, |at| found[at].at);
    let last = found.iter().rposition(|it| matches!(it.opens, Opens::Known { .. })).unwrap_or(found.len());
    // An unfamiliar row or column after the last section is no part of that section's answer.
    for it in found.iter_mut().skip(last).filter(|it| it.opens == Opens::Extra { familiar: false }) {
        if entries[it.at].line().is_some_and(|line| line.origin == Origin::Row)
            && !it.candidate.label.has("?")
        {
            it.opens = Opens::Closing;
        }
    }
    found.retain(|it| {
        it.opens != Opens::Extra { familiar: false }
            || strays.contains(&it.at)
            || (it.at > first
                && (it.candidate.shape.is_marked()
                    || it.candidate.shape.is_labelled() && it.candidate.label.has("?")))
    });
}

fn section_of(found: &Found) -> Option<usize> {
    match &found.opens {
        Opens::Known { sections, .. } => Some(sections[0]),
        _ => None,
    }
}

/// A heading that mentions a second section does not answer for it where that section has its own.
fn drop_shared(found: &mut [Found]) {
    let own: Vec<usize> = found.iter().filter_map(section_of).collect();
    for it in found {
        if let Opens::Known { sections, .. } = &mut it.opens {
            let first = sections[0];
            sections.retain(|section| *section == first || !own.contains(section));
        }
    }
}
