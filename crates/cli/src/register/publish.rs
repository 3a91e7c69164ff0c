//! `affiant publish` and `accuracy`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use affiant_register::words::counted;
use affiant_register::{Checked, Fault, Paging, Publication, Register, Result, Shape};
use clap::{Args, ValueEnum};

use super::print;
use super::store::{Format, RegisterArg};
use crate::terminal::{Ending, plain, say};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ShapeChoice {
    /// A static site, in a folder or a ZIP file
    Site,
    /// One page of HTML, to print
    Document,
    /// One line an entry
    Csv,
    /// One page of counts and charts for a board, with no names
    Report,
}

#[derive(Args)]
pub(crate) struct PublishArgs {
    /// Its shape [default: by the ending of --out, or site]
    #[arg(long, short, value_enum)]
    format: Option<ShapeChoice>,
    /// The file to write, or the folder for a site
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The round or period [default: the current one]
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// Its title [default: Register of interests]
    #[arg(long)]
    title: Option<String>,
    /// Publish returns that are not wholly reviewed too, each marked so
    #[arg(long)]
    unreviewed: bool,
    /// Publish nothing, and list the entries that would be withheld
    #[arg(long, conflicts_with_all = ["format", "out"])]
    withheld: bool,
    #[command(flatten)]
    store: RegisterArg,
}

/// Writes a site in place of an earlier one, so that no page of that is left behind.
async fn write_site(register: &Register, what: &Publication, folder: &Path) -> Result<usize> {
    let (files, count) = register.publication(what).await?;
    let unusable =
        |error: io::Error| Fault::invalid(format!("{} can't be written: {error}", folder.display()));
    std::fs::create_dir_all(folder).map_err(unusable)?;
    let is_ours = |path: &Path| {
        std::fs::read_to_string(path)
            .is_ok_and(|it| it.contains(r#"<meta name="generator" content="affiant">"#))
    };
    if folder.join("index.html").exists() && !is_ours(&folder.join("index.html")) {
        return Err(Fault::invalid(format!("{} holds another site; give an empty folder", folder.display())));
    }
    for letter in ('a'..='z').map(String::from).chain(["other".to_owned()]) {
        let page = folder.join(format!("{letter}.html"));
        is_ours(&page).then(|| std::fs::remove_file(&page)).transpose().map_err(unusable)?;
    }
    files.iter().try_for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes)).map_err(unusable)?;
    Ok(count)
}

async fn act(register: &Register, args: &PublishArgs) -> Result<Ending> {
    let ready = register
        .readiness(args.period.as_deref(), None, Paging::first(if args.withheld { 10_000 } else { 0 }))
        .await?;
    if args.withheld {
        return Format::Table.print(&ready, |it| {
            let withheld =
                it.entries.items.iter().filter_map(|it| Some((it, it.withheld?.words().to_owned())));
            print::table(
                ["Record", "Declarant", "Entry", "Why"],
                withheld.map(|(it, why)| {
                    [it.declaration.id.to_string(), it.declaration.title.clone(), it.entry.clone(), why]
                }),
            )
        });
    }
    let ending = args.out.as_ref().and_then(|it| it.extension()?.to_str()).map(str::to_lowercase);
    let format = match (args.format, ending.as_deref()) {
        (Some(ShapeChoice::Document), _) | (None, Some("html" | "htm")) => Shape::Document,
        (Some(ShapeChoice::Csv), _) | (None, Some("csv")) => Shape::Csv,
        (Some(ShapeChoice::Report), _) => Shape::Report,
        _ => Shape::Site,
    };
    let what = Publication {
        format,
        period: args.period.clone(),
        title: args.title.clone(),
        unreviewed: Some(args.unreviewed),
    };
    let count = match &args.out {
        Some(folder) if format == Shape::Site && ending.as_deref() != Some("zip") => {
            write_site(register, &what, folder).await?
        }
        Some(path) => {
            let mut bytes = Vec::new();
            let count = register.publish(&what, &mut bytes).await?;
            std::fs::write(path, bytes)
                .map_err(|error| Fault::invalid(format!("{} can't be written: {error}", path.display())))?;
            count
        }
        None if format == Shape::Site && io::stdout().is_terminal() => {
            return Err(Fault::invalid("a site is several files; add --out FOLDER"));
        }
        None => register.publish(&what, io::stdout()).await?,
    };
    let period = ready.period.unwrap_or_default();
    say(plain(&format!(
        "{} {} for {period}.",
        if format == Shape::Report { "Counted" } else { "Published" },
        counted(count, "return", "returns")
    )));
    if format != Shape::Report && !args.unreviewed && ready.unreviewed > 0 {
        say(format_args!(
            "notice: {} not wholly reviewed, and left out",
            counted(ready.unreviewed, "return is", "returns are")
        ));
    }
    if ready.undated > 0 {
        say(format_args!(
            "notice: {} no date, and no period; see `affiant list --period undated`",
            counted(ready.undated, "return has", "returns have")
        ));
    }
    Ok(Ending::AllRead)
}

pub(crate) fn run(args: &PublishArgs) -> io::Result<Ending> {
    args.store.run(false, async |register| act(register, args).await)
}

#[derive(Args)]
pub(crate) struct AccuracyArgs {
    /// Only this period's
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    #[command(flatten)]
    store: RegisterArg,
    /// How to print the counts
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
}

pub(crate) fn accuracy(args: &AccuracyArgs) -> io::Result<Ending> {
    let line = |it: &Checked| {
        let share = it.share().map_or(String::new(), |it| format!("{:.1}%", it * 100.0));
        [it.name.clone(), share, it.confirmed.to_string(), it.corrected.to_string(), it.missed.to_string()]
    };
    let table = |by: &str, all: &[Checked]| {
        print::table([by, "Share confirmed", "Confirmed", "Corrected", "Missed"], all.iter().map(line))
    };
    args.store.run(false, async |register| {
        args.format.print(&register.accuracy(args.period.as_deref()).await?, |it| {
            match it.by_form.is_empty() {
                true => "No row has been reviewed yet.\n".to_owned(),
                false => format!(
                    "{}\n{}",
                    table("Form", &[&it.by_form[..], std::slice::from_ref(&it.all)].concat()),
                    table("Confidence", &it.by_confidence)
                ),
            }
        })
    })
}
