//! A board under its rules, as a game of moves.
//!
//! One attempt may be several moves, of which at most one is legal in any state: they differ in the
//! port that they turn, or in the words that a class stands for. They have the same name. A name
//! that is not that of exactly one move gets a number of its own when it is read, after all of these.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::ground::Grounding;
use super::interpreter::Interpreter;
use super::layout::{CellId, Content, GameBoard, Position, satisfies};
use super::notation::{self, Attempt};
use super::settle::Settling;
use super::statement::Interface;
use super::system::{self, Compiled, Encoding, constant};
use super::{RuleSet, drawing, faults, measure};
use crate::format::Result;
use crate::model::board::bounds;
use crate::model::condition::{Condition, Proposition, Statement};
use crate::model::guarded::{CompiledSystem, GuardedSystem};
use crate::model::moves::{
    Direction, Move, MoveGame, MoveVisitor, Start, State, Successors, TransitionSystem, Visitor,
};
use crate::model::numbering::Numbering;
use crate::model::picture::Drawing;
use crate::model::puzzle::Measure;
use crate::model::scene::{Scene, SystemScene};
use crate::model::written::Written;

enum Dynamics {
    Guarded(Box<CompiledSystem>),
    Settling(Box<Settling>),
}

pub(crate) struct BoardGame {
    pub rules: Arc<RuleSet>,
    pub layout: GameBoard,
    pub(super) interface: Interface,
    encoding: Encoding,
    dynamics: Dynamics,
    /// Each has [`Self::moves_per_attempt`] consecutive moves.
    pub(super) attempts: Vec<Attempt>,
    pub(super) moves_per_attempt: usize,
    further_attempts: Mutex<Numbering<Attempt>>,
    /// The one initial state of each start.
    pub(super) initial: Vec<State>,
    starts: Vec<Start>,
    port_names: Vec<String>,
    /// The goal as a condition on states.
    goal: Option<Condition>,
}

impl BoardGame {
    /// The game with no signal ports and no goal.
    pub fn new(rules: Arc<RuleSet>, layout: GameBoard) -> Result<Self> {
        Self::with_interface(rules, layout, Interface::default())
    }

    pub(super) fn with_interface(
        rules: Arc<RuleSet>,
        layout: GameBoard,
        interface: Interface,
    ) -> Result<Self> {
        warn_of_square_shapes(&rules, &layout);
        let interpreter = Interpreter { rules: &rules, layout: &layout, ports: &[] };
        let openings: Vec<_> =
            layout.starts.iter().map(|it| interpreter.opening(it)).collect::<Result<_>>()?;
        let mut grounding = Grounding::new(&rules, &layout, &openings)?;
        let encoding = Encoding::new(std::mem::take(&mut grounding.domains), &openings);
        let ports: Vec<_> =
            interface.ports.iter().map(|port| encoding.lowered(&port.out)).collect();
        let (dynamics, attempts, moves_per_attempt, faults) = if rules.has_consequences() {
            let (settling, attempts) = Settling::new(&rules, &grounding, &encoding, &ports);
            let each = settling.moves_per_attempt();
            (Dynamics::Settling(Box::new(settling)), attempts, each, Vec::new())
        } else {
            let Compiled { system, attempts, faults } =
                system::compile(&grounding, &encoding, &ports);
            (Dynamics::Guarded(Box::new(CompiledSystem::new(system))), attempts, 1, faults)
        };
        let start = |(index, position): (usize, &Position)| {
            let direction =
                |out| if satisfies(position, out) { Direction::Out } else { Direction::In };
            let ports = interface.ports.iter().map(|port| direction(&port.out)).collect();
            Start { name: layout.starts[index].name.text.clone(), ports }
        };
        let game = Self {
            starts: openings.iter().enumerate().map(start).collect(),
            initial: openings
                .iter()
                .map(|it| encoding.pack(it).expect("domains hold the starts"))
                .collect(),
            port_names: interface.ports.iter().map(|port| port.name.text.clone()).collect(),
            goal: interface.goal.as_ref().map(|goal| encoding.lowered(goal)),
            further_attempts: Mutex::default(),
            rules,
            layout,
            interface,
            encoding,
            dynamics,
            attempts,
            moves_per_attempt,
        };
        game.rule_out(&faults)?;
        game.require_ports_can_move(&ports)?;
        Ok(game)
    }

