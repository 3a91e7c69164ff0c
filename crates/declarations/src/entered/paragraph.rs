//! Cuts an entered paragraph into the sentences and list entries that each say one thing.

use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::reader::QuestionReader;
use super::row;
use super::statement::Said;
use crate::form::{labels, lone};
use crate::names::collapse::collapse;
use crate::phrase::holder::{self, Held};
use crate::phrase::nil::is_near_nil;
use crate::phrase::sentence::sentences;
use crate::phrase::ticks::ticked;
use crate::profile::keys::{Cue, List};
use crate::record::{Holder, InterestType};

impl<'a> QuestionReader<'a, '_> {
    /// The sentences of a paragraph, and the parts of a list that semicolons or printed lines set apart.
    fn parts(&self, words: Phrase<'a>) -> Vec<Phrase<'a>> {
        let mut parts = Vec::new();
        for sentence in sentences(self.cx, words) {
            let (depth, mut from): (Vec<usize>, _) = (depths(sentence).collect(), 0);
            for at in 1..sentence.len() {
                let (last, next) = (&sentence[at - 1], &sentence[at]);
                let is_cut = last.is(";")
                    || next.is("+") && self.cx.is(List::Bodies, last)
                    || next.is_break() && !next.text.starts_with(['.', '…']);
                if depth[at] == 0 && (is_cut || self.starts_entry(&sentence[from..], at - from)) {
                    parts.push(&sentence[from..at]);
                    from = at;
                }
            }
            parts.push(&sentence[from..]);
        }
        parts.retain(|it| !it.is_blank());
        parts
    }

    /// How far down its page a word is printed.
    pub(super) fn top(&self, word: &Token) -> Option<f32> {
        self.cx.document.source.places(word.span).first().map(|it| it.bbox.0[1])
    }

    /// Whether a word opens a printed line that is a new entry of a list. A PDF does not say where a line only wraps.
    pub(super) fn starts_entry(&self, words: Phrase<'a>, at: usize) -> bool {
        let (cx, last, next) = (self.cx, &words[at - 1], &words[at]);

        let is_new_line =
            self.top(last).zip(self.top(next)).is_some_and(|(above, own)| own - above > 0.006) || next.apart;
        let is_postcode = at > 1
            && last.text.len() == 3
            && last.text.starts_with(|c: char| c.is_ascii_digit())
            && last.is_capitalised();
        let is_body = cx.is(List::Bodies, last) && !cx.is(List::LegalForms, last);
        let names_body = || {
            words[at + 1..]
                .iter()
                .take_while(|it| it.is_capitalised())
                .filter(|it| cx.is(List::LegalForms, it))
                .count()
                > 0
                && at > 2
                && cx.is_cue(Cue::WholeBody, last)
        };
        let ends = cx.is(List::LegalForms, last)
            || last.is(")")
            || is_postcode
            || is_body && (cx.is(List::Jobs, next) || names_body())
            || cx.is(List::Jobs, last) && words[..at].iter().any(|it| it.is_any(&["-", ","]));
        let goes_on = [List::LegalForms, List::Bodies].iter().any(|&it| cx.is(it, next)) && !is_postcode;
        is_new_line && ends && (next.is_capitalised() || is_postcode && next.is_number()) && !goes_on
    }

    /// Reads a paragraph of an answer. `answer` is all that it was entered with.
    pub(super) fn passage(&mut self, words: Phrase<'a>, answer: Phrase<'a>) {
        let cx = self.cx;
        let words =
            if words.iter().any(Token::is_tick) && !row::is_mark(words) { ticked(cx, words) } else { words };
        if cx.is_scanned(words)
            && is_near_nil(&cx.printed(words))
            && cx.words[Cue::Nil].whole(words).is_none()
        {
            let doubt = format!("{} was taken to be a nil that OCR misread", cx.quoted(words));
            return self.say(Said::Nil, words, answer).doubts.push(doubt);
        }
        let marker = affiant_document::marker(&cx.printed(words)).filter(|it| {
            it.word.is_empty() && it.closer != ' ' && (it.closer == ')' || !words[0].is_capitalised())
        });
        let start = marker.map_or(0, |it| {
            words.iter().take_while(|word| word.span.start < words[0].span.start + it.length).count()
        });
        if cx.words[Cue::RemarkLead].opening(words).is_some()
            && words.size() > 3
            && !words.iter().take(8).any(|it| it.is_any(&["i", "my"]))
        {
            return self.remark(words);
        }
        // A form's closing undertaking denies things too, and is taken for an answer where the form is not known.
        let undertakings =
            sentences(cx, words).into_iter().filter(|it| cx.words[Cue::Boilerplate].any(it)).count();
        let (outer, first) = (self.asked, self.statements.len());
        let (mut is_listed, labelled) =
            (false, words.iter().take(8).any(|it| it.is(":")) && self.holder_in(&words[..1]).is_some());
        for mut part in self.parts(&words[start..]) {
            if cx.words[Cue::Placeholder].whole(part).is_some() && part.size() > 1
                || part.has("/") && cx.words[Cue::EitherOr].any(part)
                || lone::is_printed_sentence(cx, part)
                    && cx.words[Cue::Instruction].opening(part).is_some()
                    && !cx.words[Cue::Deferred].any(part)
            {
                continue;
            }
            if cx.words[Cue::Remark].any(collapse(cx, part))
                && !part.iter().any(|it| it.is_any(&["i", "my", "me"]))
            {
                self.remark(part);
                continue;
            }
            // "Wife: curator at the Mill; trustee of the Tarn Fund" is all about her.
            let mut held = self
                .relative
                .clone()
                .filter(|_| is_listed && labelled && self.holder_in(part).is_none() && !part.has("i"));
            is_listed = part.last().is_some_and(|it| it.is(";"));
            // After "Me: …", a "Partner:" is no post.
            let follows_own = || {
                self.statements.iter().any(|it| {
                    it.answer.len() > 1 && it.answer[0].is_any(&["me", "self"]) && it.answer[1].is(":")
                })
            };
            let stop = part.iter().take(7).position(|it| it.is_any(&[":", "-"]) && !part[0].is("-"));
            if let Some((stop, holder)) =
                stop.and_then(|stop| Some((stop, labels::holder(cx, &part[..stop])?))).filter(|it| {
                    !cx.words.types.any(&part[..it.0]) && !cx.is(List::Jobs, &part[0])
                        || part[0].is("partner") && self.question.holder.is_some()
                        || (!self.question.holders.is_empty() && outer.is_none()
                            || follows_own()
                            || self.question.subject == Some(InterestType::Land))
                            && part[0].is("partner")
                })
            {
                held = Some(holder::named_in(cx, &part[..stop]).unwrap_or(Held {
                    holder,
                    words: &part[..stop],
                    doubt: None,
                }));
                // "Close family: my wife works at …"
                held = self
                    .holder_in(&part[stop + 1..])
                    .filter(|it| holder == Holder::OtherFamily && !it.holder.is_direct())
                    .or(held);
                self.asked = outer.or(self.slot_of(holder));
                part = &part[stop + 1..];
            } else if let Some((stop, person)) =
                stop.and_then(|it| Some((it, self.person_label(&part[..it], &part[it + 1..])?)))
            {
                self.asked = outer.or(self.slot_of(person.holder));
                (held, part) = (Some(person), &part[stop + 1..]);
            }
            self.sentence(collapse(cx, part), held, answer, first);
        }
        for statement in self.statements[first..]
            .iter_mut()
            .filter(|it| undertakings > 1 && matches!(it.said, Said::Nil) && it.words.size() > 8)
        {
            statement.said = Said::Aside;
        }
        self.explain_nil(first);
        self.asked = outer;
    }
}
