//! affiant's readers, as the engine of a register.

use std::sync::{Arc, Mutex, PoisonError};

use affiant::{Declaration, Error, ErrorCode, Extractor, Isolation, KnownFrom, Outcome, Profile, Unreadable};
use affiant_document::{Document, Likeness, Opened};
use affiant_filings::{About, Entry, Index, Metadata, Origin};
use affiant_packs::{Identity, Input};
use affiant_register::{
    Body, Engine, Fault, Form, Found, How, Kind, Original, PackReading, Part, Sheet, Text,
};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use super::forms::{Learner, with_forms};
use crate::ask::desk::Desk;
use crate::guarded;
use crate::model::{Consulting, ModelArgs, ReaderChoice};

/// How many sets of settings, and how many filings, are kept ready.
const KEPT: usize = 12;

/// One way of reading, made ready.
struct Way {
    rules: Extractor,
    /// With a model, if one was asked for.
    chosen: Extractor,
    consulting: Consulting,
    packs: affiant_packs::Settings,
}

/// The last few things that were made, by what they were made from.
struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K: PartialEq + Clone, V> Recent<K, V> {
    fn get(&self, key: &K, make: impl FnOnce() -> Result<V, Error>) -> Result<Arc<V>, Error> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = all().iter().find(|it| it.0 == *key) {
            return Ok(known.clone());
        }
        let (made, mut all) = (Arc::new(make()?), all());
        all.insert(0, (key.clone(), made.clone()));
        all.truncate(KEPT);
        Ok(made)
    }
}

pub(super) struct Readers {
    isolation: Isolation,
    /// The model that is configured, whichever reader is asked for.
    pub(super) model: Consulting,
    /// Where questions are answered, in a command that takes them.
    pub(super) desk: Option<Desk>,
    pub(super) learner: Learner,
    ways: Recent<How, Way>,
    filings: Recent<(String, String), Entry>,
}

fn wrong(message: impl ToString) -> Error {
    Error::new(ErrorCode::InvalidProfile, message.to_string())
}

fn setting<T: std::str::FromStr<Err: ToString>>(given: &Option<String>) -> Result<Option<T>, Error> {
    given.as_deref().map(str::parse).transpose().map_err(wrong)
}

/// By way of text, so that a box's edges keep their four places.
fn json(value: impl Serialize) -> Value {
    Body::of(&value).tree()
}

fn text(document: &Document) -> Text {
    Text::new(&document.source, document.pages.iter().map(|page| [page.width, page.height]).collect())
}

fn found(result: Result<Declaration, Unreadable>) -> Found {
    match &result {
        Ok(declaration) => Found::Declaration(Body::of(declaration)),
        Err(failure) => Found::Failure(failure.part().map(str::to_owned), failure.error().clone()),
    }
}

impl Way {
    fn filing(name: &str, opened: &Opened, document: &Document) -> Result<Found, Error> {
        let mut body = json!({"source": name, "part": opened.part, "sha256": opened.sha256});
        let about = json(About::read(document, &Metadata::default())?);
        about.as_object().into_iter().flatten().for_each(|(field, value)| body[field] = value.clone());
        Ok(Found::Filing(Body::of(&body)))
    }

    /// Whether a document is one of a pack, whatever the rules made of it as a declaration.
    ///
    /// Any numbered headings can be read as printed, and any letter as a reply to a known form. Neither outweighs a
    /// pack's number, but a known form's own text does.
    fn piece(&self, document: &Document, read: Option<&Declaration>) -> Option<Identity> {
        if read.is_some_and(|it| it.profile() != "printed") {
            return None;
        }
        let identity = affiant_packs::identify(document, &self.packs);
        let (is_keyed, is_typed) = (identity.is_keyed(), !identity.types.is_empty());
        let is_piece = match read {
            None => is_keyed || is_typed,
            Some(read) if matches!(read.form().known_from(), KnownFrom::Blank | KnownFrom::Round) => {
                let is_silent = read.rows().iter().all(|it| it.outcome() == Outcome::NotStated);
                let is_reply = || {
                    self.rules.forms().iter().any(|it| it.id() == read.form().id())
                        && self.rules.needs_round(document)
                };
                (is_keyed || is_typed && is_silent) && is_reply()
            }
            Some(_) => is_keyed,
        };
        is_piece.then_some(identity)
    }

    /// The parts of a file that `extract` leaves out, as an e-mail's text that only covers a return.
    fn cover_notes(&self, name: &str, opened: &[Opened]) -> Vec<Option<String>> {
        let is_message =
            |it: &&Opened| it.part.as_deref().is_some_and(|it| it.ends_with(affiant_document::MESSAGE));
        if opened.len() < 2 || !opened.iter().any(|it| is_message(&it)) {
            return Vec::new();
        }
        let readings = self.rules.read_opened(name, opened.to_vec());
        let messages = opened.iter().filter(is_message).map(|it| it.part.clone());
        messages.filter(|part| readings.iter().all(|it| it.within != *part)).collect()
    }

