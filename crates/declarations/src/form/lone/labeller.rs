//! A small learned model that says which segments of a lone file were entered, by their look and their neighbours'.
//!
//! It is a logistic regression over hashed features. `scripts/train.sh` rebuilds its weights, and must be run after
//! any change to the features.

use std::hash::Hasher;

use affiant_document::{Format, Kind, Style};
use affiant_layout::{Layout, PhraseExt, Token, TokenKind};
use rustc_hash::FxHashMap;

use super::segments::Segment;
use crate::context::Context;
use crate::form::labels;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::label::{column_of, field_of};
use crate::phrase::voice::is_guidance;
use crate::profile::keys::{Cue, List};

/// One signed byte for each feature, in steps of [`STEP`].
static WEIGHTS: &[u8; SLOTS] = include_bytes!("../../../weights/labeller.bin");
/// How many weights there are.
pub const SLOTS: usize = 1 << 16;
/// The difference between two neighbouring values of a weight.
pub const STEP: f32 = 1.0 / 64.0;

/// The cues that a segment is searched for, at its opening and anywhere.
const CUES: [Cue; 22] = [
    Cue::Nil,
    Cue::Yes,
    Cue::Negation,
    Cue::Deferred,
    Cue::Refused,
    Cue::Affirms,
    Cue::Past,
    Cue::Instruction,
    Cue::Guidance,
    Cue::Example,
    Cue::Placeholder,
    Cue::Boilerplate,
    Cue::Title,
    Cue::Closing,
    Cue::OfficeUse,
    Cue::OtherPerson,
    Cue::FollowUp,
    Cue::Asks,
    Cue::InterestSubject,
    Cue::AsksAbout,
    Cue::Street,
    Cue::Declares,
];

/// A feature's name and value as a number that is the same on every machine.
fn feature(name: &str, value: u64) -> u64 {
    let mut hasher = affiant_core::Fnv::default();
    hasher.write(name.as_bytes());
    hasher.write(&value.to_le_bytes());
    hasher.finish()
}

fn both(one: u64, other: u64) -> u64 {
    (one.rotate_left(23) ^ other).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn bucket(count: usize) -> u64 {
    [1, 2, 3, 5, 8, 13, 21].iter().filter(|&&it| count > it).count() as u64
}

/// A word itself if it is a common one, and else only its shape.
fn word(cx: &Context, token: &Token) -> u64 {
    match token.kind {
        TokenKind::Number => 1,
        TokenKind::Word if token.is_capitalised() && !cx.is_everyday(token) && !cx.words.used.has(token) => {
            2 + [List::LegalForms, List::Bodies, List::Jobs]
                .iter()
                .position(|&it| cx.is(it, token))
                .unwrap_or(3) as u64
        }
        _ => token.key,
    }
}

fn wording(segment: &Segment) -> u64 {
    segment.words.iter().filter(|it| it.is_content()).fold(0, |all, it| both(all, it.key))
}

/// What a segment is like. Its neighbours see this too.
struct Look {
    /// Its weight and slant, and where it stands in its line and table.
    style: u64,
    place: u64,
    /// The kind of thing that it says, roughly.
    class: u64,
    signs: Vec<u64>,
}

fn look<'a>(cx: &Context<'a>, layout: &Layout<'a>, segment: &Segment<'a>, repeats: usize) -> Look {
    let (words, line) = (segment.words, &layout.lines[segment.line]);
    let style = cx.style(words) & (Style::BOLD | Style::ITALIC | Style::SMALL | Style::MARKED);
    let is_typed = words.iter().any(|it| layout.is_typed(it));
    let style = u64::from(style.bits()) << 2
        | u64::from(is_typed) << 1
        | u64::from(matches!(line.kind, Kind::Heading(_)));
    let cell = line.cell.map_or(
        0,
        |it| if it.height == 1 { 1 } else { 3 + 2 * u64::from(it.row > 0) } + u64::from(it.column > 0),
    );
    let (text, named) = (words.trimmed(), collapse(cx, words));
    let bodies = || named.iter().filter_map(Token::name_words);
    let is_own = |name: &[Token]| {
        layout.lines.iter().take(4).any(|it| it.words.windows(name.len()).any(|it| it.same_words(name)))
    };
    let end = words.iter().rfind(|it| !it.is_break()).filter(|it| !it.is_content()).map_or(0, |it| it.key);
    let tests = [
        words.iter().any(Token::is_tick),
        words.has("?"),
        words.size() <= 5 && [Cue::Nil, Cue::Yes].iter().any(|&cue| cx.words[cue].whole(words).is_some()),
        words.size() <= 8 && field_of(cx, text).is_some(),
        words.size() <= 8 && (column_of(cx, text).is_some() || labels::holder(cx, text).is_some()),
        words.last().is_some_and(|it| it.is(":")),
        bodies().any(|it| names::is_strong(cx, it) && !is_own(it)),
        is_guidance(cx, words),
        segment.start == 0 && affiant_document::marker(&cx.printed(&words[..words.len().min(6)])).is_some(),
        words.iter().any(|it| it.is_any(&["i", "my", "me"])),
        words.iter().any(|it| it.date().is_some()),
        bodies().any(|it| !is_own(it)),
        labels::is_about_interests(cx, words),
        bodies().any(is_own),
        words.iter().any(Token::is_figure),
        words.is_capitals(),
        words.iter().find(|it| it.is_content()).is_some_and(Token::is_capitalised),
        words.last().is_some_and(Token::is_break),
        line.before_space,
        line.after_gap,
        line.kind == Kind::Item,
        line.cell.is_some_and(|it| it.is_header),
        segment.start + words.len() == line.words.len(),
        cx.words.holders.any(words),
    ];
    let (class, place) = (
        tests.iter().take(13).position(|&it| it).unwrap_or(13) as u64,
        cell << 1 | u64::from(segment.start > 0),
    );
    let mut signs: Vec<u64> =
        (0..tests.len()).filter(|&at| tests[at]).map(|at| feature("is", at as u64)).collect();
    let values = [
        ("style", style),
        ("place", place),
        ("class", class),
        ("end", end),
        ("size", bucket(words.size())),
        ("repeats", bucket(repeats)),
    ];
    signs.extend(values.map(|(name, value)| feature(name, value)));
    Look { style, place, class, signs }
}

