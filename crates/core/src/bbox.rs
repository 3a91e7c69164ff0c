//! A box on a page.

use serde::{Deserialize, Serialize};

/// Left, top, right and bottom, as fractions of the page as displayed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BBox(pub [f32; 4]);

impl BBox {
    /// The smallest box around both.
    pub fn union(self, other: BBox) -> BBox {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        BBox([a.min(e), b.min(f), c.max(g), d.max(h)])
    }

    pub(crate) fn area(self) -> f32 {
        let [left, top, right, bottom] = self.0;
        (right - left) * (bottom - top)
    }

    /// To four places, and within its page.
    pub fn rounded(self) -> BBox {
        BBox(self.0.map(|edge| (edge.clamp(0.0, 1.0) * 10_000.0).round() / 10_000.0))
    }
}
