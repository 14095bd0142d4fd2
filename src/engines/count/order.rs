//! An order in which the counter branches.
//!
//! Where the formula has a narrow tree decomposition, its separators come first, so that it falls
//! apart early (Korhonen and Järvisalo, "Integrating Tree Decompositions into Decision Heuristics of
//! Propositional Model Counters").

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::model::formula::Literal;

const MAX_WIDTH: usize = 48;

/// Ranks by eliminating a variable with the fewest neighbours again and again, the last one first.
/// `None` if the decomposition is too wide.
pub(super) fn by_elimination(clauses: &[Box<[Literal]>], variables: usize) -> Option<Vec<u32>> {
    let mut neighbours = vec![FxHashSet::default(); variables];
    let join = |neighbours: &mut [FxHashSet<usize>], clique: &[usize]| {
        for &one in clique {
            neighbours[one].extend(clique.iter().filter(|&&other| other != one));
        }
    };
    for clause in clauses {
        if clause.len() > MAX_WIDTH {
            return None;
        }
        join(&mut neighbours, &clause.iter().map(|l| l.variable()).collect::<Vec<_>>());
    }
    // Ties go to the variable of least depth in the elimination tree. That halves a chain each
    // round, where working from one end would make the search as deep as the chain is long.
    let mut depth = vec![0_u32; variables];
    let entry = |degree: usize, depth: u32, variable| Reverse((degree.max(2), depth, variable));
    let mut queue: BinaryHeap<_> =
        (0..variables).map(|v| entry(neighbours[v].len(), 0, v)).collect();
    let mut ranks = vec![u32::MAX; variables];
    let mut left = variables as u32;
    while let Some(top @ Reverse((degree, _, variable))) = queue.pop() {
        let current = entry(neighbours[variable].len(), depth[variable], variable);
        if ranks[variable] != u32::MAX || top != current {
            continue;
        } else if degree > MAX_WIDTH {
            return None;
        }
        left -= 1;
        ranks[variable] = left;
        let clique: Vec<_> = std::mem::take(&mut neighbours[variable]).into_iter().collect();
        join(&mut neighbours, &clique);
        for other in clique {
            neighbours[other].remove(&variable);
            depth[other] = depth[other].max(depth[variable] + 1);
            queue.push(entry(neighbours[other].len(), depth[other], other));
        }
    }
    Some(ranks)
}
