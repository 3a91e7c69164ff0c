//! A reader's confidence and doubts are held against the key.

use serde_json::{Value, json};

use crate::{key, load, run};

fn calibration(spoil: impl FnOnce(&mut Vec<Value>)) -> Value {
    let mut output = key();
    spoil(output["rows"].as_array_mut().unwrap());
    json!(run(&load(&[("gold.jsonl", &key().to_string())]).unwrap(), "rules", &[output]).score.calibration)
}

#[test]
fn each_band_gives_its_right_rows_beside_those_expected() {
    let got = calibration(|rows| {
        rows.iter_mut().for_each(|row| row["confidence"] = json!(0.99));
        (rows[2]["confidence"], rows[2]["entity"]) = (json!(0.6), json!("Quill"));
    });
    let band = |at: usize| {
        let own = &got["bands"][at];
        json!([own["expected"], own["right"]["hits"], own["right"]["total"]])
    };
    assert_eq!([band(0), band(1), band(5)], [json!([null, 0, 0]), json!([0.6, 0, 1]), json!([0.99, 4, 4])]);
    assert_eq!([&got["undoubted"]["hits"], &got["wrong_undoubted"]["hits"]], [1, 1]);
}

#[test]
fn a_doubted_document_is_no_silent_mistake_and_no_confidence_gives_no_bands() {
    let got =
        calibration(|rows| (rows[2]["doubts"], rows[2]["entity"]) = (json!(["unsure"]), json!("Quill")));
    assert_eq!([&got["undoubted"]["hits"], &got["wrong_undoubted"]["total"]], [0, 0]);
    assert_eq!(got["bands"], json!([]));
}
