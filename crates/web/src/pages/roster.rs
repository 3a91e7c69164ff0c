//! The roster: who is expected to send a form, and what a new list would change.

use affiant_register::words::counted;
use affiant_register::{Member, Paging, Role, RosterChange};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::{Page, page};
use super::parts;
use crate::api::{Looking, Previewed};
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

/// A preview names no more people than this in each of its lists.
const MOST_SHOWN: usize = 100;
const COLUMNS: [&str; 6] = ["Name", "Id", "Unit", "E-mail", "Left", "Change"];

#[derive(Deserialize)]
pub(super) struct Editing {
    edit: Option<String>,
}

fn cells(it: &Member) -> Markup {
    html! {
        th scope="row" { bdi { (it.name) } }
        td { (it.id) }
        @for cell in [&it.unit, &it.email, &it.left_on] { td { (cell.as_deref().unwrap_or("")) } }
    }
}

fn fields(it: &Member) -> Markup {
    html! {
        label { "Name" input name="name" value=(it.name) required autofocus[!it.key.is_empty()]; }
        @if it.key.is_empty() { label { "Id" input name="id" size="10"; } }
        label { "Unit" input name="unit" value=[&it.unit]; }
        label { "E-mail" input type="email" name="email" value=[&it.email]; }
        label { "Left on" input type="date" name="left_on" value=[&it.left_on]; }
    }
}

fn preview(id: &str, change: &RosterChange) -> Markup {
    let lists = [
        (&change.added, "new"),
        (&change.changed, "changed, as shown here"),
        (&change.left, "not in the file, and kept as leavers since they have sent a form"),
        (&change.removed, "not in the file, and taken out"),
    ];
    html! {
        p.notice { "Nothing is changed yet. The file has " (counted(change.people, "person", "people")) ", leavers aside." }
        div.actions {
            form data-api={ "PUT /api/v1/roster?preview=" (id) } data-then="/roster" { button.primary { "Use this roster" } }
            a.button href="/roster" { "Cancel" }
        }
        @if lists.iter().all(|it| it.0.is_empty()) { (parts::empty("It is the same as the roster that is stored.")) }
        @for (people, what) in lists.into_iter().filter(|it| !it.0.is_empty()) {
            h2 { (counted(people.len(), "person is", "people are")) " " (what) }
            (parts::table(what, &COLUMNS[..5], html! { @for it in people.iter().take(MOST_SHOWN) { tr { (cells(it)) } } }))
            @if people.len() > MOST_SHOWN { p.facts { "And " (counted(people.len() - MOST_SHOWN, "more", "more")) "." } }
        }
    }
}

fn upkeep(can_undo: bool) -> Markup {
    html! {
        div.actions {
            form data-api="POST /api/v1/roster/previews" data-then="/roster?preview={id}" data-on-choice {
                label.button.primary { "Choose a roster file" input.unseen type="file"; }
            }
            @if can_undo { form data-api="POST /api/v1/roster/undo" { button { "Undo the last change" } } }
            span.facts { "A CSV or Excel file with a column of names, and perhaps of ids, units, e-mail addresses and leaving dates. You see what it would change first." }
        }
        details { summary { "Add one person" }
            form.fields data-api="POST /api/v1/roster/people" { (fields(&Member::default())) button { "Add" } }
        }
    }
}

pub(super) async fn roster(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(looking): Query<Looking>,
    Query(previewed): Query<Previewed>,
    Query(Editing { edit }): Query<Editing>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (is_admin, lead) = (
        user.is(Role::Admin),
        "The people from whom a form is expected. A leaver stays in it, and is not chased.",
    );
    if let Some(id) = previewed.preview.filter(|_| is_admin) {
        let change = app.register.preview_roster(&app.register.kept_list(&id).await?).await?;
        return Ok(page(&user, "/roster", "A new roster", lead, preview(&id, &change)));
    }
    let (people, can_undo) = (
        app.register.roster(looking.name.as_deref(), paging).await?,
        app.register.has_earlier_roster().await?,
    );
    let here = |edit: &str| parts::with(&uri, &[("edit", edit), ("offset", &people.offset.to_string())]);
    Ok(page(
        &user,
        "/roster",
        "Roster",
        lead,
        html! {
            @if is_admin { (upkeep(can_undo)) }
            form.fields role="search" {
                label { "Name, id or unit" input type="search" name="name" value=[&looking.name]; }
                button { "Show" }
                span.facts { (counted(people.total, "person", "people")) }
            }
            @if people.total == 0 { (parts::empty("There is no one here.")) } @else {
                (parts::table("The roster", &COLUMNS[..5 + usize::from(is_admin)], html! { @for it in &people.items {
                    @let path = format!("/api/v1/roster/people/{}", it.key);
                    tr.leaver[it.left_on.is_some()] {
                        @if is_admin && edit.as_ref() == Some(&it.key) {
                            td colspan="6" { div.actions.level {
                                form.actions.level data-api={ "PUT " (path) } data-then=(here("")) { (fields(it)) button.primary { "Save" } }
                                form data-api={ "DELETE " (path) } data-then=(here("")) { button.danger { "Take out" } }
                                a.button href=(here("")) { "Cancel" }
                            } }
                        } @else {
                            (cells(it))
                            @if is_admin { td { a href=(here(&it.key)) { "Edit" span.unseen { " " (it.name) } } } }
                        }
                    }
                } }))
                (parts::pager(&uri, "the roster", "", &people))
            }
        },
    ))
}
