//! Checks each tile of a kit against its role, and each pair of tiles that can share a side.
//!
//! A pair must behave as the product of its tiles' own tables, joined at the port that they share. So
//! a tile that does not meet its role is reported once, and not again in each of its pairs.

use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;

use super::Kit;
use super::arrangement::{Arrangement, PARTS, Row, Signals};
use super::variant::Variant;
use crate::engines::count::{PuzzleSolver, Search};
use crate::engines::{Engine, solve};
use crate::format::{Result, Word};
use crate::games::cnf::Dimacs;
use crate::games::{Gadget, Rules};
use crate::model::board::{Grid, Side};
use crate::model::condition::{Condition, quoted};
use crate::model::constraint_puzzle;
use crate::model::limits::{Budget, Limited, Stop};
use crate::reduce::netlist::Role;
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
    #[serde(skip)]
    pub has_moves: bool,
}

/// Whether these signals are possible for a tile in its role.
fn allows(tile: &Variant, signals: Signals, has_moves: bool) -> bool {
    let of = |flow| tile.sides.with(flow).map(|side| signals[side]).collect::<Option<Vec<_>>>();
    let Some((inputs, outputs)) = of(Flow::In).zip(of(Flow::Out)) else { return false };
    let (any, all) = (inputs.contains(&true), !inputs.contains(&false));
    // In a game of moves, an output that may turn need not have turned yet.
    let is_right = |output: bool, value: bool| output == value || (has_moves && !output);
    let each_output_is = |value: bool| outputs.iter().all(|&output| is_right(output, value));
    match tile.role {
        Role::Variable => outputs != [true, true],
        Role::Goal | Role::Filler | Role::Sink => true,
        Role::Clause | Role::UnitClause => any,
        Role::Wire | Role::Turn | Role::Splitter | Role::Or => each_output_is(any),
        Role::Not | Role::Nor => each_output_is(!any),
        Role::And => each_output_is(all),
        Role::Nand => each_output_is(!all),
        Role::Crossing => is_right(outputs[0], inputs[1]) && is_right(outputs[1], inputs[0]),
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
        let mut check = Self { has_moves: kit.assembler.has_moves, ..Self::default() };
        check.stop = check.run(kit, budget).err();
        check.limit = check.stop.as_ref().map(Stop::cause);
        check
    }

    pub fn passes(&self) -> bool {
        self.faults.is_empty() && self.stop.is_none()
    }

    pub fn is_parsimonious(&self) -> bool {
        self.passes() && !self.has_moves && self.not_parsimonious.is_none()
    }

    fn run(&mut self, kit: &Kit, budget: &Budget) -> Limited<()> {
        let counted = counted_roles(kit)?;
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
            let is_wrong =
                |row: &&Row| row.is_possible() != allows(tile, row.signals[0], self.has_moves);
            let illegal_order = rows.iter().find_map(|row| row.illegal_order.as_ref());
            let fault = rows.iter().find(is_wrong).map(|row| &row.outcome).or(illegal_order);
            self.faults.extend(fault.map(|fault| format!("{} {fault}", alone.spelled())));
            let several = rows.iter().find(|row| row.solutions > 1_u8.into());
            if let Some(row) = several.filter(|_| counted.contains(&tile.role)) {
                self.note_count(alone, row, &1_u8.into());
            }
            // An illegal order of a tile would be reported again in each of its pairs.
            if illegal_order.is_none() {
                tables.push((tile, rows));
            }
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
            let is_counted = |tile: &Variant| counted.contains(&tile.role);
            for row in rows {
                let expected = product(tables, side, pair.first.ports[side].is_some(), &row);
                let is_wrong = row.is_possible() != (expected != BigUint::ZERO);
                if let Some(fault) = is_wrong.then_some(&row.outcome).or(row.illegal_order.as_ref())
                {
                    self.faults.push(format!("{} {fault}, so its tiles interfere", pair.spelled()));
                    break;
                } else if row.solutions != expected
                    && is_counted(pair.first)
                    && pair.second.is_some_and(|(tile, _)| is_counted(tile))
                {
                    self.note_count(pair, &row, &expected);
                }
            }
        }
        if self.faults.is_empty() {
            self.check_decoder(kit, budget)?;
            self.check_goal(kit, budget)?;
        }
        Ok(())
    }

    fn note_count(&mut self, tiles: Arrangement<'_>, row: &Row, expected: &BigUint) {
        let (tiles, Row { solutions, spelled, .. }) = (tiles.spelled(), row);
        let reason = format!("{tiles} has {solutions} solutions{spelled}, and not {expected}");
        self.not_parsimonious.get_or_insert(reason);
    }

    /// Joins a wire to the variable, since a port may mean something else once it is joined.
    fn check_decoder(&mut self, kit: &Kit, budget: &Budget) -> Limited<()> {
        let variable = kit.tiles.first(Role::Variable).expect("no role is missing");
        let side = variable.first_port().1;
        let wire = wire_toward(kit, side);
        let gadget = Arrangement { first: variable, second: Some((wire, side)) }.gadget(kit)?;
        self.notes = gadget.notes().to_vec();
        let decoded = variable.in_part(PARTS[0], &kit.decoder.text);
        let signal = port_name(1, wire, side);
        let differs = match variable.sides.with(Flow::Out).find(|&other| other != side) {
            None => format!("not ({signal} active iff ({decoded}))"),
            Some(other) => {
                let opposite = port_name(0, variable, other);
                format!("{signal} out and not ({decoded}) or {opposite} out and ({decoded})")
            }
        };
        let why =
            match is_possible(&gadget, &Word { text: differs, ..kit.decoder.clone() }, budget)? {
                Err(error) => format!("cannot be read: {}", error.message()),
                Ok(true) => "differs from the signal in a wire from the variable".into(),
                Ok(false) => return Ok(()),
            };
        let decoder = &kit.decoder.text;
        self.faults.push(format!("the decoder `{decoder}` {why}; give the kit another `decoder`"));
        Ok(())
    }

    /// Joins a wire to the last tile, whose goal must be reachable, and only with the wire's input.
    fn check_goal(&mut self, kit: &Kit, budget: &Budget) -> Limited<()> {
        let Some((last, goal)) = kit.tiles.first(Role::Goal).zip(kit.goal.as_ref()) else {
            return Ok(());
        };
        let from = last.first_port().1;
        let side = Grid::Square.opposite(from);
        let wire = wire_toward(kit, side);
        let gadget = Arrangement { first: wire, second: Some((last, side)) }.gadget(kit)?;
        let (reached, input) = (last.in_part(PARTS[1], &goal.text), port_name(0, wire, from));
        let with_input = |direction: &str| {
            let text = format!("{input} {direction} and ({reached})");
            is_possible(&gadget, &Word { text, ..goal.clone() }, budget)
        };
        let why = match (with_input("in")?, with_input("out")?) {
            (Err(error), _) | (_, Err(error)) => format!("cannot be read: {}", error.message()),
            (_, Ok(true)) => "can be reached without a signal".into(),
            (Ok(false), _) => "cannot be reached with a signal".into(),
            (Ok(true), Ok(false)) => return Ok(()),
        };
        self.faults.push(format!("the goal `{}` of `{}` {why}", goal.text, last.gadget.text));
        Ok(())
    }
}

