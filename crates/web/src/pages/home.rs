//! The pages by which documents come in and records go out.

use affiant_register::words::counted;
use affiant_register::{Overview, Paging, Role, Upload, UploadState};
use axum::Extension;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::app::Settings;
use crate::refusal::Result;
use crate::running::State;
use crate::user::User;

const RECORDS_SHOWN: usize = 12;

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

fn upload(it: &Upload) -> Markup {
    let (read, is_done) = (it.added + it.duplicate + it.failed, it.state == UploadState::Done);
    let counts = [
        (it.added, "added"),
        (it.duplicate, "there already"),
        (it.failed, "not read"),
        (it.waiting, "waiting"),
    ];
    let counts: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|(count, what)| counted(count, what, what)).collect();
    html! {
        article.card.upload data-busy[it.waiting > 0 || it.state == UploadState::Closed] {
            h3 { (counted(read + it.waiting, "file", "files")) span.facts { " from " (it.by) ", " (parts::time(&it.at)) } }
            @if !is_done { progress value=(read) max=((read + it.waiting).max(1)) aria-label="Files read" {} }
            p role="status" {
                @match it.state {
                    UploadState::Done => "Done",
                    UploadState::Open if it.waiting == 0 || read == 0 => "Waiting for more files",
                    _ => "Reading",
                }
                @if !counts.is_empty() { ": " (counts.join(", ")) } "."
            }
            @if is_done { @for line in it.forms.lines() { p.facts { bdi { (line) } } } }
            @if !it.records.is_empty() {
                ul.inline {
                    @for entry in it.records.iter().take(RECORDS_SHOWN) { li { (parts::link(entry)) } }
                    @if it.records.len() > RECORDS_SHOWN { li { a href="/records" { "and more" } } }
                }
            }
            @if !it.failures.is_empty() { (parts::failures(&it.failures)) }
            @if it.failed as usize > it.failures.len() && is_done { a href="/records?kind=failure" { "All files that could not be read" } }
        }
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
            label { "Period" input name="period" placeholder="As each form says" maxlength="40"; }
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
                h2 { "In the register" }
                (figures(&all))
                @if !uploads.items.is_empty() { h2 { "Latest uploads" } @for it in &uploads.items { (upload(it)) } }
            }
        },
    ))
}

pub(super) async fn export(app: State, user: Extension<User>) -> Result<Page> {
    let all = app.register.overview().await?;
    let choices = |formats: &[(&str, &str, &str)]| {
        html! {
            div.figures { @for (format, name, about) in formats { button.card.choice name="format" value=(format) { strong { (name) } (about) } } }
        }
    };
    Ok(page(
        &user,
        "/export",
        "Export",
        "Corrections are applied and marked as corrections. An unanswered section is a row of its own.",
        html! {
            form action="/api/v1/export" {
                h2 { "Declarations" }
                div.fields {
                    (parts::periods(&all.periods, None))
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
