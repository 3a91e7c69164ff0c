//! Tick boxes and bullets in symbol fonts, which PDFs map to private-use characters or to plain letters.

/// The character that a symbol-font glyph shows. `name` is in lower case, and empty if unknown.
pub(super) fn find(name: &str, code: u32, mapped: Option<&str>, width: f32) -> Option<char> {
    let mapped = mapped.and_then(|text| text.chars().next()).map(u32::from);
    let is_private = matches!(mapped, Some(0xf020..=0xf0ff));
    let code = match mapped {
        Some(mapped) if is_private || (0x20..0x100).contains(&mapped) => mapped & 0xff,
        Some(0x2713 | 0x2714) => return Some('✓'),
        Some(0x2715..=0x2718) => return Some('✗'),
        Some(0x274f..=0x2752) => return Some('☐'),
        Some(0x100..) => return None,
        _ => code,
    };
    // A Wingdings font that is not embedded has no name here, but no text font has these letters so wide.
    let has_wingdings_width = matches!(
        (code, width.round() as u32),
        (0x6f..=0x72 | 0xa8 | 0xfd | 0xfe, 890..=892) | (0xfc, 785..=786)
    );
    if name.contains("wingdings2") || name.contains("wingdings 2") || name.contains("wingdings-2") {
        wingdings_2(code)
    } else if name.contains("dingbats") {
        dingbats(code)
    } else if is_private && (name.contains("symbol") && !name.contains("opensymbol") || code == 0xb7) {
        symbol(code)
    } else if name.contains("wingdings") || is_private || (name.is_empty() && has_wingdings_width) {
        wingdings(code)
    } else {
        None
    }
}

fn wingdings(code: u32) -> Option<char> {
    Some(match code {
        0x6f..=0x72 | 0xa8 => '☐',
        0x78 | 0xfd | 0xfe => '☒',
        0xfc => '✓',
        0xfb => '✗',
        0x6d | 0xa1 => '○',
        0xa4 | 0xa5 => '◉',
        0x6c => '●',
        0x6e => '■',
        0x73..=0x77 | 0x9e..=0xa0 | 0xa7 | 0xd8 | 0xe0 | 0xe8 => '•',
        _ => return None,
    })
}

fn wingdings_2(code: u32) -> Option<char> {
    Some(match code {
        0x2a | 0x30 | 0x35 | 0xa3 => '☐',
        0x51..=0x54 => '☒',
        0x50 => '✓',
        0x4f => '✗',
        0x95..=0x98 | 0xa0..=0xa2 => '•',
        _ => return None,
    })
}

fn dingbats(code: u32) -> Option<char> {
    Some(match code {
        0x6f..=0x72 => '☐',
        0x33 | 0x34 => '✓',
        0x35..=0x38 => '✗',
        0x6c => '●',
        0x6d => '○',
        0x6e => '■',
        _ => return None,
    })
}

fn symbol(code: u32) -> Option<char> {
    match code {
        0xa8 | 0xb7 => Some('•'),
        0xd6 => Some('✓'),
        0x21 | 0x23 | 0x25 | 0x26 | 0x28..=0x3f => char::from_u32(code),
        _ => None,
    }
}
