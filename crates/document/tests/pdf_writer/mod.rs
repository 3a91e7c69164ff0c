//! Writes small PDFs, and shows what was read from them.

use affiant_document::{Block, Document, Kind, Paragraph, Style};

/// A page of 600 by 800 points. Coordinates run from the top left, and text is Helvetica.
#[derive(Default, Clone)]
pub(crate) struct Page {
    content: String,
    entries: String,
}

pub(crate) fn page() -> Page {
    Page::default()
}

impl Page {
    /// Adds content stream operators.
    pub(crate) fn raw(mut self, operators: &str) -> Self {
        self.content += operators;
        self.content.push('\n');
        self
    }

    /// Adds entries to the page's dictionary.
    pub(crate) fn with(mut self, entries: &str) -> Self {
        self.entries += entries;
        self
    }

    /// The fonts are R (regular), B (bold), I (italic), Z (ZapfDingbats) and M (see [`pdf_with_map`]).
    pub(crate) fn set(self, font: &str, size: u32, x: u32, y: u32, text: &str) -> Self {
        self.raw(&format!("BT /{font} {size} Tf {x} {} Td ({text}) Tj ET", 800 - y))
    }

    pub(crate) fn text(self, x: u32, y: u32, text: &str) -> Self {
        self.set("R", 10, x, y, text)
    }

    /// Lines 12 points apart.
    pub(crate) fn lines(self, x: u32, y: u32, lines: &[&str]) -> Self {
        (0..).zip(lines).fold(self, |page, (index, line)| page.text(x, y + 12 * index, line))
    }

    /// One line of a table, its cells parted by `|`.
    pub(crate) fn row(self, font: &str, xs: &[u32], y: u32, cells: &str) -> Self {
        xs.iter().zip(cells.split('|')).fold(self, |page, (&x, cell)| page.set(font, 10, x, y, cell))
    }

    pub(crate) fn across(self, left: u32, right: u32, ys: &[u32]) -> Self {
        ys.iter().fold(self, |page, y| page.raw(&format!("{left} {0} m {right} {0} l S", 800 - y)))
    }

    pub(crate) fn down(self, top: u32, bottom: u32, xs: &[u32]) -> Self {
        xs.iter().fold(self, |page, x| page.raw(&format!("{x} {} m {x} {} l S", 800 - top, 800 - bottom)))
    }

    pub(crate) fn fill(self, grey: f32, [left, top, right, bottom]: [u32; 4]) -> Self {
        self.raw(&format!("q {grey} g {left} {} {} {} re f Q", 800 - bottom, right - left, bottom - top))
    }

    /// Covers the page with a picture.
    pub(crate) fn scan(self) -> Self {
        self.raw("q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ee> EI Q")
    }
}

pub(crate) fn pdf(pages: &[Page]) -> Vec<u8> {
    pdf_with_map(pages, &[], "")
}

/// `map` gives font M's Unicode for some character codes, and `trailer` adds to the trailer.
pub(crate) fn pdf_with_map(pages: &[Page], map: &[(char, u16)], trailer: &str) -> Vec<u8> {
    let pairs: String = map.iter().map(|&(code, to)| format!("<{:02x}> <{to:04x}>\n", code as u8)).collect();
    let map = format!(
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /M def \
             1 begincodespacerange <00> <ff> endcodespacerange {} beginbfchar\n{pairs}endbfchar endcmap end end",
        map.len()
    );
    pdf_with_catalog(pages, "", &map, trailer)
}

/// `catalog` adds to the catalog, and `third` is the stream that is object 3.
pub(crate) fn pdf_with_catalog(pages: &[Page], catalog: &str, third: &str, trailer: &str) -> Vec<u8> {
    let stream = |data: &str| format!("<< /Length {} >>\nstream\n{data}\nendstream", data.len());
    let font = |name: &str, more: &str| format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} {more} >>");
    let latin = "/Encoding /WinAnsiEncoding";
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let mut objects = vec![
        format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>"),
        format!(
            "<< /Type /Pages /Count {} /Kids [{kids}] /MediaBox [0 0 600 800] \
             /Resources << /Font << /R {} /B {} /I {} /Z {} /M {} >> >> >>",
            pages.len(),
            font("Helvetica", latin),
            font("Helvetica-Bold", latin),
            font("Helvetica-Oblique", latin),
            font("ZapfDingbats", ""),
            font("Times-Roman", "/ToUnicode 3 0 R"),
        ),
        stream(third),
    ];
    for page in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {} 0 R {} >>",
            objects.len() + 2,
            page.entries
        ));
        objects.push(stream(&page.content));
    }
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}{table}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF\n")
        .into_bytes()
}

pub(crate) fn read(pages: &[Page]) -> Document {
    affiant_document::read("test.pdf", &pdf(pages)).unwrap()
}

/// A line for each paragraph and row. `#` marks a heading's level, `-` an item, `!` a header row, `|` the
/// start of a cell, `¶` a new paragraph in a cell, and `end` the end of a table.
pub(crate) fn outline(document: &Document) -> Vec<String> {
    let text = |paragraph: &Paragraph| {
        let parts: Vec<&str> = paragraph.spans.iter().map(|&span| document.source.slice(span)).collect();
        let prefix = match paragraph.kind {
            Kind::Heading(level) => "#".repeat(level.into()) + " ",
            Kind::Item => "- ".to_owned(),
            Kind::Body | Kind::Quote => String::new(),
        };
        prefix + &parts.join(" ").replace('\n', " ")
    };
    let mut lines = Vec::new();
    for block in &document.blocks {
        match block {
            Block::Paragraph(paragraph) => lines.push(text(paragraph)),
            Block::Table(table) => {
                for row in &table.rows {
                    let cells = row
                        .cells
                        .iter()
                        .map(|cell| cell.paragraphs.iter().map(text).collect::<Vec<_>>().join("¶"));
                    let mark = if row.is_header { "!" } else { "" };
                    lines.push(format!("{mark}|{}", cells.collect::<Vec<_>>().join("|")));
                }
                lines.push("end".to_owned());
            }
        }
    }
    lines
}

pub(crate) fn styled(document: &Document, style: Style) -> Vec<&str> {
    let marks = document.marks.iter().filter(|mark| mark.style.contains(style));
    marks.map(|mark| document.source.slice(mark.span)).collect()
}

pub(crate) fn running(document: &Document) -> Vec<&str> {
    document.running.iter().map(|&span| document.source.slice(span)).collect()
}
