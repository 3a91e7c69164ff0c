//! Figures in sentences, such as "$4.2 billion". One is taken only where the sentence leaves no choice.

use std::sync::LazyLock;

use affiant_core::date::{self, Date};
use affiant_core::money::{Quantity, quantities};
use affiant_core::{Found, Span};
use regex::Regex;

use super::labels::Wanted;
use super::operand::Operand;
use crate::amount::{Amount, Unit};
use crate::filing::{Filing, passages};
use crate::question::english::ENGLISH;
use crate::question::plan::Plan;
use crate::regexes::regex;
use crate::tables::table::{FigureCell, Row};
use crate::{currency, words};

/// What may follow a figure and say what it counts.
static UNIT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:\s?%|\spercent|\sper\s(?:common\s)?share|\sshares)?"));
/// A figure after one of these, or before one of those, is a change or a limit.
const NOT_BEFORE: [&str; 14] = [
    "increased",
    "decreased",
    "increase",
    "decrease",
    "by",
    "up",
    "down",
    "rose",
    "fell",
    "grew",
    "declined",
    "note",
    "item",
    "section",
];
const NOT_AFTER: [&str; 6] = ["increase", "decrease", "higher", "lower", "year", "week"];
/// A figure soon after one of these is what the sentence is there to say.
const HOLDING: [&str; 10] =
    ["had", "have", "operated", "operate", "employed", "was", "were", "totaled", "totaling", "is"];
/// Long words that agree this far are one, as "terminating" and "termination" are.
const STEM: usize = 7;
/// A figure is within this many words of what it counts.
const REACH: usize = 14;

struct Stated {
    amount: Amount,
    span: Span,
    /// How many words of the sentence come before it.
    place: usize,
}

