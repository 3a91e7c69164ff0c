//! Whom each sentence of a third-person account is about.

use std::ops::Range;

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::names;
use crate::names::person::is_name_alone;
use crate::profile::keys::{Cue, List};

/// A person's name has at most this many words.
const LONGEST_NAME: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gender {
    He,
    She,
}

/// The gender that a word shows: a pronoun, a title or a word for a relative.
pub(super) fn gender(cx: &Context, word: &Token) -> Option<Gender> {
    [(Cue::Masculine, Gender::He), (Cue::Feminine, Gender::She)]
        .into_iter()
        .find(|it| cx.is_cue(it.0, word))
        .map(|it| it.1)
}

pub(super) fn is_pronoun(word: &Token) -> bool {
    word.is_any(&["he", "she", "his", "her", "him", "himself", "herself"])
}

#[derive(Debug)]
pub(super) struct Person<'a> {
    /// The fullest name that they are given, or else their office.
    pub(super) name: Phrase<'a>,
    pub(super) is_named: bool,
    pub(super) gender: Option<Gender>,
}

/// Where some words speak of a person by name or by office.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub(super) person: usize,
    pub(super) place: Range<usize>,
    /// Whether it is of their husband or wife, as "Mrs Quill" is after "Mr Quill".
    pub(super) is_spouse: bool,
}

/// The people of a document.
pub(super) struct People<'a, 'c> {
    cx: &'c Context<'a>,
    /// Every line of it.
    lines: &'c [Phrase<'a>],
    pub(super) all: Vec<Person<'a>>,
    /// Those who have been spoken of, the latest last.
    recent: Vec<usize>,
}

/// How many words a name has that starts with the first of them.
fn name_length(cx: &Context, words: Phrase) -> usize {
    let is_part = |at: &usize| {
        let word = &words[*at];
        let is_next_capital = words.get(at + 1).is_some_and(Token::is_capitalised);
        word.is_capitalised()
            && (*at == 0 || !word.apart || words.len() > 12)
            && !cx.is(List::Grammar, word)
            && !cx.is(List::Jobs, word)
            && !cx.is(List::Honorifics, word)
            || *at > 0
                && is_next_capital
                && (cx.is(List::NameLinks, word) && !cx.is(List::Grammar, word)
                    || word.is(".") && words[at - 1].text.len() == 1)
    };
    (0..words.len().min(LONGEST_NAME + 2)).take_while(is_part).count()
}

/// The name that some words open with after its titles, and where it ends.
fn titled<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Option<(Phrase<'a>, usize)> {
    let is_title = |it: &Token| it.is_capitalised() && cx.is(List::Honorifics, it);
    let start = words.iter().take_while(|it| is_title(it) || it.is(".")).count();
    let end = start + name_length(cx, &words[start..]);
    let is_body = words[start..end]
        .iter()
        .any(|it| cx.is(List::LegalForms, it) || cx.is(List::Bodies, it) && end - start > 2);
    (is_title(words.first()?) && end > start && !is_body).then(|| (&words[start..end], end))
}

fn has_all(name: Phrase, part: Phrase) -> bool {
    part.iter().filter(|it| it.text.len() > 1).all(|word| name.iter().any(|it| it.key == word.key))
}

