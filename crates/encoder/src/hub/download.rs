//! Downloads one revision of a model.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::http::{Method, Request, Response, Uri};
use ureq::{Agent, Body};
use url::Url;

use super::files::Record;
use super::names::NEEDED;
use super::shape;
use crate::error::Error;
use crate::proxy::proxy_for;
use crate::tls::tls;

/// Is told a file's name, the bytes received so far, and the file's size if that is known.
pub type Progress<'a> = &'a dyn Fn(&str, u64, Option<u64>);

const TO_CONNECT: Duration = Duration::from_secs(20);
/// A mirror may have to fetch a file before it sends the first byte.
const OF_SILENCE: Duration = Duration::from_secs(120);
const FOR_A_FILE: Duration = Duration::from_secs(2 * 60 * 60);
const LARGEST_FILE: u64 = 4 << 30;
const MOST_REDIRECTS: usize = 10;

pub(super) fn model(endpoint: &str, name: &str, into: &Path, progress: Progress) -> Result<Record, Error> {
    let config = Agent::config_builder()
        .max_redirects(0)
        .tls_config(tls())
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
        let (commit, promised) = describe(&agent, &url).map_err(failed)?;
        let report = |done, size| progress(file, done, size);
        let sha256 = save(&agent, &url, &into.join(file), &report).map_err(failed)?;
        if !shape::is_right(into, file) {
            let cause = "what came is not that file, and may be a proxy's block page or a sign-in page; check the \
                         network and HF_ENDPOINT";
            return Err(failed(cause.to_owned()));
        }
        if promised.is_some_and(|promised| promised != sha256) {
            return Err(failed("its SHA-256 is not the one that the hub gives; try again".to_owned()));
        }
        record.revision = record.revision.or(commit);
        record.sha256.insert(file.to_owned(), sha256);
    }
    Ok(record)
}

/// One request, through the proxy for its own address.
fn call(agent: &Agent, method: Method, url: &str) -> Result<Response<Body>, String> {
    let url: Uri = url.parse().map_err(|_| "the hub's address is no URL; check HF_ENDPOINT")?;
    let proxy = proxy_for(&url).map_err(|error| error.to_string())?;
    let request = Request::builder().method(method).uri(url).body(()).expect("its parts are valid");
    agent.run(agent.configure_request(request).proxy(proxy).build()).map_err(explain)
}

/// Redirects are followed here, since each may need another proxy or none.
fn fetch(agent: &Agent, url: &str) -> Result<Body, String> {
    let mut url = url.to_owned();
    for _ in 0..=MOST_REDIRECTS {
        let response = call(agent, Method::GET, &url)?;
        if !response.status().is_redirection() {
            return Ok(response.into_body());
        }
        let next = || Url::parse(&url).ok()?.join(response.headers().get("location")?.to_str().ok()?).ok();
        url = next().ok_or("the hub redirected to no address")?.into();
    }
    Err("the hub redirected too often; check HF_ENDPOINT".to_owned())
}

/// The commit and, for a large file, the SHA-256. The hub gives them before it redirects.
fn describe(agent: &Agent, url: &str) -> Result<(Option<String>, Option<String>), String> {
    let response = call(agent, Method::HEAD, url)?;
    let hex = |header: &str, digits: usize| {
        let value = response.headers().get(header)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"');
        (value.len() == digits && value.chars().all(|c| c.is_ascii_hexdigit())).then(|| value.to_lowercase())
    };
    Ok((hex("x-repo-commit", 40), hex("x-linked-etag", 64).or_else(|| hex("etag", 64))))
}

/// Gives the SHA-256 of what was written.
fn save(agent: &Agent, url: &str, path: &Path, report: &dyn Fn(u64, Option<u64>)) -> Result<String, String> {
    let body = fetch(agent, url)?;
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
        other => format!("the hub can't be reached ({other}); check the network, any proxy and HF_ENDPOINT"),
    }
}
