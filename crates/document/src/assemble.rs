//! The last step of reading any format.

use affiant_core::SourceText;

use crate::model::{Block, Document, Format, Mark, Paragraph};
use crate::{pairs, ticks};

/// Completes a document with what is found the same way in every format: tick boxes and labelled values.
pub(crate) fn assemble(
    source: SourceText,
    format: Format,
    mut blocks: Vec<Block>,
    marks: Vec<Mark>,
) -> Document {
    let text = source.text();
    let separate =
        |paragraph: &mut Paragraph| paragraph.separator = pairs::separator(text, paragraph.spans[0]);
    for block in &mut blocks {
        match block {
            Block::Paragraph(paragraph) => separate(paragraph),
            Block::Table(table) => {
                let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
                cells.flat_map(|cell| &mut cell.paragraphs).for_each(separate);
            }
        }
    }
    let ticks = ticks::find(text);
    Document {
        source,
        format,
        blocks,
        running: Vec::new(),
        marks,
        ticks,
        pages: Vec::new(),
        notices: Vec::new(),
        tags: Vec::new(),
        page_breaks: Vec::new(),
        spaces: Vec::new(),
        quoted: Vec::new(),
    }
}
