//! `affiant account`.

use std::io::{self, IsTerminal, Write};

use affiant_register::{AccountChange, Fault, Register, Result, Role, word};
use clap::{Args, Subcommand};

use super::print;
use super::store::{Format, RegisterArg};
use crate::terminal::{Ending, plain, say};

#[derive(Args)]
#[command(mut_arg("register", |it| it.global(true)))]
pub(crate) struct AccountArgs {
    #[command(subcommand)]
    command: AccountCommand,
    #[command(flatten)]
    store: RegisterArg,
}

fn role(given: &str) -> Result<Role, &'static str> {
    serde_json::from_value(given.into()).map_err(|_| "a role is viewer, reviewer or admin")
}

#[derive(Subcommand)]
enum AccountCommand {
    /// Make an account, or reset one. The password is asked for, or read from standard input
    Add {
        name: String,
        /// viewer, reviewer or admin; the first account must be an admin
        #[arg(long, value_parser = role)]
        role: Role,
        /// Limit it to this unit of the roster; may be repeated
        #[arg(long = "unit", value_name = "UNIT")]
        units: Vec<String>,
        /// Give it no password, so that it signs in only through OpenID Connect
        #[arg(long)]
        no_password: bool,
    },
    /// Limit an account to some units of the roster, or with none lift its limit
    Limit {
        name: String,
        #[arg(value_name = "UNIT")]
        units: Vec<String>,
    },
    /// Give an account a new password, which ends its sessions and tokens. Its role stays
    Reset { name: String },
    /// Name the accounts and their roles
    List {
        /// How to print them
        #[arg(long, short, value_enum, default_value_t = Format::Table)]
        format: Format,
    },
    /// Delete an account with its sessions and tokens
    Remove { name: String },
    /// Print a new API token, which has the account's role
    Token {
        name: String,
        /// What it is for
        #[arg(long, default_value = "from the command line")]
        label: String,
    },
}

fn password() -> Result<String> {
    if !io::stdin().is_terminal() {
        return Ok(io::stdin().lines().next().transpose()?.unwrap_or_default());
    }
    let ask = |prompt: &str| {
        let terminal = console::Term::stderr();
        terminal.write_str(prompt).and_then(|()| terminal.read_secure_line())
    };
    let (password, again) = (ask("Password: ")?, ask("Again: ")?);
    if password == again { Ok(password) } else { Err(Fault::invalid("the two passwords differ")) }
}

async fn existing(register: &Register, name: &str) -> Result<()> {
    let is_there = register.accounts().await?.iter().any(|it| it.name == name);
    if is_there { Ok(()) } else { Err(Fault::absent(format!("account `{name}`"))) }
}

fn seen(account: &affiant_register::Account) -> String {
    if account.units.is_empty() { "all units".into() } else { account.units.join(", ") }
}

async fn act(register: &Register, command: &AccountCommand) -> Result<Ending> {
    match command {
        AccountCommand::Limit { name, units } => {
            existing(register, name).await?;
            let account = register
                .set_account(name, AccountChange { units: Some(units.clone()), ..AccountChange::default() })
                .await?;
            say(plain(&format!("{name} sees {}.", seen(&account))));
        }
        AccountCommand::Add { name, role, units, no_password } => {
            let (password, units) =
                ((!no_password).then(password).transpose()?, Some(units.clone()).filter(|it| !it.is_empty()));
            register
                .set_account(
                    name,
                    AccountChange { role: Some(*role), password, units, no_password: *no_password },
                )
                .await?;
            say(format_args!("{name} can sign in, with the role {}.", word(role)));
        }
        AccountCommand::Reset { name } => {
            existing(register, name).await?;
            let account = register
                .set_account(name, AccountChange { password: Some(password()?), ..AccountChange::default() })
                .await?;
            say(format_args!("{name} has a new password, and still the role {}.", word(account.role)));
        }
        AccountCommand::List { format } => {
            let table = |all: &Vec<affiant_register::Account>| {
                print::table(
                    ["Name", "Role", "Sees"],
                    all.iter().map(|it| [it.name.clone(), word(it.role), seen(it)]),
                )
            };
            format.print(&register.accounts().await?, table)?;
        }
        AccountCommand::Remove { name } => register.remove_account(name).await?,
        AccountCommand::Token { name, label } => {
            writeln!(io::stdout(), "{}", register.make_token(name, label).await?)?
        }
    }
    Ok(Ending::AllRead)
}

pub(crate) fn run(args: &AccountArgs) -> io::Result<Ending> {
    args.store.run(matches!(args.command, AccountCommand::Add { .. }), async |register| {
        act(register, &args.command).await
    })
}
