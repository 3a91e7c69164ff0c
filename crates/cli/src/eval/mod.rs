//! `affiant eval`.

mod args;
mod print;
mod questions;
mod records;
mod requirement;
mod run;
mod stop;

use std::io;

use affiant_corpus::Form;
use affiant_eval::{Problem, Problems, Set};

use self::args::OutArgs;
pub(crate) use self::args::{EvalCommand, RunsArg};
use self::stop::Stop;
use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, plain, say};

pub(crate) fn run(command: &EvalCommand) -> io::Result<Ending> {
    let ending = match command {
        EvalCommand::Generate { out, seed, count } => {
            write(out, affiant_corpus::generate(*seed, count.get()))
        }
        EvalCommand::Starter { out } => write(out, affiant_corpus::starter().into_iter()).inspect(|_| {
            say("The cases are marked as unconfirmed. Check them, or put your own forms in their place.");
        }),
        EvalCommand::Check { set, no_labels, limits } => {
            Set::load(set).map_err(Stop::from).map(|set| check(&set, !no_labels, limits))
        }
        EvalCommand::Run(args) => run::run(args, None),
        EvalCommand::Plant { run, planting } => run::run(run, Some(planting)),
        EvalCommand::Score { set, output, name, limits, result } => {
            run::score(set, output, name.as_deref(), limits, result)
        }
        EvalCommand::Rescore { run, set, result } => run::rescore(run, set.as_deref(), result),
        EvalCommand::History { view } => records::history(view),
        EvalCommand::Compare(args) => records::compare(args),
        EvalCommand::Report { names, out, runs } => records::report(names, out.as_deref(), &runs.store()),
    };
    ending.or_else(|stop| match stop {
        Stop::Output(error) => Err(error),
        Stop::Refused(Problems(problems)) => {
            problems.iter().for_each(|problem| say(plain(&format!("error: {problem}"))));
            Ok(Ending::Refused)
        }
    })
}

fn write(args: &OutArgs, forms: impl Iterator<Item = Form>) -> Result<Ending, Stop> {
    let count = affiant_eval::set::write(&args.out, forms, args.key_format(), args.force)?;
    say(plain(&format!("Wrote {count} forms and their key to {}.", args.out.display())));
    Ok(Ending::AllRead)
}

fn check(set: &Set, wants_labels: bool, limits: &LimitArgs) -> Ending {
    let (opener, mut faults) = (limits.opener(), 0);
    let checks_labels = wants_labels && set.is_declarations();
    for case in set.cases.iter().filter(|_| checks_labels) {
        let found = match affiant_engine::evaluation::text(set, case, &opener) {
            Ok(text) => set.check_labels(case, text.as_str()),
            Err(error) => {
                vec![Problem::at(&set.key_file, case.line, format!("{} can't be read: {error}", case.file))]
            }
        };
        found.iter().for_each(|fault| say(plain(&format!("error: {fault}"))));
        faults += found.len();
    }
    let labels = match faults {
        _ if !checks_labels => String::new(),
        0 => " The label check found no fault.".to_owned(),
        1 => " The label check found 1 fault.".to_owned(),
        _ => format!(" The label check found {faults} faults."),
    };
    say(format_args!("The key is well formed: {} cases, {} rows.{labels}", set.cases.len(), set.records()));
    if faults == 0 { Ending::AllRead } else { Ending::FellShort }
}
