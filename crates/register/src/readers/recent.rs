//! A small cache of what is costly to make.

use std::sync::{Arc, Mutex, PoisonError};

use affiant_core::Error;

/// How many things are kept.
const KEPT: usize = 12;

/// The last few things that were made, by what they were made from.
pub(super) struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K: PartialEq + Clone, V> Recent<K, V> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn get(&self, key: &K, make: impl FnOnce() -> Result<V, Error>) -> Result<Arc<V>, Error> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = all().iter().find(|it| it.0 == *key) {
            return Ok(known.clone());
        }
        let (made, mut all) = (Arc::new(make()?), all());
        all.insert(0, (key.clone(), made.clone()));
        all.truncate(KEPT);
        Ok(made)
    }
}
