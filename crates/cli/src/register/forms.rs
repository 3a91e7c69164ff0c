//! `affiant register forms`, which lists, shows, changes and forgets the forms that a register knows.

use std::path::PathBuf;
use std::sync::Arc;

use affiant_declarations::{Edit, FormLine, Holder, InterestType};
use affiant_register::words::counted;
use affiant_register::{Engine, Fault, FormFacts, Readers, Register, Result, word};
use clap::{ArgGroup, Args};
use serde::de::DeserializeOwned;

use super::print;
use super::store::{Format, RegisterArg};
use crate::flags::limits::LimitArgs;
use crate::terminal::{Ending, plain, say};

#[derive(Args)]
#[command(group(ArgGroup::new("edit").args(["rename", "merge", "split", "guidance", "ignore", "holder", "interest_type"]).requires("line")))]
pub(crate) struct FormsArgs {
    /// A form's id, to show its lines
    form: Option<String>,
    /// Remember the form of this blank
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    pub(super) add: Option<PathBuf>,
    /// Forget the form with this id; what was read against it stays as it is
    #[arg(long, value_name = "ID", conflicts_with_all = ["form", "add"])]
    forget: Option<String>,
    /// The line to change. The form's returns are then read again, and keep their reviews
    #[arg(long, value_name = "N", requires_all = ["form", "edit"], help_heading = "Changing a form")]
    line: Option<usize>,
    /// Give the question this heading
    #[arg(long, value_name = "NAME", help_heading = "Changing a form")]
    rename: Option<String>,
    /// Make the question a part of an earlier one [default: the one above]
    #[arg(long, value_name = "SECTION", help_heading = "Changing a form")]
    merge: Option<Option<String>>,
    /// Start a new question at the line, or at these words in it
    #[arg(long, value_name = "WORDS", help_heading = "Changing a form")]
    split: Option<Option<String>>,
    /// Mark the line as guidance
    #[arg(long, help_heading = "Changing a form")]
    guidance: bool,
    /// Say that the question is not about interests
    #[arg(long, help_heading = "Changing a form")]
    ignore: bool,
    /// Say whose interests are written there, such as spouse, or none
    #[arg(long, help_heading = "Changing a form")]
    holder: Option<String>,
    /// Say what type of interest the question asks about, such as land, or none
    #[arg(long = "type", value_name = "TYPE", help_heading = "Changing a form")]
    interest_type: Option<String>,
    /// Undo the form's last change
    #[arg(long, requires = "form", conflicts_with = "line", help_heading = "Changing a form")]
    undo: bool,
    /// How to print the list; JSON has each form's printed text as a profile
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
    #[command(flatten)]
    limits: LimitArgs,
}

fn named<T: DeserializeOwned>(given: &str) -> Result<Option<T>> {
    (given != "none").then(|| serde_json::from_value(given.into()).map_err(Fault::invalid)).transpose()
}

impl FormsArgs {
    fn edit(&self) -> Result<Edit> {
        Ok(match self {
            Self { rename: Some(name), .. } => Edit::Rename { name: name.clone() },
            Self { merge: Some(into), .. } => Edit::Merge { into: into.clone() },
            Self { split: Some(from), .. } => Edit::Split { from: from.clone() },
            Self { holder: Some(given), .. } => Edit::Holder { holder: named::<Holder>(given)? },
            Self { interest_type: Some(given), .. } => {
                Edit::Type { interest_type: named::<InterestType>(given)? }
            }
            Self { ignore: true, .. } => Edit::Ignore,
            _ => Edit::Guidance,
        })
    }
}

async fn show(register: &Register, engine: &Arc<dyn Engine>, id: &str, args: &FormsArgs) -> Result<Ending> {
    let mut id = id.to_owned();
    if args.undo || args.line.is_some() {
        let edit = args.edit()?;
        id = register.edit_form(engine, &id, None, args.line.map(|line| (line, &edit))).await?.form.id;
        let done = register.read_stale(engine).await?;
        done.kept.iter().for_each(|(id, why)| {
            say(plain(&format!("notice: record {id} keeps its earlier reading: {why}")))
        });
        let (changed, reopened) = (
            counted(done.changed.len(), "return is", "returns are"),
            counted(done.reopened.len(), "is", "are"),
        );
        say(format_args!("The form's id is now {id}. {changed} read differently, and {reopened} reopened."));
    }
    let line = |it: &FormLine| {
        [
            it.line.to_string(),
            word(it.purpose),
            it.section.clone().unwrap_or_default(),
            it.holder.map(word).unwrap_or_default(),
            it.text.clone(),
        ]
    };
    args.format.print(&register.form(engine, &id).await?, |it| {
        print::table(["Line", "It is", "Section", "Holder", "Text"], it.lines.iter().map(line))
    })
}

pub(super) async fn run(register: &Register, args: &FormsArgs) -> Result<Ending> {
    let engine: Arc<dyn Engine> = Arc::new(Readers::new(args.limits.opener(), None, None));
    if let Some(id) = &args.forget {
        register.forget_form(id).await?;
        say(plain(&format!(
            "Forgot form {id}. Its returns keep their readings until `affiant register reread`."
        )));
        return Ok(Ending::AllRead);
    }
    if let Some(id) = &args.form {
        return show(register, &engine, id, args).await;
    }
    register.remember_blanks(&*engine, args.add.as_slice()).await?;
    let row = |it: &FormFacts, returns: i64| {
        [
            it.id.clone(),
            it.title.clone().unwrap_or_default(),
            it.origin().to_owned(),
            it.questions.to_string(),
            returns.to_string(),
        ]
    };
    let sheets = register.sheet_forms().await?;
    args.format.print(&register.remembered().await?, |all| match all.is_empty() && sheets.is_empty() {
        true => "No form is remembered. Add three returns on one, or give its blank with --add.\n".to_owned(),
        false => {
            let rows = all
                .iter()
                .map(|it| row(&it.form.facts, it.returns))
                .chain(sheets.iter().map(|it| row(&it.form, it.returns as i64)));
            print::table(["Id", "Title", "Known", "Questions", "Returns"], rows)
        }
    })
}
