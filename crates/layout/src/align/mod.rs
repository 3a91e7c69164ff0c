//! Finds a template's pieces in a layout. Whatever is left over was entered.

pub(crate) mod order;
mod owner;
mod repeats;

use self::owner::Owner;
use crate::lines::Layout;
use crate::template::Template;
use crate::words::phrase::Phrase;

/// A piece of which less than half is there counts all the same if this many of its terms are.
const LONG_RUN: usize = 8;
/// An edition's wording, or OCR's, may be this many terms longer than what it stands for.
const SLACK: usize = 3;

/// Where a template's pieces are in one layout.
#[derive(Debug)]
pub struct Alignment {
    /// One for each token.
    owners: Vec<Owner>,
    found: Vec<bool>,
    coverage: f32,
}

/// Neighbouring tokens of one line that are all one piece, or all entered.
#[derive(Debug, Clone, Copy)]
pub struct Stretch<'a> {
    /// The tokens.
    pub words: Phrase<'a>,
    /// The piece; `None` for what was entered.
    pub piece: Option<usize>,
    /// Whether the piece stands here for a second time.
    pub is_repeat: bool,
}

impl Alignment {
    /// The share of the template's words that are there.
    pub fn coverage(&self) -> f32 {
        self.coverage
    }

    /// Whether a piece is there.
    pub fn has(&self, piece: usize) -> bool {
        self.found[piece]
    }

    /// The stretches of a line, in order.
    pub fn stretches<'s, 'a>(
        &'s self,
        layout: &Layout<'a>,
        line: usize,
    ) -> impl Iterator<Item = Stretch<'a>> + use<'s, 'a> {
        let (mut rest, offset) = (layout.lines[line].words, layout.lines[line].offset);
        self.owners[offset..offset + rest.len()].chunk_by(|a, b| a == b).map(move |owners| {
            let (words, after) = rest.split_at(owners.len());
            rest = after;
            Stretch { words, piece: owners[0].map(|it| it.0), is_repeat: owners[0].is_some_and(|it| it.1) }
        })
    }
}

impl Template {
    /// Finds the template in a layout. Words may have been rewrapped, and pieces deleted, repeated or misread.
    pub fn align(&self, layout: &Layout) -> Alignment {
        let paired = order::pairs(self, layout);
        let mut pairs: Vec<(usize, usize)> =
            paired.iter().enumerate().filter_map(|(found, printed)| Some((found, (*printed)?))).collect();
        prefer_same_line(layout, &mut pairs);
        let (mut owners, mut found) = (vec![None; layout.terms.len()], vec![false; self.pieces.len()]);
        let piece_of = |pair: &(usize, usize)| self.terms[pair.1].piece;
        let kept: Vec<&[(usize, usize)]> = pairs
            .chunk_by(|a, b| piece_of(a) == piece_of(b))
            .map(|it| without_stray(layout, it))
            .filter(|it| self.is_there(layout, it))
            .collect();
        for pairs in &kept {
            found[piece_of(&pairs[0])] = true;
            pairs.iter().for_each(|pair| owners[pair.0] = Some((piece_of(pair), false)));
        }
        kept.iter().for_each(|pairs| self.mend(layout, pairs, &mut owners));
        let mut is_paired = vec![false; self.terms.len()];
        kept.iter().copied().flatten().for_each(|pair| is_paired[pair.1] = true);
        repeats::find(self, layout, &is_paired, &mut owners, &mut found);
        let coverage = kept.iter().map(|it| it.len()).sum::<usize>() as f32 / self.terms.len().max(1) as f32;
        Alignment { owners: by_token(layout, &owners), found, coverage }
    }

    /// Whether the pairs of one piece are that piece, and not an answer that shares some of its words.
    fn is_there(&self, layout: &Layout, pairs: &[(usize, usize)]) -> bool {
        let piece = &self.pieces[self.terms[pairs[0].1].piece];
        let (first, last) = (&layout.terms[pairs[0].0], &layout.terms[pairs[pairs.len() - 1].0]);
        let is_unbroken = pairs[pairs.len() - 1].0 - pairs[0].0 + 1 == pairs.len();
        let is_word =
            |at: usize| !self.terms[at].is_box && self.terms[at].text.contains(char::is_alphanumeric);
        let (words, wanted) = (
            pairs.iter().filter(|it| is_word(it.1)).count(),
            piece.terms.clone().filter(|&it| is_word(it)).count(),
        );
        let is_whole_line = first.opens && last.closes && is_unbroken;
        if piece.is_exact {
            return pairs.len() == piece.terms.len() && is_whole_line;
        }
        let is_cut_short = is_whole_line && self.opens(pairs[0].1) && words >= 3;
        // A label that a person retyped, as "Spouse:" for "Spouse or partner", opens its line.
        let is_half =
            words * 2 == wanted && first.opens && (last.closes || wanted > 4 || layout.is_scanned());
        words > 0 && (words * 2 > wanted || is_half || words >= LONG_RUN || is_cut_short)
    }

