//! The headings of a form that has a profile of its own.

use affiant_layout::PhraseExt;

use super::candidate::Candidate;
use super::found::{Found, Opens};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::profile::keys::Cue;

/// A heading is one of the profile's, with its number if it has one.
pub(super) fn find<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    candidates: Vec<(usize, Candidate<'a>)>,
) -> Vec<Found<'a>> {
    let mut found: Vec<Found> = Vec::new();
    let mut next_section = 0;
    for (at, candidate) in candidates {
        let Some(line) = entries[at].line() else { continue };
        let printed = line.marker.as_ref().map(|marker| marker.number.as_str());
        let has_number = |section: usize| {
            cx.rules
                .sections
                .get(section)
                .and_then(|it| it.number.as_deref())
                .zip(printed)
                .map(|(number, printed)| number.ends_with(printed))
        };
        let stands_alone = matches!(entries[at], Entry::Line(_))
            && candidate.label.size() <= 12
            && line.text.last().is_some_and(|word| !word.is("."));
        let heads_table =
            matches!(entries.get(at + 1), Some(Entry::Record(_))) && matches!(entries[at], Entry::Line(_));
        // OCR may spoil the number or the words, so over a table either will do for the section that is due.
        let is_due = |section: usize| section == next_section && heads_table;
        let by_words =
            candidate.subject.as_ref().filter(|subject| subject.strong).map(|subject| subject.sections[0]);
        let by_words = by_words.filter(|&section| {
            has_number(section).unwrap_or(candidate.shape.is_marked() || stands_alone) || is_due(section)
        });
        let by_number = Some(next_section).filter(|&section| {
            is_due(section) && has_number(section) == Some(true) && cx.is_scanned(line.whole)
        });
        let opens = match by_words.or(by_number) {
            Some(section) => {
                next_section = section + 1;
                Opens::Known { sections: vec![section], sure: by_words.is_some() }
            }
            None if cx.rules.closes_at.any(line.whole) && matches!(entries[at], Entry::Line(_)) => {
                Opens::Closing
            }
            None if candidate.shape.is_marked()
                && cx.words[Cue::Closing].whole(candidate.label).is_some() =>
            {
                Opens::Closing
            }
            None => continue,
        };
        found.push(Found { at, candidate, opens });
    }
    found
}
