//! The page on which rounds are named and dated.

use affiant_register::words::counted;
use affiant_register::{Period, Role};
use axum::Extension;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::refusal::Result;
use crate::running::State;
use crate::user::User;

fn dates(opens: Option<&str>, closes: Option<&str>) -> Markup {
    html! {
        label { "Opens" input type="date" name="opens" value=[opens] required; }
        label { "Closes" input type="date" name="closes" value=[closes] required; }
    }
}

fn row(it: &Period, is_admin: bool) -> Markup {
    html! {
        tr {
            th scope="row" { (it.name) @if it.current { " " span.status.reviewed { "current" } } }
            td { a href=(parts::url("/people", &[("period", &it.name)])) { (counted(it.declarations, "return", "returns")) } }
            td { @match &it.round {
                None => span.facts { "No round. It is what the forms themselves show" },
                Some(round) if is_admin => div.actions.level {
                    form.actions.level data-api="PUT /api/v1/rounds" {
                        input type="hidden" name="name" value=(it.name);
                        (dates(Some(&round.opens), Some(&round.closes)))
                        button { "Save" }
                    }
                    form data-api="DELETE /api/v1/rounds" data-confirm="Remove this round? Its returns stay." {
                        input type="hidden" name="name" value=(it.name);
                        button.danger { "Remove" }
                    }
                },
                Some(round) => { (round.opens) " to " (round.closes) }
            } }
        }
    }
}

pub(super) async fn rounds(app: State, user: Extension<User>) -> Result<Page> {
    let (all, is_admin) = (app.register.periods().await?, user.is(Role::Admin));
    let lead = "A return belongs to the round that was open when it was signed. A late one joins the last round, for up to a year after that opened.";
    Ok(page(
        &user,
        "/rounds",
        "Rounds",
        lead,
        html! {
            @if is_admin {
                form.fields data-api="PUT /api/v1/rounds" {
                    label { "Name" input name="name" required maxlength="40" placeholder="2025/26"; }
                    (dates(None, None))
                    button.primary { "Add the round" }
                }
            }
            @if all.is_empty() { (parts::empty("There is no round yet.")) } @else {
                (parts::table("Rounds", &["Name", "Returns", "Dates"], html! { @for it in all.iter().rev() { (row(it, is_admin)) } }))
            }
        },
    ))
}
