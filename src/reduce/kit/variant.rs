//! The turned and mirrored copies of a kit's gadgets, and files that have them as parts.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::rule_file::{RuleFile, is_path, is_same_game};
use crate::format::{Error, Item, Result, Source, Table, Word, counted};
use crate::games::{Gadget, Game, GameKind, Rules};
use crate::model::board::writer::{BoardWriter, Renaming};
use crate::model::board::{Board, Grid, Side, Spot, Turn};
use crate::model::condition::quoted;
use crate::model::constraint_puzzle::{self, ConstraintPuzzle};
use crate::model::moves::{Direction, MoveGame};
use crate::reduce::netlist::Role;
use crate::reduce::router::{EAST, Flow, NORTH, SOUTH, Sides, WEST};

/// Makes files of the kit's game. They stand in the kit's place, so they find its gadgets.
pub(super) struct Assembler {
    /// The name of a built-in game, or the absolute path of a rule file.
    pub game: String,
    /// Whether it is a game of moves, and not one that is filled in.
    pub has_moves: bool,
    /// The game as the wire's file names it.
    wire_game: Word,
    writer: &'static BoardWriter,
    kit: PathBuf,
    /// The keys that every gadget of the kit needs, beside `format` and `game`.
    settings: String,
}

impl Assembler {
    /// The wire decides the game, and the variant of its rules.
    pub fn new(wire: &Word) -> Result<Self> {
        let file = Table::parse(&wire.open()?)?;
        let (definition, header) = Game::of(&file)?;
        if matches!(definition.kind, GameKind::Motion) {
            return Err(without_signal_ports(wire));
        }
        let writer = definition.syntax.board_writer.as_ref().ok_or_else(|| {
            wire.error(format!("there can be no kit for `{}`", header.game))
                .help("a kit needs a rule file, or a game that is filled in on a board")
        })?;
        let mut game = header.game;
        if is_path(&game) {
            let path = RuleFile::of(&file)?.source().path().to_owned();
            game = path.canonicalize().unwrap_or(path).to_string_lossy().into_owned();
        }
        Ok(Self {
            game,
            has_moves: matches!(definition.kind, GameKind::Moves),
            wire_game: file.require("game")?.word()?.clone(),
            writer,
            kit: wire.place.source().path().to_owned(),
            settings: (writer.settings)(&file),
        })
    }

    /// The file of a whole puzzle with these keys.
    pub fn puzzle(&self, keys: &str) -> Arc<Source> {
        let game = toml::Value::String(self.game.clone());
        Source::new(&self.kit, &format!("format = 1\ngame = {game}\n{keys}"))
    }

    /// The file of a gadget with these keys.
    pub fn gadget(&self, keys: &str) -> Arc<Source> {
        self.puzzle(&format!("{}{keys}", self.settings))
    }

    pub fn words(&self, parts: &str) -> Result<Board<String>> {
        (self.writer.words)(&Table::parse(&self.gadget(parts))?)
    }

    pub fn without_parts(&self, parts: &str, renaming: &Renaming) -> Result<String> {
        (self.writer.without_parts)(&Table::parse(&self.gadget(parts))?, renaming)
    }
}

fn without_signal_ports(gadget: &Word) -> Error {
    let error = gadget.error(format!("`{}` has agent ports", gadget.text));
    error.help("a kit needs signal ports, which are listed under `ports`")
}

#[derive(Clone)]
pub(super) struct Port {
    pub name: String,
    /// Its place among the ports of its gadget.
    pub index: usize,
    flow: Option<Flow>,
    pub signal: Signal,
}

#[derive(Clone)]
pub(super) enum Signal {
    /// In a game that is filled in, the state in which the port is active.
    ActiveState(&'static str),
    /// In a game of moves, the condition under which the port points out.
    PointsOut(String),
}

impl Port {
    fn of_puzzle(game: &dyn ConstraintPuzzle) -> Vec<Self> {
        let port = |(index, port): (usize, &constraint_puzzle::Port)| Self {
            name: port.name.clone(),
            index,
            flow: port.role.map(|role| match role {
                constraint_puzzle::Role::Input => Flow::In,
                constraint_puzzle::Role::Output => Flow::Out,
            }),
            signal: Signal::ActiveState(port.states[usize::from(port.active)].0),
        };
        game.ports().iter().enumerate().map(port).collect()
    }

