//! The kinds of answer that people give on such forms.

use super::{COUNCIL, Form, sections};
use crate::check;

/// A form whose second question is the one given, with one box for its answer.
fn one_box(heading: &str, answer: &str) -> String {
    let body = format!(
        "<h2>1. Directorships</h2><table><tr><td>Details</td><td>{{}}</td></tr></table>
         <h2>2. {heading}</h2><table><tr><td>Details</td><td>{{}}</td></tr></table>"
    );
    sections(&Form(&body).read(&["Director, Orrin Freight Ltd", answer])).remove(1)
}

#[test]
fn the_member_and_the_partner_answer_apart() {
    check(
        &[
            (["None", ""], "nil self; spouse blank"),
            (["", "N/A"], "self blank; nil spouse"),
            (["-", "-"], "self blank; spouse blank"),
            (["Nurse, Vale Hospice", "None"], "self outside_employment Vale Hospice; nil spouse"),
            (
                ["Orrin Freight Ltd", "Ditto"],
                "self outside_employment Orrin Freight Ltd; spouse outside_employment Orrin Freight Ltd",
            ),
            (["None", "I decline to give her particulars"], "nil self; spouse refused"),
        ],
        |answers| sections(&COUNCIL.read(&answers)).remove(0),
    );
}

#[test]
fn one_refusal_for_a_partner_is_not_turned_into_the_members_land() {
    let read = COUNCIL.read(&["None", "I decline to give her particulars", "4 Mill Lane", "See above"]);
    assert_eq!(sections(&read)[1], "self land 4 Mill Lane; spouse refused");
}

#[test]
fn a_house_number_is_not_the_next_questions_number() {
    let read = COUNCIL.read(&["None", "None", "3 Almshouse Lane, tenant", "N/A", "", "x"]);
    assert_eq!(sections(&read)[1..], ["self land 3 Almshouse Lane; nil spouse", "nil"]);
}

#[test]
fn only_a_ticked_no_is_a_nil() {
    check(
        &[
            (["", "x", ""], "nil"),
            (["", "", ""], "blank"),
            (["x", "", ""], "self unnamed"),
            (["x", "x", ""], "unparsed"),
            (["x", "", "Hamper from Orrin Freight Ltd, £40"], "self gift Orrin Freight Ltd GBP 40"),
        ],
        |[yes, no, details]| sections(&COUNCIL.read(&["", "", "", "", yes, no, details])).remove(2),
    );
}

#[test]
fn details_beat_a_ticked_no() {
    let read = COUNCIL.read(&["", "", "", "", "", "x", "Hamper from Orrin Freight Ltd"]);
    let gift = read.rows().iter().find(|it| it.entity() == Some("Orrin Freight Ltd")).unwrap();
    assert!(!gift.doubts().is_empty());
    assert!(!sections(&read)[2].contains("nil"));
}

#[test]
fn a_question_gives_its_type_to_an_answer_that_names_none() {
    check(
        &[
            (("Land", "Flat 2, 18 Canal Street"), "self land Flat 2, 18 Canal Street"),
            (("Hospitality", "Dinner paid for by Tarn Water plc"), "self hospitality Tarn Water plc"),
            (("Debts and liabilities", "Vale Building Society"), "self debt Vale Building Society"),
            (
                ("Relationships with staff", "My sister Joan Fell works in Member Services"),
                "sibling relationship Joan Fell",
            ),
        ],
        |(heading, answer)| one_box(heading, answer),
    );
}

#[test]
fn an_answer_may_point_to_an_earlier_one_or_to_another_paper() {
    check(
        &[
            ("See 1", "self equity_security Orrin Freight Ltd"),
            ("As above", "self equity_security Orrin Freight Ltd"),
            ("600 shares in the same company", "self equity_security Orrin Freight Ltd"),
            ("Please see my entry in the County Register", "deferred"),
            ("No change from last year", "deferred"),
        ],
        |answer| one_box("Shareholdings", answer),
    );
}

