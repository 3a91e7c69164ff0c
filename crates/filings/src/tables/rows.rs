//! A table's rows: whole labels, their sub-headings, and each figure's year and unit.

use std::sync::LazyLock;

use affiant_core::date::{self, DateOrder};
use affiant_core::money::Currency;
use affiant_document::Document;
use affiant_layout::printed::{PrintedLine, text_of};
use regex::Regex;
use rust_decimal::Decimal;

use super::cells::{FigureLine, PrintedNumber};
use super::header::{self, Header, undated};
use super::table::{FigureCell, Row};
use crate::amount::{Amount, Unit};
use crate::filing::about::About;
use crate::filing::tags;
use crate::regexes::regex;
use crate::{currency, words};

static NO_YEAR: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)(?-u:\b)(change|vs?|versus|increase|decrease|variance|growth|quarters?|q[1-4]|(three|six|nine|[369]) months|1[2346] weeks)(?-u:\b)",
    )
});
static MONTH_DAY: LazyLock<Regex> =
    LazyLock::new(|| regex(&(affiant_core::date::month_shape() + r"\.? [0-9]{1,2}(?-u:\b)")));
const COUNTED: &str = "number membership member subscriber employee associate store carload unit transaction feet footage mile \
                       gallon count day hour owned leased";

/// What some words say of the period: nothing, that it is no fiscal year, or which.
fn period(about: &About, text: &str, month_day: Option<&str>) -> Option<Option<i16>> {
    let mut years: Vec<i16> =
        words::all(text).iter().filter_map(|it| words::year(it.trim_start_matches("fy"))).collect();
    years.dedup();
    let dated =
        |text: &str| date::find(text).last().and_then(|it| it.value.resolve(Some(DateOrder::MonthFirst)));
    let month_day = MONTH_DAY
        .find(text)
        .map(|it| it.as_str())
        .or(month_day)
        .filter(|_| !text.to_lowercase().contains("fiscal 2"));
    match years[..] {
        [] => dated(text).map(|day| about.year_ending(day)),
        [year] => Some(
            dated(text)
                .or_else(|| dated(&format!("{}, {year}", month_day?)))
                .map_or(Some(year), |day| about.year_ending(day)),
        ),
        _ => Some(None),
    }
}

fn unit(row: &Row, cells: &[PrintedNumber], table_has_dollars: bool) -> (Unit, bool) {
    let has = |words: &[String], wanted: &str| {
        words.iter().any(|word| wanted.split_whitespace().any(|it| it == word))
    };
    let (has_dollar, both) =
        (cells.iter().any(|it| it.has_dollar), [&row.section[..], &row.words[..]].concat());
    let per = |words: &[String]| words.iter().position(|it| it == "per").map(|at| has(&words[at..], "share"));
    let counts_shares = |words: &[String]| {
        has(&words[..words.iter().position(|it| it == "per").unwrap_or(words.len())], "share")
    };
    let is_equity = has(
        &row.words,
        "par authorized issued compensation based repurchase repurchases treasury cost purchase",
    );
    let has_cents = cells.iter().any(|it| it.number.scale() == 2)
        && cells.iter().all(|it| it.number.abs() < Decimal::from(100_000));
    let is_bare = row.words.len() <= 3;
    match per(&row.words)
        .or(per(&row.section).filter(|_| has_cents))
        .or(per(&words::content(&row.label)).filter(|_| has_cents))
    {
        _ if !has_dollar
            && !is_equity
            && (counts_shares(&row.words) || is_bare && counts_shares(&row.section) && !has_cents) =>
        {
            (Unit::Shares, true)
        }
        Some(true) if has_cents => (Unit::PerShare, false),
        _ if has_cents && has(&both, "eps") => (Unit::PerShare, false),
        Some(false) => (if has_dollar || table_has_dollars { Unit::Usd } else { Unit::Count }, false),
        _ if has_dollar => (Unit::Usd, !(has_cents && has(&row.words, "average price"))),
        _ if table_has_dollars && !has(&row.words, COUNTED) => (Unit::Usd, true),
        _ => (Unit::Count, true),
    }
}

/// Parts the lines before a row into a sub-heading and the start of its label.
fn lead(text: &str, between: &[PrintedLine], label: &mut String) -> Vec<String> {
    let mut lines: Vec<String> = between.iter().map(|line| text_of(text, &line.words)).collect();
    lines.retain(|it| {
        it.contains(char::is_alphabetic)
            && !it.contains("10-K")
            && !it.eq_ignore_ascii_case("table of contents")
    });
    let is_open = |line: &str| {
        line.ends_with([',', '&', '-', ';']) || line.rsplit(' ').next().is_some_and(words::is_joiner)
    };
    while let Some(line) = lines.pop_if(|line| {
        let is_cut = !label.starts_with(char::is_uppercase) && words::year(label).is_none()
            || is_open(line)
            || line.len() > 75;
        is_cut && !line.ends_with(':')
    }) {
        *label = format!("{line} {label}");
    }
    while let [.., above, below] = &mut lines[..]
        && below.starts_with(char::is_lowercase)
    {
        *above += &format!(" {below}");
        lines.pop();
    }
    lines
}

