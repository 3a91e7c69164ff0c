//! Routes about a whole round: its questions, its changes, its accuracy and its publication.

use affiant_register::{
    Accuracy, Answer, Page, Paging, Publication, Question, Readiness, RoundChanges, Shape,
};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::documents::saved_as;
use super::roster::Looking;
use crate::refusal::{Body, Path, Query, Result};
use crate::running::State;
use crate::user::User;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct InPeriod {
    /// A round's name, or another period.
    pub(crate) period: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Showing {
    /// Show a document or a report in the browser, and do not save it.
    show: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Confirmation {
    /// The answer's `same`.
    same: String,
    /// Only in this period.
    period: Option<String>,
}

/// The questions, each with the counts of its answers.
#[utoipa::path(get, path = "/api/v1/questions", tag = "rounds", params(InPeriod), security(("token" = ["viewer"])),
    responses((status = 200, description = "In their forms' order", body = Vec<Question>)))]
pub(super) async fn questions(app: State, Query(which): Query<InPeriod>) -> Result<Json<Vec<Question>>> {
    Ok(Json(app.register.questions(which.period.as_deref()).await?))
}

/// Everyone's answers to one question, with identical ones together.
#[utoipa::path(get, path = "/api/v1/questions/{section}", tag = "rounds", params(("section" = String, Path), InPeriod, Paging),
    security(("token" = ["viewer"])), responses((status = 200, description = "The unreviewed first", body = Page<Answer>)))]
pub(super) async fn answers(
    app: State,
    Path(section): Path<String>,
    Query(which): Query<InPeriod>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Answer>>> {
    Ok(Json(app.register.answers(&section, which.period.as_deref(), paging).await?))
}

/// Verifies one answer in every return that gives it.
#[utoipa::path(post, path = "/api/v1/questions/{section}/confirmations", tag = "rounds", params(("section" = String, Path)), request_body = Confirmation,
    security(("token" = ["reviewer"])), responses((status = 200, description = "In how many it was `confirmed`", body = Value)))]
pub(super) async fn confirm(
    app: State,
    user: Extension<User>,
    Path(section): Path<String>,
    Body(given): Body<Confirmation>,
) -> Result<Json<Value>> {
    Ok(Json(
        json!({"confirmed": app.register.confirm(&section, &given.same, given.period.as_deref(), &user.account.name).await?}),
    ))
}

/// What changed for everyone since their last return.
#[utoipa::path(get, path = "/api/v1/changes", tag = "rounds", params(InPeriod, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "By name", body = RoundChanges)))]
pub(super) async fn changes(
    app: State,
    Query(which): Query<InPeriod>,
    Query(paging): Query<Paging>,
) -> Result<Json<RoundChanges>> {
    Ok(Json(app.register.changes(which.period.as_deref(), paging).await?))
}

/// How often reviewers found the reader right.
#[utoipa::path(get, path = "/api/v1/accuracy", tag = "rounds", params(InPeriod), security(("token" = ["viewer"])),
    responses((status = 200, description = "By form and by confidence", body = Accuracy)))]
pub(super) async fn accuracy(app: State, Query(which): Query<InPeriod>) -> Result<Json<Accuracy>> {
    Ok(Json(app.register.accuracy(which.period.as_deref()).await?))
}

/// The register as the public may see it, or a report for a board.
#[utoipa::path(get, path = "/api/v1/publication", tag = "rounds", params(Publication, Showing), security(("token" = ["viewer"])),
    responses((status = 200, description = "A file in the format that was asked for", content_type = "application/octet-stream")))]
pub(super) async fn publication(
    app: State,
    Query(what): Query<Publication>,
    Query(Showing { show }): Query<Showing>,
) -> Result<impl IntoResponse> {
    let ((name, media), mut bytes, _turn) = (what.format.file(), Vec::new(), app.heavy.acquire().await);
    app.register.publish(&what, &mut bytes).await?;
    let is_shown = show == Some(true) && matches!(what.format, Shape::Document | Shape::Report);
    let policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    let disposition = if is_shown { "inline".to_owned() } else { saved_as(name) };
    Ok((
        [(CONTENT_TYPE, media), (CONTENT_SECURITY_POLICY, policy)],
        [(CONTENT_DISPOSITION, disposition)],
        bytes,
    ))
}

/// What a publication would hold, with its withheld entries. With `name`, all the entries of those people.
#[utoipa::path(get, path = "/api/v1/publication/entries", tag = "rounds", params(InPeriod, Looking, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "Counts and entries", body = Readiness)))]
pub(super) async fn entries(
    app: State,
    Query(which): Query<InPeriod>,
    Query(looking): Query<Looking>,
    Query(paging): Query<Paging>,
) -> Result<Json<Readiness>> {
    Ok(Json(app.register.readiness(which.period.as_deref(), looking.name.as_deref(), paging).await?))
}
