//! Words from a document, any stretch of which can be traced back to its place.

use std::ops::Range;

use affiant_core::{SourceText, Span};

/// Words with single spaces between them.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Text {
    pub(crate) string: String,
    /// For each byte of `string`, its offset in the document. A space has none.
    origins: Vec<Option<usize>>,
}

/// Lower-case letters and digits, with one space for whatever is between them.
pub(crate) fn words(text: &str) -> String {
    let spelled = text.replace('&', " and ");
    let words = spelled.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(affiant_grounding::fold).collect::<Vec<_>>().join(" ")
}

impl Text {
    pub(crate) fn new(source: &SourceText, spans: &[Span]) -> Self {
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

    pub(crate) fn join<'a>(texts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(&text.string, text.origins.iter().copied()));
        all
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.string.len()
    }

    pub(crate) fn word_count(&self) -> usize {
        self.string.split(' ').filter(|word| word.contains(char::is_alphanumeric)).count()
    }

    /// A stretch of it, without spaces or leaders at its ends.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let part = &self.string[range.clone()];
        let rest = part.trim_start_matches([' ', ':', '|', '·', '•', '…', '.']);
        let start = range.end - rest.len();
        let end = start + rest.trim_end_matches([' ', '|', '·', '•', ';', ',']).len();
        Self { string: self.string[start..end].to_owned(), origins: self.origins[start..end].to_vec() }
    }

    pub(crate) fn after(&self, at: usize) -> Self {
        self.slice(at..self.len())
    }

    /// Where the byte at an offset stands in the document.
    pub(crate) fn origin(&self, at: usize) -> Option<usize> {
        *self.origins.get(at)?
    }

    /// The part that lies within a span of the document.
    pub(crate) fn within(&self, span: Span) -> Self {
        let is_in = |origin: &Option<usize>| origin.is_some_and(|it| span.range().contains(&it));
        let ends = self.origins.iter().position(is_in).zip(self.origins.iter().rposition(is_in));
        ends.map_or_else(Self::default, |(first, last)| self.slice(first..last + 1))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.origins.iter().flatten().any(|origin| other.origins.contains(&Some(*origin)))
    }

    /// Its stretches of the document.
    pub(crate) fn spans(&self, source: &SourceText) -> Vec<Span> {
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
