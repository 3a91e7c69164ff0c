//! Finds the values in one document, by the schema's labels and sentences.

mod columns;
mod figure;
mod grid;
mod header;
mod inline;
mod layout;
mod stacks;

use affiant_core::date::{self, Date, DateOrder};
use affiant_core::person::Likeness;
use affiant_document::Document;
use affiant_layout::Text;
use affiant_layout::rows::Row;

use crate::person::Person;
use crate::record::Unstated;
use crate::schema::file::{Compare, Type};
use crate::schema::pattern::{Label, any};
use crate::schema::{Field, Rules};
use crate::sums::sums;
use crate::value::{self, ParsedValue};

/// A label with more words than this is a sentence.
const LONGEST_LABEL: usize = 22;

/// How a value was found. Of two in one document, the earlier kind here is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// By a label, with the place of its rule among the field's.
    Label(usize),
    Part,
    Sentence,
    /// In the words beside a name.
    Description,
    /// In a running header or footer.
    Running,
    Model,
}

/// A value as one document gives it.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) field: usize,
    /// Which of the document's members it is about.
    pub(crate) member: Option<usize>,
    pub(crate) read: ParsedValue,
    pub(crate) label: Text,
    pub(crate) rank: Rank,
    pub(crate) doubts: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub(crate) person: Person,
    /// Its place in the document's list, unless the person is only mentioned.
    pub(crate) listed: Option<usize>,
}

/// Why a field that a document names has no value there.
#[derive(Debug, Clone)]
pub(crate) struct Gap {
    pub(crate) field: usize,
    pub(crate) member: Option<usize>,
    pub(crate) reason: Unstated,
    pub(crate) text: Text,
}

/// Everything that one document says.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub(crate) found: Vec<Candidate>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) members: Vec<Member>,
    pub(crate) in_force_from: Option<Date>,
}

impl Reading {
    pub(crate) fn best(&self, field: usize, member: Option<usize>) -> Option<&Candidate> {
        self.found.iter().filter(|it| (it.field, it.member) == (field, member)).min_by_key(|it| it.rank)
    }

    /// How many different fields stand beside labels.
    pub(crate) fn labelled(&self) -> usize {
        let fields = self.found.iter().filter(|it| it.rank < Rank::Running).map(|it| it.field);
        fields.collect::<std::collections::BTreeSet<_>>().len()
    }

    /// The member who is this person, if just one can be.
    pub(crate) fn member_like(&self, person: &Person) -> Option<usize> {
        let likeness = |at: &usize| self.members[*at].person.likeness(person);
        let best = (0..self.members.len()).max_by_key(likeness).filter(|at| likeness(at) > Likeness::None)?;
        ((0..self.members.len()).filter(|at| likeness(at) == likeness(&best)).count() == 1).then_some(best)
    }

    /// Notes a person, as a new member or as one who is known already.
    pub(crate) fn meet(&mut self, person: Person, is_listed: bool) -> usize {
        let place = is_listed.then(|| self.members.iter().filter(|it| it.listed.is_some()).count());
        // Two entries in the list are two people, unless their names are the same in full.
        let is_same = |at: &usize| {
            !(is_listed && self.members[*at].listed.is_some())
                || self.members[*at].person.likeness(&person) >= Likeness::Ends
        };
        let Some(at) = self.member_like(&person).filter(is_same) else {
            self.members.push(Member { person, listed: place });
            return self.members.len() - 1;
        };
        let member = &mut self.members[at];
        if member.listed.is_none() && is_listed {
            let fuller = if person.likeness(&member.person) < Likeness::Ends
                && member.person.name.len() > person.name.len()
            {
                member.person.clone()
            } else {
                person
            };
            *member = Member { person: fuller, listed: place };
        }
        at
    }
}

