//! The state that every request shares.

use std::sync::Arc;

use crate::access::Access;
use crate::app::App;
use crate::metrics::Metrics;

/// The app while it runs.
pub(crate) struct Running {
    pub(crate) app: App,
    pub(crate) access: Access,
    pub(crate) metrics: Metrics,
    pub(crate) openapi: String,
    /// Drawing a page and answering a question each take a core, so only a few go on at once.
    pub(crate) heavy: tokio::sync::Semaphore,
}

impl std::ops::Deref for Running {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

pub(crate) type Shared = Arc<Running>;
pub(crate) type State = axum::extract::State<Shared>;
