//! Decides how a document is to be read: against a known form, or by its own outline.

use std::ops::Range;

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, ErrorCode};
use affiant_document::{Document, Format};
use affiant_layout::{Alignment, Layout};
use bumpalo::Bump;

use crate::context::Cx;
use crate::fill;
use crate::form::blank::{Draft, Print, header_row};
use crate::form::{KnownForm, Question, lone, round};
use crate::names;
use crate::profile::{Profile, fold};
use crate::record::{Declaration, KnownFrom, Row};
use crate::sheet::LongSheet;
use crate::stages::{Method, Plan};
use crate::verdict::{self, Fit};
use crate::voice::is_guidance;

/// How to read.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The profile; with `None` one is recognised from the form.
    pub profile: Option<Profile>,
    /// The forms that a document may be on. Of two that fit it equally, the first is taken.
    pub forms: Vec<KnownForm>,
    /// The order of day and month where the form does not show it.
    pub date_order: Option<DateOrder>,
    /// What a bare `$` means.
    pub dollar: Option<Currency>,
}

/// How some blocks of a document are read, and what the rules make of them.
pub(crate) type Choice = (Plan, Vec<Declaration>);

/// The declarations in a document: one, or one for each declarant of an export or of a file of several returns.
pub fn read(document: &Document, sha256: &str, settings: &Settings) -> Result<Vec<Declaration>, Error> {
    if let Some(sheet) = LongSheet::of(document, settings) {
        return Ok((0..sheet.steps())
            .flat_map(|step| sheet.read(step, document, sha256, settings))
            .collect());
    }
    Ok(choose(document, sha256, settings)?.into_iter().flat_map(|it| it.1).collect())
}

/// Whether other returns could show more of a document's form than the settings and the document do.
pub fn needs_round(document: &Document, settings: &Settings) -> bool {
    if settings.profile.is_some() || recognised(document).is_some() {
        return false;
    }
    let arena = Bump::new();
    let cx = Cx::new(document, Profile::printed(), None, &arena);
    let cx = cx.within(verdict::about_interests(&cx));
    let layout = cx.layout();
    let own = affiant_layout::copies(&layout).map_or(layout, |copies| cx.within(copies[0].clone()).layout());
    best_fit(&settings.forms, &own)
        .is_none_or(|(known, it)| !fill::new_questions(&cx, &own, known.form(), &it).is_empty())
        && header_row(&cx, &own).is_none()
}

fn recognised(document: &Document) -> Option<&'static Profile> {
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

fn best_fit<'k>(forms: &'k [KnownForm], layout: &Layout) -> Option<(&'k KnownForm, Alignment)> {
    let fit = |known: &'k KnownForm| {
        let alignment = known.form().template.align(layout);
        Some((fill::fit(known.form(), &alignment)?, known, alignment))
    };
    // A form that was given beats one that was learned, unless that is plainly another edition.
    let rank = |it: &(f32, &KnownForm, Alignment)| {
        it.0 + if it.1.known_from() == KnownFrom::Round { 0.0 } else { 0.1 }
    };
    forms.iter().rev().filter_map(fit).max_by(|a, b| rank(a).total_cmp(&rank(b))).map(|it| (it.1, it.2))
}

/// How an export is read, given its first rows. `None` where a profile with no form is named.
pub(crate) fn plan_of_export<'a>(cx: &Cx<'a>, layout: &Layout<'a>, settings: &Settings) -> Option<Plan> {
    let known = match &settings.profile {
        Some(profile) => Some(KnownForm::new(profile.clone(), KnownFrom::Profile)?),
        None => best_fit(&settings.forms, layout).map(|it| it.0.clone()),
    };
    let known = known.or_else(|| KnownForm::new(Draft::of(cx, layout, &[])?.profile(""), KnownFrom::File))?;
    let (profile, known_from) = (known.profile().clone(), known.known_from());
    known.form().is_export.then_some(Plan {
        profile,
        known_from,
        method: Method::Form,
        blocks: 0..0,
        part: None,
        earlier_rows: None,
    })
}

