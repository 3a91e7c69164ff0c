//! A cursor over text, shared by the value scanners.

use crate::found::Found;
use crate::source::Span;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) text: &'a str,
    pub(crate) at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn rest(self) -> &'a str {
        &self.text[self.at..]
    }

    pub(crate) fn peek(self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(crate) fn advance(self, bytes: usize) -> Self {
        Self { at: self.at + bytes, ..self }
    }

    pub(crate) fn spaces(self) -> Self {
        match self.text.as_bytes().get(self.at) {
            Some(b'!'..=b'~') | None => self,
            _ => self.advance(self.rest().len() - self.rest().trim_start().len()),
        }
    }

    pub(crate) fn one_of(self, chars: &[char]) -> Option<Self> {
        self.peek().filter(|c| chars.contains(c)).map(|c| self.advance(c.len_utf8()))
    }

    /// Steps over one of `chars` if it is there.
    pub(crate) fn maybe(self, chars: &[char]) -> Self {
        self.one_of(chars).unwrap_or(self)
    }

    pub(crate) fn take_while(self, wanted: impl Fn(char) -> bool) -> (&'a str, Self) {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        (taken, self.advance(taken.len()))
    }

    pub(crate) fn digits(self) -> (&'a str, Self) {
        let count = self.text.as_bytes()[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        (&self.text[self.at..self.at + count], self.advance(count))
    }

    pub(crate) fn letters(self) -> (&'a str, Self) {
        self.take_while(char::is_alphabetic)
    }

    /// Steps over a phrase in any letter case and spacing. A phrase that ends in a letter must end a word.
    #[inline(always)]
    pub(crate) fn phrase(self, phrase: &str) -> Option<Self> {
        let first = self.text.as_bytes().get(self.at)?;
        // Letter case is this one bit. Other bytes that pass here are turned away by `rest_of`.
        if (first ^ phrase.as_bytes().first()?) & !0x20 == 0 { self.rest_of(phrase) } else { None }
    }

    #[inline(never)]
    fn rest_of(self, phrase: &str) -> Option<Self> {
        let second = |bytes: &[u8], at: usize| bytes.get(at).map(u8::to_ascii_lowercase);
        if second(phrase.as_bytes(), 1)
            .is_some_and(|byte| byte != b' ' && Some(byte) != second(self.text.as_bytes(), self.at + 1))
        {
            return None;
        }
        let mut cursor = self;
        for (index, word) in phrase.split(' ').enumerate() {
            if index > 0 {
                cursor = cursor.spaces();
            }
            cursor.rest().get(..word.len()).filter(|head| head.eq_ignore_ascii_case(word))?;
            cursor = cursor.advance(word.len());
        }
        let cut_word =
            phrase.ends_with(char::is_alphabetic) && cursor.peek().is_some_and(char::is_alphabetic);
        (!cut_word).then_some(cursor)
    }

    /// The first of the phrases that is here.
    #[inline]
    pub(crate) fn any(self, phrases: &[&str]) -> Option<Self> {
        phrases.iter().find_map(|phrase| self.phrase(phrase))
    }

    /// The value of the first phrase in the table that is here.
    pub(crate) fn lookup<T: Copy>(self, table: &[(&str, T)]) -> Option<(T, Self)> {
        table.iter().find_map(|&(phrase, value)| Some((value, self.phrase(phrase)?)))
    }
}

/// Whether the text could hold a figure in words, which needs its unit after it.
pub(crate) fn may_spell_figure(text: &str) -> bool {
    const UNITS: [&[u8; 4]; 10] =
        [b"cent", b"perc", b"poun", b"doll", b"euro", b"rand", b"rupe", b"quid", b"fran", b"ster"];
    const LOWER_CASE: u32 = 0x2020_2020;
    // With no branch for each byte, the loop is vectorised.
    text.as_bytes().array_windows().fold(false, |any, &[before, a, b, c, d]| {
        let word = u32::from_le_bytes([a, b, c, d]) | LOWER_CASE;
        any | (before <= b' ')
            & UNITS.iter().fold(false, |any, unit| any | (u32::from_le_bytes(**unit) == word))
    })
}

/// As [`find_all`], for values whose first digit comes within `reach` bytes of their start.
pub(crate) fn find_near_digits<'a, T>(
    text: &'a str,
    reach: usize,
    mut parse: impl FnMut(Cursor<'a>) -> Option<(T, Cursor<'a>)>,
) -> Vec<Found<T>> {
    let digit_from = |at: usize| {
        text.as_bytes()[at..].iter().position(u8::is_ascii_digit).map_or(usize::MAX, |offset| at + offset)
    };
    let mut next = digit_from(0);
    if next == usize::MAX {
        return Vec::new();
    }
    find_all(text, |cursor| {
        if next < cursor.at {
            next = digit_from(cursor.at);
        }
        if next - cursor.at <= reach { parse(cursor) } else { None }
    })
}

/// Tries `parse` at the start of every word and symbol, left to right, without overlaps.
pub(crate) fn find_all<'a, T>(
    text: &'a str,
    mut parse: impl FnMut(Cursor<'a>) -> Option<(T, Cursor<'a>)>,
) -> Vec<Found<T>> {
    let mut found = Vec::new();
    let (mut resume, mut before, mut before_that) = (0, ' ', ' ');
    for (at, c) in text.char_indices() {
        let inside_word = c.is_alphanumeric() && before.is_alphanumeric();
        let inside_number = c.is_ascii_digit() && matches!(before, '.' | ',') && before_that.is_ascii_digit();
        if at >= resume
            && !(c.is_whitespace() || inside_word || inside_number)
            && let Some((value, end)) = parse(Cursor { text, at })
        {
            found.push(Found { span: Span::new(at, end.at), value });
            resume = end.at;
        }
        (before_that, before) = (before, c);
    }
    found
}
