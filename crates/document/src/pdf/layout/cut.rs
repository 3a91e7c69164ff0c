//! Cuts a line into what may be the cells of a table.

use super::line::{self, PrintedLine, WIDE_GAP, extent};
use super::rules::Rules;
use super::sheet::Word;

/// A line cut into what may be cells.
pub(super) struct CutLine<'l, 'a> {
    pub(super) line: &'l PrintedLine<'a>,
    pub(super) pieces: Vec<&'l [&'a Word]>,
}

impl CutLine<'_, '_> {
    pub(super) fn is_split(&self) -> bool {
        self.pieces.len() > 1
    }

    pub(super) fn extents(&self) -> impl Iterator<Item = (f32, f32)> {
        self.pieces.iter().map(|piece| extent(piece))
    }

    pub(super) fn widest_gap(&self) -> f32 {
        self.pieces.windows(2).map(|pair| extent(pair[1]).0 - extent(pair[0]).1).fold(0.0, f32::max)
    }
}

pub(super) fn cut<'l, 'a>(line: &'l PrintedLine<'a>, rules: &Rules) -> CutLine<'l, 'a> {
    let reach = (line.rect.left, line.rect.right);
    let y = line.rect.middle();
    let above = rules.between(y - 4.0 * line.size, y, reach).next_back();
    let below = rules.between(y, y + 4.0 * line.size, reach).next();
    // Joints cut a line only if none of them runs through a word, as one would in prose beside a table.
    let clears = |joint: &f32| {
        let after = line.words.partition_point(|word| word.rect.right <= joint + 1.0);
        line.words.get(after).is_none_or(|word| word.rect.left >= joint - 1.0)
    };
    let near = [above, below].into_iter().flatten();
    let joints = near.map(|rule| &rule.joints[..]).filter(|joints| joints.iter().all(clears));
    let joints = joints.max_by_key(|joints| joints.len()).unwrap_or(&[]);

    let mut ends: Vec<usize> = Vec::new();
    for (index, pair) in line.words.windows(2).enumerate() {
        let (a, b) = (pair[0], pair[1]);
        let gap = (b.rect.left - a.rect.right) / a.size.max(b.size);
        let joint = joints.get(joints.partition_point(|&joint| joint < a.rect.right - 1.0));
        let is_jointed = gap > 0.36 && joint.is_some_and(|&joint| joint <= b.rect.left + 1.0);
        // Accounts set the currency sign at the far left of its column.
        let is_sign = matches!(&*a.text, "$" | "£" | "€" | "¥") && !b.text.contains(char::is_alphabetic);
        let is_box = crate::ticks::starts(&a.text) && a.text.chars().count() == 1 && gap < 2.0;
        if (gap > WIDE_GAP && !is_box || is_jointed) && !is_sign && !matches!(&*b.text, ")" | "%") {
            ends.push(index + 1);
        }
    }
    // A number with hanging text is a paragraph.
    let first = line.first();
    let is_bare = first.len() <= 2 && first.bytes().all(|byte| byte.is_ascii_digit() || byte == b'o');
    let hangs = line.has_marker() || (is_bare && above.is_none() && below.is_none());
    if ends.first() == Some(&1) && (line::is_bullet(first) || (hangs && ends.len() == 1 && joints.is_empty()))
    {
        let gap = line.words[1].rect.left - line.words[0].rect.right;
        if gap < 6.0 * line.size {
            ends.remove(0);
        }
    }
    ends.extend((!line.words.is_empty()).then_some(line.words.len()));
    let mut start = 0;
    CutLine {
        line,
        pieces: ends.into_iter().map(|end| &line.words[std::mem::replace(&mut start, end)..end]).collect(),
    }
}
