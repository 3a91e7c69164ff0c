//! Changes what kind of record a file is, or makes it a declaration whose rows a reviewer types.

use std::sync::Arc;

use affiant_core::{Error, ErrorCode};
use affiant_declarations::{Purpose, RowData};
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use super::store_new;
use crate::batch::{Arrival, Batch};
use crate::db::{Db, Register, sql};
use crate::engine::{Engine, Found, How, blocking};
use crate::erase::delete_records;
use crate::fault::{Cause, Fault, Result};
use crate::form::Form;
use crate::item::review::Review;
use crate::kind::Kind;
use crate::record::document::Relation;
use crate::record::entry::Entry;
use crate::record::loaded::{Loaded, TYPED};
use crate::record::reading::Failure;
use crate::record::whose;
use crate::text::excerpt::is_row;
use crate::words::{counted, word};

/// What a record should be instead.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Recast {
    /// Its files are read again as this. `failure` sets the record aside, as one that is none of the others.
    pub kind: Kind,
    /// Do not read it: make it a declaration whose rows a reviewer types.
    #[serde(default)]
    pub typed: bool,
    /// The id of a remembered form, whose questions a typed declaration starts with.
    pub form: Option<String>,
    /// Go on even though it has reviews, which are then lost.
    #[serde(default)]
    pub discard_reviews: bool,
}

/// A declaration of which nothing was read. Each of a form's questions is unreadable until someone types its answer.
fn to_be_typed(record: &Loaded, form: Option<Form>) -> Result<String> {
    let lines = form.as_ref().map(Form::known).transpose()?.map(|it| it.lines()).unwrap_or_default();
    let row = |line: affiant_declarations::FormLine| {
        let mut row = RowData::empty(&line.section?);
        (row.heading, row.reason) = (line.heading, Some("unreadable".into()));
        (line.purpose == Purpose::Question).then_some(row)
    };
    let rows: Vec<RowData> = lines.into_iter().filter_map(row).collect();
    let warning = json!({"code": TYPED, "message": "this file was not read, so its rows are those that a reviewer types", "evidence": []});
    let body = json!({"source": record.read.source(), "part": record.read.part(), "sha256": record.document(0)?.file,
        "profile": TYPED, "form": form.map(|it| it.facts), "reader": "rules", "warnings": [warning], "about": {},
        "about_evidence": {}, "rows": rows});
    Ok(body.to_string())
}

/// Gives a record another kind and reading, under the same id.
async fn replace(db: &mut Db, mut record: Loaded, kind: Kind, body: String) -> Result<Entry> {
    let id = record.entry.id;
    sql!("DELETE FROM reviews WHERE record = ?", id).run(db).await?;
    let reset = "UPDATE records SET kind = ?, held = NULL, matched_person = NULL, matched_roster_id = NULL, matched_by = NULL, \
        matched_successor = NULL, aliases = '{}' WHERE id = ?";
    sql!(reset, word(kind), id).run(db).await?;
    (record.kind, record.entry.kind, record.reviews, record.matched) =
        (kind, kind, Vec::new(), Default::default());
    let documents = record.documents.clone();
    record.append_reading(db, body, documents).await?;
    if kind == Kind::Declaration {
        whose::identify_again(db, &mut record).await?;
    }
    Ok(record.entry)
}

impl Register {
    /// The record's own documents, read as another kind.
    async fn read_as(
        &self,
        engine: &Arc<dyn Engine>,
        record: &Loaded,
        batch: &Batch,
    ) -> Result<Vec<Arrival>> {
        let mut arrivals = Vec::new();
        for document in record.documents.iter().filter(|it| it.role != Relation::Attachment) {
            let (file, engine, batch) =
                (document.original(&mut *self.read().await?).await?, engine.clone(), batch.clone());
            let mut arrival =
                blocking(move || batch.read(&*engine, file.name, file.bytes, file.sha256)).await?;
            arrival.parts.retain(|it| it.name == document.part);
            let found = || arrival.parts.iter().flat_map(|it| &it.found);
            if let Some(Found::Failure(_, error)) =
                found().next().filter(|_| found().all(|it| matches!(it, Found::Failure(..))))
            {
                return Err(Fault::invalid(format!("nothing was changed, since {error}")));
            }
            arrivals.push(arrival);
        }
        Ok(arrivals)
    }

    /// Makes a record another kind, and gives what it has become.
    pub async fn recast(
        &self,
        engine: &Arc<dyn Engine>,
        id: i64,
        to: &Recast,
        by: &str,
    ) -> Result<Vec<Entry>> {
        let seen = Loaded::one(&mut *self.read().await?, id).await?;
        let how = How { kind: Some(to.kind), forms: self.forms().await?, ..seen.how.clone() };
        let batch = Batch { name: format!("recast {id}"), by: by.to_owned(), how, target: None };
        let arrivals = match to.kind {
            _ if to.typed && to.kind != Kind::Declaration => {
                return Err(Fault::invalid("only a declaration can be typed"));
            }
            _ if to.typed => Vec::new(),
            kind if kind == seen.kind && !seen.is_typed() => {
                return Err(Fault::invalid("the record is of that kind already"));
            }
            Kind::Failure => Vec::new(),
            _ if is_row(seen.read.part()) => {
                return Err(Fault::invalid("a row of a sheet can only be a declaration, or be set aside"));
            }
            _ => self.read_as(engine, &seen, &batch).await?,
        };
        let mut tx = self.write().await?;
        let record = Loaded::one(&mut tx, id).await?;
        let reviews = record.reviews.iter().filter(|it: &&Review| it.can_be_undone()).count();
        if reviews > 0 && !to.discard_reviews {
            let message = format!(
                "the record has {}, which would be lost; agree to discard them first",
                counted(reviews, "review", "reviews")
            );
            return Err(Fault::new(Cause::Conflict, message));
        }
        let (person, mut entries) = (record.entry.person, Vec::new());
        if to.typed {
            let form = sql!("SELECT * FROM forms WHERE id = ?", &to.form).first(&mut tx).await?;
            if let (Some(id), None) = (&to.form, &form) {
                return Err(Fault::absent(format!("form {id}")));
            }
            let body = to_be_typed(&record, form)?;
            entries.push(replace(&mut tx, record, Kind::Declaration, body).await?);
        } else if to.kind == Kind::Failure {
            let error = Error::new(
                ErrorCode::SetAside,
                format!("{by} set it aside, as no declaration, pack or filing"),
            );
            let failure = Failure {
                source: record.read.source().to_owned(),
                part: record.read.part().map(str::to_owned),
                error,
            };
            entries.push(replace(&mut tx, record, Kind::Failure, serde_json::to_string(&failure)?).await?);
        } else {
            delete_records(&mut tx, &[id]).await?;
            for arrival in arrivals {
                entries.extend(store_new(&mut tx, arrival, &batch, true).await?.records);
            }
            for mut other in Loaded::all(&mut tx, sql!("person = ?", person)).await? {
                other.save(&mut tx).await?;
            }
        }
        tx.commit().await?;
        entries.extend(self.gather(engine, &batch).await?.into_iter().flat_map(|it| it.records));
        Ok(entries)
    }
}
