//! The state that every request shares, and one request's view of it.

use std::convert::Infallible;
use std::sync::Arc;

use affiant_register::{Engine, Jobs, Register};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use crate::access::Access;
use crate::app::{Library, Settings};
use crate::metrics::Metrics;
use crate::user::User;

/// The app while it runs.
pub(crate) struct Running {
    /// The register with no limit. A handler has its sender's, in [`State`].
    pub(crate) whole: Register,
    pub(crate) jobs: Jobs,
    pub(crate) engine: Arc<dyn Engine>,
    pub(crate) library: Arc<dyn Library>,
    pub(crate) settings: Settings,
    pub(crate) access: Access,
    pub(crate) metrics: Metrics,
    pub(crate) openapi: String,
    /// Drawing a page and answering a question each take a core, so only a few go on at once.
    pub(crate) heavy: tokio::sync::Semaphore,
}

pub(crate) type Shared = Arc<Running>;

/// The app as the sender of a request may see it.
#[derive(Clone)]
pub(crate) struct State {
    running: Shared,
    pub(crate) register: Register,
}

impl std::ops::Deref for State {
    type Target = Running;

    fn deref(&self) -> &Running {
        &self.running
    }
}

impl FromRequestParts<Shared> for State {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, running: &Shared) -> Result<Self, Infallible> {
        let register = match parts.extensions.get::<User>() {
            Some(User { account, .. }) => running.whole.seen_by(&account.name, &account.units),
            None => running.whole.clone(),
        };
        Ok(Self { running: running.clone(), register })
    }
}
