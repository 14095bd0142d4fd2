//! The turned and mirrored copies of a kit's gadgets, and files that have them as parts.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::rule_file::{RuleFile, is_path, is_same_game};
use crate::format::{Result, Source, Table, Word, counted};
use crate::games::{Gadget, Game};
use crate::model::board::writer::{BoardWriter, Renaming};
use crate::model::board::{Board, Grid, Side, Spot, Turn};
use crate::model::constraint_puzzle::{self, Port};
use crate::reduce::netlist::Role;
use crate::reduce::router::{Flow, Sides};

/// Makes files of the kit's game. They stand in the kit's place, so they find its gadgets.
pub(super) struct Assembler {
    /// The name of a built-in game, or the absolute path of a rule file.
    pub game: String,
    /// The game as the wire's file names it.
    wire_game: Word,
    writer: &'static BoardWriter,
    kit: PathBuf,
    header: String,
}

impl Assembler {
    /// The wire decides the game, and the variant of its rules.
    pub fn new(wire: &Word) -> Result<Self> {
        let file = Table::parse(&wire.open()?)?;
        let (definition, header) = Game::of(&file)?;
        let writer = definition.syntax.board_writer.as_ref().ok_or_else(|| {
            wire.error(format!("there can be no kit for `{}`", header.game))
                .help("a kit needs a puzzle that is filled in, on a board of square cells")
        })?;
        let mut game = header.game;
        if is_path(&game) {
            let path = RuleFile::of(&file)?.source().path().to_owned();
            game = path.canonicalize().unwrap_or(path).to_string_lossy().into_owned();
        }
        let quoted = toml::Value::String(game.clone());
        Ok(Self {
            game,
            wire_game: file.require("game")?.word()?.clone(),
            writer,
            kit: wire.place.source().path().to_owned(),
            header: format!("format = 1\ngame = {quoted}\n{}", (writer.settings)(&file)),
        })
    }

    pub fn source(&self, keys: &str) -> Arc<Source> {
        Source::new(&self.kit, &format!("{}{keys}", self.header))
    }

    pub fn words(&self, parts: &str) -> Result<Board<String>> {
        (self.writer.words)(&Table::parse(&self.source(parts))?)
    }

    pub fn without_parts(&self, parts: &str, renaming: &Renaming) -> Result<String> {
        (self.writer.without_parts)(&Table::parse(&self.source(parts))?, renaming)
    }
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

impl Variant {
    pub fn all(role: Role, gadget: &Word, assembler: &Assembler) -> Result<Vec<Self>> {
        let (source, file) = (gadget.open()?, &gadget.text);
        let (read, table) = (Gadget::read(&source)?, Table::parse(&source)?);
        let game = table.require("game")?.word()?;
        let puzzle = read.rules.constraint_puzzle();
        let Some(puzzle) = puzzle.filter(|_| is_same_game(game, &assembler.wire_game)) else {
            let (own, wire) = (&game.text, &assembler.wire_game.text);
            return Err(
                gadget.error(format!("`{file}` is a gadget of {own}, and the wire of {wire}"))
            );
        };
        let flow = |port: &Port| match port.role? {
            constraint_puzzle::Role::Input => Some(Flow::In),
            constraint_puzzle::Role::Output => Some(Flow::Out),
        };
        let count = |wanted| puzzle.ports().iter().filter(|port| flow(port) == wanted).count();
        let [inputs, outputs] = role.arity();
        if [Some(Flow::In), Some(Flow::Out), None].map(count) != [inputs, outputs, 0] {
            let (inputs, outputs) = (counted(inputs, "input"), counted(outputs, "output"));
            let role = role.name();
            let message = format!("as `{role}`, `{file}` must have just {inputs} and {outputs}");
            return Err(gadget.error(message).help("list its ports under `inputs` and `outputs`"));
        }
        let variant = |turn| {
            let (sides, ports, board) = Default::default();
            let mut variant = Self { role, gadget: gadget.clone(), turn, sides, ports, board };
            variant.board = assembler.words(&variant.part("tile"))?;
            for port in puzzle.ports() {
                let side = variant.side_of(&port.name).filter(|&it| variant.ports[it].is_none());
                let side = side.ok_or_else(|| {
                    gadget
                        .error(format!(
                            "the port `{}` of `{file}` has no side to itself",
                            port.name
                        ))
                        .help("a port is a name, and lies nearer to one side than to any other")
                })?;
                (variant.sides.0[side], variant.ports[side]) = (flow(port), Some(port.clone()));
            }
            Ok(variant)
        };
        Turn::all(Grid::Square).map(variant).collect()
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
        mark.side.or((distance(sides[0]) < distance(sides[1])).then_some(sides[0]))
    }

    /// A `[[part]]` table that does not yet say where the part stands.
    pub fn part(&self, name: &str) -> String {
        let (gadget, Turn { mirrored, steps, .. }) = (&self.gadget.text, self.turn);
        let (gadget, turn) = (toml::Value::String(gadget.clone()), steps * 90);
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
        match (self.turn.mirrored, self.turn.steps * 90) {
            (false, 0) => format!("`{file}`"),
            (true, 0) => format!("`{file}` (mirrored)"),
            (false, degrees) => format!("`{file}` (turned by {degrees})"),
            (true, degrees) => format!("`{file}` (mirrored, and turned by {degrees})"),
        }
    }
}
