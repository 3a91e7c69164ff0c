//! Schemas: the types of document in a pack, the fields, and which document wins each.

pub(crate) mod file;
pub(crate) mod pattern;

use std::sync::Arc;

use affiant_core::date::DateOrder;
use affiant_core::{Error, ErrorCode};
use regex::Regex;

use self::file::{Compare, FieldFile, ListFile, SchemaFile, Type, Written};
use self::pattern::{Compiler, Mistake, Rule};

const BUILT_IN: [(&str, &str); 2] = [
    ("uk-motor", include_str!("../../schemas/uk-motor.toml")),
    ("invoice", include_str!("../../schemas/invoice.toml")),
];
pub(crate) const UNKNOWN: &str = "unknown";

#[derive(Debug)]
pub(crate) struct DocumentType {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) supplies: bool,
    pub(crate) titles: Vec<Regex>,
    pub(crate) signs: Vec<Regex>,
    pub(crate) against: Vec<Regex>,
}

#[derive(Debug, Default)]
pub(crate) struct Field {
    /// A list's field has `[]` where a member's index goes.
    pub(crate) path: String,
    pub(crate) kind: Type,
    pub(crate) about: Option<String>,
    pub(crate) labels: Vec<Rule>,
    /// Labels of a value that holds this one among others, and what to take of it.
    pub(crate) parts: Vec<(Rule, Regex)>,
    /// Each with what it means, where its words are not the value itself.
    pub(crate) sentences: Vec<(Regex, Option<bool>)>,
    pub(crate) pattern: Option<Regex>,
    pub(crate) needs: Option<Regex>,
    /// What to take of the words beside a member's name.
    pub(crate) describes: Option<Regex>,
    pub(crate) words: Option<Regex>,
    pub(crate) yes: Option<Regex>,
    pub(crate) no: Option<Regex>,
    /// Types of document, the winner first. No other supplies it.
    pub(crate) order: Vec<usize>,
    pub(crate) compare: Compare,
    pub(crate) meanings: Vec<Regex>,
    /// Words that say what is not meant, which are cut out before `meanings` are tried.
    pub(crate) exclusions: Option<Regex>,
    /// What there are several of, if one document gives several values.
    pub(crate) single: Option<String>,
    pub(crate) names_a_member: bool,
    /// A dash or brackets beside its sum are punctuation.
    pub(crate) never_negative: bool,
    pub(crate) is_member: bool,
}

/// The people of a pack, each of whom has the member fields.
#[derive(Debug)]
pub(crate) struct List {
    pub(crate) path: String,
    /// The field for a member's name.
    pub(crate) name: usize,
    pub(crate) listed_by: Vec<usize>,
    pub(crate) under: Regex,
    pub(crate) labels: Vec<Rule>,
    pub(crate) person_labels: Vec<Rule>,
    pub(crate) stands_for_first: Option<Regex>,
}

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) name: String,
    pub(crate) title: String,
    toml: String,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) types: Vec<DocumentType>,
    pub(crate) needs: Vec<usize>,
    pub(crate) fields: Vec<Field>,
    pub(crate) list: Option<List>,
    pub(crate) issued: Option<usize>,
    pub(crate) in_force_from: Vec<Rule>,
    pub(crate) identity: Vec<usize>,
    filler: Vec<String>,
    pub(crate) other_labels: Vec<Rule>,
}

impl Rules {
    /// The words by which a label or heading is matched.
    pub(crate) fn label_words(&self, text: &str) -> String {
        let numbered = affiant_document::marker(text).filter(|it| {
            it.word.is_empty() && it.closer != ' ' && text.len() > it.length + 3 && !text.starts_with("D.O")
        });
        let folded = crate::words::words(&text[numbered.map_or(0, |marker| marker.length)..]);
        let mut words =
            folded.split(' ').filter(|word| !self.filler.iter().any(|filler| filler == word)).peekable();
        // A clause's number is no part of its label.
        words.next_if(|word| word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit()));
        words.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn unknown(&self) -> usize {
        self.types.iter().position(|it| it.name == UNKNOWN).expect("it is added if it is not written")
    }
}

