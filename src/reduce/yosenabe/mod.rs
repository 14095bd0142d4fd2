//! The Yosenabe board of Iwamoto: a variable gadget for each variable of a planar formula, a grey
//! area for each clause, turns along the edges, and walls in the coloured faces.
//!
//! The board is the drawing at twice its size. Counted from 0, the cells of the drawing go to even
//! rows and odd columns. So do the squares of the walls, but their circles go to even columns, and
//! no wall's circle is in the column of a square. The last square of a row can therefore be filled
//! only by its own circle, then the one before it, and so on: each wall has its arrow in every solution.

mod drawing;
mod walls;

use super::canvas::{Canvas, board};
use super::netlist::{Netlist, short_clauses};
use super::{Construction, Decoder};
use crate::games::cnf::Dimacs;
use crate::model::board::{Spot, regions};
use crate::model::limits::{Budget, Limited};
use drawing::{EDGE, FACE};
use walls::Wall;

/// The words of a circle and of a grey cell with a total, for the values from 1 to 6.
const VALUES: [[&str; 2]; 6] =
    [["o1", "#1"], ["o2", "#2"], ["o3", "#3"], ["o4", "#4"], ["o5", "#5"], ["o6", "#6"]];

/// Where a cell of the drawing lies on the board.
fn enlarged(spot: Spot) -> Spot {
    spot.times(2) + Spot::new(0, 1)
}

/// The cells of the drawing that are neither in a face nor on an edge.
fn gadget_cells(drawing: &Canvas<u8>) -> impl Iterator<Item = (Spot, u8)> {
    let cells = drawing.spots().map(|spot| (spot, drawing[spot]));
    cells.filter(|&(_, cell)| cell != FACE && cell != EDGE)
}

/// The word of each cell of the board.
fn words(drawing: &Canvas<u8>, budget: &Budget) -> Limited<Canvas<&'static str>> {
    let (height, width) = (2 * drawing.rows.len() - 1, 2 * drawing.rows[0].len());
    budget.reserve((height * width * size_of::<&str>()) as u64)?;
    let mut words = Canvas { rows: vec![vec!["."; width]; height], origins: Vec::new() };
    for (spot, cell) in gadget_cells(drawing) {
        if cell.is_ascii_uppercase() {
            let same = spot.around().into_iter().filter(|&next| drawing[next] == cell);
            same.for_each(|next| words[enlarged(spot) + next - spot] = "#");
            words[enlarged(spot)] = "#";
            continue;
        }
        let [circle, area] = VALUES[usize::from(cell == b'r')];
        words[enlarged(spot)] = circle;
        if cell == b's' {
            continue;
        }
        // Each bend has half of the paper's turn gadget: an area, and a circle that leaves it.
        for &[before, bend, after] in drawing::edge(drawing, spot).array_windows() {
            if bend - before != after - bend {
                (words[enlarged(bend)], words[enlarged(after)]) = (area, circle);
            }
        }
    }
    let numbered = gadget_cells(drawing).filter(|(_, cell)| matches!(cell, b'X' | b'N'));
    for area in regions(numbered.map(|(spot, _)| spot), |a, b| drawing[a] == drawing[b]) {
        words[enlarged(area[0])] = "#2";
    }
    for Wall { row, columns, colour } in walls::walls(&drawing.rows, budget)? {
        let (line, [circle, square]) = (&mut words.rows[2 * row], VALUES[2 + colour]);
        (line[2 * columns.start], line[2 * columns.end - 1]) = (circle, square);
    }
    Ok(words)
}

