//! The 2019 revision: typed sentences under numbered headings.

use super::dice::Dice;
use super::facts::{Amount, Answer, Date, Entity, Facts, Holder, InterestKind, Item, Range};
use super::print::{ATTESTATION, DOTS, TITLE, amount, dollars, head, legend, sections};

const GUIDANCE: &str = "Complete all four sections in your own words. Where you have nothing to\n\
                        declare, write \"None\". Give a value as a figure or as a band.";

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const SHORT_NILS: &[&str] = &["None.", "None.", "Nil.", "N/A", "Nothing to declare."];

/// Each speaks of its own section only, so that it cannot answer a silent one.
const NILS: [&[&str]; 4] = [
    &[
        "I hold no securities.",
        "I do not own any shares, bonds or fund units.",
        "I have no securities to declare.",
    ],
    &[
        "I hold no directorships.",
        "I am not a director, officer or trustee of any organisation.",
        "I held no directorships during the period.",
    ],
    &[
        "I have no outside engagements.",
        "I have not undertaken any outside work.",
        "There are no outside engagements to report.",
    ],
    &[
        "No member of my family has an interest to declare.",
        "I have no family interests to declare.",
        "My close relatives hold no such interests.",
    ],
];

pub(super) fn print(facts: &Facts, dice: &mut Dice) -> String {
    let Date { year, month, day } = facts.date;
    let width = dice.pick(&[64, 72, 78]);
    let mut form = format!("{TITLE} (Rev. 2019)\n\n");
    for (label, value) in head(facts, format!("{day:02}-{}-{year}", MONTHS[month as usize - 1])) {
        form += &format!("{label}: {value}\n");
    }
    form += &format!("\n{GUIDANCE}\n");
    for (index, heading, answer) in sections(facts) {
        let paragraphs = match answer {
            Answer::Items(items) => {
                let sentences: Vec<_> = items.iter().map(|item| sentence(item, dice)).collect();
                if dice.one_in(2) { vec![sentences.join(" ")] } else { sentences }
            }
            Answer::Nil if dice.one_in(2) => vec![dice.pick(SHORT_NILS).to_owned()],
            Answer::Nil => vec![dice.pick(NILS[index]).to_owned()],
            Answer::Blank | Answer::Missing => vec![dice.pick(&["", "", "-", DOTS]).to_owned()],
        };
        form += &format!("\n{}. {heading}\n", index + 1);
        form.extend(paragraphs.iter().map(|paragraph| wrapped(paragraph, width)));
    }
    form + &format!("\nValue bands: {}\n\n{ATTESTATION}\n", legend(facts).join("; "))
}

/// Breaks lines as a typist would, which is often inside a name.
fn wrapped(text: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => *line += &format!(" {word}"),
            _ => lines.push(format!("   {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn sentence(item: &Item, dice: &mut Dice) -> String {
    let (own, relatives, rest) = dice.pick(predicates(item.kind));
    let opening = match item.holder {
        Holder::Declarant => format!("I {own}"),
        _ => format!("My {} {relatives}", item.relation.to_lowercase()),
    };
    let entity = match &item.entity {
        Entity::Named(name) => name.printed.as_str(),
        Entity::Portfolio => dice.pick(&[
            "various listed companies",
            "a number of companies",
            "a portfolio of listed companies",
        ]),
        Entity::ToBeConfirmed => dice.pick(&[
            "a company whose name is still to be confirmed",
            "a new company (name to be confirmed)",
            "a company that has yet to be named",
        ]),
    };
    let mut words = format!("{opening} {rest} {entity}");
    if let Some(percent) = item.percent {
        let wording = dice.pick(&[", a {}% stake", ", with a stake of {}%", ", an interest of {} per cent"]);
        words +=
            &wording.replace("a {}", if percent == "8" { "an {}" } else { "a {}" }).replace("{}", percent);
    }
    if let Some(value) = item.amount {
        words += &worth(item.kind, value, dice);
    }
    if words.ends_with('.') { words } else { words + "." }
}

fn worth(kind: InterestKind, value: Amount, dice: &mut Dice) -> String {
    let wordings: &[&str] = match (value, kind) {
        (Amount::Band(_), _) => &[", in value {}", ", valued in {}", ", with a value in {}"],
        (Amount::Range(Range::Between(low, high)), _) if dice.one_in(2) => {
            return format!(", worth between {} and {}", dollars(low), dollars(high));
        }
        (_, InterestKind::Shares | InterestKind::Debt | InterestKind::Fund | InterestKind::Partnership) => {
            &[", valued at {}", ", worth {}", ", with a value of {}", ", currently worth {}"]
        }
        (_, InterestKind::Employment) => &[", earning {} a year", ", on a salary of {}", ", for pay of {}"],
        _ => &[", for a fee of {}", ", for fees of {} a year", ", with annual fees of {}"],
    };
    dice.pick(wordings).replace("{}", &amount(value, dice))
}

/// The declarant's verb, a relative's verb, and the words up to the entity.
fn predicates(kind: InterestKind) -> &'static [(&'static str, &'static str, &'static str)] {
    match kind {
        InterestKind::Shares => &[
            ("hold", "holds", "shares in"),
            ("own", "owns", "ordinary shares in"),
            ("have", "has", "a shareholding in"),
            ("own", "owns", "common stock of"),
        ],
        InterestKind::Debt => &[
            ("hold", "holds", "bonds issued by"),
            ("own", "owns", "loan notes of"),
            ("hold", "holds", "debentures in"),
        ],
        InterestKind::Fund => &[
            ("hold", "holds", "units in"),
            ("own", "owns", "fund units in"),
            ("have", "has", "a fund holding in"),
        ],
        InterestKind::Director => &[
            ("am", "is", "a director of"),
            ("serve", "serves", "as a non-executive director of"),
            ("sit", "sits", "on the board of directors of"),
        ],
        InterestKind::Officer => &[
            ("am", "is", "company secretary of"),
            ("act", "acts", "as company secretary to"),
            ("hold", "holds", "the office of treasurer at"),
        ],
        InterestKind::Trustee => &[
            ("am", "is", "a trustee of"),
            ("serve", "serves", "as a trustee of"),
            ("act", "acts", "as an unpaid trustee for"),
        ],
        InterestKind::Consultancy => &[
            ("am", "is", "a consultant to"),
            ("provide", "provides", "consultancy services to"),
            ("do", "does", "consulting work for"),
        ],
        InterestKind::Employment => &[
            ("am", "is", "employed by"),
            ("am", "is", "a part-time employee of"),
            ("have", "has", "a weekend job with"),
        ],
        InterestKind::Partnership => &[
            ("am", "is", "a partner in"),
            ("hold", "holds", "a partnership interest in"),
            ("am", "is", "a limited partner in"),
        ],
    }
}
