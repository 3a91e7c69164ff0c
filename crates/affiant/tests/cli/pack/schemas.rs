//! Schemas other than `uk-motor`, which have no code of their own.

use serde_json::json;

use super::{each, record};
use crate::common::{Folder, in_project};

/// The example in docs/packs.md.
fn tenancy() -> &'static str {
    include_str!("../../../../../docs/packs.md")
        .split("```toml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
}

#[test]
fn an_invoice_is_checked_against_its_order() {
    let record = record(&in_project("pack examples/invoice --schema invoice -f jsonl"));
    assert_eq!(each(&record, "conflicts", &["field"]), ["totals.net"]);
    assert_eq!(record["record"]["totals"], json!({"net": "1260.00", "tax": "252.00", "gross": "1512.00"}));
    assert_eq!(
        record["record"]["invoice"],
        json!({"number": "LJ-2044", "date": "2025-04-14", "due_date": "2025-05-14"})
    );
}

#[test]
fn the_manuals_schema_reads_a_pack() {
    let lease =
        "TENANCY AGREEMENT\n\nReference: T-881\nMonthly rent: £950\n\nThe tenant pays a deposit of £1,095.\n";
    let folder = Folder::new().with("tenancy.toml", tenancy()).with("p/a.txt", lease);
    assert_eq!(
        record(&folder.run("pack p --schema tenancy.toml -f jsonl"))["record"],
        json!({"reference": "T-881", "money": {"rent": "950.00", "deposit": "1095.00"}})
    );
}

#[test]
fn a_built_in_schema_can_be_copied() {
    let copy = in_project("schema show invoice").stdout;
    assert!(in_project("schema list").stdout.contains("uk-motor"));
    assert_eq!(Folder::new().with("mine.toml", copy).run("schema check mine.toml").code, 0);
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (right, wrong, cause) in [
        ("type = \"money\"", "type = \"cash\"", "unknown variant `cash`"),
        ("\"rent & !arrears\"", "\"rent (& !arrears\"", "no valid pattern"),
        ("order = [\"agreement\"", "order = [\"lease\"", "`lease` is no type of document"),
    ] {
        let schema = tenancy().replacen(right, wrong, 1);
        let line = schema.lines().position(|it| it.contains(wrong)).unwrap() + 1;
        let run = Folder::new().with("s.toml", schema).run("pack . --schema s.toml");
        assert!(
            run.code == 2 && run.stderr.contains(&format!("line {line}: ")) && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}
