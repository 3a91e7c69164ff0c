//! What a reading gives: a declaration and its rows.

use std::borrow::Cow;

pub(crate) use affiant_core::Outcome;
use affiant_core::date::Date;
use affiant_core::money::Money;
use affiant_core::{Absence, Cited, Evidence, Finding, Warning, name};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::sign::Signs;

/// An enum's variants and their documentation, from which prompts are rendered.
pub(crate) trait Named: Sized + 'static {
    const ALL: &[Self];

    fn meaning(self) -> &'static str;
}

/// Declares an enum together with the name that each variant has in JSON and in profiles.
macro_rules! named {
    ($(#[$about:meta])* $name:ident { $(#[doc = $doc:literal] $variant:ident = $text:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $doc] #[serde(rename = $text)] $variant,)*
        }

        impl Named for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $doc,)*
                }
            }
        }

        impl $name {
            /// The name used in JSON.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

named! {
    /// Whose interest it is.
    Holder {
        /// The declarant.
        Declarant = "self",
        /// The declarant together with someone else. It counts as the declarant's own.
        Joint = "joint",
        /// A husband or wife.
        Spouse = "spouse",
        /// A civil or domestic partner.
        DomesticPartner = "domestic_partner",
        /// A dependent child.
        DependentChild = "dependent_child",
        /// An adult child.
        AdultChild = "adult_child",
        /// A mother or father.
        Parent = "parent",
        /// A brother or sister.
        Sibling = "sibling",
        /// A relative who is none of the above, or is not said to be.
        OtherFamily = "other_family",
    }
}

impl Holder {
    /// Whether the interest is the declarant's own.
    pub fn is_direct(self) -> bool {
        matches!(self, Self::Declarant | Self::Joint)
    }

    /// The `held_via` of the JSON: `direct` or `family_member`.
    pub fn held_via(self) -> &'static str {
        if self.is_direct() { "direct" } else { "family_member" }
    }
}

named! {
    /// The kind of interest.
    InterestType {
        /// Shares.
        EquitySecurity = "equity_security",
        /// Bonds, loan notes or debentures.
        DebtSecurity = "debt_security",
        /// Units in a fund.
        FundHolding = "fund_holding",
        /// A seat on a board of directors.
        Directorship = "directorship",
        /// An office such as company secretary.
        OfficerRole = "officer_role",
        /// A trustee's office.
        Trusteeship = "trusteeship",
        /// Consulting or advisory work.
        Consultancy = "consultancy",
        /// Another job.
        OutsideEmployment = "outside_employment",
        /// A share in a partnership.
        PartnershipInterest = "partnership_interest",
        /// Land or a building, or a right to occupy one.
        Land = "land",
        /// A gift.
        Gift = "gift",
        /// Hospitality or paid travel.
        Hospitality = "hospitality",
        /// Money that is owed.
        Debt = "debt",
        /// A personal or family tie to someone.
        Relationship = "relationship",
    }
}

impl InterestType {
    pub(crate) fn is_security(self) -> bool {
        matches!(self, Self::EquitySecurity | Self::DebtSecurity | Self::FundHolding)
    }
}

named! {
    /// What an alteration notice does to a declaration.
    Change {
        /// It adds the row.
        Addition = "addition",
        /// It withdraws the row.
        Deletion = "deletion",
    }
}

named! {
    /// How a form's own words were told from the answers.
    KnownFrom {
        /// By a profile.
        Profile = "profile",
        /// By the blank form.
        Blank = "blank",
        /// By other returns on the same form.
        Round = "round",
        /// By the file alone.
        File = "file",
    }
}

/// The form that a declaration was made on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FormUsed {
    pub(crate) id: String,
    pub(crate) known_from: KnownFrom,
    pub(crate) title: Option<String>,
    pub(crate) questions: usize,
}

impl FormUsed {
    /// A name that is the same for every form with the same questions.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How the form was known.
    pub fn known_from(&self) -> KnownFrom {
        self.known_from
    }

    /// The form's title, unless it is known from the file alone and shows none.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// How many questions about interests it has.
    pub fn questions(&self) -> usize {
        self.questions
    }
}

