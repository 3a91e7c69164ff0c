//! Scans, made by drawing a typed page askew. These tests run tesseract.

#[allow(dead_code)]
mod pdf_writer;

use std::io::Cursor;

use affiant_core::{ErrorCode, Span};
use affiant_document::{Document, Format, Style};
use hayro::vello_cpu::color::palette::css::WHITE;
use pdf_writer::{Page, outline, page, pdf, read, styled};
use tiff::encoder::{TiffEncoder, colortype::Gray8};

const WIDTH: usize = 1800;
const HEIGHT: usize = 2400;

/// The page in grey pixels, turned anticlockwise about its centre.
fn scanned(degrees: f32, draw: impl Fn(Page) -> Page) -> Vec<u8> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turn =
        format!("1 0 0 1 300 400 cm {cos:.5} {sin:.5} {:.5} {cos:.5} 0 0 cm 1 0 0 1 -300 -400 cm", -sin);
    let file = hayro::hayro_syntax::Pdf::new(pdf(&[draw(page().raw(&turn))])).unwrap();
    let size = hayro::PixmapSettings { x_scale: 3.0, y_scale: 3.0, bg_color: WHITE };
    let cache = hayro::RenderCache::new();
    let pixmap = hayro::render(&file.pages()[0], &cache, &Default::default(), &Default::default(), &size);
    pixmap.data_as_u8_slice().iter().step_by(4).copied().collect()
}

fn tiff(pages: &[Vec<u8>]) -> Document {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for pixels in pages {
        encoder.write_image::<Gray8>(WIDTH as u32, HEIGHT as u32, pixels).unwrap();
    }
    affiant_document::read("scan.tif", file.get_ref()).unwrap()
}

/// A PDF page that shows the pixels in black and white.
fn pictured(pixels: &[u8]) -> Page {
    let digit = |four: &[u8]| four.iter().fold(0, |bits, &shade| bits * 2 + u32::from(shade > 150));
    let hex: String = pixels.chunks(4).filter_map(|four| char::from_digit(digit(four), 16)).collect();
    page()
        .raw(&format!("q 600 0 0 800 0 0 cm BI /W {WIDTH} /H {HEIGHT} /BPC 1 /CS /G /F /AHx ID {hex}> EI Q"))
}

fn sentence(page: Page) -> Page {
    page.text(120, 250, "I hold shares in Quillon Marine Limited.")
}

#[test]
fn a_skewed_grid_keeps_its_cells_and_says_why_some_have_no_words() {
    let columns = [105, 205, 385];
    let form = |page: Page| {
        page.set("B", 10, 100, 180, "1. Shareholdings in public companies")
            .across(100, 500, &[200, 230, 260, 290, 320, 350])
            .down(200, 350, &[100, 200, 380, 500])
            .row("B", &columns, 220, "Holder|Company|Value")
            .row("R", &columns, 250, "Self|Quillon Marine Limited|$12,400")
            .row("R", &columns, 280, "Spouse|Nil")
            .text(105, 310, "Children")
            .fill(0.0, [205, 300, 320, 312])
            .text(105, 340, "Trusts")
            .raw("210 458 m 230 490 200 440 225 470 c 250 440 215 490 245 458 c 270 490 240 440 275 468 c S")
            // A speck in an empty cell.
            .fill(0.0, [440, 275, 441, 276])
    };
    assert_eq!(
        outline(&tiff(&[scanned(2.0, form)]))[1..],
        [
            "!|Holder|Company|Value",
            "|Self|Quillon Marine Limited|$12,400",
            "|Spouse|Nil|",
            "|Children|[redacted]|",
            "|Trusts|[unreadable]|",
            "end"
        ]
    );
}

#[test]
fn each_page_is_turned_upright_and_places_are_on_the_page_as_displayed() {
    let document = tiff(&[scanned(90.0, sentence), scanned(180.0, sentence)]);
    let text = document.source.text();
    assert_eq!(text.matches("I hold shares in Quillon Marine Limited.").count(), 2, "{text}");
    assert_eq!(document.format, Format::Image);
    // "hold" is typed with its centre at (135, 246).
    let places = document
        .source
        .places(Span::new(0, text.len()))
        .iter()
        .filter(|it| &text[it.span.start..it.span.end] == "hold");
    let centre = |[left, top, right, bottom]: [f32; 4]| ((left + right) * 300.0, (top + bottom) * 400.0);
    let found: Vec<_> = places.map(|place| (place.page, centre(place.bbox.0))).collect();
    assert_eq!(found.len(), 2);
    for ((page, (x, y)), wanted) in found.into_iter().zip([(1, 146.0, 565.0), (2, 465.0, 554.0)]) {
        assert!(page == wanted.0 && (x - wanted.1).hypot(y - wanted.2) < 3.0, "page {page} at {x}, {y}");
    }
}

