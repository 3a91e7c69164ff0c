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

/// Runs `get`, and shows the bytes arriving if it has to download a model.
pub(crate) fn downloading<T>(model: &str, job: &str, get: impl FnOnce(affiant_encoder::Progress) -> T) -> T {
    let shown = std::cell::OnceCell::new();
    let got = get(&|file, done, size| {
        let bar = shown.get_or_init(|| {
            crate::say(format_args!("Downloading {model}, which {job}. This happens once."));
            let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}");
            ProgressBar::no_length().with_style(style.expect("the template is valid"))
        });
        bar.set_message(file.to_owned());
        bar.set_length(size.unwrap_or(done));
        bar.set_position(done);
    });
    shown.into_inner().inspect(ProgressBar::finish_and_clear);
    got
}
