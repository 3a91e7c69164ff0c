//! One request, tried again while its failure may pass.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use affiant_core::{Error, ErrorCode};
use ureq::http::HeaderMap;

use crate::endpoint::Endpoint;
use crate::reply;

const FIRST_WAIT: Duration = Duration::from_millis(400);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(15);
/// An endpoint that asks for a longer wait than this has a quota that will not come back during this run.
const LONGEST_WAIT: Duration = Duration::from_secs(90);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const LARGEST_REPLY: u64 = 8 << 20;
/// After this many requests in a row have used up their retries, each gets one try until one succeeds.
const FAILURES_TO_GIVE_UP: u32 = 3;

/// A response that trying again would not change.
pub(crate) struct Response {
    /// The HTTP status, or the code of an error that came with a status of success.
    pub(crate) status: u16,
    is_status_in_body: bool,
    pub(crate) body: String,
}

impl Response {
    fn new(status: u16, body: String) -> Self {
        let hidden =
            (status < 300).then(|| reply::hidden_status(&serde_json::from_str(&body).ok()?)).flatten();
        Self { status: hidden.unwrap_or(status), is_status_in_body: hidden.is_some(), body }
    }

    /// Its status and complaint, for a message.
    pub(crate) fn summary(&self) -> String {
        let source = if self.is_status_in_body { "error" } else { "HTTP" };
        format!("{source} {}: {}", self.status, reply::shortened(&reply::complaint(&self.body)))
    }
}

/// A failure that may pass.
struct TransientFailure {
    cause: String,
    advice: &'static str,
    wait: Option<Duration>,
}

#[derive(Debug)]
pub(crate) struct Http {
    /// There is none if the environment names a proxy that can't be used.
    agent: Result<ureq::Agent, Error>,
    running: Mutex<usize>,
    room: Condvar,
    failures: AtomicU32,
}

/// One of the places among the requests that may run at once.
struct Permit<'a>(&'a Http);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.running.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.room.notify_one();
    }
}

/// `retry-after-ms`, or else `Retry-After` in seconds or as a date.
fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok().map(str::trim);
    let seconds =
        |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let until = || {
        let then = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        Some(then.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    };
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(until)
}

/// Doubles each time, with jitter so that threads do not come back together.
fn back_off(attempt: u32) -> Duration {
    let jitter = 0.75 + (RandomState::new().hash_one(attempt) % 250) as f64 / 1000.0;
    FIRST_WAIT.saturating_mul(1 << attempt.min(8)).min(LONGEST_BACK_OFF).mul_f64(jitter)
}

