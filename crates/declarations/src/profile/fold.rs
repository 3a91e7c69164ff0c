//! Text in the shape in which a profile and a document are compared.

/// Letters and digits alone, in lower case, so that spacing and punctuation don't matter.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    folded.extend(text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()));
    folded
}
