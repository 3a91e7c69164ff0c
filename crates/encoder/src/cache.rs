//! The folder in which affiant keeps what it can fetch or make again.

use std::env;
use std::path::PathBuf;

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// `AFFIANT_CACHE`, or else affiant's folder in the platform's cache. It may not exist yet.
pub fn cache_dir() -> PathBuf {
    let platform = if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        env::home_dir().map(|home| home.join("Library/Caches"))
    } else {
        variable("XDG_CACHE_HOME").or_else(|| env::home_dir().map(|home| home.join(".cache")))
    };
    // Never the temporary folder, where another user could plant a model.
    variable("AFFIANT_CACHE").unwrap_or_else(|| platform.unwrap_or_else(|| ".cache".into()).join("affiant"))
}
