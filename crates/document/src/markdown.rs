//! Markdown: inline markup becomes styles, and the lines are then read as plain text, so that hand-made
//! numbering, blanks and columns stay as they were typed.

use std::ops::Range;

use affiant_core::Span;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::model::{Document, Format, Mark, Style};
use crate::text;

/// What becomes of each byte of the file.
#[derive(Clone, Copy, Default)]
struct Fate {
    style: Style,
    dropped: bool,
}

struct Fates<'a> {
    source: &'a str,
    bytes: Vec<Fate>,
    /// Text to put in at a byte offset, in order.
    inserts: Vec<(usize, String)>,
}

impl Fates<'_> {
    fn drop(&mut self, range: Range<usize>) {
        self.bytes[range].iter_mut().for_each(|fate| fate.dropped = true);
    }

    fn style(&mut self, range: Range<usize>, style: Style) {
        self.bytes[range].iter_mut().for_each(|fate| fate.style |= style);
    }

    fn replace(&mut self, range: Range<usize>, text: &str) {
        self.inserts.push((range.start, text.to_owned()));
        self.drop(range);
    }

    /// Styles a range and drops the `width` bytes of markup at each of its ends.
    fn wrapped(&mut self, range: Range<usize>, width: usize, style: Style) {
        self.drop(range.start..range.start + width);
        self.drop(range.end - width..range.end);
        self.style(range, style);
    }

    fn tags(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while let Some(open) = self.source[at..range.end].find('<').map(|open| at + open) {
            let rest = &self.source[open..];
            if rest.starts_with("<!--") {
                let end = rest.find("-->").map_or(rest.len(), |end| end + 3);
                self.style(open..open + end, Style::HIDDEN);
                at = (open + end).min(range.end);
                continue;
            }
            let Some(length) = rest.find('>').map(|close| close + 1) else { return };
            let name = rest[1..]
                .trim_start_matches('/')
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .unwrap_or_default();
            if let Some(style) = crate::html::style_of_tag(&rest[..length]) {
                let close = rest.find(&format!("</{name}")).unwrap_or(length);
                self.style(open..open + close, style);
            }
            match name.to_ascii_lowercase().as_str() {
                "br" if self.source[..open].rsplit('\n').next().is_some_and(|line| line.contains('|')) => {
                    self.replace(open..open + length, " ¶ ")
                }
                "br" => self.replace(open..open + length, "\n"),
                // Anything else, such as "<company name>", is a placeholder that a reader of the file sees.
                "b" | "i" | "u" | "s" | "p" | "em" | "strong" | "del" | "span" | "div" | "small" | "sub"
                | "sup" | "font" | "details" | "summary" => self.drop(open..open + length),
                _ => {}
            }
            at = (open + length).min(range.end);
        }
    }
}

pub(crate) fn read(source: &str) -> Document {
    let mut fates = Fates { source, bytes: vec![Fate::default(); source.len()], inserts: Vec::new() };
    for (event, range) in Parser::new_ext(source, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        let written = &source[range.clone()];
        match event {
            Event::Start(Tag::Emphasis) => fates.wrapped(range, 1, Style::ITALIC),
            Event::Start(Tag::Strong) => fates.wrapped(range, 2, Style::BOLD),
            // A single tilde means "about".
            Event::Start(Tag::Strikethrough) if written.starts_with("~~") => {
                fates.wrapped(range, 2, Style::STRUCK)
            }
            Event::Start(Tag::Link { .. }) if written.starts_with('[') => {
                if let Some(target) = written.rfind("](") {
                    fates.drop(range.start..range.start + 1);
                    fates.drop(range.start + target..range.end);
                }
            }
            Event::Code(_) => {
                fates.wrapped(range, written.bytes().take_while(|&b| b == b'`').count(), Style::empty())
            }
            Event::Html(_) | Event::InlineHtml(_) => fates.tags(range),
            Event::HardBreak if written.starts_with('\\') => fates.drop(range.start..range.start + 1),
            Event::Text(text) if written.starts_with('&') && *text != *written => fates.replace(range, &text),
            Event::Text(_) if source[..range.start].ends_with('\\') && !written.starts_with('|') => {
                fates.drop(range.start - 1..range.start)
            }
            _ => {}
        }
    }
    fates.inserts.sort_by_key(|insert| insert.0);
    let mut inserts = fates.inserts.iter().peekable();
    let (mut text, mut marks) = (String::with_capacity(source.len()), Vec::<Mark>::new());
    for (at, c) in source.char_indices() {
        let (start, Fate { style, dropped }) = (text.len(), fates.bytes[at]);
        while let Some((_, insert)) = inserts.next_if(|insert| insert.0 <= at) {
            text.push_str(insert);
        }
        if !dropped {
            text.push(c);
        }
        match marks.last_mut() {
            _ if style.is_empty() || text.len() == start => {}
            Some(last) if last.style == style && last.span.end == start => last.span.end = text.len(),
            _ => marks.push(Mark { span: Span::new(start, text.len()), style }),
        }
    }
    text::read(text, Format::Markdown, marks)
}
