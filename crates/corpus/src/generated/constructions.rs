//! The twenty situations that the corpus covers.

use super::dice::Dice;
use super::entities::{Names, two_spellings};
use super::facts::InterestKind::{
    Consultancy, Debt, Director, Employment, Fund, Officer, Partnership, Shares, Trustee,
};
use super::facts::{
    Amount, Answer, BAND_LETTERS, DOLLARS, Date, Entity, FOREIGN, Facts, Holder, InterestKind, Item, Legend,
    Range,
};
use super::people;

/// Answers the sections that a situation is about, and leaves the rest to [`Draft::finish`].
pub(super) type Construction = fn(&mut Draft);

pub(super) const CONSTRUCTIONS: [(&str, Construction); 20] = [
    ("all_nil", |draft| draft.answers.fill_with(|| Some(Answer::Nil))),
    ("clean_full", |draft| (0..4).for_each(|section| draft.fill(section))),
    ("clean_minimal", clean_minimal),
    ("unnamed_portfolio", |draft| draft.own(&[Shares]).entity = Entity::Portfolio),
    ("entity_to_be_confirmed", |draft| {
        draft.own(&[Consultancy, Director, Employment]).entity = Entity::ToBeConfirmed;
    }),
    ("amount_not_stated", |draft| {
        draft.own(KINDS[SECURITIES]).amount = None;
        draft.own(KINDS[ENGAGEMENTS]).amount = None;
    }),
    ("band_amounts", |draft| draft.securities_worth(&[band, band])),
    ("range_amounts", |draft| draft.securities_worth(&[closed_range, open_range])),
    ("mixed_amounts", |draft| draft.securities_worth(&[exact, band, closed_range, foreign])),
    ("percent_only", percent_only),
    ("two_spellings", |draft| {
        let [first, second] = two_spellings(&mut draft.dice);
        draft.own(&[Shares]).entity = Entity::Named(first);
        draft.own(&[Director, Consultancy]).entity = Entity::Named(second);
    }),
    ("many_legal_suffixes", many_legal_suffixes),
    ("trustee_and_officer", |draft| {
        draft.own(&[Trustee]);
        draft.own(&[Officer]);
    }),
    ("spouse_shares", |draft| {
        draft.add(Holder::Spouse, &[Shares]);
    }),
    ("child_fund", |draft| {
        draft.add(Holder::DependentChild, &[Fund]);
    }),
    ("two_relatives", |draft| {
        for &holder in &draft.dice.shuffled(RELATIVES)[..2] {
            draft.add(holder, KINDS[FAMILY]);
        }
    }),
    ("nil_beside_silence", nil_beside_silence),
    ("engagements_silent", |draft| draft.silence(ENGAGEMENTS)),
    ("family_silent", |draft| draft.silence(FAMILY)),
    ("two_sections_silent", |draft| {
        for &section in &draft.dice.shuffled(&[0, 1, 2, 3])[..2] {
            draft.silence(section);
        }
    }),
];

const SECURITIES: usize = 0;
const ENGAGEMENTS: usize = 2;
const FAMILY: usize = 3;

/// The kinds that each section takes.
const KINDS: [&[InterestKind]; 4] = [
    &[Shares, Debt, Fund],
    &[Director, Officer, Trustee],
    &[Consultancy, Employment, Partnership],
    &[Shares, Debt, Fund, Director, Officer, Trustee, Consultancy, Employment, Partnership],
];

/// Those old enough to hold any kind of interest.
const RELATIVES: &[Holder] =
    &[Holder::Spouse, Holder::DomesticPartner, Holder::AdultChild, Holder::Parent, Holder::Sibling];

const PERCENTS: &[&str] =
    &["0.05", "0.6", "1.25", "2", "3.5", "4.9", "8", "10", "17.5", "20", "33.33", "49", "60"];

/// They differ so that a band can only be resolved from its own form.
const LEGENDS: &[Legend] = &[
    Legend([5_000, 25_000, 100_000, 500_000]),
    Legend([5_000, 15_000, 50_000, 250_000]),
    Legend([5_000, 20_000, 75_000, 200_000]),
];

pub(super) fn plant(construction: Construction, mut dice: Dice) -> Facts {
    let mut draft = Draft { names: Names::new(&mut dice), dice, answers: Default::default() };
    construction(&mut draft);
    draft.finish()
}

pub(super) struct Draft {
    dice: Dice,
    names: Names,
    answers: [Option<Answer>; 4],
}

