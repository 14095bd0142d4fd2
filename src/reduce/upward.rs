//! Searches for an upward planar drawing of a circuit: all edges run upward, and none cross.
//!
//! The search goes down from the target, with the edges that a horizontal line cuts. Its one choice
//! is the order of a gate's two inputs. Edges that the target does not wait for are left out.

use rustc_hash::FxHashSet;

use super::circuit::{Circuit, Kind};
use crate::model::limits::{Budget, Limited};

/// The search may take exponential time, so it gives up after this many rows of edges.
const MAX_ROWS: usize = 100_000;

/// A vertex whose inputs lie side by side from `place` on. Its outputs take their places.
pub(super) struct Layer {
    pub kind: Kind,
    pub place: usize,
    pub inputs: usize,
    pub outputs: usize,
}

struct Search<'a> {
    circuit: &'a Circuit,
    budget: &'a Budget,
    /// For each edge that the target waits for, its vertex and the number of such outputs there.
    origins: Vec<(usize, usize)>,
    tried: FxHashSet<Vec<usize>>,
}

/// The layers from the bottom up, if a drawing is found.
pub(super) fn layers(circuit: &Circuit, budget: &Budget) -> Limited<Option<Vec<Layer>>> {
    let (mut is_needed, mut origins) = (vec![false; circuit.edges], vec![(0, 0); circuit.edges]);
    is_needed[circuit.target()] = true;
    for (index, vertex) in circuit.vertices.iter().enumerate().rev() {
        let needed = vertex.outputs.iter().filter(|&&edge| is_needed[edge]).count();
        vertex.outputs.iter().for_each(|&edge| origins[edge] = (index, needed));
        vertex.inputs.iter().for_each(|&edge| is_needed[edge] |= needed > 0);
    }
    let mut search = Search { circuit, budget, origins, tried: FxHashSet::default() };
    let mut layers = search.below(vec![circuit.target()])?;
    if let Some(layers) = &mut layers {
        layers.push(Layer { kind: Kind::Target, place: 0, inputs: 1, outputs: 0 });
    }
    Ok(layers)
}

impl Search<'_> {
    /// The layers that lead to this row of edges.
    fn below(&mut self, row: Vec<usize>) -> Limited<Option<Vec<Layer>>> {
        self.budget.check(0)?;
        if row.is_empty() {
            return Ok(Some(Vec::new()));
        } else if self.tried.len() == MAX_ROWS || !self.tried.insert(row.clone()) {
            return Ok(None);
        }
        // Taking a vertex whose outputs lie side by side rules out no drawing, so any one will do.
        let complete = row.iter().enumerate().filter_map(|(place, &edge)| {
            let origin @ (vertex, outputs) = self.origins[edge];
            let is_complete = self.origins[*row.get(place + outputs - 1)?] == origin;
            is_complete.then_some((place, outputs, &self.circuit.vertices[vertex]))
        });
        let Some((place, outputs, vertex)) = complete.min_by_key(|it| it.2.inputs.len()) else {
            return Ok(None);
        };
        let mut inputs = vertex.inputs.clone();
        for _ in 0..inputs.len().max(1) {
            let lower = [&row[..place], &inputs[..], &row[place + outputs..]].concat();
            if let Some(mut layers) = self.below(lower)? {
                layers.push(Layer { kind: vertex.kind, place, inputs: inputs.len(), outputs });
                return Ok(Some(layers));
            }
            inputs.reverse();
        }
        Ok(None)
    }
}
