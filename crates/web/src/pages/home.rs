//! The pages by which documents come in and records go out.

use affiant_register::words::counted;
use affiant_register::{Overview, Paging, Role};
use axum::Extension;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::{parts, uploads};
use crate::app::Settings;
use crate::refusal::Result;
use crate::running::State;
use crate::user::User;

/// How many files are shown of the latest upload, and of each before it.
const FILES_SHOWN: [u32; 2] = [20, 3];

/// Where files are dropped. With `to`, they join that record.
pub(super) fn uploader(settings: &Settings, to: Option<i64>, content: Markup) -> Markup {
    html! {
        form #upload data-to=[to] data-limit=(settings.largest_upload) {
            (content)
            div #sending hidden { label { span {} progress value="0" {} } }
            ul #refused .problems aria-live="assertive" {}
        }
        script type="module" src="/assets/upload.js" {}
    }
}

fn figures(all: &Overview) -> Markup {
    let cards = [
        ("/people", all.declarations, "declaration", "declarations"),
        ("/queue", all.to_review, "to review", "to review"),
        ("/gaps", all.with_gaps, "with a section unanswered", "with a section unanswered"),
        ("/records?kind=pack", all.packs, "pack", "packs"),
        ("/records?kind=filing", all.filings, "filing", "filings"),
        ("/records?kind=failure", all.failures, "file not read", "files not read"),
    ];
    html! {
        div.figures {
            @for (path, count, one, many) in cards {
                a.card href=(path) { strong { (counted(count, "", "")) } (if count == 1 { one } else { many }) }
            }
        }
    }
}

pub(super) async fn home(app: State, user: Extension<User>) -> Result<Page> {
    let (all, uploads) = (app.register.overview().await?, app.register.uploads(Paging::first(5)).await?);
    let (periods, mut cards) = (app.register.periods().await?, Vec::new());
    for (at, it) in uploads.items.iter().enumerate() {
        cards.push(uploads::card(
            it,
            &app.register.upload_files(it.id, Paging::first(FILES_SHOWN[at.min(1)])).await?,
        ));
    }
    let dropping = html! {
        div.drop {
            p { strong { "Drop files or folders here" } }
            p.facts { "PDF, Word, Excel, e-mail, pictures, text and ZIP files, up to " (app.settings.largest_upload >> 20) " MiB each" }
            div.actions {
                label.button.primary { "Choose files" input.unseen type="file" multiple; }
                label.button { "Choose a folder" input.unseen type="file" webkitdirectory; }
                button #examples type="button" { "Load the examples" }
            }
        }
        div.fields {
            label { "They are"
                select name="kind" {
                    option value="" { "Recognised one by one" }
                    option value="declaration" { "Declarations" }
                    option value="pack" { "Documents of packs" }
                    option value="filing" { "10-K filings" }
                }
            }
            label { "Round or period" input name="period" list="periods" placeholder="As each form's date says" maxlength="40" autocomplete="off"; }
            datalist #periods { @for it in periods.iter().rev().filter(|it| it.name != "undated") { option value=(it.name) {} } }
            (parts::date_order())
            (parts::readers(&app.settings))
            label.button { "Give a blank form" input #blank .unseen type="file"; }
        }
        p #blanks .facts role="status" { "A form is learned from three returns on it. With its blank, the first is read as well as the rest." }
        @if let Some(model) = &app.settings.model { p.facts { "With a model reader, the documents' text is sent to " (model) "." } }
    };
    Ok(page(
        &user,
        "/",
        "Add documents",
        "Declarations of interests, insurance packs and 10-K filings are stored with every value's place.",
        html! {
            @if user.is(Role::Reviewer) { (uploader(&app.settings, None, dropping)) }
            @else { (parts::empty("Your account can look, search and export. A reviewer can add documents.")) }
            div #live {
                @if let Some(latest) = cards.first() { h2 { "Latest upload" } (latest) }
                h2 { "In the register" }
                (figures(&all))
                @if cards.len() > 1 { h2 { "Earlier uploads" } @for it in &cards[1..] { (it) } }
            }
        },
    ))
}

pub(super) async fn export(app: State, user: Extension<User>) -> Result<Page> {
    let periods = app.register.periods().await?;
    let choices = |formats: &[(&str, &str, &str)]| {
        html! {
            div.figures { @for (format, name, about) in formats { button.card.choice name="format" value=(format) { strong { (name) } (about) } } }
        }
    };
    Ok(page(
        &user,
        "/export",
        "Export",
        "These files hold all that was read, and are not for the public. Corrections are marked, and an unanswered section is a row of its own.",
        html! {
            form action="/api/v1/export" {
                h2 { "Declarations" }
                div.fields {
                    (parts::periods(&periods, None, true))
                    label.tick { input type="checkbox" name="current" value="true"; "Leave out superseded forms" }
                    input type="hidden" name="bom" value="true";
                }
                (choices(&[
                    ("xlsx", "Excel", "Rows, gaps, sources and reviews"),
                    ("csv", "CSV", "One line a row"),
                    ("jsonl", "JSON Lines", "With all evidence"),
                    ("datapackage", "Data package", "Frictionless, with types"),
                    ("ftm", "FollowTheMoney", "Entities, as for Aleph"),
                ]))
            }
            form action="/api/v1/export" {
                h2 { "Packs" }
                input type="hidden" name="kind" value="pack";
                input type="hidden" name="bom" value="true";
                (choices(&[("xlsx", "Excel", "Fields, sources and reviews"), ("csv", "CSV", "One line a field"), ("jsonl", "JSON Lines", "With all evidence")]))
            }
            form action="/api/v1/export" {
                h2 { "Reviews" }
                input type="hidden" name="bom" value="true";
                (choices(&[("reviews", "Review log", "Who did what, and when")]))
            }
        },
    ))
}
