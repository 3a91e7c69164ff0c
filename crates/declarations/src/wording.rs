//! The word lists of `vocabulary/wordings.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use affiant_layout::{Key, Token};
use serde::Deserialize;

/// A list's name. The file says what each is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Wording {
    BeforeSignature,
    EarlierPaper,
    Councillor,
    Sole,
    StateNotEnd,
    Awaited,
    DetailOfItem,
    Unreal,
    IntroducesSubject,
    LeastThing,
    Checks,
    Clerical,
    BeforeAskedNil,
    Interest,
    WholeFamily,
    QualifiesInterest,
    Declaring,
    OwnOnly,
    PricedUnit,
    AfterPrice,
    BeforeRate,
    BeforeBand,
    Counted,
    PercentHeading,
    BeforeAge,
    AfterAge,
    VagueRelative,
    AfterNoHolder,
    SaysHolder,
    ForAnother,
    SpeaksOnly,
    AfterPartner,
    DeclarantInCell,
    KeepsPoint,
    DescribedBody,
    AnswerLabel,
    Defines,
    NoteLabel,
    BeforeQuestionNumber,
    TickWord,
    AsksAny,
    AsksBesides,
    Explains,
    OrderOrWork,
    CurrencyHeading,
    PercentSign,
    ExampleMark,
    AsksIfCurrent,
    PartlyEnded,
    OffersNil,
    AuthorDenies,
    Relationship,
    DeclarantColumn,
    BeforeLabel,
    InterestEvent,
    AsksToday,
    DatedPaper,
    HeadingFiller,
    AsideLabel,
    DeclaredThing,
    TrulyPast,
    AsksToDeclare,
    DeclarationHeading,
    DateHeading,
    TiesCode,
    BeforeCode,
    LegendFiller,
    LegendTitle,
    AfterLimited,
    LimitedThing,
    AnyBody,
    VagueEnding,
    PromptVerb,
    FormWord,
    TakesPart,
    Signs,
    DateLabel,
    NoPlace,
    AsBefore,
    ReplyLabel,
    MayBeOwnOrder,
    TellsToWrite,
    TakesAsRead,
    OwnTelling,
    OpensDetail,
    FirstPerson,
    BeforeNilsScope,
    BeforeNamedMark,
    BeforePricedUnit,
    SectionWord,
}

/// The keys of each list's words, in the order of the names.
static LISTS: LazyLock<Vec<Vec<Key>>> = LazyLock::new(|| {
    let named: BTreeMap<Wording, String> =
        toml::from_str(include_str!("../vocabulary/wordings.toml")).expect("each list has a known name");
    let keys = |words: &String| words.split_whitespace().map(|it| Token::edge(0).reworded(it).key).collect();
    named.values().map(keys).collect()
});

pub(crate) trait Listed {
    fn is_in(&self, list: Wording) -> bool;
}

impl Listed for Token<'_> {
    fn is_in(&self, list: Wording) -> bool {
        LISTS[list as usize].contains(&self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_a_list_for_each_name() {
        assert_eq!(LISTS.len(), Wording::SectionWord as usize + 1);
        assert!(Token::edge(0).reworded("parts").is_in(Wording::SectionWord));
    }
}
