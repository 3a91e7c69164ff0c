//! The generated corpus, the starter set and the planted lines.

use std::collections::{BTreeMap, BTreeSet};

use affiant_corpus::{DEFAULT_COUNT, Form, check_labels, generate, planted_lines, starter};
use sha2::{Digest, Sha256};

fn corpus(seed: u64) -> Vec<Form> {
    generate(seed, DEFAULT_COUNT).collect()
}

fn has_outcome(form: &Form, outcome: &str) -> bool {
    form.key["rows"].as_array().unwrap().iter().any(|row| row["outcome"] == outcome)
}

/// Recorded runs are compared by the hash of their data, so changing this parts old runs from new.
#[test]
fn a_seed_always_gives_the_same_bytes() {
    let mut hash = Sha256::new();
    for form in generate(1, 2 * DEFAULT_COUNT) {
        hash.update(format!("{}\n{}\n{}\n", form.file, form.text, form.key));
    }
    assert_eq!(
        format!("{:x}", hash.finalize()),
        "6c3ad0ebf1fb75c0a0539387ec7b4e9d628bd9b08aeb40bea9131df5c071ee65"
    );
}

#[test]
fn a_form_does_not_depend_on_the_count() {
    assert_eq!(generate(5, 0).count(), 0);
    assert_eq!(generate(5, 7).collect::<Vec<_>>(), corpus(5)[..7]);
    assert_eq!(generate(5, usize::MAX).take(DEFAULT_COUNT).collect::<Vec<_>>(), corpus(5));
}

#[test]
fn twenty_constructions_have_the_same_rows_in_three_revisions() {
    let forms = corpus(2);
    assert_eq!((forms.len(), forms[0].file.as_str()), (60, "forms/G0001.txt"));
    assert_eq!(
        forms.iter().filter_map(|form| form.key["family"].as_str()).collect::<BTreeSet<_>>().len(),
        20
    );
    for case in forms.chunks(3) {
        for (form, year) in case.iter().zip([2019, 2022, 2025]) {
            assert_eq!(form.key["slices"]["layout"], format!("house_{year}"));
            assert!(form.text.contains(&format!("(Rev. {year})")));
            for field in ["family", "declarant", "declared_on", "rows"] {
                assert_eq!(form.key[field], case[0].key[field]);
            }
        }
    }
}

#[test]
fn later_rounds_and_other_seeds_have_new_facts() {
    let next_round: Vec<_> = generate(2, 2 * DEFAULT_COUNT).skip(DEFAULT_COUNT).collect();
    for others in [next_round, corpus(3)] {
        for (form, other) in corpus(2).iter().zip(others) {
            assert_eq!(form.key["family"], other.key["family"]);
            assert_ne!(form.text, other.text);
        }
    }
}

#[test]
fn all_but_the_clean_constructions_hold_a_nil_and_a_silence() {
    for form in generate(4, 10 * DEFAULT_COUNT) {
        let is_clean =
            matches!(form.key["family"].as_str(), Some("all_nil" | "clean_full" | "clean_minimal"));
        assert_eq!(has_outcome(&form, "NIL_DECLARED") && has_outcome(&form, "NOT_STATED"), !is_clean);
    }
}

#[test]
fn every_key_passes_the_label_check() {
    for form in (0..50).chain([u64::MAX]).flat_map(corpus).chain(starter()) {
        assert_eq!(check_labels(&form.key, &form.text), [""; 0], "{}", form.text);
    }
}

#[test]
fn the_starter_set_has_two_unconfirmed_cases_for_each_family() {
    let forms = starter();
    let mut counts = BTreeMap::new();
    for Form { key, .. } in &forms {
        *counts.entry(key["family"].as_str().unwrap()).or_insert(0) += 1;
        assert!(matches!(key["severity"].as_str(), Some("critical" | "high" | "medium" | "low")));
        assert_eq!(key["confirmed"], false);
        assert!(key["note"].is_string() && key["slices"].is_object());
    }
    let families =
        ["omission", "hallucination", "boundary", "wrong_field", "wrong_value", "merged_or_dropped"];
    assert_eq!(counts, BTreeMap::from(families.map(|family| (family, 2))));
}

#[test]
fn planted_lines_are_distinct_single_lines() {
    let lines = planted_lines("Outside\n  engagements");
    assert!(lines.len() >= 24);
    assert_eq!(lines.iter().collect::<BTreeSet<_>>().len(), lines.len());
    assert!(lines.iter().all(|line| line.lines().count() == 1 && !line.contains("{section}")));
    assert!(lines.iter().any(|line| line.contains("Outside engagements")));
}
