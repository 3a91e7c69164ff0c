//! Makes an interest of each entity in a clause, with its holder, its type and whether it has ended.

use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::entity::EntitySpan;
use super::reader::QuestionReader;
use super::statement::{Said, Statement};
use crate::claim::Item;
use crate::claim::long_list::own_words;
use crate::names;
use crate::phrase::holder::{self, Held};
use crate::phrase::kinds::types;
use crate::profile::keys::Cue;
use crate::record::Holder;

/// The year that a word is, if an interest could have ended in it.
pub(super) fn year(word: &Token) -> Option<i16> {
    word.text.parse().ok().filter(|it| (1950..2100).contains(it))
}

impl<'a> QuestionReader<'a, '_> {
    /// The holder that some words name. A parent governor is no parent, and a business partner no partner.
    pub(super) fn holder_in(&self, words: Phrase<'a>) -> Option<Held<'a>> {
        let cx = self.cx;
        // "Wife Jo" has the look of a name.
        let opens_with_holder =
            |it: &&[Token]| cx.words.holders.at(it, 0).is_some() && !names::is_strong(cx, it);
        let words = cx.keep(
            words
                .iter()
                .flat_map(|it| it.name_words().filter(opens_with_holder).unwrap_or(std::slice::from_ref(it)))
                .copied(),
        );
        let is_job =
            |at: usize| cx.words[Cue::NotRelative].find(words).any(|it| (it.start..it.end).contains(&at));
        let words = cx.keep((0..words.len()).filter(|&at| !is_job(at)).map(|at| words[at]));
        let start = words.iter().position(Token::is_content).unwrap_or(0);
        let partner = words.get(start).filter(|it| it.is("partner")).filter(|_| {
            words.get(start + 1).is_some_and(|it| {
                it.is("(")
                    && words.get(start + 3).is_some_and(|it| it.is(")"))
                    && words[start + 2].is_capitalised()
                    || cx.is_cue(Cue::PartnerVerb, it)
                    || it.is_capitalised()
                        && words[start + 2..].iter().take(2).any(|it| cx.is_cue(Cue::PartnerVerb, it))
                    || it.name_words().is_some_and(|it| !names::is_strong(cx, it))
                        && words.get(start + 2).is_some_and(|it| cx.is_cue(Cue::PartnerVerb, it))
            }) || self.question.holder.is_some()
                && !words.get(start + 1).is_some_and(|it| it.is_any(&names::LINKS))
        });
        let partner = partner.map(|_| Held {
            holder: Holder::DomesticPartner,
            words: &words[start..=start],
            doubt: None,
        });
        let by_name = || {
            self.relative_named(words.get(start)?.name_words()?)
                .filter(|_| !words.get(start + 1).is_some_and(|it| it.is("and")))
        };
        partner.or_else(|| holder::named_in(cx, words)).or_else(by_name)
    }

    /// Whether some words say that an interest is over.
    pub(super) fn has_ended(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        // "Was Secretary" has the look of a name.
        let words = match words.first().and_then(Token::name_words).filter(|it| !names::is_strong(cx, it)) {
            Some(opening) => cx.keep(opening.iter().chain(&words[1..]).copied()),
            None => words,
        };
        // "(previously at Harbour School, left 2023)" is about another body.
        let is_about_other = |&at: &usize| {
            words[at].is("(")
                && [Cue::Past, Cue::Ended].iter().any(|&cue| cx.words[cue].at(words, at + 1).is_some())
                && words[at..].iter().any(|it| it.name_words().is_some_and(|it| names::is_strong(cx, it)))
                && words[..at].iter().any(|it| it.name_words().is_some())
        };
        let words = &words[..(0..words.len().saturating_sub(1)).find(is_about_other).unwrap_or(words.len())];
        let is_sale = |at: usize| {
            words[at].is("sold")
                && (words[at..].has("to") && !words[..at].has("i")
                    || at > 0 && words[at - 1].is_any(&["is", "are"]))
        };
        let is_year_ahead = |at: usize| {
            let signed = self.filled.particulars.day(cx).map(|it| it.year());
            let until = words[at..].iter().find_map(|it| {
                it.date()
                    .and_then(|it| it.resolve(Some(affiant_core::date::DateOrder::DayFirst)))
                    .map(|it| it.year())
                    .or_else(|| year(it))
            });
            words[at].is_any(&["until", "till"])
                && until.zip(signed).is_none_or(|(until, signed)| until >= signed)
        };
        let ended = [Cue::Past, Cue::Ended].iter().flat_map(|&cue| cx.words[cue].find(words)).any(|hit| {
            let is_other_name = cx.words[Cue::OtherName]
                .at(words, hit.start)
                .is_some_and(|it| words.get(it.end).is_some_and(|it| it.name_words().is_some()));
            let is_grade =
                words[hit.start].is("retired") && words.get(hit.start + 1).is_some_and(|it| it.is("member"));
            // "member (stood down as chair)"
            let is_one_post = words.get(hit.end).is_some_and(|it| it.is("as"))
                && hit.start > 0
                && words[hit.start - 1].is("(")
                && cx.words.types.any(&words[..hit.start]);
            // "shares from a former employer"
            let is_source = hit.start > 1
                && words[hit.start - 2].is_any(&["from", "through", "via"])
                && words[hit.start].is("former");
            // "Retired - part time bookkeeper at …"
            let is_status = hit.start == 0
                && words[0].is("retired")
                && words.get(1).is_some_and(|it| it.is_any(&["-", "but", ";"]));
            !(is_one_post
                || is_source
                || is_status
                || is_sale(hit.start)
                || is_year_ahead(hit.start)
                || is_other_name
                || is_grade
                || words[hit.start].is("closed"))
        });

        let is_past_range = |it: &[Token]| {
            let signed = || self.filled.particulars.day(cx).map(|it| it.year());
            year(&it[0]).is_some()
                && it[1].is_any(&["-", "to"])
                && year(&it[2]).is_some_and(|end| signed().is_some_and(|it| end < it))
        };
        // "no ongoing connection"
        let goes_on = || {
            cx.words[Cue::GoesOn]
                .find(words)
                .any(|it| it.start == 0 || !words[it.start - 1].is_any(&["no", "not"]))
        };
        (ended || words.windows(3).any(is_past_range)) && !self.is_gift() && !goes_on()
    }

    /// The holder that some words about one entity name.
    fn held(&mut self, words: Phrase<'a>, name: usize) -> Option<Held<'a>> {
        let cx = self.cx;
        let (before, after) = words.split_at(name.min(words.len()));
        let is_own = before
            .iter()
            .position(|it| it.is("i"))
            .is_some_and(|at| cx.words[Cue::Affirms].at(before, at).is_some());
        let pronoun =
            before.iter().find(|it| it.is_any(&["he", "she", "his", "her"])).and(self.relative.clone());
        // "(50%, my wife holds the rest)" says who else has a share.
        let trailing = self.holder_in(after).filter(|held| {
            let end = after
                .iter()
                .position(|it| it.span == held.words[held.words.len() - 1].span)
                .map_or(0, |it| it + 1);
            held.holder == Holder::Joint
                || !is_own
                    && (self.question.holder.is_some()
                        || !after.get(end).is_some_and(|it| it.is_word() && !it.is("'s"))
                        || before.is_blank()
                            && after[..end].size() <= held.words.size() + 2
                            && !after[..end].iter().any(Token::is_figure)
                        || cx.words[Cue::RelativeClause].any(&after[..end])
                        || cx.words[Cue::OwnedBy].any(&after[..end]))
        });
        let joint = before.iter().position(|it| it.is("we")).map(|at| Held {
            holder: Holder::Joint,
            words: &before[at..=at],
            doubt: None,
        });
        let leading = self.holder_in(before).filter(|it| {
            !it.holder.is_direct() || it.holder == Holder::Joint || self.question.holder.is_some()
        });
        let own = is_own
            .then_some(Held { holder: Holder::Declarant, words: &[], doubt: None })
            .filter(|_| self.question.holder.is_none());
        let held = leading.or(pronoun).or(joint).or(trailing).or(own);
        self.relative = held.clone().filter(|it| !it.holder.is_direct()).or(self.relative.take());
        held
    }

    pub(super) fn items(
        &mut self,
        clause: Phrase<'a>,
        found: &[EntitySpan<'a>],
        held: &mut Option<Held<'a>>,
        is_labelled: bool,
        answer: Phrase<'a>,
    ) {
        let (cx, depth): (_, Vec<usize>) = (self.cx, depths(clause).collect());
        let names_first = clause[..found[0].0.start].size() == 0;
        let cut = |pair: &[EntitySpan]| {
            let mut joins = (pair[0].0.end..pair[1].0.start)
                .filter(|&at| depth[at] == 0 && clause[at].is_any(&[",", "and", "&", "/", "plus"]));
            if names_first {
                joins.next_back()
            } else {
                joins.clone().find(|&at| clause[at].is("and")).or(joins.next())
            }
            .unwrap_or(pair[0].0.end)
        };
        let cuts: Vec<usize> =
            [0].into_iter().chain(found.windows(2).map(cut)).chain([clause.len()]).collect();
        let (mut typed, is_all_ended) = (None, self.has_ended(&clause[..found[0].0.start]));
        for ((place, name), ends) in found.iter().zip(cuts.windows(2)) {
            let part = &clause[ends[0]..ends[1]];
            let own = self.held(part, place.start.saturating_sub(ends[0])).filter(|_| !is_labelled);
            let leads = own
                .as_ref()
                .is_some_and(|it| it.words.first().is_none_or(|it| it.span.start < name[0].span.start));
            *held = own.clone().filter(|_| leads).or(held.take());
            typed = types(cx, part).first().copied().or(typed);
            let has_ended =
                self.has_ended(part) || is_all_ended && !cx.words[Cue::GoesOn].any(part) && !part.has("now");
            let mut item =
                Item { name: Some(name), typed, held: own.or(held.clone()), has_ended, ..Item::default() };
            self.figures().figures(&mut item, part);
            let (words, answer) = own_words(cx, answer, clause, part);
            self.add(item, words, answer, None);
        }
    }

    /// Adds an interest for the holder whose slot is being read, unless that holder's answer has just named it.
    pub(super) fn add(
        &mut self,
        mut item: Item<'a>,
        words: Phrase<'a>,
        answer: Phrase<'a>,
        doubt: Option<String>,
    ) {
        let amount_doubt = item.amount_doubt(self.cx);
        let named = item.held.as_ref().map(|it| it.holder);
        let mut slots = vec![self.asked.or_else(|| self.slot_of(named?))];
        if self.asked.is_none() && named == Some(Holder::Joint) {
            slots.extend(self.slot_of(Holder::Spouse).map(Some));
        }
        if let Some(asked) =
            self.asked.filter(|&asked| named.is_none_or(|it| it == Holder::Declarant && !asked.is_direct()))
        {
            item.held = Some(Held { holder: asked, words: &[], doubt: None });
        }
        for asked in slots {
            let is_same = |it: &Statement| {
                let is_again = it.item().and_then(|it| it.name).zip(item.name).is_some_and(|(a, b)| {
                    a.len() >= b.len() && a[..b.len()].same_words(b) && b[0].span != a[0].span
                });
                is_again
                    && it.asked == asked
                    && it.answer.first().map(|it| it.span) == answer.first().map(|it| it.span)
                    && it.item().map(|it| it.held.as_ref().map(|it| it.holder))
                        == Some(item.held.as_ref().map(|it| it.holder))
            };
            if !self.statements.iter().rev().take(20).any(is_same) {
                let statement = self.say(Said::Item(Box::new(item.clone())), words, answer);
                statement.asked = asked;
                statement.doubts.extend(doubt.iter().chain(&amount_doubt).cloned());
            }
        }
    }
}
