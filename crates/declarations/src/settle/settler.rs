//! The claims of one return, and what every row that is made from them has.

use affiant_core::{Finding, Warning};
use affiant_layout::Phrase;

use super::signs::{self, Names};
use crate::claim::Claim;
use crate::context::Context;
use crate::outline::parts::{Heading, Outline};
use crate::record::{Interest, Row};

pub(super) struct Settler<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) outline: &'c Outline<'a>,
    pub(super) claims: &'c [Claim<'a>],
    /// For each claim that is an item, its section.
    pub(super) homes: Vec<Option<usize>>,
    pub(super) names: Names,
    pub(super) warnings: &'c mut Vec<Warning>,
}

impl<'a, 'c> Settler<'a, 'c> {
    pub(super) fn warn(&mut self, code: &str, message: &str, words: Phrase<'a>) {
        self.warnings.push(self.cx.warning(code, message, words));
    }

    pub(super) fn headings(
        &self,
        section: usize,
    ) -> impl Iterator<Item = (usize, &'c Heading<'a>)> + use<'a, 'c> {
        let headed =
            self.outline.parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.heading.as_ref()?)));
        headed.filter(move |(_, heading)| heading.sections.contains(&section))
    }

    pub(super) fn row(&self, section: usize, finding: Finding<Interest>, claim: Option<&Claim<'a>>) -> Row {
        let own = claim.and_then(|claim| self.headings(section).find(|(part, _)| *part == claim.part));
        let heading = own.or_else(|| self.headings(section).next()).map(|(_, heading)| heading);
        let mut doubts = claim.map(|claim| claim.doubts.clone()).unwrap_or_default();
        let is_confirmed =
            claim.and_then(Claim::item).is_some_and(|item| item.typed.is_some_and(|typed| typed.strong));
        if let Some(heading) = heading.filter(|heading| heading.guessed && !is_confirmed) {
            doubts.push(format!(
                "the heading {} is unfamiliar, and was taken to be this section",
                self.cx.quoted(heading.label)
            ));
        }
        let question = self.cx.rules.form.as_ref().and_then(|form| form.questions.get(section));
        Row {
            section: self.outline.section_name(self.cx, section).to_owned(),
            section_number: heading.map_or(question.and_then(|it| it.number.clone()), |it| it.number.clone()),
            heading: heading.map(|it| &it.title).or(question.map(|it| &it.heading)).cloned(),
            answer: claim.map(|it| self.cx.as_entered(it.answer)).filter(|it| !it.is_empty()),
            holder: None,
            finding,
            change: None,
            changed_on: None,
            details: Vec::new(),
            signs: signs::question(self.cx, heading)
                | claim.map(|it| signs::answer(self.cx, it, heading, &self.names)).unwrap_or_default(),
            confidence: 0.0,
            doubts,
        }
    }
}
