//! The engines. They see a game through its trait alone, and no game's name is in here.

pub(crate) mod automaton;
pub(crate) mod budget;
pub(crate) mod cluster;
mod compose;
pub(crate) mod enumerate;
pub(crate) mod explicit;
mod explorer;
pub(crate) mod initial;
pub(crate) mod question;
pub(crate) mod retrograde;
pub(crate) mod solve;
pub(crate) mod spill;
mod symbolic;

pub use explorer::Engine;
pub(crate) use explorer::Explorer;
