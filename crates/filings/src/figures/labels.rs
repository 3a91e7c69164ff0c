//! Finds a figure by the filing's own labels: a segment's, a product's, or one that the catalogue lacks.

use super::operand::Operand;
use super::reconcile;
use crate::amount::{Amount, Unit};
use crate::answer::{Lack, Missing};
use crate::catalogue::{Catalogue, Sign};
use crate::filing::Filing;
use crate::question::english::ENGLISH;
use crate::tables::header::undated;
use crate::tables::table::{FigureCell, Part, Row, Statement, Table};
use crate::words;

/// Two figures whose fit differs by less than this are both as likely.
const TIE: f32 = 0.2;
const OUTFLOWS: [&str; 9] = [
    "purchase",
    "payment",
    "repayment",
    "acquisition",
    "repurchase",
    "addition",
    "paid",
    "investment",
    "repaid",
];

/// What is looked for.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) measure: Option<usize>,
    pub(super) words: &'a [String],
    pub(super) year: i16,
    pub(super) unit: Option<Unit>,
    pub(super) statement: Option<Statement>,
    /// Whether only the three statements count.
    pub(super) is_in_statement: bool,
}

/// Whether a text has a word, or the words of which it is the initials.
fn holds(text: &[String], word: &String) -> bool {
    ENGLISH.holds(text, word) || spelled_out(text, word).is_some()
}

fn spelled_out<'t>(text: &'t [String], word: &str) -> Option<&'t [String]> {
    let is_of = |run: &&[String]| run.iter().zip(word.chars()).all(|(it, initial)| it.starts_with(initial));
    text.windows(word.len().max(1)).find(is_of).filter(|_| word.len() > 3 && word.len() == text.len())
}

/// The words around a figure, from the nearest out.
struct Surroundings<'t> {
    label: &'t [String],
    column: &'t [String],
    section: &'t [String],
    /// The labels of the rows just above, of which it may be a part.
    above: &'t [Row],
    titles: &'t [Vec<String>],
    intro: &'t [String],
}

