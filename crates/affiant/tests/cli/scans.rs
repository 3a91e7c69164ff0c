//! What happens to scans where tesseract is not installed.

use crate::common::{Folder, Run, command};

const SCAN: &[u8] = include_bytes!("../fixtures/declaration-scan.pdf");

/// A typed page, then a picture of a mark.
const MIXED: &str = "%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 2 /Kids [3 0 R 4 0 R] /MediaBox [0 0 600 800]
  /Resources << /Font << /R << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /Contents 5 0 R >> endobj
4 0 obj << /Type /Page /Parent 2 0 R /Contents 6 0 R >> endobj
5 0 obj << /Length 36 >> stream
BT /R 10 Tf 60 600 Td (Typed.) Tj ET
endstream endobj
6 0 obj << /Length 99 >> stream
q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ee> EI Q 100 400 m 105 409 l 110 400 l S
endstream endobj
trailer << /Root 1 0 R >>
%%EOF
";

fn without_tesseract(content: &[u8], arguments: &str) -> Run {
    let folder = Folder::new().with("file.pdf", content);
    Run::of(command(folder.path(), arguments).env("AFFIANT_TESSERACT", folder.path().join("absent")))
}

#[test]
fn a_scan_fails_and_says_how_to_install_tesseract() {
    let run = without_tesseract(SCAN, "extract file.pdf --format jsonl");
    assert_eq!((run.code, run.lines()[0]["error"]["code"].as_str()), (1, Some("no_text")));
    for way in ["apt install tesseract-ocr", "brew install tesseract", "Windows"] {
        assert!(run.stderr.contains(way), "{}", run.stderr);
    }
}

#[test]
fn a_scanned_page_among_typed_ones_is_reported() {
    let run = without_tesseract(MIXED.as_bytes(), "read file.pdf --format jsonl");
    let document = &run.lines()[0];
    assert_eq!(document["text"], "Typed.\n\n[unreadable]\n");
    assert_eq!([&document["pages"][0]["unread"], &document["pages"][1]["unread"]], [false, true]);
    assert_eq!(document["notices"][0]["code"], "unread_page");
    assert!(document["notices"][0]["message"].as_str().unwrap().contains("tesseract was not found"));
}