impl Http {
    pub(crate) fn new(endpoint: &Endpoint) -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would send the document somewhere that the user did not choose.
            .max_redirects(0)
            .timeout_global(Some(endpoint.timeout))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("affiant/", env!("CARGO_PKG_VERSION")))
            .tls_config(affiant_encoder::tls());
        Self {
            agent: affiant_encoder::proxy_for(&endpoint.url)
                .map(|proxy| config.proxy(proxy).build().into())
                .map_err(|error| Error::new(ErrorCode::Endpoint, error.to_string())),
            running: Mutex::new(0),
            room: Condvar::new(),
            failures: AtomicU32::new(0),
        }
    }

    fn permit(&self, most: usize) -> Permit<'_> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        *self
            .room
            .wait_while(running, |running| *running >= most.max(1))
            .unwrap_or_else(PoisonError::into_inner) += 1;
        Permit(self)
    }

    /// The permit is held while waiting, so an endpoint that is overloaded gets fewer requests and not more.
    pub(crate) fn post(&self, endpoint: &Endpoint, body: &str) -> Result<Response, Error> {
        let agent = self.agent.as_ref().map_err(Error::clone)?;
        let _permit = self.permit(endpoint.concurrency);
        let retries =
            if self.failures.load(Ordering::Relaxed) < FAILURES_TO_GIVE_UP { endpoint.retries } else { 0 };
        let mut attempt = 0;
        loop {
            let TransientFailure { cause, advice, wait } = match Self::once(agent, endpoint, body) {
                Ok(response) => {
                    self.failures.store(0, Ordering::Relaxed);
                    return Ok(response);
                }
                Err(failure) => failure,
            };
            let detail = match wait.unwrap_or_else(|| back_off(attempt)) {
                wait if wait > LONGEST_WAIT => format!(", and asks for a wait of {} s", wait.as_secs()),
                wait if attempt < retries => {
                    std::thread::sleep(wait);
                    attempt += 1;
                    continue;
                }
                _ if attempt > 0 => format!(", after {} tries", attempt + 1),
                _ => String::new(),
            };
            self.failures.fetch_add(1, Ordering::Relaxed);
            let message = format!("the endpoint at {} {cause}{detail}; {advice}", endpoint.host());
            return Err(Error::new(ErrorCode::Endpoint, endpoint.scrub(&message)));
        }
    }

    fn once(agent: &ureq::Agent, endpoint: &Endpoint, body: &str) -> Result<Response, TransientFailure> {
        let failed = |error: ureq::Error| match error {
            ureq::Error::Timeout(reason) if reason != ureq::Timeout::Connect => TransientFailure {
                cause: format!("timed out after {} s", endpoint.timeout.as_secs_f64()),
                advice: "raise --timeout, or lower --concurrency",
                wait: None,
            },
            error => match agent.config().proxy() {
                Some(proxy) => TransientFailure {
                    cause: format!(
                        "could not be reached through the proxy at {}:{} ({error})",
                        proxy.host(),
                        proxy.port()
                    ),
                    advice: "check the proxy and --base-url, or put the endpoint's host in NO_PROXY",
                    wait: None,
                },
                None => TransientFailure {
                    cause: format!("could not be reached ({error})"),
                    advice: "check --base-url, and that the server is running",
                    wait: None,
                },
            },
        };
        let mut request = agent.post(&endpoint.url).content_type("application/json");
        if let Some(key) = &endpoint.key {
            request = request.header("Authorization", format!("Bearer {}", key.0));
        }
        let mut response = request.send(body).map_err(failed)?;
        let (status, wait) = (response.status().as_u16(), asked_wait(response.headers()));
        let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec().map_err(failed)?;
        let response = Response::new(status, endpoint.scrub(&String::from_utf8_lossy(&bytes)));
        let (state, advice) = match response.status {
            429 if response.body.contains("insufficient_quota") => return Ok(response),
            402 if wait.is_some() => {
                ("has too many requests under way for the account's credit", "lower --concurrency")
            }
            429 => ("is rate-limiting requests", "lower --concurrency, or run this again later"),
            503 => ("is overloaded or still starting", "run this again later"),
            408 | 409 | 500.. => ("failed", "run this again later"),
            _ => return Ok(response),
        };
        Err(TransientFailure { cause: format!("{state} ({})", response.summary()), advice, wait })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(headers: &[(&'static str, &str)]) -> Option<Duration> {
        asked_wait(
            &headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect(),
        )
    }

    #[test]
    fn a_wait_is_read_in_milliseconds_first_then_in_seconds_or_as_a_date() {
        assert_eq!(
            wait(&[("retry-after-ms", "250"), ("retry-after", "9")]),
            Some(Duration::from_millis(250))
        );
        assert_eq!(wait(&[("retry-after", "9")]), Some(Duration::from_secs(9)));
        assert_eq!(wait(&[("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")]), Some(Duration::ZERO));
        assert!(
            wait(&[("retry-after", "Thu, 21 Oct 2100 07:28:00 GMT")]).is_some_and(|wait| wait > LONGEST_WAIT)
        );
        assert_eq!([wait(&[("retry-after", "-1")]), wait(&[("retry-after", "soon")])], [None; 2]);
    }

    #[test]
    fn the_back_off_grows_up_to_its_limit() {
        assert!(back_off(0) < back_off(1) && back_off(1) < back_off(2) && back_off(40) <= LONGEST_BACK_OFF);
    }
}
