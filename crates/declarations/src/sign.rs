//! What can be seen of a row that bears on whether it is right.

/// Declares the signs, each with its name among the weights and, if it can be one, its wording as a doubt.
macro_rules! signs {
    ($($variant:ident = $name:literal $(: $doubt:literal)?,)*) => {
        /// Something that is so of a row, of its question or of its return.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Sign {
            $(#[doc = $name] $variant,)*
        }

        impl Sign {
            /// Every sign, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in the file of weights.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Its wording as a doubt, if it can only speak against a row.
            pub fn doubt(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => None$(.or(Some($doubt)))?,)*
                }
            }
        }
    };
}

signs! {
    Any = "any",
    // What the row records.
    Item = "item",
    Unnamed = "unnamed": "the interest has no name, or its name was not made out",
    Unparsed = "unparsed",
    Nil = "nil",
    Blank = "blank": "no answer was found under this question",
    Missing = "missing": "the question was not found in this return",
    Withheld = "withheld": "the words were taken as no answer",
    Doubted = "doubted",
    Repeated = "named_twice": "this section names the entity twice",
    // An item's name.
    LegalForm = "name_has_legal_form",
    Body = "name_of_a_body",
    PlainName = "name_is_plain": "where the name starts and ends is a guess",
    OneWord = "name_is_one_word": "one word was taken as a name",
    LongName = "name_is_long": "the name may run on past its end",
    JoinedName = "name_is_joined": "the name may be two names, or a name and a post",
    LowerName = "name_in_lower_case": "words in lower case were taken as a name",
    Address = "name_has_figures": "the name may be only a part of an address",
    WholeCell = "name_fills_its_cell",
    OnlyCapitalised = "name_is_only_capitalised": "only its capitals suggest that this is a name",
    PersonName = "name_of_a_person": "a person's name was taken as the entity, and the tie to them may be anyone's",
    // The answer that it comes from.
    InTable = "in_table",
    InSentence = "in_sentence": "the name was picked out of a sentence",
    LongAnswer = "long_answer": "the answer is long, and may say more than its rows do",
    SharedAnswer = "several_in_answer": "one answer was read as several interests",
    NameLeft = "name_left": "the answer has another name, which is in no row",
    BodyLeft = "body_left": "the answer names another organisation, which is in no row",
    Negated = "negation_beside_item": "the answer also denies something",
    Ended = "past_beside_item": "the answer speaks of the past, and the interest may have ended",
    Relative = "held_by_relative": "the interest was taken to be a relative's",
    RelativeLeft = "relative_left": "the answer speaks of a relative, who may be the holder",
    Ticked = "nil_is_ticked",
    ShortNil = "nil_is_short",
    LongNil = "nil_is_long": "a long answer was read as a nil",
    DistantNil = "nil_stands_elsewhere": "a nil from elsewhere in the return was taken to cover this question",
    // Its question.
    NoHeading = "no_heading": "the answer stands under no heading",
    OffSubject = "heading_off_subject": "the heading may not be a question about interests",
    ByHolder = "asked_by_holder",
    AboutLand = "about_land": "where an address starts and ends is a guess",
    AboutGift = "about_gift": "a gift's giver was told from what was given",
    // Its return.
    Untroubled = "no_other_doubt",
    EveryHeading = "every_standard_heading",
    Round = "form_from_round": "the form was learned from its returns, so an answer that most share may have been taken for print",
    Alone = "form_from_file": "the form is known only from this file, so print and answers may be confused",
    BlankUnderKnownHeading = "blank_under_known_heading",
    BlankAlone = "blank_in_lone_file": "the form is known only from this file, so an answer may have been taken for print",
    FreeText = "no_form": "the declaration is on no form, so its parts were told by their wording",
    KnownHeadings = "known_headings",
    Reply = "reply": "the answers were matched to the questions of a form that they are not written on",
    Pdf = "pdf",
    Scanned = "scanned": "the page was read by OCR",
    Foreign = "not_english",
    Warned = "return_has_warning": "this return has a warning",
    Nameless = "no_declarant": "no declarant's name was found, so the return may have been misread",
    Strays = "stray_words": "some entered words stand under no question",
    BlankAndStrays = "blank_and_stray_words": "some entered words stand under no question, and may be this one's answer",
    ManyUnanswered = "many_unanswered": "much of this return seems unanswered, so it may have been misread",
    OthersUnread = "others_unread": "other answers in this return could not be made out",
}

/// A set of signs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Signs(u64);

impl Signs {
    /// The signs that are so.
    pub(crate) fn of<const N: usize>(tests: [(Sign, bool); N]) -> Self {
        Self(tests.iter().fold(0, |all, &(sign, is_so)| all | u64::from(is_so) << sign as u64))
    }

    pub(crate) fn has(self, sign: Sign) -> bool {
        self.0 >> sign as u64 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Sign> {
        Sign::ALL.iter().copied().filter(move |&it| self.has(it))
    }
}

impl std::ops::BitOr for Signs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
