//! Remembers what a few phrases came to, since every stage asks about the same labels.

use std::cell::Cell;

use super::phrase::Phrase;

const SLOTS: usize = 64;

/// Answers that depend only on the keys of a phrase's words.
pub struct Memo<T>([Cell<Option<(u64, T)>>; SLOTS]);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(std::array::from_fn(|_| Cell::new(None)))
    }
}

impl<T: Copy> Memo<T> {
    /// The answer for these words, worked out if it is not remembered.
    pub fn get_or(&self, words: Phrase, work: impl FnOnce() -> T) -> T {
        let hash = words
            .iter()
            .fold(0_u64, |hash, word| (hash.rotate_left(23) ^ word.key).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let slot = &self.0[(hash >> 40) as usize % SLOTS];
        let known = slot.get().filter(|(known, _)| *known == hash);
        let value = known.map_or_else(work, |(_, value)| value);
        slot.set(Some((hash, value)));
        value
    }
}
