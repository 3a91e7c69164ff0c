//! A return's key, and which rows of a reading agree with it.

use affiant_declarations::{Declaration, Holder, Outcome, Row};
use serde::Deserialize;

/// A line of `gold.jsonl`. A return on a form has `sections`, and a one-off declaration has `rows`.
#[derive(Debug, Deserialize)]
pub(crate) struct Key {
    pub(crate) file: String,
    pub(crate) family: Option<String>,
    #[serde(default)]
    sections: Vec<Section>,
    #[serde(default)]
    rows: Vec<KeyRow>,
}

#[derive(Debug, Deserialize)]
struct Section {
    heading: String,
    state: String,
    entities: Vec<Entity>,
}

#[derive(Debug, Deserialize)]
struct Entity {
    name: String,
    holder: Option<String>,
}

#[derive(Debug, Deserialize)]
struct KeyRow {
    section: String,
    outcome: Outcome,
    holder: Option<Holder>,
    entity_norm: Option<String>,
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

impl Entity {
    /// Whether a row has this name, give or take a legal form or a few words, and this holder.
    fn is(&self, row: &Row) -> bool {
        let mut names = [letters(&self.name), letters(row.entity().unwrap_or_default())];
        names.sort_by_key(String::len);
        let holder = match row.holder() {
            Some(Holder::Joint) => self.holder.as_deref().filter(|&it| it != "other").unwrap_or("self"),
            Some(Holder::Declarant) => "self",
            Some(Holder::Spouse | Holder::DomesticPartner) => "partner",
            _ => "other",
        };
        names[1].contains(&names[0])
            && names[0].len() * 2 >= names[1].len()
            && self.holder.as_deref().is_none_or(|it| it == holder)
    }
}

impl Section {
    fn has(&self, row: &Row) -> bool {
        let (own, theirs) = (letters(&self.heading), letters(row.heading().unwrap_or(row.section())));
        theirs.contains(&own) || theirs.len() > 15 && own.contains(&theirs)
    }

    /// Whether a section's rows have its state and all its entities.
    fn is_whole(&self, rows: &[&Row]) -> bool {
        let has = |outcome| rows.iter().any(|it| it.outcome() == outcome);
        let state = match () {
            () if has(Outcome::Extracted) || has(Outcome::Ambiguous) => "interest",
            () if has(Outcome::NotStated) => "not_stated",
            () => "nil",
        };
        !rows.is_empty()
            && state == self.state
            && self.entities.iter().all(|it| rows.iter().any(|row| it.is(row)))
    }

    fn allows(&self, row: &Row) -> bool {
        row.entity().is_none() || self.entities.is_empty() || self.entities.iter().any(|it| it.is(row))
    }
}

impl KeyRow {
    fn is(&self, row: &Row) -> bool {
        (self.section.as_str(), self.outcome, &self.entity_norm)
            == (row.section(), row.outcome(), &row.entity_norm())
            && (self.entity_norm.is_none() || self.holder == row.holder())
    }
}

impl Key {
    /// For each row, whether it is right and nothing in its section is left out.
    pub(crate) fn marks(&self, read: &Declaration) -> Vec<bool> {
        let rows = read.rows();
        if self.sections.is_empty() {
            let is_read = |own: &KeyRow| rows.iter().any(|it| own.is(it));
            let is_right = |row: &Row| {
                self.rows.iter().any(|it| it.is(row))
                    && self.rows.iter().filter(|it| it.section == row.section()).all(is_read)
            };
            return rows.iter().map(is_right).collect();
        }
        // A row whose heading the key words otherwise is in the section after the last row's.
        let mut places: Vec<Option<usize>> = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            let last = places.iter().flatten().last().copied();
            let from = last.unwrap_or(0);
            let named = (from..self.sections.len()).chain(0..from).find(|&it| self.sections[it].has(row));
            let next = Some(last.map_or(0, |it| it + 1))
                .filter(|&it| self.sections.get(it).is_some_and(|it| !rows.iter().any(|row| it.has(row))));
            let is_further = at > 0 && rows[at - 1].section() == row.section();
            places.push(if is_further { places[at - 1] } else { named.or(next) });
        }
        let under = |section: usize| {
            rows.iter().zip(&places).filter(|it| *it.1 == Some(section)).map(|it| it.0).collect::<Vec<_>>()
        };
        let is_right = |(row, place): (&Row, &Option<usize>)| {
            let Some(at) = *place else { return row.outcome() != Outcome::Extracted };
            // A question that was missed has its answer among those of the one before.
            let is_next_found = at + 1 == self.sections.len() || places.contains(&Some(at + 1));
            let is_first_found = places.contains(&Some(0));
            self.sections[at].is_whole(&under(at))
                && self.sections[at].allows(row)
                && is_next_found
                && is_first_found
        };
        rows.iter().zip(&places).map(is_right).collect()
    }
}
