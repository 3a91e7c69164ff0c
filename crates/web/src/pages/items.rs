//! A record's rows or fields, as a reviewer sees them.

use affiant_core::date::Date;
use affiant_core::{Evidence, Outcome};
use affiant_declarations::RowData;
use affiant_packs::{FieldResult, Unstated};
use affiant_register::words::spaced;
use affiant_register::{
    Earlier, Item, ItemValue, Kind, Mark, Particulars, Record, Verdict, View, flat, word,
};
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
        _ if item.value.row().is_none() => ("Particulars".into(), String::new()),
        _ => (parts::heading(&item.name), String::new()),
    }
}

/// The heading of a section as it is printed. A row that a reviewer added may lack it.
fn printed_heading<'v>(view: &'v View, section: &str) -> Option<&'v str> {
    view.items.iter().filter(|it| it.name == section).find_map(|it| it.value.row()?.heading.as_deref())
}

/// The declarant's words for a row, where they say more than its entity does.
pub(super) fn answer(row: &RowData) -> Markup {
    let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
    let quote = || flat::quotes(&row.evidence).chars().take(300).collect();
    let words: String = match (row.answer.as_deref(), row.outcome) {
        (Some(answer), _) if row.entity.as_deref().is_none_or(|it| letters(it) != letters(answer)) => {
            answer.into()
        }
        (None, Outcome::Ambiguous | Outcome::NilDeclared) => quote(),
        _ => String::new(),
    };
    html! { @if !words.is_empty() { div.facts.entered { q { bdi { (words) } } } } }
}

/// The interests that are said to have ended. They are no rows, and are not reviewed.
pub(super) fn past(view: &View) -> Markup {
    let rows = if let Record::Declaration(it) = &view.record { &it.declaration.past[..] } else { &[] };
    html! {
        @if !rows.is_empty() {
            section #past aria-labelledby="past-heading" {
                h2 #past-heading { "Interests that have ended" }
                p.facts { "These are not current, so searches and tables leave them out." }
                ul.items { @for row in rows {
                    li.ended data-evidence=(parts::data(&row.evidence)) {
                        div { (parts::row(row)) " " button.link type="button" data-do="show" { "Show" } }
                        (answer(row))
                        div.facts { "Under: " bdi { (row.heading.clone().unwrap_or_else(|| parts::heading(&row.section))) } }
                    }
                } }
            }
        }
    }
}

fn field(name: &str, field: &FieldResult) -> Markup {
    html! {
        span.name { (name) }
        @match field.outcome {
            Outcome::NotStated => span.chip.unanswered { "Not stated" @if let Some(why) = field.reason.filter(|it| *it != Unstated::Missing) {
                span.why { (affiant_register::words::reason(why.as_str())) }
            } },
            Outcome::NilDeclared => span { (parts::nil()) " " bdi { (said(&field.value)) } },
            _ => strong { bdi { (said(&field.value)) } },
        }
    }
}

fn particulars(Particulars { declarant, declared_on, about, .. }: &Particulars) -> Markup {
    let day = |it: Option<Date>| it.map(|it| it.to_string());
    let values: [&Option<String>; PARTICULARS.len()] = [
        declarant,
        &day(*declared_on),
        &about.role,
        &about.unit,
        &about.reference,
        &about.email,
        &day(about.period_start),
        &day(about.period_end),
    ];
    html! {
        dl {
            @for (at, ((_, name), value)) in PARTICULARS.iter().zip(values).enumerate() {
                @match value {
                    Some(text) => { dt { (name) } dd { bdi { (text) } } }
                    None => @if at < 2 { dt { (name) } dd { span.chip.unanswered { "Not found" } } },
                }
            }
        }
    }
}