impl Wanted<'_> {
    /// The words of a text that the question does not account for.
    fn unexplained<'t>(&self, text: &'t [String]) -> Vec<&'t String> {
        let named = self
            .catalogue
            .mentions(text)
            .into_iter()
            .find(|it| self.is_measure(it.0))
            .map(|it| it.1)
            .unwrap_or_default();
        let is_known = |at: usize, word: &String| {
            named.contains(&at)
                || word == "average" && text.iter().any(|it| it == "per")
                || word == "per"
                    && self.words.len() > 1
                    && text.last().is_some_and(|it| ENGLISH.holds(self.words, it))
                || ENGLISH.is_filler(word)
                || ENGLISH.holds(self.words, word)
                || word.starts_with(|c: char| c.is_ascii_digit())
        };
        let is_abbreviated = self.words.iter().any(|word| spelled_out(text, word).is_some());
        text.iter()
            .enumerate()
            .filter(|&(at, word)| !is_abbreviated && !is_known(at, word))
            .map(|it| it.1)
            .collect()
    }

    fn is_measure(&self, other: usize) -> bool {
        self.measure.is_some_and(|own| own == other || own == self.catalogue.in_dollars(other))
    }

    /// How badly a figure fits, if it can be the one at all.
    fn misfit(&self, surroundings: &Surroundings) -> Option<f32> {
        let Surroundings { label, column, section, above, titles, intro } = *surroundings;
        let near = [label, column, section];
        let mut misfit = 0.0;
        for word in self.words {
            misfit += match () {
                () if near.iter().any(|text| holds(text, word)) => 0.0,
                () if titles.iter().any(|text| holds(text, word)) => 0.4,
                () if holds(intro, word) => 0.8,
                () if above.iter().any(|row| {
                    row.words.len() > 1
                        && row.words.iter().all(|it| self.words.contains(it) || ENGLISH.is_filler(it))
                        && row.words.contains(word)
                }) =>
                {
                    1.0
                }
                () if word == "cash" && self.words.len() > 3 => 0.0,
                () => return None,
            };
        }
        let is_placed = |word: &String| {
            near.into_iter().chain(titles.iter().map(Vec::as_slice)).any(|text| holds(text, word))
        };
        if !self.words.is_empty() && !self.words.iter().any(is_placed) {
            return None;
        }
        // What a product or a region "was", with no measure named, is its revenue.
        let is_of_revenue = self.measure.is_none()
            && self.catalogue.opening(column).is_some_and(|it| {
                it == (self.catalogue.named("revenue").unwrap_or(usize::MAX), column.len())
            });
        let (left, spare) = (self.unexplained(label), self.unexplained(section));
        let is_global =
            section.iter().any(|it| ["global", "worldwide", "consolidated"].contains(&it.as_str()));
        let spare = if is_global { Vec::new() } else { spare };
        misfit -= if is_global { 0.5 } else { 0.0 };
        let is_bare = label.iter().all(|it| ENGLISH.is_filler(it));
        let own = label.iter().filter(|it| !ENGLISH.is_filler(it)).count();
        let is_distinct = |words: &[&String]| words.iter().any(|it| ENGLISH.is_distinct(it));
        if is_distinct(&left)
            || left.len() * 2 > own
            || left.len() > 1 && own < 5
            || !is_of_revenue && !self.unexplained(column).is_empty()
            || is_bare && !spare.is_empty()
        {
            return None;
        }
        if self.measure.is_some() {
            // The nearest words that name a measure must name this one.
            let texts = near
                .into_iter()
                .filter(|text| !text.iter().all(|it| self.words.contains(it) || ENGLISH.is_filler(it)));
            let mut named = texts
                .chain(titles.iter().map(Vec::as_slice))
                .map(|text| (text, self.catalogue.mentions(text)))
                .filter(|it| !it.1.is_empty());
            match named.next() {
                Some((text, all))
                    if all.iter().any(|it| self.is_measure(it.0))
                        && (text.len() > 6 || !is_distinct(&self.unexplained(text))) => {}
                None if self.catalogue.mentions(intro).iter().any(|it| self.is_measure(it.0)) => {
                    misfit += 0.5
                }
                _ => return None,
            }
        } else if !is_bare
            && self.words.iter().filter(|word| holds(label, word)).count() * 2
                < self
                    .words
                    .iter()
                    .filter(|word| {
                        self.words.len() > 3
                            && !holds(section, word)
                            && !titles.iter().any(|it| holds(it, word))
                    })
                    .count()
                    .max(1)
        {
            return None;
        }
        let title = titles.first().map_or(0, |it| self.unexplained(it).len().min(3));
        Some(
            misfit
                + 1.5 * left.len() as f32
                + 0.6 * spare.len().min(2) as f32
                + 0.15 * title as f32
                + if is_bare { 0.3 } else { 0.0 },
        )
    }

    fn unit_misfit(&self, cell: &FigureCell) -> Option<f32> {
        let unit = cell.amount.unit().filter(|_| cell.scale.is_some())?;
        match (self.measure.map(|at| self.catalogue.measures[at].unit), self.unit) {
            (Some(own), _) => (own == unit).then_some(0.0),
            (None, Some(Unit::Count)) => matches!(unit, Unit::Count | Unit::Shares).then_some(0.0),
            (None, Some(Unit::Percent)) => (unit == Unit::Percent).then_some(0.0),
            (None, Some(_)) if unit == Unit::Percent => None,
            (None, _) => Some(if unit == Unit::Usd { 0.0 } else { 0.1 }),
        }
    }

    /// Money spent is given as a positive sum, whether or not its table has it in brackets.
    fn signed(&self, table: &Table, row: &Row, cell: &FigureCell) -> Amount {
        let is_paid = matches!(row.part, Some(Part::Investing | Part::Financing))
            || table.statement == Some(Statement::CashFlow)
                && row.words.first().is_some_and(|it| OUTFLOWS.contains(&it.as_str()));
        let is_cost = match self.measure {
            Some(at) => self.catalogue.measures[at].sign == Sign::Cost,
            None => {
                is_paid
                    && row.words.iter().any(|it| OUTFLOWS.contains(&it.as_str()))
                    && !row.label.contains('(')
            }
        };
        if is_cost { cell.amount.with(cell.amount.value.abs()) } else { cell.amount }
    }
}

