//! Routes for records, their reviews and the people they belong to.

use affiant_register::{
    Entry, Erased, Erasing, Erasure, Fault, Filter, History, How, Overview, Page, Paging, Preview, Recast,
    Request, Reread, View,
};
use axum::{Extension, Json};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::refusal::{Body, Path, Query, Result};
use crate::running::State;
use crate::user::User;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Deleting {
    /// Delete a file whole even if it holds other people's declarations, which then keep only their rows.
    shared: Option<bool>,
    /// Only say what would be deleted.
    dry_run: Option<bool>,
    /// The ids of records to delete too, with commas between them.
    also: Option<String>,
}

impl Deleting {
    async fn erase(self, app: &State, what: Erasure, user: &User) -> Result<Json<Erased>> {
        let also = self
            .also
            .iter()
            .flat_map(|it| it.split(','))
            .map(|it| it.trim().parse())
            .collect::<Result<_, _>>();
        let also =
            also.map_err(|_| Fault::invalid("`also` takes the ids of records, with commas between them"))?;
        let how =
            Erasing { also, whole_files: self.shared == Some(true), is_trial: self.dry_run == Some(true) };
        Ok(Json(app.register.erase(&app.engine, what, &how, &user.account.name).await?))
    }
}

/// What the register holds.
#[utoipa::path(get, path = "/api/v1/overview", tag = "records", security(("token" = ["viewer"])),
    responses((status = 200, description = "Its counts", body = Overview)))]
pub(super) async fn overview(app: State) -> Result<Json<Overview>> {
    Ok(Json(app.register.overview().await?))
}

/// Records. The `cells` of declarations make the grid of people by sections.
#[utoipa::path(get, path = "/api/v1/records", tag = "records", params(Filter, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "By kind and title", body = Page<Entry>)))]
pub(super) async fn list(
    app: State,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Entry>>> {
    Ok(Json(app.register.list(&filter, paging).await?))
}

/// The records that wait for review.
#[utoipa::path(get, path = "/api/v1/queue", tag = "records", params(Filter, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "The most doubtful first", body = Page<Entry>)))]
pub(super) async fn queue(
    app: State,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Entry>>> {
    Ok(Json(app.register.queue(&filter, paging).await?))
}

/// One record, with its documents, items and reviews.
#[utoipa::path(get, path = "/api/v1/records/{id}", tag = "records", params(("id" = i64, Path)), security(("token" = ["viewer"])),
    responses((status = 200, description = "The record", body = View)))]
pub(super) async fn record(app: State, Path(id): Path<i64>) -> Result<Json<View>> {
    Ok(Json(app.register.record(id).await?))
}

/// Appends a review. The answer is 409 if someone else has reviewed the same thing since `seen`.
#[utoipa::path(post, path = "/api/v1/records/{id}/reviews", tag = "records", params(("id" = i64, Path)), request_body = Request,
    security(("token" = ["reviewer"])), responses((status = 200, description = "The record as it now stands", body = View)))]
pub(super) async fn review(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
    Body(request): Body<Request>,
) -> Result<Json<View>> {
    Ok(Json(app.register.review(id, &request, &user.account.name).await?))
}

/// Shows the place that a review would cite, or why that is refused. Nothing is stored.
#[utoipa::path(post, path = "/api/v1/records/{id}/previews", tag = "records", params(("id" = i64, Path)), request_body = Request,
    security(("token" = ["reviewer"])), responses((status = 200, description = "What the review would do", body = Preview)))]
pub(super) async fn preview(
    app: State,
    Path(id): Path<i64>,
    Body(request): Body<Request>,
) -> Result<Json<Preview>> {
    Ok(Json(app.register.preview_review(id, &request).await?))
}

/// Makes a record another kind, sets it aside, or makes it a declaration whose rows a reviewer types.
#[utoipa::path(post, path = "/api/v1/records/{id}/kind", tag = "records", params(("id" = i64, Path)), request_body = Recast,
    security(("token" = ["reviewer"])), responses((status = 200, description = "What it has become", body = Vec<Entry>)))]
pub(super) async fn recast(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
    Body(to): Body<Recast>,
) -> Result<Json<Vec<Entry>>> {
    let _turn = app.heavy.acquire().await;
    Ok(Json(app.register.recast(&app.engine, id, &to, &user.account.name).await?))
}

/// Reads a record's originals again, with its stored settings except for those that are given.
#[utoipa::path(post, path = "/api/v1/records/{id}/readings", tag = "records", params(("id" = i64, Path)), request_body = How,
    security(("token" = ["admin"])), responses((status = 200, description = "What changed", body = Reread)))]
pub(super) async fn reread(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
    Body(how): Body<How>,
) -> Result<Json<Reread>> {
    let (ids, _turn) = (app.register.rereadable(&[id]).await?.concat(), app.heavy.acquire().await);
    let mut done = app.register.reread(&app.engine, &ids, &how, &user.account.name).await?;
    done.kept.iter_mut().for_each(|it| it.1 = affiant_register::words::without_flags(&it.1));
    Ok(Json(done))
}

/// Deletes a record with its files, or with its part of a file that others have too.
#[utoipa::path(delete, path = "/api/v1/records/{id}", tag = "records", params(("id" = i64, Path), Deleting), security(("token" = ["admin"])),
    responses((status = 200, description = "What was deleted", body = Erased)))]
pub(super) async fn erase_record(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
    Query(how): Query<Deleting>,
) -> Result<Json<Erased>> {
    how.erase(&app, Erasure::Record(id), &user).await
}

/// A person's declarations, and what changed from each to the next.
#[utoipa::path(get, path = "/api/v1/people/{id}", tag = "records", params(("id" = i64, Path)), security(("token" = ["viewer"])),
    responses((status = 200, description = "Their history", body = History)))]
pub(super) async fn person(app: State, Path(id): Path<i64>) -> Result<Json<History>> {
    Ok(Json(app.register.history(id).await?))
}

/// Deletes a person's files, rows, reviews, index entries, cached replies and line in the roster.
#[utoipa::path(delete, path = "/api/v1/people/{id}", tag = "records", params(("id" = i64, Path), Deleting), security(("token" = ["admin"])),
    responses((status = 200, description = "What was deleted", body = Erased)))]
pub(super) async fn erase_person(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
    Query(how): Query<Deleting>,
) -> Result<Json<Erased>> {
    how.erase(&app, Erasure::Person(id), &user).await
}
