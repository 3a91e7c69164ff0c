//! The automatic numbers and bullets of a Word 97-2003 file.

use rustc_hash::FxHashMap;

use super::file::{FONT, FibEntry, File, from, long, properties, slice, units};
use crate::office::binary::word;
use crate::office::docx::numbering::spell;

const LEVELS: usize = 9;

struct Level {
    start: u32,
    format: &'static str,
    /// A unit below 9 stands for the number at that level.
    pattern: Vec<u16>,
    font: Option<u16>,
}

pub(super) struct Lists {
    levels: FxHashMap<usize, Vec<Level>>,
    /// The list that each of the paragraphs' list numbers stands for.
    uses: Vec<usize>,
    counts: FxHashMap<usize, [Option<u32>; LEVELS]>,
}

impl Lists {
    pub(super) fn new(file: &File) -> Self {
        let (table, uses) = (file.table(FibEntry::Lists), file.table(FibEntry::ListUses));
        let lists = slice(table, 2, 28 * usize::from(word(table, 0)));
        let mut rest = from(&file.tables, file.start(FibEntry::Lists) + 2 + lists.len());
        let mut level = |_| {
            let byte = |at: usize| usize::from(rest.get(at).copied().unwrap_or(0));
            let text = 28 + byte(24) + byte(25);
            let own = Level {
                start: long(rest, 0) as u32,
                format: ["", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter"]
                    .get(byte(4))
                    .unwrap_or(&""),
                pattern: units(rest, text + 2, word(rest, text).into()),
                font: properties(slice(rest, 28 + byte(25), byte(24)))
                    .find(|it| it.0 == FONT)
                    .map(|it| word(it.1, 0)),
            };
            rest = from(rest, text + 2 + 2 * own.pattern.len());
            own
        };
        let list = |own: &[u8]| {
            (long(own, 0), (0..if own[26] & 1 == 1 { 1 } else { LEVELS }).map(&mut level).collect())
        };
        Self {
            levels: lists.chunks_exact(28).map(list).collect(),
            uses: from(uses, 4).chunks_exact(16).take(long(uses, 0)).map(|it| long(it, 0)).collect(),
            counts: FxHashMap::default(),
        }
    }

    /// Counts one more paragraph of a list, and gives its label with the number of that label's font.
    pub(super) fn next(&mut self, list: u16, level: usize) -> Option<(String, Option<u16>)> {
        let id = *self.uses.get(usize::from(list).checked_sub(1)?)?;
        let (levels, counts) = (self.levels.get(&id)?, self.counts.entry(id).or_default());
        let own = levels.get(level)?;
        counts[level] = Some(counts[level].map_or(own.start, |it| it.saturating_add(1)));
        counts[level + 1..].fill(None);
        let part = |&unit: &u16| match levels.get(usize::from(unit)) {
            Some(outer) => spell(counts[usize::from(unit)].unwrap_or(outer.start), outer.format),
            None => String::from_utf16_lossy(&[unit]),
        };
        Some((own.pattern.iter().map(part).collect(), own.font))
    }
}
