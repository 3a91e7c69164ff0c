//! What every stage of one reading shares.

use std::cell::OnceCell;

use affiant_core::date::DateOrder;
use affiant_core::language::Language;
use affiant_core::money::Currency;
use affiant_core::{Cited, Span, Warning, date, money};
use affiant_document::{Block, Document, Style};
use affiant_layout::{
    Gloss, Glossary, Layout, Memo, Phrase, PhraseExt, Token, depths, plain_tokens, tokenize,
};
use bumpalo::Bump;

use crate::profile::keys::{Column, Cue, Field, List};
use crate::profile::vocabulary::Vocabulary;
use crate::profile::{Profile, Rules};

/// A warning quotes this many characters at most; its evidence holds the rest.
const LONGEST_QUOTE: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) document: &'a Document,
    /// The blocks that are being read.
    pub(crate) blocks: &'a [Block],
    /// Where a known form's guidance stands, in order.
    pub(crate) guidance: &'a [Span],
    pub(crate) rules: &'a Rules,
    pub(crate) words: &'a Vocabulary,
    /// `None` for a language that affiant has no words for.
    pub(crate) language: Option<&'static Language>,
    pub(crate) gloss: Option<Gloss<'a>>,
    pub(crate) money: money::Context,
    /// The order of day and month that the document states or shows, once that is looked for.
    pub(crate) shown_order: &'a OnceCell<Option<DateOrder>>,
    pub(crate) arena: &'a Bump,
    pub(crate) label_columns: &'a Memo<Option<Column>>,
    pub(crate) label_fields: &'a Memo<Option<Field>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        document: &'a Document,
        profile: &'a Profile,
        dollar: Option<Currency>,
        arena: &'a Bump,
    ) -> Self {
        let (rules, stated) = (&profile.0, stated_currency(document.source.text()));
        let dollar = stated.filter(|it| it.is_dollar()).or(dollar).or(rules.dollar);
        let language = Language::of(document.source.text());
        Context {
            language,
            gloss: language
                .and_then(Glossary::of)
                .map(|glossary| Gloss { glossary, spared: &rules.own_wordings }),
            document,
            blocks: &document.blocks,
            guidance: &[],
            rules,
            words: rules.words(),
            money: money::Context { dollar, unsigned: stated, accept_unsigned: false },
            shown_order: arena.alloc_with(OnceCell::new),
            arena,
            label_columns: arena.alloc_with(Memo::default),
            label_fields: arena.alloc_with(Memo::default),
        }
    }

    /// The same for only some of the document's blocks.
    pub(crate) fn within(self, blocks: std::ops::Range<usize>) -> Self {
        Context { blocks: &self.document.blocks[blocks], ..self }
    }

    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        let text = self.document.source.text();
        *self.shown_order.get_or_init(|| date::order_hint(text).or_else(|| date::order_shown(text)))
    }

    pub(crate) fn layout(&self) -> Layout<'a> {
        Layout::glossed(self.document, self.blocks, &self.money, self.gloss, self.arena)
    }

    /// Whether all the words are a known form's guidance.
    pub(crate) fn is_known_guidance(&self, words: Phrase) -> bool {
        let is_inside = |word: &Token| {
            let after = self.guidance.partition_point(|it| it.start <= word.span.start);
            after > 0 && word.span.start < self.guidance[after - 1].end
        };
        !self.guidance.is_empty() && words.iter().filter(|it| it.is_content()).all(is_inside)
    }

    /// The words as an answer shows them, with the edges of its cells.
    pub(crate) fn as_entered(&self, words: Phrase) -> String {
        let cells = words.split(|it| it.is_break() && it.text.is_empty()).map(|it| self.printed(it));
        cells.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" | ")
    }

    /// Whether the words were read from a picture.
    pub(crate) fn is_scanned(&self, words: Phrase) -> bool {
        let place = words.first().and_then(|word| self.document.source.places(word.span).first());
        place
            .and_then(|place| self.document.pages.get(place.page as usize - 1))
            .is_some_and(|page| page.scanned)
    }

    pub(crate) fn tokens(&self, spans: &[Span]) -> Phrase<'a> {
        self.in_english(tokenize(self.document, spans, &self.money, self.arena))
    }

    /// The words of a text that is no part of the document, such as a form's heading.
    pub(crate) fn words_of(&self, text: &str) -> Phrase<'a> {
        self.in_english(plain_tokens(self.arena.alloc_str(text), self.arena))
    }

    fn in_english(&self, words: Phrase<'a>) -> Phrase<'a> {
        self.gloss.map_or(words, |it| it.apply(words, &self.money, self.arena))
    }

    pub(crate) fn keep(&self, tokens: impl IntoIterator<Item = Token<'a>>) -> Phrase<'a> {
        bumpalo::collections::Vec::from_iter_in(tokens, self.arena).into_bump_slice()
    }

    /// The phrases as one, with a cell's edge between them.
    pub(crate) fn join(&self, phrases: impl IntoIterator<Item = Phrase<'a>>) -> Phrase<'a> {
        let phrases: Vec<Phrase> = phrases.into_iter().filter(|phrase| !phrase.is_empty()).collect();
        match phrases[..] {
            [only] => only,
            _ => self.keep(
                phrases
                    .iter()
                    .flat_map(|phrase| {
                        std::iter::once(Token::edge(phrase[0].span.start)).chain(phrase.iter().copied())
                    })
                    .skip(1),
            ),
        }
    }

    /// The phrase without what stands in brackets.
    pub(crate) fn unbracketed(&self, phrase: Phrase<'a>) -> Phrase<'a> {
        if !phrase.has("(") {
            return phrase;
        }
        self.keep(phrase.iter().zip(depths(phrase)).filter(|&(_, depth)| depth == 0).map(|(token, _)| *token))
    }

    pub(crate) fn is(&self, list: List, token: &Token) -> bool {
        self.words.lists(list, token)
    }

    /// Whether one word is a cue by itself.
    pub(crate) fn is_cue(&self, cue: Cue, token: &Token) -> bool {
        self.words[cue].at(std::slice::from_ref(token), 0).is_some()
    }

    /// Whether a token is an everyday word, which adds nothing that the reader would have to understand.
    pub(crate) fn is_everyday(&self, token: &Token) -> bool {
        !token.is_content()
            || token.is("'s")
            || self.is(List::Grammar, token)
            || self.is(List::Ordinary, token)
    }

    pub(crate) fn printed(&self, phrase: Phrase) -> String {
        phrase.printed(&self.document.source)
    }

    /// Evidence for the phrases, in their order, leaving out any that an earlier one covers.
    pub(crate) fn cite(&self, phrases: &[Phrase]) -> Option<Cited> {
        let mut spans: Vec<Span> = Vec::new();
        for span in phrases.iter().flat_map(|phrase| phrase.spans(&self.document.source)) {
            if !spans.iter().any(|earlier| earlier.start <= span.start && span.end <= earlier.end) {
                spans.push(span);
            }
        }
        self.document.source.cite(spans)
    }

    /// The styles that all of a phrase's words have.
    pub(crate) fn style(&self, phrase: Phrase) -> Style {
        if self.document.marks.is_empty() {
            return Style::empty();
        }
        let of = |token: &Token| {
            self.document.marks_in(token.span).iter().fold(Style::empty(), |all, mark| all | mark.style)
        };
        phrase
            .iter()
            .filter(|token| token.is_content())
            .map(of)
            .reduce(|all, style| all & style)
            .unwrap_or_default()
    }

    /// A phrase for a message: as printed, in quotation marks, and cut if it is very long.
    pub(crate) fn quoted(&self, phrase: Phrase) -> String {
        let text = self.printed(phrase);
        let cut = text.floor_char_boundary(LONGEST_QUOTE);
        format!("\"{}{}\"", &text[..cut], if cut < text.len() { "…" } else { "" })
    }

    /// A warning that quotes a phrase after its message.
    pub(crate) fn warning(&self, code: &str, message: &str, phrase: Phrase) -> Warning {
        Warning::new(code, format!("{message}: {}", self.quoted(phrase)), self.cite(&[phrase]))
    }
}

/// The currency of a form that says "All amounts are in Australian dollars".
fn stated_currency(text: &str) -> Option<Currency> {
    const OPENINGS: [&str; 6] = ["mounts ", "alues ", "igures ", "MOUNTS ", "ALUES ", "urrency: "];
    // A long sheet is read in many steps, and says this above its rows if at all.
    let text = &text[..text.floor_char_boundary(1 << 18)];
    let after = OPENINGS
        .iter()
        // `contains` is several times faster than finding the place.
        .filter(|opening| text.contains(**opening))
        .flat_map(|opening| text.match_indices(opening))
        .map(|(at, opening)| &text[at + opening.len() - 2..]);
    after.into_iter().find_map(|rest| {
        let line = rest[..rest.floor_char_boundary(60)].split(['\n', '.', '|']).next()?;
        let says = line.starts_with(':')
            || line.split_whitespace().take(5).any(|word| word.eq_ignore_ascii_case("in"));
        // A bare "$" or "dollars" says no more than the amounts themselves.
        let named = money::currency_named(
            &line.replace(" $", " "),
            &money::Context { dollar: "XXX".parse().ok(), ..money::Context::default() },
        );
        named.filter(|currency| {
            says && currency.as_str() != "XXX" && !line.contains(|c: char| c.is_ascii_digit())
        })
    })
}