pub(crate) fn choose(document: &Document, sha256: &str, settings: &Settings) -> Result<Vec<Choice>, Error> {
    let arena = Bump::with_capacity(60 * 1024);
    let mut cx = Cx::new(document, Profile::printed(), settings.dollar, &arena);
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

/// Some blocks of a document that are one return, or one table of them.
#[derive(Clone)]
struct Chooser<'a, 'c> {
    cx: Cx<'a>,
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
    fn above_quotation(&self, layout: &Layout<'a>, forms: &[KnownForm]) -> Option<Choice> {
        let is_quoted = |it: &&affiant_layout::Line| self.cx.document.is_quoted(it.words[0].span.start);
        let blocks = 0..layout.lines.iter().rev().take_while(is_quoted).last()?.block;
        let is_below = !layout.lines.iter().filter(is_quoted).any(|it| blocks.contains(&it.block));
        let own = Chooser { cx: self.cx.within(blocks.clone()), blocks, ..self.clone() };
        let choice = (is_below && !crate::settle::unowned::answers_inline(&self.cx))
            .then(|| own.choose(&own.cx.layout(), forms))?
            .ok()?;
        choice.1.iter().flat_map(|it| it.rows()).any(|it| it.absence().is_none()).then_some(choice)
    }

    /// Each copy of a form as a return of its own, if they are by different people.
    fn each_copy(&self, copies: Vec<Range<usize>>, forms: &[KnownForm]) -> Option<Vec<Choice>> {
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
        let choices: Vec<Choice> = copies.into_iter().zip(1..).map(read).collect::<Option<_>>()?;
        let mut names = choices.iter().flat_map(|it| &it.1).filter_map(Declaration::declarant);
        names.next().is_some_and(|first| names.any(|it| it != first)).then_some(choices)
    }

    fn choose(&self, layout: &Layout<'a>, forms: &[KnownForm]) -> Result<Choice, Error> {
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
            .filter(|_| fit != Fit::Good || !is_headed || forms.iter().all(|it| !it.form().is_standard()));
        let replies = replies
            .filter(|it| !it.form().is_standard())
            .filter_map(|it| Some((fill::reply(&self.cx, layout, it.form())?.0, it)));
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

            let is_own = |own: &Choice| {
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
    fn standard_instead_of(&self, known: &KnownForm) -> Option<Choice> {
        let (form, sections) = (known.form(), Profile::standard().0.sections.len());
        if known.known_from() != KnownFrom::Round || form.is_standard() || form.questions.len() > sections {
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
        let is_standard = headed.len() > 2
            && rows().all(|row| Profile::standard().0.sections.iter().any(|it| it.name == row.section()));
        let are_asked = form.questions.len() <= headed.len()
            && form.questions.iter().filter(|it| is_besides(it)).count() + headed.len() <= sections;
        (fit == Fit::Good && is_standard && are_asked).then_some(standard)
    }

    fn run(&self, plan: Plan, layout: &Layout<'a>, alignment: Option<Alignment>) -> Choice {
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
    ) -> Choice {
        self.run(self.plan(profile, known_from, Method::Form), layout, alignment)
    }

    /// Reads the blocks against the form that some of their own words make.
    fn by_print(&self, layout: &Layout<'a>, prints: &[Print<'a>]) -> Option<Choice> {
        let profile = Draft::of(&self.cx, layout, prints)?.profile("");
        Some(self.by_form(layout, &profile, KnownFrom::File, None))
    }

    /// The form of a return that has questions which a known form lacks, as another edition does.
    fn amended(&self, layout: &Layout<'a>, known: &Profile, alignment: &Alignment) -> Option<Profile> {
        let form = known.0.form.as_ref()?;
        let new = fill::new_questions(&self.cx, layout, form, alignment);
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
                    let mut named =
                        names::collapse(&self.cx, it.words).iter().filter_map(|it| it.name_words());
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

    fn by_outline(&self, profile: &Profile, known_from: KnownFrom) -> (Choice, Fit) {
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

/// The form that a blank is.
pub fn from_blank(document: &Document) -> Result<KnownForm, Error> {
    let arena = Bump::new();
    let cx = Cx::new(document, Profile::printed(), None, &arena);
    let layout = cx.layout();
    let prints: Vec<Print> = layout
        .lines
        .iter()
        .enumerate()
        .map(|(line, it)| Print { words: it.words, line, is_followed: false })
        .collect();
    let order = round::order_key(affiant_core::date::order_shown(document.source.text()));
    let profile = Draft::of(&cx, &layout, &prints).map(|it| it.profile(&order));
    profile.and_then(|it| KnownForm::new(it, KnownFrom::Blank)).ok_or_else(|| {
        Error::new(
            ErrorCode::NotADeclaration,
            "no question about interests was found in the blank form; check that it is the right file",
        )
    })
}

/// A blank's form with the order of day and month that the returns on it show, if it shows none itself.
pub fn dated_by(form: &KnownForm, documents: &[&Document]) -> KnownForm {
    let is_own = |document: &&Document| {
        let arena = Bump::new();
        best_fit(std::slice::from_ref(form), &Cx::new(document, Profile::printed(), None, &arena).layout())
            .is_some()
    };
    let is_open = form.known_from() == KnownFrom::Blank && form.profile().0.date_order.is_none();
    let order = round::date_order(documents.iter().copied().filter(|it| is_open && is_own(it)));
    let toml = order.map(|_| round::order_key(order) + form.profile().toml());
    toml.and_then(|it| KnownForm::new(Profile::from_toml(&it).ok()?, KnownFrom::Blank))
        .unwrap_or_else(|| form.clone())
}

/// The form that one return seems to be on, with nothing else to go by. A file with nobody's name on it is the blank.
pub fn from_return(document: &Document) -> Result<KnownForm, Error> {
    let arena = Bump::new();
    let cx = Cx::new(document, Profile::printed(), None, &arena);
    let layout = cx.layout();
    let profile = Draft::of(&cx, &layout, &lone::prints(&cx, &layout)).map(|it| it.profile(""));
    let is_signed = read(document, "", &Settings::default())
        .is_ok_and(|all| all.iter().any(|it| it.declarant().is_some()));
    if let Some(blank) = from_blank(document).ok().filter(|_| !is_signed) {
        return Ok(blank);
    }
    profile.and_then(|it| KnownForm::new(it, KnownFrom::File)).ok_or_else(|| {
        Error::new(
            ErrorCode::NotADeclaration,
            "no question about interests was found; give the blank form, or three or more returns on it",
        )
    })
}

/// The forms of which there are three or more returns among some documents, whatever their order.
pub fn learn(documents: &[&Document]) -> Vec<KnownForm> {
    round::learn(documents)
}
