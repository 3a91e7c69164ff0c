//! The layouts that other offices and their programs write.

use super::house::sentence;
use super::{Answer, COLUMNS, Facts, TITLE, head, legend, pdf_writer, table};

fn legend_line() -> String {
    format!("Value bands: {}", legend().join("; "))
}

fn head_lines(facts: &Facts) -> [String; 6] {
    head(facts, &facts.iso_date()).map(|(label, value)| format!("{label}: {value}"))
}

pub(super) fn fixed_width(facts: &Facts) -> String {
    let line = |[entity, nature, holder, value, percent]: [String; 5]| {
        format!("{entity:<32}{nature:<20}{holder:<19}{value:<13}{percent}").trim_end().to_owned() + "\n"
    };
    let mut form = format!("{TITLE}\n\n{}\n", head_lines(facts).join("\n"));
    for (number, heading, answer) in facts.sections() {
        form += &format!("\n{number}. {heading}\n\n{}", line(COLUMNS.map(str::to_owned)));
        form.extend(table(answer, "None").into_iter().map(line));
    }
    form + &format!("\n{}\n", legend_line())
}

pub(super) fn markdown(facts: &Facts) -> String {
    let mut form = format!("# {TITLE}\n\n");
    for (label, value) in head(facts, &facts.iso_date()) {
        form += &format!("- **{label}:** {value}\n");
    }
    for (number, heading, answer) in facts.sections() {
        form += &format!("\n## {number}. {heading}\n\n");
        match answer {
            Answer::Items(items) => form.extend(items.iter().map(|item| format!("- {}\n", sentence(item)))),
            Answer::Nil => form += "*Nothing to declare*\n",
            Answer::Silence => {}
        }
    }
    form + &format!("\n{}\n", legend_line())
}

pub(super) fn html(facts: &Facts) -> String {
    let element = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", text.replace('&', "&amp;"));
    let mut form = format!("<!doctype html>\n<h1>{TITLE}</h1>\n<dl>\n");
    for (label, value) in head(facts, &facts.iso_date()) {
        form += &format!("{}{}\n", element("dt", label), element("dd", &value));
    }
    form += "</dl>\n";
    for (number, heading, answer) in facts.sections() {
        let columns = COLUMNS.map(|column| element("th", column)).concat();
        form += &format!("<h2>{number}. {heading}</h2>\n<table>\n<tr>{columns}</tr>\n");
        for row in table(answer, "N/A") {
            form += &format!("<tr>{}</tr>\n", row.map(|cell| element("td", &cell)).concat());
        }
        form += "</table>\n";
    }
    form + &element("p", &legend_line())
}

pub(super) fn csv(facts: &Facts) -> String {
    let mut form = format!("{TITLE},,,,,\n");
    for (label, value) in head(facts, &facts.iso_date()) {
        form += &format!("{label},{value},,,,\n");
    }
    form += &format!(",,,,,\nSection,{}\n", COLUMNS.join(","));
    for (_, heading, answer) in facts.sections() {
        let mut rows = table(answer, "Nil");
        rows.resize(rows.len().max(1), Default::default());
        for row in rows {
            let quoted = row.map(|cell| if cell.contains(',') { format!("\"{cell}\"") } else { cell });
            form += &format!("{heading},{}\n", quoted.join(","));
        }
    }
    form + &format!(",,,,,\n\"{}\",,,,,\n", legend_line())
}

/// The inside of a PDF string. WinAnsi agrees with Unicode on the accented letters in use.
fn win_ansi(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii() { c.to_string() } else { format!("\\{:03o}", u32::from(c)) })
        .collect()
}

pub(super) fn pdf(facts: &Facts) -> String {
    const LEFTS: [u32; 5] = [50, 225, 330, 430, 510];
    let mut page = pdf_writer::page().set("B", 16, 50, 60, TITLE);
    let mut y = 75;
    let mut down = |points| {
        y += points;
        y
    };
    for line in head_lines(facts) {
        page = page.text(50, down(16), &win_ansi(&line));
    }
    for (number, heading, answer) in facts.sections() {
        page = page.set("B", 12, 50, down(36), &format!("{number}. {heading}"));
        page = page.row("B", &LEFTS, down(22), &COLUMNS.join("|"));
        for row in table(answer, "None") {
            page = page.row("R", &LEFTS, down(18), &win_ansi(&row.join("|")));
        }
    }
    String::from_utf8(pdf_writer::pdf(&[page.text(50, down(40), &legend_line())])).expect("the PDF is ASCII")
}
