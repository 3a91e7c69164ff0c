//! What must be true of a key's rows, whatever the form says.

use super::derived::{SECTIONS, held_via, section_of_type};
use super::row::{AMOUNTS, Row};

const TEXTS: [&str; 6] = ["holder", "entity", "interest_type", "currency", "percent", "reason"];

const SILENCES: &[&str] =
    &["blank", "missing", "not_required", "refused", "deferred", "redacted", "unreadable", "family_only"];

pub(super) fn check_row(row: &Row, is_standard: bool, faults: &mut Vec<String>) {
    let mut fault = |field, problem: &str| faults.push(row.fault(field, problem));
    if row.text("section").is_none() {
        fault("section", "is not the name of a section");
    }
    for field in TEXTS.into_iter().filter(|field| row.has(field) && row.text(field).is_none()) {
        fault(field, "is not a string");
    }
    for field in AMOUNTS.into_iter().filter(|field| row.has(field) && row.cents(field).is_none()) {
        fault(field, "is not a whole number of cents");
    }
    if is_standard {
        if row.text("holder").is_some_and(|holder| held_via(holder).is_none()) {
            fault("holder", "is not a known holder");
        }
        let in_standard_section = row.text("section").is_some_and(|section| SECTIONS.contains(&section));
        if in_standard_section && row.text("interest_type").is_some_and(|it| section_of_type(it).is_none()) {
            fault("interest_type", "is not a known type");
        }
    }
    check_outcome(row, faults);
    check_amounts(row, faults);
}

fn check_outcome(row: &Row, faults: &mut Vec<String>) {
    let outcome = row.text("outcome").unwrap_or_default();
    let reasons = match outcome {
        "EXTRACTED" | "NIL_DECLARED" => &[],
        "AMBIGUOUS" => &["unnamed", "unparsed"][..],
        "NOT_STATED" => SILENCES,
        _ => return faults.push(row.fault("outcome", "is not one of the four outcomes")),
    };
    let mut misfit = |field| faults.push(row.fault(field, &format!("does not fit the outcome {outcome}")));
    if row.text("reason").is_some_and(|reason| !reasons.contains(&reason)) {
        misfit("reason");
    }
    if row.has("entity") != (outcome == "EXTRACTED") {
        misfit("entity");
    }
    if row.is_absence() {
        AMOUNTS.into_iter().chain(["interest_type", "percent"]).filter(|it| row.has(it)).for_each(misfit);
    }
}

fn check_amounts(row: &Row, faults: &mut Vec<String>) {
    if row.has("amount_cents") && (row.has("amount_low_cents") || row.has("amount_high_cents")) {
        faults.push(row.fault("amount_cents", "is given as well as a range"));
    }
    if row.cents("amount_low_cents").zip(row.cents("amount_high_cents")).is_some_and(|(low, high)| low > high)
    {
        faults.push(row.fault("amount_low_cents", "is above amount_high_cents"));
    }
    if let Some(currency) = row.text("currency") {
        if !row.has_amount() {
            faults.push(row.fault("currency", "is given without an amount"));
        } else if currency.len() != 3 || !currency.bytes().all(|letter| letter.is_ascii_uppercase()) {
            faults.push(row.fault("currency", "is not an ISO code"));
        }
    }
}

/// Each section has items, or one nil, or one not-stated row: for each holder, if its absences have holders.
pub(super) fn check_sections(rows: &[Row], is_standard: bool, faults: &mut Vec<String>) {
    for absence in rows.iter().filter(|row| row.is_absence()) {
        let clashes = |other: &&Row| {
            let covers = |wide: &Row| wide.is_absence() && !wide.has("holder");
            // Of two absences, only the later one is reported.
            (!other.is_absence() || other.number < absence.number)
                && other.text("section") == absence.text("section")
                && (covers(absence) || covers(other) || other.text("holder") == absence.text("holder"))
        };
        if let Some(other) = rows.iter().find(clashes) {
            faults
                .push(absence.fault("outcome", &format!("cannot share a section with row {}", other.number)));
        }
    }
    // A form that asks each section once per holder has no need of a family section.
    let is_per_holder = rows.iter().any(|row| row.is_absence() && row.has("holder"));
    if is_standard {
        for section in &SECTIONS[..if is_per_holder { 3 } else { 4 }] {
            if !rows.iter().any(|row| row.text("section") == Some(section)) {
                faults.push(format!("No row has the section \"{section}\"."));
            }
        }
    }
}
