//! Tells print from answers in one file, with no blank and no other return to go by.

use affiant_document::{Format, Kind, Style, marker};
use affiant_layout::{Layout, Line, Phrase, PhraseExt};

use super::Form;
use super::blank::Print;
use super::{Means, labels};
use crate::answer::{is_guidance, sentences};
use crate::context::Cx;
use crate::entries::column_of;
use crate::names;
use crate::profile::Cue;

/// Whether the words are a bare Yes, No, None or the like.
pub(crate) fn is_short_answer(cx: &Cx, words: Phrase) -> bool {
    words.size() <= 5
        && [Cue::Nil, Cue::Yes].iter().any(|&cue| cx.words[cue].whole(words).is_some())
        && !words.last().is_some_and(|it| it.is(":"))
}

/// Whether a Yes or a No is printed as one of a pair, or has a box in the next cell.
pub(crate) fn is_beside_its_opposite<'a>(
    cx: &Cx<'a>,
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
pub(crate) fn is_printed_sentence<'a>(cx: &Cx<'a>, words: Phrase<'a>) -> bool {
    let has_name = || {
        names::collapse(cx, words)
            .iter()
            .filter_map(|it| it.name_words())
            .any(|it| names::has_legal_form(cx, it))
    };
    words.iter().any(|it| it.is_any(&["you", "your"]))
        && !words.iter().any(|it| it.is_any(&["i", "my", "me", "we", "our"]))
        && words.size() > 4
        && !has_name()
        && !is_short_answer(cx, words)
        && (words.has("?") || is_guidance(cx, words))
}

/// Whether a line that a known form does not have is a question of another edition.
pub(crate) fn is_new_question<'a>(cx: &Cx<'a>, form: &Form, words: Phrase<'a>) -> bool {
    // "5 Mill Lane" is not numbered as "5. Licences" is.
    let is_in_style = |own: &affiant_document::Marker| {
        let mut styles = form
            .elements
            .iter()
            .filter(|it| it.role == super::Role::Question)
            .filter_map(|it| marker(&it.text));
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
                it.role == super::Role::Question && marker(&it.text).is_some_and(|it| words[0].is(it.word))
            })
    };
    let is_heading = number.is_some()
        && (cx.style(words).contains(Style::BOLD) || fills_gap())
        && !is_added_sheet()
        && labels::is_about_interests(cx, words)
        && !names::has_legal_form(cx, words);
    !cx.style(words).contains(Style::ENTERED)
        && (is_heading || words.has("?") && is_printed_sentence(cx, words) && cx.words[Cue::Asks].any(words))
}

/// How many of the tokens that a line opens with are printed.
fn printed_length<'a>(cx: &Cx<'a>, layout: &Layout<'a>, line: usize) -> usize {
    let own = &layout.lines[line];
    let words = own.words;
    let start = marker(&cx.printed(words)).map_or(0, |it| {
        words.iter().take_while(|word| word.span.start < words[0].span.start + it.length).count()
    });
    let text = &words[start..];
    let has_name = |words: Phrase<'a>| names::has_legal_form(cx, words);
    if is_short_answer(cx, words) {
        return if is_beside_its_opposite(cx, layout, line, words) { words.len() } else { 0 };
    }
    let is_label = |it: Phrase<'a>| {
        !has_name(it)
            && it.size() <= labels::LONGEST_LABEL
            && (crate::entries::field_of(cx, it.trimmed()).is_some()
                || column_of(cx, it.trimmed()).is_some()
                || labels::holder(cx, it).is_some()
                || cx.words[Cue::FollowUp].opening(it).is_some())
    };
    if let Some(colon) = text
        .iter()
        .position(|it| it.is(":"))
        .filter(|&it| is_label(&text[..it]) || labels::particular(cx, &text[..it]).is_some() && it <= 5)
    {
        return start + colon + 1;
    }
    let is_first_cell = own.cell.is_some_and(|it| it.column == 0);
    let is_header = own.cell.is_some_and(|it| it.is_header)
        || layout.row(line).len() > 1
            && layout.row(line).filter(|&it| is_label(layout.lines[it].words)).count() * 3
                >= layout.row(line).len() * 2
            && own.cell.is_some_and(|it| it.row == 0);
    let stands_out = matches!(own.kind, Kind::Heading(_)) || cx.style(text).contains(Style::BOLD);
    let is_heading = start > 0
        && text.size() <= 12
        && labels::is_about_interests(cx, text)
        && !has_name(text)
        && !text.has("i");
    if is_header
        || stands_out
        || is_heading
        || text.is_blank()
        || is_first_cell && (is_label(text) || labels::particular(cx, text).is_some())
        || cx.words[Cue::Placeholder].whole(words).is_some()
    {
        return words.len();
    }
    if let Some(last) = words.iter().rposition(|it| it.is_tick()) {
        let end = (last..words.len())
            .find(|&it| words[it].is(":") && labels::means(cx, &words[last..]) != Means::Nil);
        return end.map_or(words.len(), |it| it + 1);
    }
    let is_set_apart = cx.style(text).intersects(Style::ITALIC | Style::SMALL);
    let is_printed = |it: &&Phrase<'a>| {
        let is_definition =
            it.size() > 8 && cx.words[Cue::Asks].opening(it).is_some() && !it.has("i") && !it.has("my");
        is_set_apart
            || is_definition
            || it.has("?") && !it.has("i")
            || is_guidance(cx, it) && !has_name(it)
            || cx.words[Cue::Boilerplate].any(it) && it.has("i")
            || cx.words[Cue::Example].opening(it).is_some()
    };
    let all = sentences(cx, text);
    match all
        .iter()
        .rposition(|it| is_printed(&it))
        .filter(|_| all.first().is_some_and(|it| is_printed(&it) || start > 0))
    {
        Some(last) if all[last + 1..].iter().all(|it| it.size() > 6 && !it.has("i") && !has_name(it)) => {
            words.len()
        }
        Some(last) => start + all[..=last].iter().map(|it| it.len()).sum::<usize>(),
        None if line < 3 && cx.words[Cue::Title].any(words) => words.len(),
        None => 0,
    }
}

/// Adds what a line is taken to have printed: on a form that `has_fields`, all that is in none of them.
pub(crate) fn guess<'a>(
    cx: &Cx<'a>,
    layout: &Layout<'a>,
    line: usize,
    has_fields: bool,
    prints: &mut Vec<Print<'a>>,
) {
    let words = layout.lines[line].words;
    let is_known = has_fields || words.iter().any(|it| layout.is_typed(it));
    let (printed, rest) =
        words.split_at(if is_known { words.len() } else { printed_length(cx, layout, line) });
    for run in printed.chunk_by(|a, b| layout.is_typed(a) == layout.is_typed(b)) {
        match layout.is_typed(&run[0]) {
            true => Print::follow(prints),
            false => prints.push(Print { words: run, line, is_followed: false }),
        }
    }
    if !rest.is_blank() {
        Print::follow(prints);
    }
}

/// Whether the file itself says which words were typed into its fields.
pub(crate) fn has_fields(layout: &Layout) -> bool {
    let is_typed = |line: &&Line| line.words.iter().any(|it| layout.is_typed(it));
    layout.document.format == Format::Pdf && layout.lines.iter().filter(is_typed).count() >= 3
}

/// The printed stretches of a file.
pub(crate) fn prints<'a>(cx: &Cx<'a>, layout: &Layout<'a>) -> Vec<Print<'a>> {
    let (mut prints, has_fields) = (Vec::new(), has_fields(layout));
    (0..layout.lines.len()).for_each(|line| guess(cx, layout, line, has_fields, &mut prints));
    prints
}
