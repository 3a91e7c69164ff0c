//! Runs a job without the GIL, so that other threads go on and Ctrl-C is heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use affiant::{Listener, Notice, Progress};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

/// How often Python's signal handlers get a turn.
const LISTEN_EVERY: Duration = Duration::from_millis(50);
/// As much as a program's main thread has.
const STACK: usize = 8 << 20;

/// What a job reports to between two files.
pub(crate) struct Watch {
    is_abandoned: Arc<AtomicBool>,
    progress: Option<Py<PyAny>>,
}

impl Watch {
    /// Calls the caller's `progress`. The error ends the job.
    pub(crate) fn step(&self, Progress { done, total, .. }: Progress) -> PyResult<()> {
        if self.is_abandoned.load(Ordering::Relaxed) {
            return Err(PyKeyboardInterrupt::new_err(()));
        }
        let call =
            |progress: &Py<PyAny>| Python::try_attach(|py| progress.call1(py, (done, total)).map(drop));
        self.progress.as_ref().and_then(call).unwrap_or(Ok(()))
    }
}

/// After Ctrl-C this returns at once, and the job ends behind it with the files that it has begun.
pub(crate) fn run<T: Send + 'static>(
    py: Python,
    progress: Option<Py<PyAny>>,
    job: impl FnOnce(&Watch) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (is_abandoned, (sender, result)) = (Arc::<AtomicBool>::default(), mpsc::channel());
    let watch = Watch { is_abandoned: is_abandoned.clone(), progress };
    std::thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(job(&watch))))?;
    py.detach(move || {
        loop {
            match result.recv_timeout(LISTEN_EVERY) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("affiant failed, which is a bug; please report it"));
                }
            }
        }
    })
}

/// Writes the library's notices to the logger `affiant`.
pub(crate) fn listener() -> Listener {
    let is_downloading = AtomicBool::new(false);
    Listener::new(move |notice| {
        let was_downloading =
            is_downloading.swap(matches!(notice, Notice::Downloading { .. }), Ordering::Relaxed);
        let message = match notice {
            Notice::Downloading { model, job, .. } if !was_downloading => {
                format!("Downloading {model}, which {job}. This happens once.")
            }
            Notice::Message(message) => message.to_owned(),
            _ => return,
        };
        Python::try_attach(|py| {
            let logger = py.import("logging").and_then(|it| it.call_method1("getLogger", ("affiant",)));
            logger
                .and_then(|it| it.call_method1("warning", ("%s", message)))
                .map(drop)
                .unwrap_or_else(|it| it.write_unraisable(py, None));
        });
    })
}
