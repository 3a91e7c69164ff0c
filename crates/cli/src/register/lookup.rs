//! `affiant list`, `gaps`, `find` and `changes`.

use std::io;
use std::path::{Path, PathBuf};

use affiant_register::{Entry, Fault, Filter, Kind, Paging, Register, Result, Search};
use clap::Args;

use super::print;
use super::store::{self, Format, KindChoice, RegisterArg};
use crate::flags::limits::LimitArgs;
use crate::terminal::Ending;

/// The flags of every command that prints lists.
#[derive(Args)]
pub(crate) struct Listing {
    #[command(flatten)]
    store: RegisterArg,
    /// Only this period's
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// The most lines of each list [default: 50 in a table, and all in JSON]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<u32>,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

impl Listing {
    fn paging(&self) -> Paging {
        Paging::first(self.limit.unwrap_or(if self.format == Format::Table { 50 } else { u32::MAX }))
    }
}

#[derive(Args)]
pub(crate) struct ListArgs {
    /// Only records whose name holds these letters
    name: Option<String>,
    /// Only these
    #[arg(long, value_enum)]
    kind: Option<KindChoice>,
    /// Only what waits for review, the most doubtful first
    #[arg(long)]
    to_review: bool,
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn list(ListArgs { name, kind, to_review, listing }: &ListArgs) -> io::Result<Ending> {
    let filter = Filter {
        kind: kind.map(Into::into),
        name: name.clone(),
        period: listing.period.clone(),
        ..Filter::default()
    };
    listing.store.run(false, async |register| {
        let page = if *to_review {
            register.queue(&filter, listing.paging()).await?
        } else {
            register.list(&filter, listing.paging()).await?
        };
        listing.format.print(&page.items, |_| print::entries(&page))
    })
}

#[derive(Args)]
pub(crate) struct GapsArgs {
    /// A CSV file or workbook of ids and names, to see from whom no form came [default: the stored roster]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Only sections that are unanswered for this reason, such as blank or refused
    #[arg(long)]
    reason: Option<String>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn gaps(GapsArgs { roster, reason, listing, limits }: &GapsArgs) -> io::Result<Ending> {
    listing.store.run(false, async |register| {
        let roster = roster.as_ref().map(|path| store::roster(path, limits)).transpose()?;
        let gaps = register
            .gaps(listing.period.as_deref(), reason.as_deref(), roster.as_ref(), &listing.paging().into())
            .await?;
        listing.format.print(&gaps, |gaps| print::gaps(gaps, reason.as_deref()))
    })
}

#[derive(Args)]
pub(crate) struct FindArgs {
    /// A company or other entity; several are each looked for
    #[arg(value_name = "NAME", required_unless_present = "list")]
    names: Vec<String>,
    /// A file with one name a line, or a table with a column of them; - for standard input
    #[arg(long, value_name = "FILE", visible_alias = "names")]
    list: Option<PathBuf>,
    /// A section whose gaps matter; may be repeated [default: all]
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Write all the results to this CSV file too
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    limits: LimitArgs,
}

fn names_in(path: &Path, limits: &LimitArgs) -> Result<Vec<String>> {
    let bytes = affiant_document::load(path)?;
    affiant_register::names_in(&bytes, &limits.opener().rows(&bytes)?)
}

pub(crate) fn find(FindArgs { names, list, section, out, listing, limits }: &FindArgs) -> io::Result<Ending> {
    listing.store.run(false, async |register| {
        let mut search =
            Search { names: names.clone(), period: listing.period.clone(), sections: section.clone() };
        if let Some(path) = list {
            let names =
                names_in(path, limits).map_err(|why| Fault::invalid(format!("{}: {why}", path.display())));
            search.names.extend(names?);
        }
        if let Some(path) = out {
            let file = std::fs::File::create(path)
                .map_err(|error| Fault::invalid(format!("{} can't be written: {error}", path.display())))?;
            register
                .find(&search, &Paging::first(u32::MAX).into())
                .await?
                .write_csv(io::BufWriter::new(file))?;
        }
        listing.format.print(&register.find(&search, &listing.paging().into()).await?, |found| {
            print::findings(found, &search.sections)
        })
    })
}

#[derive(Args)]
pub(crate) struct ChangesArgs {
    /// The person's name, or their id in `affiant list` [default: everyone]
    person: Option<String>,
    /// Everyone's declarations for this period [default: the current one]
    #[arg(long, value_name = "LABEL", conflicts_with = "person")]
    period: Option<String>,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print the results
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

/// The id of the one person who is meant.
async fn person(register: &Register, given: &str) -> Result<i64> {
    if let Ok(id) = given.parse() {
        return Ok(id);
    }
    let filter = Filter { kind: Some(Kind::Declaration), name: Some(given.to_owned()), ..Filter::default() };
    let mut found = register.list(&filter, Paging::first(200)).await?.items;
    found.sort_by_key(|it| it.person);
    found.dedup_by_key(|it| it.person);
    let told_apart = |it: &Entry| format!("{} is {} ({})", it.person.unwrap_or(0), it.title, it.source);
    match &found[..] {
        [] => Err(Fault::absent(format!("declaration of anyone called {given}"))),
        [only] => Ok(only.person.unwrap_or(0)),
        several => Err(Fault::invalid(format!(
            "a name alone does not make forms one person's; link them in `affiant serve`, or give an id: {}",
            several.iter().take(10).map(told_apart).collect::<Vec<_>>().join("; ")
        ))),
    }
}

pub(crate) fn changes(args: &ChangesArgs) -> io::Result<Ending> {
    args.store.run(false, async |register| match &args.person {
        Some(given) => {
            args.format.print(&register.history(person(register, given).await?).await?, print::history)
        }
        None => args
            .format
            .print(&register.changes(args.period.as_deref(), Paging::first(u32::MAX)).await?, print::changes),
    })
}
