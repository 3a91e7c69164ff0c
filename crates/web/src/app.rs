//! What the app is given to run with.

use std::sync::Arc;

use affiant_register::{Engine, Jobs, Register};
use serde::Serialize;
use utoipa::ToSchema;

use crate::https::Https;
use crate::provider::Provider;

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
    /// The proxies that are believed about a client's address and scheme.
    pub proxies: Vec<ipnet::IpNet>,
    /// The certificate, if it serves HTTPS itself.
    pub https: Option<Https>,
    /// The identity provider that people may sign in through.
    pub provider: Option<Provider>,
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
