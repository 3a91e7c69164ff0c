//! A record's rows or fields, as a reviewer sees them.

use affiant_core::date::Date;
use affiant_register::words::spaced;
use affiant_register::{Item, Kind, Mark, Verdict, View, flat, word};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::parts;

pub(super) const PARTICULARS: [(&str, &str); 8] = [
    ("declarant", "Declarant"),
    ("declared_on", "Signed"),
    ("role", "Role"),
    ("unit", "Unit"),
    ("reference", "Reference"),
    ("email", "E-mail"),
    ("period_start", "Period from"),
    ("period_end", "Period to"),
];

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A field's value as a person would say it.
fn said(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::Bool(is_so) => if *is_so { "Yes" } else { "No" }.into(),
        Value::String(time) if time.get(10..11) == Some("T") && time[..10].parse::<Date>().is_ok() => {
            time.replacen('T', " ", 1)
        }
        other => flat::text(other).into_owned(),
    }
}

/// The heading that an item stands under, and its own name there.
fn place(kind: Kind, item: &Item) -> (String, String) {
    let numbered = |name: &str| match name.trim_end_matches(']').split_once('[') {
        Some((list, index)) => {
            format!("{} {}", parts::heading(list), index.parse::<usize>().map_or(0, |it| it + 1))
        }
        None => parts::heading(name),
    };
    match (kind, item.name.split_once('.')) {
        (Kind::Pack, Some((group, rest))) => {
            (numbered(group), rest.split('.').map(parts::heading).collect::<Vec<_>>().join(" › "))
        }
        (Kind::Pack, None) => ("Fields".into(), parts::heading(&item.name)),
        _ if item.value.get("section").is_none() => ("Particulars".into(), String::new()),
        _ => (parts::heading(&item.name), String::new()),
    }
}

/// The heading of a section as it is printed. A row that a reviewer added may lack it.
pub(super) fn printed_heading<'v>(view: &'v View, section: &str) -> Option<&'v str> {
    view.items.iter().filter(|it| it.name == section).find_map(|it| it.value["heading"].as_str())
}

/// The declarant's words for a row, where they say more than its entity does.
fn answer(row: &Value) -> Markup {
    let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
    let quote =
        || flat::text(&flat::joined(&row["evidence"], Some("quote"), " … ")).chars().take(300).collect();
    let words: String = match (row["answer"].as_str(), row["outcome"].as_str()) {
        (Some(answer), _) if row["entity"].as_str().is_none_or(|it| letters(it) != letters(answer)) => {
            answer.into()
        }
        (None, Some("AMBIGUOUS" | "NIL_DECLARED")) => quote(),
        _ => String::new(),
    };
    html! { @if !words.is_empty() { div.facts.entered { q { bdi { (words) } } } } }
}

/// The interests that are said to have ended. They are no rows, and are not reviewed.
pub(super) fn past(view: &View) -> Markup {
    let rows = list(&view.record["past"]);
    html! {
        @if !rows.is_empty() {
            section #past aria-labelledby="past-heading" {
                h2 #past-heading { "Interests that have ended" }
                p.facts { "These are not current, so searches and tables leave them out." }
                ul.items { @for row in rows {
                    li.ended data-evidence=(row["evidence"]) {
                        div { (parts::row(row)) " " button.link type="button" data-do="show" { "Show" } }
                        (answer(row))
                        div.facts { "Under: " bdi { (row["heading"].as_str().map_or_else(|| parts::heading(&flat::text(&row["section"])), str::to_owned)) } }
                    }
                } }
            }
        }
    }
}

fn field(name: &str, value: &Value) -> Markup {
    html! {
        span.name { (name) }
        @match value["outcome"].as_str() {
            Some("NOT_STATED") => span.chip.unanswered { "Not stated" @if let Some(why) = value["reason"].as_str().filter(|it| *it != "missing") {
                span.why { (affiant_register::words::reason(why)) }
            } },
            Some("NIL_DECLARED") => span { (parts::nil()) " " bdi { (said(&value["value"])) } },
            _ => strong { bdi { (said(&value["value"])) } },
        }
    }
}

fn particulars(value: &Value) -> Markup {
    html! {
        dl {
            @for (at, (field, name)) in PARTICULARS.iter().enumerate() {
                @match value[field].as_str() {
                    Some(text) => { dt { (name) } dd { bdi { (text) } } }
                    None => @if at < 2 { dt { (name) } dd { span.chip.unanswered { "Not found" } } },
                }
            }
        }
    }
}

/// What the reader had, before a reviewer changed it.
fn was(item: &Item, mark: &Mark) -> Markup {
    let mut before = item.value.clone();
    mark.was.iter().for_each(|(field, value)| before[field] = value.clone());
    html! {
        div.was { "Read as: "
            @if before.get("section").is_some() { (parts::row(&before)) }
            @else if let Some(value) = before.get("value") { (said(value)) }
            @else { (mark.was.iter().map(|(field, it)| format!("{} {}", spaced(field), said(it))).collect::<Vec<_>>().join(", ")) }
        }
    }
}

