//! Reading with a language model, which proposes and never decides.
//!
//! The rules go over the form first, so code knows where each section's answer stands and what is only guidance.
//! `ground` then holds each of the model's rows against that, and `settle` makes rows from what is left.

mod excerpt;
mod ground;
mod item;
mod nil;
mod prompt;
mod proposal;
mod values;

use affiant_core::{Error, Warning};
use affiant_document::Document;
pub use affiant_grounding::Mode;
use affiant_grounding::{Ask, Task};
use serde_json::Value;

use self::ground::Grounder;
use self::proposal::Proposal;
use crate::answer::Reading;
use crate::reader::{self, Settings};
use crate::record::{Declaration, ReadBy};
use crate::stages::Filled;

pub use self::prompt::{PROMPT, instructions};

/// One declarant's result.
#[derive(Debug)]
pub struct Consulted {
    /// Which declarant, where the document has several.
    pub part: Option<String>,
    /// A failure of the model is an error, except that in [`Mode::Hybrid`] it leaves the rules' rows.
    pub result: Result<Declaration, Error>,
    /// The rows as the model gave them, in the shape of a declaration's JSON.
    pub ungrounded: Option<Value>,
}

/// The tasks that [`read`] would put.
pub fn tasks(document: &Document, settings: &Settings, mode: Mode) -> Result<Vec<Task>, Error> {
    let each = reader::choose(document, "", settings)?.into_iter().flat_map(|(plan, _)| {
        plan.run(document, "", settings, |form, reading| {
            excerpt::tasks(form, &reading, &form.declaration(reading.clone()), mode)
        })
    });
    Ok(each.flatten().collect())
}

/// Reads each declaration in a document, and hands it to `done` as soon as its calls are over.
pub fn read<A: Ask, T>(
    (document, sha256): (&Document, &str),
    settings: &Settings,
    mode: Mode,
    model: &mut A,
    mut done: impl FnMut(Consulted, &mut A) -> T,
) -> Result<Vec<T>, Error> {
    let each = reader::choose(document, sha256, settings)?.into_iter().flat_map(|(plan, _)| {
        plan.run(document, sha256, settings, |form, reading| done(consult(form, reading, mode, model), model))
    });
    Ok(each.collect())
}

fn consult<'a>(form: &Filled<'a, '_>, reading: Reading<'a>, mode: Mode, model: &mut impl Ask) -> Consulted {
    let mut by_rules = form.declaration(reading.clone());
    let tasks = excerpt::tasks(form, &reading, &by_rules, mode);
    let consulted = |result, ungrounded| Consulted { part: form.part.clone(), result, ungrounded };
    if tasks.is_empty() {
        return consulted(Ok(by_rules), None);
    }
    let answers: Result<Vec<Value>, Error> = tasks.iter().map(|task| model.ask(task)).collect();
    let proposals: Vec<Vec<Proposal>> = match (answers, mode) {
        (Ok(answers), _) => answers.iter().map(|answer| Proposal::all(form, answer)).collect(),
        (Err(error), Mode::Model) => return consulted(Err(error), None),
        (Err(error), Mode::Hybrid) => {
            let message = format!("the model could not be asked about the unparsed answers: {error}");
            by_rules.warnings.push(Warning::new("model_failed", message, None));
            return consulted(Ok(by_rules), None);
        }
    };
    let mut grounder = Grounder::new(form, reading, &by_rules, mode);
    tasks.iter().zip(&proposals).for_each(|(task, proposals)| grounder.weigh(task, proposals));
    let read_by = if mode == Mode::Model { ReadBy::Model } else { ReadBy::Hybrid };
    let declaration = Declaration { read_by, ..form.declaration(grounder.finish()) };
    consulted(Ok(declaration), Some(proposal::ungrounded(form, &proposals.concat(), &by_rules, mode)))
}
