//! Tells which pages are pictures, draws them, and reads them by OCR.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use affiant_core::Error;
use affiant_scan::{Known, Picture};
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::object::{Dict, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use super::layout::sheet::{Rect, Sheet, Word};
use super::paint::canvas::{AreaKind, Canvas, Glyph, Ink};
use super::paint::fonts::Fonts;
use super::words;
use crate::picture;

/// Pictures that cover this share of a page without text probably hold its content.
const LARGE_PICTURES: f32 = 0.2;
/// A scan often carries a typed stamp or page number, which is not its content.
const STAMP_WORDS: usize = 50;
/// A page with no more typed words than this may be a scanned form with answers typed over it.
const ANSWER_WORDS: usize = 200;
/// A picture behind typed words is a part of the text if it holds this many sure words.
const FORM_WORDS: usize = 20;
/// The shorter side of a picture of a page has at least this many pixels.
const LEAST_SIDE: u32 = 700;
/// Pages are drawn at 300 dpi, unless that puts the longer side outside these bounds, in pixels.
const LONGER_SIDE: (f32, f32) = (2400.0, 5000.0);

pub(super) enum Outcome {
    /// The page's own text stands.
    Typed,
    Read(Sheet),
    /// With the cause and what to do.
    Unread(String),
}

/// Reads a page by OCR if it needs that. `found` is the text that the page has of its own.
pub(super) fn read(
    source: &Page<'_>,
    canvas: &mut Canvas,
    fonts: &Fonts,
    page: u32,
    found: &[Sheet],
) -> Result<Outcome, Error> {
    let count = found.iter().flat_map(Sheet::all_words).count();
    // A font that does not say which characters it draws still draws them.
    let is_unmapped = |word: &Word| word.text.matches(char::REPLACEMENT_CHARACTER).count() > 1;
    let is_bare = count == 0 && (canvas.pictured() >= LARGE_PICTURES || canvas.has_outlined_text())
        || found.iter().flat_map(|sheet| &sheet.words).any(is_unmapped);
    let may_be_form = canvas.pictured() >= 2.0 * LARGE_PICTURES
        && sizes(source).into_iter().any(|(width, height)| width.min(height) >= LEAST_SIDE);
    if !is_bare && !canvas.is_scan() && !may_be_form {
        return Ok(Outcome::Typed);
    }
    let shown = || found.iter().flat_map(|sheet| &sheet.words);
    let typed = without_layer(canvas, fonts, page);
    let typed: Vec<&Word> =
        typed.iter().flat_map(|sheet| &sheet.words).filter(|it| !is_unmapped(it)).collect();
    let layer_count = shown().count().saturating_sub(typed.len());
    let is_picture = is_bare
        || (canvas.is_scan() && typed.len() <= STAMP_WORDS)
        || (canvas.has_text_layer() && layer_count > typed.len());
    if !(is_picture || (may_be_form && typed.len() <= ANSWER_WORDS)) {
        return Ok(Outcome::Typed);
    }
    let layer =
        shown().filter(|word| !is_unmapped(word) && !typed.iter().any(|other| other.place == word.place));
    let known = Known {
        typed: typed.iter().map(|word| word.place).collect(),
        layer: layer.map(|word| (word.text.clone(), word.place)).collect(),
    };
    let has_fair_layer =
        !known.layer.is_empty() && affiant_scan::is_plausible(known.layer.iter().map(|word| &*word.0));

    let scan = draw(source, &canvas.redacted)?
        .ok_or_else(|| "its picture can't be decoded; look at the page, or scan it again".to_owned())
        .and_then(|picture| affiant_scan::read(&picture, &known).map_err(|failure| failure.to_string()));
    Ok(match scan {
        Ok(scan) if scan.words.is_empty() && has_fair_layer => Outcome::Typed,
        Ok(scan)
            if !is_picture && scan.words.iter().filter(|word| !word.is_uncertain).count() < FORM_WORDS =>
        {
            Outcome::Typed
        }
        Ok(mut scan) => {
            let boxes = std::mem::take(&mut scan.typed);
            let mut sheet = picture::sheet(scan, page);
            sheet.words.extend(typed.into_iter().zip(boxes).map(|(word, to)| moved(word, to)));
            for own in found {
                sheet.hidden.extend(own.hidden.iter().cloned());
                sheet.watermark.extend(own.watermark.iter().cloned());
            }
            Outcome::Read(sheet)
        }
        Err(_) if has_fair_layer || !is_picture => Outcome::Typed,
        Err(cause) => Outcome::Unread(cause),
    })
}

/// The page's text apart from a scanner's layer, which is invisible or lies under the picture.
pub(super) fn without_layer(canvas: &mut Canvas, fonts: &Fonts, page: u32) -> Vec<Sheet> {
    let is_cover = |rect: Rect| rect.width() * rect.height() > 0.8 * canvas.width * canvas.height;
    let cover = canvas.areas.iter().rposition(|area| area.kind == AreaKind::Picture && is_cover(area.rect));
    let is_typed =
        |glyph: &&Glyph| glyph.ink != Ink::Invisible && cover.is_none_or(|at| at < glyph.order as usize);
    let typed = canvas.glyphs.iter().filter(is_typed).copied().collect();
    let all = std::mem::replace(&mut canvas.glyphs, typed);
    let sheets = words::sheets(canvas, fonts, page);
    canvas.glyphs = all;
    sheets
}

fn moved(word: &Word, [left, top, right, bottom]: [f32; 4]) -> Word {
    let rect = Rect::new(left, top, right, bottom);
    let size = rect.height().min(rect.width().max(word.size)).max(1.0);
    Word { rect, baseline: rect.middle() + 0.3 * size, size, run: rect.left, ..word.clone() }
}

/// The width and height in pixels of each picture that a page names.
fn sizes(page: &Page<'_>) -> Vec<(u32, u32)> {
    let objects: &Dict<'_> = &page.resources().x_objects;
    let streams = objects.keys().filter_map(|name| objects.get::<Stream<'_>>(name));
    let size =
        |stream: Stream<'_>| stream.dict().get::<u32>(b"Width").zip(stream.dict().get::<u32>(b"Height"));
    streams.filter_map(size).collect()
}

/// `None` if a picture on the page can't be decoded, which would leave it looking blank.
pub(super) fn draw(page: &Page<'_>, redacted: &[Rect]) -> Result<Option<Picture>, Error> {
    sizes(page).into_iter().try_for_each(|(width, height)| affiant_scan::check_size(width, height))?;
    let failed = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&failed);
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            flag.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
        }),
        ..InterpreterSettings::default()
    };
    let (width, height) = page.render_dimensions();
    let longer = width.max(height);
    let scale = (longer * 300.0 / 72.0).clamp(LONGER_SIDE.0, LONGER_SIDE.1) / longer;
    let mut pixmap = render(page, &settings, scale);
    // A redaction that is only marked draws nothing over its words, and OCR must not see them.
    let row_length = 4 * usize::from(pixmap.width()).max(1);
    for rect in redacted.iter().map(|rect| rect.grown(0.5)) {
        let [left, right] = [rect.left, rect.right].map(|x| ((x * scale) as usize).min(row_length / 4) * 4);
        let rows = pixmap.data_as_u8_slice_mut().chunks_exact_mut(row_length);
        let rows = rows.take((rect.bottom * scale) as usize).skip((rect.top * scale) as usize);
        rows.for_each(|row| row[left..right].fill(255));
    }
    let picture = Picture::new(pixmap.width().into(), pixmap.height().into(), 4, pixmap.data_as_u8_slice());
    Ok((!failed.load(Ordering::Relaxed)).then_some(picture))
}

pub(super) fn render(
    page: &Page<'_>,
    settings: &InterpreterSettings,
    scale: f32,
) -> hayro::vello_cpu::Pixmap {
    hayro::render(
        page,
        &RenderCache::new(),
        settings,
        &RenderSettings { force_image_interpolation: true, ..RenderSettings::default() },
        &PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE },
    )
}
