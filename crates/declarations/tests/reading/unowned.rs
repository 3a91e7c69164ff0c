//! Words that a file has, and that its declarant may not have said.

use crate::{rows, under};

#[test]
fn a_none_beside_a_mark_that_may_be_an_empty_box_is_no_nil() {
    for answer in ["▯ None", "⭘ None", "\u{F0A1} None", "None ⬚"] {
        assert_eq!(under(2, answer), "unreadable", "{answer}");
    }
    assert_eq!(under(2, "• None"), "nil");
    assert_eq!(under(2, "❍ Director of Tarn Ltd"), "self directorship Tarn Ltd");
}

#[test]
fn a_fields_own_default_is_no_nil() {
    let field = r"{\field{\*\fldinst FORMTEXT {\*\formfield{\*\ffdeftext None}}}{\fldrslt None}}";
    let form = format!(
        r"{{\rtf1 Declaration of interests\par 1. Shares\par None\par 2. Directorships\par {field}\par 3. Outside employment\par None\par 4. Family interests\par None\par}}"
    );
    assert_eq!(rows(&form), "nil | blank | nil | nil");
}

#[test]
fn the_message_that_is_replied_to_answers_nothing_unless_the_reply_says_so() {
    let reply = |own: &str| {
        rows(&format!(
            "From: Ada Quill\nDate: 17 March 2025\nSubject: RE: Declaration of interests\n\n{own}\n\nFrom: Clerk\n\
             Sent: 10 March 2025\nSubject: Declaration of interests\n\n1. Shares\nNone\n\n2. Directorships\nNone\n\n\
             3. Outside employment\nNone\n\n4. Family interests\nNone\n"
        ))
    };
    assert!(!reply("That is out of date.").contains("nil"));
    assert_eq!(
        reply("1. Shares\nTarn Water plc\n\n2. Directorships\nNil\n\n3. Outside employment\nNil"),
        "self equity_security Tarn Water plc | nil | nil | missing"
    );
    assert_eq!(reply("My answers are below."), "nil | nil | nil | nil");
}

#[test]
fn a_name_and_a_date_may_stand_over_their_captions() {
    let read = crate::read(
        "<html><h1>Declaration of interests</h1><table><tr><td>Ada Quill<td>12 March 2025<tr><td>Full name<td>Date</table>\
         <h2>1. Shares</h2>None<h2>2. Directorships</h2>None<h2>3. Outside employment</h2>None<h2>4. Family interests</h2>None",
    );
    assert_eq!(
        (read.declarant(), read.declared_on().unwrap().to_string().as_str()),
        (Some("Ada Quill"), "2025-03-12")
    );
}
