//! Tells print from answers in one file, with no blank and no other return to go by.

mod columns;
pub(crate) mod labeller;
pub(crate) mod segments;

use affiant_document::{Format, Kind, Style, marker};
use affiant_layout::{Layout, Line, Phrase, PhraseExt, Token, TokenKind};

use self::segments::Segment;
use super::labels;
use super::print::Print;
use crate::context::Context;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::sentence::sentences;
use crate::phrase::voice::is_guidance;
use crate::profile::form::{Form, Role};
use crate::profile::keys::Cue;
use crate::wording::{Listed, Wording};

/// Whether the words are a bare Yes, No, None or the like.
pub(crate) fn is_short_answer(cx: &Context, words: Phrase) -> bool {
    words.size() <= 5
        && [Cue::Nil, Cue::Yes].iter().any(|&cue| cx.words[cue].whole(words).is_some())
        && !words.last().is_some_and(|it| it.is(":"))
}

/// Whether a Yes or a No is printed as one of a pair, or has a box in the next cell.
pub(crate) fn is_beside_its_opposite<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    line: usize,
    words: Phrase<'a>,
) -> bool {
    let has = |words: Phrase, cue: Cue| cx.words[cue].any(words);
    let short =
        || layout.row(line).map(|it| layout.lines[it].words).filter(|it| it.size() <= 2).chain([words]);
    let is_boxed = layout
        .row(line)
        .any(|it| it.abs_diff(line) == 1 && matches!(layout.lines[it].words, [only] if only.is_tick()));
    let is_heading =
        layout.lines[line].cell.is_some_and(|it| it.is_header) && cx.style(words).contains(Style::BOLD);
    is_boxed
        || is_heading
        || short().any(|it| has(it, Cue::YesChoice))
            && short().any(|it| has(it, Cue::NoChoice) && !it.has("/") || it.has("no"))
}

/// Whether a sentence is one that only a form would have.
pub(crate) fn is_printed_sentence<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let has_name = || {
        collapse(cx, words).iter().filter_map(|it| it.name_words()).any(|it| names::has_legal_form(cx, it))
    };
    words.iter().any(|it| it.is_any(&["you", "your"]))
        && !words.iter().any(|it| it.is_any(&["i", "my", "me", "we", "our"]))
        && words.size() > 4
        && !has_name()
        && !is_short_answer(cx, words)
        && (words.has("?") || is_guidance(cx, words))
}

/// Whether a line that a known form does not have is a question of another edition.
pub(super) fn is_new_question<'a>(cx: &Context<'a>, form: &Form, words: Phrase<'a>, kind: Kind) -> bool {
    // "5 Mill Lane" is not numbered as "5. Licences" is.
    let is_in_style = |own: &affiant_document::Marker| {
        let mut styles =
            form.elements.iter().filter(|it| it.role == Role::Question).filter_map(|it| marker(&it.text));
        own.closer != ' '
            || !own.word.is_empty()
            || styles.any(|it| it.closer == ' ') && !cx.words[Cue::Street].any(words)
    };
    let number = marker(&cx.printed(words)).filter(is_in_style).map(|it| it.number);
    // In plain type a heading is told from a point in a list by a number that the form's own run lacks.
    let fills_gap = || {
        let numbers: Vec<u32> =
            form.questions.iter().filter_map(|it| it.number.as_ref()?.parse().ok()).collect();
        let own = number.as_ref().and_then(|it| it.parse::<u32>().ok());
        own.is_some_and(|own| !numbers.contains(&own) && numbers.iter().any(|it| it.abs_diff(own) == 1))
            && words.size() <= 6
            && !words.iter().any(|it| it.is_any(&["i", "my", "of", "at", "in", "with"]))
            && (labels::names_a_kind(cx, words)
                || own.is_some_and(|own| {
                    numbers.contains(&(own + 1)) && numbers.contains(&own.saturating_sub(1))
                }))
    };
    let is_added_sheet = || {
        cx.words[Cue::AddedSheet].opening(words).is_some()
            && !form.elements.iter().any(|it| {
                it.role == Role::Question && marker(&it.text).is_some_and(|it| words[0].is(it.word))
            })
    };
    let is_heading = number.is_some()
        && (cx.style(words).contains(Style::BOLD) || fills_gap())
        && !is_added_sheet()
        && labels::is_about_interests(cx, words)
        && !names::has_legal_form(cx, words);
    let is_web_heading = cx.document.format == Format::Html
        && matches!(kind, Kind::Heading(_))
        && labels::names_a_kind(cx, words);
    !cx.style(words).contains(Style::ENTERED)
        && (is_heading
            || is_web_heading
            || words.has("?") && is_printed_sentence(cx, words) && cx.words[Cue::Asks].any(words))
}

/// Whether the file itself says which words were typed into its fields.
pub(crate) fn has_fields(layout: &Layout) -> bool {
    let is_typed = |line: &&Line| line.words.iter().any(|it| layout.is_typed(it));
    layout.document.format == Format::Pdf && layout.lines.iter().filter(is_typed).count() >= 3
}

/// Whether a "Yes" or a "No" is all that is left of a printed pair, and so an answer. `None` for any other words.
fn is_left_standing<'a>(cx: &Context<'a>, layout: &Layout<'a>, segment: &Segment<'a>) -> Option<bool> {
    let (words, line) = (segment.words, layout.lines[segment.line].words);
    let is_choice = |it: &&Token| it.is_any(&["yes", "no"]);
    let is_alone =
        words.size() == 1 && words.iter().any(|it| is_choice(&it)) && !words.has(".") && !words.has(":");
    let is_paired = line.has("yes") && line.has("no");
    is_alone.then(|| !is_paired && !is_beside_its_opposite(cx, layout, segment.line, words))
}

