//! Gives the words of another language their English meanings, so that one vocabulary and one grammar serve all.
//!
//! A token keeps its text and its place, and only its key changes. "Néant" is still quoted as "Néant".

use std::sync::{LazyLock, OnceLock};

use affiant_core::language::Language;
use affiant_core::{Span, money};
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::pattern::{Patterns, spellings};
use super::phrase::Phrase;
use super::token::{Case, Key, Token, TokenKind, key};
use super::tokenize::{APOSTROPHES, case, plain_tokens, values};

/// In a shorter word an accent tells one word from another, as in "à" and "sí". In a longer one people leave it off.
const SHORTEST_FOLDED: usize = 4;
/// What stands before the last part of a compound has at least this many letters.
const SHORTEST_STEM: usize = 3;

#[derive(Debug)]
struct Translation {
    /// Each word's key, and its letters if their case matters.
    words: Vec<(Key, Option<String>)>,
    meaning: &'static str,
}

/// A language's words, ready to be looked up.
#[derive(Debug)]
pub struct Glossary {
    language: &'static Language,
    /// The longest come first.
    by_first: FxHashMap<Key, Vec<Translation>>,
    /// The words that may end a compound, or open one that another of them ends.
    heads: FxHashMap<Key, &'static str>,
    endings: Vec<Key>,
}

/// A glossary as it is used on one document.
#[derive(Debug, Clone, Copy)]
pub struct Gloss<'a> {
    /// The glossary.
    pub glossary: &'static Glossary,
    /// Wordings that keep their own keys, because a profile lists them.
    pub spared: &'a Patterns,
}

fn spelling_key(word: &str) -> Key {
    let lower = word.to_lowercase().replace('’', "'");
    if lower.is_ascii() || lower.chars().count() < SHORTEST_FOLDED {
        return key(&lower.nfc().collect::<String>());
    }
    key(&lower
        .replace('ß', "ss")
        .replace('œ', "oe")
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect::<String>())
}

/// A token with what it is looked up by, and the English that it has been given.
#[derive(Clone, Copy)]
struct Word<'a> {
    token: Token<'a>,
    spelling: Key,
    english: Option<&'static str>,
}

impl<'a> Word<'a> {
    fn new(token: Token<'a>) -> Self {
        Word {
            token,
            spelling: if token.is_word() { spelling_key(token.text) } else { token.key },
            english: None,
        }
    }
}

fn joined<'a>(tokens: impl Iterator<Item = Token<'a>>, arena: &'a Bump) -> Token<'a> {
    let join = |all: Token<'a>, next: Token<'a>| {
        let gap = if next.span.start > all.span.end { " " } else { "" };
        let text = if next.span.end > all.span.end {
            arena.alloc_str(&[all.text, gap, next.text].concat())
        } else {
            all.text
        };
        Token { text, span: Span::new(all.span.start, next.span.end.max(all.span.end)), ..all }
    };
    tokens.reduce(join).expect("there is at least one")
}

/// A word in two parts.
fn cut(token: Token, at: usize) -> [Token; 2] {
    let (head, tail) = token.text.split_at(at);
    let middle = token.span.end.saturating_sub(tail.len()).max(token.span.start);
    let part =
        |text, span| Token { key: key(&str::to_lowercase(text)), text, span, case: case(text), ..token };
    let second = Token { glued: false, apart: false, ..part(tail, Span::new(middle, token.span.end)) };
    [part(head, Span::new(token.span.start, middle)), second]
}

/// The words as the language cuts them, and not as English does: "im" is one, and "l'atelier" two.
fn recut<'a>(tokens: Phrase<'a>, arena: &'a Bump) -> Vec<Word<'a>> {
    let is_one = |a: &Token, b: &Token| a.is_word() && b.is_word() && a.span.end == b.span.start;
    let mut words = Vec::with_capacity(tokens.len());
    for run in tokens.chunk_by(is_one) {
        let mut token = joined(run.iter().copied(), arena);
        if run.len() > 1 {
            token.key = key(&token.text.to_lowercase());
        }
        let elision = token.text.char_indices().find(|it| APOSTROPHES.contains(&it.1));
        match elision.map(|(at, c)| at + c.len_utf8()).filter(|&at| token.is_word() && at < token.text.len())
        {
            Some(at) => words.extend(cut(token, at).map(Word::new)),
            None => words.push(Word::new(token)),
        }
    }
    words
}

