//! Finds and checks the place that a reviewer gives for a value.
//!
//! A nil's place must be whole words that this person entered for this question. Any other needs a stated source too.

use std::ops::Range;

use affiant_core::name::plain_words;
use affiant_core::{Absence, Evidence, Outcome};
use affiant_declarations::{DeclarationData, Purpose};
use serde::Serialize;
use utoipa::ToSchema;

use super::request::Request;
use crate::db::{Db, sql};
use crate::fault::{Cause, Fault, Result};
use crate::form::Form;
use crate::item::Item;
use crate::record::document::Relation;
use crate::record::loaded::Loaded;
use crate::text::blocks::Block;
use crate::text::{Place, Text};

/// How many characters are shown on each side of a place.
const AROUND: usize = 60;
/// A nil of no more words than this must stand by itself, since guidance has such words too.
const SHORT: usize = 2;

/// A place, as a reviewer is shown it before saving.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Ground {
    /// What would be stored.
    #[schema(value_type = Value)]
    pub evidence: Evidence,
    /// The words before it on its line.
    pub before: String,
    /// The words after it on its line.
    pub after: String,
}

struct Word {
    key: String,
    at: Range<usize>,
    /// Whether it is the form's own, or another row's.
    is_taken: bool,
}

/// A document's words, in the order in which a person is shown them.
struct Words<'t> {
    text: &'t Text,
    all: Vec<Word>,
}

fn keys(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
}

impl<'t> Words<'t> {
    fn new(text: &'t Text) -> Self {
        let mut all: Vec<Word> = Vec::new();
        for (at, c) in text.characters().filter(|it| it.1.is_alphanumeric()) {
            match all.last_mut() {
                Some(last) if last.at.end == at => {
                    last.key.extend(c.to_lowercase());
                    last.at.end += 1;
                }
                _ => all.push(Word { key: c.to_lowercase().collect(), at: at..at + 1, is_taken: false }),
            }
        }
        for block in text.blocks() {
            let Block::Answers(pairs) = block else { continue };
            let cell =
                |word: &Word| pairs.iter().flatten().position(|it| (it[0]..it[1]).contains(&word.at.start));
            all.iter_mut().for_each(|it| it.is_taken = cell(it).is_none_or(|at| at % 2 == 0));
            all.sort_by_cached_key(cell);
        }
        Self { text, all }
    }

    /// Each place where some words stand one after another.
    fn find(&self, wanted: &str) -> Vec<Range<usize>> {
        let wanted = keys(wanted);
        let is_at = |it: &(usize, &[Word])| !wanted.is_empty() && it.1.iter().map(|it| &it.key).eq(&wanted);
        self.all
            .windows(wanted.len().max(1))
            .enumerate()
            .filter(is_at)
            .map(|it| it.0..it.0 + wanted.len())
            .collect()
    }

    fn under(&self, evidence: &Evidence) -> impl Iterator<Item = usize> + use<'_> {
        let (start, end) = (evidence.start(), evidence.end());
        (0..self.all.len()).filter(move |&at| self.all[at].at.start < end && start < self.all[at].at.end)
    }

    fn take(&mut self, places: impl IntoIterator<Item = usize>) {
        places.into_iter().for_each(|at| self.all[at].is_taken = true);
    }

    /// Where a section starts: at its heading, or else at the first of its rows.
    fn start_of(&self, read: &DeclarationData, section: &str) -> Option<usize> {
        let rows = || read.rows.iter().chain(&read.past).filter(|it| it.section == section);
        let first = rows().flat_map(|it| &it.evidence).flat_map(|it| self.under(it)).min();
        let headings =
            rows().find_map(|it| it.heading.as_deref()).map(|it| self.find(it)).unwrap_or_default();
        let above = headings.iter().rfind(|it| first.is_none_or(|first| it.start <= first));
        above.map(|it| it.start).or(first)
    }

    /// Leaves only the words that may have been entered for a section, and that no other row rests on.
    fn keep_answer(&mut self, record: &Loaded, section: &str, own: Option<&Item>, printed: &[String]) {
        let Some(read) = record.read.declaration() else { return };
        let mut sections: Vec<&str> = read.rows.iter().map(|it| it.section.as_str()).collect();
        sections.dedup();
        let starts: Vec<usize> = sections.iter().filter_map(|it| self.start_of(read, it)).collect();
        let particulars: Vec<usize> =
            read.about_evidence.values().flatten().flat_map(|it| self.under(it)).collect();
        let within = match self.start_of(read, section) {
            Some(start) => {
                start
                    ..starts
                        .iter()
                        .chain(&particulars)
                        .copied()
                        .filter(|&it| it > start)
                        .min()
                        .unwrap_or(usize::MAX)
            }
            None if starts.is_empty() => 0..usize::MAX,
            None => 0..0,
        };
        let is_others = |it: &&Item| own.is_none_or(|own| own.key != it.key);
        let others = record.shown().filter(is_others).flat_map(|it| it.value.evidence());
        let questions =
            read.rows.iter().filter(|it| it.absence() == Some(Absence::Blank)).flat_map(|it| &it.evidence);
        let mut taken: Vec<usize> = others.chain(questions).flat_map(|it| self.under(it)).collect();
        let headings = read.rows.iter().filter_map(|it| it.heading.as_ref());
        taken.extend(headings.chain(printed).flat_map(|it| self.find(it)).flatten());
        taken.extend((0..self.all.len()).filter(|at| !within.contains(at)));
        self.take(taken);
    }

    fn around(&self, at: Range<usize>) -> (String, String) {
        let between = |range: Range<usize>| {
            self.text.characters().filter(|it| range.contains(&it.0)).map(|it| it.1).collect::<String>()
        };
        let (before, after) =
            (between(at.start.saturating_sub(AROUND)..at.start), between(at.end..at.end + AROUND));
        (
            before.rsplit(['\n', '|', '¶']).next().unwrap_or("").to_owned(),
            after.split(['\n', '|', '¶']).next().unwrap_or("").to_owned(),
        )
    }

    fn offsets(&self, words: &Range<usize>) -> Range<usize> {
        self.all[words.start].at.start..self.all[words.end - 1].at.end
    }

    /// Whether some words can be an answer of "nothing": free, not an option that was left, and not part of a sentence.
    fn can_be_nil(&self, words: &Range<usize>) -> bool {
        let (before, after) = self.around(self.offsets(words));
        let (before, after) = (before.trim_end(), after.trim_start());
        let boxes = [
            affiant_document::ticks_in(before).into_iter().rfind(|it| it.span.end == before.len()),
            affiant_document::ticks_in(after).into_iter().find(|it| it.span.start == 0),
        ];
        let opens_with_box = affiant_document::ticks_in(before.trim_start())
            .first()
            .is_none_or(|it| it.span.start == 0 || boxes[1].is_none());
        let own_box = if opens_with_box { boxes[0].or(boxes[1]) } else { boxes[1] };
        let is_in_sentence = before.ends_with(|c: char| c.is_alphanumeric() || "/'\"‘“(,".contains(c))
            || after.starts_with(|c: char| c.is_lowercase() || c == '/');
        self.all[words.clone()].iter().all(|it| !it.is_taken)
            && own_box.map_or(words.len() > SHORT || !is_in_sentence, |it| it.checked)
    }
}

