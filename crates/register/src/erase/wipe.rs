//! Clears SQLite's own files of what was deleted. A reader or a full disk can stop that, so what is due is stored.

use std::time::{Duration, Instant};

use crate::db::{Register, sql};
use crate::fault::{Cause, Result};

/// The file is written afresh, and then its log is emptied.
pub(super) const STEPS: i64 = 2;
const PATIENCE: Duration = Duration::from_secs(8);
const PAUSE: Duration = Duration::from_millis(300);

impl Register {
    /// Takes the steps that are due, and says whether none is left.
    async fn wipe_within(&self, patience: Duration) -> Result<bool> {
        let due = sql!("SELECT COALESCE(MAX(id), 0), COALESCE(MAX(due), 0) FROM erasures WHERE due > 0");
        let (last, due): (i64, i64) = due.first(&mut *self.read().await?).await?.unwrap_or_default();
        let done = |left: i64| {
            self.change(sql!("UPDATE erasures SET due = ? WHERE due > ? AND id <= ?", left, left, last))
        };
        if due == STEPS {
            self.compact().await?;
            done(1).await?;
        }
        let started = Instant::now();
        while due > 0 && !self.empty_log().await? {
            if started.elapsed() >= patience {
                return Ok(false);
            }
            tokio::time::sleep(PAUSE).await;
        }
        if due > 0 {
            done(0).await?;
        }
        Ok(true)
    }

    /// Finishes the wiping of an earlier deletion, if one is unfinished and nothing now stops it.
    pub async fn finish_wiping(&self) {
        if let Err(fault) = self.wipe_within(Duration::ZERO).await {
            tracing::warn!(cause = %fault, "what was deleted is still in the register's files");
        }
    }

    /// Wipes after the deletion of `subject`, and gives the reason if that is unfinished.
    pub(super) async fn wipe(&self, subject: &Option<String>) -> Option<String> {
        let why = match self.wipe_within(PATIENCE).await {
            Ok(true) => {
                // It only lets the same request be made again, so it does no harm if it stays.
                if subject.is_some() {
                    let _ = self
                        .change(sql!("UPDATE erasures SET subject = NULL WHERE subject = ?", subject))
                        .await;
                }
                return None;
            }
            Ok(false) => "another program is reading the register. Once it has ended".to_owned(),
            Err(fault) if fault.cause == Cause::Full => {
                "the disk is full. Once you have freed some space".to_owned()
            }
            Err(fault) => format!("{fault}. Once that is mended"),
        };
        Some(format!(
            "the records are gone, but their bytes are still in the register's files, because {why}, delete again to finish"
        ))
    }
}
