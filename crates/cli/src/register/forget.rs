//! `affiant register forget`.

use std::sync::Arc;

use affiant_register::words::counted;
use affiant_register::{Engine, Entry, Erased, Erasing, Erasure, Readers, Register, Result, Retention};
use clap::{ArgGroup, Args};

use super::store::{Format, RegisterArg, local_user};
use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, plain, say};

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).args(["person", "record", "older_than"])))]
pub(crate) struct ForgetArgs {
    /// All the declarations of the person with this id in `affiant list`
    #[arg(long, value_name = "ID")]
    person: Option<i64>,
    /// One record
    #[arg(long, value_name = "ID")]
    record: Option<i64>,
    /// All that was added longer ago than this, such as 7y, 18mo or 90d
    #[arg(long, value_name = "PERIOD")]
    older_than: Option<Retention>,
    /// A record to delete too, such as one that may be theirs; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    also: Vec<i64>,
    /// Delete a file whole even if it holds other people's declarations, which then keep only their rows
    #[arg(long)]
    shared: bool,
    /// Delete. Without this, only say what would be deleted
    #[arg(long)]
    yes: bool,
    /// How to print what goes
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
    #[command(flatten)]
    limits: LimitArgs,
}

fn told(it: &Erased, is_trial: bool) -> String {
    let mut counts = vec![
        counted(it.records, "record", "records"),
        counted(it.files, "file", "files"),
        counted(it.replies, "cached reply", "cached replies"),
    ];
    counts.extend(
        (it.forms > 0)
            .then(|| counted(it.forms, "learned form with their name", "learned forms with their name")),
    );
    counts.extend((it.others > 0).then(|| {
        format!("the original of {}", counted(it.others, "other declaration", "other declarations"))
    }));
    counts.extend(it.roster.then(|| "their line in the roster".to_owned()));
    let verb = match () {
        () if is_trial => "This would delete",
        () if it.unfinished.is_some() => "Began to delete",
        () => "Deleted",
    };
    let mut lines = vec![match &it.name {
        _ if it.records == 0 && it.unfinished.is_none() => "Nothing is left to delete.".to_owned(),
        Some(name) => format!("{verb} {name}: {}.", counts.join(", ")),
        None => format!("{verb} {}.", counts.join(", ")),
    }];
    let line = |it: &Entry| {
        let part = it.summary.part.as_ref().map_or(String::new(), |part| format!(" > {part}"));
        format!("  record {}: {} ({}{part})", it.id, it.title, it.source)
    };
    lines.extend(it.gone.iter().map(line));
    lines.extend(it.cut.iter().map(|file| format!("  their part of {file}; other people's parts stay")));
    for (heading, entries) in [
        (
            "These may be theirs too, and stay unless you name them with --also or --record:",
            &it.may_be_theirs,
        ),
        ("These returns of other people name them, and stay:", &it.named_in),
    ] {
        lines.extend(
            (!entries.is_empty()).then(|| heading.to_owned()).into_iter().chain(entries.iter().map(line)),
        );
    }
    lines.iter().map(|it| format!("{}\n", plain(it))).collect()
}

pub(super) async fn run(register: &Register, args: &ForgetArgs) -> Result<Ending> {
    let what = args
        .person
        .map(Erasure::Person)
        .or(args.record.map(Erasure::Record))
        .or(args.older_than.map(Erasure::OlderThan));
    let engine: Arc<dyn Engine> = Arc::new(Readers::new(args.limits.opener(), None, None));
    let how = Erasing { also: args.also.clone(), whole_files: args.shared, is_trial: !args.yes };
    let erased = register.erase(&engine, what.expect("one is required"), &how, &local_user()).await?;
    args.format.print(&erased, |it| told(it, how.is_trial))?;
    if let Some(why) = &erased.unfinished {
        say(format_args!("error: {why}"));
        return Ok(Ending::FellShort);
    }
    if how.is_trial {
        say("Nothing was deleted. Add --yes to go on, which can't be undone.");
    }
    Ok(Ending::AllRead)
}
