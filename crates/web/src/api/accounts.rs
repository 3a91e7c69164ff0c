//! Routes for signing in, accounts and API tokens.

use affiant_register::{Account, AccountChange, Fault, Role, Token};
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::client::Client;
use crate::refusal::{Body, Path, Refusal, Result};
use crate::running::State;
use crate::user::{COOKIE, User, secret};

#[derive(Deserialize, ToSchema)]
pub(super) struct Credentials {
    name: String,
    password: String,
}

#[derive(Deserialize, ToSchema)]
pub(super) struct Passwords {
    current: String,
    new: String,
}

#[derive(Deserialize, ToSchema)]
pub(super) struct NewAccount {
    name: String,
    #[serde(flatten)]
    settings: AccountChange,
}

#[derive(Deserialize, ToSchema)]
pub(super) struct Labelled {
    /// What the token is for.
    label: String,
}

async fn session(app: &State, from: &Client, Credentials { name, password }: Credentials) -> Result<String> {
    let secret = app.register.sign_in(name.trim(), password, &from.address).await?;
    secret.ok_or_else(|| {
        Refusal::new(StatusCode::UNAUTHORIZED, "wrong_password", "the name or the password is wrong")
    })
}

/// Who is signed in.
#[utoipa::path(get, path = "/api/v1/session", tag = "accounts", security(("token" = ["viewer"])),
    responses((status = 200, description = "Their name and role", body = User)))]
pub(super) async fn me(Extension(user): Extension<User>) -> Json<User> {
    Json(user)
}

/// Signs in for twelve hours. Five wrong passwords lock a name at that address for 15 minutes.
#[utoipa::path(post, path = "/api/v1/session", tag = "accounts", request_body = Credentials, security(()),
    responses((status = 204, description = "The session is in a cookie")))]
pub(super) async fn sign_in(
    app: State,
    from: Client,
    Body(given): Body<Credentials>,
) -> Result<impl IntoResponse> {
    let cookie = from.session_cookie(&session(&app, &from, given).await?);
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, cookie)]))
}

/// Signs out.
#[utoipa::path(delete, path = "/api/v1/session", tag = "accounts", security(("token" = ["viewer"])), responses((status = 204, description = "Done")))]
pub(super) async fn sign_out(app: State, headers: HeaderMap) -> Result<impl IntoResponse> {
    app.register.sign_out(secret(&headers).unwrap_or("")).await?;
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, format!("{COOKIE}=; Path=/; Max-Age=0"))]))
}

/// Changes one's own password, which ends one's sessions.
#[utoipa::path(put, path = "/api/v1/password", tag = "accounts", request_body = Passwords, security(("token" = ["viewer"])),
    responses((status = 204, description = "Done")))]
pub(super) async fn change_password(
    app: State,
    from: Client,
    user: Extension<User>,
    Body(given): Body<Passwords>,
) -> Result<StatusCode> {
    session(&app, &from, Credentials { name: user.account.name.clone(), password: given.current }).await?;
    app.register.change_password(&user.account.name, given.new).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// All accounts.
#[utoipa::path(get, path = "/api/v1/accounts", tag = "accounts", security(("token" = ["admin"])),
    responses((status = 200, description = "By name", body = Vec<Account>)))]
pub(super) async fn list(app: State) -> Result<Json<Vec<Account>>> {
    Ok(Json(app.register.accounts().await?))
}

/// Makes an account, and never changes one. The first must be an admin.
#[utoipa::path(post, path = "/api/v1/accounts", tag = "accounts", request_body = NewAccount, security(("token" = ["admin"])),
    responses((status = 201, description = "The account", body = Account)))]
pub(super) async fn add(app: State, Body(new): Body<NewAccount>) -> Result<(StatusCode, Json<Account>)> {
    Ok((StatusCode::CREATED, Json(app.register.add_account(new.name.trim(), new.settings).await?)))
}

/// Makes an account, or changes its role, password or units. A new password ends its sessions and tokens.
#[utoipa::path(put, path = "/api/v1/accounts/{name}", tag = "accounts", params(("name" = String, Path)), request_body = AccountChange,
    security(("token" = ["admin"])), responses((status = 200, description = "The account", body = Account)))]
pub(super) async fn set(
    app: State,
    Path(name): Path<String>,
    Body(change): Body<AccountChange>,
) -> Result<Json<Account>> {
    Ok(Json(app.register.set_account(&name, change).await?))
}

/// Deletes an account with its sessions and tokens.
#[utoipa::path(delete, path = "/api/v1/accounts/{name}", tag = "accounts", params(("name" = String, Path)), security(("token" = ["admin"])),
    responses((status = 204, description = "Done")))]
pub(super) async fn remove(app: State, Path(name): Path<String>) -> Result<StatusCode> {
    app.register.remove_account(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// An admin may see and revoke everyone's tokens.
pub(crate) fn owner(user: &User) -> Option<&str> {
    (!user.is(Role::Admin)).then_some(&user.account.name)
}

/// One's own API tokens, or everyone's for an admin.
#[utoipa::path(get, path = "/api/v1/tokens", tag = "accounts", security(("token" = ["viewer"])),
    responses((status = 200, description = "Without their secrets", body = Vec<Token>)))]
pub(super) async fn tokens(app: State, user: Extension<User>) -> Result<Json<Vec<Token>>> {
    Ok(Json(app.register.tokens(owner(&user)).await?))
}

/// Makes an API token with one's own role.
#[utoipa::path(post, path = "/api/v1/tokens", tag = "accounts", request_body = Labelled, security(("token" = ["viewer"])),
    responses((status = 201, description = "The `token`, for the only time", body = Value)))]
pub(super) async fn make_token(
    app: State,
    user: Extension<User>,
    Body(given): Body<Labelled>,
) -> Result<(StatusCode, Json<Value>)> {
    if !user.signed_in {
        return Err(Fault::invalid("this register has no accounts, so the API needs no token").into());
    }
    Ok((
        StatusCode::CREATED,
        Json(json!({"token": app.register.make_token(&user.account.name, &given.label).await?})),
    ))
}

/// Revokes an API token.
#[utoipa::path(delete, path = "/api/v1/tokens/{id}", tag = "accounts", params(("id" = i64, Path)), security(("token" = ["viewer"])),
    responses((status = 204, description = "Done")))]
pub(super) async fn revoke_token(
    app: State,
    user: Extension<User>,
    Path(id): Path<i64>,
) -> Result<StatusCode> {
    app.register.revoke_token(id, owner(&user)).await?;
    Ok(StatusCode::NO_CONTENT)
}
