//! What the three revisions print alike.

use super::dice::Dice;
use super::facts::{Amount, Answer, BAND_LETTERS, Entity, Facts, InterestKind, Item, Range, SECTIONS};

pub(super) const TITLE: &str = "FORM ID-1: DECLARATION OF INTERESTS";
pub(super) const DOTS: &str = "........................";
pub(super) const ATTESTATION: &str = "I declare that the information given on this form is true.\n\
                                      Return the completed form to the Governance Office.";

/// The printed sections: each one's index, heading and answer.
pub(super) fn sections(facts: &Facts) -> impl Iterator<Item = (usize, &'static str, &Answer)> {
    let all = facts.answers.iter().enumerate().map(|(index, answer)| (index, SECTIONS[index].1, answer));
    all.filter(|(_, _, answer)| !matches!(answer, Answer::Missing))
}

/// The labelled values at the head of a form.
pub(super) fn head(facts: &Facts, date: String) -> [(&'static str, String); 6] {
    [
        ("Reference", facts.reference.clone()),
        ("Declarant", facts.declarant.clone()),
        ("Role", facts.role.to_owned()),
        ("Unit", facts.unit.to_owned()),
        ("Period", period(facts)),
        ("Date of declaration", date),
    ]
}

pub(super) fn period(facts: &Facts) -> String {
    format!("{0}-01-01 to {0}-12-31", facts.date.year - 1)
}

pub(super) fn legend(facts: &Facts) -> Vec<String> {
    let entry = |(band, letter)| format!("{letter} {}", range(facts.legend.range(band)));
    BAND_LETTERS.iter().enumerate().map(entry).collect()
}

pub(super) fn dollars(whole: u64) -> String {
    format!("${}", grouped(whole))
}

fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

fn range(range: Range) -> String {
    match range {
        Range::Between(low, high) => format!("{} - {}", dollars(low), dollars(high)),
        Range::Over(low) => format!("over {}", dollars(low)),
        Range::UpTo(high) => format!("up to {}", dollars(high)),
    }
}

pub(super) fn amount(amount: Amount, dice: &mut Dice) -> String {
    match amount {
        Amount::Exact { cents, currency } => {
            let mut figure = grouped(cents / 100);
            if cents % 100 != 0 {
                figure += &format!(".{:02}", cents % 100);
            }
            if dice.one_in(6) {
                format!("{} {figure}", currency.code)
            } else {
                format!("{}{figure}", currency.sign)
            }
        }
        Amount::Range(bounds) => range(bounds),
        Amount::Band(band) => format!("Band {}", BAND_LETTERS[band]),
    }
}

/// An item's entity, nature, holder, value and percentage. What is not stated is empty.
pub(super) fn cells(item: &Item, dice: &mut Dice) -> [String; 5] {
    let entity = match &item.entity {
        Entity::Named(name) => name.printed.as_str(),
        Entity::Portfolio => {
            dice.pick(&["Various listed companies", "Portfolio of listed shares", "Various (not itemised)"])
        }
        Entity::ToBeConfirmed => {
            dice.pick(&["Name to be confirmed", "Company name to be confirmed", "A company (name to follow)"])
        }
    };
    let value = match item.amount {
        Some(Amount::Band(band)) if dice.one_in(2) => BAND_LETTERS[band].to_string(),
        Some(value) => amount(value, dice),
        None if dice.one_in(5) => "Not stated".to_owned(),
        None => String::new(),
    };
    [
        entity.to_owned(),
        dice.pick(natures(item.kind)).to_owned(),
        item.relation.to_owned(),
        value,
        item.percent.map(|percent| format!("{percent}%")).unwrap_or_default(),
    ]
}

fn natures(kind: InterestKind) -> &'static [&'static str] {
    match kind {
        InterestKind::Shares => &["Shares", "Ordinary shares", "Common stock", "Shareholding"],
        InterestKind::Debt => &["Bonds", "Corporate bonds", "Loan notes", "Debentures"],
        InterestKind::Fund => &["Fund units", "Fund holding", "Mutual fund"],
        InterestKind::Director => &["Director", "Non-executive director", "Directorship"],
        InterestKind::Officer => &["Company secretary", "Treasurer (officer)", "Officer"],
        InterestKind::Trustee => &["Trustee", "Charity trustee", "Trusteeship"],
        InterestKind::Consultancy => &["Consultancy", "Consultant", "Paid consulting"],
        InterestKind::Employment => &["Employment", "Part-time employment", "Employee"],
        InterestKind::Partnership => &["Partnership", "Partnership interest", "Limited partner"],
    }
}
