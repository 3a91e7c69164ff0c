//! Finds the words, ruled lines and other ink in a picture of a page.
//!
//! [`decode()`] gives each page of a picture file as a [`Picture`]. [`read`] takes one, with any text that is already
//! [`Known`], and gives a [`Scan`]: its [`Word`]s and its rules. It needs the `tesseract` program, and [`check_ocr`]
//! says whether that can be run.
//!
//! The page is straightened, and its ink is sorted into dark patches, rules, tick boxes and phrases. Only the
//! phrases go to `tesseract`, each as a picture of its own, so a lone "Nil" in a large cell is not passed over, and a
//! phrase that gives no words is known to be unreadable.
//!
//! ```
//! use affiant_scan::{Picture, decode};
//!
//! let file = Picture::new(40, 60, 1, &[255; 40 * 60]).png(40).unwrap();
//! let mut sizes = Vec::new();
//! decode(&file, |page| {
//!     sizes.push(page.size());
//!     Ok(())
//! })?;
//! assert_eq!(sizes, [(40, 60)]);
//! # Ok::<(), affiant_core::Error>(())
//! ```
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod area;
mod content;
mod decode;
mod faint;
mod fax;
mod ink;
mod layer;
mod misreadings;
mod page;
mod patches;
mod phrases;
mod picture;
mod recognise;
mod rules;
mod straighten;
mod symbols;
mod tesseract;
mod twins;
mod weight;
mod words;

pub use crate::content::{Known, REDACTED, Scan, UNREADABLE, Word};
pub use crate::decode::{MOST_PAGES, check_size, decode, dimensions};
pub use crate::layer::is_plausible;
pub use crate::picture::Picture;
pub use crate::recognise::read;
pub use crate::tesseract::{Failure, check_ocr};
