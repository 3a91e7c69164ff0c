//! Turns a request about a reading into the change that is stored, or refuses it.

use affiant_core::{Outcome, money};
use affiant_declarations::{RowData, flat};
use affiant_packs::{FieldResult, Unstated};
use serde_json::{Map, Value, json};

use super::check;
use super::request::Request;
use crate::fault::{Cause, Fault, Result};
use crate::item::fold::section_key;
use crate::item::review::{Action, Change, Standing};
use crate::item::value::ItemValue;
use crate::item::{DERIVED, Item};
use crate::kind::Kind;
use crate::record::loaded::Loaded;

fn needed<T>(value: Option<T>, field: &str) -> Result<T> {
    value.ok_or_else(|| Fault::invalid(format!("this review needs `{field}`")))
}

fn item<'a>(record: &'a Loaded, request: &Request) -> Result<&'a Item> {
    let key = needed(request.item.as_ref(), "item")?;
    match record.items.iter().find(|it| it.key == *key) {
        Some(item) if !item.hidden => Ok(item),
        _ => Err(Fault::new(Cause::Conflict, "that item is no longer in the record; load the record again")),
    }
}

/// The one value that is typed for a pack's field.
fn only_value(values: &Map<String, Value>) -> Result<&Value> {
    needed(values.get("value").filter(|_| values.len() == 1), "values.value")
}

/// A pack's field with the value that a reviewer typed. No value makes it unanswered.
fn field(record: &Loaded, path: &str, before: &FieldResult, given: &Value) -> Result<FieldResult> {
    let typed = match given {
        Value::Null => None,
        Value::Bool(is_so) => Some(if *is_so { "yes" } else { "no" }.to_owned()),
        Value::String(words) => Some(words.clone()).filter(|it| !it.trim().is_empty()),
        other => Some(other.to_string()),
    };
    if let Some(words) = typed.as_deref().filter(|it| it.contains(['£', '$', '€']) && money::is_mistyped(it))
    {
        return Err(Fault::invalid(format!("\"{words}\" has a comma or a point out of place")));
    }
    let schema = record.how.pack_schema()?;
    let entered = typed.map(|words| schema.enter(path, &words)).transpose().map_err(Fault::invalid)?;
    let mut field = before.clone();
    (field.outcome, field.reason, field.value) = match entered {
        Some(it) => (if it.is_nil { Outcome::NilDeclared } else { Outcome::Extracted }, None, it.value),
        None if before.outcome == Outcome::NotStated => return Ok(field),
        None => (Outcome::NotStated, Some(Unstated::Missing), Value::Null),
    };
    Ok(field)
}

/// Records the fields that differ.
fn differences(change: &mut Change, before: &ItemValue, after: &ItemValue) {
    let before = Value::Object(before.named());
    for (field, value) in after.named().iter().filter(|(field, value)| before[field] != **value) {
        change.values.insert(field.clone(), value.clone());
        if !DERIVED.contains(&field.as_str()) {
            change.was.insert(field.clone(), before[field].clone());
        }
    }
}

fn needs_ground(change: &Change, what: &str) -> Result<()> {
    match change.evidence.is_empty() && change.source.is_none() {
        true => Err(Fault::invalid(format!(
            "{what} needs the place in a document where it is written, or a stated source"
        ))),
        false => Ok(()),
    }
}

/// An empty row of the section that some words name, by its `section` or its heading. Other words make a new section.
fn section_named(record: &Loaded, given: &Value) -> Result<RowData> {
    let slug = |words: &str| {
        let words = words.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.take(12).collect::<Vec<_>>().join("_").to_lowercase()
    };
    let words = given.as_str().unwrap_or("").trim();
    let name = needed(Some(slug(words)).filter(|it| !it.is_empty() && it != "about"), "values.section")?;
    let is_named = |it: &&RowData| {
        it.section == words || it.section == name || it.heading.as_deref().is_some_and(|it| it == words)
    };
    let beside = record.items.iter().filter_map(|it| it.value.row()).find(is_named);
    let mut row = RowData::empty(beside.map_or(&name, |it| &it.section));
    row.section_number = beside.and_then(|it| it.section_number.clone());
    row.heading = beside.map_or((words != name).then(|| words.to_owned()), |it| it.heading.clone());
    Ok(row)
}

