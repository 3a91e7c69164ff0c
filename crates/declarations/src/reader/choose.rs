//! Decides how a document is to be read: against a known form, or by its own outline.

use std::ops::Range;

use affiant_core::Error;
use affiant_document::{Document, Format};
use affiant_layout::{Alignment, Layout};
use bumpalo::Bump;

use super::round;
use super::settings::Settings;
use super::verdict::{self, Fit};
use crate::context::Context;
use crate::fill::reply;
use crate::form::blank::draft::Draft;
use crate::form::blank::export::header_row;
use crate::form::matching::{self, best_fit};
use crate::form::print::Print;
use crate::form::standard::is_standard;
use crate::form::{KnownForm, lone};
use crate::names;
use crate::names::collapse::collapse;
use crate::phrase::voice::is_guidance;
use crate::plan::{Method, Plan};
use crate::profile::Profile;
use crate::profile::fold::fold;
use crate::profile::form::Question;
use crate::record::{Declaration, KnownFrom, Row};
use crate::settle::unowned::answers_inline;

/// How some blocks of a document are read, and what the rules make of them.
pub(crate) type PlannedReading = (Plan, Vec<Declaration>);

pub(crate) fn choose(
    document: &Document,
    sha256: &str,
    settings: &Settings,
) -> Result<Vec<PlannedReading>, Error> {
    let arena = Bump::with_capacity(60 * 1024);
    let mut cx = Context::new(document, Profile::printed(), settings.dollar, &arena);
    if let Some((gloss, profile)) = cx.gloss.as_mut().zip(settings.profile.as_ref()) {
        gloss.spared = &profile.0.own_wordings;
    }
    let blocks = verdict::about_interests(&cx);
    let cx = cx.within(blocks.clone());
    let whole = Chooser { cx, sha256, settings, blocks, part: None };
    let given = settings.profile.as_ref().and_then(|it| KnownForm::new(it.clone(), KnownFrom::Profile));
    if let Some(profile) =
        settings.profile.as_ref().or_else(|| recognised(document)).filter(|_| given.is_none())
    {
        let (choice, fit) = whole.by_outline(profile, KnownFrom::Profile);
        return if let Fit::None(error) = fit { Err(error) } else { Ok(vec![choice]) };
    }
    let (layout, forms) = (cx.layout(), given.as_ref().map_or(&settings.forms[..], std::slice::from_ref));
    if let Some(own) = whole.above_quotation(&layout, forms) {
        return Ok(vec![own]);
    }
    match affiant_layout::copies(&layout).and_then(|copies| whole.each_copy(copies, forms)) {
        Some(choices) => Ok(choices),
        None => Ok(vec![whole.choose(&layout, forms)?]),
    }
}

pub(super) fn recognised(document: &Document) -> Option<&'static Profile> {
    let head = fold(verdict::head(document));
    let is_scanned = document.pages.first().is_some_and(|it| it.scanned);
    let is_there = |wording: &String| head.contains(wording) || is_scanned && is_nearly_in(wording, &head);
    Profile::built_in().iter().find(|profile| profile.0.recognise.iter().any(is_there))
}

/// Whether a long wording is in a text but for the few letters that OCR may have misread.
fn is_nearly_in(wording: &str, text: &str) -> bool {
    let own = |start: usize| text.get(start..start + wording.len());
    wording.len() >= 30
        && (0..text.len()).filter_map(own).any(|it| strsim::levenshtein(it, wording) * 8 <= wording.len())
}

/// Whether a row is in one of the standard sections, and was made out.
fn is_standard_answer(row: &Row) -> bool {
    Profile::standard().0.sections.iter().any(|it| it.name == row.section())
        && row.reason() != Some("unparsed")
        && (row.heading().is_some() || row.entity().is_some() || row.absence().is_some())
}

/// Some blocks of a document that are one return, or one table of them.
#[derive(Clone)]
struct Chooser<'a, 'c> {
    cx: Context<'a>,
    sha256: &'c str,
    settings: &'c Settings,
    blocks: Range<usize>,
    part: Option<String>,
}

