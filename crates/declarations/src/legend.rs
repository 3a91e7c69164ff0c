//! A form's own key to its value bands.

use affiant_core::money::{Money, Sum};
use affiant_layout::{Key, Phrase, PhraseExt, Token, TokenKind, depths};

use crate::context::Context;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

pub(crate) struct Band<'a> {
    code: Key,
    pub(crate) money: Money,
    /// The legend's entry for it.
    pub(crate) words: Phrase<'a>,
}

#[derive(Default)]
pub(crate) struct Legend<'a> {
    bands: Vec<Band<'a>>,
}

/// Whether a token has the look of a band's code: "B", "3", "IV", "J1".
pub(crate) fn is_code(token: &Token) -> bool {
    let text = token.text;
    match token.kind {
        TokenKind::Number => text.len() <= 2,
        TokenKind::Word => {
            text.len() == 1
                || (text.len() <= 3
                    && (text.ends_with(|c: char| c.is_ascii_digit())
                        || text.chars().all(|c| "IVX".contains(c))))
        }
        _ => false,
    }
}

fn is_link(token: &Token) -> bool {
    !token.is_content() && !token.is_any(&[",", ";"]) || token.is_in(Wording::TiesCode)
}

/// Where the code stands that comes before the sum at `at`.
fn code_before(words: Phrase, at: usize) -> Option<usize> {
    let code = words[..at].iter().rposition(|token| !is_link(token))?;
    let is_named = words[code].is_word() && words[code + 1].is("=");
    (at - code <= 4 && (is_code(&words[code]) || is_named)).then_some(code)
}

fn code_after(words: Phrase, at: usize) -> Option<usize> {
    let code = at
        + 1
        + words[at + 1..].iter().position(|token| !is_link(token) && !token.is_in(Wording::BeforeCode))?;
    (code > at + 1 && is_code(&words[code])).then_some(code)
}

/// Each code with its sum, where looser words tie them: "A, £1 to £500; B, over £500" or "A is from £1 to £500".
/// A list of holdings can look the same, so nothing else may stand among them.
fn loose_pairs(cx: &Context, words: Phrase, sums: &[usize]) -> Option<Vec<(usize, usize)>> {
    let is_filler = |token: &Token| {
        !token.is_content()
            || token.is_in(Wording::LegendFiller)
            || cx.words[Cue::Band].any(std::slice::from_ref(token))
    };
    let start = words[..sums[0]].iter().rposition(|token| token.is_any(&[":", "?"])).map_or(0, |at| at + 1);
    let is_titled = words[..start].iter().any(|token| token.is_in(Wording::LegendTitle));
    let mut rest = (start..words.len()).filter(|&at| !is_filler(&words[at]));
    let pair = |&sum: &usize| {
        let (one, other) = (rest.next()?, rest.next()?);
        let code = if one == sum { other } else { one };
        ((one == sum || other == sum) && is_code(&words[code]) && words[code].is_capitalised())
            .then_some((code, sum))
    };
    let pairs: Vec<_> = sums.iter().map(pair).collect::<Option<_>>()?;
    let stands_alone = start == 0 && rest.next().is_none() && (pairs.len() > 1 || pairs[0].0 == 0);
    (is_titled || stands_alone).then_some(pairs)
}

impl<'a> Legend<'a> {
    pub(crate) fn band(&self, code: &Token) -> Option<&Band<'a>> {
        self.bands.iter().find(|band| band.code == code.key)
    }

    /// Takes the legend out of a line, if it holds one, and returns what is left of the line.
    pub(crate) fn take(&mut self, cx: &Context<'a>, words: Phrase<'a>) -> Option<Phrase<'a>> {
        let sums: Vec<usize> = (0..words.len()).filter(|&at| words[at].money().is_some()).collect();
        let ranges = sums
            .iter()
            .filter(|&&at| matches!(words[at].money().map(|money| money.sum), Some(Sum::Range(..))))
            .count();
        if ranges == 0 || ranges + 1 < sums.len() {
            return None;
        }
        let coded = |find: fn(Phrase, usize) -> Option<usize>| {
            sums.iter().map(|&at| Some((find(words, at)?, at))).collect::<Option<Vec<_>>>()
        };
        let pairs =
            loose_pairs(cx, words, &sums).or_else(|| coded(code_before)).or_else(|| coded(code_after))?;
        let (first, last) = (pairs[0].0.min(pairs[0].1), pairs.iter().map(|pair| pair.0.max(pair.1)).max()?);
        let is_plain = |token: &Token| {
            cx.is_everyday(token) || cx.is(List::NotNames, token) || token.is_in(Wording::LegendTitle)
        };
        let names_bands = |part: Phrase| {
            part.iter().all(|token| is_plain(token) || cx.words[Cue::Band].any(std::slice::from_ref(token)))
        };
        let between = pairs.windows(2).all(|pair| {
            pair[1].1 - pair[0].1 <= 9
                && !words[pair[0].1..pair[1].1].iter().any(|token| cx.is(List::LegalForms, token))
        });
        if !between
            || (pairs.len() == 1 && !(names_bands(&words[..first]) && names_bands(&words[last + 1..])))
        {
            return None;
        }
        for (code, sum) in pairs {
            let money = *words[sum].money()?;
            self.bands.push(Band {
                code: words[code].key,
                money,
                words: &words[code.min(sum)..=code.max(sum)],
            });
        }
        let depth: Vec<usize> = depths(words).collect();
        if depth[first] > 0 && depth[first..=last].iter().all(|&it| it > 0) {
            let open = depth[..first].iter().rposition(|&it| it == 0).map_or(0, |at| at + 1);
            let close = (last..words.len()).find(|&at| depth[at] == 0).unwrap_or(words.len());
            return Some(cx.keep(words[..open].iter().chain(&words[close..]).copied()));
        }
        let sentence =
            words[..first].iter().rposition(|token| token.is_any(&[".", "?"])).filter(|&at| at > 1);
        Some(sentence.map_or(&[], |end| &words[..=end]))
    }

    /// Takes a legend printed as a row of codes over a row of ranges.
    pub(crate) fn take_rows(&mut self, codes: &[Phrase<'a>], sums: &[Phrase<'a>]) -> bool {
        let band = |(code, sum): (&Phrase<'a>, &Phrase<'a>)| match sum.trimmed() {
            [only] if code.size() <= 2 => Some(Band {
                code: code.trimmed().last().filter(|it| is_code(it))?.key,
                money: *only.money()?,
                words: sum,
            }),
            _ => None,
        };
        let bands: Vec<Band> = codes.iter().zip(sums).filter_map(band).collect();
        let is_legend = bands.len() >= 2 && bands.len() + 1 >= codes.len();
        if is_legend {
            self.bands.extend(bands);
        }
        is_legend
    }
}
