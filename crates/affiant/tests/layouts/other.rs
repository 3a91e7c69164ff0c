//! The layouts that other offices and their programs write.

use super::house::sentence;
use super::pdf_writer::Page;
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
    let (mut pages, mut y) = (vec![pdf_writer::page().set("B", 16, 50, 60, TITLE)], 75);
    let mut write = |points, line: &dyn Fn(Page, u32) -> Page| {
        y += points;
        if y > 780 {
            pages.push(pdf_writer::page());
            y = 60;
        }
        let page = pages.pop().expect("there is a page");
        pages.push(line(page, y));
    };
    for line in head_lines(facts) {
        write(16, &|page, y| page.text(50, y, &win_ansi(&line)));
    }
    for (number, heading, answer) in facts.sections() {
        write(36, &|page, y| page.set("B", 12, 50, y, &format!("{number}. {heading}")));
        write(22, &|page, y| page.row("B", &LEFTS, y, &COLUMNS.join("|")));
        for row in table(answer, "None") {
            write(18, &|page, y| page.row("R", &LEFTS, y, &win_ansi(&row.join("|"))));
        }
    }
    write(40, &|page, y| page.text(50, y, &legend_line()));
    String::from_utf8(pdf_writer::pdf(&pages)).expect("the PDF is ASCII")
}
