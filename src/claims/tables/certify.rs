//! Decides a claim about a game that is filled in from checked solutions and DRAT proofs.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use num_bigint::BigUint;

use super::{Claim, Demand, Kind, OfSolutions};
use crate::behaviour::compare::profiles::PartnerSolver;
use crate::check::require;
use crate::check::solutions::{Listing, Rows};
use crate::claims::certifier::{Certifier, all};
use crate::model::condition::Condition;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::constraint_puzzle::{self, ConstraintPuzzle, Solution, satisfies};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Limited, Stop};

/// The most solutions of one row that are listed.
const MOST_LISTED: usize = 4096;
const TOO_MANY: Stop = Stop::Capacity("a count of more than 4,096 solutions in one row");

impl Claim {
    /// Whether the claim holds.
    pub fn certify(
        &self,
        game: &dyn ConstraintPuzzle,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        match &self.kind {
            Kind::Demands(demands) => meets(demands, game, certifier),
            Kind::Compared(claim) => {
                meets(&claim.comparison().demands(&claim.rows, certifier)?, game, certifier)
            }
            Kind::Solutions(OfSolutions { exists, given, sought, .. }) => {
                let wanted = Condition::all(given.iter().chain([sought]).cloned().collect());
                let literal = |formula: &mut Formula| {
                    formula.condition(&wanted, &|it| Literal::of(it as usize))
                };
                let found = find(&certifier.claim.clone(), game, literal, certifier)?;
                require(
                    found.iter().all(|it| satisfies(it, &wanted)),
                    "a solution does not meet its condition",
                )?;
                Ok(found.is_some() == *exists)
            }
            Kind::Tallies(claim) => {
                let (tally, mut seen) = (game.tally().expect("checked when read"), BTreeSet::new());
                while claim.0.as_ref().map_or(seen.len() <= 1, |claimed| seen.is_subset(claimed)) {
                    let is_new = |formula: &mut Formula| {
                        let known = seen.iter().map(|&value| tally.equals(value, formula));
                        let known = known.collect::<Limited<Vec<_>>>()?;
                        Ok(!formula.any(&known))
                    };
                    let name = format!("{}, tally {}", certifier.claim, seen.len());
                    let Some(solution) = find(&name, game, is_new, certifier)? else {
                        return Ok(claim.0.as_ref().is_none_or(|claimed| *claimed == seen));
                    };
                    require(seen.insert(tally.of(&solution)), "a tally is shown twice")?;
                }
                Ok(false)
            }
            Kind::Joinings(claim) => {
                let total: BigUint = claim.counts.values().sum();
                let (listed, most) = table(game, &total, certifier)?;
                let (states, mut found) =
                    (constraint_puzzle::rows(game.ports())?, BTreeMap::<_, BigUint>::new());
                for solutions in claim.rows.iter().filter_map(|&row| listed.get(&states[row])) {
                    if solutions.len() > most {
                        return if total < solutions.len().into() {
                            Ok(false)
                        } else {
                            Err(TOO_MANY)
                        };
                    }
                    solutions
                        .iter()
                        .for_each(|it| *found.entry(game.joining(it).first).or_default() += 1_u8);
                }
                Ok(found
                    .iter()
                    .eq(claim.counts.iter().filter(|(_, count)| **count > BigUint::ZERO)))
            }
        }
    }
}

/// A solution in which the literal that `wanted` defines is true, unless it is proved that there is
/// none. The caller has to test that a solution is what it wanted.
fn find(
    name: &str,
    game: &dyn ConstraintPuzzle,
    wanted: impl FnOnce(&mut Formula) -> Limited<Literal>,
    certifier: &mut Certifier<'_>,
) -> Limited<Option<Solution>> {
    let budget = certifier.budget;
    let rows = certifier.solutions(name, || {
        let mut listing = Listing::new(game, &[], 0, budget)?;
        let literal = wanted(&mut listing.formula)?;
        listing.formula.clause([literal]);
        Ok(listing)
    })?;
    Ok(rows.values().flatten().next().cloned())
}

/// The solutions of each row, and the number up to which a row has all: `wanted`, if that is few.
fn table(
    game: &dyn ConstraintPuzzle,
    wanted: &BigUint,
    certifier: &mut Certifier<'_>,
) -> Limited<(Rc<Rows>, usize)> {
    // Most claims ask for no more than one solution in a row, and so share one proof.
    let most = usize::try_from(wanted).map_or(MOST_LISTED, |wanted| wanted.clamp(1, MOST_LISTED));
    let budget = certifier.budget;
    let listing = || Listing::new(game, game.ports(), most, budget);
    Ok((certifier.solutions(&format!("table, up to {most}"), listing)?, most))
}

fn meets(
    demands: &[Demand],
    game: &dyn ConstraintPuzzle,
    certifier: &mut Certifier<'_>,
) -> Limited<bool> {
    let states = constraint_puzzle::rows(game.ports())?;
    let bounds = demands.iter().flat_map(|demand| {
        let listable = BigUint::from(MOST_LISTED * demand.rows.len());
        demand.most.iter().chain([&demand.least]).filter(move |bound| **bound <= listable)
    });
    let greatest = bounds.max();
    let (listed, most) = table(game, greatest.unwrap_or(&BigUint::ZERO), certifier)?;
    all(demands.iter().map(|demand| {
        let counts =
            demand.rows.iter().map(|&row| listed.get(&states[row]).map_or(0, BTreeSet::len));
        let (is_exact, found) =
            (counts.clone().all(|it| it <= most), BigUint::from(counts.sum::<usize>()));
        match &demand.most {
            Some(most) if found > *most => Ok(false),
            None if found >= demand.least => Ok(true),
            _ if is_exact => Ok(found >= demand.least),
            _ => Err(TOO_MANY),
        }
    }))
}

impl PartnerSolver for Certifier<'_> {
    fn solvable(&mut self, game: &dyn ConstraintPuzzle) -> Limited<BTreeSet<Vec<usize>>> {
        let (name, budget) = (format!("{}, partner", self.claim), self.budget);
        let rows = self.solutions(&name, || Listing::new(game, game.ports(), 0, budget))?;
        Ok(rows.keys().cloned().collect())
    }

    fn legal(
        &mut self,
        graph: &ConstraintGraph,
        patterns: Vec<Vec<(usize, bool)>>,
    ) -> Limited<Vec<bool>> {
        let mut system = graph.guarded_system();
        let value = |&(edge, side): &(usize, bool)| (graph.side_variable(edge), side.into());
        system.starts =
            patterns.iter().map(|pattern| pattern.iter().map(value).collect()).collect();
        let is_legal = |start| {
            let name = format!("{}, partner, pattern {start}", self.claim);
            Ok(self.count_initial(&name, system.clone(), start)? > BigUint::ZERO)
        };
        (0..patterns.len()).map(is_legal).collect()
    }
}
