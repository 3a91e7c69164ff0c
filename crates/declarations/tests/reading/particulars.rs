//! What a form says about itself.

use crate::{check, read};

#[test]
fn the_declarant_and_the_date_of_signing_are_found() {
    let who_and_when = |(head, foot): (&str, &str)| {
        let form = read(&format!(
            "Declaration of interests\n{head}\n\n1. Shares\nNone\n2. Directorships\nNone\n3. Jobs\n\n{foot}\n"
        ));
        format!(
            "{} {}",
            form.declarant().unwrap_or("-"),
            form.declared_on().map_or("-".to_owned(), |date| date.to_string())
        )
    };
    check(
        &[
            (
                ("Name: Ada Quill\nHire date: 1 May 2019\nNext review: 1 May 2026", "Date: 2 May 2025"),
                "Ada Quill 2025-05-02",
            ),
            (("Lay member: Ada Quill", "Done at Linz, 20.01.2025"), "Ada Quill 2025-01-20"),
            (
                ("I, the undersigned, Ada Quill, declare as follows:", "Dated this 14th day of March, 2023."),
                "Ada Quill 2023-03-14",
            ),
            (("Enw / Name: Ada Quill", "Dyddiad / Date: 15/10/2024"), "Ada Quill 2024-10-15"),
            (
                (
                    "Name: ________",
                    "Signed: A. Quill\n\nFor office use\nReceived by: Ben Orrin\nDate: 9 May 2025",
                ),
                "A. Quill -",
            ),
            (
                ("Name: Ada Quill\nPeriod: 01/01/2024 to 31/12/2024", "Date: 03/02/2025"),
                "Ada Quill 2025-02-03",
            ),
            (("Name: Ada Quill", "Date: 03/02/2025"), "Ada Quill -"),
        ],
        who_and_when,
    );
}

#[test]
fn a_number_is_a_date_only_where_it_could_be_a_spreadsheets_day() {
    let dated =
        |value| read(&format!("Name,Ada Quill\nDate,{value}\nShares,None\nDirectorships,None\nFamily,\n"));
    assert_eq!(dated("45434").declared_on().unwrap().to_string(), "2024-05-22");
    let year = dated("2024");
    assert_eq!((year.declared_on(), year.warnings()[0].code()), (None, "unread_date"));
}
