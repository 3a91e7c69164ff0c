//! Signing in, one's own tokens, and everyone's accounts.

use affiant_register::{Account, Role, word};
use axum::Extension;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::{Page, frame, page};
use super::parts;
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

#[derive(Deserialize)]
pub(super) struct Back {
    next: Option<String>,
}

pub(super) async fn login(Query(Back { next }): Query<Back>) -> Page {
    let is_ours = |it: &String| {
        it.starts_with('/') && !it.starts_with("//") && !it.contains(|c: char| c == '\\' || c.is_control())
    };
    frame(
        None,
        "",
        "Sign in",
        html! {
            form.card.login data-api="POST /api/v1/session" data-then=(next.filter(is_ours).unwrap_or("/".into())) method="post" {
                h1 { "Sign in" }
                label { "Name" input name="name" autocomplete="username" required autofocus; }
                label { "Password" input name="password" type="password" autocomplete="current-password" required; }
                button.primary { "Sign in" }
            }
        },
    )
}

fn roles(chosen: Role) -> Markup {
    html! { select name="role" aria-label="Role" { @for role in [Role::Viewer, Role::Reviewer, Role::Admin] { option selected[role == chosen] { (word(role)) } } } }
}

fn accounts(all: &[Account]) -> Markup {
    html! {
        h2 { "Accounts" }
        p.facts { "A viewer looks, searches and exports. A reviewer also uploads and reviews. An admin also deletes, and manages accounts." }
        @if !all.is_empty() {
            (parts::table("Accounts", &["Name", "Role", "Password", "Remove"], html! {
                @for it in all {
                    tr {
                        th scope="row" { (it.name) }
                        td { form.actions data-api={ "PUT /api/v1/accounts/" (it.name) } { (roles(it.role)) button { "Save" } } }
                        td { form.actions data-api={ "PUT /api/v1/accounts/" (it.name) } method="post" data-done="Reset. Their sessions and tokens have ended." {
                            input name="password" type="password" minlength="10" required autocomplete="new-password" aria-label={ "New password for " (it.name) };
                            button { "Reset" } output.facts {}
                        } }
                        td { form data-api={ "DELETE /api/v1/accounts/" (it.name) } data-confirm="Remove this account?" { button.danger { "Remove" } } }
                    }
                }
            }))
        }
        form.fields data-api="POST /api/v1/accounts" method="post" {
            label { "Name" input name="name" required autocomplete="off"; }
            label { "Password" input name="password" type="password" minlength="10" required autocomplete="new-password"; }
            label { "Role" (roles(if all.is_empty() { Role::Admin } else { Role::Reviewer })) }
            button { "Make the account" }
        }
    }
}

pub(super) async fn account(app: State, user: Extension<User>) -> Result<Page> {
    let (all, tokens) =
        (app.register.accounts().await?, app.register.tokens(crate::api::owner(&user)).await?);
    let lead = match user.signed_in {
        true => {
            format!("You are signed in as {}, with the role {}.", user.account.name, word(user.account.role))
        }
        false => format!(
            "This register has no accounts, so only this machine can use it, and reviews are recorded under {}. Once there is an account, everyone must sign in.",
            user.account.name
        ),
    };
    Ok(page(
        &user,
        "/account",
        "Account",
        &lead,
        html! {
            @if user.signed_in {
                form data-api="DELETE /api/v1/session" data-then="/login" { button { "Sign out" } }
                h2 { "Password" }
                form.fields data-api="PUT /api/v1/password" data-then="/login" method="post" {
                    label { "Current" input name="current" type="password" required autocomplete="current-password"; }
                    label { "New" input name="new" type="password" minlength="10" required autocomplete="new-password"; }
                    button { "Change it" }
                }
                h2 { "API tokens" }
                @if !tokens.is_empty() {
                    (parts::table("Tokens", &["For", "Account", "Made", "Revoke"], html! {
                        @for it in &tokens {
                            tr {
                                th scope="row" { (it.label) } td { (it.account) } td { (parts::time(&it.made_at)) }
                                td { form data-api={ "DELETE /api/v1/tokens/" (it.id) } { button.danger { "Revoke" } } }
                            }
                        }
                    }))
                }
                form.fields data-api="POST /api/v1/tokens" {
                    label { "What it is for" input name="label" required maxlength="100"; }
                    button { "Make a token" }
                    output.wide {}
                }
            }
            @if user.is(Role::Admin) { (accounts(&all)) }
            p.facts { "The API is described in " a href="/api/v1/openapi.json" { "its OpenAPI document" } "." }
        },
    ))
}
