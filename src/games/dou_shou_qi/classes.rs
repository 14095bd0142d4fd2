//! The classes of pieces in a [`LocalGame`](crate::model::two_player::LocalGame), and their regions.
//!
//! In a game that restricts one player, he makes no move out of a region, and the other player wins by
//! any such move. That is sound whatever the regions are. Their choice only decides whether the
//! restricted player can still win, and how large the diagrams are.

use std::collections::{BTreeMap, BTreeSet};

use super::animals::{CAT, LION, Piece, RAT, TIGER, TigerLeaps, Variant};
use super::board::{DIRECTIONS, Terrain};
use super::setup::Setup;
use crate::model::two_player::{Arrival, Confinement, Goal, Player};

/// How far a weak guard may step aside for a stronger piece, unless it is confined strictly.
const STEPS_ASIDE: usize = 2;

/// A square, or from the number of squares on, the outside of a port.
pub(super) type Place = usize;

/// A board and its rules, as a graph of places.
#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    pub setup: &'a Setup,
    pub variant: Variant,
    /// The squares of pieces that can never move or be captured. They are treated as walls.
    pub blocked: &'a BTreeSet<Place>,
}

/// Pieces that nothing tells apart.
pub(super) struct Class {
    pub piece: Piece,
    /// The port at which they arrive, if the goal asks about that port.
    pub origin: Option<usize>,
    pub starts: Vec<Place>,
    /// None of a class of guards arrives, and the goal does not ask about them. A goal to win asks
    /// about the claimant's strongest pieces.
    pub is_guard: bool,
    /// If it is given, its pieces leave these squares only to capture on a neighbouring one.
    pub resting_places: Option<BTreeSet<Place>>,
    pub region: BTreeSet<Place>,
}

