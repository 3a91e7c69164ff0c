//! Cuts a paragraph into tokens.

use affiant_core::{Span, date, money, percent};
use affiant_document::{Document, arrow};
use bumpalo::Bump;

use super::token::{Case, Key, Token, TokenKind, key};

const QUOTES: [char; 9] = ['"', '“', '”', '„', '«', '»', '\'', '‘', '’'];
pub(super) const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The tokens of a paragraph's spans.
pub fn tokenize<'a>(
    document: &'a Document,
    spans: &[Span],
    context: &money::Context,
    arena: &'a Bump,
) -> &'a [Token<'a>] {
    let text: &'a str = match spans {
        [only] => document.source.slice(*only),
        _ => arena
            .alloc_str(&spans.iter().map(|&span| document.source.slice(span)).collect::<Vec<_>>().join("\n")),
    };
    // The piece that an offset of `text` lies in, and the offset in the document.
    let locate = |mut at: usize| {
        for (piece, span) in spans.iter().enumerate() {
            if at <= span.len() {
                return (piece, span.start + at);
            }
            at -= span.len() + 1;
        }
        (0, 0)
    };
    let mut values = values(text, context, arena);
    if !document.ticks.is_empty() {
        for (at, _) in text.char_indices().filter(|(_, c)| !c.is_alphanumeric() && *c != ' ') {
            if let Some(tick) =
                document.tick_at(locate(at).1).filter(|tick| text.is_char_boundary(at + tick.span.len()))
            {
                values.push((Span::new(at, at + tick.span.len()), TokenKind::Tick(tick.checked)));
            }
        }
    }
    values.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut tokens = Vec::with_capacity(text.len() / 4 + 2);
    scan(text, &values, &mut tokens);
    if let [only] = spans {
        let shift = |token: &Token<'a>| Token {
            span: Span::new(only.start + token.span.start, only.start + token.span.end),
            ..*token
        };
        return arena.alloc_slice_fill_iter(tokens.iter().map(shift));
    }
    let mut placed = Vec::with_capacity(tokens.len());
    for token in tokens {
        let ((first, start), (last, end)) = (locate(token.span.start), locate(token.span.end));
        placed.push(Token {
            span: Span::new(start, if first == last { end } else { spans[first].end }),
            ..token
        });
        for (piece, span) in spans.iter().enumerate().take(last + 1).skip(first + 1) {
            let span = Span::new(span.start, if piece == last { end } else { span.end });
            placed.push(Token { span, kind: TokenKind::Tail, key: 0, ..token });
        }
    }
    arena.alloc_slice_copy(&placed)
}

/// The keys of a profile's wording, cut as a document's would be.
pub(super) fn keys(wording: &str) -> Vec<Key> {
    if wording.bytes().all(|byte| byte.is_ascii_digit())
        || (wording.starts_with('<') && wording.ends_with('>'))
    {
        return vec![key(wording)];
    }
    let mut tokens = Vec::new();
    scan(wording, &[], &mut tokens);
    tokens.iter().map(|token| token.key).collect()
}

pub(super) fn values<'a>(
    text: &str,
    context: &money::Context,
    arena: &'a Bump,
) -> Vec<(Span, TokenKind<'a>)> {
    // The head of an arrow does not mean "more than".
    let headless =
        text.contains('>').then(|| text.replace("=>", "= ").replace("->", ": ").replace(">>", "  "));
    let sums = money::find(headless.as_deref().unwrap_or(text), context)
        .into_iter()
        .map(|it| (it.span, TokenKind::Money(arena.alloc(it.value))));
    let dates = date::find(text).into_iter().map(|it| (it.span, TokenKind::Date(it.value)));
    let percents =
        percent::find(text).into_iter().map(|it| (it.span, TokenKind::Percent(arena.alloc(it.value))));
    dates.chain(sums).chain(percents).collect()
}

/// A letter, a digit or an accent that is typed after its letter.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c)
}

fn word_key(word: &str) -> Key {
    if word.is_ascii() { key(word) } else { key(&word.to_lowercase()) }
}

pub(super) fn case(word: &str) -> Case {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Case::Lower;
    }
    match word.chars().filter(|c| c.is_uppercase()).count() {
        0 => Case::Lower,
        1 => Case::Title,
        _ if word.contains(char::is_lowercase) => Case::Title,
        _ => Case::Upper,
    }
}