/// Whether each segment was entered.
fn verdicts<'a>(cx: &Context<'a>, layout: &Layout<'a>, all: &[Segment<'a>]) -> Vec<bool> {
    /// An answer that is taken for print is lost, and print that is taken for an answer is only a row too many.
    const ENTERED: f32 = 0.3;
    if has_fields(layout) {
        return vec![false; all.len()];
    }
    // A page of a register asks nothing, so its running text is the member's.
    let has_asked = cx.document.format != Format::Html
        || all.iter().any(|it| it.words.iter().any(|it| it.is_tick() || it.is("?")) && it.words.size() > 4);
    let is_form = has_asked && speaks_as_a_form(cx, all.iter().map(|it| it.words));
    let is_prose = |words: Phrase<'a>| {
        words.size() > 10
            && cx.style(words).is_empty()
            && !is_guidance(cx, words)
            && !cx.words[Cue::Boilerplate].any(words)
    };
    let is_entered = |(segment, features): (&Segment<'a>, Vec<u32>)| {
        let follows_label =
            layout.lines[segment.line].words[..segment.start].last().is_some_and(|it| it.is(":"))
                && segment.line > 3
                && cx.style(segment.words).is_empty();
        let is_likely = || {
            // "I do not have* …" is what somebody left of a pair.
            let is_left = segment.words.has("*")
                && segment.words.iter().take(3).any(|it| it.is("i"))
                && segment.words.size() <= 14;
            labeller::chance(&features) > ENTERED
                || is_left
                || cx.words[Cue::Withheld].opening(segment.words).is_some() && segment.words.size() <= 10
                || !is_form && (is_prose(segment.words) || follows_label)
        };
        let is_choice = segment.words.has("/")
            && [Cue::EitherOr, Cue::HalfDeleted].iter().any(|&cue| cx.words[cue].any(segment.words));
        !is_choice
            && !segment.words.iter().any(Token::is_tick)
            && is_left_standing(cx, layout, segment).unwrap_or_else(is_likely)
    };
    let mut entered: Vec<bool> =
        all.iter().zip(labeller::features(cx, layout, all)).map(is_entered).collect();
    columns::correct(cx, layout, all, &mut entered);
    entered
}

/// A line's choices as the form printed them, without the X that was typed beside one or over its box.
fn unmarked<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Phrase<'a> {
    let is_bare_tick = |it: &Token| it.is_tick() && it.text.contains(['✓', '✔']);
    let has_boxes = words.iter().any(|it| it.is_tick() && !is_bare_tick(it));
    let is_mark = |at: usize| {
        is_bare_tick(&words[at]) && !has_boxes && words.has("yes") && words.has("no")
            || words[at].is("x") && (at == 0 || !words[at - 1].is_in(Wording::BeforeNamedMark))
    };
    let printed = |(at, word): (usize, &Token<'a>)| match is_mark(at) {
        true => (has_boxes && !words[at.saturating_sub(1)..].iter().take(3).any(Token::is_tick))
            .then_some(Token { kind: TokenKind::Tick(false), ..*word }),
        false => Some(*word),
    };
    if (0..words.len()).any(is_mark) { cx.keep(words.iter().enumerate().filter_map(printed)) } else { words }
}

/// The printed stretches of a file. On a form that has fields they are all that is in none of them.
pub(crate) fn prints<'a>(cx: &Context<'a>, layout: &Layout<'a>) -> Vec<Print<'a>> {
    let (all, mut prints) = (segments::of(cx, layout), Vec::<Print>::new());
    // The line and the place at which the last print starts, while nothing has been entered after it.
    let mut open: Option<(usize, usize)> = None;
    for (segment, is_entered) in all.iter().zip(verdicts(cx, layout, &all)) {
        let (line, mut start) = (segment.line, segment.start);
        let whole = layout.lines[line].words;
        let is_beside_choice = |words: Phrase| {
            whole.size() > 1
                && words.size() <= 2
                && words.has("x")
                && whole.iter().any(|it| it.is_any(&["yes", "no"]))
        };
        for run in segment.words.chunk_by(|a, b| layout.is_typed(a) == layout.is_typed(b)) {
            let is_mark = whole.size() == 1 && run.has("x");
            if (is_entered || is_mark || layout.is_typed(&run[0])) && !is_beside_choice(run) {
                Print::follow(&mut prints);
                open = None;
            } else {
                let from = open
                    .filter(|it| it.0 == line)
                    .map(|it| it.1)
                    .inspect(|_| _ = prints.pop())
                    .unwrap_or(start);
                prints.push(Print { words: &whole[from..start + run.len()], line, is_followed: false });
                open = Some((line, from));
            }
            start += run.len();
        }
    }
    prints.iter_mut().for_each(|it| it.words = unmarked(cx, it.words));
    prints
}

/// Whether printed words tell someone what to do, or ask them, as a form's do and a letter's do not.
pub(crate) fn speaks_as_a_form<'a>(
    cx: &Context<'a>,
    printed: impl Iterator<Item = Phrase<'a>> + Clone,
) -> bool {
    let is_order = |it: &Phrase<'a>| it.size() > 3 && (it.has("?") && !it.has("i") || is_guidance(cx, it));
    let is_letter =
        printed.clone().take(12).any(|it| it.size() <= 6 && cx.words[Cue::Greeting].opening(it).is_some());
    !is_letter && printed.flat_map(|it| sentences(cx, it)).filter(is_order).nth(1).is_some()
}
