//! Decides one section's outcome, and makes its rows.

use affiant_core::{Absence, Finding};
use affiant_layout::{Phrase, PhraseExt};

use super::doubts::doubt;
use super::placement::holder_of;
use super::settler::Settler;
use crate::claim::{Claim, Item, Says};
use crate::outline::parts::Heading;
use crate::record::{Entity, Holder, Interest, Row};
use crate::wording::{Listed, Wording};

impl<'a, 'c> Settler<'a, 'c> {
    pub(super) fn section(&mut self, section: usize) -> Vec<Row> {
        let (claims, rules) = (self.claims, self.cx.rules);
        let here: Vec<&Claim> = claims.iter().filter(|claim| claim.sections.contains(&section)).collect();
        let items: Vec<&Claim> = claims
            .iter()
            .zip(&self.homes)
            .filter(|(_, home)| **home == Some(section))
            .map(|(claim, _)| claim)
            .collect();
        let is_parent = section
            .checked_sub(rules.sections.len())
            .is_some_and(|at| self.outline.extra_sections[at].is_parent);
        let is_left_out = rules.sections.get(section).is_some_and(|it| it.optional)
            && self.headings(section).next().is_none();
        if is_left_out
            || self.outline.spare.contains(&section)
            || (is_parent
                && !here.iter().any(|claim| {
                    matches!(claim.says, Says::Nil { .. })
                        || claim.item().is_some_and(|item| !item.details.is_empty())
                }))
        {
            return Vec::new();
        }
        let question = rules.form.as_ref().and_then(|form| form.questions.get(section));
        let mut holders = question.map_or(&rules.per_holder, |it| &it.holders).clone();
        let asks_each =
            !rules.moves_items() && here.iter().any(|claim| claim.holder.is_some() && claim.item().is_none());
        for holder in
            here.iter().filter(|_| asks_each || !rules.per_holder.is_empty()).filter_map(|claim| claim.holder)
        {
            holders.extend(Some(holder).filter(|holder| !holders.contains(holder)));
        }
        if holders.len() < 2 {
            return self.answer(section, here, items);
        }
        // Words outside the grid are the first holder's.
        let of = |all: &[&'c Claim<'a>], holder: Holder| {
            all.iter().copied().filter(|claim| claim.holder.unwrap_or(holders[0]) == holder).collect()
        };
        let rows = holders.iter().flat_map(|&holder| {
            let rows = self.answer(section, of(&here, holder), of(&items, holder));
            // An answer may say which child, or that it is held jointly.
            let is_exact = move |row: &Row| rules.form.is_some() && row.entity().is_some();
            rows.into_iter()
                .map(move |row| if is_exact(&row) { row } else { Row { holder: Some(holder), ..row } })
        });
        rows.collect()
    }

