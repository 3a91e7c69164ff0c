//! Tokens, latency and cost. A figure that was not measured is null, never zero.

use std::collections::BTreeMap;
use std::path::Path;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, parse_toml, read_text};

/// Token counts. Cached tokens are among the input, and reasoning tokens among the output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    /// Sent.
    #[serde(alias = "prompt_tokens", alias = "input_tokens")]
    pub input: Option<u64>,
    /// Sent, and served from the provider's cache.
    #[serde(alias = "cached_tokens")]
    pub cached: Option<u64>,
    /// Received.
    #[serde(alias = "completion_tokens", alias = "output_tokens")]
    pub output: Option<u64>,
    /// Spent on reasoning.
    #[serde(alias = "reasoning_tokens")]
    pub reasoning: Option<u64>,
}

impl Tokens {
    pub(super) fn total(all: impl Iterator<Item = Self> + Clone) -> Self {
        let sum = |count: fn(Self) -> Option<u64>| all.clone().filter_map(count).reduce(u64::saturating_add);
        Self {
            input: sum(|it| it.input),
            cached: sum(|it| it.cached),
            output: sum(|it| it.output),
            reasoning: sum(|it| it.reasoning),
        }
    }

    /// Each count with its name.
    pub fn named(&self) -> [(&'static str, Option<u64>); 4] {
        [
            ("input", self.input),
            ("cached", self.cached),
            ("output", self.output),
            ("reasoning", self.reasoning),
        ]
    }
}

/// Milliseconds for one document, by nearest rank.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Latency {
    /// Half took no longer.
    pub median: Option<f64>,
    /// 95% took no longer.
    pub p95: Option<f64>,
}

impl Latency {
    pub(super) fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let rank = |percent: usize| {
            let time = times.get((times.len() * percent).div_ceil(100).checked_sub(1)?)?;
            Some((time * 1000.0).round() / 1000.0)
        };
        Self { median: rank(50), p95: rank(95) }
    }
}

/// Prices for a million tokens.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Prices {
    input: Decimal,
    cached: Option<Decimal>,
    output: Decimal,
}

/// The user's own prices, as they stood on a date. affiant ships none, because they change.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RateCard {
    date: toml::Value,
    currency: String,
    models: BTreeMap<String, Prices>,
}

/// What a run cost by a rate card.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// The card's currency.
    pub currency: String,
    /// The card's date.
    pub rates_of: String,
    /// The whole run.
    pub total: Decimal,
    /// One document, on average.
    pub per_form: Decimal,
    /// The number of documents to which it is projected.
    pub volume: u64,
    /// That many documents.
    pub projected: Decimal,
}

impl RateCard {
    /// Reads a card, which must be dated.
    pub fn load(file: &Path) -> Result<Self, Problem> {
        let card: Self = parse_toml(file, &read_text(file)?)?;
        match card.day().parse::<jiff::civil::Date>() {
            Ok(_) => Ok(card),
            Err(_) => {
                Err(Problem::in_file(file, "`date` must be the day of these prices, such as 2026-01-31"))
            }
        }
    }

    fn day(&self) -> String {
        self.date
            .as_str()
            .map_or_else(|| self.date.as_datetime().map(ToString::to_string).unwrap_or_default(), Into::into)
    }

    /// Whether it has prices for a model.
    pub fn covers(&self, model: &str) -> bool {
        self.models.contains_key(model)
    }

    pub(super) fn cost(&self, model: &str, tokens: Tokens, forms: usize, volume: u64) -> Option<Cost> {
        let prices = self.models.get(model)?;
        let (input, cached) = (tokens.input?, tokens.cached.unwrap_or(0));
        let parts = [
            (input.saturating_sub(cached), prices.input),
            (cached, prices.cached.unwrap_or(prices.input)),
            (tokens.output?, prices.output),
        ];
        let add = |sum: Decimal, (count, price): (u64, Decimal)| {
            sum.checked_add(Decimal::from(count).checked_mul(price)?)
        };
        let total = parts.into_iter().try_fold(Decimal::ZERO, add)? / Decimal::from(1_000_000);
        let per_form = total.checked_div(forms.into())?;
        Some(Cost {
            currency: self.currency.clone(),
            rates_of: self.day(),
            total: total.round_dp(6).normalize(),
            per_form: per_form.round_dp(8).normalize(),
            volume,
            projected: per_form.checked_mul(volume.into())?.round_dp(2),
        })
    }
}
