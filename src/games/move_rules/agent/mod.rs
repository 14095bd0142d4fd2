//! A board with agent ports, as a motion-planning gadget whose state is the position without the player.
//!
//! A state here is one of the [`BoardGame`] on the board with its corridors, and then a word that is
//! [`OUTSIDE`] or one more than the port by which the player came. While it is outside, the player
//! is kept at the end of the first corridor; inside, on the first cell of its region.

mod corridors;
mod playable;
mod regions;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::layout::{CellId, Content, Position, satisfies};
use super::statement::Interface;
use super::vocabulary::WordId;
use super::{BoardGame, GameBoard, RuleSet, graph, grid};
use crate::format::rule_file::RuleFile;
use crate::format::{Result, Table};
use crate::model::condition::{Condition, Proposition};
use crate::model::motion::{
    AgentSystem, Body, MotionGadget, PlayableBoard, TablePicture, Traversal,
};
use crate::model::moves::{
    Move, MoveGame, MoveVisitor, State, Successors, TransitionSystem, Visitor,
};
use regions::Regions;

/// The key that makes a board a motion-planning gadget.
pub(crate) const KEY: &str = "agent_ports";
const OUTSIDE: u64 = 0;

struct AgentBoard {
    game: BoardGame,
    regions: Regions,
    player: WordId,
    ports: Vec<String>,
    /// The far end of each corridor.
    ends: Vec<CellId>,
    /// For each port, that its cell or its corridor holds something other than the player.
    intrusions: Vec<Condition>,
    /// A condition on positions.
    goal: Option<Condition>,
}

/// One move of an [`AgentBoard`].
#[derive(Clone, Copy)]
enum Step {
    Enter(usize),
    /// The player walks to a place, if it has to, and makes a move of the game.
    Play(Option<usize>, Move),
    /// The player walks to a place, which is the end of this port's corridor, and goes.
    Leave(usize, usize),
}

pub(crate) fn read(gadget: &Table) -> Result<MotionGadget> {
    let ports = gadget.require(KEY)?;
    let rules = Arc::new(RuleSet::read(&RuleFile::of(gadget)?, Some(gadget))?);
    if let Some((key, item)) = ["ports", "start"].iter().find_map(|it| Some((it, gadget.get(it)?)))
    {
        return Err(item.error(format!("a board with `agent_ports` has no `{key}`")));
    } else if graph::is_graph(gadget) {
        return Err(ports.error("agent ports are cells of a picture, and this board is a graph"));
    }
    let Some(player) = rules.vocabulary.player.filter(|&it| rules.vocabulary.is_plain(it)) else {
        return Err(ports
            .error("the rules have no player of one cell")
            .help("give its word the name `player` in the rule file's `words`"));
    };
    let place = gadget.get("board").map_or(&gadget.place, |board| &board.place);
    let mut board = grid::read(gadget, &rules)?;
    if let Some((spot, _)) = board.cells.iter().find(|(_, cell)| cell.layers.content == player) {
        return Err(place
            .error(format!("the player stands at {spot}"))
            .help("leave it out of a board with `agent_ports`: it comes in by the ports"));
    }
    let corridors = corridors::add(ports, &mut board, &rules)?;
    let entered = corridors.iter().map(|corridor| {
        let mut board = board.clone();
        board.cells.entry(corridor.end()).and_modify(|cell| cell.layers.content = player);
        (corridor.port.text.clone(), board)
    });
    let layout = GameBoard::of_grid(&rules, &Vec::from_iter(entered), place)?;
    let goal = Interface::read(gadget, &rules, &layout)?.goal;
    let game = BoardGame::new(rules, layout)?;
    let cell = |spot| game.layout.cell_at(spot).expect("a corridor is made of cells");
    let intrusion = |corridor: &corridors::Corridor| {
        let words = [player, game.rules.vocabulary.empty].map(Content::Word);
        let is_clear = |&spot| Condition::any(words.map(|word| cell(spot).holds(word)).into());
        game.lowered(&Condition::all(corridor.spots.iter().map(is_clear).collect()).negated())
    };
    let ports: Vec<_> = corridors.iter().map(|corridor| corridor.port.text.clone()).collect();
    let board = AgentBoard {
        regions: Regions::new(&game, player),
        ends: corridors.iter().map(|corridor| cell(corridor.end())).collect(),
        intrusions: corridors.iter().map(intrusion).collect(),
        ports: ports.clone(),
        game,
        player,
        goal,
    };
    let is_at_rest = |(state, &end): (&State, &CellId)| {
        board.without_player(state, end)
            == board.without_player(&board.game.initial[0], board.ends[0])
            && board.game.position(state)[end.index()] == Content::Word(player)
    };
    if !board.game.initial.iter().zip(&board.ends).all(is_at_rest) {
        return Err(place
            .error("the player cannot rest in the corridor of each port")
            .help("a settling rule moves it, or something else because of it"));
    }
    Ok(MotionGadget { ports, starts: vec![0], body: Body::Board(Arc::new(board)) })
}

