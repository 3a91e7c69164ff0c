//! A document's text and the places of its words, as they are stored.

pub(crate) mod blocks;
pub(crate) mod excerpt;
pub(crate) mod share;

use affiant_core::{Evidence, Span};
use affiant_document::Document;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::fault::{Fault, Result};

/// No place that a reviewer marks is longer than this many characters.
const LONGEST_PLACE: usize = 4_000;

/// What a reading's offsets refer to. They count Unicode scalar values.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Text {
    /// As `affiant read` printed it. Of a shared sheet, it has only the `excerpts`.
    pub text: String,
    /// The width and height of each page as it is displayed.
    pub pages: Vec<[f32; 2]>,
    /// Each printed word's start, end, page and box.
    #[schema(value_type = Vec<Vec<Value>>)]
    pub words: Vec<(usize, usize, u32, [f32; 4])>,
    /// The offsets of each `|` that is written in the document, and so parts no cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pipes: Vec<usize>,
    /// The stretches of the whole text that `text` is made of, where it is not all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
}

/// A stretch of a shared sheet's text. It runs up to the next one's `at`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Excerpt {
    /// Where it starts in `text`.
    pub at: usize,
    /// Where it starts in the whole text, which is what evidence counts in.
    pub start: usize,
    /// The line that it starts on there, from 1.
    pub line: usize,
}

/// Where a reviewer says that something is written: a stretch of the text, or a box on a page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Which of the record's documents, from 0.
    #[serde(default)]
    pub document: usize,
    /// The offset of the first character.
    pub start: Option<usize>,
    /// The offset after the last.
    pub end: Option<usize>,
    /// The page, from 1.
    pub page: Option<u32>,
    /// Left, top, right and bottom, as fractions of the page.
    pub bbox: Option<[f32; 4]>,
}

impl Text {
    /// The text of a document.
    pub fn of(document: &Document) -> Self {
        let (source, pages) =
            (&document.source, document.pages.iter().map(|it| [it.width, it.height]).collect());
        let spans = document.paragraphs().flat_map(|it| &it.spans).filter(|_| document.pages.is_empty());
        let pipes = spans.flat_map(|span| {
            source.slice(*span).match_indices('|').map(|it| source.char_offset(span.start + it.0))
        });
        let mut pipes: Vec<usize> = pipes.collect();
        pipes.sort_unstable();
        let places = source.places(Span::new(0, source.text().len())).iter();
        let word = |it: &affiant_core::Place| {
            (source.char_offset(it.span.start), source.char_offset(it.span.end), it.page, it.bbox.rounded().0)
        };
        Self {
            text: source.text().to_owned(),
            pages,
            words: places.map(word).collect(),
            pipes,
            excerpts: Vec::new(),
        }
    }

    fn excerpt_before(&self, is_before: impl Fn(&Excerpt) -> bool) -> Excerpt {
        self.excerpts.iter().copied().rfind(is_before).unwrap_or(Excerpt { at: 0, start: 0, line: 1 })
    }

    /// Each character, with its offset in the whole text.
    pub(crate) fn characters(&self) -> impl Iterator<Item = (usize, char)> {
        self.text.chars().enumerate().map(|(at, c)| {
            let excerpt = self.excerpt_before(|it| it.at <= at);
            (excerpt.start + at - excerpt.at, c)
        })
    }

    /// The evidence at a place. A box with no words in it, as around handwriting, has an empty quote.
    pub(crate) fn cite(&self, file: &str, place: &Place) -> Result<Evidence> {
        let (start, end, drawn) = match *place {
            Place { start: Some(start), end: Some(end), .. } => (start, end, None),
            Place { page: Some(page), bbox: Some(bbox @ [left, top, right, bottom]), .. } => {
                let is_box = left < right && top < bottom && bbox.iter().all(|it| (0.0..=1.0).contains(it));
                if !is_box || !(1..=self.pages.len()).contains(&(page as usize)) {
                    return Err(Fault::invalid("the place is on no page of the document"));
                }
                let inside = self.words.iter().filter(|(_, _, on, [l, t, r, b])| {
                    *on == page
                        && (left..=right).contains(&((l + r) / 2.0))
                        && (top..=bottom).contains(&((t + b) / 2.0))
                });
                let (start, end) =
                    inside.map(|it| (it.0, it.1)).reduce(|all, it| (all.0, it.1)).unwrap_or((0, 0));
                (start, end, Some((page, bbox)))
            }
            _ => return Err(Fault::invalid("a place has `start` and `end`, or `page` and `bbox`")),
        };
        let quote: String =
            self.characters().filter(|it| (start..end).contains(&it.0)).map(|it| it.1).collect();
        if start > end || quote.chars().count() != end - start || drawn.is_none() && quote.trim().is_empty() {
            return Err(Fault::invalid("the place holds none of the document's words"));
        }
        if end - start > LONGEST_PLACE {
            return Err(Fault::invalid("the place is too long; mark only the answer"));
        }
        let words = self
            .words
            .iter()
            .filter(|it| it.0 < end && start < it.1)
            .map(|it| (it.2, affiant_core::BBox(it.3)));
        let printed = words.reduce(|all, it| if all.0 == it.0 { (all.0, all.1.union(it.1)) } else { all });
        let (page, bbox) = drawn.or(printed.map(|(page, bbox)| (page, bbox.0))).unzip();
        let bbox = bbox.map(|edges| edges.map(|edge| (f64::from(edge) * 1e4).round() / 1e4));
        let from = self.excerpt_before(|it| it.start <= start);
        let line = from.line
            + self.characters().filter(|it| (from.start..start).contains(&it.0) && it.1 == '\n').count();
        let locator = page.is_none().then(|| format!("line {line}"));
        // Evidence has no constructor, so that no reader can compose any.
        let cut = json!({"file": file, "quote": quote, "start": start, "end": end, "page": page, "bbox": bbox, "locator": locator});
        Ok(serde_json::from_value(cut)?)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn a_place_is_cut_from_the_text_or_refused() {
        let words = vec![(0, 2, 1, [0.1, 0.1, 0.2, 0.12]), (3, 7, 1, [0.3, 0.1, 0.4, 0.12])];
        let text = Text { text: "£5 None".into(), pages: vec![[595.0, 842.0]], words, ..Text::default() };
        let cite = |place: Value| text.cite("a.pdf", &serde_json::from_value(place).unwrap());
        assert_eq!(cite(json!({"start": 3, "end": 7})).unwrap().bbox(), Some([0.3, 0.1, 0.4, 0.12]));
        assert_eq!(cite(json!({"page": 1, "bbox": [0.25, 0.0, 0.5, 0.2]})).unwrap().quote(), "None");
        for wrong in [
            json!({"start": 3, "end": 8}),
            json!({"start": 2, "end": 3}),
            json!({"page": 2, "bbox": [0, 0, 1, 1]}),
        ] {
            assert!(cite(wrong).is_err());
        }
    }
}
