//! Minutes and clerks' notes, in which somebody else writes down what a person declared.
//!
//! Each declarant's sentences are put into the first person, and the rest of the business is left out.

mod people;
mod voice;

use affiant_document::Kind;
use affiant_layout::{Phrase, PhraseExt};

use self::people::People;
use self::voice::Speaker;
use super::entry::Entry;
use super::lettered::answers_by_letter;
use super::line::{EntryLine, Origin};
use super::list::Entries;
use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::sentence::sentences;
use crate::phrase::subject::subject;
use crate::profile::keys::{Column, Cue};
use crate::wording::{Listed, Wording};

/// An account of more lines than this is a report, in which a third person is no declarant.
const LONGEST: usize = 400;

fn is_first_person(words: Phrase) -> bool {
    words.iter().any(|it| it.is_any(&["i", "my", "undersigned"]))
}

/// Whether a sentence in the first person declares or denies an interest.
fn declares<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let named = collapse(cx, words);
    let is_denial = cx.words[Cue::Negation].any(named);
    let is_about = cx.words.types.find(named).any(|it| it.value.strong)
        || cx.rules.topics.find(named).any(|it| it.value.strong)
        || (is_denial || named.has(":")) && named.iter().any(|it| it.is_in(Wording::DeclaredThing));
    let announces = named.last().is_some_and(|it| it.is(":")) && named.has("have");
    is_first_person(named)
        && (announces
            || is_about
                && (is_denial
                    || cx.words[Cue::Affirms].any(named)
                    || named
                        .iter()
                        .any(|it| it.name_words().is_some_and(|it| names::has_legal_form(cx, it)))))
}

/// Whether a sentence could say anything about an interest, unlike "I signed the minute book".
fn bears_on_interests<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let named = collapse(cx, words);
    let cues = [Cue::Negation, Cue::Past, Cue::Deferred, Cue::Refused, Cue::Unnamed];
    declares(cx, words)
        || cx.words.types.any(named)
        || cx.rules.topics.any(named)
        || cues.iter().any(|&cue| cx.words[cue].any(named))
        || answers_by_letter(cx, words)
        || named.iter().any(|it| it.is_figure() || it.name_words().is_some_and(|it| names::is_strong(cx, it)))
}

fn is_heading<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> bool {
    let label = line.label.unwrap_or(line.text);
    label.size() <= 6
        && !label.has(".")
        && !cx.words[Cue::Proceedings].any(label)
        && line.field(cx).is_none()
        && subject(cx, collapse(cx, label)).is_some_and(|it| it.strong)
        && !cx.words[Cue::Reported].any(label)
}

/// Whether a paragraph opens with its subject, as in "Directorships. She is …".
fn has_run_in_heading<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> bool {
    matches!(sentences(cx, line.text)[..], [first, _, ..] if !cx.words[Cue::Affirms].any(first) && is_heading(cx, &line.answer(cx, first.trimmed())))
}

/// What one line of the account has for one person.
struct Retelling<'a> {
    entry: usize,
    person: usize,
    words: Vec<Phrase<'a>>,
    declarations: usize,
}

/// Each person's sentences. `None` if the writer declares interests of their own.
fn sayings<'a>(
    cx: &Context<'a>,
    entries: &Entries<'a>,
    people: &mut People<'a, '_>,
) -> Option<Vec<Retelling<'a>>> {
    let mut all: Vec<Retelling> = Vec::new();
    for (entry, (_, own)) in entries.list.iter().enumerate() {
        let Entry::Line(line) = own else { continue };
        let has_quotation =
            line.whole.iter().any(|it| cx.document.source.slice(it.span).contains(['“', '"']));
        let text = if is_heading(cx, line) { line.value } else { line.text };
        let mut speaker: Option<Speaker> = None;
        for sentence in sentences(cx, text) {
            let is_quoted = has_quotation && speaker.is_some() && is_first_person(sentence);
            let (mentions, subject) = if is_quoted { Default::default() } else { people.read(sentence) };
            if let Some(person) = subject.filter(|&it| speaker.as_ref().is_none_or(|own| own.person != it)) {
                speaker = Some(Speaker { person, gender: None, has_rival: false, is_shifted: false });
            }
            let quotation = sentence
                .iter()
                .position(|it| cx.document.source.slice(it.span).starts_with(['“', '"']))
                .filter(|&at| is_first_person(&sentence[at..]));
            let is_own = declares(cx, sentence)
                || sentence.has("my") && cx.words.holders.any(sentence) && !sentence.has("me");
            if !is_quoted && quotation.is_none() && is_own {
                return None;
            }
            let Some(speaker) = &mut speaker else { continue };
            speaker.gender = people.all[speaker.person].gender;
            let words = match quotation {
                Some(at) => &sentence[at..],
                None if is_quoted => sentence,
                None if subject.is_none() && is_first_person(sentence)
                    || cx.words[Cue::Proceedings].opening(sentence).is_some()
                    || subject.is_none() && cx.words[Cue::Proceedings].any(sentence) =>
                {
                    continue;
                }
                None => speaker.says(cx, sentence, &mentions),
            };
            if all.last().is_none_or(|it| (it.entry, it.person) != (entry, speaker.person)) {
                all.push(Retelling { entry, person: speaker.person, words: Vec::new(), declarations: 0 });
            }
            let said = all.last_mut().expect("there is one");
            said.declarations +=
                usize::from(declares(cx, words) || answers_by_letter(cx, words) && is_first_person(words));
            said.words.extend(bears_on_interests(cx, words).then_some(words));
        }
    }
    Some(all)
}

