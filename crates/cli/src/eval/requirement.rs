//! A bound that a figure must meet, for a CI gate.

use std::cmp::Ordering;
use std::str::FromStr;

use affiant_eval::compare::figures;
use affiant_eval::{Problem, Run};

const SIGNS: [(&str, &[Ordering]); 6] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("==", &[Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];

#[derive(Clone)]
pub(super) struct Requirement {
    text: String,
    figure: String,
    allowed: &'static [Ordering],
    bound: f64,
}

impl FromStr for Requirement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = SIGNS.iter().find_map(|&(sign, allowed)| {
            let (figure, bound) = text.split_once(sign)?;
            let bound = bound.trim().parse().ok().filter(|bound: &f64| bound.is_finite())?;
            Some(Self { text: text.to_owned(), figure: figure.trim().to_owned(), allowed, bound })
        });
        parsed.ok_or("write a figure, a sign and a number, such as 'row_exact>=0.9'")
    }
}

impl Requirement {
    /// Why the run falls short, if it does. A figure that was not measured meets no bound.
    pub(super) fn shortfall(&self, run: &Run) -> Result<Option<String>, Problem> {
        self.among(&figures(run).into_iter().map(|figure| (figure.name, figure.value)).collect::<Vec<_>>())
    }

    pub(super) fn among(&self, figures: &[(String, Option<f64>)]) -> Result<Option<String>, Problem> {
        let Some(&(_, value)) = figures.iter().find(|figure| figure.0 == self.figure) else {
            let names: Vec<&str> = figures.iter().map(|figure| figure.0.as_str()).collect();
            let message = format!("`{}` is no figure; use one of {}", self.figure, names.join(", "));
            return Err(Problem::in_file("--require".as_ref(), message));
        };
        Ok(match value {
            Some(value) if self.allowed.contains(&value.total_cmp(&self.bound)) => None,
            Some(value) => Some(format!("{} is required, and it is {value}", self.text)),
            None => Some(format!("{} is required, and it was not measured", self.text)),
        })
    }
}
