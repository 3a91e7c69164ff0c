//! The 2025 revision: a pipe table for each section.

use super::dice::Dice;
use super::facts::{Answer, Date, Facts};
use super::print::{ATTESTATION, DOTS, TITLE, cells, legend, period, sections};

const GUIDANCE: &str = "Use one row for each interest. Enter NONE DECLARED if a section does not apply.";
const COLUMNS: [&str; 5] = ["ENTITY", "NATURE", "HELD BY", "VALUE", "PCT"];
const NILS: &[&str] = &["NONE DECLARED", "NONE DECLARED", "NONE DECLARED", "NONE", "NIL"];

pub(super) fn print(facts: &Facts, dice: &mut Dice) -> String {
    let Facts { reference, declarant, role, unit, date: Date { year, month, day }, .. } = facts;
    let mut form = format!(
        "{TITLE} (Rev. 2025)\n\
         REF {reference} | DECLARANT {declarant} | ROLE {role}\n\
         UNIT {unit} | PERIOD {} | DECLARED {month:02}/{day:02}/{year} (MM/DD/YYYY)\n\n\
         {GUIDANCE}\n",
        period(facts),
    );
    for (index, heading, answer) in sections(facts) {
        form += &format!("\n[{}] {}\n{}", index + 1, heading.to_uppercase(), row(COLUMNS));
        form += &match answer {
            Answer::Items(items) => items.iter().map(|item| row(cells(item, dice))).collect(),
            Answer::Nil => row([dice.pick(NILS), "", "", "", ""]),
            Answer::Blank | Answer::Missing if dice.one_in(2) => String::new(),
            Answer::Blank | Answer::Missing => row([dice.pick(&["", "", DOTS]), "", "", "", ""]),
        };
    }
    form + &format!("\nVALUE BANDS {}\n\n{ATTESTATION}\n", legend(facts).join(" | "))
}

fn row(cells: [impl AsRef<str>; 5]) -> String {
    let cells = cells.each_ref().map(|cell| if cell.as_ref().is_empty() { "-" } else { cell.as_ref() });
    format!("| {} |\n", cells.join(" | "))
}
