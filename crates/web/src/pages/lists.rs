//! Lists: the queue, and all documents.

use affiant_register::words::counted;
use affiant_register::{Filter, Kind, Paging, word};
use axum::Extension;
use axum::http::Uri;
use axum::response::Redirect;
use maud::html;
use serde::Deserialize;

use super::frame::{Page, page};
use super::parts;
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

pub(super) async fn queue(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let waiting = app.register.queue(&filter, paging).await?;
    Ok(page(
        &user,
        "/queue",
        "Review",
        "Readings that wait to be checked against the page. The doubtful ones come first.",
        html! {
            div.actions {
                @if let Some(first) = waiting.items.first() { a.button.primary href={ "/records/" (first.id) } autofocus { "Start reviewing" } }
                a.button href="/records?kind=declaration&status=flagged" { "Flagged as misread" }
                span.facts { (counted(waiting.total, "record waits", "records wait")) }
            }
            @if waiting.total == 0 { (parts::empty("Nothing waits for review.")) } @else {
                (parts::table("The queue", &["Record", "Period", "Why it is here", "Reviewed", "File"], html! {
                    @for it in &waiting.items {
                        tr {
                            th scope="row" { (parts::link(it)) @if it.kind == Kind::Pack { " " span.status { "pack" } } }
                            td { (it.period.as_deref().unwrap_or("")) }
                            td { span.chips {
                                @for doubt in &it.summary.doubts { span.chip.unclear { (doubt) } }
                                @if it.summary.doubts.is_empty() { span.facts { "The reader has no doubts" } }
                            } }
                            td.number { (it.summary.reviewed) " of " (it.summary.items) }
                            td { (parts::source(it)) }
                        }
                    }
                }))
                (parts::pager(&uri, "the queue", "", &waiting))
            }
        },
    ))
}

#[derive(Deserialize)]
pub(super) struct After {
    after: i64,
    doubt: i64,
}

pub(super) async fn next(app: State, Query(After { after, doubt }): Query<After>) -> Result<Redirect> {
    Ok(Redirect::to(
        &app.register
            .next_in_queue(after, doubt)
            .await?
            .map_or("/queue".into(), |id| format!("/records/{id}")),
    ))
}

pub(super) async fn records(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(mut filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let kind = *filter.kind.get_or_insert(Kind::Declaration);
    let (all, records) = (app.register.overview().await?, app.register.list(&filter, paging).await?);
    let tabs = [
        (Kind::Declaration, "Declarations", all.declarations),
        (Kind::Pack, "Packs", all.packs),
        (Kind::Filing, "Filings", all.filings),
        (Kind::Failure, "Not read", all.failures),
    ];
    let statuses = [
        ("", "Any"),
        ("open", "To review"),
        ("reopened", "Reopened"),
        ("flagged", "Misread"),
        ("reviewed", "Reviewed"),
    ];
    Ok(page(
        &user,
        "/records",
        "Documents",
        "All that the register holds, the files that could not be read included.",
        html! {
            nav.tabs aria-label="Kinds" {
                @for (it, name, count) in tabs {
                    a href={ "/records?kind=" (word(it)) } aria-current=[(it == kind).then_some("page")] { (name) " " span.facts { (counted(count, "", "")) } }
                }
            }
            form.fields role="search" {
                input type="hidden" name="kind" value=(word(kind));
                label { "Name" input type="search" name="name" value=[&filter.name]; }
                @if matches!(kind, Kind::Declaration | Kind::Pack) {
                    label { "Review" select name="status" {
                        @for (value, name) in statuses { option value=(value) selected[filter.status.map(word).as_deref() == Some(value)] { (name) } }
                    } }
                }
                button { "Show" }
            }
            @if records.total == 0 { (parts::empty("There are none.")) }
            @else if kind == Kind::Failure { (parts::failures(&records.items)) }
            @else {
                (parts::table("Documents", &["Name", "Period", "State", "File", "Added"], html! {
                    @for it in &records.items {
                        tr {
                            th scope="row" { (parts::link(it)) }
                            td { (it.period.as_deref().unwrap_or("")) }
                            td { (parts::status(it)) }
                            td { (parts::source(it)) }
                            td.facts { (parts::time(&it.added_at)) }
                        }
                    }
                }))
            }
            (parts::pager(&uri, "documents", "", &records))
        },
    ))
}
