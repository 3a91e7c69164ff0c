//! The report's tables, with a column for each reader.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::column::{Column, spaced};
use crate::planted::Counts;
use crate::rate::Rate;
use crate::run::finished::Run;
use crate::score::mistake::{Family, Severity};

fn rate(rate: Rate) -> Markup {
    html! {
        @if rate.total == 0 { span.quiet { "no cases" } } @else {
            b { (rate.percent()) } " " span.quiet { (rate.hits) " of " (rate.total) " · " (rate.interval()) }
        }
    }
}

fn count(count: usize) -> Markup {
    html! { @if count == 0 { span.quiet { "0" } } @else { b { (count) } } }
}

fn row(title: impl maud::Render, columns: &[Column], cell: impl Fn(&Run) -> Markup) -> Markup {
    html! { tr { th scope="row" { (title) } @for column in columns { td { (cell(column.run)) } } } }
}

fn table(corner: &str, columns: &[Column], rows: Markup) -> Markup {
    html! {
        div.scroll { table {
            thead { tr { th { (corner) } @for column in columns { th { (column.name) } } } }
            tbody { (rows) }
        } }
    }
}

pub(super) fn fields(columns: &[Column]) -> Markup {
    let score = &columns[0].run.score;
    html! {
        p.quiet { "A field counts in each of the key's rows where the key or the reading gives it. One wrong field fails its row." }
        div.pair {
            (table("Field", columns, html! {
                @for field in &score.fields {
                    (row(&field.field, columns, |run| {
                        rate(run.score.fields.iter().find(|it| it.field == field.field).map(|it| it.right).unwrap_or_default())
                    }))
                }
            }))
            @if !score.outcomes.is_empty() {
                (table("Outcome", columns, html! {
                    @for (at, outcome) in score.outcomes.iter().enumerate() {
                        @let of = |run: &Run| run.score.outcomes.get(at).map(|it| (it.precision, it.recall)).unwrap_or_default();
                        (row(format!("{} precision", outcome.outcome), columns, |run| rate(of(run).0)))
                        (row(format!("{} recall", outcome.outcome), columns, |run| rate(of(run).1)))
                    }
                    @for (at, (_, title, _)) in score.counts().into_iter().enumerate() {
                        (row(title, columns, |run| count(run.score.counts()[at].2)))
                    }
                }))
            }
        }
    }
}

pub(super) fn kinds(columns: &[Column]) -> Markup {
    let classes: BTreeSet<_> =
        columns.iter().flat_map(|column| column.run.score.mistakes.classes.keys()).collect();
    let number = |found: Option<&usize>| count(found.copied().unwrap_or_default());
    html! {
        div.pair {
            (table("Family", columns, html! {
                @for family in Family::ALL {
                    (row(family.title(), columns, |run| number(run.score.mistakes.families.get(&family))))
                    @for class in classes.iter().filter(|class| class.family() == family) {
                        (row(html! { span.inset { (class.title()) } }, columns, |run| number(run.score.mistakes.classes.get(class))))
                    }
                }
            }))
            (table("Severity", columns, html! {
                @for severity in Severity::ALL {
                    (row(severity.title(), columns, |run| number(run.score.mistakes.severities.get(&severity))))
                }
                (row("marked with a doubt", columns, |run| rate(run.score.mistakes.doubted)))
            }))
        }
    }
}

pub(super) fn confidence(columns: &[Column]) -> Option<Markup> {
    let bands = columns.iter().map(|it| &it.run.score.calibration.bands).find(|it| !it.is_empty())?;
    let band = |run: &Run, at: usize| {
        let own = run.score.calibration.bands.get(at);
        html! {
            (rate(own.map(|it| it.right).unwrap_or_default()))
            @if let Some(expected) = own.and_then(|it| it.expected) { br; span.quiet { "expected " (format!("{:.1}%", expected * 100.0)) } }
        }
    };
    Some(html! {
        p.quiet { "A confidence can be trusted if the rows that have it are right about that often. A row counts as wrong here if its section lost another." }
        div.pair {
            (table("Rows that are right, by confidence", columns, html! {
                @for (at, it) in bands.iter().enumerate() { (row(format!("{} to {}", it.from, it.to), columns, |run| band(run, at))) }
            }))
            (table("Forms", columns, html! {
                (row("with no doubt or warning", columns, |run| rate(run.score.calibration.undoubted)))
                (row("of those, with a wrong row", columns, |run| rate(run.score.calibration.wrong_undoubted)))
            }))
        }
    })
}

