//! The page that says what deleting a person would take, and asks.

use affiant_register::words::counted;
use affiant_register::{Entry, Erasing, Erasure, Role};
use axum::Extension;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::refusal::{Path, Refusal, Result};
use crate::running::State;
use crate::user::User;

fn line(it: &Entry) -> Markup {
    html! { (parts::link(it)) " " (it.period.as_deref().unwrap_or("")) " " (parts::source(it)) }
}

pub(super) async fn person(app: State, user: Extension<User>, Path(id): Path<i64>) -> Result<Page> {
    if !user.is(Role::Admin) {
        return Err(Refusal::forbidden("this needs the role `admin`"));
    }
    app.register.history(id).await?;
    let trial = app
        .register
        .erase(&app.engine, Erasure::Person(id), &Erasing { is_trial: true, ..Erasing::default() }, "")
        .await?;
    let name = trial.name.clone().unwrap_or_else(|| format!("person {id}"));
    Ok(page(
        &user,
        "",
        &format!("Delete {name}?"),
        "Deleting can't be undone. Backups and exports that you have made are not touched.",
        html! {
            form #deleting data-person=(id) {
                h2 { "What will go" }
                ul {
                    @for it in &trial.gone { li { (line(it)) } }
                    @if trial.records > trial.gone.len() { li { (counted(trial.records - trial.gone.len(), "more record", "more records")) } }
                    li { "Their reviews, and " (counted(trial.files, "original", "originals")) }
                    @for file in &trial.cut { li { "Their part of " bdi { (file) } ". Other people's parts stay" } }
                    @if trial.roster { li { "Their line in the roster" } }
                    @if trial.forms > 0 { li { (counted(trial.forms, "learned form", "learned forms")) " with their name" } }
                }
                @if !trial.may_be_theirs.is_empty() {
                    h2 { "What may be theirs" }
                    p { "These stay unless you tick them." }
                    @for it in &trial.may_be_theirs { div { label.tick { input type="checkbox" name="also" value=(it.id); (line(it)) } } }
                }
                @if !trial.named_in.is_empty() {
                    h2 { "Other people's returns that name them" }
                    p { "These stay." }
                    ul { @for it in &trial.named_in { li { (line(it)) } } }
                }
                div.actions { button.danger { "Delete " bdi { (name) } } a.button href={ "/people/" (id) } { "Cancel" } }
            }
            div #result role="status" {}
            script type="module" src="/assets/deleting.js" {}
        },
    ))
}
