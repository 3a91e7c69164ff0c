//! The ways of finding a personal detail. Their findings may overlap.

mod addresses;
mod births;
mod bodies;
pub(crate) mod carry;
mod cues;
pub(crate) mod detection;
mod labels;
pub(crate) mod lower;
mod names;
mod patterns;
mod places;
mod tables;

use self::detection::Detection;
use crate::flat::Flat;
use crate::kind::Kind;
use crate::text::Text;

/// What one document gives away by itself.
pub(crate) fn all(flat: &Flat, text: &mut Text) -> Vec<Detection> {
    bodies::mark(text);
    let mut finds = patterns::find(text);
    finds.extend(cues::find(text));
    finds.extend(labels::find(flat, text));
    finds.extend(flat.grids.iter().flat_map(|grid| tables::find(text, grid)));
    finds.extend(names::find(text));
    finds.extend(lower::find(text));
    let addresses = addresses::find(text, &finds);
    // A long ZIP code, or the numbers of a flat and its house, look like a telephone's.
    finds.retain(|find| {
        find.kind != Kind::Phone
            || !addresses.iter().any(|address| {
                address.span.start <= find.span.start
                    && find.span.end <= address.span.end
                    && text.within(find.span).len() <= 3
                    && !text.text[find.span.start..].starts_with(['0', '+', '('])
            })
    });
    finds.extend(addresses);
    finds.extend(places::find(text));
    finds.extend(births::find(flat, text, &finds));
    finds
}
