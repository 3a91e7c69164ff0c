//! Adds filings and puts questions to them, with a progress bar and with each failure said.

use std::io;
use std::path::PathBuf;

use affiant_core::Error;
use affiant_engine::Filings;
use affiant_eval::questions::Question;
use affiant_filings::Answer;

use crate::progress::Bar;
use crate::terminal::say_error;

/// Says whether any could not be read.
pub(crate) fn add(filings: &mut Filings, paths: &[PathBuf]) -> io::Result<bool> {
    let (mut bar, mut has_failures) = (Bar::new(true), false);
    filings.add_each(paths, |failures, progress| {
        has_failures |= !failures.is_empty();
        bar.aside(|| failures.iter().for_each(say_error));
        bar.show(progress);
        io::Result::Ok(())
    })?;
    Ok(has_failures)
}

/// Hands on each question's result in order, and says whether any failed.
pub(crate) fn answer_each(
    filings: &Filings,
    questions: &[Question],
    mut take: impl FnMut(&Question, Result<Answer, Error>) -> io::Result<()> + Send,
) -> io::Result<bool> {
    let asked: Vec<_> = questions
        .iter()
        .map(|it| affiant_engine::Question { question: &it.question, file: it.file.as_deref() })
        .collect();
    let (mut bar, mut has_failures) = (Bar::new(true), false);
    filings.ask_each(&asked, |result, progress| {
        let question = &questions[progress.done - 1];
        bar.show(progress);
        bar.aside(|| {
            if let Err(error) = &result {
                let what =
                    question.file.as_ref().map_or(question.question.clone(), |it| it.display().to_string());
                say_error(format_args!("{what}: {error}"));
                has_failures = true;
            }
            take(question, result)
        })
    })?;
    Ok(has_failures)
}
