//! Judges how well text shows against what is painted under and over it.

use super::layout::sheet::Rect;
use super::paint::canvas::{AreaKind, Canvas, Glyph, Ink, Rgb};

/// The page is cut into this many tiles each way, so a word is compared only with areas near it.
const TILES: usize = 16;
/// The most areas looked at for one word. Only artwork stacks more.
const DEEPEST: usize = 400;
/// Text smaller than this, in points, can't be read in print.
const SMALLEST: f32 = 2.0;
/// Colours that differ by less than this look the same.
const LEAST_CONTRAST: f32 = 0.05;

pub(super) struct Backdrop<'a> {
    canvas: &'a Canvas,
    tiles: Vec<Vec<u32>>,
    is_scan: bool,
}

impl<'a> Backdrop<'a> {
    pub(super) fn new(canvas: &'a Canvas) -> Self {
        let mut tiles = vec![Vec::new(); TILES * TILES];
        for (index, area) in (0..).zip(&canvas.areas) {
            for row in tile(area.rect.top, canvas.height)..=tile(area.rect.bottom, canvas.height) {
                for column in tile(area.rect.left, canvas.width)..=tile(area.rect.right, canvas.width) {
                    tiles[row * TILES + column].push(index);
                }
            }
        }
        Self { canvas, tiles, is_scan: canvas.is_scan() }
    }

    /// From 0 to 1, for the word that starts with `glyph`; `None` if a person can't see it.
    pub(super) fn contrast(&self, glyph: &Glyph, word: Rect) -> Option<f32> {
        if glyph.clipped || glyph.size < SMALLEST {
            return None;
        }
        let (x, y) = (word.centre(), word.middle());
        let core = word.grown(-0.25 * word.width().min(word.height()));
        let near = &self.tiles[tile(y, self.canvas.height) * TILES + tile(x, self.canvas.width)];
        // Shapes may or may not lie under the word, so it gets the benefit of the doubt.
        let mut best: f32 = 0.0;
        let mut paper = [255; 3];
        for &index in near.iter().rev().take(DEEPEST) {
            let area = self.canvas.areas[index as usize];
            if !area.rect.contains(x, y) {
                continue;
            }
            let is_over = index >= glyph.order;
            match (area.kind, glyph.ink) {
                (AreaKind::Picture, _) if !is_over || self.is_scan => return Some(1.0),
                (AreaKind::Picture, Ink::Invisible) => return Some(1.0),
                (AreaKind::Box(_), _) if is_over && area.rect.encloses(core) => return None,
                _ if is_over => {}
                (AreaKind::Box(colour), _) => {
                    paper = colour;
                    break;
                }
                (AreaKind::Shape(Some(colour)) | AreaKind::Tint(colour), Ink::Solid(ink)) => {
                    best = best.max(difference(ink, colour))
                }
                _ => best = 1.0,
            }
        }
        match glyph.ink {
            Ink::Solid(ink) => Some(best.max(difference(ink, paper))).filter(|&best| best >= LEAST_CONTRAST),
            Ink::Pattern => Some(1.0),
            Ink::Invisible => None,
        }
    }
}

fn tile(at: f32, extent: f32) -> usize {
    ((at / extent * TILES as f32) as usize).min(TILES - 1)
}

/// The largest difference in any channel, so that coloured text does not count as faint.
fn difference(a: Rgb, b: Rgb) -> f32 {
    f32::from(a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))) / 255.0
}
