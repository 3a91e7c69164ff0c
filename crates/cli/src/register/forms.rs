//! `affiant register forms`, which lists and forgets the forms that a register remembers.

use affiant_register::{Register, Remembered, Result};
use clap::Args;

use super::print;
use super::store::{Format, RegisterArg};
use crate::terminal::{Ending, plain, say};

#[derive(Args)]
pub(crate) struct FormsArgs {
    /// Forget the form with this id; what was read against it stays as it is
    #[arg(long, value_name = "ID")]
    forget: Option<String>,
    /// How to print the list; JSON has each form's printed text as a profile
    #[arg(long, short, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    pub(super) store: RegisterArg,
}

pub(super) async fn run(register: &Register, args: &FormsArgs) -> Result<Ending> {
    if let Some(id) = &args.forget {
        register.forget_form(id).await?;
        say(plain(&format!(
            "Forgot form {id}. Its returns keep their readings until `affiant register reread`."
        )));
        return Ok(Ending::AllRead);
    }
    let row = |Remembered { form, returns, .. }: &Remembered| {
        let it = &form.facts;
        let title = it.title.clone().unwrap_or_default();
        [it.id.clone(), title, it.origin().to_owned(), it.questions.to_string(), returns.to_string()]
    };
    args.format.print(&register.remembered().await?, |all| match all.is_empty() {
        true => {
            "No form is remembered. Add three returns on one, or give its blank with --blank.\n".to_owned()
        }
        false => print::table(["Id", "Title", "Known", "Questions", "Returns"], all.iter().map(row)),
    })
}
