//! Unknown forms, read by their own headings.

use crate::{numbered_rows, read};

const TITLE: &str = "Tarn Harbour Board: register of members' interests\nName: Ada Quill\n\n";

fn rows(body: &str) -> Vec<String> {
    numbered_rows("printed", &format!("{TITLE}{body}"))
}

#[test]
fn an_unknown_form_needs_no_flag() {
    let body = "1. Land\nNone\n\n2. Gifts\nOrlop Marine Ltd\n\n3. Sponsorship\n\n4. Overseas visits\nNil\n";
    let declaration = read(&format!("{TITLE}{body}"));
    let sections: Vec<&str> = declaration.rows().iter().map(|row| row.section()).collect();
    assert_eq!(declaration.profile(), "printed");
    assert_eq!(sections, ["land", "gifts", "sponsorship", "overseas_visits"]);
}

#[test]
fn a_none_box_counts_only_when_ticked() {
    let body = "I. POSITIONS\n☒ NONE\n\nII. AGREEMENTS\n☐ NONE\n\nIII. GIFTS\n☐ NONE\nOrlop Marine Ltd\n";
    assert_eq!(rows(body), ["i nil", "ii blank", "iii self Orlop Marine Ltd"]);
}

#[test]
fn sub_parts_are_the_sections() {
    let body = "1. Land\nNone\n\n2. Gifts\n(a) From this country\nNone\n(b) From abroad\n\n3. Shares\nNil\n";
    assert_eq!(rows(body), ["1 nil", "2a nil", "2b blank", "3 nil"]);
}

#[test]
fn a_lettered_run_may_open_with_numbered_parts() {
    let body = "SCHEDULE A-1 Investments\nNone\n\nSCHEDULE A-2 Trusts\n\nSCHEDULE B Land\nNone\n\n\
                SCHEDULE C Gifts\nNone\n\nSCHEDULE D Travel\n\n";
    assert_eq!(rows(body), ["a1 nil", "a2 blank", "b nil", "c nil", "d blank"]);
}

#[test]
fn instructions_and_examples_are_no_answers() {
    let body = "1. Gifts\nExclude:\n(a) gifts from a relative;\n(b) gifts worth less than £50.\n..........\n\n\
                2. Paid positions\nAs a lobbyist, consultant or adviser.\nNone..........\n\n\
                3. Shares\nExample: 200 shares in Acme Widgets plc\n\n";
    assert_eq!(rows(body), ["1 blank", "2 nil", "3 blank"]);
}

#[test]
fn a_table_may_ask_each_section_for_each_holder() {
    let body = "| Interest | Member | Spouse |\n|---|---|---|\n| 1. Contracts | Orlop Marine Ltd | None |\n\
                | 2. Sponsorship | None | |\n| 3. Land | | None |\n";
    assert_eq!(
        rows(body),
        [
            "1 self Orlop Marine Ltd",
            "1 nil spouse",
            "2 nil self",
            "2 spouse blank",
            "3 self blank",
            "3 nil spouse"
        ]
    );
}

#[test]
fn particulars_may_head_a_sections_answer() {
    let form = "# Declaration of interests\nName: Ada Quill\n\n## 1. Shares\nNone\n\n## 2. Directorships\nNone\n\n\
                ## 3. Employment\n\n### Particulars\n\n";
    let last = |answer: &str| numbered_rows("printed", &format!("{form}{answer}\n")).pop().unwrap();
    assert_eq!(last("Orlop Marine Ltd"), "3 self Orlop Marine Ltd");
    assert_eq!(last("None"), "3 nil");
    assert_eq!(last(""), "3 blank");
    assert!(crate::rows(&format!("{form}Orlop Marine Ltd\n")).contains("Orlop Marine Ltd"));
}
