//! A sheet of very many responses, which is read a few hundred rows at a time so that memory stays flat.

use affiant_core::date::DateOrder;
use affiant_document::{Block, Document};
use affiant_layout::Layout;
use bumpalo::Bump;

use super::settings::Settings;
use crate::context::Context;
use crate::form::KnownForm;
use crate::form::blank::draft::Draft;
use crate::form::blank::export::header_row;
use crate::form::matching::best_fit;
use crate::plan::{Method, Plan};
use crate::profile::Profile;
use crate::record::{Declaration, KnownFrom};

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
        let cx = Context {
            blocks: &blocks,
            ..Context::new(document, Profile::printed(), settings.dollar, &arena)
        };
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
        let cx = Context {
            blocks: &blocks,
            ..Context::new(document, Profile::printed(), settings.dollar, &arena)
        };
        let plan = Plan { earlier_rows: Some((start - self.header, self.order)), ..self.plan.clone() };
        plan.run_on(&cx.layout(), None, &arena, sha256, settings, |form, reading| form.declaration(reading))
    }
}

/// How an export is read, given its first rows. `None` where a profile with no form is named.
fn plan_of_export<'a>(cx: &Context<'a>, layout: &Layout<'a>, settings: &Settings) -> Option<Plan> {
    let known = match &settings.profile {
        Some(profile) => Some(KnownForm::new(profile.clone(), KnownFrom::Profile)?),
        None => best_fit(&settings.forms, layout).map(|it| it.0.clone()),
    };
    let known = known.or_else(|| KnownForm::new(Draft::of(cx, layout, &[])?.profile(""), KnownFrom::File))?;
    let (profile, known_from) = (known.profile().clone(), known.known_from());
    known.form().is_export.then_some(Plan {
        profile,
        known_from,
        method: Method::Form,
        blocks: 0..0,
        part: None,
        earlier_rows: None,
    })
}
