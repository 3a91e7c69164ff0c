//! A pack's record for a person at a terminal, with its conflicts first.

use std::path::Path;

use affiant_core::{Evidence, Outcome};
use affiant_packs::{FieldResult, Listed, Pack};
use comfy_table::ContentArrangement;
use serde_json::Value;

use crate::output::ruled;
use crate::terminal::plain;

const PIPED_WIDTH: u16 = 120;

fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = ruled();
    let width = table.width().filter(|&width| width >= 40).unwrap_or(PIPED_WIDTH);
    let rows = rows.map(|row| {
        row.iter().map(|cell| cell.lines().map(plain).collect::<Vec<_>>().join("\n")).collect::<Vec<_>>()
    });
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width)
        .set_header(header)
        .add_rows(rows);
    table.trim_fmt()
}

fn name(file: &str) -> String {
    Path::new(file).file_name().map_or(file.into(), |name| name.to_string_lossy()).into_owned()
}

fn place(evidence: &[Evidence]) -> String {
    let at = |it: &Evidence| {
        it.page().map_or_else(|| it.locator().unwrap_or_default().to_owned(), |page| format!("page {page}"))
    };
    evidence.first().map(|it| format!("{}, {}", name(it.file()), at(it))).unwrap_or_default()
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) if text == "not_selected" => "not selected".to_owned(),
        Value::String(text) => text.clone(),
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn value(field: &FieldResult, is_disputed: bool) -> String {
    let text = match field.reason.map(affiant_packs::Unstated::as_str) {
        Some("missing") => "! NOT STATED".to_owned(),
        Some(reason) => format!("! NOT STATED ({reason})"),
        None if field.outcome == Outcome::NilDeclared => {
            format!("{} (nil declared)", shown(&field.value))
        }
        None => shown(&field.value),
    };
    let doubts: String = field.doubts.iter().map(|doubt| format!("\ndoubt: {doubt}")).collect();
    format!("{text}{}{doubts}", if is_disputed { "  ! CONFLICT" } else { "" })
}

fn document(listed: &Listed) -> Vec<String> {
    let part = listed.part.as_ref().map(|part| format!(" ({part})")).unwrap_or_default();
    let pages = listed
        .pages
        .map(|[first, last]| if first == last { first.to_string() } else { format!("{first}-{last}") });
    let kind = listed
        .error
        .as_ref()
        .map_or_else(|| listed.kind.replace('_', " "), |error| format!("! NOT READ: {error}"));
    vec![name(&listed.file) + &part, kind, pages.unwrap_or_default()]
}

pub(super) fn record(source: &str, pack: &Pack) -> String {
    let values = pack.conflicts.iter().flat_map(|conflict| {
        conflict.values.iter().enumerate().map(|(at, stated)| {
            let (field, mark) = if at == 0 { (conflict.field.clone(), "taken") } else { (String::new(), "") };
            vec![
                field,
                shown(&stated.value),
                mark.to_owned(),
                format!("{} ({})", place(&stated.evidence), stated.kind.replace('_', " ")),
            ]
        })
    });
    let conflicts = match pack.conflicts.len() {
        0 => "No conflicts.".to_owned(),
        count => format!("CONFLICTS: {count}\n{}", table(&["Field", "Value", "", "Where"], values)),
    };
    let mut group = "";
    let fields = pack.fields.iter().flat_map(|(path, field)| {
        let (own, leaf) = path.rsplit_once('.').unwrap_or(("", path));
        let heading = (std::mem::replace(&mut group, own) != own)
            .then(|| vec![own.rsplit('.').next().unwrap_or(own).replace('_', " ").to_uppercase()]);
        let is_disputed = pack.conflicts.iter().any(|conflict| conflict.field == *path);
        heading.into_iter().chain([vec![
            format!("  {}", leaf.replace('_', " ")),
            value(field, is_disputed),
            place(&field.evidence),
        ]])
    });
    let warnings: String =
        pack.warnings.iter().map(|it| format!("\n warning: {}", plain(it.message()))).collect();
    format!(
        "{} · schema {}\n\n{conflicts}\n\n{}\n\n{}{warnings}",
        plain(source),
        plain(&pack.schema),
        table(&["Document", "Type", "Pages"], pack.documents.iter().map(document)),
        table(&["Field", "Value", "Where"], fields),
    )
}
