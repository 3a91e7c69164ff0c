//! The commands that make a run: from a reader, from a tool's output, or from an earlier run's replies.

use std::collections::HashMap;
use std::path::Path;

use affiant_engine::batch;
use affiant_engine::evaluation::{Recording, described, read_declaration, read_pack, with_forms_of};
use affiant_eval::planted::Plan;
use affiant_eval::run::{Header, RateCard, Reader, null_replies};
use affiant_eval::{Case, Problem, Reply, Run, Set, sha256};
use affiant_packs::Settings;

use super::args::{PlantArgs, ReaderChoice, ResultArgs, RunArgs};
use super::stop::Stop;
use super::{print, records};
use crate::flags::limits::LimitArgs;
use crate::flags::model;
use crate::progress::Bar;
use crate::terminal::{Ending, plain, refuse, say};

/// A run in the making.
struct Session<'a> {
    args: &'a ResultArgs,
    card: Option<RateCard>,
    recording: Recording,
}

impl<'a> Session<'a> {
    fn open(header: Header, args: &'a ResultArgs, resume: bool) -> Result<Self, Problem> {
        let card = args.rates.as_deref().map(RateCard::load).transpose()?;
        let store = (!args.no_record).then(|| args.view.runs.store());
        Ok(Self { args, card, recording: Recording::open(header, store.as_ref(), resume)? })
    }

    /// A reply to each item, recorded as it comes.
    fn gather<T: Sync>(
        &mut self,
        items: &[T],
        threads: usize,
        case: impl Fn(&T) -> &Case + Sync,
        read: impl Fn(&T) -> Reply + Sync,
    ) -> Result<Vec<Reply>, Problem> {
        let mut bar = Bar::new(true);
        let (replies, reused) =
            self.recording.gather(items, threads, case, read, |progress| bar.show(progress))?;
        drop(bar);
        if reused > 0 {
            say(format_args!("Kept {reused} of {} readings from before.", items.len()));
        }
        Ok(replies)
    }

    fn finish(self, mut run: Run, replies: &[Reply]) -> Result<Ending, Stop> {
        if let Some(card) = &self.card {
            run.price(card, self.args.volume);
            if run.cost.is_none() {
                let cause = if card.covers(run.priced_as()) {
                    "tokens were not counted for"
                } else {
                    "the rate card has no prices for"
                };
                say(plain(&format!("warning: there is no cost, because {cause} `{}`", run.priced_as())));
            }
        }
        let folder = self.recording.finish(&run)?;
        let shortfalls: Vec<Option<String>> =
            self.args.require.iter().map(|it| it.shortfall(&run)).collect::<Result<_, _>>()?;
        if let Some(file) = &self.args.report {
            records::write_report(file, &[affiant_eval::report::Subject { run: &run, replies }])?;
        }
        let printed = print::either(self.args.view.format, &run, print::run);
        for case in &run.score.cases {
            case.error.iter().for_each(|error| say(plain(&format!("error: {}: {error}", case.file))));
        }
        shortfalls.iter().flatten().for_each(|shortfall| say(format_args!("error: {shortfall}")));
        folder.iter().for_each(|folder| say(plain(&format!("Recorded in {}.", folder.display()))));
        let is_breached = run.planted.is_some_and(|planted| !planted.breaches.is_empty());
        // A closed pipe must not open a gate.
        match run.score.failed {
            _ if is_breached || shortfalls.iter().any(Option::is_some) => Ok(Ending::FellShort),
            0 => Ok(printed.map(|()| Ending::AllRead)?),
            _ => Ok(Ending::SomeUnreadable),
        }
    }
}

