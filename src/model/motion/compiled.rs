//! A flat network as a guarded system, and as a game in which the agent makes one step at a time.
//!
//! There is a variable for the agent's node, one for the port by which it came, and one for each
//! part. The moves are, in this order: entering at each port; leaving, for each traversal, which is
//! also its label; and each transition of each part.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{AgentSystem, FlatNetwork, MotionTable, Transition, Traversal};
use crate::format::{Error, Result};
use crate::model::condition::{Condition, Proposition, Statement};
use crate::model::guarded::{Action, CompiledSystem, GuardedSystem, Label, Update, VariableId};
use crate::model::moves::{
    Move, MoveGame, MoveVisitor, Start, State, Successors, TransitionSystem, Visitor, try_moves,
};
use crate::model::picture::Drawing;
use crate::model::scene::Scene;

/// [`OUTSIDE`], or one more than the agent's node.
const AGENT: VariableId = VariableId(0);
const OUTSIDE: u32 = 0;
/// The port by which the agent came. It is 0 while the agent is outside.
const ENTRANCE: VariableId = VariableId(1);

pub(super) fn agent_at(node: u32) -> Condition {
    AGENT.is(node + 1)
}

pub(super) fn variable_of(part: usize) -> VariableId {
    VariableId(2 + part as u32)
}

/// The inverse of [`variable_of`].
pub(crate) fn part_of(variable: VariableId) -> usize {
    variable.index() - 2
}

enum Step {
    Enter(usize),
    Leave(Traversal),
    Cross(usize, Transition),
}

pub(crate) struct CompiledNetwork {
    pub flat: FlatNetwork,
    /// The table of each part, and the state in which it starts.
    pub tables: Vec<(Arc<MotionTable>, u32)>,
    compiled: CompiledSystem,
    /// The move of each part's first transition.
    first_moves: Vec<Move>,
    /// The names of the labels, which are to a [`MoveGame`] what its ports are.
    traversals: Vec<String>,
    start: [Start; 1],
    moves_by_name: OnceLock<FxHashMap<String, Move>>,
}

impl CompiledNetwork {
    pub fn new(flat: FlatNetwork, tables: Vec<(Arc<MotionTable>, u32)>, start: &str) -> Self {
        let mut system = GuardedSystem { starts: vec![Vec::new()], ..GuardedSystem::default() };
        system.add_variable(flat.nodes.len() as u32 + 1, Some(OUTSIDE));
        system.add_variable(flat.ports.len().max(1) as u32, Some(0));
        let action = |before: &[(VariableId, u32)], after: [(VariableId, u32); 2], label| Action {
            guard: Condition::all(
                before.iter().map(|&(variable, value)| variable.is(value)).collect(),
            ),
            assignments: after.map(|(variable, value)| (variable, Update::Set(value))).into(),
            label,
        };
        for (port, node) in (0..).zip(&flat.ports) {
            system.actions.push(action(
                &[(AGENT, OUTSIDE)],
                [(AGENT, node + 1), (ENTRANCE, port)],
                None,
            ));
        }
        let traversals = Traversal::all(flat.ports.len());
        for (label, Traversal { entrance, exit }) in (0..).zip(traversals.clone()) {
            let before = [(AGENT, flat.ports[exit as usize] + 1), (ENTRANCE, entrance)];
            system.actions.push(action(&before, [(AGENT, OUTSIDE), (ENTRANCE, 0)], Some(label)));
            system.labels.push(Label::Traversal { entrance, exit });
        }
        let mut first_moves = Vec::new();
        for (part, (table, start)) in flat.parts.iter().zip(&tables) {
            let variable = system.add_variable(table.states.len() as u32, Some(*start));
            let agent_at = |port: u32| (AGENT, part.nodes[port as usize] + 1);
            first_moves.push(system.actions.len() as Move);
            system.actions.extend(table.transitions.iter().map(|it| {
                let before = [agent_at(it.entrance), (variable, it.from)];
                action(&before, [agent_at(it.exit), (variable, it.to)], None)
            }));
        }
        // Every action moves the agent, so no smaller set of variables is independent of the rest.
        system.components = vec![system.variable_ids().collect()];
        Self {
            traversals: traversals.map(|traversal| traversal.name(&flat.port_names)).collect(),
            start: [Start { name: start.to_owned(), ports: Vec::new() }],
            compiled: CompiledSystem::new(system),
            moves_by_name: OnceLock::new(),
            flat,
            tables,
            first_moves,
        }
    }

    /// Whether some state of some part does not accept.
    pub fn has_acceptance(&self) -> bool {
        self.tables.iter().any(|(table, _)| table.accepting.contains(&false))
    }

