//! The walls: arrows that fill the faces of the drawing, and so keep each circle to its edge.
//!
//! A wall is a longest run of cells of a face in one row. It has a circle at its west end and a
//! grey square at its east end, both with the colour of the face as their value.

use std::collections::BTreeSet;
use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::drawing::FACE;
use crate::model::formula::{ClauseSink, Literal};
use crate::model::limits::{Budget, Limited};
use crate::model::solver::Solver;

pub(super) struct Wall {
    pub row: usize,
    pub columns: Range<usize>,
    /// From 0 to 3. The faces on the two sides of an edge have different colours.
    pub colour: usize,
}

pub(super) fn walls(rows: &[Vec<u8>], budget: &Budget) -> Limited<Vec<Wall>> {
    let mut walls = Vec::new();
    // The wall that covers each cell.
    let mut covering: Vec<Vec<Option<u32>>> = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let mut line = Vec::new();
        for run in cells.chunk_by(|one, other| one == other) {
            let columns = line.len()..line.len() + run.len();
            line.resize(columns.end, (run[0] == FACE).then_some(walls.len() as u32));
            walls.extend((run[0] == FACE).then_some(Wall { row, columns, colour: 0 }));
        }
        covering.push(line);
    }
    let mut faces = UnionFind::new(walls.len());
    // The pairs of walls that have one cell of a gadget or an edge between them.
    let mut opposite = Vec::new();
    for [above, line, below] in covering.array_windows() {
        budget.check(0)?;
        // The cells at the border of the drawing all lie in the outer face.
        for column in 0..line.len() {
            let (north, south) = (above[column], below[column]);
            match line[column] {
                Some(wall) => {
                    north.into_iter().chain(south).for_each(|next| _ = faces.union(wall, next));
                }
                None => {
                    opposite.extend(north.zip(south).or(line[column - 1].zip(line[column + 1])))
                }
            }
        }
    }
    let faces = faces.into_labeling();
    let neighbours = opposite.iter().map(|&(one, other)| [one, other].map(|w| faces[w as usize]));
    // Two bits give the colour of each face, and the four colour theorem says that some will do.
    let mut solver = Solver::new(budget);
    let mut bits: Vec<Option<[Literal; 2]>> = vec![None; walls.len()];
    for pair in BTreeSet::from_iter(neighbours.filter(|[one, other]| one != other)) {
        let [[a, b], [c, d]] = pair.map(|face| {
            *bits[face as usize].get_or_insert_with(|| [solver.variable(), solver.variable()])
        });
        for (low, high) in [(false, false), (false, true), (true, false), (true, true)] {
            solver.clause([a.is(low), b.is(high), c.is(low), d.is(high)]);
        }
    }
    assert!(solver.decide(&[])?, "the drawing is planar");
    for (wall, face) in walls.iter_mut().zip(faces) {
        let bits = bits[face as usize].into_iter().flatten();
        wall.colour = bits.fold(0, |colour, bit| 2 * colour + usize::from(!solver.value(bit)));
    }
    Ok(walls)
}
