//! What a form's labels, column headings and choices ask for.

use affiant_layout::{Phrase, PhraseExt};

use crate::context::Context;
use crate::phrase::label::{column, field_of};
use crate::profile::form::{Means, Slot};
use crate::profile::keys::{Column, Cue, Field};
use crate::profile::vocabulary::HolderWord;
use crate::record::{Holder, InterestType};
use crate::wording::{Listed, Wording};

/// A label has at most this many words outside brackets.
pub(crate) const LONGEST_LABEL: usize = 14;

/// Whether some words of a form speak of interests.
pub(crate) fn is_about_interests(cx: &Context, words: Phrase) -> bool {
    [Cue::InterestSubject, Cue::AsksAbout].iter().any(|&cue| cx.words[cue].any(words))
}

/// Whether they speak of one kind of interest, and not only of interests.
pub(crate) fn names_a_kind(cx: &Context, words: Phrase) -> bool {
    cx.words[Cue::InterestSubject].find(words).any(|hit| !words[hit.start].is_in(Wording::Interest))
        || cx.words.types.find(words).any(|hit| hit.value.strong)
        || cx.words.holders.find(words).any(|hit| hit.value != HolderWord::Is(Holder::Declarant))
}

/// The fact about the declarant that a label outside the questions asks for.
pub(super) fn particular<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Field> {
    const ORDER: [Field; 10] = [
        Field::Signature,
        Field::Other,
        Field::StaffNumber,
        Field::Email,
        Field::FamilyName,
        Field::GivenName,
        Field::Declarant,
        Field::Date,
        Field::Role,
        Field::Unit,
    ];
    let bare = cx.unbracketed(label).trimmed();
    let of = |words: Phrase<'a>| {
        let found: Vec<Field> = cx.words.label_words.find(words).map(|hit| hit.value).collect();
        match ORDER.into_iter().find(|field| found.contains(field))? {
            Field::FamilyName if found.contains(&Field::GivenName) => Some(Field::Declarant),
            Field::FamilyName | Field::GivenName
                if found.contains(&Field::Declarant) && cx.gloss.is_some() =>
            {
                Some(Field::Declarant)
            }
            // "Signed at"
            Field::Signature
                if words.size() > 3 && words.trimmed().last().is_some_and(|it| it.is_any(&["in", "at"])) =>
            {
                Some(Field::Other)
            }
            Field::Declarant if cx.words[Cue::Giving].any(words) || words.has("donor") => None,
            Field::Role if cx.words[Cue::Residual].any(words) || words.has("any") || words.has("outside") => {
                None
            }
            field => Some(field),
        }
    };
    let is_short = bare.size() <= LONGEST_LABEL && !cx.words[Cue::Boilerplate].any(bare);
    // "Disclosure of interests by"
    let is_by =
        is_short && bare.last().is_some_and(|it| it.is("by")) && cx.words[Cue::Title].opening(bare).is_some();
    field_of(cx, label.trimmed())
        .or(is_by.then_some(Field::Declarant))
        .or_else(|| of(bare).filter(|_| is_short))
        .or_else(|| of(label).filter(|_| bare.is_blank()))
}

/// The holder that a label or a column is for, as "Spouse or partner" is.
pub(crate) fn holder<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Option<Holder> {
    let words = cx.unbracketed(label).trimmed();
    // "Spouse or adult interdependent partner"
    let is_modifier = |at: usize| {
        let is_partner =
            words.last().is_some_and(|it| it.is("partner")) && cx.words.holders.opening(words).is_some();
        is_partner && at + 3 >= words.len() && words[..at].has("or")
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let cue = |cue: Cue, holder| cx.words[cue].at(words, at).map(|hit| (hit.end, holder));
        let named = cx.words.holders.at(words, at).map(|hit| match hit.value {
            HolderWord::Is(holder) => (hit.end, Some(holder)),
            HolderWord::Child => (hit.end, Some(Holder::DependentChild)),
        });
        let (end, holder) = named
            .or_else(|| cue(Cue::PartnerLabel, Some(Holder::DomesticPartner)))
            .or_else(|| cue(Cue::RelativeLabel, Some(Holder::OtherFamily)))
            .or_else(|| cue(Cue::LabelFiller, None).filter(|_| !words[at].is("my") || words.size() > 2))
            .or_else(|| cue(Cue::OwnLabel, Some(Holder::Declarant)))
            .or_else(|| (!words[at].is_content() || is_modifier(at)).then_some((at + 1, None)))?;
        // "Family member" is no member, and "related to you" is not you.
        let is_object = holder == Some(Holder::Declarant) && found.iter().any(|it| *it != Holder::Declarant);
        found.extend(holder.filter(|_| !is_object));
        at = end;
    }
    let is_own = |it: &Holder| *it == Holder::Declarant;
    match found[..] {
        [] if words.has("your") && words.size() <= 2 => Some(Holder::Declarant),
        [] => None,
        _ if found.iter().all(is_own) => Some(Holder::Declarant),
        _ if found.iter().any(is_own) => None,
        // "Children, parents and siblings"
        [_, _, ..] if found.contains(&Holder::Parent) => Some(Holder::OtherFamily),
        [first, ..] => Some(first),
    }
}