    pub fn initial(&self) -> State {
        let mut state = vec![0; self.words()];
        for (part, (_, start)) in self.tables.iter().enumerate() {
            self.set(&mut state, variable_of(part), *start);
        }
        state
    }

    /// That the agent is outside.
    pub fn outside() -> Condition {
        AGENT.is(OUTSIDE)
    }

    /// The moves with which a traversal begins and ends.
    pub fn ends(&self, traversal: Traversal) -> [Move; 2] {
        let ports = self.flat.ports.len();
        [traversal.entrance, ports as Move + traversal.label(ports)]
    }

    /// The traversals that `moves` complete.
    pub fn traversals(&self, moves: &[Move]) -> impl Iterator<Item = Traversal> {
        let labels = moves.iter().filter_map(|&action| self.label(action));
        labels.map(|label| Traversal::of_label(label as u32, self.flat.ports.len()))
    }

    /// The move that makes `transition`, if the part's table has it.
    pub fn crossing(&self, part: usize, transition: Transition) -> Option<Move> {
        let position = self.tables[part].0.transitions.binary_search(&transition).ok()?;
        Some(self.first_moves[part] + position as Move)
    }

    /// The part that a move crosses, and its transition.
    pub fn crossed(&self, action: Move) -> Option<(usize, Transition)> {
        let part = self.first_moves.partition_point(|&first| first <= action).checked_sub(1)?;
        Some((part, self.tables[part].0.transitions[(action - self.first_moves[part]) as usize]))
    }

    fn step(&self, action: Move) -> Step {
        let ports = self.flat.ports.len();
        match (self.crossed(action), action.checked_sub(ports as Move)) {
            (Some((part, transition)), _) => Step::Cross(part, transition),
            (None, Some(label)) => Step::Leave(Traversal::of_label(label, ports)),
            (None, None) => Step::Enter(action as usize),
        }
    }

    fn get(&self, state: &[u64], variable: VariableId) -> u32 {
        self.compiled.system().variable(variable).get(state)
    }

    fn set(&self, state: &mut [u64], variable: VariableId, value: u32) {
        self.compiled.system().variable(variable).set(state, value);
    }

    /// The number of the state that a part is in.
    pub fn part_state(&self, state: &[u64], part: usize) -> u32 {
        self.get(state, variable_of(part))
    }

    /// The move of each transition of a part's table, and that transition.
    pub(super) fn crossings(&self, part: usize) -> impl Iterator<Item = (Move, &Transition)> {
        (self.first_moves[part]..).zip(&self.tables[part].0.transitions)
    }

    /// See [`SystemScene::facts`](crate::model::scene::SystemScene::facts).
    pub(super) fn facts(&self) -> Vec<(Proposition, String)> {
        let mut facts = vec![(AGENT.proposition(OUTSIDE), "the agent is outside".to_owned())];
        for (value, node) in (1..).zip(&self.flat.nodes) {
            facts.push((AGENT.proposition(value), format!("the agent is at `{node}`")));
        }
        for (value, port) in (0..).zip(&self.flat.port_names) {
            facts.push((ENTRANCE.proposition(value), format!("the agent came in at `{port}`")));
        }
        for (part, (table, _)) in self.tables.iter().enumerate() {
            for (value, state) in (0..).zip(&table.states) {
                facts.push((
                    variable_of(part).proposition(value),
                    format!("the state is `{state}`"),
                ));
            }
        }
        facts
    }

    fn state_name(&self, state: &[u64], part: usize) -> &str {
        &self.tables[part].0.states[self.part_state(state, part) as usize]
    }
}

impl TransitionSystem for CompiledNetwork {
    fn words(&self) -> usize {
        self.compiled.words()
    }

    fn initial_states(&self, _: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        visit(Some(&self.initial()))
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        self.compiled.moves(state, out);
    }

    fn label(&self, action: Move) -> Option<usize> {
        self.compiled.label(action)
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.compiled.is_true(state, proposition)
    }

    fn guarded_system(&self) -> Option<&GuardedSystem> {
        self.compiled.guarded_system()
    }
}

impl AgentSystem for CompiledNetwork {
    fn is_outside(&self, state: &[u64]) -> bool {
        self.get(state, AGENT) == OUTSIDE
    }

    fn legal_steps(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        self.legal_moves(state, visit)
    }

    fn accepts(&self, state: &[u64]) -> bool {
        let mut parts = self.tables.iter().enumerate();
        parts.all(|(part, (table, _))| table.accepting[self.part_state(state, part) as usize])
    }

    fn replayed(&self, state: &[u64], moves: &[Move]) -> Result<Vec<String>, String> {
        moves.iter().try_fold(state.to_vec(), |state, &action| self.play(&state, action))?;
        Ok(moves.iter().map(|&action| self.move_name(action)).collect())
    }
}

