//! Makes the item of a row that declares an interest.

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::answer::reader::PartReader;
use crate::claim::Item;
use crate::entries::entry::{Value, in_column};
use crate::names::collapse::collapse;
use crate::phrase::holder;
use crate::phrase::kinds::{self, Typed};
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    pub(super) fn item(
        &mut self,
        values: &[Value<'a>],
        entity: Option<usize>,
        name: Option<Phrase<'a>>,
        mut types: Vec<Typed<'a>>,
        whole: Phrase<'a>,
    ) {
        let cx = self.cx;
        let moves = cx.rules.moves_items();
        // What is not said in its own column may be said in the name's brackets or in a note.
        let aside = collapse(
            cx,
            cx.join(
                values
                    .iter()
                    .enumerate()
                    .filter(|(at, value)| {
                        Some(*at) == entity
                            || matches!(
                                value.column,
                                Column::Type | Column::Answer | Column::Other | Column::Name
                            )
                    })
                    .map(|(_, value)| value.words(cx)),
            ),
        );
        if types.is_empty() && moves {
            let section = in_column(values, Column::Section)
                .flat_map(|value| Some(kinds::types(cx, value.words(cx))).filter(|it| it.len() == 1))
                .next();
            types = Some(kinds::types(cx, aside))
                .filter(|it| !it.is_empty())
                .or(section.map(|it| vec![Typed { strong: false, ..it[0] }]))
                .unwrap_or_default();
        }
        if !moves {
            types.truncate(1);
        }
        let held = self.lead.held.clone().or_else(|| holder::named_in(cx, aside).filter(|_| moves));
        let name = name.map(|name| {
            // A mark that stands between a label and its value is no part of the name.
            let is_mark = |pair: &&[Token]| pair[0].is_any(&["-", ">", "=", ":", "~", "⇒"]) && !pair[1].glued;
            let name = &name[name.windows(2).take_while(is_mark).count()..];
            if name.last().is_some_and(|last| last.is_any(&[",", ";", "-"])) { name.trimmed() } else { name }
        });
        let has_ended = moves && name.is_some() && self.row_has_ended(values, entity);
        let mut item = Item { name, held, has_ended, ..Item::default() };
        self.sums().cell_figures(&mut item, values, entity);
        let first = self.out.claims.len();
        self.push_items(item, &types, if moves { aside } else { &[] }, whole);
        let first = first.min(self.out.claims.len() - 1);
        let unknown_holder = in_column(values, Column::Holder)
            .map(|value| value.words(cx))
            .find(|words| self.lead.held.is_none() && cx.words[Cue::Nil].whole(words).is_none());
        for claim in &mut self.out.claims[first..] {
            claim.doubts.extend(
                unknown_holder.map(|words| format!("the holder {} was not understood", cx.quoted(words))),
            );
        }
    }

    /// Whether a row's other cells say that its interest is over.
    fn row_has_ended(&self, values: &[Value<'a>], entity: Option<usize>) -> bool {
        let cx = self.cx;
        let is_over = |value: &Value<'a>| {
            let words = collapse(cx, value.words(cx));
            let is_current =
                value.label.iter().any(|it| it.is_in(Wording::AsksIfCurrent)) && value.label.size() <= 2;
            let opens = cx.words[Cue::Past].first(words).is_some_and(|it| it.start <= 1);
            let signed = self.outline.particulars.day(cx).map(|it| it.year());
            let year = matches!(words.trimmed(), [only] if only.text.parse::<i16>().ok().zip(signed).is_some_and(|(own, signed)| (1950..signed).contains(&own)));
            is_current && words.first().is_some_and(|it| it.is("no"))
                || year && cx.words[Cue::EndColumn].any(value.label)
                || opens
                    && !cx.words[Cue::GoesOn].any(words)
                    && !words.iter().any(|it| it.is_in(Wording::PartlyEnded))
        };
        values
            .iter()
            .enumerate()
            .any(|(at, value)| Some(at) != entity && value.column != Column::Holder && is_over(value))
    }
}
