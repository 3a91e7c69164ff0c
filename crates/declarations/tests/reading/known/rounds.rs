//! Forms that are learned from the returns on them.

use affiant_declarations::{KnownForm, KnownFrom, Settings};
use affiant_document::Document;

use super::{COUNCIL, Form, headings, page, read, sections};

const NAMES: [&str; 9] = [
    "Ada Quill",
    "Ben Fell",
    "Cora Vale",
    "Dev Orrin",
    "Eli Marsh",
    "Fay Tarn",
    "Gus Reed",
    "Hana Pike",
    "Ivo Lund",
];

fn learn(documents: &[Document]) -> Vec<KnownForm> {
    affiant_declarations::learn(&documents.iter().collect::<Vec<_>>())
}

fn read_all(documents: &[Document]) -> Vec<Vec<String>> {
    let settings = Settings { forms: learn(documents), ..Settings::default() };
    documents.iter().map(|it| sections(&read(it, &settings))).collect()
}

fn council_round() -> Vec<Document> {
    vec![
        COUNCIL.filled(NAMES[0], &["None", "None", "4 Mill Lane", "None", "", "x"]),
        COUNCIL.filled(NAMES[1], &["None", "Orrin Freight Ltd", "9 Kiln Row", "None", "", "x"]),
        COUNCIL.filled(NAMES[2], &["None", "None", "", "None"]),
    ]
}

#[test]
fn three_returns_read_as_they_do_against_the_blank_though_all_say_none() {
    let (round, blank) = (council_round(), COUNCIL.settings());
    let against_blank: Vec<_> = round.iter().map(|it| sections(&read(it, &blank))).collect();
    assert_eq!(read_all(&round), against_blank);
    assert_eq!(against_blank[2], ["nil self; nil spouse", "self blank; nil spouse", "blank"]);
}

#[test]
fn the_order_of_the_returns_does_not_matter() {
    let mut round = council_round();
    let first = learn(&round)[0].toml_named("council");
    for _ in 0..2 {
        round.rotate_left(1);
        assert_eq!(learn(&round)[0].toml_named("council"), first);
    }
}

#[test]
fn two_returns_or_one_persons_three_show_no_form() {
    assert!(learn(&council_round()[..2]).is_empty());
    let years = ["4 Mill Lane", "9 Kiln Row", "None"]
        .map(|land| COUNCIL.filled(NAMES[0], &["Vale Hospice", "", land]));
    assert!(learn(&years).is_empty());
}

#[test]
fn a_question_that_a_later_edition_adds_is_a_section_of_its_own() {
    let later = format!(
        "{}<h2>4. Directorships</h2><table><tr><td>Details</td><td>{{}}</td></tr></table>",
        COUNCIL.0
    );
    let filled =
        Form(&later).filled(NAMES[3], &["None", "None", "None", "None", "", "x", "", "Tarn Water plc"]);
    let read = read(&filled, &Settings { forms: learn(&council_round()), ..Settings::default() });
    assert_eq!(sections(&read)[2..], ["nil", "self directorship Tarn Water plc"]);
}

#[test]
fn editions_are_told_apart_where_none_has_a_majority() {
    let editions = [
        ["Directorships", "Shareholdings", "Gifts"],
        ["Land", "Contracts", "Sponsorship"],
        ["Employment", "Trusteeships", "Hospitality"],
    ];
    let filled = |(at, name): (usize, &str)| {
        let question = |(heading, number): (&&str, usize)| {
            format!("<h2>{number}. {heading}</h2><table><tr><td>Details</td><td>{{}}</td></tr></table>")
        };
        Form(&editions[at % 3].iter().zip(1..).map(question).collect::<String>()).filled(name, &["None"])
    };
    let round: Vec<Document> = NAMES.into_iter().enumerate().map(filled).collect();
    let settings = Settings { forms: learn(&round), ..Settings::default() };
    for (document, edition) in round.iter().zip(editions.iter().cycle()) {
        let read = read(document, &settings);
        assert_eq!((&headings(&read)[..], read.form().known_from()), (&edition[..], KnownFrom::Round));
    }
}

#[test]
fn a_yes_and_no_are_printed_though_most_returns_strike_one() {
    let form = Form(
        "<h2>1. Directorships</h2><p>Anything to register? {} (delete as appropriate)</p>
         <h2>2. Gifts</h2><p>Anything to register? {} (delete as appropriate)</p>",
    );
    let (struck, whole) = ("<s>YES</s> / NO", "YES / NO");
    let answers = [[struck, struck], [struck, whole], [struck, struck], [struck, struck]];
    let round: Vec<Document> = NAMES.iter().zip(answers).map(|(name, it)| form.filled(name, &it)).collect();
    assert_eq!(read_all(&round)[..2], [["nil", "nil"], ["nil", "blank"]]);
}

#[test]
fn several_peoples_returns_in_one_file_are_read_apart() {
    let returns = [(NAMES[0], "Vale Hospice"), (NAMES[1], "Orrin Freight Ltd"), (NAMES[2], "None")];
    let all = page(&returns.map(|(name, work)| COUNCIL.html(name, &[work])).concat());
    let read = affiant_declarations::read(&all, "", &Settings::default()).unwrap();
    let found: Vec<_> =
        read.iter().map(|it| (it.declarant().unwrap(), it.rows()[0].entity().unwrap_or("None"))).collect();
    assert_eq!(found, returns);
}

#[test]
fn a_typed_no_is_an_answer_where_one_return_left_a_printed_pair_standing() {
    let form = Form(
        "<table><tr><td>1</td><td>Do you hold shares in any of our suppliers?</td><td>{}</td></tr>
         <tr><td>2</td><td>Do you have any other employment or directorship?</td><td>{}</td></tr>
         <tr><td>3</td><td>Have you accepted a gift from a contractor?</td><td>{}</td></tr></table>",
    );
    let answers =
        [["YES / NO", "NO", "NO"], ["NO", "NO", "NO"], ["YES / NO", "NO", "NO"], ["NO", "NO", "NO"]];
    let round: Vec<Document> = answers.iter().zip(NAMES).map(|(it, name)| form.filled(name, it)).collect();
    assert_eq!(read_all(&round)[1], ["nil", "nil", "nil"]);
}

#[test]
fn an_interest_that_everyone_has_is_no_print_even_near_the_top() {
    let form = |name: &str| {
        let text = format!(
            "Declaration of interests\nName: {name}\n\n1. Shares\nShares in Tarn Water plc\n\n2. Land\nNone\n\n3. Gifts\n"
        );
        affiant_document::plain(text)
    };
    let returns = ["Ada Quill", "Ben Vale", "Cora Fell"].map(form);
    let forms = affiant_declarations::learn(&returns.each_ref());
    let got = read(&returns[0], &Settings { forms, ..Settings::default() });
    assert_eq!(sections(&got), ["self equity_security Tarn Water plc", "nil", "blank"]);
}
