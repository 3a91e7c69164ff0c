//! The instructions and the schema, both rendered from the profile that the rules use.

use affiant_core::{Absence, Outcome};
use affiant_grounding::Schema;

use super::structure;
use crate::profile::{Profile, Rules, Section};
use crate::record::{Holder, InterestType, Named};

/// The prompt's name and version. Raise it with any change to the words or the schema.
pub const PROMPT: &str = "declarations_v2";

const TEMPLATE: &str = include_str!("../../prompts/declarations.txt");
const REASONS: [(Absence, &str); 8] = [
    (Absence::Blank, "it is empty, or has only a dash, dots or unticked boxes"),
    (Absence::Missing, "the form has no such section"),
    (Absence::NotRequired, "the form says that no answer is required"),
    (Absence::Refused, "the person declines to answer"),
    (Absence::Deferred, "the answer is promised or is elsewhere"),
    (Absence::Redacted, "it is blacked out"),
    (Absence::Unreadable, "it can't be read"),
    (Absence::FamilyOnly, "it lists only relatives' interests"),
];
const UNNAMED: &str = "unnamed";

/// What the model calls a section. A heading may hold a person's name, so a form's own sections go by number.
pub(super) fn section_id(rules: &Rules, section: usize) -> String {
    rules.sections.get(section).map_or_else(|| format!("section_{}", section + 1), |known| known.name.clone())
}

pub(super) fn schema(rules: &Rules, extra_sections: usize) -> Schema {
    let text = || Schema::Text.or_null();
    let sections = (0..rules.sections.len() + extra_sections).map(|section| section_id(rules, section));
    let reasons = REASONS.iter().map(|(reason, _)| reason.as_str()).chain([UNNAMED]);
    // The quote comes before the values, so that the model finds the place before it reads it.
    let row = vec![
        Schema::choice(sections).named("section", "the section's id"),
        text().named(
            "quote",
            "the declarant's words for this row, copied exactly; null only where there are none",
        ),
        Schema::choice(Outcome::ALL.iter().map(|it| it.as_str())).named("outcome", "as above"),
        Schema::choice(reasons).or_null().named("reason", "for NOT_STATED and AMBIGUOUS, else null"),
        text().named(
            "entity",
            "the name as printed, with its suffix and brackets; it must be inside the quote",
        ),
        Schema::choice(Holder::ALL.iter().map(|it| it.as_str()))
            .or_null()
            .named("holder", "whose interest it is"),
        text().named("holder_quote", "the word that says so, such as \"wife\", copied exactly; else null"),
        Schema::choice(InterestType::ALL.iter().map(|it| it.as_str()))
            .or_null()
            .named("interest_type", "its type, if stated"),
        text().named("type_quote", "the word that says so, such as \"shares\", copied exactly; else null"),
        text().named(
            "amount",
            "an exact value, fee or pay in whole units, such as \"1250.50\"; null if there is none",
        ),
        text().named("amount_low", "the lower end of a range, or of a band in the form's legend"),
        text().named("amount_high", "the upper end"),
        text().named("currency", "an ISO code such as \"GBP\", if there is an amount"),
        text().named("percent", "the percentage held, such as \"12.5\""),
    ];
    Schema::Object(vec![
        Schema::Object(row).list().named("rows", "every row, in the order of the form"),
        text().named("declarant", "the declarant's name, copied exactly, if the form shows it"),
        text().named("declared_on", "the date of signing, copied exactly, if the form shows it"),
    ])
}

fn section_line(section: &Section) -> String {
    let types: Vec<&str> = section.types.iter().map(|it| it.as_str()).collect();
    let notes = [
        section.number.as_ref().map(|number| format!("printed as section {number}")),
        section.about.clone(),
        section.relatives.then(|| "any interest that a relative holds".to_owned()),
        (!types.is_empty()).then(|| format!("types: {}", types.join(", "))),
        section.holder.map(|holder| format!("the holder is {} unless it says otherwise", holder.as_str())),
    ];
    format!("- {}: {}\n", section.name, notes.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

pub(super) fn render(rules: &Rules) -> String {
    let meanings = |names: Vec<(&str, &str)>| {
        names.into_iter().map(|(name, meaning)| format!("- {name}: {}\n", meaning.trim())).collect::<String>()
    };
    let mut sections: String = rules.sections.iter().map(section_line).collect();
    sections += match rules.moves_items() {
        true => {
            "An interest belongs in the section of its holder, and then of its type, wherever it is printed.\n"
        }
        false => "An interest stays in the section where it is printed.\n",
    };
    if !rules.per_holder.is_empty() {
        let holders: Vec<&str> = rules.per_holder.iter().map(|holder| holder.as_str()).collect();
        sections += &format!(
            "Each section asks about each of {}. Give rows for each, with the holder.\n",
            holders.join(", ")
        );
    }
    TEMPLATE
        .replace("{sections}\n", &sections)
        .replace(
            "{reasons}\n",
            &meanings(REASONS.iter().map(|&(reason, meaning)| (reason.as_str(), meaning)).collect()),
        )
        .replace("{holders}\n", &meanings(Holder::ALL.iter().map(|it| (it.as_str(), it.meaning())).collect()))
        .replace(
            "{types}\n",
            &meanings(InterestType::ALL.iter().map(|it| (it.as_str(), it.meaning())).collect()),
        )
        .replace("{fields}\n", &schema(rules, 0).describe())
}

/// The part of the prompts that is the same for every form of a profile.
pub fn instructions(profile: &Profile) -> String {
    render(&profile.0) + &structure::instructions()
}