    /// The rows of a section, or of one holder's line in it. `here` is what is printed there, and `items` what
    /// belongs there.
    fn answer(&mut self, section: usize, here: Vec<&Claim<'a>>, items: Vec<&Claim<'a>>) -> Vec<Row> {
        let mut rows: Vec<Row> = items.iter().filter_map(|claim| self.item_row(section, claim)).collect();
        let mut skipped: Vec<&&Claim> =
            here.iter().filter(|claim| matches!(claim.says, Says::Unconfirmed)).collect();
        skipped.dedup_by(|one, other| {
            one.words.spans(&self.cx.document.source) == other.words.spans(&self.cx.document.source)
        });
        rows.extend(
            skipped
                .iter()
                .filter_map(|claim| self.ambiguous(section, Entity::Unparsed, &[claim.words], claim)),
        );
        let is_answered = here.iter().any(|claim| {
            !matches!(claim.says, Says::Unread { .. } | Says::Yes | Says::Absent(Absence::Blank))
        }) || !rows.is_empty();
        let is_lone = !is_answered;
        let unread: Vec<&Claim> = here.iter().copied().filter(|claim| matches!(claim.says, Says::Unread { weighty } if weighty && rows.is_empty() || is_lone)).collect();
        if let Some(first) = unread.first() {
            let words: Vec<Phrase> = unread.iter().map(|claim| claim.words).collect();
            rows.extend(self.ambiguous(section, Entity::Unparsed, &words, first));
        }
        for claim in here.iter().filter(|claim| !unread.iter().any(|it| std::ptr::eq(*it, **claim))) {
            match claim.says {
                Says::Unread { weighty } => {
                    self.warn("unread", "these words of an answer are in no row", claim.words);
                    let doubt = weighty.then(|| format!("words left over: {}", self.cx.quoted(claim.words)));
                    rows.last_mut().into_iter().for_each(|row| row.doubts.extend(doubt.clone()));
                }
                Says::Nil { residual: false }
                    if !rows.is_empty() && claim.holder.is_none() && claim.sections.len() == 1 =>
                {
                    self.warn(
                        "nil_beside_items",
                        "the section has an interest as well as this nil, and the interest was kept",
                        claim.words,
                    );
                    doubt(&mut rows, format!("the section also says {}", self.cx.quoted(claim.words)));
                }
                Says::Absent(absence) if !rows.is_empty() && absence != Absence::Blank => {
                    self.warn("incomplete", "the section's rows may not be all there is", claim.words)
                }
                _ => {}
            }
        }
        if rows.is_empty() {
            rows.extend(self.empty_section(section, &here));
        }
        rows
    }

