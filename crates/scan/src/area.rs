//! Rectangles of pixels.

/// Points per pixel of a straightened page, which is scaled as if scanned at 300 dpi.
pub(crate) const POINTS: f32 = 72.0 / 300.0;

/// `right` and `bottom` are just outside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) right: i32,
    pub(crate) bottom: i32,
}

impl Area {
    pub(crate) fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub(crate) fn width(self) -> i32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub(crate) fn size(self) -> i32 {
        self.width().max(0) * self.height().max(0)
    }

    pub(crate) fn centre(self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// If the two don't meet, its negative width or height is the gap between them.
    pub(crate) fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom))
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.intersection(other).size() > 0
    }

    pub(crate) fn grown(self, across: i32, down: i32) -> Self {
        Self::new(self.left - across, self.top - down, self.right + across, self.bottom + down)
    }

    pub(crate) fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// With x and y exchanged.
    pub(crate) fn transposed(self) -> Self {
        Self::new(self.top, self.left, self.bottom, self.right)
    }

    pub(crate) fn pixels(self) -> impl Iterator<Item = (i32, i32)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }

    pub(crate) fn in_points(self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom].map(|edge| edge as f32 * POINTS)
    }
}

/// The value that a share of the others lie below.
pub(crate) fn quantile(values: impl IntoIterator<Item = i32>, share: f32) -> Option<i32> {
    let mut values: Vec<i32> = values.into_iter().collect();
    values.sort_unstable();
    values.get((values.len() as f32 * share) as usize).copied()
}
