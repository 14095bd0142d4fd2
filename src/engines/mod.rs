//! The engines. They see a game through its trait alone, and no game's name is in here.

pub(crate) mod attractor;
pub(crate) mod automaton;
pub(crate) mod certificate;
mod compose;
pub(crate) mod count;
mod decomposition;
pub(crate) mod explicit;
mod explorer;
pub(crate) mod external;
pub(crate) mod initial;
pub(crate) mod motion;
pub(crate) mod options;
pub(crate) mod path;
pub(crate) mod question;
pub(crate) mod retrograde;
pub(crate) mod sat;
pub(crate) mod solve;
mod symbolic;

pub use explorer::Engine;
pub(crate) use explorer::Explorer;
