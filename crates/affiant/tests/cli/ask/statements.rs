//! Whose a statement is, its currency, its signs, and the Item that a passage stands under.

use serde_json::Value;

use super::{ask, outcome};
use crate::common::Folder;

const RESOURCES: &str = r#"<xbrli:context id="all"><xbrli:startDate>2024-01-01</xbrli:startDate><xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:context>
<xbrli:context id="part"><xbrldi:explicitMember dimension="x:Axis">x:PartMember</xbrldi:explicitMember><xbrli:startDate>2024-01-01</xbrli:startDate><xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:context>
<xbrli:unit id="USD"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit><xbrli:unit id="EUR"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>"#;

/// Asks a 10-K that has `body` under its cover, and then an income statement with a note and these rows.
fn asked(question: &str, body: &str, note: &str, rows: &[(&str, &str)]) -> Value {
    let row =
        |(label, figure): &(&str, &str)| format!("<tr><td>{label}</td><td>{figure}</td><td>1,000</td></tr>");
    let html = format!(
        "<html><meta charset=utf-8><body><div style='display:none'><ix:header>{RESOURCES}</ix:header></div>\
         <h1>FORM 10-K</h1><p>For the fiscal year ended December 31, 2024</p><p>Orlop Marine Inc.</p>\
         <p>(Exact name of registrant as specified in its charter)</p>{body}<h2>Item 8. Financial Statements</h2>\
         <h3>Consolidated Statements of Operations</h3><p>{note}</p>\
         <table><tr><td></td><td>2024</td><td>2023</td></tr>{}</table></body></html>",
        rows.iter().map(row).collect::<String>()
    );
    ask(&Folder::new().with("a.html", html), question, "a.html --search lexical")
}

fn tag(concept: &str, context: &str, unit: &str, more: &str, figure: &str) -> String {
    format!(
        r#"<ix:nonFraction name="us-gaap:{concept}" contextRef="{context}" unitRef="{unit}" scale="3" {more}>{figure}</ix:nonFraction>"#
    )
}

#[test]
fn a_sum_is_in_the_currency_that_the_filing_names() {
    let tagged = tag("Revenues", "all", "EUR", "", "6,400");
    let said = "<p>All amounts in this report are expressed in Australian dollars.</p>";
    for (body, note, figure, want) in [
        ("", "(In thousands)", &*tagged, "6400000 EUR"),
        ("", "(In thousands of Canadian dollars)", "$6,400", "6400000 CAD"),
        ("", "(In millions of euros, except per share data)", "6,400", "6400000000 EUR"),
        ("", "(In thousands)", "£ 6,400", "6400000 GBP"),
        (said, "(In thousands)", "$6,400", "6400000 AUD"),
        ("", "(In thousands of U.S. dollars)", "6,400", "6400000 USD"),
        ("", "(In thousands of Ruritanian crowns)", "6,400", "undefined"),
    ] {
        let answer = asked("revenue 2024", body, note, &[("Revenues", figure), ("Gross profit", "1,600")]);
        assert_eq!(outcome(&answer), want, "{note} {figure}");
    }
    let rows = [("Revenues", "6,400"), ("Gross profit", "1,600")];
    let words = asked("revenue 2024", "", "(€ in thousands)", &rows)["answer"].to_string();
    assert!(words.contains("EUR 6.4 million"), "{words}");
    assert_eq!(outcome(&asked("gross margin 2024", "", "(€ in thousands)", &rows)), "25.0000 percent");
}

#[test]
fn a_loss_without_brackets_is_negative_by_its_tag_or_its_label() {
    let tagged = tag("NetIncomeLoss", "all", "USD", r#"sign="-""#, "2,300");
    for (row, want) in [
        (("Net income (loss)", &*tagged), "-2300000 USD"),
        (("Net loss", "2,300"), "-2300000 USD"),
        (("Net income (loss)", "2,300"), "2300000 USD"),
    ] {
        assert_eq!(
            outcome(&asked("net income 2024", "", "(In thousands)", &[("Revenues", "6,400"), row])),
            want
        );
    }
}

#[test]
fn a_line_with_a_member_is_the_whole_only_if_it_is_the_only_one() {
    let [sales, other, cost] = [("Revenues", "6,400"), ("Revenues", "1,100"), ("CostOfRevenue", "4,800")]
        .map(|(concept, figure)| tag(concept, "part", "USD", "", figure));
    let revenue =
        |rows: &[(&str, &str)]| outcome(&asked("How much was revenue in 2024?", "", "(In thousands)", rows));
    let rest = [("Research and development", "1,200"), ("Net income", "1,100")];
    assert_eq!(revenue(&[&[("Net sales", &*sales)], &rest[..]].concat()), "6400000 USD");
    assert_eq!(
        revenue(&[&[("Net sales", &*sales), ("Servicing", &other)], &rest[..]].concat()),
        "operand_absent"
    );
    assert_eq!(revenue(&[("Net sales", &sales), ("Cost of sales", &cost)]), "operand_absent");
}

#[test]
fn a_co_registrant_is_not_the_filer() {
    let name = |context: &str, name: &str| {
        format!(
            r#"<p><ix:nonNumeric name="dei:EntityRegistrantName" contextRef="{context}">{name}</ix:nonNumeric></p>"#
        )
    };
    let cover = name("part", "Orlop Docks LLC") + &name("all", "Orlop Holdings Inc.");
    let answer =
        asked("revenue 2024", &cover, "(In thousands)", &[("Revenues", "6,400"), ("Net income", "1,100")]);
    assert_eq!(answer["citations"][0]["company"], "Orlop Holdings Inc.");
}

#[test]
fn a_cross_reference_does_not_end_an_item() {
    for reference in [
        "<p>For more, see</p><p>Item 2. Properties</p>",
        "<p>Item 7. Management's Discussion</p>",
        "<p>Item 1. Business</p>",
    ] {
        let body = format!(
            "<p><b>Item 1. Business</b></p><p>We build boats.</p><p><b>Item 1A. Risk Factors</b></p><p>There are risks.</p>\
             {reference}<p>We buy all of our teak from one forest, and a fire there would stop our yard.</p>\
             <p><b>Item 2. Properties</b></p><p>We own a yard.</p><p><b>Item 7. Management's Discussion</b></p><p>Sales rose.</p>"
        );
        let answer = asked("What is the risk of a fire in the teak forest?", &body, "", &[]);
        assert_eq!(answer["passages"][0]["item"], "1A", "{reference}");
    }
}
