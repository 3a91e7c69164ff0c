//! The pages of a TIFF file that are compressed as faxes are, in Group 3 or Group 4.

use std::io::Cursor;

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::picture::{Picture, WHITE};

const T4_OPTIONS: Tag = Tag::Unknown(292);

struct Rows {
    picture: Picture,
    ink: u8,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let (pixels, width) = (&mut self.picture.pixels, self.picture.width as u32);
        let start = pixels.len();
        for (&end, is_ink) in changes.iter().chain([&width]).zip([false, true].into_iter().cycle()) {
            pixels.resize(start + end as usize, if is_ink { self.ink } else { WHITE - self.ink });
        }
    }
}

/// The decoder's page, or `None` if it is compressed in another way.
pub(crate) fn page(
    file: &[u8],
    decoder: &mut Decoder<Cursor<&[u8]>>,
) -> Result<Option<Picture>, &'static str> {
    const LOST: &str = "some rows of the fax can't be decoded";
    let mut number = |tag| decoder.get_tag_u32(tag).ok();
    let (compression, options) = (number(Tag::Compression), number(T4_OPTIONS).unwrap_or(0));
    let encoding = match compression {
        Some(3) if options & 1 == 1 => EncodingMode::Group3_2D,
        Some(2 | 3) => EncodingMode::Group3_1D,
        Some(4) => EncodingMode::Group4,
        _ => return Ok(None),
    };
    let (width, height) = number(Tag::ImageWidth).zip(number(Tag::ImageLength)).ok_or(LOST)?;
    let (strip_rows, is_reversed) =
        (number(Tag::RowsPerStrip).unwrap_or(height), number(Tag::FillOrder) == Some(2));
    let ink = if number(Tag::PhotometricInterpretation) == Some(1) { WHITE } else { 0 };
    let mut list = |tag| decoder.get_tag_u32_vec(tag).ok();
    let Some((starts, lengths)) = list(Tag::StripOffsets).zip(list(Tag::StripByteCounts)) else {
        return Ok(None);
    };
    let mut rows =
        Rows { picture: Picture { width: width as i32, height: height as i32, pixels: Vec::new() }, ink };
    for ((start, length), top) in
        starts.into_iter().zip(lengths).zip((0..height).step_by(strip_rows.max(1) as usize))
    {
        let strip = file.get(start as usize..start as usize + length as usize).ok_or(LOST)?;
        let strip: Vec<u8> =
            strip.iter().map(|&it| if is_reversed { it.reverse_bits() } else { it }).collect();
        let settings = DecodeSettings {
            columns: width,
            rows: strip_rows.min(height - top),
            end_of_block: false,
            end_of_line: compression == Some(3),
            rows_are_byte_aligned: compression == Some(2),
            encoding,
            strict: false,
        };
        hayro_ccitt::decode(&strip, &mut rows, &mut DecoderContext::new(settings)).map_err(|_| LOST)?;
    }
    // Lost rows would read as a part of the form that was left blank.
    (rows.picture.pixels.len() == width as usize * height as usize).then_some(Some(rows.picture)).ok_or(LOST)
}
