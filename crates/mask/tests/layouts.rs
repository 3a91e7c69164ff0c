//! Details whose label stands somewhere else than just before them. These need no model.

use affiant_core::Span;
use affiant_mask::Masker;

fn parts(text: &str, open: char, close: char) -> impl Iterator<Item = &str> {
    text.split(open).skip(1).filter_map(move |rest| rest.split(close).next())
}

/// What is in «» must be hidden, and what is in ‹› must stay.
#[track_caller]
fn check(name: &str, marked: &str) {
    let document = affiant_document::read(name, marked.replace(['«', '»', '‹', '›'], "").as_bytes()).unwrap();
    let masked = Masker::patterns_only().mask(&[&document]).unwrap();
    let text = masked.excerpt(0, Span::new(0, usize::MAX));
    assert_eq!(masked.unmask(&text), document.source.text());
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for value in parts(marked, '«', '»') {
        let last = value.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap();
        assert!(!words.contains(&last), "{value} is left in {text:?}");
    }
    for value in parts(marked, '‹', '›') {
        assert!(text.contains(value), "{value} is gone from {text:?}");
    }
}

/// Rows are lines, cells are parted by `|`, and a cell's lines by `~`.
#[track_caller]
fn table(rows: &str) {
    let row = |row: &str| format!("<tr><td>{}</tr>", row.trim().replace('|', "<td>").replace('~', "<br>"));
    check("a.html", &format!("<table>{}</table>", rows.lines().map(row).collect::<String>()));
}

#[test]
fn a_heading_reaches_down_its_column_from_any_row() {
    table(
        "Cover|Full|Starts|‹01/02/2025›
         Use|Social|Excess|‹£250›
         Miles|900|Seats|4
         Driver|Relationship|Date of birth|Test passed
         «Ada Quill»|Self|«03/05/1980»|‹04/06/2001›
         «Bo Tarn»|Son|Not given|
         «Cy Orlop»|Son|«07/08/2019»|‹09/10/2024›",
    );
    table(
        "Drivers|||
         |Name|D.O.B.|Licence no.
         Driver 1|«Ada Quill»|«03 05 1980»|«19846504»
         Driver 2|«Bo Tarn»|«07081990»|«53551081»",
    );
    table("Name|Sex / Age / DOB|Status\n«Ada Quill»|F / 5 / «03/05/2020»|‹Single›");
    table("Name|Date of|Years\n|birth|held\n«Ada Quill»|«May 1980»|‹12›");
    table("Born|Seats\n«03/05/2020»|4\nCover from|Cover to\n‹01/02/2025›|‹31/01/2026›");
    table("Driver||Licence|\nName|Job|Number|Obtained\n«Ada Quill»|Clerk|«55711061»|‹14/06/2003›");
}

#[test]
fn a_label_reaches_along_its_row() {
    table(
        "Name|«Ada Quill»|Mr «Bo Tarn»|Mr «Cy Orlop»
         Date of birth of each person who will drive the insured car|«03/05/2019»|Not given|«07/08/2020»
         Added on|‹01/02/2025›|‹02/02/2025›|‹03/02/2025›",
    );
    table("Driver 1||Driver 2|\nLicence no|«19846504»|Licence no|«53551081»");
    table("Name|Date of birth|Date licence issued\n«Ada Quill»|«03/05/1980»|‹01/02/2025›");
    table("Date of birth|«03/05/1980»\nFirst registration|‹01/09/2006›\nValue|‹1995›");
}

#[test]
fn a_caption_may_be_over_or_under_its_value_in_one_cell() {
    table("Full name~«Ada Quill»|Date of birth~(DD/MM/YYYY)~«03/05/2019»|Cover starts~‹01/02/2025›");
    table("«Ada Quill»~Name of driver|«03/05/2019»~Date of birth|‹01/02/2025›~Date of issue");
    table("Policy number~«QP 55120»|Second driver~«Bo Tarn»|Occupation~‹Florist›");
}

#[test]
fn a_date_may_be_in_boxes() {
    table("Date of birth|«27»|«04»|«1986»\nSeats|‹5›||");
    table("Name|Date of birth||\n|Day|Month|Year\n«Ada Quill»|«23»|«11»|«1984»");
}

#[test]
fn a_cue_reaches_along_its_sentence() {
    for text in [
        "The dates of birth of the two children are «03/05/2019» and «07/08/2020», as of ‹01/02/2025›.",
        "What is the date of birth of the youngest person who will drive? «17-Jul-19»",
        "She was born in hospital on «28 June 2018». Cover ends on ‹1 May 2026›.",
        "Her birthday is «14 March», and I was born on the «third of May 1980».",
        "They were born «03/05/2019» (the girl) and «07/08/2020» (the boy).",
        "Year of birth: «1974»",
        "Insured DOB«14/07/1963» with ‹5 years›",
    ] {
        check("a.txt", text);
    }
}

#[test]
fn an_old_date_by_a_name_is_hidden_unless_something_explains_it() {
    check("a.txt", "We have added Ms «Ada Quill» (b. «14/09/1960») and Mr «Bo Tarn», «24.05.58».");
    check("a.txt", "Ms «Ada Quill», director since ‹1 March 2004›. Trustee, ‹12 May 2001› to date.");
    table("Name|Company|From\n«Ada Quill»|Orlop Marine Ltd|‹01/04/2005›");
}

#[test]
fn a_labelled_name_needs_no_capitals() {
    check("a.txt", "Name: «ada j quill» (clerk)\n\nSigned: mr «bo tarn»\n\nWitness: ‹none›");
    table("Name of relative|Relationship|Company\n«orlop, cy»|son|‹tarn water plc›");
}

#[test]
fn an_address_keeps_its_second_street_and_its_postal_code() {
    check("a.txt", "I own the shop at the corner of «Tarn Road» and «Quill Forge», ‹which is let›.");
    check("a.txt", "Send it to 9 «Tarn Road», Orlop (North) «25572», ‹by post›.");
    check("a.txt", "I bought 9 «Tarn Road» in ‹2004›, and «Withy Cottage» for ‹£90000›.");
}

#[test]
fn a_first_row_with_a_numbered_particular_is_no_row_of_headings() {
    table("Full name|«Tove Birch»|Staff number|«40112»\nJob title|‹Surveyor›|Department|‹New Homes›");
}
