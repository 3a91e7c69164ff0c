//! The ways to come to know a form: from its blank, from one return, or from several.

use affiant_core::{Error, ErrorCode};
use affiant_document::Document;
use bumpalo::Bump;

use super::settings::Settings;
use super::{read, round};
use crate::context::Context;
use crate::form::blank::draft::Draft;
use crate::form::matching::best_fit;
use crate::form::print::Print;
use crate::form::{KnownForm, lone};
use crate::profile::Profile;
use crate::record::KnownFrom;

/// The form that a blank is.
pub fn from_blank(document: &Document) -> Result<KnownForm, Error> {
    let arena = Bump::new();
    let cx = Context::new(document, Profile::printed(), None, &arena);
    let layout = cx.layout();
    let prints: Vec<Print> = layout
        .lines
        .iter()
        .enumerate()
        .map(|(line, it)| Print { words: it.words, line, is_followed: false })
        .collect();
    let order = round::order_key(affiant_core::date::order_shown(document.source.text()));
    let profile = Draft::of(&cx, &layout, &prints).map(|it| it.profile(&order));
    profile.and_then(|it| KnownForm::new(it, KnownFrom::Blank)).ok_or_else(|| {
        Error::new(
            ErrorCode::NotADeclaration,
            "no question about interests was found in the blank form; check that it is the right file",
        )
    })
}

/// A blank's form with the order of day and month that the returns on it show, if it shows none itself.
pub fn dated_by(form: &KnownForm, documents: &[&Document]) -> KnownForm {
    let is_own = |document: &&Document| {
        let arena = Bump::new();
        best_fit(
            std::slice::from_ref(form),
            &Context::new(document, Profile::printed(), None, &arena).layout(),
        )
        .is_some()
    };
    let is_open = form.known_from() == KnownFrom::Blank && form.profile().0.date_order.is_none();
    let order = round::date_order(documents.iter().copied().filter(|it| is_open && is_own(it)));
    let toml = order.map(|_| round::order_key(order) + form.profile().toml());
    toml.and_then(|it| KnownForm::new(Profile::from_toml(&it).ok()?, KnownFrom::Blank))
        .unwrap_or_else(|| form.clone())
}

/// The form that one return seems to be on, with nothing else to go by. A file with nobody's name on it is the blank.
pub fn from_return(document: &Document) -> Result<KnownForm, Error> {
    let arena = Bump::new();
    let cx = Context::new(document, Profile::printed(), None, &arena);
    let layout = cx.layout();
    let profile = Draft::of(&cx, &layout, &lone::prints(&cx, &layout)).map(|it| it.profile(""));
    let is_signed = read(document, "", &Settings::default())
        .is_ok_and(|all| all.iter().any(|it| it.declarant().is_some()));
    if let Some(blank) = from_blank(document).ok().filter(|_| !is_signed) {
        return Ok(blank);
    }
    profile.and_then(|it| KnownForm::new(it, KnownFrom::File)).ok_or_else(|| {
        Error::new(
            ErrorCode::NotADeclaration,
            "no question about interests was found; give the blank form, or three or more returns on it",
        )
    })
}

/// The forms of which there are three or more returns among some documents, whatever their order.
pub fn learn(documents: &[&Document]) -> Vec<KnownForm> {
    round::learn(documents)
}
