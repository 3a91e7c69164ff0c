//! The commands that use a register.

pub(crate) mod accounts;
pub(crate) mod add;
mod evaluations;
pub(crate) mod export;
mod forget;
mod forms;
mod how;
pub(crate) mod lookup;
pub(crate) mod print;
pub(crate) mod publish;
pub(crate) mod review;
mod roster;
pub(crate) mod serve;
pub(crate) mod store;
pub(crate) mod upkeep;
