//! Words from a document, any stretch of which can be traced back to its place.

use std::ops::Range;

use affiant_core::{SourceText, Span};

/// Words with single spaces between them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    /// The words.
    pub string: String,
    /// For each byte of `string`, its offset in the document. A space has none.
    origins: Vec<Option<usize>>,
}

impl Text {
    /// The words of some spans.
    pub fn new(source: &SourceText, spans: &[Span]) -> Self {
        let mut text = Self::default();
        for &span in spans {
            for word in source.slice(span).split_whitespace() {
                let start = word.as_ptr() as usize - source.text().as_ptr() as usize;
                text.push(word, (start..start + word.len()).map(Some));
            }
        }
        text
    }

    fn push(&mut self, words: &str, origins: impl Iterator<Item = Option<usize>>) {
        if !self.is_empty() && !words.is_empty() {
            self.string.push(' ');
            self.origins.push(None);
        }
        self.string.push_str(words);
        self.origins.extend(origins);
    }

    /// Texts one after another.
    pub fn join<'a>(texts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(&text.string, text.origins.iter().copied()));
        all
    }

    /// Whether it has no words.
    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    /// Its length in bytes.
    pub fn len(&self) -> usize {
        self.string.len()
    }

    /// How many of its words have a letter or a digit.
    pub fn word_count(&self) -> usize {
        self.string.split(' ').filter(|word| word.contains(char::is_alphanumeric)).count()
    }

    /// A stretch of it, without spaces or leaders at its ends.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let part = &self.string[range.clone()];
        let rest = part.trim_start_matches([' ', ':', '|', '·', '•', '…', '.']);
        let start = range.end - rest.len();
        let end = start + rest.trim_end_matches([' ', '|', '·', '•', ';', ',']).len();
        Self { string: self.string[start..end].to_owned(), origins: self.origins[start..end].to_vec() }
    }

    /// All of it from a byte on.
    pub fn after(&self, at: usize) -> Self {
        self.slice(at..self.len())
    }

    /// Where the byte at an offset stands in the document.
    pub fn origin(&self, at: usize) -> Option<usize> {
        *self.origins.get(at)?
    }

    /// The part that lies within a span of the document.
    pub fn within(&self, span: Span) -> Self {
        let is_in = |origin: &Option<usize>| origin.is_some_and(|it| span.range().contains(&it));
        let ends = self.origins.iter().position(is_in).zip(self.origins.iter().rposition(is_in));
        ends.map_or_else(Self::default, |(first, last)| self.slice(first..last + 1))
    }

    /// Whether the two share any of the document.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.origins.iter().flatten().any(|origin| other.origins.contains(&Some(*origin)))
    }

    /// Its stretches of the document.
    pub fn spans(&self, source: &SourceText) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for &origin in self.origins.iter().flatten() {
            match spans.last_mut() {
                Some(last)
                    if last.end <= origin
                        && source.text().as_bytes()[last.end..origin].iter().all(u8::is_ascii_whitespace) =>
                {
                    last.end = origin + 1
                }
                _ => spans.push(Span::new(origin, origin + 1)),
            }
        }
        spans
    }
}
