//! The pack reader, as the source of replies to a set of packs.

use std::collections::HashMap;
use std::time::Instant;

use affiant_eval::set::pack_rows;
use affiant_eval::{Case, Object, Reply, Set};
use affiant_packs::Input;
use serde_json::{Value, json};

use super::reply::with_calls;
use crate::packs::PackReader;
use crate::reader::{Calls, readable};

/// The documents' texts as one, and how many characters of it come before each.
fn joined(inputs: &[Input]) -> (String, HashMap<&str, usize>) {
    let (mut text, mut starts) = (String::new(), HashMap::new());
    for document in readable(inputs) {
        let file = document.source.file();
        text += &format!("===== {} =====\n", file.rsplit(['/', '\\']).next().unwrap_or(file));
        starts.insert(file, text.chars().count());
        text += &format!("{}\n\n", document.source.text());
    }
    (text, starts)
}

fn shift(output: &mut Object, starts: &HashMap<&str, usize>) {
    let rows = output.get_mut("rows").and_then(Value::as_array_mut).into_iter().flatten();
    for evidence in rows.filter_map(|row| row.get_mut("evidence")?.as_array_mut()).flatten() {
        let start =
            evidence["file"].as_str().and_then(|file| starts.get(file)).map_or(0, |&start| start as u64);
        for end in ["start", "end"] {
            evidence[end] = evidence[end].as_u64().map(|offset| offset + start).into();
        }
    }
}

/// Reads a case's pack.
pub fn read_pack(reader: &PackReader, set: &Set, case: &Case) -> Reply {
    let started = Instant::now();
    let (inputs, _) = reader.open([set.path(case)]);
    let (result, calls) = reader.read_opened(&case.file, &inputs);
    let (latency_ms, (text, starts)) = (Some(started.elapsed().as_secs_f64() * 1000.0), joined(&inputs));
    let is_scan = readable(&inputs).iter().any(|it| it.pages.iter().any(|page| page.scanned));
    let reply = Reply {
        text: Some(text),
        source: Some(if is_scan { "scan" } else { "native" }.to_owned()),
        ..Reply::default()
    };
    let (reply, ungrounded) = match result {
        Ok(pack) => {
            let mut json: Object =
                serde_json::to_value(&pack).and_then(serde_json::from_value).unwrap_or_default();
            let mut output = pack_rows(case, &json);
            shift(&mut output, &starts);
            let ungrounded = pack.ungrounded.map(|values| {
                json["fields"] =
                    values.into_iter().map(|(path, value)| (path, json!({"value": value}))).collect();
                pack_rows(case, &json).into()
            });
            let error =
                pack.warnings.iter().find(|it| it.code() == "model_failed").map(|it| it.message().to_owned());
            (Reply { output: Some(output), latency_ms, error, ..reply }, ungrounded)
        }
        Err(error) => (Reply { error: Some(error.to_string()), ..reply }, None),
    };
    with_calls(reply, &Calls { ungrounded, ..calls }).to(case)
}
