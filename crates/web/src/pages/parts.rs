//! What several pages are made of.

use affiant_core::Outcome;
use affiant_declarations::RowData;
use affiant_register::words::{self, counted, reason, spaced};
use affiant_register::{Cell, Entry, Member, Page, Period, Question, Tally, flat};
use axum::http::Uri;
use maud::{Markup, html};
use serde::Serialize;

use crate::app::Settings;

pub(super) use affiant_register::words::capital;

/// A cause or a warning, without its advice for the command line.
pub(super) fn message(text: &str) -> String {
    capital(&words::without_flags(text))
}

/// A heading that may be a whole sentence, cut to fit a cell.
pub(super) fn short(heading: &str) -> Markup {
    const LONGEST: usize = 56;
    let cut =
        heading[..heading.floor_char_boundary(LONGEST)].rsplit_once(' ').filter(|_| heading.len() > LONGEST);
    html! { @match cut { Some((start, _)) => bdi title=(heading) { (start) "…" }, None => bdi { (heading) } } }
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
    let holder = row.holder.map(words::holder);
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

/// A path with those of some parameters that have a value.
pub(super) fn url(path: &str, parameters: &[(&str, &str)]) -> String {
    let given: Vec<_> = parameters.iter().filter(|it| !it.1.is_empty()).collect();
    format!(
        "{path}{}{}",
        if given.is_empty() { "" } else { "?" },
        serde_urlencoded::to_string(given).unwrap_or_default()
    )
}

/// This page's address, with other values for some of its parameters.
pub(super) fn with(uri: &Uri, changed: &[(&str, &str)]) -> String {
    let pairs = crate::refusal::pairs(uri.query());
    let kept = pairs.iter().map(|it| (&*it.0, &*it.1)).filter(|kept| changed.iter().all(|it| it.0 != kept.0));
    url(uri.path(), &kept.chain(changed.iter().copied()).collect::<Vec<_>>())
}

/// Previous and Next. `list` names the list where the page has several.
pub(super) fn pager<T>(uri: &Uri, name: &str, list: &str, page: &Page<T>) -> Markup {
    let parameter = if list.is_empty() { "offset".to_owned() } else { format!("{list}_offset") };
    let to = |offset: usize| with(uri, &[(&parameter, &offset.to_string())]);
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

pub(super) fn periods(all: &[Period], chosen: Option<&str>, may_be_all: bool) -> Markup {
    let unknown = chosen.filter(|chosen| all.iter().all(|it| it.name != *chosen));
    html! {
        label { "Period"
            select name="period" {
                @if may_be_all { option value="" { "All periods" } }
                @for period in all.iter().rev().map(|it| it.name.as_str()).chain(unknown) { option selected[chosen == Some(period)] { (period) } }
            }
        }
    }
}

/// One of some values, or none.
pub(super) fn choice(label: &str, name: &str, values: Vec<(&str, String)>, chosen: Option<&str>) -> Markup {
    html! {
        label { (label) select name=(name) {
            option value="" { "Not given" }
            @for (value, words) in values { option value=(value) selected[chosen == Some(value)] { (words) } }
        } }
    }
}

pub(super) fn types() -> Vec<(&'static str, String)> {
    flat::interest_types().into_iter().map(|it| (it, heading(it))).collect()
}

pub(super) fn holders() -> Vec<(&'static str, String)> {
    flat::holders().into_iter().map(|it| (it, heading(if it == "self" { "declarant" } else { it }))).collect()
}

pub(super) fn date_order() -> Markup {
    html! {
        label { "03/04/2025 is" select name="date_order" {
            option value="" { "As each form shows" } option value="dmy" { "3 April" } option value="mdy" { "March 4" }
        } }
    }
}

pub(super) fn member(it: &Member) -> Markup {
    let facts: Vec<&str> =
        [Some(&*it.id), it.unit.as_deref()].into_iter().flatten().filter(|it| !it.is_empty()).collect();
    html! { span { bdi { (it.name) } @if !facts.is_empty() { " (" (facts.join(", ")) ")" } } }
}

/// How a question's answers stand.
pub(super) fn answers(it: &Question) -> Markup {
    let counts = [
        (it.interests, "named", "with an interest"),
        (it.nil, "nil", "nil"),
        (it.unanswered, "unanswered", "not answered"),
        (it.unclear, "unclear", "unclear"),
    ];
    html! { span.chips { @for (count, look, words) in counts.into_iter().filter(|it| it.0 > 0) { span class={ "chip " (look) } { (counted(count, words, words)) } } } }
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
                    td { (message(it.summary.error.as_ref().map_or("", |it| it.message()))) }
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
