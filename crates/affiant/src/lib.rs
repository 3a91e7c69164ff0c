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
//! What this crate exports is the stable API. The `affiant-*` crates behind it may change in any release.

mod extractor;
mod isolation;
mod round;

pub use affiant_core::date::{Date, DateOrder};
pub use affiant_core::money::{Currency, Money, Sum};
pub use affiant_core::{Absence, Error, ErrorCode, Evidence, Warning};
pub use affiant_declarations::{
    Change, Declaration, FormUsed, Holder, InterestType, KnownFrom, Outcome, Profile, Row,
};

#[doc(hidden)]
pub use crate::extractor::{Calls, Reading};
pub use crate::extractor::{Extractor, Unreadable};
pub use crate::isolation::Isolation;
#[doc(hidden)]
pub use crate::isolation::Kept;
#[doc(hidden)]
pub use crate::round::OpenFile;
pub use crate::round::Round;
