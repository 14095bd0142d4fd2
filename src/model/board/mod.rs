//! Boards of square or hexagonal cells: written as text pictures, and built from smaller boards.

mod assemble;
mod cells;
pub(crate) mod drawing;
mod grid;
pub(crate) mod puzzlink;
mod text;
pub(crate) mod words;
pub(crate) mod writer;

pub(crate) use assemble::{BoardFormat, KEYS};
pub(crate) use cells::{Board, MAX_CELLS, MAX_SIDE};
pub(crate) use grid::{Grid, Side, Spot, Turn, bounds, regions};
pub(crate) use text::{aligned, lines, number, tokens};
pub(crate) use words::Words;
