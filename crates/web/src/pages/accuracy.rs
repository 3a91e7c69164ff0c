//! How often the reader was right: by reviews, and against a key.

use affiant_register::words::counted;
use affiant_register::{Checked, Paging, blocking};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::api::InPeriod;
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

fn percent(share: Option<f64>) -> String {
    share.map_or(String::new(), |it| format!("{:.1}%", it * 100.0))
}

fn checked(by: &str, all: &[Checked], with_missed: bool) -> Markup {
    let headings = [by, "Confirmed", "Corrected", "Rows reviewed", "Missed"];
    parts::table(
        by,
        &headings[..4 + usize::from(with_missed)],
        html! { @for it in all {
            tr {
                th scope="row" { bdi { (parts::capital(&it.name)) } }
                td.number { (percent(it.share())) }
                td.number { (percent(it.share().map(|it| 1.0 - it))) }
                td.number { (counted(it.confirmed + it.corrected, "", "")) }
                @if with_missed { td.number { (counted(it.missed, "", "")) } }
            }
        } },
    )
}

pub(super) async fn accuracy(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(InPeriod { period }): Query<InPeriod>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (found, periods) = (app.register.accuracy(period.as_deref()).await?, app.register.periods().await?);
    let runs = paging
        .of(blocking(move || if app.register.is_limited() { Vec::new() } else { app.library.evaluations() })
            .await?);
    let lead = "What reviewers made of the rows that affiant read. A change that rests on a stated source, such as a later e-mail, is not counted.";
    Ok(page(
        &user,
        "/evaluations",
        "Accuracy",
        lead,
        html! {
            form.fields role="search" { (parts::periods(&periods, period.as_deref(), true)) button { "Show" } }
            @if found.by_form.is_empty() { (parts::empty("No row has been reviewed yet.")) } @else {
                p { strong { (percent(found.all.share())) } " of " (counted(found.all.confirmed + found.all.corrected, "reviewed row", "reviewed rows")) " were confirmed as they were read." }
                div.columns {
                    section { h2 { "By form" } (checked("Form", &found.by_form, true)) }
                    section { h2 { "By the reader's confidence" } (checked("Confidence", &found.by_confidence, false)) }
                }
                h2 { "Golden set" }
                p.facts { "The wholly reviewed returns, with their right rows as a key to test any reader against. It holds the originals, so share it only as you would share them." }
                a.button href=(parts::url("/api/v1/export", &[("format", "golden"), ("period", period.as_deref().unwrap_or(""))])) { "Download the golden set" }
            }
            @if runs.total > 0 {
                h2 { "Against a key" }
                (parts::table("Runs", &["Report", "Documents", "Reader", "All rows right", "False nils"], html! { @for it in &runs.items {
                    tr {
                        th scope="row" { a href={ "/api/v1/evaluations/" (it.id) "/report" } { (parts::time(&it.started)) } }
                        td { (it.set) } td { (it.reader) } td.number { (percent(it.row_exact)) } td.number { (it.false_nil) }
                    }
                } }))
                (parts::pager(&uri, "runs", "", &runs))
            }
        },
    ))
}
