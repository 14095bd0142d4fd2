//! Reductions from a user's own gadgets. A *kit* names a gadget for each role, and these are the tiles
//! of the router. `docs/kits.md` defines its file.

mod arrangement;
pub(crate) mod check;
mod tiles;
mod variant;

use std::fmt;
use std::path::{Path, PathBuf};

use super::netlist::{Netlist, Role};
use super::router::{Flow, Routing, Sides, TileKind, route};
use super::{Construction, Decoder, require_at_most};
use crate::engines::options::Settings;
use crate::format::rule_file::is_kit;
use crate::format::{Error, Key, Result, Source, Table, Word, library, listed, require_format};
use crate::games::Gadget;
use crate::games::cnf::Dimacs;
use crate::model::board::writer::Renaming;
use crate::model::board::{MAX_CELLS, MAX_SIDE, Spot};
use crate::model::limits::{Budget, Limited, Stop};
use check::KitCheck;
use tiles::TileSet;
use variant::{Assembler, Variant, condition};

/// Each tile is a part, and a file has at most so many.
const MAX_TILES: usize = 100_000;
const SIZE: Stop = Stop::Capacity("a board, 100,000 tiles, 4,194,304 cells and 30,000 a side");
/// Joining the tiles takes at least this much memory for each cell, and checks no budget.
const CELL_BYTES: u64 = 128;

/// The keys at the top of a kit, beside those of its roles.
const KEYS: &[Key] = &[
    Key::any("format", "The version of the file format."),
    Key::text("kind", "What the file is, if it is no gadget."),
    Key::text("name", "The kit's name; by default that of the file."),
    Key::text("source", "Where the gadgets come from."),
    Key::text("decoder", "The condition on the variable's gadget that says that it is true."),
];

/// Each role with its key, and with its numbers of inputs and outputs.
const ROLES: [(Role, Key, [usize; 2]); 14] = [
    (Role::Variable, Key::any("variable", "The gadget that chooses a value."), [0, 1]),
    (Role::Wire, Key::any("wire", "The gadget that carries a signal straight on."), [1, 1]),
    (Role::Turn, Key::any("turn", "The gadget that carries a signal round a corner."), [1, 1]),
    (Role::Splitter, Key::any("splitter", "The gadget that copies a signal."), [1, 2]),
    (Role::Crossing, Key::any("crossing", "The gadget in which two signals cross."), [2, 2]),
    (Role::Not, Key::any("not", "The gadget that negates a signal."), [1, 1]),
    (Role::Or, Key::any("or", "The gadget that is an OR gate."), [2, 1]),
    (Role::Nor, Key::any("nor", "The gadget that is a NOR gate."), [2, 1]),
    (Role::Nand, Key::any("nand", "The gadget that is a NAND gate."), [2, 1]),
    (Role::And, Key::any("and", "The gadget that is an AND gate."), [2, 1]),
    (Role::Clause, Key::any("clause", "The gadget that needs one of three inputs."), [3, 0]),
    (Role::UnitClause, Key::any("unit_clause", "The gadget that needs its one input."), [1, 0]),
    (Role::Goal, Key::any("goal", "In a game of moves, the gadget that ends the circuit."), [1, 0]),
    (Role::Filler, Key::any("filler", "The gadget for the places without a signal."), [0, 0]),
];

/// A kit for a game of moves needs all of these, and may have a filler.
const MONOTONE_ROLES: [Role; 8] = [
    Role::Variable,
    Role::Wire,
    Role::Turn,
    Role::Splitter,
    Role::Crossing,
    Role::Or,
    Role::And,
    Role::Goal,
];

impl Role {
    fn name(self) -> &'static str {
        ROLES[self as usize].1.name
    }

    /// The numbers of its inputs and outputs. In a game of moves, a variable has one for each value.
    fn arity(self, has_moves: bool) -> [usize; 2] {
        if has_moves && self == Self::Variable { [0, 2] } else { ROLES[self as usize].2 }
    }
}

pub(crate) fn keys() -> Vec<Key> {
    KEYS.iter().copied().chain(ROLES.map(|(_, key, _)| key)).collect()
}

pub(crate) struct Kit {
    pub name: String,
    /// The value of `game` in a puzzle's file.
    game: String,
    assembler: Assembler,
    tiles: TileSet,
    /// That the variable's gadget stands for true, as a condition on its names.
    decoder: Word,
    /// In a game of moves, that the puzzle is solved, as a condition on the names of the goal's gadget.
    goal: Option<Word>,
    pub check: KitCheck,
}

