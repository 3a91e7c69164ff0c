//! Who may do what: accounts, their sessions and their API tokens.

use std::sync::LazyLock;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};
use tokio::sync::Semaphore;
use utoipa::ToSchema;

use crate::clock::{after, now};
use crate::db::{Db, Register, insert, parsed, sql, variant};
use crate::digest::sha256;
use crate::engine::blocking;
use crate::fault::{Cause, Fault, Result};
use crate::words::word;

const UNITS: &str = "SELECT DISTINCT unit FROM roster WHERE unit IS NOT NULL ORDER BY unit";
const SHORTEST_PASSWORD: usize = 10;
/// Failed sign-ins count for this many seconds.
const MEMORY: i64 = 15 * 60;
/// How many may fail for one name from one address, from one address, and for one name. So no one address can lock a name.
const TRIES: [i64; 3] = [5, 30, 100];
const SESSION_SECONDS: i64 = 12 * 60 * 60;

/// Each hash takes 19 MB, so only a few are made at once.
static HASHING: Semaphore = Semaphore::const_new(4);
/// A name with no account takes as long to refuse as a wrong password does.
static DECOY: LazyLock<String> = LazyLock::new(|| hash("decoy").unwrap_or_default());

/// What an account may do. Each may do all that the one before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Look, search and export.
    Viewer,
    /// Upload and review.
    Reviewer,
    /// Delete, read again, set the roster and manage accounts.
    Admin,
}

/// Someone who can sign in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Account {
    /// Reviews are recorded under it.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// The units of the roster whose records they see. With none, they see all.
    pub units: Vec<String>,
}

/// What to set in an account. A new one needs a role, and a password or `no_password`.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct AccountChange {
    /// What they may do.
    pub role: Option<Role>,
    /// Their new password.
    pub password: Option<String>,
    /// The units that they see. An empty list lifts the limit.
    pub units: Option<Vec<String>>,
    /// They sign in only through an OpenID Connect provider.
    pub no_password: bool,
}

/// An API token. Only its hash is stored.
#[derive(Debug, Clone, Serialize, ToSchema, FromRow)]
pub struct Token {
    /// For revoking it.
    pub id: i64,
    /// Whose it is. It has their role.
    pub account: String,
    /// What it is for.
    pub label: String,
    /// When it was made.
    pub made_at: String,
}

impl FromRow<'_, AnyRow> for Account {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self { name: row.try_get("name")?, role: variant(row, "role")?, units: parsed(row, "units")? })
    }
}

/// What a new password may end. Only a new account's ends nothing.
#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Nothing,
    Sessions,
    All,
}

fn hash(password: &str) -> Result<String> {
    Ok(Argon2::default().hash_password(password.as_bytes()).map_err(Fault::internal)?.to_string())
}

async fn issue(db: &mut Db, account: &str, label: Option<&str>) -> Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(Fault::internal)?;
    let (secret, expires_at) =
        (format!("aff_{}", sha256(random)), label.is_none().then(|| after(SESSION_SECONDS)));
    let keep = "INSERT INTO tokens (hash, account, label, made_at, expires_at) SELECT ?, name, ?, ?, ? FROM accounts WHERE name = ?";
    match sql!(keep, sha256(&secret), label, now(), &expires_at, account).run(db).await? {
        0 => Err(Fault::absent(format!("account `{account}`"))),
        _ => Ok(secret),
    }
}

/// Units as the roster spells them. One that it lacks is refused, since its account would see nothing.
async fn known_units(db: &mut Db, given: &[String]) -> Result<Vec<String>> {
    let all: Vec<String> = sql!(UNITS).column(db).await?;
    let known = |unit: &String| {
        let found = all.iter().find(|it| it.to_lowercase() == unit.trim().to_lowercase()).cloned();
        found.ok_or_else(|| {
            Fault::invalid(format!("the roster has no unit `{unit}`; it has: {}", all.join(", ")))
        })
    };
    given.iter().map(known).collect()
}

async fn keeps_an_admin(db: &mut Db) -> Result<()> {
    if sql!("SELECT COUNT(*) FROM accounts WHERE role = 'admin' AND units <> '[]'").number(db).await? > 0 {
        return Err(Fault::invalid("an admin manages accounts, so an admin can't be limited to some units"));
    }
    match sql!("SELECT COUNT(*) FROM accounts WHERE role = 'admin'").number(db).await? {
        0 => Err(Fault::invalid("a register with accounts needs an admin; make one first")),
        _ => Ok(()),
    }
}

