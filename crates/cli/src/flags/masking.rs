//! The flags that say how personal details are found.

use affiant_engine::MaskSettings;
use clap::Args;

use crate::progress;

/// How personal details are found.
#[derive(Args, Clone)]
pub(crate) struct MaskArgs {
    /// The local model that finds names and places: a Hugging Face name, downloaded once, or a folder
    #[arg(long, value_name = "NAME|DIR", default_value = MaskSettings::DEFAULT_NER_MODEL)]
    pub(crate) ner_model: String,
    /// Mask without that model, which misses most names and places in running text
    #[arg(long)]
    mask_patterns_only: bool,
}

impl MaskArgs {
    /// What does the masking, as a run records it.
    pub(crate) fn describe(&self) -> String {
        if self.mask_patterns_only { "patterns".to_owned() } else { self.ner_model.clone() }
    }

    pub(crate) fn settings(&self) -> MaskSettings {
        let mut settings = MaskSettings::default();
        settings.ner_model = (!self.mask_patterns_only).then(|| self.ner_model.clone());
        settings.listener = progress::listener();
        settings
    }
}