/// The features of each segment, as places among the weights.
pub(crate) fn features<'a>(cx: &Context<'a>, layout: &Layout<'a>, segments: &[Segment<'a>]) -> Vec<Vec<u32>> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    segments.iter().for_each(|it| *counts.entry(wording(it)).or_default() += 1);
    let looks: Vec<Look> = segments.iter().map(|it| look(cx, layout, it, counts[&wording(it)])).collect();
    // How the file sets the lines that are surely its own.
    let is_asked = |at: &usize| looks[*at].class == 1 || looks[*at].class == 7;
    let asked_styles: Vec<u64> =
        (0..looks.len()).filter(is_asked).map(|it| looks[it].style).take(64).collect();
    let has_typed = looks.iter().filter(|it| it.style & 2 > 0).count() > 1;
    let cell = |at: usize| layout.lines[segments[at].line].cell;
    let (mut tops, mut firsts) = (FxHashMap::default(), FxHashMap::default());
    let own = |(at, segment): (usize, &Segment<'a>)| {
        let (look, words) = (&looks[at], segment.words);
        let mut all = look.signs.clone();
        for (index, &cue) in CUES.iter().enumerate() {
            all.extend(cx.words[cue].first(words).map(|hit| {
                feature(if words[..hit.start].is_blank() { "opens" } else { "has" }, index as u64)
            }));
        }
        let top = cell(at).map(|it| *tops.entry((it.table, it.column)).or_insert(at));
        let first = cell(at).map(|it| *firsts.entry((it.table, it.row)).or_insert(at));
        let near = [
            ("before", at.checked_sub(1)),
            ("after", Some(at + 1)),
            ("top", top),
            ("first", first),
            ("second_before", at.checked_sub(2)),
        ];
        for (name, other) in near
            .into_iter()
            .filter_map(|(name, it)| Some((name, it.filter(|&it| it != at && it < looks.len())?)))
        {
            let is_near =
                segments[other].line == segment.line || cell(other).is_some() && cell(other) == cell(at);
            let relation = feature(name, u64::from(is_near));
            all.extend(looks[other].signs.iter().map(|&it| both(relation, it)));
            all.push(both(relation, both(looks[other].class, look.class)));
            all.push(both(relation, both(looks[other].style, look.style + 1000)));
        }
        let shares = [
            ("depth", (8 * at / segments.len()) as u64),
            ("line", bucket(segment.line)),
            ("asked_style", u64::from(asked_styles.contains(&look.style))),
            ("typed", u64::from(has_typed) << 1 | look.style >> 1 & 1),
            ("pdf", u64::from(layout.document.format == Format::Pdf)),
        ];
        all.extend(shares.map(|(name, value)| feature(name, value)));
        let contexts = [
            feature("in_place", look.place),
            feature("in_class", look.class),
            feature("in_style", look.style),
        ];
        let shared = all.len() - shares.len()..all.len();
        let crossed: Vec<u64> = look
            .signs
            .iter()
            .chain(&all[shared])
            .flat_map(|&it| contexts.map(|context| both(context, it)))
            .collect();
        all.extend(crossed);
        let shapes: Vec<u64> = words.iter().take(24).map(|it| word(cx, it)).collect();
        all.extend(shapes.iter().map(|&it| feature("word", it)));
        all.extend(shapes.windows(2).take(4).map(|it| feature("pair", both(it[0], it[1]))));
        all.extend([
            feature("opening", shapes[0]),
            feature("whole", shapes.iter().fold(0, |all, &it| both(all, it))),
            0,
        ]);
        let mut slots: Vec<u32> =
            all.into_iter().map(|it| (both(it, 1) >> 40) as u32 % SLOTS as u32).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    };
    segments.iter().enumerate().map(own).collect()
}

/// The chance that a segment with these features was entered.
pub(super) fn chance(features: &[u32]) -> f32 {
    let sum: i32 = features.iter().map(|&it| i32::from(WEIGHTS[it as usize].cast_signed())).sum();
    1.0 / (1.0 + (-(sum as f32) * STEP).exp())
}
