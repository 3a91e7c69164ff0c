//! Chat logs and interview notes, in which each line opens with who is speaking.

use super::{Entry, Line, Origin};
use crate::context::Cx;
use crate::entries::line::{column_of, field_of};
use affiant_layout::{Phrase, PhraseExt};

/// A label is a speaker's once it opens this many lines.
const FEWEST_TURNS: usize = 3;

/// The name at the end of a line's label, if the rest of the label is only a date and time.
fn speaker<'a>(cx: &Cx<'a>, line: &Line<'a>) -> Option<Phrase<'a>> {
    let label = line
        .label
        .filter(|_| line.origin == Origin::Paragraph && !line.is_question() && !line.value.is_blank())?;
    let start = label.iter().position(|word| word.is_word() && !word.is_any(&["am", "pm"]))?;
    let name = &label[start..];
    let is_name = name.size() <= 4
        && name.iter().all(|word| word.is_capitalised() || !word.is_content())
        && !cx.rules.topics.any(name)
        && !cx.words.types.any(name)
        && !cx.words.holders.any(name);
    (is_name
        && column_of(cx, name).is_none()
        && field_of(cx, name).is_none()
        && name.iter().any(|word| !cx.words.used.has(word) && !cx.is_everyday(word) || word.is("clerk")))
    .then_some(name)
}

/// Takes the speakers off the lines. Of what others say only their questions are kept, since nobody else can
/// answer for the declarant.
pub(super) fn strip<'a>(cx: &Cx<'a>, entries: &mut Vec<(Option<usize>, Entry<'a>)>) {
    let spoken = |entry: &Entry<'a>| match entry {
        Entry::Line(line) => speaker(cx, line).map(|name| (name, line.clone())),
        Entry::Record(_) => None,
    };
    let turns: Vec<(Phrase, Line)> = entries.iter().filter_map(|(_, entry)| spoken(entry)).collect();
    let answers = |name: Phrase| {
        turns.iter().filter(|(other, line)| other.same_words(name) && !line.value.has("?")).count()
    };
    let Some((declarant, first)) = turns
        .iter()
        .take(2 * FEWEST_TURNS)
        .rev()
        .max_by_key(|(name, _)| answers(name))
        .filter(|(name, _)| answers(name) >= FEWEST_TURNS)
    else {
        return;
    };
    for (_, entry) in entries.iter_mut() {
        if let Some((name, line)) = spoken(entry) {
            let kept = if name.same_words(declarant) || line.value.has("?") { line.value } else { &[] };
            *entry =
                Entry::Line(Line { origin: Origin::Paragraph, after_gap: true, ..line.answer(cx, kept) });
        }
    }
    entries.insert(
        0,
        (
            None,
            Entry::Line(Line {
                origin: Origin::Speaker,
                value: declarant,
                text: first.label.unwrap_or_default(),
                ..first.clone()
            }),
        ),
    );
}
