//! Bounded Two-Player Constraint Logic, after Hearn and Demaine, "Games, Puzzles, and Computation".
//!
//! The graph and its reversals are those of the one-player game. This adds whose each edge is, and
//! the targets. A state is one word for the turn, and then the state of the graph.

mod definition;

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Rules, ncl};
use crate::format::{Item, Result, Table};
use crate::model::bits;
use crate::model::condition::{Condition, Proposition, Statement};
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::moves::{
    Direction, Move, MoveGame, State, Successors, TransitionSystem, Visitor,
};
use crate::model::picture::Drawing;
use crate::model::scene::{Scene, SystemView};
use crate::model::two_player::{
    GameInstance, Illegal, Interface, Kinds, Player, PortAccess, Setting, Turns, TwoPlayerGame,
    advance, is_waiting, to_move,
};
pub(super) use definition::GAME;

const SIDES: [&str; 2] = ["white", "black"];
/// The parts of a larger graph cannot be opened, since a page draws them all for every position.
const MAX_EDGES_TO_OPEN: usize = 500;

pub(crate) struct Graph {
    pub rules: Box<dyn MoveGame>,
    pub owners: Vec<Player>,
    pub targets: [Option<usize>; 2],
}

struct TwoPlayerLogic {
    graph: Arc<Graph>,
    interface: Interface,
}

fn read(file: &Table) -> Result<Rules> {
    let (graph, interface) = read_graph(file)?;
    Ok(Rules::TwoPlayer(Box::new(TwoPlayerLogic { graph: Arc::new(graph), interface })))
}

pub(crate) fn read_graph(file: &Table) -> Result<(Graph, Interface)> {
    let rules = ncl::read_bounded(&file.only(ncl::GRAPH_KEYS))?.into_moves();
    let rules = rules.expect("a constraint graph is a game of moves");
    if rules.structure().is_none() {
        return Err(file
            .require("vertices")?
            .error("a graph for two players has no automaton as a part"));
    }
    let [start] = rules.starts() else {
        let place = file.get("start").map_or(&file.place, |item| &item.place);
        return Err(place.error("a graph for two players needs exactly one `[start]`"));
    };
    if let Some(word) = ["pass", "arrive"].into_iter().find(|word| rules.read_move(word).is_ok()) {
        let place = file.require("edges")?.place.narrowed(word);
        return Err(place.error(format!("`{word}` cannot name an edge: it is a move of its own")));
    }
    let mut interface = Interface::new(SIDES, &[], 0, rules.ports().to_vec(), 1);
    let directions = start.ports.clone();
    let mut graph = Graph { rules, owners: Vec::new(), targets: [None; 2] };
    graph.owners = vec![Player::First; graph.constraints().edges.len()];
    for item in file.require("black")?.one_or_more() {
        let edge = graph.edge(item)?;
        graph.owners[edge] = Player::Second;
    }
    if let Some(target) = file.get("target") {
        let wanted = r#"an edge for each player, as in { white = "w", black = "b" }"#;
        let targets = target.table().map_err(|_| target.expected(wanted))?;
        targets.allow(definition::TARGET_KEYS)?;
        for (side, player) in interface.player_keywords() {
            let Some(item) = targets.get(side) else { continue };
            let edge = graph.edge(item)?;
            if graph.owners[edge] != player {
                let owner = interface.title(player.other());
                return Err(item.error(format!("the target of {side} is an edge of {owner}'s")));
            }
            graph.targets[player as usize] = Some(edge);
            interface.winnable[player as usize] = true;
        }
    }
    let usage = |(&edge, way): (&usize, Direction)| PortAccess {
        owner: graph.owners[edge],
        is_entrance: way == Direction::Out,
    };
    interface.access = Some(graph.constraints().ports.iter().zip(directions).map(usage).collect());
    Ok((graph, interface.read(file)?))
}

impl Graph {
    fn constraints(&self) -> &ConstraintGraph {
        self.rules.structure().expect("the rules were read from a graph").graph()
    }

    fn edge(&self, item: &Item) -> Result<usize> {
        let edge = self.rules.read_move(item.text()?).map_err(|error| error.at(&item.place))?;
        Ok(edge as usize)
    }

    fn is_reversed(&self, state: &[u64], edge: usize) -> bool {
        bits::get(&state[1..], self.constraints().used_bit(edge))
    }

    /// Writes beside each edge whose it is. `edge_of` gives the edge of each link.
    fn labelled(&self, mut drawing: Drawing, edge_of: impl Fn(usize) -> usize) -> Drawing {
        if let Drawing::Graph(sketch) = &mut drawing {
            for (edge, link) in (0..sketch.links.len()).map(edge_of).zip(&mut sketch.links) {
                let side = SIDES[self.owners[edge] as usize];
                let role = if self.targets.contains(&Some(edge)) { " target" } else { "" };
                link.label = format!("{} ({side}{role})", link.label).trim_start().to_owned();
            }
        }
        drawing
    }

