//! Reads the particulars of a form that stand without a label.

use affiant_document::Kind;
use affiant_layout::{Phrase, PhraseExt};

use super::walker::{Stage, Walker};
use crate::about::Rank;
use crate::entries::entry::Entry;
use crate::entries::line::{EntryLine, Origin};
use crate::names::person::is_name_alone;
use crate::names::{self, LINKS};
use crate::phrase::label::field_of;
use crate::profile::keys::{Cue, Field};
use crate::wording::{Listed, Wording};

impl<'a> Walker<'a, '_> {
    /// Particulars that stand without a label: a letter's date, a name under "Yours sincerely".
    pub(super) fn unlabelled(&mut self, line: &EntryLine<'a>, entries: &[Entry<'a>], at: usize) -> bool {
        let (cx, words, text) = (self.cx, self.cx.words, line.whole);
        let particulars = &mut self.outline.particulars;
        let signs =
            (self.stage != Stage::Section || self.headings_left == 0) && particulars.add_mentions(cx, text);
        if signs
            && self.stage == Stage::Section
            && (text[0].is_in(Wording::Signs) || !words.types.any(text))
            && !words[Cue::Negation].any(text)
            && !words[Cue::Deferred].any(text)
        {
            self.enter(Stage::Closed);
            return true;
        }
        let particulars = &mut self.outline.particulars;
        if let Some(field) = field_of(cx, line.text).filter(|field| {
            self.stage != Stage::Section
                || self.headings_left == 0
                    && matches!(field, Field::Date | Field::DeclaredOn | Field::Signature)
        }) {
            let next = entries
                .get(at + 1)
                .and_then(Entry::line)
                .filter(|next| next.label.is_none() && matches!(next.kind, Kind::Body | Kind::Quote));
            particulars.add(field, Rank::Mentioned, next.map_or(&[], |next| next.text));
            if self.stage == Stage::Section {
                self.enter(Stage::Closed);
            }
            return true;
        }
        // An unfamiliar label over a person's name, at the top of a form, is most likely the declarant's.
        if self.stage == Stage::Opening && line.label.is_some() && is_name_alone(cx, line.value) {
            let is_called_name =
                line.label.is_some_and(|label| label.has("name")) && line.column(cx).is_none();
            particulars.add(
                Field::Declarant,
                if is_called_name { Rank::Mentioned } else { Rank::Implied },
                line.value,
            );
        }
        let is_own_date = |label: Phrase| {
            label.iter().any(|word| word.is_in(Wording::DateLabel)) && !words[Cue::OtherDate].any(label)
        };
        if self.stage != Stage::Section && line.label.is_some_and(is_own_date) {
            particulars.add(Field::Date, Rank::Implied, line.value);
        }
        if self.stage == Stage::SignedOff
            && !particulars.has(Field::Signature)
            && text.size() <= 8
            && words[Cue::SignOff].whole(text).is_none()
        {
            particulars.add(Field::Signature, Rank::Implied, text);
        }
        let is_dateline = text.iter().any(|word| word.date().is_some())
            && text.size() <= 7
            && text.iter().all(|word| {
                !word.is_word()
                    || word.is_any(&["at", "on", "in", "this", "the"])
                    || word.is_capitalised()
                        && !cx.words.types.any(std::slice::from_ref(word))
                        && !word.is_in(Wording::NoPlace)
                        && !names::has_legal_form(cx, text)
            })
            && line.label.is_none();
        let is_apart =
            self.stage != Stage::Section || (self.headings_left == 0 && (line.after_gap || text.size() == 1));
        if is_dateline && is_apart {
            particulars.add(Field::Date, Rank::Implied, text);
            if text.size() > 2 && at > 2 {
                particulars.add(Field::Signature, Rank::Implied, text);
            }
            return true;
        }
        let next_is_last_name = entries.len() <= at + 4
            && entries.get(at + 1).and_then(Entry::line).is_some_and(|next| is_name_alone(cx, next.whole));
        if self.greeting.is_some_and(|greeting| at > greeting)
            && self.stage != Stage::SignedOff
            && next_is_last_name
            && text.size() <= 5
            && text.last().is_some_and(|word| word.is(","))
        {
            self.enter(Stage::SignedOff);
            return true;
        }
        let particulars = &mut self.outline.particulars;
        if entries.len() <= at + 3
            && at > 0
            && self.stage != Stage::Section
            && line.after_gap
            && is_name_alone(cx, text)
        {
            particulars.add(Field::Signature, Rank::Implied, text);
            self.enter(Stage::SignedOff);
            return true;
        }
        let sign_off = words[Cue::SignOff].opening(text).filter(|hit| {
            text[hit.end..].is_blank()
                || (text.size() <= 6
                    && !text[hit.end].is_content()
                    && text[hit.end..].iter().all(|word| !word.is_word() || word.is_capitalised()))
        });
        if let Some(hit) = sign_off.filter(|_| self.headings_left == 0) {
            particulars.add(Field::Signature, Rank::Implied, &text[hit.end..]);
            self.enter(Stage::SignedOff);
            return true;
        }
        // "Ada Quill | Finance Director | Tarn Ltd" signs a message.
        let name = particulars.declarant(cx).filter(|it| it.size() > 1).or(self.signer);
        let is_signature = self.headings_left == 0
            && at > 2
            && name.is_some_and(|name| {
                text.get(..name.len()).is_some_and(|it| it.same_words(name))
                    && text.get(name.len()).is_some_and(|it| !it.is_content() && !it.is_any(&[".", ":"]))
            })
            && !text.iter().any(|it| it.is_any(&["i", "my"]) || it.is_figure())
            && entries.len() <= at + 4
            && !words[Cue::Negation].any(text);
        if is_signature {
            particulars.add(Field::Signature, Rank::Implied, text);
            self.enter(Stage::SignedOff);
            return true;
        }
        let is_addressed =
            self.stage == Stage::Opening && at < 6 && words[Cue::Addressed].opening(text).is_some();
        if is_addressed {
            return true;
        }
        let particulars = &mut self.outline.particulars;
        let is_own_name = self.headings_left == 0
            && text.size() <= 4
            && line.after_gap
            && particulars.declarant(cx).is_some_and(|name| {
                text.iter()
                    .filter(|word| word.is_word() && word.text.len() > 1)
                    .all(|word| name.iter().any(|part| part.key == word.key))
                    && text.iter().any(|word| word.text.len() > 2)
            });
        let certifies = self.headings_left == 0
            && self.stage == Stage::Section
            && line.origin != Origin::Answer
            && words[Cue::Boilerplate].find(text).any(|hit| hit.start <= 1 && text[hit.start].is("i"));
        if is_own_name
            && self.stage == Stage::Opening
            && at > 3
            && self.outline.parts.iter().any(|part| part.entries.len() > 1)
        {
            self.enter(Stage::SignedOff);
        } else if is_own_name && self.stage == Stage::Section || certifies {
            self.enter(Stage::Closed);
        }
        let is_letterhead = self.stage == Stage::Opening
            && at < 6
            && text.size() <= 14
            && (text.is_capitals() && at == 0 || !words[Cue::Affirms].any(text))
            && !text.iter().any(|word| word.is_any(&["i", "my", "is", "me"]))
            && !words.types.opening(text).is_some_and(|hit| {
                hit.value.strong && text.get(hit.end).is_some_and(|next| next.is_any(&LINKS))
            })
            && line.kind != Kind::Item
            && !text.iter().any(|word| word.is_figure())
            && !text.last().is_some_and(|word| word.is("."));
        let is_date_alone = |line: &EntryLine| line.whole.size() == 1 && line.whole[0].date().is_some();
        let heads_note = at < 3
            && entries.get(at + 1).and_then(Entry::line).is_some_and(is_date_alone)
            && at > 0
            && self.greeting.is_none();
        if (heads_note || at == 0 && self.greeting.is_some()) && is_name_alone(cx, text) {
            self.outline.particulars.add(Field::Sender, Rank::Implied, text);
        }
        if is_letterhead {
            // "Declaration of interests - Ada Quill - 1 May 2024"
            for piece in text
                .split(|word| {
                    word.is_any(&["-", ":", "/"]) && (!word.glued || word.is(":")) || word.is_break()
                })
                .skip(usize::from(!text.has("/")))
                .filter(|_| words[Cue::Title].any(text) || text.has("interests"))
            {
                let field = if piece.size() == 1 && piece.iter().any(|word| word.date().is_some()) {
                    Field::Date
                } else {
                    Field::Sender
                };
                if field == Field::Date || (is_name_alone(cx, piece) && !piece.is_capitals()) {
                    self.outline.particulars.add(field, Rank::Implied, piece);
                }
            }
            self.outline.letterhead.push(text);
        }
        // Addresses and signature blocks give people's posts, which are no interests.
        let is_block = self.greeting.is_some_and(|greeting| at <= greeting) || self.stage == Stage::SignedOff;
        is_block
            && (text.size() <= 14
                || self.stage == Stage::SignedOff
                    && !words[Cue::Remark].any(text)
                    && words[Cue::RemarkLead].opening(text).is_none())
            && !text.iter().any(|word| word.is_any(&["i", "my", "ps", "nil", "none"]))
    }
}
