//! Headings, tables and boxes.

use crate::{check, read, rows, under};

#[test]
fn unfamiliar_headings_are_told_by_their_words_or_their_place() {
    let plain = "Declaration of interests\n\nWhat I own\nNone\n\nBoards I sit on\nTrustee, Tarn Trust\n\n\
                 Occupational income other than from the Board\n\nThose close to you\nNone\n";
    assert_eq!(rows(plain), "nil | self trusteeship Tarn Trust | blank | nil");

    let guessed = read("Declaration of interests\n1. Shares\nNone\n2. Hats worn\nNone\n3. Jobs\n4. Family\n");
    assert_eq!(guessed.rows()[1].section(), "directorships");
    assert!(guessed.rows()[1].doubts()[0].contains("Hats worn"));
}

#[test]
fn a_further_section_keeps_its_own_rows() {
    let form = read("Declaration of interests\n1. Shares\nNone\n2. Directorships\n3. Jobs\n4. Gifts\nNone\n");
    let last: Vec<_> = form.rows()[3..].iter().map(|row| (row.section(), row.reason())).collect();
    assert_eq!(last, [("family_interests", Some("missing")), ("gifts", None)]);
}

#[test]
fn a_grid_of_boxes_is_read_by_its_column_headings() {
    let form = "Declaration of interests\n\n                              YES    NO\n\
                1  I hold shares or bonds     [ ]    [X]\n\
                2  I am a director            [X]    [ ]\n\
                3  I have another job         [ ]    [ ]\n\
                4  A relative has any of it   [ ]    [X]\n";
    assert_eq!(rows(form), "nil | self unnamed | blank | nil");
}

#[test]
fn example_and_total_rows_are_no_interests() {
    let table =
        "Company | Type | Value\ne.g. Orrin Ltd | shares | £1\nTarn plc | bonds | £500\nTotal | | £500";
    assert_eq!(under(1, table), "self debt_security Tarn plc GBP 500");
}

#[test]
fn cells_wrap_in_fixed_width_tables() {
    let table = "Issuer                  Security       Value\n----------------------  -------------  ------\n\
                 Narrows Point Turbine   Common stock   $500\nManufacturing Company\nTarn Gas Corp           Debentures     $900";
    assert_eq!(
        under(1, table),
        "self equity_security Narrows Point Turbine Manufacturing Company USD 500; self debt_security Tarn Gas Corp USD 900"
    );
}

#[test]
fn a_heading_may_say_what_a_bare_figure_means() {
    assert_eq!(
        under(1, "Company | Type | Value (€)\nTarn SA | shares | 1.250,00"),
        "self equity_security Tarn SA EUR 1250"
    );
    assert_eq!(
        under(1, "Company | Type | Min value | Max value\nTarn Inc | shares | $1,001 | $15,000"),
        "self equity_security Tarn Inc USD 1001..15000"
    );
    assert_eq!(
        under(1, "Shares in Tarn Ltd, $500\n\nAll amounts must be given in Australian dollars."),
        "self equity_security Tarn Ltd AUD 500"
    );
}

#[test]
fn a_band_needs_the_forms_own_legend() {
    let table = "Company | Type | Size\nTarn plc | shares | X\n";
    assert_eq!(
        under(1, &format!("{table}\nKey: W = £1 to £5,000; X = over £5,000")),
        "self equity_security Tarn plc GBP 5000.."
    );
    let bare =
        read("Declaration of interests\n1. Shares\nShares in Tarn plc, band B\n2. Directorships\n3. Jobs\n");
    assert_eq!((bare.rows()[0].amount(), bare.warnings()[0].code()), (None, "unknown_band"));
}

#[test]
fn in_a_chat_only_the_declarant_answers() {
    let chat = "Declaration of interests\n[10:03] Ada Quill: here goes\n[10:04] Ada Quill: no shares\n\
                [10:05] Ben Orrin: no directorships, I assume\n[10:06] Ada Quill: my dad is a director of Tarn Inc\n";
    assert_eq!(rows(chat), "nil | missing | missing | parent directorship Tarn Inc");
    assert_eq!(
        rows(&chat.replace(", I assume", "?")),
        "nil | family_only | missing | parent directorship Tarn Inc"
    );
}