pub(super) fn find(filing: &Filing, wanted: &Wanted) -> Result<Option<Operand>, Missing> {
    let mut fits: Vec<(f32, &Table, usize, &FigureCell)> = Vec::new();
    for table in &filing.tables {
        // A table with one column and no year, such as a purchase price, is of the filing's own year.
        let is_undated = table.columns.len() == 1
            && wanted.year == filing.about.fiscal_year
            && table.rows.iter().flat_map(|row| &row.cells).all(|it| it.year.is_none());
        if !is_undated && table.rows.iter().all(|row| row.cell(wanted.year).is_none()) {
            continue;
        }
        let titles: Vec<Vec<String>> = table
            .titles
            .iter()
            .map(|it| undated(it))
            .filter(|it| it.iter().any(|it| !ENGLISH.is_filler(it)) && !it.iter().any(|it| it == "except"))
            .take(3)
            .collect();
        let intro = words::content(&table.intro);
        let bonus = match table.statement {
            Some(_) if table.statement == wanted.statement => 2.0,
            Some(Statement::CashFlow) => 0.5,
            Some(_) => 1.0,
            None if wanted.is_in_statement => continue,
            None if is_undated => -1.0,
            None => 0.0,
        };
        for (at, row) in table.rows.iter().enumerate() {
            // A bracket may hold the name that the question uses.
            let aside = words::content(&row.label);
            let label = if wanted.words.iter().any(|it| aside.contains(it) && !row.words.contains(it)) {
                &aside
            } else {
                &row.words
            };
            for cell in row.cells.iter().filter(|cell| is_undated || cell.year == Some(wanted.year)) {
                let surroundings = Surroundings {
                    label,
                    column: &table.columns[cell.column],
                    section: &row.section,
                    above: &table.rows[at.saturating_sub(3)..at],
                    titles: &titles,
                    intro: &intro,
                };
                let misfit = wanted
                    .unit_misfit(cell)
                    .and_then(|unit| Some(unit + wanted.misfit(&surroundings)? - bonus));
                fits.extend(misfit.map(|misfit| (misfit, table, at, cell)));
            }
        }
    }
    fits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(least, ..)) = fits.first() else { return Ok(None) };
    let size = |it: &(f32, &Table, usize, &FigureCell)| it.3.amount.value.abs();
    let votes =
        |one: &&(f32, &Table, usize, &FigureCell)| fits.iter().filter(|it| size(it) == size(one)).count();
    let tied = || fits.iter().take_while(|it| it.0 < least + TIE);
    let best = tied().min_by_key(|it| std::cmp::Reverse(votes(it))).expect("the first is among them");
    let &(_, table, at, cell) = best;
    let row = &table.rows[at];
    if let Some(&(_, other, place, rival)) =
        tied().find(|it| size(it) != size(best) && (votes(it) == votes(&best) || wanted.is_in_statement))
    {
        let show = |row: &Row, cell: &FigureCell| {
            format!("\"{}\", {}", row.label, cell.amount.words(Default::default()))
        };
        let message = format!(
            "several figures fit, such as {}, and {}; say which is meant",
            show(row, cell),
            show(&other.rows[place], rival)
        );
        return Err(Missing(Lack::AmbiguousFigure, message));
    }
    if wanted.measure.is_some() {
        reconcile::check(wanted.catalogue, table, at, cell)?;
    }
    Ok(Some(Operand { amount: wanted.signed(table, row, cell), span: cell.span, label: row.label.clone() }))
}
