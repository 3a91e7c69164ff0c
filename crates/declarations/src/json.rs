//! The JSON of the public contract.

use affiant_core::Cited;
use affiant_core::money::Sum;
use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use crate::record::{Declaration, Holder, Row};

/// Pairs written as an object, in their own order.
struct Object<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

struct AboutJson<'a>(&'a Declaration);

impl Serialize for AboutJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut about = serializer.serialize_map(Some(6))?;
        about.serialize_entry("reference", &self.0.reference())?;
        about.serialize_entry("email", &self.0.email())?;
        about.serialize_entry("role", &self.0.role())?;
        about.serialize_entry("unit", &self.0.unit())?;
        about.serialize_entry("period_start", &self.0.period_start())?;
        about.serialize_entry("period_end", &self.0.period_end())?;
        about.end()
    }
}

fn cited<T>(value: &Option<(T, Cited)>) -> Option<&Cited> {
    value.as_ref().map(|(_, cited)| cited)
}

impl Serialize for Declaration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let about = &self.about;
        let places = [
            ("declarant", cited(&about.declarant)),
            ("declared_on", cited(&about.declared_on)),
            ("reference", cited(&about.reference)),
            ("email", cited(&about.email)),
            ("role", cited(&about.role)),
            ("unit", cited(&about.unit)),
            ("period_start", cited(&about.period_start)),
            ("period_end", cited(&about.period_end)),
        ];
        let mut json = serializer.serialize_struct("Declaration", 14)?;
        json.serialize_field("source", &self.source)?;
        json.serialize_field("part", &self.part)?;
        json.serialize_field("sha256", &self.sha256)?;
        json.serialize_field("profile", &self.profile)?;
        json.serialize_field("form", &self.form)?;
        json.serialize_field("language", &self.language)?;
        json.serialize_field("reader", &self.read_by)?;
        json.serialize_field("declarant", &self.declarant())?;
        json.serialize_field("declared_on", &self.declared_on())?;
        json.serialize_field("warnings", &self.warnings)?;
        json.serialize_field("about", &AboutJson(self))?;
        json.serialize_field(
            "about_evidence",
            &Object(places.iter().filter_map(|&(field, cited)| Some((field, cited?)))),
        )?;
        json.serialize_field("rows", &self.rows)?;
        json.serialize_field("past", &self.past)?;
        json.end()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (basis, exact, low, high) = match self.amount().map(|money| money.sum) {
            Some(Sum::Exact(minor)) => ("exact", Some(minor), None, None),
            Some(Sum::Range(low, high)) => ("range", None, low, high),
            _ => ("not_stated", None, None, None),
        };
        let mut json = serializer.serialize_struct("Row", 24)?;
        json.serialize_field("section", &self.section)?;
        json.serialize_field("section_number", &self.section_number)?;
        json.serialize_field("outcome", &self.outcome())?;
        json.serialize_field("reason", &self.reason())?;
        json.serialize_field("holder", &self.holder)?;
        json.serialize_field("held_via", &self.holder.map(Holder::held_via))?;
        json.serialize_field("entity", &self.entity())?;
        json.serialize_field("entity_norm", &self.entity_norm())?;
        json.serialize_field("match_key", &self.match_key())?;
        json.serialize_field("interest_type", &self.interest_type())?;
        json.serialize_field("amount_basis", basis)?;
        json.serialize_field("amount_cents", &exact)?;
        json.serialize_field("amount_low_cents", &low)?;
        json.serialize_field("amount_high_cents", &high)?;
        json.serialize_field("currency", &self.amount().and_then(|money| money.currency))?;
        json.serialize_field("percent", &self.percent())?;
        json.serialize_field("heading", &self.heading)?;
        json.serialize_field("answer", &self.answer)?;
        json.serialize_field("change", &self.change)?;
        json.serialize_field("changed_on", &self.changed_on)?;
        json.serialize_field("details", &Object(self.details.iter().map(|(heading, text)| (heading, text))))?;
        json.serialize_field("confidence", &self.confidence)?;
        json.serialize_field("doubts", &self.doubts)?;
        json.serialize_field("evidence", self.evidence())?;
        json.end()
    }
}

impl Declaration {
    /// Appends its JSON on one line. Being no generic function, this is compiled with this crate's optimisations.
    #[doc(hidden)]
    pub fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("a declaration is JSON");
    }

    /// The same, indented.
    #[doc(hidden)]
    pub fn write_indented_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer_pretty(out, self).expect("a declaration is JSON");
    }
}
