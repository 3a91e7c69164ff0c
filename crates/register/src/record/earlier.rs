//! What a person declared before, where their return only says "as last year".

use affiant_core::Absence;
use affiant_declarations::RowData;
use serde::Serialize;
use utoipa::ToSchema;

use super::loaded::Loaded;
use crate::db::{Db, sql};
use crate::fault::Result;
use crate::item::RowItem;
use crate::item::mark::Verdict;

/// The rows that an answer refers back to.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Earlier {
    /// The key of the row that refers back.
    pub item: String,
    /// The id of the declaration that has them.
    pub record: i64,
    /// That declaration's period.
    pub period: String,
    /// The rows, with corrections.
    #[schema(value_type = Vec<Value>)]
    pub rows: Vec<RowData>,
    /// Whether they all answer, so that they can be carried forward.
    pub can_be_carried: bool,
}

fn is_deferred(row: &RowItem) -> bool {
    row.absence() == Some(Absence::Deferred)
}

/// The rows of an earlier declaration for the same question and holder.
fn rows_for<'a>(earlier: &'a Loaded, asked: RowItem) -> Vec<RowItem<'a>> {
    let plain = |row: &RowItem| row.heading.as_deref().map(affiant_core::name::plain_words);
    let is_question =
        |it: &RowItem| it.section == asked.section || it.heading.is_some() && plain(it) == plain(&asked);
    let is_holders = |it: &RowItem| {
        asked.holder.zip(it.holder).is_none_or(|(own, other)| own.is_direct() == other.is_direct())
    };
    earlier
        .rows()
        .filter(is_question)
        .filter(is_holders)
        .filter(|it| it.change.is_none_or(|it| it != affiant_declarations::Change::Deletion))
        .collect()
}

/// For each row that refers back, the person's latest earlier answer that does not.
pub(crate) async fn earlier(db: &mut Db, record: &Loaded) -> Result<Vec<Earlier>> {
    if !record.rows().any(|it| is_deferred(&it)) {
        return Ok(Vec::new());
    }
    let mut theirs =
        Loaded::all(db, sql!("person = ? AND r.id <> ? LIMIT 200", record.entry.person, record.entry.id))
            .await?;
    theirs.retain(|it| it.order() < record.order() || record.entry.period.as_deref() == Some("undated"));
    theirs.sort_by(|a, b| b.order().cmp(&a.order()));
    let find = |asked: RowItem| {
        let answers = theirs.iter().map(|it| (it, rows_for(it, asked)));
        let (from, rows) = answers.into_iter().find(|(_, rows)| !rows.iter().all(is_deferred))?;
        let answers = |it: &RowItem| it.absence().is_none() && it.item.verdict() != Some(Verdict::Flagged);
        Some(Earlier {
            item: asked.item.key.clone(),
            record: from.entry.id,
            period: from.entry.period.clone().unwrap_or_default(),
            can_be_carried: rows.iter().all(answers),
            rows: rows.iter().map(|it| (**it).clone()).collect(),
        })
    };
    Ok(record.rows().filter(is_deferred).filter_map(find).collect())
}
