//! The forms that a register knows, and the page on which one is put right by clicking its lines.

use affiant_declarations::{FormLine, Purpose};
use affiant_register::words::{self, counted};
use affiant_register::{FormFacts, FormView, Question, Role, flat};
use axum::Extension;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::frame::{Page, page};
use super::parts;
use crate::refusal::{Path, Query, Result};
use crate::running::State;
use crate::user::User;

#[derive(Deserialize)]
pub(super) struct Chosen {
    line: Option<usize>,
}

fn title(form: &FormFacts) -> String {
    form.title.clone().unwrap_or_else(|| format!("Form {}", form.id))
}

pub(super) async fn forms(app: State, user: Extension<User>) -> Result<Page> {
    let (remembered, sheets) = (app.register.remembered().await?, app.register.sheet_forms().await?);
    let all: Vec<(&FormFacts, i64)> = remembered
        .iter()
        .map(|it| (&it.form.facts, it.returns))
        .chain(sheets.iter().map(|it| (&it.form, it.returns as i64)))
        .collect();
    let lead = "A form is known from its blank, or is learned from three returns on it. Open one to check its questions.";
    Ok(page(
        &user,
        "/forms",
        "Forms",
        lead,
        html! {
            @if user.is(Role::Reviewer) {
                form.actions data-api="POST /api/v1/forms" data-then="/forms/{id}" data-on-choice {
                    label.button.primary { "Give a blank form" input.unseen type="file"; }
                }
            }
            @if all.is_empty() { (parts::empty("No form is known yet.")) } @else {
                (parts::table("Forms", &["Title", "Known", "Questions", "Returns"], html! { @for (form, returns) in all {
                    tr {
                        th scope="row" { a href={ "/forms/" (form.id) } { bdi { (title(form)) } } }
                        td { (parts::capital(form.origin())) } td.number { (form.questions) } td.number { (counted(returns, "", "")) }
                    }
                } }))
            }
        },
    ))
}

fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Guidance => "Guidance",
        Purpose::Question => "A question",
        Purpose::Continuation => "Part of an earlier question",
        Purpose::Part => "The heading of a part",
        Purpose::Particular => "A fact about the declarant",
        Purpose::Column => "A column of answers",
        Purpose::Label => "A place for an answer",
        Purpose::Choice => "An option to tick",
        Purpose::Office => "Not about interests",
        Purpose::Margin => "A header or footer",
    }
}

fn line(it: &FormLine, chosen: Option<usize>) -> Markup {
    let is_renamed =
        it.purpose == Purpose::Question && it.heading.as_ref().is_some_and(|own| !it.text.contains(own));
    html! {
        a id={ "line" (it.line) } class={ "line " (words::word(it.purpose)) } href={ "?line=" (it.line) "#line" (it.line) }
            aria-current=[(chosen == Some(it.line)).then_some("true")] {
            bdi { (it.text) }
            @if is_renamed || it.purpose == Purpose::Continuation {
                " " span.chip.named { @if is_renamed { "Named" } @else { "Part of" } " “" (it.heading.as_deref().unwrap_or("")) "”" }
            }
            @if let Some(holder) = it.holder { " " span.chip.nil { "Holder: " (words::holder(holder)) } }
            @if matches!(it.purpose, Purpose::Column | Purpose::Label | Purpose::Particular) { span.area {} }
        }
    }
}

/// The form as paper, with each question in a box and a dashed place for each answer.
fn paper(view: &FormView, counts: &[Question], chosen: Option<usize>) -> Markup {
    let is_one_box = |a: &FormLine, b: &FormLine| {
        a.section == b.section && !matches!(b.purpose, Purpose::Question | Purpose::Continuation)
    };
    let is_one_row = |a: &FormLine, b: &FormLine| {
        a.purpose == b.purpose && matches!(a.purpose, Purpose::Column | Purpose::Choice)
    };
    let body: Vec<FormLine> = view.lines.iter().filter(|it| it.purpose != Purpose::Margin).cloned().collect();
    html! {
        div.paper { @for part in body.chunk_by(is_one_box) {
            div.asks[part[0].section.is_some()] {
                @for row in part.chunk_by(is_one_row) { div.row { @for it in row { (line(it, chosen)) } } }
                @if part[0].section.is_some() && !part.iter().any(|it| matches!(it.purpose, Purpose::Column | Purpose::Label | Purpose::Office)) { span.area {} }
                @if let Some(it) = counts.iter().find(|it| part[0].purpose == Purpose::Question && part[0].section.as_ref() == Some(&it.section)) {
                    p { a.plain href={ "/questions/" (it.section) } { (parts::answers(it)) } }
                }
            }
        } }
    }
}

