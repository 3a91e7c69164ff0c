//! A sheet of very many responses, which is read a few hundred rows at a time so that memory stays flat.

use affiant_core::date::DateOrder;
use affiant_document::{Block, Document};
use bumpalo::Bump;

use crate::context::Cx;
use crate::form::blank::header_row;
use crate::profile::Profile;
use crate::reader::{Settings, plan_of_export};
use crate::record::Declaration;
use crate::stages::Plan;

const ROWS_AT_ONCE: usize = 500;

/// A survey tool's export that has more rows than are read at once.
#[derive(Debug)]
pub struct LongSheet {
    plan: Plan,
    /// Its block, and how many rows it has in all and up to the end of its header.
    block: usize,
    rows: usize,
    header: usize,
    order: Option<DateOrder>,
}

/// The blocks up to a table, and then that table with only its first rows and some others.
fn window(document: &Document, block: usize, header: usize, rows: std::ops::Range<usize>) -> Vec<Block> {
    let mut blocks = document.blocks[..block].to_vec();
    if let Block::Table(table) = &document.blocks[block] {
        let mut own = affiant_document::Table::default();
        own.rows.extend(table.rows[..header].iter().chain(&table.rows[rows]).cloned());
        blocks.push(Block::Table(own));
    }
    blocks
}

impl LongSheet {
    /// `None` for any other document.
    pub fn of(document: &Document, settings: &Settings) -> Option<Self> {
        let length = |it: &Block| if let Block::Table(table) = it { table.rows.len() } else { 0 };
        let block = document.blocks.iter().take(4).position(|it| length(it) > 2 * ROWS_AT_ONCE)?;
        let (arena, blocks) = (Bump::new(), window(document, block, 0, 0..ROWS_AT_ONCE));
        let cx = Cx { blocks: &blocks, ..Cx::new(document, Profile::printed(), settings.dollar, &arena) };
        let layout = cx.layout();
        let header =
            layout.lines[header_row(&cx, &layout)?.start].cell.filter(|it| it.table == block)?.row + 1;
        let plan = plan_of_export(&cx, &layout, settings)?;
        Some(Self { plan, block, rows: length(&document.blocks[block]), header, order: cx.date_order() })
    }

    /// How many steps it is read in.
    pub fn steps(&self) -> usize {
        (self.rows - self.header).div_ceil(ROWS_AT_ONCE)
    }

    /// The declarations of one step.
    pub fn read(
        &self,
        step: usize,
        document: &Document,
        sha256: &str,
        settings: &Settings,
    ) -> Vec<Declaration> {
        let start = self.header + step * ROWS_AT_ONCE;
        let (arena, blocks) = (
            Bump::new(),
            window(document, self.block, self.header, start..self.rows.min(start + ROWS_AT_ONCE)),
        );
        let cx = Cx { blocks: &blocks, ..Cx::new(document, Profile::printed(), settings.dollar, &arena) };
        let plan = Plan { earlier_rows: Some((start - self.header, self.order)), ..self.plan.clone() };
        plan.run_on(&cx.layout(), None, &arena, sha256, settings, |form, reading| form.declaration(reading))
    }
}
