//! What several pages are made of.

use affiant_core::Outcome;
use affiant_declarations::{Holder, RowData};
use affiant_register::words::{counted, reason, spaced};
use affiant_register::{Cell, Entry, Page, Tally, flat};
use axum::http::Uri;
use maud::{Markup, html};
use serde::Serialize;

use crate::app::Settings;

pub(super) fn capital(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// A section's or a field's name as a heading.
pub(super) fn heading(name: &str) -> String {
    let is_initials = |word: &str| word.len() < 5 && !word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let word = |word: &str| if is_initials(word) { word.to_uppercase() } else { word.to_owned() };
    capital(&spaced(name).split(' ').map(word).collect::<Vec<_>>().join(" "))
}

/// The JSON that a script reads from an attribute.
pub(super) fn data(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// A time in UTC, to the minute.
pub(super) fn time(at: &str) -> Markup {
    html! { time datetime=(at) { (at.get(..16).unwrap_or(at).replace('T', " ")) " UTC" } }
}

pub(super) fn link(entry: &Entry) -> Markup {
    html! { a href={ "/records/" (entry.id) } { bdi { (entry.title) } } }
}

pub(super) fn source(entry: &Entry) -> Markup {
    html! { span.file { bdi { (entry.source) } @if let Some(part) = &entry.summary.part { " › " bdi { (part) } } } }
}

pub(super) fn status(entry: &Entry) -> Markup {
    html! {
        span class={ "status " (affiant_register::word(entry.status)) } { (entry.status.words()) }
        @if entry.superseded_by.is_some() { " " span.status { "superseded" } }
    }
}

/// Words, shape and pattern each tell a silence from a nil. Colour only repeats them.
pub(super) fn unanswered(code: &str) -> Markup {
    html! { span.chip.unanswered { "Not answered" span.why { (reason(code)) } } }
}

pub(super) fn unclear(code: &str) -> Markup {
    html! { span.chip.unclear { "Unclear" span.why { (reason(code)) } } }
}

pub(super) fn nil() -> Markup {
    html! { span.chip.nil { "Nil declared" } }
}

pub(super) fn cell(cell: &Cell) -> Markup {
    html! {
        span.chips {
            @if cell.named > 0 { span.chip.named { (counted(cell.named, "interest", "interests")) } }
            @if cell.nil { (nil()) }
            @for code in &cell.unanswered { (unanswered(code)) }
            @for code in &cell.unclear { (unclear(code)) }
            @if cell.corrected { span.status.corrected { "corrected" } }
        }
    }
}

/// What a row says.
pub(super) fn row(row: &RowData) -> Markup {
    let day = row.changed_on.map(|it| it.to_string()).unwrap_or_default();
    let change = row.change.map(|it| format!("{} {day}", it.as_str()));
    let holder = row.holder.map(|it| spaced(if it == Holder::Declarant { "declarant" } else { it.as_str() }));
    let facts = [row.interest_type.map(|it| spaced(it.as_str())), holder, Some(flat::figures(row)), change];
    let facts: Vec<String> = facts.into_iter().flatten().filter(|it| !it.is_empty()).collect();
    let why = row.reason.as_deref().unwrap_or("");
    html! {
        @match row.outcome {
            Outcome::Extracted => strong { bdi { (row.entity.as_deref().unwrap_or("")) } },
            Outcome::NilDeclared => (nil()),
            Outcome::Ambiguous => (unclear(why)),
            _ => (unanswered(why)),
        }
        @if !facts.is_empty() { " " span.facts { (facts.join(" · ")) } }
    }
}

/// A table that scrolls sideways in a narrow window.
pub(super) fn table(name: &str, headings: &[&str], rows: Markup) -> Markup {
    html! {
        div.scroll role="region" aria-label=(name) tabindex="0" {
            table { thead { tr { @for heading in headings { th scope="col" { (heading) } } } } tbody { (rows) } }
        }
    }
}

pub(super) fn empty(words: &str) -> Markup {
    html! { p.empty { (words) } }
}

/// This page's address, with other values for some of its parameters.
pub(super) fn with(uri: &Uri, changed: &[(&str, &str)]) -> String {
    let mut pairs = crate::refusal::pairs(uri.query());
    pairs.retain(|(name, _)| name != "offset" && changed.iter().all(|it| it.0 != name));
    pairs.extend(changed.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
    format!("{}?{}", uri.path(), serde_urlencoded::to_string(pairs).unwrap_or_default())
}

pub(super) fn pager<T>(uri: &Uri, name: &str, page: &Page<T>) -> Markup {
    let to = |offset: usize| with(uri, &[("offset", &offset.to_string())]);
    html! {
        @if page.total > page.items.len() {
            nav.pager aria-label={ "Pages of " (name) } {
                @if page.offset > 0 { a.button href=(to(page.offset.saturating_sub(page.items.len().max(50)))) { "Previous" } }
                @if !page.items.is_empty() { span { (page.offset + 1) " to " (page.offset + page.items.len()) " of " (counted(page.total, "", "")) } }
                @if let Some(next) = page.next { a.button href=(to(next)) { "Next" } }
            }
        }
    }
}

pub(super) fn periods(all: &[String], chosen: Option<&str>) -> Markup {
    let unknown = chosen.filter(|chosen| all.iter().all(|it| it != chosen));
    html! {
        label { "Period"
            select name="period" {
                option value="" { "All periods" }
                @for period in all.iter().map(String::as_str).chain(unknown) { option selected[chosen == Some(period)] { (period) } }
            }
        }
    }
}

pub(super) fn tallies(tallies: &[Tally]) -> Markup {
    table(
        "Counts",
        &["Section", "Reason", "Declarations"],
        html! {
            @for it in tallies {
                tr { td { @if it.section.is_empty() { "Any" } @else { (heading(&it.section)) } } td { (reason(&it.reason)) } td.number { (counted(it.count, "", "")) } }
            }
        },
    )
}

pub(super) fn failures(failures: &[Entry]) -> Markup {
    table(
        "Files that could not be read",
        &["File", "Cause"],
        html! {
            @for it in failures {
                tr {
                    td { a href={ "/records/" (it.id) } { (source(it)) } }
                    td { (capital(it.summary.error.as_ref().map_or("", |it| it.message()))) }
                }
            }
        },
    )
}

/// The choice of reader, where a model is configured.
pub(super) fn readers(settings: &Settings) -> Markup {
    html! {
        @if let Some(model) = &settings.model {
            label { "Reader"
                select name="reader" {
                    @for (name, words) in [("rules", "Rules, offline".to_owned()), ("hybrid", format!("Rules, then {model}")), ("model", model.clone())] {
                        option value=(name) selected[settings.reader == name] { (words) }
                    }
                }
            }
        }
    }
}