/// A process reads a kit once, so a kit is equal only to itself.
impl PartialEq for Kit {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Kit {}

impl fmt::Debug for Kit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Kit {
    /// Reads and checks the kit at `path`, or the `kit.toml` of that folder, which may be one of the
    /// library. `output` is the file that the command is going to write.
    pub fn open(path: &Path, output: Option<&Path>, settings: &Settings) -> Result<Self> {
        let built_in = library::named(&format!("{}/kit", path.display()));
        let own = Some(path.join("kit.toml")).filter(|own| own.is_file());
        let path = own.or(built_in.filter(|_| !path.is_file())).unwrap_or(path.to_owned());
        let source = Source::read(&path).map_err(|error| {
            let kits: Vec<_> = library::names().filter_map(|it| it.strip_suffix("/kit")).collect();
            error.help(format!("the built-in kits are {}", listed(&kits, "and")))
        })?;
        let mut kit = Self::read(&Table::parse(&source)?)?;
        if let Some(output) = output
            && let Ok(output) = output.canonicalize()
            && source.paths().iter().any(|input| input.canonicalize().is_ok_and(|it| it == output))
        {
            let message = format!("`{}` belongs to the kit, and would be lost", output.display());
            return Err(Error::new(message));
        }
        // A puzzle names a rule file in or below its own folder in a way that survives moving both.
        let folder =
            output.and_then(|file| Path::new(".").join(file).parent()?.canonicalize().ok());
        if let Some(Ok(path)) =
            folder.map(|it| Path::new(&kit.game).strip_prefix(it).map(PathBuf::from))
        {
            kit.game = path.to_string_lossy().into_owned();
        }
        kit.check = KitCheck::of(&kit, &settings.budget);
        Ok(kit)
    }

    /// Reads the gadgets and fits them into tiles. It solves nothing, so `check` is left empty.
    pub fn read(file: &Table) -> Result<Self> {
        require_format(file)?;
        if !is_kit(file) {
            return Err(file.place.error("this is not a kit").help("a kit has `kind = \"kit\"`"));
        }
        file.allow(&[&keys()])?;
        let assembler = Assembler::new(gadgets(file, Role::Wire)?[0])?;
        require_roles(file, assembler.has_moves)?;
        let mut variants = Vec::new();
        for (role, ..) in ROLES.into_iter().filter(|(_, key, _)| file.get(key.name).is_some()) {
            for gadget in gadgets(file, role)? {
                variants.extend(Variant::all(role, gadget, &assembler)?);
            }
        }
        let tiles = TileSet::choose(&variants, &assembler)?;
        // By default, the decoder and the goal say that the first port of their tile is active.
        let or_default = |given: Option<Word>, tile: &Variant| {
            let (text, place) = (tile.first_port().0.active(), tile.gadget.place.clone());
            given.unwrap_or(Word { text, place })
        };
        let variable = tiles.first(Role::Variable).expect("no role is missing");
        let decoder = or_default(file.optional("decoder", condition)?, variable);
        let goal = tiles.first(Role::Goal).map(|tile| -> Result<Word> {
            Ok(or_default(Table::parse(&tile.gadget.open()?)?.optional("goal", condition)?, tile))
        });
        let goal = goal.transpose()?;
        let stem = file.place.source().path().file_stem().unwrap_or_default().to_string_lossy();
        let name = file.optional("name", |name| name.word()?.name())?.unwrap_or(&stem).to_owned();
        let game = assembler.game.clone();
        Ok(Self { name, game, assembler, tiles, decoder, goal, check: KitCheck::default() })
    }

    fn netlist(&self, formula: &Dimacs) -> Limited<Netlist> {
        let sides = self.tiles.tiles.iter().map(|tile| (tile.role, tile.sides)).collect();
        if !self.assembler.has_moves {
            return Netlist::boolean(formula, sides, MAX_TILES, &SIZE);
        }
        let variable = self.tiles.first(Role::Variable).expect("no role is missing");
        let sign = |side| if side == variable.first_port().1 { 1 } else { -1 };
        Netlist::monotone(formula, sides, &Vec::from_iter(variable.sides.with(Flow::Out).map(sign)))
    }

