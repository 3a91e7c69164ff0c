//! One self-contained HTML page about one run or several. It has no script and loads nothing.
//!
//! Markup comes only from maud's templates, which escape every value, so a document's text stays text.

mod cases;
mod chart;
mod column;
mod grids;
mod page;
mod questions;
mod source;
mod tables;

use maud::{Markup, html};

use self::column::Column;
use self::page::page;
pub use self::questions::questions;
use crate::run::finished::Run;
use crate::run::reply::Reply;

/// A run, with its replies where they were kept. Without them the report has no source text.
pub struct Subject<'a> {
    /// The run.
    pub run: &'a Run,
    /// What its reader gave.
    pub replies: &'a [Reply],
}

fn columns<'a>(subjects: &[Subject<'a>]) -> Vec<Column<'a>> {
    let column = |&Subject { run, replies }: &Subject<'a>| {
        let name = &run.header.reader.name;
        let is_shared = subjects.iter().filter(|other| other.run.header.reader.name == *name).count() > 1;
        Column { name: if is_shared { run.header.id.clone() } else { name.clone() }, run, replies }
    };
    subjects.iter().map(column).collect()
}

fn headline(column: &Column) -> Markup {
    let score = &column.run.score;
    html! {
        div.card {
            h3 { (column.name) }
            p.big { (score.rates.row_exact.percent()) }
            p { (score.rates.row_exact.hits) " of " (score.forms) " forms have every row right" }
            p.quiet { "95% interval: " (score.rates.row_exact.interval()) }
            p.alarm[score.false_nil > 0] { "False nils: " (score.false_nil) }
            p.alarm[score.failed > 0] { "Forms not read: " (score.failed) }
        }
    }
}

/// The report on runs of one set. There must be at least one.
pub fn html(subjects: &[Subject]) -> String {
    let columns = columns(subjects);
    let first = columns[0].run;
    let set =
        first.header.set.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
    let sections = [
        ("rates", "Rates", Some(chart::rates(&columns))),
        ("fields", "Fields and outcomes", Some(tables::fields(&columns))),
        ("kinds", "Kinds of mistake", Some(tables::kinds(&columns))),
        ("confidence", "Confidence", tables::confidence(&columns)),
        ("slices", "Slices", Some(grids::slices(&columns))),
        ("coverage", "Coverage", Some(grids::coverage(&columns))),
        ("planted", "Planted instructions", tables::planted(&columns)),
        ("mistakes", "Mistakes", Some(cases::mistakes(&columns))),
        ("passes", "Passes to read", Some(cases::passes(&columns))),
        ("method", "Method", Some(tables::method(&columns))),
    ];
    let sections: Vec<_> =
        sections.into_iter().filter_map(|(id, title, body)| Some((id, title, body?))).collect();
    let body = html! {
        header {
            h1 { "Evaluation of " (set) }
            p.quiet {
                (first.score.forms) " forms and " (first.header.guards.records) " rows, compared with a key. "
                "No model graded anything."
            }
            @if first.unconfirmed > 0 {
                p.notice { (first.unconfirmed) " cases are marked as unconfirmed: nobody has checked their key." }
            }
            div.cards { @for column in &columns { (headline(column)) } }
            nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
        }
        main { @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } } }
    };
    page(&format!("Evaluation of {set}"), &body)
}
