//! The declarations reader, as the source of replies to a set's cases.

use std::path::PathBuf;
use std::time::Instant;

use affiant_eval::{Case, Reply, Set};

use super::reply::{with_calls, with_text};
use crate::declarations::Extractor;

/// The extractor with the forms that it can learn from all the files of a set.
pub fn with_forms_of(extractor: Extractor, set: &Set, threads: usize) -> Extractor {
    let mut files: Vec<PathBuf> = set.cases.iter().map(|case| set.path(case)).collect();
    files.sort_unstable();
    files.dedup();
    let round = extractor.round(files.iter().map(PathBuf::as_path), threads);
    let learned = round.all_forms()[extractor.forms().len()..].to_vec();
    extractor.with_forms(learned)
}

fn failed(case: &Case, cause: impl ToString) -> Reply {
    Reply { error: Some(cause.to_string()), ..Reply::default() }.to(case)
}

/// Reads a case's file, or `planted` in its place.
pub fn read_declaration(extractor: &Extractor, set: &Set, case: &Case, planted: Option<&str>) -> Reply {
    let bytes = match planted.map_or_else(|| affiant_document::load(&set.path(case)), |text| Ok(text.into()))
    {
        Ok(bytes) => bytes,
        Err(error) => return failed(case, error),
    };
    let started = Instant::now();
    let mut readings = extractor.read_bytes(&case.file, &bytes);
    let latency_ms = Some(started.elapsed().as_secs_f64() * 1000.0);
    if case.part.is_some() && readings.iter().any(|reading| reading.part().is_some()) {
        readings.retain(|reading| reading.part() == case.part.as_deref());
    } else if readings.iter().any(|reading| reading.result.is_ok()) {
        readings.retain(|reading| reading.result.is_ok());
    }
    let reading = match &readings[..] {
        [] => {
            return failed(
                case,
                format!("the file has no part `{}`", case.part.as_deref().unwrap_or_default()),
            );
        }
        [first, _, ..] if first.result.is_ok() => {
            let cause = format!(
                "the file was read as {} declarations; if it holds several, give each case a `part`",
                readings.len()
            );
            return failed(case, cause);
        }
        [reading, ..] => reading,
    };
    let reply = match &reading.result {
        Ok(declaration) => {
            let output = serde_json::to_value(declaration).and_then(serde_json::from_value).ok();
            // The rules' rows are scored, and a resumed run asks the model again.
            let failure = declaration.warnings().iter().find(|warning| warning.code() == "model_failed");
            Reply { output, latency_ms, error: failure.map(|it| it.message().to_owned()), ..Reply::default() }
                .to(case)
        }
        Err(failure) => failed(case, failure.error()),
    };
    let reply = reading.calls.iter().fold(reply, |reply, calls| with_calls(reply, calls));
    reading.document.iter().fold(reply, |reply, document| with_text(reply, case, document))
}
