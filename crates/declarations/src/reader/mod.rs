//! Reads a document: [`choose()`] makes a plan for it, and [`stages`] runs that.

pub(crate) mod choose;
pub(crate) mod filled;
pub(crate) mod forms;
pub(crate) mod round;
pub(crate) mod settings;
pub(crate) mod sheet;
mod stages;
mod verdict;

use affiant_core::Error;
use affiant_document::Document;
use bumpalo::Bump;

use self::choose::{choose, recognised};
use self::settings::Settings;
use self::sheet::LongSheet;
use crate::context::Context;
use crate::form::blank::export::header_row;
use crate::form::matching::{self, best_fit};
use crate::profile::Profile;
use crate::record::Declaration;

/// The declarations in a document: one, or one for each declarant of an export or of a file of several returns.
pub fn read(document: &Document, sha256: &str, settings: &Settings) -> Result<Vec<Declaration>, Error> {
    if let Some(sheet) = LongSheet::of(document, settings) {
        return Ok((0..sheet.steps())
            .flat_map(|step| sheet.read(step, document, sha256, settings))
            .collect());
    }
    Ok(choose(document, sha256, settings)?.into_iter().flat_map(|it| it.1).collect())
}

/// Whether other returns could show more of a document's form than the settings and the document do.
pub fn needs_round(document: &Document, settings: &Settings) -> bool {
    if settings.profile.is_some() || recognised(document).is_some() {
        return false;
    }
    let arena = Bump::new();
    let cx = Context::new(document, Profile::printed(), None, &arena);
    let cx = cx.within(verdict::about_interests(&cx));
    let layout = cx.layout();
    let own = affiant_layout::copies(&layout).map_or(layout, |copies| cx.within(copies[0].clone()).layout());
    best_fit(&settings.forms, &own)
        .is_none_or(|(known, it)| !matching::new_questions(&cx, &own, known.form(), &it).is_empty())
        && header_row(&cx, &own).is_none()
}
