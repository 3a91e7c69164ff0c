//! Finds the signs of a finished row, and of its return.

use affiant_core::{Absence, Outcome};
use affiant_document::Format;

use crate::context::Context;
use crate::outline::parts::Outline;
use crate::plan::Method;
use crate::record::{Declaration, InterestType, KnownFrom, Row};
use crate::sign::{Sign, Signs};

/// The signs that a row has by what it records.
pub(super) fn outcome(row: &Row) -> Signs {
    let (absence, reason) = (row.absence(), row.reason());
    let is_empty = matches!(absence, Some(Absence::Blank | Absence::Missing));
    Signs::of([
        (Sign::Any, true),
        (Sign::Item, row.outcome() == Outcome::Extracted),
        (Sign::AboutLand, row.interest_type() == Some(InterestType::Land)),
        (
            Sign::AboutGift,
            matches!(row.interest_type(), Some(InterestType::Gift | InterestType::Hospitality)),
        ),
        (Sign::Unnamed, reason == Some("unnamed")),
        (Sign::Unparsed, reason == Some("unparsed")),
        (Sign::Nil, row.outcome() == Outcome::NilDeclared),
        (Sign::Blank, absence == Some(Absence::Blank)),
        (Sign::Missing, absence == Some(Absence::Missing)),
        (Sign::Withheld, absence.is_some() && !is_empty),
        (Sign::Doubted, !row.doubts.is_empty()),
        (Sign::BlankUnderKnownHeading, absence.is_some() && row.signs.has(Sign::EveryHeading)),
        (Sign::BlankAlone, is_empty && row.signs.has(Sign::Alone)),
        (Sign::BlankAndStrays, is_empty && row.signs.has(Sign::Strays)),
    ])
}

/// Marks each row whose entity the row before it has too.
pub(crate) fn repeats(rows: &mut [Row]) {
    for at in 1..rows.len() {
        let (before, own) = (&rows[at - 1], &rows[at]);
        let is_again =
            own.entity().is_some() && (own.section(), own.entity()) == (before.section(), before.entity());
        rows[at].signs = rows[at].signs | Signs::of([(Sign::Repeated, is_again)]);
    }
}

/// The signs that all the rows of a return share.
pub(crate) fn whole(cx: &Context, outline: &Outline, method: Method, read: &Declaration) -> Signs {
    let known_from = read.form.known_from;
    let headed = outline.parts.iter().filter_map(|it| it.heading.as_ref()).filter(|it| !it.guessed).count();
    let has_form = method != Method::Outline;
    let has_headings =
        !has_form && (known_from == KnownFrom::Profile || cx.rules.moves_items()) && headed > 2;
    let empty =
        read.rows.iter().filter(|it| matches!(it.absence(), Some(Absence::Blank | Absence::Missing))).count();
    Signs::of([
        (Sign::Round, known_from == KnownFrom::Round),
        (Sign::Alone, has_form && known_from == KnownFrom::File),
        (Sign::FreeText, !has_form && !has_headings),
        (Sign::KnownHeadings, has_headings || has_form && cx.rules.moves_items()),
        (
            Sign::EveryHeading,
            (has_headings || has_form && cx.rules.moves_items() && known_from != KnownFrom::File)
                && read.rows.iter().all(|it| it.heading.is_some())
                && headed == cx.rules.sections.len(),
        ),
        (Sign::Untroubled, read.warnings.is_empty() && read.rows.iter().all(|it| it.doubts.is_empty())),
        (Sign::Reply, method == Method::Reply),
        (Sign::Pdf, cx.document.format == Format::Pdf),
        (Sign::Scanned, cx.document.pages.iter().any(|it| it.scanned)),
        (Sign::Foreign, cx.language.is_none_or(|it| !it.is_english())),
        (Sign::Warned, !read.warnings.is_empty()),
        (Sign::Nameless, read.declarant().is_none()),
        (Sign::Strays, outline.has_strays),
        (Sign::ManyUnanswered, empty > 1 && empty * 3 >= read.rows.len()),
        (Sign::OthersUnread, read.rows.iter().any(|it| it.reason() == Some("unparsed"))),
    ])
}
