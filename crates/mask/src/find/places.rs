//! What the model takes for places, outside the names of bodies.

use super::detection::Detection;
use super::names;
use crate::kind::Kind;
use crate::lists::WORDS;
use crate::text::{Text, Word};

pub(super) fn find(text: &Text) -> Vec<Detection> {
    let is_free = |word: &Word| word.is_proper() && !word.in_body;
    let is_place = |word: &Word| {
        is_free(word) && word.odds.place + word.odds.person > 0.5 && word.odds.place > word.odds.person
    };
    let is_telling = |word: &Word| !WORDS.wide_places.has(&word.key) && word.key.len() > 2;
    let seeds = (0..text.words.len()).filter(|&at| is_place(&text.words[at]) && is_telling(&text.words[at]));
    // A surname may pass for a place, so a rare word beside it is hidden too.
    let joins = |word: &Word| is_place(word) || (is_free(word) && !word.is_ordinary && word.odds.other < 0.5);
    let names = seeds.map(|at| names::widen(text, at, joins));
    let named = names.filter(|name| name.len() > 1 || !text.words[name.start].is_ordinary);
    named.map(|name| Detection { span: text.span(name), kind: Kind::Place }).collect()
}
