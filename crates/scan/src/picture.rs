//! Grey pictures, and the evening out of their paper.

use crate::area::{Area, POINTS, quantile};

pub(crate) const WHITE: u8 = 255;
/// On evened paper, anything darker is ink. Pencil is darker, and print showing through the sheet is lighter.
pub(crate) const INK: u8 = 190;
/// The paper's shade is estimated once for each square of this side.
const TILE: i32 = 4;

/// A grey picture.
#[derive(Clone)]
pub struct Picture {
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) pixels: Vec<u8>,
}

impl Picture {
    /// From rows of pixels that each have `channels` bytes: grey, grey and alpha, RGB, or RGBA.
    pub fn new(width: u32, height: u32, channels: usize, bytes: &[u8]) -> Self {
        let grey = |pixel: &[u8]| {
            let at = |index: usize| u32::from(pixel[index]);
            let shade = if channels < 3 { at(0) } else { (77 * at(0) + 150 * at(1) + 29 * at(2)) >> 8 };
            let alpha = if channels.is_multiple_of(2) { at(channels - 1) } else { 255 };
            (255 - (255 - shade) * alpha / 255) as u8
        };
        let mut pixels: Vec<u8> = bytes.chunks_exact(channels).map(grey).collect();
        pixels.resize(width as usize * height as usize, WHITE);
        Self { width: width as i32, height: height as i32, pixels }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, self.height as u32)
    }

    /// A picture that is printed so many points wide, as a scan of it on white paper would be, and the width of
    /// that paper's margin in points.
    pub fn on_paper(&self, width: f32) -> (Self, f32) {
        const MARGIN: i32 = 150;
        const LONGEST: f32 = 4000.0;
        let scale = (width / POINTS / self.width.max(1) as f32)
            .min(LONGEST / self.width.max(self.height).max(1) as f32);
        let own = self.scaled(scale, scale);
        (own.with_margin(MARGIN), MARGIN as f32 * width / own.width.max(1) as f32)
    }

    /// The part within a box, whose edges are shares of the width and height.
    pub fn part(&self, affiant_core::BBox([left, top, right, bottom]): affiant_core::BBox) -> Self {
        let [left, right] = [left, right].map(|it| (it * self.width as f32) as i32);
        let [top, bottom] = [top, bottom].map(|it| (it * self.height as f32) as i32);
        Self::from_fn((right - left).max(0), (bottom - top).max(0), |x, y| self.get(left + x, top + y))
    }

    /// As a PNG file, no wider than `widest` pixels.
    pub fn png(self, widest: u32) -> Option<Vec<u8>> {
        let scale = widest as f32 / self.width.max(1) as f32;
        let shown = if scale < 1.0 { self.scaled(scale, scale) } else { self };
        let mut file = std::io::Cursor::new(Vec::new());
        let ((width, height), grey) = (shown.size(), image::ExtendedColorType::L8);
        image::write_buffer_with_format(
            &mut file,
            &shown.pixels,
            width,
            height,
            grey,
            image::ImageFormat::Png,
        )
        .ok()?;
        Some(file.into_inner())
    }

    pub(crate) fn from_fn(width: i32, height: i32, mut shade: impl FnMut(i32, i32) -> u8) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| shade(x, y)));
        }
        Self { width, height, pixels }
    }

    pub(crate) fn area(&self) -> Area {
        Area::new(0, 0, self.width, self.height)
    }

    /// White outside the picture.
    pub(crate) fn get(&self, x: i32, y: i32) -> u8 {
        if self.area().contains((x, y)) { self.pixels[(y * self.width + x) as usize] } else { WHITE }
    }

    pub(crate) fn set(&mut self, x: i32, y: i32, shade: u8) {
        if self.area().contains((x, y)) {
            self.pixels[(y * self.width + x) as usize] = shade;
        }
    }

    pub(crate) fn is_ink(&self, x: i32, y: i32) -> bool {
        self.get(x, y) < INK
    }

    /// The share of an area that is ink.
    pub(crate) fn inked(&self, area: Area) -> f32 {
        area.pixels().filter(|&(x, y)| self.is_ink(x, y)).count() as f32 / area.size().max(1) as f32
    }

    /// Black where it is darker than a shade, and white elsewhere.
    pub(crate) fn darker_than(&self, shade: u8) -> Self {
        Self { pixels: self.pixels.iter().map(|&it| if it < shade { 0 } else { WHITE }).collect(), ..*self }
    }

    pub(crate) fn erase(&mut self, area: Area) {
        area.pixels().for_each(|(x, y)| self.set(x, y, WHITE));
    }

    /// The shade at a point, where the first pixel's centre is at (0.5, 0.5).
    pub(crate) fn sample(&self, x: f32, y: f32) -> u8 {
        // In 256ths of a pixel.
        let (x, y) = ((x * 256.0) as i32 - 128, (y * 256.0) as i32 - 128);
        let (left, top, across, down) = (x >> 8, y >> 8, x & 255, y & 255);
        let row =
            |y| i32::from(self.get(left, y)) * (256 - across) + i32::from(self.get(left + 1, y)) * across;
        ((row(top) * (256 - down) + row(top + 1) * down) >> 16) as u8
    }

    pub(crate) fn scaled(&self, across: f32, down: f32) -> Self {
        let (width, height) = ((self.width as f32 * across) as i32, (self.height as f32 * down) as i32);
        Self::from_fn(width, height, |x, y| self.sample((x as f32 + 0.5) / across, (y as f32 + 0.5) / down))
    }

    pub(crate) fn with_margin(&self, margin: i32) -> Self {
        Self::from_fn(self.width + 2 * margin, self.height + 2 * margin, |x, y| {
            self.get(x - margin, y - margin)
        })
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.get(y, x))
    }

    pub(crate) fn shrunk(&self, by: i32) -> Self {
        Self::from_fn((self.width + by - 1) / by, (self.height + by - 1) / by, |x, y| {
            self.mean(Area::new(x * by, y * by, (x + 1) * by, (y + 1) * by))
        })
    }

    pub(crate) fn blurred(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.mean(Area::new(x - 1, y - 1, x + 2, y + 2)))
    }

    fn mean(&self, area: Area) -> u8 {
        let area = area.intersection(self.area());
        let row = |y: i32| &self.pixels[(y * self.width + area.left) as usize..][..area.width() as usize];
        let sum: u32 = (area.top..area.bottom).flat_map(row).map(|&shade| u32::from(shade)).sum();
        (sum / area.size().max(1) as u32) as u8
    }

    /// With tinted paper, shadows and light shading made white, and a scanner's dark borders taken off.
    pub(crate) fn evened(&self) -> Self {
        let tiles = self.shrunk(TILE);
        let paper = quantile(tiles.pixels.iter().map(|&shade| shade.into()), 0.9).unwrap_or(255).max(1);
        // Spreading light and then dark closes over strokes and leaves the edges of shading where they are.
        let reach = (self.width.max(self.height) / 800).max(3);
        let ground = tiles.spread(reach, u8::max).spread(reach, u8::min);
        let mut evened = Self::from_fn(self.width, self.height, |x, y| {
            let ground = i32::from(ground.get(x / TILE, y / TILE));
            let ground = if 2 * ground < paper { paper } else { ground };
            (i32::from(self.get(x, y)) * 255 / ground.max(1)).min(255) as u8
        });
        evened.trim_borders();
        evened
    }

    fn spread(&self, reach: i32, pick: impl Fn(u8, u8) -> u8 + Copy) -> Self {
        let pass = |from: &Self| {
            Self::from_fn(from.height, from.width, |y, x| {
                let near = (x - reach).max(0)..(x + reach + 1).min(from.width);
                near.map(|x| from.get(x, y)).fold(from.get(x, y), pick)
            })
        };
        pass(&pass(self))
    }

    fn trim_borders(&mut self) {
        let (width, height) = (self.width, self.height);
        let rows = (0..height).flat_map(|y| [(0, y, 1, 0), (width - 1, y, -1, 0)]);
        let columns = (0..width).flat_map(|x| [(x, 0, 0, 1), (x, height - 1, 0, -1)]);
        for (mut x, mut y, across, down) in rows.chain(columns) {
            while self.is_ink(x, y) {
                self.set(x, y, WHITE);
                (x, y) = (x + across, y + down);
            }
        }
    }
}
