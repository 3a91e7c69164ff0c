//! Tells copies of one form, a sheet for each person, from one form spread over several sheets.

use rustc_hash::FxHashMap;

use super::worksheet::Worksheet;

const FEWEST_LABELS: usize = 4;
/// So many shared labels are more than a letterhead, even where no answer stands beside them.
const WHOLE_FORM: usize = 8;
/// How many of the following sheets each is compared with.
const REACH: usize = 8;

/// The words that open each row, with the rest of the row.
type Labels<'a> = FxHashMap<String, Vec<&'a str>>;

pub(super) fn any(sheets: &[&Worksheet]) -> bool {
    if sheets.len() < 2 {
        return false;
    }
    let labels: Vec<Labels> = sheets.iter().map(|sheet| labels(sheet)).collect();
    (0..labels.len()).any(|at| labels[at + 1..].iter().take(REACH).any(|next| are_copies(&labels[at], next)))
}

fn labels(sheet: &Worksheet) -> Labels<'_> {
    let mut labels = Labels::default();
    for row in sheet.rows() {
        let mut texts = row.iter().map(|cell| cell.text.as_str());
        let Some(first) = texts.find(|text| text.chars().filter(|c| c.is_alphabetic()).count() > 1) else {
            continue;
        };
        let (label, value) = first.split_once(':').unwrap_or((first, ""));
        labels
            .entry(label.trim().to_lowercase())
            .or_insert_with(|| [value].into_iter().chain(texts).collect());
    }
    labels
}

/// The sections of one person's form repeat a letterhead and column headings too, but word for word. A short sheet
/// of notes may explain the words that open some of the form's rows.
fn are_copies(one: &Labels, other: &Labels) -> bool {
    let shared = one.keys().filter(|label| other.contains_key(*label)).count();
    let is_mostly_shared = shared >= FEWEST_LABELS && shared * 5 >= one.len().min(other.len()) * 3;
    let is_answered_differently =
        one.iter().any(|(label, rest)| other.get(label).is_some_and(|it| it != rest));
    is_mostly_shared
        && (is_answered_differently && shared * 3 >= one.len().max(other.len()) || shared >= WHOLE_FORM)
}
