//! Learns forms for a register, and `affiant register forms`, which lists and forgets them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use affiant::{Error, Extractor, Isolation, Kept};
use affiant_document::{Document, Opened};
use affiant_register::{Engine, Fault, Form, Original, Register, Remembered, Result};
use clap::Args;

use super::{Format, RegisterArg, print};
use crate::output::plain;
use crate::{Ending, batch, say};

/// Forms are learned from no more documents than this, and from none with more bytes of text than that.
const MOST_DOCUMENTS: usize = 192;
const LONGEST_RETURN: usize = 200_000;

/// What opens files to see which form they are on. Their documents are kept until they are read.
pub(super) struct Learner {
    isolation: Isolation,
    pub(super) kept: Arc<Kept>,
    /// How many files it opens at once.
    pub(super) threads: usize,
}

/// An extractor that also has these forms.
pub(super) fn with_forms(extractor: Extractor, forms: &[Form]) -> Result<Extractor, Error> {
    Ok(extractor.with_forms(forms.iter().map(Form::known).collect::<Result<Vec<_>, _>>()?))
}

impl Learner {
    pub(super) fn new(isolation: Isolation) -> Self {
        let kept = Arc::<Kept>::default();
        Self { isolation: isolation.keeping(kept.clone()), kept, threads: batch::threads(None) }
    }

    fn extractor(&self, known: &[Form]) -> Result<Extractor, Error> {
        with_forms(Extractor::new().isolate(self.isolation.clone()), known)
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
            Ok(())
        };
        let open = |file: &Original| self.isolation.open(&file.name, &file.bytes);
        batch::in_order(files, self.threads, open, gather).expect("gathering never fails");
        let documents: Vec<&Document> = parts.iter().flat_map(|it| &it.document).collect();
        extractor.learning_from(&documents).forms()[known.len()..].iter().map(Form::from).collect()
    }

    pub(super) fn is_on(&self, file: &Original, forms: &[Form]) -> bool {
        let results = self.extractor(forms).map(|it| it.extract_bytes(&file.name, &file.bytes));
        results.iter().flatten().flatten().any(|it| {
            it.form().known_from() != affiant::KnownFrom::File
                && forms.iter().any(|form| form.facts.id == it.form().id())
        })
    }
}

/// Remembers the forms of some blanks, or none of them if one can't be read.
pub(super) async fn remember_blanks(
    register: &Register,
    engine: &dyn Engine,
    paths: &[PathBuf],
) -> Result<()> {
    let form = |path: &PathBuf| {
        let name = path.to_string_lossy();
        let form = affiant_document::load(path).and_then(|bytes| engine.blank(&name, &bytes));
        form.map_err(|error| Fault::invalid(format!("{name}: {error}")))
    };
    register.remember(&paths.iter().map(form).collect::<Result<Vec<_>>>()?).await.map(drop)
}

#[derive(Args)]
pub(crate) struct FormsArgs {
    /// Forget the form with this id; what was read against it stays as it is
    #[arg(long, value_name = "ID")]
    forget: Option<String>,
    /// How to print the list; JSON has each form's printed text as a profile
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
}

pub(super) async fn run(register: &Register, args: &FormsArgs) -> Result<Ending> {
    if let Some(id) = &args.forget {
        register.forget_form(id).await?;
        say(plain(&format!(
            "Forgot form {id}. Its returns keep their readings until `affiant register reread`."
        )));
        return Ok(Ending::AllRead);
    }
    let row = |Remembered { form, returns, .. }: &Remembered| {
        let it = &form.facts;
        let title = it.title.clone().unwrap_or_default();
        [it.id.clone(), title, it.origin().to_owned(), it.questions.to_string(), returns.to_string()]
    };
    args.format.print(&register.remembered().await?, |all| match all.is_empty() {
        true => {
            "No form is remembered. Add three returns on one, or give its blank with --blank.\n".to_owned()
        }
        false => print::table(["Id", "Title", "Known", "Questions", "Returns"], all.iter().map(row)),
    })
}