impl<'a, 'c> People<'a, 'c> {
    pub(super) fn new(cx: &'c Context<'a>, lines: &'c [Phrase<'a>]) -> Self {
        People { cx, lines, all: Vec::new(), recent: Vec::new() }
    }

    /// Every run of words in the document that could be a full name, with what follows it.
    fn full_names(&self) -> impl Iterator<Item = (Phrase<'a>, Phrase<'a>)> + '_ {
        self.lines.iter().flat_map(move |&line| {
            let opens =
                move |at: &usize| *at == 0 || name_length(self.cx, &line[at - 1..]) == 0 || line[*at].apart;
            let each = (0..line.len())
                .filter(opens)
                .map(move |at| line[at..].split_at(name_length(self.cx, &line[at..])));
            each.filter(|it| it.0.size() > 1 && is_name_alone(self.cx, it.0))
        })
    }

    fn person(&mut self, name: Phrase<'a>, is_named: bool, gender: Option<Gender>) -> usize {
        let is_same = |it: &Person| {
            it.is_named == is_named
                && has_all(it.name, name)
                && it.gender.zip(gender).is_none_or(|(a, b)| a == b)
        };
        let at = self.all.iter().position(is_same).unwrap_or_else(|| {
            let fuller = self
                .full_names()
                .map(|it| it.0)
                .filter(|it| is_named && has_all(it, name) && it[0].text.len() > 1)
                .find(|it| it.size() > name.size());
            self.all.push(Person { name: fuller.unwrap_or(name), is_named, gender });
            self.all.len() - 1
        });
        self.all[at].gender = self.all[at].gender.or(gender);
        at
    }

    /// The person who is called by an office, as in "the Chair": the one whose name it is printed after.
    fn officer(&mut self, office: Phrase<'a>) -> usize {
        if let Some(&last) = self.recent.last().filter(|_| office.has("client")) {
            return last;
        }
        let is_theirs = |(_, rest): &(Phrase, Phrase)| {
            let post = rest.get(1..).unwrap_or_default().split(|it| !it.is_word()).next().unwrap_or_default();
            rest.first().is_some_and(|it| it.is_any(&[",", "("])) && has_all(post, office)
        };
        let mut holders = self.full_names().filter(is_theirs).map(|it| it.0);
        let labelled = || {
            let is_label = |line: &&Phrase<'a>| {
                line.iter()
                    .position(|it| it.is(":") || it.is_break())
                    .is_some_and(|at| self.cx.words[Cue::Interviewee].any(&line[..at]))
            };
            let line =
                self.lines.iter().find(is_label).filter(|_| self.cx.words[Cue::Interviewee].any(office))?;
            self.full_names().map(|it| it.0).find(|it| line.iter().any(|word| word.span == it[0].span))
        };
        let name = holders.next().or_else(labelled);
        drop(holders);
        self.person(name.unwrap_or(office), name.is_some(), None)
    }

    /// The mention that starts at a word of a sentence, if one does.
    fn mention(&mut self, words: Phrase<'a>, at: usize) -> Option<Mention> {
        let (cx, rest) = (self.cx, &words[at..]);
        if cx.words.holders.closes(words[..at].trimmed()) && at > 0 {
            return None;
        }
        if let Some((name, end)) = titled(cx, rest) {
            let own = gender(cx, &rest[0]);
            let is_married = |it: &Person| {
                name.size() == 1
                    && has_all(it.name, name)
                    && it.gender == Some(Gender::He)
                    && cx.is_cue(Cue::MarriedTitle, &rest[0])
            };
            let husband = self.all.iter().position(is_married);
            let person = husband.unwrap_or_else(|| self.person(name, true, own));
            return Some(Mention { person, place: at..at + end, is_spouse: husband.is_some() });
        }
        let speaks = |end: usize| {
            let next = cx.unbracketed(&rest[end..]);
            [Cue::Reports, Cue::Affirms].iter().any(|&cue| cx.words[cue].at(next, 0).is_some())
        };
        if let Some(hit) = cx.words[Cue::ByOffice]
            .at(rest, 0)
            .filter(|it| at == 0 || words[at - 1].is(",") || speaks(it.end))
        {
            let is_subject = rest.get(hit.end).is_some_and(|it| !it.is_capitalised() && !it.is("of"));
            return is_subject.then(|| Mention {
                person: self.officer(&rest[1..hit.end]),
                place: at..at + hit.end,
                is_spouse: false,
            });
        }
        let name = &rest[..name_length(cx, rest)];
        let is_known = self.all.iter().any(|it| it.is_named && has_all(it.name, name));
        let is_opening = at == 0 || words[at - 1].is_any(&[",", ":"]);
        let is_new = is_name_alone(cx, name)
            && name[0].text.len() > 1
            && !words.is_capitals()
            && (speaks(name.len())
                || rest.get(name.len()).is_some_and(|it| it.is_any(&["(", ","]) || it.text.ends_with("ed"))
                    && at == 0);
        let is_in_body = names::has_legal_form(cx, &rest[..rest.len().min(name.len() + 1)])
            || name.iter().any(|it| cx.is(List::Bodies, it));
        let is_first_name = matches!(name, [only] if !cx.is_everyday(only) && speaks(1) && self.full_names().any(|it| it.0[0].key == only.key));
        (!name.is_empty() && is_opening && !is_in_body && (is_known || is_new || is_first_name)).then(|| {
            Mention { person: self.person(name, true, None), place: at..at + name.len(), is_spouse: false }
        })
    }

    /// The mentions in a sentence, and whom it is about: the first person that it speaks of.
    pub(super) fn read(&mut self, words: Phrase<'a>) -> (Vec<Mention>, Option<usize>) {
        let (mut mentions, mut subject, mut at) = (Vec::new(), None, 0);
        while at < words.len() {
            let meant = match self.mention(words, at) {
                Some(mention) => {
                    at = mention.place.end;
                    mentions.push(mention.clone());
                    Some(mention.person)
                }
                None => {
                    at += 1;
                    is_pronoun(&words[at - 1])
                        .then(|| self.antecedent(gender(self.cx, &words[at - 1]), subject))
                        .flatten()
                }
            };
            self.recent.extend(meant);
            subject = subject.or(meant);
        }
        (mentions, subject)
    }

    /// The person whom a pronoun stands for. After "his wife", a "she" is no one of these.
    fn antecedent(&mut self, gender: Option<Gender>, subject: Option<usize>) -> Option<usize> {
        let fits = |at: &usize| self.all[*at].gender.is_none_or(|it| Some(it) == gender);
        let near = || subject.into_iter().chain(self.recent.iter().rev().take(4).copied());
        let found = near()
            .find(|it| self.all[*it].gender == gender)
            .or_else(|| near().find(|it| fits(it) && self.all[*it].is_named))
            .or_else(|| near().find(fits));
        // A note may name the person only in its heading.
        let found = found.or_else(|| {
            let name = self.recent.is_empty().then(|| self.headed()).flatten()?;
            Some(self.person(name, true, gender))
        });
        found.inspect(|&it| self.all[it].gender = gender).or(self.recent.last().copied())
    }

    fn headed(&self) -> Option<Phrase<'a>> {
        let is_by_other = |line: &&Phrase<'a>| self.cx.words[Cue::Recorder].opening(line).is_some();
        let own = |name: &Phrase<'a>| {
            self.lines
                .iter()
                .take(8)
                .filter(|it| !is_by_other(it))
                .any(|line| line.iter().any(|it| it.span == name[0].span))
        };
        self.full_names().map(|it| it.0).find(own)
    }
}
