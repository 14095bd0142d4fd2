//! An exhaustive verifier and state-space explorer for the gadgets of hardness proofs.

mod bits;
mod gadget;
mod games;
mod sat;
mod search;

pub use gadget::Error;
pub use games::Gadget;
