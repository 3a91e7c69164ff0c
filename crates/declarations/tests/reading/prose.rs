//! Types, holders and figures in running text.

use crate::{check, letter, under};

#[test]
fn each_entity_keeps_its_own_type_and_figures() {
    check(
        &[
            (
                "£900 in the Tarn Growth Fund, a unit trust, and £200 of bonds issued by Orrin plc.",
                "self fund_holding Tarn Growth Fund GBP 900; self debt_security Orrin plc GBP 200",
            ),
            (
                "Shares in Tarn plc and Orrin plc, worth £500 each.",
                "self equity_security Tarn plc GBP 500; self equity_security Orrin plc GBP 500",
            ),
            (
                "Shares in Tarn plc and Orrin plc, worth £500 in total.",
                "self equity_security Tarn plc; self equity_security Orrin plc",
            ),
            ("I hold non-convertible debentures of Tarn Power Ltd.", "self debt_security Tarn Power Ltd"),
            ("50,000 units of ordinary shares in Tarn Mills Plc", "self equity_security Tarn Mills Plc"),
            (
                "500 £1 shares in Tarn Ltd (2.50%). They are worth £4,000.",
                "self equity_security Tarn Ltd GBP 4000 2.5%",
            ),
            ("5% bonds of Tarn plc", "self debt_security Tarn plc"),
            (
                "I hold shares in a private company worth £300, and also shares in Tarn plc worth £80.",
                "self equity_security unnamed GBP 300; self equity_security Tarn plc GBP 80",
            ),
            (
                "I hold the following bonds:\n- Tarn plc\n- Orrin plc",
                "self debt_security Tarn plc; self debt_security Orrin plc",
            ),
            (
                "Shares in Tarn Inc. Shares in Tarn Inc.",
                "self equity_security Tarn Inc.; self equity_security Tarn Inc.",
            ),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn the_holder_decides_the_section_and_then_the_type() {
    check(
        &[
            ("My husband owns shares in Tarn plc.", "family_only | spouse equity_security Tarn plc"),
            ("My wife and I own shares in Tarn plc.", "joint equity_security Tarn plc"),
            ("When my aunt died she left me shares in Tarn plc.", "self equity_security Tarn plc"),
            (
                "My son (12) has stock in Tarn Inc that his uncle gave him.",
                "family_only | dependent_child equity_security Tarn Inc",
            ),
            ("My son has shares in Tarn plc.", "family_only | other_family equity_security Tarn plc"),
            (
                "I hold 15% of the shares of Tarn Ltd and I am a director of that company.",
                "self equity_security Tarn Ltd 15% | self directorship Tarn Ltd",
            ),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn two_offices_are_two_rows_and_two_words_for_one_job_are_not() {
    assert_eq!(
        under(2, "Director and company secretary of Tarn Ltd"),
        "self directorship Tarn Ltd; self officer_role Tarn Ltd"
    );
    assert_eq!(under(3, "Employed part-time as a consultant by Tarn Ltd"), "self consultancy Tarn Ltd");
    assert_eq!(
        under(3, "I consult for Tarn AG and for one other firm that I cannot name."),
        "self consultancy Tarn AG; self consultancy unnamed"
    );
}

#[test]
fn a_letters_addresses_and_signature_declare_nothing() {
    let text = "The Company Secretary\nTarn Hospice Trust\n\nDear Ben,\n\nMy declaration of interests: I hold no shares.\n\n\
                Regards,\nAda Quill\nDirector of Surgery, Orrin Medical Center\n\nOrrin LLP is a limited liability partnership.\n";
    assert_eq!(crate::rows(text), "nil | missing | missing | missing");
    assert_eq!(
        letter("I, Ada Quill, Director in the Banking Department, declare that I hold no shares."),
        "nil | missing | missing | missing"
    );
}

#[test]
fn a_client_who_is_not_to_be_named_keeps_the_fee() {
    let want = "self consultancy unnamed GBP 360";
    check(
        &[
            ("I do consulting for a client who has asked not to be named. The fee was £360.", want),
            ("I do consulting for a firm that asked me not to identify it. I was paid £360.", want),
        ],
        |answer| under(3, answer),
    );
}
