//! Chooses a variant of a gadget for each tile that the router can ask for.
//!
//! The wires set the standard: every tile has their size, and has its ports where they have theirs.

use super::ROLES;
use super::variant::{Assembler, Variant};
use crate::format::{Error, Result, listed};
use crate::model::board::{Grid, Side, Spot};
use crate::reduce::netlist::Role;
use crate::reduce::router::{EAST, Flow, NORTH, SOUTH, Sides, WEST};

pub(super) struct TileSet {
    pub tiles: Vec<Variant>,
    /// The rows and the columns from one tile's corner to the next.
    pitch: Spot,
}

impl TileSet {
    pub fn choose(variants: &[Variant], assembler: &Assembler) -> Result<Self> {
        let wires = |from, to| {
            let sides = Sides::new(&[from], &[to]);
            variants.iter().filter(move |it| it.role == Role::Wire && it.sides == sides)
        };
        let mut candidates = Vec::new();
        for vertical in wires(SOUTH, NORTH) {
            for horizontal in
                wires(WEST, EAST).filter(|it| it.board.last() == vertical.board.last())
            {
                let row = -period(vertical, NORTH, assembler)?.row;
                let pitch = Spot::new(row, period(horizontal, EAST, assembler)?.column);
                for westward in wires(EAST, WEST) {
                    let standard =
                        Standard { wires: [vertical, horizontal], westward, pitch, variants };
                    let tiles = standard.tiles();
                    let misfits = tiles.iter().filter(|tile| tile.is_err()).count();
                    let conflicts: usize =
                        tiles.iter().flatten().map(|it| standard.conflicts(it)).sum();
                    candidates.push(((misfits, conflicts), tiles, pitch));
                }
            }
        }
        let Some((_, tiles, pitch)) = candidates.into_iter().min_by_key(|it| it.0) else {
            let wire = variants.iter().find(|it| it.role == Role::Wire).expect("there is a wire");
            let error =
                wire.gadget.error("no two copies of the wire of one size run north and east");
            return Err(
                error.help("a wire has its ports on opposite sides; unless it is square, list two")
            );
        };
        Ok(Self {
            tiles: tiles.into_iter().map(|tile| tile.cloned()).collect::<Result<_>>()?,
            pitch,
        })
    }

    pub fn first(&self, role: Role) -> Option<&Variant> {
        self.tiles.iter().find(|tile| tile.role == role)
    }

    pub fn get(&self, role: Role, sides: Sides) -> Option<&Variant> {
        self.tiles.iter().find(|tile| tile.role == role && tile.sides == sides)
    }

    /// The top left cell of the tile in this row and column.
    pub fn corner(&self, place: Spot) -> Spot {
        corner(self.pitch, place)
    }

    /// The height and the width in cells of so many rows and columns of tiles.
    pub fn extent(&self, rows: usize, columns: usize) -> [usize; 2] {
        let (last, pitch) = (self.tiles[0].board.last(), self.pitch);
        [(rows, pitch.row, last.row), (columns, pitch.column, last.column)]
            .map(|(tiles, pitch, last)| (tiles - 1) * pitch as usize + last as usize + 1)
    }
}

fn corner(pitch: Spot, place: Spot) -> Spot {
    Spot::new(place.row * pitch.row, place.column * pitch.column)
}

fn runs_west(sides: Sides, side: Side) -> bool {
    matches!((side, sides.0[side]), (EAST, Some(Flow::In)) | (WEST, Some(Flow::Out)))
}

/// The way from a wire to a copy that is joined to its output, which is on this side.
fn period(wire: &Variant, side: Side, assembler: &Assembler) -> Result<Spot> {
    let name = |side: Side| &wire.ports[side].as_ref().expect("a wire has both ports").name;
    let (input, output) = (name(Grid::Square.opposite(side)), name(side));
    let [own, other] = [input.clone(), format!("first.{output}")].map(toml::Value::String);
    let parts = format!("{}{}join.{own} = {other}\n", wire.part("first"), wire.part("second"));
    let refuse = |why: &str| {
        wire.gadget.error(format!("{} cannot be joined to a copy of itself: {why}", wire.spelled()))
    };
    let board = assembler.words(&parts).map_err(|error| refuse(error.message()))?;
    let [first, second] =
        ["first", "second"].map(|it| board.marks[&format!("{it}.{input}")].spots[0]);
    let way = second - first;
    let is_straight = Spot::new(way.row.signum(), way.column.signum()) == Grid::Square.step(side);
    if is_straight { Ok(way) } else { Err(refuse("its two ports are not in line")) }
}

/// A wire that runs north and one that runs east, which the other tiles must fit.
struct Standard<'a> {
    wires: [&'a Variant; 2],
    /// A wire that runs west. It has its ports in the same places, but may have other words there.
    westward: &'a Variant,
    pitch: Spot,
    variants: &'a [Variant],
}

