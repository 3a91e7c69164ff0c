//! `affiant doctor`: what works on this machine, and what to do about the rest.

use std::io;

use affiant_encoder::{Embedder, Files, Hub, Reranker, Tagger};
use affiant_register::words::counted;
use affiant_register::{Cause, Location, word};
use clap::Args;
use serde::Serialize;

use crate::ask::models::SearchArgs;
use crate::config::{self, Config};
use crate::model::ModelArgs;
use crate::register::{self, Format, RegisterArg};
use crate::{Ending, progress};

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

/// Loads a model as its work would.
type Load = fn(&Files) -> Result<(), affiant_encoder::Error>;

fn local_model(name: &str, job: &str, load: Load, may_download: bool) -> (State, String) {
    let hub = Hub::from_env();
    if let Some(file) = hub.impostor(name).filter(|_| !may_download) {
        let cause = "is something else, such as a proxy's block page; --download replaces it";
        return (State::Failed, format!("{name} can't be used: the cached {file} {cause}"));
    }
    if !may_download && hub.would_download(name) {
        return (
            State::Absent,
            format!("{name}, which {job}, is downloaded when first needed, or by --download"),
        );
    }
    match progress::downloading(name, job, |progress| hub.get(name, progress)).and_then(|it| load(&it)) {
        Ok(()) => (State::Ok, format!("{name} {job}")),
        Err(error) => (State::Failed, format!("{name} can't be used: {error}")),
    }
}

fn endpoint(args: &ModelArgs) -> (State, String) {
    let consulting = match args.configured() {
        Ok(consulting) => consulting,
        Err(why) => return (State::Failed, why.to_owned()),
    };
    let Some(client) = consulting.model().map(|it| it.0.client()) else {
        return (
            State::Absent,
            "no document leaves this machine; --base-url and --model add a language model".to_owned(),
        );
    };
    match client.probe() {
        Ok(()) => (
            State::Ok,
            format!("{} at {} answers in JSON", client.endpoint().model, client.endpoint().host()),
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
    let model = |name, job, load: Load| local_model(name, job, load, args.download);
    let findings = [
        ("config", config(settings)),
        ("ocr", ocr()),
        (
            "ner-model",
            model(&args.model.masking.ner_model, crate::mask::NER_JOB, |it| Tagger::load(it).map(drop)),
        ),
        (
            "embeddings",
            match args.search.embeddings_url {
                Some(_) => (State::Absent, "an endpoint makes the embeddings".to_owned()),
                None => model(&args.search.embeddings, SearchArgs::EMBEDDER_JOB, |it| {
                    Embedder::load(it, false).map(drop)
                }),
            },
        ),
        (
            "reranker",
            model(&args.search.reranker, SearchArgs::RERANKER_JOB, |it| Reranker::load(it).map(drop)),
        ),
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
