//! The words that the reader knows: the built-in vocabulary, with a profile's additions.

use std::collections::BTreeMap;
use std::ops::Index;

use affiant_layout::{Patterns, Token, WordSet};
use toml::Spanned;

use super::file::{Mistake, WordsFile};
use super::keys::{Column, Cue, Field, List};
use crate::record::{Holder, InterestType};

/// What a word says of an interest's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TypeWord {
    pub(crate) interest_type: InterestType,
    /// Whether it names the type, as "director" does, or only points to it, as "board" does.
    pub(crate) strong: bool,
}

/// What a word says of an interest's holder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum HolderWord {
    Is(Holder),
    /// A son or daughter, whose age decides.
    Child,
}

#[derive(Debug, Clone)]
pub(crate) struct Vocabulary {
    cues: Vec<Patterns>,
    lists: Vec<WordSet>,
    /// Every word of every pattern: plain English, and so no name when it opens a sentence.
    pub(crate) used: WordSet,
    pub(crate) types: Patterns<TypeWord>,
    pub(crate) holders: Patterns<HolderWord>,
    pub(crate) columns: Patterns<Column>,
    /// Labels of the form's own fields.
    pub(crate) labels: Patterns<Field>,
    /// Words that show what a longer label is for.
    pub(crate) label_words: Patterns<Field>,
    /// What a question is about.
    pub(crate) subjects: Patterns<InterestType>,
    /// Sentences that hold one of those fields.
    pub(crate) phrases: Patterns<Field>,
}

pub(super) fn add_all<T: Copy>(
    patterns: &mut Patterns<T>,
    written: &[Spanned<String>],
    value: T,
) -> Result<(), Mistake> {
    written.iter().try_for_each(|pattern| {
        patterns.add(pattern.get_ref(), value).map_err(|message| Mistake::at(pattern, message))
    })
}

pub(super) fn add_each<K: Copy, T: Copy>(
    patterns: &mut Patterns<T>,
    written: &BTreeMap<K, Vec<Spanned<String>>>,
    value: impl Fn(K) -> T,
) -> Result<(), Mistake> {
    written.iter().try_for_each(|(&name, list)| add_all(patterns, list, value(name)))
}

impl Vocabulary {
    pub(super) fn empty() -> Self {
        Self {
            cues: vec![Patterns::default(); Cue::NameMark as usize + 1],
            lists: vec![WordSet::default(); List::Honorifics as usize + 1],
            used: WordSet::default(),
            types: Patterns::default(),
            holders: Patterns::default(),
            columns: Patterns::default(),
            labels: Patterns::default(),
            label_words: Patterns::default(),
            subjects: Patterns::default(),
            phrases: Patterns::default(),
        }
    }

    pub(super) fn extend(&mut self, file: &WordsFile) -> Result<(), Mistake> {
        for (&cue, patterns) in &file.words {
            add_all(&mut self.cues[cue as usize], patterns, ())?;
        }
        for (&list, words) in &file.lists {
            self.lists[list as usize].add(words);
        }
        add_each(&mut self.types, &file.type_hints, |interest_type| TypeWord {
            interest_type,
            strong: false,
        })?;
        add_each(&mut self.types, &file.types, |interest_type| TypeWord { interest_type, strong: true })?;
        add_all(&mut self.holders, &file.children, HolderWord::Child)?;
        add_each(&mut self.holders, &file.holders, HolderWord::Is)?;
        add_each(&mut self.columns, &file.columns, |column| column)?;
        add_each(&mut self.labels, &file.labels, |field| field)?;
        add_each(&mut self.label_words, &file.label_words, |field| field)?;
        add_each(&mut self.subjects, &file.subjects, |subject| subject)?;
        add_each(&mut self.phrases, &file.phrases, |field| field)
    }

    /// Adds the words of names that every reader shares.
    pub(super) fn add_names(&mut self) {
        affiant_core::name::legal_forms().for_each(|it| self.lists[List::LegalForms as usize].add(it));
        affiant_core::person::titles().for_each(|it| self.lists[List::Honorifics as usize].add(it));
    }

    /// Notes the words so far as plain English.
    pub(super) fn note_used(&mut self) {
        let cues = self.cues.iter().flat_map(Patterns::words);
        self.used
            .extend(cues.chain(self.columns.words()).chain(self.labels.words()).chain(self.types.words()));
    }

    pub(crate) fn lists(&self, list: List, token: &Token) -> bool {
        self.lists[list as usize].has(token)
    }
}

impl Index<Cue> for Vocabulary {
    type Output = Patterns;

    fn index(&self, cue: Cue) -> &Patterns {
        &self.cues[cue as usize]
    }
}
