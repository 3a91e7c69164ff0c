//! Fits what was read to the ink, and measures its type.

use crate::area::{Area, POINTS, quantile};
use crate::content::{UNREADABLE, Word};
use crate::ink::Blot;
use crate::misreadings;
use crate::page::Page;
use crate::phrases::{Phrase, is_letter};
use crate::straighten::LETTER;
use crate::symbols::Symbol;
use crate::tesseract::{LEGIBLE, OcrWord, SURE};
use crate::weight::{WeighedWord, embolden, stroke};

/// The words of a page, given the guesses for each of its phrases.
pub(crate) fn of(page: &Page, guesses: impl Iterator<Item = Vec<OcrWord>>) -> Vec<Word> {
    let (mut lines, mut unread) = (Vec::new(), Vec::new());
    for (phrase, guesses) in page.phrases.iter().zip(guesses) {
        let (mut read, mut rest) = fit(page, phrase, guesses);
        misreadings::mend(&mut read);
        lines.extend(read.chunk_by(|a, b| a.0.line == b.0.line).map(|line| measure(page, line)));
        rest.sort_by_key(|blot| blot.area.left);
        let stretches = rest.chunk_by(|a, b| b.area.left - a.area.right < 3 * LETTER);
        for blots in stretches.filter(|blots| page.is_writing(blots)) {
            unread.extend(bounds(blots).map(|area| Symbol { text: UNREADABLE, area }));
        }
    }
    embolden(&mut lines);
    let mut words: Vec<Word> = lines.into_iter().flatten().map(|(word, _)| word).collect();
    let usual =
        quantile(words.iter().map(|word| (word.size * 10.0) as i32), 0.5).unwrap_or(100) as f32 / 10.0;
    let symbols: Vec<Word> =
        page.symbols.iter().chain(&unread).map(|it| symbol(page, it, &words, usual)).collect();
    words.extend(symbols);
    words
}

fn bounds(blots: &[&Blot]) -> Option<Area> {
    blots.iter().map(|blot| blot.area).reduce(Area::union)
}

