//! Reads what was entered in a known form's slots into claims.
//!
//! Nothing here has to tell print from answers. A nil or a blank is made only from the whole of one holder's
//! answer to one question, and words that are not understood keep it from being either.

mod address;
mod clause;
mod entity;
mod items;
mod paragraph;
mod reader;
mod reference;
mod relatives;
mod row;
mod statement;
mod whole;

use affiant_core::Absence;
use affiant_layout::PhraseExt;

use self::reader::QuestionReader;
use self::statement::{Said, Statement};
use self::whole::WholeAnswer;
use crate::claim::{Claim, Reading, Says};
use crate::context::Context;
use crate::entries::entry::{Entry, Record, Value};
use crate::fill::answers::{Answer, Chosen, Entered, Return};
use crate::form::labels;
use crate::form::standard::section_of;
use crate::legend::Legend;
use crate::outline::parts::{ExtraSection, Heading, Outline, Part};
use crate::phrase::kinds::could_declare;
use crate::profile::form::{Form, Means};
use crate::profile::keys::{Column, Cue};
use crate::record::Holder;

fn entries<'a>(entered: &[Entered<'a>]) -> Vec<Entry<'a>> {
    let record = |row: &[Entered<'a>]| {
        let values =
            row.iter().map(|it| Value { column: it.slot.holds, label: it.label, paragraphs: vec![it.words] });
        Entry::Record(Record { values: values.collect(), is_row: true, alone: None })
    };
    entered.chunk_by(|a, b| a.record == b.record).map(record).collect()
}

