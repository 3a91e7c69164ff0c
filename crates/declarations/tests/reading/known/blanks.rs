//! The layouts of blank forms.

use affiant_core::ErrorCode;
use affiant_declarations::{KnownFrom, Settings};

use super::{COUNCIL, Form, headings, page, read, sections};

#[test]
fn a_blank_read_as_a_return_declares_nothing() {
    let blank = read(&COUNCIL.filled("", &[]), &COUNCIL.settings());
    assert_eq!(sections(&blank), ["self blank; spouse blank", "self blank; spouse blank", "blank"]);
    assert_eq!((blank.form().known_from(), blank.form().questions()), (KnownFrom::Blank, 3));
    assert_eq!(blank.declarant(), None);
}

#[test]
fn a_page_that_asks_about_no_interest_is_no_blank() {
    let error =
        affiant_declarations::from_blank(&page("<h1>Lunch order</h1><p>Soup or salad?</p>")).unwrap_err();
    assert_eq!(error.code(), ErrorCode::NotADeclaration);
}

#[test]
fn questions_may_be_the_rows_of_one_table() {
    let form = Form(
        "<h2>Part B: Your declaration</h2>
         <table><tr><th>Ref</th><th>Category</th><th>You</th><th>Close family</th></tr>
         <tr><td>B1</td><td><b>Paid work</b></td><td>{}</td><td>{}</td></tr>
         <tr><td>B2</td><td><b>Directorships</b></td><td>{}</td><td>{}</td></tr>
         <tr><td>B3</td><td><b>Shareholdings</b></td><td>{}</td><td>{}</td></tr></table>",
    );
    let read = form.read(&["None", "", "Orrin Freight Ltd", "None"]);
    assert_eq!(headings(&read), ["Paid work", "Directorships", "Shareholdings"]);
    assert_eq!(sections(&read)[1], "self directorship Orrin Freight Ltd; nil other_family");
}

#[test]
fn a_yes_or_no_may_be_a_typed_x_under_its_column() {
    let form = Form(
        "<table><tr><th>Question</th><th>Yes</th><th>No</th><th>Details</th></tr>
         <tr><td>Do you hold any directorship?</td><td>{}</td><td>{}</td><td>{}</td></tr>
         <tr><td>Do you hold shares in a supplier?</td><td>{}</td><td>{}</td><td>{}</td></tr>
         <tr><td>Have you received any gift?</td><td>{}</td><td>{}</td><td>{}</td></tr></table>",
    );
    let read = form.read(&["X", "", "Orrin Freight Ltd", "", "X"]);
    assert_eq!(sections(&read), ["self directorship Orrin Freight Ltd", "nil", "blank"]);
}

const SCHEDULE: Form = Form(
    "<p>[{}] I have no interests to declare</p><p>[{}] I have the following interests to declare</p>
     <h2>1. Directorships</h2>
     <table><tr><th>Organisation</th><th>Position</th><th>Held by</th></tr>
     <tr><td>e.g. Anytown Builders Ltd</td><td>Director</td><td>Partner</td></tr>
     <tr><td>{}</td><td>{}</td><td>{}</td></tr><tr><td></td><td></td><td></td></tr></table>
     <h2>2. Shareholdings</h2><table><tr><td>Details</td><td>{}</td></tr></table>",
);

#[test]
fn one_nil_box_answers_the_whole_form_only_when_it_is_ticked() {
    assert_eq!(sections(&SCHEDULE.read(&["x"])), ["nil", "nil"]);
    assert_eq!(sections(&SCHEDULE.read(&[])), ["blank", "blank"]);
}

#[test]
fn an_example_row_is_no_answer_even_where_an_entry_ends_as_it_does() {
    let read = SCHEDULE.read(&["", "x", "Orrin Freight Ltd", "Director", "Partner"]);
    assert_eq!(sections(&read), ["domestic_partner directorship Orrin Freight Ltd", "blank"]);
}

#[test]
fn lettered_questions_are_of_one_rank_however_they_are_set() {
    let form = Form(
        "<p>(a) Directorships held by you.</p><p>{}..........</p>
         <p><b>(b) Shareholdings:</b> any holding in a supplier.</p><p>{}..........</p>
         <p>(c) Gifts and hospitality offered to you.</p><p>{}..........</p>",
    );
    assert_eq!(
        sections(&form.read(&["None", "Tarn Water plc"])),
        ["nil", "self equity_security Tarn Water plc", "blank"]
    );
}

