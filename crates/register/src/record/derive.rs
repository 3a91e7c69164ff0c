//! Works out what lists and searches need of a record, and stores it.

use affiant_core::date::Date;
use affiant_core::{Error, ErrorCode, Outcome};
use affiant_declarations::KnownFrom;

use super::document::Relation;
use super::entry::{Cell, Entry, Status, Summary};
use super::indexes::INDEXES;
use super::loaded::Loaded;
use super::reading::Reading;
use crate::db::{Db, sql};
use crate::fault::Result;
use crate::form::FormFacts;
use crate::item::mark::Verdict;
use crate::item::review::{Action, Standing};
use crate::item::{Item, RowItem, fingerprint};
use crate::kind::Kind;
use crate::people;
use crate::roster::matching::LinkedBy;
use crate::words::word;

/// Warnings that an answer may be in no row, which a search must own up to.
const WORDS_LEFT_OUT: [&str; 7] =
    ["incomplete", "unread", "unplaced", "unread_page", "unmapped_text", "unread_content", "hidden_sheet"];

fn year(day: Date) -> String {
    format!("{:04}", day.year())
}

fn cells(record: &Loaded) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    for row in record.items.iter().filter_map(Item::row) {
        let at = cells.iter().position(|it| it.section == row.section).unwrap_or_else(|| {
            cells.push(Cell {
                section: row.section.clone(),
                heading: row.heading.clone(),
                ..Cell::default()
            });
            cells.len() - 1
        });
        let cell = &mut cells[at];
        cell.corrected |= row.item.is_amended() || row.item.hidden;
        let note = |list: &mut Vec<String>, reason: &str| {
            if !list.iter().any(|it| it == reason) {
                list.push(reason.to_owned());
            }
        };
        match (row.outcome, row.reason.as_deref().unwrap_or("")) {
            _ if row.item.hidden => {}
            // A nil that a reviewer disputes must not pass for one.
            (Outcome::NilDeclared, _) => cell.nil |= row.item.verdict() != Some(Verdict::Flagged),
            (Outcome::Extracted, _) => cell.named += 1,
            (Outcome::Ambiguous, reason) => note(&mut cell.unclear, reason),
            (_, reason) => note(&mut cell.unanswered, reason),
        }
        if row.item.verdict() == Some(Verdict::Flagged) {
            note(&mut cell.unclear, "misread");
        }
    }
    cells.retain(|cell| record.rows().any(|it| it.section == cell.section));
    cells
}

/// What speaks for looking at a record early: a weight, and the words for it.
fn doubts(record: &Loaded) -> Vec<(usize, String)> {
    let open: Vec<&Item> = record.shown().filter(|it| it.review.is_none()).collect();
    let count = |is_so: &dyn Fn(&Item) -> bool| open.iter().filter(|it| is_so(it)).count();
    let is_doubted = |it: &Item| !it.value.doubts().is_empty();
    let reopened = record.reviews.iter().filter(|it| it.standing == Standing::Reopened).count();
    let warnings = if open.is_empty() { 0 } else { record.read.warnings().len() };
    let counts = [
        (1000, reopened, "review reopened", "reviews reopened"),
        (40, count(&|it| !it.conflict.is_empty()), "conflict", "conflicts"),
        (40, count(&|it| it.value.is_unread()), "answer not read", "answers not read"),
        (
            30,
            count(&|it| it.value.particulars().is_some_and(|it| it.declarant.is_none())),
            "name not found",
            "",
        ),
        (30, record.is_misfiled().into(), "name that does not fit the id given", ""),
        (1, count(&is_doubted), "doubt", "doubts"),
        (10, warnings, "warning", "warnings"),
        (5, count(&|it| it.value.reason() == Some("unnamed")), "unnamed interest", "unnamed interests"),
    ];
    // A long form with many small doubts does not outrank a short one that could not be read.
    let doubt = |(weight, count, one, many): (usize, usize, &str, &str)| {
        (weight * count.min(3), format!("{count} {}", if count == 1 { one } else { many }))
    };
    let mut all: Vec<(usize, String)> = counts.into_iter().filter(|it| it.1 > 0).map(doubt).collect();
    // The chance in a hundred that something is wrong. A pack's fields, and rows that a release stored, have no confidence.
    let confidence = |it: &&Item| {
        it.value.row().and_then(|it| it.confidence).unwrap_or(if is_doubted(it) { 0.85 } else { 1.0 })
    };
    if let Some(first) = all.first_mut() {
        first.0 += (100.0 * (1.0 - open.iter().map(confidence).product::<f64>())).round() as usize;
    }
    all
}

