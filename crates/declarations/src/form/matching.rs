//! Whether a return is on a known form, and on the same edition of it.

use affiant_document::Kind;
use affiant_layout::{Alignment, Layout, Phrase, PhraseExt};

use super::{KnownForm, lone};
use crate::context::Context;
use crate::profile::Profile;
use crate::profile::form::{Form, Role};
use crate::record::KnownFrom;

/// How well a layout fits a form, if it is on that form at all.
pub(crate) fn fit(form: &Form, alignment: &Alignment) -> Option<f32> {
    let headings = || (0..form.elements.len()).filter(|&at| form.elements[at].role == Role::Question);
    let found = headings().filter(|&at| alignment.has(at)).count() as f32 / form.questions.len() as f32;
    let coverage = alignment.coverage();
    // People delete guidance, and seldom the questions.
    let fits = coverage >= 0.5 && found >= 0.5
        || coverage >= 0.7
        || form.questions.len() >= 3 && found >= 0.75 && coverage >= 0.15;
    fits.then_some(coverage + found)
}

pub(crate) fn best_fit<'k>(forms: &'k [KnownForm], layout: &Layout) -> Option<(&'k KnownForm, Alignment)> {
    let fit = |known: &'k KnownForm| {
        let alignment = known.form().template.align(layout);
        Some((fit(known.form(), &alignment)?, known, alignment))
    };
    // A form that was given beats one that was learned, unless that is plainly another edition.
    let rank = |it: &(f32, &KnownForm, Alignment)| {
        it.0 + if it.1.known_from() == KnownFrom::Round { 0.0 } else { 0.1 }
    };
    forms.iter().rev().filter_map(fit).max_by(|a, b| rank(a).total_cmp(&rank(b))).map(|it| (it.1, it.2))
}

/// The lines that ask a question which the form does not have.
pub(crate) fn new_questions<'a>(
    cx: &Context<'a>,
    layout: &Layout<'a>,
    form: &Form,
    alignment: &Alignment,
) -> Vec<usize> {
    /// Fewer unknown lines than this outside a form's fields may be somebody's notes.
    const NEW_PAGE: usize = 8;
    let with = |test: &dyn Fn(Phrase<'a>, Kind) -> bool| {
        let lines = (0..layout.lines.len())
            .filter(|&it| layout.lines[it].kind != Kind::Quote && !layout.is_scanned());
        let is_new = |it: affiant_layout::Stretch<'a>, line: usize| {
            it.piece.is_none() && it.words.size() > 1 && test(it.words, layout.lines[line].kind)
        };
        lines
            .filter(|&line| alignment.stretches(layout, line).any(|it| is_new(it, line)))
            .collect::<Vec<usize>>()
    };
    let printed =
        lone::has_fields(layout).then(|| with(&|words, _| !words.iter().any(|it| layout.is_typed(it))));
    printed
        .filter(|it| it.len() >= NEW_PAGE)
        .unwrap_or_else(|| with(&|words, kind| lone::is_new_question(cx, form, words, kind)))
}

/// Whether a return has a form's questions and no others.
pub(crate) fn is_same_edition<'a>(cx: &Context<'a>, layout: &Layout<'a>, profile: &Profile) -> bool {
    profile.0.form.as_ref().is_some_and(|form| {
        let alignment = form.template.align(layout);
        let has_all =
            (0..form.elements.len()).all(|at| form.elements[at].role != Role::Question || alignment.has(at));
        fit(form, &alignment).is_some()
            && (has_all || layout.is_scanned())
            && new_questions(cx, layout, form, &alignment).is_empty()
    })
}
