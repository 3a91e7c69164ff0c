//! Statements that both SQLite and PostgreSQL run, written with `?` for each argument.

use std::fmt::Write;

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, AnyConnection, Arguments, AssertSqlSafe, Decode, FromRow, Row, Type};

use crate::fault::Result;

/// A connection, in a transaction or not.
pub(crate) type Db = AnyConnection;

/// PostgreSQL wants to know the type of a null.
#[derive(Clone)]
pub(crate) enum Arg {
    Int(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
}

macro_rules! arguments {
    ($($from:ty => |$it:ident| $arg:expr;)*) => {
        $(impl From<$from> for Arg {
            fn from($it: $from) -> Self {
                $arg
            }
        })*
    };
}

arguments! {
    i64 => |it| Self::Int(Some(it));
    usize => |it| Self::Int(Some(it as i64));
    bool => |it| Self::Int(Some(it.into()));
    Option<i64> => |it| Self::Int(it);
    // PostgreSQL's text can't hold a NUL.
    String => |it| Self::Text(Some(if it.contains('\0') { it.replace('\0', "\u{FFFD}") } else { it }));
    &str => |it| it.to_owned().into();
    &String => |it| it.clone().into();
    Option<&str> => |it| it.map_or(Self::Text(None), Self::from);
    &Option<String> => |it| it.as_deref().into();
    Vec<u8> => |it| Self::Bytes(it);
}

/// A statement and its arguments. Its text is always the program's own.
#[derive(Clone, Default)]
pub(crate) struct Sql {
    text: String,
    args: Vec<Arg>,
}

macro_rules! sql {
    ($text:expr $(, $arg:expr)* $(,)?) => {
        $crate::db::sql::Sql::default().then($text, vec![$($arg.into()),*])
    };
}
pub(crate) use sql;

impl Sql {
    pub(crate) fn then(mut self, text: &str, args: Vec<Arg>) -> Self {
        self.text.push(' ');
        self.text.push_str(text);
        self.args.extend(args);
        self
    }

    pub(crate) fn join(self, other: Self) -> Self {
        self.then(&other.text, other.args)
    }

    /// Adds a condition if there is a value for it.
    pub(crate) fn and(self, condition: &str, value: Option<impl Into<Arg>>) -> Self {
        value.into_iter().fold(self, |sql, value| sql.then("AND", vec![]).then(condition, vec![value.into()]))
    }

    /// Adds `(?, ?, …)`.
    pub(crate) fn list(self, values: impl IntoIterator<Item = impl Into<Arg>>) -> Self {
        let args: Vec<Arg> = values.into_iter().map(Into::into).collect();
        let marks = if args.is_empty() { "NULL".to_owned() } else { vec!["?"; args.len()].join(",") };
        self.then(&format!("({marks})"), args)
    }

    fn parts(self) -> (AssertSqlSafe<String>, AnyArguments) {
        let (mut text, mut bound) = (String::new(), AnyArguments::default());
        for (number, piece) in self.text.split('?').enumerate() {
            let _ = if number == 0 { text.write_str(piece) } else { write!(text, "${number}{piece}") };
        }
        for arg in self.args {
            let added = match arg {
                Arg::Int(it) => bound.add(it),
                Arg::Text(it) => bound.add(it),
                Arg::Bytes(it) => bound.add(it),
            };
            added.expect("numbers, text and bytes can always be bound");
        }
        (AssertSqlSafe(text), bound)
    }

    /// The number of rows that changed.
    pub(crate) async fn run(self, db: &mut Db) -> Result<u64> {
        let (text, args) = self.parts();
        Ok(sqlx::query_with(text, args).execute(db).await?.rows_affected())
    }

    pub(crate) async fn rows(self, db: &mut Db) -> Result<Vec<AnyRow>> {
        let (text, args) = self.parts();
        Ok(sqlx::query_with(text, args).fetch_all(db).await?)
    }

    pub(crate) async fn all<T: for<'r> FromRow<'r, AnyRow>>(self, db: &mut Db) -> Result<Vec<T>> {
        Ok(self.rows(db).await?.iter().map(T::from_row).collect::<Result<_, _>>()?)
    }

    pub(crate) async fn first<T: for<'r> FromRow<'r, AnyRow>>(self, db: &mut Db) -> Result<Option<T>> {
        Ok(self.all(db).await?.into_iter().next())
    }

    /// The first column of each row.
    pub(crate) async fn column<T: Type<Any> + for<'r> Decode<'r, Any>>(self, db: &mut Db) -> Result<Vec<T>> {
        Ok(self.all::<(T,)>(db).await?.into_iter().map(|(it,)| it).collect())
    }

    /// A count or a new id.
    pub(crate) async fn number(self, db: &mut Db) -> Result<i64> {
        Ok(self.column::<Option<i64>>(db).await?.into_iter().flatten().next().unwrap_or(0))
    }
}

/// Many rows of `N` columns as text, with nothing for NULL. They come from the database as one value, which is
/// several times sooner than row by row.
pub(crate) struct Packed<const N: usize>(String);

impl<const N: usize> Packed<N> {
    const BETWEEN: char = '\x1f';

    /// `from` is all that follows FROM.
    pub(crate) async fn select(db: &mut Db, columns: [&str; N], from: Sql) -> Result<Self> {
        let between = Self::BETWEEN;
        let cells = columns.map(|it| format!("replace(COALESCE(CAST({it} AS TEXT), ''), '{between}', ' ')"));
        let all = format!("string_agg({}, '{between}') FROM", cells.join(&format!(" || '{between}' || ")));
        let text = sql!("SELECT").then(&all, vec![]).join(from).column::<Option<String>>(db).await?;
        Ok(Self(text.into_iter().flatten().next().unwrap_or_default()))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = [&str; N]> {
        let mut cells = self.0.split(Self::BETWEEN).filter(|_| !self.0.is_empty()).peekable();
        std::iter::from_fn(move || {
            cells.peek()?;
            Some(std::array::from_fn(|_| cells.next().unwrap_or("")))
        })
    }
}

/// Inserts many rows with few statements. `into` is a table with its columns.
pub(crate) async fn insert(db: &mut Db, into: &str, rows: Vec<Vec<Arg>>) -> Result<()> {
    let mut rows = rows.into_iter();
    while let Some(first) = rows.next() {
        let start = sql!("INSERT INTO").then(into, vec![]).then("VALUES", vec![]).list(first);
        let some = rows.by_ref().take(99).fold(start, |sql, row| sql.then(",", vec![]).list(row));
        some.run(db).await?;
    }
    Ok(())
}

/// The variant whose name is in a column.
pub(crate) fn variant<T: serde::de::DeserializeOwned>(row: &AnyRow, column: &str) -> sqlx::Result<T> {
    serde_json::from_value(row.try_get::<Option<String>, _>(column)?.into()).map_err(sqlx::Error::decode)
}

/// The value whose JSON is in a column.
pub(crate) fn parsed<T: serde::de::DeserializeOwned>(row: &AnyRow, column: &str) -> sqlx::Result<T> {
    serde_json::from_str(&row.try_get::<String, _>(column)?).map_err(sqlx::Error::decode)
}
