//! Declarations as FollowTheMoney entities.
//!
//! Lines with one id are fragments of one entity, which that model's tools merge. A nil, an unanswered section
//! and an unnamed interest each become a note, so that a person with no links is never taken to have declared none.
//! Interests that have ended are left out, since a link with no end date would pass for a current one.

use affiant_core::Outcome;
use affiant_declarations::flat::{amount, quotes, text};
use affiant_declarations::{AmountBasis, InterestType, RowData};
use serde_json::{Value, json};

use super::sink::{Exported, Out, Sink};
use super::tables::said;
use crate::digest::sha256;
use crate::fault::Result;
use crate::item::mark::{Mark, Reviewed};
use crate::record::reviewed::{DeclarationRecord, Record, Registered};
use crate::words::word;

pub(super) struct Entities<'a>(pub(super) Out<'a>);

/// Who made a review and when, and what it replaced.
fn reviewed(mark: &Mark) -> String {
    let (done, was) = (format!("{} by {} at {}", word(mark.status), mark.by, mark.at), said(&mark.was));
    if was.is_empty() { done } else { format!("{done}, and read as {was}") }
}

/// What a reviewer did to a row, and whether its declaration still stands.
fn standing(place: &Registered, row: &Reviewed<RowData>) -> Vec<String> {
    let changed = row.change.map(|change| format!("notice of {}", change.as_str()));
    let superseded = place.superseded_by.map(|id| format!("superseded by record {id}"));
    row.review.iter().map(reviewed).chain(changed).chain(superseded).collect()
}

/// The schema of what an interest is in, that of the link to it, and the link's two ends.
fn schemata(interest: Option<InterestType>) -> [&'static str; 4] {
    use InterestType::*;
    match interest {
        Some(EquitySecurity | PartnershipInterest) => ["Company", "Ownership", "owner", "asset"],
        Some(FundHolding | DebtSecurity) => ["Security", "Ownership", "owner", "asset"],
        Some(Directorship | OfficerRole | Trusteeship) => {
            ["Organization", "Directorship", "director", "organization"]
        }
        Some(OutsideEmployment | Consultancy) => ["Organization", "Employment", "employee", "employer"],
        Some(Land) => ["RealEstate", "Ownership", "owner", "asset"],
        // A row does not say which way a gift or a debt goes, as a Payment or a Debt would have to.
        _ => ["LegalEntity", "UnknownLink", "subject", "object"],
    }
}

/// A row's own words, and then its question with the whole answer.
fn description(row: &RowData) -> Vec<String> {
    let asked: Vec<&str> = row.heading.iter().chain(&row.answer).map(String::as_str).collect();
    let mut all = vec![quotes(&row.evidence), asked.join(" — ")];
    all.retain(|it| !it.is_empty());
    all.dedup();
    all
}

impl Entities<'_> {
    /// Writes an entity, and gives its id.
    fn entity(&mut self, schema: &str, identity: Value, mut properties: Value) -> Result<String> {
        let id = format!("affiant-{}", &sha256(format!("{schema}{identity}"))[..32]);
        if let Some(properties) = properties.as_object_mut() {
            properties.retain(|_, value| !value.is_null() && *value != json!("") && *value != json!([]));
            properties.values_mut().filter(|it| !it.is_array()).for_each(|it| *it = json!([text(it)]));
        }
        serde_json::to_writer(&mut self.0, &json!({"id": id, "schema": schema, "properties": properties}))?;
        self.0.write_all(b"\n")?;
        Ok(id)
    }

    /// The declarant, or a relative of theirs, who is known only by how they are related.
    fn holder(&mut self, declarant: &str, name: Option<&str>, row: &RowData) -> Result<String> {
        let Some(relation) = row.holder.filter(|it| !it.is_direct()).map(|it| it.as_str()) else {
            return Ok(declarant.to_owned());
        };
        let relationship = relation.replace('_', " ");
        let name = format!("{relationship} of {}", name.unwrap_or("the declarant"));
        let relative = self.entity("Person", json!([declarant, relation]), json!({"name": name}))?;
        self.entity(
            "Family",
            json!(relative),
            json!({"person": declarant, "relative": relative, "relationship": relationship}),
        )?;
        Ok(relative)
    }
}

impl Sink for Entities<'_> {
    fn record(&mut self, exported: &Exported) -> Result<()> {
        let Exported::Record { record: Record::Declaration(record), documents, .. } = exported else {
            return Ok(());
        };
        let DeclarationRecord { declaration: it, about_review, register: place, .. } = &**record;
        let (file, name) = (json!([it.sha256, it.part]), it.declarant.as_deref());
        let proof = self.entity(
            "Document",
            file.clone(),
            json!({"fileName": documents[0].name, "title": it.part, "date": it.declared_on,
                "summary": it.form.as_ref().and_then(|form| form.title())}),
        )?;
        let corrected = about_review.as_ref().map(|mark| format!("particulars {}", reviewed(mark)));
        let person = json!({"name": name.unwrap_or("(name not found)"), "position": it.about.role,
            "email": it.about.email, "idNumber": place.roster_id, "notes": corrected, "proof": proof});
        let declarant = self.entity("Person", json!([place.person]), person)?;
        for (at, row) in it.rows.iter().enumerate() {
            let (identity, description, status) = (json!([file, at]), description(row), standing(place, row));
            if row.outcome != Outcome::Extracted {
                let reason = row.reason.as_deref().unwrap_or("");
                let what = match row.outcome {
                    Outcome::NilDeclared => "declared nil".to_owned(),
                    Outcome::NotStated => format!("not answered ({reason})"),
                    _ => format!("something is declared ({reason})"),
                };
                let holder = row.holder.map_or(String::new(), |it| format!(", for {}", it.as_str()));
                let name =
                    format!("{}, {}{holder}: {what}", place.period.as_deref().unwrap_or(""), row.section);
                self.entity("Note", identity, json!({"name": name, "description": description, "notes": status, "entity": declarant, "proof": proof}))?;
                continue;
            }
            let [kind, link, from, to] = schemata(row.interest_type);
            // Equal names do not prove one company, so each person's are their own until someone merges them.
            let named = self.entity(kind, json!([declarant, row.match_key]), json!({"name": row.entity}))?;
            let holder = self.holder(&declarant, name, row)?;
            let share: Option<&RowData> = (link == "Ownership").then_some(row);
            let exact = share.filter(|it| it.amount_basis == AmountBasis::Exact).and_then(amount);
            let properties = json!({from: holder, to: named, "role": row.interest_type, "status": status, "date": it.declared_on,
                "description": description, "summary": amount(row), "recordId": place.id, "proof": proof,
                "percentage": share.map(|it| &it.percent), "sharesCurrency": share.map(|it| it.currency),
                "sharesValue": exact.map(|it| it.replace(|c: char| !c.is_ascii_digit() && c != '.', ""))});
            self.entity(link, identity, properties)?;
        }
        Ok(())
    }

    fn end(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
