//! Sheets with a row for each response.

use affiant_declarations::{Declaration, Settings};

fn responses(count: usize) -> Vec<Declaration> {
    let rows =
        (0..count).map(|at| format!("45733.5,Ada Quill,E{at},Shares in Tarn Water plc,None,None,None\n"));
    let header = "Timestamp,Name,Staff number,Shares,Directorships,Outside employment,Family interests\n";
    let sheet =
        affiant_document::read("round.csv", (header.to_owned() + &rows.collect::<String>()).as_bytes())
            .unwrap();
    affiant_declarations::read(&sheet, "", &Settings::default()).unwrap()
}

#[test]
fn a_day_number_in_a_column_of_dates_is_its_date() {
    assert_eq!(responses(2)[0].declared_on().unwrap().to_string(), "2025-03-17");
}

#[test]
fn a_long_sheet_is_read_in_steps_as_a_short_one_is_at_once() {
    let (short, long) = (responses(3), responses(1001));
    assert_eq!(
        long.iter().map(|it| it.part().unwrap()).collect::<Vec<_>>(),
        (2..1003).map(|it| format!("row {it}")).collect::<Vec<_>>()
    );
    assert_eq!(serde_json::to_value(&long[..3]).unwrap(), serde_json::to_value(&short).unwrap());
    assert_eq!(
        long[1000].rows().iter().map(crate::short).collect::<Vec<_>>(),
        short[0].rows().iter().map(crate::short).collect::<Vec<_>>()
    );
}
