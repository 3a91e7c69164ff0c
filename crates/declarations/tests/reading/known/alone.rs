//! One return with no blank and no round.

use affiant_declarations::Settings;

use super::{COUNCIL, Form, headings, read, sections};

#[track_caller]
fn reads_as_with_its_blank(form: &Form, answers: &[&str], want: &[&str]) {
    let (alone, known) = (read(&form.filled("Ada Quill", answers), &Settings::default()), form.read(answers));
    assert_eq!(sections(&known), want);
    assert_eq!((sections(&alone), headings(&alone)), (sections(&known), headings(&known)));
    assert_eq!(alone.declarant(), Some("Ada Quill"));
}

#[test]
fn guidance_and_its_examples_are_told_from_answers() {
    reads_as_with_its_blank(
        &COUNCIL,
        &["Orlop Marine Ltd", "None", "None", "", "", "x"],
        &["self outside_employment Orlop Marine Ltd; nil spouse", "nil self; spouse blank", "nil"],
    );
}

#[test]
fn a_name_over_spare_rows_heads_a_list_and_is_no_particular() {
    let form = Form(
        "<h2>1. Businesses that you run</h2><table><tr><th>Name</th><th>Activity</th></tr>
         <tr><td>{}</td><td>{}</td></tr><tr><td></td><td></td></tr></table>
         <h2>2. Land and property</h2><p>Give each address.</p><p>{}</p><h2>3. Gifts received</h2><p>{}</p>",
    );
    reads_as_with_its_blank(&form, &["Nothing to declare", "", "None"], &["nil", "nil", "blank"]);
}

#[test]
fn a_lone_file_is_less_sure_than_one_whose_form_is_known() {
    let answers = ["Orlop Marine Ltd", "None", "None", "None", "", "x"];
    let alone = read(&COUNCIL.filled("Ada Quill", &answers), &Settings::default());
    let known = COUNCIL.read(&answers);
    assert!(alone.rows().iter().zip(known.rows()).all(|(one, other)| one.confidence() <= other.confidence()));
}

#[test]
fn a_holder_column_is_typed_in_every_row_and_a_merged_holder_has_all_its_rows() {
    let form = Form(
        "<h2>1. Shares</h2><table><tr><td>Held by</td><td>Company</td><td>Value</td></tr>
         <tr><td>Self</td><td>Tarnwick Mills plc</td><td>£1,000</td></tr>
         <tr><td rowspan=2>Spouse</td><td>Eskdale Boats plc</td><td>£8,200</td></tr>
         <tr><td>Quill Marine Ltd</td><td>£3,000</td></tr></table>
         <h2>2. Land and property</h2><p>{}</p><h2>3. Gifts received</h2><p>{}</p>",
    );
    let alone = read(&form.filled("Ada Quill", &["None", "None"]), &Settings::default());
    assert_eq!(
        sections(&alone)[0],
        "self equity_security Tarnwick Mills plc GBP 1000; spouse equity_security Eskdale Boats plc GBP 8200; \
         spouse equity_security Quill Marine Ltd GBP 3000"
    );
}

#[test]
fn column_headings_in_plain_type_are_no_answers() {
    let form = Form(
        "<table><tr><td>Section</td><td>Company</td><td>Nature of interest</td><td>Held by</td></tr>
         <tr><td>Shares</td><td>Tarnwick Mills plc</td><td>Shares</td><td rowspan=2>Spouse</td></tr>
         <tr><td>Shares</td><td>Eskdale Boats plc</td><td>Bonds</td></tr>
         <tr><td>Directorships</td><td>{}</td><td></td><td></td></tr>
         <tr><td>Gifts</td><td>{}</td><td></td><td></td></tr>
         <tr><td>Land</td><td>{}</td><td></td><td></td></tr></table>",
    );
    let alone = read(&form.filled("Ada Quill", &["None"; 3]), &Settings::default());
    let held: Vec<_> = alone.rows().iter().filter_map(|it| Some((it.entity()?, it.holder()))).collect();
    let spouse = Some(affiant_declarations::Holder::Spouse);
    assert_eq!(held, [("Tarnwick Mills plc", spouse), ("Eskdale Boats plc", spouse)]);
}

#[test]
fn a_company_in_a_column_of_companies_above_the_first_question_is_not_lost() {
    let form = Form(
        "<table><tr><th>Section</th><th>Company</th><th>Nature of interest</th></tr>
         <tr><td>{}</td><td>{}</td><td></td></tr><tr><td>Directorships</td><td>{}</td><td></td></tr>
         <tr><td>Gifts</td><td>{}</td><td></td></tr><tr><td>Land</td><td>{}</td><td></td></tr></table>",
    );
    let read = form.read(&["Other", "Tarnwick Mills plc", "None", "None", "None"]);
    assert!(read.rows().iter().any(|it| it.answer() == Some("Tarnwick Mills plc")), "{:?}", sections(&read));
}
