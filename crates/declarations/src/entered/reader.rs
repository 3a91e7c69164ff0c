//! What is known so far of the question that is being read, and how a statement is added to it.

use affiant_layout::{Phrase, PhraseExt};

use super::statement::{Said, Statement};
use crate::claim::Reading;
use crate::claim::figures::Figures;
use crate::context::Context;
use crate::fill::answers::Return;
use crate::legend::Legend;
use crate::phrase::holder::Held;
use crate::profile::form::{Form, Question};
use crate::record::Holder;

/// Reads one question's answer.
pub(super) struct QuestionReader<'a, 'c> {
    pub(super) cx: &'c Context<'a>,
    pub(super) legend: &'c Legend<'a>,
    pub(super) filled: &'c Return<'a>,
    pub(super) form: &'c Form,
    pub(super) question: &'c Question,
    /// What the questions before this one came to.
    pub(super) earlier: &'c [Vec<Statement<'a>>],
    pub(super) out: &'c mut Reading<'a>,
    pub(super) statements: Vec<Statement<'a>>,
    pub(super) asked: Option<Holder>,
    /// The relative last mentioned, whom "he" or "she" means.
    pub(super) relative: Option<Held<'a>>,
    /// The first names of the relatives that the return mentions.
    pub(super) relatives: &'c [(affiant_layout::Key, Holder)],
}

impl<'a> QuestionReader<'a, '_> {
    pub(super) fn say(
        &mut self,
        said: Said<'a>,
        words: Phrase<'a>,
        answer: Phrase<'a>,
    ) -> &mut Statement<'a> {
        self.statements.push(Statement {
            said,
            words: words.trimmed(),
            answer,
            asked: self.asked,
            doubts: Vec::new(),
        });
        self.statements.last_mut().expect("just pushed")
    }

    /// What "Yes" says under this question, or else "No".
    pub(super) fn reply(&self, is_yes: bool) -> Said<'a> {
        if is_yes == self.question.is_denial { Said::Nil } else { Said::Yes }
    }

    pub(super) fn figures(&mut self) -> Figures<'a, '_> {
        Figures { cx: self.cx, legend: self.legend, out: self.out }
    }

    pub(super) fn remark(&mut self, words: Phrase<'a>) {
        self.out.warnings.push(self.cx.warning(
            "remark",
            "a remark about how to treat the form was not taken as an answer",
            words,
        ));
    }

    /// Of the holders that the question asks about in turn, the one that a holder comes under.
    pub(super) fn slot_of(&self, holder: Holder) -> Option<Holder> {
        let is_partner = |it: Holder| matches!(it, Holder::Spouse | Holder::DomesticPartner);
        let find = |test: &dyn Fn(Holder) -> bool| self.question.holders.iter().copied().find(|&it| test(it));
        find(&|it| it == holder)
            .or_else(|| {
                find(&|it| it.is_direct() == holder.is_direct() && is_partner(it) == is_partner(holder))
            })
            .or_else(|| find(&|it| it.is_direct() == holder.is_direct()))
    }
}
