//! The one screen on which forms are given to the people of the roster.

use affiant_register::words::counted;
use affiant_register::{Link, Page as Listing, Role};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::frame::{Page, page};
use super::parts;
use crate::refusal::{Pages, Result};
use crate::running::State;
use crate::user::User;

/// A form that links a record to the person whom a reviewer picks from the roster.
pub(super) fn picker(record: i64, version: &str) -> Markup {
    html! {
        form.actions.level data-api={ "POST /api/v1/records/" (record) "/reviews" } data-with=(json!({"action": "link", "seen": version})) {
            label { "Someone in the roster" input name="roster_id" list="roster-people" data-roster required autocomplete="off" placeholder="Type a name"; }
            button { "Link" }
        }
    }
}

fn sends(link: &Link, roster_id: Value, words: Markup) -> Markup {
    let request = json!({"action": "link", "seen": link.version, "roster_id": roster_id});
    html! { form data-api={ "POST /api/v1/records/" (link.declaration.id) "/reviews" } data-with=(request) { button { (words) } } }
}

fn whose(link: &Link, may_review: bool) -> Markup {
    html! {
        @if let Some(member) = &link.member {
            div.actions {
                span { (parts::member(member)) " " span.status { "linked " (link.declaration.linked_by.map_or("", |it| it.words())) } }
                @if may_review { (sends(link, Value::Null, html! { "Not theirs" })) }
            }
        } @else if may_review {
            @for it in &link.suggestions {
                div.actions.offer { (sends(link, it.member.key.as_str().into(), parts::member(&it.member))) span.facts { (parts::capital(it.reason)) } }
            }
            div.actions.level {
                (picker(link.declaration.id, &link.version))
                @if link.declaration.linked_by.is_none() { (sends(link, Value::Null, html! { "No one in the roster" })) }
            }
        }
    }
}

fn list(uri: &Uri, name: &str, title: &str, links: &Listing<Link>, may_review: bool) -> Markup {
    html! {
        @if links.total > 0 {
            h2 { (title) ": " (counted(links.total, "form", "forms")) }
            (parts::table(title, &["Name on the form", "Period", "Whose it is"], html! { @for it in &links.items {
                tr {
                    th scope="row" { (parts::link(&it.declaration)) div { (parts::source(&it.declaration)) } }
                    td { (it.declaration.period.as_deref().unwrap_or("")) }
                    td { (whose(it, may_review)) }
                }
            } }))
            (parts::pager(uri, title, name, links))
        }
    }
}

pub(super) async fn links(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Pages(pagings): Pages,
) -> Result<Page> {
    let (may_review, lead) = (
        user.is(Role::Reviewer),
        "A form whose name or e-mail address fits one person in the roster is linked to them. The rest are settled here.",
    );
    if app.register.overview().await?.roster == 0 {
        return Ok(page(
            &user,
            "/links",
            "Whose form is it?",
            lead,
            html! { p.empty { "The register has no " a href="/roster" { "roster" } " yet." } },
        ));
    }
    let links = app.register.links(&pagings).await?;
    Ok(page(
        &user,
        "/links",
        "Whose form is it?",
        lead,
        html! {
            @if links.unsettled.total == 0 { (parts::empty("No form waits to be settled.")) }
            (list(&uri, "unsettled", "To settle", &links.unsettled, may_review))
            (list(&uri, "outside", "Of no one in the roster", &links.outside, may_review))
            (list(&uri, "by_default", "Linked by default", &links.by_default, may_review))
            datalist #roster-people {}
        },
    ))
}
