//! Finds the earlier messages in a reply. What a forwarded message holds is not quoted: it is what was sent.

use affiant_core::Span;

use crate::model::{Document, Format};

/// The headers that a mail program prints over an earlier message stand within this many lines.
const HEADER_LINES: usize = 6;

fn header<'t>(line: &'t str, names: &[&str]) -> Option<&'t str> {
    let (name, value) = line.split_once(':')?;
    let name = name.trim_matches(['*', ' ']);
    names.iter().any(|it| it.eq_ignore_ascii_case(name)).then(|| value.trim_matches(['*', ' ']))
}

fn opens_with(text: &str, words: &[&str]) -> bool {
    words.iter().any(|it| text.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it)))
}

/// `marked` is what the file's own markup says is quoted.
pub(crate) fn find(document: &Document, marked: Vec<Span>) -> Vec<Span> {
    let text = document.source.text();
    if !matches!(document.format, Format::Text | Format::Html | Format::Markdown)
        || marked.is_empty() && !text.contains("\n>") && !text.contains("Subject:")
    {
        return Vec::new();
    }
    let lines: Vec<&str> = text.split('\n').collect();
    let (mut quoted, mut start) = (marked, 0);
    let (mut is_mail, mut is_reply, mut is_forwarded) = (false, !quoted.is_empty(), false);
    for (at, line) in lines.iter().enumerate() {
        let block = &lines[at..lines.len().min(at + HEADER_LINES)];
        let value = |names| block.iter().find_map(|it| header(it, names));
        let subject = header(line, &["from"]).and(value(&["sent", "date"])).and(value(&["subject"]));
        is_forwarded |=
            opens_with(line.trim_matches(['-', ' ', '>']), &["forwarded message", "begin forwarded"]);
        if let Some(subject) = subject {
            if is_mail && !is_forwarded {
                quoted.retain(|it| it.end <= start);
                quoted.push(Span::new(start, text.len()));
                is_reply = true;
                break;
            }
            quoted.retain(|_| !is_forwarded);
            (is_mail, is_forwarded) = (true, opens_with(subject, &["fw:", "fwd:"]));
        } else if line.starts_with('>') && !line.trim_start_matches(['>', ' ']).starts_with(['£', '$', '€'])
        {
            quoted.push(Span::new(start, start + line.len()));
        }
        is_reply |= line.trim_end().ends_with(" wrote:");
        start += line.len() + 1;
    }
    quoted.sort_unstable();
    if (is_mail || is_reply) && !is_forwarded { quoted } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use crate::text::plain;

    const HEAD: &str = "From: Ada Quill\nDate: 2025-03-17\nSubject: @\n\nOwn words\n\n";
    const EARLIER: &str = "From: Clerk\nSent: 10 March 2025\nTo: Ada\nSubject: Interests\n\nShares: None";

    fn is_quoted(subject: &str, rest: &str) -> bool {
        let document = plain(HEAD.replace('@', subject) + rest);
        let at = |word| document.source.text().find(word).unwrap();
        assert!(!document.is_quoted(at("Own")));
        document.is_quoted(at("None"))
    }

    #[test]
    fn a_reply_quotes_and_a_forwarded_message_does_not() {
        assert!(is_quoted("RE: Interests", EARLIER));
        assert!(is_quoted("RE: Interests", "> | Shares | None |"));
        assert!(!is_quoted("FW: Interests", EARLIER));
    }
}
