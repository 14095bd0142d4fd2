//! An exhaustive verifier and state-space explorer for the gadgets of hardness proofs.
//!
//! Open a [`Gadget`], explore it with some [`Options`], and read the [`Report`]:
//!
//! ```
//! use gadget_explorer::{Gadget, Options, Verdict};
//!
//! let crossover = Gadget::open("gadgets/crossover.toml")?;
//! let report = crossover.explore(&Options::default())?;
//! let (_, verdict) = report.verdicts().find(|(says, _)| says.contains("Full Crossing")).unwrap();
//! assert_eq!(verdict, Verdict::Fails);
//! assert!(report.is_as_expected());
//! # Ok::<(), gadget_explorer::Error>(())
//! ```
//!
//! [`Report::results`] has the counts, diagrams, tables and evidence as the types of [`results`].
//! [`Gadget::replay`] plays moves, and [`Gadget::solve`] decides a whole puzzle:
//!
//! ```
//! use gadget_explorer::results::Answer;
//! use gadget_explorer::{Gadget, Options};
//!
//! let (puzzle, options) = (Gadget::open("ncl/good_drawing")?, Options::default());
//! let Some(Answer::Moves { solution: Some(moves), .. }) = puzzle.solve(&options)?.answer else {
//!     panic!("it is solvable");
//! };
//! assert_eq!(puzzle.replay(&moves, &options)?.legal, Some(true));
//! # Ok::<(), gadget_explorer::Error>(())
//! ```
//!
//! Each result displays as its command prints it, and its `to_json` gives what `--json` prints. Bad
//! input is an [`Error`], which has the place of the mistake. Reaching a limit is not an error.

#![warn(missing_docs)]

mod behaviour;
mod check;
mod claims;
mod cli;
mod engines;
mod format;
mod games;
mod model;
mod reduce;
mod render;
mod report;
mod synth;
#[cfg(test)]
mod testing;

pub use claims::Verdict;
pub use cli::run as run_command_line;
pub use engines::Engine;
pub use engines::options::{Monitor, Options};
pub use format::{Error, Warning};
pub use games::Gadget;
#[doc(inline)]
pub use report::results;
pub use report::{Comparison, Replay, Report, Solution};