impl MoveGame for CompiledNetwork {
    fn ports(&self) -> &[String] {
        &self.traversals
    }

    fn starts(&self) -> &[Start] {
        &self.start
    }

    fn ports_move_once(&self) -> bool {
        false
    }

    fn is_initial(&self, _: usize, state: &[u64]) -> bool {
        state == self.initial()
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        let (agent, mut next) = (self.get(state, AGENT).checked_sub(1), state.to_vec());
        let require_agent_at = |node: u32| match agent == Some(node) {
            true => Ok(()),
            false => Err(format!("the agent is not at `{}`", self.flat.nodes[node as usize])),
        };
        match self.step(action) {
            Step::Enter(_) if agent.is_some() => return Err("the agent is inside already".into()),
            Step::Enter(port) => {
                self.set(&mut next, AGENT, self.flat.ports[port] + 1);
                self.set(&mut next, ENTRANCE, port as u32);
            }
            Step::Leave(Traversal { entrance, exit }) => {
                require_agent_at(self.flat.ports[exit as usize])?;
                if self.get(state, ENTRANCE) != entrance {
                    return Err("the agent came in at another port".into());
                }
                self.set(&mut next, AGENT, OUTSIDE);
                self.set(&mut next, ENTRANCE, 0);
            }
            Step::Cross(part, Transition { from, entrance, exit, to }) => {
                let nodes = &self.flat.parts[part].nodes;
                require_agent_at(nodes[entrance as usize])?;
                if self.part_state(state, part) != from {
                    return Err(format!("the state is `{}`", self.state_name(state, part)));
                }
                self.set(&mut next, AGENT, nodes[exit as usize] + 1);
                self.set(&mut next, variable_of(part), to);
            }
        }
        Ok(next)
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        let agent = self.get(state, AGENT).checked_sub(1);
        let at_ports = 0..(self.flat.ports.len() + self.traversals.len()) as Move;
        let parts = self.flat.parts.iter().enumerate();
        let near = parts.filter(|(_, part)| agent.is_some_and(|node| part.nodes.contains(&node)));
        let crossings = near.flat_map(|(part, _)| {
            let leaving = self.tables[part].0.leaving(self.part_state(state, part));
            leaving.map(move |at| self.first_moves[part] + at as Move)
        });
        try_moves(self, state, at_ports.chain(crossings), visit)
    }

    fn only_initial_state(&self, _: usize) -> Option<State> {
        Some(self.initial())
    }

    fn move_name(&self, action: Move) -> String {
        let arrow = |traversal: Traversal, ports: &[String]| {
            format!("{}->{}", ports[traversal.entrance as usize], ports[traversal.exit as usize])
        };
        match self.step(action) {
            Step::Enter(port) => format!("enter({})", self.flat.port_names[port]),
            Step::Leave(traversal) => format!("leave({})", arrow(traversal, &self.flat.port_names)),
            Step::Cross(part, transition) => {
                let MotionTable { ports, states, .. } = &*self.tables[part].0;
                let [from, to] = [transition.from, transition.to].map(|it| &states[it as usize]);
                let line = format!("{from}:{}:{to}", arrow(transition.traversal(), ports));
                match self.flat.parts[part].name.as_str() {
                    "" => line,
                    name => format!("{name}({line})"),
                }
            }
        }
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let moves = 0..self.compiled.system().actions.len() as Move;
        let named = || moves.map(|action| (self.move_name(action), action)).collect();
        self.moves_by_name.get_or_init(named).get(text).copied().ok_or_else(|| {
            Error::new(format!("unknown move `{text}`"))
                .help("a walk reads `enter(a) part(state:a->b:next) leave(a->b)`")
        })
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        self.flat.statement(statement)
    }

    fn describe(&self, state: &[u64]) -> String {
        let agent = match self.get(state, AGENT).checked_sub(1) {
            Some(node) => format!("agent at {}", self.flat.nodes[node as usize]),
            None => "agent outside".into(),
        };
        let parts = self.flat.parts.iter().enumerate();
        let parts = parts.filter(|&(part, _)| self.tables[part].0.states.len() > 1);
        let parts = parts.map(|(part, it)| {
            format!("{} {}", it.name, self.state_name(state, part)).trim_start().to_owned()
        });
        [agent].into_iter().chain(parts).collect::<Vec<_>>().join(", ")
    }

    fn draw(&self, _: usize) -> Drawing {
        self.scene(&self.initial()).drawing
    }

    fn scene(&self, state: &[u64]) -> Scene {
        self.network_view().at(&|proposition| self.is_true(state, proposition))
    }
}
