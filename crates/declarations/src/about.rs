//! What a form says about itself: who made it, when, and for what period.

use affiant_core::date::{Date, DateOrder};
use affiant_core::{Cited, Warning, date};
use affiant_document::Format;
use affiant_layout::{Hit, Phrase, PhraseExt, Token, TokenKind};

use crate::context::Context;
use crate::names::person::{is_name_alone, person};
use crate::profile::keys::{Cue, Field, List};
use crate::record::About;
use crate::wording::{Listed, Wording};

/// How directly a value is given. Of several, the most direct wins, then the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// It stands alone, as a letter's date does.
    Implied,
    /// It is in a sentence.
    Mentioned,
    Labelled,
}

/// Where the day of signing is looked for, in order.
const SIGNED: [(Field, Rank); 9] = [
    (Field::DeclaredOn, Rank::Labelled),
    (Field::Signature, Rank::Labelled),
    (Field::Date, Rank::Labelled),
    (Field::DeclaredOn, Rank::Mentioned),
    (Field::Date, Rank::Mentioned),
    (Field::Sent, Rank::Labelled),
    (Field::Signature, Rank::Implied),
    (Field::Declarant, Rank::Labelled),
    (Field::Date, Rank::Implied),
];

#[derive(Default)]
pub(crate) struct Particulars<'a> {
    found: Vec<(Field, Rank, Phrase<'a>)>,
}

impl<'a> Particulars<'a> {
    pub(crate) fn add(&mut self, field: Field, rank: Rank, value: Phrase<'a>) {
        if field != Field::Other && !value.is_blank() {
            self.found.push((field, rank, value));
        }
    }

    /// Whether a label or a sentence gives the declarant's name.
    pub(crate) fn names_declarant(&self, cx: &Context<'a>) -> bool {
        let mut said = self.best(&[(Field::Declarant, Rank::Labelled), (Field::Declarant, Rank::Mentioned)]);
        self.has(Field::FamilyName) || said.any(|value| person(cx, value).is_some())
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.found.iter().any(|it| it.0 == field)
    }

    /// Notes the fields that a sentence holds, as "I, Ada Quill, declare" does. Returns whether it dates the form.
    pub(crate) fn add_mentions(&mut self, cx: &Context<'a>, words: Phrase<'a>) -> bool {
        let before = self.found.len();
        let is_plausible = |hit: &Hit<Field>| {
            hit.captured.clone().is_none_or(|name| {
                words[hit.start + 1].is(",")
                    || words[hit.end - 1].is(")")
                    || is_name_alone(cx, words[name].trimmed())
            })
        };
        for hit in (0..words.len())
            .flat_map(|at| cx.words.phrases.all_at(words, at))
            .filter(is_plausible)
            .filter(|hit| {
                hit.value != Field::DeclaredOn
                    || !words[..hit.start].iter().rev().take(8).any(|word| word.is_in(Wording::EarlierPaper))
            })
        {
            self.add(hit.value, Rank::Mentioned, &words[hit.captured.unwrap_or(hit.start..hit.end)]);
        }
        self.found[before..].iter().any(|it| it.0 == Field::DeclaredOn)
    }

