//! Who left what unanswered, and from whom no form came.

use affiant_register::words::{counted, waiting};
use affiant_register::{Entry, Gaps};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::api::Which;
use crate::refusal::{Pages, Query, Result};
use crate::running::State;
use crate::user::User;

pub(super) const REASONS: [&str; 8] =
    ["blank", "missing", "refused", "deferred", "redacted", "unreadable", "not_required", "family_only"];

/// Declarations, each with the holes that `is_wanted` picks by section, by reason, and by whether they are unanswered.
pub(super) fn holes(name: &str, entries: &[Entry], is_wanted: impl Fn(&str, &str, bool) -> bool) -> Markup {
    parts::table(
        name,
        &["Declarant", "Period", "Sections"],
        html! { @for entry in entries {
            tr {
                th scope="row" { (parts::link(entry)) }
                td { (entry.period.as_deref().unwrap_or("")) }
                td {
                    @for cell in &entry.summary.cells {
                        @for code in cell.unanswered.iter().filter(|it| is_wanted(&cell.section, it, true)) {
                            div.hole { (parts::short(&entry.heading(&cell.section))) " " (parts::unanswered(code)) }
                        }
                        @for code in cell.unclear.iter().filter(|it| is_wanted(&cell.section, it, false)) {
                            div.hole { (parts::short(&entry.heading(&cell.section))) " " (parts::unclear(code)) }
                        }
                    }
                    @for code in entry.summary.holes().filter(|it| is_wanted("", it, false)) { div.hole { (parts::unclear(code)) } }
                }
            }
        } },
    )
}

fn no_form(uri: &Uri, gaps: &Gaps) -> Markup {
    html! {
        h2 {
            "No form came" @if let Some(period) = &gaps.no_form_period { " for " (period) }
            @if let Some(absent) = gaps.no_form.as_ref().filter(|it| it.total > 0) { " from " (counted(absent.total, "person", "people")) }
        }
        @match &gaps.no_form {
            None => p.empty { "Without a " a href="/roster" { "roster" } ", the register can't say who sent no form." },
            Some(absent) if absent.total == 0 => (parts::empty("A form is linked to everyone in the roster.")),
            Some(absent) => {
                (parts::table("People with no form", &["Name", "Id", "Unit", "Note"], html! { @for it in &absent.items {
                    tr {
                        th scope="row" { bdi { (it.member.name) } }
                        td { (it.member.id) }
                        td { (it.member.unit.as_deref().unwrap_or("")) }
                        td { @for id in &it.same_name { div { a href={ "/records/" (id) } { "This form may be their return" } } } }
                    }
                } }))
                (parts::pager(uri, "people with no form", "no_form", absent))
            }
        }
    }
}

pub(super) async fn gaps(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(which): Query<Which>,
    Pages(pagings): Pages,
) -> Result<Page> {
    let (period, reason) = (which.period.as_deref(), which.reason.as_deref());
    let (periods, gaps) =
        (app.register.periods().await?, app.register.gaps(period, reason, None, &pagings).await?);
    let lead =
        "Sections that current declarations leave unanswered. None of these is a \"nothing to declare\".";
    Ok(page(
        &user,
        "/gaps",
        "Gaps",
        lead,
        html! {
            form.fields role="search" {
                (parts::periods(&periods, period, true))
                label { "Reason" select name="reason" {
                    option value="" { "Any reason" }
                    @for code in REASONS { option value=(code) selected[reason == Some(code)] { (parts::capital(&affiant_register::words::reason(code))) } }
                } }
                button { "Show" }
                a.button.primary.last href=(parts::url("/api/v1/export", &[("format", "chase"), ("period", period.unwrap_or(""))])) { "Download the chase list" }
            }
            @if gaps.unsettled > 0 {
                p.notice { a href="/links" { (counted(gaps.unsettled, "form fits", "forms fit")) " no one in the roster" } ". Say whose before you chase anyone." }
            }
            @if gaps.failures > 0 {
                p.notice { a href="/records?kind=failure" { (counted(gaps.failures, "file", "files")) } " could not be read. Someone's form may be among them." }
            }
            @if let Some(words) = waiting(gaps.waiting) { p.notice { (words) } }
            div.columns {
                section {
                    h2 { (counted(gaps.declarations.total, "declaration has", "declarations have")) " an unanswered section" }
                    @if gaps.declarations.total > 0 {
                        (holes("Unanswered", &gaps.declarations.items, |_, code, is_unanswered| is_unanswered && reason.is_none_or(|it| it == code)))
                        (parts::pager(&uri, "declarations", "declarations", &gaps.declarations))
                        h3 { "By section and reason" }
                        (parts::tallies(&gaps.tallies))
                    }
                }
                section {
                    (no_form(&uri, &gaps))
                    @if gaps.unclear.total > 0 {
                        h2 { (counted(gaps.unclear.total, "declaration has", "declarations have")) " an unclear answer" }
                        (holes("Unclear", &gaps.unclear.items, |section, _, is_unanswered| !is_unanswered && !section.is_empty()))
                        (parts::pager(&uri, "unclear answers", "unclear", &gaps.unclear))
                    }
                }
            }
        },
    ))
}
