//! Flags, profiles, and calls that are wrong.

use serde_json::Value;

use crate::common::{FORM, Folder, rows};

#[test]
fn a_wrong_call_exits_with_2_and_names_the_mistake() {
    let folder = Folder::new().with("a.txt", FORM);
    for (arguments, named) in [
        ("", "Usage"),
        ("extract", "PATH"),
        ("extract a.txt --format xml", "jsonl"),
        ("extract a.txt --jobs 0", "--jobs"),
        ("extract a.txt --date-order soon", "dmy"),
        ("extract a.txt --dollar dollars", "--dollar"),
        ("extract a.txt --profile unheard-of", "standard"),
        ("extract a.txt --profile absent.toml", "absent.toml"),
    ] {
        let run = folder.run(arguments);
        assert_eq!((run.code, &*run.stdout), (2, ""), "{arguments}");
        assert!(run.stderr.contains(named), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn an_ambiguous_date_is_null_until_the_flag_settles_it() {
    let folder = Folder::new().with("a.txt", FORM.replace("17 March 2025", "03/04/2025"));
    let names_the_flag = |declaration: &Value| declaration["warnings"].to_string().contains("--date-order");
    let unsettled = folder.declaration("a.txt");
    assert_eq!(unsettled["declared_on"], Value::Null);
    assert!(names_the_flag(&unsettled));
    for (order, date) in [("dmy", "2025-04-03"), ("mdy", "2025-03-04")] {
        let settled = folder.declaration(&format!("a.txt --date-order {order}"));
        assert_eq!(settled["declared_on"], date);
        assert!(!names_the_flag(&settled));
    }
}

#[test]
fn a_printed_date_order_outranks_the_flag() {
    let folder = Folder::new().with("a.txt", FORM.replace("17 March 2025", "03/04/2025 (DD/MM/YYYY)"));
    assert_eq!(folder.declaration("a.txt --date-order mdy")["declared_on"], "2025-04-03");
}

#[test]
fn the_dollar_flag_applies_only_to_a_bare_sign() {
    let folder =
        Folder::new().with("bare.txt", FORM.replace('£', "$")).with("us.txt", FORM.replace('£', "US$"));
    for (arguments, code) in
        [("bare.txt", "USD"), ("bare.txt --dollar NZD", "NZD"), ("us.txt --dollar NZD", "USD")]
    {
        assert_eq!(folder.declaration(arguments)["rows"][0]["currency"], code, "{arguments}");
    }
}

const PROFILE: &str = r#"name = "harbour-board"
date_order = "dmy"

[[section]]
name = "vessels"
headings = ["vessel(s)"]

[[section]]
name = "moorings"
headings = ["mooring(s)|berth(s)"]

[[section]]
name = "cargo"
headings = ["cargo"]
"#;

const HARBOUR_FORM: &str = "\
Declaration of interests

Name: Ivo Marchbank
Date: 03/04/2025

1. Vessels
Shares in Orlop Marine Ltd.

2. Berths
None.
";

#[test]
fn a_profile_of_ones_own() {
    let folder = Folder::new().with("own.toml", PROFILE).with("a.txt", HARBOUR_FORM);
    let declaration = folder.declaration("a.txt --profile own.toml");
    assert_eq!(declaration["profile"], "harbour-board");
    assert_eq!(declaration["declared_on"], "2025-04-03");
    assert_eq!(
        rows(&declaration),
        [
            "vessels EXTRACTED self equity_security orlop marine",
            "moorings NIL_DECLARED",
            "cargo NOT_STATED missing"
        ]
    );
}

#[test]
fn a_mistake_in_a_profile_is_reported_with_its_line() {
    for (right, wrong, line) in [
        ("\"dmy\"", "\"soon\"", 2),
        ("headings = [\"vessel", "hedings = [\"vessel", 6),
        ("name = \"moorings\"", "name = \"moorings", 9),
        ("berth(s)", "berth(s", 10),
    ] {
        let folder =
            Folder::new().with("own.toml", PROFILE.replace(right, wrong)).with("a.txt", HARBOUR_FORM);
        let run = folder.run("extract a.txt --profile own.toml");
        assert_eq!((run.code, &*run.stdout), (2, ""), "{wrong}");
        assert!(
            run.stderr.contains("own.toml") && run.stderr.contains(&format!("line {line}")),
            "{}",
            run.stderr
        );
    }
}