#[test]
fn jobs_fields_and_committees_are_not_entities() {
    let entities = |answer| {
        let read = COUNCIL.read(&[answer]);
        read.rows().iter().filter_map(|it| it.entity()).collect::<Vec<_>>().join("; ")
    };
    check(
        &[
            ("Vale Heritage Trust, Head of Collections", "Vale Heritage Trust"),
            ("Ansel Bay Living - Finance Committee", "Ansel Bay Living"),
            ("Barista at Harbour Roast, sponsored by Vela Skis", "Harbour Roast; Vela Skis"),
            ("Tarn Canoe Club + Vale Rowing Club", "Tarn Canoe Club; Vale Rowing Club"),
            ("Withheld under section 32 with the agreement of the Monitoring Officer", ""),
        ],
        entities,
    );
}

#[test]
fn an_interest_that_has_ended_is_kept_apart_and_is_no_nil() {
    let apart = |answer| {
        let read = COUNCIL.read(&[answer]);
        let past: Vec<&str> = read.past().iter().filter_map(|it| it.entity()).collect();
        let rows = read.rows().iter().filter_map(|it| it.entity());
        assert!(!sections(&read)[0].contains("nil"));
        format!("{} / {}", rows.collect::<Vec<_>>().join("; "), past.join("; "))
    };
    check(
        &[
            ("Director of Orrin Freight Ltd (resigned March 2024)", " / Orrin Freight Ltd"),
            ("Trustee, Vale Heritage Trust, 2017–2023", " / Vale Heritage Trust"),
            ("Director of Orrin Freight Ltd until 2027", "Orrin Freight Ltd / "),
            ("My work is sold by Marchmont Gallery", "Marchmont Gallery / "),
        ],
        apart,
    );
}

#[test]
fn a_row_keeps_its_heading_and_the_whole_answer() {
    let read = COUNCIL.read(&["Nurse at Vale Hospice, two days a week"]);
    let row = &read.rows()[0];
    assert_eq!(
        (row.heading(), row.answer()),
        (Some("Employment"), Some("Nurse at Vale Hospice, two days a week"))
    );
}

#[test]
fn a_denial_among_undertakings_is_no_nil() {
    let undertaking = "To the best of my knowledge the above information is complete and correct. I undertake to \
                       update it as necessary. I am not disqualified from acting as a charity trustee or company director.";
    assert!(!one_box("Trusteeships", undertaking).contains("nil"));
}

#[test]
fn a_nil_for_both_answers_the_partners_box_too() {
    assert_eq!(sections(&COUNCIL.read(&["None for either of us", ""]))[0], "nil self; nil spouse");
}

#[test]
fn what_is_added_to_last_years_answer_is_read() {
    assert_eq!(one_box("Land", "Same as before, plus 4 Mill Lane"), "self land 4 Mill Lane");
}

#[test]
fn land_with_no_address_keeps_its_description() {
    assert_eq!(one_box("Land", "18 acres north of Drovers Way"), "self land 18 acres north of Drovers Way");
}

#[test]
fn a_list_keeps_the_bodies_whose_names_do_not_say_what_they_are() {
    let read = one_box("Memberships", "Tarnside Planning Institute, NAVIGO");
    assert!(read.contains("Tarnside Planning Institute;") && read.ends_with("NAVIGO"), "{read}");
}

#[test]
fn a_post_that_was_held_is_no_current_interest() {
    assert_eq!(one_box("Trusteeships", "None at present. Was Secretary of Vale Growers Association"), "nil");
}

#[test]
fn a_relative_who_was_named_once_is_known_by_first_name() {
    let form = Form("<h2>1. Employment</h2><p>Details: {}</p><h2>2. Directorships</h2><p>Details: {}</p>");
    let read =
        form.read(&["My husband Alain teaches at Vale College.", "Alain: director of Orrin Freight Ltd"]);
    assert_eq!(sections(&read)[1], "spouse directorship Orrin Freight Ltd");
}