impl<'a> Standard<'a> {
    /// A tile for each vertex, and those that the router needs to connect them.
    fn tiles(&self) -> Vec<Result<&'a Variant>> {
        let has = |role| self.variants.iter().any(|variant| variant.role == role);
        let is_vertex = |role| !matches!(role, Role::Wire | Role::Turn | Role::Crossing);
        let vertices = ROLES.iter().map(|it| it.0).filter(|&role| is_vertex(role) && has(role));
        let mut tiles: Vec<_> = vertices.map(|role| self.best(role, None)).collect();
        let any =
            |side: Side, flow| tiles.iter().flatten().any(|it| it.sides.0[side] == Some(flow));
        let (from_east, to_west) = (any(EAST, Flow::In), any(WEST, Flow::Out));
        let connectors: [(Role, &[Side], &[Side], bool); 9] = [
            (Role::Wire, &[SOUTH], &[NORTH], true),
            (Role::Wire, &[WEST], &[EAST], true),
            (Role::Wire, &[EAST], &[WEST], from_east || to_west),
            (Role::Turn, &[SOUTH], &[EAST], true),
            (Role::Turn, &[WEST], &[NORTH], true),
            (Role::Turn, &[SOUTH], &[WEST], from_east),
            (Role::Turn, &[EAST], &[NORTH], to_west),
            (Role::Crossing, &[SOUTH, WEST], &[NORTH, EAST], true),
            (Role::Crossing, &[SOUTH, EAST], &[NORTH, WEST], from_east || to_west),
        ];
        for (role, inputs, outputs, is_needed) in connectors {
            if is_needed && has(role) {
                tiles.push(self.best(role, Some(Sides::new(inputs, outputs))));
            }
        }
        tiles
    }

    /// The variant for this role that has the `wanted` sides, or else any that a vertex may have.
    fn best(&self, role: Role, wanted: Option<Sides>) -> Result<&'a Variant> {
        let fits = |variant: &&Variant| {
            let is_in_place = |side: Side| {
                let standard = self.wires[side % 2].port_spots(side);
                variant.port_spots(side).is_none_or(|own| Some(own) == standard)
            };
            variant.role == role
                && wanted.map_or(variant.sides.is_routable(), |sides| sides == variant.sides)
                && variant.board.last() == self.wires[0].board.last()
                && (0..4).all(is_in_place)
        };
        let cost = |variant: &&Variant| {
            let (sides, turn) = (variant.sides, variant.turn);
            let any_runs_west = runs_west(sides, EAST) || runs_west(sides, WEST);
            let [inputs, outputs] = [Flow::In, Flow::Out].map(|flow| sides.with(flow).count());
            let is_unusual = sides != Sides::usual(inputs, outputs);
            (self.conflicts(variant), any_runs_west, is_unusual, turn.mirrored, turn.steps)
        };
        self.variants.iter().filter(fits).min_by_key(cost).ok_or_else(|| self.misfit(role, wanted))
    }

    /// The number of its cells whose words differ from those of wires that are joined to its ports.
    fn conflicts(&self, variant: &Variant) -> usize {
        let on = |side: Side| {
            let wire =
                if runs_west(variant.sides, side) { self.westward } else { self.wires[side % 2] };
            let offset = corner(self.pitch, Grid::Square.step(side));
            let differs = |&(&spot, word): &(&Spot, &String)| {
                wire.board.cells.get(&(spot - offset)).is_some_and(|other| other != word)
            };
            variant.board.cells.iter().filter(differs).count()
        };
        (0..4).filter(|&side| variant.ports[side].is_some()).map(on).sum()
    }

    fn misfit(&self, role: Role, wanted: Option<Sides>) -> Error {
        let own = || self.variants.iter().filter(|variant| variant.role == role);
        let (first, wire) = (own().next().expect("the kit has the role"), self.wires[0]);
        let file = &first.gadget.text;
        if own().all(|variant| variant.board.last() != wire.board.last()) {
            let [own, wire] = [first, wire]
                .map(|it| it.board.last())
                .map(|last| format!("{} by {}", last.row + 1, last.column + 1));
            let error =
                first.gadget.error(format!("`{file}` has {own} cells, and the wire {wire}"));
            return error.help("all gadgets of a kit have one size");
        }
        let port = |side: Side| {
            let noun = match wanted.map(|sides| sides.0[side]) {
                Some(flow) => ["an input ", "an output "][flow? as usize],
                None => "",
            };
            let spot = self.wires[side % 2].port_spots(side)?[0];
            Some(format!("{noun}in the {} at {spot}", Grid::Square.side_name(side)))
        };
        let ports = listed(&Vec::from_iter((0..4).filter_map(port)), "and");
        let only = if wanted.is_some() { "" } else { "ports only " };
        let message = format!("no turned or mirrored copy of `{file}` has {only}{ports}");
        first
            .gadget
            .error(message)
            .help("ports lie where the wire's do; a role may list several gadgets")
    }
}
