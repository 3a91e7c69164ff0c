//! Routes that give files: texts, originals, pictures of pages, and exports.

use std::io::{BufWriter, Seek};

use affiant_register::{Block, Export, Fault, Text, blocking};
use axum::Json;
use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use utoipa::{IntoParams, ToSchema};

use crate::refusal::{Path, Query, Result};
use crate::running::State;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Size {
    /// Pixels across, from 200 to 4,000. The default is 1,400.
    width: Option<u32>,
}

/// A text, and how it is laid out.
#[derive(Serialize, ToSchema)]
pub(super) struct Shown {
    #[serde(flatten)]
    text: Text,
    /// If it has no pages, its `lines`, each `table`, and the `answers` of a sheet's row, by their offsets.
    #[schema(value_type = Vec<Value>)]
    blocks: Vec<Block>,
}

/// A header that makes the browser save a file, and that no name can break out of.
pub(super) fn saved_as(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or("").replace(char::is_control, " ");
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
    format!(
        "attachment; filename=\"{plain}\"; filename*=UTF-8''{}",
        utf8_percent_encode(&name, NON_ALPHANUMERIC)
    )
}

/// The text that a document's offsets refer to, with the places of its words.
#[utoipa::path(get, path = "/api/v1/records/{id}/documents/{document}/text", tag = "documents",
    params(("id" = i64, Path), ("document" = usize, Path, description = "From 0")), security(("token" = ["viewer"])),
    responses((status = 200, description = "The text", body = Shown)))]
pub(super) async fn text(app: State, Path((id, document)): Path<(i64, usize)>) -> Result<Json<Shown>> {
    let text = app.register.text(id, document).await?;
    Ok(Json(Shown { blocks: text.blocks(), text }))
}

/// The file as it came, or its member of a ZIP file. It is always a download, and never shown.
#[utoipa::path(get, path = "/api/v1/records/{id}/documents/{document}/original", tag = "documents",
    params(("id" = i64, Path), ("document" = usize, Path, description = "From 0")), security(("token" = ["viewer"])),
    responses((status = 200, description = "The file", content_type = "application/octet-stream")))]
pub(super) async fn original(
    app: State,
    Path((id, document)): Path<(i64, usize)>,
) -> Result<impl IntoResponse> {
    let (name, bytes) = app.register.download(id, document).await?;
    let inert = [
        (CONTENT_TYPE, "application/octet-stream"),
        (CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    Ok((inert, [(CONTENT_DISPOSITION, saved_as(&name))], bytes))
}

/// A page as it is displayed, after rotation and cropping, so that a `bbox` lies on its words.
#[utoipa::path(get, path = "/api/v1/records/{id}/documents/{document}/pages/{page}", tag = "documents",
    params(("id" = i64, Path), ("document" = usize, Path, description = "From 0"), ("page" = u32, Path, description = "From 1"), Size),
    security(("token" = ["viewer"])), responses((status = 200, description = "A picture", content_type = "image/png")))]
pub(super) async fn page(
    app: State,
    Path((id, document, page)): Path<(i64, usize, u32)>,
    Query(size): Query<Size>,
) -> Result<impl IntoResponse> {
    let (_turn, width) = (app.heavy.acquire().await, size.width.unwrap_or(1400).clamp(200, 4000));
    Ok(([(CONTENT_TYPE, "image/png")], app.register.page(&app.engine, id, document, page, width).await?))
}

/// The register, with corrections.
#[utoipa::path(get, path = "/api/v1/export", tag = "documents", params(Export), security(("token" = ["viewer"])),
    responses((status = 200, description = "A file in the format that was asked for", content_type = "application/octet-stream")))]
pub(super) async fn export(app: State, Query(export): Query<Export>) -> Result<impl IntoResponse> {
    let ((name, media), runtime) = (export.format.file(), tokio::runtime::Handle::current());
    // It is written out first, so that a failure is an error and never a file that looks whole.
    let (file, size) = blocking(move || {
        let mut out = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(app.register.scratch())?);
        runtime.block_on(app.register.export(&export, &mut out))?;
        let mut file = out.into_inner().map_err(|it| it.into_error())?;
        let size = file.stream_position()?;
        file.rewind()?;
        Ok::<_, Fault>((file, size))
    })
    .await??;
    let chunks = futures_util::stream::try_unfold(tokio::fs::File::from_std(file), async |mut file| {
        let mut chunk = Vec::with_capacity(1 << 16);
        file.read_buf(&mut chunk).await.map(|size| (size > 0).then_some((chunk, file)))
    });
    let headers = [
        (CONTENT_TYPE, media.to_owned()),
        (CONTENT_DISPOSITION, saved_as(name)),
        (CONTENT_LENGTH, size.to_string()),
    ];
    Ok((headers, Body::from_stream(chunks)))
}
