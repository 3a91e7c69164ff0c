//! Bytes to text, whatever the encoding and line endings.

use affiant_core::{Error, ErrorCode};
use encoding_rs::{Encoding, MACINTOSH, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text with `\n` line ends, and without a byte-order mark or other characters that print nothing.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = text.trim_end_matches(['\0', '\x1A']);
    let is_noise = |c: char| (c.is_control() && !c.is_whitespace()) || c == char::REPLACEMENT_CHARACTER;
    // Most files are plain already.
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    let is_sign = |c: char| "£€‘’“”–—•☐☒".contains(c) || c.is_alphanumeric();
    let others = text.bytes().fold(0, |count, byte| count + usize::from(!is_plain(&byte)));
    let signs = |count| {
        text.chars().filter(|c| !c.is_ascii()).map_while(|c| is_sign(c).then(|| c.len_utf8())).sum::<usize>()
            == count
    };
    if others == 0 || signs(others) {
        return Ok(text.to_owned());
    }
    let noise = text.chars().filter(|&c| is_noise(c)).count();
    if noise > 2 && noise * 30 > text.chars().count() {
        let message = "the file is damaged, or is binary data of a type that affiant does not know; \
                       open it in the program that made it and save it as PDF or text";
        return Err(Error::new(ErrorCode::Corrupt, message));
    }
    let unified = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let printed = unified.chars().filter_map(|c| match c {
        '\r' | '\x0B' | '\x0C' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}' => None,
        _ if c.is_control() && !c.is_whitespace() => None,
        _ => Some(c),
    });
    Ok(printed.collect())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd * 4 > head.len() && even * 8 < odd => return UTF_16LE,
        (even, odd) if even * 4 > head.len() && odd * 8 < even => return UTF_16BE,
        _ => {}
    }
    // A file cut in the middle of its last character is still UTF-8.
    match std::str::from_utf8(bytes) {
        Ok(_) => return UTF_8,
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            return UTF_8;
        }
        Err(_) => {}
    }
    // Excel for Mac writes its own code page, with lone carriage returns.
    if bytes.contains(&b'\r') && !bytes.contains(&b'\n') {
        return MACINTOSH;
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    let guessed = detector.guess(None, false);
    // On a few high bytes in English text the detector has little to go on, and would turn £ into Ł.
    let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let has_price = bytes.windows(2).any(|pair| pair[0] == 0xA3 && pair[1].is_ascii_digit());
    if has_price || high * 50 < bytes.len() { WINDOWS_1252 } else { guessed }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let want = "Zoë’s shares\n£25 and €9\n";
        let windows = want.replace('\n', "\r\n");
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            [b"\xEF\xBB\xBF", windows.as_bytes()].concat(),
            [&b"\xFF\xFE"[..], &little].concat(),
            little,
            big,
            WINDOWS_1252.encode(&windows).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).unwrap(), want);
        }
    }

    /// The detector alone reads the first two wrongly, and the last too if it is told to expect English.
    #[test]
    fn code_pages_are_told_apart_in_short_texts() {
        let polish = "Oświadczenie o korzyściach. Jestem członkiem zarządu spółki Żuraw sp. z o.o. w Łodzi.";
        let saved = [
            ("Name,Value\nTarn plc,£500\n", WINDOWS_1252),
            ("Name,Value\rZoë Quill,£500\rRené Fell,Nil\r", MACINTOSH),
            (polish, encoding_rs::WINDOWS_1250),
        ];
        for (text, encoding) in saved {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text.replace('\r', "\n"));
        }
    }

    #[test]
    fn binary_data_is_refused() {
        let bytes: Vec<u8> = (0..=255).cycle().take(2000).collect();
        assert_eq!(decode(&bytes).unwrap_err().code(), ErrorCode::Corrupt);
    }
}