    /// What a document is. No model is paid until the rules have taken it for a declaration.
    fn read(&self, name: &str, opened: Opened, kind: Option<Kind>) -> Part {
        let mut part = Part {
            name: opened.part.clone(),
            text: opened.document.as_ref().ok().map(text),
            found: Vec::new(),
            replies: Vec::new(),
        };
        let may_declare = matches!(kind, None | Some(Kind::Declaration)) && opened.part.is_none();
        let sheet = opened.document.iter().filter(|_| may_declare).find_map(|it| self.chosen.long_sheet(it));
        let opened = match (sheet, opened) {
            (Some(sheet), Opened { document: Ok(document), sha256, .. }) => {
                let (extractor, steps) = (self.chosen.clone(), sheet.steps());
                let read = move |step| {
                    extractor.read_step(&sheet, step, &document, &sha256).into_iter().map(found).collect()
                };
                return Part { found: vec![Found::Sheet(Sheet::new(steps, read))], ..part };
            }
            (_, opened) => opened,
        };
        let work = || {
            let document = opened.document.as_ref().map_err(Error::clone)?;
            match (kind, Self::filing(name, &opened, document)) {
                (Some(Kind::Filing), filing) | (None, filing @ Ok(_)) => return Ok(vec![filing?]),
                (Some(Kind::Pack), _) => {
                    return Ok(vec![Found::Piece(affiant_packs::identify(document, &self.packs))]);
                }
                _ => {}
            }

            let mut readings = self.rules.read_opened(name, vec![opened.clone()]);
            let read = readings.iter().find_map(|it| it.result.as_ref().ok());
            if let Some(identity) = kind.is_none().then(|| self.piece(document, read)).flatten() {
                return Ok(vec![Found::Piece(identity)]);
            }
            if self.consulting.model().is_some() {
                readings = self.chosen.read_opened(name, vec![opened.clone()]);
            }
            part.replies = readings.iter().flat_map(|it| &it.calls).flat_map(|it| it.kept.clone()).collect();
            Ok(readings.into_iter().map(|it| found(it.result)).collect())
        };
        part.found = guarded("this file", work)
            .unwrap_or_else(|error| vec![Found::Failure(opened.part.clone(), error)]);
        part
    }
}

/// In an e-mail with a declaration, the message and the other files are its attachments. With a pack, the message is its letter.
fn settle_mail(parts: &mut [Part]) {
    let has = |is_so: fn(&Found) -> bool| parts.iter().flat_map(|it| &it.found).any(is_so);
    let (has_declaration, has_piece) =
        (has(|it| matches!(it, Found::Declaration(_))), has(|it| matches!(it, Found::Piece(_))));
    for found in parts.iter_mut().flat_map(|it| &mut it.found) {
        if matches!(found, Found::Failure(_, error) if error.code() == ErrorCode::NotADeclaration) {
            match (has_declaration, has_piece) {
                (true, _) => *found = Found::Attachment,
                (_, true) => *found = Found::Piece(Identity::default()),
                _ => {}
            }
        }
    }
}

impl Readers {
    /// The error says what is wrong with the flags of the model.
    pub(super) fn new(isolation: Isolation, model: &ModelArgs) -> Result<Self, Fault> {
        let model = model.configured().map_err(Fault::invalid)?;
        Ok(Self {
            learner: Learner::new(isolation.clone()),
            isolation,
            model,
            desk: None,
            ways: Recent(Mutex::default()),
            filings: Recent(Mutex::default()),
        })
    }

    fn way(&self, how: &How) -> Result<Arc<Way>, Error> {
        self.ways.get(how, || {
            let reader =
                how.reader.as_deref().map_or(Ok(ReaderChoice::Rules), |it| ReaderChoice::from_str(it, false));
            let consulting = self
                .model
                .as_reader(reader.map_err(|_| wrong("a reader is rules, model or hybrid"))?)
                .map_err(wrong)?;
            let profile = how.profile.as_deref().filter(|it| *it != "auto");
            let profile = profile
                .map(|it| if it.contains('\n') { Profile::from_toml(it) } else { Profile::named(it) })
                .transpose()?;
            let date_order = setting(&how.date_order)?;
            let rules =
                crate::args::extractor(self.isolation.clone(), profile, date_order, setting(&how.dollar)?);
            let rules = with_forms(rules, &how.forms)?;
            let packs = affiant_packs::Settings {
                schema: how.pack_schema()?,
                as_of: setting(&how.as_of)?,
                date_order,
            };
            Ok(Way { chosen: consulting.extractor(rules.clone()), rules, consulting, packs })
        })
    }

