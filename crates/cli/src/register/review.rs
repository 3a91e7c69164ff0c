//! `affiant show`, `review` and `questions`: a reviewer's work at a terminal.

use std::io;

use affiant_register::words::{self, counted};
use affiant_register::{Action, Fault, Item, ItemValue, Paging, Request, Result, View, flat, word};
use clap::Args;
use serde_json::{Map, Value, json};

use super::print;
use super::store::{Format, RegisterArg, local_user};
use crate::terminal::{Ending, plain, say};

#[derive(Args)]
pub(crate) struct ShowArgs {
    /// The record's id in `affiant list`
    record: i64,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print it
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

fn action(given: &str) -> Result<Action, String> {
    serde_json::from_value(given.replace('-', "_").into()).map_err(|error| error.to_string())
}

fn pair(given: &str) -> Result<(String, String), &'static str> {
    given.split_once('=').map(|it| (it.0.to_owned(), it.1.to_owned())).ok_or("write it as FIELD=VALUE")
}

#[derive(Args)]
pub(crate) struct ReviewArgs {
    /// verify, flag, correct, add, remove, remove-section, carry, choose, release, withhold, link, distinguish,
    /// supersede, period or undo
    #[arg(value_parser = action, index = 2)]
    action: Action,
    /// The record's id in `affiant list`
    #[arg(index = 1)]
    record: i64,
    /// The item's number in `affiant show`
    #[arg(long, value_name = "N")]
    item: Option<usize>,
    /// A value, such as entity=Tarn, amount=£900, outcome=NIL_DECLARED or section=land; may be repeated
    #[arg(long, value_name = "FIELD=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// The words in the document that say it
    #[arg(long, value_name = "WORDS")]
    quote: Option<String>,
    /// Where it was learnt, if it is in no document
    #[arg(long, value_name = "WORDS")]
    source: Option<String>,
    /// A note for other reviewers
    #[arg(long, value_name = "WORDS")]
    note: Option<String>,
    /// Do the same in each return that has the same answer
    #[arg(long)]
    alike: bool,
    /// The section to remove, or the path of a pack's field to add
    #[arg(long)]
    name: Option<String>,
    /// What to publish in place of a released entity
    #[arg(long, value_name = "WORDS")]
    wording: Option<String>,
    /// Whose form it is, by their id in the roster
    #[arg(long, value_name = "ID")]
    roster_id: Option<String>,
    /// The round or period to put it in
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// The review to undo, the conflict's value to choose (from 1), the person meant, or the record that supersedes
    #[arg(long, value_name = "N")]
    other: Option<i64>,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print the record as it then stands
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

fn said(item: &Item) -> String {
    match &item.value {
        ItemValue::Row(row) => words::row(row),
        ItemValue::Field(field) => flat::text(&field.value).into_owned(),
        ItemValue::Particulars(it) => flat::joined(
            it.declarant.iter().cloned().chain(it.declared_on.map(|day| format!("signed {day}"))),
            ", ",
        ),
    }
}

fn shown(view: &View) -> String {
    let item = |(at, it): (usize, &Item)| {
        let publication =
            it.publication.as_ref().map(|it| if it.withheld { "withheld" } else { "released" }.to_owned());
        let earlier = view.earlier.iter().filter(|earlier| earlier.item == it.key);
        let earlier = earlier
            .flat_map(|it| it.rows.iter().map(|row| format!("\nin {}: {}", it.period, words::row(row))));
        let review = flat::joined(it.verdict().map(word).into_iter().chain(publication), ", ");
        [
            at.to_string(),
            it.name.clone(),
            earlier.fold(said(it), |all, it| all + &it),
            flat::quotes(it.value.evidence()),
            review,
        ]
    };
    let review = |(it, told): (&affiant_register::Review, &affiant_register::Told)| {
        let values =
            told.values.iter().map(|it| format!("\n{}: from \"{}\" to \"{}\"", it.field, it.old, it.new));
        let what = values
            .chain(it.change.source.iter().map(|it| format!("\nSource: {it}")))
            .fold(told.what.clone(), |all, it| all + &it);
        [it.id.to_string(), what, it.by.clone(), word(it.standing)]
    };
    let entry = &view.entry;
    let error = entry.summary.error.as_ref().map(ToString::to_string);
    let facts =
        [Some(entry.title.clone()), entry.period.clone(), Some(entry.status.words().to_owned()), error];
    format!(
        "{}\n{}{}",
        plain(&flat::joined(facts.into_iter().flatten(), ", ")),
        print::table(
            ["Item", "Section", "What it says", "Where", "Review"],
            view.items.iter().enumerate().filter(|it| !it.1.hidden).map(item)
        ),
        print::table(["Review", "What", "By", "Standing"], view.reviews.iter().zip(&view.log).map(review))
    )
}

pub(crate) fn show(args: &ShowArgs) -> io::Result<Ending> {
    args.store.run(false, async |register| args.format.print(&register.record(args.record).await?, shown))
}

pub(crate) fn review(args: &ReviewArgs) -> io::Result<Ending> {
    args.store.run(false, async |register| {
        let view = register.record(args.record).await?;
        let item = args.item.map(|at| view.items.get(at).map(|it| &it.key).ok_or_else(|| Fault::absent(format!("item {at}"))));
        let values: Map<String, Value> = args.set.iter().map(|(field, value)| (field.clone(), value.as_str().into())).collect();
        let other = |actions: &[Action]| args.other.filter(|_| actions.contains(&args.action));
        let request: Request = serde_json::from_value(json!({
            "action": args.action, "seen": view.version, "item": item.transpose()?, "name": args.name, "values": values,
            "quote": args.quote, "source": args.source, "note": args.note, "alike": args.alike, "wording": args.wording,
            "roster_id": args.roster_id, "period": args.period, "review": other(&[Action::Undo]), "by": other(&[Action::Supersede]),
            "choice": other(&[Action::Choose]).filter(|&it| it > 0).map(|it| it - 1), "person": other(&[Action::Link, Action::Distinguish]),
        }))?;
        let view = register.review(args.record, &request, &local_user()).await?;
        if args.alike {
            say(format_args!("The same was done in {}.", counted(view.also_reviewed.len(), "other return", "other returns")));
        }
        args.format.print(&view, shown)
    })
}

#[derive(Args)]
pub(crate) struct QuestionsArgs {
    /// A question's section, to list everyone's answers to it
    section: Option<String>,
    /// Verify the answer with this id in every return that gives it
    #[arg(long, value_name = "ID", requires = "section")]
    confirm: Option<String>,
    /// Only this period's
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print the list
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

pub(crate) fn questions(args: &QuestionsArgs) -> io::Result<Ending> {
    let period = args.period.as_deref();
    args.store.run(false, async |register| match (&args.section, &args.confirm) {
        (Some(section), Some(same)) => {
            let count = register.confirm(section, same, period, &local_user()).await?;
            args.format.print(&json!({"confirmed": count}), |_| {
                format!("Confirmed in {}.\n", counted(count, "return", "returns"))
            })
        }
        (Some(section), None) => args.format.print(
            &register.answers(section, period, Paging::first(u32::MAX)).await?.items,
            |all| {
                print::table(
                    ["Id", "What was read", "From the words", "Returns", "To review", "Among them"],
                    all.iter().map(|it| {
                        let (read, entered) = (
                            it.rows.iter().map(|it| words::row(it)),
                            it.rows.iter().filter_map(|it| it.answer.clone()),
                        );
                        let [read, entered] =
                            [read.collect::<Vec<_>>(), entered.collect()].map(|it| it.join("\n"));
                        let names = flat::joined(it.declarations.iter().take(3).map(|it| &it.title), ", ");
                        [
                            it.same.clone(),
                            read,
                            entered,
                            it.returns.to_string(),
                            it.to_review.to_string(),
                            names,
                        ]
                    }),
                )
            },
        ),
        (None, _) => args.format.print(&register.questions(period).await?, |all| {
            print::table(
                ["Section", "Heading", "Interests", "Nil", "Not answered", "Unclear", "To review"],
                all.iter().map(|it| {
                    let [a, b, c, d, e] = [it.interests, it.nil, it.unanswered, it.unclear, it.to_review]
                        .map(|it| it.to_string());
                    [it.section.clone(), it.heading.clone(), a, b, c, d, e]
                }),
            )
        }),
    })
}
