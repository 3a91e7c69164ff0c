//! The web app and its JSON API. Pages are made here, load nothing from elsewhere, and change things only
//! through the API.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod api;
mod guard;
mod metrics;
mod pages;
mod refusal;
mod samples;

use std::net::SocketAddr;
use std::sync::Arc;

use affiant_register::{Engine, Jobs, Register};
use serde::Serialize;
use tokio::net::TcpListener;
use utoipa::ToSchema;

/// A recorded run of `affiant eval`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Evaluation {
    /// Its id.
    pub id: String,
    /// When it began.
    pub started: String,
    /// The name of the set of documents.
    pub set: String,
    /// What read them.
    pub reader: String,
    /// The share of forms whose rows all match, from 0 to 1.
    pub row_exact: Option<f64>,
    /// How many sections were wrongly called nil.
    pub false_nil: usize,
}

/// What the app needs beyond the register. Every method may block.
pub trait Library: Send + Sync + 'static {
    /// The finished runs, the latest first.
    fn evaluations(&self) -> Vec<Evaluation>;
    /// The report on one of them, as a page with no script.
    fn report(&self, id: &str) -> Option<String>;
    /// The cells of a spreadsheet or CSV file.
    fn table(&self, bytes: &[u8]) -> Result<Vec<Vec<String>>, affiant_core::Error>;
}

/// How the app is run.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The names that it answers to, beside addresses and `localhost`.
    pub hosts: Vec<String>,
    /// Who is at this machine. They need not sign in while there are no accounts.
    /// It is `None` if other machines can reach the app.
    pub local_user: Option<String>,
    /// The most bytes in an uploaded file.
    pub largest_upload: usize,
    /// The language model that is configured, in words.
    pub model: Option<String>,
    /// The reader that is used unless another is asked for.
    pub reader: String,
}

/// All that a request can reach.
pub struct App {
    /// The store.
    pub register: Register,
    /// Its queue.
    pub jobs: Jobs,
    /// The readers.
    pub engine: Arc<dyn Engine>,
    /// The rest.
    pub library: Arc<dyn Library>,
    /// How it is run.
    pub settings: Settings,
}

/// The app while it runs.
struct Running {
    app: App,
    access: guard::Access,
    metrics: metrics::Metrics,
    openapi: String,
    /// Drawing a page and answering a question each take a core, so only a few go on at once.
    heavy: tokio::sync::Semaphore,
}

impl std::ops::Deref for Running {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

type Shared = Arc<Running>;
type State = axum::extract::State<Shared>;

impl App {
    /// Answers requests until `stop` ends.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        let (api, document) = api::router();
        let running = Arc::new(Running {
            app: self,
            access: guard::Access::of(&document),
            metrics: metrics::Metrics::default(),
            openapi: document.to_pretty_json()?,
            heavy: tokio::sync::Semaphore::new(std::thread::available_parallelism().map_or(2, usize::from)),
        });
        let routes = api
            .merge(pages::router())
            .fallback(refusal::no_route)
            .method_not_allowed_fallback(refusal::no_method);
        let guarded = routes
            .layer(axum::middleware::from_fn_with_state(running.clone(), guard::guard))
            .with_state(running);
        axum::serve(listener, guarded.into_make_service_with_connect_info::<SocketAddr>())
            .with_graceful_shutdown(stop)
            .await
    }
}
