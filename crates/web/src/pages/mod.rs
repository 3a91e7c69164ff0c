//! The pages. maud escapes all that it is given, so a document's words and a file's name stay text.

mod account;
mod ask;
mod editor;
mod gaps;
mod home;
mod items;
mod lists;
mod parts;
mod people;
mod record;

use affiant_register::Fault;
use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use maud::{DOCTYPE, Markup, html};

use crate::Shared;
use crate::guard::User;
use crate::refusal::{Path, Refusal, Result};

type Page = Html<String>;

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
    "icon.svg",
    "api.js",
    "forms.js",
    "upload.js",
    "viewer.js",
    "editor.js",
    "review.js",
];
const MENU: [(&str, &str); 9] = [
    ("/", "Add"),
    ("/queue", "Review"),
    ("/people", "People"),
    ("/gaps", "Gaps"),
    ("/find", "Find"),
    ("/records", "Documents"),
    ("/ask", "Ask"),
    ("/export", "Export"),
    ("/evaluations", "Accuracy"),
];

pub(crate) fn router() -> Router<Shared> {
    Router::new()
        .route("/", get(home::home))
        .route("/export", get(home::export))
        .route("/queue", get(lists::queue))
        .route("/queue/next", get(lists::next))
        .route("/records", get(lists::records))
        .route("/evaluations", get(lists::evaluations))
        .route("/records/{id}", get(record::record))
        .route("/people", get(people::grid))
        .route("/people/{id}", get(people::person))
        .route("/gaps", get(gaps::gaps))
        .route("/find", get(gaps::find))
        .route("/ask", get(ask::ask))
        .route("/login", get(account::login))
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

/// A whole page. `here` is the path of its entry in the menu.
fn frame(user: Option<&User>, here: &str, title: &str, content: Markup) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · affiant" }
                link rel="icon" href="/assets/icon.svg";
                @for sheet in ["app", "controls", "results"] {
                    link rel="stylesheet" href={ "/assets/" (sheet) ".css" };
                }
                link rel="stylesheet" href="/assets/review.css";
                script type="module" src="/assets/forms.js" {}
            }
            body {
                a.skip href="#main" { "Skip to the content" }
                header.top {
                    a.brand href="/" { img src="/assets/icon.svg" alt="" width="22" height="22"; "affiant" }
                    @if let Some(user) = user {
                        nav aria-label="Main" {
                            @for (path, name) in MENU { a href=(path) aria-current=[(path == here).then_some("page")] { (name) } }
                        }
                        a.user href="/account" aria-current=[(here == "/account").then_some("page")] { (user.account.name) }
                    }
                }
                main #main { (content) }
                div #toast role="alert" {}
            }
        }
    };
    Html(page.into_string())
}

/// A page with a heading, and a line that says what it is for.
fn page(user: &User, here: &str, title: &str, lead: &str, content: Markup) -> Page {
    frame(Some(user), here, title, html! { div.page { h1 { (title) } p.lead { (lead) } (content) } })
}

pub(crate) fn refusal(user: Option<&User>, refusal: &Refusal) -> Page {
    let title = refusal
        .status
        .canonical_reason()
        .filter(|_| refusal.code != "invalid")
        .unwrap_or("That can't be shown");
    frame(
        user,
        "",
        title,
        html! {
            div.page { h1 { (title) } p.lead { (parts::capital(&refusal.message)) "." } a.button href="/" { "Go to the start" } }
        },
    )
}
