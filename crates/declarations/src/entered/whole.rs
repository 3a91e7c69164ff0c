//! Makes claims from the whole of one holder's answer to one question.

use affiant_core::Absence;
use affiant_layout::{Phrase, PhraseExt, Token};

use super::statement::{Said, Statement};
use crate::claim::{Claim, Item, Says};
use crate::context::Context;
use crate::fill::answers::{Answer, Chosen};
use crate::phrase::holder::Held;
use crate::profile::form::{Means, Question};
use crate::profile::keys::Cue;
use crate::record::Holder;

/// One holder's whole answer to one question.
pub(super) struct WholeAnswer<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) question: &'c Question,
    pub(super) part: usize,
    pub(super) section: usize,
    pub(super) holder: Option<Holder>,
    /// Whether a bare "Yes" here has its details under the other questions.
    pub(super) is_detailed_elsewhere: bool,
}

impl<'a> WholeAnswer<'a, '_> {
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

    pub(super) fn claims(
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
