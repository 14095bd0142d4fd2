//! The nonogram of van Rijn's Theorem 7.2.5: the circuit on a grid of subnonograms.
//!
//! The thesis starts from the planar graph, with its crossovers. Edges here cross in one subnonogram
//! made for that, so the graph stays acyclic. It has to: in a nonogram a cycle can feed itself.

use std::fmt::Write;

use super::circuit::{Circuit, Kind};
use super::router::{NORTH, Routing, SOUTH, Sides, Tile, TileKind, Vertex, route};
use super::{Construction, Reduction, list, require_at_most};
use crate::format::{Result, Source, Table, library};
use crate::games::nonogram::Clues;
use crate::model::board::{MAX_CELLS, Spot};
use crate::model::limits::{Budget, Limited, Stop};

const SIZE: Stop = Stop::Capacity("a board, 4,194,304 places and 30,000 a side");
const BAND: usize = 5;
const PERIOD: usize = 12;
/// Joining the subnonograms takes at least this much memory for each cell, and checks no budget.
const CELL_BYTES: u64 = 64;
/// No line is to be longer than a board's side.
const MOST_PLACES: usize = 2_400;

/// The gadget of a tile, and its clockwise turn in degrees.
fn gadget(circuit: &Circuit, tile: &Tile) -> (&'static str, u16) {
    let turn = if tile.edges[SOUTH].is_some() { 0 } else { 90 };
    match tile.kind {
        TileKind::Vertex(index) => match circuit.vertices[index].kind {
            Kind::Target => ("victory", 0),
            kind => (kind.name(), 0),
        },
        TileKind::Wire => ("wire", turn),
        TileKind::Turn => (if turn == 0 { "right" } else { "left" }, turn),
        TileKind::Crossing => ("crossing", 0),
    }
}

pub(super) fn puzzle(circuit: &Circuit, budget: &Budget) -> Limited<Construction> {
    require_at_most(circuit.vertices.len(), MAX_CELLS / (PERIOD * PERIOD), SIZE)?;
    let vertices = circuit.vertices.iter().map(|vertex| Vertex {
        inputs: vertex.inputs.clone(),
        outputs: vertex.outputs.clone(),
        sides: Sides::usual(vertex.inputs.len(), vertex.outputs.len()),
    });
    let fits = |rows: usize, columns: usize| {
        rows.max(columns) <= MOST_PLACES
            && (rows * PERIOD + BAND) * (columns * PERIOD + BAND) <= MAX_CELLS
    };
    let Routing { tiles, .. } = route(&vertices.collect::<Vec<_>>(), &fits, &SIZE, budget)?;
    budget.reserve((tiles.len() * PERIOD * PERIOD) as u64 * CELL_BYTES)?;
    let mut parts = format!("format = 1\ngame = 'nonogram'\nband = {BAND}\n");
    // For each edge, the tile from which it first runs north.
    let mut begins = vec![Spot::default(); circuit.edges];
    for (&place, tile) in &tiles {
        let (gadget, turn) = gadget(circuit, tile);
        let at = [place.row, place.column].map(|index| index as usize * PERIOD + 1);
        let _ = writeln!(
            parts,
            "[[part]]\nname = '{place}'\ngadget = '{gadget}.toml'\nat = {at:?}\nturn = {turn}"
        );
        tile.edges[NORTH].into_iter().for_each(|edge| begins[edge] = place);
    }
    let file = Table::parse(&Source::new(&library::path("nonogram/circuit"), &parts));
    let clues = file
        .and_then(|file| Clues::of_file(&file))
        .expect("the library's subnonograms fit together");
    let (height, width) = (clues.rows.len(), clues.columns.len());
    let output = |edge: usize| {
        let place = begins[edge];
        let gadget = library::table(&format!("nonogram/{}", gadget(circuit, &tiles[&place]).0));
        let port = gadget.require("outputs").and_then(|ports| ports.one_or_more()[0].text());
        let spot = port.and_then(|port| clues.spot(&format!("{place}.{port}")));
        format!("{} coloured", spot.expect("an edge begins at an output"))
    };
    Ok(Construction {
        game: "nonogram",
        after: "The reduction of van Rijn 2012, Theorem 7.2.5",
        keys: list("rows", clue_lines(&clues.rows, " "))
            + &list("columns", clue_lines(&clues.columns, " ")),
        size: format!("{height} by {width} cells"),
        decoder: circuit.decoder(output),
    })
}

fn clue_lines(lines: &[Vec<u32>], gap: &str) -> Vec<String> {
    lines.iter().map(|runs| runs.iter().map(u32::to_string).collect::<Vec<_>>().join(gap)).collect()
}

impl Reduction {
    /// A nonogram in the `.non` format.
    pub fn as_non(&self) -> Result<String> {
        let clues =
            Clues::of_file(&Table::parse(&Source::new("reduction.toml".as_ref(), &self.text))?)?;
        let [rows, columns] =
            [&clues.rows, &clues.columns].map(|lines| clue_lines(lines, ",").join("\n"));
        let (height, width) = (clues.rows.len(), clues.columns.len());
        Ok(format!("width {width}\nheight {height}\n\nrows\n{rows}\n\ncolumns\n{columns}\n"))
    }
}
