//! Compiles the regular expressions that are written in this crate.

pub(crate) fn regex(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