fn correct(record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    let item = item(record, request)?;
    let mut values = request.values.clone();
    let (section, path, values) = (values.shift_remove("section"), &item.name, &values);
    let after = match &item.value {
        _ if values.is_empty() && section.is_none() => item.value.clone(),
        ItemValue::Row(before) => {
            let mut row = check::row(before, values)?;
            if let Some(placed) = section
                .map(|it| section_named(record, &it))
                .transpose()?
                .filter(|it| it.section != row.section)
            {
                (row.section, row.section_number, row.heading) =
                    (placed.section, placed.section_number, placed.heading);
            }
            ItemValue::Row(row.into())
        }
        ItemValue::Field(before) => ItemValue::Field(field(record, path, before, only_value(values)?)?),
        ItemValue::Particulars(before) => ItemValue::Particulars(check::particulars(before, values)?),
    };
    differences(change, &item.value, &after);
    if change.values.is_empty() && !change.evidence.is_empty() && change.evidence != item.value.evidence() {
        change.was.insert("quote".into(), flat::quotes(item.value.evidence()).into());
        change.values.insert("quote".into(), flat::quotes(&change.evidence).into());
    }
    if change.values.is_empty() {
        return Err(Fault::invalid("nothing would change; verify the item if it is right"));
    }
    let name = after.row().map_or(path, |it| &it.section).clone();
    let corrected = Item { name, value: after, ..item.clone() };
    let mut others = record.items.iter().filter(|it| !it.hidden && it.key != item.key);
    if others.any(|other| corrected.covers(other)) {
        return Err(Fault::invalid(
            "the section has other interests, so it is neither nil nor unanswered; remove this row instead",
        ));
    }
    match (item.value.outcome(), corrected.value.outcome()) {
        (was, Some(Outcome::NilDeclared)) if was != Some(Outcome::NilDeclared) => {
            needs_ground(change, "a nil")
        }
        (Some(Outcome::NotStated | Outcome::NilDeclared), Some(Outcome::Extracted | Outcome::Ambiguous)) => {
            needs_ground(change, "a value that was missed")
        }
        _ => Ok(()),
    }
}

fn add(record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    let mut values = request.values.clone();
    let (name, value) = if record.kind == Kind::Pack {
        let path = needed(request.name.clone(), "name")?;
        if record.items.iter().any(|it| it.name == path) {
            return Err(Fault::invalid(format!("the record has `{path}` already; correct it instead")));
        }
        if let Some((list, rest)) = path.split_once('[') {
            let members = record.items.iter().filter_map(|it| it.name.strip_prefix(list)?.strip_prefix('['));
            let index = |rest: &str| rest.split_once(']')?.0.parse::<usize>().ok();
            let next = members.filter_map(index).max().map_or(0, |last| last + 1);
            if index(rest).is_none_or(|index| index > next) {
                return Err(Fault::invalid(format!("the next member of `{list}` is number {next}")));
            }
        }
        let empty = json!({"outcome": "NOT_STATED", "reason": "missing", "value": null, "doubts": [], "evidence": []});
        let value = field(record, &path, &serde_json::from_value(empty)?, only_value(&values)?)?;
        (path, ItemValue::Field(value))
    } else {
        let empty = section_named(record, &values.shift_remove("section").unwrap_or_default())?;
        let value = check::new_row(&empty, &values)?;
        let section = empty.section;
        (section, ItemValue::Row(value.into()))
    };
    let added = Item::new(&name, value, Vec::new());
    if !added.is_interest()
        && (added.value.field().is_some_and(|it| it.value.is_null())
            || record.items.iter().any(|it| it.name == name))
    {
        return Err(Fault::invalid(
            "only a value can be added here; to change what a section says, correct its row",
        ));
    }
    (change.items, change.about) = (vec![section_key(&record.items, &name)], added.label());
    change.values = added.value.named();
    needs_ground(change, "what is added")
}

