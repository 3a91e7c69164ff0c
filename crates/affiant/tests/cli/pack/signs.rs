//! The sign of a sum, and sums that are damaged.

use serde_json::json;

use super::merging::SCHEDULE;
use super::record;
use crate::common::{Folder, fields};

/// What an invoice gives for its total, whose line is each of `lines`.
fn totals(lines: &[&str]) -> Vec<String> {
    let folder = (0..lines.len()).fold(Folder::new(), |folder, at| {
        let head = "INVOICE\n\nSupplier: Tarn Pumps Ltd\nInvoice number: TP-7\nInvoice date: 2 May 2025";
        folder.with(&format!("all/{at:02}.txt"), format!("{head}\n\n{}\n", lines[at]))
    });
    let packs = folder.run("pack all --each --schema invoice -f jsonl").lines();
    fields(
        &packs.iter().map(|it| it["fields"]["totals.gross"].clone()).collect::<Vec<_>>(),
        &["value", "reason"],
    )
}

#[test]
fn every_way_of_printing_a_credit_is_negative() {
    let lines = [
        "Total: -£64.50",
        "Total: −£64.50",
        "Total: –£64.50",
        "Total: - £64.50",
        "Total: £-64.50",
        "Total: £ -64.50",
        "Total: GBP -64.50",
        "Total: -64,50 €",
        "Total: -64.50",
        "Total: £64.50-",
        "Total: 64.50-",
        "Total: £64.50 -",
        "Total: EUR - 64.50",
        "Total: minus £64.50",
        "Total: (£64.50) refund due",
        "Total: 64,50- EUR",
        "Total: (£64.50)",
        "Total: £(64.50)",
        "Total: (64.50)",
        "Total: (64.50) EUR",
        "Total: £64.50 CR",
        "Total: $64.50CR",
        "Total: 64.50 Cr",
        "Total: ₹64.50 CR",
        "Total: £64.50 in credit",
        "Total -£64.50",
        "Total (£64.50)",
        "Total          - £64.50",
        "| Subtotal | -£60.00 |\n| Total | -£64.50 |",
    ];
    assert_eq!(totals(&lines), ["-64.50"; 29]);
}

#[test]
fn a_debit_or_a_dash_that_only_parts_two_things_is_positive() {
    let lines = [
        "Total: £64.50 DR",
        "Total: 64.50DR",
        "Total - £64.50",
        "Total:- £64.50",
        "Total: £64.50 - payable now",
        "Total: £64.50 (by credit card)",
        "Total: £64.5O",
    ];
    assert_eq!(totals(&lines), ["64.50"; 7]);
    let folder = Folder::new().with("a.txt", format!("{SCHEDULE}Voluntary excess (£150)\n"));
    let record = record(&folder.run("pack a.txt -f jsonl"));
    assert_eq!(record["record"]["cover_and_excesses"]["excess_breakdown"]["voluntary"], json!("150.00"));
}

#[test]
fn a_sum_with_two_readings_is_unparsed() {
    assert_eq!(totals(&["Total: £6.450", "Total: £6Z.50"]), ["unparsed"; 2]);
}
