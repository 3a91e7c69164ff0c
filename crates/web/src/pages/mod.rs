//! The pages. maud escapes all that it is given, so a document's words and a file's name stay text.

mod account;
mod accuracy;
mod ask;
mod deleting;
mod editor;
mod find;
mod forms;
pub(crate) mod frame;
mod gaps;
mod home;
mod items;
mod links;
mod lists;
mod login;
mod parts;
mod people;
mod publish;
mod questions;
mod record;
mod roster;
mod rounds;
mod upkeep;
mod uploads;

use affiant_register::Fault;
use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;

use crate::refusal::{Path, Result};
use crate::running::Shared;

macro_rules! assets {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../assets/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = assets![
    "app.css",
    "controls.css",
    "results.css",
    "review.css",
    "setup.css",
    "icon.svg",
    "blocks.js",
    "deleting.js",
    "find.js",
    "marking.js",
    "turns.js",
    "api.js",
    "forms.js",
    "upload.js",
    "viewer.js",
    "editor.js",
    "review.js",
];

pub(crate) fn router() -> Router<Shared> {
    Router::new()
        .route("/", get(home::home))
        .route("/export", get(home::export))
        .route("/queue", get(lists::queue))
        .route("/queue/next", get(lists::next))
        .route("/records", get(lists::records))
        .route("/evaluations", get(accuracy::accuracy))
        .route("/records/{id}", get(record::record))
        .route("/people", get(people::grid))
        .route("/people/{id}", get(people::person))
        .route("/gaps", get(gaps::gaps))
        .route("/find", get(find::find))
        .route("/uploads/{id}", get(uploads::upload))
        .route("/rounds", get(rounds::rounds))
        .route("/roster", get(roster::roster))
        .route("/forms", get(forms::forms))
        .route("/forms/{id}", get(forms::form))
        .route("/questions", get(questions::questions))
        .route("/questions/{section}", get(questions::question))
        .route("/links", get(links::links))
        .route("/changes", get(people::changes))
        .route("/publish", get(publish::publish))
        .route("/ask", get(ask::ask))
        .route("/people/{id}/delete", get(deleting::person))
        .route("/login", get(login::login))
        .route("/login/provider", get(login::to_provider))
        .route("/login/callback", get(login::callback))
        .route("/account", get(account::account))
        .route("/assets/{name}", get(asset))
}

async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse> {
    let (_, text) = ASSETS.iter().find(|it| it.0 == name).ok_or_else(|| Fault::absent("such file"))?;
    let media = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(CONTENT_TYPE, media), (CACHE_CONTROL, "no-cache")], *text))
}
