//! A document as printed lines, each a row of phrases with their places across the page.

use affiant_core::{Place, Span};
use affiant_document::{Block, Document, Format, Paragraph};

/// A gap of more than this share of a word's height parts two phrases.
const WIDE_GAP: f32 = 0.55;

/// A word. Its edges are in the units of its format: points, characters or columns.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    /// Where it is written.
    pub span: Span,
    /// Its left edge.
    pub left: f32,
    /// Its right edge.
    pub right: f32,
    /// Whether it opens a phrase.
    pub is_apart: bool,
}

/// The words that stand level with each other.
#[derive(Debug, Clone, Default)]
pub struct PrintedLine {
    /// There is at least one.
    pub words: Vec<Word>,
    /// Whether its words' edges say nothing, as in a table that was flattened to single spaces.
    pub is_flat: bool,
    /// Lines of different blocks are in different tables.
    pub block: usize,
}

/// Some words with a space between each two.
pub fn text_of(text: &str, words: &[Word]) -> String {
    words.iter().map(|word| &text[word.span.range()]).collect::<Vec<_>>().join(" ")
}

impl PrintedLine {
    /// Its words, parted at each wide gap.
    pub fn phrases(&self) -> impl Iterator<Item = &[Word]> {
        self.words.chunk_by(|_, next| !next.is_apart)
    }
}

fn split(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let words = text[span.range()].split_whitespace();
    words
        .map(|word| word.as_ptr() as usize - text.as_ptr() as usize..word.len())
        .map(|it| Span::new(it.start, it.start + it.end))
}

/// From the boxes of words alone, since a table's rules and shading mislead more often than its text does.
fn printed(document: &Document) -> Vec<PrintedLine> {
    let mut places = document.source.places(Span::new(0, document.source.text().len())).to_vec();
    places.retain(|place| !document.marks_in(place.span).iter().any(|mark| mark.style.is_left_out()));
    let middle = |place: &Place| (place.bbox.0[1] + place.bbox.0[3]) / 2.0;
    places.sort_by(|a, b| a.page.cmp(&b.page).then(middle(a).total_cmp(&middle(b))));
    let height = |place: &Place| place.bbox.0[3] - place.bbox.0[1];
    let is_level =
        |a: &Place, b: &Place| a.page == b.page && middle(b) - middle(a) < 0.4 * height(a).max(height(b));
    let line = |places: &mut [Place]| {
        places.sort_by(|a, b| a.bbox.0[0].total_cmp(&b.bbox.0[0]));
        let (page, mut last) = (&document.pages[places[0].page as usize - 1], f32::MIN);
        let tallest = places.iter().map(height).fold(0.0, f32::max) * page.height;
        let word = |place: &Place| {
            let (left, right) = (place.bbox.0[0] * page.width, place.bbox.0[2] * page.width);
            Word {
                span: place.span,
                left,
                right,
                is_apart: left - std::mem::replace(&mut last, right) > WIDE_GAP * tallest,
            }
        };
        PrintedLine { words: places.iter().map(word).collect(), ..PrintedLine::default() }
    };
    places.chunk_by_mut(is_level).map(line).collect()
}

fn typed(text: &str, span: Span) -> PrintedLine {
    let (mut end, mut column) = (span.start, 0);
    let word = |word: Span| {
        let gap = &text[end..word.start];
        let (left, is_apart) =
            (column + gap.chars().count(), gap.len() > 1 || gap == "\t" || end == span.start);
        (end, column) = (word.end, left + text[word.range()].chars().count());
        Word { span: word, left: left as f32, right: column as f32, is_apart }
    };
    let words: Vec<Word> = split(text, span).map(word).collect();
    let is_flat = text[span.range()].trim().contains('\t') || !words.iter().skip(1).any(|word| word.is_apart);
    PrintedLine { words, is_flat, block: 0 }
}

fn marked_up(document: &Document, is_figure: fn(&str) -> bool) -> Vec<PrintedLine> {
    let text = document.source.text();
    let words = |paragraphs: &[Paragraph], left: f32, right: f32| {
        let spans = paragraphs.iter().flat_map(|it| &it.spans).flat_map(|&span| split(text, span));
        spans.enumerate().map(|(at, span)| Word { span, left, right, is_apart: at == 0 }).collect::<Vec<_>>()
    };
    let mut lines = Vec::new();
    for (at, block) in document.blocks.iter().enumerate() {
        let line = |words| PrintedLine { words, is_flat: false, block: at };
        let table = match block {
            Block::Table(table) => table,
            Block::Paragraph(paragraph) => {
                lines.push(line(words(std::slice::from_ref(paragraph), 0.0, 0.5)));
                continue;
            }
        };
        for row in &table.rows {
            let filled: Vec<usize> =
                (0..row.cells.len()).filter(|&at| !row.cells[at].paragraphs.is_empty()).collect();
            // A merged cell leaves empty ones after it, so a heading reaches to the next.
            let cell = |(place, &column): (usize, &usize)| {
                let own = words(&row.cells[column].paragraphs, 0.0, 0.0);
                let is_narrow = column == 0 || is_figure(&text_of(text, &own));
                let right = if is_narrow {
                    column + 1
                } else {
                    filled.get(place + 1).copied().unwrap_or(row.cells.len())
                };
                own.into_iter().map(move |word| Word {
                    left: column as f32,
                    right: right as f32 - 0.1,
                    ..word
                })
            };
            lines.push(line(filled.iter().enumerate().flat_map(cell).collect()));
        }
    }
    lines
}

/// A document's lines. A table's cell that `is_figure` is one column wide, whatever empty cells follow it.
pub fn lines(document: &Document, is_figure: fn(&str) -> bool) -> Vec<PrintedLine> {
    let text = document.source.text();
    let mut lines = match document.format {
        _ if !document.pages.is_empty() => printed(document),
        Format::Text | Format::Markdown if text.matches('|').count() < 12 => {
            let starts = text
                .split_inclusive('\n')
                .scan(0, |at, line| Some(Span::new(std::mem::replace(at, *at + line.len()), *at)));
            starts.map(|span| typed(text, span)).collect()
        }
        _ => marked_up(document, is_figure),
    };
    let is_leader =
        |word: &Word| word.span.len() > 2 && text[word.span.range()].bytes().all(|it| b".-=_".contains(&it));
    for line in &mut lines {
        (1..line.words.len()).for_each(|at| line.words[at].is_apart |= is_leader(&line.words[at - 1]));
        line.words.retain(|word| !is_leader(word) && &text[word.span.range()] != ".");
    }
    lines.retain(|line| !line.words.is_empty());
    lines
}
