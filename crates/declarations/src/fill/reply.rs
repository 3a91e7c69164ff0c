//! A letter or an e-mail that answers a known form's questions without its printed text.

use affiant_document::{Kind, marker};
use affiant_layout::{Key, Layout, Phrase, PhraseExt, Token};

use super::answers::{Chosen, Entered, Return};
use super::particulars::labelled;
use crate::about::Rank;
use crate::context::Context;
use crate::form::labels;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::phrase::kinds::could_declare;
use crate::phrase::nil::denies_for_self;
use crate::phrase::sentence::sentences;
use crate::profile::form::{Form, Means, Slot};
use crate::profile::keys::{Column, Cue, Field, List};

struct Reply<'a, 'c> {
    cx: &'c Context<'a>,
    form: &'c Form,
    headings: Vec<Phrase<'a>>,
    filled: Return<'a>,
    /// How many lines open with a question's own words.
    headed: usize,
}

/// A word's key, whether it is singular or plural.
fn stem(word: &Token) -> Key {
    word.text
        .trim_end_matches(['s', 'S'])
        .bytes()
        .fold(0, |key: Key, byte| key.wrapping_mul(131).wrapping_add(u64::from(byte.to_ascii_lowercase())))
}

impl<'a> Reply<'a, '_> {
    fn enter(&mut self, question: usize, words: Phrase<'a>) {
        let slot = Slot { holds: Column::Answer, holder: None };
        self.filled.answers[question].entered.push(Entered { words, slot, label: &[], record: (0, 0) });
    }

    /// The question that a line opens with, by its number or its first words, and how many tokens that takes.
    fn heading(&mut self, words: Phrase<'a>) -> Option<(usize, usize)> {
        let number = marker(&self.cx.printed(words));
        let start = number.as_ref().map_or(0, |it| {
            words.iter().take_while(|word| word.span.start < words[0].span.start + it.length).count()
        });
        let text = &words[start..];
        let end = text.iter().take(14).position(|it| it.is_any(&["-", ":", "?"])).unwrap_or(text.len());
        let is_named = |at: usize| {
            let mut own =
                text[..end].iter().filter(|it| it.is_content() && !self.cx.is(List::Grammar, it)).peekable();
            own.peek().is_some() && own.all(|word| self.headings[at].iter().any(|it| stem(it) == stem(word)))
        };
        let numbered = number.and_then(|number| {
            let own =
                |at: usize| self.form.questions[at].number.clone().unwrap_or_else(|| (at + 1).to_string());
            (0..self.headings.len()).find(|&at| own(at) == number.number)
        });
        let named = numbered.filter(|&it| is_named(it)).or_else(|| {
            let mut all = (0..self.headings.len())
                .filter(|&it| is_named(it) && labels::names_a_kind(self.cx, &text[..end]));
            all.next().filter(|_| all.next().is_none())
        });
        self.headed += usize::from(named.is_some());
        named.map(|it| (it, (start + end + 1).min(words.len()))).or(numbered.map(|it| (it, start)))
    }

    /// The questions that a sentence speaks of.
    fn topics(&self, words: Phrase<'a>) -> Vec<usize> {
        let cx = self.cx;
        let kinds: Vec<Key> = (0..words.len())
            .filter(|&at| labels::names_a_kind(cx, &words[at..=at]))
            .map(|at| stem(&words[at]))
            .collect();
        let only = |kind: &Key| {
            let mut all =
                (0..self.headings.len()).filter(|&at| self.headings[at].iter().any(|it| stem(it) == *kind));
            all.next().filter(|_| all.next().is_none())
        };
        let mut topics: Vec<usize> = kinds.iter().filter_map(only).collect();
        topics.dedup();
        topics
    }

    fn sentence(&mut self, words: Phrase<'a>) {
        let cx = self.cx;
        // "For the gifts log: no gifts" speaks of what follows the colon.
        let colon =
            words.iter().position(|it| it.is(":")).filter(|&at| !self.topics(&words[at..]).is_empty());
        let words = colon.map_or(words, |at| &words[at + 1..]);
        let (named, topics) = (collapse(cx, words), self.topics(collapse(cx, words)));
        let has_name = named.iter().filter_map(Token::name_words).any(|it| names::is_strong(cx, it));
        let denies = labels::is_denial(cx, named) && !has_name && !cx.words[Cue::OtherNegation].any(named);
        let is_whole =
            denies && !labels::names_a_kind(cx, named) && (denies_for_self(cx, named) || named.size() <= 6);
        match topics[..] {
            _ if is_whole && !cx.words[Cue::Hearsay].any(named) => {
                let chosen = Chosen { means: Means::Nil, words, holder: None, doubt: None };
                self.filled.answers.iter_mut().for_each(|it| it.covered = Some(chosen));
            }
            [_, ..] if denies => topics.into_iter().for_each(|it| self.enter(it, words)),
            [only] if has_name || cx.words[Cue::Affirms].any(named) => self.enter(only, words),
            _ if has_name && self.headings.len() == 1 => self.enter(0, words),
            _ => self.filled.unplaced.push(words),
        }
    }
}