impl<'a> Chooser<'a, '_> {
    fn plan(&self, profile: &Profile, known_from: KnownFrom, method: Method) -> Plan {
        Plan {
            profile: profile.clone(),
            known_from,
            method,
            blocks: self.blocks.clone(),
            part: self.part.clone(),
            earlier_rows: None,
        }
    }

    /// What a reply says above the message that it quotes, if that answers anything.
    fn above_quotation(&self, layout: &Layout<'a>, forms: &[KnownForm]) -> Option<PlannedReading> {
        let is_quoted = |it: &&affiant_layout::Line| self.cx.document.is_quoted(it.words[0].span.start);
        let blocks = 0..layout.lines.iter().rev().take_while(is_quoted).last()?.block;
        let is_below = !layout.lines.iter().filter(is_quoted).any(|it| blocks.contains(&it.block));
        let own = Chooser { cx: self.cx.within(blocks.clone()), blocks, ..self.clone() };
        let choice =
            (is_below && !answers_inline(&self.cx)).then(|| own.choose(&own.cx.layout(), forms))?.ok()?;
        choice.1.iter().flat_map(|it| it.rows()).any(|it| it.absence().is_none()).then_some(choice)
    }

    /// Each copy of a form as a return of its own, if they are by different people.
    fn each_copy(&self, copies: Vec<Range<usize>>, forms: &[KnownForm]) -> Option<Vec<PlannedReading>> {
        let is_known = best_fit(forms, &self.cx.within(copies[0].clone()).layout()).is_some();
        let learned = if is_known { Vec::new() } else { round::learn(&[self.cx.document]) };
        let read = |(blocks, number): (Range<usize>, usize)| {
            let own = Chooser {
                cx: self.cx.within(blocks.clone()),
                blocks,
                part: Some(format!("return {number}")),
                ..*self
            };
            own.choose(&own.cx.layout(), if is_known { forms } else { &learned }).ok()
        };
        let choices: Vec<PlannedReading> = copies.into_iter().zip(1..).map(read).collect::<Option<_>>()?;
        let mut names = choices.iter().flat_map(|it| &it.1).filter_map(Declaration::declarant);
        names.next().is_some_and(|first| names.any(|it| it != first)).then_some(choices)
    }

    fn choose(&self, layout: &Layout<'a>, forms: &[KnownForm]) -> Result<PlannedReading, Error> {
        let is_plain = matches!(self.cx.document.format, Format::Text | Format::Markdown | Format::Csv);
        if let Some((known, alignment)) = best_fit(forms, layout) {
            if is_plain && let Some(standard) = self.standard_instead_of(known) {
                return Ok(standard);
            }
            let amended = self.amended(layout, known.profile(), &alignment);
            return Ok(match &amended {
                Some(profile) => self.by_form(layout, profile, known.known_from(), None),
                None => self.by_form(layout, known.profile(), known.known_from(), Some(alignment)),
            });
        }
        let is_export = header_row(&self.cx, layout).is_some();
        if is_export && let Some(choice) = self.by_print(layout, &[]) {
            return Ok(choice);
        }
        let (standard, fit) = self.by_outline(Profile::standard(), KnownFrom::File);
        let is_headed =
            standard.1.iter().flat_map(|it| it.rows()).filter(|it| it.heading().is_some()).count() > 2;
        let replies = forms
            .iter()
            .rev()
            .filter(|_| fit != Fit::Good || !is_headed || forms.iter().all(|it| !is_standard(it.form())));
        let replies = replies
            .filter(|it| !is_standard(it.form()))
            .filter_map(|it| Some((reply::read(&self.cx, layout, it.form())?.0, it)));
        if let Some((_, known)) = replies.max_by_key(|it| it.0).filter(|it| it.0 > 0 || forms.len() == 1) {
            let plan = self.plan(known.profile(), known.known_from(), Method::Reply);
            return Ok(self.run(plan, layout, None));
        }

        let is_first_choice = fit != Fit::Good || lone::has_fields(layout);
        if (is_first_choice || !is_plain)
            && (verdict::is_titled(&self.cx) || self.cx.language.is_none() || !is_plain)
        {
            let is_page = self.cx.document.format == Format::Html;
            let prints = lone::prints(&self.cx, layout);
            let is_form = lone::speaks_as_a_form(&self.cx, prints.iter().map(|it| it.words));
            let rows = || standard.1.iter().flat_map(|it| it.rows());
            let is_all_read = is_headed
                && rows().all(is_standard_answer)
                && (is_page || rows().all(|it| it.heading().is_some()));

            let is_own = |own: &PlannedReading| {
                let questions = own.1.first().map_or(0, |it| it.form().questions());
                match verdict::is_titled(&self.cx) || self.cx.language.is_none() {
                    true => {
                        is_first_choice
                            || !is_all_read && (is_form || is_headed && !is_page && questions > 2)
                            || is_headed && questions > 4 && !(is_all_read && is_page)
                    }
                    false => is_form && verdict::asks_for_interests(&self.cx, &own.1),
                }
            };
            if let Some(own) = self.by_print(layout, &prints).filter(is_own) {
                return Ok(own);
            }
        }
        if fit == Fit::Good {
            return Ok(standard);
        }
        match (self.by_outline(Profile::printed(), KnownFrom::File), fit) {
            ((printed, Fit::Good), _) => Ok(printed),
            (_, Fit::None(error)) => Err(error),
            _ => Ok(standard),
        }
    }

    /// The standard reading, where a return has the standard headings and a learned form asks nothing besides.
    fn standard_instead_of(&self, known: &KnownForm) -> Option<PlannedReading> {
        let (form, sections) = (known.form(), Profile::standard().0.sections.len());
        if known.known_from() != KnownFrom::Round || is_standard(form) || form.questions.len() > sections {
            return None;
        }
        let (standard, fit) = self.by_outline(Profile::standard(), KnownFrom::File);
        let rows = || standard.1.iter().flat_map(|it| it.rows());
        let mut headed: Vec<(&str, String)> =
            rows().filter_map(|it| Some((it.section(), fold(it.heading()?)))).collect();
        headed.dedup();
        let is_besides = |question: &Question| {
            (question.number.is_some() || question.heading.contains('?'))
                && !headed.iter().any(|it| fold(&question.heading).contains(&it.1))
        };
        let has_standard_rows = headed.len() > 2
            && rows().all(|row| Profile::standard().0.sections.iter().any(|it| it.name == row.section()));
        let are_asked = form.questions.len() <= headed.len()
            && form.questions.iter().filter(|it| is_besides(it)).count() + headed.len() <= sections;
        (fit == Fit::Good && has_standard_rows && are_asked).then_some(standard)
    }

    fn run(&self, plan: Plan, layout: &Layout<'a>, alignment: Option<Alignment>) -> PlannedReading {
        let declarations =
            plan.run_on(layout, alignment, self.cx.arena, self.sha256, self.settings, |form, reading| {
                form.declaration(reading)
            });
        (plan, declarations)
    }

    fn by_form(
        &self,
        layout: &Layout<'a>,
        profile: &Profile,
        known_from: KnownFrom,
        alignment: Option<Alignment>,
    ) -> PlannedReading {
        self.run(self.plan(profile, known_from, Method::Form), layout, alignment)
    }

    /// Reads the blocks against the form that some of their own words make.
    fn by_print(&self, layout: &Layout<'a>, prints: &[Print<'a>]) -> Option<PlannedReading> {
        let profile = Draft::of(&self.cx, layout, prints)?.profile("");
        Some(self.by_form(layout, &profile, KnownFrom::File, None))
    }

    /// The form of a return that has questions which a known form lacks, as another edition does.
    fn amended(&self, layout: &Layout<'a>, known: &Profile, alignment: &Alignment) -> Option<Profile> {
        let form = known.0.form.as_ref()?;
        let new = matching::new_questions(&self.cx, layout, form, alignment);
        if new.is_empty() || form.is_export {
            return None;
        }
        let (mut prints, mut is_new, has_fields) = (Vec::new(), false, lone::has_fields(layout));
        let guessed = lone::prints(&self.cx, layout);
        for (line, own) in layout.lines.iter().enumerate() {
            let stretches: Vec<_> = alignment.stretches(layout, line).collect();
            is_new = new.contains(&line)
                || is_new && stretches.iter().all(|it| it.piece.is_none() || it.is_repeat);
            if is_new || has_fields {
                // Under a question that only this return has, a company's name is its answer.
                let is_answer = |it: &Print<'a>| {
                    let mut named = collapse(&self.cx, it.words).iter().filter_map(|it| it.name_words());
                    !has_fields
                        && !new.contains(&line)
                        && named.any(|it| names::has_legal_form(&self.cx, it))
                        && !is_guidance(&self.cx, it.words)
                };
                let own = guessed.iter().filter(|it| it.line == line && !is_answer(it));
                let before = prints.len();
                prints.extend(own);
                (prints.len() == before).then(|| Print::follow(&mut prints));
                continue;
            }
            let mut rest = own.words;
            for run in stretches.chunk_by(|a, b| a.piece.is_some() == b.piece.is_some()) {
                let (words, after) = rest.split_at(run.iter().map(|it| it.words.len()).sum());
                match run[0].piece {
                    Some(_) => prints.push(Print { words, line, is_followed: false }),
                    None => Print::follow(&mut prints),
                }
                rest = after;
            }
        }
        let draft = Draft::of(&self.cx, layout, &prints)?;
        let is_kept = |it: &&Question| draft.questions.iter().any(|own| own.heading == it.heading);
        let kept = form.questions.iter().filter(is_kept).count();
        let is_same_form = kept * 2 >= form.questions.len() || form.questions.len() == 1;
        (draft.questions.len() > kept && is_same_form)
            .then(|| draft.profile(&round::order_key(known.0.date_order)))
    }

    fn by_outline(&self, profile: &Profile, known_from: KnownFrom) -> (PlannedReading, Fit) {
        let (plan, mut best) = (self.plan(profile, known_from, Method::Outline), None);
        let declarations = plan.run(self.cx.document, self.sha256, self.settings, |form, reading| {
            // One declarant's rows may say little; the table as a whole is a declaration or it is not.
            best = best
                .take()
                .filter(|best| *best == Fit::Good)
                .or_else(|| Some(verdict::fit(form.cx, &form.outline, &reading)));
            form.declaration(reading)
        });
        ((plan, declarations), best.unwrap_or(Fit::Good))
    }
}