fn mark(item: &Item, mark: &Mark) -> Markup {
    html! {
        div.mark {
            span class={ "status " (word(mark.status)) } { @if mark.status == Verdict::Flagged { "misread" } @else { (word(mark.status)) } }
            " by " (mark.by) ", " (parts::time(&mark.at))
            @if let Some(note) = &mark.note { ": " q { (note) } }
            @if let Some(source) = &mark.source { div { "Source: " (source) } }
            @if !mark.was.is_empty() { (was(item, mark)) }
        }
    }
}

fn conflict(item: &Item, may_review: bool) -> Markup {
    html! {
        div.conflict {
            p { @if item.review.is_some() { "The documents disagree, and that is settled." } @else { strong { "The documents disagree." } } }
            @for (at, it) in item.conflict.iter().enumerate() {
                div.option.stands[it["value"] == item.value["value"]] data-evidence=(it["evidence"]) {
                    div {
                        strong { bdi { (said(&it["value"])) } } " "
                        button.link type="button" data-do="show" { "in the " (spaced(&flat::text(&it["type"]))) }
                        @if it["value"] == item.value["value"] { " " span.status { "in the record" } }
                    }
                    @if may_review { button type="button" data-do="choose" data-choice=(at) { "Choose" kbd aria-hidden="true" { (at + 1) } } }
                    div.snippet aria-hidden="true" {}
                }
            }
        }
    }
}

fn button(action: &str, name: &str, key: &str) -> Markup {
    html! { button type="button" data-do=(action) { (name) kbd aria-hidden="true" { (key) } } }
}

fn item(view: &View, name: &str, item: &Item, may_review: bool) -> Markup {
    let (value, is_row) = (&item.value, item.value.get("section").is_some());
    let evidence: Vec<&Value> = list(&value["evidence"])
        .iter()
        .chain(item.conflict.iter().flat_map(|it| list(&it["evidence"])))
        .collect();
    let mut typed = value.clone();
    (typed["amount"], typed["evidence"]) = (json!(flat::amount(value)), Value::Null);
    let latest = view.reviews.iter().rfind(|it| {
        let is_about =
            it.change.items == [item.key.clone()] || item.key.ends_with(&format!("@added{}", it.id));
        is_about && super::record::can_undo(it)
    });
    let is_doubtful = item.review.is_none()
        && (!list(&value["doubts"]).is_empty()
            || !item.conflict.is_empty()
            || matches!(value["reason"].as_str(), Some("unparsed" | "unreadable")));
    html! {
        li.item.removed[item.hidden].doubtful[is_doubtful].open[item.review.is_none()] tabindex="-1" data-key=(item.key) data-name=(item.name)
            data-outcome=[value["outcome"].as_str()] data-evidence=(json!(evidence)) data-value=(typed) data-undo=[latest.map(|it| it.id)] {
            div.says.field[view.entry.kind == Kind::Pack] {
                @if is_row { (parts::row(value)) } @else if view.entry.kind == Kind::Pack { (field(name, value)) } @else { (particulars(value)) }
            }
            @if is_row { (answer(value)) }
            @for (heading, text) in value["details"].as_object().into_iter().flatten() { div.facts.detail { (heading) ": " (flat::text(text)) } }
            @for doubt in list(&value["doubts"]) { div.doubt { "Doubt: " (flat::text(doubt)) } }
            @if let Some(it) = value["confidence"].as_f64().filter(|_| is_doubtful) { div.facts { "Confidence: " (format!("{:.0}%", (it * 100.0).floor())) } }
            @if !item.conflict.is_empty() { (conflict(item, may_review)) }
            @if let Some(it) = &item.review { (mark(item, it)) }
            @if may_review {
                div.actions {
                    @if !item.hidden {
                        (button("verify", "Verify", "V")) (button("correct", "Correct", "C")) (button("flag", "Misread", "F"))
                        @if is_row { (button("remove", "Remove", "X")) }
                    }
                    @if latest.is_some() { (button("undo", "Undo", "U")) }
                }
            }
        }
    }
}

/// The items under their headings.
pub(super) fn items(view: &View, may_review: bool) -> Markup {
    let mut groups: Vec<(String, Vec<(String, &Item)>)> = Vec::new();
    for it in view
        .items
        .iter()
        .filter(|it| !it.hidden || it.review.as_ref().is_some_and(|it| it.status == Verdict::Removed))
    {
        let (heading, name) = place(view.entry.kind, it);
        match groups.iter_mut().find(|group| group.0 == heading) {
            Some(group) => group.1.push((name, it)),
            None => groups.push((heading, vec![(name, it)])),
        }
    }
    html! {
        @for (heading, members) in groups {
            h2 { @if let Some(number) = members[0].1.value["section_number"].as_str() { span.facts { (number) } " " }
                bdi { (printed_heading(view, &members[0].1.name).unwrap_or(&heading)) } }
            ul.items { @for (name, it) in members { (item(view, &name, it, may_review)) } }
        }
    }
}
