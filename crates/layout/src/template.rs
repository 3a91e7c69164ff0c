//! A form's printed text, ready to be looked for.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::lines::term_key;
use crate::words::token::Key;
use crate::words::tokenize::printed_tokens;

/// Texts are compared by runs of this many terms.
pub(crate) const GRAM: usize = 3;

/// The hash of a run of terms.
pub(crate) fn hash(keys: impl IntoIterator<Item = Key>) -> u64 {
    keys.into_iter()
        .fold(0, |hash: u64, key| (hash.rotate_left(23) ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// A stretch of printed text with no place for an answer inside it. A tick box is written `☐`.
#[derive(Debug, Clone, Copy)]
pub struct Piece<'t> {
    /// Its words.
    pub text: &'t str,
    /// Whether it counts only if every word is there, as an example that may have been typed over.
    pub is_exact: bool,
    /// Whether it may stand again or out of its place, as a page's header or a table's does.
    pub repeats: bool,
}

impl<'t> Piece<'t> {
    /// A piece of ordinary printed text.
    pub fn new(text: &'t str) -> Self {
        Piece { text, is_exact: false, repeats: true }
    }
}

#[derive(Debug)]
pub(crate) struct Printed {
    pub(crate) key: Key,
    pub(crate) text: Box<str>,
    pub(crate) piece: usize,
    pub(crate) is_box: bool,
}

#[derive(Debug)]
pub(crate) struct Extent {
    pub(crate) terms: Range<usize>,
    pub(crate) is_exact: bool,
    pub(crate) repeats: bool,
}

/// The pieces of a form's printed text, in order.
#[derive(Debug, Default)]
pub struct Template {
    pub(crate) terms: Vec<Printed>,
    pub(crate) pieces: Vec<Extent>,
    /// Where each run of terms first stands, and whether it stands only there.
    pub(crate) grams: FxHashMap<u64, (usize, bool)>,
    /// The pieces that open with each term.
    pub(crate) by_first: FxHashMap<Key, Vec<usize>>,
}

impl Template {
    /// The template of some pieces, which are known by their places in this order.
    pub fn new<'t>(pieces: impl IntoIterator<Item = Piece<'t>>) -> Self {
        let (mut template, arena) = (Template::default(), Bump::new());
        for piece in pieces {
            let tokens = printed_tokens(arena.alloc_str(piece.text), &arena);
            let terms =
                tokens.iter().filter_map(|token| Some((term_key(token)?, token.text, token.is_tick())));
            template.push(terms, piece.is_exact, piece.repeats);
        }
        template
    }

    pub(crate) fn push<'t>(
        &mut self,
        terms: impl Iterator<Item = (Key, &'t str, bool)>,
        is_exact: bool,
        repeats: bool,
    ) {
        let (piece, start) = (self.pieces.len(), self.terms.len());
        self.terms.extend(terms.map(|(key, text, is_box)| Printed { key, text: text.into(), piece, is_box }));
        for (at, gram) in self.terms[start..].windows(GRAM).enumerate() {
            let gram = hash(gram.iter().map(|term| term.key));
            self.grams.entry(gram).and_modify(|it| it.1 = false).or_insert((start + at, true));
        }
        if let Some(first) = self.terms.get(start) {
            self.by_first.entry(first.key).or_default().push(piece);
        }
        self.pieces.push(Extent { terms: start..self.terms.len(), is_exact, repeats });
    }

    pub(crate) fn opens(&self, term: usize) -> bool {
        self.pieces[self.terms[term].piece].terms.start == term
    }

    pub(crate) fn closes(&self, term: usize) -> bool {
        self.pieces[self.terms[term].piece].terms.end == term + 1
    }
}
