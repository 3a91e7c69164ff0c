//! What the documents of a round have in common.

use affiant_document::Format;
use rustc_hash::FxHashMap;

use crate::align::order;
use crate::lines::Layout;
use crate::template::{GRAM, Template, hash};

/// Two documents on one form share at least this many runs of words.
const FEWEST_SHARED: usize = 12;

/// The runs of words in a document, for telling how alike two are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(Vec<u64>);

impl Fingerprint {
    /// The fingerprint of a layout.
    pub fn of(layout: &Layout) -> Self {
        Self::of_keys(layout.terms.iter().filter(|term| !term.is_entered).map(|term| term.key))
    }

    pub(crate) fn of_keys(keys: impl Iterator<Item = u64>) -> Self {
        let keys: Vec<u64> = keys.collect();
        let mut grams: Vec<u64> = keys.windows(GRAM).map(|gram| hash(gram.iter().copied())).collect();
        grams.sort_unstable();
        grams.dedup();
        Fingerprint(grams)
    }

    fn shared(&self, other: &Self) -> usize {
        let mut theirs = other.0.iter().peekable();
        let is_shared = |gram: &&u64| {
            while theirs.next_if(|it| it < gram).is_some() {}
            theirs.peek() == Some(gram)
        };
        self.0.iter().filter(is_shared).count()
    }

    /// Whether a good part of the shorter document is in the longer.
    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.shared(other);
        shared >= FEWEST_SHARED && shared * 5 >= self.0.len().min(other.0.len()) * 2
    }
}

/// Sorts documents into groups that may each be on one form. The groups do not depend on the documents' order.
pub fn groups(prints: &[Fingerprint]) -> Vec<Vec<usize>> {
    /// A document is held against this many of a group.
    const COMPARED: usize = 3;
    let mut order: Vec<usize> = (0..prints.len()).collect();
    order.sort_by_key(|&at| (prints[at].0.len(), &prints[at]));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for at in order {
        let likeness = |group: &Vec<usize>| {
            let alike = group.iter().take(COMPARED).filter(|&&it| prints[it].is_like(&prints[at]));
            alike.map(|&it| prints[it].shared(&prints[at])).max()
        };
        match (0..groups.len()).filter_map(|it| Some((likeness(&groups[it])?, it))).max() {
            Some((_, group)) => groups[group].push(at),
            None => groups.push(vec![at]),
        }
    }
    groups
}

/// Which of some documents shows their form best: it has the most of what they share, in a format that keeps
/// its structure.
pub fn fullest(layouts: &[&Layout]) -> usize {
    let prints: Vec<Fingerprint> = layouts.iter().map(|it| Fingerprint::of(it)).collect();
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    prints.iter().flat_map(|it| &it.0).for_each(|&gram| *counts.entry(gram).or_default() += 1);
    let held: Vec<usize> = prints
        .iter()
        .map(|it| it.0.iter().filter(|gram| counts[gram] * 2 >= prints.len().max(3)).count())
        .collect();
    let most = held.iter().copied().max().unwrap_or(0);
    let structure = |layout: &Layout| match layout.document.format {
        _ if layout.is_scanned() => 0,
        Format::Text | Format::Markdown => 1,
        Format::Pdf => 2,
        _ => 3,
    };
    let rank = |&at: &usize| (held[at] * 5 >= most * 4, structure(layouts[at]), held[at], &prints[at]);
    (0..layouts.len()).max_by_key(rank).unwrap_or(0)
}

/// What the other documents have at one token's place.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vote {
    /// How many have this token there.
    pub same: usize,
    /// How many have other words instead.
    pub other: usize,
    /// Whether any has words of its own straight after it.
    pub is_followed: bool,
}

/// One document held against others, token by token.
#[derive(Debug)]
pub struct Votes(Vec<Option<Vote>>);

impl Votes {
    /// Aligns each of `others` with `base`.
    pub fn count(base: &Layout, others: &[&Layout]) -> Self {
        let mut template = Template::default();
        for line in base.terms.chunk_by(|a, b| a.line == b.line) {
            template.push(line.iter().map(|it| (it.key, it.token.text, it.token.is_tick())), false, false);
        }
        let mut votes = vec![Vote::default(); base.terms.len()];
        for other in others {
            let paired = order::pairs(&template, other);
            let pairs = paired.iter().enumerate().filter_map(|(found, printed)| Some((found, (*printed)?)));
            let (mut next_found, mut next) = (0, 0);
            for (found, printed) in pairs.chain([(paired.len(), votes.len())]) {
                if found > next_found {
                    votes[next..printed].iter_mut().for_each(|vote| vote.other += 1);
                    // Another format may show a page's header in the body.
                    if next > 0 && (other.document.format == base.document.format || next < printed) {
                        votes[next - 1].is_followed = true;
                    }
                }
                votes.get_mut(printed).into_iter().for_each(|vote| vote.same += 1);
                (next_found, next) = (found + 1, printed + 1);
            }
        }
        let mut by_token = vec![None; base.tokens];
        base.terms
            .iter()
            .zip(votes)
            .for_each(|(term, vote)| by_token[term.at..term.at + term.count].fill(Some(vote)));
        Votes(by_token)
    }

    /// The votes on a line's tokens. Punctuation has none.
    pub fn line(&self, base: &Layout, line: usize) -> &[Option<Vote>] {
        let line = &base.lines[line];
        &self.0[line.offset..line.offset + line.words.len()]
    }
}
