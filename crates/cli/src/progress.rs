//! Progress bars on standard error, for runs that last and for downloads.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use affiant_engine::{Listener, Notice, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal::{plain, say};

/// A run that ends sooner than this shows no bar.
const QUIET_FOR: Duration = Duration::from_millis(700);

/// The bar is cleared when this is dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    /// When it is to appear, if it has yet to.
    due: Option<Instant>,
}

impl Bar {
    pub(crate) fn new(is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {eta} left")
            .expect("the template is valid");
        let due = (is_wanted && io::stderr().is_terminal()).then(|| Instant::now() + QUIET_FOR);
        Self { bar: ProgressBar::hidden().with_style(style), due }
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        if self.bar.length().is_none() {
            self.bar.set_length(progress.total as u64);
        }
        self.bar.set_position(progress.done as u64);
        if self.due.take_if(|due| Instant::now() > *due).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    /// Takes the bar off the screen while something else is written there.
    pub(crate) fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Says the library's notices, and shows the bytes of a model arriving.
pub(crate) fn listener() -> Listener {
    let shown = Mutex::new(None);
    Listener::new(move |notice| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        match notice {
            Notice::Downloading { model, job, file, done, size } => {
                let bar = shown.get_or_insert_with(|| {
                    say(format_args!("Downloading {model}, which {job}. This happens once."));
                    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}");
                    ProgressBar::no_length().with_style(style.expect("the template is valid"))
                });
                bar.set_message(file.to_owned());
                bar.set_length(size.unwrap_or(done));
                bar.set_position(done);
            }
            Notice::Message(message) => say(plain(&format!("notice: {message}"))),
            _ => shown.take().iter().for_each(ProgressBar::finish_and_clear),
        }
    })
}
