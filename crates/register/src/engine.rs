//! What a register needs of the readers. It never parses a file itself.

use std::path::PathBuf;
use std::sync::Arc;

use affiant_core::Error;
use affiant_filings::Answer;
use affiant_packs::{Identity, Pack};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::form::Form;
use crate::kind::Kind;
use crate::text::Text;

/// How files are to be read. It is stored with each record, so that a newer reader is given the same settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct How {
    /// What the files are. Without it, each is recognised.
    pub kind: Option<Kind>,
    /// `rules`, `model` or `hybrid`. The default is `rules`.
    pub reader: Option<String>,
    /// A built-in profile's name, or a profile as TOML.
    pub profile: Option<String>,
    /// A built-in schema's name, or a schema as TOML. The default is `uk-motor`.
    pub schema: Option<String>,
    /// `dmy` or `mdy`, for documents that do not show it.
    pub date_order: Option<String>,
    /// The currency that a bare `$` stands for.
    pub dollar: Option<String>,
    /// Of two schedules, take the one in force on this day.
    pub as_of: Option<String>,
    /// The period that the declarations are for, instead of the one that each shows.
    pub period: Option<String>,
    /// The roster id of the person whose declarations they are.
    pub person: Option<String>,
    /// The forms that returns may be on. They are the register's, and are not stored with a record.
    #[serde(skip)]
    pub forms: Arc<[Form]>,
}

impl How {
    /// Whether forms are learned from the files, as they are from any that may be returns unless a profile is named.
    pub fn learns(&self) -> bool {
        matches!(self.kind, None | Some(Kind::Declaration))
            && self.profile.as_deref().is_none_or(|it| it == "auto")
    }

    /// The roster id that was given, as ids are compared.
    pub(crate) fn roster_id(&self) -> Option<String> {
        self.person.as_deref().and_then(crate::people::id_key)
    }

    /// The schema that packs are read by.
    pub fn pack_schema(&self) -> Result<affiant_packs::Schema, Error> {
        match self.schema.as_deref().unwrap_or("uk-motor") {
            toml if toml.contains('\n') => affiant_packs::Schema::from_toml(toml),
            name => affiant_packs::Schema::named(name),
        }
    }
}

/// A result's JSON. It is kept as text until it is stored, since a tree is far larger.
#[derive(Debug, Clone)]
pub struct Body(Arc<RawValue>);

impl Body {
    /// The JSON of a result.
    pub fn of(result: &impl Serialize) -> Self {
        Self(serde_json::value::to_raw_value(result).expect("results are JSON").into())
    }

    pub(crate) fn text(&self) -> &str {
        self.0.get()
    }

    /// The same as a tree.
    pub fn tree(&self) -> Value {
        serde_json::from_str(self.0.get()).expect("it was written as JSON")
    }

    /// The declaration that it is.
    pub(crate) fn declaration(&self) -> serde_json::Result<affiant_declarations::DeclarationData> {
        serde_json::from_str(self.0.get())
    }

    /// Which part of its file the result is from.
    pub(crate) fn part(&self) -> Value {
        #[derive(Deserialize)]
        struct Placed {
            part: Value,
        }
        serde_json::from_str(self.0.get()).map_or(Value::Null, |it: Placed| it.part)
    }
}

/// A long sheet of responses. Its rows are read a few hundred at a time as they are stored, so memory stays flat.
#[derive(Clone)]
pub struct Sheet {
    steps: usize,
    read: Arc<dyn Fn(usize) -> Vec<Found> + Send + Sync>,
}

impl Sheet {
    /// `read` gives the declarations and failures of each step. It may block.
    pub fn new(steps: usize, read: impl Fn(usize) -> Vec<Found> + Send + Sync + 'static) -> Self {
        Self { steps, read: Arc::new(read) }
    }

    pub(crate) fn steps(&self) -> std::ops::Range<usize> {
        0..self.steps
    }

    pub(crate) async fn read(&self, step: usize) -> crate::fault::Result<Vec<Found>> {
        let read = self.read.clone();
        blocking(move || read(step)).await
    }
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sheet").field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// What was found in a document.
#[derive(Debug, Clone)]
pub enum Found {
    /// The JSON of `affiant extract`.
    Declaration(Body),
    /// Very many declarations, which are yet to be read.
    Sheet(Sheet),
    /// Whose filing it is.
    Filing(Body),
    /// One document of a pack.
    Piece(Identity),
    /// Nothing, for this reason, in this part of the file.
    Failure(Option<String>, Error),
    /// A document that was only opened, or one that came in an e-mail beside a declaration.
    Attachment,
}

/// One document of a file.
#[derive(Debug, Clone)]
pub struct Part {
    /// Which, where the file holds several.
    pub name: Option<String>,
    /// Its text, if it could be opened.
    pub text: Option<Text>,
    /// A spreadsheet can hold many declarations.
    pub found: Vec<Found>,
    /// The files in which a model's replies were cached.
    pub replies: Vec<PathBuf>,
}

impl Part {
    pub(crate) fn sheet(&self) -> Option<&Sheet> {
        self.found.iter().find_map(|it| if let Found::Sheet(sheet) = it { Some(sheet) } else { None })
    }
}

/// A stored file, or one part of it.
#[derive(Debug, Clone)]
pub struct Original {
    /// The name that it came under.
    pub name: String,
    /// The SHA-256 of `bytes`.
    pub sha256: String,
    /// Which part is meant.
    pub part: Option<String>,
    /// The whole file.
    pub bytes: Vec<u8>,
}

/// The reading of a pack.
#[derive(Debug, Clone)]
pub struct PackReading {
    /// The record.
    pub pack: Pack,
    /// The text and the identity of each file that was given.
    pub documents: Vec<(Option<Text>, Identity)>,
    /// The files in which a model's replies were cached.
    pub replies: Vec<PathBuf>,
}

/// The readers. Every method may block for long.
pub trait Engine: Send + Sync + 'static {
    /// Whether files can be read this way here.
    fn check(&self, how: &How) -> Result<(), Error>;
    /// The documents in a file, of which there is at least one, and what each is.
    fn read(&self, name: &str, bytes: &[u8], how: &How) -> Vec<Part>;
    /// The documents in a file, each as an attachment or a failure.
    fn open(&self, name: &str, bytes: &[u8]) -> Vec<Part>;
    /// The form that a blank is.
    fn blank(&self, name: &str, bytes: &[u8]) -> Result<Form, Error>;
    /// The form that the header row of a stored sheet gives.
    fn form_of(&self, file: &Original) -> Result<Form, Error>;
    /// The forms, besides those that are known, of which some files hold several returns.
    fn learn(&self, files: &[Original], known: &[Form]) -> Vec<Form>;
    /// Whether a file holds a return on one of the forms. No model is asked.
    fn is_on(&self, file: &Original, forms: &[Form]) -> bool;
    /// One record from several files.
    fn read_pack(&self, source: &str, files: &[Original], how: &How) -> Result<PackReading, Error>;
    /// A page as a PNG file.
    fn draw(&self, file: &Original, page: u32, width: u32) -> Result<Vec<u8>, Error>;
    /// The answer to a question about some filings.
    fn ask(&self, question: &str, filings: &[Original], how: &How) -> Result<Answer, Error>;
}

/// Runs work that blocks on a thread of its own.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> crate::fault::Result<T> {
    let bug = |_| crate::fault::Fault::internal("affiant failed, which is a bug; please report it");
    tokio::task::spawn_blocking(work).await.map_err(bug)
}