/// What the documents of one kind of pack are, and what to read from them.
#[derive(Debug, Clone)]
pub struct Schema(pub(crate) Arc<Rules>);

fn each<T>(written: &[Written], make: impl Fn(&Written) -> Result<T, Mistake>) -> Result<Vec<T>, Mistake> {
    written.iter().map(make).collect()
}

fn mistake<T>(at: &Written, message: String) -> Result<T, Mistake> {
    Err((at.span().start, message))
}

fn position<'a>(
    what: &str,
    names: impl Iterator<Item = &'a String> + Clone,
    wanted: &Written,
) -> Result<usize, Mistake> {
    names.clone().position(|name| name == wanted.get_ref()).map_or_else(
        || {
            mistake(
                wanted,
                format!(
                    "`{wanted}` is no {what}; there are {}",
                    names.map(String::as_str).collect::<Vec<_>>().join(", ")
                ),
            )
        },
        Ok,
    )
}

fn field(file: &FieldFile, compiler: &Compiler, order: Vec<usize>) -> Result<Field, Mistake> {
    let maybe = |written: &Option<Written>| written.as_ref().map(|it| compiler.value(it)).transpose();
    let capturing = |written: &Written| match compiler.value(written)? {
        regex if regex.captures_len() > 1 => Ok(regex),
        _ => mistake(written, "this pattern needs a group in round brackets, which is the value".to_owned()),
    };
    let sentences =
        [(&file.no_sentences, Some(false)), (&file.yes_sentences, Some(true)), (&file.sentences, None)];
    let sentences = sentences
        .into_iter()
        .flat_map(|(list, means)| list.iter().map(move |it| Ok((capturing(it)?, means))));
    let field = Field {
        path: file.path.get_ref().clone(),
        kind: file.kind,
        about: file.about.clone(),
        labels: each(&file.labels, |it| compiler.rule(it))?,
        parts: file
            .parts
            .iter()
            .map(|it| Ok((compiler.rule(&it.label)?, capturing(&it.take)?)))
            .collect::<Result<_, Mistake>>()?,
        sentences: sentences.collect::<Result<_, Mistake>>()?,
        pattern: file.pattern.as_ref().map(capturing).transpose()?,
        needs: maybe(&file.needs)?,
        describes: file.describes.as_ref().map(capturing).transpose()?,
        words: maybe(&file.words)?,
        yes: maybe(&file.yes)?,
        no: maybe(&file.no)?,
        order,
        compare: file.compare,
        meanings: each(&file.meanings, |it| compiler.value(it))?,
        exclusions: maybe(&file.exclusions)?,
        single: file.single.clone(),
        names_a_member: file.names_a_member,
        never_negative: file.never_negative,
        is_member: file.path.get_ref().contains("[]"),
    };
    if field.labels.is_empty() && field.parts.is_empty() && field.sentences.is_empty() {
        return mistake(
            &file.path,
            "a field needs `labels`, `parts` or `sentences` to be found by".to_owned(),
        );
    }
    Ok(field)
}

fn fields(
    file: &SchemaFile,
    compiler: &Compiler,
    order: &impl Fn(&[Written]) -> Result<Vec<usize>, Mistake>,
) -> Result<Vec<Field>, Mistake> {
    let mut fields: Vec<Field> = Vec::new();
    for written in &file.fields {
        let path = written.path.get_ref();
        let holds = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        if let Some(other) = fields.iter().find(|it| holds(&it.path, path) || holds(path, &it.path)) {
            return mistake(&written.path, format!("`{path}` clashes with the field `{}`", other.path));
        }
        if let Some((list, _)) = path.split_once("[]") {
            if file.lists.iter().all(|it| it.path.get_ref() != list) {
                return mistake(&written.path, format!("there is no [[list]] whose path is `{list}`"));
            }
            if fields.iter().all(|it| !it.is_member) {
                fields.push(Field {
                    path: format!("{list}[].name"),
                    kind: Type::Person,
                    order: order(&file.order)?,
                    is_member: true,
                    ..Field::default()
                });
            }
        }
        fields.push(field(written, compiler, order(written.order.as_ref().unwrap_or(&file.order))?)?);
    }
    Ok(fields)
}

