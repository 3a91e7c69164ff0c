//! What some calls used.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Calls and tokens. A count that the endpoint did not give is `None`, never zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Requests that were answered, repairs among them.
    pub calls: u64,
    /// Tasks that were answered from the reply cache.
    pub from_cache: u64,
    /// Tokens sent.
    pub input: Option<u64>,
    /// Of those, the ones that the provider had cached.
    pub cached: Option<u64>,
    /// Tokens received.
    pub output: Option<u64>,
    /// Of those, the ones spent on reasoning.
    pub reasoning: Option<u64>,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        let sum =
            |own: Option<u64>, more: Option<u64>| own.into_iter().chain(more).reduce(u64::saturating_add);
        *self = Self {
            calls: self.calls + other.calls,
            from_cache: self.from_cache + other.from_cache,
            input: sum(self.input, other.input),
            cached: sum(self.cached, other.cached),
            output: sum(self.output, other.output),
            reasoning: sum(self.reasoning, other.reasoning),
        };
    }
}