    fn rule_out(&self, faults: &[(Condition, Attempt)]) -> Result<()> {
        match &self.dynamics {
            Dynamics::Guarded(_) if !faults.is_empty() => faults::rule_out(self, &|state| {
                let fault =
                    faults.iter().find(|(when, _)| when.holds(&|it| self.is_true(state, it)));
                fault.map(|(_, attempt)| attempt.clone())
            }),
            Dynamics::Settling(settling) if !settling.is_safe => {
                faults::rule_out(self, &|state| Some(self.attempts[settling.fault(state)?].clone()))
            }
            _ => Ok(()),
        }
    }

    fn require_ports_can_move(&self, conditions: &[Condition]) -> Result<()> {
        for ((label, port), out) in (0..).zip(&self.interface.ports).zip(conditions) {
            let is_turned =
                |system: &GuardedSystem| system.actions.iter().any(|it| it.label == Some(label));
            if constant(out).is_some() || !self.guarded_system().is_none_or(is_turned) {
                let (name, way) = (&port.name.text, self.starts[0].ports[label as usize].name());
                let help =
                    format!("it is {way} at first, and no move on this board can change that");
                return Err(port
                    .name
                    .error(format!("the port `{name}` can never move"))
                    .help(help));
            }
        }
        Ok(())
    }

    pub(super) fn interpreter(&self) -> Interpreter<'_> {
        Interpreter { rules: &self.rules, layout: &self.layout, ports: &self.interface.ports }
    }

    pub fn position(&self, state: &[u64]) -> Position {
        self.encoding.unpack(state)
    }

    /// The contents that `cell` may ever hold.
    pub(super) fn domain(&self, cell: CellId) -> &[Content] {
        &self.encoding.domains[cell.index()]
    }

    /// `None` if some cell holds what no start can bring there.
    pub fn state(&self, position: &[Content]) -> Option<State> {
        self.encoding.pack(position)
    }

    /// A condition on positions, such as `cell.holds(content)`, as one on states.
    pub fn lowered(&self, condition: &Condition) -> Condition {
        self.encoding.lowered(condition)
    }

    /// The number of the moves that [`TransitionSystem::moves`] can give.
    fn move_count(&self) -> usize {
        self.attempts.len() * self.moves_per_attempt
    }

    fn further_attempts(&self) -> MutexGuard<'_, Numbering<Attempt>> {
        self.further_attempts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn attempt(&self, action: Move) -> Option<Attempt> {
        match (action as usize).checked_sub(self.move_count()) {
            None => Some(self.attempts[action as usize / self.moves_per_attempt].clone()),
            Some(further) => self.further_attempts().items.get(further).cloned(),
        }
    }
}

/// A shape that is as wide as it is long has no lengthwise direction, which is easily overlooked.
fn warn_of_square_shapes(rules: &RuleSet, layout: &GameBoard) {
    for kind in layout.kinds.iter().filter(|kind| !kind.is_fixed) {
        let (low, high) = bounds(kind.offsets.iter().copied());
        let shape_rules = rules.all().filter(|rule| rule.shape_path.is_some());
        let own: Vec<_> = shape_rules
            .filter(|it| it.left[0].each.content.words.contains(&kind.words[0]))
            .collect();
        if high.row - low.row == high.column - low.column
            && !own.is_empty()
            && own.iter().all(|it| it.is_lengthwise)
        {
            let word = rules.vocabulary.spelling(kind.words[0]);
            layout
                .place
                .warn(format!("a shape `{word}` is as wide as it is long, so it never moves"));
        }
    }
}

impl TransitionSystem for BoardGame {
    fn words(&self) -> usize {
        self.encoding.skeleton.words()
    }

    fn initial_states(&self, start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        visit(Some(&self.initial[start]))
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        match &self.dynamics {
            Dynamics::Guarded(compiled) => compiled.moves(state, out),
            Dynamics::Settling(settling) => settling.moves(state, out),
        }
    }

