//! Tries every way to fill the holes, those with the fewest pieces first.

use rayon::prelude::*;

use super::memo::RefutedBehaviours;
use super::text::Candidate;
use super::{Listener, Progress, Sketch};
use crate::engines::options::Settings;
use crate::model::limits::Limited;

const BATCH: usize = 256;

/// The order of the candidates: by their number of pieces, and then lexicographically.
struct Order {
    /// For each option of each hole, 1 if it is a piece.
    costs: Vec<Vec<usize>>,
    /// The fewest and the most pieces from each hole on.
    rest: Vec<(usize, usize)>,
}

impl Order {
    fn new(sketch: &Sketch) -> Self {
        let cost = |option: &String| usize::from(!sketch.is_blank(option));
        let costs: Vec<Vec<_>> =
            sketch.holes.iter().map(|hole| hole.options.iter().map(cost).collect()).collect();
        let mut rest = vec![(0, 0); costs.len() + 1];
        for (hole, costs) in costs.iter().enumerate().rev() {
            let (least, most) = rest[hole + 1];
            rest[hole] =
                (least + usize::from(!costs.contains(&0)), most + usize::from(costs.contains(&1)));
        }
        Self { costs, rest }
    }

    fn cost(&self, start: &[usize]) -> usize {
        start.iter().zip(&self.costs).map(|(&option, costs)| costs[option]).sum()
    }

    /// The first candidate with `pieces` that begins with `start`, and goes on with the option
    /// `from` or a later one.
    fn completed(&self, start: &[usize], mut from: usize, pieces: usize) -> Option<Candidate> {
        let (mut candidate, mut used) = (start.to_vec(), self.cost(start));
        for (costs, &(least, most)) in self.costs.iter().zip(&self.rest[1..]).skip(start.len()) {
            let option = (from..costs.len()).find(|&option| {
                (least + used..=most + used).contains(&pieces.wrapping_sub(costs[option]))
            })?;
            candidate.push(option);
            (used, from) = (used + costs[option], 0);
        }
        Some(candidate)
    }

    fn after(&self, last: Option<&Candidate>) -> Option<Candidate> {
        let Some(last) = last else { return self.completed(&[], 0, self.rest[0].0) };
        let pieces = self.cost(last);
        let same = (0..last.len())
            .rev()
            .find_map(|hole| self.completed(&last[..hole], last[hole] + 1, pieces));
        same.or_else(|| self.completed(&[], 0, pieces + 1))
    }
}

pub(super) fn search(
    sketch: &Sketch,
    refuted: &RefutedBehaviours,
    progress: &mut Progress,
    listener: &mut Listener<'_>,
    settings: &Settings,
) -> Limited<()> {
    let order = Order::new(sketch);
    while progress.best.is_none() {
        let batch = std::iter::successors(order.after(progress.last.as_ref()), |last| {
            order.after(Some(last))
        });
        let mut batch: Vec<_> = batch.take(BATCH).collect();
        if batch.is_empty() {
            break;
        }
        let verdicts = batch
            .par_iter()
            .map(|candidate| sketch.accepts(candidate, refuted, settings))
            .enumerate();
        if let Some((at, verdict)) =
            verdicts.find_first(|(_, verdict)| !matches!(verdict, Ok(false)))
        {
            verdict?;
            batch.truncate(at + 1);
            progress.best = batch.last().cloned();
        }
        progress.tried += batch.len() as u64;
        progress.last = batch.pop();
        listener(progress)?;
    }
    Ok(())
}