fn split(state: &[u64]) -> (&[u64], u64) {
    let (&entrance, inner) = state.split_last().expect("a state has the word of the entrance");
    (inner, entrance)
}

fn joined(inner: &[u64], entrance: u64) -> State {
    [inner, &[entrance]].concat()
}

impl AgentBoard {
    /// The single steps by which the player comes or goes.
    fn steps_at_ports(&self, state: &[u64], visit: &mut MoveVisitor<'_>) {
        let (inner, entrance) = split(state);
        for (port, &end) in self.ends.iter().enumerate() {
            let is_there = || {
                self.game
                    .lowered(&end.holds(Content::Word(self.player)))
                    .holds(&|it| self.is_true(state, it))
            };
            if entrance == OUTSIDE {
                visit(None, &joined(&self.moved(inner, self.ends[0], port), port as u64 + 1));
            } else if is_there() {
                let traversal = Traversal { entrance: entrance as u32 - 1, exit: port as u32 };
                let label = traversal.label(self.ports.len()) as usize;
                visit(Some(label), &joined(&self.moved(inner, end, 0), OUTSIDE));
            }
        }
    }

    fn without_player(&self, inner: &[u64], cell: CellId) -> Position {
        let mut position = self.game.position(inner);
        position[cell.index()] = Content::Word(self.game.rules.vocabulary.empty);
        position
    }

    /// Takes the player from a cell to the end of a corridor, which must be empty.
    fn moved(&self, inner: &[u64], from: CellId, port: usize) -> State {
        let mut position = self.without_player(inner, from);
        position[self.ends[port].index()] = Content::Word(self.player);
        self.game.state(&position).expect("each end holds the player at one start and at no other")
    }

    fn inside(&self, mut inner: State, entrance: u64) -> State {
        if self.regions.players(&self.game, &inner).nth(1).is_none() {
            self.regions.normalise(&self.game, &mut inner);
        }
        inner.push(entrance);
        inner
    }

    /// The moves of `state`, with their numbers and the states that they lead to. A move that leaves
    /// is numbered by its label, and the others by their order after all labels.
    fn steps(&self, state: &[u64]) -> Vec<(Move, Step, State)> {
        let ((inner, entrance), count, mut steps) = (split(state), self.ports.len(), Vec::new());
        let mut hidden = |step, inner, entrance| {
            steps.push(((count * count + steps.len()) as Move, step, self.inside(inner, entrance)));
        };
        if self.defect(state).is_some() {
            return Vec::new();
        } else if entrance == OUTSIDE {
            for port in 0..count {
                hidden(Step::Enter(port), self.moved(inner, self.ends[0], port), port as u64 + 1);
            }
            return steps;
        }
        let region = self.regions.region(&self.game, inner);
        self.regions.each_move(&self.game, inner, &region, &mut |place, number, next| {
            hidden(Step::Play(place, number), next, entrance);
        });
        for &(place, _) in &region {
            if let Some(exit) = self.ends.iter().position(|&end| end == self.regions.cell(place)) {
                let traversal = Traversal { entrance: entrance as u32 - 1, exit: exit as u32 };
                let mut next = self.moved(inner, self.regions.cell(region[0].0), 0);
                next.push(OUTSIDE);
                steps.push((traversal.label(count), Step::Leave(place, exit), next));
            }
        }
        steps
    }