fn parse(text: &str) -> Result<Rules, Mistake> {
    let file: SchemaFile = toml::from_str(text)
        .map_err(|error| (error.span().map_or(0, |it| it.start), error.message().to_owned()))?;
    let compiler = &Compiler(&file.macros);
    let mut types: Vec<DocumentType> = Vec::new();
    for document in &file.documents {
        let name = document.name.get_ref().clone();
        if types.iter().any(|it| it.name == name) {
            return mistake(&document.name, format!("there is already a type `{name}`"));
        }
        let [titles, signs, against] = [&document.titles, &document.signs, &document.against]
            .map(|list| each(list, |it| compiler.words(it)));
        let supplies = document.supplies.unwrap_or(true) && name != UNKNOWN;
        types.push(DocumentType {
            name,
            about: document.about.clone(),
            supplies,
            titles: titles?,
            signs: signs?,
            against: against?,
        });
    }
    if types.iter().all(|it| it.name != UNKNOWN) {
        let (name, about) = (UNKNOWN.to_owned(), "anything else".to_owned());
        types.push(DocumentType {
            name,
            about,
            supplies: false,
            titles: Vec::new(),
            signs: Vec::new(),
            against: Vec::new(),
        });
    }
    let order = |written: &[Written]| {
        each(written, |it| position("type of document", types.iter().map(|it| &it.name), it))
    };
    let fields = fields(&file, compiler, &order)?;
    let field_at = |written: &Written| position("field", fields.iter().map(|it| &it.path), written);
    let list = |list: &ListFile| {
        let Some(name) = fields.iter().position(|it| it.is_member) else {
            return mistake(&list.path, format!("no field's path starts with `{}[]`", list.path));
        };
        Ok(List {
            path: list.path.get_ref().clone(),
            name,
            listed_by: order(&list.listed_by)?,
            under: compiler.words(&list.under)?,
            labels: each(&list.labels, |it| compiler.rule(it))?,
            person_labels: each(&list.person_labels, |it| compiler.rule(it))?,
            stands_for_first: list.stands_for_first.as_ref().map(|it| compiler.value(it)).transpose()?,
        })
    };
    if let Some(second) = file.lists.get(1) {
        return mistake(&second.path, "a schema can have only one [[list]]".to_owned());
    }
    Ok(Rules {
        name: file.name.get_ref().clone(),
        title: file.title.clone(),
        toml: text.to_owned(),
        date_order: file.date_order,
        needs: order(&file.needs)?,
        list: file.lists.first().map(list).transpose()?,
        issued: file.issued.as_ref().map(field_at).transpose()?,
        in_force_from: each(&file.in_force_from, |it| compiler.rule(it))?,
        identity: each(&file.identity, field_at)?,
        filler: file.filler.split_whitespace().map(str::to_lowercase).collect(),
        other_labels: each(&file.other_labels, |it| compiler.rule(it))?,
        fields,
        types,
    })
}

impl Schema {
    /// The names of the schemas that come with affiant.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// A schema that comes with affiant.
    pub fn named(name: &str) -> Result<Self, Error> {
        let unknown = || {
            let names = Self::built_in().collect::<Vec<_>>().join(", ");
            Error::new(
                ErrorCode::InvalidSchema,
                format!("there is no schema `{name}`; give one of {names}, or a .toml file"),
            )
        };
        Self::from_toml(BUILT_IN.iter().find(|(known, _)| *known == name).ok_or_else(unknown)?.1)
    }

    /// A schema from its text. The error gives the line of the first mistake.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        parse(text).map(|rules| Self(Arc::new(rules))).map_err(|(offset, message)| {
            Error::new(
                ErrorCode::InvalidSchema,
                format!("line {}: {message}", affiant_core::line_at(text, offset)),
            )
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What kind of pack it is for.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// Its text.
    pub fn toml(&self) -> &str {
        &self.0.toml
    }
}