    pub(super) fn puzzle(
        &'static self,
        formula: &Dimacs,
        budget: &Budget,
    ) -> Limited<Construction> {
        let netlist = self.netlist(formula)?;
        require_at_most(netlist.vertices.len(), MAX_TILES, SIZE)?;
        let fits = |rows, columns| {
            let [height, width] = self.tiles.extent(rows, columns);
            rows * columns <= MAX_TILES
                && height.max(width) <= MAX_SIDE as usize
                && height * width <= MAX_CELLS
        };
        let Routing { rows, columns, tiles, places } =
            route(&netlist.vertices, &fits, &SIZE, budget)?;
        let [height, width] = self.tiles.extent(rows, columns);
        budget.reserve((height * width) as u64 * CELL_BYTES)?;

        let mut parts = String::new();
        for place in Spot::default().to(Spot::new(rows as i32 - 1, columns as i32 - 1)) {
            let (role, sides) =
                tiles.get(&place).map_or((Role::Filler, Sides::default()), |tile| {
                    let role = match tile.kind {
                        TileKind::Vertex(index) => netlist.roles[index],
                        TileKind::Wire => Role::Wire,
                        TileKind::Turn => Role::Turn,
                        TileKind::Crossing => Role::Crossing,
                    };
                    (role, tile.sides)
                });
            match self.tiles.get(role, sides) {
                Some(tile) => parts += &tile.part_at(&place.to_string(), self.tiles.corner(place)),
                None => assert_eq!(role, Role::Filler, "only the filler is optional"),
            }
        }
        // The puzzle keeps only the names of which its decoder and its goal speak.
        let mut renaming = Renaming::new();
        let mut at_vertex = |condition: &Word, vertex: usize, prefix: &str| {
            let tile = self.tiles.first(netlist.roles[vertex]).expect("each vertex has a tile");
            tile.renamed(&condition.text, &mut |name| {
                let new = format!("{prefix}_{name}");
                renaming.insert(format!("{}.{name}", places[vertex]), new.clone());
                new
            })
        };
        let truths = netlist.truths(&mut |variable, vertex| {
            at_vertex(&self.decoder, vertex, &format!("x{variable}"))
        });
        let goal = self.goal.as_ref().map(|goal| at_vertex(goal, places.len() - 1, "goal"));
        let mut keys = self.assembler.without_parts(&parts, &renaming).map_err(|error| {
            Stop::Premise(format!("the tiles do not fit together: {}", error.message()).into())
        })?;
        keys.extend(goal.map(|goal| format!("goal = {}\n", toml::Value::String(goal))));
        if let Err(error) = Gadget::read(&self.assembler.puzzle(&keys))
            && error.is_too_large()
        {
            return Err(Stop::Premise(format!("it could not be read: {}", error.message()).into()));
        }
        Ok(Construction {
            game: &self.game,
            after: "A circuit of the gadgets of a kit",
            keys,
            size: format!("{height} by {width} cells"),
            decoder: Decoder { truths, ..Decoder::default() },
        })
    }
}

/// The gadgets that the kit lists for a role, of which there must be at least one.
fn gadgets(file: &Table, role: Role) -> Result<Vec<&Word>> {
    let item = file.require(role.name())?;
    if item.one_or_more().is_empty() {
        return Err(item.expected("at least one gadget"));
    }
    item.one_or_more().iter().map(|gadget| gadget.word()).collect()
}

/// Refuses a kit that cannot build every formula, or that has a role of the other kind of game.
fn require_roles(file: &Table, has_moves: bool) -> Result<()> {
    for (role, key, _) in ROLES {
        let is_allowed = match has_moves {
            true => MONOTONE_ROLES.contains(&role) || role == Role::Filler,
            false => role != Role::Goal,
        };
        if let Some(item) = file.get(key.name).filter(|_| !is_allowed) {
            let game = if has_moves { "a game of moves" } else { "a game that is filled in" };
            return Err(item.error(format!("a kit for {game} has no `{}`", key.name)));
        }
    }
    let missing = missing_roles(&|role| file.get(role.name()).is_some(), has_moves);
    match missing.is_empty() {
        true => Ok(()),
        false => Err(file.place.error(format!("the kit lacks {}", missing.join("; and ")))),
    }
}

fn missing_roles(has: &dyn Fn(Role) -> bool, has_moves: bool) -> Vec<String> {
    let always = [Role::Variable, Role::Wire, Role::Turn, Role::Splitter];
    let required = if has_moves { &MONOTONE_ROLES[..] } else { &always };
    let absent = required.iter().filter(|&&role| !has(role));
    let mut missing: Vec<_> = absent.map(|role| format!("the role `{}`", role.name())).collect();
    if has_moves {
        return missing;
    }
    let has_gate = Role::BINARY.into_iter().any(has);
    let gate = "a gate (`or`, `nor`, `nand` or `and`)";
    if ![Role::Not, Role::Nor, Role::Nand].into_iter().any(has) {
        missing.push("a `not`, a `nor` or a `nand`".to_owned());
    }
    if !(has(Role::Clause) || has_gate && has(Role::UnitClause)) {
        missing.push(format!("a `clause`, or both a `unit_clause` and {gate}"));
    }
    if !has(Role::Crossing) && !has_gate {
        missing.push(format!("a `crossing`, or {gate} to build one from"));
    }
    missing
}
