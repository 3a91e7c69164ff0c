//! Tells whether a font is bold, italic or a typewriter's: from its name, or where hayro gives none, from its letters.

use hayro::hayro_interpret::font::{OutlineFontData, OutlineGlyph};
use hayro::kurbo::{BezPath, Line};

use crate::model::Style;

/// Letters that begin with an upright stem, which shows both weight and slant.
const STEMMED: &str = "bhiklmnprBDEFHIKLPRT";
/// Letters whose left side shows weight only.
const ROUND: &str = "cdoCGO06";
const SAMPLES: u8 = 7;
/// Letters that are narrow in every other face, and their width in thousandths of an em.
const NARROW: &str = "ilI.,/";
const TYPEWRITER_WIDTH: f32 = 600.0;

#[derive(Default)]
pub(super) struct Face {
    /// In lower case; empty if unknown.
    pub(super) name: String,
    pub(super) data: Option<OutlineFontData>,
    named: Style,
    samples: u8,
    /// Votes for, less votes against.
    bold: i8,
    italic: i8,
    /// Whether a narrow letter of it is as wide as a typewriter's.
    is_typewriter: bool,
}

impl Face {
    pub(super) fn new(data: Option<OutlineFontData>) -> Self {
        let name =
            data.as_ref().and_then(|data| data.postscript_name.as_deref()).unwrap_or("").to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let mut named = Style::empty();
        named.set(Style::BOLD, says(&["bold", "black", "heavy", "demi"]));
        named.set(Style::ITALIC, says(&["ital", "obli"]) || data.as_ref().is_some_and(|data| data.is_italic));
        let is_settled = !named.is_empty() || says(&["regular", "light", "book"]);
        Self {
            samples: if is_settled { SAMPLES } else { 0 },
            name,
            data,
            named,
            bold: 0,
            italic: 0,
            is_typewriter: false,
        }
    }

    pub(super) fn style(&self) -> Style {
        let mut style = self.named;
        style.set(Style::BOLD, style.contains(Style::BOLD) || self.bold > 0);
        style.set(Style::ITALIC, style.contains(Style::ITALIC) || self.italic > 0);
        style.set(Style::TYPEWRITER, self.is_typewriter);
        style
    }

    /// Takes a letter's shape into account.
    pub(super) fn sample(&mut self, letter: char, glyph: &OutlineGlyph) {
        if NARROW.contains(letter) {
            self.is_typewriter =
                glyph.advance_width().is_some_and(|width| (width - TYPEWRITER_WIDTH).abs() < 5.0);
        }
        if self.samples >= SAMPLES || !(STEMMED.contains(letter) || ROUND.contains(letter)) {
            return;
        }
        let outline = glyph.outline();
        let (Some(low), Some(high)) = (first_stroke(&outline, 171.3), first_stroke(&outline, 251.3)) else {
            return;
        };
        let vote = |yes: bool| if yes { 1 } else { -1 };
        let thickest_regular = if letter.is_lowercase() { 110.0 } else { 124.0 };
        self.samples += 1;
        self.bold += vote(high.1 - high.0 > thickest_regular);
        if STEMMED.contains(letter) {
            self.italic += vote(high.0 - low.0 > 10.0);
        }
    }
}

/// Where the leftmost stroke starts and ends at a height, in thousandths of an em.
fn first_stroke(outline: &BezPath, height: f64) -> Option<(f64, f64)> {
    let cut = Line::new((-500.0, height), (1500.0, height));
    let hits = outline.segments().flat_map(|segment| segment.intersect_line(cut));
    let mut crossings: Vec<f64> = hits.map(|hit| hit.line_t * 2000.0).collect();
    crossings.sort_by(f64::total_cmp);
    Some((*crossings.first()?, *crossings.get(1)?))
}