/// What is entered under a column's heading or beside a label, inside a question.
pub(crate) fn slot<'a>(cx: &Context<'a>, label: Phrase<'a>) -> Slot {
    let (bare, says) = (cx.unbracketed(label), |cue: Cue, words| cx.words[cue].any(words));
    let asks_who = bare.has("relationship") || bare.has("name") || bare.has("by");
    if let Some(holder) = holder(cx, label).filter(|_| !asks_who) {
        return Slot { holds: Column::Answer, holder: Some(holder) };
    }
    let named = column(cx, label);
    let holds = match named {
        _ if bare.size() == 2 && bare.has("yes") && bare.has("no") => Column::YesNo,
        _ if cx.words[Cue::YesChoice].whole(bare).is_some() => Column::YesBox,
        _ if cx.words[Cue::NoChoice].whole(bare).is_some() && !bare.has(".") => Column::NilBox,
        _ if cx.words[Cue::FollowUp].opening(bare).is_some() && named != Some(Column::Ended) => {
            Column::Answer
        }
        _ if says(Cue::EndColumn, bare) && !bare.has("from") && !bare.has("start") => Column::Ended,
        _ if bare.iter().any(|it| it.is_in(Wording::DateHeading)) => Column::Other,
        Some(Column::YesNo | Column::NilBox | Column::Number) => named.unwrap_or(Column::Other),
        _ if cx.words[Cue::RemarkColumn].opening(bare).is_some() => Column::Other,
        _ if says(Cue::SourceColumn, bare)
            && (named != Some(Column::Holder) || !bare.has("received") || bare.has("from"))
            && !(bare.has("received") && bare.has("by"))
            && !bare.has("?")
            && bare.size() > usize::from(bare.has("from")) =>
        {
            if named == Some(Column::Type) && !bare.has("name")
                || named == Some(Column::Amount) && !bare.has("by")
            {
                named.unwrap_or(Column::Other)
            } else {
                Column::Entity
            }
        }
        _ if says(Cue::Giving, bare) && bare.has("name") => Column::Entity,
        _ if says(Cue::PersonColumn, bare) && !bare.has("organisation") && !bare.has("organization") => {
            Column::Name
        }
        _ if bare.has("?")
            && bare.size() > 1
            && !matches!(bare[0].text.to_lowercase().as_str(), "who" | "which" | "what" | "whose") =>
        {
            Column::Other
        }
        _ if bare.trimmed().first().is_some_and(|it| it.is("name") || it.is("names"))
            && bare.size() > 1
            && named != Some(Column::Holder) =>
        {
            Column::Entity
        }
        Some(Column::Entity) if is_about_entity(cx, bare) => Column::Other,
        Some(Column::Section) => Column::Type,
        Some(named) => named,
        None => Column::Other,
    };
    Slot { holds, holder: None }
}

/// Whether a label that mentions the entity asks for something else, as "Link to the company" does.
fn is_about_entity(cx: &Context, label: Phrase) -> bool {
    let first = cx.words.columns.first(label);
    let is_led = first.is_some_and(|hit| {
        matches!(hit.value, Column::Type | Column::Holder | Column::Other)
            && label.get(hit.end).is_some_and(|next| next.is_any(&["of", "to", "with", "in"]))
    });
    is_led && !label.has("name")
}