/// A document as a reply to a form, with how many of its questions it names, if it reads as one.
pub(crate) fn read<'a>(cx: &Context<'a>, layout: &Layout<'a>, form: &Form) -> Option<(usize, Return<'a>)> {
    let tokens = |text: &str| cx.words_of(text);
    let headings = form.questions.iter().map(|it| tokens(&it.heading)).collect();
    let mut reply = Reply { cx, form, headings, filled: Return::new(form), headed: 0 };
    let (mut open, mut is_letter, mut is_signed) = (None, false, false);
    let lines = layout
        .lines
        .iter()
        .filter(|it| it.kind != Kind::Quote)
        .take_while(|it| !cx.words[Cue::Quoted].any(it.words));
    for line in lines {
        let words = line.words;
        if line.cell.is_some() || words.iter().any(Token::is_tick) {
            return None;
        }
        if let Some((question, length)) = (!is_signed).then(|| reply.heading(words)).flatten() {
            reply.filled.answers[question].heading = Some(&words[..length]);
            reply.enter(question, &words[length..]);
            open = Some(question);
        } else if cx.words[Cue::Greeting].opening(words).is_some() && words.size() <= 6 {
            is_letter = true;
        } else if cx.words[Cue::SignOff].whole(words).is_some() {
            (is_signed, is_letter) = (true, true);
        } else if is_name_alone(cx, words.trimmed()) && (open.is_none() || is_signed) {
            reply.filled.particulars.add(Field::Signature, Rank::Implied, words);
            is_signed |= is_letter;
        } else if labelled(cx, words, &mut reply.filled.particulars) {
            is_letter |= reply.filled.particulars.has(Field::Sender);
        } else if let Some(question) = open.filter(|&it| {
            !is_signed
                && (!line.after_gap || reply.filled.answers[it].entered.iter().all(|it| it.words.is_blank()))
        }) {
            reply.enter(question, words);
        } else if is_signed && !words.iter().any(|it| it.is_any(&["i", "my"])) {
            reply.filled.particulars.add(Field::Date, Rank::Implied, words);
        } else {
            reply.filled.particulars.add_mentions(cx, words);
            sentences(cx, words).into_iter().for_each(|it| reply.sentence(it));
            open = None;
        }
    }
    let answered = reply.filled.answers.iter().filter(|it| !it.entered.is_empty()).count();
    let is_covered = reply.filled.answers.iter().any(|it| it.covered.is_some());
    let is_lost = reply.filled.unplaced.iter().any(|it| could_declare(cx, it));
    let fits = reply.headed >= 2 && reply.headed * 2 >= form.questions.len()
        || is_letter && (answered > 0 || is_covered) && !is_lost;
    fits.then_some((reply.headed + answered, reply.filled))
}
