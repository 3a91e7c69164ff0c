//! Finds a model's quotes in the text that it was sent.

use affiant_core::Span;
use unicode_normalization::UnicodeNormalization;

fn letters(c: char) -> impl Iterator<Item = char> {
    c.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// A text's letters and digits, without case or accents. Models rewrap lines and restyle punctuation.
pub fn fold(text: &str) -> String {
    text.chars().flat_map(letters).collect()
}

/// Some stretches of a text, ready to be searched.
pub struct Quotes<'a> {
    text: &'a str,
    spans: Vec<Span>,
    folded: String,
    /// For each byte of `folded`, where its character starts in `text`.
    origins: Vec<usize>,
}

impl<'a> Quotes<'a> {
    /// The spans are taken in the order in which they were sent.
    pub fn new(text: &'a str, spans: impl IntoIterator<Item = Span>) -> Self {
        let mut this =
            Self { text, spans: spans.into_iter().collect(), folded: String::new(), origins: Vec::new() };
        for span in &this.spans {
            for (at, c) in text[span.range()].char_indices() {
                this.folded.extend(letters(c));
                this.origins.resize(this.folded.len(), span.start + at);
            }
        }
        this
    }

    /// Every place where the quote stands as whole words, in order. "Nil" is not found in "Nile".
    pub fn find(&self, quote: &str) -> Vec<Span> {
        let wanted = fold(quote);
        if wanted.is_empty() {
            return self.find_marks(quote.trim());
        }
        let is_inside_word = |at: usize| {
            self.text[..at].ends_with(char::is_alphanumeric)
                && self.text[at..].starts_with(char::is_alphanumeric)
        };
        let place = |(at, _): (usize, &str)| {
            let (start, last) = (self.origins[at], self.origins[at + wanted.len() - 1]);
            let end = last + self.text[last..].chars().next()?.len_utf8();
            (start < end && !is_inside_word(start) && !is_inside_word(end)).then_some(Span::new(start, end))
        };
        self.folded.match_indices(&wanted).filter_map(place).collect()
    }

    /// A quote with no letters, such as a ticked box, must be there exactly.
    fn find_marks(&self, marks: &str) -> Vec<Span> {
        let within = |span: &Span| {
            let found = self.text[span.range()].match_indices(marks).filter(|_| !marks.is_empty());
            found.map(|(at, _)| Span::new(span.start + at, span.start + at + marks.len())).collect::<Vec<_>>()
        };
        self.spans.iter().flat_map(within).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(text: &'a str, quote: &str) -> Vec<&'a str> {
        Quotes::new(text, [Span::new(0, text.len())])
            .find(quote)
            .into_iter()
            .map(|span| &text[span.range()])
            .collect()
    }

    #[test]
    fn a_quote_is_found_however_it_is_wrapped_cased_or_punctuated() {
        assert_eq!(
            found("| O’Harrow\n  Café Ltd | £900 |", "o'harrow cafe ltd, 900"),
            ["O’Harrow\n  Café Ltd | £900"]
        );
        assert_eq!(found("Yes ☐ No ☒", "☒"), ["☒"]);
    }

    #[test]
    fn part_of_a_word_and_nothing_at_all_are_no_quote() {
        assert_eq!(found("Nile Cruises Ltd. Vanilla. Nil", "nil"), ["Nil"]);
        assert!(found("None", " ").is_empty());
    }

    #[test]
    fn what_was_not_sent_is_not_found() {
        assert!(Quotes::new("Shares None", [Span::new(0, 6)]).find("None").is_empty());
    }
}
