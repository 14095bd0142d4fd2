//! Plain code that checks what the engines find. It shares nothing with them but the model.
//!
//! Each function takes a certificate, which may be forged, and returns either a fact that the plain
//! rules bear out or [`Stop::Refused`]. None expands a state that its certificate does not list.

pub(crate) mod automaton;
pub(crate) mod graph;
pub(crate) mod interpreter;
pub(crate) mod merge;
pub(crate) mod motion;
pub(crate) mod runs;
pub(crate) mod solutions;
pub(crate) mod strategy;

use crate::model::limits::{Limited, Stop};

pub(crate) fn require(holds: bool, otherwise: &str) -> Limited<()> {
    if holds { Ok(()) } else { Err(Stop::refused(otherwise)) }
}
