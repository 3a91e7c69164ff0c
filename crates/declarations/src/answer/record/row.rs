//! Decides what one holder's row says: an interest, a nil, or neither.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, TokenKind};

use super::cell::EntityCell;
use crate::answer::reader::{Lead, PartReader};
use crate::claim::Says;
use crate::claim::cells::name_part;
use crate::entries::entry::{Value, in_column};
use crate::legend::is_code;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::holder;
use crate::phrase::kinds::{self, Typed};
use crate::phrase::subject::subject;
use crate::phrase::voice::is_guidance;
use crate::profile::keys::{Column, Cue};

fn is_marked(words: Phrase) -> bool {
    words.iter().any(|word| {
        word.kind == TokenKind::Tick(true) || word.is_any(&["x", "yes", "y", "true", "nil", "none", "1"])
    })
}

impl<'a> PartReader<'a, '_> {
    pub(super) fn row(&mut self, values: &[Value<'a>], entity: Option<usize>) {
        let cx = self.cx;
        let words_of = |column: Column| cx.join(in_column(values, column).map(|value| value.words(cx)));
        let is_nil = |words: Phrase<'a>| cx.words[Cue::Nil].whole(words).is_some() && words.size() <= 3;
        let whole = cx
            .join(values.iter().filter(|value| value.column != Column::Section).map(|value| value.words(cx)));
        let held = in_column(values, Column::Holder)
            .find_map(|value| holder::in_cell(cx, self.declarant, value.words(cx)));
        let type_words = collapse(cx, words_of(Column::Type));
        let types = if is_nil(type_words) { Vec::new() } else { self.types_in_cell(values, type_words) };
        let has_figures =
            [Column::Amount, Column::Income, Column::Band, Column::Percent].into_iter().any(|column| {
                in_column(values, column).any(|value| {
                    !is_nil(value.words(cx))
                        && value
                            .words(cx)
                            .iter()
                            .any(|word| word.is_figure() || word.is_number() || is_code(word))
                })
            });
        let has_facts = has_figures
            || !types.is_empty()
            || values.iter().enumerate().any(|(at, value)| {
                Some(at) != entity
                    && !value.is_blank()
                    && !is_nil(value.words(cx))
                    && !matches!(
                        value.column,
                        Column::Number | Column::Section | Column::YesNo | Column::YesBox | Column::NilBox
                    )
            });
        let name_words = entity.map_or(&[][..], |at| name_part(cx, &values[at]));
        let cell = self.cell(name_words, !has_facts);
        // The last word of a label that a page break has cut off is no holder of its own.
        let is_cut_off = !has_facts
            && name_words.is_blank()
            && in_column(values, Column::Holder)
                .any(|value| value.words(cx).first().is_some_and(|word| !word.is_capitalised()))
            && !cx.rules.moves_items();
        if is_cut_off {
            return;
        }
        self.asked = held
            .as_ref()
            .map(|held| held.holder)
            .filter(|_| cx.rules.moves_items() || values[0].column == Column::Holder);
        self.boxes(values);
        let outer = std::mem::replace(&mut self.lead, Lead { held: held.clone(), types: types.clone() });
        self.lead.held = self.lead.held.take().or(outer.held.clone());
        let first = self.out.claims.len();
        let answer = words_of(Column::Answer);
        let is_stated = has_figures
            || (!types.is_empty()
                && (held.is_some()
                    || !type_words.is_blank()
                        && cx
                            .rules
                            .topics
                            .whole(type_words)
                            .is_none_or(|_| type_words.iter().all(|word| !word.text.ends_with("ips")))));
        match cell {
            EntityCell::Name(name) => self.item(values, entity, Some(name), types, whole),
            EntityCell::Unnamed => self.item(values, entity, None, types, whole),
            EntityCell::Absent(Absence::Deferred | Absence::Refused | Absence::Redacted) if is_stated => {
                self.item(values, entity, None, types, whole)
            }
            EntityCell::Nil
                if !cx.rules.moves_items()
                    && values[..entity.unwrap_or(0)].iter().any(|value| {
                        value.column == Column::Other
                            && !value.is_blank()
                            && !is_nil(value.words(cx))
                            && value.words(cx).size() > 1
                            && held.is_some()
                    }) =>
            {
                self.item(values, entity, None, types, whole)
            }
            EntityCell::Nil if has_figures => self.item(values, entity, None, types, whole),
            EntityCell::Absent(absence) => _ = self.claim_here(Says::Absent(absence), name_words),
            EntityCell::Nil => {
                self.out.set_aside.extend(Some(whole).filter(|_| !self.sections.is_empty()));
                self.nil_in_cell(name_words, type_words, answer);
            }
            EntityCell::NearNil => {
                let doubt = format!("{} in a scan was taken to be a nil", cx.quoted(name_words));
                self.claim_here(Says::Nil { residual: false }, name_words).doubts.push(doubt);
            }
            EntityCell::Prose => self.passage(name_words),
            EntityCell::Empty => self.without_entity(values, entity, types, whole, is_stated),
        }
        if !matches!(cell, EntityCell::Name(_)) {
            self.complete(first, values, entity);
        }
        (self.lead, self.asked) = (outer, None);
    }

    fn types_in_cell(&self, values: &[Value<'a>], type_words: Phrase<'a>) -> Vec<Typed<'a>> {
        let cx = self.cx;
        let mut types = kinds::types(cx, type_words);
        if types.is_empty() {
            types = kinds::types(cx, cx.join(in_column(values, Column::Type).map(|value| value.words(cx))));
        }
        if types.iter().all(|it| !it.strong) && cx.rules.moves_items() {
            let others = values.iter().filter(|value| {
                matches!(value.column, Column::Answer | Column::Other | Column::Amount | Column::Percent)
            });
            let more =
                others.flat_map(|value| kinds::types(cx, collapse(cx, value.words(cx)))).find(|it| it.strong);
            types = more.map_or(types, |it| vec![it]);
        }
        types
    }

    /// Columns that answer yes or no for the whole row.
    fn boxes(&mut self, values: &[Value<'a>]) {
        let cx = self.cx;
        for value in values.iter().filter(|value| !value.is_blank()) {
            let words = value.words(cx);
            match value.column {
                Column::NilBox if is_marked(words) => {
                    _ = self.claim_here(Says::Nil { residual: false }, cx.join([words, value.label]))
                }
                Column::YesBox if is_marked(words) => {
                    _ = self.claim_here(Says::Yes, cx.join([words, value.label]))
                }
                Column::YesNo => self.passage(words),
                _ => {}
            }
        }
    }

    fn nil_in_cell(&mut self, words: Phrase<'a>, type_words: Phrase<'a>, answer: Phrase<'a>) {
        let named = subject(self.cx, type_words).filter(|_| self.sections.is_empty());
        let sections = named.map_or_else(|| self.here(), |it| it.sections);
        self.claim(Says::Nil { residual: self.cx.words[Cue::Residual].any(words) }, words, sections);
        if self.cx.words[Cue::Nil].whole(answer).is_none() {
            self.passage(answer);
        }
    }

    /// A row with no entity: its other cells may name one, say "none", or add to the item above.
    fn without_entity(
        &mut self,
        values: &[Value<'a>],
        entity: Option<usize>,
        types: Vec<Typed<'a>>,
        whole: Phrase<'a>,
        is_stated: bool,
    ) {
        let cx = self.cx;
        let first = self.out.claims.len();
        let has_name = |words: Phrase<'a>| {
            collapse(cx, words)
                .iter()
                .any(|word| word.name_words().is_some_and(|name| names::is_strong(cx, name)))
        };
        let replies = |words: Phrase<'a>| {
            [Cue::Negation, Cue::Deferred, Cue::Refused].iter().any(|&cue| cx.words[cue].any(words))
        };
        let is_leading = |at: usize| {
            values[..at].iter().all(|value| {
                matches!(value.column, Column::Number | Column::Section | Column::Holder) || value.is_blank()
            })
        };
        for (at, value) in values.iter().enumerate() {
            for &words in &value.paragraphs {
                let is_read = match value.column {
                    Column::Answer => true,
                    Column::Section | Column::YesNo | Column::YesBox | Column::NilBox => false,
                    // "None" under "Comments" is no nil.
                    Column::Other => {
                        has_name(words)
                            || (values.len() > 1
                                && !is_stated
                                && (value.label.is_empty()
                                    || at == 0
                                    || (!cx.rules.moves_items()
                                        && values[..at].iter().all(|it| {
                                            it.is_blank()
                                                || matches!(it.column, Column::Holder | Column::Number)
                                        })
                                        && at <= 1))
                                && replies(words))
                    }
                    _ => {
                        has_name(words)
                            || (!is_stated
                                && replies(words)
                                && (is_leading(at) || self.out.claims.len() == first))
                    }
                };
                if is_read {
                    self.passage(words);
                }
            }
        }
        if self.out.claims.len() > first || self.sections.is_empty() {
            return;
        }
        let follows_item =
            entity.is_none() && self.own_claims().last().is_some_and(|claim| claim.item().is_some());
        if follows_item {
            let last = self.out.claims.len() - 1;
            let item = self.out.claims[last].item_mut().expect("checked above");
            item.typed = types.first().copied().or(item.typed);
            item.held = self.lead.held.clone().or(item.held.take());
            self.complete(last, values, entity);
        } else if is_stated
            || (!cx.rules.moves_items()
                && values.iter().any(|value| {
                    matches!(value.column, Column::Other | Column::Type)
                        && !value.is_blank()
                        && !value.label.is_empty()
                        && cx.words[Cue::Nil].whole(value.words(cx)).is_none()
                        && value.words(cx).iter().any(|word| word.is_word())
                }))
        {
            self.item(values, entity, None, types, whole);
        } else if self.asked.is_some()
            && values.iter().all(|value| {
                value.is_blank() || matches!(value.column, Column::Holder | Column::Number | Column::Section)
            })
        {
            self.claim_here(Says::Absent(Absence::Blank), whole);
        } else if values.iter().any(|value| {
            !value.is_blank()
                && !matches!(
                    value.column,
                    Column::Number
                        | Column::Section
                        | Column::YesNo
                        | Column::YesBox
                        | Column::NilBox
                        | Column::Answer
                )
                && !is_guidance(cx, value.words(cx))
                && cx.words[Cue::Nil].whole(value.words(cx)).is_none()
                && (value.column != Column::Other || values.len() > 2)
        }) {
            self.claim_here(Says::Unread { weighty: false }, whole);
        }
    }
}
