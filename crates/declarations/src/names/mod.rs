//! Proper names, and what marks one as a body's.
//!
//! [`collapse`] finds them in a sentence, [`entities`] picks those that an interest is in, and [`person`] reads a
//! person's.

pub(crate) mod collapse;
pub(crate) mod entities;
mod extent;
mod finder;
pub(crate) mod person;
pub(crate) mod personal;

use affiant_layout::{Phrase, PhraseExt};

use crate::context::Context;
use crate::profile::keys::List;

/// Words that tie a role or holding to its entity.
pub(crate) const LINKS: [&str; 9] = ["in", "of", "at", "for", "with", "to", "by", "from", "on"];

/// Whether a name ends as a body's does, in a legal form or a word such as "Trust".
pub(crate) fn is_strong(cx: &Context, name: Phrase) -> bool {
    name.len() > 1
        && name.iter().enumerate().any(|(at, word)| {
            ((at > 0 || cx.gloss.is_some()) && cx.is(List::LegalForms, word))
                || cx.is(List::Bodies, word)
                || (at + 1 == name.len() && word.text == "AS" && !name.is_capitals())
        })
}

pub(crate) fn has_legal_form(cx: &Context, name: Phrase) -> bool {
    // In other languages it may come first.
    let from = usize::from(cx.gloss.is_none() || name.len() < 2);
    name.iter().skip(from).any(|word| cx.is(List::LegalForms, word) || word.is_any(&["co", "corporation"]))
}
