//! Two tiles with one label leave when at most three segments join them through empty cells.

use super::grid::{self, Cell, Grid, Square};
use crate::format::Error;
use crate::model::bits;
use crate::model::columns::aligned;
use crate::model::pairs::{Geometry, PairRules, Tiles, each_match};
use crate::model::picture::{Colour, Picture, Shape, pen, point};

const CELL: f64 = 36.0;

pub(super) struct ShisenSho {
    pub tiles: Tiles,
    pub squares: Vec<Square>,
    pub grid: Grid,
    /// How the file writes a tile that matches no other.
    pub filler: String,
}

impl PairRules for ShisenSho {
    const PORTS_LEAVE_ALONE: bool = false;
    const NAMING: &str = "`r2c5` is the tile in row 2 and column 5, and `r2c5-r4c1` is a move";

    fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    fn can_remove(&self, there: impl FnMut(usize) -> bool, pair: [usize; 2]) -> bool {
        self.grid.joins(there, pair.map(|tile| self.squares[tile]))
    }

    fn each_move(&self, state: &[u64], mut visit: impl FnMut([usize; 2])) {
        each_match(&self.tiles, state, |pair| {
            if self.can_remove(|tile| bits::get(state, tile), pair) {
                visit(pair);
            }
        });
    }

    fn obstacle(&self, state: &[u64], pair: [usize; 2]) -> Option<String> {
        let ends = pair.map(|tile| self.squares[tile]);
        let [from, to] = ends.map(grid::name);
        let blocked = !self.grid.walks(state, ends);
        blocked.then(|| format!("no path of up to three segments joins `{from}` and `{to}`"))
    }

    fn is_free(&self, state: &[u64], tile: usize) -> bool {
        let mut set = self.tiles.set(tile).tiles.clone();
        set.any(|other| {
            other != tile
                && bits::get(state, other)
                && self.can_remove(|tile| bits::get(state, tile), [tile, other])
        })
    }

    fn tile_name(&self, tile: usize) -> String {
        grid::name(self.squares[tile])
    }

    fn tile_named(&self, name: &str) -> Option<usize> {
        let [rows, columns] = self.grid.size;
        let square = grid::named(name).filter(|&[row, column]| row < rows && column < columns)?;
        match self.grid.get(square) {
            Cell::Tile(tile) => Some(tile as usize),
            _ => None,
        }
    }

    fn why_unsolvable(&self) -> Option<Error> {
        let filler =
            self.grid.rows().flatten().find(|&square| self.grid.get(square) == Cell::Wall)?;
        let name = grid::name(filler);
        Some(Error::new(format!(
            "this is no whole position: the filler at `{name}` matches no tile"
        )))
    }

    fn describe(&self, state: &[u64]) -> String {
        let word = |square| match self.grid.get(square) {
            Cell::Tile(tile) if bits::get(state, tile as usize) => {
                &self.tiles.set(tile as usize).label
            }
            Cell::Wall => self.filler.as_str(),
            _ => ".",
        };
        aligned(&self.grid.rows().map(|row| row.map(word).collect()).collect::<Vec<_>>())
    }

    fn geometry(&self) -> Geometry {
        let mut picture = Picture::default();
        let width = CELL.max(self.tiles().drawn_width());
        let at = |[row, column]: Square| point(column as f64 * width, row as f64 * CELL);
        let [rows, columns] = self.grid.size.map(|size| size - 2);
        picture.add(Shape::Rectangle {
            centre: (at([1, 1]) + at([rows, columns])) * 0.5,
            size: at([rows, columns]) + point(4.0, 4.0),
            rounding: 4.0,
            fill: None,
            pen: Some(pen(Colour::GREY, 0.6)),
        });
        let numbers =
            (1..=rows).map(|row| (row, [row, 0])).chain((1..=columns).map(|c| (c, [0, c])));
        for (number, square) in numbers {
            picture.add(Shape::text(at(square), &number.to_string(), 11.0, Colour::GREY));
        }
        let size = point(width - 2.0, CELL - 2.0);
        for square in
            self.grid.rows().flatten().filter(|&square| self.grid.get(square) == Cell::Wall)
        {
            let (centre, fill) = (at(square), Some(Colour(0xd0d7de)));
            picture.add(Shape::Rectangle { centre, size, rounding: 4.0, fill, pen: None });
        }
        Geometry {
            backdrop: picture,
            centres: self.squares.iter().copied().map(at).collect(),
            size,
        }
    }
}