fn status(record: &Loaded) -> Status {
    match () {
        () if record.items.is_empty() => Status::Stored,
        () if record.reviews.iter().any(|it| it.standing == Standing::Reopened) => Status::Reopened,
        () if record.shown().any(|it| it.review.is_none()) => Status::Open,
        () if record.shown().any(|it| it.verdict() == Some(Verdict::Flagged)) => Status::Flagged,
        () => Status::Reviewed,
    }
}

impl Loaded {
    /// The period that a declaration's particulars give, as `2025` or `2024/25`.
    pub(crate) fn stated_period(&self) -> Option<String> {
        let about = &self.particulars()?.about;
        match (about.period_start.map(year), about.period_end.map(year)) {
            (Some(start), Some(end)) if start != end => Some(format!("{start}/{}", &end[2..])),
            (start, end) => end.or(start),
        }
    }

    /// Whether it came as one person's, has another's name, and no reviewer has yet said whose it is.
    fn is_misfiled(&self) -> bool {
        let given = self.how.roster_id();
        self.kind == Kind::Declaration
            && given.is_some_and(|it| self.matched.roster_id != Some(it))
            && self.standing(Action::Link).next().is_none()
    }

    /// The key that another arrival is matched to it by.
    pub(crate) fn reference(&self) -> Option<String> {
        match self.kind {
            Kind::Pack => self.documents.iter().find_map(|it| it.identity.as_ref()?.key()).map(str::to_owned),
            _ => self.particulars()?.about.reference.as_deref().and_then(people::id_key),
        }
    }

    /// The period that a declaration has in no round, and the day that decides its round unless its period is settled.
    fn placing(&self) -> (String, Option<String>) {
        let given =
            self.standing(Action::Period).next().map_or(self.how.period.clone(), |it| it.period.clone());
        let (stated, signed) = (self.stated_period(), self.particulars().and_then(|it| it.declared_on));
        let day =
            signed.or(self.particulars().and_then(|it| it.about.period_start)).filter(|_| given.is_none());
        (given.or(stated).or(signed.map(year)).unwrap_or("undated".into()), day.map(|it| it.to_string()))
    }

    /// A hash of what its rows say, whatever their order and wording.
    fn says(&self) -> String {
        let said = |it: RowItem| {
            let amount =
                (it.amount_cents, it.amount_low_cents, it.amount_high_cents, it.currency, &it.percent);
            serde_json::json!([
                it.section,
                it.outcome,
                it.match_key,
                it.holder,
                it.interest_type,
                amount,
                it.change
            ])
            .to_string()
        };
        let mut all: Vec<String> = self.rows().map(said).collect();
        all.sort_unstable();
        fingerprint(&all.into())
    }

    pub(crate) fn name_key(&self) -> String {
        match self.kind {
            Kind::Declaration => people::name_key(self.declarant().unwrap_or("")),
            _ => affiant_core::name::plain_words(&self.entry.title).join(" "),
        }
    }

    /// Brings `entry` up to date, apart from who supersedes it.
    pub(crate) fn derive(&mut self) {
        let source = self.read.source().to_owned();
        let signed = self.particulars().and_then(|it| it.declared_on);
        let (title, period) = match &self.read {
            Reading::Declaration(_) => {
                let (own, day) = self.placing();
                (
                    self.declarant().map(str::to_owned),
                    Some(self.rounds.period(&own, day.as_deref()).to_owned()),
                )
            }
            Reading::Pack(_) => {
                let first = self.items.first().and_then(|it| it.value.field()?.value.as_str());
                (first.map(str::to_owned), None)
            }
            Reading::Filing(it) => (Some(it.about.company.clone()), Some(it.about.fiscal_year.to_string())),
            Reading::Failure(_) => (None, None),
        };
        let doubts = doubts(self);
        let link = self.standing(Action::Link).next();
        self.entry = Entry {
            title: title.unwrap_or_else(|| source.rsplit(['/', '\\']).next().unwrap_or("").to_owned()),
            person: link.map_or(self.matched.person, |it| it.other),
            roster_id: link.map_or(self.matched.roster_id.clone(), |it| {
                it.roster_id.as_deref().and_then(people::id_key)
            }),
            linked_by: link.map_or(self.matched.by, |_| Some(LinkedBy::Reviewer)),
            status: status(self),
            doubt: doubts.iter().map(|it| it.0 as i64).sum(),
            summary: Summary {
                part: self.read.part().map(str::to_owned),
                form: self.read.declaration().and_then(|it| it.form.as_ref()).map(FormFacts::from),
                cells: cells(self),
                words_left_out: self.has_words_left_out(),
                attachments: self.documents.iter().filter(|it| it.role == Relation::Attachment).count(),
                unopened: self
                    .documents
                    .iter()
                    .filter(|it| it.role == Relation::Attachment && it.text.is_none())
                    .count(),
                doubts: doubts.into_iter().map(|it| it.1).collect(),
                items: self.shown().count(),
                reviewed: self.shown().filter(|it| it.review.is_some()).count(),
                error: self.read.error().cloned(),
            },
            source,
            period,
            dated: signed.map(|it| it.to_string()),
            ..self.entry.clone()
        };
    }

