//! Routes about the server itself, and about how well it reads.

use affiant_register::{Fault, Page, Paging, blocking};
use axum::Json;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use crate::app::Evaluation;
use crate::refusal::{Path, Query, Result};
use crate::running::State;

/// Whether the server and its register answer.
#[utoipa::path(get, path = "/health", tag = "service", security(()), responses((status = 200, description = "They do", body = Value)))]
pub(super) async fn health(app: State) -> Result<Json<Value>> {
    // Anyone may ask, so the cause is only logged.
    app.register.ping().await.map_err(|fault| {
        tracing::error!(cause = %fault, "the register does not answer");
        Fault::new(affiant_register::Cause::Unavailable, "the register does not answer")
    })?;
    Ok(Json(json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")})))
}

/// Counts of records, waiting files and requests.
#[utoipa::path(get, path = "/metrics", tag = "service", security(("token" = ["viewer"])),
    responses((status = 200, description = "Prometheus's text format", body = String)))]
pub(super) async fn metrics(app: State) -> Result<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4")], app.metrics.text(&app.register.overview().await?)))
}

/// This document.
#[utoipa::path(get, path = "/api/v1/openapi.json", tag = "service", security(()), responses((status = 200, description = "OpenAPI 3.1", body = Value)))]
pub(super) async fn openapi(app: State) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], app.openapi.clone())
}

/// The recorded runs of `affiant eval`.
#[utoipa::path(get, path = "/api/v1/evaluations", tag = "service", params(Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "The latest first", body = Page<Evaluation>)))]
pub(super) async fn evaluations(app: State, Query(paging): Query<Paging>) -> Result<Json<Page<Evaluation>>> {
    app.register.check_whole()?;
    Ok(Json(paging.of(blocking(move || app.library.evaluations()).await?)))
}

/// The report on a run.
#[utoipa::path(get, path = "/api/v1/evaluations/{id}/report", tag = "service", params(("id" = String, Path)), security(("token" = ["viewer"])),
    responses((status = 200, description = "A page with no script", body = String, content_type = "text/html")))]
pub(super) async fn report(app: State, Path(id): Path<String>) -> Result<impl IntoResponse> {
    app.register.check_whole()?;
    let report = blocking(move || app.library.report(&id)).await?.ok_or_else(|| Fault::absent("such run"))?;
    Ok((
        [(
            CONTENT_SECURITY_POLICY,
            "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
        )],
        Html(report),
    ))
}
