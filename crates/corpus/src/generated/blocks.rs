//! The 2022 revision: a block of labelled values for each item.

use super::dice::Dice;
use super::facts::{Answer, Facts};
use super::print::{ATTESTATION, DOTS, TITLE, cells, head, legend, sections};

const GUIDANCE: &str = "Use one block for each interest. Enter NIL if a section does not apply.";
const LABELS: [&str; 5] = ["Entity", "Nature", "Held by", "Value", "Percent"];
const NILS: &[&str] = &["- NIL -", "- NIL -", "NIL RETURN", "NIL RETURN", "NIL", "Nothing to declare"];

pub(super) fn print(facts: &Facts, dice: &mut Dice) -> String {
    let mut form = format!("{TITLE} (Rev. 2022)\n\n");
    for (label, value) in head(facts, facts.date.iso()) {
        form += &format!("{label:<20}: {value}\n");
    }
    form += &format!("\n{GUIDANCE}\n");
    for (index, heading, answer) in sections(facts) {
        form += &format!("\nSECTION {} - {}\n", index + 1, heading.to_uppercase());
        form += &match answer {
            Answer::Items(items) => items.iter().map(|item| block(cells(item, dice))).collect(),
            Answer::Nil => format!("  {}\n", dice.pick(NILS)),
            Answer::Blank | Answer::Missing => blank(dice),
        };
    }
    form + &format!("\nVALUE BANDS\n  {}\n\n{ATTESTATION}\n", legend(facts).join("\n  "))
}

fn block(cells: [String; 5]) -> String {
    let stated = LABELS.iter().zip(cells).filter(|(_, value)| !value.is_empty());
    stated.fold("\n".to_owned(), |block, (label, value)| block + &format!("  {label:<8}: {value}\n"))
}

fn blank(dice: &mut Dice) -> String {
    match dice.index(4) {
        0 => String::new(),
        1 => "  -\n".to_owned(),
        2 => format!("  {DOTS}\n"),
        _ => LABELS[..4].iter().map(|label| format!("  {label:<8}:\n")).collect(),
    }
}
