//! Runs the stages of a reading, once it is decided how a document is read.

use affiant_core::date::DateOrder;
use affiant_core::{Span, Warning};
use affiant_document::{Document, Format};
use affiant_layout::{Alignment, Layout, PhraseExt};
use bumpalo::Bump;

use super::filled::Filled;
use super::settings::Settings;
use crate::claim::Reading;
use crate::context::Context;
use crate::fill::answers::Return;
use crate::fill::{export, particulars, reply};
use crate::form::standard::is_standard;
use crate::legend::Legend;
use crate::plan::{Method, Plan};
use crate::profile::Profile;
use crate::profile::form::{Form, Role};
use crate::record::KnownFrom;
use crate::{answer, entered, entries, fill, outline};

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
        let cx = Context::new(document, &self.profile, settings.dollar, &arena).within(self.blocks.clone());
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
        let profile = if is_standard(form) { Profile::standard() } else { &self.profile };
        let mut cx =
            Context::new(layout.document, profile, settings.dollar, arena).within(self.blocks.clone());
        let alignment = alignment.unwrap_or_else(|| form.template.align(layout));
        let earlier_rows = self.earlier_rows.map(|(rows, order)| {
            cx.shown_order.get_or_init(|| order);
            rows
        });
        // Typed text has no slots, and the standard profile knows the many ways in which it is laid out.
        if is_standard(form)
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
                reply::read(cx, layout, form).map(|it| read(self.part.clone(), it.1)).into_iter().collect()
            }
            _ if form.is_export => {
                let mut responses = export::responses(cx, layout, form, &alignment).peekable();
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
        cx: &Context<'a>,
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
                particulars::in_margins(cx, &mut outline.particulars);
            }
            let is_undated = || cx.document.format != Format::Text && outline.particulars.day(cx).is_none();
            if part.is_none() && (outline.particulars.declarant(cx).is_none() || is_undated()) {
                particulars::over_captions(cx, &mut outline.particulars);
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