impl Draft {
    /// Adds an ordinary item of one of `kinds` to its section, and returns it to be made less ordinary.
    fn add(&mut self, holder: Holder, kinds: &[InterestKind]) -> &mut Item {
        let dice = &mut self.dice;
        let kind = dice.pick(kinds);
        let has_amount = match kind {
            Shares | Debt | Fund | Consultancy => true,
            Director | Employment | Partnership => dice.one_in(2),
            Officer | Trustee => false,
        };
        let item = Item {
            holder,
            relation: people::relation(holder, dice),
            kind,
            entity: Entity::Named(self.names.suited_to(kind, dice)),
            amount: has_amount.then(|| exact(dice)),
            percent: (matches!(kind, Shares | Partnership) && dice.one_in(4)).then(|| dice.pick(PERCENTS)),
        };
        let own_section = KINDS.iter().position(|kinds| kinds.contains(&kind));
        let section = own_section.filter(|_| holder == Holder::Declarant).unwrap_or(FAMILY);
        let Answer::Items(items) = self.answers[section].get_or_insert(Answer::Items(Vec::new())) else {
            unreachable!("a construction gives a section items or an absence, never both")
        };
        items.push_mut(item)
    }

    fn own(&mut self, kinds: &[InterestKind]) -> &mut Item {
        self.add(Holder::Declarant, kinds)
    }

    fn fill(&mut self, section: usize) {
        let holder = if section == FAMILY { self.dice.pick(RELATIVES) } else { Holder::Declarant };
        self.add(holder, KINDS[section]);
    }

    fn silence(&mut self, section: usize) {
        self.answers[section] = Some(if self.dice.one_in(4) { Answer::Missing } else { Answer::Blank });
    }

    fn securities_worth(&mut self, amounts: &[fn(&mut Dice) -> Amount]) {
        for amount in self.dice.shuffled(amounts) {
            let amount = amount(&mut self.dice);
            self.own(KINDS[SECURITIES]).amount = Some(amount);
        }
    }

    /// Spends the unanswered sections on a nil, then a silence, then items.
    fn finish(mut self) -> Facts {
        for section in self.dice.shuffled(&[0, 1, 2, 3]) {
            if self.answers[section].is_some() {
                continue;
            }
            let given = || self.answers.iter().flatten();
            if !given().any(|answer| matches!(answer, Answer::Nil)) {
                self.answers[section] = Some(Answer::Nil);
            } else if !given().any(|answer| matches!(answer, Answer::Blank | Answer::Missing)) {
                self.silence(section);
            } else {
                self.fill(section);
            }
        }
        let mut answers = self.answers.map(|answer| answer.expect("every section was answered above"));
        for answer in &mut answers {
            // A stake needs a body to be a stake in.
            if let Answer::Items(items) = answer {
                let unnamed = items.iter_mut().filter(|item| !matches!(item.entity, Entity::Named(_)));
                unnamed.for_each(|item| item.percent = None);
            }
        }
        let dice = &mut self.dice;
        Facts {
            reference: format!("ID1-{:06}", dice.between(1, 999_999)),
            declarant: people::declarant(dice),
            role: people::role(dice),
            unit: people::unit(dice),
            date: Date {
                year: dice.between(2025, 2026),
                month: dice.between(1, 12),
                day: dice.between(1, 28),
            },
            legend: dice.pick(LEGENDS),
            answers,
        }
    }
}

fn clean_minimal(draft: &mut Draft) {
    draft.own(KINDS[SECURITIES]).percent = None;
    draft.answers[1..].fill_with(|| Some(Answer::Nil));
}

fn percent_only(draft: &mut Draft) {
    for kind in [Shares, draft.dice.pick(&[Shares, Partnership])] {
        let percent = draft.dice.pick(PERCENTS);
        let item = draft.own(&[kind]);
        (item.amount, item.percent) = (None, Some(percent));
    }
}

fn many_legal_suffixes(draft: &mut Draft) {
    for kind in [Shares, Shares, Debt, Director, Director] {
        let name = draft.names.with_rare_suffix(&mut draft.dice);
        draft.own(&[kind]).entity = Entity::Named(name);
    }
}

fn nil_beside_silence(draft: &mut Draft) {
    let first = draft.dice.index(3);
    let pair = draft.dice.shuffled(&[first, first + 1]);
    draft.answers[pair[0]] = Some(Answer::Nil);
    draft.answers[pair[1]] = Some(Answer::Blank);
}

fn exact(dice: &mut Dice) -> Amount {
    let cents = if dice.one_in(6) { dice.between(50_000, 9_000_000) } else { dice.between(8, 1_800) * 5_000 };
    Amount::Exact { cents, currency: DOLLARS }
}

fn foreign(dice: &mut Dice) -> Amount {
    Amount::Exact { cents: dice.between(5, 900) * 10_000, currency: dice.pick(&FOREIGN) }
}

fn band(dice: &mut Dice) -> Amount {
    Amount::Band(dice.index(BAND_LETTERS.len()))
}

fn closed_range(dice: &mut Dice) -> Amount {
    let low = dice.between(1, 60) * 1_000;
    Amount::Range(Range::Between(low, low + dice.between(1, 8) * 5_000))
}

fn open_range(dice: &mut Dice) -> Amount {
    let bound = dice.between(1, 30) * 5_000;
    Amount::Range(dice.pick(&[Range::Over(bound), Range::UpTo(bound)]))
}
