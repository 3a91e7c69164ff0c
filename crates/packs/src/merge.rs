//! Picks each field's winner, and keeps every disagreement.

use affiant_core::{Evidence, Outcome};
use affiant_document::Style;
use affiant_layout::Text;
use serde_json::Value;

use crate::read::{Candidate, Rank};
use crate::record::{Conflict, FieldResult, Stated, Unstated};
use crate::schema::{List, Rules};
use crate::typed::TypedDocument;
use crate::{members, value};

pub(crate) struct Merger<'a> {
    rules: &'a Rules,
    /// In the schema's order of types, and the later of one type first.
    documents: Vec<&'a TypedDocument<'a>>,
    pub(crate) fields: Vec<(String, FieldResult)>,
    pub(crate) conflicts: Vec<Conflict>,
}

fn cite(document: &TypedDocument, text: &Text) -> Vec<Evidence> {
    let source = &document.document.source;
    source.cite(text.spans(source)).map(|cited| cited.to_vec()).unwrap_or_default()
}

impl<'a> Merger<'a> {
    pub(crate) fn merge(rules: &'a Rules, documents: Vec<&'a TypedDocument<'a>>) -> Self {
        let mut this = Self { rules, documents, fields: Vec::new(), conflicts: Vec::new() };
        let nobody = vec![None; this.documents.len()];
        for (at, field) in rules.fields.iter().enumerate() {
            match &rules.list {
                Some(list) if list.name == at => this.list(list),
                _ if field.is_member => {}
                _ => this.field(at, field.path.clone(), &nobody),
            }
        }
        this
    }

    fn stated(&self, document: &TypedDocument, value: Value, text: &Text) -> Stated {
        let kind = self.rules.types[document.kind].name.clone();
        Stated {
            value,
            file: document.document.source.file().to_owned(),
            kind,
            evidence: cite(document, text),
        }
    }

    fn conflict(&mut self, field: String, values: Vec<Stated>) {
        self.conflicts.push(Conflict { field, winner: values[0].file.clone(), values });
    }

    fn list(&mut self, list: &List) {
        let roster = members::roster(list, &self.documents);
        let names = |&at: &usize| {
            let mut members: Vec<_> =
                self.documents[at].reading.members.iter().filter(|it| it.listed.is_some()).collect();
            members.sort_by_key(|member| member.listed);
            let value = members.iter().map(|it| it.person.name.as_str()).collect();
            self.stated(self.documents[at], value, &Text::join(members.iter().map(|it| &it.person.text)))
        };
        if !roster.disagreeing.is_empty() {
            self.conflict(list.path.clone(), roster.disagreeing.iter().map(names).collect());
        }
        for (index, seats) in roster.people.iter().enumerate() {
            for (at, field) in self.rules.fields.iter().enumerate().filter(|(_, field)| field.is_member) {
                let path = field.path.replace("[]", &format!("[{index}]"));
                if at != list.name {
                    self.field(at, path, seats);
                    continue;
                }
                let mut named = self
                    .documents
                    .iter()
                    .zip(seats)
                    .filter_map(|(it, seat)| Some((it, &it.reading.members[(*seat)?].person)));
                let (document, person) = named.next().expect("a member is named somewhere");
                let (value, evidence) = (person.name.as_str().into(), cite(document, &person.text));
                self.fields.push((
                    path,
                    FieldResult {
                        outcome: Outcome::Extracted,
                        reason: None,
                        value,
                        doubts: Vec::new(),
                        evidence,
                    },
                ));
            }
        }
    }

    fn field(&mut self, at: usize, path: String, seats: &[Option<usize>]) {
        let field = &self.rules.fields[at];
        let mut sources: Vec<(&TypedDocument, Option<usize>)> =
            self.documents.iter().copied().zip(seats.iter().copied()).collect();
        sources.retain(|(document, seat)| {
            field.order.contains(&document.kind) && seat.is_some() == field.is_member
        });
        sources.sort_by_key(|(document, _)| field.order.iter().position(|&kind| kind == document.kind));
        let mut given: Vec<(&TypedDocument, &Candidate)> =
            sources.iter().filter_map(|&(it, seat)| Some((it, it.reading.best(at, seat)?))).collect();
        // A footer names the firm that printed the page, which the body of another document may correct.
        if given.iter().any(|(_, found)| found.rank != Rank::Running) {
            let first = given[0].1;
            let is_sound = given.iter().all(|(_, other)| value::agree(field, &first.read, &other.read));
            given.retain(|(_, found)| found.rank != Rank::Running || is_sound);
        }
        let Some(&(document, winner)) = given.first() else {
            let gap = sources.iter().find_map(|&(it, seat)| {
                Some((it, it.reading.gaps.iter().find(|gap| (gap.field, gap.member) == (at, seat))?))
            });
            let has_unread = sources.iter().any(|(it, _)| it.document.pages.iter().any(|page| page.unread));
            let (reason, evidence) = gap.map_or(
                (if has_unread { Unstated::Unreadable } else { Unstated::Missing }, Vec::new()),
                |(document, gap)| (gap.reason, cite(document, &gap.text)),
            );
            let result = FieldResult {
                outcome: Outcome::NotStated,
                reason: Some(reason),
                value: Value::Null,
                doubts: Vec::new(),
                evidence,
            };
            return self.fields.push((path, result));
        };
        if given
            .iter()
            .any(|(_, one)| given.iter().any(|(_, other)| !value::agree(field, &one.read, &other.read)))
        {
            self.conflict(
                path.clone(),
                given
                    .iter()
                    .map(|(it, found)| self.stated(it, found.read.value.clone(), &found.read.text))
                    .collect(),
            );
        }
        let is_disputed = |(other, found): &&(&TypedDocument, &Candidate)| {
            document.is_level_with(other, self.rules) && !value::agree(field, &winner.read, &found.read)
        };
        if let Some((other, found)) = given.iter().find(is_disputed) {
            let result = FieldResult {
                outcome: Outcome::NotStated,
                reason: Some(Unstated::Unparsed),
                value: Value::Null,
                doubts: vec![format!(
                    "{} and {} differ, and nothing shows which is the later",
                    document.file(),
                    other.file()
                )],
                evidence: [cite(document, &winner.read.text), cite(other, &found.read.text)].concat(),
            };
            return self.fields.push((path, result));
        }
        let mut doubts = winner.doubts.clone();
        let is_rival = |it: &&Candidate| {
            (it.field, it.member, it.rank) == (at, winner.member, winner.rank)
                && !value::agree(field, &winner.read, &it.read)
        };
        doubts.extend(
            document
                .reading
                .found
                .iter()
                .find(is_rival)
                .map(|it| format!("the same document also gives \"{}\"", it.read.text.string)),
        );
        let spans = winner.read.text.spans(&document.document.source);
        if spans
            .iter()
            .flat_map(|&span| document.document.marks_in(span))
            .any(|mark| mark.style.contains(Style::UNCERTAIN))
        {
            doubts.push("OCR was unsure of some of these words".to_owned());
        }
        let outcome = if winner.read.is_nil { Outcome::NilDeclared } else { Outcome::Extracted };
        let evidence = cite(document, &winner.read.text);
        self.fields.push((
            path,
            FieldResult { outcome, reason: None, value: winner.read.value.clone(), doubts, evidence },
        ));
    }
}