/// The legible guesses, each with its blots, and the letters that none of them accounts for.
fn fit<'a>(
    page: &Page,
    phrase: &'a Phrase,
    guesses: Vec<OcrWord>,
) -> (Vec<(OcrWord, Vec<&'a Blot>)>, Vec<&'a Blot>) {
    let mut read: Vec<(OcrWord, Vec<&Blot>)> = guesses.into_iter().map(|guess| (guess, Vec::new())).collect();
    let mut rest = Vec::new();
    for blot in &phrase.blots {
        // tesseract's boxes are loose, and one may reach over the next word.
        let claim =
            |guess: &OcrWord| (guess.area.grown(3, 3).intersection(blot.area).size(), -guess.area.width());
        let gap = |guess: &OcrWord| -guess.area.intersection(blot.area).width();
        let best =
            read.iter_mut().max_by_key(|(guess, _)| (claim(guess).0, -gap(guess).max(0), claim(guess).1));
        match best.filter(|(guess, _)| gap(guess) < LETTER) {
            Some((_, blots)) => blots.push(blot),
            None => rest.push(blot),
        }
    }
    let is_sure = |at: usize| read.get(at).is_some_and(|(guess, _)| guess.confidence >= SURE);
    // What passes for a word in the midst of a scrawl is chance.
    let is_scrawl = !(0..read.len()).any(is_sure) && read.iter().any(|(guess, _)| guess.confidence < LEGIBLE);
    let is_kept = |(at, (guess, blots)): (usize, &(OcrWord, Vec<&Blot>))| {
        let height = bounds(blots).map_or(0, Area::height);
        let is_last_word = at > 0 && at + 1 == read.len() && guess.text.len() > 5;
        let is_in_print =
            height < 2 * LETTER && (is_sure(at + 1) || is_last_word) && (at == 0 || is_sure(at - 1));
        let has_letters = guess.text.contains(char::is_alphanumeric);
        // Dirt, logos and flourishes read as a letter or two.
        let is_stray = read.len() == 1
            && guess.text.chars().count() <= 2
            && (!has_letters
                || guess.confidence < SURE
                || (height < 2 * LETTER / 3 && !page.is_writing(blots)));
        !is_stray && !is_scrawl && (guess.confidence >= LEGIBLE || is_in_print)
    };
    let kept: Vec<bool> = read.iter().enumerate().map(is_kept).collect();
    let mut kept = kept.into_iter();
    rest.extend(read.extract_if(.., |_| kept.next() != Some(true)).flat_map(|(_, blots)| blots));
    rest.retain(|blot| is_letter(blot));
    (read, rest)
}

fn measure(page: &Page, line: &[(OcrWord, Vec<&Blot>)]) -> Vec<WeighedWord> {
    let letters =
        || line.iter().flat_map(|(_, blots)| blots).filter(|blot| is_letter(blot)).map(|it| it.area);
    let baseline = quantile(letters().map(|area| area.bottom), 0.35).unwrap_or(line[0].0.area.bottom);
    let is_tall = |c: char| c.is_uppercase() || c.is_ascii_digit() || "bdfhkl".contains(c);
    let rises =
        line.iter().filter(|(guess, _)| guess.text.contains(is_tall)).filter_map(|(_, blots)| bounds(blots));
    // Capitals and ascenders stand about 0.72 em high, and small letters about half an em.
    let size = match quantile(rises.map(|area| baseline - area.top), 0.4) {
        Some(rise) => rise as f32 / 0.72,
        None => quantile(letters().map(|area| baseline - area.top), 0.3).unwrap_or(LETTER) as f32 / 0.5,
    };
    let size = size.max(LETTER as f32 / 2.0);
    let word = |(guess, blots): &(OcrWord, Vec<&Blot>)| {
        let area = bounds(blots).unwrap_or(guess.area);
        let [left, _, right, _] = area.in_points();
        let word = Word {
            text: guess.text.clone(),
            left,
            right,
            baseline: baseline as f32 * POINTS,
            size: size * POINTS,
            is_bold: false,
            is_struck: false,
            is_uncertain: guess.confidence < SURE,
            place: page.frame.place(area.grown(2, 2)),
        };
        (word, stroke(&page.picture, area.grown(2, 2)) / size)
    };
    line.iter().map(word).collect()
}

/// Marks the words that a rule strikes out, and says whether it does. A line of the form that an answer was
/// typed across runs on past the words.
pub(crate) fn strike(words: &mut [Word], [left, top, right, bottom]: [f32; 4]) -> bool {
    let is_crossed = |word: &&mut Word| {
        let height = (word.baseline - (top + bottom) / 2.0) / word.size;
        (0.15..0.55).contains(&height) && (left..right).contains(&((word.left + word.right) / 2.0))
    };
    let crossed: Vec<&mut Word> = words.iter_mut().filter(is_crossed).collect();
    let covered: f32 = crossed.iter().map(|word| word.right - word.left).sum();
    let strikes = right - left > bottom - top && covered > 0.7 * (right - left);
    crossed.into_iter().for_each(|word| word.is_struck |= strikes);
    strikes
}

/// A symbol as a word on the line of the nearest text beside it.
fn symbol(page: &Page, symbol: &Symbol, words: &[Word], usual: f32) -> Word {
    let [left, top, right, bottom] = symbol.area.in_points();
    let middle = (top + bottom) / 2.0;
    let is_level = |word: &&Word| (word.baseline - 0.3 * word.size - middle).abs() < 0.6 * word.size;
    let distance = |word: &Word| (word.left - right).max(left - word.right);
    let beside = words.iter().filter(is_level).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let (baseline, size) = beside.map_or((middle + 0.3 * usual, usual), |word| (word.baseline, word.size));
    Word {
        text: symbol.text.into(),
        left,
        right,
        baseline,
        size,
        is_bold: false,
        is_struck: false,
        is_uncertain: symbol.text == "-",
        place: page.frame.place(symbol.area),
    }
}
