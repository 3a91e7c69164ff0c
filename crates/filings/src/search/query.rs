//! The words of a question that are worth searching for.

use super::lexical::terms;
use crate::catalogue::Catalogue;
use crate::question::english::{Cue, ENGLISH};
use crate::question::token::{Token, TokenKind};

/// Words by which one asks, and that no answer need hold.
const OF_ASKING: &str = "what how why who whom when whether describe explain summarize summarise summary discuss outline tell give \
                         provide list identify mention cite flag note highlight management filing main key principal major biggest kind \
                         sort type some or not no than more most very really currently he she am writing preparing covering briefly \
                         sentence few overview walk view saying talk regarding concerning related relate itself face facing happened \
                         going think latest recent anything";

#[derive(Debug, Clone, Default)]
pub(crate) struct Query {
    /// For the models: the question with its company as "the company", since filings say "we".
    pub(crate) text: String,
    /// Each term of the index, with the question's word for it.
    pub(crate) terms: Vec<(String, String)>,
    /// The terms that a filing may use in their place.
    pub(crate) others: Vec<String>,
}

impl Query {
    /// Every word as it is, which is the baseline.
    pub(crate) fn plain(question: &str) -> Self {
        Self {
            text: question.to_owned(),
            terms: terms(question).into_iter().map(|(term, word)| (term, word.to_owned())).collect(),
            others: Vec::new(),
        }
    }

    pub(crate) fn new(tokens: &[Token], catalogue: &Catalogue) -> Self {
        let mut query = Self::default();
        for token in tokens {
            let is_asking =
                |it: &String| OF_ASKING.split_whitespace().any(|word| crate::words::stem(word) == *it);
            let is_searched = match token.kind {
                TokenKind::Word => token.is_content() && !is_asking(&token.stems[0]),
                TokenKind::Label | TokenKind::Measure(_) => true,
                TokenKind::Cue(
                    Cue::Narrative
                    | Cue::Growth
                    | Cue::Change
                    | Cue::Margin
                    | Cue::Mix
                    | Cue::Expected
                    | Cue::Quantity
                    | Cue::Noise,
                ) => true,
                _ => false,
            };
            let own = terms(&token.text).into_iter().filter(|(_, word)| {
                let stem = crate::words::stem(word);
                let is_telling = matches!(token.kind, TokenKind::Measure(_)) || !ENGLISH.is_filler(&stem);
                is_searched
                    && is_telling
                    && word.len() > 1
                    && word.contains(char::is_alphabetic)
                    && !is_asking(&stem)
            });
            for (term, word) in own {
                query
                    .terms
                    .extend(query.terms.iter().all(|it| it.0 != term).then(|| (term, word.to_owned())));
            }
            let other = match token.kind {
                TokenKind::Measure(at) => catalogue.measures[at].name.clone(),
                TokenKind::Year(year) => year.to_string(),
                _ if is_searched => {
                    token.stems.iter().flat_map(|it| ENGLISH.related(it)).collect::<Vec<_>>().join(" ")
                }
                _ => String::new(),
            };
            query
                .others
                .extend(terms(&other).into_iter().map(|it| it.0).filter(|it| !crate::words::is_joiner(it)));
            query.text += &match token.kind {
                TokenKind::Company(_) => " the company".to_owned(),
                TokenKind::Year(year) => format!(" {year}"),
                _ => format!(" {}", token.text),
            };
        }
        query
    }

    pub(crate) fn all_terms(&self) -> Vec<String> {
        let mut all: Vec<String> =
            self.terms.iter().map(|it| it.0.clone()).chain(self.others.iter().cloned()).collect();
        all.sort();
        all.dedup();
        all
    }

    /// The question's words that a text holds.
    pub(crate) fn held_by(&self, text: &str) -> Vec<String> {
        let own = terms(text);
        let holds = |term: &String| own.iter().any(|it| it.0 == *term);
        let is_related =
            |word: &str| ENGLISH.related(&crate::words::stem(word)).flat_map(terms).any(|it| holds(&it.0));
        self.terms
            .iter()
            .filter(|(term, word)| holds(term) || is_related(word))
            .map(|it| it.1.clone())
            .collect()
    }
}
