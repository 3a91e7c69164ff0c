//! Dates of birth, wherever their label stands, and those that have none.
//!
//! A label reaches along its sentence, through its cell, along its row and down its column, until another label
//! names another kind of date. A layout that defeats all that still leaves an old date with nothing to explain it.

use std::ops::Range;
use std::time::{SystemTime, UNIX_EPOCH};

use affiant_core::Span;
use affiant_core::date::DateOrder;
use affiant_core::date::is_month as names_month;

use super::detection::Detection;
use crate::flat::{Flat, Grid};
use crate::kind::Kind;
use crate::lists::{LABELS, WORDS};
use crate::text::{Gap, Text, Word};

/// A date with no label is taken for a birth only if it is this many years back.
const YOUNGEST: i16 = 15;
/// How many words may lie between a label and its date in running text.
const LONGEST_REACH: usize = 30;
/// And between two dates of a list.
const LONGEST_ASIDE: usize = 8;
const LONGEST_CUE: usize = 4;
/// How many bytes may lie between a name and a date with no label.
const NEAR: usize = 300;
const SECONDS_A_YEAR: u64 = 31_556_952;

struct Births<'a> {
    text: &'a Text<'a>,
    /// The words that end a phrase such as "date of birth".
    cues: Vec<usize>,
    this_year: i16,
}

pub(super) fn find(flat: &Flat, text: &Text, found: &[Detection]) -> Vec<Detection> {
    let (places, keys) = text.keys(0..text.words.len());
    let cue = |at: usize| {
        let is_in_cell =
            |&end: &usize| text.words[places[end - 1] + 1..=places[end]].iter().all(|it| it.gap < Gap::Cell);
        let keys =
            &keys[at..=(at + 1..keys.len()).take(LONGEST_CUE).take_while(is_in_cell).last().unwrap_or(at)];
        let phrases = [&LABELS.cues[&Kind::BirthDate], &LABELS.births];
        Some(places[at + phrases.iter().filter_map(|it| it.starts(keys)).max()? - 1])
    };
    let mut cues: Vec<usize> = (0..keys.len()).filter_map(cue).collect();
    cues.sort_unstable();
    cues.dedup();
    let years = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs() / SECONDS_A_YEAR);
    let births = Births { text, cues, this_year: 1970 + years as i16 };
    let mut spans: Vec<Span> = births.cues.iter().flat_map(|&cue| births.in_sentence(cue)).collect();
    spans.extend(
        (0..text.words.len()).filter_map(|at| births.run_together(at).or_else(|| births.in_parts(at))),
    );
    let mut explained = vec![false; text.dates.len()];
    for grid in &flat.grids {
        births.in_table(grid, &mut spans, &mut explained);
    }
    let mut people: Vec<usize> =
        found.iter().filter(|it| it.kind == Kind::Person).map(|it| it.span.end).collect();
    people.sort_unstable();
    let is_near_person = |date: Span| {
        people
            .get(people.partition_point(|end| end + NEAR < date.start))
            .is_some_and(|&end| end < date.end + NEAR)
    };
    let unexplained =
        (0..text.dates.len()).filter(|&at| !explained[at] && births.is_old(at)).map(|at| text.dates[at].span);
    spans.extend(
        unexplained.filter(|&date| births.is_bare(date) && (!births.cues.is_empty() || is_near_person(date))),
    );
    spans.into_iter().map(|span| Detection { span: with_rest(text, span), kind: Kind::BirthDate }).collect()
}

/// In "5 / 03/05/2020" the age is read as the day, which leaves the year over.
fn with_rest(text: &Text, date: Span) -> Span {
    match text.words[text.within(date).end..] {
        [ref mark, ref year, ..]
            if mark.gap.max(year.gap) == Gap::None
                && "/-.".contains(&mark.key)
                && year.has_digit()
                && !year.is_figure =>
        {
            Span::new(date.start, year.span.end)
        }
        _ => date,
    }
}

fn is_event(word: &Word) -> bool {
    WORDS.events.has(&word.key)
}

