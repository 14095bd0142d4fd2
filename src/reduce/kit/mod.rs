//! Reductions from a user's own gadgets. A *kit* names a gadget for each role, and these are the tiles
//! of the router. `docs/kits.md` defines its file.

pub(crate) mod check;
mod tiles;
mod variant;

use std::fmt;
use std::path::{Path, PathBuf};

use super::netlist::{Netlist, Role};
use super::router::{Routing, Sides, TileKind, route};
use super::{Construction, Decoder};
use crate::engines::options::Settings;
use crate::format::rule_file::is_kit;
use crate::format::{
    Error, Item, Key, Result, Source, Table, Word, library, listed, require_format,
};
use crate::games::cnf::Dimacs;
use crate::model::board::writer::Renaming;
use crate::model::board::{MAX_CELLS, MAX_SIDE, Spot};
use crate::model::limits::{Budget, Limited, Stop};
use check::KitCheck;
use tiles::TileSet;
use variant::{Assembler, Variant};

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
const ROLES: [(Role, Key, [usize; 2]); 13] = [
    (
        Role::Variable,
        Key::any("variable", "The gadget whose output may have either value."),
        [0, 1],
    ),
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
    (Role::Filler, Key::any("filler", "The gadget for the places without a signal."), [0, 0]),
];

impl Role {
    fn name(self) -> &'static str {
        ROLES[self as usize].1.name
    }

    /// The numbers of its inputs and outputs.
    fn arity(self) -> [usize; 2] {
        ROLES[self as usize].2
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
        let missing = missing_roles(&|role| file.get(role.name()).is_some());
        if !missing.is_empty() {
            return Err(file.place.error(format!("the kit lacks {}", missing.join("; and "))));
        }
        let mut gadgets = Vec::new();
        for (role, key, _) in ROLES {
            let Some(item) = file.get(key.name) else { continue };
            if item.one_or_more().is_empty() {
                return Err(item.expected("at least one gadget"));
            }
            for gadget in item.one_or_more() {
                gadgets.push((role, gadget.word()?));
            }
        }
        let assembler = Assembler::new(file.require("wire")?.one_or_more()[0].word()?)?;
        let mut variants = Vec::new();
        for (role, gadget) in gadgets {
            variants.extend(Variant::all(role, gadget, &assembler)?);
        }
        let tiles = TileSet::choose(&variants, &assembler)?;
        let variable = tiles.first(Role::Variable).expect("no role is missing");
        let decoder = match file.optional("decoder", Item::word)? {
            Some(decoder) => decoder.clone(),
            None => {
                let port = variable.ports.iter().flatten().next().expect("it has an output");
                let text = format!("{} {}", port.name, port.states[usize::from(port.active)].0);
                Word { text, place: variable.gadget.place.clone() }
            }
        };
        if decoder.text.split(is_separator).any(|word| Spot::parse(word).is_some()) {
            return Err(decoder.error("a decoder must call cells by names, and not by places"));
        }
        let stem = file.place.source().path().file_stem().unwrap_or_default().to_string_lossy();
        let name = file.optional("name", |name| name.word()?.name())?.unwrap_or(&stem).to_owned();
        let game = assembler.game.clone();
        Ok(Self { name, game, assembler, tiles, decoder, check: KitCheck::default() })
    }

    /// The decoder on one line, with each name of the variable's gadget replaced by its `image`.
    fn decoder(&self, image: &mut dyn FnMut(&str) -> String) -> String {
        let variable = self.tiles.first(Role::Variable).expect("no role is missing");
        let text = self.decoder.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let renamed = |piece: &str| {
            let name = piece.trim_end_matches(is_separator);
            let is_name = variable.spots(name).is_some();
            if is_name { image(name) + &piece[name.len()..] } else { piece.to_owned() }
        };
        text.split_inclusive(is_separator).map(renamed).collect()
    }

    fn netlist_sides(&self) -> impl Fn(Role) -> Option<Sides> {
        |role| self.tiles.first(role).map(|tile| tile.sides)
    }

    pub(super) fn puzzle(
        &'static self,
        formula: &Dimacs,
        budget: &Budget,
    ) -> Limited<Construction> {
        let sides = self.netlist_sides();
        let netlist = Netlist::of(formula, &sides, MAX_TILES, &SIZE)?;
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
        let (mut renaming, mut decoder) = (Renaming::new(), Decoder::default());
        for (variable, &vertex) in (1..).zip(&netlist.variables) {
            let truth = self.decoder(&mut |name| {
                let new = format!("x{variable}_{name}");
                renaming.insert(format!("{}.{name}", places[vertex]), new.clone());
                new
            });
            decoder.truths.push((variable, truth));
        }
        let keys = self.assembler.without_parts(&parts, &renaming).map_err(|error| {
            Stop::Premise(format!("the tiles do not fit together: {}", error.message()).into())
        })?;
        Ok(Construction {
            game: &self.game,
            after: "A circuit of the gadgets of a kit",
            keys,
            size: format!("{height} by {width} cells"),
            decoder,
        })
    }
}

/// Whether this character ends a name in a decoder.
fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && !"_'.".contains(character)
}

/// What a kit with these roles still needs before [`Netlist::of`] can build every formula.
fn missing_roles(has: &dyn Fn(Role) -> bool) -> Vec<String> {
    let required = [Role::Variable, Role::Wire, Role::Turn, Role::Splitter].into_iter();
    let mut missing: Vec<_> =
        required.filter(|&role| !has(role)).map(|role| format!("a `{}`", role.name())).collect();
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
