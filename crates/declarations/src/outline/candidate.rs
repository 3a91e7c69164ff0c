//! Lines that could be headings, judged one at a time.

use affiant_document::{Kind, Numbering, Style};
use affiant_layout::{Phrase, PhraseExt, Token, depths};

use crate::context::Context;
use crate::entries::entry::Entry;
use crate::entries::line::{EntryLine, Origin};
use crate::names;
use crate::names::collapse::collapse;
use crate::names::entities::entities;
use crate::names::person::{is_name_alone, person};
use crate::phrase::subject::{Subject, subject};
use crate::profile::keys::{Column, Cue, Field, List};
use crate::wording::{Listed, Wording};

/// How a heading is set. A form sets all the headings of one level alike.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    number: Option<(Numbering, &'static str)>,
    kind: Kind,
    origin: Origin,
    indent: u16,
    capitals: bool,
    bold: bool,
    bracketed: bool,
    /// Whether it ends in a colon or question mark; left unset where something plainer marks it.
    labelled: bool,
}

impl Shape {
    /// Whether anything but its words sets such a line apart from an answer.
    pub(super) fn is_marked(self) -> bool {
        self.number.is_some()
            || matches!(self.kind, Kind::Heading(_))
            || self.capitals
            || self.bold
            || self.bracketed
            || self.origin == Origin::SectionCell
    }

    pub(super) fn is_numbered(self) -> bool {
        self.number.is_some()
    }

    pub(super) fn is_emphasised(self) -> bool {
        self.bold || self.capitals
    }

    pub(super) fn is_labelled(self) -> bool {
        self.labelled || self.origin == Origin::Row
    }
}

#[derive(Debug, Clone)]
pub(super) struct Candidate<'a> {
    pub(super) label: Phrase<'a>,
    /// What follows on the same line.
    pub(super) rest: Phrase<'a>,
    pub(super) subject: Option<Subject>,
    pub(super) shape: Shape,
    /// It reads like a field or an answer, so it is a heading only if the form has a place for it.
    pub(super) unlikely: bool,
}

/// Whether a lone word such as "Particulars", met in a section, heads the answer and not the declarant's details.
pub(super) fn heads_answer<'a>(
    cx: &Context<'a>,
    candidate: &Candidate<'a>,
    next: Option<&Entry<'a>>,
) -> bool {
    let label = cx.unbracketed(candidate.label);
    let field = next.and_then(Entry::line).and_then(|line| line.field(cx));
    label.size() == 1
        && !candidate.shape.is_numbered()
        && cx.words[Cue::Preamble].whole(label).is_some()
        && cx.words.columns.whole(label) == Some(Column::Answer)
        && !matches!(field, Some((Field::Declarant | Field::GivenName | Field::FamilyName, _)))
}

/// Where the answer starts in a printed statement that is to be marked true or false: "I hold shares. Y/N: N".
fn yes_no_slot<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> Option<usize> {
    let text = line.text;
    let is_choice = |word: &Token| word.is_any(&["yes", "no", "y", "n", "true", "false"]);
    let is_slot = |word: &Token| is_choice(word) || word.is_tick() || !word.is_content();
    let start = text.iter().rposition(|word| !is_slot(word))? + 1;
    let (statement, slot) = text.split_at(start);
    let is_printed = slot.iter().filter(|word| is_choice(word)).count() > 1
        || slot.iter().any(is_choice) && slot.iter().any(|word| word.is_break() || word.is(":"));
    let is_statement = || {
        cx.words[Cue::Affirms].any(statement)
            && !statement.has("you")
            && !cx.words[Cue::Negation].any(statement)
            && cx.rules.topics.any(statement)
    };
    (is_printed && is_statement())
        .then(|| start + slot.iter().rposition(|word| word.is(":")).map_or(0, |colon| colon + 1))
}

