//! The words and phrases by which a question says what to do.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::pattern::Phrases;
use crate::words;

/// Of two with phrases of the same length, the earlier is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cue {
    HowMany,
    Quantity,
    Narrative,
    Ask,
    Plus,
    Minus,
    Times,
    Divided,
    ShareOf,
    PercentOf,
    RatioOf,
    SumOf,
    Is,
    Aside,
    Exclude,
    Growth,
    Change,
    Cagr,
    Average,
    Cumulative,
    Ending,
    Prior,
    Latest,
    Margin,
    Mix,
    Points,
    Percent,
    Ratio,
    Dollars,
    Reported,
    Expected,
    Quarter,
    IncomeStatement,
    BalanceSheet,
    CashFlowStatement,
    Noise,
}

#[derive(Deserialize)]
struct File {
    filler: String,
    loose: String,
    telling: String,
    distinct: String,
    alike: Vec<String>,
    related: BTreeMap<String, String>,
    short: BTreeMap<String, String>,
    cue: BTreeMap<Cue, Phrases<true>>,
}

pub(crate) struct English {
    filler: FxHashSet<String>,
    loose: FxHashSet<String>,
    telling: FxHashSet<String>,
    distinct: FxHashSet<String>,
    alike: Vec<Vec<String>>,
    related: BTreeMap<String, String>,
    short: BTreeMap<String, String>,
    cues: BTreeMap<Cue, Phrases<true>>,
}

pub(crate) static ENGLISH: LazyLock<English> = LazyLock::new(|| {
    let file: File =
        toml::from_str(include_str!("../../data/questions.toml")).expect("the vocabulary is valid");
    English {
        filler: words::all(&file.filler).into_iter().collect(),
        loose: words::all(&file.loose).into_iter().collect(),
        telling: words::all(&file.telling).into_iter().collect(),
        distinct: words::all(&file.distinct).into_iter().collect(),
        alike: file.alike.iter().map(|line| words::all(line)).collect(),
        related: file
            .related
            .iter()
            .flat_map(|(own, others)| words::all(own).into_iter().map(|it| (it, others.clone())))
            .collect(),
        short: file.short,
        cues: file.cue,
    }
});

impl English {
    pub(crate) fn is_filler(&self, word: &str) -> bool {
        words::is_joiner(word) || self.filler.contains(word)
    }

    /// A question with its shorthand written out.
    pub(super) fn in_full(&self, text: &str) -> String {
        let word = |word: &str| {
            let bare = word.trim_matches([',', '?', '(', ')', ':']);
            let short =
                [bare, bare.trim_end_matches('.')].into_iter().find_map(|it| self.short.get_key_value(it));
            short.map_or(word.to_owned(), |(short, long)| word.replace(short, long))
        };
        text.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_loose(&self, word: &str) -> bool {
        self.loose.contains(word)
            || word.len() > 4
                && (word.ends_with("ed") || word.ends_with("ly"))
                && !self.telling.contains(word)
    }

    pub(crate) fn is_distinct(&self, word: &str) -> bool {
        self.distinct.contains(word)
    }

    /// Whether a text has a word, or one that is used for the same thing.
    pub(crate) fn holds(&self, text: &[String], word: &String) -> bool {
        text.contains(word)
            || self.alike.iter().any(|group| group.contains(word) && group.iter().any(|it| text.contains(it)))
    }

    /// The words that a filing may use for what a question calls this.
    pub(crate) fn related(&self, word: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.related.get(word).into_iter().map(String::as_str)
    }

    /// The longest cue that some words start with, and its length.
    pub(super) fn cue(&self, words: &[String]) -> Option<(Cue, usize)> {
        self.cues
            .iter()
            .map(|(&cue, phrases)| (cue, phrases.opening(words)))
            .filter(|it| it.1 > 0)
            .rev()
            .max_by_key(|it| it.1)
    }
}
