//! A declaration's JSON as plain fields, and the ways between it and a [`Declaration`].
//!
//! These types hold what a [`Declaration`] can't: a reading by an earlier release, which lacks some fields, and a
//! row that a reviewer added from no document.

use affiant_core::date::Date;
use affiant_core::money::{Currency, Money, Sum};
use affiant_core::{Absence, Cited, Evidence, Finding, Warning};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::record::{
    About, Change, Declaration, Entity, FormUsed, Holder, Interest, InterestType, Outcome, ReadBy, Row,
};

/// How an amount is given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AmountBasis {
    /// As one figure.
    Exact,
    /// As a band.
    Range,
    /// It is not given.
    #[default]
    NotStated,
}

/// A row's JSON. Each field is what the method of that name gives on a [`Row`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Row` explains each")]
#[non_exhaustive]
pub struct RowData {
    pub section: String,
    pub section_number: Option<String>,
    pub outcome: Outcome,
    pub reason: Option<String>,
    pub holder: Option<Holder>,
    pub held_via: Option<String>,
    pub entity: Option<String>,
    pub entity_norm: Option<String>,
    pub match_key: Option<String>,
    pub interest_type: Option<InterestType>,
    #[serde(default)]
    pub amount_basis: AmountBasis,
    pub amount_cents: Option<i64>,
    pub amount_low_cents: Option<i64>,
    pub amount_high_cents: Option<i64>,
    pub currency: Option<Currency>,
    pub percent: Option<String>,
    pub heading: Option<String>,
    pub answer: Option<String>,
    pub change: Option<Change>,
    pub changed_on: Option<Date>,
    #[serde(default)]
    pub details: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(default)]
    pub doubts: Vec<String>,
    #[serde(default)]
    pub evidence: Vec<Evidence>,
}

/// The `about` of a declaration's JSON. Each field is what the method of that name gives on a [`Declaration`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Declaration` explains each")]
#[non_exhaustive]
pub struct AboutData {
    pub reference: Option<String>,
    pub email: Option<String>,
    pub role: Option<String>,
    pub unit: Option<String>,
    pub period_start: Option<Date>,
    pub period_end: Option<Date>,
}

/// A declaration's JSON, with rows of type `R`. Each field is what the method of that name gives on a [`Declaration`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Declaration` explains each")]
#[non_exhaustive]
pub struct DeclarationData<R = RowData> {
    pub source: String,
    pub part: Option<String>,
    pub sha256: String,
    pub profile: String,
    pub form: Option<FormUsed>,
    pub language: Option<String>,
    pub reader: ReadBy,
    pub declarant: Option<String>,
    pub declared_on: Option<Date>,
    pub warnings: Vec<Warning>,
    pub about: AboutData,
    /// Where each particular is written, by its name.
    pub about_evidence: IndexMap<String, Vec<Evidence>>,
    pub rows: Vec<R>,
    #[serde(default = "Vec::new")]
    pub past: Vec<R>,
}

impl<R> DeclarationData<R> {
    /// The same declaration with other rows. Those that have ended become rows of the new type.
    pub fn with_rows<S: From<R>>(self, rows: Vec<S>) -> DeclarationData<S> {
        DeclarationData {
            source: self.source,
            part: self.part,
            sha256: self.sha256,
            profile: self.profile,
            form: self.form,
            language: self.language,
            reader: self.reader,
            declarant: self.declarant,
            declared_on: self.declared_on,
            warnings: self.warnings,
            about: self.about,
            about_evidence: self.about_evidence,
            rows,
            past: self.past.into_iter().map(S::from).collect(),
        }
    }
}

impl RowData {
    /// A row of a section, with nothing in it yet.
    #[doc(hidden)]
    pub fn empty(section: &str) -> Self {
        Self {
            section: section.to_owned(),
            section_number: None,
            outcome: Outcome::NotStated,
            reason: None,
            holder: None,
            held_via: None,
            entity: None,
            entity_norm: None,
            match_key: None,
            interest_type: None,
            amount_basis: AmountBasis::NotStated,
            amount_cents: None,
            amount_low_cents: None,
            amount_high_cents: None,
            currency: None,
            percent: None,
            heading: None,
            answer: None,
            change: None,
            changed_on: None,
            details: IndexMap::new(),
            confidence: None,
            doubts: Vec::new(),
            evidence: Vec::new(),
        }
    }

    /// Sets the figures, their basis and the currency.
    #[doc(hidden)]
    pub fn set_amount(&mut self, amount: Option<Money>) {
        (self.amount_basis, self.amount_cents, self.amount_low_cents, self.amount_high_cents) =
            match amount.map(|it| it.sum) {
                Some(Sum::Exact(minor)) => (AmountBasis::Exact, Some(minor), None, None),
                Some(Sum::Range(low, high)) => (AmountBasis::Range, None, low, high),
                _ => (AmountBasis::NotStated, None, None, None),
            };
        self.currency = amount.and_then(|it| it.currency);
    }

    /// The value, fee or pay.
    pub fn amount(&self) -> Option<Money> {
        let sum = match self.amount_basis {
            AmountBasis::Exact => Sum::Exact(self.amount_cents?),
            AmountBasis::Range => Sum::Range(self.amount_low_cents, self.amount_high_cents),
            AmountBasis::NotStated => return None,
        };
        Some(Money::new(sum, self.currency))
    }

    /// Why the row is not stated, if it is not.
    pub fn absence(&self) -> Option<Absence> {
        let reason = self.reason.as_deref().filter(|_| self.outcome == Outcome::NotStated)?;
        Absence::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(reason)).ok()
    }
}

