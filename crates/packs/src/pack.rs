//! Runs the stages of reading a pack, and refuses to blend what is not one.

use affiant_core::date::{Date, DateOrder};
use affiant_core::{Error, ErrorCode, Warning};
use affiant_document::Document;
use affiant_grounding::{Ask, Task, fold};
use affiant_layout::rows::{self, Row};

use crate::classify;
use crate::merge::Merger;
use crate::model::{self, Mode};
use crate::read::{self, Rank};
use crate::record::{Listed, Pack, nested};
use crate::schema::{Rules, Schema, UNKNOWN};
use crate::typed::TypedDocument;

/// Two references that differ in no more characters than this may be one, mistyped.
pub(crate) const TYPING_SLIP: usize = 2;

/// One file of a pack, or one file inside it.
#[derive(Debug)]
pub struct Input {
    /// The path that was given.
    pub file: String,
    /// Which part of the file, where it holds several.
    pub part: Option<String>,
    /// The SHA-256 of its bytes, if they could be read.
    pub sha256: Option<String>,
    /// Its content, or why there is none.
    pub document: Result<Document, Error>,
}

/// How to read.
#[derive(Debug, Clone)]
pub struct Settings {
    /// What the pack is.
    pub schema: Schema,
    /// Of several documents of one type, take the one in force on this day, and not the latest.
    pub as_of: Option<Date>,
    /// The order of day and month, where a document does not show it.
    pub date_order: Option<DateOrder>,
}

pub(crate) fn typed<'a>(
    settings: &Settings,
    (input, index): (usize, usize),
    document: &'a Document,
) -> Vec<TypedDocument<'a>> {
    let (rules, all) = (&*settings.schema.0, rows::rows(document));
    let order = read::date_order(rules, document, settings.date_order);
    let openings = classify::openings(rules, &all);
    let running: Vec<&str> = document
        .running
        .iter()
        .map(|&span| document.source.slice(span))
        .filter(|_| openings.len() == 1)
        .collect();
    let one = |rows: &[Row]| {
        let reading = read::read(rules, document, rows, order);
        let kind = classify::classify(rules, rows, &running.join(" "), reading.labelled());
        TypedDocument { input, index, document, rows: rows.to_vec(), order, kind, reading }
    };
    let mut documents: Vec<TypedDocument> = Vec::new();
    for next in openings.into_iter().map(|range| one(&all[range])) {
        let goes_on = |last: &&mut TypedDocument| {
            let is_reissue =
                last.issued(rules).zip(next.issued(rules)).is_some_and(|(one, other)| one != other);
            let is_other = last.kind == next.kind
                && rules
                    .identity
                    .iter()
                    .any(|&it| last.text(it).zip(next.text(it)).is_some_and(|(a, b)| fold(a) != fold(b)));
            (last.kind == next.kind || next.kind == rules.unknown() && !rules.types[last.kind].supplies)
                && !is_reissue
                && !is_other
        };
        match documents.last_mut().filter(goes_on) {
            Some(last) => {
                *last = TypedDocument { kind: last.kind, ..one(&[&last.rows[..], &next.rows].concat()) }
            }
            None => documents.push(next),
        }
    }
    if documents.is_empty() { vec![one(&[])] } else { documents }
}

fn all_typed<'a>(inputs: &'a [Input], settings: &Settings) -> Vec<TypedDocument<'a>> {
    let readable =
        inputs.iter().enumerate().filter_map(|(at, input)| Some((at, input.document.as_ref().ok()?)));
    readable.enumerate().flat_map(|(index, (at, document))| typed(settings, (at, index), document)).collect()
}

fn listed(rules: &Rules, inputs: &[Input], documents: &[TypedDocument]) -> Vec<Listed> {
    let entries = |(at, input): (usize, &Input)| {
        let Input { file, part, sha256, document } = input;
        let entry = |kind: &str, pages| Listed {
            file: file.clone(),
            part: part.clone(),
            sha256: sha256.clone(),
            kind: kind.to_owned(),
            pages,
            error: document.as_ref().err().cloned(),
        };
        let pages = |it: &TypedDocument| {
            Some([it.rows.first()?.page, it.rows.last()?.page]).filter(|_| !it.document.pages.is_empty())
        };
        let own = documents
            .iter()
            .filter(|it| it.input == at)
            .map(|it| entry(&rules.types[it.kind].name, pages(it)));
        own.chain(document.is_err().then(|| entry(UNKNOWN, None))).collect::<Vec<_>>()
    };
    inputs.iter().enumerate().flat_map(entries).collect()
}

