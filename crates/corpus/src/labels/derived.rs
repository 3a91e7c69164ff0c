//! Works out the fields that follow from other fields.

use serde_json::json;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::row::Row;

pub(super) const SECTIONS: [&str; 4] =
    ["securities", "directorships", "outside_engagements", "family_interests"];

const LEGAL_FORMS: &str = "ab ag as bv co company corp corporation gmbh inc incorporated kft kk limited llc \
                           llp lp ltd nv oyj plc pte pty sa sarl sas spa";
const GROUP_WORDS: &str = "group holding holdings international worldwide";

/// Whether the key follows the standard profile. Another profile may share a section name or two with it.
pub(super) fn is_standard(rows: &[Row]) -> bool {
    let sections: Vec<_> = rows.iter().filter_map(|row| row.text("section")).collect();
    sections.iter().all(|section| SECTIONS.contains(section))
        || SECTIONS.iter().filter(|section| sections.contains(section)).count() >= 3
}

pub(super) fn check(row: &Row, rows: &[Row], is_standard: bool, faults: &mut Vec<String>) {
    let mut expect = |field: &str, derived: Option<&str>, source: &str| {
        let is_keyed = rows.iter().any(|row| row.fields.get(field).is_some());
        if is_keyed && row.fields[field] != json!(derived) {
            faults.push(row.fault(field, &format!("should be {}, going by the {source}", json!(derived))));
        }
    };
    let via = row.text("holder").and_then(held_via);
    if is_standard && !row.is_absence() && row.text("section").is_some_and(|it| SECTIONS.contains(&it)) {
        if via == Some("family_member") {
            expect("section", Some("family_interests"), "holder");
        } else if let Some(section) = via.and(row.text("interest_type")).and_then(section_of_type) {
            expect("section", Some(section), "holder and type");
        }
    }
    // An absence holds nothing, so it may leave this null even when it has a holder.
    if via.is_some() == row.has("holder") && (row.has("held_via") || !row.is_absence()) {
        expect("held_via", via, "holder");
    }
    expect("entity_norm", row.text("entity").map(entity_norm).as_deref(), "entity");
    expect("amount_basis", Some(amount_basis(row)), "amounts");
}

/// `None` for a holder that the standard profile does not have.
pub(super) fn held_via(holder: &str) -> Option<&'static str> {
    match holder {
        "self" | "joint" => Some("direct"),
        "spouse" | "domestic_partner" | "dependent_child" | "adult_child" | "parent" | "sibling"
        | "other_family" => Some("family_member"),
        _ => None,
    }
}

pub(super) fn section_of_type(interest_type: &str) -> Option<&'static str> {
    match interest_type {
        "equity_security" | "debt_security" | "fund_holding" => Some("securities"),
        "directorship" | "officer_role" | "trusteeship" => Some("directorships"),
        "consultancy" | "outside_employment" | "partnership_interest" => Some("outside_engagements"),
        _ => None,
    }
}

fn amount_basis(row: &Row) -> &'static str {
    match (row.has("amount_cents"), row.has_amount()) {
        (true, _) => "exact",
        (false, true) => "range",
        (false, false) => "not_stated",
    }
}

fn entity_norm(entity: &str) -> String {
    let plain: String = entity.nfd().filter(|&letter| !is_combining_mark(letter)).nfc().collect();
    let spaced = without_brackets(&plain.to_lowercase().replace('&', " and "))
        .replace(['.', ',', '\'', '"', '-', '/', '‘', '’', '“', '”'], " ");
    let mut words: Vec<_> = spaced.split_whitespace().collect();
    for endings in [LEGAL_FORMS, GROUP_WORDS] {
        while words.len() > 1 && endings.split(' ').any(|ending| words.last() == Some(&ending)) {
            words.pop();
        }
    }
    words.join(" ")
}

/// A bracket with no partner stays.
fn without_brackets(name: &str) -> String {
    let mut kept = String::new();
    for letter in name.chars() {
        let opening = match letter {
            ')' => kept.rfind('('),
            ']' => kept.rfind('['),
            _ => None,
        };
        match opening {
            Some(start) => kept.truncate(start),
            None => kept.push(letter),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::entity_norm;

    #[test]
    fn names_are_normalised_in_six_steps() {
        for (entity, norm) in [
            ("Yarl & Fenn Holdings Ltd (formerly Oxe plc)", "yarl and fenn"),
            ("Crème d’Avril Co., Ltd.", "creme d avril"),
            ("Yarl [old (1999) name] Pty Ltd", "yarl"),
            ("Yarl Company Group", "yarl company"),
            ("Yarl S.A.", "yarl s a"),
            ("Group Holdings Limited", "group"),
            ("Limited", "limited"),
        ] {
            assert_eq!(entity_norm(entity), norm);
        }
    }
}
