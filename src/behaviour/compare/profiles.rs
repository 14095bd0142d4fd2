//! Compares a profile table with another, or with a constraint graph. The other gadget becomes a
//! list of [`Demand`]s on our table, which synthesis can use too.
//!
//! Ports are matched by their signals, so two games may use opposite polarities. A state that is no
//! signal, such as a yellow edge, matches only the state of the same name.

use std::collections::BTreeSet;

use super::{PortMap, Relation};
use crate::behaviour::demand::Demand;
use crate::behaviour::profiles::spelled;
use crate::engines::count::{self, PuzzleSolver};
use crate::format::{Error, Result};
use crate::games::Rules;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::constraint_puzzle::{self, ConstraintPuzzle, Port, Role};
use crate::model::limits::{Budget, Limited};

/// A relation that is to hold between a profile table and a gadget that [`check_comparable`]
/// has accepted.
pub(crate) struct ProfileComparison<'a> {
    pub relation: Relation,
    pub ours: &'a [Port],
    pub theirs: &'a Rules,
    /// What a reason calls the other gadget.
    pub name: &'a str,
    pub map: &'a PortMap,
}

/// Refuses a gadget that a profile table with the ports `ours` cannot be compared with.
pub(crate) fn check_comparable(ours: &[Port], theirs: &Rules, name: &str) -> Result<()> {
    if theirs.constraint_puzzle().is_some() {
        return Ok(());
    }
    theirs.moves().and_then(|game| game.structure()).ok_or_else(|| incomparable(name))?;
    let Some(port) = ours.iter().find(|port| port.role.is_none()) else { return Ok(()) };
    let message = format!("the port `{}` has no direction to hold against `{name}`", port.name);
    Err(Error::new(message).help("list it under `inputs` or `outputs`"))
}

/// Finds what a comparison has to know of the other gadget.
pub(crate) trait PartnerSolver {
    /// The states of the ports in each row that has a solution.
    fn solvable(&mut self, game: &dyn ConstraintPuzzle) -> Limited<BTreeSet<Vec<usize>>>;

    /// For each of `patterns`, which put some edges on a side, whether a legal state has it.
    fn legal(
        &mut self,
        graph: &ConstraintGraph,
        patterns: Vec<Vec<(usize, bool)>>,
    ) -> Limited<Vec<bool>>;
}

/// The SAT solver, with no proof of its answers.
pub(crate) struct Unchecked<'a>(pub &'a Budget);

impl PartnerSolver for Unchecked<'_> {
    fn solvable(&mut self, game: &dyn ConstraintPuzzle) -> Limited<BTreeSet<Vec<usize>>> {
        PuzzleSolver::new(game, game.ports(), self.0, false)?.solvable()
    }

    fn legal(
        &mut self,
        graph: &ConstraintGraph,
        patterns: Vec<Vec<(usize, bool)>>,
    ) -> Limited<Vec<bool>> {
        count::legal(graph, patterns.into_iter(), self.0)
    }
}

