//! Checks each tile of a kit against its role, and each pair of tiles that can share a side.
//!
//! A pair must behave as the product of its tiles' own tables, joined at the port that they share. So
//! a tile that does not meet its role is reported once, and not again in each of its pairs.

use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;

use super::variant::Variant;
use super::{Kit, MAX_TILES, SIZE};
use crate::engines::count::{PuzzleSolver, Search};
use crate::format::{Result, Word};
use crate::games::Gadget;
use crate::games::cnf::Dimacs;
use crate::model::board::{Grid, Side, Spot};
use crate::model::condition::Condition;
use crate::model::constraint_puzzle::{ConstraintPuzzle, is_fed};
use crate::model::limits::{Budget, Limited, Stop};
use crate::reduce::netlist::{Netlist, Role};
use crate::reduce::router::{EAST, Flow, NORTH, Sides};

/// The fields are the keys of `kit` in `reduce --json`.
#[derive(Default, Serialize)]
pub(crate) struct KitCheck {
    pub tiles: usize,
    pub pairs: usize,
    /// The first wrong row of each tile or pair that has one.
    pub faults: Vec<String>,
    /// A row that has several solutions, or a pair that changes their number.
    pub not_parsimonious: Option<String>,
    /// The rules that the gadgets do not obey in full.
    pub notes: Vec<String>,
    limit: Option<String>,
    #[serde(skip)]
    pub stop: Option<Stop>,
}

/// The signal on each side of a tile. It is `None` without a port, or if the port's state is no signal.
type Signals = [Option<bool>; 4];

/// A row of the profile table of one tile or two, in which each input is true or false.
struct Row {
    signals: [Signals; 2],
    solutions: BigUint,
    /// The states of the ports in words, with a leading space.
    spelled: String,
}

impl Row {
    fn is_solvable(&self) -> bool {
        self.solutions != BigUint::ZERO
    }

    fn outcome(&self) -> String {
        let article = if self.is_solvable() { "a" } else { "no" };
        format!("has {article} solution{}", self.spelled)
    }
}

/// One tile, or two of which the second lies on the given side of the first.
#[derive(Clone, Copy)]
struct Arrangement<'a> {
    first: &'a Variant,
    second: Option<(&'a Variant, Side)>,
}