/// A return as an outline with a part for each question, and the claims of each.
pub(crate) fn read<'a>(
    cx: &Context<'a>,
    form: &Form,
    legend: &Legend<'a>,
    filled: Return<'a>,
) -> (Outline<'a>, Reading<'a>) {
    let (mut outline, mut out, mut earlier) =
        (Outline::default(), Reading::default(), Vec::<Vec<Statement>>::new());
    let relatives = relatives::find(cx, &filled);
    for (question, answer) in form.questions.iter().zip(&filled.answers) {
        let mut reader = QuestionReader {
            cx,
            legend,
            filled: &filled,
            form,
            question,
            earlier: &earlier,
            out: &mut out,
            statements: Vec::new(),
            asked: None,
            relative: None,
            relatives: &relatives,
        };
        reader.answer(answer);
        let statements = reader.statements;
        earlier.push(statements);
    }
    let general = form.questions.iter().zip(&earlier).find(|(question, said)| {
        question.is_general && !said.is_empty() && said.iter().all(|it| matches!(it.said, Said::Nil))
    });
    let general = general.map(|(_, said)| Chosen {
        means: Means::Nil,
        words: said[0].words,
        holder: None,
        doubt: None,
    });
    // "I have no interests under any of these headings", written under the first.
    let is_for_all =
        |it: &&Statement| matches!(it.said, Said::Nil) && cx.words[Cue::EveryQuestion].any(it.words);
    let general = general.or_else(|| {
        let nil =
            earlier.first()?.iter().find(is_for_all).filter(|_| earlier[1..].iter().all(Vec::is_empty))?;
        Some(Chosen { means: Means::Nil, words: nil.words, holder: None, doubt: None })
    });
    let has_items = earlier.iter().flatten().any(Statement::is_current);
    for (at, (question, answer)) in form.questions.iter().zip(&filled.answers).enumerate() {
        if answer.is_spare {
            outline.parts.push(Part::default());
            outline.spare.push(section_of(form, at));
            continue;
        }
        let heading = answer.heading.map(|words| Heading {
            words,
            label: words,
            title: question.heading.clone(),
            number: question.number.clone(),
            sections: vec![section_of(form, at)],
            guessed: false,
        });
        let mut entries = entries(&answer.entered);
        let chosen = answer.chosen.iter().chain(&answer.covered).map(|it| Value {
            column: Column::Answer,
            label: &[],
            paragraphs: vec![it.words],
        });
        entries.splice(
            0..0,
            chosen.map(|it| Entry::Record(Record { values: vec![it], is_row: true, alone: None })),
        );
        outline.parts.push(Part { heading, entries, foreign: false });
        let asked: Vec<Option<Holder>> = if question.holders.is_empty() {
            vec![None]
        } else {
            question.holders.iter().copied().map(Some).collect()
        };
        for &holder in &asked {
            let is_own = |it: &&Statement| {
                let own = it.asked.filter(|it| question.holders.contains(it));
                // What names no holder is the first one's, unless it is a nil or a silence, which is everyone's.
                own.map_or(
                    holder == asked[0]
                        || matches!(it.said, Said::Nil | Said::Absent(_))
                            && !earlier[at].iter().any(|it| it.asked == holder),
                    |own| Some(own) == holder,
                )
            };
            let own: Vec<&Statement> = earlier[at].iter().filter(is_own).collect();
            let whole = WholeAnswer {
                cx,
                question,
                part: at,
                section: section_of(form, at),
                holder,
                is_detailed_elsewhere: question.is_general && has_items,
            };
            out.claims.extend(whole.claims(&own, answer, answer.covered.or(general)));
        }
    }
    let outside = filled.unplaced.iter().map(|&it| (it, could_declare(cx, it)));
    for (words, declares) in outside.chain(filled.unasked.iter().map(|&it| (it, true))) {
        if declares {
            if outline.extra_sections.is_empty() {
                outline.extra_sections.push(ExtraSection {
                    name: "outside_the_questions".to_owned(),
                    familiar: true,
                    is_parent: false,
                });
                outline.parts.push(Part::default());
            }
            let part = outline.parts.len() - 1;
            outline.parts[part].entries.push(Entry::Record(Record {
                values: vec![Value { column: Column::Answer, label: &[], paragraphs: vec![words] }],
                is_row: true,
                alone: None,
            }));
            out.claims.push(Claim {
                says: Says::Unread { weighty: true },
                words,
                answer: words,
                part,
                sections: vec![cx.rules.sections.len()],
                holder: None,
                doubts: Vec::new(),
            });
        } else if cx.language.is_none() && words.size() > 6 {
            out.warnings.push(cx.warning(
                "unplaced",
                "this stands under none of the form's questions",
                words,
            ));
        } else if cx.words[Cue::Remark].any(words) {
            out.warnings.push(cx.warning(
                "remark",
                "a remark about how to treat the form was not taken as an answer",
                words,
            ));
        } else if words.size() > 3 && cx.words[Cue::Negation].any(words) && labels::is_denial(cx, words) {
            out.warnings.push(cx.warning(
                "general_statement",
                "this stands under none of the form's questions, and answers none",
                words,
            ));
        }
    }
    outline.has_strays = filled.unplaced.iter().any(|it| it.size() > 3 || cx.words[Cue::Nil].any(it));
    outline.particulars = filled.particulars;
    (outline, out)
}

impl<'a> QuestionReader<'a, '_> {
    fn answer(&mut self, answer: &Answer<'a>) {
        for chosen in &answer.chosen {
            self.asked = chosen.holder;
            let said = match chosen.means {
                Means::Yes | Means::No => self.reply(chosen.means == Means::Yes),
                Means::Nil | Means::NilPart => Said::Nil,
                Means::Unchanged => Said::Absent(Absence::Deferred),
                Means::Interest | Means::Other => Said::Yes,
            };
            self.say(said, chosen.words, chosen.words).doubts.extend(chosen.doubt.map(str::to_owned));
        }
        let mut records: Vec<Vec<Entered>> = Vec::new();
        for entered in &answer.entered {
            // An X under a holder says whose the row is, and is no answer for that holder.
            let holder = |it: &Entered| it.slot.holder.filter(|_| !row::is_mark(it.words));
            match records.iter_mut().rev().take(8).find(|it| {
                it[0].record == entered.record
                    && (holder(&it[0]) == holder(entered)
                        || holder(&it[0]).is_none() && it[0].slot.holds != Column::Answer)
            }) {
                Some(record) => record.push(*entered),
                None => records.push(vec![*entered]),
            }
        }
        records.iter().for_each(|record| self.record(record));
    }
}
