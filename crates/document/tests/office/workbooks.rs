use affiant_core::ErrorCode;
use affiant_document::{Opened, Style, open, read};

use crate::common::{lines, locator, styled, zip};

const SAVED: [(&str, &[u8]); 3] = [
    ("cells.xlsx", include_bytes!("../fixtures/cells.xlsx")),
    ("cells.xls", include_bytes!("../fixtures/cells.xls")),
    ("cells.ods", include_bytes!("../fixtures/cells.ods")),
];

fn ods(tables: &str) -> Vec<Opened> {
    let content = format!("<content><body><spreadsheet>{tables}</spreadsheet></body></content>");
    open("book.ods", &zip(&[("META-INF/manifest.xml", b"<manifest/>"), ("content.xml", content.as_bytes())]))
}

/// Rows are separated by `;` and cells by `|`.
fn sheet(name: &str, rows: &str) -> String {
    let rows = rows.replace('|', "</p></table-cell><table-cell><p>");
    let rows = rows.replace(';', "</p></table-cell></table-row><table-row><table-cell><p>");
    format!("<table name='{name}'><table-row><table-cell><p>{rows}</p></table-cell></table-row></table>")
}

#[test]
fn cells_are_read_as_displayed() {
    let holding = "Tarn & Orrin plc|£8,200.50|12.5%|2025-03-04";
    let want = ["Holdings", "Shares held|||", holding, "|||", "|||", "Other posts", "None|", "|0.3", ""];
    for (name, bytes) in SAVED {
        let document = read(name, bytes).unwrap();
        assert_eq!(lines(&document), want, "{name}");
        assert_eq!(
            styled(&document, Style::HIDDEN).join("\n").replace("\n\n", "\n"),
            "Folded Ltd\nPale Ltd\nLists\nSpouse"
        );
        assert_eq!(styled(&document, Style::STRUCK), ["Sold Ltd"], "{name}");
        assert_eq!(styled(&document, Style::BOLD), ["Shares held"], "{name}");
        assert_eq!(locator(&document, "12.5%"), "Holdings!C2");
        assert_eq!(locator(&document, "0.3"), "'Other posts'!GR5000");
    }
}

#[test]
fn copies_of_one_form_are_parts() {
    let form = |name, shares| sheet(name, &format!("Name|{name};Shares|{shares};Posts|None;Gifts|None"));
    let opened = ods(&(form("Ada", "Tarn plc") + &form("Ben", "Nil")));
    assert_eq!(opened.iter().map(|it| it.part.as_deref()).collect::<Vec<_>>(), [Some("Ada"), Some("Ben")]);
    assert_eq!(lines(opened[1].document.as_ref().unwrap())[..2], ["Name|Ben", "Shares|Nil"]);
}

#[test]
fn sections_under_one_letterhead_are_one_document() {
    let section =
        |name, item| sheet(name, &format!("Declaration;Name|Ada;Date|2025-01-02;Entity|Value;{item}|£5"));
    let opened = ods(&(section("Shares", "Tarn plc") + &section("Gifts", "Orrin Ltd")));
    assert_eq!(opened.iter().map(|it| it.part.as_deref()).collect::<Vec<_>>(), [None]);
}

#[test]
fn too_many_cells_are_refused() {
    let row = "<table-row number-rows-repeated='1000000'><table-cell number-columns-repeated='1000'>";
    let opened = ods(&format!("<table>{row}<p>x</p></table-cell></table-row></table>"));
    assert_eq!(opened[0].document.as_ref().unwrap_err().code(), ErrorCode::LimitExceeded);
}

/// One sheet as LibreOffice saves it in three formats.
const OVERLAID: [(&str, &[u8]); 3] = [
    ("overlaid.xlsx", include_bytes!("../fixtures/overlaid.xlsx")),
    ("overlaid.xls", include_bytes!("../fixtures/overlaid.xls")),
    ("overlaid.ods", include_bytes!("../fixtures/overlaid.ods")),
];

#[test]
fn what_lies_over_a_cell_is_read_with_it() {
    let want = [
        "Shares|☐ None",
        "Posts|☒ None",
        "Land|None/But see Mill Lane",
        "Gifts|A hamper",
        "Debts|☐",
        "Loans|",
        "Spouse|Fell Ltd",
        "Spouse|Marsh Ltd",
        "Work|None",
    ];
    for (name, bytes) in OVERLAID {
        assert_eq!(lines(&read(name, bytes).unwrap()), want, "{name}");
    }
}