    /// The steps by which the player gets to `place` within its region.
    fn walk(&self, inner: &[u64], place: usize) -> Vec<Move> {
        let region = self.regions.region(&self.game, inner);
        let last = region.iter().find(|reached| reached.0 == place).and_then(|reached| reached.1);
        let back = std::iter::successors(last, |&(before, _)| region[before].1);
        Vec::from_iter(back).into_iter().rev().map(|(_, step)| step).collect()
    }
}

impl TransitionSystem for AgentBoard {
    fn words(&self) -> usize {
        self.game.words() + 1
    }

    fn initial_states(&self, _: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        visit(Some(&[&self.game.initial[0][..], &[OUTSIDE]].concat()))
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        for (number, _, next) in self.steps(state) {
            out.push(number, &next);
        }
    }

    fn label(&self, action: Move) -> Option<usize> {
        Some(action as usize).filter(|&label| label < self.ports.len().pow(2))
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.game.is_true(split(state).0, proposition)
    }
}

impl AgentSystem for AgentBoard {
    fn is_outside(&self, state: &[u64]) -> bool {
        split(state).1 == OUTSIDE
    }

    fn legal_steps(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        self.steps_at_ports(state, visit);
        let (inner, entrance @ 1..) = split(state) else { return Ok(()) };
        self.game.legal_moves(inner, &mut |_, next| visit(None, &joined(next, entrance)))
    }

    fn fast_steps(&self, state: &[u64], out: &mut Successors) {
        self.steps_at_ports(state, &mut |_, next| _ = out.push(0, next));
        let ((inner, entrance @ 1..), mut inside) = (split(state), Successors::default()) else {
            return;
        };
        self.game.moves(inner, &mut inside);
        inside.iter().for_each(|(action, next)| _ = out.push(action, &joined(next, entrance)));
    }

    fn accepts(&self, state: &[u64]) -> bool {
        let position = self.without_player(split(state).0, self.ends[0]);
        self.goal.as_ref().is_none_or(|goal| satisfies(&position, goal))
    }

    fn defect(&self, state: &[u64]) -> Option<String> {
        let is_met = |condition: &Condition| {
            condition.holds(&|proposition| self.is_true(state, proposition))
        };
        let why = match self.intrusions.iter().position(is_met) {
            Some(port) => {
                format!("something other than the player is at the port `{}`", self.ports[port])
            }
            None => {
                self.regions.players(&self.game, split(state).0).nth(1)?;
                "it has a second player".into()
            }
        };
        Some(format!("the board is not self-contained: {why}"))
    }

    fn replayed(&self, state: &[u64], moves: &[Move]) -> Result<Vec<String>, String> {
        let (mut state, mut actual, mut names) =
            (state.to_vec(), split(state).0.to_vec(), Vec::new());
        for &number in moves {
            let found = self.steps(&state).into_iter().find(|step| step.0 == number);
            let (_, step, next) = found.ok_or("the board has no such move")?;
            let played = match step {
                Step::Enter(_) => Vec::new(),
                Step::Play(None, number) => vec![number],
                Step::Play(Some(place), number) => {
                    [self.walk(&actual, place), vec![number]].concat()
                }
                Step::Leave(place, _) => self.walk(&actual, place),
            };
            for number in played {
                actual = self.game.play(&actual, number)?;
                names.push(self.game.move_name(number));
            }
            match step {
                Step::Enter(port) => {
                    actual = self.moved(&actual, self.ends[0], port);
                    names.push(format!("enter:{}", self.ports[port]));
                }
                Step::Leave(_, port) => {
                    if self.game.position(&actual)[self.ends[port].index()]
                        != Content::Word(self.player)
                    {
                        return Err("the player is not at the port".into());
                    }
                    actual = self.moved(&actual, self.ends[port], 0);
                    names.push(format!("leave:{}", self.ports[port]));
                }
                Step::Play(..) => {}
            }
            if self.inside(actual.clone(), 0) != self.inside(split(&next).0.to_vec(), 0) {
                return Err("a move leads to another position".into());
            }
            state = next;
        }
        Ok(names)
    }

    fn board_picture(&self, states: &[State]) -> Option<TablePicture> {
        playable::picture(self, states)
    }

    fn playable(&self) -> Option<PlayableBoard> {
        playable::of(self)
    }
}
