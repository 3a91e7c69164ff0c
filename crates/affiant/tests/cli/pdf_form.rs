//! A form that LibreOffice exported with its fields filled.

use crate::common::in_project;

#[test]
fn each_field_is_read_once_under_its_heading() {
    let run = in_project("read crates/affiant/tests/fixtures/declaration-form.pdf");
    assert_eq!(
        run.stdout.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
        [
            "DECLARATION OF INTERESTS",
            "Name: Marisol Penhaligon",
            "Date of declaration: 12 March 2025",
            "1. Shares and securities",
            "I hold shares in Wexcombe Tidal plc, worth £6,400.",
            "2. Directorships",
            "None.",
            "3. Outside employment",
            "4. Family interests",
            "My husband is a director of Larkhollow Joinery Ltd.",
        ]
    );
}
