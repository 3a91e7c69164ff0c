//! A row's confidence, and the doubt that a low one gives.

use affiant_declarations::learning::SURE;

use super::COUNCIL;

#[test]
fn a_plain_return_has_no_doubt() {
    let got = COUNCIL.read(&["Orlop Marine Ltd", "None", "None", "None", "", "x"]);
    for row in got.rows() {
        assert!(row.confidence() >= SURE && row.doubts().is_empty(), "{row:?}");
    }
}

#[test]
fn a_row_that_is_less_sure_says_why() {
    let first = |answer| COUNCIL.read(&[answer, "None", "None", "None", "", "x"]).rows()[0].clone();
    let plain = first("Orlop Marine Ltd").confidence();
    for answer in ["weekends at Zorbling", "I help out when Tesk Larch needs it, through Orlop Marine Ltd"] {
        let row = first(answer);
        assert!(row.confidence() < SURE.min(plain) && !row.doubts().is_empty(), "{row:?}");
    }
}
