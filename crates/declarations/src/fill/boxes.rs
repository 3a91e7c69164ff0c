//! Forms whose questions stand side by side, each over its own box.

use super::aligned::AlignedReturn;
use crate::profile::form::Role;

impl AlignedReturn<'_, '_> {
    /// Of some questions in one row, the one that a stretch stands under.
    fn box_over(&self, row: &[usize], at: usize) -> Option<usize> {
        let left = |it: usize| self.layout.bounds(self.stretches[it].words).map(|it| it.1.0[0]);
        let is_over = |&it: &usize| match left(it).zip(left(at)) {
            Some((heading, own)) => heading <= own + 0.05,
            None => self
                .cell(it)
                .zip(self.cell(at))
                .is_some_and(|(a, b)| a.table == b.table && a.column <= b.column),
        };
        row.iter().copied().rfind(is_over)
    }

    /// Gives what stands under a row of questions to the one above it, and not to the last of them.
    pub(super) fn place_in_boxes(&mut self) {
        let is_question =
            |at: &usize| self.stretches[*at].role == Some(Role::Question) && !self.stretches[*at].is_repeat;
        let questions: Vec<usize> = (0..self.stretches.len()).filter(is_question).collect();
        let is_beside = |&a: &usize, &b: &usize| self.are_in_row(a, b) && self.cell(a) != self.cell(b);
        let rows: Vec<Vec<usize>> =
            questions.chunk_by(is_beside).filter(|it| it.len() > 1).map(<[usize]>::to_vec).collect();
        for row in rows {
            let last = row[row.len() - 1];
            let question = self.stretches[last].question;
            let end = (last..self.stretches.len())
                .find(|&it| self.stretches[it].question != question)
                .unwrap_or(self.stretches.len());
            for at in last + 1..end {
                if let Some(heading) = self.box_over(&row, at).filter(|_| !self.are_in_row(at, last)) {
                    self.stretches[at].question = self.stretches[heading].question;
                }
            }
        }
    }
}
