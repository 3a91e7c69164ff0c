//! Every job that affiant does, from paths to typed results. The command line, the register and Python all call it.
//!
//! An [`Extractor`] reads declarations, and a [`PackReader`] merges a pack. With the `models` feature a `Masker` hides
//! personal details, and a `LanguageModel` can be the [`Reader`]. With `filings`, `Filings` answers questions. An
//! [`Opener`] gives the [`Text`] that evidence counts in, and [`Isolation`] keeps a parser's crash out of this process.
//!
//! ```
//! use affiant_engine::{Extractor, Opener};
//!
//! let form = b"Declaration of interests\nName: Ada Quill\n\n1. Shares\nTarn Water plc\n\n2. Directorships\nNone\n";
//! let declaration = Extractor::new().extract_bytes("quill.txt", form).remove(0)?;
//! let text = Opener::new().text_of_bytes("quill.txt", form, None)?;
//!
//! assert_eq!(text.at(&declaration.rows()[0].evidence()[0]), Some("Tarn Water plc"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

pub mod batch;
mod declarations;
#[cfg(feature = "evaluation")]
pub mod evaluation;
pub mod files;
#[cfg(feature = "filings")]
mod filings;
mod guard;
mod isolation;
mod kept;
#[cfg(feature = "models")]
mod language_model;
#[cfg(feature = "models")]
pub mod local_models;
#[cfg(feature = "models")]
mod mask;
mod named;
#[cfg(feature = "models")]
mod notice;
mod opener;
mod packs;
mod reader;
mod text;
mod unreadable;

pub use crate::batch::Progress;
pub use crate::declarations::{Draft, Extracted, Extractor, Reading, Round};
#[cfg(feature = "filings")]
pub use crate::filings::{FilingSettings, Filings, Indexed, Question, Search};
pub use crate::guard::guarded;
pub use crate::isolation::Isolation;
pub use crate::kept::Kept;
#[cfg(feature = "models")]
pub use crate::language_model::{LanguageModel, ModelSettings};
#[cfg(feature = "models")]
pub use crate::mask::{MaskSettings, MaskedSpan, MaskedText, Masker};
pub use crate::named::{find_profile, find_schema, load_profile, load_schema};
#[cfg(feature = "models")]
pub use crate::notice::{Listener, Notice};
pub use crate::opener::Opener;
pub use crate::packs::{PackReader, PackReading, packs_among, packs_inside};
pub use crate::reader::{Calls, Reader};
pub use crate::text::Text;
pub use crate::unreadable::Unreadable;
