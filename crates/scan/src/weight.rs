//! Tells bold type from the thickness of its strokes.

use crate::area::Area;
use crate::content::Word;
use crate::picture::Picture;

/// Bold strokes are at least this much thicker than regular ones.
const BOLDER: f32 = 1.22;

/// A word with the thickness of its strokes in ems.
pub(crate) type WeighedWord = (Word, f32);

/// The mean thickness of strokes in pixels: the amount of ink over half the length of its outline.
pub(crate) fn stroke(picture: &Picture, area: Area) -> f32 {
    let (mut ink, mut outline) = (0.0, 0.0);
    for (x, y) in area.pixels() {
        let at = |x, y| f32::from(picture.get(x, y).min(235));
        ink += 235.0 - at(x, y);
        outline += ((at(x + 1, y) - at(x, y)).powi(2) + (at(x, y + 1) - at(x, y)).powi(2)).sqrt();
    }
    2.0 * ink / f32::max(outline, 1.0)
}

/// Marks the heavier words bold, if the page's words fall into two weights.
pub(crate) fn embolden(lines: &mut [Vec<WeighedWord>]) {
    let is_long = |word: &Word| word.text.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    let mut weights: Vec<f32> = lines.iter().flatten().filter(|it| is_long(&it.0)).map(|it| it.1).collect();
    weights.sort_by(f32::total_cmp);
    let (count, total) = (weights.len() as f32, weights.iter().sum::<f32>());
    let mut sum = 0.0;
    let splits = weights.iter().zip(1..weights.len()).map(|(weight, lighter)| {
        sum += weight;
        let lighter = lighter as f32;
        let (light, heavy) = (sum / lighter, (total - sum) / (count - lighter));
        (lighter * (count - lighter) * (heavy - light).powi(2), light, heavy)
    });
    let Some((_, light, heavy)) = splits.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    if heavy < BOLDER * light {
        return;
    }
    let limit = (light + heavy) / 2.0;
    for line in lines {
        let length = |(word, _): &WeighedWord| word.text.len() as f32;
        let mean =
            line.iter().map(|it| it.1 * length(it)).sum::<f32>() / line.iter().map(length).sum::<f32>();
        // One word is measured roughly, so it follows its line unless the line plainly has both weights.
        let long = || line.iter().filter(|it| is_long(&it.0)).map(|it| it.1);
        let is_mixed = long().any(|weight| (weight - mean).abs() > 0.6 * (heavy - light));
        let mut is_bold = long().next().filter(|_| is_mixed).unwrap_or(mean) > limit;
        for (word, weight) in line {
            if is_mixed && is_long(word) {
                is_bold = *weight > limit;
            }
            word.is_bold = is_bold;
        }
    }
}
