//! Groups blots into phrases: stretches of one line with no rule or wide gap in them.

use crate::area::{Area, quantile};
use crate::ink::{Blot, DisjointSets};
use crate::picture::{Picture, WHITE};
use crate::straighten::LETTER;

/// Wide enough to keep a question's number with its text, where it is read far better than alone.
const WIDEST_GAP: i32 = 4 * LETTER;
/// The white space that tesseract needs round text.
pub(crate) const MARGIN: i32 = 16;

pub(crate) struct Phrase {
    pub(crate) area: Area,
    pub(crate) blots: Vec<Blot>,
}

impl Phrase {
    pub(crate) fn new(blots: Vec<Blot>) -> Self {
        Self { area: blots.iter().map(|blot| blot.area).reduce(Area::union).unwrap_or_default(), blots }
    }

    /// Its own ink alone, darkened to black if it is faint, with a margin.
    pub(crate) fn crop(&self, page: &Picture) -> Picture {
        let area = self.area.grown(MARGIN, MARGIN);
        let runs = || self.blots.iter().flat_map(|blot| &blot.runs);
        let shades = runs().flat_map(|run| run.pixels()).map(|(x, y)| page.get(x, y).into());
        let darkest = quantile(shades, 0.1).unwrap_or(0);
        let mut crop = Picture::from_fn(area.width(), area.height(), |_, _| WHITE);
        for (x, y) in runs().flat_map(|run| run.grown(2, 2).pixels()) {
            let shade = (i32::from(page.get(x, y)) - darkest).max(0) * 255 / (255 - darkest);
            crop.set(x - area.left, y - area.top, shade as u8);
        }
        crop
    }
}

pub(crate) fn is_letter(blot: &Blot) -> bool {
    let is_comma = blot.area.height() < 2 * LETTER / 3 && blot.area.width() < 5 * LETTER / 12;
    blot.area.height() >= 5 * LETTER / 12 && blot.mass >= LETTER && !is_comma
}

/// The phrases, from the top down, and the small blots that are in none. No phrase crosses one of `walls`.
pub(crate) fn group(blots: Vec<Blot>, walls: &[Area]) -> (Vec<Phrase>, Vec<Blot>) {
    let (mut letters, mut small): (Vec<Blot>, Vec<Blot>) = blots.into_iter().partition(is_letter);
    letters.sort_by_key(|blot| blot.area.left);
    let mut sets = DisjointSets::new(letters.len());
    for (index, letter) in letters.iter().enumerate() {
        let near = letters.iter().enumerate().skip(index + 1);
        let near = near.take_while(|(_, next)| next.area.left < letter.area.right + WIDEST_GAP);
        // Only the nearest are joined, so that a tall mark does not tie two lines together.
        let mut level = near.filter(|(_, next)| are_level(letter.area, next.area));
        if let Some((first, next)) = level.next()
            && !is_walled(letter.area, next.area, walls)
        {
            sets.join(index, first);
        }
    }
    let mut phrases = merge(sets.split(letters).into_iter().map(Phrase::new).collect(), walls);

    // Dots, commas and the crumbs of broken letters.
    let least = least_mark(&small);
    small.retain(|blot| blot.mass >= least);
    let reaches: Vec<Area> = phrases.iter().map(|it| it.area.grown(3 * LETTER / 4, LETTER / 3)).collect();
    let mut rest = Vec::new();
    for blot in small {
        let middle = blot.area.centre().1;
        let near = reaches.iter().enumerate().filter(|(_, reach)| reach.meets(blot.area));
        match near.min_by_key(|(_, reach)| (reach.centre().1 - middle).abs()) {
            Some((index, _)) => {
                phrases[index].area = phrases[index].area.union(blot.area);
                phrases[index].blots.push(blot);
            }
            None => rest.push(blot),
        }
    }
    phrases.sort_by_key(|phrase| (phrase.area.top, phrase.area.left));
    (phrases, rest)
}

/// The mass of the smallest blot that may be punctuation. On a speckled page it has to be greater.
fn least_mark(small: &[Blot]) -> i32 {
    let specks = small.iter().filter(|blot| blot.mass < 9).count();
    if specks > 500 { 12 } else { 5 }
}

fn are_level(a: Area, b: Area) -> bool {
    let (low, high) = (a.height().min(b.height()), a.height().max(b.height()));
    2 * a.intersection(b).height() > low && 2 * high < 7 * low
}

fn is_walled(a: Area, b: Area, walls: &[Area]) -> bool {
    let shared = a.intersection(b);
    let between = Area { left: shared.right, right: shared.left, ..shared };
    shared.width() < 0 && walls.iter().any(|wall| wall.meets(between))
}

/// Joins the pieces of a line that a comma, a quotation mark or a superscript left apart.
fn merge(pieces: Vec<Phrase>, walls: &[Area]) -> Vec<Phrase> {
    let mut sets = DisjointSets::new(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        let near = pieces.iter().enumerate().skip(index + 1);
        for (other, next) in near.take_while(|(_, next)| next.area.left < piece.area.right + WIDEST_GAP) {
            let (a, b) = (piece.area, next.area);
            let (low, high) = (a.height().min(b.height()), a.height().max(b.height()));
            let shared = a.intersection(b);
            let is_close = high < 2 * low || shared.width() > -LETTER / 2;
            let is_mark =
                2 * low < high && low < LETTER && shared.height() > 0 && shared.width() > -LETTER / 2;
            if (is_mark || (2 * shared.height() > low && is_close)) && !is_walled(a, b, walls) {
                sets.join(index, other);
            }
        }
    }
    let join = |set: Vec<Phrase>| Phrase::new(set.into_iter().flat_map(|piece| piece.blots).collect());
    sets.split(pieces).into_iter().map(join).collect()
}
