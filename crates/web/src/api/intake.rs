//! Routes by which files come in. An upload is begun, sent its files one by one, and closed.

use affiant_register::{Fault, FileResult, How, Page, Paging, Upload};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::refusal::{Body, Path, Query, Result, pour};
use crate::running::State;
use crate::samples;
use crate::user::User;

const LONGEST_NAME: usize = 1000;

/// How an upload's files are read.
#[derive(Default, Deserialize, ToSchema)]
pub(super) struct Beginning {
    #[serde(flatten)]
    how: How,
    /// The record that they join: a pack as late files, or a declaration as attachments.
    to: Option<i64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Named {
    /// The file's name. Its folders, if it has any, keep packs apart. It is never used as a path.
    name: String,
}

async fn begun(app: &State, user: &User, Beginning { mut how, to }: Beginning) -> Result<i64> {
    how.reader.get_or_insert_with(|| app.settings.reader.clone());
    let batch = app.register.batch(String::new(), &user.account.name, how, to).await?;
    app.engine.check(&batch.how)?;
    Ok(app.register.begin_upload(&batch).await?)
}

/// Begins an upload.
#[utoipa::path(post, path = "/api/v1/uploads", tag = "uploads", request_body = Beginning, security(("token" = ["reviewer"])),
    responses((status = 201, description = "The upload, with no files yet", body = Upload)))]
pub(super) async fn begin(
    app: State,
    user: Extension<User>,
    Body(beginning): Body<Beginning>,
) -> Result<(StatusCode, Json<Upload>)> {
    Ok((StatusCode::CREATED, Json(app.register.upload(begun(&app, &user, beginning).await?).await?)))
}

/// Stores the file in the body. Once this is answered, the file is read even if the server restarts.
#[utoipa::path(put, path = "/api/v1/uploads/{id}/files", tag = "uploads", params(("id" = i64, Path), Named),
    request_body(content_type = "application/octet-stream"), security(("token" = ["reviewer"])),
    responses((status = 202, description = "It is stored, and waits to be read")))]
pub(super) async fn receive(
    app: State,
    Path(id): Path<i64>,
    Query(Named { name }): Query<Named>,
    request: Request,
) -> Result<StatusCode> {
    if name.len() > LONGEST_NAME {
        return Err(Fault::invalid(format!("a file's name has at most {LONGEST_NAME} bytes")).into());
    }
    let mut file = app.register.incoming(&name, &[])?;
    pour(request, app.settings.largest_upload, |chunk| file.push(chunk)).await?;
    app.register.check_upload(id).await?;
    app.jobs.receive(id, vec![file]).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Says that all of an upload's files have come, so that its forms can be learned, its files read and its packs gathered.
#[utoipa::path(post, path = "/api/v1/uploads/{id}/close", tag = "uploads", params(("id" = i64, Path)), security(("token" = ["reviewer"])),
    responses((status = 200, description = "The upload", body = Upload)))]
pub(super) async fn close(app: State, Path(id): Path<i64>) -> Result<Json<Upload>> {
    app.register.check_upload(id).await?;
    app.jobs.close(id).await?;
    Ok(Json(app.register.upload(id).await?))
}

/// How far an upload has come, with its failures.
#[utoipa::path(get, path = "/api/v1/uploads/{id}", tag = "uploads", params(("id" = i64, Path)), security(("token" = ["viewer"])),
    responses((status = 200, description = "The upload", body = Upload)))]
pub(super) async fn upload(app: State, Path(id): Path<i64>) -> Result<Json<Upload>> {
    Ok(Json(app.register.upload(id).await?))
}

/// What became of each of an upload's files, and of each part of one.
#[utoipa::path(get, path = "/api/v1/uploads/{id}/files", tag = "uploads", params(("id" = i64, Path), Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "The failures first", body = Page<FileResult>)))]
pub(super) async fn files(
    app: State,
    Path(id): Path<i64>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<FileResult>>> {
    app.register.upload(id).await?;
    Ok(Json(app.register.upload_files(id, paging).await?))
}

/// All uploads.
#[utoipa::path(get, path = "/api/v1/uploads", tag = "uploads", params(Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "The latest first", body = Page<Upload>)))]
pub(super) async fn uploads(app: State, Query(paging): Query<Paging>) -> Result<Json<Page<Upload>>> {
    Ok(Json(app.register.uploads(paging).await?))
}

/// Uploads the invented examples that are built in.
#[utoipa::path(post, path = "/api/v1/examples", tag = "uploads", request_body = How, security(("token" = ["reviewer"])),
    responses((status = 201, description = "The upload, closed", body = Upload)))]
pub(super) async fn examples(
    app: State,
    user: Extension<User>,
    Body(how): Body<How>,
) -> Result<(StatusCode, Json<Upload>)> {
    let id = begun(&app, &user, Beginning { how, to: None }).await?;
    let files = samples::FILES.iter().map(|(name, bytes)| app.register.incoming(name, bytes));
    app.jobs.receive(id, files.collect::<Result<_, _>>()?).await?;
    Ok((StatusCode::CREATED, close(app, Path(id)).await?))
}