/// What read a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReadBy {
    /// The built-in reader.
    Rules,
    /// A language model.
    Model,
    /// The built-in reader, and a model where that was unsure.
    Hybrid,
}

/// Whom an interest is in.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Entity {
    Named(String),
    /// The form names no one.
    Unnamed,
    /// There is an answer, and the reader can't make it out.
    Unparsed,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Interest {
    pub(crate) entity: Entity,
    pub(crate) interest_type: Option<InterestType>,
    pub(crate) amount: Option<Money>,
    pub(crate) percent: Option<Decimal>,
}

/// One interest, or one section's nil, or one section's silence.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub(crate) section: String,
    pub(crate) section_number: Option<String>,
    pub(crate) heading: Option<String>,
    pub(crate) answer: Option<String>,
    pub(crate) holder: Option<Holder>,
    pub(crate) finding: Finding<Interest>,
    pub(crate) change: Option<Change>,
    pub(crate) changed_on: Option<Date>,
    pub(crate) details: Vec<(String, String)>,
    pub(crate) signs: Signs,
    pub(crate) confidence: f64,
    pub(crate) doubts: Vec<String>,
}

impl Row {
    /// The section's name in the profile, such as `securities`.
    pub fn section(&self) -> &str {
        &self.section
    }

    /// The section's number or letter as printed, in lower case, letters and digits only.
    pub fn section_number(&self) -> Option<&str> {
        self.section_number.as_deref()
    }

    /// The printed heading or question that the row answers, without its number. A letter has none.
    pub fn heading(&self) -> Option<&str> {
        self.heading.as_deref()
    }

    /// All that the declarant entered for the row. The cells of a table's row are parted by ` | `.
    pub fn answer(&self) -> Option<&str> {
        self.answer.as_deref()
    }

    /// What the row records.
    pub fn outcome(&self) -> Outcome {
        match &self.finding {
            Finding::Stated(Interest { entity: Entity::Named(_), .. }, _) => Outcome::Extracted,
            Finding::Stated(..) => Outcome::Ambiguous,
            Finding::Nil(_) => Outcome::NilDeclared,
            Finding::NotStated(..) => Outcome::NotStated,
        }
    }

    /// Why the row is not stated, if it is not.
    pub fn absence(&self) -> Option<Absence> {
        match self.finding {
            Finding::NotStated(absence, _) => Some(absence),
            _ => None,
        }
    }

    /// The `reason` of the JSON: why the row is ambiguous or not stated.
    pub fn reason(&self) -> Option<&'static str> {
        match self.finding.value().map(|interest| &interest.entity) {
            Some(Entity::Named(_)) => None,
            Some(Entity::Unnamed) => Some("unnamed"),
            Some(Entity::Unparsed) => Some("unparsed"),
            None => self.absence().map(Absence::as_str),
        }
    }

    /// Whose interest it is. A nil or a silence has a holder only where the form asks holder by holder.
    pub fn holder(&self) -> Option<Holder> {
        self.holder
    }

    /// The entity's name as printed.
    pub fn entity(&self) -> Option<&str> {
        match &self.finding.value()?.entity {
            Entity::Named(name) => Some(name),
            _ => None,
        }
    }

    /// The entity's name without accents, punctuation or legal form.
    pub fn entity_norm(&self) -> Option<String> {
        self.entity().map(name::entity_norm)
    }

    /// A looser form of the name, for searches.
    pub fn match_key(&self) -> Option<String> {
        self.entity().map(name::match_key)
    }

    /// The kind of interest, where the form says.
    pub fn interest_type(&self) -> Option<InterestType> {
        self.finding.value()?.interest_type
    }

    /// The value, fee or pay, where the form states one.
    pub fn amount(&self) -> Option<Money> {
        self.finding.value()?.amount
    }

    /// The percentage held, as a decimal string without trailing zeros.
    pub fn percent(&self) -> Option<String> {
        self.finding.value()?.percent.map(|percent| percent.to_string())
    }

    /// Set for a row from an appended alteration notice.
    pub fn change(&self) -> Option<Change> {
        self.change
    }

    /// The date of the alteration notice that the row comes from.
    pub fn changed_on(&self) -> Option<Date> {
        self.changed_on
    }

    /// The row's other printed columns, as heading and text, in printed order.
    pub fn details(&self) -> impl Iterator<Item = (&str, &str)> {
        self.details.iter().map(|(heading, text)| (heading.as_str(), text.as_str()))
    }

    /// The chance, from 0 to 1, that the row is right and that nothing in its section was left out.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// What the reader had to guess at, or why its confidence is low. Reviewers start with the rows that have any.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }

    /// Where the row is written. Only a section that is missing from the form has none.
    pub fn evidence(&self) -> &[Evidence] {
        self.finding.evidence()
    }
}

