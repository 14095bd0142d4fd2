//! Boards of square or hexagonal cells: written as text pictures, and built from smaller boards.

pub(crate) mod drawing;
mod grid;
mod layout;
mod parts;
mod text;

pub(crate) use grid::{Grid, Side, Spot, Turn, bounds};
pub(crate) use layout::{Cell, Layout};
pub(crate) use layout::{MAX_CELLS, MAX_SIDE};
pub(crate) use parts::{Named, Part, add_name, add_second_names, named};
pub(crate) use text::{aligned, lines, tokens};
