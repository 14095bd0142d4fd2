//! One tile of a kit, or two side by side, as a gadget with a table of its behaviour.

use num_bigint::BigUint;

use super::Kit;
use super::variant::{Signal, Variant};
use crate::behaviour::diagram::{Order, PortDiagram, after};
use crate::behaviour::starts::BehaviourClasses;
use crate::engines::count::PuzzleSolver;
use crate::engines::{Engine, Explorer};
use crate::format::Result;
use crate::games::{Gadget, Rules};
use crate::model::board::{Grid, Side, Spot};
use crate::model::constraint_puzzle::{ConstraintPuzzle, is_fed};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Direction, MoveGame};
use crate::reduce::router::Flow;

/// The names of the two tiles as parts.
pub(super) const PARTS: [&str; 2] = ["first", "second"];

/// The signal on each side of a tile. It is `None` without a port, or if the port's state is no signal.
pub(super) type Signals = [Option<bool>; 4];

/// One state of each port, in which each input is true or false.
pub(super) struct Row {
    pub signals: [Signals; 2],
    /// In a game of moves, this is 1 if the ports can reach these states, and else 0.
    pub solutions: BigUint,
    /// The states of the ports in words, with a leading space.
    pub spelled: String,
    /// Whether the row is possible, in words.
    pub outcome: String,
    /// In a game of moves, an order that leads to this reachable row and is illegal, in words.
    pub illegal_order: Option<String>,
}

impl Row {
    pub fn is_possible(&self) -> bool {
        self.solutions != BigUint::ZERO
    }
}

/// One tile, or two of which the second lies on the given side of the first.
#[derive(Clone, Copy)]
pub(super) struct Arrangement<'a> {
    pub first: &'a Variant,
    pub second: Option<(&'a Variant, Side)>,
}

/// A port that does not face the other tile.
struct OuterPort<'a> {
    /// 0 for the first tile, and 1 for the second.
    part: usize,
    tile: &'a Variant,
    side: Side,
    flow: Flow,
}

