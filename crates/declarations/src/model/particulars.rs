//! Takes the declarant and the date from a model, where the rules found none and the form has its quote.

use affiant_grounding::{Piece, Quotes, Task};
use affiant_layout::{Phrase, PhraseExt};
use serde_json::Value;

use crate::about::Dates;
use crate::names;
use crate::reader::filled::Filled;
use crate::record::Declaration;

/// The stretches of its document that a task shows.
pub(super) fn sent<'t>(text: &'t str, task: &Task) -> Quotes<'t> {
    Quotes::new(
        text,
        task.pieces.iter().filter_map(|it| if let Piece::Quoted(span) = it { Some(*span) } else { None }),
    )
}

pub(super) fn complete<'a>(form: &Filled<'a, '_>, task: &Task, answer: &Value, read: &mut Declaration) {
    let (cx, quotes) = (form.cx, sent(form.cx.document.source.text(), task));
    let in_a_row = |words: Phrase| {
        let cited = cx.cite(&[words]);
        read.rows.iter().any(|row| row.entity().is_some_and(|it| it.contains(&cx.printed(words))))
            || cited.is_none()
    };
    let quoted = |field: &str| Some(cx.tokens(&[*quotes.find(answer[field].as_str()?).first()?]));
    let is_name = |words: &Phrase<'a>| {
        (1..=6).contains(&words.size())
            && words.iter().all(|it| !it.is_content() || it.is_word())
            && words.iter().any(|it| !cx.is_everyday(it) && !cx.words.used.has(it))
            && !names::is_strong(cx, words)
    };
    let name =
        quoted("declarant").filter(|it| is_name(it) && !in_a_row(it) && read.about.declarant.is_none());
    if let Some((name, cited)) = name.and_then(|it| Some((it, cx.cite(&[it])?))) {
        read.about.declarant = Some((cx.printed(name), cited));
        read.warnings.push(cx.warning("model_particular", "only a model found the declarant", name));
    }
    if let Some([date]) =
        quoted("declared_on").map(PhraseExt::trimmed).filter(|_| read.about.declared_on.is_none())
    {
        let mut dates = Dates { cx, order: form.date_order, warnings: &mut Vec::new() };
        read.about.declared_on = dates.resolve(date, "the date of the declaration");
        let message = "only a model found the date of the declaration";
        read.warnings.extend(
            read.about
                .declared_on
                .as_ref()
                .map(|_| cx.warning("model_particular", message, std::slice::from_ref(date))),
        );
    }
}
