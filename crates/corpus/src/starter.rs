//! A small golden set to start from.

use serde_json::Value;

use crate::form::Form;

const KEYS: &str = include_str!("../data/starter/gold.jsonl");

macro_rules! forms {
    ($($id:literal)*) => {
        [$(include_str!(concat!("../data/starter/forms/", $id, ".txt"))),*]
    };
}

/// In the order of their keys.
const TEXTS: [&str; 12] = forms!("S01" "S02" "S03" "S04" "S05" "S06" "S07" "S08" "S09" "S10" "S11" "S12");

/// Two forms for each of the six mistake families, each written to tempt a reader into that family.
///
/// The keys are model-labelled, so each has `confirmed: false` until a person has checked it.
pub fn starter() -> Vec<Form> {
    let form = |(line, text): (&str, &str)| {
        let key: Value = serde_json::from_str(line).expect("a starter key is JSON");
        let file = key["file"].as_str().expect("a starter key names its file").to_owned();
        Form { file, text: text.to_owned(), key }
    };
    KEYS.lines().zip(TEXTS).map(form).collect()
}
