//! Headings that are set unlike the form's own and name nothing known, such as one that the declarant added.

use affiant_document::Kind;
use affiant_layout::{Phrase, PhraseExt};

use super::candidate::Candidate;
use super::found::{Found, Opens};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::entries::line::Origin;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::profile::keys::Cue;

const LONGEST_HEADING: usize = 6;

/// Whether a line opens a subject of its own, so that what follows is no part of the section above.
pub(super) fn is_stray_heading<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    found: &[Found<'a>],
    at: usize,
    candidate: &Candidate<'a>,
) -> bool {
    let (Some(line), Some(last), Some(next)) = (entries[at].line(), found.last(), entries.get(at + 1)) else {
        return false;
    };
    let (label, shape) = (candidate.label, candidate.shape);
    let stands_alone = line.origin == Origin::Paragraph
        && line.kind != Kind::Item
        && !shape.is_numbered()
        && candidate.rest.is_blank()
        && label.size() <= LONGEST_HEADING
        && (line.after_gap || matches!(line.kind, Kind::Heading(_)))
        && (last.at + 1 < at || !last.candidate.rest.is_blank());
    // Under an answer that is the declarant's own, such a line is more often a sub-heading.
    let ends_section = || match &last.opens {
        Opens::Known { sections, .. } => {
            Some(sections[0]) == cx.rules.family()
                || cx.words[Cue::Nil].whole(entries[at - 1].words(cx)).is_some()
        }
        opens => matches!(opens, Opens::Extra { .. }),
    };
    if !stands_alone || !ends_section() {
        return false;
    }
    let below = collapse(cx, next.words(cx));
    let has_body =
        |words: Phrase<'a>| words.iter().filter_map(|it| it.name_words()).any(|it| names::is_strong(cx, it));
    let is_plain = label.iter().all(|it| cx.is_everyday(it));
    let is_set_as_one = shape.is_marked() || shape.is_labelled() || is_plain || label.size() == 1;
    // A relative's name, or a company's, may head the lines that are about it.
    let is_name = has_body(collapse(cx, label))
        || !is_plain
            && label.size() > 1
            && is_name_alone(cx, label)
            && !label[label.len() - 1].text.ends_with(['s', 'S']);
    let is_answer = cx.words.holders.any(label)
        || cx.words.columns.whole(label).is_some()
        || [Cue::Yes, Cue::Nil, Cue::SignOff].iter().any(|&cue| cx.words[cue].whole(label).is_some());
    let is_about_relative =
        cx.words.holders.any(below) || below.iter().any(|it| it.is_any(&["he", "she", "his", "her"]));
    is_set_as_one && !is_name && !is_answer && !is_about_relative && has_body(below)
}
