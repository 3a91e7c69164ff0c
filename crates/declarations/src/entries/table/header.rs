//! A table's header, and what it says of the columns under it.

use affiant_layout::{Phrase, PhraseExt};

use super::cells::RowCells;
use crate::context::Context;
use crate::profile::keys::{Column, Field};
use crate::wording::{Listed, Wording};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Item(Column),
    Particular(Field),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TableLayout {
    /// A row per interest.
    Records,
    /// A row per question, with its answer beside it.
    Questions,
    /// A column per question, and a row per declarant.
    Wide,
}

#[derive(Clone)]
pub(super) struct Header<'a> {
    pub(super) cells: RowCells<'a>,
    pub(super) holds: Vec<Holds>,
    pub(super) layout: TableLayout,
}

impl<'a> Header<'a> {
    pub(super) fn position(&self, column: Column) -> Option<usize> {
        self.holds.iter().position(|&holds| holds == Holds::Item(column))
    }

    /// The columns beside the section's, if each is headed by a holder, as in "Interest | Member | Spouse".
    pub(super) fn holder_columns(&self, cx: &Context<'a>) -> Vec<usize> {
        let first = self.position(Column::Section).filter(|_| !cx.rules.moves_items());
        let columns = first.map_or(0..0, |section| section + 1..self.cells.len());
        let labels = || columns.clone().map(|at| cx.unbracketed(self.cells.words(cx, at)));
        let is_holder = |label: Phrase<'a>| label.size() <= 8 && cx.words.holders.any(label);
        let is_declarant =
            |label: Phrase<'a>| matches!(label, [only] if only.is_in(Wording::DeclarantColumn));
        if columns.len() >= 2
            && labels().any(is_holder)
            && labels().all(|it| is_holder(it) || is_declarant(it))
        {
            columns.collect()
        } else {
            Vec::new()
        }
    }
}
