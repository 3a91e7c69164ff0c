//! Runs the stages of a reading.

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, Span, Warning};
use affiant_document::{Document, Style};
use bumpalo::Bump;

use crate::about::Dates;
use crate::context::Cx;
use crate::entries::{self, Entry};
use crate::legend::Legend;
use crate::profile::{Cue, Profile, fold};
use crate::record::Declaration;
use crate::verdict::{self, Fit};
use crate::words::{Phrase, PhraseExt};
use crate::{answer, audit, changes, notes, outline, settle};

/// How to read.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The profile; with `None` one is recognised from the form.
    pub profile: Option<Profile>,
    /// The order of day and month where the form does not show it.
    pub date_order: Option<DateOrder>,
    /// What a bare `$` means.
    pub dollar: Option<Currency>,
}

/// The declarations in a document: one, or one for each declarant of a register or web-form export.
pub fn read(document: &Document, sha256: &str, settings: &Settings) -> Result<Vec<Declaration>, Error> {
    let [standard, printed, named @ ..] = Profile::built_in() else { unreachable!("these two come first") };
    let recognised = || {
        let head = fold(verdict::head(document));
        named.iter().find(|profile| profile.0.recognise.iter().any(|wording| head.contains(wording)))
    };
    let with = |profile| read_with(document, sha256, profile, settings);
    let chosen = settings.profile.as_ref().or_else(recognised);
    let (declarations, fit) = with(chosen.unwrap_or(standard));
    if chosen.is_none()
        && fit != Fit::Good
        && let (declarations, Fit::Good) = with(printed)
    {
        return Ok(declarations);
    }
    match fit {
        Fit::None(error) => Err(error),
        Fit::Good | Fit::Poor => Ok(declarations),
    }
}

fn read_with(
    document: &Document,
    sha256: &str,
    profile: &Profile,
    settings: &Settings,
) -> (Vec<Declaration>, Fit) {
    let arena = Bump::with_capacity(60 * 1024);
    let cx = Cx::new(document, profile, settings.dollar, &arena);
    let mut legend = Legend::default();
    let mut entries = entries::read(&cx, &mut legend);
    let printed = std::mem::take(&mut entries.printed);
    let (mut declarations, mut best) = (Vec::new(), None);
    for (part, entries) in entries.by_declarant() {
        // Another declarant's rows would all look left over.
        let printed = if part.is_none() && cx.rules.moves_items() { &printed[..] } else { &[] };
        let (declaration, fit) = read_one(&cx, entries, printed, &legend, settings);
        declarations.push(Declaration { part, sha256: sha256.to_owned(), ..declaration });
        // One declarant's rows may say little; the table as a whole is a declaration or it is not.
        best = best.filter(|best| *best == Fit::Good).or(Some(fit));
    }
    (declarations, best.unwrap_or(Fit::Good))
}

fn read_one<'a>(
    cx: &Cx<'a>,
    entries: Vec<Entry<'a>>,
    printed: &[Phrase<'a>],
    legend: &Legend<'a>,
    settings: &Settings,
) -> (Declaration, Fit) {
    let outline = outline::read(cx, entries);
    let reading = answer::read(cx, &outline, legend);
    let fit = verdict::fit(cx, &outline, &reading);
    let mut warnings = document_warnings(cx);
    let mut dates = Dates { cx, flag: settings.date_order, warnings: &mut warnings };
    let mut about = outline.particulars.finish(cx, &mut dates);
    let (changed, signed) = changes::read(cx, &outline, &mut dates);
    about.declared_on = about.declared_on.or(signed);
    let leftovers = audit::leftovers(cx, printed, &outline, &reading);
    let mut rows = settle::rows(cx, &outline, reading, &leftovers, &mut warnings);
    notes::attach(cx, &outline.notes, &mut rows, &mut warnings);
    rows.extend(changed);
    let source = cx.document.source.file().to_owned();
    (
        Declaration {
            source,
            part: None,
            sha256: String::new(),
            profile: cx.rules.name.clone(),
            about,
            warnings,
            rows,
        },
        fit,
    )
}

/// What went wrong in opening the file, and text that a person would not see in it.
fn document_warnings(cx: &Cx) -> Vec<Warning> {
    let notices =
        cx.document.notices.iter().map(|notice| Warning::new(&notice.code, notice.message.clone(), None));
    let left_out = cx.document.marks.iter().filter(|mark| mark.style.is_left_out()).filter_map(|mark| {
        let words = cx.tokens(&[Span::trim(mark.span, cx.document.source.text())]);
        let (code, message) = match mark.style.contains(Style::HIDDEN) {
            true => ("hidden_text", "text that a person can't see was not read as an answer"),
            false => ("struck_out", "struck-out text was not read as an answer"),
        };
        let matters = !words.is_blank()
            && (cx.words[Cue::Negation].any(words)
                || cx.words[Cue::Remark].any(words)
                || words.iter().skip(1).any(|it| it.is_capitalised()));
        matters.then(|| cx.warning(code, message, words))
    });
    notices.chain(left_out).collect()
}
