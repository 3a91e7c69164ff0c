//! Reads declarations of interests into rows that someone can check.
//!
//! Every value points to where it is written, and every absence says which kind it is: an unanswered section
//! is [`Outcome::NotStated`], never [`Outcome::NilDeclared`]. It all runs offline. affiant describes what a
//! form says; it never judges a declaration or a person.
//!
//! ```
//! use affiant::{Extractor, Outcome};
//!
//! let form = "Declaration of interests\nName: Ada Quill\n\n\
//!             1. Shares\nShares in Tarn Water plc, worth £900.\n\n\
//!             2. Directorships\nNone.\n\n\
//!             3. Outside employment\n\n\
//!             4. Family interests\nNone.\n";
//!
//! let declaration = Extractor::new().extract_bytes("quill.txt", form.as_bytes()).remove(0)?;
//! let rows = declaration.rows();
//!
//! assert_eq!(rows[0].entity(), Some("Tarn Water plc"));
//! assert_eq!(rows[0].evidence()[0].locator(), Some("line 5"));
//! assert_eq!(rows[1].outcome(), Outcome::NilDeclared);
//! assert_eq!((rows[2].outcome(), rows[2].reason()), (Outcome::NotStated, Some("blank")));
//! # Ok::<(), affiant::Unreadable>(())
//! ```
//!
//! | To | Start with | Cargo feature |
//! |---|---|---|
//! | Read declarations, from one file or from a folder | [`Extractor`] | |
//! | Merge a pack into one record | [`PackReader`] | |
//! | Get the text that evidence counts in, or a picture of a page | [`Opener`] | |
//! | Mask personal details | `Masker` | `models` |
//! | Add a language model | `LanguageModel`, and then [`Reader`] | `models` |
//! | Ask about filings | `Filings` | `filings` |
//! | Add to a register, or read it | `Register` | `register` |
//!
//! The default feature, `cli`, builds the command and turns all the others on.
//!
//! What this crate exports is the stable API. The `affiant-*` crates behind it may change in any release.

#[cfg(feature = "register")]
mod register;

pub use affiant_core::date::{Date, DateOrder};
pub use affiant_core::money::{Currency, Money, Sum};
pub use affiant_core::{Absence, Error, ErrorCode, Evidence, Outcome, Warning};
pub use affiant_declarations::{
    AboutData, AmountBasis, Change, Declaration, DeclarationData, FormUsed, Holder, InterestType, KnownFrom,
    Profile, ReadBy, Row, RowData,
};
pub use affiant_engine::{
    Draft, Extracted, Extractor, Isolation, Opener, PackReader, PackReading, Progress, Reader, Round, Text,
    Unreadable, find_profile, find_schema, load_profile, load_schema, packs_among, packs_inside,
};
#[cfg(feature = "filings")]
pub use affiant_engine::{FilingSettings, Filings, Indexed, Question, Search};
#[cfg(feature = "models")]
pub use affiant_engine::{
    LanguageModel, Listener, MaskSettings, MaskedSpan, MaskedText, Masker, ModelSettings, Notice,
};
#[cfg(feature = "filings")]
pub use affiant_filings::{About as AboutFiling, Answer, Citation, Figure, Lack, Ranked, Status, Unit};
#[cfg(feature = "models")]
pub use affiant_model::Usage;
pub use affiant_packs::{Conflict, FieldResult, Listed, Pack, Schema, Stated, Unstated};
#[cfg(feature = "register")]
pub use affiant_register::{
    Added, Attached, Cause, DeclarationRecord, Fault, Mark, PackRecord, Registered, Reviewed,
    ReviewedConflict, Status as ReviewStatus, Verdict,
};

#[cfg(feature = "register")]
pub use crate::register::{Register, Selection};
