//! The grid of people by sections, and one person's history.

use affiant_register::words::counted;
use affiant_register::{Comparison, Entry, Filter, Kind, Paging, Role};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::api::InPeriod;
use crate::refusal::{Path, Query, Result};
use crate::running::State;
use crate::user::User;

/// Forms share a grid if they have most of their sections in common.
fn grids(entries: &[Entry]) -> Vec<(Vec<&str>, Vec<&Entry>)> {
    let mut grids: Vec<(Vec<&str>, Vec<&Entry>)> = Vec::new();
    for entry in entries {
        let own: Vec<&str> = entry.summary.cells.iter().map(|it| it.section.as_str()).collect();
        let fits = |it: &&mut (Vec<&str>, _)| {
            2 * own.iter().filter(|name| it.0.contains(name)).count() > own.len().max(it.0.len())
        };
        match grids.iter_mut().find(fits) {
            Some((sections, rows)) => {
                sections.extend(own.iter().filter(|it| !sections.contains(it)).collect::<Vec<_>>());
                rows.push(entry);
            }
            None => grids.push((own, vec![entry])),
        }
    }
    grids
}

fn sections(entries: &[Entry]) -> Markup {
    html! {
        @for (number, (sections, rows)) in grids(entries).into_iter().enumerate() {
            @let own = |section: &&str| rows.iter().find(|it| it.summary.cells.iter().any(|it| it.section == *section)).map_or(String::new(), |it| it.heading(section));
            @let headings: Vec<String> = std::iter::once("Declarant".to_owned()).chain(sections.iter().map(own)).collect();
            div.grid {
                (parts::table(&format!("Sections, table {}", number + 1), &headings.iter().map(String::as_str).collect::<Vec<_>>(), html! {
                    @for entry in &rows {
                        tr {
                            th scope="row" { a href={ "/people/" (entry.person.unwrap_or(0)) } { bdi { (entry.title) } }
                                div.facts { (entry.period.as_deref().unwrap_or("")) " " a.plain href={ "/records/" (entry.id) } { (parts::status(entry)) } } }
                            @for section in &sections {
                                td {
                                    @if let Some(cell) = entry.summary.cells.iter().find(|it| it.section == *section) {
                                        a.plain href={ "/records/" (entry.id) "#" (section) } { (parts::cell(cell)) }
                                    } @else { span.facts { "not asked" } }
                                }
                            }
                        }
                    }
                }))
            }
        }
    }
}

pub(super) async fn grid(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let filter = Filter { kind: Some(Kind::Declaration), current: Some(true), ..filter };
    let (periods, found) = (app.register.periods().await?, app.register.list(&filter, paging).await?);
    Ok(page(
        &user,
        "/people",
        "People",
        "What each current declaration says in each section. Only a nil means \"nothing to declare\".",
        html! {
            form.fields role="search" {
                label { "Name" input type="search" name="name" value=[&filter.name]; }
                (parts::periods(&periods, filter.period.as_deref(), true))
                button { "Show" }
            }
            @if found.total == 0 { (parts::empty("There are no such declarations.")) }
            (sections(&found.items))
            (parts::pager(&uri, "people", "", &found))
        },
    ))
}

fn comparison(declarations: &[Entry], it: &Comparison) -> Markup {
    let name = |id: i64| {
        html! {
            @for entry in declarations.iter().filter(|it| it.id == id) {
                a href={ "/records/" (id) } { (entry.period.as_deref().unwrap_or("")) @if let Some(day) = &entry.dated { ", signed " (day) } }
            }
        }
    };
    html! {
        h3 { "From " (name(it.from)) " to " (name(it.to)) }
        @if !it.differences.is_empty() {
            (parts::table(&format!("Changes in record {}", it.to), &["Section", "Change", "Before", "After"], html! {
                @for change in &it.differences {
                    tr {
                        th scope="row" { (parts::heading(&change.section)) }
                        td { (parts::capital(change.shift.words())) }
                        @for row in [&change.before, &change.after] { td { @if let Some(row) = row { (parts::row(row)) } } }
                    }
                }
            }))
        }
        p.facts { (counted(it.unchanged, "interest is", "interests are")) " the same in both." }
    }
}

pub(super) async fn changes(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(which): Query<InPeriod>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (all, periods) =
        (app.register.changes(which.period.as_deref(), paging).await?, app.register.periods().await?);
    let lead = "Each return against the same person's last. An interest has ended only if the new return answers that question.";
    Ok(page(
        &user,
        "/changes",
        "Changes",
        lead,
        html! {
            form.fields role="search" {
                (parts::periods(&periods, all.period.as_deref(), false))
                button { "Show" }
                a.button.last href=(parts::url("/api/v1/export", &[("format", "changes"), ("period", all.period.as_deref().unwrap_or(""))])) { "Download the changes" }
            }
            p {
                strong { (counted(all.changed.total, "return differs", "returns differ")) } " from the last, "
                (counted(all.unchanged, "says", "say")) " the same, and " (counted(all.first, "has", "have")) " none before."
            }
            @if all.changed.total > 0 {
                (parts::table("Changes", &["Declarant", "Section", "Change", "Before", "After"], html! {
                    @for it in &all.changed.items { @for (at, change) in it.comparison.differences.iter().enumerate() {
                        tr {
                            @if at == 0 {
                                th scope="row" rowspan=(it.comparison.differences.len()) { (parts::link(&it.declaration)) div.facts { "since " (it.earlier_period) } }
                            }
                            td { (parts::short(&it.declaration.heading(&change.section))) }
                            td { (parts::capital(change.shift.words())) }
                            @for row in [&change.before, &change.after] { td { @if let Some(row) = row { (parts::row(row)) } } }
                        }
                    } }
                }))
                (parts::pager(&uri, "changes", "", &all.changed))
            }
        },
    ))
}

pub(super) async fn person(app: State, user: Extension<User>, Path(id): Path<i64>) -> Result<Page> {
    let history = app.register.history(id).await?;
    let name = history.declarations.last().map_or("", |it| &it.title);
    let lead =
        format!("Person {id}, with {}.", counted(history.declarations.len(), "declaration", "declarations"));
    Ok(page(
        &user,
        "/people",
        name,
        &lead,
        html! {
            (sections(&history.declarations))
            h2 { "What changed" }
            @if history.comparisons.is_empty() { (parts::empty("No other declaration is linked to this person. Forms of the same name are offered in review.")) }
            @for it in history.comparisons.iter().rev() { (comparison(&history.declarations, it)) }
            h2 { "Their documents" }
            div.actions {
                a.button href={ "/api/v1/export?format=xlsx&person=" (id) } { "Export to Excel" }
                @if user.is(Role::Admin) { a.button.danger href={ "/people/" (id) "/delete" } { "Delete this person" } }
            }
        },
    ))
}
