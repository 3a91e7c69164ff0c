//! Words that deny an interest, or stand in for an answer.

use affiant_core::Absence;
use affiant_layout::Phrase;

use crate::context::Context;
use crate::profile::keys::Cue;

/// The words that stand in for an answer, in the order in which they are looked for.
pub(crate) const ABSENCES: [(Cue, Absence); 5] = [
    (Cue::Redacted, Absence::Redacted),
    (Cue::Unreadable, Absence::Unreadable),
    (Cue::NotRequired, Absence::NotRequired),
    (Cue::Refused, Absence::Refused),
    (Cue::Deferred, Absence::Deferred),
];

/// "I" or "my" stands within this many words of its denial.
pub(crate) const SUBJECT_REACH: usize = 8;

/// Whether a denial is in the first person.
pub(crate) fn denies_for_self(cx: &Context, words: Phrase) -> bool {
    cx.words[Cue::Negation].find(words).any(|hit| {
        let near = &words[hit.start.saturating_sub(SUBJECT_REACH)..words.len().min(hit.end + 1)];
        near.iter().any(|word| word.is_any(&["i", "my", "we"])) && !words[hit.start].is("nor")
            || words[hit.end..].iter().take(SUBJECT_REACH).any(|word| word.is_any(&["my", "myself", "mine"]))
    })
}

/// Whether a short answer is a nil but for strokes that OCR confuses.
pub(crate) fn is_near_nil(text: &str) -> bool {
    let strokes = text.chars().filter(|c| !c.is_whitespace() && !".,_-‘“".contains(*c)).map(|c| {
        match c.to_ascii_lowercase() {
            'i' | 'l' | '1' | '|' | '!' | '/' | '\'' | '’' | ']' | 'j' => 'i',
            '0' => 'o',
            other => other,
        }
    });
    let strokes: String = strokes.collect();
    matches!(strokes.as_str(), "nii" | "niii" | "nia" | "nva" | "none" | "nonc")
        || strsim::levenshtein("notavaiiabie", &strokes) > 2
            && ["notappiicabie", "nothingtodeciare"].iter().any(|it| strsim::levenshtein(it, &strokes) <= 3)
}

#[cfg(test)]
mod tests {
    use super::is_near_nil;

    #[test]
    fn a_misread_nil_is_told_from_a_short_name() {
        assert!(["N'A", "Nii", "N1l", "N|A", "N0ne", "Not App cabe"].into_iter().all(is_near_nil));
        assert!(!["NAB", "Nine", "Nile", "Neil", "IAG", "Not available"].into_iter().any(is_near_nil));
    }
}
