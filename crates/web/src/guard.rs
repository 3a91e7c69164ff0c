//! What every request passes: its host, its origin, who sent it and what they may do.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Instant;

use affiant_register::{Account, Role};
use axum::extract::{MatchedPath, Request};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;

use crate::refusal::{Refusal, Result};
use crate::{Running, Settings, State, pages};

pub(crate) const COOKIE: &str = "affiant_session";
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
const OPEN_PAGES: [&str; 2] = ["/login", "/assets/{name}"];

/// Who sent a request.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub(crate) struct User {
    #[serde(flatten)]
    pub(crate) account: Account,
    /// Whether they signed in. If not, the register has no accounts, and they are at its machine.
    pub(crate) signed_in: bool,
}

impl User {
    pub(crate) fn is(&self, role: Role) -> bool {
        self.account.role >= role
    }
}

/// The role that each route needs. It is read from the OpenAPI document, so the two can't disagree.
pub(crate) struct Access(HashMap<(String, String), Option<Role>>);

impl Access {
    pub(crate) fn of(document: &utoipa::openapi::OpenApi) -> Self {
        let (document, mut roles) = (serde_json::to_value(document).unwrap_or_default(), HashMap::new());
        for (path, operations) in document["paths"].as_object().into_iter().flatten() {
            for (method, operation) in operations.as_object().into_iter().flatten() {
                let needs = &operation["security"][0];
                let role = serde_json::from_value(needs["token"][0].clone()).unwrap_or(Role::Admin);
                roles.insert(
                    (method.to_uppercase(), path.clone()),
                    (*needs != serde_json::json!({})).then_some(role),
                );
            }
        }
        Self(roles)
    }

    /// `None` if anyone may. Pages only show, so they need a viewer.
    fn needs(&self, method: &Method, route: &str) -> Option<Role> {
        let method = if method == Method::HEAD { "GET" } else { method.as_str() };
        match self.0.get(&(method.to_owned(), route.to_owned())) {
            Some(role) => *role,
            None => (!OPEN_PAGES.contains(&route)).then_some(Role::Viewer),
        }
    }
}

pub(crate) fn header(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|it| it.to_str().unwrap_or("?"))
}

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

/// The API token or the session's secret that a request carries.
pub(crate) fn secret(headers: &HeaderMap) -> Option<&str> {
    let cookies = || {
        header(headers, header::COOKIE)?
            .split(';')
            .find_map(|it| it.trim().strip_prefix(COOKIE)?.strip_prefix('='))
    };
    let bearer = header(headers, header::AUTHORIZATION).and_then(|it| it.split_once(' '));
    bearer.filter(|it| it.0.eq_ignore_ascii_case("bearer")).map(|it| it.1.trim()).or_else(cookies)
}

async fn user(app: &Running, headers: &HeaderMap) -> Result<Option<User>> {
    if let Some(secret) = secret(headers)
        && let Some(account) = app.register.account_of(secret).await?
    {
        return Ok(Some(User { account, signed_in: true }));
    }
    // A proxy on this machine would make everyone look local.
    let is_passed_on =
        ["forwarded", "x-forwarded-for", "x-real-ip"].iter().any(|it| headers.contains_key(*it));
    Ok(match &app.settings.local_user {
        Some(name) if !is_passed_on && !app.register.has_accounts().await? => {
            Some(User { account: Account { name: name.clone(), role: Role::Admin }, signed_in: false })
        }
        _ => None,
    })
}

async fn admit(app: &Running, method: &Method, route: &str, headers: &HeaderMap) -> Result<Option<User>> {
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
            && !["/api/", "/health", "/metrics"].iter().any(|it| uri.path().starts_with(it));
        if is_page && refusal.status == StatusCode::UNAUTHORIZED {
            let back = serde_urlencoded::to_string([("next", uri.to_string())]).unwrap_or_default();
            response = Redirect::to(&format!("/login?{back}")).into_response();
        } else if is_page {
            response =
                (refusal.status, pages::refusal(admitted.ok().flatten().as_ref(), &refusal)).into_response();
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
