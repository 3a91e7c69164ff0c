//! Reads a table's row, or a block of labelled values.

pub(super) mod cell;
mod figures;
mod holders;

use affiant_core::Absence;
use affiant_document::Style;

use self::cell::Cell;
use super::kinds::{self, Typed};
use super::{Item, Lead, Reader, Says, holder, ticks};
use crate::context::Cx;
use crate::entries::{Record, Value};
use crate::names;
use crate::profile::{Column, Cue};
use crate::voice::{is_guidance, is_remark};
use crate::wording::{Listed, Wording};
use affiant_layout::{Phrase, PhraseExt, Token, TokenKind};

fn of<'r, 'a>(values: &'r [Value<'a>], column: Column) -> impl Iterator<Item = &'r Value<'a>> {
    values.iter().filter(move |value| value.column == column && !value.is_blank())
}

fn is_marked(words: Phrase) -> bool {
    words.iter().any(|word| {
        word.kind == TokenKind::Tick(true) || word.is_any(&["x", "yes", "y", "true", "nil", "none", "1"])
    })
}

/// A cell's name, without small print, endnote marks or type codes.
fn name_part<'a>(cx: &Cx<'a>, value: &Value<'a>) -> Phrase<'a> {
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

impl<'a> Reader<'a, '_> {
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
                    && (is_remark(cx, names::collapse(cx, words))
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
                && names::collapse(cx, it.words(cx))
                    .iter()
                    .filter_map(Token::name_words)
                    .any(|it| it.size() > 1)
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
            && of(&values, Column::Holder).next().is_some()
            && values.iter().any(has_body)
        {
            values
                .iter_mut()
                .filter(|it| it.column == Column::Name && crate::about::is_name_alone(cx, it.words(cx)))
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

    fn row(&mut self, values: &[Value<'a>], entity: Option<usize>) {
        let cx = self.cx;
        let words_of = |column: Column| cx.join(of(values, column).map(|value| value.words(cx)));
        let is_nil = |words: Phrase<'a>| cx.words[Cue::Nil].whole(words).is_some() && words.size() <= 3;
        let whole = cx
            .join(values.iter().filter(|value| value.column != Column::Section).map(|value| value.words(cx)));
        let held =
            of(values, Column::Holder).find_map(|value| holder::in_cell(cx, self.declarant, value.words(cx)));
        let type_words = names::collapse(cx, words_of(Column::Type));
        let types = if is_nil(type_words) { Vec::new() } else { self.types_in_cell(values, type_words) };
        let has_figures =
            [Column::Amount, Column::Income, Column::Band, Column::Percent].into_iter().any(|column| {
                of(values, column).any(|value| {
                    !is_nil(value.words(cx))
                        && value
                            .words(cx)
                            .iter()
                            .any(|word| word.is_figure() || word.is_number() || crate::legend::is_code(word))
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
            && of(values, Column::Holder)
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
            Cell::Name(name) => self.item(values, entity, Some(name), types, whole),
            Cell::Unnamed => self.item(values, entity, None, types, whole),
            Cell::Absent(Absence::Deferred | Absence::Refused | Absence::Redacted) if is_stated => {
                self.item(values, entity, None, types, whole)
            }
            Cell::Nil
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
            Cell::Nil if has_figures => self.item(values, entity, None, types, whole),
            Cell::Absent(absence) => _ = self.claim_here(Says::Absent(absence), name_words),
            Cell::Nil => {
                self.out.set_aside.extend(Some(whole).filter(|_| !self.sections.is_empty()));
                self.nil_in_cell(name_words, type_words, answer);
            }
            Cell::NearNil => {
                let doubt = format!("{} in a scan was taken to be a nil", cx.quoted(name_words));
                self.claim_here(Says::Nil { residual: false }, name_words).doubts.push(doubt);
            }
            Cell::Prose => self.passage(name_words),
            Cell::Empty => self.without_entity(values, entity, types, whole, is_stated),
        }
        if !matches!(cell, Cell::Name(_)) {
            self.complete(first, values, entity);
        }
        (self.lead, self.asked) = (outer, None);
    }

    /// Whether a row's other cells say that its interest is over.
    fn row_has_ended(&self, values: &[Value<'a>], entity: Option<usize>) -> bool {
        let cx = self.cx;
        let is_over = |value: &Value<'a>| {
            let words = names::collapse(cx, value.words(cx));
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

    fn types_in_cell(&self, values: &[Value<'a>], type_words: Phrase<'a>) -> Vec<Typed<'a>> {
        let cx = self.cx;
        let mut types = kinds::types(cx, type_words);
        if types.is_empty() {
            types = kinds::types(cx, cx.join(of(values, Column::Type).map(|value| value.words(cx))));
        }
        if types.iter().all(|it| !it.strong) && cx.rules.moves_items() {
            let others = values.iter().filter(|value| {
                matches!(value.column, Column::Answer | Column::Other | Column::Amount | Column::Percent)
            });
            let more = others
                .flat_map(|value| kinds::types(cx, names::collapse(cx, value.words(cx))))
                .find(|it| it.strong);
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
        let named = crate::outline::subject(self.cx, type_words).filter(|_| self.sections.is_empty());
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
            names::collapse(cx, words)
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

    fn item(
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
        let aside = names::collapse(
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
            let section = of(values, Column::Section)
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
        let unknown_holder = of(values, Column::Holder)
            .map(|value| value.words(cx))
            .find(|words| self.lead.held.is_none() && cx.words[Cue::Nil].whole(words).is_none());
        for claim in &mut self.out.claims[first..] {
            claim.doubts.extend(
                unknown_holder.map(|words| format!("the holder {} was not understood", cx.quoted(words))),
            );
        }
    }
}
