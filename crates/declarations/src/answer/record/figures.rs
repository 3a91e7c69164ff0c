//! Gives an item the figures and details in the other cells of its row.

use super::{name_part, of};
use crate::answer::{Figures, Item, Reader, Says};
use crate::entries::Value;
use crate::profile::Column;
use crate::wording::{Listed, Wording};
use affiant_layout::PhraseExt;

impl<'a> Reader<'a, '_> {
    /// Gives the row's figures and details to the item that its free text declared.
    pub(super) fn complete(&mut self, first: usize, values: &[Value<'a>], entity: Option<usize>) {
        let Some(at) = (first.min(self.out.claims.len())..self.out.claims.len())
            .rfind(|&at| self.out.claims[at].item().is_some())
        else {
            return;
        };
        let mut item = self.out.claims[at].item().expect("checked above").clone();
        if item.details.is_empty() {
            self.sums().cell_figures(&mut item, values, entity);
            item.introduces &= values.iter().filter(|value| !value.is_blank()).count() < 2;
            self.out.claims[at].says = Says::Item(Box::new(item));
        }
    }
}

impl<'a> Figures<'a, '_> {
    pub(crate) fn cell_figures(&mut self, item: &mut Item<'a>, values: &[Value<'a>], entity: Option<usize>) {
        let cx = self.cx;
        let currency = cx.join(
            of(values, Column::Other)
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
        let percents = [Column::Percent, Column::Amount].into_iter().flat_map(|column| of(values, column));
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
                && words
                    .iter()
                    .any(|word| word.text.contains(char::is_numeric) && !crate::legend::is_code(word))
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
