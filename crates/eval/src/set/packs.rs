//! Sets of packs: a folder for each, with its documents and an `expected.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::case::Case;
use crate::hash::sha256;
use crate::problem::{Problem, Problems, read_text};
use crate::record::{EXTRACTED, Object, SILENT, rows, text};

const KEY: &str = "expected.json";

#[derive(Deserialize)]
struct Keyed {
    value: Value,
}

#[derive(Deserialize)]
struct Expected {
    #[serde(default)]
    documents: BTreeMap<String, String>,
    fields: BTreeMap<String, Keyed>,
    #[serde(default)]
    not_stated: Vec<String>,
    #[serde(default)]
    conflicts: Vec<String>,
    family: Option<String>,
    #[serde(default)]
    slices: BTreeMap<String, String>,
}

fn row(field: &str, value: &Value) -> Value {
    json!({"field": field, "outcome": if value.is_null() { SILENT } else { EXTRACTED }, "value": value})
}

fn type_of(file: &str) -> String {
    format!("type of {}", file.rsplit(['/', '\\']).next().unwrap_or(file))
}

fn conflict(field: &str) -> Value {
    row(&format!("conflict on {field}"), &true.into())
}

fn sorted(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn case(number: usize, folder: &Path) -> Result<Case, Problem> {
    let file = folder.join(KEY);
    let content = read_text(&file)?;
    let key: Expected = serde_json::from_str(&content)
        .map_err(|error| Problem::at(&file, error.line(), format!("the key is malformed: {error}")))?;
    let fault = |word: &str, message: String| Problem {
        line: content.lines().position(|it| it.contains(word)).map(|at| at + 1),
        ..Problem::in_file(&file, message)
    };
    if let Some(name) = key.documents.keys().find(|name| !folder.join(name).is_file()) {
        return Err(fault(name, format!("the document `{name}` is missing")));
    }
    if let Some(path) = key.not_stated.iter().find(|path| key.fields.contains_key(*path)) {
        return Err(fault(path, format!("`{path}` is in both `fields` and `not_stated`")));
    }
    let rows: Vec<Value> =
        (key.documents.iter().map(|(name, kind)| row(&type_of(name), &kind.as_str().into())))
            .chain(key.fields.iter().map(|(path, keyed)| row(path, &keyed.value)))
            .chain(key.not_stated.iter().map(|path| row(path, &Value::Null)))
            .chain(key.conflicts.iter().map(|path| conflict(path)))
            .collect();
    let hashes: String = sorted(folder)
        .iter()
        .filter(|path| **path != file)
        .filter_map(|path| std::fs::read(path).ok())
        .map(sha256)
        .collect();
    let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Case {
        file: id.clone(),
        id,
        sha256: sha256(hashes),
        family: key.family,
        confirmed: true,
        slices: key.slices,
        key: Object::from_iter([("rows".to_owned(), rows.into())]),
        line: number + 1,
        ..Case::default()
    })
}

/// If the folder is one of packs, the path that stands for all their keys, and their cases.
pub(super) fn load(path: &Path) -> Option<Result<(PathBuf, Vec<Case>), Problems>> {
    let folder = if path.ends_with(KEY) && !path.exists() { path.parent()? } else { path };
    let packs: Vec<PathBuf> = sorted(folder).into_iter().filter(|it| it.join(KEY).is_file()).collect();
    let (mut cases, mut problems) = (Vec::new(), Problems::default());
    for (number, pack) in packs.iter().enumerate() {
        case(number, pack).map_or_else(|problem| problems.0.push(problem), |case| cases.push(case));
    }
    (!packs.is_empty()).then(|| problems.or((folder.join(KEY), cases)))
}

/// The JSON of `affiant pack` as rows. A field that the key leaves open is not scored.
pub fn pack_rows(case: &Case, pack: &Object) -> Object {
    let list = |name: &str| pack.get(name).and_then(Value::as_array).into_iter().flatten();
    let read = |keyed: &Object| {
        let path = text(keyed, "field").filter(|path| !path.starts_with("conflict on "))?;
        if let Some(document) =
            list("documents").find(|it| type_of(it["file"].as_str().unwrap_or_default()) == path)
        {
            return Some(row(&path, &document["type"]));
        }
        let field = pack.get("fields").map_or(&Value::Null, |fields| &fields[&path]);
        let mut row = row(&path, &field["value"]);
        ["reason", "doubts", "evidence"].into_iter().for_each(|name| row[name] = field[name].clone());
        Some(row)
    };
    let conflicts = list("conflicts").filter_map(|it| Some(conflict(it["field"].as_str()?)));
    let rows: Vec<Value> = rows(&case.key).filter_map(read).chain(conflicts).collect();
    Object::from_iter([
        ("rows".to_owned(), rows.into()),
        ("warnings".to_owned(), list("warnings").cloned().collect()),
    ])
}
