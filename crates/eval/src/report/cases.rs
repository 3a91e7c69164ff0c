//! Documents to read: each one with a mistake, and a sample of the passes.

use maud::{Markup, html};

use super::column::{Column, spaced};
use super::source;
use crate::hash::sha256;
use crate::record::{Object, Record};
use crate::run::reply::Reply;
use crate::score::case::CaseScore;
use crate::score::mistake::Mistake;

const PASSES: usize = 5;
/// Past this many, documents start folded away.
const OPEN: usize = 20;

fn reply<'a>(column: &Column<'a>, case: &CaseScore) -> Option<&'a Reply> {
    column.replies.iter().rfind(|reply| reply.id == case.id)
}

fn record(fields: &Object, differing: &[String]) -> Markup {
    html! {
        p.record { @for (field, value) in fields {
            span.differs[differing.contains(field)] { small { (spaced(field)) } (value.as_str().unwrap_or_default()) }
        } }
    }
}

fn mistake(mistake: &Mistake) -> Markup {
    html! {
        div.mistake {
            h4 { (mistake.class.title()) }
            p.tags {
                span class=(mistake.severity.title()) { (mistake.severity.title()) }
                span { (mistake.family.title()) }
                span { @if mistake.doubted { "marked for checking" } @else { "not marked" } }
            }
            dl { @for (side, records) in [("Key", &mistake.want), ("Read", &mistake.got)] {
                dt { (side) }
                dd {
                    @for fields in records { (record(fields, &mistake.fields)) }
                    @if records.iter().all(Object::is_empty) { span.quiet { "nothing" } }
                }
            } }
        }
    }
}

fn beside(case: &CaseScore, is_open: bool, findings: Markup, text: Option<Markup>) -> Markup {
    html! {
        details.case open[is_open] {
            summary { b { (case.id) } " " span.quiet { (case.file) } }
            div.beside {
                div { @if let Some(error) = &case.error { p.alarm { (error) } } (findings) }
                (text.unwrap_or_else(|| html! { p.quiet { "The document's text is not available." } }))
            }
        }
    }
}

fn each_reader(columns: &[Column], lead: Markup, body: impl Fn(&Column) -> Markup) -> Markup {
    html! { p.quiet { (lead) } @for column in columns { @if columns.len() > 1 { h3 { (column.name) } } (body(column)) } }
}

pub(super) fn mistakes(columns: &[Column]) -> Markup {
    let lead = html! { "The worst come first. The text shows " mark { "the reader's evidence" } " and " mark.keyed { "the key's names" } "." };
    each_reader(columns, lead, |column| {
        let mut wrong: Vec<&CaseScore> =
            column.run.score.cases.iter().filter(|case| !case.value_exact).collect();
        wrong.sort_by_key(|case| case.mistakes.iter().map(|mistake| mistake.severity).min());
        let text = |case: &CaseScore| {
            let spans: Vec<[usize; 2]> =
                case.mistakes.iter().flat_map(|mistake| mistake.spans.clone()).collect();
            let name = column.run.rubric.name.as_deref().unwrap_or_default();
            let keyed: Vec<&str> = case
                .mistakes
                .iter()
                .flat_map(|it| &it.want)
                .filter_map(|it| it.get(name)?.as_str())
                .collect();
            Some(source::marked(reply(column, case)?.text.as_ref()?, &spans, &keyed))
        };
        html! {
            @if wrong.is_empty() { p { "There are none." } }
            @for (at, case) in wrong.into_iter().enumerate() {
                (beside(case, at < OPEN, html! { @for it in &case.mistakes { (mistake(it)) } }, text(case)))
            }
        }
    })
}

pub(super) fn passes(columns: &[Column]) -> Markup {
    let lead = html! { "A reader and a key can be wrong together. These are drawn at random from the forms on which they agree." };
    each_reader(columns, lead, |column| {
        let (rubric, seed) = (&column.run.rubric, &column.run.header.guards.data_hash);
        let mut right: Vec<&CaseScore> =
            column.run.score.cases.iter().filter(|case| case.value_exact).collect();
        right.sort_by_cached_key(|case| sha256(format!("{seed}{}", case.id)));
        let pass = |case: &CaseScore| {
            let reply = reply(column, case);
            let rows = reply
                .and_then(|it| it.output.as_ref())
                .map(|output| Record::all(rubric, output))
                .unwrap_or_default();
            let spans: Vec<[usize; 2]> = rows.iter().flat_map(Record::spans).collect();
            let findings = html! { @for row in &rows { (record(&row.shown(rubric.record_fields()), &[])) } };
            beside(
                case,
                true,
                findings,
                reply.and_then(|it| it.text.as_ref()).map(|text| source::marked(text, &spans, &[])),
            )
        };
        html! { @if right.is_empty() { p { "There are none." } } @for case in right.into_iter().take(PASSES) { (pass(case)) } }
    })
}
