//! The search for names, which owns up to where it can't see.

use affiant_register::words::{counted, waiting};
use affiant_register::{Blind, Cause, Entry, Findings, Likeness, Search, word};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::gaps::holes;
use super::parts;
use crate::api::search_in;
use crate::refusal::{Pages, Result, pairs};
use crate::running::State;
use crate::user::User;

/// No more names than this are spelled out as not found.
const MOST_NAMED: usize = 20;

fn declarant(it: &Entry) -> Markup {
    html! { td {
        (parts::link(it))
        div.facts { (it.period.as_deref().unwrap_or("")) @if it.superseded_by.is_some() { " " span.status { "superseded" } } }
    } }
}

fn quoted(of: &Entry, section: Option<&str>, quote: &str) -> Markup {
    html! { td {
        @if let Some(section) = section { div.facts { (parts::short(&of.heading(section))) } }
        @if !quote.is_empty() { q { bdi { (quote) } } }
    } }
}

fn results(uri: &Uri, found: &Findings) -> Markup {
    let headings = |first| [first, "Looked for", "Section and quote", "Declarant"];
    let download = parts::with(uri, &[("format", "csv")]).replacen("/find", "/api/v1/find", 1);
    html! {
        div.actions.heading {
            h2 { (counted(found.searched, "declaration", "declarations")) " searched, " (counted(found.hits.total, "row", "rows")) " found" }
            a.button.last href=(download) { "Download all the results" }
        }
        @if !found.hits.items.is_empty() {
            (parts::table("Rows", &headings("Row"), html! { @for hit in &found.hits.items {
                tr {
                    td {
                        a.plain href={ "/records/" (hit.declaration.id) "#" (hit.item) } { (parts::row(&hit.row)) }
                        @if let Some(status) = hit.row.verdict().map(word) { " " span class={ "status " (status) } { (status) } }
                    }
                    td { div { bdi { (hit.name) } } span.chip.named[hit.likeness == Likeness::Same].unclear[hit.likeness != Likeness::Same] { (hit.likeness.words()) } }
                    (quoted(&hit.declaration, Some(&hit.row.section), &hit.quote))
                    (declarant(&hit.declaration))
                }
            } }))
        }
        (parts::pager(uri, "rows", "hits", &found.hits))
        @if found.mentions.total > 0 {
            h2 { "Also named in " (counted(found.mentions.total, "other place", "other places")) }
            (parts::table("Other places", &headings("Where"), html! { @for it in &found.mentions.items {
                tr {
                    td { a href={ "/records/" (it.declaration.id) "#" (it.passage.section.as_deref().unwrap_or("")) } { (parts::capital(it.passage.within.words())) } }
                    td { bdi { (it.name) } }
                    (quoted(&it.declaration, it.passage.section.as_deref(), &it.passage.quote))
                    (declarant(&it.declaration))
                }
            } }))
            (parts::pager(uri, "other places", "mentions", &found.mentions))
        }
        @if !found.not_found.is_empty() {
            p.notice {
                "No return names " bdi { (found.not_found[..found.not_found.len().min(MOST_NAMED)].join("; ")) }
                @if found.not_found.len() > MOST_NAMED { ", or " (counted(found.not_found.len() - MOST_NAMED, "other", "others")) }
                ". That is not the same as no one having such an interest."
            }
        }
    }
}

fn blind(uri: &Uri, search: &Search, blind: &Blind) -> Markup {
    let is_wanted = |section: &str, _: &str, _| {
        section.is_empty() || search.sections.is_empty() || search.sections.iter().any(|it| it == section)
    };
    html! {
        h2 { "Where a name would not be found" }
        p {
            (counted(blind.declarations.total, "current declaration has", "current declarations have")) " an unclear answer or unread words, and "
            (counted(blind.failures.total, "file", "files")) " could not be read."
            @if let Some(words) = waiting(blind.waiting) { " " (words) }
        }
        @if !blind.declarations.items.is_empty() { (holes("Declarations", &blind.declarations.items, is_wanted)) }
        (parts::pager(uri, "declarations", "declarations", &blind.declarations))
        @if !blind.failures.items.is_empty() { (parts::failures(&blind.failures.items)) }
        (parts::pager(uri, "files", "failures", &blind.failures))
    }
}

pub(super) async fn find(app: State, user: Extension<User>, uri: Uri, Pages(pagings): Pages) -> Result<Page> {
    let (periods, search) = (app.register.periods().await?, search_in(&app, uri.query()).await?);
    let list = pairs(uri.query()).into_iter().find(|it| it.0 == "list").map(|it| it.1);
    let found = if search.names.is_empty() { None } else { Some(app.register.find(&search, &pagings).await) };
    let tallies = found.iter().flatten().flat_map(|it| &it.blind.tallies);
    let mut sections: Vec<&String> =
        tallies.map(|it| &it.section).chain(&search.sections).filter(|it| !it.is_empty()).collect();
    sections.sort();
    sections.dedup();
    let results = match &found {
        None => html! {},
        Some(Ok(found)) => html! { (results(&uri, found)) (blind(&uri, &search, &found.blind)) },
        Some(Err(fault)) if fault.cause == Cause::Invalid => {
            html! { p.notice { (parts::message(&fault.message)) } }
        }
        Some(Err(fault)) => return Err(fault.clone().into()),
    };
    Ok(page(
        &user,
        "/find",
        "Find",
        "Look a company up, or a list of them. What is found is no verdict on anyone.",
        html! {
            form #find .fields role="search" {
                @match &list {
                    Some(id) => {
                        input type="hidden" name="list" value=(id);
                        p.wide { "A list of " strong { (counted(search.names.len(), "name", "names")) } ". " a href="/find" { "Start again" } }
                    }
                    None => label.wide { "Names, one a line" textarea name="name" rows="2" required autofocus[found.is_none()] { (search.names.join("\n")) } },
                }
                (parts::periods(&periods, search.period.as_deref(), true))
                @if !sections.is_empty() {
                    label { "Gaps that matter" select name="section" {
                        option value="" { "In any section" }
                        @for it in sections { option value=(it) selected[search.sections.contains(it)] { (parts::heading(it)) } }
                    } }
                }
                button.primary { "Find" }
                label.button { "Choose a file of names" input.unseen type="file"; }
            }
            (results)
            script type="module" src="/assets/find.js" {}
        },
    ))
}