/// What a form says about itself, each value with its place.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct About {
    pub(crate) declarant: Option<(String, Cited)>,
    pub(crate) declared_on: Option<(Date, Cited)>,
    pub(crate) reference: Option<(String, Cited)>,
    pub(crate) email: Option<(String, Cited)>,
    pub(crate) role: Option<(String, Cited)>,
    pub(crate) unit: Option<(String, Cited)>,
    pub(crate) period_start: Option<(Date, Cited)>,
    pub(crate) period_end: Option<(Date, Cited)>,
}

/// One person's declaration. It serialises to the JSON that `affiant extract` prints.
#[derive(Debug, Clone, PartialEq)]
pub struct Declaration {
    pub(crate) source: String,
    pub(crate) part: Option<String>,
    pub(crate) sha256: String,
    pub(crate) profile: String,
    pub(crate) form: FormUsed,
    pub(crate) language: Option<Cow<'static, str>>,
    pub(crate) read_by: ReadBy,
    pub(crate) about: About,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) rows: Vec<Row>,
    pub(crate) past: Vec<Row>,
}

fn text(value: &Option<(String, Cited)>) -> Option<&str> {
    value.as_ref().map(|(text, _)| text.as_str())
}

fn date(value: &Option<(Date, Cited)>) -> Option<Date> {
    value.as_ref().map(|(date, _)| *date)
}

impl Declaration {
    /// The path or name that was given for the file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Which part of the file this is, where the file holds several.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The declaration as one from a part of a larger file.
    #[doc(hidden)]
    pub fn within(self, outer: Option<&str>) -> Self {
        let names: Vec<&str> = outer.into_iter().chain(self.part.as_deref()).collect();
        Self { part: (!names.is_empty()).then(|| names.join(" > ")), ..self }
    }

    /// The SHA-256 of the file, in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// The name of the profile that it was read with.
    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// The form that it was made on.
    pub fn form(&self) -> &FormUsed {
        &self.form
    }

    /// The ISO 639-1 code of its language, unless that is one for which affiant has no words.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// What read it.
    pub fn reader(&self) -> ReadBy {
        self.read_by
    }

    /// The declarant's name as printed.
    pub fn declarant(&self) -> Option<&str> {
        text(&self.about.declarant)
    }

    /// The date of signing or submission.
    pub fn declared_on(&self) -> Option<Date> {
        date(&self.about.declared_on)
    }

    /// The declarant's e-mail address.
    pub fn email(&self) -> Option<&str> {
        text(&self.about.email)
    }

    /// The declarant's staff number, or else the form's reference.
    pub fn reference(&self) -> Option<&str> {
        text(&self.about.reference)
    }

    /// The declarant's post.
    pub fn role(&self) -> Option<&str> {
        text(&self.about.role)
    }

    /// The declarant's department or other unit.
    pub fn unit(&self) -> Option<&str> {
        text(&self.about.unit)
    }

    /// The first day of the period that the form covers.
    pub fn period_start(&self) -> Option<Date> {
        date(&self.about.period_start)
    }

    /// The last day of the period that the form covers.
    pub fn period_end(&self) -> Option<Date> {
        date(&self.about.period_end)
    }

    /// What a reviewer should know about this reading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The rows, section by section.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The interests that are said to have ended.
    pub fn past(&self) -> &[Row] {
        &self.past
    }
}