#[test]
fn a_printed_list_of_bidders_is_no_question() {
    let form = Form(
        "<h2>Part A: Tenderers</h2><ul><li>Bellbird Civil Ltd</li><li>Kestrel Water Ltd</li></ul>
         <h2>Part B: Do you hold shares in a tenderer?</h2><p>[{}] Yes [{}] No</p>
         <h2>Part C: Have you accepted a gift from a tenderer?</h2><p>[{}] Yes [{}] No</p>",
    );
    assert_eq!(sections(&form.read(&["", "x"])), ["nil", "blank"]);
}

#[test]
fn a_question_is_found_where_its_boxes_cut_it_in_two() {
    let form = Form(
        "<p>1. Do you hold any public office, including on a council, a school or a hospital board?</p>
         <p>[{}] Yes [{}] No</p><p>2. Do you hold shares in a supplier?</p><p>[{}] Yes [{}] No</p>",
    );
    let html = form.html("Ada Quill", &["", "x"]).replacen("<p>☐ Yes ☒ No</p>", "", 1);
    let cut = page(&html.replace("council, a", "council, ☐ Yes ☒ No a"));
    assert_eq!(sections(&read(&cut, &form.settings())), ["nil", "blank"]);
}

#[test]
fn a_reply_may_answer_by_number_without_the_printed_text() {
    let reply = affiant_document::plain(
        "From: Ada Quill\nSubject: My declaration of interests\n\n1. Nurse at Vale Hospice\n2. 4 Mill Lane\n"
            .to_owned(),
    );
    let reply = read(&reply, &COUNCIL.settings());
    let entities: Vec<_> = reply.rows().iter().filter_map(|it| it.entity()).collect();
    assert_eq!(entities, ["Vale Hospice", "4 Mill Lane"]);
    assert!(!sections(&reply).concat().contains("nil"));
}

#[test]
fn a_question_may_come_after_the_signatures() {
    let form = Form(
        "<h2>1. Directorships</h2><table><tr><td>Details</td><td>{}</td></tr></table>
         <table><tr><td>Signed</td><td></td></tr><tr><td>Line manager</td><td></td></tr></table>
         <h2>2. Gifts</h2><table><tr><td>Details</td><td>{}</td></tr></table>",
    );
    let read = form.read(&["None", "Golf day, Tarn Water plc, declined"]);
    assert_eq!(sections(&read), ["nil", "self gift Tarn Water plc"]);
}

#[test]
fn a_blank_may_print_its_boxes_beside_a_questions_first_line() {
    let form = Form(
        "<pre>1. Do you hold any public office, including on a council, [{}] Yes [{}] No
school or hospital board?</pre><p>2. Do you hold shares in a supplier?</p><p>[{}] Yes [{}] No</p>",
    );
    assert_eq!(sections(&form.read(&["", "x"])), ["nil", "blank"]);
}

#[test]
fn a_question_about_what_was_received_is_not_for_office_use() {
    let form = Form(
        "<h2>B1 Directorships</h2><p>Details: {}</p><h2>B2 Support received outside our accounts</h2>
         <p>Funding, travel or gifts above £250.</p><p>Details: {}</p>",
    );
    assert_eq!(sections(&form.read(&["None", "None"])), ["nil", "nil"]);
}

#[test]
fn a_date_just_before_the_signature_is_no_part_of_the_last_question() {
    let form = |day: &str| {
        page(&format!(
            "<h1>Declaration of interests</h1><p>Name:</p><h2>1. Land</h2><h2>2. Gifts</h2><p>Date: {day}</p><p>Signature:</p>"
        ))
    };
    let forms = vec![affiant_declarations::from_blank(&form("")).unwrap()];
    let got = read(&form("14 May 2025"), &Settings { forms, ..Settings::default() });
    assert_eq!(sections(&got), ["blank", "blank"]);
    assert_eq!(got.declared_on().unwrap().to_string(), "2025-05-14");
}

#[test]
fn a_first_question_in_unfamiliar_words_is_one_like_those_after_it() {
    let asks = [
        "Have you supervised any applicant? Name them.",
        "Do you hold any shares?",
        "Are you a director of a company?",
    ];
    let block = |(text, n): (&str, u8)| {
        format!(
            "<p><b>Q{n}. {text}</b></p><p>[{{}}] Yes [{{}}] No</p><p>Q{n}a. Further information</p><p>{{}}</p>"
        )
    };
    let form: String = asks.into_iter().zip(1..).map(block).collect();
    assert_eq!(sections(&Form(&form).read(&["", "x", "", "", "x", ""])), ["nil", "nil", "blank"]);
}