fn wire_toward(kit: &Kit, side: Side) -> &Variant {
    let wire = kit.tiles.get(Role::Wire, Sides::new(&[Grid::Square.opposite(side)], &[side]));
    wire.expect("each port has its wire")
}

/// What a condition calls the port on this side of a part of an arrangement.
fn port_name(part: usize, tile: &Variant, side: Side) -> String {
    quoted(&format!("{}.{}", PARTS[part], tile.ports[side].as_ref().expect("it is a port").name))
}

/// Whether a solution or a reachable state meets the condition `text`, unless that cannot be read.
fn is_possible(gadget: &Gadget, text: &Word, budget: &Budget) -> Limited<Result<bool>> {
    match &gadget.rules {
        Rules::Moves(game) => match Condition::parse(text, &|it| game.statement(it)) {
            Ok(goal) => Ok(Ok(solve::line_to(&**game, 0, goal, Engine::Auto, budget)?.is_some())),
            Err(error) => Ok(Err(error)),
        },
        Rules::ConstraintPuzzle(game) => match constraint_puzzle::condition(&**game, text) {
            Ok(condition) => {
                let found = PuzzleSolver::new(&**game, &[], budget, false)?.find(&condition)?;
                Ok(Ok(matches!(found, Search::Found(_))))
            }
            Err(error) => Ok(Err(error)),
        },
        _ => unreachable!("no other games have kits"),
    }
}

/// The roles whose numbers of solutions matter. Of several gates, for one, a puzzle has only the best.
fn counted_roles(kit: &Kit) -> Limited<Vec<Role>> {
    if kit.assembler.has_moves {
        return Ok(Vec::new());
    }
    // This formula has short and long clauses, a negation, and a crossing.
    let clauses = vec![vec![1, 2, 3, 4], vec![-1, 4], vec![2]];
    let vertices = kit.netlist(&Dimacs { variables: 4, clauses, shown: None })?.roles;
    Ok([&vertices[..], &[Role::Wire, Role::Turn, Role::Crossing, Role::Filler]].concat())
}
