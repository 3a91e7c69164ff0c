//! Turns claims into rows: for each section its items, or one nil, or one row that says why there is neither.

pub(crate) mod audit;
pub(crate) mod changes;
mod doubts;
mod item;
mod mention;
pub(crate) mod notes;
pub(crate) mod placement;
mod section;
mod settler;
mod signs;
pub(crate) mod unowned;

use affiant_core::{Absence, Warning};
use affiant_layout::{Phrase, PhraseExt};

use self::audit::Leftover;
use self::doubts::doubt;
use self::placement::section_for;
use self::settler::Settler;
use self::signs::Names;
use crate::claim::{Claim, Reading, Says};
use crate::context::Context;
use crate::outline::parts::Outline;
use crate::record::Row;

/// The rows, and those of interests that have ended.
pub(crate) fn rows<'a>(
    cx: &Context<'a>,
    outline: &Outline<'a>,
    reading: Reading<'a>,
    leftovers: &[Leftover<'a>],
    warnings: &mut Vec<Warning>,
) -> (Vec<Row>, Vec<Row>) {
    let Reading { mut claims, warnings: met, mentioned, mut past, .. } = reading;
    unowned::set_aside(cx, &mut claims, warnings);
    past.extend(claims.extract_if(.., |claim| claim.item().is_some_and(|item| item.has_ended)));
    warnings.extend(met);
    if !cx.rules.moves_items() && cx.rules.form.is_none() {
        drop_printed_nils(&mut claims);
    }
    let known = cx.rules.sections.len();
    let home = |claim: &Claim| {
        let item = claim.item()?;
        let extra = claim
            .sections
            .first()
            .and_then(|section| outline.extra_sections.get(section.checked_sub(known)?));
        let stays = extra.is_some_and(|it| it.familiar) && item.typed.is_none_or(|typed| !typed.strong);
        if stays { claim.sections.first().copied() } else { section_for(cx, item, &claim.sections) }
    };
    let mut settler = Settler {
        cx,
        outline,
        claims: &claims,
        homes: claims.iter().map(home).collect(),
        names: Names::of(claims.iter().chain(&past)),
        warnings,
    };
    for (claim, home) in claims.iter().zip(settler.homes.clone()) {
        if claim.sections.is_empty() && home.is_none() {
            settler.warn("unplaced", "this could not be given to any section", claim.words);
        }
    }
    let mut sections: Vec<Vec<Row>> =
        (0..known + outline.extra_sections.len()).map(|section| settler.section(section)).collect();
    // An unfamiliar heading with no interest and no nil under it is more likely a field of the form than a section.
    for (extra, rows) in
        outline.extra_sections.iter().zip(&mut sections[known..]).filter(|(extra, _)| !extra.familiar)
    {
        rows.retain(|row| row.absence().is_none());
        doubt(
            rows,
            format!(
                "`{}` is not one of the profile's sections, and may be one of them in other words",
                extra.name
            ),
        );
    }
    let is_silent = |rows: &[Row]| {
        rows.iter().any(|row| matches!(row.absence(), Some(Absence::Blank | Absence::Missing)))
    };
    for leftover in leftovers {
        // Under no heading, the words may be the answer to any section that has none, or to one that they speak of.
        let possible: Vec<usize> = (0..sections.len())
            .filter(|&at| is_silent(&sections[at]) || leftover.about.contains(&at))
            .collect();
        let near = [leftover.sections.clone(), possible, vec![0]]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        near.into_iter().for_each(|at| {
            doubt(&mut sections[at], format!("words left over: {}", cx.quoted(leftover.words)))
        });
    }
    for (section, words) in mentioned {
        if sections[section]
            .iter()
            .any(|row| row.absence() == Some(Absence::Missing) && row.doubts.is_empty())
        {
            doubt(
                &mut sections[section],
                format!("no answer was made out, though the subject comes up: {}", cx.quoted(words)),
            );
        }
    }
    let headed = (0..known).filter(|&section| settler.headings(section).next().is_some()).count();
    let has_unknown = outline.extra_sections.iter().any(|it| !it.familiar);
    for rows in sections.iter_mut().filter(|rows| {
        (has_unknown || headed + 1 == known)
            && rows.iter().any(|row| row.absence() == Some(Absence::Missing) && row.doubts.is_empty())
    }) {
        doubt(rows, "no heading was found for this section, though the form has the others".to_owned());
    }
    let past = past.iter().filter_map(|claim| settler.item_row(home(claim)?, claim)).collect();
    (sections.concat(), past)
}

/// A "NONE" that also stands beside interests is printed on the form, and counts only where it is marked.
pub(crate) fn drop_printed_nils(claims: &mut Vec<Claim>) {
    let is_bare_nil = |claim: &Claim| {
        matches!(claim.says, Says::Nil { residual: false })
            && claim.holder.is_none()
            && !claim.words.iter().any(|word| word.is_tick() || word.is("x"))
    };
    let is_beside_item = |nil: &Claim| {
        claims
            .iter()
            .any(|other| other.part == nil.part && other.item().is_some_and(|item| item.name.is_some()))
    };
    let is_first = |at: usize| at == 0 || claims[at - 1].part != claims[at].part;
    let printed: Vec<Phrase> = (0..claims.len())
        .filter(|&at| is_first(at) && is_bare_nil(&claims[at]) && is_beside_item(&claims[at]))
        .map(|at| claims[at].words)
        .collect();
    claims.retain(|claim| !(is_bare_nil(claim) && printed.iter().any(|words| words.same_words(claim.words))));
}
