//! Learns the forms that a register's files are on.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use affiant_core::Error;
use affiant_declarations::KnownFrom;
use affiant_document::{Document, Opened};
use affiant_engine::{Extractor, Kept, Opener, batch};

use crate::engine::Original;
use crate::form::Form;

/// Forms are learned from no more documents than this, and from none with more bytes of text than that.
const MOST_DOCUMENTS: usize = 192;
const LONGEST_RETURN: usize = 200_000;

/// What opens files to see which form they are on. Their documents are kept until they are read.
pub(super) struct Learner {
    opener: Opener,
    pub(super) kept: Arc<Kept>,
    /// How many files it opens at once.
    pub(super) threads: usize,
}

/// An extractor that also has these forms.
pub(super) fn with_forms(extractor: Extractor, forms: &[Form]) -> Result<Extractor, Error> {
    Ok(extractor.with_forms(forms.iter().map(Form::known).collect::<Result<Vec<_>, _>>()?))
}

impl Learner {
    pub(super) fn new(opener: Opener) -> Self {
        let kept = Arc::<Kept>::default();
        Self { opener: opener.keeping(kept.clone()), kept, threads: batch::threads(None) }
    }

    fn extractor(&self, known: &[Form]) -> Result<Extractor, Error> {
        with_forms(Extractor::new().opening_with(self.opener.clone()), known)
    }

    /// The forms, besides those that are known, that `extract` starts to read these files with.
    pub(super) fn round(&self, paths: &[&Path], known: &[Form]) -> Result<Vec<Form>, Error> {
        let round = self.extractor(known)?.round(paths.iter().copied(), self.threads);
        Ok(round.forms()[known.len()..].iter().map(Form::from).collect())
    }

    /// The same for stored files. A known form that can't be used is reported when they are read.
    pub(super) fn learn(&self, files: &[Original], known: &[Form]) -> Vec<Form> {
        let Ok(extractor) = self.extractor(known) else { return Vec::new() };
        let mut parts: Vec<Opened> = Vec::new();
        let is_return =
            |it: &Opened| it.document.as_ref().is_ok_and(|it| it.source.text().len() <= LONGEST_RETURN);
        let gather = |opened: Vec<Opened>| {
            parts.extend(opened.into_iter().filter(is_return));
            parts.sort_by(|a, b| (&a.sha256, &a.part).cmp(&(&b.sha256, &b.part)));
            parts.dedup_by(|a, b| (&a.sha256, &a.part) == (&b.sha256, &b.part));
            parts.truncate(MOST_DOCUMENTS);
            Ok::<_, Infallible>(())
        };
        let open = |file: &Original| self.opener.open(&file.name, &file.bytes);
        let Ok(()) = batch::in_order(files, self.threads, open, gather);
        let documents: Vec<&Document> = parts.iter().flat_map(|it| &it.document).collect();
        extractor.learning_from(&documents).forms()[known.len()..].iter().map(Form::from).collect()
    }

    pub(super) fn is_on(&self, file: &Original, forms: &[Form]) -> bool {
        let results = self.extractor(forms).map(|it| it.extract_bytes(&file.name, &file.bytes));
        results.iter().flatten().flatten().any(|it| {
            it.form().known_from() != KnownFrom::File
                && forms.iter().any(|form| form.facts.id == it.form().id())
        })
    }
}