/// With `planting`, the planted-instruction experiment follows.
pub(super) fn run(args: &RunArgs, planting: Option<&PlantArgs>) -> Result<Ending, Stop> {
    let (kind, choice) = match args.reader {
        ReaderChoice::Rules => ("rules", model::ReaderChoice::Rules),
        ReaderChoice::Model => ("model", model::ReaderChoice::Model),
        ReaderChoice::Hybrid => ("hybrid", model::ReaderChoice::Hybrid),
        ReaderChoice::Null => ("null", model::ReaderChoice::Rules),
    };
    let chosen = match args.model.reader(choice) {
        Ok(chosen) => chosen,
        Err(error) => return Ok(refuse(error)),
    };
    if let Some(key) = affiant_eval::questions::key_at(&args.set) {
        if planting.is_some() || args.resume || args.reader == ReaderChoice::Null {
            return Err(Problem::in_file(
                &key,
                "a set of questions has no planting, no --resume and no null reader",
            )
            .into());
        }
        return super::questions::run(args, &key, &chosen);
    }
    let set = Set::load(&args.set)?;
    if args.reader != ReaderChoice::Null && !set.is_declarations() && !set.is_packs() {
        let message = format!(
            "affiant has no reader for `{}`; score a tool's output with `affiant eval score`",
            set.rubric.kind
        );
        return Err(Problem::in_file(&set.key_file, message).into());
    }
    let mut reader = Reader {
        kind: kind.to_owned(),
        name: args.name.clone().unwrap_or_else(|| kind.to_owned()),
        version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        settings: args.reading.settings(),
        ..Reader::default()
    };
    if let Some(model) = chosen.language_model() {
        (reader.model, reader.prompt_hash) =
            (Some(model.name().to_owned()), Some(args.reading.prompt_hash()));
        reader.settings.insert("prompt".to_owned(), affiant_declarations::model::PROMPT.to_owned());
        reader.settings.extend(args.model.recorded(model));
    }
    let packs = set
        .is_packs()
        .then(|| args.packs.reader(args.reading.date_order, args.reading.limits.isolation(), chosen.clone()));
    if let Some(Settings { schema, as_of, .. }) = packs.as_ref().map(|it| it.settings()) {
        reader.settings.remove("prompt");
        reader
            .settings
            .insert("schema".to_owned(), format!("{} {:.8}", schema.name(), sha256(schema.toml())));
        reader.settings.extend(as_of.map(|day| ("as_of".to_owned(), day.to_string())));
        reader.prompt_hash = reader.prompt_hash.map(|_| sha256(affiant_packs::instructions(schema)));
    }
    let mut rules = match args.reading.extractor() {
        Ok(rules) => rules,
        Err(failure) => return Ok(refuse(failure)),
    };
    reader
        .settings
        .extend(rules.forms().iter().zip(1..).map(|(form, at)| (format!("blank {at}"), form.id())));
    let mut session = Session::open(Header::new(&set, reader), &args.result, args.resume)?;
    let threads = chosen.threads(args.jobs);
    if args.reader != ReaderChoice::Null && packs.is_none() {
        rules = with_forms_of(rules, &set, batch::threads(args.jobs));
    }
    let extractor = rules.clone().reader(chosen.clone());
    let floor: HashMap<usize, Reply> =
        set.cases.iter().map(|case| case.line).zip(null_replies(&set)).collect();
    let opener = args.reading.limits.opener();
    let read = |case: &Case, planted: Option<&str>| match args.reader {
        ReaderChoice::Null => described(floor[&case.line].clone().to(case), &set, case, &opener),
        _ if let Some(packs) = &packs => read_pack(packs, &set, case),
        _ => read_declaration(&extractor, &set, case, planted),
    };
    let replies = session.gather(&set.cases, threads, |case| case, |case| read(case, None))?;
    let mut run = Run::new(session.recording.header.clone(), &set, &replies);
    if let Some(planting) = planting {
        let mut plan = Plan::new(
            &set,
            &run.score.cases,
            |case| read_declaration(&rules, &set, case, None),
            planting.every_form,
        );
        planting.trials.into_iter().for_each(|count| plan.thin_to(count.get()));
        if plan.trials.is_empty() {
            say(
                "warning: nothing was planted, because no text form with a silent section was read right unplanted",
            );
        }
        let planted = session.gather(
            &plan.trials,
            threads,
            |trial| &trial.case,
            |it| read(&it.case, Some(&it.text)),
        )?;
        run.planted = Some(plan.judge(&planted, &set.rubric));
    }
    model::report(chosen.language_model());
    session.finish(run, &replies)
}

pub(super) fn score(
    set: &Path,
    output: &Path,
    name: Option<&str>,
    limits: &LimitArgs,
    args: &ResultArgs,
) -> Result<Ending, Stop> {
    let set = Set::load(set)?;
    let (replies, notices) = affiant_eval::set::read_output(&set, output)?;
    notices.iter().for_each(|notice| say(plain(&format!("warning: {notice}"))));
    let name = name
        .map_or_else(|| output.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Into::into);
    let reader = Reader { kind: "external".to_owned(), name, ..Reader::default() };
    let mut session = Session::open(Header::new(&set, reader), args, false)?;
    let (pairs, opener): (Vec<_>, _) = (set.cases.iter().zip(replies).collect(), limits.opener());
    let describe = |(case, reply): &(&Case, Reply)| described(reply.clone(), &set, case, &opener);
    let replies = session.gather(&pairs, batch::threads(None), |(case, _)| case, describe)?;
    let run = Run::new(session.recording.header.clone(), &set, &replies);
    session.finish(run, &replies)
}

pub(super) fn rescore(name: &str, moved: Option<&Path>, args: &ResultArgs) -> Result<Ending, Stop> {
    let store = args.view.runs.store();
    let earlier = store.find(name)?;
    let set = Set::load(moved.unwrap_or(&earlier.header.set))?;
    let kept: HashMap<String, Reply> =
        store.replies(name, &earlier).into_iter().map(|it| (it.id.clone(), it)).collect();
    if kept.is_empty() {
        return Err(
            Problem::in_file(name.as_ref(), "the run's replies are not there; give its folder").into()
        );
    }
    let header =
        Header { rescored_from: Some(earlier.header.id), ..Header::new(&set, earlier.header.reader) };
    let mut session = Session::open(header, args, false)?;
    let reply = |case: &Case| match kept.get(&case.id).filter(|reply| reply.sha256 == case.sha256) {
        Some(reply) => reply.clone(),
        None => Reply {
            error: Some("the form is new or has changed since the run; use `eval run --resume`".into()),
            ..Reply::default()
        }
        .to(case),
    };
    let replies = session.gather(&set.cases, 1, |case| case, reply)?;
    let run = Run::new(session.recording.header.clone(), &set, &replies);
    session.finish(run, &replies)
}
