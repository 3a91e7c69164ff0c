//! Review by question: everyone's answers to one question in a list.

use affiant_register::words::counted;
use affiant_register::{Answer, Paging, Role};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};
use serde_json::json;

use super::frame::{Page, page};
use super::{items, parts};
use crate::api::InPeriod;
use crate::refusal::{Path, Query, Result};
use crate::running::State;
use crate::user::User;

pub(super) async fn questions(
    app: State,
    user: Extension<User>,
    Query(InPeriod { period }): Query<InPeriod>,
) -> Result<Page> {
    let (all, periods) = (app.register.questions(period.as_deref()).await?, app.register.periods().await?);
    let lead =
        "Check everyone's answers to one question together. Identical answers are confirmed with one click.";
    Ok(page(
        &user,
        "/questions",
        "Review by question",
        lead,
        html! {
            form.fields role="search" { (parts::periods(&periods, period.as_deref(), true)) button { "Show" } }
            @if all.is_empty() { (parts::empty("There are no answers yet.")) } @else {
                (parts::table("Questions", &["Question", "Answers", "To review"], html! { @for it in all.iter().take(Paging::MOST as usize) {
                    tr {
                        th scope="row" { a href=(parts::url(&format!("/questions/{}", it.section), &[("period", period.as_deref().unwrap_or(""))])) { bdi { (it.heading) } } }
                        td { (parts::answers(it)) }
                        td.number { (counted(it.to_review, "", "")) " of " (counted(it.answers(), "", "")) }
                    }
                } }))
            }
        },
    ))
}

fn answer(section: &str, period: Option<&str>, it: &Answer, may_review: bool) -> Markup {
    let place = |id: i64| format!("/records/{id}#{section}");
    html! {
        tr {
            td { @for row in &it.rows {
                div.said {
                    (parts::row(row)) (items::answer(row))
                    @for (heading, text) in &row.details { div.facts { (heading) ": " (text) } }
                    @for doubt in row.doubts.iter().filter(|_| it.to_review > 0) { div.doubt { "Doubt: " (doubt) } }
                }
            } }
            td { ul.inline.tight {
                @for entry in &it.declarations { li { a href=(place(entry.id)) { bdi { (entry.title) } } } }
                @if it.returns as usize > it.declarations.len() { li.facts { "and " (counted(it.returns as usize - it.declarations.len(), "more", "more")) } }
            } }
            td { @if it.to_review == 0 { span.status.reviewed { "reviewed" } } @else if may_review {
                div.actions.unwrapped {
                    form data-api={ "POST /api/v1/questions/" (section) "/confirmations" } data-with=(json!({"same": it.same, "period": period})) data-refresh="#answers" {
                        button.primary { "Confirm" @if it.to_review > 1 { " all " (counted(it.to_review, "", "")) } }
                    }
                    @if let Some(first) = it.declarations.first() { a.button href=(place(first.id)) { "Correct" } }
                }
            } @else { span.status { "to review" } } }
        }
    }
}

pub(super) async fn question(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Path(section): Path<String>,
    Query(InPeriod { period }): Query<InPeriod>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let answers = app.register.answers(&section, period.as_deref(), paging).await?;
    let first = answers.items.iter().flat_map(|it| &it.declarations).next();
    let lead = format!(
        "{}. Click a name to see the answer on its page.",
        counted(answers.total, "different answer", "different answers")
    );
    Ok(page(
        &user,
        "/questions",
        &first.map_or(parts::heading(&section), |it| it.heading(&section)),
        &lead,
        html! {
            div #answers {
                (parts::table("Answers", &["What was read", "Who gave it", "Review"], html! {
                    @for it in &answers.items { (answer(&section, period.as_deref(), it, user.is(Role::Reviewer))) }
                }))
                (parts::pager(&uri, "answers", "", &answers))
            }
        },
    ))
}
