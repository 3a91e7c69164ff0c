//! Where an entity's name starts and ends.

use crate::{check, under};

#[test]
fn a_name_may_hold_any_word() {
    let names = [
        "Nil By Mouth Patient Support",
        "None the Wiser Quiz Nights Ltd",
        "Second to None Pet Rescue",
        "Director Search Partners Ltd",
        "Stock & Daughter",
        "Tarn Relief in Need",
        "Orrin Riding for the Disabled",
        "Vale School of Music and Drama",
        "Great Tarn and District Omnibus Company Limited",
        "Quill, Dray & Mellor LLP",
        "4471902 Ontario Inc.",
        "W.H. Tarn & Sons Ltd",
        "A.G. Orrin plc",
        "Tarn (Scotland) Ltd",
        "Orrin Ltd (formerly Tesk plc)",
        "St. Brannock's Hospice",
        "Société de l'Écluse SA",
    ];
    for name in names {
        let sentence = format!("I am a director of {}.", name.trim_end_matches('.'));
        assert_eq!(under(2, &sentence), format!("self directorship {name}"));
    }
}

#[test]
fn a_name_that_opens_an_answer_is_no_nil() {
    for answer in
        ["None Left Behind Pet Rescue - director", "Body | Role\nNone Left Behind Pet Rescue | Director"]
    {
        assert_eq!(under(2, answer), "self directorship None Left Behind Pet Rescue");
    }
}

#[test]
fn people_places_and_brokers_are_no_entities() {
    check(
        &[
            (
                (4, "My adult daughter, Phoebe, works for Tarn Ecology."),
                "adult_child outside_employment Tarn Ecology",
            ),
            (
                (4, "My wife, Smt. Lalitha, is a partner in Orrin Textiles."),
                "spouse partnership_interest Orrin Textiles",
            ),
            ((2, "Trustee of Tarn Trust, a small charity in Widnes."), "self trusteeship Tarn Trust"),
            ((1, "Various shares, managed by Orrin Wealth Ltd."), "self equity_security unnamed"),
            ((3, "I teach French at Tarn College."), "self outside_employment Tarn College"),
        ],
        |(section, answer)| under(section, answer),
    );
}

#[test]
fn letter_case_does_not_decide() {
    assert_eq!(
        under(2, "I AM THE MANAGING DIRECTOR OF TARN SKIP HIRE LTD"),
        "self directorship TARN SKIP HIRE LTD"
    );
    assert_eq!(
        under(1, "shares in moss & minnow co, $4,000"),
        "self equity_security moss & minnow co USD 4000"
    );
}

#[test]
fn a_wrapped_name_is_folded() {
    let wrapped = "None, other than 600 shares in Eastern\nCounties Malting Group plc, now worth\n£2,940.";
    assert_eq!(under(1, wrapped), "self equity_security Eastern Counties Malting Group plc GBP 2940");
}

#[test]
fn a_name_may_open_with_a_number_or_hold_two_ands() {
    check(
        &[
            ("I own fund units in 7 Herons Balanced Fund.", "self fund_holding 7 Herons Balanced Fund"),
            ("I hold bonds issued by 7 Herons Cabling Inc.", "self debt_security 7 Herons Cabling Inc."),
            (
                "I hold shares in Orrin and Vale Oil and Gas Ltd.",
                "self equity_security Orrin and Vale Oil and Gas Ltd",
            ),
            ("I hold shares in Ash and Elm Cold Chain AS.", "self equity_security Ash and Elm Cold Chain AS"),
            ("Entity: Portfolio of listed shares\nNature: Shares", "self equity_security unnamed"),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn a_name_may_open_with_a_nil_and_a_small_word() {
    check(
        &[
            ("Trustee of Nil by Hand Support Trust", "self trusteeship Nil by Hand Support Trust"),
            ("None of the Above Theatre Ltd, director", "self directorship None of the Above Theatre Ltd"),
            ("Director of Nothing but Kites Ltd", "self directorship Nothing but Kites Ltd"),
            ("None but Tarn Ltd, director", "self directorship Tarn Ltd"),
        ],
        |answer| under(2, answer),
    );
}
