//! The headings found so far, and those that the next piece stands under.

use affiant_layout::Layout;

use super::heading::{HeadingShape, PrintedHeading};
use crate::context::Context;
use crate::form::blank::pieces::Piece;

pub(super) struct HeadingFinder<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) layout: &'c Layout<'a>,
    pub(super) pieces: &'c mut [Piece<'a>],
    pub(super) headings: Vec<PrintedHeading>,
    /// The headings that the next piece stands under, outermost first.
    pub(super) open: Vec<usize>,
    /// Whether the pieces so far have come to the interests, and not left them again.
    pub(super) is_asking: bool,
    pub(super) has_asked: bool,
    /// Whether there has been a place for an answer since the last heading.
    pub(super) has_place: bool,
    pub(super) is_signed: bool,
    pub(super) is_office: bool,
}

impl<'a> HeadingFinder<'a, '_> {
    pub(super) fn open(&mut self, at: usize, shape: HeadingShape, is_aside: bool) {
        let rank = |shape: HeadingShape| match shape {
            HeadingShape::Numbered { word: "", stands_out: true, .. } | HeadingShape::Marked(_) => 2,
            HeadingShape::Numbered { word: "" | "q" | "question", .. } => 1,
            HeadingShape::Numbered { .. } => 3,
            HeadingShape::Plain | HeadingShape::End => 0,
        };
        let headings = &self.headings;
        let sibling = self.open.iter().position(|&it| headings[it].shape == shape);
        let below = self.open.iter().position(|&it| {
            rank(headings[it].shape) < rank(shape).max(1)
                || headings[it].is_aside && !is_aside && rank(shape) >= rank(headings[it].shape)
        });
        let is_top =
            shape == HeadingShape::End || is_aside && !matches!(shape, HeadingShape::Numbered { .. });
        self.open.truncate(if is_top { 0 } else { sibling.or(below).unwrap_or(self.open.len()) });
        let parent = self.open.last().copied();
        self.open.push(self.headings.len());
        self.headings.push(PrintedHeading {
            piece: at,
            shape,
            parent,
            is_aside,
            is_after_signature: self.is_signed,
        });
        self.has_place = false;
    }

    pub(super) fn end(&mut self, at: usize) {
        if std::mem::take(&mut self.is_asking) {
            self.open(at, HeadingShape::End, true);
        }
    }
}
