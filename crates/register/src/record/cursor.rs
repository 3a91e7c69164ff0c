//! Goes through any number of records, a few at a time.

use super::loaded::Loaded;
use crate::db::{Db, Sql, sql};
use crate::fault::Result;

const AT_ONCE: i64 = 200;

/// The records that meet a condition, in the order of their ids.
pub(crate) struct Cursor {
    condition: Sql,
    last: i64,
    loaded: std::vec::IntoIter<Loaded>,
}

impl Cursor {
    pub(crate) fn new(condition: Sql) -> Self {
        Self { condition, last: 0, loaded: Vec::new().into_iter() }
    }

    pub(crate) async fn next(&mut self, db: &mut Db) -> Result<Option<Loaded>> {
        if self.loaded.len() == 0 {
            let next = sql!("r.id > ? AND", self.last).join(self.condition.clone());
            self.loaded =
                Loaded::all(db, next.join(sql!("ORDER BY r.id LIMIT ?", AT_ONCE))).await?.into_iter();
        }
        Ok(self.loaded.next().inspect(|it| self.last = it.entry.id))
    }
}