/// Refuses a pack that lacks its main document, is about several things, or mixes two of them.
fn check(rules: &Rules, documents: &[&TypedDocument], listed: &[Listed]) -> Result<(), Error> {
    if documents.is_empty()
        || !rules.needs.is_empty() && documents.iter().all(|it| !rules.needs.contains(&it.kind))
    {
        let needed: Vec<&str> = rules.needs.iter().map(|&kind| rules.types[kind].name.as_str()).collect();
        let found = |it: &Listed| {
            it.error.as_ref().map_or_else(
                || format!("{} is of type {}", it.file, it.kind),
                |error| format!("{} could not be read ({error})", it.file),
            )
        };
        let found = listed
            .iter()
            .map(found)
            .reduce(|all, next| format!("{all}; {next}"))
            .unwrap_or("there are no documents".to_owned());
        let needed =
            if needed.is_empty() { "document of the schema".to_owned() } else { needed.join(" or ") };
        return Err(Error::new(
            ErrorCode::IncompletePack,
            format!("the pack has no {needed} to read: {found}"),
        ));
    }
    let is_other =
        |one: &str, other: &str| strsim::damerau_levenshtein(&fold(one), &fold(other)) > TYPING_SLIP;
    for (at, (field, thing)) in
        rules.fields.iter().enumerate().filter_map(|(at, it)| Some((at, (it, it.single.as_ref()?))))
    {
        for document in documents {
            let labelled = document
                .reading
                .found
                .iter()
                .filter(|it| it.field == at && matches!(it.rank, Rank::Label(_)));
            let values: Vec<&str> = labelled.filter_map(|it| it.read.value.as_str()).collect();
            if let Some(other) = values.iter().find(|it| is_other(values[0], it)) {
                let message = format!(
                    "{} covers more than one {thing} ({} and {other} in `{}`), and a record holds one; read each {thing}'s pages on their own",
                    document.file(),
                    values[0],
                    field.path
                );
                return Err(Error::new(ErrorCode::MixedPack, message));
            }
        }
    }
    let are_apart = |one: &TypedDocument, other: &TypedDocument| {
        let compared: Vec<Option<bool>> =
            rules.identity.iter().map(|&it| Some(is_other(one.text(it)?, other.text(it)?))).collect();
        compared.first() == Some(&Some(true)) && !compared.contains(&Some(false))
    };
    if documents.iter().any(|one| documents.iter().any(|other| are_apart(one, other))) {
        let named = documents
            .iter()
            .filter_map(|it| Some(format!("{} in {}", it.text(rules.identity[0])?, it.file())));
        let (path, named) = (&rules.fields[rules.identity[0]].path, named.collect::<Vec<_>>().join(", "));
        let message = format!(
            "these documents are not about one thing, because `{path}` is {named}; read each group as a pack of its own"
        );
        return Err(Error::new(ErrorCode::MixedPack, message));
    }
    Ok(())
}

/// The documents that supply values, the winners first.
fn in_force<'d, 'a>(
    settings: &Settings,
    documents: &'d [TypedDocument<'a>],
    warnings: &mut Vec<Warning>,
) -> Vec<&'d TypedDocument<'a>> {
    let rules = &*settings.schema.0;
    let since = |it: &TypedDocument| it.reading.in_force_from.or(it.issued(rules));
    let mut supplying: Vec<&TypedDocument> =
        documents.iter().filter(|it| rules.types[it.kind].supplies).collect();
    supplying.sort_by_key(|it| {
        (
            rules.fields[0].order.iter().position(|&kind| kind == it.kind).unwrap_or(usize::MAX),
            it.kind,
            std::cmp::Reverse((it.issued(rules), it.reading.in_force_from)),
        )
    });
    let mut kept = Vec::new();
    for alike in supplying.chunk_by(|a, b| a.kind == b.kind) {
        let kind = &rules.types[alike[0].kind].name;
        // The first of its type stands, since a pack is often issued a little after its cover starts.
        let is_later =
            |it: &&&TypedDocument| settings.as_of.zip(since(it)).is_some_and(|(day, since)| since > day);
        let (later, current) = alike.split_at(alike[..alike.len() - 1].iter().take_while(is_later).count());
        for document in later {
            let message = format!(
                "{} was left out, because that {kind} was not yet in force on the day asked for",
                document.file()
            );
            warnings.push(Warning::new("not_in_force", message, None));
        }
        if let [first, rest @ ..] = current
            && let Some(second) = rest.iter().find(|it| first.is_level_with(it, rules))
        {
            let message = format!(
                "nothing shows which {kind} is the later, so a field on which {} and {} differ has no value",
                first.file(),
                second.file()
            );
            warnings.push(Warning::new("undated", message, None));
        }
        kept.extend(current);
    }
    kept
}

/// The tasks that [`read`] would put to a model, if it agreed with the rules on each document's type.
pub fn tasks(inputs: &[Input], settings: &Settings, mode: Mode) -> Vec<Task> {
    model::tasks(&settings.schema.0, &all_typed(inputs, settings), mode)
}

/// Reads the documents of one pack into one record. A model's session must hold the readable inputs, in order.
pub fn read(
    source: &str,
    inputs: &[Input],
    settings: &Settings,
    model: Option<(Mode, &mut dyn Ask)>,
) -> Result<Pack, Error> {
    let rules = &*settings.schema.0;
    let (mut documents, mut warnings) = (all_typed(inputs, settings), Vec::new());
    for document in inputs.iter().filter_map(|input| input.document.as_ref().ok()) {
        let notices = document.notices.iter();
        warnings.extend(
            notices.map(|it| {
                Warning::new(&it.code, format!("{}: {}", document.source.file(), it.message), None)
            }),
        );
    }
    let believed = model
        .map(|(mode, model)| model::consult(rules, &mut documents, mode, model, &mut warnings))
        .transpose()?
        .flatten();
    let listed = listed(rules, inputs, &documents);
    let supplying = in_force(settings, &documents, &mut warnings);
    check(rules, &supplying, &listed)?;
    let Merger { fields, conflicts, .. } = Merger::merge(rules, supplying);
    let ungrounded = believed.map(|readings| {
        documents.iter_mut().zip(readings).for_each(|(document, reading)| document.reading = reading);
        let merged = Merger::merge(rules, in_force(settings, &documents, &mut Vec::new()));
        merged.fields.into_iter().map(|(path, field)| (path, field.value)).collect()
    });
    Ok(Pack {
        source: source.to_owned(),
        schema: rules.name.clone(),
        documents: listed,
        conflicts,
        warnings,
        record: nested(&fields, rules.list.as_ref().map(|list| list.path.as_str())),
        fields: fields.into_iter().collect(),
        ungrounded,
    })
}
