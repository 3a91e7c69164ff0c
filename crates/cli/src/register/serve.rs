//! `affiant serve` and `affiant worker`, which run until they are stopped.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use affiant_engine::batch;
use affiant_register::{Engine, Erasing, Erasure, Fault, How, Jobs, Readers, Register, Retention, Worker};
use affiant_web::{App, Claim, Https, Provider, Settings};
use clap::{Args, ValueEnum, value_parser};
use ipnet::IpNet;
use tokio::sync::watch;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::evaluations::Evaluations;
use super::store::{RegisterArg, local_user};
use crate::eval::RunsArg;
use crate::flags::filings::FilingArgs;
use crate::flags::limits::LimitArgs;
use crate::flags::model::{ModelArgs, ReaderChoice};
use crate::terminal::{Ending, plain, say};

const MINUTE: Duration = Duration::from_secs(60);
/// After a signal, work that is under way has this long to end. What does not is taken over later.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct WorkerArgs {
    #[command(flatten)]
    store: RegisterArg,
    /// How many files to read at once; with 0, a server leaves them to workers [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Delete what was added longer ago than this, such as 7y, 18mo or 90d
    #[arg(long, value_name = "PERIOD")]
    retention: Option<Retention>,
    /// What reads an upload that names no reader
    #[arg(long, value_enum, default_value_t = ReaderChoice::Rules)]
    reader: ReaderChoice,
    /// How the log on standard error is written; it never holds a document's text or a file's name
    #[arg(long, value_enum, default_value_t = LogFormat::Text)]
    log_format: LogFormat,
    /// error, warn, info, or debug, which logs each request
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: Level,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    /// The address to listen on; any but a loopback one needs accounts
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8642)]
    port: u16,
    /// A name that the app is reached by, such as a proxy's; may be repeated, and needs accounts
    #[arg(long = "host", value_name = "NAME", value_delimiter = ',')]
    hosts: Vec<String>,
    /// Serve HTTPS with this certificate, a PEM file that has any intermediate ones after it
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, as a PEM file
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The address or range of a proxy whose X-Forwarded-For is believed; may be repeated, and needs accounts
    #[arg(long = "trusted-proxy", value_name = "IP", value_delimiter = ',', value_parser = range)]
    proxies: Vec<IpNet>,
    /// Let people sign in through this OpenID Connect provider; its client secret is read from AFFIANT_OIDC_SECRET
    #[arg(long, value_name = "URL", requires = "oidc_client")]
    oidc_issuer: Option<String>,
    /// The client id that the provider gave this app
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    oidc_client: Option<String>,
    /// The claim that is an account's name: email, preferred_username or sub
    #[arg(long, value_name = "CLAIM", default_value = "email", value_parser = claim)]
    oidc_claim: Claim,
    /// Refuse an uploaded file that is larger than this
    #[arg(long, value_name = "MIB", default_value_t = 100, value_parser = value_parser!(u16).range(1..=512))]
    max_upload: u16,
    #[command(flatten)]
    runs: RunsArg,
    #[command(flatten)]
    worker: WorkerArgs,
    #[command(flatten)]
    filings: FilingArgs,
}

fn range(given: &str) -> Result<IpNet, &'static str> {
    given
        .parse()
        .or(given.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "it is an address, or a range such as 10.0.0.0/8")
}

fn claim(given: &str) -> Result<Claim, &'static str> {
    serde_json::from_value(given.into()).map_err(|_| "a claim is email, preferred_username or sub")
}

/// Ends at Ctrl-C, or when the system asks the process to stop.
async fn signal() {
    #[cfg(unix)]
    if let Ok(mut term) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = term.recv() => (), _ = tokio::signal::ctrl_c() => () };
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// Applies the retention period each hour, and each minute finishes any deleting that was held up.
async fn retain(register: &Register, engine: Arc<dyn Engine>, retention: Option<Retention>) {
    for minute in (0..60).cycle() {
        if let Some(retention) = retention.filter(|_| minute == 0) {
            match register
                .erase(&engine, Erasure::OlderThan(retention), &Erasing::default(), "retention")
                .await
            {
                Ok(erased) if erased.records == 0 => {}
                Ok(erased) => {
                    tracing::info!(erased.records, erased.files, "deleted what had been kept long enough")
                }
                Err(fault) => tracing::error!(cause = %fault, "the retention period could not be applied"),
            }
        }
        tokio::time::sleep(MINUTE).await;
        register.finish_wiping().await;
    }
}

impl WorkerArgs {
    /// Other crates' events are left out, since no one has checked what they quote.
    fn log(&self) {
        let (ours, lines) = (
            Targets::new().with_target("affiant", self.log_level),
            tracing_subscriber::fmt::layer().with_writer(io::stderr),
        );
        let lines = if self.log_format == LogFormat::Json {
            lines.json().flatten_event(true).boxed()
        } else {
            lines.with_target(false).boxed()
        };
        tracing_subscriber::registry().with(lines).with(ours).init();
    }

