//! `affiant doctor`: what works on this machine, and what to do about the rest.

use std::io;

use affiant_engine::local_models::{Job, Readiness};
use affiant_register::words::counted;
use affiant_register::{Cause, Location, word};
use clap::Args;
use serde::Serialize;

use crate::config::{self, Config};
use crate::flags::filings::SearchArgs;
use crate::flags::model::ModelArgs;
use crate::progress;
use crate::register;
use crate::register::store::{Format, RegisterArg};
use crate::terminal::Ending;

#[derive(Args)]
pub(crate) struct DoctorArgs {
    /// Download the local models that are missing, so that later work needs no network
    #[arg(long)]
    download: bool,
    /// How to print the findings
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    store: RegisterArg,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// It is not set up, and only some work needs it.
    Absent,
    Failed,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    state: State,
    detail: String,
}

fn config(config: &Config) -> (State, String) {
    match (&config.path, config::usual_path()) {
        (Some(path), _) => (State::Ok, format!("{} sets {}", path.display(), config.settings().join(", "))),
        (None, usual) => (
            State::Absent,
            format!("none is needed; the usual one is {}", usual.unwrap_or_default().display()),
        ),
    }
}

fn ocr() -> (State, String) {
    match affiant_scan::check_ocr() {
        Ok(()) => (State::Ok, "tesseract reads English".to_owned()),
        Err(failure @ affiant_scan::Failure::Missing) => {
            (State::Absent, format!("scans can't be read: {failure}"))
        }
        Err(failure) => (State::Failed, failure.to_string()),
    }
}

fn local_model(name: &str, job: Job, may_download: bool) -> (State, String) {
    let does = job.describe();
    match job.check(name, may_download, &progress::listener()) {
        Readiness::Ready => (State::Ok, format!("{name} {does}")),
        Readiness::Absent => (
            State::Absent,
            format!("{name}, which {does}, is downloaded when first needed, or by --download"),
        ),
        Readiness::Impostor(file) => {
            let cause = "is something else, such as a proxy's block page; --download replaces it";
            (State::Failed, format!("{name} can't be used: the cached {file} {cause}"))
        }
        Readiness::Failed(cause) => (State::Failed, format!("{name} can't be used: {cause}")),
    }
}

fn endpoint(args: &ModelArgs) -> (State, String) {
    match args.configured().and_then(|model| model.map(|it| it.probe().map(|()| it)).transpose()) {
        Ok(Some(model)) => (State::Ok, format!("{} at {} answers in JSON", model.name(), model.host())),
        Ok(None) => (
            State::Absent,
            "no document leaves this machine; --base-url and --model add a language model".to_owned(),
        ),
        Err(error) => (State::Failed, error.to_string()),
    }
}

fn register(store: &RegisterArg) -> (State, String) {
    let overview = store.with(false, async |register| {
        register.check().await?;
        register.overview().await
    });
    match overview {
        Ok(it) => {
            let records = counted(
                (it.declarations + it.packs + it.filings + it.failures) as usize,
                "record",
                "records",
            );
            let waiting = counted(it.waiting as usize, "file waits", "files wait");
            (State::Ok, format!("{} has {records}, and {waiting} to be read", store.register))
        }
        Err(fault) if fault.cause == Cause::NotFound && matches!(store.register, Location::Folder(_)) => {
            (State::Absent, fault.to_string())
        }
        Err(fault) => (State::Failed, fault.to_string()),
    }
}

pub(crate) fn run(args: &DoctorArgs, settings: &Config) -> io::Result<Ending> {
    let model = |name, job| local_model(name, job, args.download);
    let findings = [
        ("config", config(settings)),
        ("ocr", ocr()),
        ("ner-model", model(&args.model.masking.ner_model, Job::Names)),
        (
            "embeddings",
            match args.search.embeddings_url {
                Some(_) => (State::Absent, "an endpoint makes the embeddings".to_owned()),
                None => model(&args.search.embeddings, Job::Embeddings),
            },
        ),
        ("reranker", model(&args.search.reranker, Job::Reranking)),
        ("endpoint", endpoint(&args.model)),
        ("register", register(&args.store)),
    ];
    let findings = findings.map(|(check, (state, detail))| Finding { check, state, detail });
    let table = |all: &[Finding; 7]| {
        register::print::table(
            ["Check", "State", "Detail"],
            all.iter().map(|it| [it.check.to_owned(), word(it.state), it.detail.clone()]),
        )
    };
    args.format.print(&findings, table).map_err(|fault| io::Error::other(fault.to_string()))?;
    Ok(if findings.iter().any(|it| it.state == State::Failed) { Ending::FellShort } else { Ending::AllRead })
}
