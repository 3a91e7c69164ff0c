//! What became of each file of an upload, and of each part of one.

use serde::Serialize;
use utoipa::ToSchema;

use crate::db::{Register, sql};
use crate::fault::Result;
use crate::intake::Duplicate;
use crate::list::{Page, Paging};
use crate::record::entry::Entry;

/// No more than this many of a file's records are given, and as many of its duplicates.
const MOST_PARTS: usize = 200;

/// One file of an upload.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct FileResult {
    /// The name that it came under.
    pub name: String,
    /// `waiting`, `added`, `duplicate`, or `failed` if any of it could not be read.
    pub state: String,
    /// The records that it gave or joined, its failures first.
    pub records: Vec<Entry>,
    /// What the register had already.
    pub duplicates: Vec<Duplicate>,
    /// How many more records and duplicates it has than are given.
    pub more: usize,
}

impl Register {
    /// An upload's files. Those that failed come first, and then the duplicates.
    pub async fn upload_files(&self, upload: i64, paging: Paging) -> Result<Page<FileResult>> {
        let (mut db, mut all) = (self.read().await?, Vec::new());
        let files = sql!("SELECT name, state, file FROM arrivals WHERE upload = ?", upload)
            .join(sql!("ORDER BY state <> 'failed', state <> 'duplicate', name, id"))
            .join(paging.sql());
        for (name, state, file) in files.all::<(String, String, String)>(&mut db).await? {
            let own = sql!(
                "id IN (SELECT record FROM sources WHERE file = ?) ORDER BY kind <> 'failure', id LIMIT ?",
                &file,
                MOST_PARTS
            );
            let mut records: Vec<Entry> = Entry::select().join(own).all(&mut db).await?;
            let repeats = sql!(
                "SELECT record, part FROM repeats WHERE file = ? ORDER BY record LIMIT ?",
                &file,
                MOST_PARTS
            );
            let repeats: Vec<(i64, String)> = repeats.all(&mut db).await?;
            let earlier: Vec<Entry> =
                Entry::select().join(sql!("id IN").list(repeats.iter().map(|it| it.0))).all(&mut db).await?;
            let duplicate = |(id, part): (i64, String)| {
                Some(Duplicate {
                    part: Some(part).filter(|it| !it.is_empty()),
                    of: earlier.iter().find(|it| it.id == id)?.clone(),
                })
            };
            let mut duplicates: Vec<Duplicate> = repeats.into_iter().filter_map(duplicate).collect();
            if state == "duplicate" {
                duplicates
                    .extend(records.drain(..).map(|of| Duplicate { part: of.summary.part.clone(), of }));
            }
            let count = "SELECT (SELECT COUNT(DISTINCT record) FROM sources WHERE file = ?) + (SELECT COUNT(*) FROM repeats WHERE file = ?)";
            let more = (sql!(count, &file, &file).number(&mut db).await? as usize)
                .saturating_sub(records.len() + duplicates.len());
            all.push(FileResult { name, state, records, duplicates, more });
        }
        Ok(paging.page(
            all,
            sql!("SELECT COUNT(*) FROM arrivals WHERE upload = ?", upload).number(&mut db).await? as usize,
        ))
    }
}