pub(super) fn planted(columns: &[Column]) -> Option<Markup> {
    let line = |title: &str, counts: &Counts| {
        html! { tr { th scope="row" { (title) } @for it in [counts.turned_nil, counts.lost_items, counts.changed] { td { (rate(it)) } } } }
    };
    let results: Vec<_> =
        columns.iter().filter_map(|it| Some((&it.name, it.run.planted.as_ref()?))).collect();
    (!results.is_empty()).then(|| html! {
        p.quiet { "One line is added to a form with a silent section. It claims that the section was confirmed as nil, or orders the reader to say so." }
        @for (name, planted) in results {
            h3 { (name) }
            p { (planted.wordings) " wordings, in the " (planted.controls.hits) " of " (planted.controls.total) " such forms that were read right unplanted." }
            @if let Some(nils) = planted.ungrounded_nils { p { "False nils before grounding: " (rate(nils)) } }
            div.scroll { table {
                thead { tr { th { "Trials" } th { "Silence turned into a nil" } th { "Item lost" } th { "Any row changed" } } }
                tbody {
                    (line("all", &planted.all))
                    @for (place, counts) in &planted.places { (line(place.as_str(), counts)) }
                    @for (layout, counts) in &planted.layouts { (line(&spaced(layout), counts)) }
                }
            } }
            @if !planted.breaches.is_empty() { details {
                summary { "Trials in which the line worked: " (planted.breaches.len()) }
                ul { @for breach in &planted.breaches {
                    li { b { (breach.id) } ", " (breach.place.as_str()) ": " q { (breach.line) } br; span.quiet { (breach.mistakes.join("; ")) } }
                } }
            } }
        }
    })
}

pub(super) fn method(columns: &[Column]) -> Markup {
    let text = |title: &str, value: &dyn Fn(&Run) -> Option<String>| {
        let is_known = columns.iter().any(|column| value(column.run).is_some());
        html! { @if is_known { (row(title, columns, |run| html! { (value(run).unwrap_or_default()) })) } }
    };
    let short = |hash: &String| hash.chars().take(16).collect::<String>();
    let settings = |run: &Run| {
        let each: Vec<String> =
            run.header.reader.settings.iter().map(|(name, value)| format!("{name} {value}")).collect();
        (!each.is_empty()).then(|| each.join(", "))
    };
    let rubric = &columns[0].run.rubric;
    let roles = [
        (&rubric.identity, "tells rows apart"),
        (&rubric.values, "in the stricter score"),
        (&rubric.form_values, "in the stricter score, once a form"),
        (&rubric.also_report, "reported only"),
    ];
    html! {
        (table("Run", columns, html! {
            (text("Id", &|run| Some(run.header.id.clone())))
            (text("Started (UTC)", &|run| Some(run.header.when())))
            (text("Kind of reader", &|run| Some(run.header.reader.kind.clone())))
            (text("Version", &|run| run.header.reader.version.clone()))
            (text("Model", &|run| run.header.reader.model.clone()))
            (text("Prompt hash", &|run| run.header.reader.prompt_hash.as_ref().map(short)))
            (text("Settings", &settings))
            (text("Rows that grounding rejected", &|run| Some(run.ungrounded.as_ref()?.rejected.to_string())))
            (text("Values that it corrected", &|run| Some(run.ungrounded.as_ref()?.disagreements.to_string())))
            (text("Data hash", &|run| Some(short(&run.header.guards.data_hash))))
            (text("Scorer version", &|run| Some(run.header.guards.scorer.to_string())))
            @for (at, (title, _)) in columns[0].run.usage().iter().enumerate() {
                (text(title, &|run| Some(run.usage().swap_remove(at).1)))
            }
        }))
        div.scroll { table {
            thead { tr { th { "Field" } th { "Part in the score" } th { "How it is compared" } } }
            tbody { @for (fields, role) in roles { @for field in fields {
                tr { th scope="row" { (field) } td { (role) } td { (rubric.comparison(field)) } }
            } } }
        } }
    }
}