impl Births<'_> {
    /// The places in `text.dates` of the dates in a span.
    fn dates(&self, span: Span) -> Range<usize> {
        let first = self.text.dates.partition_point(|date| date.span.end <= span.start);
        first..self.text.dates.partition_point(|date| date.span.start < span.end).max(first)
    }

    fn is_old(&self, date: usize) -> bool {
        let date = &self.text.dates[date];
        let year = date.value.resolve(Some(DateOrder::DayFirst)).map_or(self.this_year, |day| day.year());
        // The year 58 is read as 2058.
        let is_short = !self.text.text[date.span.range()].contains(&year.to_string());
        year <= self.this_year - YOUNGEST || is_short && year > self.this_year + 5
    }

    /// Whether neither a sentence nor a label says what happened on a date.
    fn is_bare(&self, date: Span) -> bool {
        let (text, at) = (self.text, self.text.within(date).start);
        let line = (0..6).map_while(|back| text.before(at - back)).take_while(|word| !word.is("("));
        let opens_period =
            text.next(text.within(date).end).is_some_and(|word| word.is("to") || word.is("until"));
        let is_prose = text.before(at).is_some_and(|word| WORDS.prepositions.has(&word.key));
        // A caption may be on the line above.
        let above = text.words[..at].iter().rev().take(if text.words[at].gap == Gap::Line { 2 } else { 0 });
        let is_dated =
            text.words[..at].iter().rev().take(2).find(|it| !it.is_mark()).is_some_and(|it| it.is("date"));
        !is_prose && !is_dated && !opens_period && !line.chain(above).any(is_event)
    }

    /// The first date after a cue in its sentence or in the answer to it, and those that are listed with that.
    fn in_sentence(&self, cue: usize) -> Vec<Span> {
        let (text, mut spans) = (self.text, Vec::new());
        let (mut at, mut reach) = (cue + 1, cue + LONGEST_REACH);
        while let Some(word) = text.words.get(at).filter(|word| at <= reach && word.gap < Gap::Cell) {
            if let Some(date) = self.dates(word.span).next().map(|date| text.dates[date].span) {
                let is_listed = |word: &Word| ["and", "&", ",", "/", ";"].contains(&&*word.key);
                if !spans.is_empty() && !text.before(at).is_some_and(is_listed) {
                    break;
                }
                spans.push(date);
                at = text.within(date).end;
                reach = at + LONGEST_ASIDE;
                continue;
            }
            if let Some(words) =
                self.partial_date(cue, at).filter(|_| spans.is_empty() && word.gap <= Gap::Space)
            {
                return vec![text.span(words)];
            }
            let ends_sentence = word.is(".")
                && text.words[at - 1].key.len() > 3
                && text.words.get(at + 1).is_some_and(|next| next.is_capital && !next.is_figure);
            let is_hint =
                word.is("(") || WORDS.blanks.has(&word.key) && word.key.len() > 1 && !word.is_common();
            if word.gap == Gap::Line && !is_hint || ends_sentence || is_event(word) {
                break;
            }
            at += 1;
        }
        spans
    }

    /// A day and month, a month and year, a date in words, or a year that follows its cue at once.
    fn partial_date(&self, cue: usize, start: usize) -> Option<Range<usize>> {
        let text = self.text;
        let is_month = |word: &Word| names_month(&word.key);
        let is_number = |word: &Word| {
            word.has_digit() && word.key.len() <= 4 || word.key.split('-').all(|part| WORDS.days.has(part))
        };
        let parts = (start..start + 6)
            .map_while(|at| text.next(at))
            .take_while(|it| is_month(it) || is_number(it) || it.is("of"));
        let parts: Vec<&Word> = parts.collect();
        let length = parts.iter().rposition(|word| !word.is("of")).filter(|_| !parts[0].is("of"))? + 1;
        let is_next =
            text.words[cue + 1..start].iter().all(|word| word.is_mark() || WORDS.fillers.has(&word.key));
        (length > 1 && parts.iter().any(|it| is_month(it)) || is_next && parts[0].is_year())
            .then_some(start..start + length)
    }

    /// As in "DOB14/07/1963".
    fn run_together(&self, at: usize) -> Option<Span> {
        let word = &self.text.words[at];
        let written = &self.text.text[word.span.range()];
        let digits = written.find(|c: char| c.is_ascii_digit())?;
        LABELS.cues[&Kind::BirthDate].has(&[&written[..digits].to_lowercase()]).then_some(())?;
        let start = word.span.start + digits;
        let rest = &self.text.text[start..];
        let date =
            rest.split(|c: char| !c.is_alphanumeric() && !"/-.".contains(c)).next()?.trim_end_matches('.');
        Some(Span::new(start, start + date.len()))
    }

    /// An old date as three numbers with gaps between, in a document that asks for dates of birth.
    fn in_parts(&self, at: usize) -> Option<Span> {
        let [day, month, year] = self.text.words.get(at..at + 3).filter(|_| !self.cues.is_empty())? else {
            return None;
        };
        let is_small =
            |word: &Word| word.key.len() <= 2 && word.key.parse().is_ok_and(|it: u8| (1..=31).contains(&it));
        let is_old = year.is_year() && year.key.parse().is_ok_and(|it: i16| it <= self.this_year - YOUNGEST);
        let span = self.text.span(at..at + 3);
        (is_small(day)
            && is_small(month)
            && is_old
            && !self.text.text[span.range()].contains('\n')
            && self.is_bare(span))
        .then_some(span)
    }

    fn has_cue(&self, cell: Span) -> bool {
        let words = self.text.within(cell);
        self.cues
            .get(self.cues.partition_point(|&cue| cue < words.start))
            .is_some_and(|cue| words.contains(cue))
    }

    fn words(&self, cell: Span) -> &[Word] {
        if cell.is_empty() { &[] } else { &self.text.words[self.text.within(cell)] }
    }

    /// Whether a cell names another kind of date.
    fn is_other_label(&self, cell: Span) -> bool {
        let letters: Vec<&Word> =
            self.words(cell).iter().filter(|word| word.is_letters() && !word.is_figure).collect();
        let is_other = match letters[..] {
            [only] if only.is("date") => true,
            // As in "Cover from".
            [.., last] if WORDS.prepositions.has(&last.key) => true,
            _ => letters.into_iter().any(is_event),
        };
        is_other && !self.has_cue(cell)
    }

    /// A cell's lines that hold only numbers and months: a date that is partial, boxed or oddly written.
    fn loose_dates(&self, cell: Span, fewest_digits: usize) -> Vec<Span> {
        let is_part =
            |word: &Word| word.is_mark() || word.has_digit() || word.is("xx") || names_month(&word.key);
        let lines = self.words(cell).chunk_by(|_, next| next.gap != Gap::Line && !next.is("("));
        let date = |line: &[Word]| {
            let digits = line.iter().flat_map(|word| word.key.bytes()).filter(u8::is_ascii_digit).count();
            let has_month = line.iter().any(|word| names_month(&word.key));
            let (first, last) =
                (line.iter().find(|it| !it.is_mark())?, line.iter().rfind(|it| !it.is_mark())?);
            let is_amount = line.iter().any(|word| word.is_figure);
            (line.iter().all(is_part) && !is_amount && (has_month || (fewest_digits..=8).contains(&digits)))
                .then(|| Span::new(first.span.start, last.span.end))
        };
        lines.filter_map(date).collect()
    }

    /// The dates in the cells that a label reaches. Past a cell of other words, only old dates are its own.
    fn reached(&self, cells: impl Iterator<Item = Span>, fewest_digits: usize, spans: &mut Vec<Span>) {
        let mut is_sure = true;
        // The next label of the same kind reaches the rest itself.
        for cell in cells.take_while(|&cell| !self.is_other_label(cell) && !self.has_cue(cell)) {
            let before = spans.len();
            let dates = self.dates(cell).filter(|&date| is_sure || self.is_old(date));
            spans.extend(dates.map(|date| self.text.dates[date].span));
            let is_old =
                |span: &Span| self.words(*span).iter().any(|it| it.is_year() && it.key.starts_with("19"));
            spans
                .extend(self.loose_dates(cell, fewest_digits).into_iter().filter(|it| is_sure || is_old(it)));
            let is_neutral = |word: &Word| !word.is_letters() || WORDS.blanks.has(&word.key);
            is_sure = spans.len() > before || is_sure && self.words(cell).iter().all(is_neutral);
        }
    }

    /// Also marks the dates that another label of the table explains.
    fn in_table(&self, grid: &Grid, spans: &mut Vec<Span>, explained: &mut [bool]) {
        let mut is_other_column = vec![false; grid.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (index, row) in grid.rows.iter().enumerate() {
            let mut is_other_row = false;
            let is_title = is_other_column.len() > 1 && row.iter().skip(1).all(|cell| cell.is_empty());
            for (at, &cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                let (is_other, dates) = (self.is_other_label(cell), self.dates(cell));
                let is_label = dates.is_empty() && self.words(cell).iter().any(Word::is_letters);
                if is_label {
                    is_other_row = is_other;
                    is_other_column[at] = is_other && !is_title
                        || is_other_column[at]
                            && !self.has_cue(cell)
                            && self.words(cell).iter().all(Word::is_common);
                }
                explained[dates.clone()].fill(is_other || is_other_row || is_other_column[at]);
                if !self.has_cue(cell) {
                    continue;
                }
                // The caption may be under its date, but the cell may also hold other dates.
                let has_events = self.words(cell).iter().any(is_event);
                let mut own = self.loose_dates(cell, 4);
                own.extend(
                    dates
                        .filter(|&date| !has_events || self.is_old(date))
                        .map(|date| self.text.dates[date].span),
                );
                if !own.is_empty() {
                    spans.extend(own);
                    continue;
                }
                // A date may have a box for each part or each digit, and a heading that is merged over them.
                let is_box = |cell: &&Span| self.loose_dates(**cell, 1).len() == 1 && cell.len() <= 9;
                let is_boxed =
                    row[at + 1..].iter().filter(|cell| !cell.is_empty()).take_while(is_box).count() >= 3;
                self.reached(row[at + 1..].iter().copied(), if is_boxed { 1 } else { 4 }, spans);
                let merged = row[at + 1..].iter().take_while(|cell| cell.is_empty()).count();
                let is_part = self.words(cell).iter().any(|word| ["day", "month"].contains(&&*word.key));
                let is_split = merged >= 2 && at > 0;
                for column in at..=at + if is_split { merged } else { 0 } {
                    let below = grid.rows[index + 1..].iter().filter_map(|row| row.get(column).copied());
                    self.reached(below, if is_split || is_part { 1 } else { 4 }, spans);
                }
            }
        }
    }
}
