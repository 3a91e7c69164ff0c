//! What the register can't say: the gaps, and the search that owns up to them.

use affiant_register::words::{counted, waiting};
use affiant_register::{Blind, Cause, Entry, Findings, Gaps, Likeness, Paging, Role, Search, word};
use axum::Extension;
use axum::http::Uri;
use maud::{Markup, html};

use super::frame::{Page, page};
use super::parts;
use crate::api::{Which, search_in};
use crate::refusal::{Query, Result};
use crate::running::State;
use crate::user::User;

pub(super) const REASONS: [&str; 8] =
    ["blank", "missing", "refused", "deferred", "redacted", "unreadable", "not_required", "family_only"];

/// Declarations, each with the holes that `is_wanted` picks by section and reason.
fn holes(entries: &[Entry], is_wanted: impl Fn(&str, &String, bool) -> bool) -> Markup {
    parts::table(
        "Declarations",
        &["Declarant", "Period", "Sections"],
        html! {
            @for entry in entries {
                tr {
                    th scope="row" { (parts::link(entry)) }
                    td { (entry.period.as_deref().unwrap_or("")) }
                    td {
                        @for cell in &entry.summary.cells {
                            @for code in cell.unanswered.iter().filter(|it| is_wanted(&cell.section, it, true)) {
                                div.hole { (parts::heading(&cell.section)) " " (parts::unanswered(code)) }
                            }
                            @for code in cell.unclear.iter().filter(|it| is_wanted(&cell.section, it, false)) {
                                div.hole { (parts::heading(&cell.section)) " " (parts::unclear(code)) }
                            }
                        }
                        @for code in entry.summary.holes().filter(|_| is_wanted("", &String::new(), false)) { div.hole { (parts::unclear(code)) } }
                    }
                }
            }
        },
    )
}

fn no_form(user: &User, uri: &Uri, gaps: &Gaps) -> Markup {
    html! {
        h2 { "No form came" @if let Some(period) = &gaps.no_form_period { " for " (period) } }
        @match &gaps.no_form {
            None => (parts::empty("Without a roster, the register can't say who sent no form.")),
            Some(absent) if absent.total == 0 => (parts::empty("A form is linked to everyone in the roster.")),
            Some(absent) => {
                (parts::table("People with no form", &["Name", "Id", "Unit", "Note"], html! {
                    @for it in &absent.items {
                        tr {
                            th scope="row" { bdi { (it.member.name) } }
                            td { (it.member.id) }
                            td { (it.member.unit.as_deref().unwrap_or("")) }
                            td { @for id in &it.same_name { div { a href={ "/records/" (id) } { "A form has this name. Is it theirs?" } } } }
                        }
                    }
                }))
                (parts::pager(uri, "people with no form", absent))
            }
        }
        @if user.is(Role::Admin) {
            form.fields data-api="PUT /api/v1/roster" {
                label { "Roster: a CSV or Excel file with ids and names" input type="file" required; }
                button { "Use this roster" }
            }
        }
    }
}

pub(super) async fn gaps(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(which): Query<Which>,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (period, reason) = (which.period.as_deref(), which.reason.as_deref());
    let (all, gaps) =
        (app.register.overview().await?, app.register.gaps(period, reason, None, paging).await?);
    Ok(page(
        &user,
        "/gaps",
        "Gaps",
        "Sections that current declarations leave unanswered. None of these is a \"nothing to declare\".",
        html! {
            form.fields role="search" {
                (parts::periods(&all.periods, period))
                label { "Reason" select name="reason" {
                    option value="" { "Any reason" }
                    @for code in REASONS { option value=(code) selected[reason == Some(code)] { (parts::capital(&affiant_register::words::reason(code))) } }
                } }
                button { "Show" }
            }
            @if gaps.failures > 0 {
                p.notice { a href="/records?kind=failure" { (counted(gaps.failures, "file", "files")) } " could not be read. Someone's form may be among them." }
            }
            @if let Some(words) = waiting(gaps.waiting) { p.notice { (words) } }
            div.columns {
                section {
                    h2 { (counted(gaps.declarations.total, "declaration has", "declarations have")) " an unanswered section" }
                    @if gaps.declarations.total > 0 {
                        (holes(&gaps.declarations.items, |_, code, is_unanswered| is_unanswered && reason.is_none_or(|it| it == code)))
                        (parts::pager(&uri, "declarations", &gaps.declarations))
                        h3 { "By section and reason" }
                        (parts::tallies(&gaps.tallies))
                    }
                }
                section { (no_form(&user, &uri, &gaps)) }
            }
        },
    ))
}

