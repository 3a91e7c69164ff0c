//! Gives each entry its place: among the form's particulars, under a heading, or in running text.

mod candidate;
mod found;
mod headings;
mod named;
mod numbering;
pub(crate) mod parts;
mod printed;
mod signer;
mod stray;
mod unlabelled;
mod walker;

use affiant_document::{Format, Kind, Marker};
use affiant_layout::PhraseExt;

use self::found::{Found, Opens};
use self::parts::{ExtraSection, Heading, Outline, Part};
use self::walker::{Stage, Walker};
use crate::about::Rank;
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::entries::line::{EntryLine, Origin};
use crate::names;
use crate::names::person::{is_name_alone, person};
use crate::phrase::subject::slug;
use crate::profile::keys::{Column, Cue, Field};

pub(crate) fn read<'a>(cx: &Context<'a>, mut entries: Vec<Entry<'a>>) -> Outline<'a> {
    /// A notice of alteration among this many first entries is the form itself.
    const OPENING: usize = 10;
    let is_notice = |entry: &Entry<'a>| matches!(entry, Entry::Line(line) if line.text.size() <= 14 && cx.words[Cue::Alteration].any(line.text));
    let notice = entries.iter().skip(OPENING).position(is_notice).filter(|_| !cx.rules.moves_items());
    let alterations = notice.map(|at| entries.split_off(at + OPENING)).unwrap_or_default();
    let lines = || entries.iter().map(|entry| entry.line());
    let greets = |line: Option<&EntryLine>| {
        line.is_some_and(|line| {
            cx.words[Cue::Greeting].opening(line.text).is_some()
                && line.text.size() <= 6
                && line.origin == Origin::Paragraph
        })
    };
    let greeting = lines()
        .take(20)
        .take_while(|line| {
            line.is_none_or(|line| {
                line.marker.is_none() || line.text.size() < 4 || line.kind == Kind::Body && !line.after_gap
            })
        })
        .position(greets);
    let found = headings::find(cx, &entries, greeting.unwrap_or(0));
    let headings_left = found
        .iter()
        .filter(|it| matches!(it.opens, Opens::Known { .. } | Opens::Extra { .. } | Opens::Printed { .. }))
        .count();
    let outline = Outline { parts: vec![Part::default()], alterations, ..Outline::default() };
    let is_reply = matches!(cx.document.format, Format::Text | Format::Html)
        && lines().flatten().any(|line| line.kind == Kind::Quote)
        && (greeting.is_some()
            || lines().flatten().any(|line| {
                cx.words[Cue::Quoted].any(line.text) || matches!(line.field(cx), Some((Field::Sender, _)))
            }));
    let mut walker = Walker {
        cx,
        outline,
        stage: Stage::Opening,
        expected: &[],
        headings_left,
        greeting,
        is_reply,
        signer: None,
    };
    let numbering = |at: usize| {
        entries[at]
            .line()
            .and_then(|line| Some((line.marker.as_ref()?, line.indent)))
            .map(|(marker, indent)| (marker.numbering, marker.word, marker.closer, indent))
    };
    let usual =
        found.iter().find(|it| matches!(it.opens, Opens::Known { .. })).and_then(|it| numbering(it.at));
    let taken: Vec<&str> =
        found.iter().filter_map(|it| Some(entries[it.at].line()?.marker.as_ref()?.number.as_str())).collect();
    let is_next = |at: &usize| {
        numbering(*at) == usual
            && entries[*at]
                .line()
                .and_then(|line| line.marker.as_ref())
                .is_some_and(|marker| !taken.contains(&marker.number.as_str()))
            && entries[*at].line().is_some_and(|line| !line.text.first().is_some_and(|word| word.is("if")))
    };
    let first = found.first().map_or(entries.len(), |it| it.at);
    walker.outline.passed_over =
        (first..entries.len()).filter(is_next).filter_map(|at| Some(entries[at].line()?.whole)).collect();
    walker.signer = cx.rules.moves_items().then(|| signer::find(cx, &entries, greeting, None)).flatten();
    let mut found = found.into_iter().peekable();
    for (at, entry) in entries.iter().enumerate() {
        match (found.next_if(|it| it.at == at), entry.line()) {
            (Some(heading), Some(line)) if walker.stage != Stage::Notes => walker.heading(heading, line),
            (_, Some(line)) if walker.takes(line, &entries, at) => walker.outline.set_aside.push(line.whole),
            _ => walker.keep(entry.clone()),
        }
    }
    let particulars = &mut walker.outline.particulars;
    if cx.rules.moves_items() && !particulars.names_declarant(cx) {
        let signed = particulars.declarant(cx);
        let fuller = signer::find(cx, &entries, greeting, signed);
        let is_whole =
            signed.is_some_and(|it| is_name_alone(cx, it) && it[0].text.len() > 1 && !it.is_capitals());
        fuller
            .filter(|_| !is_whole)
            .into_iter()
            .for_each(|it| particulars.add(Field::Declarant, Rank::Mentioned, it));
    }
    walker.outline
}