    fn opened(&self, file: &Original) -> Opened {
        let mut parts = self.isolation.open(&file.name, &file.bytes);
        // A file that can no longer be opened at all has one part, which is the reason.
        let at = parts
            .iter()
            .position(|it| it.part == file.part)
            .or(parts.iter().position(|it| it.document.is_err()));
        let absent = || Opened {
            part: file.part.clone(),
            sha256: file.sha256.clone(),
            document: Err(Error::new(ErrorCode::Empty, "the file has no such part")),
        };
        at.map_or_else(absent, |at| parts.swap_remove(at))
    }
}

impl Engine for Readers {
    fn check(&self, how: &How) -> Result<(), Error> {
        match how.period.as_deref() {
            Some(period) if !(1..=40).contains(&period.trim().chars().count()) => {
                Err(wrong("a period has 1 to 40 characters"))
            }
            _ => self.way(how).map(drop),
        }
    }

    fn read(&self, name: &str, bytes: &[u8], how: &How) -> Vec<Part> {
        let way = match self.way(how) {
            Ok(way) => way,
            Err(error) => {
                return vec![Part {
                    name: None,
                    text: None,
                    found: vec![Found::Failure(None, error)],
                    replies: Vec::new(),
                }];
            }
        };
        let opened = self.learner.kept.take(name, bytes).unwrap_or_else(|| self.isolation.open(name, bytes));
        let covers = match how.kind {
            None | Some(Kind::Declaration) => way.cover_notes(name, &opened),
            _ => Vec::new(),
        };
        let mut parts: Vec<Part> = opened.into_iter().map(|it| way.read(name, it, how.kind)).collect();
        let is_cover = |part: &Part| covers.contains(&part.name);
        let declares = |part: &Part| part.found.iter().any(|it| matches!(it, Found::Declaration(_)));
        if parts.iter().any(|it| !is_cover(it) && declares(it)) {
            parts.iter_mut().filter(|it| is_cover(it)).for_each(|it| it.found = vec![Found::Attachment]);
        }
        if affiant_document::is_mail(bytes) {
            settle_mail(&mut parts);
        }
        parts
    }

    fn open(&self, name: &str, bytes: &[u8]) -> Vec<Part> {
        let part = |it: Opened| Part {
            name: it.part,
            text: it.document.as_ref().ok().map(text),
            found: vec![Found::Attachment],
            replies: Vec::new(),
        };
        self.isolation.open(name, bytes).into_iter().map(part).collect()
    }

    fn blank(&self, name: &str, bytes: &[u8]) -> Result<Form, Error> {
        Ok(Form::from(&Extractor::new().isolate(self.isolation.clone()).form_of_blank(name, bytes)?))
    }

    fn learn(&self, files: &[Original], known: &[Form]) -> Vec<Form> {
        self.learner.learn(files, known)
    }

    fn is_on(&self, file: &Original, forms: &[Form]) -> bool {
        self.learner.is_on(file, forms)
    }

    fn read_pack(&self, source: &str, files: &[Original], how: &How) -> Result<PackReading, Error> {
        let input = |file: &Original| {
            let Opened { part, sha256, document } = self.opened(file);
            Input { file: file.name.clone(), part, sha256: Some(sha256), document }
        };
        let (way, inputs) = (self.way(how)?, files.iter().map(input).collect::<Vec<_>>());
        let (pack, calls) = crate::pack::read(source, &inputs, &way.packs, &way.consulting);
        let document = |it: &Input| match &it.document {
            Ok(document) => (Some(text(document)), affiant_packs::identify(document, &way.packs)),
            Err(_) => (None, Identity::default()),
        };
        Ok(PackReading {
            body: json(pack?),
            documents: inputs.iter().map(document).collect(),
            replies: calls.kept,
        })
    }

    fn draw(&self, file: &Original, page: u32, width: u32) -> Result<Vec<u8>, Error> {
        self.isolation.draw(&file.bytes, Likeness { part: file.part.clone(), page, width })
    }

    fn ask(&self, question: &str, filings: &[Original], how: &How) -> Result<Value, Error> {
        let (way, desk) =
            (self.way(how)?, self.desk.as_ref().ok_or_else(|| wrong("this command takes no questions"))?);
        // Nothing of a filing is indexed on disk, so deleting it from the register leaves nothing.
        let entry = |file: &Original| {
            let read = || {
                Index::default()
                    .entry(&Origin::stored(&file.name, &file.sha256), None, || self.opened(file).document)
            };
            self.filings.get(&(file.name.clone(), file.sha256.clone()), || guarded("this filing", read))
        };
        let entries: Vec<Arc<Entry>> = filings.iter().map(entry).collect::<Result<_, _>>()?;
        desk.consulting(&way.consulting, |asker| {
            asker.ask(question, &entries.iter().map(|it| &**it).collect::<Vec<_>>())
        })
        .map(json)
    }
}
