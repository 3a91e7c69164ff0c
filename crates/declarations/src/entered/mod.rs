//! Reads what was entered in a known form's slots into claims.
//!
//! Nothing here has to tell print from answers. A nil or a blank is made only from the whole of one holder's
//! answer to one question, and words that are not understood keep it from being either.

mod address;
mod clause;
mod entity;
mod items;
mod paragraph;
mod reference;
mod relatives;
mod row;

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token};

use crate::answer::{Claim, Figures, Held, Item, Reading, Says};
use crate::context::Cx;
use crate::entries::{Entry, Record, Value};
use crate::fill::{Answer, Chosen, Entered, Return};
use crate::form::{Form, Means, Question};
use crate::legend::Legend;
use crate::names;
use crate::outline::{Further, Heading, Outline, Part};
use crate::profile::{Cue, List};
use crate::record::Holder;

/// What one stretch of an answer comes to.
#[derive(Debug, Clone)]
enum Said<'a> {
    Item(Box<Item<'a>>),
    Nil,
    Yes,
    Absent(Absence),
    /// It declares nothing, and denies nothing, as "Retired" does.
    Aside,
    /// It is about an interest that has no name, or was not understood.
    Other,
}

#[derive(Debug, Clone)]
struct Statement<'a> {
    said: Said<'a>,
    words: Phrase<'a>,
    /// The paragraph or table row that it is a part of.
    answer: Phrase<'a>,
    /// The holder whose slot it is in.
    asked: Option<Holder>,
    doubts: Vec<String>,
}

/// Reads one question's answer.
struct Reader<'a, 'c> {
    cx: &'c Cx<'a>,
    legend: &'c Legend<'a>,
    filled: &'c Return<'a>,
    form: &'c Form,
    question: &'c Question,
    /// What the questions before this one came to.
    earlier: &'c [Vec<Statement<'a>>],
    out: &'c mut Reading<'a>,
    statements: Vec<Statement<'a>>,
    asked: Option<Holder>,
    /// The relative last mentioned, whom "he" or "she" means.
    relative: Option<Held<'a>>,
    /// The first names of the relatives that the return mentions.
    relatives: &'c [(affiant_layout::Key, Holder)],
}

impl<'a> Statement<'a> {
    fn item(&self) -> Option<&Item<'a>> {
        if let Said::Item(item) = &self.said { Some(item) } else { None }
    }

    fn is_joint(&self) -> bool {
        self.item().and_then(|it| it.held.as_ref()).is_some_and(|it| it.holder == Holder::Joint)
    }

    fn is_current(&self) -> bool {
        self.item().is_some_and(|item| !item.has_ended)
    }
}

