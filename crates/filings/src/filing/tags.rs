//! Inline XBRL facts as typed figures.

use affiant_core::Span;
use affiant_core::date::Date;
use affiant_core::money::Currency;
use affiant_document::{Document, Tag};
use rust_decimal::Decimal;

use super::about::About;
use crate::amount::{Amount, Unit};

/// A year has 52 or 53 weeks.
const DAYS_IN_A_YEAR: std::ops::RangeInclusive<i32> = 355..=375;

/// The tag on a printed number.
pub(crate) fn at(document: &Document, span: Span) -> Option<usize> {
    let at = document.tags.partition_point(|tag| tag.span.start < span.start);
    document.tags.get(at).filter(|tag| tag.span.overlaps(span)).map(|_| at)
}

/// The currency of a sum, or of a sum for each share.
pub(crate) fn currency(tag: &Tag) -> Option<Currency> {
    let code = tag.unit.strip_suffix("/shares").unwrap_or(&tag.unit);
    (code.len() == 3 && code.bytes().all(|it| it.is_ascii_uppercase())).then(|| code.parse().ok())?
}

/// With the sign of its concept.
pub(crate) fn amount(tag: &Tag) -> Option<Amount> {
    let currency = currency(tag);
    let unit = match &*tag.unit {
        own if currency.is_some() && own.contains('/') => Unit::PerShare,
        _ if currency.is_some() => Unit::Usd,
        "shares" => Unit::Shares,
        "pure" if tag.value.ends_with("e-2") => Unit::Percent,
        "pure" => Unit::Ratio,
        other if other.len() > 3 && !other.contains('/') => Unit::Count,
        _ => return None,
    };
    Some(Amount::new(Decimal::from_scientific(&tag.value).ok()?, unit).of(currency.unwrap_or(Currency::USD)))
}

/// The fiscal year that a tag covers, or at whose end it stands.
pub(crate) fn year(tag: &Tag, about: &About) -> Option<i16> {
    let end: Date = tag.end.parse().ok()?;
    let is_year =
        tag.start.parse().ok().is_none_or(|start: Date| DAYS_IN_A_YEAR.contains(&(end - start).get_days()));
    about.year_ending(end).filter(|_| is_year)
}

pub(crate) fn concept(tag: &Tag) -> &str {
    tag.name.rsplit(':').next().unwrap_or_default()
}