/// What can be done to one line.
fn tools(view: &FormView, it: &FormLine) -> Markup {
    let edit = |action: &str, button: &str, fields: Markup| {
        html! {
            form.actions.level data-api={ "POST /api/v1/forms/" (view.form.id) "/edits" } data-then={ "/forms/{id}?line=" (it.line) "#line" (it.line) }
                data-with=(json!({"action": action, "line": it.line, "seen": view.version})) { (fields) button { (button) } }
        }
    };
    let above: Vec<&FormLine> =
        view.lines.iter().filter(|own| own.line < it.line && own.purpose == Purpose::Question).collect();
    let is_question = it.purpose == Purpose::Question;
    let (holder, kind) = (it.holder.map(|it| it.as_str()), it.interest_type.map(|it| it.as_str()));
    html! {
        h2 { (purpose(it.purpose)) }
        p.facts { q { bdi { (it.text.chars().take(200).collect::<String>()) } } }
        @if is_question {
            (edit("rename", "Rename", html! { label.wide { "Name" input name="name" value=[&it.heading] required; } }))
            (edit("type", "Set the type", parts::choice("It asks about", "interest_type", parts::types(), kind)))
        }
        @if is_question || matches!(it.purpose, Purpose::Column | Purpose::Label) {
            (edit("holder", "Set the holder", parts::choice("Whose interests", "holder", parts::holders(), holder)))
        }
        @if is_question && !above.is_empty() {
            (edit("merge", "Merge", html! { label.wide { "It is part of" select name="into" {
                @for own in above.iter().rev() { option value=[&own.section] { (flat::joined(&own.heading, "")) } }
            } } }))
        }
        (edit("split", if is_question { "Split" } else { "Start a question here" }, html! {
            label.wide { "A new question starts at the words" input name="from" required[is_question] placeholder=[(!is_question).then_some("The whole line")]; }
        }))
        div.actions {
            @if it.purpose != Purpose::Guidance { (edit("guidance", "Mark as guidance", html! {})) }
            @if is_question { (edit("ignore", "Not about interests", html! {})) }
        }
    }
}

pub(super) async fn form(
    app: State,
    user: Extension<User>,
    Path(id): Path<String>,
    Query(chosen): Query<Chosen>,
) -> Result<Page> {
    let (view, may_edit) =
        (app.register.form(&app.engine, &id).await?, user.is(Role::Reviewer) && !app.register.is_limited());
    let counts = app.register.questions(None).await?;
    let own = view.lines.iter().find(|it| Some(it.line) >= chosen.line).filter(|_| chosen.line.is_some());
    let lead = format!("{}, {}.", counted(view.form.questions, "question", "questions"), view.form.origin());
    Ok(page(
        &user,
        "/forms",
        &title(&view.form),
        &lead,
        html! {
            div.form {
                div #paper data-poll[view.waiting > 0] {
                    p.facts role="status" {
                        @if view.waiting > 0 { "Reading again: " (counted(view.waiting, "return is", "returns are")) " left." }
                        @else { (counted(view.returns, "return is", "returns are")) " read against it." }
                    }
                    (paper(&view, &counts, own.map(|it| it.line)))
                }
                section.card.tools aria-label="Change the form" {
                    @match own.filter(|_| may_edit) {
                        Some(it) => (tools(&view, it)),
                        None if may_edit => p { "Click a line to rename it, merge or split it, mark it as guidance, or give it a holder." },
                        None => p { "A reviewer can change the form." },
                    }
                    p.facts { "Each change reads all the form's returns again. Reviews are kept." }
                    div.actions {
                        @if may_edit && view.edits > 0 {
                            form data-api={ "DELETE /api/v1/forms/" (id) "/edits" } data-then="/forms/{id}" { button { "Undo the last change" } }
                        }
                        @if user.is(Role::Admin) {
                            form data-api={ "DELETE /api/v1/forms/" (id) } data-then="/forms" data-confirm="Forget this form? Its returns keep their readings." {
                                button.danger { "Forget the form" }
                            }
                        }
                    }
                }
            }
        },
    ))
}