/// The sentences that a record's form has in print.
async fn printed(db: &mut Db, record: &Loaded) -> Result<Vec<String>> {
    let id = record.entry.summary.form.as_ref().map(|it| it.id.as_str());
    let form: Option<Form> = sql!("SELECT * FROM forms WHERE id = ?", id).first(db).await?;
    let lines = form.iter().flat_map(Form::known).flat_map(|it| it.lines());
    Ok(lines
        .filter(|it| it.purpose != Purpose::Choice && plain_words(&it.text).len() > SHORT)
        .map(|it| it.text)
        .collect())
}

/// The place that a request gives, by its `place` or by its `quote`.
pub(super) async fn ground(db: &mut Db, record: &Loaded, request: &Request) -> Result<Option<Ground>> {
    let quote = request.quote.as_deref().map(str::trim).filter(|it| !it.is_empty());
    if request.place.is_none() && quote.is_none() {
        return Ok(None);
    }
    let item = record.items.iter().find(|it| Some(&it.key) == request.item.as_ref());
    let given = |field: &str| request.values.get(field).and_then(|it| it.as_str());
    let outcome = given("outcome").or(item.and_then(|it| it.value.outcome()).map(Outcome::as_str));
    let has_source = request.source.as_ref().is_some_and(|it| !it.trim().is_empty());
    let must_be_answer =
        record.read.declaration().is_some() && outcome == Some("NIL_DECLARED") && !has_source;
    let (section, printed) =
        (given("section").or(item.map(|it| it.name.as_str())).unwrap_or(""), printed(db, record).await?);
    let near = item.and_then(|it| it.value.evidence().first());
    let mut order: Vec<usize> =
        request.place.as_ref().map_or((0..record.documents.len()).collect(), |it| vec![it.document]);
    order.sort_by_key(|&at| {
        near.is_none_or(|it| record.documents.get(at).is_none_or(|own| own.name != it.file()))
    });
    for at in order {
        let text = match record.text(db, at).await {
            Err(fault) if fault.cause == Cause::NotFound && request.place.is_none() => continue,
            text => text?,
        };
        let (mut words, name) = (Words::new(&text), &record.documents[at].name);
        if record.documents[at].role != Relation::Attachment {
            words.keep_answer(record, section, item, &printed);
        }
        let evidence = match &request.place {
            Some(place) => {
                let evidence = text.cite(name, place)?;
                let marked: Vec<usize> = words.under(&evidence).collect();
                let run = marked.first().map(|&first| first..first + marked.len());
                let is_whole = |it: &Range<usize>| {
                    evidence.start() <= words.offsets(it).start && words.offsets(it).end <= evidence.end()
                };
                if must_be_answer && !run.is_some_and(|it| is_whole(&it) && words.can_be_nil(&it)) {
                    break;
                }
                evidence
            }
            None => {
                let found = words
                    .find(quote.unwrap_or(""))
                    .into_iter()
                    .filter(|it| !must_be_answer || words.can_be_nil(it));
                let distance = |it: &Range<usize>| {
                    (
                        words.all[it.start].is_taken,
                        near.map_or(0, |near| near.start().abs_diff(words.offsets(it).start)),
                    )
                };
                let Some(Range { start, end }) = found.min_by_key(distance).map(|it| words.offsets(&it))
                else {
                    continue;
                };
                let has_sign = quote
                    .and_then(|it| it.chars().next())
                    .is_some_and(|c| !c.is_alphanumeric() && words.around(start..end).0.ends_with(c));
                text.cite(
                    name,
                    &Place {
                        document: at,
                        start: Some(start - usize::from(has_sign)),
                        end: Some(end),
                        page: None,
                        bbox: None,
                    },
                )?
            }
        };
        let (before, after) = words.around(evidence.start()..evidence.end());
        return Ok(Some(Ground { evidence, before, after }));
    }
    Err(Fault::invalid(match must_be_answer {
        true => {
            "that is not whole words of this person's answer to this question; mark their words, or state the source"
        }
        false => {
            "those are not whole words of any document of this record; mark the place, or state the source"
        }
    }))
}