fn choose(record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    let (item, choice) = (item(record, request)?, needed(request.choice, "choice")?);
    let (before, chosen) = (item.value.field().zip(item.conflict.get(choice)))
        .ok_or_else(|| Fault::invalid("that is none of the values in conflict"))?;
    let outcome =
        field(record, &item.name, before, &chosen.value).map_or(Outcome::Extracted, |it| it.outcome);
    let mut after = before.clone();
    (after.outcome, after.reason, after.value) = (outcome, None, chosen.value.clone());
    differences(change, &item.value, &ItemValue::Field(after));
    change.evidence.clone_from(&chosen.evidence);
    Ok(())
}

fn undo(record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    let id = needed(request.review, "review")?;
    let at = record
        .reviews
        .iter()
        .position(|it| it.id == id)
        .ok_or_else(|| Fault::absent(format!("review {id} of this record")))?;
    let (undone, later) = record.reviews[at..].split_first().expect("it was found");
    if undone.change.action == Action::Undo {
        return Err(Fault::invalid("an undo can't be undone; make the review again"));
    }
    if undone.standing == Standing::Undone {
        return Err(Fault::new(Cause::Conflict, "that review has been undone already"));
    }
    let builds_on = |it: &Change| match undone.change.action {
        Action::Add => it.items.iter().any(|key| undone.added(key)),
        _ => it.overlaps(&undone.change) || it.items.iter().any(|key| undone.added(key)),
    };
    if let Some(next) = later.iter().find(|it| it.can_be_undone() && builds_on(&it.change)) {
        return Err(Fault::new(
            Cause::Conflict,
            format!("{} has reviewed the same thing since; undo that first", next.by),
        ));
    }
    (change.other, change.items, change.about) =
        (Some(id), undone.change.items.clone(), undone.change.about.clone());
    Ok(())
}

/// Fills in `change`, which already has the request's evidence, source and note.
pub(super) fn decide(record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    if request.item.is_some() {
        let item = item(record, request)?;
        (change.items, change.about) = (vec![item.key.clone()], item.label());
    }
    match request.action {
        Action::Undo => undo(record, request, change),
        _ if record.items.is_empty() => {
            Err(Fault::invalid("only declarations and packs have readings to review"))
        }
        Action::Verify if request.item.is_none() => {
            let open = record.items.iter().filter(|it| it.review.is_none() && !it.hidden);
            change.items = open.map(|it| it.key.clone()).collect();
            change.about = "all that had no review".to_owned();
            let is_due =
                !change.items.is_empty() || record.reviews.iter().any(|it| it.standing == Standing::Reopened);
            if is_due { Ok(()) } else { Err(Fault::invalid("every item has been reviewed already")) }
        }
        Action::Correct => correct(record, request, change),
        Action::Add => add(record, request, change),
        Action::Remove => match item(record, request)? {
            item if item.row().is_none() => {
                Err(Fault::invalid("only a declaration's row can be removed; correct this instead"))
            }
            _ => Ok(()),
        },
        Action::RemoveSection => {
            let name = needed(request.name.as_ref(), "name")?;
            change.items = record
                .items
                .iter()
                .filter(|it| it.name == *name && it.row().is_some())
                .map(|it| it.key.clone())
                .collect();
            change.about.clone_from(name);
            match record.rows().any(|it| it.section == *name) {
                true => Ok(()),
                false => Err(Fault::invalid(format!("the record has no section `{name}`"))),
            }
        }
        Action::Release | Action::Withhold if record.kind != Kind::Declaration => {
            Err(Fault::invalid("only declarations are published"))
        }
        Action::Release => {
            let wording = request.wording.as_deref().map(str::trim).filter(|it| !it.is_empty());
            change.values.extend(
                wording.map(|it| ("wording".to_owned(), it.chars().take(500).collect::<String>().into())),
            );
            item(record, request).map(drop)
        }
        Action::Choose => choose(record, request, change),
        _ => item(record, request).map(drop),
    }
}
