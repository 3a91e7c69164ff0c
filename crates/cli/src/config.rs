//! The config file and the environment, which give flags their defaults.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use affiant_register::Location;
use clap::{Arg, Command};
use toml::Value;

/// The flags that can be set. `--no-mask` is not among them, so that it is always seen where it is used.
pub(crate) const SETTINGS: [&str; 29] = [
    "register",
    "profile",
    "date-order",
    "dollar",
    "reader",
    "time-limit",
    "memory-limit",
    "base-url",
    "model",
    "ner-model",
    "max-tokens",
    "reasoning-effort",
    "timeout",
    "retries",
    "concurrency",
    "search",
    "embeddings",
    "embeddings-url",
    "reranker",
    "index-dir",
    "runs",
    "bind",
    "port",
    "host",
    "max-upload",
    "jobs",
    "retention",
    "log-format",
    "log-level",
];

/// Whether a setting holds for the command at this path.
fn reaches(setting: &str, path: &[String]) -> bool {
    let is_in = |names: &[&str]| path.iter().any(|it| names.contains(&it.as_str()));
    match setting {
        "jobs" => is_in(&["serve", "worker"]),
        "reader" if is_in(&["prompt"]) => false,
        // A stored file is read again as it was read, and a measurement by what its command line says.
        "profile" | "date-order" | "dollar" | "reader" => !is_in(&["reread", "eval"]),
        _ => true,
    }
}

/// What a config file sets.
#[derive(Default)]
pub(crate) struct Config {
    pub(crate) path: Option<PathBuf>,
    values: Vec<(&'static str, Vec<String>)>,
}

/// Where the file is looked for. It is never the working folder, where a file that came with some documents
/// could name an endpoint to send them to.
pub(crate) fn usual_path() -> Option<PathBuf> {
    let folder = env::var_os(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" });
    let folder = folder.filter(|it| !it.is_empty()).map(PathBuf::from);
    Some(folder.or_else(|| Some(env::home_dir()?.join(".config")))?.join("affiant/config.toml"))
}

/// The value of `--config`, which is needed before the other flags can be parsed.
fn named_file(arguments: &[OsString]) -> Option<OsString> {
    let mut arguments = arguments.iter().cloned().take_while(|it| it != "--");
    while let Some(argument) = arguments.next() {
        match argument.to_str().and_then(|it| it.strip_prefix("--config")) {
            Some("") => return arguments.next(),
            Some(rest) if rest.starts_with('=') => return Some(rest[1..].into()),
            _ => {}
        }
    }
    env::var_os("AFFIANT_CONFIG")
}

/// A value as it would be typed. A relative path starts from the file's folder.
fn typed(setting: &str, value: &Value, folder: &Path) -> Option<String> {
    let text = match value {
        Value::Integer(number) => return Some(number.to_string()),
        value => value.as_str()?,
    };
    let is_path = match setting {
        "register" => matches!(text.parse(), Ok(Location::Folder(_))),
        "profile" => text.ends_with(".toml"),
        "ner-model" | "embeddings" | "reranker" => text.starts_with(['.', '~']),
        other => matches!(other, "index-dir" | "runs"),
    };
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    Some(if is_path { in_home.unwrap_or(folder.join(text)).display().to_string() } else { text.to_owned() })
}

pub(crate) fn flag<'a>(command: &'a Command, setting: &str, path: &[String]) -> Option<&'a Arg> {
    let own = command.get_arguments().find(|it| it.get_long() == Some(setting) && reaches(setting, path));
    let below = |it: &'a Command| flag(it, setting, &[path, &[it.get_name().to_owned()]].concat());
    own.or_else(|| command.get_subcommands().find_map(below))
}

/// Refuses what the flag would refuse.
fn check(command: &Command, setting: &'static str, value: &str) -> Result<(), String> {
    let parser = flag(command, setting, &[]).expect("a setting is a flag").get_value_parser().clone();
    let trial =
        Command::new("").no_binary_name(true).arg(Arg::new(setting).value_name(setting).value_parser(parser));
    trial.try_get_matches_from(["--", value]).map(drop).map_err(|error| {
        let message = error.to_string().replace(&format!("'[{setting}]'"), setting);
        let lines: Vec<&str> = message.lines().take_while(|it| !it.is_empty()).map(str::trim).collect();
        lines.join(" ").trim_start_matches("error: ").to_owned()
    })
}

impl Config {
    /// Reads the file that is named, or else the usual one if it is there. An empty name means no file.
    pub(crate) fn load(command: &Command, arguments: &[OsString]) -> Result<Self, String> {
        let named = named_file(arguments).map(PathBuf::from);
        let Some(path) = named.clone().or_else(usual_path).filter(|it| it != Path::new("")) else {
            return Ok(Self::default());
        };
        let values = match fs::read_to_string(&path) {
            Err(error) if named.is_none() && error.kind() == ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            Err(error) => Err(format!("it can't be read: {error}")),
            Ok(text) => Self::parse(&text, path.parent().unwrap_or(&path), command),
        };
        Ok(Self { values: values.map_err(|why| format!("{}: {why}", path.display()))?, path: Some(path) })
    }

    fn parse(
        text: &str,
        folder: &Path,
        command: &Command,
    ) -> Result<Vec<(&'static str, Vec<String>)>, String> {
        // The parser's own message would show the line, which may hold a password.
        let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let line = affiant_core::line_at(text, error.span().map_or(0, |it| it.start));
            format!("line {line}: {}", error.message())
        })?;
        let setting = |(key, value): (&String, &Value)| {
            let unknown = || format!("{key} is no setting; the settings are {}", SETTINGS.join(", "));
            let setting = SETTINGS.into_iter().find(|it| *it == key.replace('_', "-")).ok_or_else(unknown)?;
            let values =
                value.as_array().filter(|_| setting == "host").map_or(std::slice::from_ref(value), |it| it);
            let checked = |value| {
                let value =
                    typed(setting, value, folder).ok_or(format!("{key} takes text or a whole number"))?;
                check(command, setting, &value).map(|()| value)
            };
            Ok((setting, values.iter().map(checked).collect::<Result<_, String>>()?))
        };
        table.iter().map(setting).collect()
    }

    /// The names of what the file sets.
    pub(crate) fn settings(&self) -> Vec<&str> {
        self.values.iter().map(|it| it.0).collect()
    }

    /// Gives each setting's flag its variable, and the file's value as its default.
    pub(crate) fn apply(&self, command: Command, path: &[String]) -> Command {
        let set = |flag: Arg| {
            let Some(setting) =
                SETTINGS.into_iter().find(|it| flag.get_long() == Some(it) && reaches(it, path))
            else {
                return flag;
            };
            let variable = format!("AFFIANT_{}", setting.to_uppercase().replace('-', "_"));
            let flag = if flag.get_env().is_some() { flag } else { flag.env(variable) }.hide_env_values(true);
            match self.values.iter().find(|it| it.0 == setting) {
                Some((_, values)) => flag.default_values(values.clone()).hide_default_value(true),
                None => flag,
            }
        };
        command.mut_args(set).mut_subcommands(|it| {
            let path = [path, &[it.get_name().to_owned()]].concat();
            self.apply(it, &path)
        })
    }
}