#[test]
fn tick_boxes_faint_answers_and_struck_words_are_told() {
    let form = |page: Page| {
        page.text(120, 200, "Do you hold any paid office?")
            .raw("0.7 w 120 569 10 10 re S 200 569 10 10 re S 201 570 m 209 578 l 201 578 m 209 570 l S")
            .row("R", &[136, 216], 230, "Yes|No")
            .text(120, 260, "Oxlade Foods Limited")
            .raw("0.5 w 119 543 m 219 543 l S 0.65 g")
            .text(120, 290, "None")
    };
    let document = tiff(&[scanned(-1.0, form)]);
    assert_eq!(outline(&document), ["Do you hold any paid office?", "☐ Yes ☒ No", "None"]);
    assert_eq!(styled(&document, Style::STRUCK).join(" ").split(' ').count(), 3);
}

#[test]
fn only_the_picture_pages_of_a_pdf_are_read_by_ocr_and_a_poor_layer_is_dropped() {
    let scan = pictured(&scanned(0.0, sentence)).raw("3 Tr").text(
        120,
        250,
        "I bold shores in Quillan Marine Limited.",
    );
    let document = read(&[page().text(60, 200, "Typed."), scan]);
    assert_eq!(outline(&document), ["Typed.", "I hold shares in Quillon Marine Limited."]);
    let pages: Vec<_> = document.pages.iter().map(|page| (page.scanned, page.unread)).collect();
    assert_eq!(pages, [(false, false), (true, false)]);
}

#[test]
fn an_answer_that_a_good_layer_missed_is_read() {
    let pixels = scanned(0.0, |page| sentence(page).text(120, 300, "Nil"));
    let document = read(&[sentence(pictured(&pixels).raw("3 Tr"))]);
    assert_eq!(outline(&document), ["I hold shares in Quillon Marine Limited.", "Nil"]);
}

#[test]
fn a_huge_picture_is_refused_before_it_is_decoded() {
    let entry =
        |tag: u16, value: u32| [&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat();
    let tags = [(256, 20_000), (257, 20_000), (262, 1), (273, 8), (278, 20_000), (279, 1)];
    let entries = tags.map(|(tag, value)| entry(tag, value)).concat();
    let file = [&b"II*\0\x08\0\0\0\x06\0"[..], &entries, &[0; 4]].concat();
    assert_eq!(affiant_document::read("huge.tif", &file).unwrap_err().code(), ErrorCode::LimitExceeded);
}

#[test]
fn faint_typing_and_a_pale_box_are_seen() {
    let form = |page: Page| {
        sentence(page)
            .raw("0.78 g")
            .text(120, 300, "Nothing further")
            .raw("0 g 0.85 G 120 448 10 10 re S")
            .text(136, 351, "None")
    };
    assert_eq!(outline(&tiff(&[scanned(0.0, form)]))[1..], ["Nothing further", "☐ None"]);
}

#[test]
fn a_picture_among_typed_text_and_a_scan_under_a_long_stamp_are_read() {
    let pixels = scanned(0.0, sentence);
    let strip: String = pixels[720 * WIDTH..770 * WIDTH].iter().map(|it| format!("{it:02x}")).collect();
    let pasted =
        format!("q 600 0 0 16.7 0 540 cm BI /W {WIDTH} /H 50 /BPC 8 /CS /G /F /AHx ID {strip}> EI Q");
    let typed = page().text(120, 200, "1. Shares").raw(&pasted).text(120, 320, "2. Gifts");
    assert_eq!(outline(&read(&[typed]))[1], "I hold shares in Quillon Marine Limited.");
    let stamp = "This is a true copy of the return that was received by the clerk and filed on that day";
    assert!(read(&[pictured(&pixels).text(60, 600, stamp)]).source.text().contains("Quillon Marine"));
}

#[test]
fn a_fax_is_the_same_picture_in_each_coding() {
    let drawn = |bytes: &[u8]| {
        affiant_document::draw(bytes, &affiant_document::Likeness { part: None, page: 1, width: 64 })
    };
    let plain = drawn(include_bytes!("fixtures/fax-plain.tif")).unwrap();
    assert_eq!(drawn(include_bytes!("fixtures/fax-group3.tif")).unwrap(), plain);
    assert_eq!(drawn(include_bytes!("fixtures/fax-group3-2d.tif")).unwrap(), plain);
    assert_eq!(drawn(include_bytes!("fixtures/fax-group4-reversed.tif")).unwrap(), plain);
}
