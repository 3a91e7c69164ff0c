//! The flags that say how stored files are read.

use std::num::NonZeroUsize;
use std::sync::Arc;

use affiant_register::{Engine, Fault, How, Readers, Register, Result};
use clap::Args;

use crate::flags::model::{ModelArgs, ReaderChoice};
use crate::flags::reading::ReadingArgs;
use crate::flags::schema::SchemaArgs;

/// The flags that say how stored files are read.
#[derive(Args)]
pub(crate) struct HowArgs {
    /// The period that the declarations are for [default: the one that each form gives, or the year it was signed]
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// What reads the documents [default: rules]
    #[arg(long, value_enum)]
    reader: Option<ReaderChoice>,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl HowArgs {
    /// Only what was given is set.
    pub(super) fn how(&self) -> How {
        let is_built_in = |it: &affiant_packs::Schema| {
            affiant_packs::Schema::named(it.name()).is_ok_and(|own| own.toml() == it.toml())
        };
        How {
            reader: self.reader.map(ReaderChoice::name),
            schema: self
                .schema
                .schema
                .as_ref()
                .map(|it| if is_built_in(it) { it.name() } else { it.toml() }.to_owned()),
            as_of: self.schema.as_of.map(|it| it.to_string()),
            period: self.period.clone(),
            ..self.reading.how()
        }
    }

    pub(super) fn readers(&self, jobs: Option<NonZeroUsize>) -> Result<Arc<Readers>> {
        let model = self.model.configured().map_err(Fault::invalid)?;
        Ok(Arc::new(Readers::new(self.reading.limits.opener(), model, jobs)))
    }

    pub(super) async fn remember_blanks(&self, register: &Register, engine: &dyn Engine) -> Result<()> {
        register.remember_blanks(engine, self.reading.blanks().map_err(|it| it.error().clone())?).await
    }
}
