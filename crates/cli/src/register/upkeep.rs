//! `affiant register`: reading again, changing a kind and copying.

use std::io;
use std::sync::Arc;

use affiant_engine::Progress;
use affiant_register::words::counted;
use affiant_register::{Engine, Location, Recast, Register, Reread, Result};
use clap::{Args, Subcommand};

use super::forget::{self, ForgetArgs};
use super::forms::{self, FormsArgs};
use super::how::HowArgs;
use super::roster::{self, LinksArgs, RosterArgs, RoundsArgs};
use super::store::{Format, KindChoice, LocationParser, RegisterArg, local_user};
use crate::progress::Bar;
use crate::terminal::{Ending, plain, say};

#[derive(Subcommand)]
pub(crate) enum RegisterCommand {
    /// Read stored originals again; reviews are kept, and those whose reading changes are reopened
    Reread(Box<RereadArgs>),
    /// List the forms that are known from blanks and returns, or show, change or forget one
    Forms(FormsArgs),
    /// List the people from whom a form is expected, or store or change that list
    Roster(RosterArgs),
    /// List the forms that fit no one in the roster, and those that were linked by a name or an address
    Links(LinksArgs),
    /// List the rounds, or make, change or remove one
    Rounds(RoundsArgs),
    /// Make a record another kind, or a declaration whose rows you type with `affiant review`
    Recast(Box<RecastArgs>),
    /// Delete documents with their rows, reviews, index entries and cached replies
    Forget(ForgetArgs),
    /// Copy a folder's register into an empty PostgreSQL database
    Copy {
        /// The database's URL
        #[arg(long, value_name = "URL", value_parser = LocationParser)]
        to: Location,
        #[command(flatten)]
        store: RegisterArg,
    },
}

#[derive(Args)]
pub(crate) struct RereadArgs {
    /// The ids of records [default: all]
    #[arg(value_name = "RECORD")]
    records: Vec<i64>,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print what changed
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    how: HowArgs,
}

#[derive(Args)]
pub(crate) struct RecastArgs {
    /// The record's id
    record: i64,
    /// What its files are read as; failures sets it aside
    #[arg(long, value_enum, required_unless_present = "typed", conflicts_with = "typed")]
    kind: Option<KindChoice>,
    /// Make it a declaration with no reading, and with the questions of this form if one is given
    #[arg(long, value_name = "FORM")]
    typed: Option<Option<String>>,
    /// Go on even though it has reviews, which are then lost
    #[arg(long)]
    discard_reviews: bool,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print what it has become
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    how: HowArgs,
}

async fn recast(register: &Register, args: &RecastArgs) -> Result<Ending> {
    let (engine, kind): (Arc<dyn Engine>, _) =
        (args.how.readers(None)?, args.kind.unwrap_or(KindChoice::Declarations).into());
    let to = Recast {
        kind,
        typed: args.typed.is_some(),
        form: args.typed.clone().flatten(),
        discard_reviews: args.discard_reviews,
    };
    let now = affiant_register::Paging::first(u32::MAX)
        .of(register.recast(&engine, args.record, &to, &local_user()).await?);
    args.format.print(&now.items, |_| super::print::entries(&now))
}

async fn reread(register: &Register, args: &RereadArgs) -> Result<Ending> {
    let (engine, given): (Arc<dyn Engine>, _) = (args.how.readers(None)?, args.how.how());
    engine.check(&given)?;
    let groups = register.rereadable(&args.records).await?;
    args.how.remember_blanks(register, &*engine).await?;
    register.learn_again(&engine, &args.records, &given).await?;
    let (mut all, mut bar, mut progress) = (Reread::default(), Bar::new(true), Progress::of(groups.len()));
    for ids in groups {
        let done = register.reread(&engine, &ids, &given, &local_user()).await?;
        for (id, why) in &done.kept {
            bar.aside(|| say(plain(&format!("error: record {id} keeps its earlier reading: {why}"))));
        }
        all += done;
        progress.done += 1;
        bar.show(progress);
    }
    drop(bar);
    args.format.print(&all, |it| {
        format!(
            "{} read as before and {} differently. {} reopened.\n",
            counted(it.unchanged, "record is", "records are"),
            it.changed.len(),
            counted(it.reopened.len(), "is", "are")
        )
    })?;
    Ok(if all.kept.is_empty() { Ending::AllRead } else { Ending::SomeUnreadable })
}

pub(crate) fn run(command: &RegisterCommand) -> io::Result<Ending> {
    match command {
        RegisterCommand::Reread(args) => args.store.run(false, async |register| reread(register, args).await),
        RegisterCommand::Forms(args) => {
            args.store.run(args.add.is_some(), async |register| forms::run(register, args).await)
        }
        RegisterCommand::Forget(args) => {
            args.store.run(false, async |register| forget::run(register, args).await)
        }
        RegisterCommand::Roster(args) => {
            args.store.run(args.file.is_some() || args.set.is_some(), async |register| {
                roster::roster(register, args).await
            })
        }
        RegisterCommand::Links(args) => {
            args.store.run(false, async |register| roster::links(register, args).await)
        }
        RegisterCommand::Rounds(args) => {
            args.store.run(args.name.is_some(), async |register| roster::rounds(register, args).await)
        }
        RegisterCommand::Recast(args) => args.store.run(false, async |register| recast(register, args).await),
        RegisterCommand::Copy { to, store } => store.run(false, async |register| {
            if !matches!(to, Location::Postgres(_)) {
                return Err(affiant_register::Fault::invalid(
                    "--to takes a postgres:// URL; a folder is copied like any other",
                ));
            }
            let records = register.copy_to(&Register::create(to).await?).await?;
            say(plain(&format!(
                "Copied {} to {to}. The folder is unchanged.",
                counted(records, "record", "records")
            )));
            Ok(Ending::AllRead)
        }),
    }
}
