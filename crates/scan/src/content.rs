//! What is read from a page, and what is known of it beforehand.

use affiant_core::BBox;

/// The word that stands for ink that could not be read.
pub const UNREADABLE: &str = "[unreadable]";
/// The word that stands for a blacked-out bar.
pub const REDACTED: &str = "[redacted]";

/// What is on one page. Measures are in points, on the page turned upright and straightened.
#[derive(Debug, Default)]
pub struct Scan {
    /// The width of the straightened page.
    pub width: f32,
    /// The height of the straightened page.
    pub height: f32,
    /// The words, in no particular order.
    pub words: Vec<Word>,
    /// Ruled lines, as left, top, right and bottom.
    pub rules: Vec<[f32; 4]>,
    /// The box of each of [`Known::typed`], in the same order.
    pub typed: Vec<[f32; 4]>,
}

/// A word, a tick box, [`UNREADABLE`] or [`REDACTED`].
#[derive(Debug, Clone)]
pub struct Word {
    /// Not empty, and without white space.
    pub text: String,
    /// Where it starts.
    pub left: f32,
    /// Where it ends.
    pub right: f32,
    /// The height of its line's baseline, from the top.
    pub baseline: f32,
    /// The estimated type size.
    pub size: f32,
    /// Whether its strokes are plainly thicker than those of other text on the page.
    pub is_bold: bool,
    /// Whether a line is ruled through it.
    pub is_struck: bool,
    /// Whether it may have been misread.
    pub is_uncertain: bool,
    /// Its box on the picture as given.
    pub place: BBox,
}

/// Text that a file has beside the picture, with boxes on the picture as given.
#[derive(Debug, Default)]
pub struct Known {
    /// Words typed over the picture. Their ink is not read.
    pub typed: Vec<BBox>,
    /// A scanner's own reading, which is used if it stands up to a check.
    pub layer: Vec<(String, BBox)>,
}