pub(crate) struct Reader<'a> {
    rules: &'a Rules,
    document: &'a Document,
    order: Option<DateOrder>,
    out: Reading,
    /// The heading above, and the title of the table if it has one.
    context: String,
    heading: Text,
    /// The member whom the last name named.
    member: Option<usize>,
}

pub(crate) fn date_order(rules: &Rules, document: &Document, flag: Option<DateOrder>) -> Option<DateOrder> {
    let text = document.source.text();
    date::order_hint(text).or_else(|| date::order_shown(text)).or(flag).or(rules.date_order)
}

pub(crate) fn read(rules: &Rules, document: &Document, rows: &[Row], order: Option<DateOrder>) -> Reading {
    let mut reader = Reader {
        rules,
        document,
        order,
        out: Reading::default(),
        context: String::new(),
        heading: Text::default(),
        member: None,
    };
    reader.rows(&reader.unstack(rows));
    let pages = rows.first().zip(rows.last()).map_or(1..=1, |(first, last)| first.page..=last.page);
    let (own, is_here) = (reader.out.found.len(), |span| {
        document.source.places(span).first().is_none_or(|it| pages.contains(&it.page))
    });
    for &span in document.running.iter().filter(|&&span| is_here(span)) {
        let text = Text::new(&document.source, &[span]);
        reader.context.clear();
        reader.inline(&text);
        reader.sentences(&text);
    }
    reader.out.found[own..].iter_mut().for_each(|found| found.rank = Rank::Running);
    // "Named driver" says that someone is not the main one only where another is.
    let affirmed: Vec<usize> =
        reader.out.found.iter().filter(|it| it.read.value == true).map(|it| it.field).collect();
    reader
        .out
        .found
        .retain(|it| it.rank != Rank::Description || it.read.value != false || affirmed.contains(&it.field));
    reader.out
}

