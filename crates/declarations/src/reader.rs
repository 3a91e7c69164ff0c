//! Runs the stages of a reading.

use affiant_core::date::DateOrder;
use affiant_core::money::{self, Currency};
use affiant_core::{Error, ErrorCode, Span, Warning};
use affiant_document::{Document, Style};
use bumpalo::Bump;

use crate::answer::{self, Reading, Says};
use crate::context::Cx;
use crate::entries::{self, Entry};
use crate::legend::Legend;
use crate::outline::{self, Outline};
use crate::profile::{Cue, Profile, fold};
use crate::record::Declaration;
use crate::words::{Phrase, PhraseExt, plain_tokens};
use crate::{audit, notes, settle};

/// A form says what it is within this many bytes of its start.
const HEAD: usize = 1500;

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
    let arena = Bump::with_capacity(16 * 1024);
    let profile = settings.profile.as_ref().unwrap_or_else(|| recognise(document));
    let cx = context(document, profile, settings.dollar, &arena);
    let mut legend = Legend::default();
    let (mut declarations, mut verdict) = (Vec::new(), None);
    let mut entries = entries::read(&cx, &mut legend);
    let printed = std::mem::take(&mut entries.printed);
    for (part, entries) in entries.by_declarant() {
        // Another declarant's rows would all look left over.
        let printed = if part.is_none() && cx.rules.moves_items() { &printed[..] } else { &[] };
        let (declaration, check) = read_one(&cx, entries, printed, &legend, settings);
        declarations.push(Declaration { part, sha256: sha256.to_owned(), ..declaration });
        // One declarant's rows may say little; the table as a whole is a declaration or it is not.
        verdict = if verdict.as_ref().is_some_and(Result::is_ok) { verdict } else { Some(check) };
    }
    verdict.unwrap_or(Ok(())).map(|()| declarations)
}

fn context<'a>(
    document: &'a Document,
    profile: &'a Profile,
    dollar: Option<Currency>,
    arena: &'a Bump,
) -> Cx<'a> {
    let rules = &profile.0;
    let stated = stated_currency(document.source.text());
    let money = money::Context {
        dollar: stated.filter(|it| it.is_dollar()).or(dollar).or(rules.dollar),
        unsigned: stated,
        accept_unsigned: false,
    };
    Cx { document, rules, words: rules.words(), money, arena }
}

/// The currency of a form that says "All amounts are in Australian dollars".
fn stated_currency(text: &str) -> Option<Currency> {
    const OPENINGS: [&str; 6] = ["mounts ", "alues ", "igures ", "MOUNTS ", "ALUES ", "urrency: "];
    let after = OPENINGS
        .iter()
        .flat_map(|opening| text.match_indices(opening))
        .map(|(at, opening)| &text[at + opening.len() - 2..]);
    after.into_iter().find_map(|rest| {
        let line = rest[..rest.floor_char_boundary(60)].split(['\n', '.', '|']).next()?;
        let says = line.starts_with(':')
            || line.split_whitespace().take(5).any(|word| word.eq_ignore_ascii_case("in"));
        // A bare "$" or "dollars" says no more than the amounts themselves.
        let named = money::currency_named(
            &line.replace(" $", " "),
            &money::Context { dollar: "XXX".parse().ok(), ..money::Context::default() },
        );
        named.filter(|currency| {
            says && currency.as_str() != "XXX" && !line.contains(|c: char| c.is_ascii_digit())
        })
    })
}

fn head(document: &Document) -> &str {
    let text = document.source.text();
    &text[..text.floor_char_boundary(HEAD)]
}

fn recognise(document: &Document) -> &'static Profile {
    let (standard, named) = Profile::built_in().split_first().expect("there is a standard profile");
    let head = fold(head(document));
    named
        .iter()
        .find(|profile| profile.0.recognise.iter().any(|wording| head.contains(wording)))
        .unwrap_or(standard)
}

fn read_one<'a>(
    cx: &Cx<'a>,
    entries: Vec<Entry<'a>>,
    printed: &[Phrase<'a>],
    legend: &Legend<'a>,
    settings: &Settings,
) -> (Declaration, Result<(), Error>) {
    let outline = outline::read(cx, entries);
    let reading = answer::read(cx, &outline, legend);
    let check = check_is_declaration(cx, &outline, &reading);
    let mut warnings = document_warnings(cx);
    let about = outline.particulars.finish(cx, settings.date_order, &mut warnings);
    let leftovers = audit::leftovers(cx, printed, &outline, &reading);
    let mut rows = settle::rows(cx, &outline, reading, &leftovers, &mut warnings);
    notes::attach(cx, &outline.notes, &mut rows, &mut warnings);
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
        check,
    )
}

/// One heading or sentence that fits may be chance, as in a CV; several, or a title that says so, are not.
fn check_is_declaration(cx: &Cx, outline: &Outline, reading: &Reading) -> Result<(), Error> {
    let known = cx.rules.sections.len();
    let headed = outline
        .parts
        .iter()
        .filter_map(|part| part.heading.as_ref())
        .flat_map(|heading| heading.sections.iter().copied());
    let claimed = reading.claims.iter().flat_map(|claim| match &claim.says {
        Says::Item(item) => settle::section_for(cx, item, &claim.sections).into_iter().collect(),
        Says::Nil { .. } | Says::Absent(_) => claim.sections.clone(),
        _ => Vec::new(),
    });
    let mut touched: Vec<usize> = headed.chain(claimed).filter(|&section| section < known).collect();
    touched.sort_unstable();
    touched.dedup();
    let is_short = cx.document.source.text().len() < 4 * HEAD;
    let answers = reading.claims.iter().any(|claim| matches!(claim.says, Says::Nil { .. }));
    let is_declaration = match touched.len() {
        0 => false,
        count if !cx.rules.moves_items() => count * 3 >= known,
        count if is_short && count + usize::from(answers) >= 3 => true,
        _ => cx.words[Cue::Title].any(plain_tokens(head(cx.document), cx.arena)),
    };
    if is_declaration {
        return Ok(());
    }
    let unread = cx.document.pages.iter().filter(|page| page.unread).count();
    Err(if unread > 0 {
        let message = format!(
            "{unread} of the pages are pictures with no text, and the rest hold no declaration; run the file through OCR"
        );
        Error::new(ErrorCode::NoText, message)
    } else {
        let message = format!(
            "this does not look like a declaration of interests: it has {} of the sections of the `{}` profile; \
             if it is one, give its form's profile with --profile",
            if touched.is_empty() { "none" } else { "too few" },
            cx.rules.name
        );
        Error::new(ErrorCode::NotADeclaration, message)
    })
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
