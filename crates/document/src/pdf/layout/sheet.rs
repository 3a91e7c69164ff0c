//! What the layout stage is given.

use affiant_core::BBox;

use crate::model::Style;

/// A rectangle in points, with y running down.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Rect {
    pub(crate) left: f32,
    pub(crate) top: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
}

impl Rect {
    pub(crate) fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    pub(crate) fn width(self) -> f32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// Halfway across.
    pub(crate) fn centre(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// Halfway down.
    pub(crate) fn middle(self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    pub(crate) fn union(self, other: Rect) -> Rect {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Rect::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// It has a negative width or height if the two don't meet.
    pub(crate) fn intersection(self, other: Rect) -> Rect {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Rect::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom))
    }

    pub(crate) fn grown(self, by: f32) -> Rect {
        Rect::new(self.left - by, self.top - by, self.right + by, self.bottom + by)
    }

    pub(crate) fn contains(self, x: f32, y: f32) -> bool {
        self.left <= x && x <= self.right && self.top <= y && y <= self.bottom
    }

    pub(crate) fn encloses(self, other: Rect) -> bool {
        self.contains(other.left, other.top) && self.contains(other.right, other.bottom)
    }

    /// The top, bottom, left and right sides.
    pub(crate) fn edges(self) -> [Rect; 4] {
        let Rect { left, top, right, bottom } = self;
        [
            Rect { bottom: top, ..self },
            Rect { top: bottom, ..self },
            Rect { right: left, ..self },
            Rect { left: right, ..self },
        ]
    }
}

/// A word. Its measures are finite.
#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// Not empty, and without white space.
    pub(crate) text: String,
    /// Its box on the sheet.
    pub(crate) rect: Rect,
    pub(crate) baseline: f32,
    /// The type size in points.
    pub(crate) size: f32,
    /// Bold and italic. Layout decides what is small print.
    pub(crate) style: Style,
    /// 1 for black on white, less for grey.
    pub(crate) contrast: f32,
    /// The page, from 1.
    pub(crate) page: u32,
    /// Its box on the page as displayed.
    pub(crate) place: BBox,
    pub(crate) typed: Option<Typed>,
    /// The left edge of the first word that it was drawn with in one go.
    pub(crate) run: f32,
}

/// Where a word stands in the value of a form field. Words that agree in this were typed as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Typed {
    /// Its place among the sheet's fields.
    pub(crate) field: u32,
    /// How many line breaks were typed before it.
    pub(crate) line: u32,
    /// How many words were typed before it.
    pub(crate) word: u32,
}

/// A form field.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    pub(crate) rect: Rect,
    /// Whether it is for writing in, and not for ticking.
    pub(crate) is_text: bool,
}

/// A page, turned so that its text reads from left to right.
#[derive(Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) width: f32,
    pub(crate) height: f32,
    /// The visible words, in any order.
    pub(crate) words: Vec<Word>,
    /// Ruled lines, as thin rectangles.
    pub(crate) rules: Vec<Rect>,
    /// Shaded rectangles.
    pub(crate) fills: Vec<Rect>,
    pub(crate) fields: Vec<Field>,
    /// Words that a person can't see, in reading order.
    pub(crate) hidden: Vec<Word>,
    /// Words set diagonally, in reading order.
    pub(crate) watermark: Vec<Word>,
    /// Whether it holds text that runs across the direction of the page's main sheet, which it follows.
    pub(crate) is_aside: bool,
}

impl Sheet {
    pub(crate) fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().chain(&self.hidden).chain(&self.watermark)
    }
}
