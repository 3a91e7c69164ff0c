//! Decodes PNG, JPEG and TIFF files.

use std::fmt::Display;
use std::io::Cursor;

use affiant_core::{Error, ErrorCode};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use crate::picture::Picture;

/// The most pages that a file may have.
pub const MOST_PAGES: usize = 5000;
const MOST_PIXELS: u64 = 200_000_000;

/// Refuses a picture that is too large to decode.
pub fn check_size(width: u32, height: u32) -> Result<(), Error> {
    if u64::from(width) * u64::from(height) <= MOST_PIXELS {
        return Ok(());
    }
    let message = format!(
        "a picture of {width} by {height} pixels is over the limit of 200 megapixels; scan it at 300 dpi"
    );
    Err(Error::new(ErrorCode::LimitExceeded, message))
}

/// Gives `each` the pages of a picture file in turn, as displayed, so that only one is in memory.
pub fn decode(bytes: &[u8], mut each: impl FnMut(Picture) -> Result<(), Error>) -> Result<(), Error> {
    if !bytes.starts_with(b"II") && !bytes.starts_with(b"MM") {
        return each(single(bytes)?);
    }
    let open = || Decoder::new(Cursor::new(bytes)).map_err(tiff_error);
    check_pages(open()?)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 4 * MOST_PIXELS as usize;
    let mut decoder = open()?.with_limits(limits);
    loop {
        let picture = match crate::fax::page(bytes, &mut decoder).map_err(corrupt)? {
            Some(fax) => fax,
            None => tiff_page(&mut decoder)?,
        };
        each(unstretched(picture, &mut decoder))?;
        if !decoder.more_images() {
            return Ok(());
        }
        decoder.next_image().map_err(tiff_error)?;
    }
}

fn single(bytes: &[u8]) -> Result<Picture, Error> {
    let failed = |error| match error {
        ImageError::Unsupported(cause) => unsupported(cause),
        cause => corrupt(cause),
    };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(corrupt)?;
    let mut decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    // The decoder fills in what a cut JPEG lacks, and the lost answers would read as blank.
    if bytes.starts_with(b"\xFF\xD8") && !has_end(bytes) {
        return Err(corrupt("it has no end"));
    }
    let orientation = decoder.orientation().map_err(failed)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    image.apply_orientation(orientation);
    let (width, height, channels) = (image.width(), image.height(), image.color().channel_count());
    Ok(match image.color().bytes_per_pixel() == channels {
        true => Picture::new(width, height, channels.into(), image.as_bytes()),
        false => Picture::new(width, height, 2, &image.into_luma_alpha8()),
    })
}

/// Whether a JPEG's end marker comes after its headers, in which a thumbnail has an end marker of its own.
fn has_end(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xFF, 0xD9])
}

/// The width and height in pixels of a PNG or JPEG file.
pub fn dimensions(bytes: &[u8]) -> Option<(u32, u32)> {
    ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok()
}

fn check_pages(mut decoder: Decoder<Cursor<&[u8]>>) -> Result<(), Error> {
    for _ in 0..MOST_PAGES {
        let (width, height) = decoder.dimensions().map_err(tiff_error)?;
        check_size(width, height)?;
        if !decoder.more_images() {
            return Ok(());
        }
        decoder.next_image().map_err(tiff_error)?;
    }
    let message = format!("the file has more than {MOST_PAGES} pages, which is the limit; split it");
    Err(Error::new(ErrorCode::LimitExceeded, message))
}

fn tiff_page(decoder: &mut Decoder<Cursor<&[u8]>>) -> Result<Picture, Error> {
    let (width, height) = decoder.dimensions().map_err(tiff_error)?;
    let colour = decoder.colortype().map_err(tiff_error)?;
    let bytes = match decoder.read_image().map_err(tiff_error)? {
        DecodingResult::U8(bytes) => bytes,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(unsupported("its samples are not 8 or 16 bits")),
    };
    Ok(match colour {
        ColorType::Gray(bits @ (1 | 2 | 4)) => unpacked(width, height, bits.into(), &bytes),
        ColorType::Gray(8 | 16) => Picture::new(width, height, 1, &bytes),
        ColorType::GrayA(8 | 16) | ColorType::Multiband { bit_depth: 8 | 16, num_samples: 2 } => {
            Picture::new(width, height, 2, &bytes)
        }
        ColorType::RGB(8 | 16) => Picture::new(width, height, 3, &bytes),
        ColorType::RGBA(8 | 16) => Picture::new(width, height, 4, &bytes),
        ColorType::YCbCr(8) => {
            Picture::new(width, height, 1, &bytes.into_iter().step_by(3).collect::<Vec<_>>())
        }
        other => return Err(unsupported(format_args!("its colours are {other:?}"))),
    })
}

/// A fax has half as many rows to the inch as columns.
fn unstretched(picture: Picture, decoder: &mut Decoder<Cursor<&[u8]>>) -> Picture {
    let mut resolution = |tag| match decoder.get_tag_u32_vec(tag).ok()?[..] {
        [count, per] if per > 0 => Some(count as f32 / per as f32),
        _ => None,
    };
    let stretch = resolution(Tag::XResolution).zip(resolution(Tag::YResolution)).map(|(x, y)| x / y);
    match stretch {
        Some(stretch @ 1.5..2.5) => picture.scaled(1.0, stretch),
        _ => picture,
    }
}

fn unpacked(width: u32, height: u32, bits: usize, bytes: &[u8]) -> Picture {
    let (stride, most) = ((width as usize * bits).div_ceil(8), (1_u8 << bits) - 1);
    Picture::from_fn(width as i32, height as i32, |x, y| {
        let bit = x as usize * bits;
        let byte = bytes.get(y as usize * stride + bit / 8).copied().unwrap_or(u8::MAX);
        ((byte >> (8 - bits - bit % 8)) & most) * (u8::MAX / most)
    })
}

fn tiff_error(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => unsupported(cause),
        cause => corrupt(cause),
    }
}

fn corrupt(cause: impl Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the picture is damaged or cut short: {cause}; get a fresh copy"))
}

fn unsupported(cause: impl Display) -> Error {
    let message =
        format!("affiant does not read this kind of picture ({cause}); save it as PNG, JPEG or PDF");
    Error::new(ErrorCode::UnsupportedFormat, message)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_thumbnails_end_is_not_the_pictures() {
        let cut = b"\xFF\xD8\xFF\xE1\x00\x08\xFF\xD8\xFF\xDA\xFF\xD9\xFF\xDA\x00\x02\x12";
        assert!(!super::has_end(cut));
        assert!(super::has_end(&[cut, &b"\xFF\xD9"[..]].concat()));
    }
}
