//! Whole puzzles: one solution, the best where solutions score, and their number.

use num_bigint::BigUint;

use crate::engines::count::{Certificate, PuzzleSolver, Search};
use crate::engines::options::Settings;
use crate::model::condition::Condition;
use crate::model::constraint_puzzle::{ConstraintPuzzle, Optimiser, Solution, satisfies, score};
use crate::model::limits::{Budget, Limited, Stop};

#[derive(Default)]
pub(crate) struct Solved {
    pub solution: Option<Solution>,
    pub count: Option<BigUint>,
    pub score: Option<u64>,
    /// In a solvable puzzle with a hand, whether any solution lays a tile from it.
    pub can_lay: Option<bool>,
    /// Each with what it proves: `no-solution`, `no-more`, `no-better` or `no-tile`.
    pub proofs: Vec<(&'static str, Certificate)>,
}

/// Ports, if there are any, are free.
pub(crate) fn solve(game: &dyn ConstraintPuzzle, settings: &Settings) -> Limited<Solved> {
    let engine = || PuzzleSolver::new(game, &[], &settings.budget, settings.certify);
    // Only the SAT solver gives proofs.
    if let Some(optimiser) = game.optimiser().filter(|_| !settings.certify) {
        let mut solved = optimise(game, &*optimiser, &settings.budget)?;
        if settings.count {
            solved.count = Some(engine()?.profiles()?.swap_remove(0).solutions);
        }
        return Ok(solved);
    }
    let engine = engine()?;
    let mut solved = Solved::default();
    let mut proof = None;
    if settings.count {
        let row = engine.profiles()?.swap_remove(0);
        (solved.solution, solved.count, proof) =
            (row.examples.into_iter().next(), Some(row.solutions), row.certificate);
    } else {
        match engine.find(&Condition::truth(true))? {
            Search::Found(solution) => solved.solution = Some(solution),
            Search::None(certificate) => proof = certificate,
        }
    }
    let what = if solved.solution.is_some() { "no-more" } else { "no-solution" };
    solved.proofs.extend(proof.map(|proof| (what, proof)));
    if let Some((first, scores)) = solved.solution.clone().zip(game.scores()) {
        let (best, score, proof) = engine.best(first, &scores)?;
        (solved.solution, solved.score) = (Some(best), Some(score));
        solved.proofs.extend(proof.map(|proof| ("no-better", proof)));
    }
    // The best solution does not settle this, since a joker on the table scores where it lies.
    if let Some(lays) = game.lays_a_tile().filter(|_| solved.solution.is_some()) {
        let search = engine.find(&lays)?;
        solved.can_lay = Some(matches!(search, Search::Found(_)));
        if let Search::None(Some(proof)) = search {
            solved.proofs.push(("no-tile", proof));
        }
    }
    Ok(solved)
}

fn optimise(
    game: &dyn ConstraintPuzzle,
    optimiser: &dyn Optimiser,
    budget: &Budget,
) -> Limited<Solved> {
    let check = |solution: &[bool]| game.check(solution).map_err(|it| Stop::refused(it.cause));
    let Some(best) = optimiser.best(budget)? else { return Ok(Solved::default()) };
    check(&best)?;
    let can_lay = match game.lays_a_tile() {
        Some(lays) if satisfies(&best, &lays) => Some(true),
        Some(_) => {
            Some(optimiser.laying_a_tile(budget)?.as_deref().map(check).transpose()?.is_some())
        }
        None => None,
    };
    let score = game.scores().map(|scores| score(&best, &scores));
    Ok(Solved { solution: Some(best), score, can_lay, ..Solved::default() })
}
