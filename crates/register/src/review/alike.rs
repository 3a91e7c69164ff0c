//! Applies one correction to every return that gives the same answer.

use super::request::Request;
use crate::db::{Db, sql};
use crate::fault::{Fault, Result};
use crate::item::Item;
use crate::item::review::{Action, Change};
use crate::record::indexes::entered;
use crate::record::loaded::Loaded;

/// The other declarations whose answer has the same words and reading as an item's, and has yet to be reviewed.
pub(super) async fn records(db: &mut Db, record: &Loaded, item: &Item) -> Result<Vec<i64>> {
    // Two blanks have nothing in common, so nothing that is learnt of one holds for the other.
    if item.row().is_none_or(|it| entered(&it).is_empty()) {
        return Ok(Vec::new());
    }
    let same = "SELECT record FROM answers WHERE section = ? AND same = ? AND unreviewed = 1 AND record <> ? ORDER BY record";
    sql!(same, &item.name, record.same(&item.name), record.entry.id).column(db).await
}

/// Refuses what can't hold for other people.
pub(super) fn check(request: &Request, change: &Change) -> Result<()> {
    match request.action {
        Action::Correct | Action::Remove
            if change.source.is_none() && !change.values.contains_key("quote") =>
        {
            Ok(())
        }
        _ => Err(Fault::invalid(
            "only a removal, or a correction that rests on the answer's own words, can be applied to other returns",
        )),
    }
}

/// The same request about another record. Its place is that person's own words.
pub(super) fn request_for(
    other: &Loaded,
    item: &Item,
    request: &Request,
    quote: Option<&str>,
) -> Option<Request> {
    let is_same =
        |it: &&Item| it.name == item.name && it.review.is_none() && it.sense(true) == item.sense(true);
    Some(Request {
        item: Some(other.shown().find(is_same)?.key.clone()),
        seen: other.version(),
        place: None,
        quote: quote.map(str::to_owned),
        alike: false,
        ..request.clone()
    })
}
