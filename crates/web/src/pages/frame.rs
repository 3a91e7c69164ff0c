//! What stands around every page's content.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

use super::parts;
use crate::refusal::Refusal;
use crate::user::User;

pub(super) type Page = Html<String>;

/// Each entry with its pages. Those of an entry that has several are its tabs.
const MENU: [(&str, &[(&str, &str)]); 10] = [
    ("Set up", &[("/rounds", "Rounds"), ("/roster", "Roster"), ("/forms", "Forms")]),
    ("Add", &[("/", "")]),
    ("Review", &[("/queue", "By return"), ("/questions", "By question"), ("/links", "Whose form")]),
    ("People", &[("/people", "Answers"), ("/changes", "Changes")]),
    ("Gaps", &[("/gaps", "")]),
    ("Find", &[("/find", "")]),
    ("Publish", &[("/publish", "For the public"), ("/export", "Export everything")]),
    ("Documents", &[("/records", "")]),
    ("Ask", &[("/ask", "")]),
    ("Accuracy", &[("/evaluations", "")]),
];

/// A whole page. `here` is the path of its entry in the menu.
pub(super) fn frame(user: Option<&User>, here: &str, title: &str, content: Markup) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · affiant" }
                link rel="icon" href="/assets/icon.svg";
                @for sheet in ["app", "controls", "results", "setup"] {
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
                            @for (name, pages) in MENU { a href=(pages[0].0) aria-current=[pages.iter().any(|it| it.0 == here).then_some("page")] { (name) } }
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
pub(super) fn page(user: &User, here: &str, title: &str, lead: &str, content: Markup) -> Page {
    let tabs = MENU.iter().find(|(_, pages)| pages.len() > 1 && pages.iter().any(|it| it.0 == here));
    frame(
        Some(user),
        here,
        title,
        html! {
            div.page {
                @if let Some((entry, pages)) = tabs {
                    nav.tabs.above aria-label=(entry) { @for (path, name) in *pages { a href=(path) aria-current=[(*path == here).then_some("page")] { (name) } } }
                }
                h1 { bdi { (title) } } p.lead { (lead) } (content)
            }
        },
    )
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
            div.page { h1 { (title) } p.lead { (parts::message(&refusal.message)) "." } a.button href="/" { "Go to the start" } }
        },
    )
}