impl ProfileComparison<'_> {
    /// The demands on `rows` of our table.
    pub fn demands(&self, rows: &[usize], solver: &mut dyn PartnerSolver) -> Limited<Vec<Demand>> {
        let all = constraint_puzzle::rows(self.ours)?;
        let (requirements, foreign) = match self.theirs.constraint_puzzle() {
            Some(game) => self.of_table(&all, game, solver)?,
            None => {
                let graph = self.theirs.moves().and_then(|game| Some(game.structure()?.graph()));
                (self.of_graph(&all, graph.expect("it is comparable"), solver)?, None)
            }
        };
        let demand = |&row: &usize| {
            let (solvable, because) = requirements[row]?;
            let (about, because) =
                (spelled(self.ours, &all[row]), format!("{because} {}", self.name));
            let asked = !solvable || self.relation != Relation::Refines;
            asked.then(|| Demand::solvable(row, solvable, about, because))
        };
        let mut demands: Vec<_> = rows.iter().filter_map(demand).collect();
        if let Some(about) = foreign.filter(|_| self.relation != Relation::Refines) {
            let because = format!("that row is solvable in {}", self.name);
            demands.push(Demand { rows: Vec::new(), ..Demand::solvable(0, true, about, because) });
        }
        Ok(demands)
    }

    /// What `other` requires of each of our rows. The second result describes a solvable row of
    /// `other` in which a port has a state that our port lacks, if there is one.
    fn of_table(
        &self,
        all: &[Vec<usize>],
        other: &dyn ConstraintPuzzle,
        solver: &mut dyn PartnerSolver,
    ) -> Limited<(Vec<Requirement>, Option<String>)> {
        let rows = solver.solvable(other)?;
        let requirement = |states: &Vec<usize>| {
            let mut theirs = vec![None; states.len()];
            for (index, (port, &state)) in self.ours.iter().zip(states).enumerate() {
                let paired = &other.ports()[self.map.of(index)];
                theirs[self.map.of(index)] = match port.signal(state) {
                    Some(signal) => Some(usize::from(signal == paired.active)),
                    None => {
                        paired.states.iter().position(|(name, _)| *name == port.states[state].0)
                    }
                };
            }
            match theirs.into_iter().collect::<Option<Vec<_>>>() {
                Some(theirs) if rows.contains(&theirs) => Some((true, "that row is solvable in")),
                Some(_) => Some((false, "that row has none in")),
                None => constraint_puzzle::is_fed(self.ours, states)
                    .then_some((false, "there is no such row in")),
            }
        };
        let is_ours = |theirs: &Vec<usize>| {
            self.ours.iter().enumerate().all(|(index, port)| {
                let (paired, state) =
                    (&other.ports()[self.map.of(index)], theirs[self.map.of(index)]);
                state < 2 || port.states.iter().any(|(name, _)| *name == paired.states[state].0)
            })
        };
        let foreign =
            rows.iter().find(|row| constraint_puzzle::is_fed(other.ports(), row) && !is_ours(row));
        Ok((all.iter().map(requirement).collect(), foreign.map(|row| spelled(other.ports(), row))))
    }

    fn of_graph(
        &self,
        all: &[Vec<usize>],
        graph: &ConstraintGraph,
        solver: &mut dyn PartnerSolver,
    ) -> Limited<Vec<Requirement>> {
        let signals = |states: &Vec<usize>| -> Option<Vec<bool>> {
            self.ours.iter().zip(states).map(|(port, &state)| port.signal(state)).collect()
        };
        // An active input points in, and an active output points out.
        let sides = |signals: &Vec<bool>| {
            let side = |(index, (port, &active)): (usize, (&Port, &bool))| {
                (graph.ports[self.map.of(index)], active == (port.role == Some(Role::Output)))
            };
            self.ours.iter().zip(signals).enumerate().map(side).collect()
        };
        let patterns: Vec<_> = all.iter().filter_map(signals).collect();
        let verdicts = solver.legal(graph, patterns.iter().map(sides).collect())?;
        let legal: BTreeSet<_> =
            patterns.iter().zip(verdicts).filter(|p| p.1).map(|p| p.0).collect();
        // Turning an edge inward never makes a graph illegal, so one step decides what is greatest.
        let is_greatest = |signals: &Vec<bool>| {
            let idle = |&port: &usize| self.ours[port].role == Some(Role::Output) && !signals[port];
            (0..signals.len()).filter(idle).all(|port| {
                let mut more = signals.clone();
                more[port] = true;
                !legal.contains(&more)
            })
        };
        let requirement = |states: &Vec<usize>| match signals(states)
            .filter(|row| legal.contains(row))
        {
            _ if !constraint_puzzle::is_fed(self.ours, states) => None,
            None => Some((false, "that row is not legal for")),
            Some(_) if self.relation == Relation::SameOutputs => {
                Some((true, "that row is legal for"))
            }
            Some(row) => is_greatest(&row).then_some((true, "those are greatest legal outputs of")),
        };
        Ok(all.iter().map(requirement).collect())
    }
}

/// Whether a row must have a solution or must have none, and why; `None` if it is free.
type Requirement = Option<(bool, &'static str)>;

fn incomparable(name: &str) -> Error {
    Error::new(format!("`{name}` has no profile table and is no one-player constraint graph"))
}
