//! Counts, in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use affiant_register::Overview;

/// For each route and status, how many requests there were and how long they took.
#[derive(Default)]
pub(crate) struct Metrics(Mutex<BTreeMap<(String, u16), (u64, Duration)>>);

fn family(name: &str, kind: &str, help: &str, samples: impl IntoIterator<Item = (String, String)>) -> String {
    let lines: String =
        samples.into_iter().map(|(labels, value)| format!("affiant_{name}{labels} {value}\n")).collect();
    format!("# HELP affiant_{name} {help}\n# TYPE affiant_{name} {kind}\n{lines}")
}

impl Metrics {
    pub(crate) fn count(&self, route: String, status: u16, took: Duration) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (count, time) = all.entry((route, status)).or_default();
        (*count, *time) = (*count + 1, *time + took);
    }

    pub(crate) fn text(&self, all: &Overview) -> String {
        let requests = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let labels = |(route, status): &(String, u16)| format!("{{route=\"{route}\",status=\"{status}\"}}");
        let kinds = [
            ("declaration", all.declarations),
            ("pack", all.packs),
            ("filing", all.filings),
            ("failure", all.failures),
        ];
        let one = |value: i64| [(String::new(), value.to_string())];
        [
            family(
                "records",
                "gauge",
                "Records in the register.",
                kinds.map(|(kind, count)| (format!("{{kind=\"{kind}\"}}"), count.to_string())),
            ),
            family("files_waiting", "gauge", "Files that no worker has read yet.", one(all.waiting)),
            family("records_to_review", "gauge", "Records that wait for review.", one(all.to_review)),
            family(
                "requests_total",
                "counter",
                "Requests to this process.",
                requests.iter().map(|(key, it)| (labels(key), it.0.to_string())),
            ),
            family(
                "request_seconds_total",
                "counter",
                "Time spent on them.",
                requests.iter().map(|(key, it)| (labels(key), it.1.as_secs_f64().to_string())),
            ),
        ]
        .concat()
    }
}
