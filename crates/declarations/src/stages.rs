//! Runs the stages of a reading, once it is decided how a document is read.

use std::ops::Range;

use affiant_core::date::DateOrder;
use affiant_core::{Span, Warning};
use affiant_document::{Document, Format, Style};
use affiant_layout::{Alignment, Layout, Phrase, PhraseExt};
use bumpalo::Bump;

use crate::about::Dates;
use crate::answer::Reading;
use crate::context::Cx;
use crate::fill::Return;
use crate::form::{Form, Role};
use crate::legend::Legend;
use crate::outline::Outline;
use crate::profile::{Cue, Profile};
use crate::reader::Settings;
use crate::record::{Declaration, FormUsed, KnownFrom, ReadBy};
use crate::{answer, audit, changes, confidence, entered, entries, fill, form, notes, outline, settle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The profile has no printed text, so headings and guidance are told by their look.
    Outline,
    /// The profile's form is subtracted.
    Form,
    /// The document answers the profile's form without its printed text.
    Reply,
}

/// How some blocks of a document are read.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(crate) profile: Profile,
    pub(crate) known_from: KnownFrom,
    pub(crate) method: Method,
    pub(crate) blocks: Range<usize>,
    /// Which return, where the document holds several.
    pub(crate) part: Option<String>,
    /// Where a long sheet is read in steps: how many responses came before, and the order of its dates.
    pub(crate) earlier_rows: Option<(usize, Option<DateOrder>)>,
}

/// One declarant's return, with each entry in its place.
pub(crate) struct Filled<'a, 'c> {
    pub(crate) cx: &'c Cx<'a>,
    pub(crate) outline: Outline<'a>,
    pub(crate) legend: &'c Legend<'a>,
    /// Every paragraph and cell of the document.
    pub(crate) printed: &'c [Phrase<'a>],
    /// Which declarant, where the document has several.
    pub(crate) part: Option<String>,
    plan: &'c Plan,
    sha256: &'c str,
    pub(crate) date_order: Option<DateOrder>,
}

impl Plan {
    /// An order that was only learned gives way to one that is given.
    fn date_order(&self, settings: &Settings) -> Option<DateOrder> {
        let (own, given) = (self.profile.0.date_order, settings.date_order);
        if self.known_from == KnownFrom::Profile { own.or(given) } else { given.or(own) }
    }

