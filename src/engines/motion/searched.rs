//! The tables of the parts that have no written one: boards, and postselections after Ani and others,
//! "Pushing Blocks via Checkable Gadgets".
//!
//! Both are found among real states, and not in a language: whether a broken state can be mended is
//! a question about states.

use std::sync::Arc;

use super::{MotionSolver, SearchedTables};
use crate::engines::explicit::StateGraph;
use crate::engines::path::{self, Step};
use crate::engines::{Engine, initial};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::{
    AgentSystem, MotionTable, Postselection, TablePicture, Transition, Traversal, spelled,
};
use crate::model::moves::Move;
use crate::model::numbering::Numbering;

enum Source {
    Board(Arc<dyn AgentSystem>),
    Network(Box<MotionSolver>),
}

impl Source {
    fn system(&self) -> &dyn AgentSystem {
        match self {
            Self::Board(board) => &**board,
            Self::Network(solver) => &solver.network,
        }
    }
}

/// A table that starts in state 0, and what is needed to find the moves behind its transitions.
pub(super) struct SearchedTable {
    pub table: Arc<MotionTable>,
    source: Source,
    graph: StateGraph,
    /// The graph's state for each state of the table.
    states: Vec<u32>,
    /// The source's port for each port of the table, and how many ports the source has.
    ports: (Vec<u32>, usize),
}

impl SearchedTable {
    pub fn of_board(
        board: &Arc<dyn AgentSystem>,
        ports: &[String],
        budget: &Budget,
    ) -> Limited<Self> {
        Self::new(Source::Board(board.clone()), ports, budget)
    }

    fn new(source: Source, ports: &[String], budget: &Budget) -> Limited<Self> {
        let system = source.system();
        let graph = StateGraph::build(system, &initial::all(system, 0, budget)?, budget)?;
        let defect = |state: u32| Some((state, system.defect(graph.state(state))?));
        if let Some((state, why)) = (0..graph.len() as u32).find_map(defect) {
            let steps = |&at: &u32, out: &mut Vec<_>| {
                out.extend(graph.arcs.from(at).iter().map(|arc| Step::free(arc.action, arc.to)));
                Ok(())
            };
            let path = path::shortest([0], steps, |&at| at == state, budget)?;
            let moves = system.replayed(graph.state(0), &path.expect("it was reached").labels);
            let moves = moves.map_err(Stop::refused)?.join(" ");
            return Err(Stop::Premise(format!("{why}, after the moves {moves}").into()));
        }
        let (mut outside, mut transitions) = (Numbering::default(), Vec::new());
        let (mut last_seen_from, mut steps) = (vec![u32::MAX; graph.len()], 0);
        let mut from = outside.number(0);
        while let Some(&first) = outside.items.get(from as usize) {
            let mut pending = vec![first];
            while let Some(at) = pending.pop() {
                steps += 1;
                budget.tick(steps)?;
                for arc in graph.arcs.from(at) {
                    if let Some(label) = system.label(arc.action) {
                        let Traversal { entrance, exit } =
                            Traversal::of_label(label as u32, ports.len());
                        transitions.push(Transition {
                            from,
                            entrance,
                            exit,
                            to: outside.number(arc.to),
                        });
                    } else if std::mem::replace(&mut last_seen_from[arc.to as usize], from) != from
                    {
                        pending.push(arc.to);
                    }
                }
            }
            from += 1;
        }
        let accepting = outside.items.iter().map(|&at| system.accepts(graph.state(at))).collect();
        Ok(Self {
            table: Arc::new(MotionTable::numbered(ports.to_vec(), transitions, accepting)),
            states: outside.items,
            ports: ((0..ports.len() as u32).collect(), ports.len()),
            source,
            graph,
        })
    }

