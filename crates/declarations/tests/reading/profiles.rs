//! The named profiles, on invented forms.

use affiant_declarations::Change;

use crate::{check, numbered_rows, read, short};

const AUSTRALIAN: &str = "\
Register of Members' Interests: Statement of Registrable Interests
Name: Ada Quill

1. List shareholdings in public and private companies

| | Name of company |
|---|---|
| Self | Orlop Marine Ltd |
| Spouse/partner | Nil |
| Dependent children | |

3. Real estate, including the location

| | Location | Purpose |
|---|---|---|
| Self | Nil | |
| Spouse/partner | | |
| Dependent children | N/A | |

4. Registered directorships of companies

| | Name of company | Activities |
|---|---|---|
| Self | Nil | |
| Spouse/partner | Nil | |
| Dependent children | Nil | |

5. Partnerships

| | Name | Nature of interest |
|---|---|---|
| Self | Nil | |

6. Liabilities

| | Nature of liability | Creditor |
|---|---|---|
| Self | Nil | |

Notification of alteration of interests
Name: Ada Quill

| Addition | Details |
|---|---|
| 1. Shareholdings | Skerrow Rail Ltd |

Date: 3 April 2025
";

#[test]
fn a_blank_for_one_holder_is_its_own_row() {
    let rows = numbered_rows("au-house", AUSTRALIAN);
    let real_estate: Vec<&String> = rows.iter().filter(|row| row.starts_with("3 ")).collect();
    assert_eq!(real_estate, ["3 nil self", "3 spouse blank", "3 nil dependent_child"]);
}

#[test]
fn an_alteration_is_a_dated_row() {
    let declaration = read(AUSTRALIAN);
    let changed: Vec<_> = declaration.rows().iter().filter(|row| row.change().is_some()).collect();
    let [row] = changed[..] else { panic!("{changed:?}") };
    assert_eq!(declaration.profile(), "au-house");
    assert_eq!((row.section(), row.change()), ("shareholdings", Some(Change::Addition)));
    assert_eq!(short(row), "self Skerrow Rail Ltd");
    assert_eq!(row.changed_on().unwrap().to_string(), "2025-04-03");
}

#[test]
fn a_senate_part_is_nil_only_when_its_question_is_answered() {
    let form = "Annual Report\nThe following statements were checked before filing:\n\n\
                Part 1. Honoraria Payments or Payments to Charity in Lieu of Honoraria\n\
                Did anyone pay you for a speech? No\n\n\
                Part 2. Earned and Non-Investment Income\nDid you have earned income?\n\n\
                Part 3. Assets\nDid you own any asset? No\n\n\
                Part 4b. Transactions\nDid you sell any asset? No\n";
    assert_eq!(read(form).profile(), "us-senate-efd");
    assert_eq!(numbered_rows("us-senate-efd", form)[..3], ["1 nil", "2 blank", "3 nil"]);
}

#[test]
fn a_bold_no_answers_its_question_whatever_guidance_stands_between() {
    let income = |paragraph: &str| {
        let form = format!(
            "<!DOCTYPE html><html><body><h1>Annual Report</h1>\
             <h3>Part 1. Honoraria Payments</h3><p>Did anyone pay you for a speech? <b>No</b></p>\
             <h3>Part 2. Earned and Non-Investment Income</h3>\
             <p>{paragraph}</p><h3>Part 3. Assets</h3><p>Did you own any asset? <b>No</b></p>\
             <h3>Part 5. Gifts</h3><p>Did you accept any gift? <b>No</b></p></body></html>"
        );
        numbered_rows("us-senate-efd", &form).into_iter().find(|row| row.starts_with("2 ")).unwrap()
    };
    let cases = [
        ("Did you or your spouse earn anything <strong>No</strong>", "2 nil"),
        ("Did you earn anything? Pay counts once it passes $200 in a year <strong>No</strong>", "2 nil"),
        ("Did you earn anything? See the <a href=a>guide</a> <strong>No</strong>", "2 nil"),
        ("Did you earn anything?<br>Include pensions <strong>No</strong>", "2 nil"),
        ("Note: fees count. Did you earn anything? <strong>No</strong>", "2 nil"),
        ("Did you earn anything? If you did not, answer <strong>No</strong>", "2 blank"),
    ];
    check(&cases, income);
}
