//! Makes archives, and lists what was read from a document.

use std::io::{Cursor, Write};

use affiant_document::{Block, Cell, Document, Style};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub(crate) fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The visible text: a line for each paragraph or row, with `|` between cells.
pub(crate) fn lines(document: &Document) -> Vec<String> {
    let cell =
        |cell: &Cell| cell.paragraphs.iter().map(|it| document.text_of(it)).collect::<Vec<_>>().join("/");
    let block = |block: &Block| match block {
        Block::Paragraph(paragraph) => vec![document.text_of(paragraph)],
        Block::Table(table) => {
            table.rows.iter().map(|row| row.cells.iter().map(cell).collect::<Vec<_>>().join("|")).collect()
        }
    };
    document.blocks.iter().flat_map(block).collect()
}

pub(crate) fn styled(document: &Document, style: Style) -> Vec<&str> {
    let marks = document.marks.iter().filter(|mark| mark.style.contains(style));
    marks.map(|mark| document.source.slice(mark.span)).collect()
}

pub(crate) fn locator(document: &Document, quote: &str) -> String {
    let start = document.source.text().find(quote).unwrap();
    let cited = document.source.cite([affiant_core::Span::new(start, start + quote.len())]).unwrap();
    cited[0].locator().unwrap().to_owned()
}
