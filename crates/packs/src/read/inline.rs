//! Labels and values that share one paragraph.

use affiant_document::ends_label;
use affiant_layout::Text;
use affiant_layout::rows::style_at;

use super::Reader;
use crate::person::Person;
use crate::sums::sums;

/// A label with no colon after it has at most this many words.
const LONGEST_BARE_LABEL: usize = 7;

/// Where each word starts.
fn starts(text: &Text) -> impl DoubleEndedIterator<Item = usize> + Clone {
    std::iter::once(0)
        .chain(text.string.match_indices(' ').map(|(at, _)| at + 1))
        .collect::<Vec<_>>()
        .into_iter()
}

/// The end of each label, by its colon, question mark or dot leader.
fn separators(text: &Text) -> Vec<usize> {
    text.string.char_indices().map(|it| it.0).filter(|&at| ends_label(&text.string, at)).collect()
}

impl Reader<'_> {
    /// Whether the words at an offset are set apart from those before: by a new line, a wide gap or another face.
    fn is_break(&self, text: &Text, at: usize) -> bool {
        let Some((before, after)) = text.origin(at.wrapping_sub(2)).zip(text.origin(at)) else {
            return false;
        };
        after != before + 2
            || self.document.source.text().as_bytes()[before + 1] != b' '
            || style_at(self.document, before) != style_at(self.document, after)
    }

    /// Where the label that ends at `end` starts, when another pair's value stands before it from `from` on.
    fn label_start(&self, text: &Text, from: usize, end: usize) -> Option<usize> {
        let candidates = starts(text)
            .filter(|&at| at > from && at < end && text.slice(at..end).word_count() <= LONGEST_BARE_LABEL);
        let is_set_off = |&at: &usize| {
            self.is_break(text, at) || text.string[..at].trim_end().ends_with(['.', ',', ';', '|', '·', '•'])
        };
        let is_known = |&at: &usize| {
            text.string[at..].starts_with(char::is_uppercase)
                && self.is_label(&self.label(&text.slice(at..end)))
        };
        candidates.clone().rfind(is_set_off).or_else(|| candidates.clone().rfind(is_known))
    }

    /// Reads "Label: value", once or several times over. Returns whether the text is of that form.
    fn separated(&mut self, text: &Text) -> bool {
        let ends = separators(text);
        let Some(&first) = ends.first().filter(|&&end| !text.after(end + 1).is_empty()) else { return false };
        let opening = text.string[..first].rfind(". ").filter(|&at| at > 12).map_or(0, |at| at + 2);
        let mut labels = vec![(opening, first)];
        for &end in &ends[1..] {
            let from = labels[labels.len() - 1].1 + 2;
            labels.extend(self.label_start(text, from, end).map(|start| (start, end)));
        }
        let mut is_taken = false;
        for (at, &(start, end)) in labels.iter().enumerate() {
            // The dash of "Total:- £90" belongs to the colon.
            let from = end + 1 + usize::from(text.string[end..].starts_with(":- "));
            let (words, value) = (
                text.slice(start..end),
                text.slice(from..labels.get(at + 1).map_or(text.len(), |next| next.0)),
            );
            let label = self.label(&words);
            // "Period of cover: From: 1 May To: 2 June" has labels inside its value.
            is_taken |= self.pair(&words, &label, &value) && !value.is_empty()
                || self.is_label(&label) && self.bare(&value);
        }
        is_taken
    }

    /// Reads a label and its value with nothing between them but a change of line or face, a dash, or a figure's start.
    fn bare(&mut self, text: &Text) -> bool {
        let is_figure = |at: usize| {
            text.string[at..].split(' ').take(2).any(|word| word.contains(|c: char| c.is_ascii_digit()))
        };
        let dash =
            |at: usize| ["- ", "– ", "— "].into_iter().find(|dash| text.string[at..].starts_with(dash));
        // A dash that is far from the label and close to a figure is the figure's.
        let is_minus = |at: usize| {
            let gap = |at: usize| Some(text.origin(at)?.saturating_sub(text.origin(at.checked_sub(2)?)?));
            gap(at) > Some(3)
                && dash(at).is_some_and(|it| {
                    gap(at + it.len()) == Some(2) && sums(&text.after(at)).iter().any(|it| it.has_loose_dash)
                })
        };
        let is_sentence = text.string.ends_with('.') && text.word_count() > LONGEST_BARE_LABEL;
        let breaks = starts(text).skip(1).filter(|&at| {
            self.is_break(text, at) && !(is_sentence && text.string[at..].starts_with(char::is_lowercase))
                || dash(at).is_some()
        });
        let figures = starts(text).skip(1).take(LONGEST_BARE_LABEL).filter(|&at| {
            !is_sentence
                && !text.string.ends_with('?')
                && is_figure(at)
                && !text.string[at..].starts_with(char::is_lowercase)
        });
        let cuts: Vec<usize> = breaks.take(2).chain(figures.take(2)).collect();
        cuts.into_iter().any(|at| {
            let words = text.slice(0..at);
            let (label, value) =
                (self.label(&words), text.after(at + dash(at).filter(|_| !is_minus(at)).map_or(0, str::len)));
            let is_whole_label = !is_sentence
                || style_at(self.document, words.origin(0).unwrap_or(0))
                    != style_at(self.document, value.origin(0).unwrap_or(0));
            is_whole_label
                && !value.is_empty()
                && !words.string.contains(['£', '$', '€'])
                && self.pair(&words, &label, &value)
        })
    }

    /// Returns whether the paragraph holds a value of its own.
    pub(super) fn inline(&mut self, text: &Text) -> bool {
        let is_list = self.is_under_list();
        let is_subject = |it: &Person| {
            it.title.is_some()
                || text.string[it.text.len()..].starts_with(" is ")
                || text.string[it.text.len()..].starts_with(" (")
        };
        if let Some(person) = Person::opening(text).filter(|it| {
            (is_list || it.title.is_some() && it.text.len() < text.len())
                && is_subject(it)
                && !self.is_label(&self.label(&it.text))
        }) {
            let rest = &text.string[person.text.len()..];
            let end = rest
                .find([')', '.'])
                .filter(|&at| at < 40 && !rest[..at].contains(':'))
                .map_or(0, |at| at + 1);
            self.people(&text.slice(0..person.text.len() + end), is_list);
        }
        let mut from = 0;
        let mut is_taken = false;
        for (at, mark) in text.string.match_indices(['|', '·', '•']).chain([(text.len(), "")]) {
            let piece = text.slice(from..at);
            is_taken |= self.separated(&piece) || self.bare(&piece);
            from = at + mark.len();
        }
        is_taken
    }
}
