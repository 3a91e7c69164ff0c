use affiant_core::ErrorCode;
use affiant_document::{Block, Document, Kind, Style, read};

use crate::common::{lines, locator, styled, zip};

pub(crate) fn package(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let main = format!("<w:document><w:body>{body}</w:body></w:document>");
    let members = [("[Content_Types].xml", "<Types/>"), ("word/document.xml", &main)];
    zip(&members.iter().chain(others).map(|(name, xml)| (*name, xml.as_bytes())).collect::<Vec<_>>())
}

pub(crate) fn docx(body: &str, others: &[(&str, &str)]) -> Document {
    read("form.docx", &package(body, others)).unwrap()
}

pub(crate) fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

pub(crate) fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run("", text))
}

pub(crate) fn line(pieces: &[String]) -> String {
    format!("<w:p>{}</w:p>", pieces.concat())
}

fn cell(properties: &str, text: &str) -> String {
    format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph("", text))
}

#[test]
fn numbers_are_written_as_printed() {
    let numbering = r#"<w:numbering><w:abstractNum w:abstractNumId="0">
        <w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl>
        <w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num></w:numbering>"#;
    let styles = r#"<w:styles><w:style w:styleId="H"><w:name w:val="heading 2"/>
        <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>"#;
    let heading = |text| paragraph(r#"<w:pStyle w:val="H"/>"#, text);
    let item = |id, level, text| {
        paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>"#), text)
    };
    let body =
        [heading("Shares"), item(1, 1, "Own"), item(1, 1, "Held"), item(1, 2, "Tarn"), heading("Posts")];
    let body = body.concat() + &item(1, 1, "Paid") + &item(2, 0, "Gifts");
    let document = docx(&body, &[("word/numbering.xml", numbering), ("word/styles.xml", styles)]);
    assert_eq!(
        lines(&document),
        ["1. Shares", "(a) Own", "(b) Held", "Tarn", "2. Posts", "(a) Paid", "7. Gifts"]
    );
    assert!(matches!(&document.blocks[0], Block::Paragraph(it) if it.kind == Kind::Heading(2)));
    assert!(matches!(&document.blocks[3], Block::Paragraph(it) if it.kind == Kind::Item));
    assert_eq!(locator(&document, "Held"), "paragraph 3");
}

#[test]
fn deleted_and_unseen_text_is_in_no_paragraph() {
    let white = r#"<w:color w:val="FFFFFF"/>"#;
    let body = [
        line(&["<w:del><w:r><w:delText>None</w:delText></w:r></w:del>".into()]),
        line(&[format!("<w:ins>{}</w:ins>", run("", "Tarn &amp; Co ")), run("<w:strike/>", "Orrin")]),
        line(&[run("<w:vanish/>", "Nil "), run(r#"<w:vanish w:val="0"/>"#, "Seen "), run(white, "Pale")]),
        line(&[r#"<w:pPr><w:shd w:fill="000080"/></w:pPr>"#.into(), run(white, "Banner")]),
    ];
    let document = docx(&body.concat(), &[]);
    assert_eq!(lines(&document), ["Tarn & Co", "Seen", "Banner"]);
    assert_eq!(styled(&document, Style::STRUCK), ["None", "Orrin"]);
    assert_eq!(styled(&document, Style::HIDDEN), ["Nil", "Pale"]);
}

#[test]
fn controls_give_answers_and_placeholders_do_not() {
    let control = |properties: &str, text| {
        format!(
            "<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
            run("", text)
        )
    };
    let tick = |on| control(&format!(r#"<w14:checkbox><w14:checked w14:val="{on}"/></w14:checkbox>"#), "☐");
    let body = [
        line(&[run("", "Name: "), control("<w:text/>", "Ada Quill")]),
        line(&[run("", "Shares: "), control("<w:showingPlcHdr/>", "Write None if none")]),
        line(&[run("", "Holder: "), control("<w:dropDownList/>", "Spouse")]),
        line(&[tick(1), run("", "Yes"), tick(0), run("", "No")]),
    ];
    let document = docx(&body.concat(), &[]);
    assert_eq!(lines(&document), ["Name: Ada Quill", "Shares:", "Holder: Spouse", "☒ Yes ☐ No"]);
    assert_eq!(styled(&document, Style::ENTERED), ["Ada Quill", "Spouse"]);
}

#[test]
fn legacy_fields_and_symbols_are_read() {
    let field = |data: &str, result| {
        let mark = |kind, data| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}">{data}</w:fldChar></w:r>"#);
        let (data, code) =
            (format!("<w:ffData>{data}</w:ffData>"), "<w:r><w:instrText>FORM</w:instrText></w:r>");
        mark("begin", data.as_str()) + code + &mark("separate", "") + &run("", result) + &mark("end", "")
    };
    let symbol = |code| format!(r#"<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>"#);
    let list = r#"<w:ddList><w:result w:val="1"/><w:listEntry w:val="Self"/><w:listEntry w:val="Child"/></w:ddList>"#;
    let body = [
        line(&[field("<w:checkBox><w:checked/></w:checkBox>", ""), field("<w:checkBox/>", "")]),
        line(&[symbol("F0A8"), run("", " Yes "), symbol("F0FE"), run("", " No")]),
        line(&[field("<w:textInput/>", "Tarn Ltd"), run("", " for "), field(list, "")]),
    ];
    let document = docx(&body.concat(), &[]);
    assert_eq!(lines(&document), ["☒ ☐", "☐ Yes ☒ No", "Tarn Ltd for Child"]);
    assert_eq!(styled(&document, Style::ENTERED), ["Tarn Ltd", "Child"]);
}

#[test]
fn tables_keep_their_columns() {
    let row = |cells: &[String]| format!("<w:tr>{}</w:tr>", cells.concat());
    let inner = format!("<w:tc><w:tbl>{}</w:tbl></w:tc>", row(&[cell("", "Gift"), cell("", "£40")]));
    let rows = [
        row(&[
            "<w:trPr><w:tblHeader/></w:trPr>".into(),
            cell(r#"<w:gridSpan w:val="2"/>"#, "Interest"),
            cell("", "Value"),
        ]),
        row(&[cell(r#"<w:vMerge w:val="restart"/>"#, "Shares"), cell("", "Tarn"), cell("", "£1")]),
        row(&[cell("<w:vMerge/>", ""), cell("", "Orrin"), cell("", "£2")]),
        row(&[cell("", "Gifts"), inner]),
    ];
    let document = docx(&format!("<w:tbl>{}</w:tbl>", rows.concat()), &[]);
    assert_eq!(
        lines(&document),
        ["Interest||Value", "Shares|Tarn|£1", "Shares|Orrin|£2", "Gifts", "Gift|£40"]
    );
    assert!(matches!(&document.blocks[0], Block::Table(it) if it.rows[0].is_header && !it.rows[1].is_header));
    assert_eq!(locator(&document, "Orrin"), "table 1, row 3, cell 2");
}

#[test]
fn a_text_box_is_read_once_and_a_header_is_running_text() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "Tarn Ltd"));
    let both = format!("<mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback>");
    let body =
        line(&[format!("<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"), run("", "Shares")]);
    let document =
        docx(&body, &[("word/header1.xml", &format!("<w:hdr>{}</w:hdr>", paragraph("", "Form 7")))]);
    assert_eq!(lines(&document), ["Shares", "Tarn Ltd"]);
    assert_eq!(document.source.slice(document.running[0]), "Form 7");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let nested = |depth| {
        let body = "<w:tbl><w:tr><w:tc>".repeat(depth) + &paragraph("", "Deep");
        read("form.docx", &package(&(body + &"</w:tc></w:tr></w:tbl>".repeat(depth)), &[]))
    };
    assert_eq!(lines(&nested(60).unwrap()), ["Deep"]);
    assert_eq!(nested(5000).unwrap_err().code(), ErrorCode::LimitExceeded);
}

#[test]
fn old_and_encrypted_files_say_what_to_do() {
    let refusal = |stream| {
        let mut file = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
        std::io::Write::write_all(&mut file.create_stream(stream).unwrap(), b"\xDC\xA5\x65\x00").unwrap();
        read("form.docx", file.into_inner().get_ref()).unwrap_err()
    };
    assert_eq!(refusal("EncryptedPackage").code(), ErrorCode::PasswordProtected);
    assert_eq!(refusal("WordDocument").code(), ErrorCode::UnsupportedFormat);
    assert!(refusal("WordDocument").message().contains("save it as DOCX"));
}

#[test]
fn an_empty_place_for_writing_is_a_space() {
    let mark = |kind: &str, data: &str| {
        format!(r#"<w:r><w:fldChar w:fldCharType="{kind}">{data}</w:fldChar></w:r>"#)
    };
    let field = |text: &str| {
        let begin = mark("begin", "<w:ffData><w:textInput/></w:ffData>");
        line(&[begin, mark("separate", ""), run("", text), mark("end", "")])
    };
    let boxed = |text: &str| format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", cell("", text));
    let control = |properties: &str, text: &str| {
        let content = paragraph("", text);
        format!("<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>")
    };
    let border = r#"<w:pBdr><w:bottom w:val="single"/></w:pBdr>"#;
    let leader = r#"<w:p><w:pPr><w:tabs><w:tab w:leader="dot"/></w:tabs></w:pPr><w:r><w:tab/></w:r></w:p>"#;
    let spaces = |place: &str| docx(&(paragraph("", "Land") + place + &paragraph("", "Gifts")), &[]).spaces;
    for empty in [
        boxed(""),
        control("<w:showingPlcHdr/>", "Type here"),
        control("", ""),
        field("\u{2002}\u{2002}"),
        paragraph(border, ""),
        leader.to_owned(),
    ] {
        assert_eq!(spaces(&empty), [4], "{empty}");
    }
    for other in [boxed("Nil"), control("", "Nil"), field("Nil"), paragraph(border, "Nil"), paragraph("", "")]
    {
        assert!(spaces(&other).is_empty(), "{other}");
    }
}

#[test]
fn an_underlined_or_highlighted_choice_is_marked() {
    for look in [r#"<w:u w:val="single"/>"#, r#"<w:highlight w:val="yellow"/>"#] {
        let document = docx(&line(&[run(r#"<w:u w:val="none"/>"#, "Yes/"), run(look, "No")]), &[]);
        assert_eq!(styled(&document, Style::MARKED), ["No"]);
    }
}