fn figures(filing: &Filing, sentence: Span) -> Vec<Stated> {
    let own = filing.source.slice(sentence);
    let stated = |found: Found<Quantity>| {
        let (figure, printed) = (found.value, &own[found.span.range()]);
        let unit = UNIT.find(&own[found.span.end..]).map_or("", |it| it.as_str());
        let (start, end) = (found.span.start, found.span.end + unit.len());
        let (before, after) = (words::all(&own[..start]), words::all(&own[end..]));
        let is_bare = unit.is_empty() && printed.bytes().all(|it| it.is_ascii_digit() || it == b',');
        let is_inside = own[..start].ends_with(|c: char| c.is_alphanumeric() || c == '-')
            || own[end..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        let is_date = is_bare
            && (after.first().is_some_and(|it| ["week", "month", "day", "country"].contains(&it.as_str()))
                || words::year(printed).is_some()
                || printed.len() <= 2 && own[end..].starts_with(','));
        let mut lead = before.iter().rev().filter(|it| !["approximately", "of"].contains(&it.as_str()));
        let is_change = lead.next().is_some_and(|it| NOT_BEFORE.contains(&it.as_str()))
            || after.first().is_some_and(|it| NOT_AFTER.contains(&it.as_str()));
        let unit = match (figure.has_sign, unit.trim()) {
            (false, "%" | "percent") => Unit::Percent,
            (false, "shares") => Unit::Shares,
            (false, _) => Unit::Count,
            (true, "") => Unit::Usd,
            (true, _) => Unit::PerShare,
        };
        let number = figure.number.checked_mul(figure.scale.into())?;
        (!is_inside && !is_date && !is_change).then(|| Stated {
            amount: Amount::written(number, unit)
                .of(figure.currency.unwrap_or(currency::dollar(filing.currency))),
            span: Span::new(sentence.start + start, sentence.start + end),
            place: before.len(),
        })
    };
    quantities(own).into_iter().filter_map(stated).collect()
}

/// A figure at a date that ends no year, as the cover's count of shares is.
fn on_day(filing: &Filing, sentence: Span, day: Date, wanted: &Wanted) -> Option<Operand> {
    let own = filing.source.slice(sentence).replace('\n', " ");
    let (all, measure) = (words::all(&own), wanted.measure.map(|at| &wanted.catalogue.measures[at]));
    let is_dated = date::find(&own).iter().any(|it| it.value.resolve(None) == Some(day));
    let is_named = measure.map_or(wanted.words.iter().all(|it| ENGLISH.holds(&all, it)), |it| {
        it.unit == Unit::Shares && all.contains(&"outstanding".to_owned())
    });
    let mut figures = figures(filing, sentence);
    figures.retain(|it| {
        it.span.len() > 4
            && (measure.is_none() || matches!(it.amount.unit(), Some(Unit::Shares | Unit::Count)))
    });
    let [only] = &figures[..] else { return None };
    let amount = measure.map_or(only.amount, |it| Amount::new(only.amount.value, it.unit));
    (is_dated && is_named).then(|| Operand { amount, span: only.span, label: String::new() })
}

/// The sentence's figure for the year, with how far it is from the words that were asked for.
fn read(filing: &Filing, sentence: Span, wanted: &Wanted, plan: &Plan) -> Option<(usize, Operand)> {
    let (text, is_forecast) = (filing.source.text(), plan.is_forecast);
    if let Some(day) = plan.odd_date {
        return on_day(filing, sentence, day, wanted).map(|found| (0, found));
    }
    let all = words::all(&text[sentence.range()]);
    let (places, content): (Vec<usize>, Vec<String>) =
        all.iter().cloned().enumerate().filter(|it| !words::is_joiner(&it.1)).unzip();
    let mut marks: Vec<Vec<usize>> = wanted
        .words
        .iter()
        .map(|word| {
            (0..all.len())
                .filter(|&at| {
                    ENGLISH.holds(&all[at..=at], word)
                        || word.len() > STEM && word.get(..STEM) == all[at].get(..STEM)
                })
                .collect()
        })
        .collect();
    if marks.iter().any(Vec::is_empty) {
        return None;
    }
    let measure = wanted.measure.map(|at| (at, &wanted.catalogue.measures[at]));
    marks.extend(measure.map(|(own, _)| {
        wanted
            .catalogue
            .mentions(&content)
            .into_iter()
            .filter(|it| it.0 == own)
            .map(|it| places[it.1.end - 1])
            .collect()
    }));
    let says = |words: &[&str]| all.iter().any(|it| words.contains(&it.as_str()));
    if says(&["expect", "plan", "anticipate", "expected", "will", "would"]) != is_forecast
        || says(&["quarter"])
    {
        return None;
    }
    let mut figures = figures(filing, sentence);
    // A count stands just before what it counts.
    figures.retain(|it| {
        it.amount.unit() != Some(Unit::Count)
            || marks.iter().flatten().any(|at| (it.place + 1..=it.place + 5).contains(at))
                && it.span.len() > 2
    });
    figures.retain(|it| match measure.map(|it| it.1.unit).or(wanted.unit) {
        Some(Unit::Count | Unit::Shares) => matches!(it.amount.unit(), Some(Unit::Count | Unit::Shares)),
        Some(Unit::Usd) if measure.is_none() => matches!(it.amount.unit(), Some(Unit::Usd | Unit::PerShare)),
        Some(unit) => it.amount.unit() == Some(unit),
        None => it.amount.unit() != Some(Unit::Count) || it.span.len() > 2,
    });
    let years: Vec<(usize, i16)> =
        all.iter().enumerate().filter_map(|(at, word)| Some((at, words::year(word)?))).collect();
    let distance = |it: &Stated| {
        marks
            .iter()
            .map(|places| places.iter().map(|at| at.abs_diff(it.place)).min())
            .try_fold(0, |most, it| Some(most.max(it?)))
    };
    let nearest = figures
        .iter()
        .filter_map(|it| Some((distance(it)?, it)))
        .min_by_key(|it| it.0)
        .filter(|it| it.0 <= REACH)?;
    let place = years.iter().position(|it| it.1 == wanted.year);
    let is_of_year = place.is_some()
        || wanted.year == filing.about.fiscal_year && years.iter().all(|it| it.1 > wanted.year);
    // The words must stand together, or they may be of different things in a list.
    let spread = marks.iter().filter_map(|it| it.iter().min_by_key(|at| at.abs_diff(nearest.1.place)));
    let is_between = |it: &Stated| {
        spread.clone().any(|&at| (at.min(nearest.1.place) + 1..at.max(nearest.1.place)).contains(&it.place))
    };
    if figures.len() != years.len() && figures.iter().any(is_between) {
        return None;
    }
    let chosen = match (&figures[..], &years[..]) {
        (_, [_, _, ..]) if figures.len() == years.len() => &figures[place?],
        ([only], [] | [_]) if is_of_year => only,
        ([only], _) if is_forecast && place == Some(0) => only,
        // "2,300 stores" needs no other sign.
        (_, [] | [_])
            if is_of_year
                && !says(&["respectively"])
                && figures.iter().all(|it| {
                    std::ptr::eq(it, nearest.1)
                        || nearest.0 <= marks.len() + 2 && distance(it) >= Some(nearest.0 + 3)
                        || distance(it) >= Some(2 * nearest.0)
                }) =>
        {
            nearest.1
        }
        _ => return None,
    };
    let is_plainly_said = all[..chosen.place].iter().rev().take(3).any(|it| HOLDING.contains(&it.as_str()));
    Some((
        nearest.0 + if is_plainly_said { 0 } else { 2 * REACH },
        Operand { amount: chosen.amount, span: chosen.span, label: String::new() },
    ))
}

/// `passages` are those that a search for the words gave.
pub(super) fn find(filing: &Filing, passages: &[usize], wanted: &Wanted, plan: &Plan) -> Option<Operand> {
    let spans = passages.iter().map(|&at| &filing.passages[at]).filter(|it| it.table.is_none());
    let sentences = spans.flat_map(|passage| passages::sentences(filing.source.text(), passage.span));
    let mut all: Vec<(usize, Operand)> =
        sentences.filter_map(|sentence| read(filing, sentence, wanted, plan)).collect();
    all.sort_by_key(|it| it.0);
    // Of several counts of one thing, the largest is the whole.
    let is_count = |it: &&(usize, Operand)| {
        it.0 < REACH && it.1.amount.unit() == Some(Unit::Count) && wanted.words.len() <= 1
    };
    if let Some((_, whole)) = all.iter().filter(is_count).max_by_key(|it| it.1.amount.value) {
        return Some(whole.clone());
    }
    let votes = |amount: Amount| all.iter().filter(|it| it.1.amount == amount).count();
    let leads = |amount: Amount| {
        all.iter().all(|it| it.1.amount == amount || votes(it.1.amount) * 2 <= votes(amount))
    };
    let (_, best) = all.iter().find(|it| leads(it.1.amount))?;
    Some(in_full(filing, best, wanted).unwrap_or_else(|| best.clone()))
}

/// The figure of a table that a sentence gives rounded, where its row has one of the words.
fn in_full(filing: &Filing, rounded: &Operand, wanted: &Wanted) -> Option<Operand> {
    let digits = rounded.amount.value.normalize().to_string().trim_end_matches('0').len().max(2) as u32;
    let rows = filing.tables.iter().flat_map(|table| &table.rows);
    let is_named = |row: &&Row| {
        row.words.iter().any(|own| {
            wanted.words.iter().any(|it| it == own || it.len() > STEM && it.get(..STEM) == own.get(..STEM))
        })
    };
    rows.filter(is_named).find_map(|row| {
        let is_same = |cell: &&FigureCell| {
            cell.amount.with(cell.amount.value.abs().round_sf(digits).unwrap_or_default()) == rounded.amount
        };
        let cell = row.cell(wanted.year).filter(is_same)?;
        Some(Operand {
            amount: cell.amount.with(cell.amount.value.abs()),
            span: cell.span,
            label: row.label.clone(),
        })
    })
}
