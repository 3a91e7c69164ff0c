//! Reviewed declarations as a golden set: a ZIP file of their originals and a key, which `affiant eval` takes.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::db::{Db, Sql, sql};
use crate::fault::{Cause, Fault, Result};
use crate::item::RowItem;
use crate::record::cursor::Cursor;
use crate::{files, forms};

const KEYED: &str = "section outcome reason holder entity interest_type amount_cents amount_low_cents amount_high_cents currency percent change";

fn keyed(row: RowItem) -> Value {
    let mut fields = row.item.value.named();
    fields.retain(|field, value| !value.is_null() && KEYED.split(' ').any(|it| it == field));
    fields.into()
}

/// Writes the reviewed records among those that meet a condition, and gives their number.
pub(super) async fn write(db: &mut Db, condition: Sql, out: impl Write) -> Result<usize> {
    let (mut zip, options) = (ZipWriter::new_stream(out), SimpleFileOptions::default());
    let (mut key, mut paths, mut count) = (Vec::new(), HashMap::<String, String>::new(), 0);
    let mut records = Cursor::new(condition.join(sql!("AND status = 'reviewed'")));
    while let Some(mut record) = records.next(db).await? {
        // A key says what the document does, so what was learnt elsewhere is left out.
        record.reviews.retain(|it| it.change.source.is_none());
        record.fold()?;
        let (document, id) = (record.document(0)?, record.entry.id);
        if record.is_typed() {
            continue;
        }
        if !paths.contains_key(&document.file) {
            let bytes = match files::content(db, &document.file).await {
                Err(fault) if fault.cause == Cause::NotFound => continue,
                bytes => bytes?,
            };
            let name = document
                .name
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or("")
                .replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
            zip.start_file(format!("forms/{id}-{name}"), options).map_err(io::Error::from)?;
            zip.write_all(&bytes)?;
            paths.insert(document.file.clone(), format!("forms/{id}-{name}"));
        }
        let (about, form) = (record.particulars(), record.entry.summary.form.as_ref());
        let case = json!({"id": format!("R{id}"), "file": paths[&document.file], "part": record.read.part(),
            "declarant": about.map(|it| &it.declarant), "declared_on": about.map(|it| it.declared_on),
            "family": form.and_then(|it| it.title.as_ref()), "rows": record.rows().map(keyed).collect::<Value>()});
        writeln!(key, "{case}")?;
        count += 1;
    }
    if count == 0 {
        return Err(Fault::invalid("no declaration is wholly reviewed yet, so there is no golden set"));
    }
    let profiles = forms::all(db).await?;
    let profiles =
        profiles.iter().map(|it| (format!("profiles/{}.toml", it.facts.id), it.profile.as_bytes()));
    for (name, bytes) in profiles.chain([("gold.jsonl".to_owned(), &key[..])]) {
        zip.start_file(name, options).map_err(io::Error::from)?;
        zip.write_all(bytes)?;
    }
    zip.finish().map_err(io::Error::from)?;
    Ok(count)
}
