//! Finds the separator in "Label: value".

use affiant_core::Span;

/// No label is longer than this many bytes, brackets aside.
const LONGEST_LABEL: usize = 160;

/// The length of the arrow that `text` opens with, such as "=>", "-->" or "→".
pub fn arrow(text: &str) -> Option<usize> {
    let shaft = text.bytes().take(4).take_while(|byte| matches!(byte, b'-' | b'=')).count();
    let head = text[shaft..].bytes().take(3).take_while(|&byte| byte == b'>').count();
    if head > 0 {
        return (shaft + head > 1).then_some(shaft + head);
    }
    let length = text
        .chars()
        .next()
        .filter(|c| {
            matches!(
                c,
                '→' | '⇒'
                    | '⇨'
                    | '⟶'
                    | '⟹'
                    | '➔'
                    | '➜'
                    | '➝'
                    | '➡'
                    | '➢'
                    | '➤'
                    | '►'
                    | '▶'
                    | '▸'
            )
        })?
        .len_utf8();
    // An emoji's arrow has a variation selector after it.
    Some(text.len() - text[length..].trim_start_matches('\u{fe0f}').len())
}

/// Whether the mark at a byte of a line could end a label: a colon outside a time or a link, a question mark, or the
/// first point of a dot leader.
pub fn ends_label(line: &str, at: usize) -> bool {
    let (before, rest) = line.split_at(at);
    let is_digit = |c: char| c.is_ascii_digit();
    match rest.chars().next() {
        Some(':') => {
            !(rest.starts_with("://") || before.ends_with(is_digit) && rest[1..].starts_with(is_digit))
        }
        Some('.') => {
            rest.starts_with("...") && !before.ends_with('.')
                || rest.starts_with(". . .") && !before.ends_with(". ")
        }
        mark => mark == Some('?'),
    }
}

/// The colon or dot leader that ends a label at the start of `span`.
pub(crate) fn separator(text: &str, span: Span) -> Option<Span> {
    let line = &text[span.range()];
    let (mut depth, mut length, mut has_letter) = (0_u32, 0, false);
    for (at, c) in line.char_indices() {
        let rest = &line[at..];
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if length > LONGEST_LABEL => return None,
            ':' | '.' | '_' | '…' if has_letter => {
                let leader = rest.len() - rest.trim_start_matches(['.', '_', '…', ' ']).len();
                let is_leader = rest[..leader].chars().filter(|&c| c != ' ').count() >= 4;
                if is_leader || (c == ':' && ends_label(line, at)) {
                    let end = at + leader + usize::from(rest[leader..].starts_with(':'));
                    // "Name :: A", "Name := A" and "Name :- A", but not "Value: -£5".
                    let tail = line[end..].split(char::is_whitespace).next().unwrap_or_default();
                    let is_doubled = line[..end].ends_with(':')
                        && tail.bytes().all(|byte| b":=->".contains(&byte))
                        && tail != ">";
                    let end = end + if is_doubled { tail.len() } else { 0 };
                    return Some(Span::new(span.start + at, span.start + end));
                }
            }
            _ => (length, has_letter) = (length + c.len_utf8(), has_letter || c.is_alphabetic()),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Option<(&str, &str)> {
        separator(line, Span::new(0, line.len())).map(|at| (line[..at.start].trim(), line[at.end..].trim()))
    }

    #[test]
    fn splits_at_a_colon_or_leader_outside_brackets() {
        assert_eq!(split("Name: Ada Quill"), Some(("Name", "Ada Quill")));
        assert_eq!(split("Name ......: Ada Quill"), Some(("Name", "Ada Quill")));
        assert_eq!(split("Name ...... Ada Quill"), Some(("Name", "Ada Quill")));
        assert_eq!(split("Shares (example: none): Nil"), Some(("Shares (example: none)", "Nil")));
        assert_eq!(split("We met at 09:30... and left."), None);
    }
}
