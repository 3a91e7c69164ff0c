//! Who sent a request, and the headers that say so.

use affiant_register::{Account, Role};
use axum::http::{HeaderMap, header};
use serde::Serialize;

pub(crate) const COOKIE: &str = "affiant_session";

/// Who sent a request.
#[derive(Debug, Clone, Serialize, utoipa::ToSchema)]
pub(crate) struct User {
    #[serde(flatten)]
    pub(crate) account: Account,
    /// Whether they signed in. If not, the register has no accounts, and they are at its machine.
    pub(crate) signed_in: bool,
}

impl User {
    pub(crate) fn is(&self, role: Role) -> bool {
        self.account.role >= role
    }
}

pub(crate) fn header(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|it| it.to_str().unwrap_or("?"))
}

pub(crate) fn cookie<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    header(headers, header::COOKIE)?.split(';').find_map(|it| it.trim().strip_prefix(name)?.strip_prefix('='))
}

/// The API token or the session's secret that a request carries.
pub(crate) fn secret(headers: &HeaderMap) -> Option<&str> {
    let bearer = header(headers, header::AUTHORIZATION).and_then(|it| it.split_once(' '));
    bearer
        .filter(|it| it.0.eq_ignore_ascii_case("bearer"))
        .map(|it| it.1.trim())
        .or_else(|| cookie(headers, COOKIE))
}
