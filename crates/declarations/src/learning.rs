//! What the learned parts of the reader are trained on. `scripts/train.sh` uses it, and nothing else should.

use affiant_document::Document;
use affiant_layout::PhraseExt;
use bumpalo::Bump;

pub use crate::confidence::SURE;
use crate::context::Context;
pub use crate::form::lone::labeller::{SLOTS, STEP};
use crate::form::lone::{labeller, segments};
use crate::form::{KnownForm, matching};
use crate::profile::Profile;
use crate::record::Row;
pub use crate::sign::Sign;

/// What a row's confidence was worked out from.
pub fn signs(row: &Row) -> impl Iterator<Item = Sign> {
    row.signs.iter()
}

/// The features of each segment of a return, and whether its blank shows the segment to have been entered.
pub fn segments(document: &Document, blank: &KnownForm) -> Vec<(Vec<u32>, bool)> {
    let arena = Bump::new();
    let cx = Context::new(document, Profile::printed(), None, &arena);
    let layout = cx.layout();
    let alignment = blank.form().template.align(&layout);
    if matching::fit(blank.form(), &alignment).is_none() || blank.form().is_export {
        return Vec::new();
    }
    let all = segments::of(&cx, &layout);
    let label = |segment: &segments::Segment| {
        let owners = alignment
            .stretches(&layout, segment.line)
            .flat_map(|own| own.words.iter().map(move |it| (it, own.piece)));
        let words = owners
            .skip(segment.start)
            .take(segment.words.len())
            .filter(|it| it.0.is_content() && !it.0.is_tick());
        let (entered, printed): (Vec<_>, Vec<_>) = words.partition(|it| it.1.is_none());
        (segment.words.size() > 0 && entered.len() != printed.len()).then_some(entered.len() > printed.len())
    };
    labeller::features(&cx, &layout, &all)
        .into_iter()
        .zip(&all)
        .filter_map(|(features, it)| Some((features, label(it)?)))
        .collect()
}
