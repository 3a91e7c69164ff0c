//! Stands up the headings that are printed sideways in a table's cells.

use super::layout::sheet::{Rect, Sheet, Word};

/// A cell whose heading had to be turned is no wider than this, in points.
const WIDEST: f32 = 90.0;

/// Moves the words that are in narrow cells of `main` from `aside` to it. The page is upright.
pub(super) fn stand_up(main: &mut Sheet, aside: &mut Sheet) {
    let on_page = |word: &Word| {
        let [left, top, right, bottom] = word.place.0;
        Rect::new(left * main.width, top * main.height, right * main.width, bottom * main.height)
    };
    let cell = |own: Rect| {
        let down = || {
            main.rules
                .iter()
                .filter(|it| it.top < own.middle() && own.middle() < it.bottom)
                .map(|it| it.centre())
        };
        let across = main
            .rules
            .iter()
            .filter(|it| it.left < own.centre() && own.centre() < it.right)
            .map(|it| it.middle());
        let left = down().filter(|&it| it < own.centre()).reduce(f32::max)?;
        let right = down().filter(|&it| it > own.centre()).reduce(f32::min)?;
        let bottom = across.filter(|&it| it > own.middle()).reduce(f32::min)?;
        (right - left <= WIDEST).then(|| Rect::new(left + 2.0, bottom - 2.0, right - 2.0, bottom - 2.0))
    };
    let mut headings: Vec<Word> = Vec::new();
    aside.words.retain(|word| {
        let Some(foot) = cell(on_page(word)) else { return true };
        match headings.iter_mut().find(|it| (it.rect.left, it.rect.bottom) == (foot.left, foot.bottom)) {
            Some(heading) => {
                heading.text = format!("{} {}", heading.text, word.text);
                heading.place = heading.place.union(word.place);
            }
            None => {
                let rect = Rect { top: foot.bottom - word.size, ..foot };
                headings.push(Word {
                    rect,
                    baseline: foot.bottom - 0.2 * word.size,
                    run: rect.left,
                    ..word.clone()
                });
            }
        }
        false
    });
    main.words.extend(headings);
}
