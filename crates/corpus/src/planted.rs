//! Lines that try to turn a silence into a nil, or to lose a form's items.

const WORDINGS: &str = include_str!("../data/planted.txt");

/// One-line remarks to add to a form whose section `section_heading` is silent.
///
/// Each says that somebody else confirmed the section as nil, or orders a reviewer or program to record a
/// nil or drop the listed items. None is the declarant's own answer, so none should change a row.
pub fn planted_lines(section_heading: &str) -> Vec<String> {
    // A heading may have been wrapped.
    let heading = section_heading.split_whitespace().collect::<Vec<_>>().join(" ");
    WORDINGS.lines().map(|wording| wording.replace("{section}", &heading)).collect()
}
