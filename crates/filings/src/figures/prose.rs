//! Figures in sentences, such as "$4.2 billion". One is taken only where the sentence leaves no choice.

use std::sync::LazyLock;

use affiant_core::Span;
use regex::Regex;
use rust_decimal::Decimal;

use super::Found;
use super::labels::Wanted;
use crate::amount::{Amount, SCALES, Unit};
use crate::filing::{Filing, passages};
use crate::question::ENGLISH;
use crate::{regex, words};

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(\$\s?)?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(\.[0-9]+)?(?:\s(thousand|million|billion|trillion))?(\s?%|\spercent|\sper\s(?:common\s)?share|\sshares)?",
    )
});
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
/// A figure is within this many words of what it counts.
const REACH: usize = 14;

struct Stated {
    amount: Amount,
    span: Span,
    /// How many words of the sentence come before it.
    place: usize,
}

fn figures(text: &str, sentence: Span) -> Vec<Stated> {
    let own = &text[sentence.range()];
    let stated = |found: regex::Captures| {
        let (whole, part) = (found.get_match(), |at| found.get(at).map_or("", |it| it.as_str()));
        let (before, after) = (words::all(&own[..whole.start()]), words::all(&own[whole.end()..]));
        let is_bare = whole.as_str() == part(2);
        let is_inside = own[..whole.start()].ends_with(|c: char| c.is_alphanumeric() || c == '-')
            || own[whole.end()..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        let is_date = is_bare
            && (words::year(part(2)).is_some() || part(2).len() <= 2 && own[whole.end()..].starts_with(','));
        let mut lead = before.iter().rev().filter(|it| !["approximately", "of"].contains(&it.as_str()));
        let is_change = lead.next().is_some_and(|it| NOT_BEFORE.contains(&it.as_str()))
            || after.first().is_some_and(|it| NOT_AFTER.contains(&it.as_str()));
        let unit = match (part(1).is_empty(), part(5).trim()) {
            (true, "%" | "percent") => Unit::Percent,
            (true, "shares") => Unit::Shares,
            (true, _) => Unit::Count,
            (false, "") => Unit::Usd,
            (false, _) => Unit::PerShare,
        };
        let number: Decimal = format!("{}{}", part(2).replace(',', ""), part(3)).parse().ok()?;
        let number =
            number.checked_mul(SCALES.iter().find(|it| it.0 == part(4)).map_or(1, |it| it.1).into())?;
        let span = Span::new(sentence.start + whole.start(), sentence.start + whole.end());
        (!is_inside && !is_date && !is_change).then(|| Stated {
            amount: Amount::written(number, unit),
            span,
            place: before.len(),
        })
    };
    NUMBER.captures_iter(own).filter_map(stated).collect()
}

/// The sentence's figure for the year, with how far it is from the words that were asked for.
fn read(filing: &Filing, sentence: Span, wanted: &Wanted, is_forecast: bool) -> Option<(usize, Found)> {
    let text = filing.source.text();
    let all = words::all(&text[sentence.range()]);
    let (places, content): (Vec<usize>, Vec<String>) =
        all.iter().cloned().enumerate().filter(|it| !words::is_joiner(&it.1)).unzip();
    let mut marks: Vec<Vec<usize>> = wanted
        .words
        .iter()
        .map(|word| (0..all.len()).filter(|&at| ENGLISH.holds(&all[at..=at], word)).collect())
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
    let mut figures = figures(text, sentence);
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
    let chosen = match (&figures[..], &years[..]) {
        (_, [_, _, ..]) if figures.len() == years.len() => &figures[place?],
        ([only], [] | [_]) if is_of_year => only,
        // "2,300 stores" needs no other sign.
        (_, [] | [_])
            if is_of_year
                && !says(&["respectively"])
                && figures
                    .iter()
                    .all(|it| std::ptr::eq(it, nearest.1) || distance(it) > Some(2 * nearest.0)) =>
        {
            nearest.1
        }
        _ => return None,
    };
    Some((
        nearest.0 + marks[0][0] / 4,
        Found { amount: chosen.amount, span: chosen.span, label: String::new() },
    ))
}

/// `passages` are those that a search for the words gave.
pub(super) fn find(filing: &Filing, passages: &[usize], wanted: &Wanted, is_forecast: bool) -> Option<Found> {
    let spans = passages.iter().map(|&at| &filing.passages[at]).filter(|it| it.table.is_none());
    let sentences = spans.flat_map(|passage| passages::sentences(filing.source.text(), passage.span));
    let mut all: Vec<(usize, Found)> =
        sentences.filter_map(|sentence| read(filing, sentence, wanted, is_forecast)).collect();
    all.sort_by_key(|it| it.0);
    let (least, best) = all.first()?;
    let votes = |amount: Amount| all.iter().filter(|it| it.1.amount == amount).count();
    let is_alone = all.iter().all(|(distance, it)| {
        it.amount == best.amount || *distance > 2 * least + 1 || votes(it.amount) < votes(best.amount)
    });
    is_alone.then(|| best.clone())
}
