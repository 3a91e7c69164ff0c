//! One page for a board: how a round has gone, in counts and charts. It names no one.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::pages::page;
use crate::clock::today;
use crate::db::{Db, sql};
use crate::fault::Result;
use crate::gaps::absentees;
use crate::questions::{Question, questions};
use crate::roster::member;
use crate::rounds::{Round, Rounds};
use crate::words::counted;

/// So many bars fit on the page.
const MOST_QUESTIONS: usize = 14;
const MOST_UNITS: usize = 10;

pub(super) struct Figures {
    period: String,
    round: Option<Round>,
    pub(super) returns: i64,
    reviewed: i64,
    with_interests: i64,
    with_gaps: i64,
    /// How many files could not be read.
    failures: i64,
    /// For each unit of the roster, how many have sent a form and how many have not.
    units: Vec<(String, [i64; 2])>,
    questions: Vec<Question>,
}

pub(super) async fn figures(db: &mut Db, period: &str) -> Result<Figures> {
    let counts = "SELECT COUNT(*), COUNT(CASE WHEN status = 'reviewed' THEN 1 END), COUNT(CASE WHEN gaps > 0 THEN 1 END) \
        FROM records WHERE kind = 'declaration' AND superseded_by IS NULL AND period = ?";
    let (returns, reviewed, with_gaps) = sql!(counts, period).first(db).await?.unwrap_or_default();
    let (round, roster) =
        (Rounds::stored(db).await?.named(period).cloned(), member::stored(db).await?.unwrap_or_default());
    let mut units: BTreeMap<String, [i64; 2]> = BTreeMap::new();
    let unit = |it: &member::Member| it.unit.clone().unwrap_or("No unit".into());
    roster
        .0
        .iter()
        .filter(|it| it.is_expected(round.as_ref()))
        .for_each(|it| units.entry(unit(it)).or_default()[0] += 1);
    for absent in absentees(db, &roster, Some(period)).await? {
        units.entry(unit(&absent.member)).and_modify(|it| *it = [it[0] - 1, it[1] + 1]);
    }
    let mut units: Vec<_> = units.into_iter().collect();
    units.sort_by_key(|it| -it.1[0] - it.1[1]);
    if units.len() > MOST_UNITS {
        let rest = units.split_off(MOST_UNITS - 1);
        units.push((
            format!("{} other units", rest.len()),
            [0, 1].map(|at| rest.iter().map(|it| it.1[at]).sum()),
        ));
    }
    let current = || sql!("superseded = 0 AND period = ?", period);
    let with_interests =
        sql!("SELECT COUNT(DISTINCT record) FROM answers WHERE state = 'interests' AND").join(current());
    Ok(Figures {
        period: period.to_owned(),
        round,
        returns,
        reviewed,
        with_interests: with_interests.number(db).await?,
        with_gaps,
        failures: sql!("SELECT COUNT(*) FROM records WHERE kind = 'failure'").number(db).await?,
        units,
        questions: questions(db, current()).await?,
    })
}

/// Stacked bars. Each has its counts beside it, so that no colour is needed to read it.
fn chart<'a>(parts: &[(&str, usize)], bars: impl Iterator<Item = (&'a str, Vec<i64>)>) -> Markup {
    html! {
        p.quiet { @for (name, tone) in parts {
            svg.key viewBox="0 0 1 1" aria-hidden="true" { rect class={ "tone" (tone) } width="1" height="1" {} } (name) " \u{2003}"
        } }
        table.chart { @for (name, counts) in bars {
            tr {
                th scope="row" title=(name) { (name) }
                td { svg viewBox={ "0 0 " (counts.iter().sum::<i64>().max(1)) " 1" } preserveAspectRatio="none" aria-hidden="true" {
                    @for (at, count) in counts.iter().enumerate() {
                        rect class={ "tone" (parts[at].1) } x=(counts[..at].iter().sum::<i64>()) width=(count) height="1" {}
                    }
                } }
                td { (counts.iter().map(i64::to_string).collect::<Vec<_>>().join(" / ")) }
            }
        } }
    }
}

impl Figures {
    pub(super) fn page(&self, title: &str) -> String {
        let [sent, absent] = [0, 1].map(|at| self.units.iter().map(|it| it.1[at]).sum::<i64>());
        let number = |count: i64| counted(count, "", "").trim().to_owned();
        let rate = (sent + absent > 0).then(|| {
            (
                format!("{}%", sent * 100 / (sent + absent)),
                format!("of {} people have sent a return", number(sent + absent)),
            )
        });
        let counts = [
            (self.returns, "returns received"),
            (self.reviewed, "checked against the form"),
            (self.with_interests, "name an interest"),
            (self.with_gaps, "leave a question unanswered"),
        ];
        let mut questions: Vec<&Question> = self.questions.iter().collect();
        questions.sort_by_key(|it| -it.answers());
        let answers = questions
            .iter()
            .take(MOST_QUESTIONS)
            .map(|it| (&*it.heading, vec![it.interests, it.nil, it.unanswered, it.unclear]));
        page(
            &format!("{title}: report for {}", self.period),
            html! {
                h1 { (title) ": report for " (self.period) }
                p.quiet { @if let Some(it) = &self.round { "The round runs from " (it.opens) " to " (it.closes) ". " } "The figures are of " (today()) "." }
                ul.counts { @for (count, what) in rate.into_iter().chain(counts.map(|it| (number(it.0), it.1.to_owned()))) { li { strong { (count) } (what) } } }
                h2 { "Returns by unit" }
                @if self.units.is_empty() { p { "The register has no roster, so it can't say who has sent no return." } }
                @else { (chart(&[("Sent", 0), ("Not sent", 2)], self.units.iter().map(|it| (&*it.0, it.1.to_vec())))) }
                h2 { "Answers by question" }
                (chart(&[("Names an interest", 0), ("Nothing to declare", 1), ("Not answered", 2), ("Unclear", 3)], answers))
                p.quiet {
                    @if questions.len() > MOST_QUESTIONS { (counted(questions.len() - MOST_QUESTIONS, "more question is", "more questions are")) " not shown. " }
                    @if self.failures > 0 { (counted(self.failures, "file", "files")) " could not be read, and may hold returns. " }
                    "An unanswered question is not counted as “nothing to declare”. To declare an interest is not to have a conflict, and this report judges no one."
                }
            },
        )
    }
}