impl From<&Row> for RowData {
    fn from(row: &Row) -> Self {
        let mut data = Self {
            section_number: row.section_number.clone(),
            outcome: row.outcome(),
            reason: row.reason().map(str::to_owned),
            holder: row.holder,
            held_via: row.holder.map(|it| it.held_via().to_owned()),
            entity: row.entity().map(str::to_owned),
            entity_norm: row.entity_norm(),
            match_key: row.match_key(),
            interest_type: row.interest_type(),
            percent: row.percent(),
            heading: row.heading.clone(),
            answer: row.answer.clone(),
            change: row.change,
            changed_on: row.changed_on,
            details: row.details.iter().cloned().collect(),
            confidence: Some(row.confidence),
            doubts: row.doubts.clone(),
            evidence: row.evidence().to_vec(),
            ..Self::empty(&row.section)
        };
        data.set_amount(row.amount());
        data
    }
}

/// A particular's value. Its evidence is put among the `places`.
fn placed<T: Clone>(
    places: &mut IndexMap<String, Vec<Evidence>>,
    name: &str,
    particular: &Option<(T, Cited)>,
) -> Option<T> {
    let (value, cited) = particular.as_ref()?;
    places.insert(name.to_owned(), cited.to_vec());
    Some(value.clone())
}

impl From<&Declaration> for DeclarationData {
    fn from(it: &Declaration) -> Self {
        let (mut places, about) = (IndexMap::new(), &it.about);
        Self {
            source: it.source.clone(),
            part: it.part.clone(),
            sha256: it.sha256.clone(),
            profile: it.profile.clone(),
            form: Some(it.form.clone()),
            language: it.language.as_deref().map(str::to_owned),
            reader: it.read_by,
            declarant: placed(&mut places, "declarant", &about.declarant),
            declared_on: placed(&mut places, "declared_on", &about.declared_on),
            warnings: it.warnings.clone(),
            about: AboutData {
                reference: placed(&mut places, "reference", &about.reference),
                email: placed(&mut places, "email", &about.email),
                role: placed(&mut places, "role", &about.role),
                unit: placed(&mut places, "unit", &about.unit),
                period_start: placed(&mut places, "period_start", &about.period_start),
                period_end: placed(&mut places, "period_end", &about.period_end),
            },
            about_evidence: places,
            rows: it.rows.iter().map(RowData::from).collect(),
            past: it.past.iter().map(RowData::from).collect(),
        }
    }
}

impl TryFrom<RowData> for Row {
    type Error = &'static str;

    fn try_from(mut data: RowData) -> Result<Self, Self::Error> {
        const UNCITED: &str = "an interest or a nil has no evidence";
        let cited = Cited::new(std::mem::take(&mut data.evidence));
        let interest = |entity| {
            let percent = data.percent.as_deref().map(str::parse).transpose();
            let percent = percent.map_err(|_| "a percent is no decimal")?;
            Ok::<_, Self::Error>(Interest {
                entity,
                interest_type: data.interest_type,
                amount: data.amount(),
                percent,
            })
        };
        let finding = match (data.outcome, data.entity.clone(), data.reason.as_deref()) {
            (Outcome::NotStated, ..) => Finding::NotStated(
                data.absence().ok_or("a row that is not stated has no known reason")?,
                cited,
            ),
            (Outcome::NilDeclared, ..) => Finding::Nil(cited.ok_or(UNCITED)?),
            (Outcome::Extracted, None, _) => return Err("an interest has no entity"),
            (Outcome::Extracted, Some(name), _) => {
                Finding::Stated(interest(Entity::Named(name))?, cited.ok_or(UNCITED)?)
            }
            (_, _, Some("unnamed")) => Finding::Stated(interest(Entity::Unnamed)?, cited.ok_or(UNCITED)?),
            _ => Finding::Stated(interest(Entity::Unparsed)?, cited.ok_or(UNCITED)?),
        };
        Ok(Row {
            section: data.section,
            section_number: data.section_number,
            heading: data.heading,
            answer: data.answer,
            holder: data.holder,
            finding,
            change: data.change,
            changed_on: data.changed_on,
            details: data.details.into_iter().collect(),
            signs: Default::default(),
            confidence: data.confidence.ok_or("a row has no confidence")?,
            doubts: data.doubts,
        })
    }
}

/// A particular with its evidence, which it must have.
fn cited<T>(
    places: &IndexMap<String, Vec<Evidence>>,
    name: &str,
    value: Option<T>,
) -> Result<Option<(T, Cited)>, &'static str> {
    let cited = || places.get(name).cloned().and_then(Cited::new).ok_or("a particular has no evidence");
    value.map(|value| Ok((value, cited()?))).transpose()
}

impl TryFrom<DeclarationData<Row>> for Declaration {
    type Error = &'static str;

    fn try_from(data: DeclarationData<Row>) -> Result<Self, Self::Error> {
        let (places, about) = (&data.about_evidence, data.about);
        Ok(Declaration {
            about: About {
                declarant: cited(places, "declarant", data.declarant)?,
                declared_on: cited(places, "declared_on", data.declared_on)?,
                reference: cited(places, "reference", about.reference)?,
                email: cited(places, "email", about.email)?,
                role: cited(places, "role", about.role)?,
                unit: cited(places, "unit", about.unit)?,
                period_start: cited(places, "period_start", about.period_start)?,
                period_end: cited(places, "period_end", about.period_end)?,
            },
            source: data.source,
            part: data.part,
            sha256: data.sha256,
            profile: data.profile,
            form: data.form.ok_or("a declaration has no form")?,
            language: data.language.map(Into::into),
            read_by: data.reader,
            warnings: data.warnings,
            rows: data.rows,
            past: data.past,
        })
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        RowData::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Declaration {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        DeclarationData::<Row>::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}
