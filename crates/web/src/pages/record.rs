//! The review page: the documents on one side, and what was read from them on the other.

use affiant_register::words::counted;
use affiant_register::{Document, Entry, Kind, LinkedBy, Record, Relation, Role, Standing, View, flat, word};
use axum::Extension;
use axum::http::HeaderMap;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::ask::Asked;
use super::frame::{Page, frame};
use super::{editor, items, parts, upkeep};
use crate::refusal::{Path, Query, Result};
use crate::running::State;
use crate::user::User;

/// A button that sends a review which needs nothing typed.
fn sends(request: Value, words: &str) -> Markup {
    html! { button type="button" data-do="send" data-request=(request) { (words) } }
}

fn name(document: &Document) -> &str {
    document.part.as_ref().unwrap_or(&document.name).rsplit(['/', '\\']).next().unwrap_or("")
}

fn viewer(view: &View) -> Markup {
    let listed = if let Record::Pack(pack) = &view.record { &pack.documents[..] } else { &[] };
    let kind = |it: &Document| {
        let listed = listed.iter().find(|listed| listed.file == it.name && listed.part == it.part);
        listed
            .map(|it| it.kind.as_str())
            .or((it.role == Relation::Attachment).then_some("attachment"))
            .map(parts::heading)
    };
    html! {
        section.viewer aria-label="Documents" {
            div.toolbar {
                div.jump { @for (at, it) in view.documents.iter().enumerate() {
                    button type="button" data-do="jump" data-document=(at) { bdi { (kind(it).unwrap_or(name(it).to_owned())) } }
                } }
                div.zoom role="group" aria-label="Zoom" {
                    button type="button" data-do="out" aria-label="Zoom out" { "−" }
                    button #zoom type="button" data-do="fit" title="Fit the width" { "100%" }
                    button type="button" data-do="in" aria-label="Zoom in" { "+" }
                }
            }
            div #sheets tabindex="0" role="group" aria-label="Pages" {
                @for (at, it) in view.documents.iter().enumerate() {
                    @let url = format!("/api/v1/records/{}/documents/{at}", view.entry.id);
                    div.document data-url=(url) data-name=(it.name) data-part=[&it.part] {
                        p.caption { bdi { (name(it)) } a href={ (url) "/original" } { "Download" span.unseen { " " (name(it)) } } }
                    }
                }
            }
        }
    }
}

/// Questions of whose form it is, and of which form is current.
fn relations(view: &View, may_review: bool) -> Markup {
    let entry = &view.entry;
    let rivals = view.others.iter().filter(|it| {
        it.period == entry.period && it.superseded_by.is_none() && entry.superseded_by.is_none()
    });
    let offer = |words: Markup, buttons: Markup| html! { div.notice { p { (words) } @if may_review { div.actions { (buttons) } } } };
    html! {
        @if let Some(by) = entry.superseded_by {
            (offer(html! { "A " a href={ "/records/" (by) } { "later form" } " supersedes this one." }, sends(json!({"action": "supersede"}), "Keep this one current too")))
        }
        @for other in rivals {
            (offer(
                html! { "This person has " a href={ "/records/" (other.id) } { "another form" } " for the period" @if let Some(day) = &other.dated { ", signed " (day) } "." },
                sends(json!({"action": "supersede", "by": other.id}), "It supersedes this one"),
            ))
        }
        @for it in &view.namesakes {
            (offer(
                html! { "A " a href={ "/records/" (it.latest.id) } { "form for " (it.latest.period.as_deref().unwrap_or("")) } " has the same name. Is it the same person?" },
                html! {
                    (sends(json!({"action": "link", "person": it.person, "roster_id": entry.roster_id}), "Same person"))
                    (sends(json!({"action": "distinguish", "person": it.person}), "Someone else"))
                },
            ))
        }
        @for it in &view.in_roster {
            (offer(
                html! { "The roster has " (parts::member(it)) ". Is this their form?" },
                sends(json!({"action": "link", "roster_id": it.key}), "It is theirs"),
            ))
        }
    }
}

/// Which form a declaration was read against, and how that was known.
fn form(entry: &Entry) -> Markup {
    html! {
        @if let Some(form) = &entry.summary.form {
            p #form .facts {
                "Form" @if let Some(title) = &form.title { " " q { bdi { (title) } } } ": "
                @if form.questions > 0 { (counted(form.questions, "question", "questions")) ", " }
                @if form.is_known(entry.summary.part.as_deref()) { a href={ "/forms/" (form.id) } { (form.origin()) } } @else { "read from this file alone" }
            }
        }
    }
}

