//! A document's text together with where each part of it is printed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::bbox::BBox;
use crate::evidence::{Cited, Evidence};

/// A byte range of a text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The span from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The span as a range, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The length in bytes.
    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// Whether the span covers nothing.
    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether the two spans share a byte.
    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The span without the white space at its ends.
    pub fn trim(self, text: &str) -> Span {
        let slice = &text[self.range()];
        let start = self.start + (slice.len() - slice.trim_start().len());
        Span::new(start, start + slice.trim().len())
    }
}

/// Where one word is printed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The word in the text.
    pub span: Span,
    /// The page, from 1.
    pub page: u32,
    /// The word's box.
    pub bbox: BBox,
}

/// A box larger than this share of its page no longer shows a reader where to look.
const LARGEST_BOX: f32 = 0.12;
/// Offsets are counted from the nearest checkpoint, so citing stays linear in the text's length.
const CHECKPOINT: usize = 64;

#[derive(Debug, Clone, Copy, Default)]
struct Count {
    chars: usize,
    lines: usize,
}

impl Count {
    fn plus(self, bytes: &[u8]) -> Count {
        Count {
            chars: self.chars + bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count(),
            lines: self.lines + bytes.iter().filter(|&&byte| byte == b'\n').count(),
        }
    }
}

/// The text of one document, and the only thing that evidence can be cut from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SourceText {
    file: Arc<str>,
    text: String,
    places: Vec<Place>,
    locators: Vec<(Span, String)>,
    #[serde(skip)]
    checkpoints: OnceLock<Vec<Count>>,
}

impl SourceText {
    /// `places` and `locators` must each be in text order and must not overlap.
    pub fn new(text: String, places: Vec<Place>, locators: Vec<(Span, String)>) -> Self {
        Self { file: "".into(), text, places, locators, checkpoints: OnceLock::new() }
    }

    /// Sets the file name that evidence carries.
    pub fn set_file(&mut self, file: &str) {
        self.file = file.into();
    }

    /// The file name that evidence carries.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The printed words that a span touches; none for formats without pages.
    pub fn places(&self, span: Span) -> &[Place] {
        let first = self.places.partition_point(|place| place.span.end <= span.start);
        let last = self.places.partition_point(|place| place.span.start < span.end);
        &self.places[first..last.max(first)]
    }

    /// The named cells or paragraphs, in formats without pages.
    pub fn locators(&self) -> &[(Span, String)] {
        &self.locators
    }

    /// The number of Unicode scalar values before a byte offset.
    pub fn char_offset(&self, byte: usize) -> usize {
        self.count(byte).chars
    }

    /// Evidence for the spans, or `None` if they hold only white space.
    pub fn cite(&self, spans: impl IntoIterator<Item = Span>) -> Option<Cited> {
        let mut entries = Vec::new();
        for span in spans {
            let span = span.trim(&self.text);
            if !span.is_empty() {
                self.cut(span, &mut entries);
            }
        }
        Cited::new(entries)
    }

    /// Evidence for a passage as one entry, whose box is that of its words on its first page.
    pub fn cite_whole(&self, span: Span) -> Option<Evidence> {
        let span = Some(span.trim(&self.text)).filter(|span| !span.is_empty())?;
        let join = |all: Place, word: Place| {
            if word.page == all.page { Place { bbox: all.bbox.union(word.bbox), ..all } } else { all }
        };
        Some(self.entry(span, self.places(span).iter().copied().reduce(join)))
    }

    /// One entry per page, and several where a single box would cover too much of it.
    fn cut(&self, span: Span, entries: &mut Vec<Evidence>) {
        let mut words = self.places(span).iter();
        let Some(&(mut run)) = words.next() else {
            entries.push(self.entry(span, None));
            return;
        };
        run.span.start = span.start;
        for word in words {
            let joined = run.bbox.union(word.bbox);
            if word.page == run.page && joined.area() <= LARGEST_BOX {
                run = Place { span: Span::new(run.span.start, word.span.end), bbox: joined, ..run };
            } else {
                entries.push(self.entry(run.span, Some(run)));
                run = *word;
            }
        }
        entries.push(self.entry(Span::new(run.span.start, span.end), Some(run)));
    }

    fn entry(&self, span: Span, place: Option<Place>) -> Evidence {
        let quote = self.slice(span);
        let before = self.count(span.start);
        Evidence {
            file: self.file.clone(),
            quote: quote.to_owned(),
            start: before.chars,
            end: before.chars + quote.chars().count(),
            page: place.map(|place| place.page),
            bbox: place.map(|place| place.bbox.rounded()),
            locator: place.is_none().then(|| self.locator(span, before.lines)),
        }
    }

    fn locator(&self, span: Span, lines_before: usize) -> String {
        let at = self.locators.partition_point(|(named, _)| named.end <= span.start);
        match self.locators.get(at) {
            Some((named, name)) if named.overlaps(span) => name.clone(),
            _ => format!("line {}", lines_before + 1),
        }
    }

    fn count(&self, byte: usize) -> Count {
        let bytes = self.text.as_bytes();
        if byte < CHECKPOINT {
            return Count::default().plus(&bytes[..byte]);
        }
        let checkpoints = self.checkpoints.get_or_init(|| {
            let ends = bytes.chunks(CHECKPOINT).scan(Count::default(), |count, chunk| {
                *count = count.plus(chunk);
                Some(*count)
            });
            std::iter::once(Count::default()).chain(ends).collect()
        });
        let index = byte / CHECKPOINT;
        checkpoints[index].plus(&bytes[index * CHECKPOINT..byte])
    }
}

/// The line that a byte of a text is on, from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_scalar_values_past_a_checkpoint() {
        let text = format!("{}\nÉcluse SA", "é".repeat(900));
        let start = text.find('É').unwrap();
        let source = SourceText::new(text.clone(), vec![], vec![]);
        let cited = source.cite([Span::new(start - 1, text.len())]).unwrap();
        assert_eq!((cited[0].quote(), cited[0].start(), cited[0].end()), ("Écluse SA", 901, 910));
        assert_eq!(cited[0].locator(), Some("line 2"));
    }

    #[test]
    fn white_space_is_no_evidence() {
        assert!(SourceText::new("a  b".into(), vec![], vec![]).cite([Span::new(1, 3)]).is_none());
    }

    #[test]
    fn a_span_over_two_pages_gives_an_entry_for_each() {
        let word =
            |start, page| Place { span: Span::new(start, start + 2), page, bbox: BBox([0.1, 0.1, 0.2, 0.2]) };
        let source = SourceText::new("aa bb cc".into(), vec![word(0, 1), word(3, 1), word(6, 2)], vec![]);
        let cited = source.cite([Span::new(0, 8)]).unwrap();
        let got: Vec<_> = cited.iter().map(|entry| (entry.quote(), entry.page())).collect();
        assert_eq!(got, [("aa bb", Some(1)), ("cc", Some(2))]);
    }
}
