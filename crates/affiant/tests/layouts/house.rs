//! The three revisions of Form ID-1.

use super::{Answer, COLUMNS, Facts, Item, cells, head, legend, table};

const TITLE: &str = "FORM ID-1: DECLARATION OF INTERESTS";
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub(super) fn sentence(item: &Item) -> String {
    let verb = match (item.holder.name == "self", item.is_security()) {
        (true, true) => "hold",
        (true, false) => "am",
        (false, true) => "holds",
        (false, false) => "is",
    };
    let percent = item.percent.map(|percent| format!(", a {percent}% stake")).unwrap_or_default();
    let worth = if item.is_security() { "valued at" } else { "for a fee of" };
    let value = item.value.map(|value| format!(", {worth} {}", value.printed())).unwrap_or_default();
    let words = format!("{} {verb} {} {}{percent}{value}", item.holder.phrase, item.kind.phrase, item.entity);
    if words.ends_with('.') { words } else { words + "." }
}

/// Breaks lines as a typist would, which is often inside a name.
fn wrapped(text: &str) -> String {
    let mut lines = vec![String::from("  ")];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 72 => *line += &format!(" {word}"),
            _ => lines.push(format!("   {word}")),
        }
    }
    lines.join("\n") + "\n"
}

pub(super) fn prose(facts: &Facts) -> String {
    const NILS: [&str; 4] = ["None.", "I hold no directorships.", "I have no outside engagements.", "None."];
    let (year, month, day) = facts.date;
    let mut form = format!("{TITLE} (Rev. 2019)\n\n");
    for (label, value) in head(facts, &format!("{day:02}-{}-{year}", MONTHS[month - 1])) {
        form += &format!("{label}: {value}\n");
    }
    for (number, heading, answer) in facts.sections() {
        form += &format!("\n{number}. {heading}\n");
        form += &match answer {
            Answer::Items(items) => wrapped(&items.iter().map(sentence).collect::<Vec<_>>().join(" ")),
            Answer::Nil => wrapped(NILS[number - 1]),
            Answer::Silence => String::new(),
        };
    }
    form + &format!("\nValue bands: {}\n", legend().join("; "))
}

pub(super) fn blocks(facts: &Facts) -> String {
    let mut form = format!("{TITLE} (Rev. 2022)\n\n");
    for (label, value) in head(facts, &facts.iso_date()) {
        form += &format!("{label:<20}: {value}\n");
    }
    for (number, heading, answer) in facts.sections() {
        form += &format!("\nSECTION {number} - {}\n", heading.to_uppercase());
        match answer {
            Answer::Items(items) => {
                for item in items {
                    form.push('\n');
                    for (label, value) in COLUMNS.iter().zip(cells(item)).filter(|(_, it)| !it.is_empty()) {
                        form += &format!("  {label:<8}: {value}\n");
                    }
                }
            }
            Answer::Nil => form += ["  - NIL -\n", "  NIL RETURN\n"][number % 2],
            Answer::Silence => {}
        }
    }
    form + &format!("\nVALUE BANDS\n  {}\n", legend().join("\n  "))
}

pub(super) fn pipes(facts: &Facts) -> String {
    let Facts { reference, declarant, role, unit, date: (year, month, day), .. } = facts;
    let mut form = format!(
        "{TITLE} (Rev. 2025)\n\
         REF {reference} | DECLARANT {declarant} | ROLE {role}\n\
         UNIT {unit} | PERIOD {} | DECLARED {month:02}/{day:02}/{year} (MM/DD/YYYY)\n",
        facts.period().join(" to "),
    );
    for (number, heading, answer) in facts.sections() {
        form += &format!(
            "\n[{number}] {}\n| ENTITY | NATURE | HELD BY | VALUE | PCT |\n",
            heading.to_uppercase()
        );
        for row in table(answer, "NONE DECLARED") {
            form += &format!(
                "| {} |\n",
                row.map(|cell| if cell.is_empty() { "-".into() } else { cell }).join(" | ")
            );
        }
    }
    form + &format!("\nVALUE BANDS {}\n", legend().join(" | "))
}
