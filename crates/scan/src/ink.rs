//! Connected pieces of ink.

use crate::area::Area;
use crate::picture::{INK, Picture};

/// Pixels of ink that touch.
#[derive(Clone)]
pub(crate) struct Blot {
    pub(crate) area: Area,
    /// Each is one pixel high. They are in order from the top.
    pub(crate) runs: Vec<Area>,
    /// The number of pixels.
    pub(crate) mass: i32,
}

impl Blot {
    /// The share of its box that it fills.
    pub(crate) fn density(&self) -> f32 {
        self.mass as f32 / self.area.size() as f32
    }
}

/// The unbroken stretches of ink in each row, from the top.
pub(crate) fn runs(picture: &Picture) -> Vec<Area> {
    let mut runs = Vec::new();
    for (y, row) in (0..).zip(picture.pixels.chunks(picture.width.max(1) as usize)) {
        let mut left = 0;
        for stretch in row.chunk_by(|a, b| (*a < INK) == (*b < INK)) {
            let right = left + stretch.len() as i32;
            if stretch[0] < INK {
                runs.push(Area::new(left, y, right, y + 1));
            }
            left = right;
        }
    }
    runs
}

/// Joins runs, which are in reading order, where they touch.
pub(crate) fn blots(runs: &[Area]) -> Vec<Blot> {
    let mut sets = DisjointSets::new(runs.len());
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while (runs[above].bottom, runs[above].right) < (run.top, run.left) {
            above += 1;
        }
        let touching = runs[above..].iter().take_while(|it| it.bottom == run.top && it.left <= run.right);
        (above..above + touching.count()).for_each(|other| sets.join(index, other));
    }
    let blot = |runs: Vec<Area>| Blot {
        area: runs.iter().copied().fold(runs[0], Area::union),
        mass: runs.iter().map(|run| run.width()).sum(),
        runs,
    };
    sets.split(runs.iter().copied()).into_iter().map(blot).collect()
}

/// Disjoint sets of indices.
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Deals out one item for each index. The sets are in order of their first items.
    pub(crate) fn split<T>(mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut slots = vec![0; self.0.len()];
        let mut sets: Vec<Vec<T>> = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let root = self.root(index);
            if root == index {
                slots[root] = sets.len();
                sets.push(Vec::new());
            }
            sets[slots[root]].push(item);
        }
        sets
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }
}