    /// As in constraint logic, an input begins by pointing out, and an output by pointing in.
    fn of_moves(game: &dyn MoveGame, file: &Table) -> Result<Vec<Self>> {
        if let Some(item) = ["start", "vertices", "edges"].into_iter().find_map(|key| file.get(key))
        {
            return Err(item.error("a gadget of a kit is one picture, which is also its start"));
        }
        let conditions = file.get("ports").and_then(Item::as_table);
        let port = |(index, name): (usize, &String)| {
            let out = match conditions.and_then(|table| table.get(name)) {
                Some(item) => condition(item)?.text,
                None => format!("not {} empty", quoted(name)),
            };
            let is_input = game.starts()[0].ports[index] == Direction::Out;
            let flow = Some(if is_input { Flow::In } else { Flow::Out });
            Ok(Self { name: name.clone(), index, flow, signal: Signal::PointsOut(out) })
        };
        game.ports().iter().enumerate().map(port).collect()
    }

    /// The condition that it is active.
    pub fn active(&self) -> String {
        match &self.signal {
            Signal::ActiveState(state) => format!("{} {state}", self.name),
            Signal::PointsOut(out) if self.flow == Some(Flow::Out) => out.clone(),
            Signal::PointsOut(out) => format!("not ({out})"),
        }
    }
}

/// A condition on the cells of a gadget, or a list of them, as one line. It may not speak of places,
/// since those change when the gadget becomes a tile.
pub(super) fn condition(item: &Item) -> Result<Word> {
    let mut conjuncts = Vec::new();
    for word in item.one_or_more().iter().map(Item::word) {
        let word = word?;
        if word.text.split(is_separator).any(|word| Spot::parse(word).is_some()) {
            return Err(word.error("a kit must call cells by names, and not by places"));
        }
        conjuncts.push(word.text.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    let text = match &conjuncts[..] {
        [only] => only.clone(),
        _ => format!("({})", conjuncts.join(") and (")),
    };
    Ok(Word { text, place: item.place.clone() })
}

/// Whether this character ends a name in a condition.
fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && !"_'.".contains(character)
}

/// A gadget in one of its roles, under one symmetry of the square.
#[derive(Clone)]
pub(super) struct Variant {
    pub role: Role,
    pub gadget: Word,
    pub turn: Turn,
    pub sides: Sides,
    /// The port on each side.
    pub ports: [Option<Port>; 4],
    /// Its names are those of a part called `tile`.
    pub board: Board<String>,
}

fn degrees(turn: Turn) -> usize {
    turn.steps * 360 / turn.grid.sides()
}

impl Variant {
    pub fn all(role: Role, gadget: &Word, assembler: &Assembler) -> Result<Vec<Self>> {
        let (source, file) = (gadget.open()?, &gadget.text);
        let (read, table) = (Gadget::read(&source)?, Table::parse(&source)?);
        let game = table.require("game")?.word()?;
        if !is_same_game(game, &assembler.wire_game) {
            let (own, wire) = (&game.text, &assembler.wire_game.text);
            return Err(
                gadget.error(format!("`{file}` is a gadget of {own}, and the wire of {wire}"))
            );
        }
        let (ports, help) = match &read.rules {
            Rules::ConstraintPuzzle(game) => {
                (Port::of_puzzle(&**game), "list its ports under `inputs` and `outputs`")
            }
            Rules::Moves(game) => {
                (Port::of_moves(&**game, &table)?, "an input begins out, and an output begins in")
            }
            _ => return Err(without_signal_ports(gadget)),
        };
        let count = |flow| ports.iter().filter(|port| port.flow == flow).count();
        let [inputs, outputs] = role.arity(assembler.has_moves);
        if [Some(Flow::In), Some(Flow::Out), None].map(count) != [inputs, outputs, 0] {
            let (inputs, outputs) = (counted(inputs, "input"), counted(outputs, "output"));
            let role = role.name();
            let message = format!("as `{role}`, `{file}` must have just {inputs} and {outputs}");
            return Err(gadget.error(message).help(help));
        }
        let variant = |turn| {
            let (sides, none, board) = Default::default();
            let mut variant =
                Self { role, gadget: gadget.clone(), turn, sides, ports: none, board };
            variant.board = assembler.words(&variant.part("tile"))?;
            for port in &ports {
                let side = variant.side_of(&port.name).filter(|&it| variant.ports[it].is_none());
                let side = side.ok_or_else(|| {
                    let name = &port.name;
                    gadget
                        .error(format!("the port `{name}` of `{file}` has no side to itself"))
                        .help("a port is a name, and lies nearer to one side than to any other")
                })?;
                (variant.sides.0[side], variant.ports[side]) = (port.flow, Some(port.clone()));
            }
            Ok(variant)
        };
        // Other turns of a board of hexagons would not keep it a rectangle.
        let turns = Turn::all(assembler.writer.grid).filter(|&it| degrees(it).is_multiple_of(90));
        turns.map(variant).collect()
    }

    /// The port that its gadget lists first, and the side of that port.
    pub fn first_port(&self) -> (&Port, Side) {
        let ports = (0..4).filter_map(|side| Some((self.ports[side].as_ref()?, side)));
        ports.min_by_key(|(port, _)| port.index).expect("only the filler has no port")
    }

    /// A condition with each name of this gadget replaced by its `image`.
    pub fn renamed(&self, condition: &str, image: &mut dyn FnMut(&str) -> String) -> String {
        let renamed = |piece: &str| {
            let name = piece.trim_end_matches(is_separator);
            let is_name = self.spots(name).is_some();
            if is_name { image(name) + &piece[name.len()..] } else { piece.to_owned() }
        };
        condition.split_inclusive(is_separator).map(renamed).collect()
    }

    /// A condition on this gadget, as one on the part of this name.
    pub fn in_part(&self, part: &str, condition: &str) -> String {
        self.renamed(condition, &mut |name| format!("{part}.{name}"))
    }

    /// The cells that bear this name.
    pub fn spots(&self, name: &str) -> Option<&[Spot]> {
        Some(&self.board.marks.get(&format!("tile.{name}"))?.spots)
    }

    /// The cells of the port on this side.
    pub fn port_spots(&self, side: Side) -> Option<&[Spot]> {
        self.spots(&self.ports[side].as_ref()?.name)
    }

    /// The side that the name has in its file, or else the one to which its cells are nearest.
    fn side_of(&self, name: &str) -> Option<Side> {
        let (mark, last) = (self.board.marks.get(&format!("tile.{name}"))?, self.board.last());
        let distance = |side: Side| {
            let of =
                |at: &Spot| [at.row, last.column - at.column, last.row - at.row, at.column][side];
            mark.spots.iter().map(of).max()
        };
        let mut sides = [0, 1, 2, 3];
        sides.sort_by_key(|&side| distance(side));
        let given = mark.side.map(|side| match self.turn.grid {
            Grid::Square => side,
            Grid::Hexagonal => [NORTH, EAST, EAST, SOUTH, WEST, WEST][side],
        });
        given.or((distance(sides[0]) < distance(sides[1])).then_some(sides[0]))
    }

    /// A `[[part]]` table that does not yet say where the part stands.
    pub fn part(&self, name: &str) -> String {
        let gadget = toml::Value::String(self.gadget.text.clone());
        let (mirrored, turn) = (self.turn.mirrored, degrees(self.turn));
        format!(
            "[[part]]\nname = '{name}'\ngadget = {gadget}\nmirror = {mirrored}\nturn = {turn}\n"
        )
    }

    pub fn part_at(&self, name: &str, corner: Spot) -> String {
        format!("{}at = [{}, {}]\n", self.part(name), corner.row + 1, corner.column + 1)
    }

    /// Its file and its symmetry, for messages.
    pub fn spelled(&self) -> String {
        let file = &self.gadget.text;
        match (self.turn.mirrored, degrees(self.turn)) {
            (false, 0) => format!("`{file}`"),
            (true, 0) => format!("`{file}` (mirrored)"),
            (false, degrees) => format!("`{file}` (turned by {degrees})"),
            (true, degrees) => format!("`{file}` (mirrored, and turned by {degrees})"),
        }
    }
}
