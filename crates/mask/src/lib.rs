//! Replaces personal details in documents with tokens such as `[PERSON_1]`, and turns them back.
//!
//! A [`Masker`] finds the details by patterns, labels and columns, and by a local model if it has one. It gives a
//! [`Masked`], which holds the masked text of each document and the way back. Each [`MaskedSpan`] is one hidden value,
//! with its [`Kind`].
//!
//! ```
//! use affiant_core::Span;
//! use affiant_mask::Masker;
//!
//! let text = "Write to ada@example.org today.";
//! let masked = Masker::patterns_only().mask(&[&affiant_document::plain(text.to_owned())])?;
//!
//! let sent = masked.excerpt(0, Span::new(0, text.len()));
//! assert_eq!(sent, "Write to [EMAIL_1] today.");
//! assert_eq!(masked.unmask(&sent), text);
//! # Ok::<(), affiant_core::Error>(())
//! ```
//!
//! Inside, each document is made `flat` and cut into words, which the model, if any, gives odds. The finders of `find`
//! run on each document, and then what they found is carried across the pack. `overlaps` settles the findings,
//! `people` says which names are one person, and `tokens` numbers them.
//!
//! It is a part of `affiant`, whose own crate is the stable API.

mod find;
mod flat;
mod kind;
mod lists;
mod masked;
mod ner;
mod overlaps;
mod people;
mod text;
mod tokens;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use affiant_core::date::{self, DateOrder};
use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use rustc_hash::FxHashMap;

use crate::find::carry::Known;
use crate::find::detection::Detection;
use crate::flat::Flat;
pub use crate::kind::Kind;
use crate::masked::Detail;
pub use crate::masked::{Masked, MaskedSpan};
use crate::ner::Ner;
use crate::people::name_at;
use crate::text::{Text, squash};
use affiant_core::person::Name;

/// The model that finds names and places unless another is chosen.
pub const DEFAULT_NER_MODEL: &str = "dslim/distilbert-NER";

/// Finds personal details. One masker can serve many threads.
pub struct Masker {
    ner: Option<Ner>,
}

impl Masker {
    /// Uses patterns, labels and columns alone, and so misses most names and places in running text.
    pub fn patterns_only() -> Self {
        Self { ner: None }
    }

    /// Also uses a model, given by its hub name or its folder. While it downloads, `progress` is told a file's
    /// name, the bytes received and the file's size.
    pub fn with_ner(model: &str, progress: &dyn Fn(&str, u64, Option<u64>)) -> Result<Self, Error> {
        Ner::load(model, progress).map(|ner| Self { ner: Some(ner) }).map_err(|cause| {
            let message = format!(
                "the model that finds names, {model}, can't be used: {cause}. Give another name or a folder with \
                 --ner-model, or choose --mask-patterns-only, which misses most names in running text"
            );
            Error::new(ErrorCode::MaskingUnavailable, message)
        })
    }

    /// Masks the documents of a pack with one set of tokens.
    pub fn mask(&self, documents: &[&Document]) -> Result<Masked, Error> {
        catch_unwind(AssertUnwindSafe(|| Masked::new(documents, self.details(documents)))).map_err(|_| {
            Error::new(ErrorCode::Internal, "affiant failed while masking this; please report it")
        })
    }

    fn details(&self, documents: &[&Document]) -> Vec<Vec<Detail>> {
        let flats: Vec<Flat> = documents.iter().map(|document| Flat::new(document)).collect();
        let mut texts: Vec<Text> = flats.iter().map(|flat| Text::new(&flat.text)).collect();
        if let Some(ner) = &self.ner {
            ner.read(&mut texts);
        }
        let (mut known, mut finds) = (Known::default(), Vec::new());
        for (flat, text) in flats.iter().zip(&mut texts) {
            let found = overlaps::settle(text.text, find::all(flat, text));
            known.learn(text, &found);
            finds.push(found);
        }
        for (text, found) in texts.iter().zip(&mut finds) {
            *found = overlaps::settle(text.text, [std::mem::take(found), known.find(text)].concat());
        }
        let people = people::identify(texts.iter().zip(&finds).flat_map(|(text, found)| {
            found.iter().filter(|find| find.kind == Kind::Person).map(|find| name_at(text, find.span))
        }));
        let of_document = |at: usize| {
            let (source, mut details) = (documents[at].source.text(), Vec::new());
            for &find in &finds[at] {
                let identity = identity(&texts[at], find, &people);
                let spans = flats[at].sources(find.span, source).into_iter();
                details.extend(spans.map(|span| Detail {
                    span,
                    kind: find.kind,
                    identity: identity.clone(),
                }));
            }
            // A stretch that two blocks share, as a merged cell may be, is hidden once.
            details.sort_by_key(|detail| detail.span);
            details.dedup_by(|next, last| {
                let overlaps = next.span.overlaps(last.span);
                if overlaps {
                    last.span.end = last.span.end.max(next.span.end);
                }
                overlaps
            });
            details
        };
        (0..documents.len()).map(of_document).collect()
    }
}

/// What the spellings of one value have in common.
fn identity(text: &Text, find: Detection, people: &FxHashMap<Name, usize>) -> String {
    let written = &text.text[find.span.range()];
    let day = || date::find(written).first()?.value.resolve(Some(DateOrder::DayFirst));
    match find.kind {
        Kind::Person => people[&name_at(text, find.span)].to_string(),
        Kind::BirthDate => day().map_or_else(|| squash(written), |day| day.to_string()),
        Kind::Email | Kind::IpAddress => written.to_lowercase(),
        _ => squash(written),
    }
}

impl fmt::Debug for Masker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Masker").field("has_model", &self.ner.is_some()).finish()
    }
}
