//! The rules' claims beside what a model has made of them so far.

use affiant_core::Warning;
use affiant_grounding::Mode;
use affiant_layout::{Phrase, Token};

use crate::claim::{Claim, Reading, Says};
use crate::confidence::is_low;
use crate::context::Context;
use crate::reader::filled::Filled;
use crate::record::{Declaration, Row};
use crate::settle::{drop_printed_nils, placement};

/// A warning repeats this many bytes of what the model said.
const LONGEST_ECHO: usize = 160;

/// Why a row is not taken.
pub(super) type Rejection = &'static str;

/// A quote, as the words of an answer that it covers.
pub(super) struct Place<'a> {
    pub(super) part: usize,
    pub(super) words: Phrase<'a>,
}

pub(super) struct Grounder<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) form: &'c Filled<'a, 'c>,
    pub(super) by_rules: &'c Declaration,
    pub(super) mode: Mode,
    /// The rules' own claims, of which those that the model confirms are kept.
    pub(super) reading: Reading<'a>,
    /// Every line and row that could be an answer, with its part.
    pub(super) answers: Vec<(usize, Phrase<'a>)>,
    /// For each of the rules' claims, what the model's row made of it.
    pub(super) confirmed: Vec<Option<Claim<'a>>>,
    /// What only the model made out, each with the words that it quoted.
    pub(super) added: Vec<(Claim<'a>, Phrase<'a>)>,
    /// A nil among the rules' claims, and a section for which the model gave it.
    pub(super) nils: Vec<(usize, usize)>,
}

fn leaves<'p, 'a>(words: &'p [Token<'a>]) -> impl Iterator<Item = &'p Token<'a>> + Clone {
    words.iter().flat_map(|word| word.name_words().unwrap_or(std::slice::from_ref(word)))
}

/// Whether two phrases share a word or a tick box.
pub(super) fn overlap(one: &[Token], other: &[Token]) -> bool {
    let is_telling = |word: &&Token| word.is_content() || word.is_tick();
    leaves(one).filter(is_telling).any(|word| leaves(other).any(|it| it.span.overlaps(word.span)))
}

/// The model's own words, for a warning.
pub(super) fn echo(text: &str) -> String {
    let text = affiant_core::name::fold_spaces(text);
    let cut = text.floor_char_boundary(LONGEST_ECHO);
    format!("\"{}{}\"", &text[..cut], if cut < text.len() { "…" } else { "" })
}

pub(super) fn rules_gave(
    form: &Filled,
    by_rules: &Declaration,
    section: usize,
    test: impl Fn(&Row) -> bool,
) -> bool {
    by_rules
        .rows()
        .iter()
        .any(|row| row.section() == form.outline.section_name(form.cx, section) && test(row))
}

/// Whether the rules left a claim's words unread, in a row that says so.
pub(super) fn is_unparsed(form: &Filled, claim: &Claim, by_rules: &Declaration) -> bool {
    matches!(claim.says, Says::Unread { .. })
        && claim
            .sections
            .iter()
            .any(|&section| rules_gave(form, by_rules, section, |row| row.reason() == Some("unparsed")))
}

/// Whether a hybrid reading asks about a claim.
pub(super) fn is_doubtful(form: &Filled, claim: &Claim, by_rules: &Declaration) -> bool {
    let home = claim.item().and_then(|item| placement::section_for(form.cx, item, &claim.sections));
    let is_open = matches!(claim.says, Says::Item(_) | Says::Unread { .. } | Says::Unconfirmed);
    is_open
        && claim
            .sections
            .iter()
            .copied()
            .chain(home)
            .any(|section| rules_gave(form, by_rules, section, is_low))
}

impl<'a, 'c> Grounder<'a, 'c> {
    pub(super) fn new(
        form: &'c Filled<'a, 'c>,
        mut reading: Reading<'a>,
        by_rules: &'c Declaration,
        mode: Mode,
    ) -> Self {
        let cx = form.cx;
        if !cx.rules.moves_items() && cx.rules.form.is_none() {
            drop_printed_nils(&mut reading.claims);
        }
        let parts = form.outline.parts.iter().enumerate();
        let answering = parts.filter(|(_, part)| {
            !part.foreign && (part.heading.is_some() || cx.rules.moves_items() || cx.rules.form.is_some())
        });
        let answers = answering
            .flat_map(|(at, part)| part.entries.iter().map(move |entry| (at, entry.words(cx))))
            .collect();
        let confirmed = vec![None; reading.claims.len()];
        Self { cx, form, by_rules, mode, reading, answers, confirmed, added: Vec::new(), nils: Vec::new() }
    }

    /// The rules' claims that a quote touches, by their positions.
    pub(super) fn touched<'s>(
        &'s self,
        place: &'s Place<'a>,
    ) -> impl Iterator<Item = (usize, &'s Claim<'a>)> + Clone {
        self.reading
            .claims
            .iter()
            .enumerate()
            .filter(|(_, claim)| claim.part == place.part && overlap(claim.words, place.words))
    }

    pub(super) fn is_set_aside(&self, words: Phrase<'a>) -> bool {
        self.reading.set_aside.iter().any(|aside| overlap(aside, words))
    }

    pub(super) fn warn(&mut self, code: &str, message: String, words: Phrase<'a>) {
        self.reading.warnings.push(Warning::new(code, message, self.cx.cite(&[words])));
    }
}
