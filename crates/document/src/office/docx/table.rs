//! Tables, with merged cells and tables inside them.

use super::controls::is_bare;
use super::inherited::Inherited;
use super::styles::{is_black, is_shade};
use super::{Walker, children};
use crate::model::Style;
use crate::office::xml::Element;

/// Word allows no more columns.
const WIDEST: usize = 63;

/// The rows or cells of an element, through any content controls around them.
fn gather<'a>(
    parent: &'a Element,
    name: &str,
    inherited: Inherited<'a>,
) -> Vec<(&'a Element, Inherited<'a>)> {
    let within = |child: &'a Element| match child.name == name {
        true => vec![(child, inherited)],
        false => gather(child, name, inherited.inside(child)),
    };
    children(parent).iter().flat_map(within).collect()
}

fn columns(properties: Option<&Element>, name: &str) -> Option<usize> {
    Some(properties?.child(name)?.number::<usize>("val")?.min(WIDEST))
}

fn is_shaded(properties: &Element) -> bool {
    properties.descendants().any(|it| it.name == "shd" && is_shade(it))
}

impl<'a> Walker<'a> {
    pub(super) fn table(&mut self, table: &'a Element, mut inherited: Inherited<'a>) {
        self.tables += 1;
        let number = self.tables;
        let properties = table.child("tblPr");
        let styles = self.styles.chain(properties.and_then(|it| it.value("tblStyle")));
        inherited.is_shaded |= styles.chain(properties).any(is_shaded);
        let rows = gather(table, "tr", inherited);
        for (index, &(row, mut inherited)) in rows.iter().enumerate() {
            let properties = row.child("trPr");
            let is = |name| properties.and_then(|it| it.switch(name)) == Some(true);
            if is("del") {
                inherited = inherited.with(Style::STRUCK);
            }
            let cells = gather(row, "tc", inherited);
            // A lone box, or a row around another table, only lays out the page.
            let holds_data = (rows.len() > 1 || cells.len() > 1) && row.find("tbl").is_none();
            if holds_data {
                self.builder.row(is("tblHeader"));
                (0..columns(properties, "gridBefore").unwrap_or(0)).for_each(|_| self.builder.cell());
            } else {
                self.builder.end_table();
            }
            for (column, (cell, inherited)) in cells.into_iter().enumerate() {
                self.builder.locate(format!("table {number}, row {}, cell {}", index + 1, column + 1));
                self.cell(cell, Inherited { in_cell: holds_data, ..inherited });
            }
        }
        self.builder.end_table();
        self.gap = true;
    }

    fn cell(&mut self, cell: &'a Element, mut inherited: Inherited<'a>) {
        let properties = cell.child("tcPr");
        inherited.is_shaded |= properties.is_some_and(is_shaded);
        let merge = properties.and_then(|it| it.child("vMerge"));
        // Word does not show what is left in a cell that continues the one above.
        let continues = merge.is_some_and(|it| it.attribute("val") != Some("restart"));
        inherited.is_on_black = properties.and_then(|it| it.child("shd")).is_some_and(is_black);
        if continues {
            inherited = inherited.with(Style::HIDDEN);
        }
        if !inherited.in_cell {
            if is_bare(cell) {
                self.builder.unfilled(inherited.style);
            }
            return self.blocks(cell, inherited);
        }
        self.builder.cell();
        self.blocks(cell, inherited);
        if continues {
            self.builder.cell_as_above();
        }
        (1..columns(properties, "gridSpan").unwrap_or(1)).for_each(|_| self.builder.cell());
    }
}
