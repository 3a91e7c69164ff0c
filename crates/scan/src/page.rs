//! Sorts the ink of a straightened page.

use affiant_core::BBox;

use crate::area::Area;
use crate::content::{REDACTED, UNREADABLE};
use crate::ink::{self, Blot};
use crate::patches;
use crate::phrases::{self, Phrase};
use crate::picture::Picture;
use crate::rules::{self, Rules};
use crate::straighten::{Frame, LETTER};
use crate::symbols::{self, Symbol};

/// A blot taller than this is no letter of a heading.
const TALLEST: i32 = 6 * LETTER;
/// Within this share of the page from its edge lie shadows, staples and punched holes.
const EDGE: f32 = 0.02;

pub(crate) struct Page {
    pub(crate) frame: Frame,
    /// Without its rules and dark patches.
    pub(crate) picture: Picture,
    pub(crate) rules: Rules,
    pub(crate) phrases: Vec<Phrase>,
    pub(crate) symbols: Vec<Symbol>,
    /// Logos, drawings and stamps, which have loose pieces round them.
    artwork: Vec<Area>,
}

impl Page {
    /// `typed` says where words are that need no reading.
    pub(crate) fn new(evened: &Picture, frame: Frame, typed: &[BBox]) -> Self {
        let mut picture = frame.straighten(evened);
        let typed: Vec<Area> = typed.iter().map(|&place| frame.area(place)).collect();
        let is_typed = |area: Area| typed.iter().any(|word| word.grown(4, 4).contains(area.centre()));
        let patches = patches::take(&mut picture);
        let mut rules = rules::take(&mut picture);
        // The frame of a typed stamp is no table, and no scrawl.
        let is_stamp = |area: Area| typed.iter().any(|word| area.contains(word.centre()));
        patches.bands.iter().filter(|&&band| !is_stamp(band)).for_each(|&band| rules.frame(band));

        let mut blots = ink::blots(&ink::runs(&picture));
        blots.retain(|blot| blot.mass > 2 && !is_typed(blot.area) && !is_crumb_of_rule(blot, &rules));
        let mut symbols = symbols::take(&picture, &mut blots);
        symbols.extend(patches.bars.into_iter().map(|area| Symbol { text: REDACTED, area }));
        let (mut artwork, mut scrawls) = take_large(&mut blots);
        artwork.extend(scrawls.extract_if(.., |&mut area| is_crest(area, &picture) || is_stamp(area)));
        artwork.extend(patches.bands.iter().filter(|&&band| is_stamp(band)));

        let walls: Vec<Area> = rules.down.iter().copied().chain(symbols.iter().map(|it| it.area)).collect();
        let (mut phrases, rest) = phrases::group(blots, &walls);
        let is_clear = |area: Area| {
            !rules.across.iter().any(|rule| rule.grown(LETTER, LETTER / 3).meets(area))
                && !rules.down.iter().any(|rule| rule.grown(LETTER / 6, 0).meets(area))
        };
        let dashes = rest.iter().filter(|blot| symbols::is_lone_dash(&picture, blot) && is_clear(blot.area));
        symbols.extend(dashes.map(|blot| Symbol { text: "-", area: blot.area }));
        symbols.extend(scrawls.into_iter().map(|area| Symbol { text: UNREADABLE, area }));

        let is_on_page = |area: Area| {
            let [left, top, right, bottom] = frame.place(area).0;
            right.min(bottom) > EDGE && left.max(top) < 1.0 - EDGE
        };
        phrases.retain(|phrase| is_on_page(phrase.area));
        symbols.retain(|symbol| is_on_page(symbol.area));
        Self { frame, picture, rules, phrases, symbols, artwork }
    }

    /// Whether blots that gave no words look like writing, and not like dirt, a logo or a box's round corner.
    pub(crate) fn is_writing(&self, blots: &[&Blot]) -> bool {
        let Some(area) = blots.iter().map(|blot| blot.area).reduce(Area::union) else { return false };
        let mass: i32 = blots.iter().map(|blot| blot.mass).sum();
        let density = mass as f32 / area.size() as f32;
        let is_logo = (area.height() > 5 * LETTER / 2 && density > 0.33) || is_crest(area, &self.picture);
        let is_artwork = self.artwork.iter().any(|it| it.grown(LETTER, 3 * LETTER).contains(area.centre()));
        let is_blob = area.width() < 2 * area.height() && density > 0.65;
        let is_corner = || {
            let touches = |rules: &[Area]| rules.iter().any(|rule| rule.grown(6, 6).meets(area));
            area.width().max(area.height()) < 3 * LETTER
                && touches(&self.rules.across)
                && touches(&self.rules.down)
        };
        let tallest = blots.iter().map(|blot| blot.area.height()).max().unwrap_or(0);
        let is_large = tallest >= 2 * LETTER / 3 && area.width() >= LETTER / 2 && mass >= 4 * LETTER;
        is_large && !is_logo && !is_artwork && !is_blob && !is_corner()
    }
}

/// Whether ink has the size and place of a letterhead's emblem.
fn is_crest(area: Area, page: &Picture) -> bool {
    area.height() > 3 * LETTER && area.width() < 3 * area.height() && 6 * area.bottom < page.height
}

/// Whether a blot is a sliver that lies along a rule or carries one on.
fn is_crumb_of_rule(blot: &Blot, rules: &Rules) -> bool {
    let lies_along = |area: Area, rule: Area| {
        let band = rule.grown(LETTER, 5);
        area.height() <= 7 && band.meets(area) && band.contains((rule.left, area.centre().1))
    };
    rules.across.iter().any(|&rule| lies_along(blot.area, rule))
        || rules.down.iter().any(|rule| lies_along(blot.area.transposed(), rule.transposed()))
}

/// Takes out pictures with all that is in them, and large strokes of a pen. Returns the areas of each.
fn take_large(blots: &mut Vec<Blot>) -> (Vec<Area>, Vec<Area>) {
    let large: Vec<Blot> = blots.extract_if(.., |blot| blot.area.height() > TALLEST).collect();
    // A line drawing is no denser than a signature, but it is more intricate.
    let is_drawing = |blot: &Blot| {
        blot.runs.len() as i32 > 5 * blot.area.height() && blot.area.width() < 2 * blot.area.height()
    };
    let (pictures, strokes): (Vec<&Blot>, Vec<&Blot>) =
        large.iter().partition(|blot| blot.density() > 0.18 || (blot.density() > 0.1 && is_drawing(blot)));
    let is_pictured = |area: Area| {
        pictures.iter().any(|picture| picture.area.grown(2 * LETTER, LETTER / 2).contains(area.centre()))
    };
    blots.retain(|blot| !is_pictured(blot.area));
    let strokes = strokes.iter().map(|blot| blot.area);
    let strokes = strokes.filter(|&area| area.width() > 2 * LETTER && !is_pictured(area));
    (pictures.iter().map(|blot| blot.area).collect(), strokes.collect())
}
