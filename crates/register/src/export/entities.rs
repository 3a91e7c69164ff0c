//! Declarations as FollowTheMoney entities.
//!
//! Lines with one id are fragments of one entity, which that model's tools merge. A nil, an unanswered section
//! and an unnamed interest each become a note, so that a person with no links is never taken to have declared none.
//! Interests that have ended are left out, since a link with no end date would pass for a current one.

use affiant_declarations::flat::{amount, joined, text};
use serde_json::{Value, json};

use super::tables::said;
use super::{Exported, Out, Sink};
use crate::Result;
use crate::review::elements;

pub(super) struct Entities<'a>(pub(super) Out<'a>);

/// Who made a review and when, and what it replaced.
fn reviewed(review: &Value) -> Option<String> {
    let done =
        format!("{} by {} at {}", review["status"].as_str()?, text(&review["by"]), text(&review["at"]));
    let was = said(&review["was"]);
    Some(if was == "" { done } else { format!("{done}, and read as {}", text(&was)) })
}

/// What a reviewer did to a row, and whether its declaration still stands.
fn standing(json: &Value, row: &Value) -> Vec<String> {
    let successor = &json["register"]["superseded_by"];
    let changed = row["change"].as_str().map(|change| format!("notice of {change}"));
    reviewed(&row["review"])
        .into_iter()
        .chain(changed)
        .chain(successor.as_i64().map(|id| format!("superseded by record {id}")))
        .collect()
}

/// A row's own words, and then its question with the whole answer.
fn description(row: &Value) -> Vec<String> {
    let quote = text(&joined(&row["evidence"], Some("quote"), " … ")).into_owned();
    let asked: Vec<&str> = ["heading", "answer"].iter().filter_map(|it| row[it].as_str()).collect();
    let mut all = vec![quote, asked.join(" — ")];
    all.retain(|it| !it.is_empty());
    all.dedup();
    all
}

impl Entities<'_> {
    /// Writes an entity, and gives its id.
    fn entity(&mut self, schema: &str, identity: Value, mut properties: Value) -> Result<String> {
        let id = format!("affiant-{}", &crate::sha256(format!("{schema}{identity}"))[..32]);
        if let Some(properties) = properties.as_object_mut() {
            properties.retain(|_, value| !value.is_null() && *value != json!("") && *value != json!([]));
            properties.values_mut().filter(|it| !it.is_array()).for_each(|it| *it = json!([text(it)]));
        }
        serde_json::to_writer(&mut self.0, &json!({"id": id, "schema": schema, "properties": properties}))?;
        self.0.write_all(b"\n")?;
        Ok(id)
    }

    /// The declarant, or a relative of theirs, who is known only by how they are related.
    fn holder(&mut self, declarant: &str, name: &Value, row: &Value) -> Result<String> {
        let Some(relation) = row["holder"].as_str().filter(|_| row["held_via"] == "family_member") else {
            return Ok(declarant.to_owned());
        };
        let relationship = relation.replace('_', " ");
        let name = format!("{relationship} of {}", name.as_str().unwrap_or("the declarant"));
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
    fn record(&mut self, Exported { json, documents, .. }: &Exported) -> Result<()> {
        let (place, file) = (&json["register"], json!([json["sha256"], json["part"]]));
        let proof = self.entity(
            "Document",
            file.clone(),
            json!({"fileName": documents[0].name, "title": json["part"], "date": json["declared_on"],
                "summary": json["form"]["title"]}),
        )?;
        let corrected = reviewed(&json["about_review"]).map(|it| format!("particulars {it}"));
        let person = json!({"name": json["declarant"].as_str().unwrap_or("(name not found)"), "position": json["about"]["role"],
            "email": json["about"]["email"], "idNumber": place["roster_id"], "notes": corrected, "proof": proof});
        let declarant = self.entity("Person", json!([json["register"]["person"]]), person)?;
        for (at, row) in elements(&json["rows"]).iter().enumerate() {
            let (identity, description, status) = (json!([file, at]), description(row), standing(json, row));
            if row["outcome"] != "EXTRACTED" {
                let what = match row["outcome"].as_str() {
                    Some("NIL_DECLARED") => "declared nil".to_owned(),
                    Some("NOT_STATED") => format!("not answered ({})", text(&row["reason"])),
                    _ => format!("something is declared ({})", text(&row["reason"])),
                };
                let holder = row["holder"].as_str().map_or(String::new(), |it| format!(", for {it}"));
                let name = format!("{}, {}{holder}: {what}", text(&place["period"]), text(&row["section"]));
                self.entity("Note", identity, json!({"name": name, "description": description, "notes": status, "entity": declarant, "proof": proof}))?;
                continue;
            }
            let (kind, link, from, to) = match row["interest_type"].as_str() {
                Some("equity_security" | "partnership_interest") => {
                    ("Company", "Ownership", "owner", "asset")
                }
                Some("fund_holding" | "debt_security") => ("Security", "Ownership", "owner", "asset"),
                Some("directorship" | "officer_role" | "trusteeship") => {
                    ("Organization", "Directorship", "director", "organization")
                }
                Some("outside_employment" | "consultancy") => {
                    ("Organization", "Employment", "employee", "employer")
                }
                Some("land") => ("RealEstate", "Ownership", "owner", "asset"),
                // A row does not say which way a gift or a debt goes, as a Payment or a Debt would have to.
                _ => ("LegalEntity", "UnknownLink", "subject", "object"),
            };
            // Equal names do not prove one company, so each person's are their own until someone merges them.
            let named =
                self.entity(kind, json!([declarant, row["match_key"]]), json!({"name": row["entity"]}))?;
            let holder = self.holder(&declarant, &json["declarant"], row)?;
            let mut properties = json!({from: holder, to: named, "role": row["interest_type"], "status": status, "date": json["declared_on"],
                "description": description, "summary": amount(row), "recordId": place["id"], "proof": proof});
            if link == "Ownership" {
                (properties["percentage"], properties["sharesCurrency"]) =
                    (row["percent"].clone(), row["currency"].clone());
                let exact = amount(row).filter(|_| row["amount_basis"] == "exact");
                properties["sharesValue"] =
                    json!(exact.map(|it| it.replace(|c: char| !c.is_ascii_digit() && c != '.', "")));
            }
            self.entity(link, identity, properties)?;
        }
        Ok(())
    }

    fn end(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
