//! The types of interest that some words name, and whether they could be declaring one.

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::profile::keys::{Cue, List};
use crate::record::InterestType;
use crate::record::InterestType::*;
use crate::wording::{Listed, Wording};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Typed<'a> {
    pub(crate) interest_type: InterestType,
    /// Whether the words name the type, and do not only point to it.
    pub(crate) strong: bool,
    pub(crate) words: Phrase<'a>,
}

fn is_work(interest_type: InterestType) -> bool {
    matches!(interest_type, Consultancy | OutsideEmployment | PartnershipInterest)
}

/// Where two words describe one interest, as in "employed as a consultant", the type that comes first here.
const PRECEDENCE: [InterestType; 9] = [
    Trusteeship,
    OfficerRole,
    PartnershipInterest,
    Consultancy,
    Directorship,
    OutsideEmployment,
    FundHolding,
    DebtSecurity,
    EquitySecurity,
];

fn rank(interest_type: InterestType) -> usize {
    PRECEDENCE.iter().position(|&it| it == interest_type).unwrap_or(0)
}

/// One type for each interest that the words describe: "director and secretary" is two.
pub(crate) fn types<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Vec<Typed<'a>> {
    let holders: Vec<_> = cx.words.holders.find(words).collect();
    let hits: Vec<_> = cx
        .words
        .types
        .find(words)
        .filter(|hit| {
            let (before, next) = (&words[..hit.start], words.get(hit.end));
            let is_holder = holders.iter().any(|it| {
                it.start < hit.end && hit.start < it.end && hit.end - hit.start <= it.end - it.start
            });
            let is_denied = before.iter().rev().take(2).any(|word| word.is_any(&["no", "not"]));
            // "a fund manager" and "a consultancy firm" say what someone or something else is.
            let describes = next.is_some_and(|next| {
                next.is_in(Wording::DescribedBody)
                    && before.iter().rev().take(3).any(|word| word.is_any(&["a", "an"]))
                    || hit.value.interest_type.is_security()
                        && cx.is(List::Jobs, next)
                        && cx.words.types.at(words, hit.end).is_none()
            });
            let is_own_name = words[hit.start].is("own")
                && before.last().is_some_and(|word| word.is_any(&["my", "his", "her", "their", "our"]));
            !(is_holder || is_denied || describes || is_own_name)
        })
        .collect();
    let any_strong = hits.iter().any(|hit| hit.value.strong);
    let mut found: Vec<Typed> = Vec::new();
    let mut last_end = 0;
    for hit in hits.iter().filter(|hit| {
        hit.value.strong
            || !any_strong
            || matches!(hit.value.interest_type, EquitySecurity)
                && words[hit.start..hit.end].iter().any(|word| word.percent().is_some() || word.is("stake"))
    }) {
        let this = Typed {
            interest_type: hit.value.interest_type,
            strong: hit.value.strong,
            words: &words[hit.start..hit.end],
        };
        let gap = &words[last_end.min(hit.start)..hit.start];
        last_end = hit.end;
        let Some(last) = found.last_mut() else {
            found.push(this);
            continue;
        };
        let (one, other) = (last.interest_type, this.interest_type);
        let has_and =
            gap.iter().any(|word| word.is_any(&["and", "&", "+", "plus", "also", "well", "where", "which"]));
        let has_pause = gap.iter().any(|word| word.is_any(&[",", "/", ";"]) || word.is_break());
        let is_second = match () {
            () if !any_strong || (is_work(one) && is_work(other)) => false,
            () if [one, other].contains(&PartnershipInterest) && [one, other].contains(&EquitySecurity) => {
                false
            }
            () if one.is_security() && other.is_security()
                || [one, other].contains(&OutsideEmployment)
                || !(this.strong && last.strong) =>
            {
                has_and
            }
            () => has_and || has_pause,
        };
        if is_second {
            if !found.iter().any(|it| it.interest_type == other) {
                found.push(this);
            }
        } else if (this.strong && !last.strong)
            || gap.size() == 0
                && !has_pause
                && !gap.has("(")
                && other.is_security()
                && !one.is_security()
                && one != PartnershipInterest
            || (one == OutsideEmployment && other == Directorship && !gap.has("as"))
            || rank(other) < rank(one)
                && !(one == OutsideEmployment && other == Directorship)
                && (any_strong
                    || (one == OutsideEmployment || one.is_security())
                        && gap.iter().all(|word| word.name_words().is_none())
                    || gap.has("as"))
                && !(one.is_security() && last.strong && gap.size() > 2)
        {
            *last = this;
        }
    }
    found
}

/// The type that a name itself shows, as "Tarn Income Fund" does.
pub(crate) fn of_name<'a>(cx: &Context<'a>, name: Phrase<'a>) -> Option<Typed<'a>> {
    let plain = cx.unbracketed(name);
    let is_fund = plain.iter().rev().take(2).any(|word| cx.is(List::Funds, word))
        && !names::has_legal_form(cx, plain)
        || plain.has("etf")
        || plain.windows(2).any(|pair| pair[0].is("unit") && pair[1].is("trust"));
    is_fund.then_some(Typed { interest_type: FundHolding, strong: false, words: name })
}

/// Whether words that stand under no question could be declaring an interest.
pub(crate) fn could_declare<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let named = collapse(cx, words);
    let has_name = named.iter().filter_map(Token::name_words).any(|it| names::is_strong(cx, it));
    let has_kind = cx.words.types.find(named).any(|hit| hit.value.strong) || cx.words.subjects.any(named);
    let is_own = named.iter().any(|it| it.is_any(&["i", "my", "we"])) && cx.words[Cue::Affirms].any(named);
    !cx.words[Cue::Boilerplate].any(named)
        && (has_name && is_own
            || has_kind && is_own && !cx.words[Cue::Negation].any(named)
            || has_name && has_kind && named.iter().any(|it| cx.is(List::Grammar, it)))
}
