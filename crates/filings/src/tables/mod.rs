//! Finds the tables of figures in a filing of any format, and gives each figure its label, year and unit.

mod cells;
pub(crate) mod header;
mod number;
mod rows;
mod statement;
pub(crate) mod table;

use affiant_core::Span;
use affiant_core::money::Currency;
use affiant_document::Document;
use affiant_layout::printed::{self, PrintedLine};

use self::cells::FigureLine;
use self::header::Header;
use self::table::Table;
use crate::currency;
use crate::filing::about::About;

/// A table goes on over this many lines without figures, such as a long label or a page's footer.
const LONGEST_BREAK: usize = 5;

/// Whether the lines between two with figures leave them in one table.
fn is_unbroken(text: &str, lines: &[PrintedLine], table: &[FigureLine], next: usize) -> bool {
    let last = table[table.len() - 1].0;
    let between = &lines[last + 1..next];
    if between.is_empty() || between.len() > LONGEST_BREAK || lines[last].block != lines[next].block {
        return between.is_empty() && lines[last].block == lines[next].block;
    }
    let columns = header::columns(table.iter().flat_map(|it| &it.2));
    let breaks = |line: &PrintedLine| {
        let (said, right) = (printed::text_of(text, &line.words), line.words[line.words.len() - 1].right);
        let is_dated = said.split([' ', ',']).any(|word| crate::words::year(word).is_some());
        let is_in_the_way = right > (columns[0].left + columns[0].right) / 2.0 && !lines[last].is_flat;
        statement::titled(&said).is_some()
            || header::is_prose(text, line) && (is_in_the_way || said.ends_with('.'))
            || header::heads(text, line, &columns)
                && (is_dated || line.phrases().count() > 1)
                && !said.contains("10-K")
    };
    !between.iter().any(breaks)
}

/// The currency that is named just under the title of a statement.
fn currency_of_statements(text: &str, lines: &[PrintedLine]) -> Option<Currency> {
    let said = |line: &PrintedLine| printed::text_of(text, &line.words);
    lines.windows(3).find_map(|run| {
        let has_note = run[1..].iter().any(|it| text[it.words[0].span.range()].starts_with('('));
        has_note.then(|| statement::titled(&said(&run[0])))??;
        run[1..].iter().find_map(|it| Some(currency::noted(&said(it), true)?.0))
    })
}

/// The tables, and the currency of the filing as a whole.
pub(crate) fn find(document: &Document, about: &About) -> (Vec<Table>, Currency) {
    let (text, lines) = (document.source.text(), printed::lines(document, number::is_figure));
    let currency = currency::of_filing(document, || currency_of_statements(text, &lines));
    let mut groups: Vec<Vec<FigureLine>> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Some((label, cells)) = cells::parse(text, line) else { continue };
        match groups.last_mut() {
            Some(open) if is_unbroken(text, &lines, open, at) => open.push((at, label, cells)),
            _ => groups.push(vec![(at, label, cells)]),
        }
    }
    let (mut tables, mut from) = (Vec::new(), 0);
    let mut before: Option<(Vec<Vec<String>>, String, Option<i64>)> = None;
    for mut group in groups {
        let is_flat = group.iter().all(|it| lines[it.0].is_flat);
        for (place, cell) in group.iter_mut().filter(|_| is_flat).flat_map(|it| it.2.iter_mut().enumerate()) {
            (cell.left, cell.right) = (place as f32 + 1.0, place as f32 + 1.5);
        }
        let (first, last) = (group[0].0, group[group.len() - 1].0);
        let header = Header::new(
            text,
            &lines[from..first],
            header::columns(group.iter().flat_map(|it| &it.2)),
            is_flat,
        );
        // A table that goes on overleaf repeats its columns, and not what stood above them.
        let mut header = header;
        if let Some((_, intro, scale)) = before.as_ref().filter(|it| {
            header.scale.is_none()
                && header.titles.len() < 3
                && it.0 == header.headings()
                && it.0.iter().filter(|words| !words.is_empty()).count() > 2
        }) {
            (header.scale, header.intro) = (*scale, format!("{intro} {}", header.intro));
        }
        before = Some((header.headings(), header.intro.clone(), header.scale));
        let spans =
            lines[from + header.start..=last].iter().flat_map(|line| &line.words).map(|word| word.span);
        let span = spans.reduce(|a, b| Span::new(a.start.min(b.start), a.end.max(b.end))).unwrap_or_default();
        let mut rows = rows::read(document, (about, currency), &header, &lines, from + header.end, &group);
        from = last + 1;
        let (titled, by_content) =
            (header.titles.iter().find_map(|it| statement::titled(it)), statement::by_content(&mut rows));
        if rows.iter().flat_map(|row| &row.cells).any(|cell| cell.year.is_some()) || rows.len() > 1 {
            tables.push(Table {
                span,
                statement: titled.or(by_content),
                is_titled: titled.is_some(),
                columns: header.headings(),
                titles: header.titles,
                intro: header.intro,
                rows,
            });
        }
    }
    (tables, currency)
}
