//! Whether a document is a declaration, and whether the profile that it was read with fits it.

use std::ops::Range;

use affiant_core::{Error, ErrorCode};
use affiant_document::{Block, Document, Format, Kind};

use crate::claim::{Reading, Says};
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::outline::parts::{Heading, Outline};
use crate::profile::keys::Cue;
use crate::record::Declaration;
use crate::settle::placement;

/// A form says what it is within this many bytes of its start.
const HEAD: usize = 1500;
/// Sections that average more words than this are chapters of a report.
const WORDIEST_SECTION: usize = 400;

#[derive(PartialEq)]
pub(crate) enum Fit {
    Good,
    /// It is a declaration, and much of it is about other things than the profile's sections.
    Poor,
    None(Error),
}

pub(super) fn head(document: &Document) -> &str {
    let text = document.source.text();
    &text[..text.floor_char_boundary(HEAD)]
}

/// Whether a document's opening says that it is a declaration.
pub(super) fn is_titled(cx: &Context) -> bool {
    let first = if let Some(Block::Paragraph(it)) = cx.blocks.first() { cx.tokens(&it.spans) } else { &[] };
    cx.words[Cue::Title].any(first) || cx.words[Cue::Title].any(cx.words_of(head(cx.document)))
}

/// Whether a form with no such title is a declaration all the same, by what its questions are about.
pub(super) fn asks_for_interests(cx: &Context, declarations: &[Declaration]) -> bool {
    let mut headings: Vec<&str> =
        declarations.iter().flat_map(|it| it.rows()).filter_map(|it| it.heading()).collect();
    headings.dedup();
    let about = headings.iter().filter(|it| cx.words[Cue::InterestSubject].any(cx.words_of(it))).count();
    let words = cx.words_of(head(cx.document));
    about * 2 > headings.len()
        && about > 1
        && cx.words[Cue::DeclareVerb].any(words)
        && !cx.words[Cue::NotAForm].any(&words[..words.len().min(12)])
}

/// The blocks to read: all of them, unless a web page has the declaration as one of its chapters, as a biography may.
pub(super) fn about_interests(cx: &Context) -> Range<usize> {
    let blocks = &cx.document.blocks;
    let heading = |at: usize| match &blocks[at] {
        Block::Paragraph(it) => {
            if let Kind::Heading(level) = it.kind {
                Some((level, &it.spans))
            } else {
                None
            }
        }
        Block::Table(_) => None,
    };
    let chapter = |start: usize| {
        let (level, spans) = heading(start).filter(|it| it.0 > 1)?;
        let is_peer = |at: &usize| heading(*at).is_some_and(|it| it.0 <= level);
        let end = (start + 1..blocks.len()).find(is_peer).unwrap_or(blocks.len());
        let is_chapter = cx.words[Cue::Title].any(cx.tokens(spans))
            && (0..start).filter(is_peer).count() > 2
            && (start + 1..end)
                .filter_map(heading)
                .any(|it| cx.words[Cue::InterestSubject].any(cx.tokens(it.1)));
        is_chapter.then_some(start..end)
    };
    (0..blocks.len())
        .take_while(|_| cx.document.format == Format::Html)
        .find_map(chapter)
        .unwrap_or(0..blocks.len())
}

fn headings<'o, 'a>(outline: &'o Outline<'a>) -> impl Iterator<Item = &'o Heading<'a>> {
    outline.parts.iter().filter_map(|part| part.heading.as_ref())
}

fn count_distinct(sections: impl Iterator<Item = usize>) -> usize {
    let mut sections: Vec<usize> = sections.collect();
    sections.sort_unstable();
    sections.dedup();
    sections.len()
}

pub(super) fn fit(cx: &Context, outline: &Outline, reading: &Reading) -> Fit {
    let known = cx.rules.sections.len();
    let has_nil = reading.claims.iter().any(|claim| matches!(claim.says, Says::Nil { .. }));
    let headed = || {
        headings(outline)
            .flat_map(|heading| heading.sections.iter().copied())
            .filter(|&section| section < known)
    };
    let claimed = reading.claims.iter().flat_map(|claim| match &claim.says {
        Says::Item(item) => placement::section_for(cx, item, &claim.sections).into_iter().collect(),
        Says::Nil { .. } | Says::Absent(_) => claim.sections.clone(),
        _ => Vec::new(),
    });
    let touched = count_distinct(headed().chain(claimed.filter(|&section| section < known)));
    // One heading or sentence that fits may be chance, as in a CV; several, or a title that says so, are not.
    let is_declaration = match touched {
        _ if cx.rules.own_headings => is_unknown_form(cx, outline, has_nil, is_titled(cx)),
        0 => false,
        count if !cx.rules.moves_items() => count * 3 >= known,
        count if cx.document.source.text().len() < 4 * HEAD && count + usize::from(has_nil) >= 3 => true,
        // A sheet is as long as it has people, so its length says nothing.
        _ if matches!(cx.document.format, Format::Csv | Format::Xlsx) && count_distinct(headed()) >= 3 => {
            true
        }
        _ if cx.document.source.text().len() < 2 * HEAD
            && cx.words[Cue::Compliance].any(cx.words_of(head(cx.document))) =>
        {
            true
        }
        _ => is_titled(cx),
    };
    if !is_declaration {
        return Fit::None(refusal(cx));
    }
    let others = outline.extra_sections.len() + outline.passed_over.len();
    let sure = count_distinct(
        headings(outline)
            .filter(|it| !it.guessed)
            .map(|it| it.sections[0])
            .filter(|&section| section < known),
    );
    let is_poor =
        cx.rules.moves_items() && (others >= 3 || (others == 2 && sure < known) || (others == 1 && sure < 2));
    if is_poor { Fit::Poor } else { Fit::Good }
}

fn is_unknown_form(cx: &Context, outline: &Outline, has_nil: bool, is_titled: bool) -> bool {
    let sections = headings(outline).count();
    let about_interests =
        headings(outline).filter(|heading| cx.words[Cue::InterestSubject].any(heading.label)).count();
    let lines = outline.parts.iter().filter(|part| part.heading.is_some()).flat_map(|part| &part.entries);
    let words: usize =
        lines.map(|entry| if let Entry::Line(line) = entry { line.whole.len() } else { 0 }).sum();
    let is_about_forms =
        outline.letterhead.iter().take(3).any(|words| cx.words[Cue::NotAForm].any(words)) && !has_nil;
    let is_form = (is_titled && about_interests > 0 && !is_about_forms)
        || (about_interests >= 3 && about_interests * 2 >= sections && has_nil);
    sections >= 2 && is_form && words < sections * WORDIEST_SECTION
}

fn refusal(cx: &Context) -> Error {
    let unread = cx.document.notices.iter().find(|notice| notice.code == "unread_page");
    if let Some(notice) = unread {
        return Error::new(
            ErrorCode::NoText,
            format!("the pages that could be read hold no declaration; {}", notice.message),
        );
    }
    let lack = if cx.rules.own_headings {
        "no run of headings about interests was found".to_owned()
    } else {
        format!("it has too few of the sections of the `{}` profile", cx.rules.name)
    };
    let message = format!(
        "this does not look like a declaration of interests: {lack}; if it is one, give its blank form with --blank, or its profile with --profile"
    );
    Error::new(ErrorCode::NotADeclaration, message)
}
