//! Finds whose a declaration is where no label says: by the names at its head and its foot.

use affiant_layout::{Phrase, PhraseExt, Token};

use crate::context::Context;
use crate::entries::entry::Entry;
use crate::names::person::is_name_alone;
use crate::profile::keys::{Cue, List};

/// A title or a signature is among this many lines at either end.
const NEAR_EDGE: usize = 4;

/// The runs of a line that could each be a person's full name, with the words that stand before them.
fn names<'a>(cx: &Context<'a>, line: Phrase<'a>) -> Vec<(Phrase<'a>, Phrase<'a>)> {
    let is_part = |at: usize| {
        let word = &line[at];
        let is_inner = at > 0 && line.get(at + 1).is_some_and(Token::is_capitalised);
        word.is_capitalised() && !cx.is(List::Grammar, word)
            || is_inner
                && (cx.is(List::NameLinks, word) && !cx.is(List::Grammar, word)
                    || word.is(".")
                        && (line[at - 1].text.len() == 1 || cx.is(List::Honorifics, &line[at - 1])))
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < line.len() {
        let end = (at..line.len())
            .find(|&it| {
                !(is_part(it) || it > at && line[it].glued && line[it].is_word()) || it > at && line[it].apart
            })
            .unwrap_or(line.len());
        let run = &line[at..end];
        let run =
            &run[run.iter().rposition(|it| cx.is(List::Honorifics, it)).map_or(0, |it| it + 1)..].trimmed();
        // Letters after a name, as in "Ada Quill OBE".
        let run = match run.split_last() {
            Some((last, rest))
                if rest.size() > 1
                    && last.text.len() <= 4
                    && run[run.len() - 1..].iter().all(|it| it.case == affiant_layout::Case::Upper)
                    && !rest.is_capitals() =>
            {
                rest
            }
            _ => run,
        };
        found.extend(is_name_alone(cx, run).then(|| (run, &line[..at])));
        at = end.max(at + 1);
    }
    found
}

/// Whether a short signature, such as a surname, a first name or initials, is that of a full name.
fn signs_for(short: Phrase, full: Phrase) -> bool {
    let initials: String =
        full.iter().filter(|it| it.is_capitalised()).filter_map(|it| it.text.chars().next()).collect();
    short.iter().any(|word| {
        word.text.len() > 2 && full.iter().any(|it| it.key == word.key)
            || word.text.replace('.', "") == initials
    })
}

/// The likeliest full name of the declarant. `signed` is what was found of it so far.
pub(super) fn find<'a>(
    cx: &Context<'a>,
    entries: &[Entry<'a>],
    greeting: Option<usize>,
    signed: Option<Phrase<'a>>,
) -> Option<Phrase<'a>> {
    let is_quoted = |it: &Entry<'a>| it.line().is_some_and(|it| cx.words[Cue::Quoted].any(it.text));
    let end = entries.iter().skip(NEAR_EDGE).position(is_quoted).map_or(entries.len(), |it| it + NEAR_EDGE);
    let is_edge = |at: &usize| *at < 2 * NEAR_EDGE || at + NEAR_EDGE >= end;
    let lines: Vec<(usize, Phrase)> =
        (0..end).filter(is_edge).filter_map(|at| Some((at, entries[at].line()?.whole))).collect();
    let foot: Vec<Phrase> = lines
        .iter()
        .filter(|it| it.0 + NEAR_EDGE >= end && it.1.size() <= 14)
        .map(|it| it.1)
        .chain(signed)
        .collect();
    let score = |at: usize, line: Phrase<'a>, name: Phrase<'a>, before: Phrase<'a>| {
        let lead = before.trimmed();
        let label = line.split(|it| it.is(":") || it.is_break()).next().unwrap_or_default();
        let is_other = [Cue::Greeting, Cue::Recorder, Cue::Witness].iter().any(|&cue| {
            cx.words[cue].closes(lead) || cx.words[cue].opening(label).is_some() && label.size() <= 3
        });
        let is_introduced = cx.words[Cue::Introduction].closes(lead);
        let is_in_prose = before.last().is_some_and(Token::is_word) || line.size() > 16;
        let is_interest =
            cx.words.holders.any(before) || cx.words.types.any(before) && !cx.words[Cue::Title].any(before);
        let is_signed =
            foot.iter().any(|it| !it.iter().any(|it| it.span == name[0].span) && signs_for(it, name));
        let is_foot = at + NEAR_EDGE >= end && at > 1;
        // Above "Dear", a name is the addressee's unless it is signed too.
        let is_head = at < NEAR_EDGE && greeting.is_none();
        match () {
            () if is_other || is_interest && !is_introduced || is_in_prose && !is_introduced => 0,
            () => {
                3 * u8::from(is_signed)
                    + 2 * u8::from(is_introduced)
                    + 2 * u8::from(is_foot && line.size() <= 10)
                    + u8::from(is_head && !name.is_capitals())
            }
        }
    };
    let scored = lines.iter().flat_map(|&(at, line)| {
        names(cx, line).into_iter().map(move |(name, before)| (name, score(at, line, name, before)))
    });
    let is_full = |name: Phrase| name[0].text.trim_end_matches('.').len() > 1;
    let fits = |name: Phrase| signed.is_none_or(|it| it.size() < 2 || signs_for(it, name));
    scored
        .rev()
        .filter(|it| it.1 > 0 && fits(it.0))
        .max_by_key(|it| (is_full(it.0), it.1, !it.0.is_capitals()))
        .map(|it| it.0)
}
