//! The commands, each with its flags.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::register;

/// Turns documents into records that someone can check.
///
/// Every value points to where it is written, and an unanswered section is never recorded as "nothing to
/// declare". affiant describes what a form says; it never judges a declaration or a person.
#[derive(Parser)]
#[command(name = "affiant", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 everything was read, 1 some input could not be read, 2 the call is wrong."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// The file that gives flags their defaults [default: ~/.config/affiant/config.toml]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings", display_order = 900)]
    config: Option<std::ffi::OsString>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Read declarations of interests into cited rows
    Extract(crate::extract::ExtractArgs),
    /// Merge a pack of documents, such as an insurance policy's, into one cited record
    Pack(crate::pack::PackArgs),
    /// Answer a question about 10-K filings with citations, or say what is missing
    Ask(crate::ask::AskArgs),
    /// Store documents and their readings in a register
    Add(register::add::AddArgs),
    /// Upload, review, search and export a register in the browser
    Serve(register::serve::ServeArgs),
    /// List a register's records
    List(register::lookup::ListArgs),
    /// Show a record's rows or fields, and its reviews
    Show(register::review::ShowArgs),
    /// Verify, correct or link a record, or release or withhold one of its entries
    Review(register::review::ReviewArgs),
    /// List everyone's answers to one question, and confirm identical ones together
    Questions(register::review::QuestionsArgs),
    /// Show who left what unanswered, and from whom no form came
    Gaps(register::lookup::GapsArgs),
    /// Look a company up in a register, and show where it would not be found
    Find(register::lookup::FindArgs),
    /// Show what changed for everyone since their last declaration, or between one person's
    Changes(register::lookup::ChangesArgs),
    /// Write a register out, with reviewers' corrections
    Export(register::export::ExportArgs),
    /// Publish a register as a site, a document or CSV, or write a report for a board
    Publish(register::publish::PublishArgs),
    /// Show how often reviewers found the reader right
    Accuracy(register::publish::AccuracyArgs),
    /// Keep a register's forms, roster and rounds, read its files again, delete from it, or copy it
    #[command(subcommand)]
    Register(register::upkeep::RegisterCommand),
    /// Say who may use the web app
    Account(register::accounts::AccountArgs),
    /// Read the files that wait in a register's queue
    Worker(register::serve::WorkerArgs),
    /// Print a document's text, which the offsets in evidence refer to
    Read(crate::read::ReadArgs),
    /// Print documents with their personal details replaced by tokens, as a model is sent them
    Mask(crate::mask::MaskCommand),
    /// List, show, check and draft profiles
    #[command(subcommand)]
    Profile(crate::profile::ProfileCommand),
    /// List, show and check the schemas of packs
    #[command(subcommand)]
    Schema(crate::schema::SchemaCommand),
    /// Print what a language model would be sent for a file, and send nothing
    Prompt(crate::prompt::PromptArgs),
    /// Measure a reader against a key, on your own documents or on invented ones
    #[command(subcommand)]
    Eval(crate::eval::EvalCommand),
    /// Check OCR, the local models, the endpoint and the register
    Doctor(crate::doctor::DoctorArgs),
    /// Print a script that completes affiant's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man {
        /// Write it to this folder, with a page for each command
        #[arg(long, short, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Parse files for another affiant process
    #[command(hide = true)]
    Parser { library: String, memory_limit: u64 },
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::config::{SETTINGS, flag};

    #[test]
    fn each_setting_is_a_flag_and_is_in_the_manual() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/setup.md")).unwrap();
        for setting in SETTINGS {
            assert!(flag(&Cli::command(), setting, &[]).is_some(), "{setting}");
            assert!(manual.contains(&format!("`{setting}`")), "{setting}");
        }
    }
}