fn hits(uri: &Uri, found: &Findings) -> Markup {
    html! {
        h2 { (counted(found.searched, "declaration", "declarations")) " searched, " (counted(found.hits.total, "row", "rows")) " found" }
        @if !found.hits.items.is_empty() {
            (parts::table("Rows", &["Row", "Match", "Declarant", "Period"], html! {
                @for hit in &found.hits.items {
                    tr {
                        td {
                            a.plain href={ "/records/" (hit.declaration.id) "#" (hit.item) } { (parts::row(&hit.row)) }
                            @if let Some(status) = hit.row.verdict().map(word) { " " span class={ "status " (status) } { (status) } }
                        }
                        td { span.chip.named[hit.likeness == Likeness::Same].unclear[hit.likeness != Likeness::Same] { (hit.likeness.words()) } div.facts { bdi { (hit.name) } } }
                        td { (parts::link(&hit.declaration)) }
                        td { (hit.declaration.period.as_deref().unwrap_or("")) @if hit.declaration.superseded_by.is_some() { " " span.status { "superseded" } } }
                    }
                }
            }))
        }
        (parts::pager(uri, "rows", &found.hits))
        @if !found.without_rows.is_empty() {
            p.notice { "No row names " bdi { (found.without_rows.join("; ")) } ". That is not the same as no one having such an interest." }
        }
    }
}

fn blind(uri: &Uri, search: &Search, blind: &Blind) -> Markup {
    let is_wanted = |section: &str, _: &String, _| {
        section.is_empty() || search.sections.is_empty() || search.sections.iter().any(|it| it == section)
    };
    html! {
        h2 { "Where a name would not be found" }
        p {
            (counted(blind.declarations.total, "current declaration has", "current declarations have")) " an unclear answer or unread words, and "
            (counted(blind.failures.total, "file", "files")) " could not be read."
            @if let Some(words) = waiting(blind.waiting) { " " (words) }
        }
        @if !blind.declarations.items.is_empty() { (holes(&blind.declarations.items, is_wanted)) }
        (parts::pager(uri, "declarations", &blind.declarations))
        @if !blind.failures.items.is_empty() { (parts::failures(&blind.failures.items)) }
        (parts::pager(uri, "files", &blind.failures))
    }
}

pub(super) async fn find(
    app: State,
    user: Extension<User>,
    uri: Uri,
    Query(paging): Query<Paging>,
) -> Result<Page> {
    let (all, search) = (app.register.overview().await?, search_in(uri.query()));
    let found = if search.names.is_empty() { None } else { Some(app.register.find(&search, paging).await) };
    let tallies = found.iter().flatten().flat_map(|it| &it.blind.tallies);
    let mut sections: Vec<&String> =
        tallies.map(|it| &it.section).chain(&search.sections).filter(|it| !it.is_empty()).collect();
    sections.sort();
    sections.dedup();
    let results = match &found {
        None => html! {},
        Some(Ok(found)) => {
            html! { div.columns { section { (hits(&uri, found)) } section { (blind(&uri, &search, &found.blind)) } } }
        }
        Some(Err(fault)) if fault.cause == Cause::Invalid => {
            html! { p.notice { (parts::capital(&fault.message)) } }
        }
        Some(Err(fault)) => return Err(fault.clone().into()),
    };
    Ok(page(
        &user,
        "/find",
        "Find",
        "Look a company up, or a list of them. What is found is no verdict on anyone.",
        html! {
            form.fields role="search" {
                label.wide { "Names, one a line" textarea name="name" rows="2" required autofocus[found.is_none()] { (search.names.join("\n")) } }
                (parts::periods(&all.periods, search.period.as_deref()))
                @if !sections.is_empty() {
                    label { "Gaps that matter" select name="section" {
                        option value="" { "In any section" }
                        @for it in sections { option value=(it) selected[search.sections.contains(it)] { (parts::heading(it)) } }
                    } }
                }
                button.primary { "Find" }
            }
            (results)
        },
    ))
}
