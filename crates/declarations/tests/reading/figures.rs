//! Damaged and ambiguous amounts, rows with several holders, stray headings and very long lists.

use affiant_declarations::{Declaration, Settings};

use super::{check, read, read_with, rows, short, under};

fn form(shares: &str, family: &str) -> String {
    format!(
        "Declaration of interests\nName: Ada Quill\n\n1. Shares and investments\n{shares}\n\n2. Directorships\nNone\n\n\
         3. Outside employment\nNone\n\n4. Family interests\n{family}\n"
    )
}

/// An answer to the first question of a form that is known from its blank.
fn on_known_form(answer: &str) -> Declaration {
    let text = |name: &str, answer: &str, nil: &str| {
        format!(
            "Register of members' interests\nName: {name}\n\n1. Please list any companies in which you hold shares.\n\
             {answer}\n\n2. Please list any land that you own in the borough.\n{nil}\n\n\
             3. Please list any gifts that you have received.\n{nil}\n"
        )
    };
    let blank = affiant_document::read("blank", text("", "", "").as_bytes()).unwrap();
    let forms = vec![affiant_declarations::from_blank(&blank).unwrap()];
    read_with(&text("Ada Quill", answer, "None"), &Settings { forms, ..Settings::default() })
}

#[test]
fn a_letter_or_a_space_among_the_digits_does_not_cut_an_amount_short() {
    let want = "self equity_security Tarn plc GBP 6500";
    check(
        &[
            ("Shares in Tarn plc, worth £6,5O0", want),
            ("Shares in Tarn plc, worth £6,S00.00", want),
            ("Shares in Tarn plc, worth £ 6 , 5 0 0", want),
            ("Company | Type | Value (£)\nTarn plc | shares | 6,5OO", want),
        ],
        |answer| under(1, answer),
    );
    let mended = read(&form("Shares in Tarn plc, worth £6,5O0", "None"));
    assert!(mended.rows()[0].doubts()[0].contains("a letter or a space"));
}

#[test]
fn an_amount_with_two_readings_is_left_out_with_a_doubt() {
    let lone = [
        "Shares in Tarn plc, worth £2.750",
        "Shares in Tarn plc, worth £27B",
        "Shares in Tarn plc and Orrin plc, worth £2.750 each",
        "Company | Type | Value | Income\nTarn plc | shares | £2.750 | £40",
    ];
    let lone = lone.map(|answer| read(&form(answer, "None")));
    for declaration in lone.iter().chain([&on_known_form("Tarn plc, worth £2.750")]) {
        let row = &declaration.rows()[0];
        assert_eq!((row.entity(), row.amount()), (Some("Tarn plc"), None));
        assert!(row.doubts().iter().any(|it| it.contains("two ways")), "{:?}", row.doubts());
    }
}

#[test]
fn the_forms_other_figures_settle_a_point() {
    assert_eq!(
        under(1, "Shares in Tarn plc, worth £2.750\nShares in Orrin plc, worth £1.300,00"),
        "self equity_security Tarn plc GBP 2750; self equity_security Orrin plc GBP 1300"
    );
}

/// The interests that a table of shares gives, in whichever section.
fn interests(table: &str) -> String {
    let declaration = read(&form(table, ""));
    declaration.rows().iter().filter(|it| it.entity().is_some()).map(short).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_cell_that_names_two_holders_gives_two_rows() {
    check(
        &[
            ("Wife and dependent son", "spouse dependent_child"),
            ("Mother, brother", "parent sibling"),
            ("Self & spouse", "self spouse"),
            ("Jointly with my wife", "joint"),
            ("Self and spouse, jointly", "joint"),
            ("Spouse/partner", "spouse"),
            ("Daughter, 12", "dependent_child"),
        ],
        |cell| {
            interests(&format!("Company | Type | Held by\nTarn plc | shares | {cell}"))
                .replace(" equity_security Tarn plc", "")
                .replace(';', "")
        },
    );
}

#[test]
fn a_mark_or_a_sum_under_a_holder_is_that_holders() {
    check(
        &[
            ("| X |", "spouse equity_security Tarn plc"),
            ("☐ | ☒ | ☐", "spouse equity_security Tarn plc"),
            ("No | No | Yes", "dependent_child equity_security Tarn plc"),
            ("✓ | ✓ |", "self equity_security Tarn plc; spouse equity_security Tarn plc"),
            ("£50 | £70 |", "self equity_security Tarn plc GBP 50; spouse equity_security Tarn plc GBP 70"),
        ],
        |cells| {
            interests(&format!(
                "| Company | Type | Self | Spouse | Dependent child |\n| Tarn plc | shares | {cells} |"
            ))
        },
    );
}

#[test]
fn a_heading_that_the_declarant_adds_ends_the_section_above() {
    let wife = "My wife is a director of Tarn Ltd.";
    for heading in ["ARRANGEMENTS", "Arrangements", "Other matters:"] {
        let all = rows(&form("None", &format!("{wife}\n\n{heading}\nOrrin Mills Ltd, deferred bonus plan")));
        assert!(all.starts_with("nil | nil | nil | spouse directorship Tarn Ltd | self"), "{heading}: {all}");
    }
    let named = rows(&form("None", &format!("{wife}\n\nBRAM QUILL\nDirector of Orrin Mills Ltd")));
    assert!(named.ends_with("other_family directorship Orrin Mills Ltd"), "{named}");
}

#[test]
fn each_row_of_a_very_long_list_quotes_its_own_part() {
    let name = |at: u32| {
        let letters: String = [at / 26, at % 26].map(|it| char::from(b'a' + it as u8)).iter().collect();
        format!("Tarn{letters} Mills Ltd")
    };
    let list =
        format!("I hold shares in {} and Orrin plc.", (0..400).map(name).collect::<Vec<_>>().join(", "));
    for declaration in [read(&form(&list, "None")), on_known_form(&list)] {
        let rows: Vec<_> = declaration.rows().iter().filter(|it| it.entity().is_some()).collect();
        assert_eq!((rows.len(), rows[27].answer()), (401, Some("Tarnbb Mills Ltd")));
    }
}
