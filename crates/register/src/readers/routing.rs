//! Tells what each document of a file is: a declaration, a filing, one of a pack, or only an attachment.

use affiant_core::{Error, ErrorCode, Outcome};
use affiant_declarations::{Declaration, KnownFrom, Profile};
use affiant_document::{Document, Opened};
use affiant_engine::{Extracted, Extractor, Opener, PackReader, Reader, guarded};
use affiant_filings::{About, Metadata};
use affiant_packs::Identity;
use serde::Serialize;

use super::learner::with_forms;
use crate::engine::{Body, Found, How, Part, Sheet};
use crate::kind::Kind;
use crate::text::Text;

/// The readers, made ready for one set of settings.
pub(super) struct Router {
    rules: Extractor,
    /// With a model, if one was asked for.
    chosen: Extractor,
    pub(super) reader: Reader,
    pub(super) packs: PackReader,
}

pub(super) fn wrong(message: impl ToString) -> Error {
    Error::new(ErrorCode::InvalidProfile, message.to_string())
}

fn setting<T: std::str::FromStr<Err: ToString>>(given: &Option<String>) -> Result<Option<T>, Error> {
    given.as_deref().map(str::parse).transpose().map_err(wrong)
}

fn found(result: Extracted) -> Found {
    match &result {
        Ok(declaration) => Found::Declaration(Body::of(declaration)),
        Err(failure) => Found::Failure(failure.part().map(str::to_owned), failure.error().clone()),
    }
}

impl Router {
    pub(super) fn new(how: &How, opener: &Opener, reader: Reader) -> Result<Self, Error> {
        let profile = how.profile.as_deref().filter(|it| *it != "auto");
        let profile = profile
            .map(|it| if it.contains('\n') { Profile::from_toml(it) } else { Profile::named(it) })
            .transpose()?;
        let date_order = setting(&how.date_order)?;
        let rules =
            profile.into_iter().fold(Extractor::new().opening_with(opener.clone()), Extractor::profile);
        let rules = date_order.into_iter().fold(rules, Extractor::date_order);
        let rules = with_forms(setting(&how.dollar)?.into_iter().fold(rules, Extractor::dollar), &how.forms)?;
        let packs = PackReader::new(how.pack_schema()?).reader(reader.clone());
        let packs = setting(&how.as_of)?.into_iter().fold(packs, PackReader::as_of);
        let packs = date_order.into_iter().fold(packs, PackReader::date_order);
        Ok(Self { chosen: rules.clone().reader(reader.clone()), rules, reader, packs })
    }

    /// What each document of a file is. `is_mail` says whether the file is an e-mail.
    pub(super) fn read_file(
        &self,
        name: &str,
        opened: Vec<Opened>,
        kind: Option<Kind>,
        is_mail: bool,
    ) -> Vec<Part> {
        let covers = match kind {
            None | Some(Kind::Declaration) => self.cover_notes(name, &opened),
            _ => Vec::new(),
        };
        let mut parts: Vec<Part> = opened.into_iter().map(|it| self.read(name, it, kind)).collect();
        let is_cover = |part: &Part| covers.contains(&part.name);
        let declares = |part: &Part| part.found.iter().any(|it| matches!(it, Found::Declaration(_)));
        if parts.iter().any(|it| !is_cover(it) && declares(it)) {
            parts.iter_mut().filter(|it| is_cover(it)).for_each(|it| it.found = vec![Found::Attachment]);
        }
        if is_mail {
            settle_mail(&mut parts);
        }
        parts
    }

    fn filing(name: &str, opened: &Opened, document: &Document) -> Result<Found, Error> {
        #[derive(Serialize)]
        struct Filing<'a> {
            source: &'a str,
            part: Option<&'a str>,
            sha256: &'a str,
            #[serde(flatten)]
            about: About,
        }
        let about = About::read(document, &Metadata::default())?;
        Ok(Found::Filing(Body::of(&Filing {
            source: name,
            part: opened.part.as_deref(),
            sha256: &opened.sha256,
            about,
        })))
    }

    /// Whether a document is one of a pack, whatever the rules made of it as a declaration.
    ///
    /// Any numbered headings can be read as printed, and any letter as a reply to a known form. Neither outweighs a
    /// pack's number, but a known form's own text does.
    fn piece(&self, document: &Document, read: Option<&Declaration>) -> Option<Identity> {
        if read.is_some_and(|it| it.profile() != "printed") {
            return None;
        }
        let identity = self.packs.identify(document);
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
            text: opened.document.as_ref().ok().map(Text::of),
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
                    return Ok(vec![Found::Piece(self.packs.identify(document))]);
                }
                _ => {}
            }

            let mut readings = self.rules.read_opened(name, vec![opened.clone()]);
            let read = readings.iter().find_map(|it| it.result.as_ref().ok());
            if let Some(identity) = kind.is_none().then(|| self.piece(document, read)).flatten() {
                return Ok(vec![Found::Piece(identity)]);
            }
            if self.reader.has_model() {
                readings = self.chosen.read_opened(name, vec![opened.clone()]);
            }
            part.replies =
                readings.iter().flat_map(|it| &it.calls).flat_map(|it| it.cached.clone()).collect();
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
