//! What each character code of each font stands for, worked out once for the whole file.

use std::hash::{Hash, Hasher};

use hayro::hayro_interpret::font::Glyph;
use hayro::hayro_interpret::hayro_cmap::BfString;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::face::Face;
use super::{recover, symbols};
use crate::model::Style;

const UNKNOWN: &str = "\u{fffd}";
const NO_FACE: usize = usize::MAX;

struct Letter {
    /// Empty for white space.
    text: String,
    /// [`NO_FACE`] for a letter that no font draws.
    face: usize,
    /// What the page adds to the style of its face.
    style: Style,
    glyph_id: u32,
    uses: u32,
    /// Whether the font maps it to NUL, as producers do for a variant such as a small capital.
    is_variant: bool,
}

#[derive(Default)]
pub(in crate::pdf) struct Fonts {
    faces: Vec<Face>,
    face_of_program: FxHashMap<u128, usize>,
    letters: Vec<Letter>,
    /// By face, character code, and what tells apart two fonts that share a program.
    letter_of_code: FxHashMap<(usize, u32, u32), u32>,
    invented: FxHashMap<(String, Style), u32>,
}

impl Fonts {
    /// A letter's text, which is empty for white space.
    pub(in crate::pdf) fn text(&self, letter: u32) -> &str {
        &self.letters[letter as usize].text
    }

    pub(in crate::pdf) fn style(&self, letter: u32) -> Style {
        let letter = &self.letters[letter as usize];
        letter.style | self.faces.get(letter.face).map_or(Style::empty(), Face::style)
    }

    /// An entry for text that the page shows by other means than a font.
    pub(super) fn invent(&mut self, text: &str, style: Style) -> u32 {
        *self.invented.entry((text.to_owned(), style)).or_insert_with(|| {
            let text = text.to_owned();
            self.letters.push(Letter { text, face: NO_FACE, style, glyph_id: 0, uses: 0, is_variant: false });
            self.letters.len() as u32 - 1
        })
    }

    /// An entry like `letter`, with a style added.
    pub(super) fn restyle(&mut self, letter: u32, added: Style) -> u32 {
        let text = self.text(letter).to_owned();
        self.invent(&text, self.style(letter) | added)
    }

    pub(super) fn face(&mut self, glyph: &Glyph<'_>) -> usize {
        let mut program = ProgramHash(0);
        if let Glyph::Outline(outline) = glyph {
            outline.identifier().hash(&mut program);
        }
        *self.face_of_program.entry(program.0).or_insert_with(|| {
            self.faces.push(Face::new(match glyph {
                Glyph::Outline(outline) => outline.font_data(),
                Glyph::Type3(_) => None,
            }));
            self.faces.len() - 1
        })
    }

    /// The glyph's entry, and its width in thousandths of an em.
    pub(super) fn letter(&mut self, face: usize, glyph: &Glyph<'_>) -> (u32, f32) {
        let (glyph_id, width) = match glyph {
            Glyph::Outline(outline) => (outline.glyph_id().to_u32(), outline.advance_width()),
            Glyph::Type3(drawn) => (0, drawn.advance_width()),
        };
        let width = width.unwrap_or(500.0);
        let identity = match glyph_id {
            0 => unicode(glyph).and_then(|text| text.chars().next()).map_or(0, |c| u32::from(c) | 1 << 31),
            _ => glyph_id | (width as u32 & 0x7fff) << 16,
        };
        let letter = *self.letter_of_code.entry((face, glyph.char_code(), identity)).or_insert_with(|| {
            let mapped = unicode(glyph);
            let is_variant = mapped.as_deref() == Some("\0");
            let symbol = symbols::find(&self.faces[face].name, glyph.char_code(), mapped.as_deref(), width);
            let mut text = symbol.map_or_else(|| clean(mapped.as_deref()), String::from);
            if let Glyph::Outline(outline) = glyph {
                if text == UNKNOWN && glyph_id != 0 && outline.outline().is_empty() {
                    text.clear();
                } else if let (Some(letter), None) = (text.chars().next(), symbol) {
                    self.faces[face].sample(letter, outline);
                }
            }
            self.letters.push(Letter { text, face, style: Style::empty(), glyph_id, uses: 0, is_variant });
            self.letters.len() as u32 - 1
        });
        self.letters[letter as usize].uses += 1;
        (letter, width)
    }

    /// Finds what it can of the letters that the PDF gives no Unicode for.
    pub(super) fn recover(&mut self) {
        let mut unknown: Vec<&mut Letter> = self.letters.iter_mut().filter(|l| l.text == UNKNOWN).collect();
        unknown.sort_by_key(|letter| letter.face);
        let mut alphabets = Vec::new();
        for letters in unknown.chunk_by_mut(|a, b| a.face == b.face) {
            let Some(font) = &self.faces[letters[0].face].data else { continue };
            let own = recover::own_map((*font.data).as_ref());
            for letter in letters.iter_mut() {
                if let Some(found) = own.get(&letter.glyph_id) {
                    letter.text = clean(Some(&found.to_string()));
                }
            }
            alphabets.extend(recover::alphabet(&variants(letters)));
        }
        // The bold and regular fonts of a family number their glyphs alike, so the one with more variants in
        // use speaks for the other.
        alphabets.sort_by_key(|alphabet| std::cmp::Reverse(alphabet.letters));
        for letters in unknown.chunk_by_mut(|a, b| a.face == b.face) {
            let used = variants(letters);
            let fits = |alphabet: &&recover::Alphabet| used.iter().all(|&(id, _)| alphabet.get(id).is_some());
            let Some(alphabet) = alphabets.iter().find(fits) else { continue };
            for letter in letters.iter_mut().filter(|letter| letter.is_variant && letter.text == UNKNOWN) {
                letter.text = alphabet.get(letter.glyph_id).map_or(UNKNOWN.into(), String::from);
            }
        }
    }
}

fn variants(letters: &[&mut Letter]) -> Vec<(u32, u32)> {
    let open = letters.iter().filter(|letter| letter.is_variant && letter.text == UNKNOWN);
    open.map(|letter| (letter.glyph_id, letter.uses)).collect()
}

fn unicode(glyph: &Glyph<'_>) -> Option<String> {
    glyph.as_unicode().map(|text| match text {
        BfString::Char(c) => c.to_string(),
        BfString::String(text) => text,
    })
}

fn clean(mapped: Option<&str>) -> String {
    let mut text = String::new();
    for c in mapped.filter(|text| !text.is_empty()).unwrap_or(UNKNOWN).chars() {
        match c {
            '\u{fb00}'..='\u{fb06}' => text.extend(c.nfkc()),
            // A soft hyphen that is drawn is a hyphen.
            '\u{ad}' => text.push('-'),
            '\u{200b}' | '\u{feff}' | '\u{f020}' => {}
            _ if c.is_whitespace() => {}
            _ if c.is_control() || ('\u{e000}'..='\u{f8ff}').contains(&c) => text.push_str(UNKNOWN),
            _ => text.push(c),
        }
    }
    text
}

/// Picks the font program's ready-made hash out of a glyph identifier, where it is the only 128-bit part.
/// hayro has no other handle on the font that works for every font type.
struct ProgramHash(u128);

impl Hasher for ProgramHash {
    fn write_u128(&mut self, hash: u128) {
        self.0 = hash;
    }

    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