    /// Keeps the unbroken states that the kept ports lead to. It stops if these ports also lead to a
    /// broken state and from there to an unbroken one.
    pub fn of_postselection(
        postselection: &Postselection,
        searched: &mut SearchedTables,
        budget: &Budget,
    ) -> Limited<Self> {
        let Postselection { name, inner, start, checks, kept } = postselection;
        let solver = MotionSolver::sharing(inner, *start, Engine::Explicit, searched, budget)?;
        // The agent may walk on from any node of a network, so this table is closed.
        let whole = Self::new(Source::Network(Box::new(solver)), &inner.ports, budget)?;
        let table = &whole.table;
        let mut is_unbroken = vec![true; table.states.len()];
        for &check in checks.iter().rev() {
            budget.check(0)?;
            let after = std::mem::replace(&mut is_unbroken, vec![false; table.states.len()]);
            let passing = table
                .transitions
                .iter()
                .filter(|it| it.traversal() == check && after[it.to as usize]);
            passing.for_each(|it| is_unbroken[it.from as usize] = true);
        }
        let kept_as = |port: u32| kept.iter().position(|&it| it == port).map(|it| it as u32);
        let among_kept = |state: u32| {
            let leaving = table.transitions[table.leaving(state)].iter().copied();
            leaving.filter(|it| kept_as(it.entrance).is_some() && kept_as(it.exit).is_some())
        };
        let mends = |it: &Transition| !is_unbroken[it.from as usize] && is_unbroken[it.to as usize];
        let steps = |&state: &u32, out: &mut Vec<_>| {
            out.extend(among_kept(state).map(|it| Step::free(it, it.to)));
            Ok(())
        };
        if let Some(mut path) =
            path::shortest([0], steps, |&it| among_kept(it).any(|it| mends(&it)), budget)?
        {
            let before: Vec<_> = path.labels.iter().map(|it| it.traversal()).collect();
            let mending = among_kept(path.target).find(mends).expect("the path ends at one");
            path.labels.push(mending);
            let moves = path.labels.iter().map(|&it| Ok(whole.moves(it, budget)?.0.join(" ")));
            let why = format!(
                "the postselection of `{name}` is unsound: {} can end in a broken state, which {} mends. The walk is {}",
                spelled(&before, &inner.ports),
                mending.traversal().name(&inner.ports),
                moves.collect::<Limited<Vec<_>>>()?.join(" "),
            );
            return Err(Stop::Premise(why.into()));
        } else if !is_unbroken[0] {
            let checks = spelled(checks, &inner.ports);
            return Err(Stop::Premise(
                format!("`{name}` starts broken: it does not allow {checks}").into(),
            ));
        }
        let (mut unbroken, mut transitions) = (Numbering::default(), Vec::new());
        let mut from = unbroken.number(0);
        while let Some(&state) = unbroken.items.get(from as usize) {
            transitions.extend(
                among_kept(state).filter(|it| is_unbroken[it.to as usize]).filter_map(|it| {
                    let (entrance, exit) = (kept_as(it.entrance)?, kept_as(it.exit)?);
                    Some(Transition { from, entrance, exit, to: unbroken.number(it.to) })
                }),
            );
            from += 1;
        }
        let ports = kept.iter().map(|&port| inner.ports[port as usize].clone()).collect();
        let accepting =
            unbroken.items.iter().map(|&state| table.accepting[state as usize]).collect();
        Ok(Self {
            table: Arc::new(MotionTable::numbered(ports, transitions, accepting)),
            states: unbroken.items.iter().map(|&state| whole.states[state as usize]).collect(),
            ports: (kept.clone(), inner.ports.len()),
            ..whole
        })
    }

    /// The board in these states of the table, if the source is one board, with or without checks.
    pub fn board_picture(&self, states: &[u32]) -> Option<TablePicture> {
        let states = states.iter().map(|&state| self.graph.state(self.states[state as usize]));
        let picture = match &self.source {
            Source::Board(board) => {
                board.board_picture(&Vec::from_iter(states.map(<[u64]>::to_vec)))
            }
            Source::Network(solver) => match (&solver.searched[..], &solver.network.flat.parts[..])
            {
                ([Some(inner)], [part]) if part.name.is_empty() => inner.board_picture(
                    &Vec::from_iter(states.map(|it| solver.network.part_state(it, 0))),
                ),
                _ => None,
            },
        }?;
        let ports = self.ports.0.iter().map(|&port| picture.ports[port as usize]).collect();
        Some(TablePicture { ports, ..picture })
    }

    /// The moves behind a transition, replayed by the plain rules, and the lines that in turn give
    /// the moves behind those.
    pub fn moves(
        &self,
        transition: Transition,
        budget: &Budget,
    ) -> Limited<(Vec<String>, Vec<String>)> {
        let (system, (ports, count)) = (self.source.system(), &self.ports);
        let [entrance, exit] = [transition.entrance, transition.exit].map(|it| ports[it as usize]);
        let wanted = Traversal { entrance, exit }.label(*count) as usize;
        let [from, to] = [transition.from, transition.to].map(|it| self.states[it as usize]);
        let steps = |&(at, has_left): &(u32, bool), out: &mut Vec<Step<_, Move>>| {
            for arc in self.graph.arcs.from(at).iter().filter(|_| !has_left) {
                let label = system.label(arc.action);
                if label.is_none_or(|label| label == wanted) {
                    out.push(Step::free(arc.action, (arc.to, label.is_some())));
                }
            }
            Ok(())
        };
        let path = path::shortest([(from, false)], steps, |&end| end == (to, true), budget)?;
        let moves = path.ok_or_else(|| Stop::bug("a transition has no moves behind it"))?.labels;
        let names = system.replayed(self.graph.state(from), &moves).map_err(Stop::refused)?;
        Ok(match &self.source {
            Source::Board(_) => (names, Vec::new()),
            Source::Network(solver) => (names, solver.within_parts(&moves)?),
        })
    }
}