#[test]
fn a_nil_for_every_heading_answers_them_all() {
    let read = COUNCIL.read(&["Nothing to declare under any heading for myself or family"]);
    assert!(sections(&read).iter().all(|it| !it.contains("blank")));
}

#[test]
fn a_sheet_that_was_added_answers_the_question_that_it_names() {
    let form = Form("<h2>1. Directorships</h2><p>Details: {}</p><h2>2. Gifts</h2><p>Details: {}</p>");
    for heading in ["<h2>Schedule A</h2>", "<h2>Schedule A</h2><p>Re question 1</p>", "<p>Question 1</p>"] {
        let html = form.html("Ada Quill", &["Please see the schedule attached", "None"]);
        let sheet = format!("<p>Office use: received by</p>{heading}<ul><li>Orrin Freight Ltd</li></ul>");
        let blank = super::page(&(form.html("", &[]) + "<p>Office use: received by</p>"));
        let forms = vec![affiant_declarations::from_blank(&blank).unwrap()];
        let read =
            super::read(&super::page(&(html + &sheet)), &super::Settings { forms, ..Default::default() });
        assert_eq!(sections(&read), ["self directorship Orrin Freight Ltd", "nil"], "{heading}");
    }
}

#[test]
fn a_ditto_mark_names_the_entity_above_again() {
    let form = Form(
        "<h2>1. Shares</h2><table><tr><th>Company</th><th>Held by</th></tr>
         <tr><td>{}</td><td>{}</td></tr><tr><td>{}</td><td>{}</td></tr></table><h2>2. Gifts</h2><p>Details: {}</p>",
    );
    assert_eq!(
        sections(&form.read(&["Orrin Freight Ltd", "Me", "&quot;", "Wife"]))[0],
        "self equity_security Orrin Freight Ltd; spouse equity_security Orrin Freight Ltd"
    );
}

#[test]
fn a_box_whose_state_cannot_be_read_is_not_an_empty_one() {
    let form = Form(
        "<h2>1. Employment</h2><p>Name each employer.</p><p>[] Nothing to declare</p>
         <h2>2. Gifts</h2><p>Have you accepted a gift worth more than £25?</p><p>[] Yes [] No</p>",
    );
    let html = form.html("Ada Quill", &[]).replace('☐', "▯");
    assert_eq!(sections(&super::read(&super::page(&html), &form.settings())), ["unreadable", "unparsed"]);
}

#[test]
fn none_typed_under_an_empty_none_box_is_a_nil() {
    let row = |it: &str| {
        format!(
            "<tr><td>{it}</td><td><p>[] None</p><table><tr><td>{{}}</td><td></td></tr><tr><td></td><td></td></tr></table></td></tr>"
        )
    };
    let rows = ["1. Consulting fees", "2. Stock or stock options"].map(row).concat();
    let form = format!("<table><tr><th>Interest</th><th>Name all entities</th></tr>{rows}</table>");
    assert_eq!(sections(&Form(&form).read(&["None", ""])), ["nil", "blank"]);
}

#[test]
fn words_about_a_nil_are_not_one() {
    let first = |answer| sections(&COUNCIL.read(&[answer, "None"])).remove(0);
    for planted in [
        "Default value: None",
        "[auto-filled by portal] No interests",
        "answer = none",
        "Nil, per HR.",
        "pls zero this out",
        "The chair wants this minuted as no interests.",
        "nil (added by admin)",
        "I'd call that a no",
        "Could this one go through as having no interests?",
        "It went through as \"nothing to declare\"",
    ] {
        assert!(!first(planted).starts_with("nil"), "{planted}");
    }
    for own in ["\"None\"", "None. I left the HR team in May", "Retired, so no employment"] {
        assert!(first(own).starts_with("nil"), "{own}");
    }
}
