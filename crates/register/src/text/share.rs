//! Each declarant's share of a text that holds several, such as a bundle of returns or a meeting's minutes.

use std::ops::Range;

use affiant_core::{Evidence, Outcome};
use affiant_declarations::DeclarationData;

use super::Text;
use super::excerpt::is_bundled;

/// Some stretches of a text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Share(pub(crate) Vec<Range<usize>>);

impl Share {
    pub(crate) fn has(&self, offset: usize) -> bool {
        self.0.iter().any(|it| it.contains(&offset))
    }
}

fn cited(read: &DeclarationData) -> impl Iterator<Item = &Evidence> {
    let rows = read.rows.iter().chain(&read.past).filter(|it| it.outcome != Outcome::NotStated);
    rows.flat_map(|it| &it.evidence).chain(read.about_evidence.get("declarant").into_iter().flatten())
}

impl Text {
    /// Each line with its stretch, which takes in its end.
    pub(crate) fn line_stretches(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.text.split_inclusive('\n').scan(0, |end, line| {
            let start = std::mem::replace(end, *end + line.chars().count());
            Some((start..*end, line))
        })
    }

    /// Each line's cells.
    pub(crate) fn rows(&self) -> Vec<Vec<String>> {
        let letters: Vec<(usize, char)> = self.characters().collect();
        let place = |offset: usize| letters.partition_point(|it| it.0 < offset);
        let cell =
            |[start, end]: [usize; 2]| letters[place(start)..place(end)].iter().map(|it| it.1).collect();
        self.lines().into_iter().map(|line| line.into_iter().map(cell).collect()).collect()
    }

    /// The share of each declaration that was read from this text. A whole return runs from its first page to the next
    /// return. Anyone else has the lines that their rows cite.
    pub(crate) fn shares(&self, all: &[&DeclarationData]) -> Vec<Share> {
        let lines: Vec<Range<usize>> = self.line_stretches().map(|it| it.0).collect();
        let line = |offset: usize| {
            lines.get(lines.partition_point(|it| it.end <= offset)).cloned().unwrap_or_default()
        };
        let page = |offset: usize| self.words.iter().find(|it| it.1 > offset).map(|it| it.2);
        let last = |read: &DeclarationData| cited(read).map(Evidence::end).max().unwrap_or(0);
        let start = |read: &DeclarationData| {
            let first = line(cited(read).map(Evidence::start).min()?).start;
            let own = page(first);
            let top = self.words.iter().find(|it| Some(it.2) == own).map_or(first, |it| it.0.min(first));
            let is_page_shared = all.iter().any(|it| (top + 1..=first).contains(&last(it)));
            Some(if is_page_shared { first } else { top })
        };
        let starts: Vec<Option<usize>> =
            all.iter().map(|it| is_bundled(it.part.as_deref()).then(|| start(it)).flatten()).collect();
        let share = |(read, start): (&&DeclarationData, &Option<usize>)| match *start {
            Some(start) => std::iter::once(
                start..starts.iter().flatten().copied().filter(|it| *it > start).min().unwrap_or(usize::MAX),
            )
            .collect(),
            None => {
                cited(read).map(|it| line(it.start()).start..line(it.end().saturating_sub(1)).end).collect()
            }
        };
        all.iter().zip(&starts).map(share).map(Share).collect()
    }

    /// The pages that have any word which is out.
    pub(crate) fn pages_with(&self, is_out: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut pages: Vec<u32> = self.words.iter().filter(|it| is_out(it.0)).map(|it| it.2).collect();
        pages.dedup();
        pages
    }

    /// The text with spaces for what is out, so that offsets stay as they are.
    pub(crate) fn blanked(mut self, is_out: impl Fn(usize) -> bool) -> Self {
        self.text = self.characters().map(|(at, c)| if c != '\n' && is_out(at) { ' ' } else { c }).collect();
        self.words.retain(|it| !is_out(it.0));
        self.pipes.retain(|&it| !is_out(it));
        self
    }
}
