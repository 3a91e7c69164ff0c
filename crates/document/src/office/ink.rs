//! What a colour or a symbol font means to a reader.

fn channels(hex: &str) -> Option<[u8; 3]> {
    let hex = hex.trim_start_matches('#');
    let [_, red, green, blue] = u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() >= 6)?.to_be_bytes();
    Some([red, green, blue])
}

pub(super) fn is_white(hex: &str) -> bool {
    channels(hex).is_some_and(|all| all.iter().all(|&it| it >= 0xF8))
}

pub(super) fn is_black(hex: &str) -> bool {
    channels(hex).is_some_and(|all| all.iter().all(|&it| it <= 0x28))
}

pub(super) fn is_grey(hex: &str) -> bool {
    channels(hex)
        .is_some_and(|all| all.iter().all(|&it| (0x66..0xF8).contains(&it) && it.abs_diff(all[0]) < 16))
}

/// Whether white text shows on this fill.
pub(super) fn is_coloured(hex: &str) -> bool {
    channels(hex).is_some() && !is_white(hex)
}

/// The box or tick that a character shows in a Wingdings font, whose codes may be offset by `F000`.
pub(super) fn tick(font: &str, code: u32) -> Option<char> {
    match (font, if code >> 8 == 0xF0 { code & 0xFF } else { code }) {
        ("Wingdings", 0x6F..=0x72 | 0xA8) | ("Wingdings 2", 0x2A | 0xA3) => Some('☐'),
        ("Wingdings", 0x78 | 0xFD | 0xFE) | ("Wingdings 2", 0x51..=0x54) => Some('☒'),
        ("Wingdings", 0xFC) | ("Wingdings 2", 0x50) => Some('✓'),
        ("Wingdings", 0xFB) | ("Wingdings 2", 0x4F) => Some('✗'),
        _ => None,
    }
}

/// Text as its font shows it, without the characters that print nothing. A picture that is not known is never dropped.
pub(crate) fn printed(font: &str, text: &str) -> String {
    let is_blank = |c: &char| {
        let is_control = c.is_control() && !c.is_whitespace();
        is_control || matches!(c, '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}')
    };
    let shown = |c: char| {
        let is_picture = font.ends_with("dings") || font.starts_with("Wingdings");
        let other = match u32::from(c) & !0xF000 {
            _ if c.is_whitespace() || !is_picture && u32::from(c) >> 8 != 0xF0 => c,
            0x20 => ' ',
            0xB7 if !is_picture => '•',
            0x6C | 0x6E | 0x75 | 0x76 | 0x9F | 0xA7 | 0xD8 | 0xE0 | 0xE8 if font == "Wingdings" => '•',
            0x4A..=0x4C if font == "Wingdings" => ' ',
            0x100.. => c,
            _ => crate::ticks::UNKNOWN_MARK,
        };
        tick(font, c.into()).unwrap_or(other)
    };
    text.chars().filter(|c| !is_blank(c)).map(shown).collect()
}
