//! What can be changed about a record as a whole: its person, its round, its kind and its files.

use affiant_register::{Kind, LinkedBy, Period, Remembered, Role, View, word};
use maud::{Markup, html};
use serde_json::json;

use super::{home, links, parts};
use crate::app::Settings;
use crate::user::User;

const KINDS: [(Kind, &str); 4] = [
    (Kind::Declaration, "A declaration"),
    (Kind::Pack, "A document of a pack"),
    (Kind::Filing, "A 10-K filing"),
    (Kind::Failure, "None of these: set it aside"),
];

/// Makes a file that was not read a declaration whose rows are typed.
pub(super) fn typing(view: &View, forms: &[Remembered]) -> Markup {
    html! {
        form.actions.level data-api={ "POST /api/v1/records/" (view.entry.id) "/kind" } data-with=(json!({"kind": "declaration", "typed": true})) {
            @if !forms.is_empty() {
                label.wide { "If it is a return, it is on the form" select name="form" {
                    @for it in forms { option value=(it.form.facts.id) { (it.form.facts.title.as_ref().unwrap_or(&it.form.facts.id)) } }
                    option value="" { "Another form, or none" }
                } }
            }
            button.primary { "Type its rows" }
        }
    }
}

/// Whose form it is, and which round it is in. These are reviews, so they are shown again with the record.
pub(super) fn placing(view: &View, periods: &[Period], has_roster: bool) -> Markup {
    let (entry, reviews) = (&view.entry, format!("POST /api/v1/records/{}/reviews", view.entry.id));
    let is_linked =
        entry.roster_id.is_some() && !matches!(entry.linked_by, Some(LinkedBy::Name | LinkedBy::Email));
    html! {
        details #placing .changes {
            summary { "Change its person or round" }
            @if has_roster { (links::picker(entry.id, &view.version)) datalist #roster-people {} }
            @if is_linked || !view.others.is_empty() {
                form data-api=(reviews) data-with=(json!({"action": "link", "seen": view.version})) { button { "This is another person's form" } }
            }
            form.actions.level data-api=(reviews) data-with=(json!({"action": "period", "seen": view.version})) {
                label { "Round or period" input name="period" list="periods" maxlength="40" autocomplete="off" placeholder="As the form's date says"; }
                datalist #periods { @for it in periods.iter().rev().filter(|it| it.name != "undated") { option value=(it.name) {} } }
                button { "Move it" }
            }
        }
    }
}

pub(super) fn upkeep(settings: &Settings, user: &User, view: &View) -> Markup {
    let (id, kind) = (view.entry.id, view.entry.kind);
    let warning = (!view.reviews.is_empty()).then_some("The reviews of this record will be lost. Go on?");
    html! {
        div.upkeep {
            @if user.is(Role::Reviewer) {
                details.changes open[kind == Kind::Failure] {
                    summary { "It is another kind of document" }
                    form.actions.level data-api={ "POST /api/v1/records/" (id) "/kind" } data-with=(json!({"discard_reviews": warning.is_some()}))
                        data-then="/records/{id}" data-confirm=[warning] {
                        label { "It is" select name="kind" { @for (it, words) in KINDS.into_iter().filter(|it| it.0 != kind) { option value=(word(it)) { (words) } } } }
                        button { "Change its kind" }
                    }
                }
            }
            div.actions.level {
                @if user.is(Role::Reviewer) && matches!(kind, Kind::Pack | Kind::Declaration) {
                    (home::uploader(settings, Some(id), html! {
                        label.button { @if kind == Kind::Pack { "Add a late file" } @else { "Attach a file" } input.unseen type="file" multiple; }
                    }))
                }
                @if user.is(Role::Admin) {
                    form.actions.level data-api={ "POST /api/v1/records/" (id) "/readings" } data-then=[(kind == Kind::Failure).then_some("/records?kind=failure")] {
                        @if view.warnings.iter().any(|it| it.message().contains("--date-order")) { (parts::date_order()) }
                        button { "Read again" }
                    }
                    form data-api={ "DELETE /api/v1/records/" (id) } data-then={ "/records?kind=" (word(kind)) }
                        data-confirm="Delete this record, its reviews and its files? This can't be undone." { button.danger { "Delete" } }
                }
            }
        }
    }
}
