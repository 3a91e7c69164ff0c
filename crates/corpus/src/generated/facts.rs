//! What a declarant has to say, apart from how a form prints it.

/// Each section's name in a key, and its printed heading.
pub(super) const SECTIONS: [(&str, &str); 4] = [
    ("securities", "Securities"),
    ("directorships", "Directorships"),
    ("outside_engagements", "Outside engagements"),
    ("family_interests", "Family interests"),
];

pub(super) const BAND_LETTERS: [char; 5] = ['A', 'B', 'C', 'D', 'E'];

pub(super) struct Facts {
    pub(super) reference: String,
    pub(super) declarant: String,
    pub(super) role: &'static str,
    pub(super) unit: &'static str,
    pub(super) date: Date,
    pub(super) legend: Legend,
    /// In the order of [`SECTIONS`].
    pub(super) answers: [Answer; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Date {
    pub(super) year: u64,
    pub(super) month: u64,
    pub(super) day: u64,
}

impl Date {
    pub(super) fn iso(self) -> String {
        format!("{}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

/// The top of each band in dollars. The last band has none.
#[derive(Clone, Copy)]
pub(super) struct Legend(pub(super) [u64; 4]);

impl Legend {
    pub(super) fn range(self, band: usize) -> Range {
        let floor = band.checked_sub(1).map_or(0, |below| self.0[below]);
        self.0.get(band).map_or(Range::Over(floor), |&top| Range::Between(floor + 1, top))
    }
}

pub(super) enum Answer {
    Items(Vec<Item>),
    Nil,
    /// The heading is printed and not answered.
    Blank,
    /// Not even the heading is printed.
    Missing,
}

pub(super) struct Item {
    pub(super) holder: Holder,
    /// What the form calls the holder, such as "Wife".
    pub(super) relation: &'static str,
    pub(super) kind: InterestKind,
    pub(super) entity: Entity,
    pub(super) amount: Option<Amount>,
    pub(super) percent: Option<&'static str>,
}

pub(super) enum Entity {
    Named(Name),
    /// Shares in companies that the form does not list.
    Portfolio,
    ToBeConfirmed,
}

pub(super) struct Name {
    pub(super) printed: String,
    pub(super) norm: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Declarant,
    Spouse,
    DomesticPartner,
    DependentChild,
    AdultChild,
    Parent,
    Sibling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InterestKind {
    Shares,
    Debt,
    Fund,
    Director,
    Officer,
    Trustee,
    Consultancy,
    Employment,
    Partnership,
}

#[derive(Clone, Copy)]
pub(super) enum Amount {
    Exact {
        cents: u64,
        currency: Currency,
    },
    Range(Range),
    /// An index into [`BAND_LETTERS`].
    Band(usize),
}

/// In whole dollars.
#[derive(Clone, Copy)]
pub(super) enum Range {
    Between(u64, u64),
    Over(u64),
    UpTo(u64),
}

#[derive(Clone, Copy)]
pub(super) struct Currency {
    pub(super) code: &'static str,
    pub(super) sign: char,
}

pub(super) const DOLLARS: Currency = Currency { code: "USD", sign: '$' };
pub(super) const FOREIGN: [Currency; 2] =
    [Currency { code: "GBP", sign: '£' }, Currency { code: "EUR", sign: '€' }];