/// The heading's own words, and what follows them.
fn split<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> (Phrase<'a>, Phrase<'a>) {
    let is_topical = |words| subject(cx, words).is_some() || (cx.rules.own_headings && line.marker.is_some());
    if line.column(cx) == Some(Column::Section)
        || line.label.is_some_and(|label| label.size() == 1 && label[0].is("q"))
    {
        let inner = line.answer(cx, line.value);
        return inner.label.map_or((line.value, &[]), |label| (label, inner.value));
    }
    if let Some(slot) = yes_no_slot(cx, line) {
        return line.text.split_at(slot);
    }
    let text = line.label.unwrap_or(line.text);
    let text = &text[text.iter().take_while(|word| word.is_tick()).count()..];
    let after =
        |at: usize| if line.label.is_some() { cx.join([&text[at..], line.value]) } else { &text[at..] };
    let is_question = text.has("?");
    let stop = text.iter().zip(depths(text)).position(|(word, depth)| {
        depth == 0
            && (word.is_tick()
                || word.is_break()
                || (word.is("-") && !word.glued)
                || word.is_any(&[".", ">", "="]))
    });
    if let Some(at) = stop.filter(|&at| {
        at > 0
            && is_topical(&text[..at])
            && line.origin == Origin::Paragraph
            && (!text[at].is(".") || at <= 7 || line.marker.is_some())
            && (!is_question || text[at].is("."))
    }) {
        let rest = after(at + usize::from(!text[at].is_tick()));
        // In "Shares - family" the second half is still the heading.
        let narrows = rest.size() <= 4
            && subject(cx, rest).is_some_and(|it| Some(it.sections[0]) == cx.rules.family())
            && !cx.words[Cue::Negation].any(rest);
        if !narrows {
            return (&text[..at], rest);
        }
    }
    if line.label.is_none() {
        let bare_nil = text.iter().rposition(|word| word.is_any(&["none", "nil"])).filter(|&at| {
            at > 0
                && text[at + 1..].is_blank()
                && text[at].is_capitalised()
                && text[at - 1].is_word()
                && !cx.is_everyday(&text[at - 1])
        });
        return bare_nil.map_or((text, &[]), |at| text.split_at(at));
    }
    let is_titled = line.origin == Origin::Paragraph
        && (line.marker.is_some() || line.text.is_capitals() || matches!(line.kind, Kind::Heading(_)));
    // On an unknown form nothing tells a heading's second half from an answer but the words of one.
    let is_reply = || {
        line.value.iter().any(Token::is_tick)
            || statement(cx, line.value).is_some()
            || cx.words[Cue::Yes].whole(line.value).is_some()
    };
    if cx.rules.own_headings && is_titled && !is_reply() && matches!(line.kind, Kind::Heading(_)) {
        return (line.text, &[]);
    }
    let describes =
        is_titled && !is_topical(text) && is_topical(line.value) && statement(cx, line.value).is_none();
    if describes { (line.text, &[]) } else { (text, line.value) }
}

#[derive(PartialEq)]
enum Stated {
    Plainly,
    /// A word of an answer is there, as "not" is in "whether paid or not".
    Perhaps,
}

/// Whether the words declare or deny something, as no heading does.
fn statement<'a>(cx: &Context<'a>, words: Phrase<'a>) -> Option<Stated> {
    let plain = if words.is_bracketed() { words } else { cx.unbracketed(words) };
    let asks = plain.iter().any(|word| word.is_any(&["you", "your", "?"])) && !plain.has("i");
    if asks || cx.words[Cue::Instruction].opening(plain).is_some() {
        return None;
    }
    let named = collapse(cx, plain);
    let has_lower_words =
        plain.iter().any(|word| word.is_word() && !word.is_capitalised() && !cx.is_everyday(word));
    let is_entity = |&at: &usize| {
        let name = named[at].name_words().unwrap_or_default();
        let follows_role = at > 0
            && (named[at - 1].is_any(&["in", "of", "at", "for", "with"]) || !named[at - 1].is_content())
            && cx.words.types.any(&named[..at]);
        names::has_legal_form(cx, name)
            || (follows_role
                && subject(cx, name).is_none()
                && (has_lower_words || names::is_strong(cx, name) || !plain.is_capitals() && name.len() > 1))
    };
    let speaks = cx.words[Cue::Affirms].find(named).filter(|hit| !named[hit.start].is("own")).any(|hit| {
        named[..hit.start].iter().all(|word| {
            !word.is_content()
                || word.is_any(&["additionally", "personally", "finally", "lastly"])
                || cx.is(List::Grammar, word)
                    && !word.is_any(&["what", "where", "which", "who", "whom", "those"])
        }) || cx.words.holders.closes(&named[..hit.start])
    });
    let denies =
        cx.words[Cue::Negation].find(named).any(|hit| hit.start < 4 || hit.end == named.trimmed().len())
            && !cx.words[Cue::OtherNegation].any(named);
    let has_sum = plain.iter().any(|word| {
        word.money().is_some_and(|money| matches!(money.sum, affiant_core::money::Sum::Exact(_)))
    }) && plain.size() < 8;
    let speaks = speaks && !named.trimmed()[0].is_any(&["what", "where", "who", "which"])
        || named.has("undersigned")
        || named.trimmed().first().is_some_and(|word| word.is("i")) && named.size() > 2;
    let is_deferred = cx.words[Cue::Deferred].any(named) || cx.words[Cue::Refused].any(named);
    let opens_with_denial = cx.words[Cue::Negation].opening(named).is_some() || named.has("i");
    if (speaks && !cx.words[Cue::Introduces].any(named))
        || entities(cx, named).iter().any(is_entity)
        || ((denies || is_deferred) && opens_with_denial)
    {
        return Some(Stated::Plainly);
    }
    (denies || has_sum || is_deferred).then_some(Stated::Perhaps)
}

