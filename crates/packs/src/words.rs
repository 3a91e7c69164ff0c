//! Words in the form in which labels and values are compared.

/// Lower-case letters and digits, with one space for whatever is between them.
pub(crate) fn words(text: &str) -> String {
    let spelled = text.replace('&', " and ");
    let words = spelled.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(affiant_grounding::fold).collect::<Vec<_>>().join(" ")
}
