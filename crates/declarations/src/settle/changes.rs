//! Notices of alteration appended to a form: each entry adds an interest or withdraws one.

use affiant_core::date::Date;
use affiant_core::{Cited, Finding};
use affiant_layout::{Phrase, PhraseExt};

use crate::about::Dates;
use crate::context::Context;
use crate::entries::entry::Entry;
use crate::outline::parts::Outline;
use crate::phrase::holder::holder_word;
use crate::profile::keys::{Cue, Field};
use crate::record::{Change, Entity, Holder, Interest, Row};

/// The rows of the notices, and the date on which a notice that is the form's own last page was signed.
pub(crate) fn read<'a>(
    cx: &Context<'a>,
    outline: &Outline<'a>,
    dates: &mut Dates<'a, '_>,
) -> (Vec<Row>, Option<(Date, Cited)>) {
    let (mut rows, mut undated, mut change) = (Vec::<Row>::new(), 0, None);
    let (mut own_date, mut is_own_page) = (None, true);
    for entry in &outline.alterations {
        let (header, cells): (Phrase, Vec<Vec<Phrase>>) = match entry {
            Entry::Record(record) => (
                cx.join(record.values.iter().map(|value| value.label)),
                record.values.iter().map(|value| value.paragraphs.clone()).collect(),
            ),
            Entry::Line(line) => (line.whole, Vec::new()),
        };
        let named = [(Cue::Addition, Change::Addition), (Cue::Deletion, Change::Deletion)]
            .into_iter()
            .find(|&(cue, _)| cx.words[cue].opening(header).is_some());
        change = named.map(|(_, change)| change).or(change);
        let field = entry.line().and_then(|line| line.field(cx));
        let signed =
            field.filter(|(field, _)| matches!(field, Field::Date | Field::DeclaredOn | Field::Signature));
        if let Some((_, value)) = signed {
            let date = value
                .iter()
                .find(|word| word.date().is_some())
                .and_then(|date| dates.resolve(date, "the date of an alteration"));
            rows[undated..].iter_mut().for_each(|row| row.changed_on = date.as_ref().map(|it| it.0));
            own_date = own_date.or(date.clone().filter(|_| is_own_page));
            (change, undated) = (None, if date.is_some() { rows.len() } else { undated });
        } else if field.is_some() || cx.words[Cue::Alteration].any(header) {
            // A notice that names the member again was sent later, by itself.
            is_own_page &= field.is_none();
            (change, undated) = (None, rows.len());
        } else if let Some(change) = change.filter(|_| named.is_none() || !cells.is_empty()) {
            let cells = match entry {
                Entry::Line(line)
                    if cx.words.columns.whole(line.label.unwrap_or(line.whole)).is_some()
                        && line.whole.size() <= 2 =>
                {
                    continue;
                }
                Entry::Line(line) => line.label.map_or(vec![vec![line.whole]], |label| {
                    vec![
                        vec![&line.whole[..line.whole.len() - line.text.len() + label.len()]],
                        vec![line.value],
                    ]
                }),
                Entry::Record(_) => cells,
            };
            rows.extend(entries_of(cx, outline, cells, change));
        }
    }
    (rows, own_date)
}

/// The rows of one line of a notice: perhaps a holder, then the section, then what is added or withdrawn.
fn entries_of<'a>(
    cx: &Context<'a>,
    outline: &Outline<'a>,
    mut cells: Vec<Vec<Phrase<'a>>>,
    change: Change,
) -> Vec<Row> {
    cells.retain(|cell| cell.iter().any(|words| !words.is_blank()));
    let own_cell = cells.iter().position(|cell| {
        holder_word(cx, cx.join(cell.iter().copied())).is_some_and(|(_, rest)| rest.is_blank())
    });
    let holder = own_cell.and_then(|at| holder_word(cx, cx.join(cells.remove(at)))).map(|(holder, _)| holder);
    let Some(details) = cells.pop() else { return Vec::new() };
    let items = cells.pop().unwrap_or_default();
    // Where the lines of the two cells don't pair off, the details are one entry.
    let details = if items.len() == details.len()
        || details
            .iter()
            .all(|words| words.first().is_some_and(|word| word.is_capitalised()) && words.size() > 2)
    {
        details
    } else {
        vec![cx.keep(details.concat())]
    };
    let row = |(index, &words): (usize, &Phrase<'a>)| {
        let item = items.get(index).or(items.last()).copied().unwrap_or_default();
        let (said, text) = holder_word(cx, words)
            .filter(|(_, rest)| !rest.is_blank())
            .map_or((None, words), |(holder, rest)| (Some(holder), rest.trimmed()));
        let number = item.iter().find(|word| word.is_number()).map(|word| word.text);
        let fits = |printed: &str| {
            number.is_some_and(|number| {
                printed
                    .strip_prefix(number)
                    .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            })
        };
        let heading = outline
            .parts
            .iter()
            .filter_map(|part| part.heading.as_ref())
            .find(|heading| heading.number.as_deref().is_some_and(fits));
        let entity = if cx.words[Cue::Unreadable].whole(text).is_some() {
            Entity::Unparsed
        } else {
            Entity::Named(cx.printed(text))
        };
        let interest = Interest { entity, interest_type: None, amount: None, percent: None };
        Some(Row {
            signs: Default::default(),
            confidence: 0.0,
            section: heading
                .map_or("unplaced", |heading| outline.section_name(cx, heading.sections[0]))
                .to_owned(),
            section_number: heading.and_then(|heading| heading.number.clone()),
            heading: heading.map(|heading| heading.title.clone()),
            answer: Some(cx.as_entered(cx.join([item, text]))),
            holder: said.or(holder).or(Some(Holder::Declarant)),
            finding: Finding::Stated(interest, cx.cite(&[text, item])?),
            change: Some(change),
            changed_on: None,
            details: Some(item)
                .filter(|item| !item.is_empty())
                .map(|item| ("item".to_owned(), cx.printed(item)))
                .into_iter()
                .collect(),
            doubts: heading
                .is_none()
                .then(|| "the notice does not say which section it alters".to_owned())
                .into_iter()
                .collect(),
        })
    };
    details
        .iter()
        .enumerate()
        .filter(|(_, words)| !words.is_blank() && cx.words[Cue::Nil].whole(words).is_none())
        .filter_map(row)
        .collect()
}
