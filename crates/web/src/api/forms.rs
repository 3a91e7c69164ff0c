//! Routes for the forms that a register remembers.

use affiant_declarations::Edit;
use affiant_register::{Form, FormView, Remembered, blocking};
use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::refusal::{Body, File, Path, Result};
use crate::running::State;

/// A change to one line of a form.
#[derive(Deserialize, ToSchema)]
pub(super) struct LineEdit {
    /// The line's number.
    line: usize,
    /// The form's `version` when it was looked at.
    seen: Option<String>,
    /// `action` is `rename` with `name`, `merge` with `into`, `split` with `from`, `guidance`, `ignore`, `holder` with
    /// `holder`, or `type` with `interest_type`.
    #[serde(flatten)]
    #[schema(value_type = Object)]
    edit: Edit,
}

/// The forms that returns are read against.
#[utoipa::path(get, path = "/api/v1/forms", tag = "forms", security(("token" = ["viewer"])),
    responses((status = 200, description = "The earliest first", body = Vec<Remembered>)))]
pub(super) async fn forms(app: State) -> Result<Json<Vec<Remembered>>> {
    Ok(Json(app.register.remembered().await?))
}

/// Remembers the blank form in the body, in place of any form with the same questions. The file is not stored.
#[utoipa::path(post, path = "/api/v1/forms", tag = "forms", request_body(content_type = "application/octet-stream"),
    security(("token" = ["reviewer"])), responses((status = 201, description = "The form", body = Form)))]
pub(super) async fn blank(app: State, File(bytes): File) -> Result<(StatusCode, Json<Form>)> {
    let (engine, _turn) = (app.engine.clone(), app.heavy.acquire().await);
    let form = blocking(move || engine.blank("blank", &bytes)).await??;
    let form = app.register.remember_blank(form).await?;
    Ok((StatusCode::CREATED, Json(form)))
}

/// A form, line by line.
#[utoipa::path(get, path = "/api/v1/forms/{id}", tag = "forms", params(("id" = String, Path)), security(("token" = ["viewer"])),
    responses((status = 200, description = "The form", body = FormView)))]
pub(super) async fn form(app: State, Path(id): Path<String>) -> Result<Json<FormView>> {
    Ok(Json(app.register.form(&app.engine, &id).await?))
}

/// Changes a line of a form. Its returns are then read again in the background, and keep their reviews.
#[utoipa::path(post, path = "/api/v1/forms/{id}/edits", tag = "forms", params(("id" = String, Path)), request_body = LineEdit,
    security(("token" = ["reviewer"])), responses((status = 200, description = "The form, whose id may be new", body = FormView)))]
pub(super) async fn edit(
    app: State,
    Path(id): Path<String>,
    Body(given): Body<LineEdit>,
) -> Result<Json<FormView>> {
    let view = app
        .register
        .edit_form(&app.engine, &id, given.seen.as_deref(), Some((given.line, &given.edit)))
        .await?;
    app.jobs.read_stale().await;
    Ok(Json(view))
}

/// Undoes a form's last edit.
#[utoipa::path(delete, path = "/api/v1/forms/{id}/edits", tag = "forms", params(("id" = String, Path)), security(("token" = ["reviewer"])),
    responses((status = 200, description = "The form, whose id may be new", body = FormView)))]
pub(super) async fn undo(app: State, Path(id): Path<String>) -> Result<Json<FormView>> {
    let view = app.register.edit_form(&app.engine, &id, None, None).await?;
    app.jobs.read_stale().await;
    Ok(Json(view))
}

/// Forgets a form. What was read against it stays as it is.
#[utoipa::path(delete, path = "/api/v1/forms/{id}", tag = "forms", params(("id" = String, Path)), security(("token" = ["admin"])),
    responses((status = 204, description = "It is forgotten")))]
pub(super) async fn forget(app: State, Path(id): Path<String>) -> Result<StatusCode> {
    app.register.forget_form(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
