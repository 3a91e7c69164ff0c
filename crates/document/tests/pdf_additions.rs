//! What people add to a PDF: comments, pen strokes, patches and attached files. And text that strays in its tables.

#[allow(dead_code)]
mod pdf_writer;

use affiant_document::{Style, open};
use pdf_writer::{Page, outline, page, pdf_with_catalog, read, styled};

fn lines(page: Page) -> Vec<String> {
    outline(&read(&[page]))
}

fn annotated(annotations: &str) -> Page {
    page().text(60, 200, "Tarn plc").text(60, 300, "Signed").with(&format!("/Annots [{annotations}]"))
}

#[test]
fn a_comment_or_a_typed_note_follows_its_line() {
    for note in [
        "<< /Subtype /Text /Rect [110 592 126 608] /Contents (And Orrin plc) >>",
        "<< /Subtype /FreeText /Rect [60 550 300 570] /Contents (And Orrin plc) >>",
    ] {
        assert_eq!(lines(annotated(note)), ["Tarn plc", "And Orrin plc", "Signed"], "{note}");
    }
}

#[test]
fn a_pen_strikes_words_out_and_a_black_marker_hides_them() {
    let pen = read(&[annotated("<< /Subtype /Line /Rect [58 599 100 607] /L [58 601 100 605] >>")]);
    assert_eq!(styled(&pen, Style::STRUCK), ["Tarn plc"]);
    let under = read(&[annotated("<< /Subtype /Line /Rect [58 594 100 599] /L [58 596 100 598] >>")]);
    assert_eq!(styled(&under, Style::STRUCK), [""; 0]);
    let marker = "<< /Subtype /Ink /Rect [50 590 110 615] /C [0 0 0] /BS << /W 12 >> /InkList [[60 603 80 604 100 603]] >>";
    assert_eq!(lines(annotated(marker)), ["[redacted]", "Signed"]);
}

#[test]
fn a_picture_covers_the_words_under_it() {
    let patched = |shade| {
        annotated("")
            .raw(&format!("q 50 0 0 14 56 596 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {shade}> EI Q"))
    };
    assert_eq!(lines(patched("ff")), ["Signed"]);
    assert_eq!(lines(patched("00")), ["[redacted]", "Signed"]);
}

#[test]
fn a_default_is_preset_unless_every_value_was_copied_to_its_default() {
    let field = |y, value| {
        format!(
            "<< /Subtype /Widget /FT /Tx /T (f{y}) /Rect [150 {y} 300 {}] /V ({value}) /DV ({value}) >>",
            y + 16
        )
    };
    assert_eq!(styled(&read(&[annotated(&field(596, "None"))]), Style::PRESET), ["None"]);
    assert_eq!(
        styled(&read(&[annotated(&(field(596, "None") + &field(496, "Ada")))]), Style::PRESET),
        [""; 0]
    );
}

#[test]
fn an_attached_document_is_a_part() {
    let names = "/Names << /EmbeddedFiles << /Names [(a) << /F (more.txt) /EF << /F 3 0 R >> >>] >> >>";
    let parts = open("form.pdf", &pdf_with_catalog(&[annotated("")], names, "Orrin plc", ""));
    assert_eq!(parts.iter().map(|it| it.part.as_deref()).collect::<Vec<_>>(), [None, Some("more.txt")]);
    assert_eq!(parts[1].document.as_ref().unwrap().source.text(), "Orrin plc");
}

#[test]
fn spaced_digits_are_one_figure() {
    assert_eq!(lines(page().raw("3 Tc").text(60, 200, "worth $4,200")), ["worth $4,200"]);
}

fn grid() -> Page {
    page().across(60, 360, &[150, 200, 220]).down(150, 220, &[60, 160, 300, 360]).row(
        "B",
        &[64, 164],
        195,
        "Company|Kind",
    )
}

#[test]
fn a_sideways_heading_heads_its_column() {
    let table = grid().raw("BT /B 10 Tf 0 1 -1 0 320 605 Tm (Held jointly) Tj ET").row(
        "R",
        &[64, 164, 304],
        214,
        "Tarn plc|Shares|X",
    );
    assert_eq!(lines(table), ["!|Company|Kind|Held jointly", "|Tarn plc|Shares|X", "end"]);
}

#[test]
fn a_name_that_overflows_stays_in_its_cell() {
    let table = grid().row("R", &[64, 164], 214, "Quillon & Ferrowby Marine Limited|Shares");
    assert_eq!(lines(table)[1], "|Quillon & Ferrowby Marine Limited|Shares|");
}

#[test]
fn a_row_goes_on_over_a_page_in_the_middle_of_its_range() {
    let first = grid().row("R", &[64, 164, 304], 214, "Quillon|Shares|$1,001 -");
    let second = grid().text(64, 214, "Marine plc").text(304, 214, "$15,000");
    assert_eq!(outline(&read(&[first, second]))[1..], ["|Quillon Marine plc|Shares|$1,001 - $15,000", "end"]);
}

#[test]
fn the_rest_of_a_name_at_the_top_of_a_page_is_no_row() {
    let row = |page: Page, y, cells| page.row("R", &[64, 164, 304], y, cells);
    let first = row(
        row(grid().across(60, 360, &[240]).down(220, 240, &[60, 160, 300, 360]), 214, "Tarn plc|Shares|5"),
        234,
        "Quillon|Shares|9",
    );
    assert_eq!(
        outline(&read(&[first, grid().text(64, 214, "Marine plc")]))[2],
        "|Quillon Marine plc|Shares|9"
    );
}
