//! Finds the signs of a row, of its question and of its return.

use affiant_core::{Absence, Span};
use affiant_document::Format;
use affiant_layout::{Phrase, PhraseExt, Token};

use super::{Sign, Signs};
use crate::answer::{Claim, Item, Says};
use crate::context::Cx;
use crate::form::labels;
use crate::names;
use crate::outline::Heading;
use crate::profile::{Cue, HolderWord, List};
use crate::record::{Declaration, InterestType, KnownFrom, Outcome, Row};
use crate::stages::{Filled, Method};

/// An answer of more words than this is long, whatever it says, and is not searched for each of its rows.
const LONGEST_SEARCHED: usize = 150;

/// Where the names of a return's interests stand, in order.
pub(crate) struct Names(Vec<Span>);

impl Names {
    pub(crate) fn of<'c, 'a: 'c>(claims: impl Iterator<Item = &'c Claim<'a>>) -> Self {
        let words = claims.filter_map(|it| it.item()?.name).flatten();
        let mut spans: Vec<Span> = words.map(|it| it.span).collect();
        spans.sort_unstable();
        Self(spans)
    }

    fn has(&self, word: &Token) -> bool {
        self.0
            .get(self.0.partition_point(|it| it.end <= word.span.start))
            .is_some_and(|it| it.overlaps(word.span))
    }
}

fn of_name<'a>(cx: &Cx<'a>, item: &Item<'a>, name: Phrase<'a>, answer: Phrase<'a>) -> Signs {
    let (is_legal, is_strong) = (names::has_legal_form(cx, name), names::is_strong(cx, name));
    let inner = &name[1.min(name.len())..name.len().saturating_sub(1).max(1.min(name.len()))];
    Signs::of([
        (Sign::LegalForm, is_legal),
        (Sign::Body, is_strong && !is_legal),
        (Sign::PlainName, !is_strong),
        (Sign::OneWord, name.size() == 1),
        (Sign::LongName, name.size() > 6),
        (
            Sign::JoinedName,
            inner.iter().any(|it| it.is_any(&[",", "and", "-", "(", "/"]) || cx.is(List::Jobs, it)),
        ),
        (Sign::LowerName, !name.iter().any(Token::is_capitalised)),
        (Sign::Address, name.iter().any(|it| it.is_number() || it.is_figure())),
        (
            Sign::WholeCell,
            answer
                .split(Token::is_break)
                .any(|it| it.size() == name.size() && it.trimmed().same_words(name.trimmed())),
        ),
        (Sign::Flimsy, item.flimsy),
        (
            Sign::PersonName,
            !is_strong && crate::about::is_name_alone(cx, name) && cx.words.holders.any(answer),
        ),
    ])
}

/// The signs of the words that a row was made from.
pub(crate) fn answer<'a>(
    cx: &Cx<'a>,
    claim: &Claim<'a>,
    heading: Option<&Heading<'a>>,
    used: &Names,
) -> Signs {
    let answer = if claim.answer.len() > LONGEST_SEARCHED { claim.words } else { claim.answer };
    let answer = &answer[..answer.len().min(LONGEST_SEARCHED)];
    let size = answer.size();
    let named = if size > 3 { names::collapse(cx, answer) } else { &[] };
    let left = || named.iter().filter_map(Token::name_words).filter(|it| !it.iter().any(|it| used.has(it)));
    let general = Signs::of([
        (Sign::NameLeft, left().any(|it| it.size() > 1 && !names::is_strong(cx, it))),
        (Sign::BodyLeft, left().any(|it| names::is_strong(cx, it))),
        (Sign::LongAnswer, claim.answer.size() > 30),
        (Sign::ByHolder, claim.holder.is_some()),
    ]);
    let own = match &claim.says {
        Says::Item(item) => {
            let is_other =
                |it: &Token| used.has(it) && !item.name.into_iter().flatten().any(|own| own.span == it.span);
            let is_relatives = item.held.as_ref().is_some_and(|it| !it.holder.is_direct());
            let mut holders = cx.words.holders.find(named);
            let is_sentence = |cell: &[Token]| {
                cell.iter().any(|it| it.is_any(&["i", "my", "we", "is", "was", "he", "she"]))
            };
            let cell = answer.split(Token::is_break).find(|it| it.iter().any(|it| used.has(it)));
            item.name.map_or(Signs::default(), |name| of_name(cx, item, name, answer))
                | Signs::of([
                    (Sign::InTable, answer.iter().any(Token::is_break)),
                    (Sign::InSentence, cell.is_some_and(is_sentence)),
                    (Sign::SharedAnswer, answer.iter().any(is_other)),
                    (Sign::Negated, cx.words[Cue::Negation].any(named)),
                    (Sign::Ended, cx.words[Cue::Past].any(named)),
                    (Sign::Relative, is_relatives),
                    (
                        Sign::RelativeLeft,
                        !is_relatives
                            && holders.any(|it| !matches!(it.value, HolderWord::Is(it) if it.is_direct())),
                    ),
                ])
        }
        Says::Nil { .. } => {
            let start = |words: Phrase| words.first().map(|it| it.span.start);
            let is_ticked = claim.words.iter().any(Token::is_tick);
            Signs::of([
                (Sign::Ticked, is_ticked),
                (Sign::ShortNil, !is_ticked && size <= 3),
                (Sign::LongNil, !is_ticked && size > 10),
                (
                    Sign::DistantNil,
                    claim.sections.len() > 1
                        || heading.is_some_and(|it| start(claim.words) < start(it.words)),
                ),
            ])
        }
        _ => Signs::default(),
    };
    general | own
}

/// The signs of the question that a row answers.
pub(crate) fn question<'a>(cx: &Cx<'a>, heading: Option<&Heading<'a>>) -> Signs {
    Signs::of([
        (Sign::NoHeading, heading.is_none()),
        (
            Sign::OffSubject,
            heading.is_some_and(|it| cx.rules.form.is_some() && !labels::is_about_interests(cx, it.label)),
        ),
    ])
}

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
pub(crate) fn whole(filled: &Filled, method: Method, read: &Declaration) -> Signs {
    let (cx, known_from) = (filled.cx, read.form.known_from);
    let headed =
        filled.outline.parts.iter().filter_map(|it| it.heading.as_ref()).filter(|it| !it.guessed).count();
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
        (Sign::Strays, filled.outline.has_strays),
        (Sign::ManyUnanswered, empty > 1 && empty * 3 >= read.rows.len()),
        (Sign::OthersUnread, read.rows.iter().any(|it| it.reason() == Some("unparsed"))),
    ])
}