    /// Hands each declarant's return to `finish`, with the rules' reading of its answers.
    pub(crate) fn run<T>(
        &self,
        document: &Document,
        sha256: &str,
        settings: &Settings,
        finish: impl for<'a> FnMut(&Filled<'a, '_>, Reading<'a>) -> T,
    ) -> Vec<T> {
        let arena = Bump::with_capacity(60 * 1024);
        let cx = Cx::new(document, &self.profile, settings.dollar, &arena).within(self.blocks.clone());
        match self.method {
            Method::Outline => self.by_outline(&cx, sha256, settings, finish),
            Method::Form | Method::Reply => self.run_on(&cx.layout(), None, &arena, sha256, settings, finish),
        }
    }

    /// The same for a plan with a form, given the blocks' layout and perhaps where the form is in it.
    pub(crate) fn run_on<T>(
        &self,
        layout: &Layout,
        alignment: Option<Alignment>,
        arena: &Bump,
        sha256: &str,
        settings: &Settings,
        mut finish: impl for<'a> FnMut(&Filled<'a, '_>, Reading<'a>) -> T,
    ) -> Vec<T> {
        let Some(form) = &self.profile.0.form else { return Vec::new() };
        let profile = if form.is_standard() { Profile::standard() } else { &self.profile };
        let mut cx = Cx::new(layout.document, profile, settings.dollar, arena).within(self.blocks.clone());
        let alignment = alignment.unwrap_or_else(|| form.template.align(layout));
        let earlier_rows = self.earlier_rows.map(|(rows, order)| {
            cx.shown_order.get_or_init(|| order);
            rows
        });
        // Typed text has no slots, and the standard profile knows the many ways in which it is laid out.
        if form.is_standard()
            && !form.is_export
            && matches!(layout.document.format, Format::Text | Format::Markdown | Format::Csv)
        {
            cx.guidance = guidance(arena, layout, form, &alignment);
            return self.by_outline(&cx, sha256, settings, finish);
        }
        let (cx, mut legend) = (&cx, Legend::default());
        for row in layout.rows().filter(|row| {
            layout.lines[row.clone()].iter().any(|it| it.words.iter().any(|it| it.money().is_some()))
        }) {
            let is_printed = row.clone().all(|line| {
                alignment.stretches(layout, line).all(|it| it.piece.is_some() || it.words.is_blank())
            });
            is_printed.then(|| legend.take(cx, cx.join(layout.lines[row].iter().map(|it| it.words))));
        }
        let date_order = self.date_order(settings);
        let mut read = |part: Option<String>, filled: Return<'_>| {
            let (outline, reading) = entered::read(cx, form, &legend, filled);
            finish(
                &Filled { cx, outline, legend: &legend, printed: &[], part, plan: self, sha256, date_order },
                reading,
            )
        };
        match self.method {
            Method::Reply => {
                fill::reply(cx, layout, form).map(|it| read(self.part.clone(), it.1)).into_iter().collect()
            }
            _ if form.is_export => {
                let mut responses = fill::responses(cx, layout, form, &alignment).peekable();
                let first = responses.next();
                let is_alone = responses.peek().is_none() && earlier_rows.is_none();
                first
                    .into_iter()
                    .chain(responses)
                    .map(|(row, it)| {
                        read((!is_alone).then(|| format!("row {}", row + earlier_rows.unwrap_or(0))), it)
                    })
                    .collect()
            }
            _ => vec![read(self.part.clone(), fill::read(cx, layout, form, &alignment))],
        }
    }

    fn by_outline<'a, T>(
        &self,
        cx: &Cx<'a>,
        sha256: &str,
        settings: &Settings,
        mut finish: impl FnMut(&Filled<'a, '_>, Reading<'a>) -> T,
    ) -> Vec<T> {
        let mut legend = Legend::default();
        let mut entries = entries::read(cx, &mut legend);
        let (printed, legend, is_reported) =
            (&std::mem::take(&mut entries.printed), &legend, entries.is_reported);
        let read = |(part, entries): (Option<String>, _)| {
            let mut outline = outline::read(cx, entries);
            if outline.particulars.declarant(cx).is_none() {
                fill::in_margins(cx, &mut outline.particulars);
            }
            let is_undated = || cx.document.format != Format::Text && outline.particulars.day(cx).is_none();
            if part.is_none() && (outline.particulars.declarant(cx).is_none() || is_undated()) {
                fill::over_captions(cx, &mut outline.particulars);
            }
            let mut reading = answer::read(cx, &outline, legend);
            let message = "somebody else wrote this down, and it was read as the declarant's own words";
            reading.warnings.extend(is_reported.then(|| Warning::new("reported", message, None)));
            let (part, date_order) = (part.or(self.part.clone()), self.date_order(settings));
            finish(&Filled { cx, outline, legend, printed, part, plan: self, sha256, date_order }, reading)
        };
        entries.by_declarant().map(read).collect()
    }
}

/// Where a form's guidance and examples stand under its questions, in order.
fn guidance<'a>(arena: &'a Bump, layout: &Layout, form: &Form, alignment: &Alignment) -> &'a [Span] {
    let is_guidance = |at: usize| {
        matches!(form.elements[at].role, Role::Text | Role::Example) && form.elements[at].question.is_some()
    };
    let stretches = (0..layout.lines.len()).flat_map(|line| alignment.stretches(layout, line));
    let spans = stretches.filter(|it| it.piece.is_some_and(is_guidance) && it.words.size() > 5);
    let mut spans: Vec<Span> =
        spans.map(|it| Span::new(it.words[0].span.start, it.words[it.words.len() - 1].span.end)).collect();
    spans.sort_unstable();
    arena.alloc_slice_copy(&spans)
}