impl Glossary {
    /// The glossary of a language. English needs none.
    pub fn of(language: &Language) -> Option<&'static Self> {
        static ALL: LazyLock<Vec<OnceLock<Glossary>>> =
            LazyLock::new(|| Language::others().iter().map(|_| OnceLock::new()).collect());
        if language.is_english() {
            return None;
        }
        let at = Language::others().iter().position(|it| it.code == language.code)?;
        Some(ALL[at].get_or_init(|| Self::new(&Language::others()[at])))
    }

    fn new(language: &'static Language) -> Self {
        let (mut by_first, mut heads, arena) =
            (FxHashMap::<Key, Vec<Translation>>::default(), FxHashMap::default(), Bump::new());
        for (meaning, written) in &language.words {
            for wording in written.split(',').flat_map(|it| spellings(it.trim())) {
                let own = wording.trim_start_matches('-');
                if own.len() < wording.len() {
                    heads.insert(spelling_key(own), meaning.as_str());
                }
                // An elided word is cut off the one that follows it.
                let is_elided = own.ends_with('\'');
                let text = arena.alloc_str(&format!("{own}{}", if is_elided { "xx" } else { "" }));
                let mut words = recut(plain_tokens(text, &arena), &arena);
                words.truncate(words.len() - usize::from(is_elided));
                let word = |it: &Word| {
                    (it.spelling, it.token.is_capitalised().then(|| it.token.text.replace('.', "")))
                };
                let entry = Translation { words: words.iter().map(word).collect(), meaning };
                by_first.entry(entry.words[0].0).or_default().push(entry);
            }
        }
        for entries in by_first.values_mut() {
            entries.sort_by_key(|it| {
                (std::cmp::Reverse(it.words.len()), it.words.iter().all(|it| it.1.is_none()))
            });
        }
        Self { language, by_first, heads, endings: language.endings.split(' ').map(spelling_key).collect() }
    }

    /// The entry that some words open with.
    fn entry(&self, words: &[Word]) -> Option<&Translation> {
        let is_same = |((spelling, letters), word): (&(Key, Option<String>), &Word)| {
            *spelling == word.spelling
                && letters.as_ref().is_none_or(|it| *it == word.token.text.replace('.', ""))
        };
        let mut entries = self.by_first.get(&words.first()?.spelling)?.iter();
        entries.find(|it| it.words.len() <= words.len() && it.words.iter().zip(words).all(is_same))
    }

    /// Makes "élu(e)" and "Leiter/-in" one word each.
    fn absorb_endings<'a>(&self, words: &[Word<'a>], arena: &'a Bump) -> Vec<Word<'a>> {
        let (mut out, mut at) = (Vec::<Word>::with_capacity(words.len()), 0);
        while at < words.len() {
            let is_mark = |it: &&Word| it.token.glued && ["(", "/", "-", ":", "·"].contains(&it.token.text);
            let marks = words[at..].iter().take(2).take_while(is_mark).count();
            let is_ending =
                |it: &&Word| it.token.glued && it.token.is_word() && self.endings.contains(&it.spelling);
            let ending =
                words.get(at + marks).filter(is_ending).filter(|it| marks > 0 || it.token.text.len() > 2);
            let is_open = words[at].token.is("(");
            let end = at + marks + 1 + usize::from(is_open);
            let is_closed = !is_open || words.get(end - 1).is_some_and(|it| it.token.is(")"));
            match out
                .last_mut()
                .filter(|it| it.token.is_word() && it.token.text.len() > 1 && ending.is_some() && is_closed)
            {
                Some(last) => {
                    last.token = joined(
                        [last.token].into_iter().chain(words[at..end].iter().map(|it| it.token)),
                        arena,
                    );
                    at = end;
                }
                None => {
                    out.push(words[at]);
                    at += 1;
                }
            }
        }
        out
    }

    /// "Vorstandsmitglied" as "Vorstands" and "mitglied", each with its meaning if it has one.
    fn compound<'a>(&self, word: Word<'a>) -> Option<[(Word<'a>, Option<&'static str>); 2]> {
        let text = word.token.text;
        let mut starts = text
            .char_indices()
            .skip(SHORTEST_STEM)
            .filter(|_| word.token.is_word() && !self.heads.is_empty());
        let (at, meaning) =
            starts.find_map(|(at, _)| Some((at, *self.heads.get(&spelling_key(&text[at..]))?)))?;
        let [stem, head] = cut(word.token, at);
        let known = |text| self.heads.get(&spelling_key(text)).copied();
        let own = known(stem.text).or_else(|| known(stem.text.strip_suffix(['s', 'n'])?));
        Some([(Word::new(stem), own), (Word::new(Token { case: word.token.case, ..head }), Some(meaning))])
    }
}

/// Adds one token for each word of a meaning.
fn translate<'a>(words: &[Word<'a>], meaning: &'static str, out: &mut Vec<Word<'a>>, arena: &'a Bump) {
    let word = |token: Token<'a>, english: &'static str| Word {
        token: Token { key: key(english), kind: TokenKind::Word, ..token },
        spelling: 0,
        english: Some(english),
    };
    let english: Vec<&str> = meaning.split(' ').collect();
    if english.len() == words.len() {
        return out.extend(words.iter().zip(english).map(|(it, english)| word(it.token, english)));
    }
    let whole = joined(words.iter().map(|it| it.token), arena);
    let case = if whole.case == Case::Upper { Case::Upper } else { Case::Lower };
    let further = Token { case, glued: false, apart: false, ..whole };
    out.extend(english.iter().enumerate().map(|(at, it)| word(if at == 0 { whole } else { further }, it)));
}

