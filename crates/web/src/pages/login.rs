//! Signing in, by a password or through an identity provider.

use affiant_register::{Fault, blocking};
use axum::http::HeaderMap;
use axum::http::header::{REFRESH, SET_COOKIE};
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use maud::html;
use serde::Deserialize;

use super::frame::{Page, frame};
use super::parts;
use crate::client::Client;
use crate::provider::{Provider, Visit};
use crate::refusal::{Query, Refusal, Result};
use crate::running::State;
use crate::user::cookie;

/// The cookie that ties the provider's answer to the browser that asked.
const VISIT: &str = "affiant_visit";

#[derive(Deserialize)]
pub(super) struct Back {
    next: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Answered {
    code: Option<String>,
    state: Option<String>,
}

/// A page of this app's, and never another site.
fn ours(next: Option<String>) -> String {
    let is_ours = |it: &String| {
        it.starts_with('/') && !it.starts_with("//") && it.bytes().all(|c| c != b'\\' && c.is_ascii_graphic())
    };
    next.filter(is_ours).unwrap_or("/".into())
}

pub(super) async fn login(app: State, Query(Back { next }): Query<Back>) -> Page {
    let next = ours(next);
    frame(
        None,
        "",
        "Sign in",
        html! {
            form.card.login data-api="POST /api/v1/session" data-then=(next) method="post" {
                h1 { "Sign in" }
                @if app.settings.provider.is_some() {
                    a.button.primary href=(parts::url("/login/provider", &[("next", &next)])) { "Use your organisation's account" }
                    p.facts { "Or use a password that you were given for this app." }
                }
                label { "Name" input name="name" autocomplete="username" required autofocus[app.settings.provider.is_none()]; }
                label { "Password" input name="password" type="password" autocomplete="current-password" required; }
                button.primary[app.settings.provider.is_none()] { "Sign in" }
            }
        },
    )
}

fn provider(app: &State, from: &Client) -> Result<(Provider, String)> {
    Ok((
        app.settings.provider.clone().ok_or_else(|| Fault::absent("sign-in provider"))?,
        format!("{}/login/callback", from.origin),
    ))
}

pub(super) async fn to_provider(
    app: State,
    from: Client,
    Query(Back { next }): Query<Back>,
) -> Result<impl IntoResponse> {
    let (provider, callback) = provider(&app, &from)?;
    let (url, visit) = blocking(move || provider.begin(callback, ours(next))).await??;
    let kept = serde_urlencoded::to_string(visit).map_err(Fault::internal)?;
    Ok(([(SET_COOKIE, from.cookie(VISIT, &kept, "SameSite=Lax; Max-Age=600"))], Redirect::to(&url)))
}

pub(super) async fn callback(
    app: State,
    from: Client,
    headers: HeaderMap,
    Query(answer): Query<Answered>,
) -> Result<impl IntoResponse> {
    let (provider, callback) = provider(&app, &from)?;
    let visit = cookie(&headers, VISIT).and_then(|it| serde_urlencoded::from_str::<Visit>(it).ok());
    let visit = visit.filter(|it| Some(&it.state) == answer.state.as_ref());
    let visit = visit.ok_or_else(|| {
        Refusal::forbidden("this sign-in was not begun in this browser, or took too long; try again")
    })?;
    let code = answer.code.ok_or_else(|| Refusal::forbidden("the provider did not sign you in"))?;
    let (next, name) =
        (ours(Some(visit.next.clone())), blocking(move || provider.finish(callback, code, &visit)).await??);
    // A browser sends no strict cookie along redirects that another site began, so this is a page that then moves on.
    let headers = AppendHeaders([
        (SET_COOKIE, from.session_cookie(&app.register.sign_in_vouched(&name).await?)),
        (SET_COOKIE, from.cookie(VISIT, "", "Max-Age=0")),
        (REFRESH, format!("0; url={next}")),
    ]);
    Ok((
        headers,
        frame(
            None,
            "",
            "Signed in",
            html! { div.page { h1 { "Signed in" } a.button href=(next) { "Go on" } } },
        ),
    ))
}
