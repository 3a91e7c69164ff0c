//! Reads a table's row, or a block of labelled values.

mod cell;
mod holders;
mod item;
mod row;

use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt, Token};

use super::reader::PartReader;
use crate::entries::entry::{Record, Value, in_column};
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::phrase::ticks;
use crate::phrase::voice::is_remark;
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    pub(super) fn record(&mut self, record: &Record<'a>) {
        let cx = self.cx;
        let mut values = record.values.clone();
        if let Some(section) = self
            .sections
            .first()
            .and_then(|&at| cx.rules.sections.get(at))
            .filter(|it| !it.columns.is_empty())
        {
            let own: Vec<Option<Column>> =
                values.iter().map(|value| section.columns.whole(value.label)).collect();
            for (value, column) in values.iter_mut().zip(&own) {
                let is_replaced = own.contains(&Some(value.column));
                value.column = column.unwrap_or(if is_replaced { Column::Other } else { value.column });
            }
        }
        for value in &mut values {
            value.paragraphs.retain(|words| {
                cx.words[Cue::Placeholder].whole(words).is_none()
                    || words.size() == 1
                        && (matches!(value.column, Column::YesBox | Column::NilBox | Column::Band)
                            || self.legend.band(&words[0]).is_some()
                            || holders::headed_by(cx, value.label).is_some())
            });
            if matches!(
                value.column,
                Column::Type | Column::Holder | Column::Amount | Column::Band | Column::Percent
            ) {
                for words in value.paragraphs.iter_mut().filter(|words| words.iter().any(Token::is_tick)) {
                    let choice = ticks::choice(cx, words);
                    self.out.set_aside.push(words);
                    *words = cx.keep(cx.join(choice.ticked).iter().filter(|word| !word.is_tick()).copied());
                }
            }
            for words in value.paragraphs.iter_mut().filter(|words| {
                cx.rules.moves_items()
                    && (is_remark(cx, collapse(cx, words))
                        || cx.words[Cue::RemarkLead].opening(words).is_some())
            }) {
                self.passage(std::mem::take(words));
            }
        }
        let is_example = |value: &Value<'a>| {
            value.paragraphs.first().is_some_and(|words| {
                cx.words[Cue::Example].opening(words).is_some()
                    || cx.words[Cue::Example].closes(words)
                    || (words.size() == 1 && words.iter().any(|word| word.is_in(Wording::ExampleMark)))
            })
        };
        let is_total = |value: &Value<'a>| cx.words[Cue::Total].whole(value.words(cx)).is_some();
        if values.iter().any(is_example) || values.iter().any(is_total) {
            return self.out.set_aside.extend(values.iter().map(|value| value.words(cx)));
        }
        // Of "What" and "Where", the one with a body's name is the entity, and the other says what is held in it.
        let is_body = |it: &Value<'a>| {
            it.column == Column::Name
                && collapse(cx, it.words(cx)).iter().filter_map(Token::name_words).any(|it| it.size() > 1)
        };
        if let Some(own) = values.iter().position(is_body).filter(|_| cx.rules.moves_items()) {
            values
                .iter_mut()
                .take(own)
                .filter(|it| it.column == Column::Name)
                .for_each(|it| it.column = Column::Type);
        }
        // Beside "Husband", a name is the husband's, if another cell has a body's.
        let has_body = |it: &Value<'a>| it.column != Column::Name && names::has_legal_form(cx, it.words(cx));
        if cx.rules.moves_items()
            && in_column(&values, Column::Holder).next().is_some()
            && values.iter().any(has_body)
        {
            values
                .iter_mut()
                .filter(|it| it.column == Column::Name && is_name_alone(cx, it.words(cx)))
                .for_each(|it| it.column = Column::Other);
        }
        // A name column is the entity's unless another is.
        let entity = [Column::Entity, Column::Name].into_iter().find_map(|column| {
            let mut columns = (0..values.len()).filter(|&at| values[at].column == column);
            columns.clone().find(|&at| !values[at].is_blank()).or(columns.next())
        });
        let entity = entity.or_else(|| {
            (!cx.rules.moves_items() && record.is_row).then(|| {
                values.iter().position(|value| {
                    !matches!(value.column, Column::Number | Column::Section | Column::Holder)
                        && !value.label.is_empty()
                })
            })?
        });
        for row in self.split_listed(values, entity) {
            let cells = row.iter().filter(|it| it.column != Column::Section).map(|it| it.words(cx));
            self.answer = Some(cx.join(cells));
            self.rows_of_holders(row, entity);
        }
        self.answer = None;
    }

    /// A cell that lists several entities is a row for each, with the other cells' lines matched to them.
    fn split_listed(&self, values: Vec<Value<'a>>, entity: Option<usize>) -> Vec<Vec<Value<'a>>> {
        let cx = self.cx;
        let Some(entity) = entity else { return vec![values] };
        let all = &values[entity].paragraphs;
        let is_note = |words: Phrase<'a>| {
            cx.style(words).contains(Style::SMALL) && !cx.style(all[0]).contains(Style::SMALL)
                || words.is_bracketed()
                || words.is_blank()
        };
        let follows_parent = |at: usize| {
            cx.words[Cue::ParentMark].closes(all[at - 1])
                || cx.style(all[at - 1]).contains(Style::SMALL)
                    && (0..at).all(|it| cx.style(all[it]).contains(Style::SMALL))
        };
        let is_detail = |at: usize| {
            is_note(all[at])
                || all[at].first().is_some_and(|word| {
                    word.is_word()
                        && !word.is_capitalised()
                        && all[0][0].is_capitalised()
                        && cx.is_everyday(word)
                })
                || cx.style(all[at]).contains(Style::SMALL)
        };
        let starts: Vec<usize> =
            (0..all.len()).filter(|&at| at == 0 || !(is_detail(at) || follows_parent(at))).collect();
        if starts.len() < 2 {
            return vec![values];
        }
        let rows = starts.iter().enumerate().map(|(index, &start)| {
            let pick = |(at, value): (usize, &Value<'a>)| {
                let paragraphs = match value.paragraphs.len() {
                    _ if at == entity => {
                        all[start..starts.get(index + 1).copied().unwrap_or(all.len())].to_vec()
                    }
                    count if count == starts.len() => vec![value.paragraphs[index]],
                    _ if matches!(
                        value.column,
                        Column::Amount | Column::Income | Column::Band | Column::Percent
                    ) && index > 0 =>
                    {
                        Vec::new()
                    }
                    _ => value.paragraphs.clone(),
                };
                Value { paragraphs, ..value.clone() }
            };
            values.iter().enumerate().map(pick).collect()
        });
        rows.collect()
    }
}
