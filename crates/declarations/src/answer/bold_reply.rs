//! A question that ends in its own answer, which only bold type sets apart.

use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt};

use crate::context::Context;
use crate::entries::entry::Entry;
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::voice::{is_first_person, is_guidance, is_remark};

/// The form's words and the reply, where the last of a section's entries so far ends its question with a bold
/// "Yes" or "No". The type tells the two apart, whatever guidance or links stand between them.
pub(super) fn bold_reply<'a>(cx: &Context<'a>, entries: &[Entry<'a>]) -> Option<(Phrase<'a>, Phrase<'a>)> {
    let (Entry::Line(line), above) = entries.split_last().filter(|_| !cx.rules.moves_items())? else {
        return None;
    };
    let (lead, reply) = line.whole.split_at(line.whole.iter().rposition(|word| word.is_content())?);
    let is_bold = |words| cx.style(words).contains(Style::BOLD);
    if !reply[0].is_any(&["yes", "no"]) || !is_bold(reply) || lead.is_blank() || is_bold(lead) {
        return None;
    }
    let asks = |words: Phrase| {
        words.has("?")
            || matches!(words.trimmed(), [verb, you, ..] if verb.is_any(&["did", "do", "have", "are", "were"]) && you.is("you"))
    };
    let goes_on = !line.after_gap
        && is_guidance(cx, lead)
        && above.last().and_then(Entry::line).is_some_and(|it| asks(it.text));
    // "If you have none, answer No" and "Yes / No" only offer the word.
    let offers =
        ["answer", "write", "state", "enter", "say", "select", "choose", "tick", "check", "mark", "circle"];
    let last = lead.iter().rfind(|word| word.is_content())?;
    let is_offered = last.is_any(&["yes", "no", "or", "as", "is", "if"])
        || (lead.last().is_some_and(|word| !word.is_any(&["?", ".", ")", ":"]))
            && lead.iter().rev().take(3).any(|word| word.is_any(&offers)));
    let has_answer = is_first_person(lead)
        || lead
            .iter()
            .any(|word| word.is_tick() || cx.style(std::slice::from_ref(word)).contains(Style::ENTERED))
        || lead.windows(2).any(|pair| pair[0].is("?") && pair[1].is_any(&["yes", "no"]))
        || collapse(cx, lead).iter().filter_map(|it| it.name_words()).any(|it| names::has_legal_form(cx, it));
    ((asks(lead) || goes_on) && !is_offered && !has_answer && !is_remark(cx, lead)).then_some((lead, reply))
}
