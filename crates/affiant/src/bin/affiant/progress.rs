//! A progress bar on standard error, for runs that last.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that ends sooner than this shows no bar.
const QUIET_FOR: Duration = Duration::from_millis(700);

/// The bar is cleared when this is dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    /// When it is to appear, if it has yet to.
    due: Option<Instant>,
}

impl Progress {
    pub(crate) fn new(files: usize, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(files as u64), ProgressDrawTarget::hidden());
        let due = (is_wanted && io::stderr().is_terminal()).then(|| Instant::now() + QUIET_FOR);
        Self { bar: bar.with_style(style), due }
    }

    pub(crate) fn step(&mut self) {
        self.bar.inc(1);
        if self.due.take_if(|due| Instant::now() > *due).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    /// Takes the bar off the screen while something else is written there.
    pub(crate) fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
