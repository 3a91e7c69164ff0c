//! Works out what lists and searches need of a record, and stores it.

use affiant_core::ErrorCode;
use affiant_declarations::KnownFrom;
use serde::Deserialize;
use serde_json::Value;

use super::{Cell, Kind, Loaded, Relation, Status, Summary, word};
use crate::db::{Arg, Db, insert, sql};
use crate::review::{Action, Item, Standing, Verdict, elements};
use crate::{FormFacts, Result, people};

/// Warnings that an answer may be in no row, which a search must own up to.
const WORDS_LEFT_OUT: [&str; 7] =
    ["incomplete", "unread", "unplaced", "unread_page", "unmapped_text", "unread_content", "hidden_sheet"];

/// The period that a declaration's particulars give, as `2025` or `2024/25`.
pub(crate) fn stated_period(about: &Value) -> Option<String> {
    let [start, end] =
        ["period_start", "period_end"].map(|field| about[field].as_str().and_then(|it| it.get(..4)));
    match (start, end) {
        (Some(start), Some(end)) if start != end => Some(format!("{start}/{}", &end[2..])),
        _ => end.or(start).map(str::to_owned),
    }
}

fn cells(record: &Loaded) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    for row in record.items.iter().filter(|it| it.is_row()) {
        let at = cells.iter().position(|it| it.section == row.name).unwrap_or_else(|| {
            cells.push(Cell { section: row.name.clone(), ..Cell::default() });
            cells.len() - 1
        });
        let cell = &mut cells[at];
        cell.corrected |= row.is_amended() || row.hidden;
        let note = |list: &mut Vec<String>, reason: &str| {
            if !list.iter().any(|it| it == reason) {
                list.push(reason.to_owned());
            }
        };
        match (row.text("outcome"), row.text("reason").unwrap_or("")) {
            _ if row.hidden => {}
            // A nil that a reviewer disputes must not pass for one.
            (Some("NIL_DECLARED"), _) => cell.nil |= row.verdict() != Some(Verdict::Flagged),
            (Some("EXTRACTED"), _) => cell.named += 1,
            (Some("AMBIGUOUS"), reason) => note(&mut cell.unclear, reason),
            (_, reason) => note(&mut cell.unanswered, reason),
        }
        if row.verdict() == Some(Verdict::Flagged) {
            note(&mut cell.unclear, "misread");
        }
    }
    cells
}

