//! Keeps the reviews of an account that is limited to some units within what it sees.

use super::alike;
use super::ground::ground;
use super::request::Request;
use crate::db::{Register, sql};
use crate::fault::{Cause, Fault, Result};
use crate::people::id_key;
use crate::record::loaded::Loaded;
use crate::record::view::View;

impl Register {
    /// Refuses a request about a record, a person or a place that the account does not see. Gives the records that it may
    /// be applied to as well, unless that is all.
    pub(super) async fn check_sight(&self, id: i64, request: &Request) -> Result<Option<Vec<i64>>> {
        if !self.is_limited() {
            return Ok(None);
        }
        let mut db = self.read().await?;
        let record = Loaded::one(&mut db, id).await?;
        let named = [
            request.person.map(|it| sql!("records WHERE person = ?", it)),
            request.by.map(|it| sql!("records WHERE id = ?", it)),
            request.roster_id.as_deref().and_then(id_key).map(|it| sql!("roster WHERE id_key = ?", it)),
        ];
        for other in named.into_iter().flatten() {
            if sql!("SELECT COUNT(*) FROM").join(other).number(&mut db).await? == 0 {
                return Err(Fault::absent("such person or record in your units"));
            }
        }
        let cited = ground(&mut db, &record, request).await.ok().flatten().map(|it| it.evidence);
        if let Some(cited) = cited.filter(|_| request.place.as_ref().is_none_or(|it| it.document == 0)) {
            let text = record.text(&mut db, 0).await?;
            let share = self.share(&record, &record.documents[0], &text).await?;
            if share.is_some_and(|own| !(cited.start()..cited.end()).all(|at| own.has(at))) {
                return Err(Fault::invalid("those words are not in this person's part of the document"));
            }
        }
        Ok(Some(match record.shown().find(|it| Some(&it.key) == request.item.as_ref()) {
            Some(item) => alike::records(&mut db, &record, item).await?,
            None => Vec::new(),
        }))
    }

    /// A record as the account sees it after its review, which may have taken it out of sight.
    pub(super) async fn within_sight(&self, view: View) -> Result<View> {
        match self.record(view.entry.id).await {
            Err(fault) if fault.cause == Cause::NotFound => {
                let (others, namesakes, in_roster, earlier, member) = Default::default();
                Ok(View { others, namesakes, in_roster, earlier, member, ..view })
            }
            seen => seen,
        }
    }
}
