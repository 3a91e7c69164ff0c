//! Decides which way up a page is, and what is read, read again or taken from a scanner's layer.

use affiant_core::language::Language;

use crate::area::{Area, POINTS, quantile};
use crate::content::{Known, Scan};
use crate::page::Page;
use crate::phrases::MARGIN;
use crate::picture::Picture;
use crate::straighten::{Frame, LETTER};
use crate::tesseract::{self, Failure, LEGIBLE, OcrWord, SURE, Shape};
use crate::{faint, ink, layer, twins, words};

/// This many of the widest phrases show whether a page is upright and whether its layer is good.
const SAMPLE: usize = 5;
/// A phrase of no more words than this may be a whole answer, so a layer is not trusted with it.
const SHORT: usize = 3;
/// The most phrases of a page that are read a second time.
const MOST_RETRIES: usize = 60;
/// A picture with a longer side than this, in pixels, is shrunk first.
const LONGEST: i32 = 5200;

/// Reads one page. The same picture always gives the same result from the same tesseract.
pub fn read(picture: &Picture, known: &Known) -> Result<Scan, Failure> {
    let mut evened = match picture.width.max(picture.height) / LONGEST {
        0 => picture.evened(),
        times => picture.shrunk(times + 1).evened(),
    };
    let blots = ink::blots(&ink::runs(&evened));
    // Smoothing fades grain and dithered shading, and leaves strokes.
    let is_grainy = blots.iter().filter(|blot| blot.mass <= 4).count() > evened.pixels.len() / 1000;
    if is_grainy {
        evened = evened.blurred().evened();
    } else {
        faint::join_dots(&mut evened, &blots);
    }
    faint::darken(&mut evened);
    let blots = ink::blots(&ink::runs(&evened));
    let turned = |turns| Page::new(&evened, Frame::new(&evened, &blots, turns), &known.typed);

    let mut best = Reading::sampled(turned(0))?;
    for turns in [1, 3, 2] {
        if best.is_upright() {
            break;
        }
        let other = Reading::sampled(turned(turns))?;
        if other.sure_letters() > 3 * best.sure_letters() / 2 + 3 {
            best = other;
        }
    }
    best.settle_language()?;
    best.adopt(layer::deal(&best.page, &known.layer));
    let unread: Vec<usize> = (0..best.guesses.len()).filter(|&at| best.guesses[at].is_none()).collect();
    best.read(&unread)?;
    best.retry()?;
    best.read_twins()?;

    let Reading { page, guesses, .. } = best;
    let mut words = words::of(&page, guesses.into_iter().map(Option::unwrap_or_default));
    // A rule fades out a little short of the one that it meets.
    let rules = page.rules.all().map(|rule| rule.grown(3, 3).in_points());
    let rules = rules.filter(|&rule| !words::strike(&mut words, rule)).collect();
    Ok(Scan {
        width: page.picture.width as f32 * POINTS,
        height: page.picture.height as f32 * POINTS,
        words,
        rules,
        typed: known.typed.iter().map(|&place| page.frame.area(place).in_points()).collect(),
    })
}

struct Reading {
    page: Page,
    language: &'static Language,
    /// For each phrase, once it is read.
    guesses: Vec<Option<Vec<OcrWord>>>,
}

impl Reading {
    fn sampled(page: Page) -> Result<Self, Failure> {
        let mut widest: Vec<usize> = (0..page.phrases.len()).collect();
        let area = |at: usize| page.phrases[at].area;
        widest.sort_by_key(|&at| (area(at).height() > 4 * LETTER, -area(at).width()));
        widest.truncate(SAMPLE);
        let mut reading =
            Self { guesses: vec![None; page.phrases.len()], page, language: Language::english() };
        reading.read(&widest)?;
        Ok(reading)
    }

