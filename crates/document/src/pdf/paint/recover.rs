//! Two ways to name a glyph for which a PDF gives no Unicode.

use rustc_hash::FxHashMap;

/// Occurrences of a to z in a thousand letters of English.
const FREQUENCY: [u8; 26] =
    [82, 15, 28, 43, 127, 22, 20, 61, 70, 2, 8, 40, 24, 67, 75, 19, 1, 60, 63, 91, 28, 10, 24, 2, 20, 1];
/// With fewer different letters than this, several placings of the alphabet look alike.
const FEWEST_LETTERS: usize = 8;

/// Twenty-six consecutive glyphs that stand for a to z, as a font's small capitals do.
pub(super) struct Alphabet {
    first: u32,
    /// How many of them are in use.
    pub(super) letters: usize,
}

impl Alphabet {
    pub(super) fn get(&self, glyph_id: u32) -> Option<char> {
        let index = glyph_id.checked_sub(self.first).filter(|&index| index < 26)?;
        Some(char::from(b'a' + index as u8))
    }
}

/// Places the alphabet over glyph ids, given how often each is used, if that makes them look like language.
pub(super) fn alphabet(uses: &[(u32, u32)]) -> Option<Alphabet> {
    let ids = || uses.iter().map(|&(id, _)| id);
    let (lowest, highest) = (ids().min()?, ids().max()?);
    let total: f32 = uses.iter().map(|&(_, count)| count as f32).sum();
    // The mean log-likelihood against letters drawn at random.
    let score = |first: u32| {
        let odds = |id: u32| (f32::from(FREQUENCY[(id - first) as usize]) * 26.0 / 1000.0).ln();
        uses.iter().map(|&(id, count)| count as f32 * odds(id)).sum::<f32>() / total
    };
    let scored = (highest.saturating_sub(25)..=lowest).map(|first| (first, score(first)));
    let (first, best) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (uses.len() >= FEWEST_LETTERS && best > 0.15).then_some(Alphabet { first, letters: uses.len() })
}

/// The characters of a TrueType or OpenType font by glyph id, from its own Unicode `cmap` of format 4.
pub(super) fn own_map(font: &[u8]) -> FxHashMap<u32, char> {
    let mut map = FxHashMap::default();
    // A table that is cut short still gives the entries before the cut.
    let _ = read_cmap(font, &mut map);
    map
}

fn read_cmap(font: &[u8], map: &mut FxHashMap<u32, char>) -> Option<()> {
    let short = |at: usize| Some(usize::from(u16::from_be_bytes(*font.get(at..)?.first_chunk()?)));
    let long = |at: usize| Some(short(at)? << 16 | short(at + 2)?);
    let mut tables = (0..short(4)?).map(|index| 12 + 16 * index);
    let cmap = long(tables.find(|&at| font.get(at..at + 4) == Some(b"cmap"))? + 8)?;
    let table = (0..short(cmap + 2)?).map(|index| cmap + 4 + 8 * index).find_map(|at| {
        let table = cmap + long(at + 4)?;
        (matches!((short(at)?, short(at + 2)?), (0, _) | (3, 1)) && short(table)? == 4).then_some(table)
    })?;
    let stride = short(table + 6)?;
    let mut next = 0x20;
    for at in (table + 14..table + 14 + stride).step_by(2) {
        let (end, start, delta) = (short(at)?, short(at + 2 + stride)?, short(at + 2 + 2 * stride)?);
        let offset_at = at + 2 + 3 * stride;
        let offset = short(offset_at)?;
        for code in start.max(next)..=end.min(0xfffd) {
            let base = if offset == 0 { code } else { short(offset_at + offset + 2 * (code - start))? };
            let id = (base + delta) & 0xffff;
            if let Some(c) = char::from_u32(code as u32).filter(|_| base != 0 && id != 0) {
                map.entry(id as u32).or_insert(c);
            }
        }
        next = next.max(end + 1);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_capitals_are_placed_by_letter_frequency() {
        let uses = |text: &str| -> Vec<(u32, u32)> {
            let counts = ('b'..='y').map(|c| (500 + c as u32, text.matches(c).count() as u32));
            counts.filter(|&(_, count)| count > 0).collect()
        };
        let found = alphabet(&uses("interests held in other countries")).unwrap();
        assert_eq!(found.get(500 + 'e' as u32), Some('e'));
        assert!(alphabet(&uses("note")).is_none());
    }

    #[test]
    fn a_fonts_own_map_names_its_glyphs() {
        let directory = [1, 0, 1, 0, 0, 0, 0x636d, 0x6170, 0, 0, 0, 28, 0, 0];
        let cmap = [0, 1, 3, 1, 0, 12, 4, 0, 0, 2, 0, 0, 0, 0x42, 0, 0x41, 10, 0];
        let font: Vec<u8> = directory.into_iter().chain(cmap).flat_map(u16::to_be_bytes).collect();
        assert_eq!(own_map(&font), FxHashMap::from_iter([(0x4b, 'A'), (0x4c, 'B')]));
        assert!(own_map(&font[..40]).is_empty());
    }
}
