//! What every request passes: its host, its origin, who sent it and what they may do.

use std::net::IpAddr;
use std::time::Instant;

use affiant_register::words::without_flags;
use affiant_register::{Account, Role};
use axum::extract::{MatchedPath, Request};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use crate::app::Settings;
use crate::pages::frame;
use crate::refusal::{Refusal, Result};
use crate::running::State;
use crate::user::{User, header, secret};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// Every answer has these, unless it sets its own.
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Refuses a request that another site made the browser send, or that came by a name that is not ours.
fn check_sender(settings: &Settings, method: &Method, headers: &HeaderMap) -> Result<()> {
    let host = header(headers, header::HOST).unwrap_or("").to_lowercase();
    let name = host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(&*host, |it| it.0);
    // Only a name can be pointed at this machine by someone else, so any address is ours.
    let is_address = name
        .trim_matches(['[', ']'])
        .parse::<IpAddr>()
        .is_ok_and(|it| it.is_loopback() || settings.local_user.is_none());
    if !(is_address || name == "localhost" || settings.hosts.iter().any(|it| it.eq_ignore_ascii_case(name))) {
        return Err(Refusal::forbidden("this server does not answer to that Host; name it with --host"));
    }
    let is_ours = |origin: &str| origin.split_once("://").is_some_and(|it| it.1.eq_ignore_ascii_case(&host));
    let is_link = method == Method::GET && header(headers, "sec-fetch-dest") == Some("document");
    let is_foreign =
        matches!(header(headers, "sec-fetch-site"), Some("cross-site" | "same-site")) && !is_link;
    if is_foreign || header(headers, header::ORIGIN).is_some_and(|origin| !is_ours(origin)) {
        return Err(Refusal::forbidden("the request has another site's Origin"));
    }
    Ok(())
}

async fn user(app: &State, headers: &HeaderMap) -> Result<Option<User>> {
    if let Some(secret) = secret(headers)
        && let Some(account) = app.register.account_of(secret).await?
    {
        return Ok(Some(User { account, signed_in: true }));
    }
    // A proxy on this machine would make everyone look local.
    let is_passed_on =
        ["forwarded", "x-forwarded-for", "x-real-ip"].iter().any(|it| headers.contains_key(*it));
    Ok(match &app.settings.local_user {
        Some(name) if !is_passed_on && !app.register.has_accounts().await? => Some(User {
            account: Account { name: name.clone(), role: Role::Admin, units: Vec::new() },
            signed_in: false,
        }),
        _ => None,
    })
}

async fn admit(app: &State, method: &Method, route: &str, headers: &HeaderMap) -> Result<Option<User>> {
    check_sender(&app.settings, method, headers)?;
    let Some(role) = app.access.needs(method, route) else { return Ok(None) };
    match user(app, headers).await? {
        None => Err(Refusal::new(
            StatusCode::UNAUTHORIZED,
            "unauthenticated",
            "sign in, or send an API token as a bearer token",
        )),
        Some(user) if !user.is(role) => {
            Err(Refusal::forbidden(format!("this needs the role `{}`", affiant_register::word(role))))
        }
        user => Ok(user),
    }
}

pub(crate) async fn guard(app: State, mut request: Request, next: Next) -> Response {
    let (started, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    let admitted = admit(&app, &method, &route, request.headers()).await;
    // Only a browser says this, and its user has no command line.
    let site = header(request.headers(), "sec-fetch-site").map(str::to_owned);
    let is_link = header(request.headers(), "sec-fetch-dest") == Some("document");
    let mut response = match admitted.clone() {
        Ok(user) => {
            user.into_iter().for_each(|user| _ = request.extensions_mut().insert(user));
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    if let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
        if refusal.status.is_server_error() {
            tracing::error!(route, cause = refusal.message, "a request failed");
        }
        let is_page = method == Method::GET
            && (is_link || !["/api/", "/health", "/metrics"].iter().any(|it| uri.path().starts_with(it)));
        if is_page && refusal.status == StatusCode::UNAUTHORIZED {
            let back = serde_urlencoded::to_string([("next", uri.to_string())]).unwrap_or_default();
            response = Redirect::to(&format!("/login?{back}")).into_response();
        } else if is_page {
            response =
                (refusal.status, frame::refusal(admitted.ok().flatten().as_ref(), &refusal)).into_response();
        } else if site.is_some() {
            response = Refusal { message: without_flags(&refusal.message), ..refusal }.into_response();
        }
    }
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(HeaderName::from_static(name))
            .or_insert(HeaderValue::from_static(value));
    }
    // The route is logged and never the path or the query, which can hold names.
    let (status, took) = (response.status().as_u16(), started.elapsed());
    tracing::debug!(%method, route, status, ms = took.as_millis() as u64, "answered");
    app.metrics.count(route, status, took);
    response
}