/// Makes one token of each date or sum that only its English shows, as "14 marzo 2025" and "plus de 5 000 €" are.
fn revalue<'a>(words: Vec<Word<'a>>, context: &money::Context, arena: &'a Bump) -> Vec<Token<'a>> {
    let (mut text, mut places) = (String::new(), Vec::new());
    let has_figure = words.iter().any(|it| it.token.is_number() || it.token.money().is_some());
    for word in words.iter().filter(|_| has_figure) {
        text.push_str(
            if word.token.glued && (!word.token.is_content() || !text.ends_with(char::is_alphanumeric)) {
                ""
            } else {
                " "
            },
        );
        let start = text.len();
        text.push_str(word.english.unwrap_or(word.token.text));
        places.push(Span::new(start, text.len()));
    }
    let found = values(&text, context, arena);
    let (mut tokens, mut at) = (Vec::with_capacity(words.len()), 0);
    while at < words.len() {
        let value = found.iter().filter(|it| it.0.start == places[at].start).find_map(|&(span, kind)| {
            let last = places.iter().position(|it| it.end == span.end)?;
            words[at..=last].iter().any(|it| it.english.is_some()).then_some((last, kind))
        });
        tokens.push(match value {
            Some((last, kind)) => Token {
                kind,
                key: kind.value_key(),
                ..joined(words[at..=last].iter().map(|it| it.token), arena)
            },
            None => words[at].token,
        });
        at = value.map_or(at, |it| it.0) + 1;
    }
    tokens
}

impl Gloss<'_> {
    /// The same words with English keys. Those that the glossary lacks stay as they are.
    pub fn apply<'a>(&self, tokens: Phrase<'a>, context: &money::Context, arena: &'a Bump) -> Phrase<'a> {
        let glossary = self.glossary;
        let spared: Vec<Span> = self
            .spared
            .find(tokens)
            .map(|it| Span::new(tokens[it.start].span.start, tokens[it.end - 1].span.end))
            .collect();
        let is_spared = |it: &Token| spared.iter().any(|own| own.overlaps(it.span));
        let mut out = Vec::with_capacity(tokens.len());
        for run in tokens.chunk_by(|a, b| is_spared(a) == is_spared(b)) {
            if is_spared(&run[0]) {
                out.extend(run.iter().copied().map(Word::new));
                continue;
            }
            let (words, mut at) = (glossary.absorb_endings(&recut(run, arena), arena), 0);
            while at < words.len() {
                if let Some(entry) = glossary.entry(&words[at..]) {
                    translate(&words[at..at + entry.words.len()], entry.meaning, &mut out, arena);
                    at += entry.words.len();
                    continue;
                }
                let parts = glossary.compound(words[at]).map_or_else(|| vec![(words[at], None)], Vec::from);
                for (part, meaning) in parts {
                    match meaning {
                        Some(meaning) => translate(&[part], meaning, &mut out, arena),
                        None => out.push(part),
                    }
                }
                at += 1;
            }
        }
        let mut tokens = revalue(out, context, arena);
        for token in tokens.iter_mut().filter(|_| glossary.language.decimal_comma) {
            if let TokenKind::Money(sum) = token.kind {
                token.kind = TokenKind::Money(arena.alloc(money::with_decimal_comma(*sum)));
            }
        }
        arena.alloc_slice_copy(&tokens)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_wording_has_two_meanings() {
        let mut twice = Vec::new();
        for language in Language::others() {
            for entries in Glossary::of(language).unwrap().by_first.values() {
                for (at, own) in entries.iter().enumerate() {
                    let other =
                        entries[..at].iter().find(|it| it.words == own.words && it.meaning != own.meaning);
                    twice.extend(other.map(|it| (language.code, it.meaning, own.meaning)));
                }
            }
        }
        assert_eq!(twice, []);
    }

    #[test]
    fn words_get_english_keys_and_keep_their_places() {
        for (code, text, english) in [
            (
                "fr",
                "Je soussigné(e) n'ai aucun lien d’intérêts à déclarer",
                "i the undersigned not have none interests to declare",
            ),
            ("fr", "SALARIE de l'Atelier", "employee of shop"),
            ("de", "Vorstandsmitglied im Turnverein", "board member in turn association"),
            ("de", "Sind Sie Geschäftsführer/-in?", "are you director ?"),
            ("it", "dal 14 marzo 2025", "from <date>"),
            ("es", "más de 5.000 € al año", "<money> to year"),
        ] {
            let (arena, spared) = (Bump::new(), Patterns::default());
            let language = Language::others().iter().find(|it| it.code == code).unwrap();
            let gloss = Gloss { glossary: Glossary::of(language).unwrap(), spared: &spared };
            let tokens = gloss.apply(plain_tokens(text, &arena), &Default::default(), &arena);
            let keys: Vec<Key> = tokens.iter().map(|it| it.key).collect();
            assert_eq!(keys, english.split(' ').map(key).collect::<Vec<_>>(), "{text}");
            assert_eq!((tokens[0].span.start, tokens[tokens.len() - 1].span.end), (0, text.len()));
        }
    }
}