    /// Gives a piece the words that stand in place of its own: a later edition's, or OCR's.
    fn mend(&self, layout: &Layout, pairs: &[(usize, usize)], owners: &mut [Owner]) {
        let (terms, piece) = (&layout.terms, self.terms[pairs[0].1].piece);
        let is_free = |owners: &[Owner], at: usize| {
            owners[at].is_none()
                && !terms[at].is_entered
                && !terms[at].token.is_tick()
                && !terms[at].token.is("x")
        };
        for pair in pairs.windows(2) {
            let (found, lacking) = (pair[0].0 + 1..pair[1].0, pair[1].1 - pair[0].1 - 1);
            let is_inside = found
                .clone()
                .all(|at| [pair[0].0, pair[1].0].iter().any(|&it| terms[it].line == terms[at].line));
            let is_long = self.pieces[piece].terms.len() >= LONG_RUN;
            if is_inside && found.len() <= lacking + SLACK && (lacking > 0 || is_long && found.len() < SLACK)
            {
                for at in found {
                    if is_free(owners, at) {
                        owners[at] = Some((piece, false));
                    }
                }
            }
        }
        let (extent, first, last) = (&self.pieces[piece].terms, pairs[0], pairs[pairs.len() - 1]);
        let before: Vec<_> = (0..first.0).rev().zip((extent.start..first.1).rev()).collect();
        let after: Vec<_> = (last.0 + 1..terms.len()).zip(last.1 + 1..extent.end).collect();
        for (edge, line) in [(before, terms[first.0].line), (after, terms[last.0].line)] {
            for (found, printed) in edge {
                let (text, wanted) = (terms[found].token.text, &*self.terms[printed].text);
                let are_figures = [text, wanted].iter().all(|it| it.contains(|c: char| c.is_ascii_digit()));
                let is_noise = layout.is_scanned() && (text.len() < 3 || pairs.len() >= LONG_RUN);
                let is_alike = terms[found].key == self.terms[printed].key
                    || are_figures
                    || is_noise
                    || order::is_misreading(text, wanted);
                if terms[found].line != line || !is_free(owners, found) || !is_alike {
                    break;
                }
                owners[found] = Some((piece, false));
            }
        }
    }
}

/// Of a word that ends a printed line and the same word under it, as in "☐ None" and "None", the first is printed.
fn prefer_same_line(layout: &Layout, pairs: &mut [(usize, usize)]) {
    for at in 1..pairs.len() {
        let (before, own) = (pairs[at - 1], pairs[at]);
        if let [first, next, paired] = &layout.terms[before.0..=own.0]
            && own.1 == before.1 + 1
            && (next.key, next.line) == (paired.key, first.line)
            && paired.line != first.line
            && !next.is_entered
        {
            pairs[at].0 -= 1;
        }
    }
}

/// A piece's pairs without a first term that only opens an answer further up, as the 5 of "5 Mill Lane" may.
fn without_stray<'p>(layout: &Layout, pairs: &'p [(usize, usize)]) -> &'p [(usize, usize)] {
    match pairs {
        [first, second, ..]
            if !layout.terms[first.0].closes
                && second.0 > first.0 + 1
                && layout.terms[first.0].line != layout.terms[second.0].line =>
        {
            &pairs[1..]
        }
        _ => pairs,
    }
}

/// The owner of each token, from those of the terms. Punctuation goes with the word that it touches.
fn by_token(layout: &Layout, of_terms: &[Owner]) -> Vec<Owner> {
    let (mut owners, mut is_term) = (vec![None; layout.tokens], vec![false; layout.tokens]);
    for (term, owner) in layout.terms.iter().zip(of_terms) {
        (term.at..term.at + term.count).for_each(|at| (owners[at], is_term[at]) = (*owner, true));
    }
    for line in &layout.lines {
        let (end, mut before) = (line.offset + line.words.len(), None);
        for (at, word) in (line.offset..end).zip(line.words) {
            if is_term[at] {
                before = Some(owners[at]);
                continue;
            }
            let after = (at + 1..end).find(|&it| is_term[it]).map(|it| owners[it]);
            owners[at] = match (before, after) {
                (Some(before), Some(after)) if before == after => before,
                _ if word.is("(") => after.flatten(),
                (Some(before), _) if word.glued || word.is_content() => before,
                _ => None,
            };
        }
    }
    owners
}
