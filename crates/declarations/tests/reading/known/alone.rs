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