impl<'a> Walker<'a, '_> {
    fn heading(&mut self, found: Found<'a>, line: &EntryLine<'a>) {
        let (cx, label) = (self.cx, found.candidate.label);
        let is_number = |marker: &&Marker| (marker.number.as_str(), marker.closer) != ("q", ':');
        let mut number = line.marker.as_ref().filter(is_number).map(|marker| marker.number.clone());
        let (sections, guessed) = match found.opens {
            Opens::Particulars => return self.enter(Stage::Opening),
            Opens::Closing => {
                self.enter(if self.stage == Stage::Opening { Stage::Opening } else { Stage::Closed });
                return self.keep(Entry::Line(line.answer(cx, found.candidate.rest)));
            }
            Opens::Known { sections, sure } => (sections, !sure),
            Opens::Printed { number: printed, is_parent } => {
                number = printed;
                let is_taken = |name: &str| self.outline.extra_sections.iter().any(|it| it.name == name);
                let name = Some(slug(cx, label)).filter(|name| !is_taken(name) || number.is_none());
                let name = name.unwrap_or_else(|| {
                    format!("{}_{}", slug(cx, label), number.as_deref().unwrap_or_default())
                });
                (vec![self.extra_section(ExtraSection { name, familiar: true, is_parent })], false)
            }
            Opens::Extra { familiar } => {
                // A cell may give only the number of a section that the form lists elsewhere.
                let by_number = self
                    .outline
                    .numbered(number.as_deref().unwrap_or(&cx.printed(label).to_lowercase()))
                    .filter(|_| label.size() <= 1);
                (
                    by_number.map(<[usize]>::to_vec).unwrap_or_else(|| {
                        vec![self.extra_section(ExtraSection {
                            name: slug(cx, label),
                            familiar,
                            is_parent: false,
                        })]
                    }),
                    false,
                )
            }
        };
        self.headings_left = self.headings_left.saturating_sub(1);
        let number = cx.rules.sections.get(sections[0]).and_then(|section| section.number.clone()).or(number);
        let end = label.last().map_or(usize::MAX, |last| last.span.end);
        let words = &line.whole[..line
            .whole
            .iter()
            .rposition(|word| word.span.end == end)
            .map_or(line.whole.len(), |at| at + 1)];
        let heading = Heading {
            words,
            label,
            title: cx.printed(label).trim_end_matches([':', '.']).to_owned(),
            number,
            sections,
            guessed,
        };
        let is_same = |part: &Part<'a>| {
            part.heading
                .as_ref()
                .is_some_and(|open| open.sections == heading.sections && open.label.same_words(label))
        };
        match self.outline.parts.iter().position(is_same) {
            // A section named on each of its rows, or again on a new page, is one part.
            Some(at) => {
                let part = self.outline.parts.remove(at);
                self.outline.parts.push(part);
            }
            None => self.outline.parts.push(Part { heading: Some(heading), ..Part::default() }),
        }
        self.stage = Stage::Section;
        if !found.candidate.rest.is_blank() {
            line.answer(cx, found.candidate.rest)
                .split_pairs(cx)
                .into_iter()
                .for_each(|answer| self.keep(Entry::Line(answer)));
        }
    }

    /// Deals with a line that is no heading. Returns whether that is the end of it.
    fn takes(&mut self, line: &EntryLine<'a>, entries: &[Entry<'a>], at: usize) -> bool {
        let (cx, words) = (self.cx, self.cx.words);
        if line.origin == Origin::Speaker {
            self.outline.particulars.add(Field::Sender, Rank::Labelled, line.value);
            self.outline.particulars.add(Field::Sent, Rank::Labelled, line.text);
            return true;
        }
        if let Some((&field, rest)) = self.expected.split_first() {
            self.expected = rest;
            self.outline.particulars.add(field, Rank::Labelled, line.whole);
            return true;
        }
        if let Some((_, fields)) = cx.rules.lines.iter().find(|(after, _)| after.any(line.text)) {
            self.expected = fields;
            return true;
        }
        if cx.rules.notes_at.any(line.text) {
            self.enter(Stage::Notes);
        }
        let has_begun =
            self.stage != Stage::Opening || self.outline.parts.iter().any(|part| part.entries.len() > 1);
        let is_quoted = words[Cue::Quoted].any(line.text)
            || (self.stage == Stage::SignedOff && matches!(line.field(cx), Some((Field::Sender, _))));
        let is_office = words[Cue::OfficeUse].opening(line.text).is_some() && line.origin != Origin::Answer;
        if self.headings_left == 0
            && ((is_quoted && has_begun) || (is_office && self.stage != Stage::Opening))
        {
            self.enter(Stage::Foreign);
        }
        if matches!(self.stage, Stage::Foreign | Stage::Notes) {
            return false;
        }
        if is_quoted
            || (is_office && !words[Cue::Remark].any(line.text))
            || (line.kind == Kind::Quote && self.is_reply)
        {
            return true;
        }
        if let Some((field, value)) =
            line.field(cx).filter(|&(field, _)| self.is_particular(field, line, entries, at))
        {
            self.outline.particulars.add(field, Rank::Labelled, value);
            if self.stage == Stage::Section && self.headings_left == 0 && line.origin != Origin::Particular {
                self.enter(Stage::Closed);
            }
            // A label on a line of its own has its value on the next.
            let next = entries.get(at + 1).and_then(Entry::line).filter(|next| {
                next.label.is_none() && next.marker.is_none() && matches!(next.kind, Kind::Body | Kind::Quote)
            });
            if value.is_blank()
                && line.origin == Origin::Paragraph
                && next.is_some_and(|next| !next.after_gap || line.kind != Kind::Body)
            {
                self.outline.particulars.add(field, Rank::Mentioned, next.map_or(&[], |next| next.text));
            }
            return !words[Cue::Remark].any(value);
        }
        if line.origin == Origin::Particular {
            self.outline.particulars.add(Field::Date, Rank::Implied, line.value);
            return true;
        }
        self.unlabelled(line, entries, at) || self.ends_page(line)
    }

    /// Whether a line in a section is a footer. One that stands where the answer goes may be a company's name.
    fn ends_page(&self, line: &EntryLine<'a>) -> bool {
        self.stage == Stage::Section
            && is_footer(self.cx, line)
            && (self.headings_left == 0 && line.after_gap || !names::has_legal_form(self.cx, line.text))
    }

    /// Whether a label that could also belong to an interest, such as "Name" or "Date", is about the form.
    fn is_particular(&self, field: Field, line: &EntryLine<'a>, entries: &[Entry<'a>], at: usize) -> bool {
        let cx = self.cx;
        let near = |offset: isize| at.checked_add_signed(offset).and_then(|it| entries.get(it)?.line());
        // "Who: me"
        if line.column(cx) == Some(Column::Holder)
            && cx.words.holders.any(line.value)
            && line.origin != Origin::Particular
        {
            return false;
        }
        if self.stage != Stage::Section || line.origin == Origin::Particular {
            return true;
        }
        let signs = |line: &EntryLine<'a>| {
            matches!(line.field(cx), Some((Field::Signature | Field::DeclaredOn | Field::Date, _)))
        };
        let in_record = |line: &EntryLine<'a>| {
            matches!(
                line.column(cx),
                Some(Column::Entity | Column::Holder | Column::Amount | Column::Percent | Column::Band)
            )
        };
        let is_last = self.headings_left == 0;
        match field {
            Field::Signature | Field::DeclaredOn | Field::Reference | Field::Period => true,
            Field::Date => is_last && !near(1).is_some_and(in_record),
            Field::Declarant | Field::GivenName | Field::FamilyName => {
                let name = person(cx, line.value);
                let is_known = name
                    .zip(self.outline.particulars.declarant(cx))
                    .is_some_and(|(name, known)| name.same_words(known));
                let is_plain = line.column(cx).is_none()
                    && line.label.is_some_and(|label| !cx.words.types.any(label))
                    && name.is_some();
                is_last
                    && !near(1).is_some_and(in_record)
                    && (is_known || is_plain || [1, 2].into_iter().filter_map(near).any(signs))
            }
            _ => {
                line.column(cx).is_none_or(|column| column == Column::Other && is_last && line.after_gap)
                    && line.label.is_some_and(|label| !cx.words.types.any(label))
            }
        }
    }
}

/// Whether a line is the page's help line or imprint, with nothing of an answer in it.
fn is_footer<'a>(cx: &Context<'a>, line: &EntryLine<'a>) -> bool {
    let text = line.text;
    // "the Compliance Officer" is whom to call; "Powered by Paws Ltd, director" is an interest.
    let is_own_role = |at: usize| {
        !text[at.saturating_sub(4)..at].iter().any(|word| word.is_any(&["the", "your", "("]))
            || text[at - 1].is_any(&["(", ",", "-"])
    };
    line.origin == Origin::Paragraph
        && line.kind != Kind::Item
        && cx.words[Cue::Footer].opening(text).is_some()
        && !text
            .iter()
            .any(|word| word.is_figure() || word.is_any(&["i", "my", "me", "none", "nil", "nothing"]))
        && ![Cue::Deferred, Cue::Refused, Cue::Redacted].iter().any(|&cue| cx.words[cue].any(text))
        && !cx.words.holders.any(text)
        && !cx.words.types.find(text).any(|hit| hit.value.strong && is_own_role(hit.start))
}