impl Places<'_> {
    pub fn outside(self, port: usize) -> Place {
        self.setup.board.squares.len() + port
    }

    pub fn is_square(self, place: Place) -> bool {
        place < self.outside(0)
    }

    pub fn terrain(self, place: Place) -> Terrain {
        self.setup.board.squares.get(place).copied().unwrap_or(Terrain::Land)
    }

    /// Where `piece` can go from a place on an empty board, each with the squares that it leaps.
    pub fn steps(self, piece: Piece, from: Place) -> Vec<(Place, Vec<Place>)> {
        let Setup { board, ports, .. } = self.setup;
        if let Some(port) = from.checked_sub(self.outside(0)) {
            return vec![(ports[port].square, Vec::new())];
        }
        let step = |way: (isize, isize)| {
            let leaps = match (piece.rank, self.variant.tiger_leaps) {
                (LION, _) | (TIGER, TigerLeaps::Both) => true,
                (TIGER, TigerLeaps::Sideways) => way.1 == 0,
                _ => false,
            };
            let (mut to, mut over) = (board.neighbour(from, way)?, Vec::new());
            while leaps && board.squares[to] == Terrain::Water {
                over.push(to);
                to = board.neighbour(to, way)?;
            }
            match board.squares[to] {
                Terrain::Wall => None,
                _ if self.blocked.contains(&to) => None,
                Terrain::Water if piece.rank != RAT => None,
                Terrain::Den(owner) if owner == piece.owner => None,
                _ => Some((to, over)),
            }
        };
        let exit = ports.iter().position(|port| port.square == from);
        let exit = exit.map(|port| (self.outside(port), Vec::new()));
        DIRECTIONS.into_iter().filter_map(step).chain(exit).collect()
    }

    /// The places that `piece` can step to without ending the game.
    pub fn neighbours(self, piece: Piece, from: Place) -> Vec<Place> {
        let places = self.steps(piece, from).into_iter().map(|(to, _)| to);
        places.filter(|&to| !matches!(self.terrain(to), Terrain::Den(_))).collect()
    }

    /// The squares of the pieces that no enemy can reach, and that can only step onto each other. A
    /// game without ports has none, since it is won by the capture of the last piece.
    pub fn immobile(self, arrivals: &[Arrival]) -> BTreeSet<Place> {
        if self.setup.ports.is_empty() {
            return BTreeSet::new();
        }
        let mut immobile = BTreeMap::from_iter(self.setup.pieces.iter().copied());
        let arriving =
            |it: &Arrival| (self.outside(it.port), Piece { owner: it.owner, rank: it.kind });
        let mut starts = BTreeMap::<Piece, Vec<Place>>::new();
        for (place, piece) in self.setup.pieces.iter().copied().chain(arrivals.iter().map(arriving))
        {
            starts.entry(piece).or_default().push(place);
        }
        for (piece, starts) in starts {
            let reached = self.reach(piece, &starts, |_, _| true);
            immobile
                .retain(|square, other| other.owner == piece.owner || !reached.contains(square));
        }
        let can_move = |among: &BTreeMap<Place, Piece>, square: Place| {
            self.steps(among[&square], square).iter().any(|(to, _)| !among.contains_key(to))
        };
        loop {
            let mobile =
                Vec::from_iter(immobile.keys().copied().filter(|&it| can_move(&immobile, it)));
            if mobile.is_empty() {
                return immobile.into_keys().collect();
            }
            mobile.iter().for_each(|square| _ = immobile.remove(square));
        }
    }

    pub fn classes(
        self,
        arrivals: &[Arrival],
        goal: &Goal,
        confinement: Option<Confinement>,
    ) -> Vec<Class> {
        let restricted = confinement.map(|it| it.player);
        let steps = if confinement.is_some_and(|it| it.is_strict) { 0 } else { STEPS_ASIDE };
        let mut starts = BTreeMap::<_, Vec<Place>>::new();
        for &(square, piece) in self.setup.pieces.iter().filter(|it| !self.blocked.contains(&it.0))
        {
            starts.entry((piece, None)).or_default().push(square);
        }
        for &Arrival { port, owner, kind } in arrivals {
            let origin = goal.out.iter().any(|out| out.0 == port).then_some(port);
            let class = (Piece { owner, rank: kind }, origin);
            starts.entry(class).or_default().push(self.outside(port));
        }
        let own = starts.keys().filter(|(piece, _)| piece.owner == goal.player);
        let strongest = own.map(|(piece, _)| 1 << piece.rank).max().unwrap_or(0);
        let asked = if goal.win { strongest } else { goal.counted };
        let class = |((piece, origin), starts): ((Piece, _), Vec<Place>)| {
            let is_asked = piece.owner == goal.player && asked >> piece.rank & 1 == 1;
            let is_guard = !is_asked && starts.iter().all(|&start| self.is_square(start));
            let is_weak_guard = is_guard && restricted == Some(piece.owner) && piece.rank <= CAT;
            let resting_places = is_weak_guard.then(|| self.resting_places(piece, &starts, steps));
            let region = BTreeSet::new();
            let class = Class { piece, origin, starts, is_guard, resting_places, region };
            Class { region: self.region(&class, restricted), ..class }
        };
        let mut classes: Vec<Class> = starts.into_iter().map(class).collect();
        for index in (0..classes.len()).rev() {
            let class = &classes[index];
            if restricted == Some(class.piece.owner.other()) && self.is_harmless(class, &classes) {
                classes.remove(index);
            }
        }
        classes
    }

    /// The starts of a class of weak guards, and the places within `steps` moves of each start that
    /// is beside a stronger piece of its own side, to which the guard may have to give way.
    fn resting_places(self, piece: Piece, starts: &[Place], steps: usize) -> BTreeSet<Place> {
        let allies = self.setup.pieces.iter().filter(|it| it.1.owner == piece.owner);
        let stronger = allies.filter(|it| it.1.rank > CAT);
        let beside = stronger.flat_map(|&(square, ally)| self.neighbours(ally, square));
        let mut near: BTreeSet<Place> = beside.filter(|it| starts.contains(it)).collect();
        for _ in 0..steps {
            near.extend(Vec::from_iter(near.iter().flat_map(|&it| self.neighbours(piece, it))));
        }
        near.into_iter().chain(starts.iter().copied()).collect()
    }

    /// A guard of the restricted player keeps off the enemy's traps. A guard of the other player gets
    /// as far as a trap that has an enemy beside it at the start.
    fn region(self, class: &Class, restricted: Option<Player>) -> BTreeSet<Place> {
        let Class { piece, ref starts, .. } = *class;
        let is_trap = |place: &Place| self.terrain(*place) == Terrain::Trap(piece.owner.other());
        match restricted.filter(|_| class.is_guard) {
            None => self.reach(piece, starts, |_, _| true),
            Some(player) if player == piece.owner => self.reach(piece, starts, |from, to| {
                !is_trap(&to)
                    && class.resting_places.as_ref().is_none_or(|places| places.contains(&from))
            }),
            Some(_) => {
                let enemies = self.setup.pieces.iter().filter(|it| it.1.owner != piece.owner);
                let beside = enemies.flat_map(|&(square, enemy)| self.neighbours(enemy, square));
                self.up_to_traps(class, &beside.filter(is_trap).collect())
            }
        }
    }

    /// The places from the starts of a class up to the next of `traps`. Where several pieces that are
    /// stronger than cats begin together, each but the last may be given up to open one more trap.
    fn up_to_traps(self, class: &Class, traps: &BTreeSet<Place>) -> BTreeSet<Place> {
        let Class { piece, ref starts, .. } = *class;
        let (mut region, mut seen) = (BTreeSet::new(), BTreeSet::<Place>::new());
        for &start in starts {
            if seen.contains(&start) {
                continue;
            }
            let mut own = self.reach(piece, &[start], |from, _| !traps.contains(&from));
            seen.extend(&own);
            let together = starts.iter().filter(|other| own.contains(other)).count();
            for _ in (1..together).filter(|_| piece.rank > CAT) {
                own = self.reach(piece, &[start], |from, _| {
                    own.contains(&from) || !traps.contains(&from)
                });
            }
            region.extend(own);
        }
        region
    }

    /// The places that `piece` can get to by the steps that `allows` accepts.
    fn reach(
        self,
        piece: Piece,
        starts: &[Place],
        allows: impl Fn(Place, Place) -> bool,
    ) -> BTreeSet<Place> {
        let (mut reached, mut pending) = (BTreeSet::new(), starts.to_vec());
        while let Some(from) = pending.pop() {
            if reached.insert(from) {
                let next = self.neighbours(piece, from).into_iter();
                pending.extend(next.filter(|&to| allows(from, to)));
            }
        }
        reached
    }

    /// Whether the pieces of a class never count, win, capture or stand in an enemy's way, as long as
    /// the enemies keep to their regions. Each of their moves is then no better than a pass.
    fn is_harmless(self, class: &Class, classes: &[Class]) -> bool {
        let Piece { owner, rank } = class.piece;
        let is_trap = |&place: &Place| self.terrain(place) == Terrain::Trap(owner);
        let mut enemies = classes.iter().filter(|other| other.piece.owner != owner);
        class.is_guard
            && rank != RAT
            && !self.setup.ports.is_empty()
            && !self.setup.board.squares.contains(&Terrain::Den(owner.other()))
            && enemies.all(|enemy| enemy.piece.rank > rank && !enemy.region.iter().any(is_trap))
    }
}
