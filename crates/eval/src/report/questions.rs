//! The report on a set of questions about filings.

use maud::{Markup, html};

use super::chart;
use super::page::page;
use crate::questions::{Case, Kind, Score};

/// A dot for each question that passages had to answer, at its confidence.
fn dots(cases: &[&Case], class: &str) -> Markup {
    html! {
        svg class={ "interval dots " (class) } role="img" aria-label={ (cases.len()) " questions" } {
            @for quarter in 0..=4 { line.tick x1={ (quarter * 25) "%" } x2={ (quarter * 25) "%" } y1="0" y2="100%" {} }
            @for (at, case) in cases.iter().enumerate() {
                circle.missed[case.mistake.is_some()] cx=(format!("{:.2}%", case.confidence.unwrap_or(0.0) * 100.0)) cy={ (15 + at * 29 % 70) "%" } r="4" {
                    title { (case.question) }
                }
            }
        }
    }
}

/// One self-contained page.
pub fn questions(score: &Score) -> String {
    let scored = |is_answerable: bool| {
        let own = score
            .cases
            .iter()
            .filter(|it| it.confidence.is_some() && (it.kind != Some(Kind::Unanswerable)) == is_answerable);
        own.collect::<Vec<_>>()
    };
    let body = html! {
        header {
            h1 { "Evaluation of answers about filings" }
            p.quiet { (score.cases.len()) " questions, compared with a key. No model graded anything." }
        }
        main {
            h2 { "Rates" }
            p.quiet { "The dot is the rate and the bar is its 95% Wilson interval." }
            div.scroll { table.chart {
                thead { tr { th { "Measure" } th.plot { (chart::axis()) } th.number { "Rate" } th.number { "Count" } th.number { "Interval" } } }
                tbody { @for (_, title, rate) in score.rates() { tr {
                    th scope="row" { (title) }
                    td.plot { (chart::interval(&rate, Some(0))) }
                    td.number { (rate.percent()) }
                    td.number { (rate.hits) " of " (rate.total) }
                    td.number { (rate.interval()) }
                } } }
            } }
            h2 { "Confidence" }
            p.quiet { "A dot is a question that passages had to answer, and a hollow one is a mistake. Where the rows overlap, no threshold parts them." }
            table.chart {
                thead { tr { th { "Questions" } th.plot.wide { (chart::axis()) } } }
                @for (title, is_answerable, class) in [("Answerable", true, "s0"), ("Unanswerable", false, "s1")] {
                    tbody { tr { th scope="row" { (title) " (" (scored(is_answerable).len()) ")" } td.plot { (dots(&scored(is_answerable), class)) } } }
                }
            }
            h2 { "Mistakes" }
            @for case in &score.cases { @if let Some(mistake) = &case.mistake {
                div.case { p { b { (case.question) } } p.alarm { (mistake) } @if !mistake.ends_with(&case.said) { p.quiet { (case.said) } } }
            } }
            @if score.cases.iter().all(|it| it.mistake.is_none()) { p { "There are none." } }
        }
    };
    page("Evaluation of answers about filings", &body)
}