impl<'a> Filled<'a, '_> {
    pub(crate) fn declaration(&self, reading: Reading<'a>) -> Declaration {
        let (cx, outline) = (self.cx, &self.outline);
        let mut warnings = document_warnings(cx);
        let mut dates = Dates { cx, order: self.date_order, warnings: &mut warnings };
        let mut about = outline.particulars.finish(cx, &mut dates);
        let (changed, signed) = changes::read(cx, outline, &mut dates);
        about.declared_on = about.declared_on.or(signed);
        // Another declarant's rows would all look left over.
        let printed = if self.part.is_none() && cx.rules.moves_items() { self.printed } else { &[] };
        let leftovers = audit::leftovers(cx, printed, outline, &reading);
        let (mut rows, past) = settle::rows(cx, outline, reading, &leftovers, &mut warnings);
        notes::attach(cx, &outline.notes, &mut rows, &mut warnings);
        let form = self.form_used();
        rows.extend(changed);
        let mut read = Declaration {
            source: cx.document.source.file().to_owned(),
            part: self.part.clone(),
            sha256: self.sha256.to_owned(),
            profile: if cx.rules.form.is_some() && self.plan.known_from != KnownFrom::Profile {
                Profile::printed().name()
            } else {
                &cx.rules.name
            }
            .to_owned(),
            form,
            language: cx.language.map(|it| it.code.into()),
            read_by: ReadBy::Rules,
            about,
            warnings,
            rows,
            past,
        };
        confidence::observe::repeats(&mut read.rows);
        let shared = confidence::observe::whole(self, self.plan.method, &read);
        read.rows.iter_mut().chain(&mut read.past).for_each(|row| confidence::rate(row, shared));
        read
    }

    fn form_used(&self) -> FormUsed {
        let (cx, profile, known_from) = (self.cx, &self.plan.profile, self.plan.known_from);
        let title = Some(profile.title()).filter(|it| !it.is_empty()).map(str::to_owned);
        if let Some(form) = &profile.0.form {
            return FormUsed { id: form.id(), known_from, title, questions: form.questions.len() };
        }
        let headings: Vec<&str> =
            self.outline.parts.iter().filter_map(|it| Some(it.heading.as_ref()?.title.as_str())).collect();
        match known_from == KnownFrom::Profile && !profile.0.own_headings && !profile.0.moves_items() {
            true => FormUsed {
                id: profile.name().to_owned(),
                known_from,
                title,
                questions: profile.0.sections.len(),
            },
            false => {
                let title = self
                    .outline
                    .letterhead
                    .iter()
                    .find(|it| cx.words[Cue::Title].any(it))
                    .map(|it| cx.printed(it));
                FormUsed {
                    id: form::id(headings.iter().copied()),
                    known_from,
                    title,
                    questions: headings.len(),
                }
            }
        }
    }
}

/// What went wrong in opening the file, and text that a person would not see in it.
fn document_warnings(cx: &Cx) -> Vec<Warning> {
    let notices =
        cx.document.notices.iter().map(|notice| Warning::new(&notice.code, notice.message.clone(), None));
    let left_out = cx.document.marks.iter().filter(|mark| mark.style.is_left_out()).filter_map(|mark| {
        let words = cx.tokens(&[Span::trim(mark.span, cx.document.source.text())]);
        let (code, message) = match mark.style.contains(Style::HIDDEN) {
            true => ("hidden_text", "text that a person can't see was not read as an answer"),
            false => ("struck_out", "struck-out text was not read as an answer"),
        };
        let matters = !words.is_blank()
            && (cx.words[Cue::Negation].any(words)
                || cx.words[Cue::Remark].any(words)
                || words.iter().skip(1).any(|it| it.is_capitalised()));
        matters.then(|| cx.warning(code, message, words))
    });
    let message = "affiant has no words for this language, so it gives the questions and answers as they stand, and can't tell that this is a declaration";
    let language = cx.language.is_none().then(|| Warning::new("unknown_language", message, None));
    language.into_iter().chain(notices).chain(left_out).collect()
}