impl Arrangement<'_> {
    /// The index of the tile and the side of each port that does not face the other tile.
    fn outer_ports(&self) -> Vec<(usize, &Variant, Side)> {
        let first = (self.first, self.second.map(|(_, side)| side));
        let second = self.second.map(|(tile, side)| (tile, Some(Grid::Square.opposite(side))));
        let mut ports = Vec::new();
        for flow in [Flow::In, Flow::Out] {
            for (index, (tile, inner)) in [first].into_iter().chain(second).enumerate() {
                let sides = tile.sides.with(flow).filter(|&side| Some(side) != inner);
                ports.extend(sides.map(|side| (index, tile, side)));
            }
        }
        ports
    }

    /// The tiles are the parts `first` and `second`, and the ports are the outer ones in their order.
    fn gadget(&self, kit: &Kit) -> Result<Gadget> {
        let (mut lists, mut keys) = ([Vec::new(), Vec::new()], String::new());
        for (index, tile, side) in self.outer_ports() {
            let (port, flow) =
                tile.ports[side].as_ref().zip(tile.sides.0[side]).expect("it is a port");
            let name = toml::Value::String(format!("{}.{}", ["first", "second"][index], port.name));
            keys += &format!("active.{name} = {}\n", port.active);
            lists[flow as usize].push(name);
        }
        let [inputs, outputs] = lists.map(toml::Value::Array);
        keys += &format!("inputs = {inputs}\noutputs = {outputs}\n");
        keys += &self.first.part_at("first", Spot::default());
        if let Some((tile, side)) = self.second {
            keys += &tile.part_at("second", kit.tiles.corner(Grid::Square.step(side)));
        }
        Gadget::read(&kit.assembler.source(&keys))
    }

    /// The table, or else the fault that the tiles make no legal board.
    fn table(&self, kit: &Kit, budget: &Budget) -> Limited<Result<Vec<Row>, String>> {
        let gadget = match self.gadget(kit) {
            Ok(gadget) => gadget,
            Err(error) => {
                return Ok(Err(format!(
                    "{} is no legal board: {}",
                    self.spelled(),
                    error.message()
                )));
            }
        };
        let (game, outer) = (puzzle(&gadget), self.outer_ports());
        let mut rows = Vec::new();
        for profile in PuzzleSolver::new(game, game.ports(), budget, false)?.profiles()? {
            let (mut signals, mut words) = ([[None; 4]; 2], Vec::new());
            for ((&(index, _, side), port), &state) in
                outer.iter().zip(game.ports()).zip(&profile.states)
            {
                signals[index][side] = port.signal(state);
                let own_name = port.name.strip_prefix("first.").filter(|_| self.second.is_none());
                words.push(format!("{} {}", own_name.unwrap_or(&port.name), port.states[state].0));
            }
            let with = if words.is_empty() { "" } else { " with " };
            if is_fed(game.ports(), &profile.states) {
                let spelled = format!("{with}{}", words.join(", "));
                rows.push(Row { signals, solutions: profile.solutions, spelled });
            }
        }
        Ok(Ok(rows))
    }

    fn spelled(&self) -> String {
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

fn puzzle(gadget: &Gadget) -> &dyn ConstraintPuzzle {
    gadget.rules.constraint_puzzle().expect("only such games have kits")
}

/// Whether a tile in its role has a solution with these signals.
fn allows(tile: &Variant, signals: Signals) -> bool {
    let of = |flow| tile.sides.with(flow).map(|side| signals[side]).collect::<Option<Vec<_>>>();
    let Some((inputs, outputs)) = of(Flow::In).zip(of(Flow::Out)) else { return false };
    let (any, all) = (inputs.contains(&true), !inputs.contains(&false));
    let each_output_is = |value: bool| !outputs.contains(&!value);
    match tile.role {
        Role::Variable | Role::Filler => true,
        Role::Clause | Role::UnitClause => any,
        Role::Wire | Role::Turn | Role::Splitter | Role::Or => each_output_is(any),
        Role::Not | Role::Nor => each_output_is(!any),
        Role::And => each_output_is(all),
        Role::Nand => each_output_is(!all),
        Role::Crossing => inputs.iter().eq(outputs.iter().rev()),
    }
}

/// The solutions of a row of a pair whose tiles, with these `tables`, do not interfere.
fn product(tables: [&[Row]; 2], side: Side, is_joined: bool, row: &Row) -> BigUint {
    let count = |index: usize, side: Side, shared: Option<bool>| -> BigUint {
        let mut signals = row.signals[index];
        signals[side] = shared;
        tables[index].iter().filter(|own| own.signals[0] == signals).map(|own| &own.solutions).sum()
    };
    let shared = if is_joined { &[Some(false), Some(true)][..] } else { &[None] };
    shared.iter().map(|&it| count(0, side, it) * count(1, Grid::Square.opposite(side), it)).sum()
}

impl KitCheck {
    pub(super) fn of(kit: &Kit, budget: &Budget) -> Self {
        let mut check = Self::default();
        check.stop = check.run(kit, budget).err();
        check.limit = check.stop.as_ref().map(Stop::cause);
        check
    }

    pub fn passes(&self) -> bool {
        self.faults.is_empty() && self.stop.is_none()
    }

    pub fn is_parsimonious(&self) -> bool {
        self.passes() && self.not_parsimonious.is_none()
    }

    fn run(&mut self, kit: &Kit, budget: &Budget) -> Limited<()> {
        let used = used_roles(kit)?;
        let mut tables = Vec::new();
        for tile in &kit.tiles.tiles {
            let alone = Arrangement { first: tile, second: None };
            self.tiles += 1;
            let rows = match alone.table(kit, budget)? {
                Ok(rows) => rows,
                Err(fault) => {
                    self.faults.push(fault);
                    continue;
                }
            };
            let wrong = rows.iter().find(|row| row.is_solvable() != allows(tile, row.signals[0]));
            self.faults.extend(wrong.map(|row| format!("{} {}", alone.spelled(), row.outcome())));
            let several = rows.iter().find(|row| row.solutions > 1_u8.into());
            if let Some(row) = several.filter(|_| used.contains(&tile.role)) {
                self.note_count(alone, row, &1_u8.into());
            }
            tables.push((tile, rows));
        }

        let mut pairs = Vec::new();
        for side in [NORTH, EAST] {
            for (first, first_rows) in &tables {
                for (second, second_rows) in &tables {
                    let facing = (first.sides.0[side], second.sides.0[Grid::Square.opposite(side)]);
                    if matches!(facing, (None, None))
                        || facing.0.zip(facing.1).is_some_and(|(a, b)| a != b)
                    {
                        let pair = Arrangement { first, second: Some((*second, side)) };
                        pairs.push((pair, side, [&first_rows[..], &second_rows[..]]));
                    }
                }
            }
        }
        let solved: Vec<_> = pairs.par_iter().map(|(pair, ..)| pair.table(kit, budget)).collect();
        for (&(pair, side, tables), rows) in pairs.iter().zip(solved) {
            let rows = rows?.map_err(|fault| self.faults.push(fault)).unwrap_or_default();
            self.pairs += 1;
            let is_used = |tile: &Variant| used.contains(&tile.role);
            for row in rows {
                let expected = product(tables, side, pair.first.ports[side].is_some(), &row);
                if row.is_solvable() != (expected != BigUint::ZERO) {
                    let (pair, outcome) = (pair.spelled(), row.outcome());
                    self.faults.push(format!("{pair} {outcome}, so its tiles interfere"));
                    break;
                } else if row.solutions != expected
                    && is_used(pair.first)
                    && pair.second.is_some_and(|(tile, _)| is_used(tile))
                {
                    self.note_count(pair, &row, &expected);
                }
            }
        }
        if self.faults.is_empty() { self.check_decoder(kit, budget) } else { Ok(()) }
    }

    fn note_count(&mut self, tiles: Arrangement<'_>, row: &Row, expected: &BigUint) {
        let (tiles, Row { solutions, spelled, .. }) = (tiles.spelled(), row);
        let reason = format!("{tiles} has {solutions} solutions{spelled}, and not {expected}");
        self.not_parsimonious.get_or_insert(reason);
    }

    /// Joins a wire to the variable, since a port may mean something else once it is joined.
    fn check_decoder(&mut self, kit: &Kit, budget: &Budget) -> Limited<()> {
        let first = kit.tiles.first(Role::Variable).expect("no role is missing");
        let side = first.sides.with(Flow::Out).next().expect("a variable has an output");
        let wire = kit.tiles.get(Role::Wire, Sides::new(&[Grid::Square.opposite(side)], &[side]));
        let second = Some((wire.expect("each output has its wire"), side));
        let gadget = Arrangement { first, second }.gadget(kit)?;
        self.notes = gadget.notes().to_vec();
        let (game, place) = (puzzle(&gadget), kit.decoder.place.clone());
        let text = kit.decoder(&mut |name| format!("first.{name}"));
        let why = match Condition::parse(&Word { text, place }, &|it| game.statement(it)) {
            Err(error) => format!("cannot be read: {}", error.message()),
            Ok(decoded) => {
                let port = &game.ports()[0];
                let both = vec![decoded, port.states[usize::from(port.active)].1.clone()];
                let differ = Condition::all(vec![
                    Condition::any(both.clone()),
                    Condition::all(both).negated(),
                ]);
                match PuzzleSolver::new(game, &[], budget, false)?.find(&differ)? {
                    Search::None(_) => return Ok(()),
                    Search::Found(_) => {
                        "differs from the signal in a wire from the variable".into()
                    }
                }
            }
        };
        let decoder = &kit.decoder.text;
        self.faults.push(format!("the decoder `{decoder}` {why}; give the kit another `decoder`"));
        Ok(())
    }
}

/// The roles that some puzzle uses. Of several gates, for one, a kit needs only the best.
fn used_roles(kit: &Kit) -> Limited<Vec<Role>> {
    // This formula has short and long clauses, a negation, and a crossing.
    let clauses = vec![vec![1, 2, 3, 4], vec![-1, 4], vec![2]];
    let (formula, sides) = (Dimacs { variables: 4, clauses, shown: None }, kit.netlist_sides());
    let vertices = Netlist::of(&formula, &sides, MAX_TILES, &SIZE)?.roles;
    Ok([&vertices[..], &[Role::Wire, Role::Turn, Role::Crossing, Role::Filler]].concat())
}
