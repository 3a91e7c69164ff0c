//! Every way in which a request is turned down, in one shape.

use affiant_register::{Cause, Fault, Pagings};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use crate::running::Shared;

/// Why a request was turned down.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Refusal {
    #[serde(skip)]
    pub(crate) status: StatusCode,
    /// Such as `invalid`, `conflict` or `too_large`.
    pub(crate) code: &'static str,
    /// The cause, and what to do.
    pub(crate) message: String,
}

/// The body of every answer that is not a success.
#[derive(Serialize, ToSchema)]
pub(crate) struct Refused {
    error: Refusal,
}

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Refusal {
    pub(crate) fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub(crate) fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    fn unreadable(status: StatusCode, message: String) -> Self {
        Self::new(
            status,
            if status == StatusCode::PAYLOAD_TOO_LARGE { "too_large" } else { "invalid" },
            message,
        )
    }
}

impl<E: Into<Fault>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let Fault { cause, message } = error.into();
        let (status, code) = match cause {
            Cause::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Cause::Invalid => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Cause::Conflict => (StatusCode::CONFLICT, "conflict"),
            Cause::Forbidden => (StatusCode::FORBIDDEN, "forbidden"),
            Cause::Limited => (StatusCode::TOO_MANY_REQUESTS, "too_many_attempts"),
            Cause::Full => (StatusCode::INSUFFICIENT_STORAGE, "disk_full"),
            Cause::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
            Cause::Internal | Cause::Closed => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
        };
        Self::new(status, code, message)
    }
}

impl IntoResponse for Refusal {
    /// The guard makes a page of it, where a page was asked for.
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self.clone()), axum::Json(Refused { error: self })).into_response()
    }
}

pub(crate) async fn no_route() -> Refusal {
    Fault::absent("such page or route").into()
}

pub(crate) async fn no_method() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "invalid", "this route does not take that method")
}

/// A JSON body.
pub(crate) struct Body<T>(pub(crate) T);
/// The query string. An empty value, as a form sends for a field that is left blank, is no value.
pub(crate) struct Query<T>(pub(crate) T);
/// The page of each of several lists. `NAME_offset` moves one, and `offset` all the others.
pub(crate) struct Pages(pub(crate) Pagings);
/// The variable parts of the path.
pub(crate) struct Path<T>(pub(crate) T);
/// A body that is a file.
pub(crate) struct File(pub(crate) Vec<u8>);

impl<T: DeserializeOwned> FromRequest<Shared> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Shared) -> Result<Self> {
        let read = axum::Json::from_request(request, app).await;
        read.map(|axum::Json(body)| Self(body)).map_err(|it| Refusal::unreadable(it.status(), it.body_text()))
    }
}

/// The pairs of a query string that have a value.
pub(crate) fn pairs(query: Option<&str>) -> Vec<(String, String)> {
    let mut pairs: Vec<(String, String)> =
        serde_urlencoded::from_str(query.unwrap_or("")).unwrap_or_default();
    pairs.retain(|(_, value)| !value.trim().is_empty());
    pairs
}

impl<T: DeserializeOwned> FromRequestParts<Shared> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> Result<Self> {
        let query = serde_urlencoded::to_string(pairs(parts.uri.query())).unwrap_or_default();
        serde_urlencoded::from_str(&query)
            .map(Self)
            .map_err(|it| Fault::invalid(format!("the query is wrong: {it}")).into())
    }
}

impl FromRequestParts<Shared> for Pages {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self> {
        let own = |(name, offset): (String, String)| {
            Some((name.strip_suffix("_offset")?.to_owned(), offset.parse().ok()?))
        };
        let offsets = pairs(parts.uri.query()).into_iter().filter_map(own).collect();
        Ok(Self(Pagings { all: Query::from_request_parts(parts, app).await?.0, offsets }))
    }
}

impl<T: DeserializeOwned + Send> FromRequestParts<Shared> for Path<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, app).await {
            Ok(axum::extract::Path(path)) => Ok(Self(path)),
            Err(_) => Err(no_route().await),
        }
    }
}

/// Hands a request's body over piece by piece, unless it is larger than `limit`.
pub(crate) async fn pour(
    request: Request,
    limit: usize,
    mut into: impl FnMut(&[u8]) -> Result<(), Fault>,
) -> Result<()> {
    let stated = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    let (mut chunks, mut size) = (request.into_body().into_data_stream(), 0);
    // A client that is cut off while it sends never sees why, so a modest excess is read and dropped.
    let patience = limit.saturating_mul(4).max(64 << 20);
    while size.max(stated.unwrap_or(0)) <= patience
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|_| Fault::invalid("the file was cut short on its way; send it again"))?;
        size += chunk.len();
        if size <= limit {
            into(&chunk)?;
        }
    }
    if size.max(stated.unwrap_or(0)) > limit {
        let message =
            format!("the file is larger than {} MiB, the most that this server takes; split it", limit >> 20);
        return Err(Refusal::unreadable(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(())
}

impl FromRequest<Shared> for File {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Shared) -> Result<Self> {
        let mut bytes = Vec::new();
        let keep = |chunk: &[u8]| {
            bytes.extend_from_slice(chunk);
            Ok(())
        };
        pour(request, app.settings.largest_upload, keep).await?;
        Ok(Self(bytes))
    }
}