    fn readers(&self) -> Result<Readers, Fault> {
        let model = self.model.configured().map_err(Fault::invalid)?;
        let readers = Readers::new(
            self.limits.opener(),
            model,
            self.jobs.map(|it| NonZeroUsize::new(it).unwrap_or(NonZeroUsize::MIN)),
        );
        readers.check(&How { reader: Some(self.reader.name()), ..How::default() })?;
        Ok(readers)
    }

    /// Reads queued files, and does `beside`, until there is a signal.
    async fn work<F: Future<Output = io::Result<()>>>(
        &self,
        register: &Register,
        jobs: &Jobs,
        engine: Arc<dyn Engine>,
        beside: impl FnOnce(watch::Receiver<()>) -> F,
    ) -> Result<Ending, Fault> {
        let ((stopper, stop), at_once) = (watch::channel(()), self.jobs.unwrap_or(batch::threads(None)));
        let beside = beside(stop.clone());
        let reading = async {
            if at_once > 0 {
                jobs.work(Worker { engine: engine.clone(), at_once, stop }).await;
            }
            Ok(())
        };
        let stopping = async {
            signal().await;
            stopper.send_replace(());
            tokio::select! { () = tokio::time::sleep(GRACE) => (), () = signal() => () }
        };
        tokio::select! {
            ended = async { tokio::try_join!(reading, beside) } => drop(ended?),
            () = stopping => {}
            () = retain(register, engine.clone(), self.retention) => {}
        }
        Ok(Ending::AllRead)
    }
}

pub(crate) fn worker(args: &WorkerArgs) -> io::Result<Ending> {
    args.log();
    args.store.run(true, async |register| {
        if args.jobs == Some(0) {
            return Err(Fault::invalid("a worker with --jobs 0 would do nothing"));
        }
        let (engine, jobs) = (Arc::new(args.readers()?), Jobs::open(register).await?);
        tracing::info!(register = %register.location(), "waiting for files");
        args.work(register, &jobs, engine, async |_| Ok(())).await
    })
}

pub(crate) fn serve(args: &ServeArgs) -> io::Result<Ending> {
    let worker = &args.worker;
    worker.log();
    worker.store.run(true, async |register| {
        let is_local = args.bind.is_loopback() && args.hosts.is_empty() && args.proxies.is_empty() && args.oidc_issuer.is_none();
        if !is_local && !register.has_accounts().await? {
            return Err(Fault::invalid("other machines could reach the app, so it needs accounts; make one with `affiant account add NAME --role admin`"));
        }
        let readers = worker.readers()?.answering(args.filings.filings(&worker.model).map_err(Fault::invalid)?);
        let provider = |(issuer, client): (&String, &String)| Provider::new(issuer, client, std::env::var("AFFIANT_OIDC_SECRET").ok(), args.oidc_claim);
        let settings = Settings {
            proxies: args.proxies.clone(),
            https: args.tls_cert.as_ref().zip(args.tls_key.as_ref()).map(|(certificate, key)| Https::from_files(certificate, key)).transpose()?,
            provider: args.oidc_issuer.as_ref().zip(args.oidc_client.as_ref()).map(provider).transpose()?,
            hosts: args.hosts.clone(),
            local_user: is_local.then(local_user),
            largest_upload: usize::from(args.max_upload) << 20,
            model: readers.model().map(|it| format!("{} at {}", it.name(), it.host())),
            reader: worker.reader.name(),
        };
        let address = SocketAddr::new(args.bind, args.port);
        let taken = |error| Fault::invalid(format!("{address} can't be listened on ({error}); choose another --port"));
        let listener = tokio::net::TcpListener::bind(address).await.map_err(taken)?;
        let (engine, jobs): (Arc<dyn Engine>, _) = (Arc::new(readers), Jobs::open(register).await?);
        let library = Arc::new(Evaluations { runs: args.runs.store(), opener: worker.limits.opener() });
        let url = format!("{}://{}", if args.tls_cert.is_some() { "https" } else { "http" }, listener.local_addr()?);
        match worker.log_format {
            LogFormat::Text => say(plain(&format!("Serving {} at {url} until Ctrl-C.", register.location()))),
            LogFormat::Json => tracing::info!(url, register = %register.location(), "serving"),
        }
        if !args.bind.is_loopback() && args.tls_cert.is_none() {
            tracing::warn!("passwords and documents cross the network unencrypted unless an HTTPS proxy stands in front");
        }
        let app = App { register: register.clone(), jobs: jobs.clone(), engine: engine.clone(), library, settings };
        worker.work(register, &jobs, engine, |mut stop| app.serve(listener, async move { drop(stop.changed().await) })).await
    })
}
