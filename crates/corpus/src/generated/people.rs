//! Invented declarants, their posts and their relatives.

use super::dice::Dice;
use super::facts::Holder;

#[rustfmt::skip]
const GIVEN_NAMES: &[&str] = &[
    "Adaeze", "Anselm", "Beatriz", "Björn", "Caspian", "Chidera", "Clémence", "Dariusz", "Delphine", "Eamon",
    "Esperanza", "Farid", "Fenella", "Gwendal", "Hana", "Idris", "Inés", "Jolyon", "Kalinda", "Kenji",
    "Leocadia", "Lorcan", "Mei Lin", "Mirela", "Nilufar", "Noémie", "Osric", "Parveen", "Quentin", "Rosalind",
    "Sunniva", "Tariq", "Thandeka", "Ulric", "Verity", "Wendell", "Xiomara", "Yevgenia", "Zoltán",
    "Anne-Sophie",
];

#[rustfmt::skip]
const SURNAMES: &[&str] = &[
    "Abernoth", "Adeyanju-Croft", "Balcázaro", "Brindlecombe", "Castellmore", "Chaudhrani", "D'Avrelle",
    "de Quillac", "Drummonby", "Eskildsby", "Fairwhistle", "Gölzenau", "Hallowick", "Ibarrondel", "Jessamore",
    "Kowalenko", "Larkspeare", "MacIlvaird", "Mbekwana", "Nakashiro", "Nilsdotter", "O'Fennerty", "Okonbury",
    "Pellingrove", "Quarrendon", "Ravensmoor", "Sandovík", "St Orrell", "Tannerhill", "Thistlewaite-Oke",
    "Umberleigh", "van der Welk", "Varghesan", "Wintringale", "Yarrowmead", "Zabriskow",
];

/// Several of these, and of the units, hold a word that could pass for an interest or a heading.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "Procurement Manager", "Senior Auditor", "Director of Planning", "Company Secretary", "Fund Accountant",
    "Legal Counsel", "Consultant Engineer", "HR Business Partner", "Grants Officer",
    "Head of Research & Insight", "Payroll Supervisor", "Contracts Specialist", "Deputy Treasurer",
    "Data Steward", "Chief of Staff", "Licensing Inspector", "Policy Adviser (Transport)",
    "Bond Desk Analyst", "Facilities Lead", "Trustee Liaison Officer",
];

#[rustfmt::skip]
const UNITS: &[&str] = &[
    "Corporate Services", "Internal Audit", "Securities Settlement", "Family Support", "Capital Projects",
    "Legal & Governance", "Public Engagement", "Information Technology", "Supply Chain",
    "Office of the Director", "Shared Services", "Pensions", "Field Operations (North)", "Market Oversight",
    "Property and Fleet", "Communications",
];

pub(super) fn declarant(dice: &mut Dice) -> String {
    format!("{} {}", dice.pick(GIVEN_NAMES), dice.pick(SURNAMES))
}

pub(super) fn role(dice: &mut Dice) -> &'static str {
    dice.pick(ROLES)
}

pub(super) fn unit(dice: &mut Dice) -> &'static str {
    dice.pick(UNITS)
}

pub(super) fn relation(holder: Holder, dice: &mut Dice) -> &'static str {
    dice.pick(relations(holder))
}

fn relations(holder: Holder) -> &'static [&'static str] {
    match holder {
        Holder::Declarant => &["Self", "Self", "Declarant"],
        Holder::Spouse => &["Spouse", "Wife", "Husband"],
        Holder::DomesticPartner => &["Domestic partner", "Civil partner"],
        Holder::DependentChild => &["Dependent child", "Dependent son", "Dependent daughter"],
        Holder::AdultChild => &["Adult child", "Adult son", "Adult daughter"],
        Holder::Parent => &["Mother", "Father"],
        Holder::Sibling => &["Brother", "Sister"],
    }
}