    fn read(&mut self, indices: &[usize]) -> Result<(), Failure> {
        let crops: Vec<Picture> = indices.iter().map(|&at| self.crop(at)).collect();
        for (&at, guesses) in indices.iter().zip(tesseract::read(&crops, Shape::Block, self.language)?) {
            self.guesses[at] = Some(self.placed(at, guesses, 1.0));
        }
        Ok(())
    }

    /// Reads the sample again in the language that its words show, if tesseract has that.
    fn settle_language(&mut self) -> Result<(), Failure> {
        let text = self.words().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ");
        let Some(language) = Language::of(&text).filter(|it| !it.is_english() && tesseract::knows(it)) else {
            return Ok(());
        };
        self.language = language;
        self.read(&(0..self.guesses.len()).filter(|&at| self.guesses[at].is_some()).collect::<Vec<_>>())
    }

    fn crop(&self, at: usize) -> Picture {
        self.page.phrases[at].crop(&self.page.picture)
    }

    /// Moves guesses from a phrase's scaled crop to the page.
    fn placed(&self, at: usize, mut guesses: Vec<OcrWord>, scale: f32) -> Vec<OcrWord> {
        let crop = self.page.phrases[at].area.grown(MARGIN, MARGIN);
        let x = |x: i32| crop.left + (x as f32 / scale) as i32;
        let y = |y: i32| crop.top + (y as f32 / scale) as i32;
        for OcrWord { area, .. } in &mut guesses {
            *area = Area::new(x(area.left), y(area.top), x(area.right), y(area.bottom));
        }
        guesses
    }

    fn words(&self) -> impl Iterator<Item = &OcrWord> {
        self.guesses.iter().flatten().flatten()
    }

    /// Single letters and digits are left out, because many read well either way up.
    fn sure_letters(&self) -> usize {
        let sure = self.words().filter(|word| word.confidence >= SURE);
        sure.map(|word| word.text.chars().filter(|c| c.is_alphabetic()).count()).filter(|&n| n >= 3).sum()
    }

    fn is_upright(&self) -> bool {
        let (sure, all) = (self.sure_letters(), self.words().map(|word| word.text.len()).sum::<usize>());
        self.guesses.is_empty() || (sure >= 10 && 5 * sure >= 2 * all)
    }

    /// Takes the longer phrases from a layer, if it agrees with those read so far.
    fn adopt(&mut self, layer: Vec<Vec<OcrWord>>) {
        let pairs = layer.iter().zip(&self.guesses);
        if !layer::agrees(pairs.filter_map(|(layer, fresh)| Some((&layer[..], fresh.as_deref()?)))) {
            return;
        }
        for ((words, guesses), phrase) in layer.into_iter().zip(&mut self.guesses).zip(&self.page.phrases) {
            let is_covered = |area: Area| words.iter().any(|word| word.area.grown(4, 4).meets(area));
            if words.len() > SHORT
                && words.iter().all(|word| word.confidence >= SURE)
                && phrase.area.height() < 3 * LETTER
                && phrase.blots.iter().all(|blot| is_covered(blot.area))
            {
                guesses.get_or_insert(words);
            }
        }
    }

    /// Reads doubtful phrases again, once smaller and once larger and smoothed, and keeps the surest reading of each.
    fn retry(&mut self) -> Result<(), Failure> {
        const SCALES: [f32; 2] = [0.75, 1.3];
        let is_doubtful = |words: &Vec<OcrWord>| {
            let least = if words.len() <= SHORT { 85.0 } else { SURE };
            words.is_empty() || words.iter().any(|word| word.confidence < least)
        };
        let mut doubtful: Vec<usize> = (0..self.guesses.len()).collect();
        doubtful.retain(|&at| self.guesses[at].as_ref().is_some_and(is_doubtful));
        doubtful.sort_by_key(|&at| self.page.phrases[at].area.width());
        doubtful.truncate(MOST_RETRIES);
        let variants = |&at: &usize| {
            let crop = self.crop(at);
            [crop.scaled(SCALES[0], SCALES[0]), crop.scaled(SCALES[1], SCALES[1]).blurred()]
        };
        let crops: Vec<Picture> = doubtful.iter().flat_map(variants).collect();
        let found = tesseract::read(&crops, Shape::Line, self.language)?;
        for (&at, again) in doubtful.iter().zip(found.chunks(SCALES.len())) {
            let mut readings: Vec<Vec<OcrWord>> = again
                .iter()
                .zip(SCALES)
                .map(|(words, scale)| self.placed(at, words.clone(), scale))
                .collect();
            readings.extend(self.guesses[at].take());
            self.guesses[at] = Some(surest(&readings));
        }
        Ok(())
    }

