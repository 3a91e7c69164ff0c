//! Cuts one declarant's rows out of a sheet that several share.

use std::collections::BTreeSet;

use affiant_core::Outcome;
use affiant_declarations::DeclarationData;

use super::{Excerpt, Text};
use crate::digest::sha256;

/// Whether a declaration's `part` is one declarant's rows of a table.
pub(crate) fn is_row(part: Option<&str>) -> bool {
    let last = part.and_then(|it| it.rsplit(" > ").next());
    last.and_then(|it| it.strip_prefix("row ")).is_some_and(|it| it.parse::<usize>().is_ok())
}

/// Whether a declaration's `part` is one whole return of several in a document.
pub(crate) fn is_bundled(part: Option<&str>) -> bool {
    part.and_then(|it| it.rsplit(" > ").next()).is_some_and(|it| it.starts_with("return "))
}

/// A shared sheet's text, by its lines.
pub(crate) struct SharedSheet {
    text: Text,
    /// Where each line starts, in characters and in bytes. The last is the end of the text.
    starts: Vec<(usize, usize)>,
    /// How many lines stand above the first declarant's, once that is known.
    header: Option<usize>,
}

impl SharedSheet {
    pub(crate) fn new(text: Text) -> Self {
        let ends = text.text.split_inclusive('\n').scan((0, 0), |end, line| {
            *end = (end.0 + line.chars().count(), end.1 + line.len());
            Some(*end)
        });
        Self { starts: std::iter::once((0, 0)).chain(ends).collect(), text, header: None }
    }

    fn line_of(&self, offset: usize) -> usize {
        self.starts
            .partition_point(|it| it.0 <= offset)
            .saturating_sub(1)
            .min(self.starts.len().saturating_sub(2))
    }

    fn line(&self, at: usize) -> &str {
        &self.text.text[self.starts[at].1..self.starts[at + 1].1]
    }

    /// The header and one declarant's lines, and a hash of them if there are any. Declarants must come in order.
    pub(crate) fn cut(&mut self, read: &DeclarationData) -> (Text, Option<String>) {
        let rows = || read.rows.iter().chain(&read.past);
        let lines = |evidence: &affiant_core::Evidence| self.line_of(evidence.start());
        // A title above the table may give everyone's period, and an unanswered section cites its heading.
        let answered = rows().filter(|it| it.outcome != Outcome::NotStated).flat_map(|it| &it.evidence);
        let named = read.about_evidence.get("declarant").into_iter().flatten();
        let first = named.map(lines).min().or(answered.map(lines).max());
        let cited = rows().flat_map(|it| &it.evidence).chain(read.about_evidence.values().flatten());
        let cited: BTreeSet<usize> = cited.map(lines).collect();
        let titles =
            (0..self.starts.len() - 1).position(|at| self.line(at).contains('|')).map_or(1, |at| at + 1);
        let header = *self.header.get_or_insert(first.unwrap_or(titles).min(titles + 2));
        let own: Vec<usize> = cited.into_iter().filter(|&at| at >= header).collect();
        let (mut cut, mut length) = (Text::default(), 0);
        for at in (0..header).chain(own.iter().copied()) {
            let (start, end) = (self.starts[at].0, self.starts[at + 1].0);
            if at == 0 || at >= header {
                cut.excerpts.push(Excerpt { at: length, start, line: at + 1 });
            }
            let pipes = &self.text.pipes[self.text.pipes.partition_point(|&it| it < start)..];
            cut.pipes.extend(pipes.iter().take_while(|&&it| it < end));
            cut.text += self.line(at);
            length += end - start;
        }
        let cells = |at: usize| self.line(at).split('|').map(str::trim).collect::<Vec<_>>().join("|");
        let said: Vec<String> = (titles - 1..titles).chain(own.iter().copied()).map(cells).collect();
        (cut, (!own.is_empty()).then(|| sha256(said.join("\n"))))
    }
}
