//! What a declarant has to say, apart from how a form prints it.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};

/// Each section's name in results, and its printed heading.
pub(crate) const SECTIONS: [(&str, &str); 4] = [
    ("securities", "Securities"),
    ("directorships", "Directorships"),
    ("outside_engagements", "Outside engagements"),
    ("family_interests", "Family interests"),
];

/// Each band's letter and its bounds in dollars.
pub(crate) const BANDS: [(char, u32, u32); 3] =
    [('A', 1, 5_000), ('B', 5_001, 25_000), ('C', 25_001, 100_000)];

/// Most of these hold a word that could pass for an answer, a role or the end of a name. "Inc." and
/// "Corp." have their stops, since at the end of a sentence they would be printed the same without.
const ENTITIES: &[&str] = &[
    "Ambergill Ferries plc",
    "Nil Obstantibus Ales Ltd",
    "None Such Looms Inc.",
    "Director Lighting Systems LLC",
    "Quennell & Frayne LLP",
    "Société Lumière Verte SA",
    "Müller Öfen GmbH",
    "O'Harrow Marine Corp.",
    "Skerrow Rail (Northern) Ltd",
    "Bond Lane Bakeries Ltd",
    "Salt and Ember Kitchens Ltd",
    "Harrowmere Canal Trust",
    "4Tides Energy plc",
];

/// A value as results name it, as a table prints it, and as a sentence says it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
    pub(crate) phrase: &'static str,
}

const fn term(name: &'static str, label: &'static str, phrase: &'static str) -> Term {
    Term { name, label, phrase }
}

/// The types that belong to each of the first three sections.
const KINDS: [[Term; 3]; 3] = [
    [
        term("equity_security", "Shares", "shares in"),
        term("debt_security", "Bonds", "bonds issued by"),
        term("fund_holding", "Fund units", "fund units in"),
    ],
    [
        term("directorship", "Director", "a director of"),
        term("officer_role", "Company secretary", "company secretary of"),
        term("trusteeship", "Trustee", "a trustee of"),
    ],
    [
        term("consultancy", "Consultancy", "a consultant to"),
        term("outside_employment", "Employment", "employed by"),
        term("partnership_interest", "Partnership", "a partner in"),
    ],
];

const DECLARANT: Term = term("self", "Self", "I");
const RELATIVES: &[Term] = &[
    term("spouse", "Spouse", "My spouse"),
    term("domestic_partner", "Domestic partner", "My civil partner"),
    term("dependent_child", "Dependent child", "My dependent child"),
    term("adult_child", "Adult child", "My adult son"),
    term("parent", "Parent", "My mother"),
    term("sibling", "Sibling", "My brother"),
];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Value {
    Dollars(u32),
    /// An index into [`BANDS`].
    Band(usize),
}

impl Value {
    pub(crate) fn printed(self) -> String {
        match self {
            Self::Dollars(dollars) => format!("${}", grouped(dollars)),
            Self::Band(index) => format!("Band {}", BANDS[index].0),
        }
    }
}

pub(crate) fn grouped(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub(crate) holder: Term,
    pub(crate) kind: Term,
    pub(crate) entity: &'static str,
    pub(crate) value: Option<Value>,
    pub(crate) percent: Option<&'static str>,
}

impl Item {
    pub(crate) fn is_security(&self) -> bool {
        KINDS[0].iter().any(|kind| kind.name == self.kind.name)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Answer {
    Items(Vec<Item>),
    Nil,
    Silence,
}

#[derive(Debug, Clone)]
pub(crate) struct Facts {
    pub(crate) reference: String,
    pub(crate) declarant: &'static str,
    pub(crate) role: &'static str,
    pub(crate) unit: &'static str,
    /// Year, month and day.
    pub(crate) date: (u32, usize, u32),
    pub(crate) answers: [Answer; 4],
}

impl Facts {
    pub(crate) fn iso_date(&self) -> String {
        let (year, month, day) = self.date;
        format!("{year}-{month:02}-{day:02}")
    }

    /// The first and last days of the year before the declaration.
    pub(crate) fn period(&self) -> [String; 2] {
        ["01-01", "12-31"].map(|day| format!("{}-{day}", self.date.0 - 1))
    }

    /// Each section's number, heading and answer.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (usize, &'static str, &Answer)> {
        self.answers.iter().enumerate().map(|(index, answer)| (index + 1, SECTIONS[index].1, answer))
    }
}

fn answer(holders: &[Term], kinds: &[Term]) -> impl Strategy<Value = Answer> + use<> {
    let value =
        prop_oneof![(1..2_000_000_u32).prop_map(Value::Dollars), (0..BANDS.len()).prop_map(Value::Band)];
    let percent = option::of(select(&["5", "0.25", "12.5", "100"][..]));
    let item =
        (select(holders.to_vec()), select(kinds.to_vec()), select(ENTITIES), option::of(value), percent)
            .prop_map(|(holder, kind, entity, value, percent)| {
                let is_stake = matches!(kind.name, "equity_security" | "partnership_interest");
                Item { holder, kind, entity, value, percent: percent.filter(|_| is_stake) }
            });
    prop_oneof![
        1 => Just(Answer::Silence),
        1 => Just(Answer::Nil),
        3 => collection::vec(item, 1..=3).prop_map(Answer::Items),
    ]
}

pub(crate) fn facts() -> impl Strategy<Value = Facts> {
    let own = |section: usize| answer(&[DECLARANT], &KINDS[section]);
    (
        (1..100_000_u32).prop_map(|number| format!("DOI-{number:05}")),
        select(&["Imogen Thackwray", "Maëlle Ferrandino", "Declan O'Rourke-Vey", "Nils van der Aske"][..]),
        select(&["Treasury Analyst", "Director of Estates", "Head of Risk & Assurance"][..]),
        select(&["Finance", "Securities Operations", "Family Services"][..]),
        (2019..2027_u32, 1..=12_usize, 1..=28_u32),
        (own(0), own(1), own(2), answer(RELATIVES, KINDS.as_flattened())),
    )
        .prop_map(|(reference, declarant, role, unit, date, answers)| Facts {
            reference,
            declarant,
            role,
            unit,
            date,
            answers: answers.into(),
        })
}