    /// Reads doubtful phrases that are the same typing from their mean. Figures are not, since one digit may differ.
    fn read_twins(&mut self) -> Result<(), Failure> {
        let is_short = |at: &usize| {
            let area = self.page.phrases[*at].area;
            area.height() < 3 * LETTER && (2 * LETTER..16 * LETTER).contains(&area.width())
        };
        let is_unsure = |at: &usize| {
            let words = self.guesses[*at].as_deref().unwrap_or_default();
            words.is_empty() || words.iter().any(|word| word.confidence < SURE)
        };
        let short: Vec<usize> = (0..self.guesses.len()).filter(is_short).take(2 * MOST_RETRIES).collect();
        let unsure: Vec<usize> = short.iter().copied().filter(is_unsure).collect();
        if unsure.len() < 2 {
            return Ok(());
        }
        let areas: Vec<(usize, Area)> = short.iter().map(|&at| (at, self.page.phrases[at].area)).collect();
        let mut sets = twins::find(&self.page.picture, &areas);
        sets.retain(|set| set.members.iter().any(|it| unsure.contains(&it.0)));
        let means: Vec<Picture> = sets.iter().map(|it| it.mean.with_margin(MARGIN)).collect();
        for (set, words) in sets.iter().zip(tesseract::read(&means, Shape::Line, self.language)?) {
            let is_sound =
                |it: &OcrWord| it.confidence >= SURE && !it.text.contains(|c: char| c.is_ascii_digit());
            if words.is_empty() || !words.iter().all(is_sound) {
                continue;
            }
            for &(at, area) in set.members.iter().filter(|it| unsure.contains(&it.0)) {
                let (x, y) = (area.left - MARGIN, area.top - MARGIN);
                let moved = |OcrWord { area: it, text, line, .. }: OcrWord| OcrWord {
                    area: Area::new(x + it.left, y + it.top, x + it.right, y + it.bottom),
                    confidence: SURE - 1.0,
                    text,
                    line,
                };
                self.guesses[at] = Some(words.iter().cloned().map(moved).collect());
            }
        }
        Ok(())
    }
}

fn surest(readings: &[Vec<OcrWord>]) -> Vec<OcrWord> {
    let length = |words: &[OcrWord]| words.iter().map(|word| word.text.len()).sum::<usize>();
    let usual = quantile(readings.iter().map(|words| length(words) as i32), 0.5).unwrap_or(0);
    // A reading gains nothing by leaving out the hard words.
    let score = |words: &[OcrWord]| {
        let sum: f32 = words.iter().map(|word| word.confidence * word.text.len() as f32).sum();
        sum / length(words).max(usual as usize).max(1) as f32
    };
    let mut best = readings.iter().max_by(|a, b| score(a).total_cmp(&score(b))).cloned().unwrap_or_default();
    for word in &mut best {
        // Print that is no word in tesseract's dictionary reads the same each time, and a scrawl does not.
        let has_it = |words: &&Vec<OcrWord>| words.iter().any(|other| other.text == word.text);
        match readings.iter().filter(has_it).count() {
            1 if word.confidence < 88.0 => word.confidence = (word.confidence - 15.0).min(SURE - 1.0),
            1 => {}
            _ => word.confidence = word.confidence.max(LEGIBLE),
        }
    }
    best
}