#[test]
fn a_wrapped_line_keeps_its_range_and_its_former_name() {
    check(
        &[
            (
                "I hold ordinary shares in Tarn Water plc, which are valued at $25,000\n- $50,000.",
                "self equity_security Tarn Water plc USD 25000..50000",
            ),
            (
                "I hold bonds issued by Orrin Hill Securities Inc.\n(formerly Tesk Mills Ltd).",
                "self debt_security Orrin Hill Securities Inc. (formerly Tesk Mills Ltd)",
            ),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn a_post_beside_the_declarants_name_is_no_heading() {
    let form = "DECLARATION OF INTERESTS\nREF D-17 | DECLARANT Ada Quill | ROLE Company Secretary\n\n\
                [1] SECURITIES\nNone\n[3] OUTSIDE ENGAGEMENTS\nNone\n[4] FAMILY INTERESTS\nNone\n";
    assert_eq!(rows(form), "nil | missing | nil | nil");
    assert_eq!(crate::read(form).role(), Some("Company Secretary"));
}

#[test]
fn two_introductions_give_way_to_one_item() {
    let answer = "I have two holdings of shares.\n\nI hold some more shares.\n\nShares in Tarn Ltd";
    assert!(under(1, answer).ends_with("self equity_security Tarn Ltd"), "{}", under(1, answer));
}

#[test]
fn your_answer_after_a_printed_instruction_is_read() {
    let form = |(count, label): (&str, &str)| {
        let asked = [
            ("shares or bonds that you hold", "Bonds issued by Tarn plc, £800. Shares in Orrin plc."),
            ("directorships", ""),
            ("second job or consultancy", "n/a"),
            ("such interests held by your family", "None"),
        ];
        let questions = asked.iter().zip(1..).map(|((subject, answer), number)| {
            format!("Question {number}{count}\nPlease list any {subject}.\n{label} {answer}\n\n")
        });
        rows(&format!("Declaration of interests\nName: Ada Quill\n\n{}", questions.collect::<String>()))
    };
    let items = "self debt_security Tarn plc GBP 800; self equity_security Orrin plc";
    let want = format!("{items} | blank | nil | nil");
    check(&[((" of 4", "Your answer:"), &want), (("/4", "Your response -"), &want)], form);
    check(
        &[
            (
                "Please list all shares. Your answer: Bonds issued by Tarn plc, £800. Shares in Orrin plc.",
                items,
            ),
            ("Your shares: Tarn plc", "self equity_security Tarn plc"),
            ("Your answer: (write None if you have none)", "blank"),
        ],
        |answer| under(1, answer),
    );
}

#[test]
fn an_arrow_parts_a_label_from_its_value() {
    let arrows = ["=>", "->", "-->", "==>", ">>", "→", "⇒", "➡\u{fe0f}", "::", ":=", ":-"];
    check(&arrows.map(|arrow| (arrow, "self debt_security Tarn plc GBP 500")), |arrow| {
        under(
            1,
            &format!(
                "Company name    {arrow} Tarn plc\nType            {arrow} Bonds\nValue           {arrow} £500"
            ),
        )
    });
    assert_eq!(under(1, "Company: Tarn plc\nValue: > £500"), "self equity_security Tarn plc GBP 500..");
}

#[test]
fn a_definition_list_is_a_block_of_labelled_values() {
    let page = "<html><h1>Declaration of interests</h1><p>Name: Ada Quill</p>\
        <h2>Shares</h2><dl><dt>Company</dt><dd><p>Tarn plc</p></dd><dt>Held by</dt><dd>Self</dd>\
        <dt>Value</dt><dd>£500</dd><dt>Company</dt><dd>Orrin</dd><dt>Value</dt><dd>£600</dd></dl>\
        <h2>Directorships</h2><dl><dt>Organisation</dt><dd>Nil by Hand Trust</dd><dt>Role</dt><dd>Trustee</dd></dl>\
        <h2>Outside employment</h2><dl><dt>Employer</dt><dd></dd><dt>Role</dt><dd></dd></dl>\
        <h2>Family interests</h2><dl><dt>Organisation</dt><dd>None</dd></dl>\
        <dl><dt>Signed</dt><dd>Ada Quill</dd><dt>Date</dt><dd>1 May 2025</dd></dl></html>";
    assert_eq!(
        rows(page),
        "self equity_security Tarn plc GBP 500; self equity_security Orrin GBP 600 | \
         self trusteeship Nil by Hand Trust | blank | nil"
    );
}

#[test]
fn a_legend_may_use_commas_or_words() {
    let band = "self equity_security Tarn plc GBP 501..900";
    check(
        &[
            ("Value bands: A, £1 to £500; B, £501 to £900; C, over £900.", band),
            ("Value bands: £1 to £500, A; £501 to £900, B", band),
            ("Key: A is from £1 to £500 and B is from £501 to £900", band),
            ("A, £1 to £500\nB, £501 to £900", band),
        ],
        |legend| under(1, &format!("Shares in Tarn plc, band B\n\n{legend}")),
    );
    assert_eq!(under(1, "Shares in Tarn plc, B, £501 to £900"), band);
}

#[test]
fn a_question_after_a_topic_is_one_heading() {
    let form = "Declaration of interests\nName: Ada Quill\n\nOwnership: Do you hold stock? No\n\n\
                Leadership: Are you a director of any company?\n\n\
                Compensation: Are you paid as a consultant?\nYes, Tarn Ltd\n\nFamily: Is a relative a director?\nNo\n";
    assert_eq!(rows(form), "nil | blank | self consultancy Tarn Ltd | nil");
}

#[test]
fn a_footer_is_no_answer() {
    for footer in [
        "Questions? Call the Compliance Office at extension 12.",
        "For help, email the Ethics Officer at ethics@example.org",
        "Queries to the Monitoring Officer, Tarn Borough Council.",
        "Copyright 2025 Tarn Systems Ltd. All rights reserved.",
        "This is a computer-generated document. No signature is required.",
    ] {
        check(&[("None", "nil"), ("", "blank")], |answer| under(4, &format!("{answer}\n\n{footer}")));
    }
    for answer in ["Powered by Paws Ltd", "Powered by Paws Trust, trustee"] {
        assert!(under(2, answer).contains("Paws"), "{answer}");
    }
}