    /// The values given for each field at each rank, in that order.
    fn best<'p>(&'p self, order: &'p [(Field, Rank)]) -> impl Iterator<Item = Phrase<'a>> + 'p {
        order.iter().flat_map(|&(field, rank)| {
            self.found.iter().filter(move |it| (it.0, it.1) == (field, rank)).map(|it| it.2)
        })
    }

    fn any_rank(&self, field: Field) -> impl Iterator<Item = Phrase<'a>> {
        [Rank::Labelled, Rank::Mentioned, Rank::Implied].into_iter().flat_map(move |rank| {
            self.found.iter().filter(move |it| (it.0, it.1) == (field, rank)).map(|it| it.2)
        })
    }

    pub(crate) fn declarant(&self, cx: &Context<'a>) -> Option<Phrase<'a>> {
        // A surname may be an everyday word.
        let lone = |value: Phrase<'a>| {
            Some(value.trimmed()).filter(|it| {
                matches!(it, [only] if only.is_capitalised()) && cx.words[Cue::Nil].whole(it).is_none()
            })
        };
        let name = |field| self.any_rank(field).find_map(|value| person(cx, value).or_else(|| lone(value)));
        let split = || Some(cx.keep(name(Field::GivenName)?.iter().chain(name(Field::FamilyName)?).copied()));
        // A full name anywhere beats a first name or initials under a letter.
        let others = || {
            let order = [
                (Field::Sender, Rank::Labelled),
                (Field::Signature, Rank::Labelled),
                (Field::Signature, Rank::Mentioned),
                (Field::Signature, Rank::Implied),
                (Field::Sender, Rank::Implied),
            ];
            let names: Vec<Phrase> = self.best(&order).filter_map(|value| person(cx, value)).collect();
            let is_full = |name: &&Phrase| name.size() > 1 && name[0].text.len() > 1;
            names.iter().find(is_full).or(names.first()).copied()
        };
        let said = self
            .best(&[(Field::Declarant, Rank::Labelled), (Field::Declarant, Rank::Mentioned)])
            .find_map(|value| person(cx, value));
        // A guess gives way to a signature, unless the two share a surname.
        let signed = others();
        let guessed = self.best(&[(Field::Declarant, Rank::Implied)]).find(|guess| {
            signed.is_none_or(|signed| {
                signed.iter().any(|word| word.text.len() > 2 && guess.iter().any(|it| it.key == word.key))
            })
        });
        // "Name" beside "First name" is the surname, and beside "Surname" it is the first name.
        let whole = |said: Phrase<'a>| {
            let is_new = |part: &Phrase| {
                !part.iter().any(|word| word.is_word() && said.iter().any(|it| it.key == word.key))
            };
            match (name(Field::GivenName).filter(is_new), name(Field::FamilyName).filter(is_new)) {
                (Some(given), None) if said.size() <= 2 => cx.keep(given.iter().chain(said).copied()),
                (None, Some(family)) if said.size() <= 2 => cx.keep(said.iter().chain(family).copied()),
                _ => said,
            }
        };
        said.map(whole).or_else(split).or(guessed.map(PhraseExt::trimmed)).or(signed)
    }

    /// The day of signing, near enough to tell whether another day had come by then.
    pub(crate) fn day(&self, cx: &Context<'a>) -> Option<Date> {
        let order = cx.rules.date_order.unwrap_or(DateOrder::DayFirst);
        self.best(&SIGNED)
            .map(|it| in_sheet(cx, it))
            .flat_map(dated)
            .find_map(|it| it.date()?.resolve(Some(order)))
    }

    pub(crate) fn finish(&self, cx: &Context<'a>, dates: &mut Dates<'a, '_>) -> About {
        let text = |words: Phrase<'a>| Some((cx.printed(words), cx.cite(&[words])?));
        let field = |field| {
            self.any_rank(field)
                .map(PhraseExt::trimmed)
                .find(|value| cx.words[Cue::Nil].whole(value).is_none())
                .and_then(text)
        };
        let declarant = self.declarant(cx).map(|name| {
            let titles = name.iter().take_while(|word| cx.is(List::Honorifics, word) || word.is(".")).count();
            if titles < name.len() && name[0].is_in(Wording::Councillor) { &name[titles..] } else { name }
        });
        let declared_on = self
            .best(&SIGNED)
            .find_map(|value| dated(in_sheet(cx, value)).next())
            .and_then(|date| dates.resolve(date, "the date of the declaration"));
        let unread = self
            .best(&[(Field::DeclaredOn, Rank::Labelled), (Field::Date, Rank::Labelled)])
            .find(|value| value.iter().any(Token::is_number));
        if let Some(value) =
            unread.filter(|_| self.best(&SIGNED).all(|value| dated(in_sheet(cx, value)).next().is_none()))
        {
            let message = "the date of the declaration is not a full date, so it is left out";
            dates.warnings.push(cx.warning("unread_date", message, value));
        }
        let period: Vec<&Token> = self
            .any_rank(Field::Period)
            .map(|value| dated(value).collect::<Vec<_>>())
            .find(|dates| !dates.is_empty())
            .unwrap_or_default();
        let bound = |field| self.any_rank(field).find_map(|value| dated(in_sheet(cx, value)).last());
        let start = bound(Field::PeriodStart).or(period.first().copied().filter(|_| period.len() > 1));
        let end = bound(Field::PeriodEnd).or(period.last().copied());
        About {
            declarant: declarant.and_then(text),
            declared_on,
            reference: field(Field::StaffNumber).or_else(|| field(Field::Reference)),
            email: [Field::Email, Field::Sender].into_iter().flat_map(|it| self.any_rank(it)).find_map(
                |value| {
                    let at =
                        value.iter().position(|it| it.kind == TokenKind::Address && it.text.contains('@'))?;
                    text(&value[at..=at])
                },
            ),
            role: field(Field::Role),
            unit: field(Field::Unit),
            period_start: start.and_then(|date| dates.resolve(date, "the start of the period")),
            period_end: end.and_then(|date| dates.resolve(date, "the end of the period")),
        }
    }
}

/// The value of a cell that should hold a date, with a spreadsheet's day number made into one.
pub(crate) fn in_sheet<'a>(cx: &Context<'a>, value: Phrase<'a>) -> Phrase<'a> {
    /// From 1982 to 2064. No year and no day of a month is among them.
    const DAYS: std::ops::Range<f64> = 30_000.0..60_000.0;
    let is_sheet = matches!(cx.document.format, Format::Csv | Format::Xlsx | Format::Xls | Format::Ods);
    let day = |number: &Token| {
        let days = number.text.parse().ok().filter(|it| is_sheet && DAYS.contains(it))?;
        Date::constant(1899, 12, 30).checked_add(std::time::Duration::from_secs(days as u64 * 86_400)).ok()
    };
    match value.trimmed() {
        [number] => day(number).map_or(value, |it| {
            cx.keep([Token { kind: TokenKind::Date(date::Written::Plain(it)), ..*number }])
        }),
        _ => value,
    }
}

fn dated<'a>(value: Phrase<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    value.iter().filter(|word| word.date().is_some())
}

/// Settles the order of day and month, and warns where it can't.
pub(crate) struct Dates<'a, 'c> {
    pub(crate) cx: &'c Context<'a>,
    /// The profile's or the flag's, for a document that shows none.
    pub(crate) order: Option<DateOrder>,
    pub(crate) warnings: &'c mut Vec<Warning>,
}

impl<'a> Dates<'a, '_> {
    pub(crate) fn resolve(&mut self, token: &'a Token<'a>, what: &str) -> Option<(Date, Cited)> {
        let (written, words) = (token.date()?, std::slice::from_ref(token));
        let order = || self.cx.date_order().or(self.order).or_else(|| self.cx.language?.date_order);
        let date = written.resolve(None).or_else(|| written.resolve(order()));
        if date.is_none() {
            let message = format!(
                "{what} could have its day or its month first, so it is left out; say which with --date-order dmy or mdy"
            );
            self.warnings.push(self.cx.warning("ambiguous_date", &message, words));
        }
        Some((date?, self.cx.cite(&[words])?))
    }
}
