//! A circuit drawn in layers, one vertex or crossing at a time.
//!
//! Two edges cross only above the vertices that they come from, and below those that they go to. The
//! layers put all vertices and crossings in one order, in which signals can pass them. In that order
//! both signals can enter a crossover before either leaves, so the order of moves that gets stuck in
//! a crossover is never needed.

use super::require_at_most;
use crate::model::limits::{Limited, Stop};

pub(super) enum Layer {
    /// The vertex with this index, whose inputs lie side by side from `place` on. Its outputs take
    /// their places.
    Vertex { place: usize, index: usize },
    /// The `edges` at this place and the next are swapped.
    Crossing { place: usize, edges: [usize; 2] },
}

/// `vertices` has the inputs and the outputs of each vertex. It stops with `limit` beyond `most` layers.
pub(super) fn layers<'a>(
    vertices: impl Iterator<Item = [&'a [usize]; 2]>,
    most: usize,
    limit: &Stop,
) -> Limited<Vec<Layer>> {
    let (mut row, mut layers) = (Vec::new(), Vec::new());
    for (index, [inputs, outputs]) in vertices.enumerate() {
        let places: Vec<_> = (0..row.len()).filter(|&at| inputs.contains(&row[at])).collect();
        let first = places.last().map_or(0, |last| last + 1 - places.len());
        for (offset, &start) in places.iter().enumerate().rev() {
            for place in start..first + offset {
                layers.push(Layer::Crossing { place, edges: [row[place], row[place + 1]] });
                row.swap(place, place + 1);
            }
        }
        row.splice(first..first + inputs.len(), outputs.iter().copied());
        layers.push(Layer::Vertex { place: first, index });
        require_at_most(layers.len(), most, limit.clone())?;
    }
    Ok(layers)
}
