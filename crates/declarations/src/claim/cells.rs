//! Gives an item the name, figures and details in the cells of its row.

use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt};

use super::Item;
use super::figures::Figures;
use crate::context::Context;
use crate::entries::entry::{Value, in_column};
use crate::legend::is_code;
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

/// A cell's name, without small print, endnote marks or type codes.
pub(crate) fn name_part<'a>(cx: &Context<'a>, value: &Value<'a>) -> Phrase<'a> {
    let is_parent = |words: Phrase<'a>| cx.words[Cue::ParentMark].closes(words);
    let is_plain = |words: &&Phrase<'a>| {
        !is_parent(words) && !words.is_empty() && !cx.style(&words[..1]).contains(Style::SMALL)
    };
    let Some(&first) =
        value.paragraphs.iter().find(is_plain).or(value.paragraphs.iter().find(|words| !words.is_empty()))
    else {
        return &[];
    };
    let is_small = |words: Phrase<'a>| {
        cx.style(words).contains(Style::SMALL) && !cx.style(&first[..1]).contains(Style::SMALL)
    };
    let kept = value
        .paragraphs
        .iter()
        .filter(|words| !is_small(words) && !is_parent(words))
        .flat_map(|words| words.iter().copied());
    let mut words = cx.keep(kept);
    while let Some(hit) = cx.words[Cue::NameMark].find(words).find(|hit| hit.start > 0) {
        words = cx.keep(words[..hit.start].iter().chain(&words[hit.end..]).copied());
    }
    words
}

impl<'a> Figures<'a, '_> {
    pub(crate) fn cell_figures(&mut self, item: &mut Item<'a>, values: &[Value<'a>], entity: Option<usize>) {
        let cx = self.cx;
        let currency = cx.join(
            in_column(values, Column::Other)
                .filter(|value| value.label.iter().any(|word| word.is_in(Wording::CurrencyHeading)))
                .map(|value| value.words(cx)),
        );
        let mut used = None;
        for column in [Column::Amount, Column::Band, Column::Income] {
            for (at, value) in
                values.iter().enumerate().filter(|(_, value)| value.column == column && !value.is_blank())
            {
                if item.lacks_amount() {
                    self.amount_in_cell(item, value, currency);
                    used = item.amount.map(|_| at);
                }
            }
        }
        let bound = |list: &[&str]| {
            values.iter().find(|value| {
                !value.is_blank()
                    && value.label.iter().any(|word| word.is_any(list))
                    && matches!(value.column, Column::Amount | Column::Band)
            })
        };
        if let Some(low) = bound(&["min", "minimum", "low", "lower", "from"]) {
            self.range_in_cells(item, low, bound(&["max", "maximum", "high", "upper", "to"]), currency);
        }
        let percents =
            [Column::Percent, Column::Amount].into_iter().flat_map(|column| in_column(values, column));
        item.percent = item.percent.or_else(|| {
            percents.into_iter().find_map(|value| {
                self.percent_in_cell(
                    value.words(cx),
                    if value.column == Column::Percent { value.label } else { &[] },
                )
            })
        });
        for value in values.iter().filter(|value| {
            item.percent.is_none()
                && (value.column == Column::Percent
                    && value.label.iter().any(|word| word.is_in(Wording::PercentSign))
                    || value.column == Column::Amount && item.lacks_amount())
        }) {
            let words = value.words(cx);
            if words.size() <= 2
                && words.iter().any(|word| word.text.contains(char::is_numeric) && !is_code(word))
            {
                self.warn(
                    "unread_figure",
                    "this figure could not be read, and is kept in the row's details",
                    words,
                );
            }
        }
        for (at, value) in values
            .iter()
            .enumerate()
            .filter(|(at, value)| !value.is_blank() && Some(*at) != used && value.column != Column::Section)
        {
            let name = if Some(at) == entity { name_part(cx, value) } else { &[] };
            let rest = cx.keep(
                value.words(cx).iter().filter(|word| !name.iter().any(|it| it.span == word.span)).copied(),
            );
            let label = if value.label.is_empty() || Some(at) == entity {
                "note".to_owned()
            } else {
                cx.printed(value.label)
            };
            match item.details.iter_mut().find(|(earlier, _)| *earlier == label) {
                _ if rest.is_blank() => {}
                Some((_, text)) => *text = format!("{text}; {}", cx.printed(rest)),
                None => item.details.push((label, cx.printed(rest))),
            }
        }
    }
}
