//! Where the font changes inside the shared strings of an Excel 97-2003 workbook. Calamine gives only their text.

use rustc_hash::FxHashMap;

use crate::office::binary::word;

/// The first character of each run, with the number of its font.
pub(super) type Runs = Vec<(usize, u16)>;

/// A record's data and that of the records which continue it.
struct Reader<'a, I> {
    own: &'a [u8],
    rest: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Reader<'a, I> {
    fn take(&mut self, mut length: usize) -> Option<Vec<u8>> {
        let mut taken = Vec::new();
        while let (own, rest) = self.own.split_at(length.min(self.own.len()))
            && length > 0
        {
            taken.extend(own);
            length -= own.len();
            self.own = if length > 0 { self.rest.next()? } else { rest };
        }
        Some(taken)
    }

    fn runs(&mut self) -> Option<Runs> {
        let head = self.take(3)?;
        let (mut characters, mut flags) = (usize::from(word(&head, 0)), head[2]);
        let count = usize::from(word(&self.take(if flags & 8 == 0 { 0 } else { 2 })?, 0));
        let phonetic = usize::from(word(&self.take(if flags & 4 == 0 { 0 } else { 4 })?, 0));
        loop {
            let width = 1 + usize::from(flags & 1);
            let own = characters.min(self.own.len() / width);
            (self.own, characters) = (&self.own[own * width..], characters - own);
            if characters == 0 {
                break;
            }
            // Each record says anew how wide its characters are.
            (flags, self.own) = self.rest.next()?.split_first().map(|it| (*it.0, it.1))?;
        }
        let runs =
            self.take(4 * count)?.chunks_exact(4).map(|it| (word(it, 0).into(), word(it, 2))).collect();
        self.take(phonetic).map(|_| runs)
    }
}

/// The runs of each string that has any, by its index.
pub(super) fn find<'a>(records: impl Iterator<Item = (u16, &'a [u8])>) -> FxHashMap<usize, Runs> {
    const STRINGS: u16 = 0xFC;
    const CONTINUATION: u16 = 0x3C;
    let mut records = records.skip_while(|it| it.0 != STRINGS);
    let own = records.next().and_then(|it| it.1.get(8..)).unwrap_or_default();
    let mut reader = Reader { own, rest: records.take_while(|it| it.0 == CONTINUATION).map(|it| it.1) };
    std::iter::from_fn(|| reader.runs()).enumerate().filter(|it| !it.1.is_empty()).collect()
}
