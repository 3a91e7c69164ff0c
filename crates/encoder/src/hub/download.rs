//! Downloads one revision of a model.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::Agent;

use super::{NEEDED, Progress, Record};
use crate::Error;

const TO_CONNECT: Duration = Duration::from_secs(20);
/// A mirror may have to fetch a file before it sends the first byte.
const OF_SILENCE: Duration = Duration::from_secs(120);
const FOR_A_FILE: Duration = Duration::from_secs(2 * 60 * 60);
const LARGEST_FILE: u64 = 4 << 30;

pub(super) fn model(endpoint: &str, name: &str, into: &Path, progress: Progress) -> Result<Record, Error> {
    let config = Agent::config_builder()
        .tls_config(crate::tls())
        .user_agent(concat!("affiant/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(TO_CONNECT))
        .timeout_connect(Some(TO_CONNECT))
        .timeout_per_read(Some(OF_SILENCE))
        .timeout_global(Some(FOR_A_FILE));
    let agent = config.build().new_agent();
    let mut record = Record { name: name.to_owned(), revision: None, sha256: BTreeMap::new() };
    for file in NEEDED {
        // Later files are asked for by commit, so that a push to the hub can't mix two revisions.
        let revision = record.revision.as_deref().unwrap_or("main");
        let url = format!("{}/{name}/resolve/{revision}/{file}", endpoint.trim_end_matches('/'));
        let failed = |cause| Error(format!("{file} could not be downloaded: {cause}"));
        let (commit, promised) = describe(&agent, &url).map_err(|error| failed(explain(error)))?;
        let report = |done, size| progress(file, done, size);
        let sha256 = save(&agent, &url, &into.join(file), &report).map_err(failed)?;
        if promised.is_some_and(|promised| promised != sha256) {
            return Err(failed("its SHA-256 is not the one that the hub gives; try again".to_owned()));
        }
        record.revision = record.revision.or(commit);
        record.sha256.insert(file.to_owned(), sha256);
    }
    Ok(record)
}

/// The commit and, for a large file, the SHA-256. The hub gives them before it redirects.
fn describe(agent: &Agent, url: &str) -> Result<(Option<String>, Option<String>), ureq::Error> {
    let response = agent.head(url).config().max_redirects(0).build().call()?;
    let hex = |header: &str, digits: usize| {
        let value = response.headers().get(header)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"');
        (value.len() == digits && value.chars().all(|c| c.is_ascii_hexdigit())).then(|| value.to_lowercase())
    };
    Ok((hex("x-repo-commit", 40), hex("x-linked-etag", 64).or_else(|| hex("etag", 64))))
}

/// Gives the SHA-256 of what was written.
fn save(agent: &Agent, url: &str, path: &Path, report: &dyn Fn(u64, Option<u64>)) -> Result<String, String> {
    let body = agent.get(url).call().map_err(explain)?.into_body();
    let size = body.content_length();
    let mut body = body.into_with_config().limit(LARGEST_FILE).reader();
    let unwritable = |error| format!("{} can't be written: {error}", path.display());
    let mut file = File::create(path).map_err(unwritable)?;
    let (mut hash, mut done, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 18]);
    loop {
        report(done, size);
        let count = body
            .read(&mut buffer)
            .map_err(|error| format!("it was cut off after {done} bytes ({error}); try again"))?;
        if count == 0 {
            file.sync_all().map_err(unwritable)?;
            return Ok(format!("{:x}", hash.finalize()));
        }
        hash.update(&buffer[..count]);
        file.write_all(&buffer[..count]).map_err(unwritable)?;
        done += count as u64;
    }
}

fn explain(error: ureq::Error) -> String {
    match error {
        ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
            format!("the hub has no such public file (HTTP {status}); check the model's name")
        }
        ureq::Error::StatusCode(status) => format!("the hub answered HTTP {status}; try again later"),
        other => format!("the hub can't be reached ({other}); check the network and HF_ENDPOINT"),
    }
}
