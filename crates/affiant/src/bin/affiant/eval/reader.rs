//! affiant's readers, as the source of replies to a set's cases.

use std::time::Instant;

use affiant::{Calls, Error, Extractor, Isolation};
use affiant_document::{Document, Format};
use affiant_eval::run::Tokens;
use affiant_eval::{Case, Reply, Set};
use affiant_model::Usage;

/// A case's document, without reading it as anything.
pub(super) fn text(set: &Set, case: &Case, isolation: &Isolation) -> Result<Document, Error> {
    let parts = isolation.open(&case.file, &affiant_document::load(&set.path(case))?);
    crate::read::choose(parts, case.part.as_deref())
}

/// The reply with its document's text, and how the document was made.
pub(super) fn with_text(reply: Reply, case: &Case, document: &Document) -> Reply {
    let is_mail = case.file.to_lowercase().ends_with(".eml");
    let source = match document.format {
        _ if document.pages.iter().any(|page| page.scanned) => "scan",
        Format::Text | Format::Markdown | Format::Html if is_mail => "e-mail",
        Format::Text | Format::Markdown => "typed",
        _ => "native",
    };
    Reply { text: Some(document.source.text().to_owned()), source: Some(source.to_owned()), ..reply }
}

pub(super) fn with_calls(reply: Reply, calls: &Calls) -> Reply {
    let Usage { input, cached, output, reasoning, from_cache, .. } = calls.usage;
    Reply {
        ungrounded: calls.ungrounded.as_ref().and_then(|it| it.as_object()).cloned(),
        raw: calls.replies.clone(),
        usage: Tokens { input, cached, output, reasoning },
        // A reply from the cache says nothing of the endpoint's speed.
        latency_ms: reply.latency_ms.filter(|_| from_cache == 0),
        ..reply
    }
}

fn failed(case: &Case, cause: impl ToString) -> Reply {
    Reply { error: Some(cause.to_string()), ..Reply::default() }.to(case)
}

/// Reads a case's file, or `planted` in its place.
pub(super) fn read(extractor: &Extractor, set: &Set, case: &Case, planted: Option<&str>) -> Reply {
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
