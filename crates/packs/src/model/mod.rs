//! Reading a pack with a language model, which proposes and never decides.

mod ground;
mod prompt;

use affiant_core::{Error, ErrorCode, Warning};
pub use affiant_grounding::Mode;
use affiant_grounding::{Ask, Task};
use serde::Deserialize;

use self::ground::{Grounder, Proposal};
use crate::read::Reading;
use crate::schema::{Rules, Schema};
use crate::typed::TypedDocument;

/// Every prompt that a schema's packs are read with.
pub fn instructions(schema: &Schema) -> String {
    let rules = &*schema.0;
    let each = (0..rules.types.len())
        .filter(|&kind| rules.types[kind].supplies)
        .map(|kind| prompt::read_instructions(rules, kind));
    prompt::classify_instructions(rules) + &each.collect::<String>()
}

/// Whether a document is to be read: in a hybrid reading, only if it could give a field that none does.
fn is_wanted(rules: &Rules, documents: &[TypedDocument], document: &TypedDocument, mode: Mode) -> bool {
    let is_stated = |at: usize| {
        documents
            .iter()
            .any(|it| rules.types[it.kind].supplies && it.reading.found.iter().any(|found| found.field == at))
    };
    let could_give = |(at, field): (usize, &crate::schema::Field)| {
        field.order.contains(&document.kind) && !field.labels.is_empty() && !is_stated(at)
    };
    rules.types[document.kind].supplies
        && (mode == Mode::Model || rules.fields.iter().enumerate().any(could_give))
}

pub(crate) fn tasks(rules: &Rules, documents: &[TypedDocument], mode: Mode) -> Vec<Task> {
    let reads = documents
        .iter()
        .filter(|it| is_wanted(rules, documents, it, mode))
        .flat_map(|it| prompt::read(rules, it));
    documents.iter().filter_map(|it| prompt::classify(rules, it)).chain(reads).collect()
}

/// The model's type stands where the document bears it out. A booklet's examples must never become values.
fn retype(
    rules: &Rules,
    document: &mut TypedDocument,
    model: &mut dyn Ask,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let Some(task) = prompt::classify(rules, document) else { return Ok(()) };
    let own = &rules.types[document.kind];
    let answer = match model.ask(&task) {
        Err(error)
            if matches!(
                error.code(),
                ErrorCode::ModelReply | ErrorCode::ModelRefused | ErrorCode::ModelCutOff
            ) =>
        {
            let message = format!(
                "{}: the model gave no valid type, so it is `{}` by the rules: {error}",
                document.file(),
                own.name
            );
            warnings.push(Warning::new("type_disputed", message, None));
            return Ok(());
        }
        answer => answer?,
    };
    if let Some(given) =
        rules.types.iter().position(|it| answer["type"] == it.name).filter(|&it| it != document.kind)
    {
        let is_valid = document.kind == rules.unknown()
            && (!rules.types[given].supplies
                || rules.identity.iter().any(|&it| document.reading.best(it, None).is_some()));
        let (name, taken) = (&rules.types[given].name, if is_valid { "the model's" } else { "the rules'" });
        let message = format!(
            "{}: the model calls it `{name}` and the rules `{}`; {taken} type was taken",
            document.file(),
            own.name
        );
        warnings.push(Warning::new("type_disputed", message, None));
        document.kind = if is_valid { given } else { document.kind };
    }
    Ok(())
}

fn ask_all(
    rules: &Rules,
    documents: &mut [TypedDocument],
    mode: Mode,
    model: &mut dyn Ask,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Option<Vec<Proposal>>>, Error> {
    documents.iter_mut().try_for_each(|document| retype(rules, document, model, warnings))?;
    let mut ask = |document: &TypedDocument| {
        let mut proposals = Vec::new();
        for task in prompt::read(rules, document) {
            proposals.extend(Vec::<Proposal>::deserialize(&model.ask(&task)?["values"]).unwrap_or_default());
        }
        Ok(proposals)
    };
    documents.iter().map(|it| is_wanted(rules, documents, it, mode).then(|| ask(it)).transpose()).collect()
}

/// Replaces each document's reading with the grounded one, and returns what believing the model would give.
pub(crate) fn consult(
    rules: &Rules,
    documents: &mut [TypedDocument],
    mode: Mode,
    model: &mut dyn Ask,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Vec<Reading>>, Error> {
    let answers = match ask_all(rules, documents, mode, model, warnings) {
        Err(error) if mode == Mode::Hybrid => {
            warnings.push(Warning::new(
                "model_failed",
                format!("the model could not be asked, so this is the rules' reading: {error}"),
                None,
            ));
            return Ok(None);
        }
        answers => answers?,
    };
    let ground = |(document, proposals): (&mut TypedDocument, Option<Vec<Proposal>>)| {
        let Some(proposals) = proposals else { return document.reading.clone() };
        let mut grounder = Grounder::new(rules, document);
        // Names come first, since the other values of a list are about them.
        let (names, values): (Vec<&Proposal>, Vec<&Proposal>) =
            proposals.iter().partition(|it| it.is_name(rules));
        names.into_iter().chain(values).for_each(|proposal| grounder.weigh(proposal));
        let (believed, (reading, rejections)) =
            (ground::believed(rules, document, &proposals, mode), grounder.finish(mode));
        document.reading = reading;
        warnings.extend(rejections);
        believed
    };
    Ok(Some(documents.iter_mut().zip(answers).map(ground).collect()))
}
