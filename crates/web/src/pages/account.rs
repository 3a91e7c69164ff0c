//! One's own password and tokens, and everyone's accounts.

use affiant_register::{Account, Role, word};
use axum::Extension;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::refusal::Result;
use crate::running::State;
use crate::user::User;

fn roles(chosen: Role) -> Markup {
    html! { select name="role" aria-label="Role" { @for role in [Role::Viewer, Role::Reviewer, Role::Admin] { option selected[role == chosen] { (word(role)) } } } }
}

fn units(all: &[String], own: &[String]) -> Markup {
    html! { @if !all.is_empty() || !own.is_empty() {
        details { summary { "Sees " @if own.is_empty() { "all units" } @else { (own.join(", ")) } }
            @for unit in all.iter().chain(own.iter().filter(|it| !all.contains(it))) {
                label.tick { input type="checkbox" name="units" value=(unit) checked[own.contains(unit)] data-list; (unit) }
            }
        }
    } }
}

fn accounts(all: &[Account], known: &[String], has_provider: bool) -> Markup {
    html! {
        h2 { "Accounts" }
        p.facts { "A viewer looks, searches and exports. A reviewer also uploads and reviews. An admin also deletes, and manages accounts." }
        @if !all.is_empty() {
            (parts::table("Accounts", &["Name", "Role", "Password", "Remove"], html! {
                @for it in all {
                    tr {
                        th scope="row" { (it.name) }
                        td { form.actions data-api={ "PUT /api/v1/accounts/" (it.name) } { (roles(it.role)) (units(known, &it.units)) button { "Save" } } }
                        td { form.actions data-api={ "PUT /api/v1/accounts/" (it.name) } method="post" data-done="Reset. Their sessions and tokens have ended." {
                            input name="password" type="password" minlength="10" required autocomplete="new-password" aria-label={ "New password for " (it.name) };
                            button { "Reset" } output.facts {}
                        } }
                        td { form data-api={ "DELETE /api/v1/accounts/" (it.name) } data-confirm="Remove this account?" { button.danger { "Remove" } } }
                    }
                }
            }))
        }
        form.fields data-api="POST /api/v1/accounts" method="post" data-with=(serde_json::json!({"no_password": has_provider})) {
            label { "Name" input name="name" required autocomplete="off"; }
            label { "Password" input name="password" type="password" minlength="10" required[!has_provider] autocomplete="new-password"
                placeholder=[has_provider.then_some("None, for the provider")]; }
            label { "Role" (roles(if all.is_empty() { Role::Admin } else { Role::Reviewer })) }
            (units(known, &[]))
            button { "Make the account" }
        }
    }
}

pub(super) async fn account(app: State, user: Extension<User>) -> Result<Page> {
    let (all, tokens) =
        (app.register.accounts().await?, app.register.tokens(crate::api::owner(&user)).await?);
    let known = app.register.units().await?;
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
            @if !user.account.units.is_empty() { p { "You see the records of " (user.account.units.join(", ")) "." } }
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
            @if user.is(Role::Admin) { (accounts(&all, &known, app.settings.provider.is_some())) }
            p.facts { "The API is described in " a href="/api/v1/openapi.json" { "its OpenAPI document" } "." }
        },
    ))
}
