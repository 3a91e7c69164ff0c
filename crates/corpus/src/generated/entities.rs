//! Invented companies, funds and charities.
//!
//! Each part of a name is listed with what is left of it in `entity_norm`, so the key owes nothing to any
//! code that normalises names.

use super::dice::Dice;
use super::facts::{InterestKind, Name};

/// As printed, and as normalised.
type Part = (&'static str, &'static str);

/// Many hold a word that could pass for an answer, a role, a holder or the end of a name.
#[rustfmt::skip]
const STEMS: &[Part] = &[
    ("Aldermoss", "aldermoss"), ("Brackwater", "brackwater"), ("Cindervale", "cindervale"),
    ("Dunhollow", "dunhollow"), ("Eskerby", "eskerby"), ("Fallowmere", "fallowmere"),
    ("Glimmerton", "glimmerton"), ("Hazelrigg Point", "hazelrigg point"), ("Inchmarrow", "inchmarrow"),
    ("Juniper Tor", "juniper tor"), ("Kestlewick", "kestlewick"), ("Lanthorne", "lanthorne"),
    ("Mirefield", "mirefield"), ("Norrowgate", "norrowgate"), ("Ostler Fen", "ostler fen"),
    ("Pennarrow", "pennarrow"), ("Quillhaven", "quillhaven"), ("Rookstead", "rookstead"),
    ("Sablecombe", "sablecombe"), ("Tarnwhistle", "tarnwhistle"), ("Ullenmoor", "ullenmoor"),
    ("Vantrell", "vantrell"), ("Wrenlow", "wrenlow"), ("Yeverley", "yeverley"), ("Zennick", "zennick"),
    ("Nil Frost", "nil frost"), ("Nil Meridian", "nil meridian"), ("None Finer", "none finer"),
    ("Director Hill", "director hill"), ("Trustee Row", "trustee row"), ("Bondgate Cross", "bondgate cross"),
    ("Share Mill", "share mill"), ("Partner Creek", "partner creek"),
    ("Blank Slate", "blank slate"), ("Spouse Brook", "spouse brook"), ("Ash and Anvil", "ash and anvil"),
    ("Reed and Lantern", "reed and lantern"), ("7 Herons", "7 herons"), ("3Kestrel", "3kestrel"),
    ("Éclaircie", "eclaircie"), ("Montréval", "montreval"), ("Grünhölt", "grunholt"),
    ("Peñalvera", "penalvera"), ("São Vereda", "sao vereda"), ("Åkerlinde", "akerlinde"),
    ("O'Dwerry", "o dwerry"), ("Tolliver’s", "tolliver s"), ("Hask-Merrow", "hask merrow"),
    ("Corvane-Lisle", "corvane lisle"), ("Pryor & Tench", "pryor and tench"),
    ("Maddern & Oake", "maddern and oake"), ("K&V Sorrel", "k and v sorrel"),
];

/// Stems kept for the entity that is spelled two ways.
#[rustfmt::skip]
const PAIRS: &[Part] = &[
    ("Averill & Stroke", "averill and stroke"), ("Bexley & Thrum", "bexley and thrum"),
    ("Cobbold & Wray", "cobbold and wray"), ("Dace & Merriden", "dace and merriden"),
    ("Ferrant & Lowe", "ferrant and lowe"), ("Gantry & Peale", "gantry and peale"),
    ("Hurrell & Skye", "hurrell and skye"), ("Ivatt & Noone", "ivatt and noone"),
];

#[rustfmt::skip]
const TRADES: &[Part] = &[
    ("Aerospace", "aerospace"), ("Analytics", "analytics"), ("Biologics", "biologics"),
    ("Breweries", "breweries"), ("Cabling", "cabling"), ("Ceramics", "ceramics"),
    ("Cold Chain", "cold chain"), ("Dairies", "dairies"), ("Diagnostics", "diagnostics"),
    ("Energy", "energy"), ("Forestry", "forestry"), ("Freight", "freight"), ("Glassworks", "glassworks"),
    ("Instruments", "instruments"), ("Marine", "marine"), ("Media", "media"), ("Minerals", "minerals"),
    ("Optics", "optics"), ("Packaging", "packaging"), ("Robotics", "robotics"),
    ("Semiconductors", "semiconductors"), ("Textiles", "textiles"), ("Water Systems", "water systems"),
    ("Securities", "securities"), ("Oil & Gas", "oil and gas"), ("Agri-Tech", "agri tech"),
];

#[rustfmt::skip]
const PRACTICES: &[Part] = &[
    ("Advisory", "advisory"), ("Architects", "architects"), ("Associates", "associates"),
    ("Capital Partners", "capital partners"), ("Surveyors", "surveyors"), ("Vineyards", "vineyards"),
    ("Veterinary Practice", "veterinary practice"),
];

