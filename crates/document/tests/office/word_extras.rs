//! What a word processor's file shows besides its plain text, in each of their formats.

use affiant_core::ErrorCode;
use affiant_document::{Style, read};

use crate::common::{lines, styled, zip};
use crate::word::{docx, line, paragraph, run};

/// One form as Word saves it, and as LibreOffice saves that in three other formats.
const SAVED: [(&str, &[u8]); 4] = [
    ("form.docx", include_bytes!("../fixtures/form.docx")),
    ("form.doc", include_bytes!("../fixtures/form.doc")),
    ("form.odt", include_bytes!("../fixtures/form.odt")),
    ("form.rtf", include_bytes!("../fixtures/form.rtf")),
];

#[test]
fn every_format_shows_the_same_form() {
    for (name, bytes) in SAVED {
        let document = read(name, bytes).unwrap();
        let mut shown = lines(&document);
        shown[6..8].sort();
        // LibreOffice leaves the state of a tick box out of RTF.
        let boxes = if name.ends_with("rtf") { "▯ None ▯ Some" } else { "☐ None ☒ Some" };
        let want = [
            "Declaration of interests",
            "1. Shares",
            boxes,
            "Café Tarn Ltd",
            "2. Directorships",
            "None",
            "Also Reed Ltd",
            "Apart from Lund Ltd",
            "Held by|Company",
            "Spouse|Fell Ltd",
            "Spouse|Marsh Ltd",
            "☐ No gifts",
            "Post: Clerk Ward: South",
            "[redacted]",
        ];
        assert_eq!(shown, want, "{name}");
        assert_eq!(document.source.slice(document.running[0]), "Name: Ada Quill", "{name}");
        assert!(!document.source.text().contains("Pike"), "{name}");
    }
}

#[test]
fn a_cut_or_scrambled_file_is_refused_or_read_and_never_panics() {
    for (name, bytes) in [SAVED[1], SAVED[3]] {
        assert_eq!(read(name, &bytes[..bytes.len() / 2]).unwrap_err().code(), ErrorCode::Corrupt, "{name}");
        for start in (512..bytes.len() - 1024).step_by(97) {
            let mut scrambled = bytes.to_vec();
            scrambled[start..start + 3].fill(0xFF);
            assert!(
                read(name, &scrambled)
                    .map_or_else(|it| it.code() != ErrorCode::Internal, |it| !it.blocks.is_empty())
            );
        }
    }
}

#[test]
fn rtf_from_word_says_whether_a_box_is_ticked() {
    let field = |result| {
        format!(
            r"{{\field{{\*\fldinst FORMCHECKBOX {{\*\formfield{{\fftype1\ffres{result}\ffdefres0}}}}}}{{\fldrslt}}}}"
        )
    };
    let rtf = format!(r"{{\rtf1 {} None {} Some\par}}", field(25), field(1));
    assert_eq!(lines(&read("form", rtf.as_bytes()).unwrap()), ["☐ None ☒ Some"]);
}

#[test]
fn a_symbol_or_a_shape_that_may_be_a_box_leaves_a_mark() {
    for mark in [
        r#"<w:sym w:font="Wingdings 2" w:char="F099"/>"#,
        r#"<w:pict><v:rect style="width:10pt;height:10pt"/></w:pict>"#,
        r#"<w:drawing><wp:inline><wp:extent cx="127000" cy="127000"/></wp:inline></w:drawing>"#,
    ] {
        assert_eq!(
            lines(&docx(&line(&[format!("<w:r>{mark}</w:r>"), run("", " None")]), &[])),
            ["▯ None"],
            "{mark}"
        );
    }
}

#[test]
fn a_corrected_letter_and_a_notes_number_change_no_word() {
    let deleted = "<w:del><w:r><w:delText>x</w:delText></w:r></w:del>".to_owned();
    let mark = run(r#"<w:vertAlign w:val="superscript"/>"#, "1");
    let document = docx(&line(&[run("", "Or"), deleted, run("", "rin plc, £900"), mark]), &[]);
    assert_eq!(lines(&document), ["Orrin plc, £900 1"]);
}

#[test]
fn hidden_text_in_a_header_is_left_out() {
    let header = format!("<w:hdr>{}</w:hdr>", line(&[run("", "Tarnside "), run("<w:vanish/>", "Orrin plc")]));
    assert_eq!(
        docx(&paragraph("", "None"), &[("word/header1.xml", &header)]).source.text(),
        "Tarnside\nNone\n"
    );
}

#[test]
fn a_list_that_nobody_touched_shows_its_default() {
    let list = r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:listEntry w:val="None"/></w:ddList></w:ffData>
        </w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#;
    assert_eq!(styled(&docx(&line(&[list.to_owned()]), &[]), Style::PRESET), ["None"]);
}

#[test]
fn an_embedded_sheet_is_read_and_a_picture_that_cannot_be_is_unreadable() {
    let body = r#"<w:document><w:p><w:r><w:t>Shares</w:t></w:r></w:p><w:p><w:r><w:object><o:OLEObject r:id="a"/></w:object></w:r></w:p>
        <w:p><w:r><w:pict><v:shape style="width:300pt;height:24pt"><v:imagedata r:id="b"/></v:shape></w:pict></w:r></w:p></w:document>"#;
    let links = r#"<Relationships><Relationship Id="a" Type="x/package" Target="embeddings/a.xlsx"/></Relationships>"#;
    let file = zip(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("word/document.xml", body.as_bytes()),
        ("word/_rels/document.xml.rels", links.as_bytes()),
        ("word/embeddings/a.xlsx", include_bytes!("../fixtures/cells.xlsx")),
    ]);
    let shown = lines(&read("form.docx", &file).unwrap());
    assert!(shown.iter().any(|it| it.starts_with("Tarn & Orrin plc|£8,200.50")), "{shown:?}");
    assert_eq!(shown.last().unwrap(), "[unreadable]");
}
