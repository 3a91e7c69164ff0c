//! Finds tick boxes in text.

use affiant_core::Span;

use crate::model::Tick;

const EMPTY: [char; 9] = ['☐', '□', '◻', '❏', '❑', '❒', '⬜', '◯', '○'];
const TICKED: [char; 12] = ['☒', '☑', '⊠', '✅', '✔', '✓', '✗', '✘', '🗹', '◉', '⦿', '√'];
/// These are boxes only in a text that also has empty ones; elsewhere they are bullets.
const FILLED: [(char, char); 3] = [('■', '□'), ('■', '☐'), ('●', '○')];

/// Stands for a symbol or a control that can't be made out, and so may be an empty box.
pub(crate) const UNKNOWN_MARK: char = '▯';
const BULLETS: &str = "•·‣⁃∙●■▪◾◼◆♦❖►▶▸➢➣➤➔→⇒★✱*-–—o";

/// Whether a character is a plain bullet.
pub(crate) fn is_bullet(c: char) -> bool {
    BULLETS.contains(c)
}

/// Whether a character could be an empty box or button. That is any symbol which is not known to be something else.
pub fn may_be_empty_box(c: char) -> bool {
    let is_symbol = matches!(c, '\u{2200}'..='\u{24FF}' | '\u{25A0}'..='\u{2BFF}' | '〇' | '\u{E000}'..='\u{F8FF}'
        | '\u{FFFC}'..='\u{FFFD}' | '\u{1F532}'..='\u{1F5FF}' | '\u{1F780}'..='\u{1F7FF}');
    is_symbol && !is_bullet(c) && !TICKED.contains(&c) && !c.is_numeric() && c != '−'
}

/// Whether raised text is a note's number, or several.
pub(crate) fn is_note_mark(text: &str) -> bool {
    text.len() <= 8
        && text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c == ',' || c.is_whitespace())
}

/// The box that a spreadsheet shows for a truth value.
pub(crate) fn of_truth(text: &str) -> &str {
    match text {
        "TRUE" => "☒",
        "FALSE" => "☐",
        other => other,
    }
}

/// The boxes in a text, drawn or typed.
pub fn find(text: &str) -> Vec<Tick> {
    let filled: Vec<char> = FILLED
        .iter()
        .filter(|(_, empty)| !text.is_ascii() && text.contains(*empty))
        .map(|pair| pair.0)
        .collect();
    let mut ticks: Vec<Tick> = Vec::new();
    let mut bracketed_letters = Vec::new();
    for (at, c) in text.char_indices() {
        if (c.is_ascii() && c != '[' && c != '(') || ticks.last().is_some_and(|last| at < last.span.end) {
            continue;
        }
        let glyph = Span::new(at, at + c.len_utf8());
        if EMPTY.contains(&c) || TICKED.contains(&c) || filled.contains(&c) {
            ticks.push(Tick { span: glyph, checked: !EMPTY.contains(&c) });
        } else if let Some((length, checked)) = typed(&text[at..]) {
            let tick = Tick { span: Span::new(at, at + length), checked };
            if c == '(' && checked { bracketed_letters.push(tick) } else { ticks.push(tick) }
        }
    }
    // "(x)" is also the tenth item of a list.
    if !bracketed_letters.is_empty() && !text.contains("(ix)") {
        ticks.retain(|tick| !bracketed_letters.iter().any(|outer| outer.span.overlaps(tick.span)));
        ticks.extend(bracketed_letters);
        ticks.sort_by_key(|tick| tick.span);
    }
    ticks
}

/// A box made of brackets at the start of `text`: its length, and whether it is ticked.
pub(crate) fn typed(text: &str) -> Option<(usize, bool)> {
    let close = match text.as_bytes().first()? {
        b'[' => ']',
        b'(' => ')',
        _ => return None,
    };
    let (end, _) = text.char_indices().take(6).find(|&(_, c)| c == close)?;
    let inside = text[1..end].trim_matches([' ', '_', '\u{a0}']);
    let mut marks = inside.chars();
    match (marks.next(), marks.next()) {
        (None, _) if end > 1 || close == ']' => Some((end + 1, false)),
        (Some(mark), None) if matches!(mark, 'x' | 'X' | '×' | '•' | '●') || TICKED.contains(&mark) => {
            Some((end + 1, true))
        }
        (Some('*' | '/' | 'v' | 'Y'), None) if close == ']' => Some((end + 1, true)),
        (Some('*'), None) if text.contains("( )") => Some((end + 1, true)),
        _ => None,
    }
}

/// Whether a line starts with a box.
pub(crate) fn starts(line: &str) -> bool {
    typed(line).is_some() || line.starts_with(EMPTY) || line.starts_with(TICKED)
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_typed_and_glyph_boxes() {
        let states = |text| super::find(text).iter().map(|tick| tick.checked).collect::<Vec<_>>();
        assert_eq!(
            states("[x] Yes [ ] No ( X ) ☐ ☒ [✓] [1] (a) f()"),
            [true, false, true, false, true, true]
        );
        assert_eq!(states("■ a bullet (ix) nine (x) ten"), [true; 0]);
        assert_eq!(states("■ Yes □ No"), [true, false]);
    }
}
