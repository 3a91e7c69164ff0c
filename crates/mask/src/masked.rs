//! A pack's documents with their personal details replaced.

use std::fmt;

use affiant_core::Span;
use affiant_document::Document;

use crate::kind::Kind;
use crate::tokens::Tokens;

/// One hidden value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaskedSpan {
    /// Its bytes in the document's text.
    pub span: Span,
    /// What it is.
    pub kind: Kind,
    /// What stands for it, brackets included.
    pub token: String,
}

/// A value to hide. Those of one kind and identity share a token's number.
pub(crate) struct Detail {
    pub(crate) span: Span,
    pub(crate) kind: Kind,
    pub(crate) identity: String,
}

struct MaskedText {
    text: String,
    left_out: Vec<Span>,
    spans: Vec<MaskedSpan>,
}

impl MaskedText {
    fn push_visible(&self, span: Span, out: &mut String) {
        let mut at = span.start;
        let first = self.left_out.partition_point(|gap| gap.end <= at);
        for gap in self.left_out[first..].iter().take_while(|gap| gap.start < span.end) {
            out.push_str(&self.text[at..gap.start.max(at)]);
            at = gap.end;
        }
        out.push_str(&self.text[at.min(span.end)..span.end]);
    }
}

/// The masked documents of one pack, and the way back.
pub struct Masked {
    texts: Vec<MaskedText>,
    tokens: Tokens,
}

impl Masked {
    /// Each document's details must be in text order and must not overlap.
    pub(crate) fn new(documents: &[&Document], details: Vec<Vec<Detail>>) -> Self {
        let (mut texts, mut tokens) = (Vec::new(), Tokens::default());
        for document in documents {
            let left_out =
                document.marks.iter().filter(|mark| mark.style.is_left_out()).map(|mark| mark.span);
            let text = MaskedText {
                text: document.source.text().to_owned(),
                left_out: left_out.collect(),
                spans: Vec::new(),
            };
            let mut visible = String::new();
            text.push_visible(Span::new(0, text.text.len()), &mut visible);
            tokens.reserve(&visible);
            texts.push(text);
        }
        for (text, details) in texts.iter_mut().zip(details) {
            for Detail { span, kind, identity } in details {
                let token = tokens.issue(kind, &identity, &text.text[span.range()]);
                text.spans.push(MaskedSpan { span, kind, token });
            }
        }
        Self { texts, tokens }
    }

    /// A byte span of one document's text, masked, and without its hidden and struck-out text. A value that
    /// the span only partly covers still gives its token, never its characters.
    pub fn excerpt(&self, document: usize, span: Span) -> String {
        let text = &self.texts[document];
        let end = text.text.floor_char_boundary(span.end);
        let (mut at, mut out) = (text.text.ceil_char_boundary(span.start), String::new());
        if at >= end {
            return out;
        }
        let first = text.spans.partition_point(|value| value.span.end <= at);
        for value in text.spans[first..].iter().take_while(|value| value.span.start < end) {
            text.push_visible(Span::new(at, value.span.start.max(at)), &mut out);
            out.push_str(&value.token);
            at = value.span.end;
        }
        text.push_visible(Span::new(at.min(end), end), &mut out);
        out
    }

    /// The text with each token turned back, even one whose brackets were dropped or whose case was changed.
    pub fn unmask(&self, text: &str) -> String {
        self.tokens.turn_back(text)
    }

    /// One document's hidden values, in text order.
    pub fn spans(&self, document: usize) -> &[MaskedSpan] {
        &self.texts[document].spans
    }
}

/// Shows none of the hidden values, since it may reach a log.
impl fmt::Debug for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Masked").field("documents", &self.texts.len()).finish_non_exhaustive()
    }
}