/// Whether a printed statement says that there is nothing to declare.
pub(crate) fn is_denial<'a>(cx: &Context<'a>, words: Phrase<'a>) -> bool {
    let (bare, says) = (cx.unbracketed(words), |cue: Cue| cx.words[cue].any(words));
    let denial = cx.words[Cue::Negation].first(bare);
    let declares = cx.words[Cue::Declares].first(bare);
    denial.is_some_and(|denial| declares.is_none_or(|it| denial.start < it.end))
        && (is_about_interests(cx, bare) || says(Cue::AnyInterest))
        && !says(Cue::NoDenial)
        && !says(Cue::Unchanged)
        && !cx.words[Cue::Exception].any(bare)
}

/// What it says to choose an option.
pub(super) fn means<'a>(cx: &Context<'a>, option: Phrase<'a>) -> Means {
    let words = cx.keep(option.iter().filter(|it| !it.is_tick() && !it.is("x")).copied()).trimmed();
    let opens = |cue: Cue| {
        cx.words[cue].opening(words).is_some_and(|hit| {
            words.get(hit.end).is_none_or(|next| !next.is_word() && !next.is("/") || next.is("i"))
        })
    };
    match () {
        () if cx.words[Cue::Unchanged].any(words) => Means::Unchanged,
        () if opens(Cue::YesChoice) => Means::Yes,
        () if opens(Cue::NoChoice) => Means::No,
        () if cx.words[Cue::Nil].whole(words).is_some() && words.size() <= 3 || is_denial(cx, words) => {
            Means::Nil
        }
        () if cx.words[Cue::Declares].any(words) && !cx.words[Cue::Boilerplate].any(words) => Means::Interest,
        () if cx.words[Cue::Declares].any(words)
            && is_about_interests(cx, words)
            && words.has("following") =>
        {
            Means::Interest
        }
        () => Means::Other,
    }
}

/// The one type of interest that a heading is about.
pub(super) fn subject<'a>(cx: &Context<'a>, heading: Phrase<'a>) -> Option<InterestType> {
    let is_intellectual = |at: usize| at > 0 && heading[at - 1].is("intellectual");
    let own = cx
        .words
        .subjects
        .find(heading)
        .filter(|hit| !is_intellectual(hit.start))
        .map(|hit| (hit.start, hit.value));
    let named = cx
        .words
        .types
        .find(heading)
        .filter(|hit| hit.value.strong)
        .map(|hit| (hit.start, hit.value.interest_type));
    let mut all: Vec<(usize, InterestType)> = own.chain(named).collect();
    all.sort_unstable();
    let first = all.first()?.1;
    let is_alike = |it: InterestType| {
        it == first
            || [it, first].iter().all(|it| matches!(it, InterestType::Gift | InterestType::Hospitality))
            || first == InterestType::Relationship
            || (first, it) == (InterestType::Land, InterestType::Debt)
    };
    all.iter().all(|it| is_alike(it.1)).then_some(first)
}

/// The holder that a question is about, if that is not the declarant.
pub(super) fn relative<'a>(cx: &Context<'a>, heading: Phrase<'a>) -> Option<Holder> {
    let heading = &heading[..cx.words[Cue::Excludes].first(heading).map_or(heading.len(), |it| it.start)];
    let relatives: Vec<HolderWord> = cx
        .words
        .holders
        .find(heading)
        .map(|hit| hit.value)
        .filter(|it| !matches!(it, HolderWord::Is(holder) if holder.is_direct()))
        .collect();
    let is_general = cx.words[Cue::RelativeLabel].find(heading).any(|hit| {
        !heading.get(hit.end).is_some_and(|next| cx.is_cue(Cue::NoTie, next))
            && !cx.is_cue(Cue::Tie, &heading[hit.start])
    });
    if cx.words[Cue::AsksOwn].any(heading) || cx.words[Cue::IncludesOwn].any(heading) {
        return None;
    }
    let is_partner = |it: &HolderWord| matches!(it, HolderWord::Is(Holder::Spouse | Holder::DomesticPartner));
    match relatives[..] {
        [] => is_general.then_some(Holder::OtherFamily),
        _ if relatives.iter().all(is_partner) && !is_general => Some(Holder::Spouse),
        _ => Some(Holder::OtherFamily),
    }
}
