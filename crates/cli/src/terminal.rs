//! How a command speaks to a person, and how it ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use affiant_core::Error;

/// How a command ended, when it ran to its end.
pub(crate) enum Ending {
    AllRead,
    SomeUnreadable,
    /// A check or a gate failed.
    FellShort,
    /// What the call named can't be used, so nothing was done.
    Refused,
}

impl Ending {
    pub(crate) fn of(has_failures: bool) -> Self {
        if has_failures { Self::SomeUnreadable } else { Self::AllRead }
    }
}

/// Writes a message to standard error, which may well be closed.
pub(crate) fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(crate) fn say_error(error: impl Display) {
    say(plain(&format!("error: {error}")));
}

pub(crate) fn say_skipped(path: &Path) {
    say(plain(&format!("notice: {} is no document, and was skipped", path.display())));
}

/// Says why nothing can be done.
pub(crate) fn refuse(why: impl Display) -> Ending {
    say_error(why);
    Ending::Refused
}

/// Text from a document or a file name, with nothing in it that a terminal would act on.
pub(crate) fn plain(text: &str) -> String {
    let is_active = |c: char| {
        (c.is_control() && c != '\t') || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_active, " ")
}

/// Prints what came of a file, or why nothing did.
pub(crate) fn text_or_error(path: &Path, result: Result<String, Error>) -> io::Result<Ending> {
    match result {
        Ok(text) => io::stdout().write_all(text.as_bytes()).map(|()| Ending::AllRead),
        Err(error) => {
            say_error(format_args!("{}: {error}", path.display()));
            Ok(Ending::SomeUnreadable)
        }
    }
}

/// Says of each file of settings that it has no mistakes, by the name that `check` gives it, or gives the first.
pub(crate) fn verdicts(
    files: &[PathBuf],
    check: impl Fn(&Path) -> Result<String, Error>,
) -> io::Result<Ending> {
    files.iter().try_fold(Ending::AllRead, |ending, path| {
        let verdict =
            check(path).map(|name| plain(&format!("{}: `{name}` has no mistakes", path.display())) + "\n");
        Ok(match text_or_error(path, verdict)? {
            Ending::AllRead => ending,
            failed => failed,
        })
    })
}
