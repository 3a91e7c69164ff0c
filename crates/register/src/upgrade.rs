//! Opens a register, and brings one that an earlier version wrote up to date.

use crate::db::{Db, FORMAT, Location, Register, sql};
use crate::fault::{Cause, Fault, Result};
use crate::intake::rows::Shared;
use crate::links::link_all;
use crate::record::cursor::Cursor;
use crate::roster::member::{self, Member, Roster, members};
use crate::text::excerpt::is_row;

/// Derives all that format 3 added, and gives each row of a shared sheet a text of its own.
async fn derive_again(db: &mut Db) -> Result<()> {
    let keyless = |it: Member| Member { key: String::new(), ..it };
    let roster = Roster::from(members(db, sql!("1 = 1")).await?.into_iter().map(keyless).collect::<Vec<_>>());
    sql!("DELETE FROM roster").run(db).await?;
    member::store(db, &roster.0).await?;
    let (mut records, mut sheets) = (Cursor::new(sql!("1 = 1")), Vec::<(Option<String>, Shared)>::new());
    while let Some(mut record) = records.next(db).await? {
        let (id, text) = (record.entry.id, record.documents[0].text.clone());
        if is_row(record.read.part()) && sheets.iter().all(|it| it.0 != text) {
            match record.text(db, 0).await {
                Ok(whole) => sheets.push((text.clone(), Shared::of(whole))),
                Err(fault) if fault.cause == Cause::NotFound => {}
                Err(fault) => return Err(fault),
            }
        }
        if let Some(read) = record.read.declaration() {
            let mut whole = Shared::default();
            let own = sheets
                .iter_mut()
                .find(|it| it.0 == text)
                .map_or(&mut whole, |it| &mut it.1)
                .own(read, &record.how);
            own.keep(db, &mut record.documents[0]).await?;
            sql!(
                "UPDATE readings SET documents = ? WHERE id = ?",
                serde_json::to_string(&record.documents)?,
                record.reading
            )
            .run(db)
            .await?;
            sql!("UPDATE records SET fingerprint = ? WHERE id = ?", &own.fingerprint, id).run(db).await?;
        }
        record.save(db).await?;
    }
    for (text, _) in sheets.iter().filter(|it| it.1.is_cut()) {
        sql!("DELETE FROM texts WHERE id = ?", text).run(db).await?;
    }
    link_all(db).await
}

impl Register {
    /// Opens a register, and makes it if there is none.
    pub async fn create(location: &Location) -> Result<Self> {
        Self::opened(location, true).await
    }

    /// Opens a register that must be there, so that a mistyped path is never taken for an empty register.
    pub async fn open(location: &Location) -> Result<Self> {
        Self::opened(location, false).await
    }

    async fn opened(location: &Location, may_create: bool) -> Result<Self> {
        let absent = || {
            Fault::absent(format!("register at {location}; check --register, or make one with `affiant add`"))
        };
        let register = Self::connect(location, may_create).await?.ok_or_else(absent)?;
        match register.format().await? {
            0 if !may_create => return Err(absent()),
            FORMAT => register.finish_wiping().await,
            _ => {
                let mut tx = register.write().await?;
                if (1..3).contains(&register.migrate(&mut tx).await?) {
                    derive_again(&mut tx).await?;
                }
                tx.commit().await?;
            }
        }
        Ok(register)
    }
}
