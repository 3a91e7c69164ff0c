//! Any tool's output, from a file, as replies to a set's cases.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::golden::Set;
use super::lines;
use super::packs::pack_rows;
use crate::problem::{Problem, Problems};
use crate::record::{Object, text};
use crate::run::reply::Reply;

/// Finds cases by id, or by as much of the end of a path as tells them apart.
struct Index<'a> {
    set: &'a Set,
    ids: HashMap<&'a str, usize>,
    names: HashMap<&'a str, Vec<usize>>,
}

fn steps_back(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\'])
}

impl<'a> Index<'a> {
    fn new(set: &'a Set) -> Self {
        let mut index = Self { set, ids: HashMap::new(), names: HashMap::new() };
        for (at, case) in set.cases.iter().enumerate() {
            index.ids.insert(&case.id, at);
            index.names.entry(steps_back(&case.file).next().unwrap_or_default()).or_default().push(at);
        }
        index
    }

    fn find(&self, entry: &Object) -> Result<Option<usize>, String> {
        if let Some(&at) = text(entry, "id").and_then(|id| self.ids.get(id.as_str())) {
            return Ok(Some(at));
        }
        let Some(path) = text(entry, "file").or_else(|| text(entry, "source")) else {
            return text(entry, "id")
                .map(|_| None)
                .ok_or("an `id`, `file` or `source` must say which document this is".to_owned());
        };
        let part = text(entry, "part");
        let named =
            steps_back(&path).next().and_then(|name| self.names.get(name)).into_iter().flatten().copied();
        let shared = |at: usize| {
            steps_back(&path).zip(steps_back(&self.set.cases[at].file)).take_while(|(a, b)| a == b).count()
        };
        let fits: Vec<usize> = named
            .filter(|&at| self.set.cases[at].part.is_none() || self.set.cases[at].part == part)
            .collect();
        let longest = fits.iter().map(|&at| shared(at)).max();
        match fits.into_iter().filter(|&at| Some(shared(at)) == longest).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [at] => Ok(Some(at)),
            _ => Err(format!("`{path}` fits several cases; give its `id`")),
        }
    }
}

fn reply(entry: Object) -> Result<Reply, String> {
    let error = entry
        .get("error")
        .and_then(|error| error.get("message").or(Some(error)))
        .and_then(crate::rubric::text_of);
    let usage =
        entry.get("usage").filter(|usage| !usage.is_null()).cloned().map(serde_json::from_value).transpose();
    let reply = Reply {
        usage: usage.map_err(|error| format!("`usage` is malformed: {error}"))?.unwrap_or_default(),
        latency_ms: text(&entry, "latency_ms").and_then(|it| it.parse().ok()),
        ..Reply::default()
    };
    let has_rows =
        entry.get("rows").and_then(Value::as_array).is_some_and(|rows| rows.iter().all(Value::is_object));
    match error {
        Some(error) => Ok(Reply { error: Some(error), ..reply }),
        None if has_rows => Ok(Reply { output: Some(entry), ..reply }),
        None => Err("there must be `rows`, a list of objects, or else an `error`".to_owned()),
    }
}

/// A reply for each case, and a notice for each entry that is of no case. A case with no entry has failed.
pub fn read_output(set: &Set, file: &Path) -> Result<(Vec<Reply>, Vec<Problem>), Problems> {
    let lines::Lines { entries, mut problems, .. } = lines::read(file, &set.rubric)?;
    let (index, mut found, mut notices) = (Index::new(set), HashMap::new(), Vec::new());
    for lines::KeyEntry { line, object, .. } in entries {
        let added = index.find(&object).and_then(|at| {
            let Some(at) = at else {
                notices.push(Problem::at(file, line, "this document is not in the key, so it is not scored"));
                return Ok(());
            };
            let object = if set.is_packs() && object.contains_key("fields") {
                pack_rows(&set.cases[at], &object)
            } else {
                object
            };
            match found.insert(at, (line, reply(object)?)) {
                Some((first, _)) => {
                    Err(format!("duplicate id `{}`; it is first used on line {first}", set.cases[at].id))
                }
                None => Ok(()),
            }
        });
        problems.0.extend(added.err().map(|message| Problem::at(file, line, message)));
    }
    let replies = set.cases.iter().enumerate().map(|(at, case)| {
        let absent = || Reply {
            error: Some("the output has no entry for this document".to_owned()),
            ..Reply::default()
        };
        found.remove(&at).map_or_else(absent, |(_, reply)| reply).to(case)
    });
    problems.or((replies.collect(), notices))
}
