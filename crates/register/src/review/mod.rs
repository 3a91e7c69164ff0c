//! Takes a reviewer's request, and appends it to the record's reviews.

mod check;
mod decide;
pub(crate) mod request;

use self::request::Request;
use crate::clock::now;
use crate::db::{Db, Register, sql};
use crate::fault::{Cause, Fault, Result};
use crate::item::review::{Action, Change, Review, Standing};
use crate::kind::Kind;
use crate::people;
use crate::record::loaded::Loaded;
use crate::record::view::View;

const LONGEST_NOTE: usize = 2_000;

fn remark(given: &Option<String>) -> Result<Option<String>> {
    match given.as_deref().map(str::trim).filter(|it| !it.is_empty()) {
        Some(words) if words.chars().count() > LONGEST_NOTE => {
            Err(Fault::invalid(format!("a note or a source has at most {LONGEST_NOTE} characters")))
        }
        words => Ok(words.map(str::to_owned)),
    }
}

/// Refuses a review of something that has changed since the reviewer saw it.
fn check_seen(record: &Loaded, request: &Request, change: &Change) -> Result<()> {
    let seen =
        request.seen.split_once('.').and_then(|(a, b)| a.parse::<i64>().ok().zip(b.parse::<i64>().ok()));
    let (reading, review) = seen.ok_or_else(|| Fault::invalid("`seen` must be the record's `version`"))?;
    let conflict = |what: String| {
        Err(Fault::new(Cause::Conflict, format!("{what}. Your review was not saved; look at it again first")))
    };
    let is_whole = change.action == Action::Verify && request.item.is_none();
    let is_about_it = |it: &&Review| {
        let is_added = |key: &String| key.ends_with(&format!("@added{}", it.id));
        it.change.overlaps(change) || change.items.iter().any(is_added)
    };
    match record.reviews.iter().filter(|it| it.id > review).rfind(is_about_it) {
        Some(other) => conflict(format!("{} reviewed this at {}, after you opened it", other.by, other.at)),
        None if is_whole && reading != record.reading => {
            conflict("the document was read again after you opened it".into())
        }
        None => Ok(()),
    }
}

/// Reviews of whose a declaration is, and of which one is current.
async fn relate(db: &mut Db, record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    if record.kind != Kind::Declaration {
        return Err(Fault::invalid("only a declaration belongs to a person and a period"));
    }
    if request.action == Action::Supersede {
        (change.items, change.other, change.about) =
            (vec!["successor".into()], request.by, "which form is current".into());
        let Some(by) = request.by else { return Ok(()) };
        let why = people::why_no_successor(db, record.entry.id, record.entry.person, by).await?;
        return why.map_or(Ok(()), |why| Err(Fault::invalid(why)));
    }
    (change.items, change.about) = (vec!["person".into()], "whose form it is".into());
    if let Some(person) = request.person
        && sql!("SELECT COUNT(*) FROM records WHERE person = ?", person).number(db).await? == 0
    {
        return Err(Fault::absent(format!("person {person}")));
    }
    change.roster_id = remark(&request.roster_id)?;
    change.other = match (request.action, request.person, &change.roster_id) {
        (_, Some(person), _) => Some(person),
        (Action::Distinguish, ..) => return Err(Fault::invalid("this review needs `person`")),
        (_, _, Some(id)) => people::with_roster_id(db, id).await?.or(record.entry.person),
        _ => Some(people::new(db).await?),
    };
    Ok(())
}

impl Register {
    /// Appends a review, and gives the record as it then stands.
    pub async fn review(&self, id: i64, request: &Request, by: &str) -> Result<View> {
        let mut tx = self.write().await?;
        let before = Loaded::one(&mut tx, id).await?;
        let mut change = Change {
            source: remark(&request.source)?,
            note: remark(&request.note)?,
            ..Change::new(request.action)
        };
        // Another reviewer's edit is the better explanation for whatever else is now wrong with this one.
        change.items.extend(request.item.clone());
        check_seen(&before, request, &change)?;
        if let Some(place) = &request.place {
            let text = before.text(&mut tx, place.document).await?;
            change.evidence.push(text.cite(&before.documents[place.document].name, place)?);
        }
        match request.action {
            Action::Link | Action::Distinguish | Action::Supersede => {
                relate(&mut tx, &before, request, &mut change).await?
            }
            _ => decide::decide(&before, request, &mut change)?,
        }
        check_seen(&before, request, &change)?;
        let (at, body) = (now(), serde_json::to_string(&change)?);
        sql!(
            "INSERT INTO reviews (record, reading, made_at, made_by, body) VALUES (?, ?, ?, ?, ?)",
            id,
            before.reading,
            at,
            by,
            body
        )
        .run(&mut tx)
        .await?;
        let mut after = Loaded::one(&mut tx, id).await?;
        let reopened =
            |record: &Loaded| record.reviews.iter().filter(|it| it.standing == Standing::Reopened).count();
        if reopened(&after) > reopened(&before) && request.action == Action::Remove {
            return Err(Fault::invalid(
                "this is the section's only row; correct it to say what the section does say",
            ));
        }
        after.save(&mut tx).await?;
        let view = after.view(&mut tx).await?;
        tx.commit().await?;
        Ok(view)
    }
}
