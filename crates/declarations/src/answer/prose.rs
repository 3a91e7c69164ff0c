//! Reads a passage: sets aside what is not the declarant's answer, and hands on the rest clause by clause.

use affiant_core::Absence;
use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt, Token, depths};

use super::reader::{Lead, PartReader};
use super::sentence::Sentence;
use crate::claim::Says;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::entities::entities;
use crate::phrase::sentence::{clauses, sentences};
use crate::phrase::subject::subject;
use crate::phrase::voice::{
    after_answer_label, is_first_person, is_guidance, is_question, is_remark, without_guidance,
};
use crate::phrase::{holder, kinds, ticks};
use crate::profile::keys::{Cue, List};
use crate::profile::vocabulary::HolderWord;
use crate::record::Holder;
use crate::wording::{Listed, Wording};

impl<'a> PartReader<'a, '_> {
    pub(super) fn passage(&mut self, words: Phrase<'a>) {
        let cx = self.cx;
        if words.is_blank() {
            return;
        }
        if cx.words[Cue::RemarkLead].opening(words).is_some()
            && !is_first_person(&words[..words.len().min(8)])
        {
            if words.size() > 3 {
                self.remark(words);
            }
            return;
        }
        if matches!(words.trimmed(), [mark, rest @ ..] if mark.is("x") && cx.words[Cue::Nil].opening(rest).is_some())
        {
            self.claim_here(Says::Nil { residual: false }, words);
            return;
        }
        if words.iter().any(Token::is_tick) {
            return self.ticks(words);
        }
        if !cx.rules.moves_items() && cx.words[Cue::Example].opening(words).is_some() {
            return self.out.set_aside.push(words);
        }
        if cx.rules.moves_items() && self.is_hearsay(words) {
            return self.remark(words);
        }
        let (first, mut after_remark, mut after_guidance) = (self.out.claims.len(), false, false);
        for sentence in sentences(cx, words) {
            // "Your answer:" ends the form's words, and is none of the declarant's.
            let answer = after_answer_label(cx, sentence);
            after_guidance &= answer.is_none();
            let named = collapse(cx, answer.unwrap_or(sentence));
            // What follows a remark in its paragraph is by the same hand, unless the declarant plainly resumes.
            after_remark = is_remark(cx, named) || (after_remark && !is_first_person(named));
            let is_bare = !is_first_person(named)
                && named.size() > 5
                && !named.iter().filter_map(Token::name_words).any(|name| names::has_legal_form(cx, name));
            let replies =
                [Cue::Deferred, Cue::Refused, Cue::NotRequired].iter().any(|&cue| cx.words[cue].any(named))
                    || cx.words[Cue::Nil].opening(named).is_some()
                    || cx.words.holders.opening(named).is_some();
            // A paragraph that opens as guidance goes on as guidance.
            let is_more_guidance =
                after_guidance && is_bare && !replies && !is_question(named) && !self.sections.is_empty();
            after_guidance =
                is_more_guidance || (is_guidance(cx, named) && !is_question(named) && !named.is_bracketed());
            if after_remark {
                self.remark(sentence);
            } else if !is_more_guidance {
                let outer = self.answer;
                self.answer = outer.or(Some(answer.unwrap_or(sentence)));
                self.sentence(named);
                self.answer = outer;
            }
        }
        self.vet_nils(words, first);
    }

    fn ticks(&mut self, words: Phrase<'a>) {
        let cx = self.cx;
        let choice = ticks::choice(cx, words);
        for &option in &choice.unticked {
            // "☐ I hold shares (no)": the bracket is the declarant's.
            let aside =
                option.iter().position(|it| it.is_any(&["(", "-"]) && !it.glued).map(|at| &option[at + 1..]);
            if let Some((no, topic)) = aside
                .filter(|it| {
                    it.first().is_some_and(|it| it.is("no")) && it.get(1).is_none_or(|it| !it.is_word())
                })
                .zip(subject(cx, option).filter(|it| it.strong && self.sections.is_empty()))
            {
                self.claim(Says::Nil { residual: false }, &no[..1], topic.sections);
                continue;
            }
            self.out.set_aside.push(option);
            // With no headings, a statement left unticked is the form's question about its subject.
            if let Some(topic) = subject(cx, option).filter(|it| it.strong && self.sections.is_empty()) {
                self.focus.clone_from(&topic.sections);
                self.claim(Says::Absent(Absence::Blank), option, topic.sections);
            }
        }
        if !choice.before.is_blank() {
            self.label(collapse(cx, choice.before));
        }
        for option in choice.ticked {
            let text = cx.keep(option.iter().filter(|word| !word.is_tick()).copied());
            let first = self.out.claims.len();
            let offers_nil = |words: Phrase| {
                cx.words[Cue::Negation].any(words)
                    && words.iter().any(|word| word.is_any(&["if", "here", "for"]))
                    && words.iter().any(|word| word.is_in(Wording::TickWord))
            };
            if offers_nil(text)
                || (text.is_blank()
                    && (offers_nil(choice.before) || cx.words[Cue::Nil].whole(choice.before).is_some()))
            {
                self.claim_here(Says::Nil { residual: false }, cx.join([choice.before, option]));
                continue;
            }
            self.ticked = true;
            self.passage(text);
            self.ticked = false;
            // The evidence for a ticked option shows its box.
            for claim in self.out.claims.iter_mut().skip(first).filter(|claim| claim.item().is_none()) {
                claim.words = option.trimmed();
            }
        }
        choice.written.into_iter().for_each(|written| self.passage(written));
    }

    /// Takes note of a question or label, which says what the next words answer.
    fn label(&mut self, words: Phrase<'a>) {
        let cx = self.cx;
        let topic = subject(cx, words);
        let asks_any = words.iter().any(|word| word.is_in(Wording::AsksAny))
            && !words.iter().any(|word| word.is_in(Wording::AsksBesides));
        let is_own = topic.as_ref().is_some_and(|it| {
            self.sections.is_empty()
                || self.in_family()
                || it.sections.iter().any(|section| self.sections.contains(section))
        });
        let is_prompt =
            !is_question(words) && (is_guidance(cx, words) || words.iter().all(|word| cx.is_everyday(word)));
        let follows_item = self.own_claims().iter().any(|claim| claim.item().is_some());
        let is_side = !(is_own || asks_any || is_prompt || !cx.rules.moves_items())
            || (follows_item && is_question(words));
        self.side_question = is_side.then_some(words);
        if let Some(topic) = topic.filter(|it| it.strong) {
            self.out.mentioned.extend(topic.sections.iter().map(|&section| (section, words)));
            self.focus = topic.sections;
        }
    }

    fn sentence(&mut self, words: Phrase<'a>) {
        let cx = self.cx;
        if cx.words[Cue::Example].opening(words).is_some()
            || cx.words[Cue::Placeholder].whole(words).is_some()
        {
            return self.out.set_aside.push(words);
        }
        self.out.set_aside.extend(cx.words[Cue::Example].first(words).map(|hit| &words[hit.start..]));
        let colon = words
            .iter()
            .zip(depths(words))
            .position(|(word, depth)| depth == 0 && (word.is(":") || word.is_break()));
        if let Some((label, rest)) =
            colon.map(|at| (&words[..at], &words[at + 1..])).filter(|(label, _)| !label.is_blank())
            && self.labelled(label, rest, words[label.len()].is(":"))
        {
            return;
        }
        // A point of a list that is only "mother" stands over her interests.
        if let Some(word) =
            cx.words.holders.whole(words).filter(|_| self.is_listed && self.sections.is_empty())
        {
            self.lead = Lead { held: Some(holder::from_word(cx, word, words, words)), types: Vec::new() };
            return;
        }
        let words = without_guidance(cx, words);
        if words.is_blank() {
            return;
        }
        if is_question(words)
            && !(is_first_person(words) && cx.words[Cue::Affirms].any(words)
                || cx.words[Cue::Negation].opening(words).is_some() && words.has(","))
        {
            return self.label(words);
        }
        let plain = if words.is_bracketed() { words } else { cx.unbracketed(words) };
        let greeted = cx.words[Cue::Greeting].opening(words).map(|hit| {
            hit.end + words[hit.end..].iter().take_while(|word| !word.is_any(&[",", "-", ":"])).count()
        });
        if is_guidance(cx, plain) && !self.is_plain_answer(words) || self.is_printed_note(words) {
            if cx.words[Cue::Instruction].any(words) || words.is_bracketed() {
                self.out.set_aside.push(words);
            }
            if self.sections.is_empty() {
                self.focus = subject(cx, words)
                    .filter(|it| it.strong && it.sections.len() == 1)
                    .map_or(std::mem::take(&mut self.focus), |it| it.sections);
            }
            return;
        }
        // "With reference to your letter, I, Ada Quill, …"
        let opens =
            words.windows(3).position(|it| it[0].is("i") && it[1].is(",") && it[2].name_words().is_some());
        let words = &words[opens.filter(|&at| !cx.words.types.any(&words[..at])).unwrap_or(0)..];
        let greeted = greeted.filter(|_| opens.is_none());
        // What stands between "I," and "declare" is the declarant's name and post.
        let declares = words
            .iter()
            .position(|word| cx.is_cue(Cue::Avows, word))
            .filter(|_| matches!(words, [first, comma, ..] if first.is("i") && comma.is_any(&[",", "the"])));
        self.out.set_aside.extend(declares.map(|at| &words[..at]));
        let words = declares.map_or(&words[greeted.unwrap_or(0)..], |at| {
            cx.keep(words[..1].iter().chain(&words[at..]).copied())
        });
        if self.sections.is_empty()
            && (!cx.words[Cue::Title].any(words) || cx.words[Cue::Negation].any(words))
            && (holder::named_in(cx, words).is_none() || words.iter().all(|word| word.name_words().is_none()))
        {
            let topics = cx.rules.topics.find(words).filter(|hit| hit.value.strong);
            self.out.mentioned.extend(topics.map(|hit| (hit.value.section, words)));
        }
        let mut sentence = Sentence::new(words);
        for clause in clauses(cx, words) {
            self.clause(clause, &mut sentence);
        }
        self.end_sentence(sentence);
    }

    /// Reads "label: rest" where the label is the form's. Returns whether it did.
    fn labelled(&mut self, label: Phrase<'a>, rest: Phrase<'a>, has_colon: bool) -> bool {
        let cx = self.cx;
        let bare = cx.unbracketed(label);
        if let Some(word) = cx.words.holders.whole(bare).or_else(|| {
            bare.trimmed()
                .first()
                .filter(|it| it.is("partner") && self.in_family() && bare.size() == 1)
                .map(|_| HolderWord::Is(Holder::DomesticPartner))
        }) {
            // "Spouse:" with nothing after it stands over a list.
            let held = holder::from_word(cx, word, label, label);
            let outer = std::mem::replace(&mut self.lead, Lead { held: Some(held), types: Vec::new() });
            if !rest.is_blank() {
                let asked =
                    self.lead.held.as_ref().map(|held| held.holder).filter(|_| !cx.rules.moves_items());
                let was_asked = std::mem::replace(&mut self.asked, asked);
                self.sentence(rest);
                (self.lead, self.asked) = (outer, was_asked);
            }
            return true;
        }
        if !has_colon && !is_guidance(cx, bare) && !is_question(label)
            || label.iter().any(|word| word.name_words().is_some_and(|name| names::is_strong(cx, name)))
                && !is_guidance(cx, bare)
        {
            return false;
        }
        if cx.words[Cue::Nil].whole(bare).is_some() && rest.size() <= 1 {
            // "Nil return: Yes" is a nil; with "No" or nothing after it, it is no answer.
            if cx.words[Cue::Yes].whole(rest).is_some() || rest.has("x") || self.ticked {
                self.claim_here(Says::Nil { residual: false }, cx.join([label, rest]));
            }
            return true;
        }
        if is_guidance(cx, bare) || is_question(label) {
            let explains = bare.size() <= 2 && !bare.has("if") && !is_question(label)
                || bare.iter().any(|word| word.is_in(Wording::Explains))
                    && cx.words[Cue::Nil].whole(rest).is_none()
                    && !bare.has("if");
            // "Your shares: Tarn plc" only sounds like the form speaking.
            let is_own =
                bare.trimmed().first().is_some_and(|word| word.is("your")) && self.is_plain_answer(rest);
            self.label(label);
            if !explains || is_own || is_first_person(rest) {
                self.sentence(rest);
            }
            return true;
        }
        if is_first_person(label)
            || cx.words[Cue::Negation].any(bare)
            || cx.words.holders.any(bare)
            || cx.words[Cue::Yes].whole(bare).is_some()
        {
            return false;
        }
        let types = kinds::types(cx, bare);
        if rest.is_blank() {
            self.lead = Lead { held: self.lead.held.clone(), types };
            self.label(label);
            return true;
        }
        if cx.words[Cue::Nil].whole(rest).is_some() && subject(cx, bare).is_none() && types.is_empty() {
            self.label(label);
            self.sentence(rest);
            self.side_question = None;
            return true;
        }
        false
    }

    /// Whether a sentence that sounds like guidance is an answer all the same, as "Board advice to Tarn Ltd" is.
    fn is_plain_answer(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        let has_entity = entities(cx, words).iter().any(|&at| {
            words[at].name_words().is_some_and(|name| names::is_strong(cx, name) && !self.is_own_body(name))
        });
        let orders = words
            .iter()
            .any(|word| word.is_any(&["you", "your", "please", "if", "must", "should", "such", "like"]));
        has_entity
            && !orders
            && cx.words[Cue::Instruction]
                .opening(words)
                .is_none_or(|hit| words[hit.start].is_in(Wording::OrderOrWork))
    }

    /// Whether a sentence with no verb is the form's description of a section: "Shares, bonds and funds."
    fn is_printed_note(&self, words: Phrase<'a>) -> bool {
        let cx = self.cx;
        let has_entity = || {
            entities(cx, words).iter().any(|&at| {
                words[at].name_words().is_some_and(|name| {
                    !self.is_own_body(name)
                        && (names::is_strong(cx, name) || cx.words.types.any(words) && !self.is_above_grid)
                })
            })
        };
        let replies = [Cue::Deferred, Cue::Refused, Cue::NotRequired, Cue::Redacted, Cue::Unreadable]
            .iter()
            .any(|&cue| cx.words[cue].any(words) && (cue != Cue::Deferred || words.size() <= 14))
            || cx.words[Cue::Nil].opening(words).is_some()
            || cx.words[Cue::Negation].opening(words).is_some()
            || cx.words[Cue::Yes].whole(words).is_some();
        let style = cx.style(words);
        if self.sections.is_empty()
            || is_first_person(words)
            || replies
            || style.contains(Style::ENTERED)
            || has_entity()
        {
            return false;
        }
        let has_sum = words.iter().any(|word| {
            word.money().is_some_and(|money| matches!(money.sum, affiant_core::money::Sum::Exact(_)))
        });
        let is_set_apart = style.intersects(Style::ITALIC | Style::SMALL) || words.is_bracketed();
        let is_general = words.iter().any(|word| {
            word.is_any(&["any", "all", "each", "every", "etc", "whether", "anything", "anyone"])
        });
        let is_list = cx.rules.topics.find(words).count() + cx.words.holders.find(words).count() >= 2
            && words.iter().any(|word| word.is_any(&[",", "or", "and", "/"]));
        let is_unnamed = cx.words[Cue::Unnamed].any(words)
            || cx.words[Cue::Indefinite].any(words) && !words.has("or") && !is_general;
        let is_first = self.out.claims.len() == self.first_claim;
        // An unknown form's instructions can say anything, so there it is their place and length that tell.
        let is_instruction = !cx.rules.moves_items()
            && !has_sum
            && !words.iter().any(|word| word.date().is_some())
            && (self.is_above_grid
                || (is_first && self.echoes_heading(words))
                || (words.size() > 14 && words.iter().all(|word| word.name_words().is_none())));
        if is_instruction {
            return true;
        }
        let speaks_of_relative = cx.words[Cue::Affirms].any(words)
            && cx.words.holders.opening(words).is_some()
            || cx.words[Cue::Negation].any(words) && !is_set_apart;
        is_first && !has_sum && !is_unnamed && !speaks_of_relative && (is_set_apart || is_general || is_list)
    }

    /// Whether a sentence with no name in it repeats a word of its heading, as a definition does.
    fn echoes_heading(&self, words: Phrase<'a>) -> bool {
        let stem = |word: &Token| {
            word.text
                .get(..4)
                .map(str::to_ascii_lowercase)
                .filter(|_| word.is_word() && !self.cx.is(List::Grammar, word))
        };
        let label = self.heading.map_or(&[][..], |heading| heading.label);
        words.size() > 6
            && words.iter().all(|word| word.name_words().is_none() && !word.is_number())
            && words.iter().filter_map(stem).any(|own| label.iter().filter_map(stem).any(|it| it == own))
    }
}
