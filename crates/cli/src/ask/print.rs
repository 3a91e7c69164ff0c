//! Answers for a person at a terminal, and the table of measures as CSV.

use std::io::{self, Write};
use std::path::Path;

use affiant_declarations::flat::inert;
use affiant_filings::{About, Answer, Calibration, Citation};

use crate::terminal::plain;

const WIDTH: usize = 100;
const PASSAGES_SHOWN: usize = 3;

fn wrapped(lead: &str, text: &str) -> String {
    let (mut lines, mut length) = (lead.to_owned(), lead.len());
    for word in plain(text).split_whitespace() {
        if length > lead.len() && length + word.chars().count() >= WIDTH {
            lines = format!("{}\n{}", lines.trim_end(), " ".repeat(lead.len()));
            length = lead.len();
        }
        lines += &format!("{word} ");
        length += word.chars().count() + 1;
    }
    format!("{}\n", lines.trim_end())
}

fn place(citation: &Citation) -> String {
    let evidence = &citation.evidence;
    let page = evidence
        .page()
        .map(|it| it.to_string())
        .or(citation.printed_page.clone())
        .map(|it| format!("page {it}"));
    let parts = [
        Some(evidence.file().to_owned()),
        citation.item.as_ref().map(|it| format!("Item {it}")),
        page.or(evidence.locator().map(Into::into)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn shortened(citation: &Citation, most: usize) -> String {
    let words: Vec<&str> = citation.evidence.quote().split_whitespace().filter(|it| *it != "|").collect();
    format!(
        "\"{}{}\"",
        words[..words.len().min(most)].join(" "),
        if words.len() > most { " ..." } else { "" }
    )
}

fn source(citation: &Citation) -> String {
    let label = citation.label.as_ref().map(|it| format!(" in the row \"{it}\"")).unwrap_or_default();
    format!("{}: {}{label}", place(citation), shortened(citation, 8))
}

pub(super) fn answer(answer: &Answer) -> String {
    let mut out = wrapped("", &answer.question) + "\n";
    out += &match &answer.answer {
        Some(words) => wrapped("", words),
        None => wrapped("! NO ANSWER: ", answer.reason.as_deref().unwrap_or_default()),
    };
    let mut section = |title: &str, lines: String| {
        out += &if lines.is_empty() { lines } else { format!("\n{title}\n{lines}") }
    };
    section("Steps", answer.steps.iter().map(|step| wrapped("  ", step)).collect());
    section(
        "Sources",
        (1..)
            .zip(&answer.citations)
            .map(|(number, it)| wrapped(&format!("  [{number}] "), &source(it)))
            .collect(),
    );
    let passages = answer
        .passages
        .iter()
        .take(if answer.value.is_none() && answer.figures.is_empty() { PASSAGES_SHOWN } else { 0 })
        .map(|it| {
            let terms =
                if it.terms.is_empty() { "none of the words".to_owned() } else { it.terms.join(", ") };
            wrapped(
                &format!("  {:.2} ", it.score),
                &format!("{} (holds {terms}): {}", place(&it.citation), shortened(&it.citation, 24)),
            )
        });
    section(&format!("Best passages, by {}", plain(&answer.search)), passages.collect());
    section("Warnings", answer.warnings.iter().map(|it| wrapped("  ", it.message())).collect());
    out
}

pub(super) fn calibration(fitted: &Calibration, path: &Path) -> String {
    let Calibration { threshold, answerable, unanswerable, companies, .. } = fitted;
    let error = match fitted.held_out_refused.zip(fitted.held_out_answered) {
        Some((refused, answered)) => format!(
            "With each of {companies} companies left out in turn, it refused {refused} of {answerable} answerable questions and answered \
             {answered} of {unanswerable} unanswerable ones."
        ),
        None => "Its error on other companies is unknown, because too few have questions of both kinds."
            .to_owned(),
    };
    format!("The threshold is {threshold:.3}, kept in {}. {error}", path.display())
}

pub(super) fn table(measures: &[String], rows: &[(About, Vec<Answer>)], out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let columns = measures.iter().flat_map(|it| {
        ["", " unit", " source"].map(|ending| inert(&format!("{}{ending}", it.trim())).into_owned())
    });
    csv.write_record(["company".to_owned(), "fiscal_year".to_owned()].into_iter().chain(columns))?;
    for (about, cells) in rows {
        let cell = |answer: &Answer| {
            let unit = answer.unit.map(|it| it.to_string());
            let sources = answer
                .reason
                .clone()
                .unwrap_or_else(|| answer.citations.iter().map(source).collect::<Vec<_>>().join("; "));
            [answer.value.clone().unwrap_or_default(), unit.unwrap_or_default(), inert(&sources).into_owned()]
        };
        csv.write_record(
            [inert(&about.company).into_owned(), about.fiscal_year.to_string()]
                .into_iter()
                .chain(cells.iter().flat_map(cell)),
        )?;
    }
    csv.flush()
}