/// The words that date a person's declaration: where they signed it, or else the first date of the account.
fn dateline<'a>(cx: &Context<'a>, lines: &[Phrase<'a>], name: Phrase<'a>) -> Phrase<'a> {
    let dated = || lines.iter().copied().filter(|line| line.iter().any(|it| it.date().is_some()));
    let is_signed = |line: &Phrase| {
        line.size() <= 14
            && line.iter().any(|word| word.text.len() > 2 && name.iter().any(|it| it.key == word.key))
    };
    let is_early = |line: &Phrase| {
        lines.iter().take(8).any(|it| it.first().map(|it| it.span) == line.first().map(|it| it.span))
    };
    dated()
        .rfind(|it| is_signed(it) || it.size() <= 6 && it.has("signed"))
        .or_else(|| dated().find(is_early))
        .or_else(|| dated().rfind(|it| cx.words[Cue::SignOff].any(it) || it.size() <= 8))
        .unwrap_or_default()
}

/// Rewrites an account in the third person as a declaration by each person who makes one in it.
pub(super) fn retell<'a>(cx: &Context<'a>, entries: &mut Entries<'a>) {
    let has_third_person =
        |line: &Phrase| line.iter().any(|it| people::is_pronoun(it) || cx.is_cue(Cue::Reports, it));
    if entries.list.len() > LONGEST
        || entries.parts.len() > 1
        || !entries.printed.iter().any(has_third_person)
    {
        return;
    }
    let lines: Vec<Phrase> = entries.list.iter().map(|it| it.1.words(cx)).collect();
    let mut people = People::new(cx, &lines);
    let Some(all) = sayings(cx, entries, &mut people) else { return };
    let count =
        |person: usize| all.iter().filter(|it| it.person == person).map(|it| it.declarations).sum::<usize>();
    // On a form, a line about the declarant is somebody's remark. Only what is called a note or a minute is more.
    let is_form = entries
        .list
        .iter()
        .filter(|it| it.1.line().is_none_or(|it| is_heading(cx, it) || has_run_in_heading(cx, it)))
        .count()
        > 1;
    let is_account = lines.iter().take(4).any(|it| cx.words[Cue::Reported].any(it));
    let least = match (is_form, is_account) {
        (true, false) => return,
        (false, true) => 1,
        _ => 2,
    };
    let declarants: Vec<usize> = (0..people.all.len()).filter(|&it| count(it) > 0).collect();
    if declarants.iter().map(|&it| count(it)).sum::<usize>() < least {
        return;
    }
    let owner = |person: usize| declarants.iter().position(|&it| it == person);
    let mut list = Vec::new();
    // Whose list or section the next lines are in.
    let mut open: Option<(usize, bool)> = None;
    for (at, (_, entry)) in entries.list.iter().enumerate() {
        let own = || all.iter().filter(|it| it.entry == at);
        let line = match entry {
            Entry::Line(line) => line,
            Entry::Record(record) => {
                let lists = record.values.iter().any(|it| it.column == Column::Entity);
                list.extend(open.filter(|_| lists).map(|it| (Some(it.0), entry.clone())));
                continue;
            }
        };
        let is_listed = line.kind == Kind::Item
            || line.marker.as_ref().is_some_and(|it| it.closer == ')')
            || line.indent > 0 && line.marker.is_none();
        let is_section =
            is_heading(cx, line) && (declarants.len() == 1 || open.is_some()) && (is_form || open.is_some());
        open = match open {
            _ if is_section => Some((open.map_or(0, |it| it.0), true)),
            Some((_, is_headed))
                if is_listed
                    || is_headed
                        && !cx.words[Cue::Proceedings].any(line.text)
                        && line.field(cx).is_none() =>
            {
                open
            }
            _ => None,
        };
        if own().next().is_none() {
            list.extend(open.map(|it| (Some(it.0), entry.clone())));
        }
        let each = own().filter_map(|it| Some((it, owner(it.person)?)));
        for (index, (words, owner)) in
            each.flat_map(|(said, owner)| said.words.iter().map(move |&it| (it, owner))).enumerate()
        {
            let retold = match line.label.filter(|_| is_section && index == 0) {
                Some(label) => EntryLine::pair(
                    cx,
                    &EntryLine { whole: label, text: label, ..line.clone() },
                    words,
                    Origin::Row,
                ),
                None => EntryLine {
                    label: None,
                    value: words,
                    after_gap: line.after_gap && index == 0,
                    kind: if is_listed { line.kind } else { Kind::Body },
                    ..line.answer(cx, words)
                },
            };
            list.push((Some(owner), Entry::Line(retold)));
            open = open.or(words.last().is_some_and(|it| it.is(":")).then_some((owner, false)));
        }
    }
    let like = entries.list.iter().find_map(|it| it.1.line()).expect("a sentence was read from one").clone();
    for (owner, person) in declarants.iter().map(|&it| &people.all[it]).enumerate() {
        let (text, value) =
            (dateline(cx, &lines, person.name), if person.is_named { person.name } else { &[] });
        list.insert(
            0,
            (
                Some(owner),
                Entry::Line(EntryLine {
                    origin: Origin::Speaker,
                    whole: person.name,
                    text,
                    value,
                    label: None,
                    marker: None,
                    ..like.clone()
                }),
            ),
        );
    }
    entries.parts = (1..=declarants.len()).map(|it| format!("declarant {it}")).collect();
    entries.printed = list.iter().map(|it| it.1.words(cx)).collect();
    (entries.list, entries.is_reported) = (list, true);
}
