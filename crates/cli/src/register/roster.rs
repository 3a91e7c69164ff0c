//! `affiant register roster`, `links` and `rounds`.

use std::path::PathBuf;

use affiant_register::words::counted;
use affiant_register::{Fault, Link, Member, Paging, Register, Result, RosterChange, Round, flat};
use clap::{ArgGroup, Args};

use super::print;
use super::store::{self, Format, RegisterArg};
use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, say};

#[derive(Args)]
#[command(group(ArgGroup::new("what").args(["file", "undo", "set", "remove"])))]
pub(crate) struct RosterArgs {
    /// A CSV file or workbook with a name for each, and perhaps an id, a unit, an e-mail address and a leaving date
    pub(super) file: Option<PathBuf>,
    /// Only say what the file would change
    #[arg(long, requires = "file")]
    preview: bool,
    /// Put the roster back as it was before its last change
    #[arg(long)]
    undo: bool,
    /// Change the person with this id, or add them
    #[arg(long, value_name = "ID")]
    pub(super) set: Option<String>,
    /// Their name
    #[arg(long, requires = "set")]
    name: Option<String>,
    /// Their unit
    #[arg(long, requires = "set")]
    unit: Option<String>,
    /// Their e-mail address
    #[arg(long, requires = "set")]
    email: Option<String>,
    /// The day that they left; an empty one says that they have not
    #[arg(long, value_name = "DATE", requires = "set")]
    left_on: Option<String>,
    /// Take the person with this id out
    #[arg(long, value_name = "ID")]
    remove: Option<String>,
    /// How to print the roster, or what a file changes
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
    #[command(flatten)]
    limits: LimitArgs,
}

fn cells(it: &Member) -> [String; 5] {
    let [unit, email, left_on] = [&it.unit, &it.email, &it.left_on].map(|it| it.clone().unwrap_or_default());
    [it.name.clone(), if it.id.is_empty() { it.key.clone() } else { it.id.clone() }, unit, email, left_on]
}

fn differences(change: &RosterChange) -> String {
    let lists = [
        (&change.added, "new"),
        (&change.changed, "changed"),
        (&change.left, "now a leaver"),
        (&change.removed, "taken out"),
    ];
    let line = |it: &Member, what: &str| {
        let [name, id, unit, ..] = cells(it);
        [name, id, unit, what.to_owned()]
    };
    print::table(
        ["Name", "Id", "Unit", "Change"],
        lists.into_iter().flat_map(|(all, what)| all.iter().map(move |it| line(it, what))),
    )
}

async fn set(register: &Register, id: &str, args: &RosterArgs) -> Result<()> {
    let is_meant = |it: &Member| [&it.id, &it.key].iter().any(|own| own.eq_ignore_ascii_case(id));
    let known = register.roster(Some(id), Paging::first(u32::MAX)).await?.items.into_iter().find(is_meant);
    let mut member = known.clone().unwrap_or_default();
    (member.id, member.name) = (id.to_owned(), args.name.clone().unwrap_or(member.name));
    for (field, given) in [
        (&mut member.unit, &args.unit),
        (&mut member.email, &args.email),
        (&mut member.left_on, &args.left_on),
    ] {
        *field = given.clone().or(field.take());
    }
    register.set_member(known.as_ref().map(|it| &*it.key), &member).await.map(drop)
}

pub(super) async fn roster(register: &Register, args: &RosterArgs) -> Result<Ending> {
    match args {
        RosterArgs { file: Some(file), .. } => {
            let roster = store::roster(file, &args.limits)?;
            let change = if args.preview {
                register.preview_roster(&roster).await?
            } else {
                register.keep_roster(&roster).await?
            };
            args.format.print(&change, |it| if args.preview { differences(it) } else { String::new() })?;
            let [new, changed, left, removed] =
                [&change.added, &change.changed, &change.left, &change.removed].map(Vec::len);
            let (has, people) =
                (if args.preview { "would have" } else { "has" }, counted(change.people, "person", "people"));
            say(format_args!(
                "The roster {has} {people}: {new} new, {changed} changed, {left} now leavers, {removed} taken out."
            ));
        }
        RosterArgs { undo: true, .. } => register.undo_roster().await?,
        RosterArgs { set: Some(id), .. } => set(register, id, args).await?,
        RosterArgs { remove: Some(id), .. } => register.remove_member(id).await?,
        _ => {
            let all = register.roster(None, Paging::first(u32::MAX)).await?.items;
            args.format.print(&all, |all| {
                print::table(["Name", "Id", "Unit", "E-mail", "Left"], all.iter().map(cells))
            })?;
        }
    }
    Ok(Ending::AllRead)
}

#[derive(Args)]
pub(crate) struct LinksArgs {
    /// How to print them
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
}

pub(super) async fn links(register: &Register, args: &LinksArgs) -> Result<Ending> {
    let line = |it: &Link| {
        let whose = match (&it.member, it.declaration.linked_by) {
            (Some(member), Some(by)) => format!("{} ({}), linked {}", member.name, member.key, by.words()),
            (_, Some(_)) => "no one in the roster".to_owned(),
            _ if it.suggestions.is_empty() => "not settled".to_owned(),
            _ => format!(
                "not settled; perhaps {}",
                flat::joined(
                    it.suggestions.iter().map(|it| format!("{} ({})", it.member.name, it.member.key)),
                    " or "
                )
            ),
        };
        [it.declaration.id.to_string(), it.declaration.title.clone(), whose]
    };
    args.format.print(&register.links(&Paging::first(10_000).into()).await?, |it| {
        print::table(
            ["Record", "Name on the form", "Whose it is"],
            [&it.unsettled, &it.outside, &it.by_default].into_iter().flat_map(|it| &it.items).map(line),
        )
    })
}

#[derive(Args)]
pub(crate) struct RoundsArgs {
    /// The round to make, change or remove
    pub(super) name: Option<String>,
    /// Its first day
    #[arg(long, value_name = "DATE", requires_all = ["name", "closes"])]
    opens: Option<String>,
    /// Its last day
    #[arg(long, value_name = "DATE", requires = "opens")]
    closes: Option<String>,
    /// Remove it; its declarations stay
    #[arg(long, requires = "name", conflicts_with = "opens")]
    remove: bool,
    /// How to print the list
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
}

pub(super) async fn rounds(register: &Register, args: &RoundsArgs) -> Result<Ending> {
    match (args.name.clone(), args.opens.clone().zip(args.closes.clone())) {
        (Some(name), _) if args.remove => register.remove_round(&name).await?,
        (Some(name), Some((opens, closes))) => {
            drop(register.set_round(&Round { name, opens, closes }).await?)
        }
        (Some(_), None) => return Err(Fault::invalid("give the round --opens and --closes, or --remove")),
        (None, _) => {}
    }
    args.format.print(&register.periods().await?, |all| {
        print::table(
            ["Period", "Opens", "Closes", "Returns"],
            all.iter().map(|it| {
                let (opens, closes) = it.round.clone().map(|it| (it.opens, it.closes)).unwrap_or_default();
                [
                    format!("{}{}", it.name, if it.current { " (current)" } else { "" }),
                    opens,
                    closes,
                    it.declarations.to_string(),
                ]
            }),
        )
    })
}
