//! The amount and the percentage of an interest.

use affiant_core::money::Money;
use affiant_core::{money, percent};
use affiant_layout::{Phrase, PhraseExt, TokenKind};
use rust_decimal::Decimal;

use super::{Item, Reading};
use crate::context::Context;
use crate::entries::entry::Value;
use crate::legend::{Legend, is_code};
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

/// The figures within this many bytes of an amount show how its writer uses a point.
const NEARBY: usize = 4_000;

/// A token with the rest of itself, where it wraps onto another line.
fn whole<'a>(words: Phrase<'a>, at: usize) -> Phrase<'a> {
    &words[at..=at + words[at + 1..].iter().take_while(|word| word.kind == TokenKind::Tail).count()]
}

/// Reads figures, and notes those that it can't.
pub(crate) struct Figures<'a, 'c> {
    pub(crate) cx: &'c Context<'a>,
    pub(crate) legend: &'c Legend<'a>,
    pub(crate) out: &'c mut Reading<'a>,
}

impl<'a> Figures<'a, '_> {
    pub(crate) fn warn(&mut self, code: &str, message: &str, words: Phrase<'a>) {
        self.out.set_aside.push(words);
        self.out.warnings.push(self.cx.warning(code, message, words));
    }

    /// Gives the item an amount, unless it can be read in two ways and the form does not show which is meant.
    pub(crate) fn give(&mut self, item: &mut Item<'a>, amount: Option<(Money, Phrase<'a>)>) {
        (item.amount, item.unsure_amount) = (None, None);
        let Some((money, words)) = amount else { return };
        let (text, at) = (self.cx.document.source.text(), words[0].span.start);
        let around =
            text.floor_char_boundary(at.saturating_sub(NEARBY))..text.floor_char_boundary(at + NEARBY);
        let (money, doubt) = money::settle(money, &text[around]);
        item.unsure_amount = doubt.map(|_| words);
        if money::is_ambiguous(&money) {
            self.warn("ambiguous_amount", "this can be read in two ways, so no amount is given", words);
        } else {
            item.amount = Some((money, words));
        }
    }

    /// Fills in whichever of the item's figures it lacks from running text.
    pub(crate) fn figures(&mut self, item: &mut Item<'a>, words: Phrase<'a>) {
        if item.lacks_amount() {
            self.give(item, self.sum(words));
        }
        let is_other = |at: usize| {
            self.is_price(words, at)
                || self.is_near(Cue::Income, words, at)
                || self.is_near(Cue::NotAmount, words, at)
        };
        let others: Vec<Phrase> = (0..words.len())
            .filter(|&at| words[at].money().is_some() && is_other(at))
            .map(|at| whole(words, at))
            .collect();
        self.out.set_aside.extend(others);
        if item.lacks_amount() {
            self.band_in_text(item, words);
        }
        item.percent = item.percent.or_else(|| self.percent(words));
    }

    fn is_near(&self, cue: Cue, words: Phrase<'a>, at: usize) -> bool {
        let patterns = &self.cx.words[cue];
        patterns.any(&words[at.saturating_sub(3)..at])
            || words.get(at + 1).is_some_and(|next| next.is_word())
                && patterns.any(&words[at + 1..words.len().min(at + 3)])
    }

    /// "500 £1 shares" and "at £2 a share" give a price, not a value.
    fn is_price(&self, words: Phrase<'a>, at: usize) -> bool {
        let after = &words[at + 1..];
        let per_share = matches!(after, [per, unit, ..] if per.is_in(Wording::BeforePricedUnit) && unit.is_in(Wording::PricedUnit));
        let is_small = matches!(words[at].money().map(|money| money.sum), Some(money::Sum::Exact(..=1000)));
        per_share || (is_small && after.first().is_some_and(|next| next.is_in(Wording::AfterPrice)))
    }

    fn sum(&self, words: Phrase<'a>) -> Option<(Money, Phrase<'a>)> {
        let sums = (0..words.len()).filter(|&at| {
            words[at].money().is_some()
                && !self.is_price(words, at)
                && !self.is_near(Cue::NotAmount, words, at)
        });
        let best = sums.min_by_key(|&at| self.is_near(Cue::Income, words, at))?;
        Some((*words[best].money()?, whole(words, best)))
    }

    fn percent(&self, words: Phrase<'a>) -> Option<(Decimal, Phrase<'a>)> {
        let is_rate = |at: usize| {
            self.cx.words[Cue::NotPercent].at(words, at).is_some()
                || words[at.saturating_sub(2)..at].iter().any(|word| word.is_in(Wording::BeforeRate))
        };
        (0..words.len())
            .filter(|&at| !is_rate(at))
            .find_map(|at| Some((words[at].percent()?, &words[at..=at])))
    }

    /// "band B", or a legend's code standing alone at the end of a line or in brackets.
    fn band_in_text(&mut self, item: &mut Item<'a>, words: Phrase<'a>) {
        let after_word = self.cx.words[Cue::Band].find(words).find_map(|hit| {
            let at = hit.end + words[hit.end..].iter().take(2).position(|word| word.is_content())?;
            let is_share_class = words[hit.start].is("class")
                && (self.legend.band(&words[at]).is_none() || self.cx.words.types.any(&words[at..]));
            (is_code(&words[at]) && words[at].text != "a" && !is_share_class
                || self.legend.band(&words[at]).is_some_and(|_| words[at].text.len() > 3))
            .then_some(at)
        });
        let alone = || {
            let is_set_off = |at: usize| {
                (!words[at - 1].is_content() || words[at - 1].is_in(Wording::BeforeBand))
                    && words.get(at + 1).is_none_or(|next| !next.is_content())
            };
            (1..words.len()).rfind(|&at| {
                words[at].is_capitalised() && self.legend.band(&words[at]).is_some() && is_set_off(at)
            })
        };
        if let Some(at) = after_word.or_else(alone) {
            self.band(item, &words[at..=at]);
        }
    }

    fn band(&mut self, item: &mut Item<'a>, code: Phrase<'a>) {
        match self.legend.band(&code[0]) {
            Some(band) => (item.amount, item.legend) = (Some((band.money, code)), band.words),
            None => self.warn(
                "unknown_band",
                "the form has no legend for this value band, so no amount is given",
                code,
            ),
        }
    }

    /// Fills in the item's amount from a cell in a column of amounts or bands.
    pub(super) fn amount_in_cell(&mut self, item: &mut Item<'a>, value: &Value<'a>, currency: Phrase<'a>) {
        let cx = self.cx;
        let words = value.words(cx);
        let code = words
            .iter()
            .position(|word| word.is_content() && !cx.words[Cue::Band].any(std::slice::from_ref(word)));
        let code = code.map(|at| &words[at..=at]).filter(|_| words.size() <= 2);
        let is_band = |code: &Phrase<'a>| {
            self.legend.band(&code[0]).is_some()
                || is_code(&code[0]) && (value.column == Column::Band || code[0].is_word())
        };
        if let Some(code) = code.filter(|code| is_band(code) && cx.words[Cue::Nil].whole(words).is_none()) {
            return self.band(item, code);
        }
        // Read again, now that the heading can say what a bare figure means.
        let label = cx.printed(cx.join([currency, value.label]));
        let context = money::Context {
            unsigned: money::currency_named(&label, &cx.money).or(cx.money.unsigned),
            accept_unsigned: true,
            ..cx.money
        };
        let is_bare = words.iter().all(|word| word.money().is_none());
        if is_bare
            && words
                .iter()
                .any(|word| word.is_in(Wording::Counted) || word.date().is_some() || word.percent().is_some())
        {
            return;
        }
        if !is_bare && context.unsigned.is_none() {
            let amount = self.sum(words).or_else(|| {
                words.iter().enumerate().find_map(|(at, word)| Some((*word.money()?, whole(words, at))))
            });
            self.give(item, amount);
        } else if let Some(found) = money::find(&cx.printed(words), &context).first() {
            let mut money = found.value;
            let thousands = label.contains("'000") || label.contains("000s") || value.label.has("thousands");
            money.sum = if thousands && is_bare { money.sum.times(1000) } else { money.sum };
            self.give(item, Some((money, words)));
        }
    }

    /// Sets the item's amount from a column for each end of a range.
    pub(super) fn range_in_cells(
        &mut self,
        item: &mut Item<'a>,
        low: &Value<'a>,
        high: Option<&Value<'a>>,
        currency: Phrase<'a>,
    ) {
        let mut unsure = None;
        let mut read = |value: &Value<'a>| {
            let mut one = Item::default();
            self.amount_in_cell(&mut one, value, currency);
            unsure = unsure.or(one.unsure_amount.filter(|_| one.amount.is_none()));
            one.amount.and_then(|(money, words)| {
                if let money::Sum::Exact(minor) = money.sum { Some((money, minor, words)) } else { None }
            })
        };
        let high = high.and_then(&mut read);
        let low = read(low);
        if unsure.is_some() {
            (item.amount, item.unsure_amount) = (None, unsure);
        } else if let Some((mut money, minor, words)) = low {
            money.sum = money::Sum::Range(Some(minor), high.map(|it| it.1));
            item.amount = Some((money, self.cx.join([words, high.map_or(&[], |it| it.2)])));
        }
    }

    pub(super) fn percent_in_cell(
        &self,
        words: Phrase<'a>,
        label: Phrase<'a>,
    ) -> Option<(Decimal, Phrase<'a>)> {
        let says_percent = label.iter().any(|word| word.is_in(Wording::PercentHeading));
        self.percent(words).or_else(|| {
            percent::parse_cell(&self.cx.printed(words)).filter(|_| says_percent).map(|value| (value, words))
        })
    }
}
