//! Opens a set, and says what it holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::lines::{self, KEY_FILES};
use super::{packs, validate};
use crate::hash::sha256;
use crate::problem::{Problem, Problems};
use crate::record;
use crate::rubric::{DECLARATIONS, PACKS, Rubric};

/// A set whose key is well formed and whose documents are all there.
#[derive(Debug, Clone)]
pub struct Set {
    /// The key's file.
    pub key_file: PathBuf,
    /// How records are compared.
    pub rubric: Rubric,
    /// The cases, in the key's order.
    pub cases: Vec<Case>,
}

fn find_key(path: &Path) -> Result<PathBuf, Problem> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    match &KEY_FILES.map(|name| path.join(name)).into_iter().filter(|file| file.exists()).collect::<Vec<_>>()
        [..]
    {
        [file] => Ok(file.clone()),
        [] => Err(Problem::in_file(
            path,
            "there is no gold.jsonl or gold.csv; `affiant eval starter` writes an example",
        )),
        _ => Err(Problem::in_file(
            path,
            "there is both a gold.jsonl and a gold.csv; give the path of the one to use",
        )),
    }
}

impl Set {
    /// Opens a folder that holds `gold.jsonl` or `gold.csv`, a key file of any name, or a folder of packs.
    pub fn load(path: &Path) -> Result<Self, Problems> {
        let key_file = match find_key(path) {
            Ok(file) if file.exists() => file,
            found => {
                let (key_file, cases) = packs::load(path).unwrap_or_else(|| {
                    Err(found.map_or_else(Into::into, |it| {
                        Problem::in_file(&it, "there is no such file or folder").into()
                    }))
                })?;
                let rubric = Rubric::built_in(PACKS).expect("it is built in");
                return Ok(Self { key_file, rubric, cases });
            }
        };
        let mut rubric = Rubric::load(&key_file.with_file_name("set.toml"))?;
        let lines::Lines { entries, columns, mut problems } = lines::read(&key_file, &rubric)?;
        if let Some(columns) = columns {
            validate::columns(&mut rubric, &columns).map_err(|message| Problem::at(&key_file, 1, message))?;
        }
        let (mut cases, mut first_lines) = (Vec::new(), HashMap::new());
        for entry in entries {
            let (case, mut faults) = validate::case(entry, &rubric, &key_file);
            let first = *first_lines.entry(case.id.clone()).or_insert(case.line);
            if first != case.line && !case.id.is_empty() {
                faults.push((
                    case.line,
                    format!("duplicate id `{}`; it is first used on line {first}", case.id),
                ));
            }
            problems
                .0
                .extend(faults.into_iter().map(|(line, message)| Problem::at(&key_file, line, message)));
            cases.push(case);
        }
        if cases.is_empty() && problems.0.is_empty() {
            problems.0.push(Problem::in_file(&key_file, "the key has no cases"));
        }
        problems.or(Self { key_file, rubric, cases })
    }

    /// Where a case's document is.
    pub fn path(&self, case: &Case) -> PathBuf {
        self.key_file.with_file_name("").join(&case.file)
    }

    /// Whether the documents are declarations of interests.
    pub fn is_declarations(&self) -> bool {
        self.rubric.kind == DECLARATIONS
    }

    /// Whether each case is a folder of documents that make one record.
    pub fn is_packs(&self) -> bool {
        self.rubric.kind == PACKS
    }

    /// How many records the key holds.
    pub fn records(&self) -> usize {
        self.cases.iter().map(|case| record::rows(&case.key).count()).sum()
    }

    /// A hash of the documents, the key's compared values and the rubric, whatever the key's format and place.
    pub fn hash(&self) -> String {
        let rubric = &self.rubric;
        let values = |record: &record::Record| {
            rubric.fields().filter_map(|it| Some(format!("{it}={}", record.get(it)?))).collect::<Vec<_>>()
        };
        let case = |case: &Case| {
            let mut rows: Vec<_> = record::Record::all(rubric, &case.key).iter().map(values).collect();
            rows.sort();
            let form = values(&record::Record::new(rubric, &case.key));
            sha256(serde_json::json!([case.id, case.sha256, case.part, form, rows]).to_string())
        };
        let mut cases: Vec<String> = self.cases.iter().map(case).collect();
        cases.sort();
        let compared = (&rubric.identity, &rubric.values, &rubric.form_values, &rubric.normalise);
        sha256(serde_json::json!([compared, cases]).to_string())
    }

    /// What the independent label check finds wrong with a declaration's key, given the form's text.
    pub fn check_labels(&self, case: &Case, text: &str) -> Vec<Problem> {
        let faults = affiant_corpus::check_labels(&validate::typed(&case.key), text);
        faults
            .into_iter()
            .map(|fault| Problem::at(&self.key_file, case.line, format!("{}: {fault}", case.id)))
            .collect()
    }
}