/// What the reader had, before a reviewer changed it.
fn was(item: &Item, mark: &Mark) -> Markup {
    html! {
        div.was { "Read as: "
            @match item.value.patched(&mark.was) {
                Ok(ItemValue::Row(row)) if row.section != item.name => { (parts::row(&row)) ", under " q { (row.heading.as_ref().unwrap_or(&row.section)) } }
                _ if mark.was.len() == 1 && mark.was.contains_key("quote") => { "the same, from " q { (said(&mark.was["quote"])) } }
                Ok(ItemValue::Row(row)) => (parts::row(&row)),
                Ok(ItemValue::Field(field)) => (said(&field.value)),
                _ => (mark.was.iter().map(|(field, it)| format!("{} {}", spaced(field), said(it))).collect::<Vec<_>>().join(", ")),
            }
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
    let standing = item.value.field().map(|it| &it.value);
    html! {
        div.conflict {
            p { @if item.review.is_some() { "The documents disagree, and that is settled." } @else { strong { "The documents disagree." } } }
            @for (at, it) in item.conflict.iter().enumerate() {
                div.option.stands[Some(&it.value) == standing] data-evidence=(parts::data(&it.evidence)) {
                    div {
                        strong { bdi { (said(&it.value)) } } " "
                        button.link type="button" data-do="show" { "in the " (spaced(&it.kind)) }
                        @if Some(&it.value) == standing { " " span.status { "in the record" } }
                    }
                    @if may_review { button type="button" data-do="choose" data-choice=(at) { "Choose" kbd aria-hidden="true" { (at + 1) } } }
                    div.snippet aria-hidden="true" {}
                }
            }
        }
    }
}

/// The rows that an answer refers back to.
fn earlier(it: &Earlier, may_review: bool) -> Markup {
    html! {
        div.earlier {
            p { "In " a href={ "/records/" (it.record) } { "their return for " (it.period) } ":" }
            ul { @for row in &it.rows { li { (parts::row(row)) } } }
            @if may_review && it.can_be_carried {
                button type="button" data-do="send" data-request=(json!({"action": "carry", "item": it.item})) { "Carry forward" }
            }
        }
    }
}

fn button(action: &str, name: &str, key: &str) -> Markup {
    html! { button type="button" data-do=(action) { (name) kbd aria-hidden="true" { (key) } } }
}

/// The fields that the editor starts from, by the names that a review gives them.
fn editable(value: &ItemValue) -> Value {
    let mut fields = value.named();
    fields.insert("amount".into(), value.row().and_then(flat::amount).into());
    fields.insert("evidence".into(), Value::Null);
    fields.into()
}

fn item(view: &View, name: &str, item: &Item, may_review: bool) -> Markup {
    let (value, row) = (&item.value, item.value.row());
    let evidence: Vec<&Evidence> =
        value.evidence().iter().chain(item.conflict.iter().flat_map(|it| &it.evidence)).collect();
    let latest = view.reviews.iter().rfind(|it| {
        let is_about = it.change.items == [item.key.clone()] || it.added(&item.key);
        is_about && it.can_be_undone()
    });
    let is_doubtful = item.review.is_none()
        && (!value.doubts().is_empty() || !item.conflict.is_empty() || value.is_unread());
    html! {
        li.item.removed[item.hidden].doubtful[is_doubtful].open[item.review.is_none()] tabindex="-1" data-key=(item.key) data-name=(item.name)
            data-outcome=[value.outcome().map(Outcome::as_str)] data-evidence=(parts::data(&evidence)) data-value=(editable(value)) data-undo=[latest.map(|it| it.id)] {
            div.says.field[view.entry.kind == Kind::Pack] {
                @match value {
                    ItemValue::Row(it) => (parts::row(it)),
                    ItemValue::Field(it) => (field(name, it)),
                    ItemValue::Particulars(it) => (particulars(it)),
                }
            }
            @if let Some(row) = row {
                (answer(row))
                @for (heading, text) in &row.details { div.facts.detail { (heading) ": " (text) } }
            }
            @for doubt in value.doubts().iter().filter(|_| item.review.is_none()) { div.doubt { "Doubt: " (doubt) } }
            @if let Some(it) = row.and_then(|it| it.confidence).filter(|_| is_doubtful) { div.facts { "Confidence: " (format!("{:.0}%", (it * 100.0).floor())) } }
            @if !item.conflict.is_empty() { (conflict(item, may_review)) }
            @for it in view.earlier.iter().filter(|it| it.item == item.key) { (earlier(it, may_review)) }
            @if let Some(it) = &item.review { (mark(item, it)) }
            @if let Some(it) = &item.publication {
                div.mark { span.status { @if it.withheld { "withheld" } @else { "released" } } " by " (it.by) @if let Some(words) = &it.wording { ", as " q { (words) } } }
            }
            @if may_review {
                div.actions {
                    @if !item.hidden {
                        (button("verify", "Verify", "V")) (button("correct", "Correct", "C")) (button("flag", "Misread", "F"))
                        @if row.is_some() { (button("remove", "Remove", "X")) }
                        @if value.field().is_none() && value.outcome().is_none_or(|it| it == Outcome::Extracted) {
                            @let action = if item.publication.as_ref().is_some_and(|it| it.withheld) { "release" } else { "withhold" };
                            button type="button" data-do="send" data-request=(json!({"action": action, "item": item.key})) {
                                (parts::capital(action)) @if row.is_none() { " the return" }
                            }
                        }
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
    for it in view.items.iter().filter(|it| !it.hidden || it.verdict() == Some(Verdict::Removed)) {
        let (heading, name) = place(view.entry.kind, it);
        match groups.iter_mut().find(|group| group.0 == heading) {
            Some(group) => group.1.push((name, it)),
            None => groups.push((heading, vec![(name, it)])),
        }
    }
    html! {
        @for (heading, members) in groups {
            div.section { h2 { @if let Some(number) = members[0].1.value.row().and_then(|it| it.section_number.as_ref()) { span.facts { (number) } " " }
                bdi { (printed_heading(view, &members[0].1.name).unwrap_or(&heading)) } }
                @if may_review && members.iter().any(|it| it.1.value.row().is_some() && !it.1.hidden) {
                    button.link type="button" data-do="send" data-request=(json!({"action": "remove_section", "name": members[0].1.name}))
                        data-ask="Remove this section and its rows? Do so only if the form has no such question." { "Remove section" }
                }
            }
            ul.items { @for (name, it) in members { (item(view, &name, it, may_review)) } }
        }
    }
}
