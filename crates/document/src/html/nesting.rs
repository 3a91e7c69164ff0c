//! Refuses a page whose elements nest so deep that parsing it would take minutes.

use affiant_core::{Error, ErrorCode};
use rustc_hash::FxHashMap;

use crate::limits::DEEPEST_HTML;

/// Elements that have no end, or whose end a browser supplies when the next one starts.
const FLAT: [&str; 24] = [
    "area", "base", "br", "col", "dd", "dt", "embed", "font", "hr", "img", "input", "li", "link", "meta",
    "option", "p", "page", "source", "tbody", "td", "th", "tr", "wbr", "a",
];

pub(super) fn check(source: &str) -> Result<(), Error> {
    let (mut open, mut depth) = (FxHashMap::<&str, usize>::default(), 0);
    for tag in source.split('<').skip(1) {
        let (is_end, tag) = tag.strip_prefix('/').map_or((false, tag), |it| (true, it));
        let name = &tag[..tag.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        if !name.starts_with(char::is_alphabetic)
            || !tag[name.len()..].starts_with(['>', ' ', '\n', '\r', '\t'])
            || FLAT.iter().any(|it| it.eq_ignore_ascii_case(name))
            || name != "div" && tag.split_once('>').is_some_and(|it| it.0.ends_with('/'))
        {
            continue;
        }
        let count = open.entry(name).or_default();
        match is_end {
            false => (*count, depth) = (*count + 1, depth + 1),
            true if *count > 0 => (*count, depth) = (*count - 1, depth - 1),
            true => {}
        }
        if depth > DEEPEST_HTML {
            let message = format!(
                "the page's elements are nested more than {DEEPEST_HTML} deep; open it in a browser and save it as PDF"
            );
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
    }
    Ok(())
}
