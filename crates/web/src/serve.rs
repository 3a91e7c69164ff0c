//! Puts the API and the pages behind the guard, and listens.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use crate::access::Access;
use crate::app::App;
use crate::metrics::Metrics;
use crate::running::Running;
use crate::{api, guard, pages, refusal};

impl App {
    /// Answers requests until `stop` ends.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        let (api, document) = api::router();
        let Self { register, jobs, engine, library, settings } = self;
        let https = settings.https.clone();
        let running = Arc::new(Running {
            whole: register,
            jobs,
            engine,
            library,
            settings,
            access: Access::of(&document),
            metrics: Metrics::default(),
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
        let service = guarded.into_make_service_with_connect_info::<SocketAddr>();
        match https {
            // axum gives a client's address only from its own listeners, of which this makes one.
            Some(https) => {
                axum::serve(https.listener(listener).tap_io(|_| ()), service)
                    .with_graceful_shutdown(stop)
                    .await
            }
            None => axum::serve(listener, service).with_graceful_shutdown(stop).await,
        }
    }
}