    /// Whether it may be a return whose form other returns could show, unless that form is remembered already.
    fn may_be_alone(&self) -> bool {
        let Summary { form, part, error, .. } = &self.entry.summary;
        let is_refused =
            |it: &Error| matches!(it.code(), ErrorCode::NotADeclaration | ErrorCode::IncompletePack);
        let is_learnable = |form: &FormFacts| match form.known_from {
            KnownFrom::File => !form.is_known(part.as_deref()),
            known_from => known_from != KnownFrom::Profile,
        };
        self.how.learns()
            && !self.is_typed()
            && (form.as_ref().is_some_and(is_learnable) || error.as_ref().is_some_and(is_refused))
    }

    /// Stores the derived columns and indexes of a record that has none yet.
    pub(crate) async fn index(&self, db: &mut Db) -> Result<()> {
        let it = &self.entry;
        let gaps = it.summary.cells.iter().filter(|cell| !cell.unanswered.is_empty()).count();
        let unclear = it.summary.cells.iter().filter(|cell| !cell.unclear.is_empty()).count();
        let (own_period, placed_on) = (self.kind == Kind::Declaration).then(|| self.placing()).unzip();
        let form = it.summary.form.as_ref().filter(|form| form.is_known(it.summary.part.as_deref()));
        let form = form.map(|form| form.id.as_str());
        sql!(
            "UPDATE records SET reading = ?, title = ?, name_key = ?, source = ?, person = ?, reference = ?, roster_id = ?, \
             period = ?, dated = ?, superseded_by = ?, status = ?, doubt = ?, gaps = ?, summary = ?, form = ?, \
             linked_by = ?, email = ?, own_period = ?, placed_on = ?, unclear = ?, says = ?, \
             alone = CASE WHEN EXISTS (SELECT 1 FROM forms WHERE forms.id = ?) THEN 0 ELSE ? END WHERE id = ?",
            self.reading, &it.title, self.name_key(), &it.source, it.person, &self.reference(), &it.roster_id,
            &it.period, &it.dated, it.superseded_by, word(it.status), it.doubt, gaps, serde_json::to_string(&it.summary)?,
            form, &it.linked_by.map(word), &self.email(), &own_period, &placed_on.flatten(), unclear, self.says(),
            form, self.may_be_alone(), it.id,
        )
        .run(db)
        .await?;
        if self.kind == Kind::Declaration { self.write_indexes(db).await } else { Ok(()) }
    }

    fn has_words_left_out(&self) -> bool {
        self.read.warnings().iter().any(|it| WORDS_LEFT_OUT.contains(&it.code()))
            || self.is_typed() && self.rows().next().is_none()
    }

    async fn save_alone(&mut self, db: &mut Db) -> Result<()> {
        self.derive();
        let successor = self.standing(Action::Supersede).next().map_or(self.matched.successor, |it| it.other);
        let Entry { id, person, .. } = self.entry;
        self.entry.superseded_by = match successor {
            Some(by) if people::why_no_successor(db, id, person, by).await?.is_none() => Some(by),
            _ => None,
        };
        for table in INDEXES {
            sql!(&format!("DELETE FROM {table} WHERE record = ?"), id).run(db).await?;
        }
        self.index(db).await
    }

    /// Stores all that is derived from the record, and from its being one person's.
    pub(crate) async fn save(&mut self, db: &mut Db) -> Result<()> {
        let before = self.entry.person;
        self.save_alone(db).await?;
        if before != self.entry.person {
            let theirs = sql!("person IN (?, ?) AND r.id <> ?", before, self.entry.person, self.entry.id);
            for mut other in Self::all(db, theirs).await? {
                other.save_alone(db).await?;
            }
        }
        Ok(())
    }
}