impl Reader<'_> {
    fn label(&self, text: &Text) -> Label {
        // A proviso in brackets is no part of a label.
        let own = text
            .string
            .split_once('(')
            .filter(|(head, rest)| head.len() > 5 && rest.split(' ').count() > 4)
            .map_or(&*text.string, |(head, _)| head);
        let words =
            if own.split(' ').count() > LONGEST_LABEL { String::new() } else { self.rules.label_words(own) };
        let label = Label { words, context: self.context.clone() };
        // A label may be followed by its translation.
        match text.string.find(" / ") {
            Some(end) if !self.is_field_label(&label) => self.label(&text.slice(0..end)),
            _ => label,
        }
    }

    fn is_under_list(&self) -> bool {
        // "Driving other cars" is a field's label, and opens no list.
        let heading = self.label(&self.heading);
        self.rules.list.as_ref().is_some_and(|list| list.under.is_match(&self.context))
            && !self
                .rules
                .fields
                .iter()
                .any(|it| it.kind == Type::Boolean && !it.is_member && any(&it.labels, &heading))
    }

    fn names_people(&self, label: &Label) -> Option<bool> {
        let list = self.rules.list.as_ref()?;
        let is_listed = any(&list.labels, label);
        (is_listed || any(&list.person_labels, label))
            .then(|| is_listed || list.under.is_match(&label.context))
    }

    fn is_field_label(&self, label: &Label) -> bool {
        let fits =
            |field: &Field| any(&field.labels, label) || field.parts.iter().any(|(rule, _)| rule.fits(label));
        self.rules.fields.iter().any(fits)
            || self.names_people(label).is_some()
            || any(&self.rules.in_force_from, label)
    }

    fn is_title(&self, text: &Text) -> bool {
        let words = crate::words::words(&text.string);
        let mut titles = self.rules.types.iter().filter(|it| it.supplies).flat_map(|it| &it.titles);
        titles.any(|title| title.is_match(&words))
    }

    fn is_member_label(&self, label: &Label) -> bool {
        self.rules.fields.iter().any(|field| field.is_member && any(&field.labels, label))
    }

    fn is_label(&self, label: &Label) -> bool {
        self.is_field_label(label) || any(&self.rules.other_labels, label)
    }

    fn add(&mut self, field: usize, read: ParsedValue, label: &Text, rank: Rank) -> bool {
        let member = self.member.filter(|_| self.rules.fields[field].is_member);
        let has_owner = member.is_some() || !self.rules.fields[field].is_member;
        self.out.found.extend(has_owner.then(|| Candidate {
            field,
            member,
            doubts: read.doubt.map(str::to_owned).into_iter().collect(),
            read,
            label: label.clone(),
            rank,
        }));
        has_owner
    }

    /// Notes the people in a value. Returns whether there are any.
    fn people(&mut self, text: &Text, is_listed: bool) -> bool {
        let mut people =
            if is_listed { Person::all(text) } else { Person::opening(text).into_iter().collect() };
        let stands_for_first = self.rules.list.as_ref().and_then(|list| list.stands_for_first.as_ref());
        if is_listed
            && stands_for_first.is_some_and(|it| it.is_match(&text.string))
            && !text.string.contains("may also")
        {
            let first = self.out.members.first().map(|member| member.person.clone());
            let is_named = |first: &Person| people.iter().any(|it| it.likeness(first) > Likeness::None);
            people.splice(..0, first.filter(|first| !is_named(first)).into_iter().collect::<Vec<_>>());
        }
        let (count, mut last) = (people.len(), None);
        for person in people {
            let after = text.string.find(&person.text.string).map(|at| text.after(at + person.text.len()));
            last = Some(self.out.meet(person, is_listed));
            self.member = last;
            if let Some(note) = after
                .filter(|it| it.string.starts_with(['(', '-', '–', '—', ',']) || it.string.starts_with("is "))
            {
                let start = note.string.find(char::is_alphabetic).unwrap_or(0);
                self.describe(
                    &note.slice(start..note.string[start..].find(')').map_or(note.len(), |end| start + end)),
                );
            }
        }
        if count > 0 {
            self.member = last.filter(|_| count == 1);
        }
        count > 0
    }

    /// Takes the words beside a name, such as "main driver" or "spouse", for what they say of that member.
    fn describe(&mut self, words: &Text) {
        for (at, field) in self.rules.fields.iter().enumerate().filter(|(_, field)| field.is_member) {
            let said = field
                .describes
                .as_ref()
                .and_then(|it| value::read(field, &value::capture(it, words)?, self.order));
            said.into_iter().for_each(|read| _ = self.add(at, read, &Text::default(), Rank::Description));
        }
    }

    /// A heading such as "Main driver" is about the first person under it.
    fn describe_by_heading(&mut self) {
        let heading = std::mem::take(&mut self.heading);
        self.describe(&heading);
    }

    /// A field such as "Main driver" whose value is the member of whom it is true.
    fn singles_out(&mut self, field: usize, value: &Text, label: &Text, rank: Rank) -> bool {
        let Some(person) = Person::opening(value).filter(|_| self.rules.fields[field].names_a_member) else {
            return false;
        };
        let is_listed = rank != Rank::Sentence && self.is_under_list();
        let read = ParsedValue::new(true, &person.text);
        let known = self.out.member_like(&person).filter(|&at| self.out.members[at].listed.is_some());
        self.member = Some(known.unwrap_or_else(|| self.out.meet(person, is_listed)));
        self.add(field, read, label, rank)
    }

    /// Gives a value to each field that the label names. Returns whether any took it.
    fn pair(&mut self, label_text: &Text, label: &Label, value: &Text) -> bool {
        let mut is_taken = self.names_people(label).is_some_and(|is_listed| self.people(value, is_listed));
        if is_taken {
            self.describe(label_text);
            self.describe_by_heading();
        }
        // A question may say whom it is about.
        let is_named = |member: &Member| {
            label_text.string.contains(&member.person.name)
                || member
                    .person
                    .name
                    .split(' ')
                    .next()
                    .is_some_and(|it| it.len() > 2 && label_text.string.contains(&format!("{it}'s")))
        };
        let named = self.out.members.iter().position(is_named).or_else(|| {
            let is_question = label_text.word_count() > 4 && self.is_member_label(label);
            let mut starts = label_text.string.match_indices(' ').filter(|_| is_question);
            Some(self.out.meet(starts.find_map(|(at, _)| Person::opening(&label_text.after(at)))?, false))
        });
        self.member = named.or(self.member);
        if any(&self.rules.in_force_from, label) {
            self.out.in_force_from =
                date::find(&value.string).first().and_then(|it| it.value.resolve(self.order));
        }
        for (at, field) in self.rules.fields.iter().enumerate() {
            // A word after "Extras you have not" does not say that one was taken.
            if field.kind == Type::Option && label.words.contains(" have not ") {
                continue;
            }
            let rank = field.labels.iter().position(|rule| rule.fits(label)).map(Rank::Label);
            let whole = rank
                .filter(|_| field.compare != Compare::Name || !self.is_title(value))
                .and_then(|rank| Some((value::read(field, value, self.order)?, rank)));
            let part = || {
                let mut takes = field.parts.iter().filter(|(rule, _)| rule.fits(label));
                takes.find_map(|(_, take)| {
                    Some((value::read(field, &value::capture(take, value)?, self.order)?, Rank::Part))
                })
            };
            // In "£100 to replace, £25 to repair" the words beside each sum say more than the label does.
            let read = if sums(value).len() > 1 { part().or(whole) } else { whole.or_else(part) };
            is_taken |= match (read, rank) {
                (Some((read, rank)), _) => self.add(at, read, label_text, rank),
                (None, Some(rank)) if self.singles_out(at, value, label_text, rank) => true,
                (None, Some(_)) if value::is_unanswered(value) || value::is_ambiguous(field, value) => {
                    let member = self.member.filter(|_| field.is_member);
                    self.out.gaps.push(Gap {
                        field: at,
                        member,
                        reason: if value::is_unanswered(value) {
                            Unstated::Blank
                        } else {
                            Unstated::Unparsed
                        },
                        text: Text::join([label_text, value]),
                    });
                    true
                }
                _ => false,
            };
        }
        is_taken
    }

    fn sentences(&mut self, text: &Text) {
        for (at, field) in self.rules.fields.iter().enumerate().filter(|_| text.word_count() > 1) {
            for (pattern, means) in &field.sentences {
                let Some(words) = value::capture(pattern, text) else { continue };
                let before = text.string[..text.string.find(&words.string).unwrap_or(0)].rsplit(' ').take(6);
                if *means == Some(true)
                    && before
                        .take_while(|it| !it.ends_with(['.', ',']))
                        .any(|it| it == "not" || it.ends_with("n't") || it.ends_with("n’t"))
                {
                    continue;
                }
                // A sentence may say whom it is about.
                let sentence =
                    text.string.split(". ").find(|it| it.contains(&words.string)).unwrap_or_default();
                let mut named = (0..self.out.members.len())
                    .filter(|&at| sentence.contains(&self.out.members[at].person.name));
                if let (true, Some(only), None) = (field.is_member, named.next(), named.next()) {
                    self.member = Some(only);
                }
                let read = match means {
                    Some(truth) if field.kind == Type::Boolean => Some(ParsedValue::new(*truth, &words)),
                    Some(_) if field.kind == Type::Option => {
                        Some(ParsedValue::nil(value::NOT_SELECTED, &words))
                    }
                    Some(_) => Some(ParsedValue::nil("None", &words)),
                    None => value::read(field, &words, self.order),
                };
                let is_taken = match read {
                    Some(read) => self.add(at, read, &Text::default(), Rank::Sentence),
                    None => self.singles_out(at, &words, &Text::default(), Rank::Sentence),
                };
                if is_taken {
                    break;
                }
            }
        }
    }
}
