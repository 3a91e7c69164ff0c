//! Whose interest some words say it is.

use affiant_layout::{Hit, Phrase, PhraseExt};

use crate::context::Context;
use crate::profile::keys::Cue;
use crate::profile::vocabulary::HolderWord;
use crate::record::Holder;
use crate::wording::{Listed, Wording};

#[derive(Debug, Clone)]
pub(crate) struct Held<'a> {
    pub(crate) holder: Holder,
    pub(crate) words: Phrase<'a>,
    pub(crate) doubt: Option<&'static str>,
}

const ADULT_AT: u32 = 18;

/// A child's age, as in "aged 12", "(12)" or "12-year-old".
fn age(words: Phrase) -> Option<u32> {
    (0..words.len()).find_map(|at| {
        let (before, after) = (at.checked_sub(1).map(|it| &words[it]), words.get(at + 1));
        let is_said = before.is_some_and(|word| word.is_in(Wording::BeforeAge))
            || after.is_some_and(|word| word.is_in(Wording::AfterAge))
                && (words.has("old") || words.has("yo") || before.is_some_and(|it| it.is("(")));
        let is_set_off = before.is_some_and(|word| word.is_any(&["(", ",", "is"]))
            && after.is_none_or(|word| word.is_any(&[")", ",", "and"]));
        let spelled = || {
            affiant_core::word_value(words[at].text)
                .filter(|&age| age < 18 && is_said && !words[at].glued)
                .map(|it| it as u32)
        };
        words[at].text.parse().ok().filter(|&age| age < 80 && (is_said || is_set_off)).or_else(spelled)
    })
}

/// The holder that a word means. `around` is where a child's age may be said.
pub(crate) fn from_word<'a>(
    cx: &Context<'a>,
    word: HolderWord,
    words: Phrase<'a>,
    around: Phrase<'a>,
) -> Held<'a> {
    let (holder, doubt) = match word {
        HolderWord::Is(holder) => (holder, None),
        HolderWord::Child
            if cx.words[Cue::Adult].find(around).any(|hit| {
                !around[hit.start].is("independent")
                    || around[hit.end..].iter().take(2).all(|next| {
                        cx.words.types.at(std::slice::from_ref(next), 0).is_none() && !next.is("non")
                    })
            }) =>
        {
            (Holder::AdultChild, None)
        }
        HolderWord::Child if cx.words[Cue::Dependent].any(around) => (Holder::DependentChild, None),
        HolderWord::Child => match age(around) {
            Some(age) if age < ADULT_AT => (Holder::DependentChild, None),
            Some(_) => (Holder::AdultChild, None),
            None => {
                (Holder::OtherFamily, Some("the form does not say whether this child is dependent or adult"))
            }
        },
    };
    Held { holder, words, doubt }
}

/// The first relative whom the words name as a holder.
pub(crate) fn relative_in(cx: &Context, words: Phrase) -> Option<Hit<HolderWord>> {
    let mut hits: Vec<_> = cx
        .words
        .holders
        .find(words)
        .filter(|hit| !matches!(hit.value, HolderWord::Is(holder) if holder.is_direct()))
        .collect();
    hits.retain(|hit| {
        !cx.words[Cue::NotHolder].closes(&words[..hit.start + usize::from(words[hit.start].is("my"))])
    });
    // In "dependent son" or "a relative (my aunt)" the more exact word decides.
    let is_vague = |hit: &Hit<HolderWord>| words[hit.end - 1].is_in(Wording::VagueRelative);
    let exact = hits.iter().position(|hit| !is_vague(hit)).unwrap_or(0);
    hits.into_iter().nth(exact)
}

/// The holder that a cell or a stretch of a clause names.
pub(crate) fn named_in<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Option<Held<'a>> {
    let direct = |wanted: Holder| {
        cx.words.holders.find(words).find(|hit| {
            hit.value == HolderWord::Is(wanted)
                && !words.get(hit.end).is_some_and(|next| next.is_in(Wording::AfterNoHolder))
        })
    };
    let hit =
        direct(Holder::Joint).or_else(|| relative_in(cx, words)).or_else(|| direct(Holder::Declarant))?;
    Some(from_word(cx, hit.value, &words[hit.start..hit.end], words))
}

/// The holder that a cell in a column of holders names.
pub(crate) fn in_cell<'a>(
    cx: &Context<'a>,
    declarant: Option<Phrase<'a>>,
    words: Phrase<'a>,
) -> Option<Held<'a>> {
    let is_declarant = declarant.is_some_and(|name| {
        words.iter().filter(|word| word.is_word()).all(|word| {
            name.iter().any(|part| part.key == word.key)
                || word.text.len() <= 3
                    && word.text.starts_with(&name[0].text[..name[0].text.ceil_char_boundary(1)])
        })
    });
    let holder = match () {
        () if words.is_blank() => return None,
        () if words.iter().all(|word| !word.is_content() || word.is_in(Wording::DeclarantInCell)) => {
            Holder::Declarant
        }
        () if words.iter().any(|word| word.is_any(&["both", "us"])) && words.size() <= 3 => Holder::Joint,
        () => {
            return named_in(cx, words).or_else(|| {
                let holder = if words.has("partner") {
                    Holder::DomesticPartner
                } else {
                    is_declarant.then_some(Holder::Declarant)?
                };
                Some(Held { holder, words, doubt: None })
            });
        }
    };
    Some(Held { holder, words, doubt: None })
}

/// The holder that some words open with, as in "Spouse: Tarn Ltd", and the rest of them.
pub(crate) fn holder_word<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Option<(Holder, Phrase<'a>)> {
    let hit = cx.words.holders.opening(words)?;
    let is_set_off = words.get(hit.end).is_none_or(|next| {
        !next.is_content()
            || words[..hit.end].is_capitals()
            || cx.words.holders.whole(&words[hit.end..]).is_some()
    });
    let rest = if cx.words.holders.whole(&words[hit.end..]).is_some() { &[] } else { &words[hit.end..] };
    is_set_off.then(|| (from_word(cx, hit.value, words, words).holder, rest))
}
