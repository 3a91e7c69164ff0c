//! Finds the signs of the words that a row is made from, and of its question.

use affiant_core::Span;
use affiant_layout::{Phrase, PhraseExt, Token};

use crate::claim::{Claim, Item, Says};
use crate::context::Context;
use crate::form::labels;
use crate::names;
use crate::names::collapse::collapse;
use crate::names::person::is_name_alone;
use crate::outline::parts::Heading;
use crate::profile::keys::{Cue, List};
use crate::profile::vocabulary::HolderWord;
use crate::sign::{Sign, Signs};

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

fn of_name<'a>(cx: &Context<'a>, item: &Item<'a>, name: Phrase<'a>, answer: Phrase<'a>) -> Signs {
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
        (Sign::OnlyCapitalised, item.only_capitalised),
        (Sign::PersonName, !is_strong && is_name_alone(cx, name) && cx.words.holders.any(answer)),
    ])
}

/// The signs of the words that a row was made from.
pub(super) fn answer<'a>(
    cx: &Context<'a>,
    claim: &Claim<'a>,
    heading: Option<&Heading<'a>>,
    used: &Names,
) -> Signs {
    let answer = if claim.answer.len() > LONGEST_SEARCHED { claim.words } else { claim.answer };
    let answer = &answer[..answer.len().min(LONGEST_SEARCHED)];
    let size = answer.size();
    let named = if size > 3 { collapse(cx, answer) } else { &[] };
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
pub(super) fn question<'a>(cx: &Context<'a>, heading: Option<&Heading<'a>>) -> Signs {
    Signs::of([
        (Sign::NoHeading, heading.is_none()),
        (
            Sign::OffSubject,
            heading.is_some_and(|it| cx.rules.form.is_some() && !labels::is_about_interests(cx, it.label)),
        ),
    ])
}
