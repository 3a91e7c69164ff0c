//! Makes a declaration of one declarant's return and its claims.

use affiant_core::date::DateOrder;
use affiant_core::{Span, Warning};
use affiant_document::Style;
use affiant_layout::{Phrase, PhraseExt};

use crate::about::Dates;
use crate::claim::Reading;
use crate::confidence::observe;
use crate::context::Context;
use crate::legend::Legend;
use crate::outline::parts::Outline;
use crate::plan::Plan;
use crate::profile::keys::Cue;
use crate::profile::{Profile, form};
use crate::record::{Declaration, FormUsed, KnownFrom, ReadBy};
use crate::settle::{audit, changes, notes};
use crate::{confidence, settle};

/// One declarant's return, with each entry in its place.
pub(crate) struct Filled<'a, 'c> {
    pub(crate) cx: &'c Context<'a>,
    pub(crate) outline: Outline<'a>,
    pub(crate) legend: &'c Legend<'a>,
    /// Every paragraph and cell of the document.
    pub(crate) printed: &'c [Phrase<'a>],
    /// Which declarant, where the document has several.
    pub(crate) part: Option<String>,
    pub(super) plan: &'c Plan,
    pub(super) sha256: &'c str,
    pub(crate) date_order: Option<DateOrder>,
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
        observe::repeats(&mut read.rows);
        let shared = observe::whole(cx, outline, self.plan.method, &read);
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
fn document_warnings(cx: &Context) -> Vec<Warning> {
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
