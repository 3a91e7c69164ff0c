//! `affiant export`.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use affiant_register::words::counted;
use affiant_register::{Export, ExportFormat, Fault, Overview, Register, Result};
use clap::{Args, ValueEnum};

use super::store::{KindChoice, RegisterArg};
use crate::terminal::{Ending, plain, say};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One line a row, or a pack's field
    Csv,
    /// A workbook of rows, gaps, sources and reviews
    Xlsx,
    /// One record a line, as `extract` or `pack` prints it
    Jsonl,
    /// The same as one array
    Json,
    /// A Frictionless data package, as a ZIP file
    #[value(alias = "zip", alias = "frictionless")]
    Datapackage,
    /// FollowTheMoney entities
    Ftm,
    /// The review log, as CSV
    Reviews,
    /// Who owes a return or an answer, with their e-mail addresses, as CSV
    Chase,
    /// What changed for everyone since their last return, as CSV
    Changes,
    /// The reviewed declarations as a golden set for `affiant eval`, in a ZIP file
    Golden,
}

#[derive(Args)]
pub(crate) struct ExportArgs {
    #[command(flatten)]
    store: RegisterArg,
    /// Its shape [default: by the ending of --out, or csv]
    #[arg(long, short, value_enum)]
    format: Option<Format>,
    /// Write this file, and not standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to export [default: declarations; the review log is of every kind]
    #[arg(long, value_enum)]
    kind: Option<KindChoice>,
    /// Only this period's
    #[arg(long, value_name = "LABEL")]
    period: Option<String>,
    /// Only the declarations of the person with this id
    #[arg(long, value_name = "ID")]
    person: Option<i64>,
    /// Leave out declarations that are superseded
    #[arg(long)]
    current: bool,
    /// Start CSV with a byte-order mark, which Excel needs to see that it is UTF-8
    #[arg(long)]
    bom: bool,
}

/// The whole export, in a file with no name. So a slow reader does not hold the register, and a kill leaves nothing.
async fn spooled(register: &Register, export: &Export, folder: &Path) -> Result<(File, usize)> {
    let mut out =
        BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?);
    let count = register.export(export, &mut out).await?;
    let mut file = out.into_inner().map_err(|it| it.into_error())?;
    file.rewind()?;
    Ok((file, count))
}

async fn write(register: &Register, export: &Export, mut out: impl Write) -> Result<usize> {
    let (mut file, count) = spooled(register, export, &register.scratch()).await?;
    io::copy(&mut file, &mut out)?;
    out.flush()?;
    Ok(count)
}

/// A file that is there already is replaced only by a whole export.
async fn write_file(register: &Register, export: &Export, path: &Path) -> Result<usize> {
    let unusable = |error: io::Error| Fault::invalid(format!("{} can't be written: {error}", path.display()));
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return write(register, export, File::create(path).map_err(unusable)?).await;
    }
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
    std::fs::metadata(folder).map_err(unusable)?;
    let (mut whole, count) = spooled(register, export, folder).await?;
    // For the moment that the copy has a temporary name, a signal is caught and ends nothing.
    #[cfg(unix)]
    let _caught = {
        use tokio::signal::unix::{SignalKind, signal};
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
    };
    let mut file = tempfile::NamedTempFile::new_in(folder).map_err(|it| unusable(it.kind().into()))?;
    io::copy(&mut whole, file.as_file_mut())?;
    file.persist(path).map_err(|it| unusable(it.error))?;
    Ok(count)
}

/// Says what the register holds beside its declarations.
fn say_left_out(all: &Overview) {
    let left_out = [
        (
            all.failures,
            "file that could not be read",
            "files that could not be read",
            "; see `affiant list --kind failures`",
        ),
        (all.waiting, "file that is yet to be read", "files that are yet to be read", ""),
        (all.packs, "pack", "packs", "; see --kind packs"),
        (all.filings, "filing", "filings", "; see --kind filings"),
    ];
    for (count, one, many, advice) in left_out {
        if count > 0 {
            say(format_args!("notice: {} gave no rows here{advice}", counted(count, one, many)));
        }
    }
}

pub(crate) fn run(args: &ExportArgs) -> io::Result<Ending> {
    let by_ending = || Format::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let format = match args.format.or_else(by_ending).unwrap_or(Format::Csv) {
        Format::Csv => ExportFormat::Csv,
        Format::Xlsx => ExportFormat::Xlsx,
        Format::Jsonl => ExportFormat::Jsonl,
        Format::Json => ExportFormat::Json,
        Format::Datapackage => ExportFormat::Datapackage,
        Format::Ftm => ExportFormat::Ftm,
        Format::Reviews => ExportFormat::Reviews,
        Format::Chase => ExportFormat::Chase,
        Format::Changes => ExportFormat::Changes,
        Format::Golden => ExportFormat::Golden,
    };
    let (kind, period) = (args.kind.map(Into::into), args.period.clone());
    let export = Export {
        format,
        kind,
        period,
        person: args.person,
        current: Some(args.current),
        bom: Some(args.bom),
    };
    args.store.run(false, async |register| {
        match &args.out {
            Some(path) => {
                let count = write_file(register, &export, path).await?;
                say(plain(&format!("Wrote {} to {}.", counted(count, "record", "records"), path.display())));
            }
            None if matches!(
                format,
                ExportFormat::Xlsx | ExportFormat::Datapackage | ExportFormat::Golden
            ) && io::stdout().is_terminal() =>
            {
                return Err(Fault::invalid(format!(
                    "this format is not text; add --out {}",
                    format.file().0
                )));
            }
            None => drop(write(register, &export, io::stdout()).await?),
        }
        if args.kind.is_none() && format != ExportFormat::Reviews {
            say_left_out(&register.overview().await?);
        }
        Ok(Ending::AllRead)
    })
}