impl Register {
    /// The accounts, by name.
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        sql!("SELECT name, role, units FROM accounts ORDER BY name").all(&mut *self.read().await?).await
    }

    /// Whether anyone has an account. From then on everyone must sign in.
    pub async fn has_accounts(&self) -> Result<bool> {
        Ok(sql!("SELECT COUNT(*) FROM accounts").number(&mut *self.read().await?).await? > 0)
    }

    /// Makes an account or changes one. A new password ends its sessions and its API tokens.
    pub async fn set_account(&self, name: &str, change: AccountChange) -> Result<Account> {
        self.write_account(name, change, Ends::All).await
    }

    /// Makes an account, unless there is one of that name.
    pub async fn add_account(&self, name: &str, change: AccountChange) -> Result<Account> {
        self.write_account(name, change, Ends::Nothing).await
    }

    /// Changes someone's password at their own wish, which ends their sessions and leaves their API tokens.
    pub async fn change_password(&self, name: &str, password: String) -> Result<()> {
        let change = AccountChange { password: Some(password), ..AccountChange::default() };
        self.write_account(name, change, Ends::Sessions).await.map(drop)
    }

    async fn write_account(&self, name: &str, change: AccountChange, ends: Ends) -> Result<Account> {
        let AccountChange { role, password, units, no_password } = change;
        let is_plain = |c: char| c.is_alphanumeric() || "._-@+'".contains(c);
        if !(1..=64).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            return Err(Fault::invalid("a name has 1 to 64 letters, digits, or any of . _ - @ + '"));
        }
        if password.as_ref().is_some_and(|it| !(SHORTEST_PASSWORD..=1024).contains(&it.chars().count())) {
            return Err(Fault::invalid(format!(
                "a password has at least {SHORTEST_PASSWORD} characters, and at most 1,024"
            )));
        }
        let (role, hashed) =
            (role.map(word), blocking(move || password.as_deref().map(hash).transpose()).await??);
        // No password has an empty hash.
        let (hashed, mut tx) = (hashed.or(no_password.then(String::new)), self.write().await?);
        let units = match units {
            Some(units) => Some(serde_json::to_string(&known_units(&mut tx, &units).await?)?),
            None => None,
        };
        let change = "UPDATE accounts SET role = COALESCE(?, role), password = COALESCE(?, password), units = COALESCE(?, units) WHERE name = ?";
        if sql!(change, &role, &hashed, &units, name).run(&mut tx).await? == 0 {
            let (role, hashed) = role
                .zip(hashed)
                .ok_or_else(|| Fault::invalid("a new account needs a role and a password"))?;
            sql!(
                "INSERT INTO accounts VALUES (?, ?, ?, ?)",
                name,
                role,
                hashed,
                units.as_deref().unwrap_or("[]")
            )
            .run(&mut tx)
            .await?;
        } else if ends == Ends::Nothing {
            return Err(Fault::new(
                Cause::Conflict,
                format!("there is an account `{name}` already; reset its password instead"),
            ));
        } else if hashed.is_some() {
            sql!(
                "DELETE FROM tokens WHERE account = ? AND (label IS NULL OR ? > 0)",
                name,
                ends == Ends::All
            )
            .run(&mut tx)
            .await?;
            sql!("DELETE FROM attempts WHERE account = ?", sha256(name)).run(&mut tx).await?;
        }
        keeps_an_admin(&mut tx).await?;
        let account =
            sql!("SELECT name, role, units FROM accounts WHERE name = ?", name).first(&mut tx).await?;
        tx.commit().await?;
        account.ok_or_else(|| Fault::absent("such account"))
    }

    /// Deletes an account with its sessions and tokens. Its reviews keep its name.
    pub async fn remove_account(&self, name: &str) -> Result<()> {
        let mut tx = self.write().await?;
        if sql!("DELETE FROM accounts WHERE name = ?", name).run(&mut tx).await? == 0 {
            return Err(Fault::absent(format!("account `{name}`")));
        }
        sql!("DELETE FROM tokens WHERE account = ?", name).run(&mut tx).await?;
        keeps_an_admin(&mut tx).await?;
        Ok(tx.commit().await?)
    }

    /// A session's secret, or `None` for a wrong name or password.
    pub async fn sign_in(&self, name: &str, password: String, address: &str) -> Result<Option<String>> {
        // An attempt is counted before it is checked, so that many at once can't slip past the limit.
        // Hashes are kept, because people type their password in place of their name.
        let subjects =
            [format!("{name} from {address}"), format!("from {address}"), name.to_owned()].map(sha256);
        let mut tx = self.write().await?;
        sql!("DELETE FROM attempts WHERE made_at < ?", after(-MEMORY)).run(&mut tx).await?;
        for (subject, most) in subjects.iter().zip(TRIES) {
            if sql!("SELECT COUNT(*) FROM attempts WHERE subject = ?", subject).number(&mut tx).await? >= most
            {
                return Err(Fault::new(
                    Cause::Limited,
                    "too many sign-ins have failed; try again in 15 minutes",
                ));
            }
        }
        let attempt = |subject: &String| {
            vec![subject.into(), now().into(), (&subjects[0]).into(), (&subjects[2]).into()]
        };
        insert(&mut tx, "attempts (subject, made_at, name, account)", subjects.iter().map(attempt).collect())
            .await?;
        let stored =
            sql!("SELECT password FROM accounts WHERE name = ?", name).column::<String>(&mut tx).await?.pop();
        tx.commit().await?;
        let turn = HASHING.acquire().await;
        let is_right = blocking(move || {
            let parsed = PasswordHash::new(stored.as_ref().unwrap_or(&DECOY));
            parsed.is_ok_and(|it| Argon2::default().verify_password(password.as_bytes(), &it).is_ok())
                && stored.is_some()
        });
        if !is_right.await? {
            return Ok(None);
        }
        drop(turn);
        let mut tx = self.write().await?;
        sql!("DELETE FROM attempts WHERE name = ?", &subjects[0]).run(&mut tx).await?;
        sql!("DELETE FROM tokens WHERE expires_at < ?", now()).run(&mut tx).await?;
        let secret = issue(&mut tx, name, None).await?;
        tx.commit().await?;
        Ok(Some(secret))
    }

    /// A session's secret for the account whose name an identity provider has vouched for.
    pub async fn sign_in_vouched(&self, name: &str) -> Result<String> {
        let mut tx = self.write().await?;
        let names: Vec<String> =
            sql!("SELECT name FROM accounts WHERE lower(name) = lower(?)", name).column(&mut tx).await?;
        let own = names.iter().find(|it| *it == name || names.len() == 1);
        let unknown =
            || Fault::new(Cause::Forbidden, format!("`{name}` has no account here; ask an admin for one"));
        let secret = issue(&mut tx, own.ok_or_else(unknown)?, None).await?;
        tx.commit().await?;
        Ok(secret)
    }

    /// The roster's units.
    pub async fn units(&self) -> Result<Vec<String>> {
        sql!(UNITS).column(&mut *self.read().await?).await
    }

    /// Ends a session.
    pub async fn sign_out(&self, secret: &str) -> Result<()> {
        self.change(sql!("DELETE FROM tokens WHERE hash = ? AND label IS NULL", sha256(secret)))
            .await
            .map(drop)
    }

    /// Whose session or API token this is.
    pub async fn account_of(&self, secret: &str) -> Result<Option<Account>> {
        let find = "SELECT name, role, units FROM tokens JOIN accounts ON name = account WHERE hash = ? AND (expires_at IS NULL OR expires_at > ?)";
        sql!(find, sha256(secret), now()).first(&mut *self.read().await?).await
    }

    /// Makes an API token, and gives its secret for the only time.
    pub async fn make_token(&self, account: &str, label: &str) -> Result<String> {
        let mut tx = self.write().await?;
        let secret = issue(&mut tx, account, Some(&label.chars().take(100).collect::<String>())).await?;
        tx.commit().await?;
        Ok(secret)
    }

    /// The API tokens of one account, or of all.
    pub async fn tokens(&self, account: Option<&str>) -> Result<Vec<Token>> {
        let tokens = sql!("SELECT id, account, label, made_at FROM tokens WHERE label IS NOT NULL")
            .and("account = ?", account);
        tokens.join(sql!("ORDER BY id")).all(&mut *self.read().await?).await
    }

    /// Revokes an API token, which must be that of `account` if one is given.
    pub async fn revoke_token(&self, id: i64, account: Option<&str>) -> Result<()> {
        match self
            .change(
                sql!("DELETE FROM tokens WHERE id = ? AND label IS NOT NULL", id).and("account = ?", account),
            )
            .await?
        {
            0 => Err(Fault::absent(format!("token {id}"))),
            _ => Ok(()),
        }
    }
}