    fn ambiguous(
        &self,
        section: usize,
        entity: Entity,
        words: &[Phrase<'a>],
        claim: &Claim<'a>,
    ) -> Option<Row> {
        let is_unparsed = entity == Entity::Unparsed;
        let interest = Interest { entity, interest_type: None, amount: None, percent: None };
        let mut row = self.row(section, Finding::Stated(interest, self.cx.cite(words)?), Some(claim));
        if !is_unparsed {
            row.doubts.push("the answer is yes, and no details were found".to_owned());
        } else if claim.doubts.is_empty() {
            row.doubts.push("the answer could not be made out".to_owned());
        }
        row.holder = (!is_unparsed && Some(section) != self.cx.rules.family())
            .then(|| holder_of(self.cx, &Item::default(), &[section]));
        Some(row)
    }

    /// The one row of a section that has no items.
    fn empty_section(&mut self, section: usize, here: &[&Claim<'a>]) -> Option<Row> {
        let cx = self.cx;
        let absent = here
            .iter()
            .find(|claim| matches!(claim.says, Says::Absent(absence) if absence != Absence::Blank));
        let nils: Vec<&&Claim> = here.iter().filter(|claim| matches!(claim.says, Says::Nil { .. })).collect();
        let moved = here.iter().find(|claim| claim.item().is_some());
        let yes = here.iter().find(|claim| matches!(claim.says, Says::Yes)).filter(|_| moved.is_none());
        let not_stated = |this: &Self, absence, words: Phrase<'a>, claim| {
            this.row(section, Finding::NotStated(absence, cx.cite(&[words])), claim)
        };
        if let Some((claim, Says::Absent(absence))) = absent.map(|claim| (claim, &claim.says)) {
            // "None, as last year" is a nil with a comment; a nil and a promise of more is not.
            let is_comment = *absence == Absence::Deferred
                && nils.iter().any(|nil| nil.part == claim.part && nil.holder == claim.holder)
                && claim.words.iter().any(|word| word.is_in(Wording::AsBefore));
            // A note on what need not be declared does not undo the declarant's own nil.
            let is_apart = |nil: &&&Claim| {
                nil.words
                    .last()
                    .zip(claim.words.first())
                    .is_some_and(|(last, first)| last.span.end.abs_diff(first.span.start) > 6)
            };
            let is_note = *absence == Absence::NotRequired && nils.iter().any(is_apart);
            if !is_comment && !is_note {
                let mut row = not_stated(self, *absence, claim.words, Some(claim));
                row.doubts.extend(
                    nils.first()
                        .filter(|_| *absence != Absence::NotRequired)
                        .map(|nil| format!("the section also says {}", cx.quoted(nil.words))),
                );
                return Some(row);
            }
        }
        if let Some(yes) = yes {
            let words: Vec<Phrase> = nils.iter().map(|nil| nil.words).chain([yes.words]).collect();
            return self.ambiguous(
                section,
                if nils.is_empty() { Entity::Unnamed } else { Entity::Unparsed },
                &words,
                yes,
            );
        }
        let unanswered = self.unanswered_part(section, &nils, here);
        if let (Some(nil), None) = (nils.iter().min_by_key(|nil| nil.doubts.len()), unanswered) {
            let words: Vec<Phrase> = nils.iter().map(|nil| nil.words).collect();
            return Some(self.row(section, Finding::Nil(cx.cite(&words)?), Some(nil)));
        }
        if let (Some(nil), Some(_)) = (nils.first(), unanswered) {
            self.warn(
                "partial_nil",
                "this nil covers only part of its section, and the rest is unanswered",
                nil.words,
            );
        }
        let asked = self
            .headings(section)
            .next()
            .map(|(_, heading)| heading.words)
            .or(here.iter().find(|claim| matches!(claim.says, Says::Absent(_))).map(|claim| claim.words));
        Some(match (moved, unanswered.or(asked)) {
            (Some(claim), _)
                if claim.item().is_some_and(|item| !holder_of(cx, item, &claim.sections).is_direct()) =>
            {
                not_stated(self, Absence::FamilyOnly, claim.words, None)
            }
            (_, Some(heading)) => {
                let mut row = not_stated(self, Absence::Blank, heading, None);
                row.doubts.extend(moved.map(|claim| {
                    format!("{} is printed here, and belongs in another section", cx.quoted(claim.words))
                }));
                row
            }
            (_, None) if cx.document.pages.iter().any(|page| page.unread) => {
                not_stated(self, Absence::Unreadable, &[], None)
            }
            (_, None) => not_stated(self, Absence::Missing, &[], None),
        })
    }

    /// A sub-heading or a holder's line with no answer, which keeps a nil elsewhere from covering the section.
    fn unanswered_part(
        &self,
        section: usize,
        nils: &[&&Claim<'a>],
        here: &[&Claim<'a>],
    ) -> Option<Phrase<'a>> {
        let headings: Vec<(usize, &Heading)> = self.headings(section).collect();
        let is_general = nils.iter().any(|nil| !headings.iter().any(|(part, _)| *part == nil.part));
        let is_blank = |&(index, &(part, heading)): &(usize, &(usize, &Heading<'a>))| {
            // A heading straight over another of its section is only their title.
            let is_title = index == 0
                && headings.get(1).is_some_and(|next| {
                    next.0 == part + 1
                        && (next.1.number.is_some() != heading.number.is_some()
                            || headings.len() > 2 && heading.words.last().is_some_and(|word| !word.is("?"))
                            || next.1.number.as_ref().zip(heading.number.as_ref()).is_some_and(
                                |(sub, own)| {
                                    sub.starts_with(own.as_str())
                                        || sub.parse::<u32>().is_ok() != own.parse::<u32>().is_ok()
                                },
                            ))
                });
            !is_title && !heading.guessed && !self.claims.iter().any(|claim| claim.part == part)
        };
        let heading = headings
            .iter()
            .enumerate()
            .find(is_blank)
            .map(|(_, (_, heading))| heading.words)
            .filter(|_| !is_general);
        let is_asked = |claim: &&&Claim| {
            self.cx.rules.moves_items()
                && claim
                    .holder
                    .is_some_and(|holder| holder.is_direct() != (Some(section) == self.cx.rules.family()))
        };
        heading.or_else(|| {
            here.iter()
                .filter(is_asked)
                .find(|claim| {
                    matches!(claim.says, Says::Absent(Absence::Blank))
                        && nils.iter().all(|nil| nil.holder.is_some())
                })
                .map(|claim| claim.words)
        })
    }
}
