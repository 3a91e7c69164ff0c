//! Tells an entity that may be someone's home or name from one that is plainly a body.

use bumpalo::Bump;

use super::person::is_name_alone;
use super::{has_legal_form, is_strong};
use crate::context::Context;
use crate::profile::Profile;
use crate::profile::keys::{Cue, List};

/// What an entity's words look like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// A company or another body.
    Body,
    /// A postal address.
    Address,
    /// A person's name.
    Person,
    /// None of these.
    Other,
}

/// What an entity looks like. An address or a name inside a longer entity counts.
pub fn look(entity: &str) -> Look {
    let (document, arena) = (affiant_document::plain(String::new()), Bump::new());
    let cx = Context::new(&document, Profile::printed(), None, &arena);
    let words = cx.words_of(entity);
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_postcode = |text: &str| matches!(text.as_bytes(), [b'0'..=b'9', b'A'..=b'Z', b'A'..=b'Z']);
    let has_postcode = words.windows(2).any(|it| has_digit(it[0].text) && is_postcode(it[1].text));
    let is_titled = words.iter().any(|it| cx.is(List::Honorifics, it)) && !has_legal_form(&cx, words);
    match () {
        () if has_postcode
            || cx.words[Cue::Street].any(words) && (has_digit(entity) || !is_strong(&cx, words)) =>
        {
            Look::Address
        }
        () if is_titled && !is_strong(&cx, words) || is_name_alone(&cx, words) => Look::Person,
        () if is_strong(&cx, words) => Look::Body,
        () => Look::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_and_people_are_told_from_bodies() {
        let entities = [
            "14 Mill Lane",
            "Rose Cottage",
            "Tarn Ltd, LS1 4AB",
            "Mrs Ada Quill",
            "Ada Quill",
            "Mill Lane Surgery",
        ];
        use Look::*;
        assert_eq!(entities.map(look), [Address, Address, Address, Person, Person, Body]);
    }
}