#[rustfmt::skip]
const FUNDS: &[Part] = &[
    ("Balanced Fund", "balanced fund"), ("Global Equity Fund", "global equity fund"),
    ("Growth Fund", "growth fund"), ("Income Fund", "income fund"), ("Index Fund", "index fund"),
    ("Infrastructure Fund", "infrastructure fund"), ("Short Bond Fund", "short bond fund"),
    ("Small-Cap Fund", "small cap fund"),
];

#[rustfmt::skip]
const CHARITIES: &[Part] = &[
    ("Almshouse Trust", "almshouse trust"), ("Arts Foundation", "arts foundation"),
    ("Education Trust", "education trust"), ("Heritage Trust", "heritage trust"),
    ("Hospice Foundation", "hospice foundation"), ("Literacy Charity", "literacy charity"),
    ("Woodland Trust", "woodland trust"), ("Children's Foundation", "children s foundation"),
];

/// Nothing of these, of the brackets or of the suffixes is left in `entity_norm`.
#[rustfmt::skip]
const GROUP_WORDS: &[&str] = &[
    "Group", "Holdings", "International", "Worldwide", "Group Holdings", "Holding",
];

#[rustfmt::skip]
const BRACKETS: &[&str] = &[
    "(UK)", "(Europe)", "(Pacific)", "(Southern)", "(No. 2)", "(2014)",
];

#[rustfmt::skip]
const FORMER_NAMES: &[&str] = &[
    "(formerly Ketterby plc)", "(formerly Ombrel Inc.)", "(formerly Drayce Mills Ltd)",
];

/// Those that are usually printed with a stop have it, since a sentence's end would add one.
#[rustfmt::skip]
const COMMON_SUFFIXES: &[&str] = &[
    "Ltd", "Limited", "plc", "Inc.", "LLC", "Corp.", "Corporation",
];

#[rustfmt::skip]
const OTHER_SUFFIXES: &[&str] = &[
    "AB", "AG", "AS", "BV", "Co.", "Co., Ltd.", "Company Limited", "GmbH", "Incorporated", "Kft", "KK", "NV",
    "Oyj", "Pte Ltd", "Pty Ltd", "SA", "SARL", "SAS", "SpA",
];

/// Hands out names, none twice on one form.
pub(super) struct Names {
    stems: Vec<Part>,
    suffixes: Vec<&'static str>,
}

impl Names {
    pub(super) fn new(dice: &mut Dice) -> Self {
        Self { stems: dice.shuffled(STEMS), suffixes: dice.shuffled(OTHER_SUFFIXES) }
    }

    /// The sort of body in which one could hold an interest of this kind.
    pub(super) fn suited_to(&mut self, kind: InterestKind, dice: &mut Dice) -> Name {
        match kind {
            InterestKind::Fund => self.start(FUNDS, dice),
            InterestKind::Trustee => self.start(CHARITIES, dice),
            InterestKind::Partnership => self.start(PRACTICES, dice).ending(dice.pick(&["LLP", "LP"])),
            _ if dice.one_in(4) => self.with_rare_suffix(dice),
            _ => {
                let name = self.company(dice).ending(dice.pick(COMMON_SUFFIXES));
                if dice.one_in(16) { name.ending(dice.pick(FORMER_NAMES)) } else { name }
            }
        }
    }

    pub(super) fn with_rare_suffix(&mut self, dice: &mut Dice) -> Name {
        self.company(dice).ending(self.suffixes.pop().expect("more suffixes than items on a form"))
    }

    fn company(&mut self, dice: &mut Dice) -> Name {
        let name = self.start(TRADES, dice);
        match dice.index(10) {
            0 | 1 => name.ending(dice.pick(GROUP_WORDS)),
            2 => name.ending(dice.pick(BRACKETS)),
            _ => name,
        }
    }

    fn start(&mut self, lines_of_work: &[Part], dice: &mut Dice) -> Name {
        Name::of(self.stems.pop().expect("more stems than items on a form"), dice.pick(lines_of_work))
    }
}

pub(super) fn two_spellings(dice: &mut Dice) -> [Name; 2] {
    let (stem, trade) = (dice.pick(PAIRS), dice.pick(TRADES));
    let (short, long) = dice.pick(&[("Ltd", "Limited"), ("Corp.", "Corporation"), ("Inc.", "Incorporated")]);
    let mut second = Name::of(stem, trade).ending(long);
    second.printed =
        if dice.one_in(3) { second.printed.to_uppercase() } else { second.printed.replace('&', "and") };
    [Name::of(stem, trade).ending(short), second]
}

impl Name {
    fn of(stem: Part, work: Part) -> Self {
        Self { printed: format!("{} {}", stem.0, work.0), norm: format!("{} {}", stem.1, work.1) }
    }

    /// Adds words that `entity_norm` drops.
    fn ending(self, words: &str) -> Self {
        Self { printed: format!("{} {words}", self.printed), ..self }
    }
}
