//! All that the rest of a puzzle can see of a gadget, and how two such views compare.

pub(crate) mod compare;
pub(crate) mod diagram;
pub(crate) mod explain;
pub(crate) mod starts;
pub(crate) mod states;

use crate::search::budget::Limit;
use starts::Diagrams;

/// A gadget's behaviour, by the kind of game.
pub(crate) enum Behaviour {
    Moves(Diagrams),
}

impl Behaviour {
    pub fn diagrams(&self) -> Option<&Diagrams> {
        match self {
            Self::Moves(diagrams) => Some(diagrams),
        }
    }

    /// The limit that left some of it unknown.
    pub fn limit(&self) -> Option<Limit> {
        match self {
            Self::Moves(diagrams) => diagrams.starts.iter().find_map(|start| start.limit),
        }
    }
}
