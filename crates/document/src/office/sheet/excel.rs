//! What XLS and XLSX share. Calamine reads their values, and each file's own records say how they are shown.

use calamine::{Data, ExcelDateTime};
use rustc_hash::FxHashSet;

use super::number;
use super::worksheet::{CellAddress, SheetCell};
use crate::model::Style;
use crate::office::ink;

#[derive(Clone, Default)]
pub(super) struct Font {
    pub(super) name: String,
    pub(super) style: Style,
    pub(super) is_white: bool,
    pub(super) is_black: bool,
}

pub(super) struct CellFormat {
    pub(super) code: String,
    pub(super) font: Font,
    pub(super) is_filled: bool,
    pub(super) is_filled_black: bool,
}

/// The places on a sheet that a person does not see.
#[derive(Default)]
pub(super) struct Unseen {
    pub(super) rows: FxHashSet<u32>,
    columns: FxHashSet<u32>,
    /// Cells under a merged one, which may still hold a value.
    covered: FxHashSet<(u32, u32)>,
    /// The top cell of each merged range of several rows, and its last row.
    pub(super) merges: Vec<(CellAddress, u32)>,
    pub(super) hides_zeros: bool,
    /// How many columns and cells have been marked, repeats included.
    marked: usize,
}

/// Bounds the work on a sheet that merges or hides vast ranges.
const MOST_MARKED: usize = 1 << 20;

impl Unseen {
    pub(super) fn hide_columns(&mut self, first: u32, last: u32) {
        for column in (first..=last).take(MOST_MARKED - self.marked) {
            self.marked += 1;
            self.columns.insert(column);
        }
    }

    /// The corners are (row, column).
    pub(super) fn merge(&mut self, first: (u32, u32), last: (u32, u32)) {
        self.merges.extend((last.0 > first.0).then_some((first, last.0)));
        let columns = first.1..=last.1.max(first.1);
        let places = (first.0..=last.0).flat_map(|row| columns.clone().map(move |column| (row, column)));
        for place in places.skip(1).take(MOST_MARKED - self.marked) {
            self.marked += 1;
            self.covered.insert(place);
        }
    }

    fn hides(&self, place: (u32, u32)) -> bool {
        self.rows.contains(&place.0) || self.columns.contains(&place.1) || self.covered.contains(&place)
    }
}

pub(super) fn cell(
    place: (u32, u32),
    value: &Data,
    format: Option<&CellFormat>,
    unseen: &Unseen,
) -> Option<SheetCell> {
    let code = format.map_or("General", |it| &it.code);
    let text = match value {
        Data::Empty => return None,
        Data::Int(0) | Data::Float(0.0) if unseen.hides_zeros => return None,
        Data::String(text) => ink::printed(format.map_or("", |it| &it.font.name), text),
        Data::Int(value) => number::show(*value as f64, code),
        Data::Float(value) => number::show(*value, code),
        Data::Bool(value) => if *value { "☒" } else { "☐" }.to_owned(),
        Data::DateTime(moment) => date(moment),
        Data::DateTimeIso(moment) => super::iso_date(moment),
        other => other.to_string(),
    };
    let is_white_on_white = format.is_some_and(|it| it.font.is_white && !it.is_filled);
    let mut style = format.map(|it| it.font.style).unwrap_or_default();
    style.set(Style::HIDDEN, is_white_on_white || code == ";;;" || unseen.hides(place));
    style.set(Style::REDACTED, format.is_some_and(|it| it.font.is_black && it.is_filled_black));
    (!text.trim().is_empty()).then_some(SheetCell {
        row: place.0,
        column: place.1,
        text,
        style,
        runs: Vec::new(),
    })
}

fn date(moment: &ExcelDateTime) -> String {
    const YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..YEAR_10000).contains(&days) {
        return number::show(days, "General");
    }
    if moment.is_duration() || days < 1.0 {
        let minutes = (days * 1440.0).round() as u64;
        return format!("{:02}:{:02}", minutes / 60, minutes % 60);
    }
    let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
    super::iso_date(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}"))
}