pub(super) fn read(
    document: &Document,
    (about, usual): (&About, Currency),
    header: &Header,
    lines: &[PrintedLine],
    mut from: usize,
    group: &[FigureLine],
) -> Vec<Row> {
    let text = document.source.text();
    let month_day = header.titles.iter().find_map(|title| MONTH_DAY.find(title)).map(|it| it.as_str());
    let is_quarterly =
        header.titles.iter().any(|it| it.to_lowercase().contains("three months") || it.contains("Quarter"));
    let column_year = |column: &header::Column| match NO_YEAR.is_match(&column.text) || is_quarterly {
        true => Some(None),
        false => period(about, &column.text, month_day),
    };
    let years: Vec<Option<Option<i16>>> = header.columns.iter().map(column_year).collect();
    let column_of = |cell: &PrintedNumber| header::nearest(&header.columns, cell.left, cell.right);
    let all = || group.iter().flat_map(|it| &it.2);
    let is_of_percents = |column: usize| {
        let mut own = all().filter(|cell| column_of(cell) == column);
        own.next().is_some_and(|first| first.has_percent)
            && own.all(|it| !it.has_dollar && it.number.abs() < Decimal::ONE_THOUSAND)
    };
    let percents: Vec<bool> = (0..years.len()).map(is_of_percents).collect();
    // A column's first sign holds for the figures below it, and its heading may name a currency too.
    let currency_of = |column: usize| {
        let signed = all().find(|it| it.has_dollar && column_of(it) == column);
        let headed = || header.columns[column].text.split(' ').find_map(|it| currency::as_dollars(it).1);
        let named = signed.and_then(|it| it.currency).or_else(headed).or(header.currency).unwrap_or(usual);
        if signed.is_some_and(|it| it.currency.is_none()) { currency::dollar(named) } else { named }
    };
    let currencies: Vec<Currency> = (0..years.len()).map(currency_of).collect();
    let has_dollars = all().any(|it| it.has_dollar)
        || header.currency.is_some()
        || header.titles.iter().any(|it| it.contains('$') || super::statement::titled(it).is_some());
    let is_each = header.titles.first().is_some_and(|it| it.contains(" per "));
    let above = header.titles.iter().take(3).chain([&header.intro]).find_map(|it| period(about, it, None));
    let (mut section, mut section_year, mut rows) = (Vec::new(), above.flatten(), Vec::new());
    for (at, length, printed) in group {
        // A column of words may stand between the label and the figures.
        let words = &lines[*at].words[..*length];
        let end = words
            .iter()
            .skip(2)
            .position(|it| it.is_apart && text[it.span.range()].starts_with(char::is_uppercase));
        let mut label = text_of(text, &words[..end.map_or(*length, |end| end + 2)]);
        for heading in lead(text, &lines[from..*at], &mut label) {
            let year = period(about, &heading, month_day).filter(|_| undated(&heading).len() <= 2);
            section_year = year.unwrap_or(section_year);
            section = undated(&heading);
        }
        from = at + 1;
        let own_year = period(about, &label, month_day).filter(|_| years.iter().all(Option::is_none));
        let mut row = Row {
            words: words::label(&label),
            label,
            section: section.clone(),
            part: None,
            cells: Vec::new(),
        };
        let (unit, is_scaled) = unit(&row, printed, has_dollars);
        let cell = |printed: &PrintedNumber| {
            let column = column_of(printed);
            let unit = if printed.has_percent || percents[column] { Unit::Percent } else { unit };
            let scale = match unit {
                Unit::Shares => header.share_scale,
                Unit::Usd if is_scaled => header.scale.or(is_each.then_some(1)),
                Unit::Count if is_scaled && !row.label.contains("Number of") => header.scale.or(Some(1)),
                _ => Some(1),
            };
            let undated =
                own_year.unwrap_or(section_year).filter(|_| years.iter().all(|it| it.flatten().is_none()));
            let currency = match printed.currency {
                None if printed.has_dollar => currency::dollar(currencies[column]),
                own => own.unwrap_or(currencies[column]),
            };
            let mut cell = FigureCell {
                span: printed.span,
                column,
                year: years[column].unwrap_or(undated),
                amount: Amount::written(printed.number.saturating_mul(scale.unwrap_or(1).into()), unit)
                    .of(currency),
                scale,
                tag: tags::at(document, printed.span),
            };
            // The tag knows the scale and the unit. Its sign is its concept's, which may not be the printed one.
            if let Some(tagged) = cell.tag.and_then(|at| tags::amount(&document.tags[at])) {
                let size = tagged.value.abs();
                cell.amount = tagged.with(if printed.number.is_sign_negative() { -size } else { size });
                cell.scale = cell.scale.or(Some(1));
            }
            cell
        };
        row.cells = printed.iter().map(cell).collect();
        if row.words.first().is_none_or(|word| word == "total") {
            section.clear();
        }
        rows.push(row);
    }
    rows
}