pub(super) fn candidate<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> Option<Candidate<'a>> {
    if matches!(line.origin, Origin::Answer | Origin::Particular | Origin::Speaker) {
        return None;
    }
    let (label, rest) = split(cx, line);
    let main = if label.is_bracketed() { label } else { cx.unbracketed(label) };
    let number = line.marker.as_ref().map(|marker| {
        let numbering = match marker.numbering {
            Numbering::UpperRoman => Numbering::Upper,
            Numbering::LowerRoman => Numbering::Lower,
            other => other,
        };
        (numbering, marker.word)
    });
    let is_section_line = line.column(cx) == Some(Column::Section) && !line.value.is_blank();
    let origin = if is_section_line { Origin::SectionCell } else { line.origin };
    let mut shape = Shape {
        number,
        kind: line.kind,
        origin,
        indent: if number.is_some() { line.indent / 3 } else { line.indent.min(1) },
        capitals: main.is_capitals()
            && (number.is_none() || !cx.rules.moves_items())
            && origin == Origin::Paragraph,
        bold: cx.style(main).contains(Style::BOLD),
        bracketed: label.first().is_some_and(|word| word.text == "[") && label.is_bracketed(),
        labelled: false,
    };
    if origin == Origin::SectionCell {
        let shape = Shape { number: None, bold: false, ..shape };
        return Some(Candidate {
            label: if label.is_empty() { line.whole } else { label },
            rest,
            subject: subject(cx, label),
            shape,
            unlikely: false,
        });
    }
    shape.labelled =
        !shape.is_marked() && (line.label.is_some() || !rest.is_empty()) && origin == Origin::Paragraph;
    // "Tell us about your investments."
    let prompts = !shape.is_marked()
        && line.after_gap
        && line.label.is_none()
        && main.size() <= 16
        && cx.words[Cue::Instruction]
            .opening(main)
            .is_some_and(|hit| main[hit.start].is_in(Wording::PromptVerb));
    shape.labelled |= prompts;
    let is_set_as_heading = number.is_some() || matches!(line.kind, Kind::Heading(_));
    if main.is_blank() && number.is_none() {
        return None;
    }
    if !cx.rules.moves_items() {
        return Some(Candidate { label, rest, subject: subject(cx, label), shape, unlikely: false });
    }
    let asks = line.is_question() || origin == Origin::Row || yes_no_slot(cx, line).is_some();
    let longest = if asks || is_set_as_heading {
        60
    } else if shape.is_marked() || shape.labelled {
        16
    } else {
        10
    };
    let is_sentence = !shape.is_marked()
        && !shape.is_labelled()
        && line.text.last().is_some_and(|word| word.is_any(&[".", ",", "!", ";"]))
        && !line.text.trimmed().last().is_some_and(|word| word.is("etc") && main.size() <= 4);
    let is_field = line
        .field(cx)
        .is_some_and(|(field, value)| field != Field::Other || !is_set_as_heading && !value.is_empty())
        && (line.label.is_some()
            && !rest.is_blank()
            && person(cx, rest).is_some_and(|name| !names::is_strong(cx, name))
            || subject(cx, label).is_none_or(|it| !it.strong));
    let is_value =
        (line.column(cx).is_some() && !is_set_as_heading && !(rest.is_empty() && shape.is_marked()))
            || rest.trimmed().iter().all(|word| word.is_number() || word.is_figure()) && !rest.is_blank();
    let is_aside = !is_set_as_heading
        && !asks
        && (label.is_bracketed() && !shape.bracketed
            || cx.words[Cue::Example].opening(label).is_some()
            || (!shape.is_marked()
                && !shape.labelled
                && (cx.words[Cue::Instruction].opening(main).is_some()
                    || cx.words[Cue::Guidance].any(main))
                && main.size() > 5));
    let is_remark = cx.words[Cue::RemarkLead].opening(line.text).is_some() || cx.words[Cue::Remark].any(main);
    let is_dated = main.iter().any(|word| word.date().is_some()) && !is_set_as_heading && !asks;
    // "Ada Quill, Director"
    let is_person = label
        .split(|it| it.is(","))
        .next()
        .is_some_and(|it| it.len() < label.len() && is_name_alone(cx, it) && subject(cx, it).is_none());
    if main.size() > longest || is_person || is_sentence || is_aside || is_remark || is_dated {
        return None;
    }
    let names_declarant = matches!(line.field(cx), Some((Field::Declarant, _)));
    let stated = if names_declarant && is_field {
        Some(Stated::Plainly)
    } else if yes_no_slot(cx, line).is_some() {
        None
    } else {
        statement(cx, label)
    };
    if stated == Some(Stated::Plainly) {
        return None;
    }
    Some(Candidate {
        label,
        rest,
        subject: subject(cx, label),
        shape,
        unlikely: is_field || is_value || stated.is_some(),
    })
}