pub(super) fn puzzle(formula: &Dimacs, budget: &Budget) -> Limited<Construction> {
    let graph = Netlist::incidence_graph(&short_clauses(formula)?, &drawing::SIGNS);
    let drawing = drawing::draw(&graph, budget)?;
    let words = words(&drawing, budget)?;
    let (keys, size) = board(words.last(), &|spot| words[spot]);
    let truths = graph.truths(&mut |_, vertex| {
        format!("{} north", enlarged(drawing::positive_occurrence(drawing.origins[vertex])))
    });
    Ok(Construction {
        game: "yosenabe",
        after: "The reduction of Iwamoto 2014",
        keys,
        size,
        decoder: Decoder { truths, ..Decoder::default() },
    })
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// The drawings of random formulas, each with its board.
    fn boards() -> impl Iterator<Item = (Canvas<u8>, Canvas<&'static str>)> {
        let (mut random, budget) =
            (fastrand::Rng::with_seed(1), Budget::new(None, None, None, None));
        (0..16).map(move |clauses| {
            let mut clause = |_| {
                (0..random.u8(..6))
                    .map(|_| random.i32(1..=5) * [1, -1][random.usize(..2)])
                    .collect()
            };
            let clauses = (0..clauses / 2).map(&mut clause).collect();
            let clauses = short_clauses(&Dimacs { variables: 5, clauses, ..Dimacs::default() });
            let graph = Netlist::incidence_graph(&clauses.unwrap(), &drawing::SIGNS);
            let drawing = drawing::draw(&graph, &budget).unwrap();
            let words = words(&drawing, &budget).unwrap();
            (drawing, words)
        })
    }

    /// The groups of neighbouring cells that `belongs` accepts and `joined` connects.
    fn groups(
        drawing: &Canvas<u8>,
        belongs: fn(u8) -> bool,
        joined: fn(u8, u8) -> bool,
    ) -> Vec<Vec<Spot>> {
        let cells = gadget_cells(drawing).filter(|&(_, cell)| belongs(cell));
        regions(cells.map(|(spot, _)| spot), |one, other| joined(drawing[one], drawing[other]))
    }

    /// The variables, and for each occurrence the path to its clause.
    fn variables(drawing: &Canvas<u8>) -> Vec<Vec<Vec<Spot>>> {
        let edges = |cells: Vec<Spot>| {
            let occurrences = cells.into_iter().filter(|&spot| b"ru".contains(&drawing[spot]));
            occurrences.map(|spot| drawing::edge(drawing, spot)).collect()
        };
        groups(drawing, |cell| !drawing::is_clause(cell), |_, _| true)
            .into_iter()
            .map(edges)
            .collect()
    }

    #[test]
    fn the_drawn_formula_is_planar_and_has_the_form_that_the_paper_needs() {
        for (drawing, _) in boards() {
            let (mut used, mut variable_at) = (BTreeSet::new(), BTreeMap::new());
            for (variable, edges) in variables(&drawing).iter().enumerate() {
                let mut occurrences: Vec<_> = edges.iter().map(|edge| drawing[edge[0]]).collect();
                occurrences.sort_unstable();
                assert_eq!(occurrences, b"ruu");
                assert!(edges.iter().flatten().all(|&spot| used.insert(spot)), "edges meet");
                variable_at.extend(edges.iter().map(|edge| (edge[edge.len() - 1], variable)));
            }
            for clause in groups(&drawing, drawing::is_clause, |one, other| one == other) {
                let variables = Vec::from_iter(clause.iter().filter_map(|s| variable_at.get(s)));
                assert!((1..=3).contains(&variables.len()));
                assert_eq!(BTreeSet::from_iter(&variables).len(), variables.len());
            }
        }
    }

    #[test]
    fn walls_of_different_colours_stand_on_the_two_sides_of_an_edge() {
        let mut pairs = 0;
        for (drawing, words) in boards() {
            // The value of the wall that covers a cell of a face.
            let value = |spot: Spot| {
                let Spot { row, column } = enlarged(spot);
                let east = &words.rows[row as usize][column as usize..];
                east.iter().find(|word| **word != ".").copied().filter(|word| *word >= "#3")
            };
            let cells = drawing.spots().filter(|&spot| drawing[spot] == FACE);
            let mut face_at = BTreeMap::new();
            for face in regions(cells, |_, _| true) {
                assert!(value(face[0]).is_some_and(|word| word.starts_with('#')));
                assert!(face.iter().all(|&spot| value(spot) == value(face[0])));
                face_at.extend(face.iter().map(|&spot| (spot, face[0])));
            }
            for spot in variables(&drawing).concat().concat() {
                let [north, east, south, west] = spot.around().map(|next| face_at.get(&next));
                if let Some((&one, &other)) = north.zip(south).or(west.zip(east)) {
                    assert_eq!(one == other, value(one) == value(other));
                    pairs += usize::from(one != other);
                }
            }
        }
        assert!(pairs > 1000, "{pairs}");
    }

    #[test]
    fn a_circle_reaches_only_the_two_areas_that_it_is_meant_for() {
        for (drawing, words) in boards() {
            let word = |spot| words[enlarged(spot)];
            let edges = variables(&drawing).concat().concat();
            let cells = gadget_cells(&drawing).map(|(spot, _)| spot).chain(edges);
            for circle in cells.filter(|&spot| word(spot).starts_with('o')) {
                let mut areas = 0;
                for step in Spot::default().around() {
                    let line = (0..).map(|length| circle + step.times(length));
                    let is_open = |&spot: &Spot| {
                        spot == circle || (drawing[spot] != FACE && !word(spot).starts_with('o'))
                    };
                    let enters_area = |&spot: &Spot| {
                        word(spot).starts_with('#') && words[enlarged(spot) - step] == "."
                    };
                    areas += line.take_while(is_open).filter(enters_area).count();
                }
                assert_eq!(areas, 2, "{circle}");
            }
        }
    }
}
