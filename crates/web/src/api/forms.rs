//! Routes for the forms that a register remembers.

use affiant_register::{Form, Remembered, blocking};
use axum::Json;
use axum::http::StatusCode;

use crate::refusal::{File, Path, Result};
use crate::running::State;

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
    app.register.remember(std::slice::from_ref(&form)).await?;
    Ok((StatusCode::CREATED, Json(form)))
}

/// Forgets a form. What was read against it stays as it is.
#[utoipa::path(delete, path = "/api/v1/forms/{id}", tag = "forms", params(("id" = String, Path)), security(("token" = ["admin"])),
    responses((status = 204, description = "It is forgotten")))]
pub(super) async fn forget(app: State, Path(id): Path<String>) -> Result<StatusCode> {
    app.register.forget_form(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