/// What speaks for looking at a record early: a weight, and the words for it.
fn doubts(record: &Loaded) -> Vec<(usize, String)> {
    let open: Vec<&Item> = record.shown().filter(|it| it.review.is_none()).collect();
    let count = |is_so: &dyn Fn(&Item) -> bool| open.iter().filter(|it| is_so(it)).count();
    let is_doubted = |it: &Item| !elements(&it.value["doubts"]).is_empty();
    let reopened = record.reviews.iter().filter(|it| it.standing == Standing::Reopened).count();
    let warnings = if open.is_empty() { 0 } else { elements(&record.body["warnings"]).len() };
    let counts = [
        (1000, reopened, "review reopened", "reviews reopened"),
        (40, count(&|it| !it.conflict.is_empty()), "conflict", "conflicts"),
        (
            40,
            count(&|it| matches!(it.text("reason"), Some("unparsed" | "unreadable"))),
            "answer not read",
            "answers not read",
        ),
        (30, count(&|it| it.value.get("declarant").is_some_and(Value::is_null)), "name not found", ""),
        (30, record.is_misfiled().into(), "name that does not fit the id given", ""),
        (1, count(&is_doubted), "doubt", "doubts"),
        (10, warnings, "warning", "warnings"),
        (5, count(&|it| it.text("reason") == Some("unnamed")), "unnamed interest", "unnamed interests"),
    ];
    // A long form with many small doubts does not outrank a short one that could not be read.
    let doubt = |(weight, count, one, many): (usize, usize, &str, &str)| {
        (weight * count.min(3), format!("{count} {}", if count == 1 { one } else { many }))
    };
    let mut all: Vec<(usize, String)> = counts.into_iter().filter(|it| it.1 > 0).map(doubt).collect();
    // The chance in a hundred that something is wrong. A pack's fields, and rows that a release stored, have no confidence.
    let confidence =
        |it: &&Item| it.value["confidence"].as_f64().unwrap_or(if is_doubted(it) { 0.85 } else { 1.0 });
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
    /// A declaration's particulars, with corrections.
    pub(crate) fn about(&self) -> &Value {
        self.items.first().filter(|_| self.kind == Kind::Declaration).map_or(&Value::Null, |it| &it.value)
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
            _ => self.about()["reference"].as_str().and_then(people::id_key),
        }
    }

    pub(crate) fn name_key(&self) -> String {
        match self.kind {
            Kind::Declaration => people::name_key(self.about()["declarant"].as_str().unwrap_or("")),
            _ => people::name_key(&self.entry.title),
        }
    }

    /// Brings `entry` up to date, apart from who supersedes it.
    pub(crate) fn derive(&mut self) {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let source = text(&self.body["source"]).unwrap_or_default();
        let dated = text(&self.about()["declared_on"]);
        let (title, period) = match self.kind {
            Kind::Declaration => {
                let year = || Some(dated.as_ref()?.get(..4)?.to_owned());
                let period = self.how.period.clone().or_else(|| stated_period(self.about())).or_else(year);
                (text(&self.about()["declarant"]), period.or(Some("undated".into())))
            }
            Kind::Pack => (self.items.first().and_then(|it| text(&it.value["value"])), None),
            Kind::Filing => (text(&self.body["company"]), Some(self.body["fiscal_year"].to_string())),
            Kind::Failure => (None, None),
        };
        let doubts = doubts(self);
        let link = self.standing(Action::Link).next();
        self.entry = super::Entry {
            title: title.unwrap_or_else(|| source.rsplit(['/', '\\']).next().unwrap_or("").to_owned()),
            person: link.map_or(self.matched.person, |it| it.other),
            roster_id: link.map_or(self.matched.roster_id.clone(), |it| {
                it.roster_id.as_deref().and_then(people::id_key)
            }),
            status: status(self),
            doubt: doubts.iter().map(|it| it.0 as i64).sum(),
            summary: Summary {
                part: text(&self.body["part"]),
                form: FormFacts::deserialize(&self.body["form"]).ok(),
                cells: cells(self),
                words_left_out: self.has_words_left_out(),
                attachments: self.documents.iter().filter(|it| it.role == Relation::Attachment).count(),
                doubts: doubts.into_iter().map(|it| it.1).collect(),
                items: self.shown().count(),
                reviewed: self.shown().filter(|it| it.review.is_some()).count(),
                error: self.body.get("error").cloned(),
            },
            source,
            period,
            dated,
            ..self.entry.clone()
        };
    }

    /// Whether it may be a return whose form other returns could show, unless that form is remembered already.
    fn may_be_alone(&self) -> bool {
        let Summary { form, part, error, .. } = &self.entry.summary;
        let is_refused = |error: &Value| {
            [ErrorCode::NotADeclaration, ErrorCode::IncompletePack].iter().any(|it| error["code"] == word(it))
        };
        let is_learnable = |form: &FormFacts| match form.known_from {
            KnownFrom::File => !form.is_known(part.as_deref()),
            known_from => known_from != KnownFrom::Profile,
        };
        self.how.learns()
            && (form.as_ref().is_some_and(is_learnable) || error.as_ref().is_some_and(is_refused))
    }

    /// Stores the derived columns and indexes of a record that has none yet.
    pub(crate) async fn index(&self, db: &mut Db) -> Result<()> {
        let it = &self.entry;
        let gaps = it.summary.cells.iter().filter(|cell| !cell.unanswered.is_empty()).count();
        let form = it.summary.form.as_ref().filter(|form| form.is_known(it.summary.part.as_deref()));
        let form = form.map(|form| form.id.as_str());
        sql!(
            "UPDATE records SET reading = ?, title = ?, name_key = ?, source = ?, person = ?, reference = ?, roster_id = ?, \
             period = ?, dated = ?, superseded_by = ?, status = ?, doubt = ?, gaps = ?, summary = ?, form = ?, \
             alone = CASE WHEN EXISTS (SELECT 1 FROM forms WHERE forms.id = ?) THEN 0 ELSE ? END WHERE id = ?",
            self.reading, &it.title, self.name_key(), &it.source, it.person, &self.reference(), &it.roster_id,
            &it.period, &it.dated, it.superseded_by, word(it.status), it.doubt, gaps, serde_json::to_string(&it.summary)?,
            form, form, self.may_be_alone(), it.id,
        )
        .run(db)
        .await?;
        let name = |(at, row): (usize, &Item)| {
            Some(vec![it.id.into(), at.into(), row.text("match_key")?.into(), (&it.period).into()])
        };
        insert(db, "names", self.rows().enumerate().filter_map(name).collect()).await?;
        if it.superseded_by.is_some() || self.kind != Kind::Declaration {
            return Ok(());
        }
        let hole = |kind: &str, section: &str, reason: &str| -> Vec<Arg> {
            vec![it.id.into(), kind.into(), section.into(), reason.into(), (&it.period).into()]
        };
        let mut holes = Vec::new();
        for cell in &it.summary.cells {
            holes.extend(cell.unanswered.iter().map(|reason| hole("unanswered", &cell.section, reason)));
            holes.extend(cell.unclear.iter().map(|reason| hole("unclear", &cell.section, reason)));
        }
        holes.extend(it.summary.holes().map(|reason| hole("unclear", "", reason)));
        insert(db, "holes", holes).await
    }

    fn has_words_left_out(&self) -> bool {
        elements(&self.body["warnings"])
            .iter()
            .any(|it| WORDS_LEFT_OUT.iter().any(|code| it["code"] == *code))
    }

    async fn save_alone(&mut self, db: &mut Db) -> Result<()> {
        self.derive();
        let successor = self.standing(Action::Supersede).next().map_or(self.matched.successor, |it| it.other);
        self.entry.superseded_by = match successor {
            Some(by) if people::why_no_successor(db, self, by).await?.is_none() => Some(by),
            _ => None,
        };
        sql!("DELETE FROM names WHERE record = ?", self.entry.id).run(db).await?;
        sql!("DELETE FROM holes WHERE record = ?", self.entry.id).run(db).await?;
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