/// The length of the word at the start of `rest`. Points, apostrophes and ampersands may stand inside it.
fn word_length(rest: &str) -> usize {
    let mut chars = rest.char_indices().peekable();
    let (mut part, mut before) = (0, ' ');
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |next| next.1);
        let inside = match c {
            '.' => {
                (part <= 2
                    && next.is_alphabetic()
                    && before.is_alphabetic()
                    && !rest[at + 1..].chars().skip(1).take(2).all(char::is_lowercase))
                    || (next.is_lowercase() && before.is_alphabetic())
                    || (next.is_ascii_digit() && before.is_ascii_digit())
            }
            ',' => {
                before.is_ascii_digit() && rest[at + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3
            }
            '\'' | '’' => next.is_alphabetic(),
            '&' => next.is_alphabetic() && part <= 2,
            _ => is_letter(c),
        };
        if !inside {
            return at;
        }
        (part, before) = (if c == '.' { 0 } else { part + 1 }, c);
    }
    rest.len()
}

/// Whether a word could be a contraction typed without its apostrophe.
fn lacks_apostrophe(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [_, _, .., b'n' | b'N' | b'o' | b'O', b't' | b'T'] | [b'i' | b'I', b'm'] | [b'i' | b'I', b'v', b'e']
    )
}

/// "don't" as "do" and "not": the length and meaning of the first word, and the meaning of the second.
fn contraction(word: &str) -> Option<(usize, Option<&'static str>, &'static str)> {
    let Some((stem, ending)) = word.rsplit_once(APOSTROPHES) else {
        let bare = [
            ("dont", 2, "not"),
            ("doesnt", 4, "not"),
            ("havent", 4, "not"),
            ("hasnt", 3, "not"),
            ("isnt", 2, "not"),
            ("cannot", 3, "not"),
            ("cant", 3, "not"),
        ];
        let lower = [("ive", 1, "have"), ("Ive", 1, "have"), ("im", 1, "am"), ("Im", 1, "am")];
        let found = bare
            .iter()
            .find(|it| it.0.eq_ignore_ascii_case(word))
            .or(lower.iter().find(|it| it.0 == word))?;
        return Some((found.1, None, found.2));
    };
    let is = |text: &str, other: &str| text.eq_ignore_ascii_case(other);
    match () {
        () if is(ending, "t") && is(stem, "can") => Some((3, None, "not")),
        () if is(ending, "t") && is(stem, "won") => Some((2, Some("will"), "not")),
        () if is(ending, "t") && stem.len() > 1 && stem.ends_with(['n', 'N']) => {
            Some((stem.len() - 1, None, "not"))
        }
        () if is(ending, "s")
            && ["he", "she", "it", "that", "there", "who", "here"].iter().any(|it| is(stem, it)) =>
        {
            Some((stem.len(), None, "is"))
        }
        () => [("s", "'s"), ("m", "am"), ("ve", "have"), ("ll", "will"), ("d", "would"), ("re", "are")]
            .iter()
            .find(|it| is(ending, it.0))
            .map(|it| (stem.len(), None, it.1)),
    }
}