fn log(view: &View, may_review: bool) -> Markup {
    let said = |value: &str| html! { @if value.is_empty() { "nothing" } @else { q { bdi { (value) } } } };
    html! {
        details #log {
            summary { (counted(view.reviews.len(), "review", "reviews")) }
            ol.log reversed {
                @for (it, told) in view.reviews.iter().zip(&view.log).rev() {
                    li.removed[it.standing == Standing::Undone] {
                        strong { bdi { (told.what) } }
                        @if it.standing != Standing::Stands { " " span.status { (word(it.standing)) } }
                        @for value in &told.values { div { (value.field) ": from " (said(&value.old)) " to " (said(&value.new)) } }
                        @if !it.change.evidence.is_empty() { div { "Place: " (said(&flat::quotes(&it.change.evidence))) } }
                        @if let Some(source) = &it.change.source { div { "Source: " (source) } }
                        div.facts { (it.by) ", " (parts::time(&it.at)) @if let Some(note) = &it.change.note { ": " q { (note) } } }
                        @if may_review && it.can_be_undone() { (sends(json!({"action": "undo", "review": it.id}), "Undo")) }
                    }
                }
            }
        }
    }
}

fn notices(view: &View) -> Markup {
    html! {
        @for (it, told) in view.reviews.iter().zip(&view.log).filter(|it| it.0.standing == Standing::Reopened) {
            p.notice {
                strong { "Reopened. " } "The reading changed after this review by " (it.by) ": " bdi { (told.what) }
                @for value in &told.values { "; " (value.field.to_lowercase()) " to " q { (value.new) } } ". Look at it again."
            }
        }
        @for warning in &view.warnings {
            div.notice data-evidence=(parts::data(warning.evidence())) {
                (parts::message(warning.message()))
                @if !warning.evidence().is_empty() { " " button.link type="button" data-do="show" { "Show" } }
            }
        }
        @if let Some(error) = &view.entry.summary.error {
            p.notice { strong { "Not read. " } (parts::message(error.message())) }
        }
    }
}

/// Whom the roster has it for, and on what ground.
fn linked(view: &View, may_review: bool) -> Markup {
    let is_by_default = matches!(view.entry.linked_by, Some(LinkedBy::Name | LinkedBy::Email));
    html! {
        @if let Some((member, by)) = view.member.as_ref().zip(view.entry.linked_by) {
            p #linked .facts {
                "Linked " (by.words()) " to " (parts::member(member)) " in the roster. "
                @if may_review && is_by_default { button.link type="button" data-do="send" data-request=(json!({"action": "link"})) { "Not theirs" } }
            }
        }
    }
}

pub(super) async fn record(
    app: State,
    user: Extension<User>,
    headers: HeaderMap,
    Path(id): Path<i64>,
    Query(asked): Query<Asked>,
) -> Result<Page> {
    let view = app.register.record(id).await?;
    let (entry, has_items) = (&view.entry, !view.items.is_empty());
    let may_review = user.is(Role::Reviewer) && has_items;
    let forms = if entry.kind == Kind::Failure { app.register.remembered().await? } else { Vec::new() };
    let (periods, has_roster) = (
        app.register.periods().await?,
        app.register.roster(None, affiant_register::Paging::first(0)).await?.total > 0,
    );
    let asking = if entry.kind == Kind::Filing {
        asked.form(&app, &headers, Some(id), html! {}).await?
    } else {
        html! {}
    };
    Ok(frame(
        Some(&user),
        if has_items { "/queue" } else { "/records" },
        &entry.title,
        html! {
            div.review data-record=(id) {
                (viewer(&view))
                section.side aria-label="What was read" {
                    div #panel data-version=(view.version) {
                        header {
                            h1 { bdi { (entry.title) } }
                            p.facts {
                                @if has_items { (parts::status(entry)) " " span role="status" { (entry.summary.reviewed) " of " (entry.summary.items) " reviewed" } " · " }
                                @if let Some(period) = &entry.period { (period) " · " }
                                @if let Some(person) = entry.person { a href={ "/people/" (person) } { (counted(view.others.len() + 1, "form", "forms")) " of this person" } " · " }
                                (parts::source(entry))
                            }
                            (form(entry)) (linked(&view, may_review))
                        }
                        (relations(&view, may_review)) (notices(&view))
                        @if entry.kind == Kind::Failure && user.is(Role::Reviewer) { (upkeep::typing(&view, &forms)) }
                        (asking) (items::items(&view, may_review))
                        @if may_review {
                            @if entry.kind == Kind::Declaration || !view.member_fields.is_empty() {
                                div #missed { button type="button" data-do="add" { "Add what was missed" kbd aria-hidden="true" { "M" } } }
                            }
                            (editor::editor(&view))
                        }
                        (items::past(&view))
                        @if may_review && entry.kind == Kind::Declaration { (upkeep::placing(&view, &periods, has_roster)) }
                        @if !view.reviews.is_empty() { (log(&view, may_review)) }
                    }
                    (upkeep::upkeep(&app.settings, &user, &view))
                    @if has_items {
                        div.finish.actions {
                            @if may_review { button.primary type="button" data-do="finish" { "Verify the rest" kbd aria-hidden="true" { "A" } } }
                            a #next .button href={ "/queue/next?after=" (id) "&doubt=" (entry.doubt) } { "Next" kbd aria-hidden="true" { "N" } }
                            button type="button" data-do="keys" { "Keys" kbd aria-hidden="true" { "?" } }
                        }
                    }
                }
            }
            (editor::dialogs())
            script type="module" src="/assets/review.js" {}
        },
    ))
}
