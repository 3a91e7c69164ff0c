//! The tables of a Word 97-2003 file, as [MS-DOC] lays them out.

use affiant_core::Error;

use crate::errors::{damaged, locked, unsupported};
use crate::office::binary::word;

pub(super) const FONT: u16 = 0x4A4F;

pub(super) fn long(data: &[u8], at: usize) -> usize {
    usize::from(word(data, at)) | usize::from(word(data, at + 2)) << 16
}

pub(super) fn from(data: &[u8], at: usize) -> &[u8] {
    data.get(at..).unwrap_or_default()
}

pub(super) fn slice(data: &[u8], at: usize, length: usize) -> &[u8] {
    data.get(at..at.saturating_add(length)).unwrap_or_default()
}

/// So many UTF-16 units.
pub(super) fn units(data: &[u8], at: usize, count: usize) -> Vec<u16> {
    slice(data, at, 2 * count).chunks_exact(2).map(|it| word(it, 0)).collect()
}

/// The tables that are read, by their places in the File Information Block.
#[derive(Clone, Copy)]
pub(super) enum FibEntry {
    Styles = 1,
    FootnoteMarks = 2,
    Footnotes = 3,
    CommentMarks = 4,
    Comments = 5,
    Characters = 12,
    Paragraphs = 13,
    Fonts = 15,
    Pieces = 33,
    Shapes = 40,
    EndnoteMarks = 46,
    Endnotes = 47,
    TextBoxes = 56,
    Lists = 73,
    ListUses = 74,
}

/// A list of positions, each but the last with a record of `size` bytes.
pub(super) fn plex(data: &[u8], size: usize) -> impl Iterator<Item = (std::ops::Range<usize>, &[u8])> {
    let count = data.len().saturating_sub(4) / (4 + size);
    (0..count).map(move |at| {
        (long(data, 4 * at)..long(data, 4 * at + 4), slice(data, 4 * count + 4 + size * at, size))
    })
}

/// The properties in a list, each with its operand.
pub(super) fn properties(mut list: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    const TABLE_DEFINITION: u16 = 0xD608;
    std::iter::from_fn(move || {
        let code = word(list, 0);
        let (start, length) = match code >> 13 {
            0 | 1 => (2, 1),
            2 | 4 | 5 => (2, 2),
            3 => (2, 4),
            7 => (2, 3),
            _ if code == TABLE_DEFINITION => (4, usize::from(word(list, 2)).saturating_sub(1)),
            _ => (3, usize::from(*list.get(2)?)),
        };
        let operand = list.get(start..start + length)?;
        list = &list[start + length..];
        Some((code, operand))
    })
}