impl Arrangement<'_> {
    /// The inputs come first.
    fn outer_ports(&self) -> Vec<OuterPort<'_>> {
        let first = (self.first, self.second.map(|(_, side)| side));
        let second = self.second.map(|(tile, side)| (tile, Some(Grid::Square.opposite(side))));
        let mut ports = Vec::new();
        for flow in [Flow::In, Flow::Out] {
            for (part, (tile, inner)) in [first].into_iter().chain(second).enumerate() {
                let sides = tile.sides.with(flow).filter(|&side| Some(side) != inner);
                ports.extend(sides.map(|side| OuterPort { part, tile, side, flow }));
            }
        }
        ports
    }

    /// The tiles are the [`PARTS`], and the ports are the outer ones in their order.
    pub fn gadget(&self, kit: &Kit) -> Result<Gadget> {
        let (mut lists, mut keys) = ([Vec::new(), Vec::new()], String::new());
        for OuterPort { part, tile, side, flow } in self.outer_ports() {
            let port = tile.ports[side].as_ref().expect("it is a port");
            let name = toml::Value::String(format!("{}.{}", PARTS[part], port.name));
            let (key, value) = match &port.signal {
                Signal::ActiveState(state) => ("active", (*state).to_owned()),
                Signal::PointsOut(out) => ("ports", tile.in_part(PARTS[part], out)),
            };
            keys += &format!("{key}.{name} = {}\n", toml::Value::String(value));
            lists[flow as usize].push(name);
        }
        if !kit.assembler.has_moves {
            let [inputs, outputs] = lists.map(toml::Value::Array);
            keys += &format!("inputs = {inputs}\noutputs = {outputs}\n");
        }
        keys += &self.first.part_at(PARTS[0], Spot::default());
        if let Some((tile, side)) = self.second {
            keys += &tile.part_at(PARTS[1], kit.tiles.corner(Grid::Square.step(side)));
        }
        Gadget::read(&kit.assembler.gadget(&keys))
    }

    /// The table, or else the fault that the tiles make no legal board.
    pub fn table(&self, kit: &Kit, budget: &Budget) -> Limited<Result<Vec<Row>, String>> {
        match self.gadget(kit).map(|gadget| gadget.rules) {
            Ok(Rules::Moves(game)) => self.port_patterns(&*game, budget).map(Ok),
            Ok(Rules::ConstraintPuzzle(game)) => self.profiles(&*game, budget).map(Ok),
            Ok(_) => unreachable!("no other games have kits"),
            Err(error) => {
                Ok(Err(format!("{} is no legal board: {}", self.spelled(), error.message())))
            }
        }
    }

    /// The name of a port of [`Self::gadget`] in messages.
    fn shown<'a>(&self, port: &'a str) -> &'a str {
        port.strip_prefix("first.").filter(|_| self.second.is_none()).unwrap_or(port)
    }

    fn profiles(&self, game: &dyn ConstraintPuzzle, budget: &Budget) -> Limited<Vec<Row>> {
        let (outer, mut rows) = (self.outer_ports(), Vec::new());
        let profiles = PuzzleSolver::new(game, game.ports(), budget, false)?.profiles()?;
        for profile in profiles.into_iter().filter(|it| is_fed(game.ports(), &it.states)) {
            let (mut signals, mut words) = ([[None; 4]; 2], Vec::new());
            for ((at, port), &state) in outer.iter().zip(game.ports()).zip(&profile.states) {
                signals[at.part][at.side] = port.signal(state);
                words.push(format!("{} {}", self.shown(&port.name), port.states[state].0));
            }
            let with = if words.is_empty() { "" } else { " with " };
            let (spelled, solutions) = (format!("{with}{}", words.join(", ")), profile.solutions);
            let article = if solutions == BigUint::ZERO { "no" } else { "a" };
            let outcome = format!("has {article} solution{spelled}");
            rows.push(Row { signals, solutions, spelled, outcome, illegal_order: None });
        }
        Ok(rows)
    }

    /// An input is active when it points in, and an output when it points out.
    fn port_patterns(&self, game: &dyn MoveGame, budget: &Budget) -> Limited<Vec<Row>> {
        let explorer = &mut Explorer::new(game, Engine::Auto, budget);
        let (diagram, outer) =
            (BehaviourClasses::of(game, explorer, 0)?.diagram, self.outer_ports());
        let names = Vec::from_iter(game.ports().iter().map(|port| self.shown(port).to_owned()));
        let row = |pattern: usize| {
            let (mut signals, mut active) = ([[None; 4]; 2], Vec::new());
            let (mut directions, mut words) = (Vec::new(), Vec::new());
            for (port, at) in outer.iter().enumerate() {
                let is_active = pattern >> port & 1 == 1;
                signals[at.part][at.side] = Some(is_active);
                active.extend(is_active.then_some((at.flow, port as u32)));
                let is_in = is_active == (at.flow == Flow::In);
                directions.push(if is_in { Direction::In } else { Direction::Out });
                words.push(format!("{} {}", names[port], directions[port].name()));
            }
            let is_reachable = diagram.nodes.iter().any(|node| node.ports == directions);
            let spelled = format!(" {}", words.join(", "));
            let outcome = format!("{} reach{spelled}", if is_reachable { "can" } else { "cannot" });
            let order = illegal_order(&diagram, &[], &active).filter(|_| is_reachable);
            let illegal_order = order.and_then(|order| {
                let (&last, before) = order.split_last()?;
                Some(format!("cannot turn {} {}", names[last as usize], after(&names, before)))
            });
            Row {
                signals,
                solutions: u8::from(is_reachable).into(),
                spelled,
                outcome,
                illegal_order,
            }
        };
        Ok((0..1 << outer.len()).map(row).collect())
    }

    pub fn spelled(&self) -> String {
        let first = self.first.spelled();
        match self.second {
            None => format!("as `{}`, {first}", self.first.role.name()),
            Some((tile, side)) => {
                let (second, side) = (tile.spelled(), Grid::Square.side_name(side));
                format!("the pair of {first} and, to its {side}, {second}")
            }
        }
    }
}

/// An order that `diagram` forbids, in which `before` is followed by some of the ports that are
/// `left`, with all inputs before any output. `left` lists the inputs first.
///
/// No other orders are needed, since a whole puzzle can be played one tile after another.
fn illegal_order(diagram: &PortDiagram, before: &[u32], left: &[(Flow, u32)]) -> Option<Order> {
    if diagram.allowed_prefix(before) < before.len() {
        return Some(before.to_vec());
    }
    (0..left.len()).filter(|&next| left[next].0 == left[0].0).find_map(|next| {
        let others = [&left[..next], &left[next + 1..]].concat();
        illegal_order(diagram, &[before, &[left[next].1]].concat(), &others)
    })
}
