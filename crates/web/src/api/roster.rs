//! Routes for the roster, the links to it, and the rounds.

use affiant_register::{Links, Member, Page, Paging, Period, Roster, RosterChange, Round, blocking};
use axum::Json;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::refusal::{Body, File, Pages, Path, Query, Result};
use crate::running::State;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Looking {
    /// Only those whose name, id or unit has these letters.
    pub(crate) name: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Previewed {
    /// The id of a preview, which is stored in place of the body.
    pub(crate) preview: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Named {
    /// The round's name.
    name: String,
}

/// A roster that is not stored yet.
#[derive(Serialize, ToSchema)]
pub(super) struct RosterPreview {
    /// For storing it within a day.
    id: String,
    #[serde(flatten)]
    change: RosterChange,
}

pub(super) async fn roster_in(app: &State, File(bytes): File) -> Result<Roster> {
    let library = app.library.clone();
    Ok(Roster::from_rows(&blocking(move || library.table(&bytes)).await??)?)
}

/// The people from whom a form is expected.
#[utoipa::path(get, path = "/api/v1/roster", tag = "roster", params(Looking, Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "By name, leavers last", body = Page<Member>)))]
pub(super) async fn list(
    app: State,
    Query(looking): Query<Looking>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Member>>> {
    Ok(Json(app.register.roster(looking.name.as_deref(), paging).await?))
}

/// Stores the roster in the body, a CSV file or a workbook with ids and names, in place of the last.
#[utoipa::path(put, path = "/api/v1/roster", tag = "roster", params(Previewed), request_body(content_type = "application/octet-stream"),
    security(("token" = ["admin"])), responses((status = 200, description = "What changed", body = RosterChange)))]
pub(super) async fn keep(
    app: State,
    Query(Previewed { preview }): Query<Previewed>,
    file: File,
) -> Result<Json<RosterChange>> {
    let roster = match preview {
        Some(id) => app.register.kept_list(&id).await?,
        None => roster_in(&app, file).await?,
    };
    Ok(Json(app.register.keep_roster(&roster).await?))
}

/// Says what the roster in the body would change.
#[utoipa::path(post, path = "/api/v1/roster/previews", tag = "roster", request_body(content_type = "application/octet-stream"),
    security(("token" = ["admin"])), responses((status = 200, description = "What would change", body = RosterPreview)))]
pub(super) async fn preview(app: State, file: File) -> Result<Json<RosterPreview>> {
    let roster = roster_in(&app, file).await?;
    Ok(Json(RosterPreview {
        id: app.register.keep_list(&roster).await?,
        change: app.register.preview_roster(&roster).await?,
    }))
}

/// Puts the roster back as it was before its last change.
#[utoipa::path(post, path = "/api/v1/roster/undo", tag = "roster", security(("token" = ["admin"])), responses((status = 204, description = "Done")))]
pub(super) async fn undo(app: State) -> Result<StatusCode> {
    Ok(app.register.undo_roster().await.map(|()| StatusCode::NO_CONTENT)?)
}

/// Adds a person.
#[utoipa::path(post, path = "/api/v1/roster/people", tag = "roster", request_body = Member, security(("token" = ["admin"])),
    responses((status = 201, description = "The person", body = Member)))]
pub(super) async fn add(app: State, Body(member): Body<Member>) -> Result<(StatusCode, Json<Member>)> {
    Ok((StatusCode::CREATED, Json(app.register.set_member(None, &member).await?)))
}

/// Changes a person's name, unit, address and leaving day.
#[utoipa::path(put, path = "/api/v1/roster/people/{key}", tag = "roster", params(("key" = String, Path)), request_body = Member,
    security(("token" = ["admin"])), responses((status = 200, description = "The person", body = Member)))]
pub(super) async fn change(
    app: State,
    Path(key): Path<String>,
    Body(member): Body<Member>,
) -> Result<Json<Member>> {
    Ok(Json(app.register.set_member(Some(&key), &member).await?))
}

/// Takes a person out of the roster. Their declarations stay.
#[utoipa::path(delete, path = "/api/v1/roster/people/{key}", tag = "roster", params(("key" = String, Path)), security(("token" = ["admin"])),
    responses((status = 204, description = "Done")))]
pub(super) async fn remove(app: State, Path(key): Path<String>) -> Result<StatusCode> {
    Ok(app.register.remove_member(&key).await.map(|()| StatusCode::NO_CONTENT)?)
}

/// The declarations that fit no one in the roster, and those that were linked by default. A `link` review settles one.
#[utoipa::path(get, path = "/api/v1/links", tag = "roster", params(Paging), security(("token" = ["viewer"])),
    responses((status = 200, description = "Three lists", body = Links)))]
pub(super) async fn links(app: State, Pages(pagings): Pages) -> Result<Json<Links>> {
    Ok(Json(app.register.links(&pagings).await?))
}

/// The rounds, and the other periods that declarations are for.
#[utoipa::path(get, path = "/api/v1/rounds", tag = "roster", security(("token" = ["viewer"])),
    responses((status = 200, description = "The earliest first", body = Vec<Period>)))]
pub(super) async fn rounds(app: State) -> Result<Json<Vec<Period>>> {
    Ok(Json(app.register.periods().await?))
}

/// Makes a round, or changes the dates of the one with this name.
#[utoipa::path(put, path = "/api/v1/rounds", tag = "roster", request_body = Round, security(("token" = ["admin"])),
    responses((status = 200, description = "The round", body = Round)))]
pub(super) async fn set_round(app: State, Body(round): Body<Round>) -> Result<Json<Round>> {
    Ok(Json(app.register.set_round(&round).await?))
}

/// Removes a round. Its declarations stay.
#[utoipa::path(delete, path = "/api/v1/rounds", tag = "roster", params(Named), security(("token" = ["admin"])),
    responses((status = 204, description = "Done")))]
pub(super) async fn remove_round(app: State, Query(Named { name }): Query<Named>) -> Result<StatusCode> {
    Ok(app.register.remove_round(&name).await.map(|()| StatusCode::NO_CONTENT)?)
}
