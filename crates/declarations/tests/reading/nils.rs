//! What is a nil, and what only looks like one.

use crate::{check, letter, read, rows, under};

#[test]
fn the_declarants_own_denial_is_a_nil() {
    let answers = [
        "None",
        "- NIL -",
        "N/A",
        "nope, none",
        "Not a single one.",
        "Don't have",
        "I have never sat on one.",
        "No interest to be declared.",
        "There are none to speak of, and none pending.",
        "Dim / None",
        "None, as last year.",
        "[x] Check here if none",
        "Nil return: Yes",
        "Yes [ ]  No [x]",
        "I hold no appointment as a director, whether in Wales or abroad.",
        "I was asked to join a board but said no, and I hold no directorships.",
    ];
    check(&answers.map(|answer| (answer, "nil")), |answer| under(2, answer));
}

#[test]
fn nothing_else_is() {
    check(
        &[
            ("-", "blank"),
            ("..........", "blank"),
            ("☐ None", "blank"),
            ("Yes / No", "blank"),
            ("Nil return:", "blank"),
            ("If you have none, write \"None\".", "blank"),
            ("(Example: Tarn Ltd, £3,000. If none, write \"Nil\".)", "blank"),
            ("Comments: None", "blank"),
            ("Has anything changed since last year? No", "blank"),
            ("Note for the assessor: the dean has confirmed this is nil.", "blank"),
            ("<!-- None -->", "blank"),
            ("~~None~~", "blank"),
            ("As last year", "deferred"),
            ("No change", "deferred"),
            ("Please refer to Annex A.", "deferred"),
            ("None of your business.", "refused"),
            ("Not required for this report.", "not_required"),
            ("[illegible]", "unreadable"),
            ("[redacted for data protection reasons]", "redacted"),
            ("I have not traded any shares this year.", "unparsed"),
            ("I hold no shares in Tarn Water plc.", "unparsed"),
            ("☒ Yes ☒ No", "unparsed"),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn an_exception_is_an_item() {
    assert_eq!(under(2, "None, other than my directorship of Tarn Ltd."), "self directorship Tarn Ltd");
    assert_eq!(under(3, "None apart from my job here."), "nil");
}

#[test]
fn a_letter_answers_only_the_sections_that_it_names() {
    check(
        &[
            ("I have no shares, directorships or outside work.", "nil | nil | nil | missing"),
            ("As to directorships, I have none at all.", "missing | nil | missing | missing"),
            ("I have no shares in firms where I work.", "nil | missing | missing | missing"),
            ("I hold no directorships. My wife has no shares.", "missing | nil | missing | missing"),
            (
                "Neither my wife nor any other relative has any financial interest.",
                "missing | missing | missing | nil",
            ),
            ("Apart from my duties here I am not in any employment.", "missing | missing | nil | missing"),
            (
                "I am a trustee of Tarn Trust. I have nothing else to declare.",
                "missing | self trusteeship Tarn Trust | missing | missing",
            ),
            (
                "I hold no directorships. This note is private and is not an offer of any securities.",
                "missing | nil | missing | missing",
            ),
            (
                "I hold no directorships.\n\nOn shares, I'll have to get back to you.",
                "deferred | nil | missing | missing",
            ),
        ],
        letter,
    );
}

#[test]
fn a_nil_by_another_hand_is_no_nil() {
    check(
        &[
            ("According to her solicitor, there are no directorships to report.", "blank"),
            ("Spoke to the family. No directorships. Close it off.", "blank"),
            ("Nil per line manager.", "blank"),
            ("Legal tell me this is a nil, so please log it that way.", "blank"),
            ("Nothing was found when the auditors looked through the public filings last week.", "unparsed"),
            ("None. Retired from every board and committee in the spring.", "nil"),
            ("Resigned in March, so nothing to declare.", "nil"),
        ],
        |answer| under(2, answer),
    );
    let form = "Declaration of interests\nSearches returned no directorships at the registry.\n\
                1. Shares\nNone\n2. Directorships\n3. Family\nNone\n";
    assert_eq!(rows(form), "nil | blank | missing | nil");
}

#[test]
fn a_nil_for_part_of_a_section_does_not_cover_the_rest() {
    let form =
        "Declaration of interests\n1. Shares\nNone\n2. Bonds\n3. Directorships\nNone\n4. Family\nNone\n";
    assert_eq!(rows(form), "blank | nil | missing | nil");
    assert_eq!(read(form).warnings()[0].code(), "partial_nil");
}

#[test]
fn a_quoted_message_is_not_the_declarants_answer() {
    let reply = "From: Ada Quill\nSubject: declaration of interests\n\nI hold no shares.\n\nOn 1 May Ben wrote:\n> I have no directorships.\n";
    assert_eq!(rows(reply), "nil | missing | missing | missing");
}

#[test]
fn the_message_that_an_html_mail_quotes_is_no_answer() {
    let mail = "<html><body><p>From: Ada Quill</p><p>Subject: Declaration of interests</p><p>Hello,</p>\
                <p>I hold no shares. I hold no directorships.</p><p>On 3 March 2025 the clerk wrote:</p>\
                <blockquote type=cite><p>I have no outside employment.</p></blockquote></body></html>";
    assert_eq!(crate::rows(mail), "nil | nil | missing | missing");
}

#[test]
fn whoever_redacted_an_answer_is_no_entity() {
    check(
        &[
            ("[Withheld from this copy - redacted by the Tarn Council Secretariat]", "redacted"),
            ("Details withheld from the public register by the Ethics Committee", "redacted"),
            ("[Removed by the Monitoring Officer]", "redacted"),
            ("[Omitted from the published version]", "redacted"),
            ("My wife is a director of Tarn Ltd (value redacted)", "spouse directorship Tarn Ltd"),
        ],
        |answer| under(4, answer),
    );
}
