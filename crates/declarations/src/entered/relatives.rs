//! Relatives whom a return names once with their relationship, and elsewhere by first name alone.

use affiant_layout::{Case, Key, Phrase, Token};

use super::reader::QuestionReader;
use crate::context::Context;
use crate::fill::answers::Return;
use crate::phrase::holder::{self, Held};
use crate::profile::keys::{Cue, List};
use crate::record::Holder;

fn is_first_name(cx: &Context, word: &Token) -> bool {
    word.is_word()
        && word.case == Case::Title
        && !cx.is_everyday(word)
        && !cx.words.used.has(word)
        && ![List::Jobs, List::Bodies, List::LegalForms].iter().any(|&it| cx.is(it, word))
}

/// Each first name that stands beside a word for a relative, as in "my husband Alain" or "Jo (wife)".
pub(super) fn find<'a>(cx: &Context<'a>, filled: &Return<'a>) -> Vec<(Key, Holder)> {
    let mut found = Vec::new();
    for words in filled.answers.iter().flat_map(|it| &it.entered).map(|it| it.words) {
        for hit in cx.words.holders.find(words) {
            let holder = holder::from_word(cx, hit.value, &words[hit.start..hit.end], words).holder;
            let name = match (&words[..hit.start], &words[hit.end..]) {
                ([name, open], [close, ..]) if open.is("(") && close.is(")") => name,
                (_, [open, name, close, ..]) if open.is("(") && close.is(")") => name,
                (_, [name, next, ..]) if !next.is_capitalised() => name,
                _ => continue,
            };
            found.extend((!holder.is_direct() && is_first_name(cx, name)).then_some((name.key, holder)));
        }
    }
    found
}

impl<'a> QuestionReader<'a, '_> {
    /// The relative whose first name some words are.
    pub(super) fn relative_named(&self, words: Phrase<'a>) -> Option<Held<'a>> {
        let ([name] | [name, _]) = words else { return None };
        let holder = self.relatives.iter().find(|it| it.0 == name.key)?.1;
        (words.len() == 1 || words[1].is("'s")).then_some(Held { holder, words, doubt: None })
    }

    /// The holder of a line such as "Tom - electrician at Tarn Ltd", given the words on each side of its dash.
    pub(super) fn person_label(&self, label: Phrase<'a>, rest: Phrase<'a>) -> Option<Held<'a>> {
        let cx = self.cx;
        let is_post =
            cx.words.types.opening(rest).is_some() || rest.iter().take(3).any(|it| cx.is(List::Jobs, it));
        let has_body = rest.windows(2).any(|it| it[0].is_any(&["at", "@"]) && it[1].is_capitalised());
        let is_person = matches!(label, [name] if is_first_name(cx, name))
            && is_post
            && has_body
            && !cx.words[Cue::Street].any(rest);
        self.relative_named(label).or_else(|| {
            is_person.then_some(Held {
                holder: Holder::OtherFamily,
                words: label,
                doubt: Some("the first name that opens the line was taken to be a relative's"),
            })
        })
    }
}