/// Whether words that stand under no question could be declaring an interest.
pub(crate) fn could_declare<'a>(cx: &Cx<'a>, words: Phrase<'a>) -> bool {
    let named = names::collapse(cx, words);
    let has_name = named.iter().filter_map(Token::name_words).any(|it| names::is_strong(cx, it));
    let has_kind = cx.words.types.find(named).any(|hit| hit.value.strong) || cx.words.subjects.any(named);
    let is_own = named.iter().any(|it| it.is_any(&["i", "my", "we"])) && cx.words[Cue::Affirms].any(named);
    !cx.words[Cue::Boilerplate].any(named)
        && (has_name && is_own
            || has_kind && is_own && !cx.words[Cue::Negation].any(named)
            || has_name && has_kind && named.iter().any(|it| cx.is(List::Grammar, it)))
}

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
    cx: &Cx<'a>,
    form: &Form,
    legend: &Legend<'a>,
    filled: Return<'a>,
) -> (Outline<'a>, Reading<'a>) {
    let (mut outline, mut out, mut earlier) =
        (Outline::default(), Reading::default(), Vec::<Vec<Statement>>::new());
    let relatives = relatives::find(cx, &filled);
    for (question, answer) in form.questions.iter().zip(&filled.answers) {
        let mut reader = Reader {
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
            outline.spare.push(form.section(at));
            continue;
        }
        let heading = answer.heading.map(|words| Heading {
            words,
            label: words,
            title: question.heading.clone(),
            number: question.number.clone(),
            sections: vec![form.section(at)],
            guessed: false,
        });
        let mut entries = entries(&answer.entered);
        let chosen = answer.chosen.iter().chain(&answer.covered).map(|it| Value {
            column: crate::profile::Column::Answer,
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
            let whole = Whole {
                cx,
                question,
                part: at,
                section: form.section(at),
                holder,
                is_detailed_elsewhere: question.is_general && has_items,
            };
            out.claims.extend(whole.claims(&own, answer, answer.covered.or(general)));
        }
    }
    let outside = filled.unplaced.iter().map(|&it| (it, could_declare(cx, it)));
    for (words, declares) in outside.chain(filled.unasked.iter().map(|&it| (it, true))) {
        if declares {
            if outline.further.is_empty() {
                outline.further.push(Further {
                    name: "outside_the_questions".to_owned(),
                    familiar: true,
                    is_parent: false,
                });
                outline.parts.push(Part::default());
            }
            let part = outline.parts.len() - 1;
            outline.parts[part].entries.push(Entry::Record(Record {
                values: vec![Value {
                    column: crate::profile::Column::Answer,
                    label: &[],
                    paragraphs: vec![words],
                }],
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
        } else if words.size() > 3
            && cx.words[Cue::Negation].any(words)
            && crate::form::labels::is_denial(cx, words)
        {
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

impl<'a> Reader<'a, '_> {
    fn say(&mut self, said: Said<'a>, words: Phrase<'a>, answer: Phrase<'a>) -> &mut Statement<'a> {
        self.statements.push(Statement {
            said,
            words: words.trimmed(),
            answer,
            asked: self.asked,
            doubts: Vec::new(),
        });
        self.statements.last_mut().expect("just pushed")
    }

    /// What "Yes" says under this question, or else "No".
    fn reply(&self, is_yes: bool) -> Said<'a> {
        if is_yes == self.question.is_denial { Said::Nil } else { Said::Yes }
    }

    fn figures(&mut self) -> Figures<'a, '_> {
        Figures { cx: self.cx, legend: self.legend, out: self.out }
    }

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
                        || holder(&it[0]).is_none() && it[0].slot.holds != crate::profile::Column::Answer)
            }) {
                Some(record) => record.push(*entered),
                None => records.push(vec![*entered]),
            }
        }
        records.iter().for_each(|record| self.record(record));
    }
}

/// One holder's whole answer to one question.
struct Whole<'a, 'c> {
    cx: &'c Cx<'a>,
    question: &'c Question,
    part: usize,
    section: usize,
    holder: Option<Holder>,
    /// Whether a bare "Yes" here has its details under the other questions.
    is_detailed_elsewhere: bool,
}

impl<'a> Whole<'a, '_> {
    fn claim(&self, says: Says<'a>, from: &Statement<'a>) -> Claim<'a> {
        let (words, answer, doubts) = (from.words, from.answer, from.doubts.clone());
        Claim {
            says,
            words,
            answer,
            part: self.part,
            sections: vec![self.section],
            holder: self.holder,
            doubts,
        }
    }

    fn unnamed(&self, from: &Statement<'a>) -> Claim<'a> {
        let held = self.holder.map(|holder| Held { holder, words: &[], doubt: None });
        self.claim(Says::Item(Box::new(Item { held, ..Item::default() })), from)
    }

    fn claims(
        &self,
        said: &[&Statement<'a>],
        answer: &Answer<'a>,
        covered: Option<Chosen<'a>>,
    ) -> Vec<Claim<'a>> {
        let cx = self.cx;
        let of = |wanted: fn(&Said) -> bool| said.iter().copied().filter(move |it| wanted(&it.said));
        let (nil, yes) = (of(|it| matches!(it, Said::Nil)).next(), of(|it| matches!(it, Said::Yes)).next());
        let absent = said
            .iter()
            .find_map(|it| if let Said::Absent(absence) = it.said { Some((absence, *it)) } else { None });
        let mut claims: Vec<Claim> = said
            .iter()
            .filter_map(|it| Some(self.claim(Says::Item(Box::new(it.item()?.clone())), it)))
            .collect();
        let mut whole: Vec<Phrase> = said.iter().map(|it| it.answer).collect();
        whole.dedup_by(|a, b| a.first().map(|it| it.span) == b.first().map(|it| it.span));
        let whole = cx.join(whole);
        let all = |says: Says<'a>, from: &Statement<'a>| Claim { answer: whole, ..self.claim(says, from) };
        // With no vocabulary, each entry of a table is a row, though nothing says which of its words is a name.
        let are_entries = cx.language.is_none()
            && said.len() > 1
            && said.iter().all(|it| it.answer.iter().any(Token::is_break));
        if are_entries || said.iter().any(|it| it.is_current()) {
            // A line of its own that names nothing may be one more interest.
            let is_apart = |it: &&Statement| {
                !said.iter().any(|other| {
                    other.item().is_some()
                        && other.answer.first().map(|it| it.span) == it.answer.first().map(|it| it.span)
                })
            };
            let mut apart: Vec<&Statement> = of(|it| matches!(it, Said::Other)).filter(is_apart).collect();
            apart.dedup_by_key(|it| it.answer.first().map(|it| it.span));
            claims.extend(
                apart
                    .into_iter()
                    .map(|it| all(Says::Unconfirmed, it))
                    .map(|it| Claim { answer: it.words, ..it }),
            );
            let is_bare = |it: &&Statement| {
                it.answer.size() <= 3
                    && is_apart(it)
                    && (it.words.iter().any(Token::is_tick) || it.words.has("no"))
            };
            claims.extend(
                of(|it| matches!(it, Said::Nil))
                    .find(is_bare)
                    .map(|it| self.claim(Says::Nil { residual: false }, it)),
            );
            claims.extend(
                absent
                    .filter(|it| is_apart(&it.1))
                    .map(|(absence, it)| self.claim(Says::Absent(absence), it)),
            );
            return claims;
        }
        let other = of(|it| matches!(it, Said::Other)).next();
        let has_ended = !claims.is_empty();
        claims.push(match (other, yes, absent, nil) {
            (Some(other), None, Some((absence, it)), None)
                if other.answer.first().map(|it| it.span) == it.answer.first().map(|it| it.span)
                    && (!cx.words.types.any(other.words)
                        || cx.words[Cue::Unsure].opening(it.words).is_some()) =>
            {
                all(Says::Absent(absence), it)
            }
            (Some(other), ..) if cx.language.is_none() => all(Says::Unread { weighty: true }, other),
            (None, Some(yes), ..) if cx.language.is_none() => all(Says::Unread { weighty: true }, yes),
            (Some(other), None, _, Some(_)) => all(Says::Unread { weighty: true }, other),
            (Some(other), ..) => {
                let mut claim = Claim { answer: whole, ..self.unnamed(other) };
                claim.doubts.push("no name was found in the answer".to_owned());
                claim
            }
            (None, Some(yes), _, Some(nil)) if nil.asked == yes.asked => {
                all(Says::Unread { weighty: true }, yes)
            }
            (None, Some(yes), _, None) if self.is_detailed_elsewhere => {
                Claim { answer: whole, ..self.unnamed(yes) }
            }
            (None, Some(yes), _, None) => all(Says::Yes, yes),
            (None, _, Some((absence, it)), _) => all(Says::Absent(absence), it),
            (None, _, None, Some(nil)) => {
                let mut claim = all(Says::Nil { residual: false }, nil);
                let aside = of(|it| matches!(it, Said::Aside)).find(|it| it.words.size() > 1);
                claim
                    .doubts
                    .extend(aside.map(|it| format!("{} was taken to declare nothing", cx.quoted(it.words))));
                claim
            }
            (None, None, None, None) => {
                return [claims, self.unanswered(said, answer, covered, has_ended)].concat();
            }
        });
        claims
    }

    /// The claim for an answer that neither declares nor denies.
    fn unanswered(
        &self,
        said: &[&Statement<'a>],
        answer: &Answer<'a>,
        covered: Option<Chosen<'a>>,
        has_ended: bool,
    ) -> Vec<Claim<'a>> {
        let own = |words: Phrase<'a>| Statement {
            said: Said::Aside,
            words,
            answer: words,
            asked: None,
            doubts: Vec::new(),
        };
        let is_about_work = self.cx.words.types.any(self.cx.words_of(&self.question.heading));
        let claim = match (said.first(), covered, answer.heading) {
            (Some(first), ..)
                if self.holder.is_some_and(|it| !it.is_direct())
                    && self.cx.words[Cue::NoRelative].whole(first.words).is_some() =>
            {
                self.claim(Says::Nil { residual: false }, first)
            }
            (Some(first), ..)
                if is_about_work
                    && first.words.size() <= 6
                    && matches!(first.said, Said::Aside)
                    && self.cx.words[Cue::Harmless].whole(first.words).is_some() =>
            {
                let mut claim = self.claim(Says::Nil { residual: false }, first);
                claim
                    .doubts
                    .push(format!("{} was taken to mean that there is nothing", self.cx.quoted(first.words)));
                claim
            }
            (_, Some(nil), _) if nil.means != Means::Unchanged && (said.is_empty() || has_ended) => {
                self.claim(Says::Nil { residual: false }, &own(nil.words))
            }
            (Some(first), ..) => {
                let mut claim = self.claim(Says::Unread { weighty: true }, first);
                claim
                    .doubts
                    .extend(has_ended.then(|| "the answer gives only an interest that has ended".to_owned()));
                claim
            }
            (None, Some(unchanged), _) => self.claim(Says::Absent(Absence::Deferred), &own(unchanged.words)),
            (None, None, Some(heading)) => {
                let absence = if answer.has_unknown_mark { Absence::Unreadable } else { Absence::Blank };
                Claim { answer: &[], ..self.claim(Says::Absent(absence), &own(heading)) }
            }
            (None, None, None) => return Vec::new(),
        };
        vec![claim]
    }
}
