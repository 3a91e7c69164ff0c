//! Which of the three statements a table is, and which part of it each row is in.

use std::sync::LazyLock;

use super::table::{Part, Row, Statement};
use crate::pattern::Phrases;
use crate::words;

fn compiled<T: Copy>(list: &[(T, &str)]) -> Vec<(T, Phrases)> {
    list.iter().map(|&(kind, text)| (kind, text.to_owned().into())).collect()
}

static TITLES: LazyLock<Vec<(Statement, Phrases)>> = LazyLock::new(|| {
    compiled(&[
        (
            Statement::Income,
            "statements [consolidated] [comprehensive] income|operations|earnings|loss [comprehensive] [income|loss], \
             income|earnings statements",
        ),
        (
            Statement::Balance,
            "balance sheets, statements [consolidated] financial position|condition, financial position",
        ),
        (Statement::CashFlow, "statements [consolidated] cash flows, cash flow statements"),
    ])
});

/// Each part ends with a row like this.
static ENDS: LazyLock<Vec<(Part, Phrases)>> = LazyLock::new(|| {
    compiled(&[
        (Part::CurrentAssets, "total current assets"),
        (Part::OtherAssets, "total assets"),
        (Part::CurrentLiabilities, "total current liabilities"),
        (Part::OtherLiabilities, "total liabilities *"),
        (Part::Operating, "[net|total] cash * operating activities, net cash * operations"),
        (Part::Investing, "[net|total] cash * investing [activities]"),
        (Part::Financing, "[net|total] cash * financing [activities]"),
    ])
});

/// The statement of which a line is the title. The company's name may stand before it.
pub(super) fn titled(line: &str) -> Option<Statement> {
    let words = words::label(line);
    let start = words
        .iter()
        .position(|word| word == "consolidated")
        .filter(|&at| at == 0 || words[at - 1] != "statement");
    let own = &words[start.map_or(0, |at| at + 1)..];
    let end = own
        .iter()
        .position(|word| ["continued", "year", "as", "million", "thousand"].contains(&word.as_str()));
    let is_title = words.len() <= 16 && !line.ends_with('.') && line.starts_with(|c: char| !c.is_lowercase());
    TITLES
        .iter()
        .find(|(_, titles)| is_title && titles.rank(&own[..end.unwrap_or(own.len())]).is_some())
        .map(|it| it.0)
}

/// Gives the rows their parts, and says which statement they are by themselves.
pub(super) fn by_content(rows: &mut [Row]) -> Option<Statement> {
    let mut part = None;
    for row in rows.iter_mut().rev() {
        part = ENDS
            .iter()
            .find(|(_, ends)| row.names().any(|it| ends.rank(&it).is_some()))
            .map(|it| it.0)
            .or(part);
        row.part = part;
    }
    let has = |part| rows.iter().any(|row| row.part == Some(part));
    let says =
        |words: &[&str]| rows.iter().any(|row| row.words.iter().any(|it| words.contains(&it.as_str())));
    let is_income = says(&["revenue", "sale"]) && says(&["before"]) && says(&["diluted"]);
    match rows.len() {
        ..12 => None,
        _ if has(Part::Operating) && has(Part::Investing) && has(Part::Financing) => {
            Some(Statement::CashFlow)
        }
        _ if has(Part::CurrentAssets) && has(Part::OtherLiabilities) && says(&["equity"]) => {
            Some(Statement::Balance)
        }
        _ => is_income.then_some(Statement::Income),
    }
}
