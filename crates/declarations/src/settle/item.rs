//! Makes the row of one declared item, with its doubts.

use affiant_core::{Finding, money};
use affiant_document::Style;
use affiant_layout::PhraseExt;

use super::placement::holder_of;
use super::settler::Settler;
use crate::claim::Claim;
use crate::record::{Entity, Holder, Interest, InterestType, Row};

impl<'a> Settler<'a, '_> {
    /// The type of an item that states none: the one that its heading names, or its section's first.
    fn assumed_type(&self, section: usize, claim: &Claim<'a>) -> Option<(InterestType, bool)> {
        let known = self.cx.rules.sections.get(section)?;
        let label = self.outline.parts[claim.part].heading.as_ref().map_or(&[][..], |heading| heading.label);
        let mut named: Vec<InterestType> = self
            .cx
            .words
            .types
            .find(label)
            .filter(|hit| hit.value.strong)
            .map(|hit| hit.value.interest_type)
            .filter(|it| known.relatives || known.types.contains(it))
            .collect();
        named.dedup();
        if let ([only], false) = (&known.types[..], self.cx.rules.moves_items()) {
            return Some((*only, true));
        }
        match named[..] {
            [only] => Some((only, true)),
            _ if !self.cx.rules.moves_items() || claim.item().is_some_and(|item| item.name.is_none()) => None,
            _ => known.types.first().map(|&first| (first, false)),
        }
    }

    pub(super) fn item_row(&mut self, section: usize, claim: &Claim<'a>) -> Option<Row> {
        let (cx, item) = (self.cx, claim.item()?);
        let mut doubts = Vec::new();
        let fits = |it: InterestType| {
            cx.rules
                .sections
                .get(section)
                .is_none_or(|known| known.relatives || known.types.contains(&it) || !cx.rules.moves_items())
        };
        let typed =
            item.typed.filter(|typed| fits(typed.interest_type) && (typed.strong || cx.rules.moves_items()));
        let by_percent = item.percent.map(|_| InterestType::EquitySecurity).filter(|&it| {
            fits(it)
                && cx.rules.moves_items()
                && self.assumed_type(section, claim) != Some((InterestType::DebtSecurity, true))
        });
        // A gift of shares is a gift, and a mortgage on a house is land or a debt by its question.
        let subject = cx
            .rules
            .sections
            .get(section)
            .and_then(|it| it.types.first().copied())
            .filter(|&it| it >= InterestType::Land);
        let interest_type = subject.or(typed.map(|typed| typed.interest_type)).or(by_percent).or_else(|| {
            let (assumed, is_sure) = self.assumed_type(section, claim)?;
            doubts.extend((!is_sure).then(|| "the form does not say what type of interest this is, so the section's usual one is assumed".to_owned()));
            Some(assumed)
        });
        if interest_type.is_none() && cx.rules.moves_items() && section < cx.rules.sections.len() {
            doubts.push("the form does not say what type of interest this is".to_owned());
        }
        let headed = self.outline.parts.iter().filter(|part| part.heading.is_some()).count();
        if self.outline.parts[claim.part].heading.is_none() && headed > 2 {
            doubts.push("this stands under none of the form's headings".to_owned());
        }
        let holder = holder_of(cx, item, &claim.sections);
        match &item.held {
            Some(held) => doubts.extend(held.doubt.map(str::to_owned)),
            None if holder == Holder::OtherFamily => {
                doubts.push("the form does not say which relative holds this".to_owned())
            }
            None => {}
        }
        if let Some((_, words)) = item.amount.filter(|(amount, _)| money::is_ambiguous(amount)) {
            self.warn("ambiguous_amount", "this amount can be read in two ways, so it is left out", words);
            doubts.push(format!("{} can be read in two ways, so no amount is given", cx.quoted(words)));
        }
        if let Some((_, words)) = item.amount.filter(|(amount, _)| amount.currency.is_none()) {
            self.warn("unknown_currency", "the form does not say which currency this amount is in", words);
        }
        if item
            .name
            .into_iter()
            .chain(item.amount.map(|it| it.1))
            .flatten()
            .any(|word| cx.style(std::slice::from_ref(word)).contains(Style::UNCERTAIN))
        {
            doubts.push("OCR was unsure of some of these words".to_owned());
        }
        let entity = item.name.map_or(Entity::Unnamed, |name| Entity::Named(unquoted(cx.printed(name))));
        let interest = Interest {
            entity,
            interest_type,
            amount: item.amount.filter(|it| !money::is_ambiguous(&it.0)).map(|it| it.0),
            percent: item.percent.map(|it| it.0),
        };
        let held = item.held.as_ref().map(|held| held.words).filter(|words| !words.has("i"));
        let places = [
            item.name.or(Some(claim.words)),
            typed.map(|it| it.words),
            held,
            item.amount.map(|it| it.1),
            item.percent.map(|it| it.1),
            Some(item.legend),
        ];
        let mut row = self.row(
            section,
            Finding::Stated(interest, cx.cite(&places.into_iter().flatten().collect::<Vec<_>>())?),
            Some(claim),
        );
        (row.holder, row.details) = (Some(holder), item.details.clone());
        row.doubts.extend(doubts);
        Some(row)
    }
}

/// A name without the quotation marks that stand round all of it.
fn unquoted(name: String) -> String {
    const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
    match name.strip_prefix(QUOTES).map(|rest| rest.strip_suffix(QUOTES).unwrap_or(rest)) {
        Some(inner) if !inner.contains(['"', '“', '”']) => inner.to_owned(),
        _ => name,
    }
}
