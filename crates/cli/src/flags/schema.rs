//! The flags that say how packs are read.

use affiant_core::date::{Date, DateOrder};
use affiant_engine::{Isolation, PackReader, Reader};
use affiant_packs::Schema;
use clap::Args;

#[derive(Args)]
pub(crate) struct SchemaArgs {
    /// The kind of pack: uk-motor, invoice, or a .toml file [default: uk-motor]
    #[arg(long, value_name = "NAME|FILE.toml", value_parser = affiant_engine::find_schema)]
    pub(crate) schema: Option<Schema>,
    /// Of two schedules, take the one in force on this day and not the later
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub(crate) as_of: Option<Date>,
}

impl SchemaArgs {
    pub(crate) fn reader(
        &self,
        date_order: Option<DateOrder>,
        isolation: Isolation,
        reader: Reader,
    ) -> PackReader {
        let packs = self
            .schema
            .clone()
            .map_or_else(PackReader::default, PackReader::new)
            .isolate(isolation)
            .reader(reader);
        date_order
            .into_iter()
            .fold(self.as_of.into_iter().fold(packs, PackReader::as_of), PackReader::date_order)
    }
}