pub(super) struct File<'a> {
    main: &'a [u8],
    pub(super) tables: Vec<u8>,
    pub(super) data: Vec<u8>,
    /// Each character of all the stories, with its offset in the main stream.
    pub(super) text: Vec<(u16, usize)>,
    /// The end of each run of characters and of each paragraph in the main stream, with its properties.
    runs: [Vec<(usize, &'a [u8])>; 2],
}

impl<'a> File<'a> {
    pub(super) fn new(
        main: &'a [u8],
        mut stream: impl FnMut(&str) -> Result<Vec<u8>, Error>,
    ) -> Result<Self, Error> {
        const WORD_97: u16 = 0xC1;
        match (word(main, 2), word(main, 10)) {
            (..WORD_97, _) => return Err(unsupported("from Word 95 or earlier; save it as DOCX or PDF")),
            (_, flags) if flags & 0x100 != 0 => return Err(locked()),
            _ => {}
        }
        let tables = stream(if word(main, 10) & 0x200 == 0 { "0Table" } else { "1Table" })?;
        let mut file =
            Self { main, tables, data: stream("Data")?, text: Vec::new(), runs: Default::default() };
        file.text = file
            .pieces()
            .filter(|it| it.len() >= file.story(6).end)
            .ok_or_else(|| damaged("a part of its text is missing"))?;
        file.runs = [file.runs(FibEntry::Characters), file.runs(FibEntry::Paragraphs)];
        Ok(file)
    }

    /// Where a table starts in the stream of tables.
    pub(super) fn start(&self, table: FibEntry) -> usize {
        long(self.main, 154 + 8 * table as usize)
    }

    pub(super) fn table(&self, table: FibEntry) -> &[u8] {
        slice(&self.tables, self.start(table), long(self.main, 158 + 8 * table as usize))
    }

    /// The characters of a story: the body, footnotes, headers, one unused, comments, endnotes or text boxes.
    pub(super) fn story(&self, index: usize) -> std::ops::Range<usize> {
        let start = (0..index).map(|at| long(self.main, 76 + 4 * at)).sum();
        start..start + long(self.main, 76 + 4 * index)
    }

    fn pieces(&self) -> Option<Vec<(u16, usize)>> {
        const NARROW: usize = 1 << 30;
        let mut table = self.table(FibEntry::Pieces);
        while *table.first()? == 1 {
            table = table.get(3 + usize::from(word(table, 1))..)?;
        }
        let mut text = Vec::new();
        for (range, piece) in plex(slice(table, 5, long(table, 1)), 8) {
            let start = long(piece, 2);
            if start & NARROW == 0 {
                text.extend(units(self.main, start, range.len()).into_iter().zip((start..).step_by(2)));
            } else {
                let bytes = slice(self.main, (start - NARROW) / 2, range.len());
                text.extend(
                    encoding_rs::WINDOWS_1252
                        .decode_without_bom_handling(bytes)
                        .0
                        .encode_utf16()
                        .zip((start - NARROW) / 2..),
                );
            }
            // Pieces may not share their bytes without end.
            (text.len() == range.end && text.len() <= self.main.len()).then_some(())?;
        }
        Some(text)
    }

    fn runs(&self, table: FibEntry) -> Vec<(usize, &'a [u8])> {
        const PAGE: usize = 512;
        let mut runs = Vec::new();
        for (_, number) in plex(self.table(table), 4).take(self.main.len() / PAGE) {
            let page = slice(self.main, (long(number, 0) & 0x3F_FFFF) * PAGE, PAGE);
            let byte = |at: usize| usize::from(page.get(at).copied().unwrap_or(0));
            let (count, size) = (byte(PAGE - 1), if matches!(table, FibEntry::Characters) { 1 } else { 13 });
            runs.extend((0..count).map(|at| {
                let own = 2 * byte(4 * count + 4 + size * at);
                let list = match (own, size, byte(own)) {
                    (0, ..) => &[],
                    (_, 1, length) => slice(page, own + 1, length),
                    (_, _, 0) => slice(page, own + 2, 2 * byte(own + 1)),
                    (_, _, words) => slice(page, own + 1, 2 * words - 1),
                };
                (long(page, 4 * at + 4), list)
            }));
        }
        runs.sort_by_key(|it| it.0);
        runs
    }

    fn run(&self, kind: usize, at: usize) -> &'a [u8] {
        let runs = &self.runs[kind];
        runs.get(runs.partition_point(|it| it.0 <= self.text[at].1)).map_or(&[], |it| it.1)
    }

    /// The properties of the character at a position.
    pub(super) fn character(&self, at: usize) -> &'a [u8] {
        self.run(0, at)
    }

    /// The style and the properties of the paragraph whose mark is at a position.
    pub(super) fn paragraph(&self, mark: usize) -> (u16, &[u8]) {
        const KEPT_WITH_DATA: u16 = 0x6646;
        let own = self.run(1, mark);
        let list = match properties(from(own, 2)).next() {
            Some((KEPT_WITH_DATA, at)) => {
                slice(&self.data, long(at, 0) + 2, word(&self.data, long(at, 0)).into())
            }
            _ => from(own, 2),
        };
        (word(own, 0), list)
    }

    pub(super) fn fonts(&self) -> Vec<String> {
        let table = self.table(FibEntry::Fonts);
        let starts = std::iter::successors(Some(4), |&at| Some(at + 1 + usize::from(*table.get(at)?)));
        let name = |at: usize| {
            from(table, at + 40)
                .chunks_exact(2)
                .map(|it| word(it, 0))
                .take_while(|&it| it != 0)
                .collect::<Vec<_>>()
        };
        starts.take(word(table, 0).into()).map(|at| String::from_utf16_lossy(&name(at))).collect()
    }

    /// For each style: which of Word's own it is, the one that it is based on, and its properties of paragraphs and of
    /// characters.
    pub(super) fn styles(&self) -> Vec<(u16, u16, &[u8], &[u8])> {
        let table = self.table(FibEntry::Styles);
        let starts = std::iter::successors(Some(2 + usize::from(word(table, 0))), |&at| {
            Some(at + 2 + usize::from(word(table, at)))
        });
        let style = |at: usize| {
            let (own, name) = (slice(table, at + 2, word(table, at).into()), usize::from(word(table, 4)));
            let at = name + 4 + 2 * usize::from(word(own, name));
            let first = slice(own, at + 2, word(own, at).into());
            let at = (at + 2 + first.len()).next_multiple_of(2);
            let lists = if word(own, 2) & 0xF == 1 {
                (from(first, 2), slice(own, at + 2, word(own, at).into()))
            } else {
                (&[][..], first)
            };
            (word(own, 0) & 0xFFF, word(own, 2) >> 4, lists.0, lists.1)
        };
        starts.take(word(table, 2).into()).map(style).collect()
    }
}
