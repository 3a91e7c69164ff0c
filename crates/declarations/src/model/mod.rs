//! Reading with a language model, which proposes and never decides.
//!
//! `structure` lets the model correct the form's questions, once for a form. Code then knows where each answer stands
//! and what is only guidance. `ground` holds each of the model's rows against that, and `settle` makes rows from what is left.

mod excerpt;
mod ground;
mod grounder;
mod item;
mod nil;
mod particulars;
mod prompt;
mod proposal;
mod structure;
mod values;

use affiant_core::{Error, ErrorCode, Warning};
use affiant_document::Document;
pub use affiant_grounding::Mode;
use affiant_grounding::{Ask, Task};
use bumpalo::Bump;
use serde_json::Value;

use self::grounder::Grounder;
pub use self::prompt::{PROMPT, instructions};
use self::proposal::Proposal;
use self::structure::Printed;
pub use self::structure::Structures;
use crate::claim::Reading;
use crate::context::Context;
use crate::form::blank::draft::Draft;
use crate::form::lone;
use crate::form::standard::is_standard;
use crate::plan::{Method, Plan};
use crate::profile::Profile;
use crate::reader::choose::{PlannedReading, choose};
use crate::reader::filled::Filled;
use crate::reader::settings::Settings;
use crate::record::{Declaration, KnownFrom, ReadBy};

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

/// How a document is read, and the form that a model is to be asked about first, if there is one.
type Planned = (Plan, Option<Draft>);

/// A document that the rules refuse is still shown to a model, if it looks like a form.
fn plans(document: &Document, sha256: &str, settings: &Settings, mode: Mode) -> Result<Vec<Planned>, Error> {
    let is_open = |plan: &Plan| {
        mode == Mode::Model
            && plan.method == Method::Form
            && plan.known_from != KnownFrom::Profile
            && plan.profile.0.form.as_ref().is_some_and(|it| !is_standard(it))
    };
    let planned = |(plan, _): PlannedReading| {
        let draft = is_open(&plan).then(|| Draft::of_profile(&plan.profile)).flatten();
        (plan, draft)
    };
    match choose(document, sha256, settings) {
        Err(error)
            if mode == Mode::Model
                && error.code() == ErrorCode::NotADeclaration
                && settings.profile.is_none() =>
        {
            Ok(vec![unknown_form(document).ok_or(error)?])
        }
        chosen => Ok(chosen?.into_iter().map(planned).collect()),
    }
}

fn unknown_form(document: &Document) -> Option<Planned> {
    /// A longer document is no form, or not one that a model can take in at once.
    const LONGEST: usize = 20_000;
    let arena = Bump::new();
    let cx = Context::new(document, Profile::printed(), None, &arena);
    let prints = (document.source.text().len() <= LONGEST).then(|| lone::prints(&cx, &cx.layout()))?;
    let plan = Plan {
        profile: Profile::printed().clone(),
        known_from: KnownFrom::File,
        method: Method::Form,
        blocks: 0..document.blocks.len(),
        part: None,
        earlier_rows: None,
    };
    (cx.language.is_none() || lone::speaks_as_a_form(&cx, prints.iter().map(|it| it.words)))
        .then(|| (plan, Some(Draft::of_text(&cx, &prints))))
}

/// The tasks that [`read`] would put if the model changed nothing in the form. Beside each is the document that it
/// quotes, where that is not the one given.
pub fn tasks(
    document: &Document,
    settings: &Settings,
    mode: Mode,
) -> Result<Vec<(Task, Option<Document>)>, Error> {
    let each = plans(document, "", settings, mode)?.into_iter().flat_map(|(plan, draft)| {
        let form = draft.as_ref().map(Printed::of).map(|it| (it.task(), Some(it.document)));
        let rows = plan.run(document, "", settings, |form, reading| {
            excerpt::tasks(form, &reading, &form.declaration(reading.clone()), mode)
        });
        form.into_iter().chain(rows.into_iter().flatten().map(|it| (it, None)))
    });
    Ok(each.collect())
}

/// Reads each declaration in a document, and hands it to `done` as soon as its calls are over.
pub fn read<A: Ask, T>(
    (document, sha256): (&Document, &str),
    settings: &Settings,
    (mode, structures): (Mode, &Structures),
    model: &mut A,
    mut done: impl FnMut(Consulted, &mut A) -> T,
) -> Result<Vec<T>, Error> {
    let (mut all, arena) = (Vec::new(), Bump::new());
    let cx = Context::new(document, Profile::printed(), None, &arena);
    for (plan, draft) in plans(document, sha256, settings, mode)? {
        let known = Some(&plan.profile).filter(|it| it.0.form.is_some());
        let revised = draft.as_ref().map_or(Ok(None), |it| structures.revised(&cx, it, known, model));
        let profile = revised.and_then(|it| match it {
            None if draft.is_some() && known.is_none() => Err(Error::new(
                ErrorCode::NotADeclaration,
                "neither the rules nor the model found a question about interests",
            )),
            revised => Ok(revised.unwrap_or_else(|| plan.profile.clone())),
        });
        match profile {
            Ok(profile) => {
                all.extend(Plan { profile, ..plan }.run(document, sha256, settings, |form, reading| {
                    done(consult(form, reading, mode, model), model)
                }))
            }
            Err(error) => {
                all.push(done(Consulted { part: plan.part, result: Err(error), ungrounded: None }, model))
            }
        }
    }
    Ok(all)
}

fn consult<'a>(form: &Filled<'a, '_>, reading: Reading<'a>, mode: Mode, model: &mut impl Ask) -> Consulted {
    let mut by_rules = form.declaration(reading.clone());
    let tasks = excerpt::tasks(form, &reading, &by_rules, mode);
    let consulted = |result, ungrounded| Consulted { part: form.part.clone(), result, ungrounded };
    if tasks.is_empty() {
        return consulted(Ok(by_rules), None);
    }
    let answers: Result<Vec<Value>, Error> = tasks.iter().map(|task| model.ask(task)).collect();
    let answers = match (answers, mode) {
        (Ok(answers), _) => answers,
        (Err(error), Mode::Model) => return consulted(Err(error), None),
        (Err(error), Mode::Hybrid) => {
            let message = format!("the model could not be asked about the doubtful answers: {error}");
            by_rules.warnings.push(Warning::new("model_failed", message, None));
            return consulted(Ok(by_rules), None);
        }
    };
    let proposals: Vec<Vec<Proposal>> = answers.iter().map(|answer| Proposal::all(form, answer)).collect();
    let mut grounder = Grounder::new(form, reading, &by_rules, mode);
    tasks.iter().zip(&proposals).for_each(|(task, proposals)| grounder.weigh(task, proposals));
    let read_by = if mode == Mode::Model { ReadBy::Model } else { ReadBy::Hybrid };
    let mut declaration = Declaration { read_by, ..form.declaration(grounder.finish()) };
    for (task, answer) in tasks.iter().zip(&answers).filter(|_| excerpt::is_whole(form, mode)) {
        particulars::complete(form, task, answer, &mut declaration);
    }
    consulted(Ok(declaration), Some(proposal::ungrounded(form, &proposals.concat(), &by_rules, mode)))
}
