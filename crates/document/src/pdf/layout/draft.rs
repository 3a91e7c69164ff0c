//! What the stages of layout hand to one another.

use super::line::PrintedLine;
use super::rules::Rules;
use super::sheet::Sheet;
use super::table::Table;

pub(super) enum Block<'a> {
    Text(Vec<PrintedLine<'a>>),
    Table(Table<'a>),
}

/// A sheet part of the way through layout.
pub(super) struct Draft<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) rules: Rules,
    /// From the top down. A grid stands here as a line without words.
    pub(super) lines: Vec<PrintedLine<'a>>,
    pub(super) grids: Vec<Option<Table<'a>>>,
    pub(super) running: Vec<PrintedLine<'a>>,
}
