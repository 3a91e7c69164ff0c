//! Dynamic XFA forms.

#[allow(dead_code)]
mod pdf_writer;

use affiant_core::{ErrorCode, Span};
use affiant_document::{Document, Style, read};
use pdf_writer::{outline, page, pdf_with_catalog, styled};

const TEMPLATE: &str = r#"<template><subform name="form" layout="tb">
  <subform name="top">
    <field name="who" y="12mm"><caption><value><text>Name</text></value></caption></field>
    <draw h="8mm"><font weight="bold" size="14pt"/><value><text>Gifts</text></value></draw>
    <exclGroup name="any" x="50mm" y="24mm">
      <field><ui><checkButton/></ui><caption><value><text>Yes</text></value></caption>
        <items><text>y</text></items></field>
      <field x="15mm"><ui><checkButton/></ui><caption><value><text>No</text></value></caption>
        <items><text>n</text></items></field>
    </exclGroup>
    <draw y="24mm"><value><exData><body><p>Any <b>gifts</b>?</p></body></exData></value></draw>
  </subform>
  <subform name="list" layout="table" presence="hidden">
    <subform layout="row">
      <draw><value><text>Donor</text></value></draw><draw><value><text>For</text></value></draw>
    </subform>
    <subform name="gift" layout="row"><occur max="-1"/><field name="donor"/>
      <field><bind match="dataRef" ref="$.to"/><ui><choiceList/></ui>
        <items><text>Spouse</text></items><items save="1"><text>2</text></items></field>
    </subform>
  </subform>
  <subform name="more" presence="hidden"><draw><value><text>Details</text></value></draw></subform>
</subform></template>"#;
const DATA: &str = "<datasets><data><form><top><who>Ada Quill</who><any>y</any></top><list>
  <gift><donor>Tarn plc</donor><to>2</to></gift><gift><donor>Orlop Ltd</donor></gift>
</list></form></data></datasets>";

fn file(packets: &str, is_dynamic: bool) -> Vec<u8> {
    let catalog = format!("/NeedsRendering {is_dynamic} /AcroForm << /XFA [(xdp) 3 0 R] >>");
    pdf_with_catalog(&[page().text(60, 200, "One moment")], &catalog, &format!("<xdp>{packets}</xdp>"), "")
}

fn form(state: &str) -> Document {
    let packets = format!("{TEMPLATE}{DATA}<form><subform>{state}</subform></form>");
    read("form.pdf", &file(&packets, true)).unwrap()
}

#[test]
fn a_dynamic_form_is_read_from_its_template_and_data() {
    let document = form("");
    let (top, table) = (
        ["# Gifts", "Name: Ada Quill", "Any gifts? ☒ Yes ☐ No"],
        ["!|Donor|For", "|Tarn plc|Spouse", "|Orlop Ltd|", "end"],
    );
    assert_eq!(outline(&document), [&top[..], &table[..]].concat());
    assert_eq!(styled(&document, Style::ENTERED)[0], "Ada Quill");
    let start = document.source.text().find("Orlop").unwrap();
    let cited = document.source.cite([Span::new(start, start + 5)]).unwrap();
    assert_eq!(cited[0].locator(), Some("field list.gift[1].donor"));
    assert!(document.pages.is_empty());
}

#[test]
fn the_saved_state_shows_and_hides() {
    let document =
        form(r#"<subform name="list" presence="hidden"/><subform name="more" presence="visible"/>"#);
    assert_eq!(outline(&document)[3..], ["Details"]);
    assert!(styled(&document, Style::HIDDEN).concat().contains("Orlop Ltd"));
}

#[test]
fn a_static_form_is_read_from_its_pages() {
    assert_eq!(outline(&read("form.pdf", &file(TEMPLATE, false)).unwrap()), ["One moment"]);
}

#[test]
fn a_broken_or_endless_form_is_refused() {
    let code = |packets: &str| read("form.pdf", &file(packets, true)).unwrap_err().code();
    assert_eq!(code("<template>"), ErrorCode::Corrupt);
    let nested = r#"<subform><occur min="999"/>"#.repeat(4) + &"</subform>".repeat(4);
    assert_eq!(code(&format!("<template>{nested}</template>")), ErrorCode::LimitExceeded);
}
