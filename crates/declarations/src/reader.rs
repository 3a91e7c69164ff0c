//! Runs the stages of a reading.

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, Span, Warning};
use affiant_document::{Document, Style};
use bumpalo::Bump;

use crate::about::Dates;
use crate::answer::Reading;
use crate::context::Cx;
use crate::legend::Legend;
use crate::outline::Outline;
use crate::profile::{Cue, Profile, fold};
use crate::record::{Declaration, ReadBy};
use crate::verdict::{self, Fit};
use crate::{answer, audit, changes, entries, notes, outline, settle};
use affiant_layout::{Phrase, PhraseExt};

/// How to read.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The profile; with `None` one is recognised from the form.
    pub profile: Option<Profile>,
    /// The order of day and month where the form does not show it.
    pub date_order: Option<DateOrder>,
    /// What a bare `$` means.
    pub dollar: Option<Currency>,
}

/// The declarations in a document: one, or one for each declarant of a register or web-form export.
pub fn read(document: &Document, sha256: &str, settings: &Settings) -> Result<Vec<Declaration>, Error> {
    choose(document, sha256, settings).map(|(_, declarations)| declarations)
}

/// The profile that a document is read with, and what the rules make of it.
pub(crate) fn choose<'s>(
    document: &Document,
    sha256: &str,
    settings: &'s Settings,
) -> Result<(&'s Profile, Vec<Declaration>), Error> {
    let [standard, printed, named @ ..] = Profile::built_in() else { unreachable!("these two come first") };
    let recognised = || {
        let head = fold(verdict::head(document));
        named.iter().find(|profile| profile.0.recognise.iter().any(|wording| head.contains(wording)))
    };
    let with = |profile| {
        let mut best = None;
        let declarations = each_form(document, sha256, profile, settings, |form, reading| {
            // One declarant's rows may say little; the table as a whole is a declaration or it is not.
            best = best.take().filter(|best| *best == Fit::Good).or(Some(verdict::fit(
                form.cx,
                &form.outline,
                &reading,
            )));
            form.declaration(reading)
        });
        (declarations, best.unwrap_or(Fit::Good))
    };
    let chosen = settings.profile.as_ref().or_else(recognised);
    let (declarations, fit) = with(chosen.unwrap_or(standard));
    if chosen.is_none()
        && fit != Fit::Good
        && let (declarations, Fit::Good) = with(printed)
    {
        return Ok((printed, declarations));
    }
    match fit {
        Fit::None(error) => Err(error),
        Fit::Good | Fit::Poor => Ok((chosen.unwrap_or(standard), declarations)),
    }
}

/// One declarant's form, with each entry in its place.
pub(crate) struct Form<'a, 'c> {
    pub(crate) cx: &'c Cx<'a>,
    pub(crate) outline: Outline<'a>,
    pub(crate) legend: &'c Legend<'a>,
    /// Every paragraph and cell of the document.
    pub(crate) printed: &'c [Phrase<'a>],
    /// Which declarant, where the document has several.
    pub(crate) part: Option<String>,
    sha256: &'c str,
    date_order: Option<DateOrder>,
}

/// Hands each declarant's form to `finish`, with the rules' reading of its answers.
pub(crate) fn each_form<T>(
    document: &Document,
    sha256: &str,
    profile: &Profile,
    settings: &Settings,
    mut finish: impl for<'a> FnMut(&Form<'a, '_>, Reading<'a>) -> T,
) -> Vec<T> {
    let arena = Bump::with_capacity(60 * 1024);
    let cx = &Cx::new(document, profile, settings.dollar, &arena);
    let mut legend = Legend::default();
    let mut entries = entries::read(cx, &mut legend);
    let (printed, legend) = (&std::mem::take(&mut entries.printed), &legend);
    let read = |(part, entries)| {
        let outline = outline::read(cx, entries);
        let reading = answer::read(cx, &outline, legend);
        finish(&Form { cx, outline, legend, printed, part, sha256, date_order: settings.date_order }, reading)
    };
    entries.by_declarant().map(read).collect()
}

impl<'a> Form<'a, '_> {
    pub(crate) fn declaration(&self, reading: Reading<'a>) -> Declaration {
        let (cx, outline) = (self.cx, &self.outline);
        let mut warnings = document_warnings(cx);
        let mut dates = Dates { cx, flag: self.date_order, warnings: &mut warnings };
        let mut about = outline.particulars.finish(cx, &mut dates);
        let (changed, signed) = changes::read(cx, outline, &mut dates);
        about.declared_on = about.declared_on.or(signed);
        // Another declarant's rows would all look left over.
        let printed = if self.part.is_none() && cx.rules.moves_items() { self.printed } else { &[] };
        let leftovers = audit::leftovers(cx, printed, outline, &reading);
        let mut rows = settle::rows(cx, outline, reading, &leftovers, &mut warnings);
        notes::attach(cx, &outline.notes, &mut rows, &mut warnings);
        rows.extend(changed);
        Declaration {
            source: cx.document.source.file().to_owned(),
            part: self.part.clone(),
            sha256: self.sha256.to_owned(),
            profile: cx.rules.name.clone(),
            read_by: ReadBy::Rules,
            about,
            warnings,
            rows,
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
    notices.chain(left_out).collect()
}
