//! What became of an upload's files.

use affiant_register::words::counted;
use affiant_register::{Entry, FileResult, Kind, Page as Listing, Paging, Upload, UploadState};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::refusal::{Path, Query, Result};
use crate::running::State;
use crate::user::User;

fn line(file: &FileResult, part: Option<&String>, result: Markup) -> Markup {
    html! { tr { th scope="row" { span.file { bdi { (file.name) } @if let Some(part) = part { " › " bdi { (part) } } } } td { (result) } } }
}

fn gave(it: &Entry) -> Markup {
    html! { @match &it.summary.error {
        Some(error) if it.kind == Kind::Failure => {
            span.status.flagged { "not read" } " " (parts::message(error.message())) ". " a href={ "/records/" (it.id) } { "Open it" }
        }
        _ => { span.status.reviewed { "added" } " " (parts::link(it)) }
    } }
}

/// A line for each file, and for each of up to `most` parts of one.
fn files(upload: i64, files: &[FileResult], most: usize) -> Markup {
    parts::table(
        &format!("Files of upload {upload}"),
        &["File", "Result"],
        html! { @for file in files {
            @for it in file.records.iter().take(most) { (line(file, it.summary.part.as_ref(), gave(it))) }
            @for it in file.duplicates.iter().take(most) {
                (line(file, it.part.as_ref(), html! { span.status { "there already" } " The same as " (parts::link(&it.of)) ", from " (parts::source(&it.of)) }))
            }
            @let more = file.more + file.records.len().saturating_sub(most) + file.duplicates.len().saturating_sub(most);
            @if more > 0 { (line(file, None, html! { "And " (counted(more, "more part", "more parts")) })) }
            @if file.records.is_empty() && file.duplicates.is_empty() {
                (line(file, None, html! { span.status { @if file.state == "waiting" { "waiting" } @else { "no longer in the register" } } }))
            }
        } },
    )
}

fn is_busy(it: &Upload) -> bool {
    it.waiting > 0 || it.state == UploadState::Closed
}

fn progress(it: &Upload) -> Markup {
    let (read, is_done) = (it.added + it.duplicate + it.failed, it.state == UploadState::Done);
    let counts = [
        (it.added, "added"),
        (it.duplicate, "there already"),
        (it.failed, "not wholly read"),
        (it.waiting, "waiting"),
    ];
    let counts: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|(count, what)| counted(count, what, what)).collect();
    html! {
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
        @if is_done && !it.forms.known.is_empty() { p.facts { a href="/forms" { "Check the questions that were found" } } }
    }
}

/// An upload in short, with its first files.
pub(super) fn card(it: &Upload, first: &Listing<FileResult>) -> Markup {
    const PARTS: usize = 20;
    html! {
        article.card.upload data-busy[is_busy(it)] {
            h3 { (counted(first.total, "file", "files")) span.facts { " from " (it.by) ", " (parts::time(&it.at)) } }
            (progress(it))
            @if !first.items.is_empty() { (files(it.id, &first.items, PARTS)) }
            @if first.total > first.items.len() || first.items.iter().any(|it| it.records.len().max(it.duplicates.len()) > PARTS) {
                a href={ "/uploads/" (it.id) } { "The result of every file" }
            }
        }
    }
}

pub(super) async fn upload(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Path(id): Path<i64>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (it, all) = (app.register.upload(id).await?, app.register.upload_files(id, paging).await?);
    Ok(page(
        &user,
        "/",
        &format!("Upload {id}"),
        &format!("{} from {}.", counted(all.total, "file", "files"), it.by),
        html! {
            div #files data-poll[is_busy(&it)] { (progress(&it)) (files(id, &all.items, usize::MAX)) (parts::pager(&uri, "files", "", &all)) }
        },
    ))
}