fn scan<'a>(text: &'a str, values: &[(Span, TokenKind<'a>)], tokens: &mut Vec<Token<'a>>) {
    let mut values = values.iter().peekable();
    let (mut at, mut spaces, mut quote, mut in_single_quotes) = (0, 1, None, false);
    while let Some(c) = text[at..].chars().next() {
        if c == ' ' {
            (at, spaces, quote) = (at + 1, spaces + 1, None);
            continue;
        }
        let rest = &text[at..];
        while values.next_if(|(span, _)| span.start < at).is_some() {}
        let mut push = |from: usize, to: usize, kind: TokenKind<'a>, key: Key| {
            let (text, span) = (&text[from..to], Span::new(quote.take().unwrap_or(from), to));
            tokens.push(Token {
                key,
                text,
                span,
                kind,
                case: case(text),
                glued: spaces == 0,
                apart: spaces > 1,
            });
            spaces = 0;
            to
        };
        let after = &rest[c.len_utf8()..];
        let plain = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let is_plain_word = plain > 0
            && matches!(
                rest.as_bytes()[plain..],
                [] | [b' ' | b'\n' | b',', ..] | [b'.' | b':'] | [b'.' | b':', b' ' | b'\n', ..]
            );
        let leader = if plain > 0 {
            ""
        } else {
            &rest[..rest.len() - rest.trim_start_matches(['.', '_', '…']).len()]
        };
        if let Some(&(span, kind)) = values.next_if(|(span, _)| span.start == at) {
            at = push(at, span.end, kind, kind.value_key());
        } else if is_plain_word && !lacks_apostrophe(&rest[..plain]) {
            at = push(at, at + plain, TokenKind::Word, key(&rest[..plain]));
        } else if c.is_alphanumeric() {
            let chunk =
                rest.split(|c: char| c.is_whitespace() || "<>(),;".contains(c)).next().unwrap_or(rest);
            let word = &rest[..word_length(rest)];
            at = if chunk.len() > word.len()
                && ((chunk.contains('@') && chunk.contains('.')) || chunk.contains("://"))
            {
                push(at, at + chunk.trim_end_matches('.').len(), TokenKind::Address, key("<address>"))
            } else if !word.contains(char::is_alphabetic) {
                push(at, at + word.len(), TokenKind::Number, key(word))
            } else if let Some((length, first, second)) = contraction(word) {
                push(at, at + length, TokenKind::Word, word_key(first.unwrap_or(&word[..length])));
                push(at + length, at + word.len(), TokenKind::Word, key(second))
            } else {
                push(at, at + word.len(), TokenKind::Word, word_key(word))
            };
        } else if let Some(length) = arrow(rest) {
            let name = match c {
                '⇒' => "⇒",
                '=' => "=",
                _ => "-",
            };
            at = push(at, at + length, TokenKind::Punct, key(name));
        } else if leader.len() >= 3 {
            at = push(at, at + leader.len(), TokenKind::Break, key("<break>"));
        } else if matches!(text.trim(), "\"" | "“" | "”" | "〃" | "''" | "-\"-") {
            at = push(at, text.trim_end().len(), TokenKind::Word, key("ditto"));
        } else if APOSTROPHES.contains(&c)
            && !in_single_quotes
            && (text[..at].ends_with(['s', 'S']) || (at == 0 && after == "s"))
        {
            at = push(at, if at == 0 { text.len() } else { at + c.len_utf8() }, TokenKind::Word, key("'s"));
        } else if QUOTES.contains(&c) {
            match tokens.last_mut() {
                Some(last) if last.span.end == at && !after.starts_with(char::is_alphanumeric) => {
                    (last.span.end, in_single_quotes) = (at + c.len_utf8(), false)
                }
                _ if after.starts_with(|c: char| !c.is_whitespace()) => {
                    (quote, in_single_quotes) = (Some(at), matches!(c, '\'' | '‘'))
                }
                _ => {}
            }
            at += c.len_utf8();
        } else if matches!(c, '-' | '‑' | '‐')
            && text[..at].ends_with(is_letter)
            && after.trim_start_matches(' ').starts_with(|c: char| c.is_alphanumeric() || c == '\n')
            && !after.starts_with(' ')
        {
            at += c.len_utf8();
        } else if c.is_whitespace() || "*_`\\†‡™®".contains(c) {
            spaces += if c == '\n' || c == '\t' { 2 } else { usize::from(c.is_whitespace()) };
            (at, quote) = (at + c.len_utf8(), None);
        } else {
            let (kind, name) = match c {
                '|' | '│' | '¶' | '·' | '•' => (TokenKind::Break, "<break>"),
                '–' | '—' | '−' | '‑' => (TokenKind::Punct, "-"),
                '[' | '{' => (TokenKind::Punct, "("),
                ']' | '}' => (TokenKind::Punct, ")"),
                _ => (TokenKind::Punct, &rest[..c.len_utf8()]),
            };
            at = push(at, at + c.len_utf8(), kind, key(name));
        }
    }
}

/// The words of a text, with no values found among them.
pub fn plain_tokens<'a>(text: &'a str, arena: &'a Bump) -> &'a [Token<'a>] {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    scan(text, &[], &mut tokens);
    arena.alloc_slice_copy(&tokens)
}

/// The tokens of a form's printed text, cut as they would be in a document.
pub(crate) fn printed_tokens<'a>(text: &'a str, arena: &'a Bump) -> Vec<Token<'a>> {
    let mut values = values(text, &money::Context::default(), arena);
    let boxes =
        text.match_indices('☐').map(|(at, it)| (Span::new(at, at + it.len()), TokenKind::Tick(false)));
    values.extend(boxes);
    values.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut tokens = Vec::new();
    scan(text, &values, &mut tokens);
    tokens
}
