//! Numbers and strings in the records of the old binary formats.

/// The 16-bit number at an offset of a binary record, or 0 past its end.
pub(super) fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]))
}

/// A string: a byte that says whether its characters take two bytes or one, then the characters.
pub(super) fn string(data: &[u8], at: usize, length: usize) -> String {
    let Some((flags, characters)) = data.get(at..).and_then(<[u8]>::split_first) else {
        return String::new();
    };
    if flags & 1 == 0 {
        return characters.iter().take(length).map(|&byte| char::from(byte)).collect();
    }
    String::from_utf16_lossy(
        &characters.chunks_exact(2).take(length).map(|it| word(it, 0)).collect::<Vec<_>>(),
    )
}
