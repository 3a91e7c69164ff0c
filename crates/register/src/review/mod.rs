//! Takes a reviewer's request, and appends it to the record's reviews.

mod alike;
mod check;
mod decide;
pub(crate) mod ground;
pub(crate) mod request;
mod sight;

use affiant_declarations::RowData;

use self::ground::{Ground, ground};
use self::request::Request;
use crate::clock::now;
use crate::db::{Db, Register, sql};
use crate::fault::{Cause, Fault, Result};
use crate::item::review::{Action, Change, Review, Standing};
use crate::kind::Kind;
use crate::record::earlier::earlier;
use crate::record::loaded::Loaded;
use crate::record::view::View;
use crate::record::whose;
use crate::{people, typed};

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
        let is_reshaped = it.change.reshaped().any(|section| {
            is_whole && it.change.values.contains_key("section") && it.change.action == Action::Correct
                || change.reshaped().any(|own| own == section)
        });
        it.change.overlaps(change) || is_reshaped || change.items.iter().any(|key| it.added(key))
    };
    match record.reviews.iter().filter(|it| it.id > review).rfind(is_about_it) {
        Some(other) => conflict(format!("{} reviewed this at {}, after you opened it", other.by, other.at)),
        None if is_whole && reading != record.reading => {
            conflict("the document was read again after you opened it".into())
        }
        None => Ok(()),
    }
}

/// Reviews of whose a declaration is, of its period, and of which one is current.
async fn relate(db: &mut Db, record: &Loaded, request: &Request, change: &mut Change) -> Result<()> {
    if record.kind != Kind::Declaration {
        return Err(Fault::invalid("only a declaration belongs to a person and a period"));
    }
    if request.action == Action::Period {
        (change.items, change.about) = (vec!["period".into()], "which round it is in".into());
        change.period = remark(&request.period)?.as_deref().map(typed::period).transpose()?;
        return Ok(());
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
    // A form that leaves one person of the roster for another must not take its other forms along.
    let own = record.entry.person.filter(|_| record.entry.roster_id.is_none());
    let known = match (request.action, request.person, &change.roster_id) {
        (_, Some(person), _) => Some(person),
        (Action::Distinguish, ..) => return Err(Fault::invalid("this review needs `person`")),
        (_, _, Some(id)) => people::with_roster_id(db, id).await?.or(own),
        _ => None,
    };
    change.other = Some(match known {
        Some(person) => person,
        None => people::new(db).await?,
    });
    Ok(())
}

async fn carry(db: &mut Db, record: &Loaded, change: &mut Change) -> Result<()> {
    let found = earlier(db, record).await?.into_iter().find(|it| change.items.contains(&it.item));
    let found = found.filter(|it| it.can_be_carried).ok_or_else(|| {
        Fault::invalid(
            "no earlier return of this person answers that question, so nothing can be carried forward",
        )
    })?;
    let own = record.items.iter().find(|it| it.key == found.item).and_then(|it| it.value.row());
    let fresh = |mut row: RowData| {
        (row.confidence, row.doubts, row.evidence, row.change, row.changed_on) = Default::default();
        row.holder = row.holder.or(own.and_then(|it| it.holder));
        row
    };
    change.rows = found.rows.into_iter().map(fresh).collect();
    change.evidence = own.map(|it| it.evidence.clone()).unwrap_or_default();
    (change.other, change.source) =
        (Some(found.record), Some(format!("Carried forward from their return for {}", found.period)));
    Ok(())
}

/// The change that a request comes to, unless it is refused.
async fn change_for(db: &mut Db, record: &Loaded, request: &Request) -> Result<Change> {
    let mut change = Change {
        source: remark(&request.source)?,
        note: remark(&request.note)?,
        ..Change::new(request.action)
    };
    // Another reviewer's edit is the better explanation for whatever else is now wrong with this one.
    change.items.extend(request.item.clone());
    check_seen(record, request, &change)?;
    change.evidence.extend(ground(db, record, request).await?.map(|it| it.evidence));
    match request.action {
        Action::Link | Action::Distinguish | Action::Supersede | Action::Period => {
            relate(db, record, request, &mut change).await?
        }
        _ => decide::decide(record, request, &mut change)?,
    }
    if request.action == Action::Carry {
        carry(db, record, &mut change).await?;
    }
    check_seen(record, request, &change).map(|()| change)
}

/// Stores a change, and gives the record as it then stands.
pub(crate) async fn append(db: &mut Db, before: &Loaded, change: &Change, by: &str) -> Result<Loaded> {
    let insert = "INSERT INTO reviews (record, reading, made_at, made_by, body) VALUES (?, ?, ?, ?, ?)";
    sql!(insert, before.entry.id, before.reading, now(), by, serde_json::to_string(change)?).run(db).await?;
    let mut after = Loaded::one(db, before.entry.id).await?;
    let reopened =
        |record: &Loaded| record.reviews.iter().filter(|it| it.standing == Standing::Reopened).count();
    if reopened(&after) > reopened(before) && change.action == Action::Remove {
        return Err(Fault::invalid(
            "this is the section's only row; correct it to say what the section does say, or remove the section",
        ));
    }
    after.save(db).await?;
    if after.kind == Kind::Declaration
        && (before.name_key(), before.reference(), before.email())
            != (after.name_key(), after.reference(), after.email())
    {
        whose::identify_again(db, &mut after).await?;
    }
    Ok(after)
}

/// What a request would do.
#[derive(Debug, Clone, serde::Serialize, utoipa::ToSchema)]
pub struct Preview {
    /// The place that it gives.
    pub place: Option<Ground>,
    /// How many other returns give the same answer, and would be corrected with `alike`.
    pub alike: usize,
}

impl Register {
    /// The place that a request gives, or why that is refused. Nothing is stored.
    pub async fn preview_review(&self, id: i64, request: &Request) -> Result<Preview> {
        self.check_sight(id, request).await?;
        let mut db = self.read().await?;
        let record = Loaded::one(&mut db, id).await?;
        let alike = match record.shown().find(|it| Some(&it.key) == request.item.as_ref()) {
            Some(item) => alike::records(&mut db, &record, item).await?.len(),
            None => 0,
        };
        Ok(Preview { place: ground(&mut db, &record, request).await?, alike })
    }

    /// Appends a review, and gives the record as it then stands.
    pub async fn review(&self, id: i64, request: &Request, by: &str) -> Result<View> {
        let (seen, mut tx) = (self.check_sight(id, request).await?, self.write().await?);
        let before = Loaded::one(&mut tx, id).await?;
        let (change, mut also) = (change_for(&mut tx, &before, request).await?, Vec::new());
        if let Some(item) = before.shown().find(|it| request.alike && change.items.contains(&it.key)) {
            alike::check(request, &change)?;
            for other in alike::records(&mut tx, &before, item).await? {
                if seen.as_ref().is_some_and(|it| !it.contains(&other)) {
                    continue;
                }
                let other = Loaded::one(&mut tx, other).await?;
                let Some(request) =
                    alike::request_for(&other, item, request, change.evidence.first().map(|it| it.quote()))
                else {
                    continue;
                };
                match change_for(&mut tx, &other, &request).await {
                    Ok(change) => also.push(append(&mut tx, &other, &change, by).await?.entry.id),
                    Err(fault) if fault.cause == Cause::Invalid => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        let view = append(&mut tx, &before, &change, by).await?.view(&mut tx).await?;
        tx.commit().await?;
        let view = if self.is_limited() { self.within_sight(view).await? } else { view };
        Ok(View { also_reviewed: also, ..view })
    }
}
