//! Cuts a filing into passages: a few sentences of one Item and page, or a table with its heading.

use std::sync::LazyLock;

use affiant_core::Span;
use affiant_document::{Block, Document, Kind, Paragraph, Style};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::regexes::regex;
use crate::tables::table::Table;

/// A passage ends at the first sentence's end after this many bytes, or at a paragraph's after half as many.
const LONGEST: usize = 750;
const LONGEST_HEADING: usize = 130;

static FOLIO: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[|] |Page |- )((?:[A-Z]-)?[0-9]{1,3})[ |-]*$"));

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub(crate) span: Span,
    pub(crate) heading: String,
    /// Which of the filing's tables it is, or is a page of.
    pub(crate) table: Option<usize>,
}

/// Where each Item starts, and where each printed page of an HTML file ends.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    items: Vec<(usize, String)>,
    pages: Vec<(usize, Option<String>)>,
}

impl Outline {
    pub(crate) fn new(document: &Document) -> Self {
        let text = document.source.text();
        let page = |&end: &usize| {
            let lines = text[..text.floor_char_boundary(end)]
                .lines()
                .rev()
                .filter(|line| line.contains(char::is_alphanumeric));
            (
                end,
                lines
                    .take(2)
                    .filter(|line| line.len() < 120)
                    .find_map(|line| Some(FOLIO.captures(line)?[1].to_owned())),
            )
        };
        Self {
            items: super::items::find(text, &paragraphs(document).collect::<Vec<_>>()),
            pages: document
                .page_breaks
                .iter()
                .chain(document.page_breaks.first().map(|_| &usize::MAX))
                .map(page)
                .collect(),
        }
    }

    pub(crate) fn item(&self, at: usize) -> Option<&str> {
        Some(&self.items[self.items.partition_point(|it| it.0 <= at).checked_sub(1)?].1)
    }

    pub(crate) fn printed_page(&self, at: usize) -> Option<&str> {
        self.pages.get(self.pages.partition_point(|it| it.0 <= at))?.1.as_deref()
    }
}

fn paragraphs(document: &Document) -> impl Iterator<Item = &Paragraph> {
    document.blocks.iter().flat_map(|block| match block {
        Block::Paragraph(paragraph) => vec![paragraph],
        Block::Table(table) => {
            table.rows.iter().flat_map(|row| &row.cells).flat_map(|cell| &cell.paragraphs).collect()
        }
    })
}

pub(crate) fn sentences(text: &str, span: Span) -> Vec<Span> {
    let (own, mut start, mut sentences) = (&text[span.range()], 0, Vec::new());
    for (at, _) in own.match_indices(['.', '?', '•']) {
        let word = own[..at].rsplit([' ', '\n', '(']).next().unwrap_or_default();
        let is_short = word.len() == 1
            || word.contains('.') && word.len() < 5
            || ["Inc", "Co", "No", "Mr", "Ms", "Dr", "Corp", "vs", "St"].contains(&word);
        let end = if own[at..].starts_with('•') { at } else { at + 1 };
        let goes_on = own[end..].trim_start().starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
        if end == at || !is_short && !goes_on && own[end..].starts_with(char::is_whitespace) {
            sentences.push(Span::new(span.start + start, span.start + end));
            start = end;
        }
    }
    sentences.push(Span::new(span.start + start, span.end));
    sentences.into_iter().map(|it| it.trim(text)).filter(|it| !it.is_empty()).collect()
}

/// A span as one for each page that it is printed on.
fn by_page(document: &Document, span: Span) -> Vec<Span> {
    let pages = document.source.places(span).chunk_by(|a, b| a.page == b.page);
    let spans: Vec<Span> = pages
        .map(|it| Span::new(it[0].span.start.max(span.start), it[it.len() - 1].span.end.min(span.end)))
        .collect();
    if spans.is_empty() { vec![span] } else { spans }
}

pub(crate) fn cut(document: &Document, outline: &Outline, tables: &[Table]) -> Vec<Passage> {
    let text = document.source.text();
    let place = |at: usize| {
        let page = document.source.places(Span::new(at, at + 1)).first().map(|place| place.page);
        (page, outline.item(at), document.page_breaks.partition_point(|&it| it <= at))
    };
    let (mut passages, mut heading, mut is_open) = (Vec::<Passage>::new(), String::new(), false);
    for paragraph in paragraphs(document) {
        let whole = Span::new(paragraph.spans[0].start, paragraph.spans[paragraph.spans.len() - 1].end);
        let own = &text[whole.range()];
        let next_table = tables.get(tables.partition_point(|table| table.span.end <= whole.start));
        if next_table.is_some_and(|table| table.span.start <= whole.start)
            || own.eq_ignore_ascii_case("table of contents")
        {
            is_open = false;
            continue;
        }
        let is_set_apart = matches!(paragraph.kind, Kind::Heading(_))
            || document
                .marks_in(whole)
                .iter()
                .any(|it| it.span.len() >= whole.len() && it.style.intersects(Style::BOLD | Style::ITALIC));
        if is_set_apart
            && own.len() < LONGEST_HEADING
            && !own.ends_with('.')
            && own.contains(char::is_alphabetic)
        {
            (heading, is_open) = (own.replace('\n', " "), false);
        }
        is_open &= passages.last().is_some_and(|last| last.span.len() < LONGEST / 2);
        for span in paragraph
            .spans
            .iter()
            .flat_map(|&span| by_page(document, span))
            .flat_map(|span| sentences(text, span))
        {
            let is_next = |last: &&mut Passage| {
                let is_near = (last.span.end..last.span.end + 40).contains(&span.start);
                is_open && is_near && last.span.len() < LONGEST && place(last.span.start) == place(span.start)
            };
            match passages.last_mut().filter(is_next) {
                Some(last) => last.span.end = span.end,
                None => passages.push(Passage { span, heading: heading.clone(), table: None }),
            }
            is_open = true;
        }
    }
    passages.retain(|passage| text[passage.span.range()].split_whitespace().nth(7).is_some());
    for (at, table) in tables.iter().enumerate() {
        let heading = format!(
            "{} {}",
            table.titles.iter().take(4).rev().cloned().collect::<Vec<_>>().join(" "),
            table.intro
        );
        let pages = by_page(document, table.span).into_iter().filter(|it| it.len() * 8 > table.span.len());
        passages.extend(pages.map(|span| Passage { span, heading: heading.clone(), table: Some(at) }));
    }
    passages.sort_by_key(|passage| passage.span);
    passages
}
