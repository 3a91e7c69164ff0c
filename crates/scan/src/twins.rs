//! Finds phrases that are the same typing, such as a column of faint "Not applicable". Their mean is far clearer
//! than any one of them, since each has lost different dots.

use crate::area::Area;
use crate::picture::{Picture, WHITE};
use crate::straighten::LETTER;

/// Phrases are compared at this fraction of their size.
const COARSE: i32 = 2;
/// How alike a twin is to the others, from 0 to 1: as a whole, and in each stretch about one letter wide.
const ALIKE: f32 = 0.7;
const ALIKE_EVERYWHERE: f32 = 0.4;
/// The mean of fewer is little better than one.
const FEWEST: usize = 3;

/// Phrases that are the same typing.
pub(crate) struct Twins {
    /// Each phrase, with the area of the page that its part of `mean` is from.
    pub(crate) members: Vec<(usize, Area)>,
    pub(crate) mean: Picture,
}

/// The darkness of an area, column by column.
fn ink(picture: &Picture, area: Area) -> Vec<f32> {
    area.transposed().pixels().map(|(y, x)| f32::from(WHITE - picture.get(x, y))).collect()
}

/// Their correlation. Two stretches of paper are alike.
fn likeness(a: &[f32], b: &[f32]) -> f32 {
    const GRAIN: f32 = 60.0;
    let count = a.len() as f32;
    let (mean_a, mean_b) = (a.iter().sum::<f32>() / count, b.iter().sum::<f32>() / count);
    let (mut both, mut own_a, mut own_b) = (GRAIN * count, GRAIN * count, GRAIN * count);
    for (a, b) in a.iter().zip(b).map(|(a, b)| (a - mean_a, b - mean_b)) {
        (both, own_a, own_b) = (both + a * b, own_a + a * a, own_b + b * b);
    }
    both / (own_a * own_b).sqrt()
}

fn scaled(area: Area, to: impl Fn(i32) -> i32) -> Area {
    Area::new(to(area.left), to(area.top), to(area.right), to(area.bottom))
}

/// The place round a phrase that is most like `model`, which is the ink of `window`, if it is alike enough.
fn place(coarse: &Picture, model: &[f32], window: Area, phrase: Area) -> Option<Area> {
    let slack = (window.width() - phrase.width(), window.height() - phrase.height());
    if slack.0 < 0 || slack.1 < 0 || 2 * slack.0 > window.width() + LETTER {
        return None;
    }
    let corners = Area::new(phrase.left - slack.0, phrase.top - slack.1, phrase.left + 1, phrase.top + 1);
    let places = corners.pixels().map(|(x, y)| Area::new(x, y, x + window.width(), y + window.height()));
    let (best, score) =
        places.map(|it| (it, likeness(model, &ink(coarse, it)))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (own, letter) = (ink(coarse, best), (window.height() * LETTER / COARSE) as usize);
    let mut stretches = model.chunks(letter).zip(own.chunks(letter));
    (score >= ALIKE && stretches.all(|(a, b)| likeness(a, b) >= ALIKE_EVERYWHERE)).then_some(best)
}

fn mean(picture: &Picture, areas: &[Area]) -> Picture {
    Picture::from_fn(areas[0].width(), areas[0].height(), |x, y| {
        (areas.iter().map(|it| usize::from(picture.get(it.left + x, it.top + y))).sum::<usize>()
            / areas.len()) as u8
    })
}

/// The sets of twins among some phrases of a page.
pub(crate) fn find(page: &Picture, phrases: &[(usize, Area)]) -> Vec<Twins> {
    if phrases.len() < FEWEST {
        return Vec::new();
    }
    let coarse = page.shrunk(COARSE).blurred();
    let mut left: Vec<(usize, Area)> =
        phrases.iter().map(|it| (it.0, scaled(it.1, |it| it / COARSE))).collect();
    left.sort_by_key(|it| it.1.width());
    let mut found = Vec::new();
    while let Some(&(seed, area)) = left.last() {
        let window = area.grown(4, 3);
        let like = |model: &[f32]| -> Vec<(usize, Area)> {
            left.iter().filter_map(|it| Some((it.0, place(&coarse, model, window, it.1)?))).collect()
        };
        let areas = |members: &[(usize, Area)]| members.iter().map(|it| it.1).collect::<Vec<_>>();
        let mut members = like(&ink(&coarse, window));
        if members.len() > 1 {
            let first = mean(&coarse, &areas(&members));
            members = like(&ink(&first, first.area()));
        }
        if members.len() < FEWEST {
            members.clear();
        }
        left.retain(|it| it.0 != seed && members.iter().all(|member| member.0 != it.0));
        members.iter_mut().for_each(|it| it.1 = scaled(it.1, |it| it * COARSE));
        if !members.is_empty() {
            found.push(Twins { mean: mean(page, &areas(&members)), members });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_strokes_with_other_dots_lost_are_twins_and_other_strokes_are_not() {
        let areas: Vec<(usize, Area)> =
            (0..5).map(|at| (at as usize, Area::new(40, 40 + 80 * at, 200, 70 + 80 * at))).collect();
        let page = Picture::from_fn(260, 460, |x, y| {
            let own = areas.iter().find(|it| it.1.contains((x, y)));
            let is_stroke =
                own.is_some_and(|it| if it.0 == 2 { x % 37 < 9 } else { x % 20 < 8 || y % 80 > 64 });
            if is_stroke && (x * x * 31 + y * y * 17 + x * y) % 7 > 1 { 0 } else { WHITE }
        });
        let sets = find(&page, &areas);
        let members: Vec<Vec<usize>> =
            sets.iter().map(|it| it.members.iter().map(|it| it.0).collect()).collect();
        assert_eq!(members, [[0, 1, 3, 4]]);
    }
}
