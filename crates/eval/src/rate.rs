//! A share of cases, with its 95% Wilson interval.

use std::fmt;

use serde::{Deserialize, Serialize};

/// With fewer cases than this, an interval can be wider than 17 points each way, which supports no claim.
pub const ENOUGH: usize = 30;
const Z: f64 = 1.959_964;

/// So many of so many. With no cases the rate and its bounds are null.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// The numerator.
    pub hits: usize,
    /// The denominator.
    pub total: usize,
    /// From 0 to 1.
    pub rate: Option<f64>,
    /// The interval's lower end.
    pub low: Option<f64>,
    /// The interval's upper end.
    pub high: Option<f64>,
}

/// The Wilson interval around a rate seen in `total` cases.
fn wilson(rate: f64, total: usize) -> (f64, f64) {
    let (n, zz) = (total as f64, Z * Z);
    let centre = (rate + zz / (2.0 * n)) / (1.0 + zz / n);
    let half = Z * (rate * (1.0 - rate) / n + zz / (4.0 * n * n)).sqrt() / (1.0 + zz / n);
    ((centre - half).max(0.0), (centre + half).min(1.0))
}

impl Rate {
    /// `hits` of `total`.
    pub fn new(hits: usize, total: usize) -> Self {
        if total == 0 {
            return Self::default();
        }
        let rate = hits as f64 / total as f64;
        let (low, high) = wilson(rate, total);
        let rounded = |share: f64| Some((share * 1e6).round() / 1e6);
        Self { hits, total, rate: rounded(rate), low: rounded(low), high: rounded(high) }
    }

    /// The rate as a percentage. It is "100%" only if every case is a hit.
    pub fn percent(&self) -> String {
        match self.rate {
            None => "–".to_owned(),
            Some(_) if self.hits == self.total => "100%".to_owned(),
            Some(rate) => format!("{:.1}%", (rate * 100.0).min(99.9)),
        }
    }

    /// The interval, in percent.
    pub fn interval(&self) -> String {
        let bounds = self.low.zip(self.high);
        bounds.map_or("–".to_owned(), |(low, high)| format!("{:.1} to {:.1}", low * 100.0, high * 100.0))
    }
}

impl FromIterator<bool> for Rate {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        let (hits, total) =
            cases.into_iter().fold((0, 0), |(hits, total), hit| (hits + usize::from(hit), total + 1));
        Self::new(hits, total)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.total {
            0 => f.write_str("no cases"),
            total => write!(f, "{} ({} of {total}; {})", self.percent(), self.hits, self.interval()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_widths_at_a_rate_of_one_half() {
        let half_width = |total| {
            let (low, high) = wilson(0.5, total);
            format!("{:.1}", (high - low) * 50.0)
        };
        assert_eq!([30, 25, 20, 15].map(half_width), ["16.8", "18.2", "20.1", "22.6"]);
    }

    #[test]
    fn a_perfect_score_still_has_an_interval_and_no_cases_have_no_rate() {
        assert_eq!(Rate::new(60, 60).to_string(), "100% (60 of 60; 94.0 to 100.0)");
        assert_eq!(Rate::new(9_999, 10_000).percent(), "99.9%");
        assert_eq!(Rate::new(0, 0).rate, None);
    }
}
