//! The HTML of an e-mail, which Outlook keeps wrapped in RTF as [MS-OXRTFEX] describes.

use encoding_rs::Encoding;

use super::tree::{Node, SYMBOLS, encoding, name, number, parse};

/// `None` if the RTF wraps no HTML.
pub(crate) fn wrapped_html(rtf: &[u8]) -> Option<String> {
    let root = parse(rtf).ok().filter(|it| number(it, "fromhtml").is_some())?;
    let mut html = Vec::new();
    unwrap(&root, false, encoding(&root), &mut html);
    Some(String::from_utf16_lossy(&html))
}

/// What stands between `\htmlrtf` and `\htmlrtf0` is only for readers of the RTF.
fn unwrap(group: &[Node], mut is_rtf: bool, encoding: &'static Encoding, html: &mut Vec<u16>) {
    let mut skipped = 0;
    for node in group {
        match node {
            Node::Word(word, value) if word == "htmlrtf" => is_rtf = *value != Some(0),
            Node::Group(inner) => match name(inner) {
                ("htmltag", _) => unwrap(inner, false, encoding, html),
                ("fonttbl" | "colortbl", _) | (_, true) => {}
                _ => unwrap(inner, is_rtf, encoding, html),
            },
            _ if is_rtf => {}
            Node::Bytes(bytes) => html.extend(
                encoding
                    .decode(bytes.get(std::mem::take(&mut skipped)..).unwrap_or_default())
                    .0
                    .encode_utf16(),
            ),
            Node::Word(word, Some(code)) if word == "u" => {
                html.push(*code as u16);
                skipped = 1;
            }
            Node::Word(word, _) => {
                let symbol = SYMBOLS.iter().find(|it| it.0 == word).map(|it| it.1);
                html.extend(symbol.or((word == "par").then_some("\n")).unwrap_or_default().encode_utf16());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn leaves_out_what_is_only_for_readers_of_the_rtf() {
        let rtf = br"{\rtf1\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b \htmlrtf0 Caf\'e9\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p>}}";
        assert_eq!(super::wrapped_html(rtf).as_deref(), Some("<p>Café</p>"));
    }
}
