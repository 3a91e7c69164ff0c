//! The kinds of personal detail.

use serde::Deserialize;

/// What a hidden value is. Where two values overlap, the kind listed first keeps the shared characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// An e-mail address.
    Email,
    /// An international bank account number.
    Iban,
    /// An IP address.
    IpAddress,
    /// A date of birth.
    BirthDate,
    /// A policy number.
    Policy,
    /// A driving licence number.
    Licence,
    /// A national insurance number.
    NiNumber,
    /// An NHS number.
    NhsNumber,
    /// A social security number.
    Ssn,
    /// A payment card number.
    Card,
    /// A postcode or ZIP code.
    Postcode,
    /// A vehicle's registration mark.
    Registration,
    /// Another number that stands for a person, such as that of a passport or an account.
    Id,
    /// A telephone number.
    Phone,
    /// A postal address, or one line of it.
    Address,
    /// A person's name, without the title.
    Person,
    /// A town, region or other named place.
    Place,
}

impl Kind {
    pub(crate) const ALL: [Kind; 17] = [
        Self::Email,
        Self::Iban,
        Self::IpAddress,
        Self::BirthDate,
        Self::Policy,
        Self::Licence,
        Self::NiNumber,
        Self::NhsNumber,
        Self::Ssn,
        Self::Card,
        Self::Postcode,
        Self::Registration,
        Self::Id,
        Self::Phone,
        Self::Address,
        Self::Person,
        Self::Place,
    ];

    /// The name used in JSON. In capitals, it starts the kind's tokens.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Iban => "iban",
            Self::IpAddress => "ip_address",
            Self::BirthDate => "birth_date",
            Self::Policy => "policy",
            Self::Licence => "licence",
            Self::NiNumber => "ni_number",
            Self::NhsNumber => "nhs_number",
            Self::Ssn => "ssn",
            Self::Card => "card",
            Self::Registration => "registration",
            Self::Postcode => "postcode",
            Self::Id => "id",
            Self::Phone => "phone",
            Self::Address => "address",
            Self::Person => "person",
            Self::Place => "place",
        }
    }
}
