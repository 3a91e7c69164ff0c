//! Where a register is kept, read so that a connection string is never taken for a folder or shown.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use url::Url;

/// Keys of libpq, ODBC and ADO.NET connection strings, without their spaces.
const KEYS: &str = "host hostaddr port dbname user sslmode service passfile options connect_timeout application_name \
                    server database datasource initialcatalog driver dsn provider uid userid username";
/// A key that holds one of these has a secret for its value.
const SECRETS: [&str; 5] = ["password", "passwd", "pwd", "secret", "token"];
const SCHEMES: [&str; 9] =
    ["postgres", "postgresql", "pgsql", "pg", "jdbc", "odbc", "mysql", "sqlite", "mssql"];
const SHAPE: &str = "a register is a folder or a URL such as postgres://user@host/database";

/// Where a register is kept. It displays without its password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    /// A folder with an SQLite database.
    Folder(PathBuf),
    /// A PostgreSQL database, by its URL.
    Postgres(String),
}

/// What stands before each `=`, in lower case, back to the end of the pair before.
fn keys(text: &str) -> impl Iterator<Item = String> {
    text.match_indices('=').map(|(at, _)| {
        let key = text[..at].rsplit([';', ',', '&', '?', '=', ':', '"', '\'']).next().unwrap_or_default();
        key.trim().to_lowercase()
    })
}

fn sets_secret(text: &str) -> bool {
    keys(text).any(|key| SECRETS.iter().any(|secret| key.ends_with(secret)))
}

/// As in `ada:secret@db/forms`. A drive's letter is followed by a slash.
fn has_credentials(text: &str) -> bool {
    let before = text.rsplit_once('@').and_then(|it| it.0.split_once(':'));
    before.is_some_and(|(user, rest)| {
        !(user.contains(['/', '\\']) || user.len() == 1 && rest.starts_with(['/', '\\']))
    })
}

fn is_connection_string(text: &str) -> bool {
    let is_key = |key: &str| KEYS.split_whitespace().any(|it| it == key);
    let has_key =
        keys(text).any(|key| is_key(&key.replace(' ', "")) || key.rsplit(' ').next().is_some_and(is_key));
    let has_scheme = text.split_once(':').is_some_and(|it| SCHEMES.contains(&&*it.0.to_lowercase()));
    let is_plain_path = text.starts_with(['.', '/', '\\', '~']);
    Location::may_hold_secret(text) || !is_plain_path && (has_key || has_scheme)
}

/// The URL, unless a password may have slipped into a part that messages and logs show.
fn postgres(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_astray = |part: &str| part.contains(['@', '=', ';']);
    let is_stray_pair = |key: &str, value: &str| {
        key != "password"
            && (is_astray(key)
                || sets_secret(&format!("{key}={value}"))
                || key != "user" && value.contains('@'))
    };
    let is_sound = !is_astray(url.host_str().unwrap_or_default())
        && !is_astray(url.path())
        && url.fragment().is_none()
        && !url.query_pairs().any(|(key, value)| is_stray_pair(&key, &value));
    is_sound.then_some(url)
}

impl Location {
    /// Whether some text, such as a misplaced argument, may hold a database's password.
    pub fn may_hold_secret(text: &str) -> bool {
        sets_secret(text) || has_credentials(text)
    }
}

impl FromStr for Location {
    type Err = String;

    /// The error repeats nothing of what was given but a scheme.
    fn from_str(given: &str) -> Result<Self, String> {
        let text = given.trim();
        let is_scheme = |it: &&str| it.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
        let scheme = text.split_once("://").map(|it| it.0).filter(is_scheme).map(str::to_lowercase);
        match scheme.as_deref() {
            Some(scheme @ ("postgres" | "postgresql")) if postgres(text).is_some() => {
                Ok(Self::Postgres(format!("{scheme}{}", &text[scheme.len()..])))
            }
            Some("postgres" | "postgresql") => Err(format!(
                "the register's URL is not understood: {SHAPE}. Put the password in PGPASSWORD, or percent-encode it"
            )),
            Some(scheme) => Err(format!("{SHAPE}, and not {scheme}://")),
            None if text.contains("://") || is_connection_string(text) => Err(format!(
                "{SHAPE}, and this looks like another kind of connection string. PGPASSWORD can hold the password"
            )),
            None => Ok(Self::Folder(given.into())),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
            Self::Postgres(text) => {
                let Some(url) = postgres(text) else { return f.write_str("postgres://") };
                let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
                write!(f, "postgres://{}{port}{}", url.host_str().unwrap_or_default(), url.path())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_displays_without_its_password() {
        for url in [
            "postgres://ada:s3@cret@db.example/forms",
            "postgresql://db.example/forms?password=s3cret",
            "postgres://db.example/forms?user=ada@office&password=s3@cret",
            " POSTGRES://ada:s3%2Fcret@db.example/forms?sslmode=require\n",
        ] {
            assert_eq!(url.parse::<Location>().unwrap().to_string(), "postgres://db.example/forms");
        }
    }

    #[test]
    fn other_connection_strings_are_refused_and_not_repeated() {
        for given in [
            "host=db password=s3cret",
            "host = db dbname = s3cret",
            "dbname=forms password='s3cret://x'",
            "Server=db;Database=forms;User Id=ada;Pwd=s3cret;",
            "Data Source=s3cret",
            "ada:s3cret@db.example/forms",
            "postgres:/ada:s3cret@db.example/forms",
            "pgsql:host=s3cret",
            "jdbc:postgresql://db.example/forms?password=s3cret",
            "jdbc:oracle:thin:ada/s3cret@db",
            "\"postgres://ada:s3cret@db.example/forms\"",
            "/var/run/postgresql password=s3cret",
            "postgres://ada:12/s3cret@db.example/forms",
            "postgres://ada:12?s3cret@db.example/forms",
            "postgres://ada:12#s3cret@db.example/forms",
            "postgres://ada:s3cret/forms",
            "postgres://db.example/forms password=s3cret",
            "postgres://db.example/forms?sslmode=require;password=s3cret",
            "postgres://db.example/forms?Password=s3cret",
        ] {
            let refusal = given.parse::<Location>().err().unwrap_or_else(|| panic!("{given} was taken"));
            assert!(!refusal.contains("s3cret"), "{refusal}");
        }
    }

    #[test]
    fn a_folder_may_have_an_odd_name() {
        for given in
            ["year=2025", "./host=db", "data/user=ada", r"C:\ada@office\forms", "ada@office", "run 10:30"]
        {
            assert!(given.parse() == Ok(Location::Folder(given.into())), "{given}");
        }
    }
}
