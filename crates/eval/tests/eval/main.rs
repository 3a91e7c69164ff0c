//! Sets, scores and runs, through the crate's own API.

mod calibration;
mod comparing;
mod mistakes;
mod sets;

use std::fs;

use affiant_eval::run::{Header, Reader};
use affiant_eval::{Problems, Reply, Run, Set};
use serde_json::{Value, json};
use tempfile::TempDir;

const FORM: &str = "Tarn Water plc, Orlop Marine Ltd, Quill Press Ltd and Vetch Farms Ltd are named here.";

fn item(section: &str, entity: &str, interest_type: &str) -> Value {
    json!({"section": section, "outcome": "EXTRACTED", "holder": "self", "entity": entity, "interest_type": interest_type})
}

fn absence(section: &str, outcome: &str) -> Value {
    json!({"section": section, "outcome": outcome})
}

/// Two holdings, an office, a nil and a silence.
fn key() -> Value {
    let mut priced = item("securities", "Tarn Water plc", "equity_security");
    (priced["amount_cents"], priced["currency"]) = (json!(90_000), json!("GBP"));
    json!({"id": "A", "file": "a.txt", "declared_on": "2025-03-17", "rows": [
        priced,
        item("securities", "Orlop Marine Ltd", "equity_security"),
        item("directorships", "Quill Press Ltd", "directorship"),
        absence("outside_engagements", "NIL_DECLARED"),
        absence("family_interests", "NOT_STATED"),
    ]})
}

/// Loads a folder of these files and the form `a.txt`.
fn load(files: &[(&str, &str)]) -> Result<Set, Problems> {
    let folder = TempDir::new().unwrap();
    files
        .iter()
        .chain(&[("a.txt", FORM)])
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    Set::load(folder.path())
}

fn run(set: &Set, kind: &str, outputs: &[Value]) -> Run {
    let reply = |(case, output): (_, &Value)| {
        Reply { output: output.as_object().cloned(), text: Some(FORM.to_owned()), ..Reply::default() }
            .to(case)
    };
    let replies: Vec<Reply> = set.cases.iter().zip(outputs).map(reply).collect();
    Run::new(Header::new(set, Reader { kind: kind.to_owned(), ..Reader::default() }), set, &replies)
}
