//! People's names.

use affiant_layout::{Phrase, PhraseExt, Token, TokenKind};

use crate::context::Context;
use crate::profile::keys::{Cue, List};
use crate::wording::{Listed, Wording};

/// The person's name that a value opens with.
pub(crate) fn person<'a>(cx: &Context<'a>, value: Phrase<'a>) -> Option<Phrase<'a>> {
    let value = value.trimmed();
    let start = value
        .iter()
        .take_while(|word| word.is_in(Wording::BeforeSignature) || (word.is("s") && word.glued))
        .count();
    let value = &value[start..];
    let commas = value.iter().filter(|word| word.is(",")).count();
    let goes_on = |(at, word): (usize, &Token)| match word.kind {
        // "Ada Quill Member for the ward of"
        TokenKind::Word
            if at > 1
                && cx.is(List::Jobs, word)
                && value.get(at + 1).is_some_and(|it| it.is_any(&["for", "of"])) =>
        {
            false
        }
        TokenKind::Word => {
            !(word.is_any(&["on", "at", "in", "this", "date", "dated", "of", "from"])
                && (!word.is_capitalised() || word.is("date")))
        }
        // "Quill, Ada" is one name; "Ada Quill, Clerk" is a name and a post.
        TokenKind::Punct if word.is(",") => {
            at == 1 && commas <= 2 && value.get(at + 1).is_some_and(Token::is_capitalised)
        }
        TokenKind::Punct => {
            word.is("-") && at > 1 && value[at - 1].is(".") && word.glued
                || word.is(".")
                    && at > 0
                    && (value[at - 1].text.len() <= 4 || value[at - 1].text.contains('.'))
        }
        _ => false,
    };
    let name = value[..value.iter().enumerate().take_while(|&it| goes_on(it)).count()].trimmed();
    let is_name = (1..=8).contains(&name.size())
        && name.iter().any(|word| !cx.is_everyday(word))
        && !(name[0].is("my") && cx.words.holders.any(name))
        && cx.words[Cue::Nil].whole(name).is_none()
        && !cx.words[Cue::Placeholder].any(name)
        && cx.words[Cue::Instruction].opening(name).is_none();
    is_name.then_some(name)
}

/// Whether the words look like a person's name and nothing else.
pub(crate) fn is_name_alone<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let words = &words[words.iter().take_while(|word| cx.is(List::Honorifics, word)).count()..];
    let is_part = |word: &Token| {
        let is_known = [List::Jobs, List::Bodies, List::LegalForms].iter().any(|&list| cx.is(list, word))
            || cx.is_everyday(word) && word.text.len() > 1;
        !word.is_word()
            || (word.is_capitalised() && !is_known)
            || cx.is(List::NameLinks, word) && !cx.is(List::Grammar, word)
    };
    person(cx, words).is_some_and(|name| {
        (2..=5).contains(&name.size()) && name.size() == words.size() && name.iter().all(is_part)
    })
}