    fn label(&self, action: Move) -> Option<usize> {
        match &self.dynamics {
            _ if action as usize >= self.move_count() => None,
            Dynamics::Guarded(compiled) => compiled.label(action),
            Dynamics::Settling(_) => (action as usize % self.moves_per_attempt).checked_sub(1),
        }
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.encoding.skeleton.holds(state, proposition)
    }

    fn guarded_system(&self) -> Option<&GuardedSystem> {
        if let Dynamics::Guarded(compiled) = &self.dynamics {
            Some(compiled.system())
        } else {
            None
        }
    }
}

impl MoveGame for BoardGame {
    fn ports(&self) -> &[String] {
        &self.port_names
    }

    fn starts(&self) -> &[Start] {
        &self.starts
    }

    fn ports_move_once(&self) -> bool {
        false
    }

    fn is_initial(&self, start: usize, state: &[u64]) -> bool {
        self.initial[start] == state
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        let attempt = self.attempt(action).ok_or("there is no such move")?;
        let played = self.interpreter().play(&self.position(state), &attempt);
        let (after, port) = played.map_err(|refusal| refusal.to_string())?;
        if (action as usize) < self.move_count() && port != self.label(action) {
            return Err("it does not turn the port that it is said to".into());
        }
        self.state(&after).ok_or_else(|| "it leads to a position that no state stands for".into())
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        let before = self.position(state);
        for (after, port) in self.interpreter().legal_moves(&before)? {
            let next = self.encoding.repack(state, &before, &after);
            visit(port, &next.ok_or("a move leads to a position that no state stands for")?);
        }
        Ok(())
    }

    fn only_initial_state(&self, start: usize) -> Option<State> {
        Some(self.initial[start].clone())
    }

    fn move_name(&self, action: Move) -> String {
        self.attempt(action).map(|it| it.name(&self.rules, &self.layout)).unwrap_or_default()
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let attempt = Attempt::read(text, &self.rules, &self.layout)?;
        let mut same = (0..).zip(&self.attempts).filter(|&(_, known)| *known == attempt);
        Ok(match (same.next(), same.next()) {
            (Some((action, _)), None) if self.moves_per_attempt == 1 => action,
            _ => self.move_count() as Move + self.further_attempts().number(attempt.clone()),
        })
    }

    fn exact_move(&self, state: &[u64], action: Move) -> Move {
        if (action as usize) < self.move_count() {
            return action;
        }
        let (attempt, mut legal) = (self.attempt(action), Successors::default());
        self.moves(state, &mut legal);
        let mut legal = legal.iter().map(|(action, _)| action);
        legal.find(|&other| self.attempt(other) == attempt).unwrap_or(action)
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let condition =
            self.interface.statement(statement, &self.rules.vocabulary, &self.layout)?;
        Ok(self.lowered(&condition))
    }

    fn as_at_start(&self, start: usize) -> Option<Condition> {
        let values = self.encoding.skeleton.starts[start].iter();
        Some(Condition::all(values.map(|&(variable, value)| variable.is(value)).collect()))
    }

    fn goal(&self) -> Option<&Condition> {
        self.goal.as_ref()
    }

    fn measures(&self) -> Vec<Measure> {
        let each = |attempt| std::iter::repeat_n(attempt, self.moves_per_attempt);
        let attempts: Vec<_> = self.attempts.iter().flat_map(each).collect();
        measure::measures(&self.rules, &self.layout, &attempts)
    }

    fn written(&self) -> Option<Written> {
        Some(Written::Board(self.written_board()))
    }

    fn describe(&self, state: &[u64]) -> String {
        notation::describe(&self.rules, &self.layout, &self.position(state))
    }

    fn draw(&self, start: usize) -> Drawing {
        drawing::draw(self, &self.initial[start])
    }

    fn scene(&self, state: &[u64]) -> Scene {
        drawing::scene(self, state)
    }

    fn system_scene(&self) -> Option<SystemScene> {
        Some(drawing::system_scene(self, self.guarded_system()?))
    }
}
