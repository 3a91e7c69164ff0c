//! Forms whose questions are the sections of the `standard` profile in other words.

use affiant_layout::plain_tokens;
use bumpalo::Bump;

use crate::context::Context;
use crate::phrase::subject::subject;
use crate::profile::Profile;
use crate::profile::form::{Form, Question};

/// The section that each question is, if together they are all of them.
fn standard_sections(form: &Form) -> Option<&[usize]> {
    let find = || {
        let (arena, document) = (Bump::new(), affiant_document::plain(String::new()));
        let cx = Context::new(&document, Profile::standard(), None, &arena);
        let section = |question: &Question| {
            let words = plain_tokens(arena.alloc_str(&question.heading), &arena);
            let found = subject(&cx, words).filter(|_| question.holders.is_empty())?;
            Some((found.sections[0], found.strong))
        };
        let (sections, are_sure): (Vec<usize>, Vec<bool>) =
            form.questions.iter().map(section).collect::<Option<_>>()?;
        let is_sure = are_sure.iter().filter(|it| !**it).count() < 2;
        let all = cx.rules.sections.len();
        (is_sure && sections.len() == all && (0..all).all(|it| sections.contains(&it))).then_some(sections)
    };
    form.standard.get_or_init(find).as_deref()
}

pub(crate) fn is_standard(form: &Form) -> bool {
    standard_sections(form).is_some()
}

/// A question's place among the sections that its returns are read into.
pub(crate) fn section_of(form: &Form, question: usize) -> usize {
    standard_sections(form).map_or(question, |it| it[question])
}