    /// Handle `i` of a graph's scene is that of link `i`, and has the move that reverses its edge.
    fn labelled_scene(&self, Scene { drawing, handles }: Scene) -> Scene {
        Scene { drawing: self.labelled(drawing, |link| handles[link].moves[0] as usize), handles }
    }
}

impl TwoPlayerGame for TwoPlayerLogic {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn instance(&self, setting: &Setting, _endgame: usize) -> Box<dyn GameInstance> {
        let access = self.interface.access.iter().flatten().enumerate();
        let is_signalled = |port| setting.arrivals.iter().any(|arrival| arrival.port == port);
        let entrances = access.map(|(port, usage)| usage.is_entrance.then(|| is_signalled(port)));
        let (graph, turns) = (Arc::clone(&self.graph), setting.turns.clone());
        Box::new(Play { graph, turns, entrances: entrances.collect() })
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        self.graph.rules.statement(statement)
    }

    fn draw(&self) -> Drawing {
        self.graph.labelled(self.graph.rules.draw(0), |link| link)
    }
}

struct Play {
    graph: Arc<Graph>,
    turns: Turns,
    /// For each port that is an entrance, whether a signal arrives there.
    entrances: Vec<Option<bool>>,
}

impl Play {
    /// Why the player to move may not reverse `edge`, whatever the inflows.
    fn objection(&self, state: &[u64], edge: Move) -> Option<&'static str> {
        let mover = to_move(state);
        match self.graph.rules.label(edge).and_then(|port| self.entrances[port]) {
            _ if self.graph.owners[edge as usize] != mover => Some("it is the other player's edge"),
            Some(false) => Some("no signal arrives at that port"),
            Some(true) if is_waiting(state) && mover == self.turns.claimant => {
                Some("the signal has not arrived yet")
            }
            _ => None,
        }
    }
}

impl TransitionSystem for Play {
    fn words(&self) -> usize {
        1 + self.graph.rules.words()
    }

    fn initial_states(&self, _start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        self.graph.rules.initial_states(0, &mut |state| match state {
            Some(state) => self.turns.begin(&[&[0], state].concat(), visit),
            None => visit(None),
        })
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        if self.victor(state).is_some() {
            return;
        }
        let (constraints, mut moved) = (self.graph.constraints(), false);
        constraints.reversible_edges(&state[1..], |edge| {
            if self.objection(state, edge as Move).is_none() {
                constraints.reverse(&mut advance(out, edge as Move, state)[1..], edge);
                moved = true;
            }
        });
        self.turns.other_moves(state, moved, out);
    }

    fn label(&self, _action: Move) -> Option<usize> {
        None
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.graph.rules.is_true(&state[1..], proposition)
    }
}

impl GameInstance for Play {
    fn turns(&self) -> &Turns {
        &self.turns
    }

    fn victor(&self, state: &[u64]) -> Option<Player> {
        let is_reversed = |edge| self.graph.is_reversed(state, edge);
        Player::BOTH.into_iter().find(|&p| self.graph.targets[p as usize].is_some_and(is_reversed))
    }

    fn candidates(&self, _state: &[u64]) -> Vec<Move> {
        (0..self.graph.owners.len() as Move).collect()
    }

    fn play_on_board(&self, state: &[u64], action: Move) -> Result<State, Illegal> {
        match self.objection(state, action) {
            Some(why) => Err(why.into()),
            None => Ok([&state[..1], &self.graph.rules.play(&state[1..], action)?].concat()),
        }
    }

    fn out(&self, state: &[u64], owner: Player, _kinds: Kinds, port: usize) -> usize {
        let edge = self.graph.constraints().ports[port];
        let is_exit = self.entrances[port].is_none() && self.graph.owners[edge] == owner;
        usize::from(is_exit && self.graph.is_reversed(state, edge))
    }

    fn captured(&self, _state: &[u64], _owner: Player) -> usize {
        0
    }

    fn board_move_name(&self, _state: &[u64], action: Move) -> String {
        self.graph.rules.move_name(action)
    }

    fn read_board_move(&self, _state: &[u64], text: &str) -> Result<Result<Move, Illegal>> {
        self.graph.rules.read_move(text).map(Ok)
    }

    fn summary(&self, state: &[u64]) -> String {
        self.graph.rules.describe(&state[1..])
    }

    fn describe(&self, state: &[u64]) -> String {
        self.summary(state)
    }

    fn scene(&self, state: &[u64]) -> Scene {
        self.graph.labelled_scene(self.graph.rules.scene(&state[1..]))
    }

    fn part_scenes(&self, state: &[u64]) -> Vec<(String, Scene)> {
        let is_small = self.graph.owners.len() <= MAX_EDGES_TO_OPEN;
        let scenes = is_small.then(|| self.graph.rules.system_scene()).flatten();
        let scene = |view: SystemView| {
            let (name, scene) = (view.name.clone(), view.at(&|it| self.is_true(state, it)));
            (name, self.graph.labelled_scene(scene))
        };
        scenes.into_iter().flat_map(|it| it.views).skip(1).map(scene).collect()
    }
}
