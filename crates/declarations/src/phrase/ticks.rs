//! What a line of tick boxes says: the ticked options, and whatever is written beside them.

use affiant_layout::{Phrase, PhraseExt, Token, TokenKind};

use crate::context::Context;
use crate::names::collapse::collapse;
use crate::profile::keys::Cue;

/// The boxes of one line, and the words round them.
pub(crate) struct TickGroup<'a> {
    /// The question or label before the boxes.
    pub(crate) before: Phrase<'a>,
    /// The ticked options, each with its box.
    pub(crate) ticked: Vec<Phrase<'a>>,
    pub(crate) unticked: Vec<Phrase<'a>>,
    /// Writing that stands after an option and is not part of it.
    pub(crate) written: Vec<Phrase<'a>>,
}

fn is_ticked(token: &Token) -> bool {
    token.kind == TokenKind::Tick(true)
}

/// How many of the tokens before a box are its option, as "Yes" is in "Any shares? Yes ☐".
fn option_start(cx: &Context, words: Phrase) -> usize {
    let words = &words[..words.iter().rposition(Token::is_content).map_or(0, |at| at + 1)];
    let after_stop =
        words.iter().rposition(|word| word.is_any(&["?", ":", "."]) || word.is_break()).map(|at| at + 1);
    let is_short = |at: &usize| {
        words[*at].is_any(&["yes", "no"]) && *at + 1 == words.len() && !cx.words[Cue::Instruction].any(words)
    };
    (0..words.len()).find(is_short).or(after_stop).unwrap_or(0)
}

pub(crate) fn choice<'a>(cx: &Context<'a>, words: Phrase<'a>) -> TickGroup<'a> {
    let boxes: Vec<usize> = (0..words.len()).filter(|&at| words[at].is_tick()).collect();
    let (first, last) = (boxes[0], boxes[boxes.len() - 1]);
    let lead = words[..first].trimmed();
    let lead_is_option = lead.last().is_some_and(|word| word.is_any(&["yes", "no", "none", "nil"]))
        && !words[first - 1].is_any(&["?", ":"]);
    let trails = !lead.is_blank() && (words[last + 1..].is_blank() || lead_is_option);
    let mut choice =
        TickGroup { before: &words[..first], ticked: Vec::new(), unticked: Vec::new(), written: Vec::new() };
    if trails {
        let start = option_start(cx, &words[..first]);
        choice.before = &words[..start];
        let starts = std::iter::once(start).chain(boxes.iter().map(|at| at + 1));
        let options = starts.zip(&boxes).map(|(from, &at)| &words[from..=at]);
        (choice.ticked, choice.unticked) = options.partition(|option| option.last().is_some_and(is_ticked));
        choice.written.push(&words[last + 1..]);
        return choice;
    }
    for (index, &at) in boxes.iter().enumerate() {
        let option = &words[at..boxes.get(index + 1).copied().unwrap_or(words.len())];
        let is_stop = |word: &Token| word.is_any(&[":", "-"]) || word.is_break();
        let stop = option
            .iter()
            .enumerate()
            .skip(2)
            .find(|(_, word)| is_stop(word) || (word.apart && word.is_capitalised()))
            .map(|(at, _)| at);
        let beside = stop.map(|stop| &option[stop..]).filter(|rest| {
            collapse(cx, rest).iter().any(|word| word.name_words().is_some())
                || cx.words[Cue::Deferred].any(rest) && is_ticked(&option[0])
        });
        match beside {
            _ if is_ticked(&option[0])
                && cx.words[Cue::Nil].whole(&option[1..stop.unwrap_or(option.len())]).is_none() =>
            {
                choice.ticked.push(option)
            }
            Some(rest) => {
                choice.ticked.extend(is_ticked(&option[0]).then(|| &option[..option.len() - rest.len()]));
                choice.written.push(rest);
            }
            None if is_ticked(&option[0]) => choice.ticked.push(option),
            None => choice.unticked.push(option),
        }
    }
    choice
}

/// The words of a line with boxes, less its boxes and the options that are not ticked.
pub(crate) fn ticked<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Phrase<'a> {
    let choice = choice(cx, words);
    let before = Some(choice.before).filter(|it| !it.iter().any(|word| word.is_any(&["?", ":"])));
    let kept = before.into_iter().chain(choice.ticked).chain(choice.written);
    cx.keep(cx.join(kept).iter().filter(|word| !word.is_tick()).copied())
}
