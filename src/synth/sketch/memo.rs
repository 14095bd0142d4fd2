//! Remembers the behaviours at the ports that the claims of a sketch have refuted.
//!
//! Many fillings of a game of moves behave alike. The verdict on a claim that only speaks of the
//! orders of port moves is the same for all of those, so it is enough to judge one.

use std::sync::RwLock;

use rustc_hash::FxHashSet;

use crate::claims::moves::Claim;
use crate::engines::automaton::Automaton;
use crate::engines::explicit::{Arc, Arcs};
use crate::engines::initial;
use crate::games::Gadget;
use crate::model::limits::Budget;
use crate::model::moves::{Direction, MoveGame, State, Successors};
use crate::model::numbering::Numbering;
use crate::report::Report;

/// A larger gadget is left to the engines, whose fixed costs matter little for it.
const MOST_STATES: u64 = 1_000;
const MOST_REMEMBERED: usize = 100_000;

/// All that the verdict on a claim about the orders of port moves depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PortBehaviour {
    ports: Vec<String>,
    /// The name of each start, its ports' directions, and the orders from each initial state.
    starts: Vec<(String, Vec<Direction>, Vec<Automaton>)>,
}

impl PortBehaviour {
    fn of(game: &dyn MoveGame, budget: &Budget) -> Option<Self> {
        let (budget, mut starts) = (budget.trial(MOST_STATES), Vec::new());
        for (index, start) in game.starts().iter().enumerate() {
            let mut states = Numbering::<State>::default();
            for state in initial::all(game, index, &budget).ok()?.chunks_exact(game.words()) {
                states.number(state.to_vec());
            }
            let (initial, mut arcs) = (states.items.len(), Vec::new());
            let (mut successors, mut from) = (Successors::default(), 0);
            while let Some(state) = states.items.get(from as usize) {
                successors.clear();
                game.moves(state, &mut successors);
                for (action, next) in successors.iter() {
                    arcs.push((from, Arc { action, to: states.number(next.to_vec()) }));
                }
                budget.check_trial(states.items.len() as u64).ok()?;
                from += 1;
            }
            let arcs = Arcs::collect(states.items.len(), || arcs.iter().copied());
            let port = |action| game.label(action).map(|port| port as u32);
            let (all, roots) = Automaton::of_graph(&arcs, initial, port, &budget).ok()?;
            let orders = roots.into_iter().map(|root| all.rooted(root)).collect();
            starts.push((start.name.clone(), start.ports.clone(), orders));
        }
        Some(Self { ports: game.ports().to_vec(), starts })
    }
}

#[derive(Default)]
pub(super) struct RefutedBehaviours {
    /// For each claim, whether the behaviour at the ports decides it.
    about_ports: Vec<bool>,
    refuted: RwLock<FxHashSet<PortBehaviour>>,
}

impl RefutedBehaviours {
    /// `sample` is any filling of the sketch, since all have the same claims.
    pub fn new(sample: &Gadget) -> Self {
        let Some(game) = sample.rules.moves() else { return Self::default() };
        let is_about_ports = |claim| Claim::read(claim, game).is_ok_and(|it| it.is_about_ports());
        Self { about_ports: sample.claims.iter().map(is_about_ports).collect(), ..Self::default() }
    }

    /// `None` if it would be of no use to know it, or slow to find it.
    pub fn behaviour(&self, gadget: &Gadget, budget: &Budget) -> Option<PortBehaviour> {
        PortBehaviour::of(
            gadget.rules.moves().filter(|_| self.about_ports.contains(&true))?,
            budget,
        )
    }

    pub fn contains(&self, behaviour: &PortBehaviour) -> bool {
        self.refuted.read().expect("no holder of the lock panics").contains(behaviour)
    }

    /// `report` is of a filling with this `behaviour`, and has all of its claims.
    pub fn learn(&self, behaviour: PortBehaviour, report: &Report) {
        let mut refuted = self.refuted.write().expect("no holder of the lock panics");
        let mut claims = report.claims.iter().zip(&self.about_ports);
        if report.claims.len() == self.about_ports.len()
            && refuted.len() < MOST_REMEMBERED
            && claims.any(|(claim, &is_about_ports)| is_about_ports && claim.is_surprise())
        {
            refuted.insert(behaviour);
        }
    }
}
