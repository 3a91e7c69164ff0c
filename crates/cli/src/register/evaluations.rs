//! What the web app shows beside the register: recorded evaluations, and tables such as a roster.

use affiant_core::Error;
use affiant_engine::Opener;
use affiant_eval::report::{self, Subject};
use affiant_eval::run::Store;
use affiant_web::{Evaluation, Library};

pub(super) struct Evaluations {
    pub(super) runs: Store,
    pub(super) opener: Opener,
}

impl Library for Evaluations {
    fn evaluations(&self) -> Vec<Evaluation> {
        let listed = |header: affiant_eval::run::Header| {
            let score = self.runs.finished(&header)?.ok()?.score;
            let set = header.set.strip_prefix(header.set.ancestors().nth(2).unwrap_or("".as_ref()));
            let set = set.ok()?.display().to_string();
            let (row_exact, false_nil) = (score.rates.row_exact.rate, score.false_nil);
            Some(Evaluation {
                id: header.id,
                started: header.started,
                set,
                reader: header.reader.name,
                row_exact,
                false_nil,
            })
        };
        let mut all: Vec<Evaluation> = self.runs.headers().into_iter().filter_map(listed).collect();
        all.sort_by(|a, b| b.started.cmp(&a.started));
        all
    }

    fn report(&self, id: &str) -> Option<String> {
        // The id comes from a request, so it is only ever compared, and never used as a path.
        let header = self.runs.headers().into_iter().find(|it| it.id == id)?;
        let run = self.runs.finished(&header)?.ok()?;
        Some(report::html(&[Subject { run: &run, replies: &self.runs.replies(&header.id, &run) }]))
    }

    fn table(&self, bytes: &[u8]) -> Result<Vec<Vec<String>>, Error> {
        self.opener.rows(bytes)
    }
}
