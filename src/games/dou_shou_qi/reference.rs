//! The plain rules of Dou Shou Qi, one move at a time. Nothing here uses the tables of `play`.

use super::animals::{
    ELEPHANT, ElephantTakesRat, LION, Piece, RAT, ShoreCaptures, TIGER, TigerLeaps, Variant,
};
use super::board::{DIRECTIONS, Terrain};
use super::play::{FEW, Play};
use super::position::{Location, decode, encode};
use super::{drawing, notation};
use crate::format::Result;
use crate::model::moves::{Move, State};
use crate::model::scene::Scene;
use crate::model::two_player::{
    GameInstance, Illegal, Kinds, Player, Turns, Unmoves, is_waiting, to_move,
};

type Legality = Result<(), &'static str>;

fn require(condition: bool, otherwise: &'static str) -> Legality {
    if condition { Ok(()) } else { Err(otherwise) }
}

impl Variant {
    pub fn check_capture(
        self,
        piece: Piece,
        from: Terrain,
        victim: Piece,
        onto: Terrain,
    ) -> Legality {
        require(victim.owner != piece.owner, "a piece of the same side stands there")?;
        if (from == Terrain::Water) != (onto == Terrain::Water) {
            let allowed = match self.shore_captures {
                ShoreCaptures::None => false,
                ShoreCaptures::Rats => (piece.rank, victim.rank) == (RAT, RAT),
                ShoreCaptures::All => true,
            };
            require(allowed, "under these rules that capture cannot cross the shore")?;
        }
        let trapped = onto == Terrain::Trap(piece.owner);
        match (piece.rank, victim.rank) {
            (RAT, ELEPHANT) => Ok(()),
            (ELEPHANT, RAT) => match self.elephant_takes_rat {
                ElephantTakesRat::Always => Ok(()),
                ElephantTakesRat::InTrap => {
                    require(trapped, "an elephant takes a rat only in a trap")
                }
                ElephantTakesRat::Never => Err("under these rules an elephant never takes a rat"),
            },
            (rank, other) => require(trapped || rank >= other, "a stronger piece stands there"),
        }
    }
}

impl Play {
    pub fn occupant(&self, state: &[u64], square: usize) -> Option<usize> {
        self.slots.pieces(state).position(|(_, at)| at == Location::Square(square))
    }

    fn terrain(&self, location: Location) -> Terrain {
        match location {
            Location::Square(square) => self.setup.board.squares[square],
            _ => Terrain::Land,
        }
    }

    fn check_path(&self, state: &[u64], piece: Piece, from: usize, to: usize) -> Legality {
        let board = &self.setup.board;
        let ((file, rank), (to_file, to_rank)) = (board.coordinates(from), board.coordinates(to));
        require((file == to_file) != (rank == to_rank), "a piece moves along a rank or a file")?;
        if file.abs_diff(to_file) + rank.abs_diff(to_rank) == 1 {
            return Ok(());
        }
        require([LION, TIGER].contains(&piece.rank), "only a lion or a tiger can leap")?;
        if piece.rank == TIGER {
            let leaps = self.variant.tiger_leaps;
            require(leaps != TigerLeaps::Never, "under these rules a tiger does not leap")?;
            let allowed = leaps == TigerLeaps::Both || rank == to_rank;
            require(allowed, "under these rules a tiger leaps sideways only")?;
        }
        let stride = if rank == to_rank { 1 } else { board.width };
        for square in (from.min(to)..from.max(to)).step_by(stride).skip(1) {
            require(board.squares[square] == Terrain::Water, "a leap goes over water only")?;
            require(self.occupant(state, square).is_none(), "a rat in the water blocks the leap")?;
        }
        Ok(())
    }

    fn check_entry(&self, state: &[u64], slot: usize, port: usize, to: usize) -> Legality {
        require(self.setup.ports[port].square == to, "a piece comes in on its port's square")?;
        let (outside, mover) = (Location::Outside(port), &self.slots.all[slot]);
        let alike = || self.slots.pieces(state).filter(|(other, _)| other.alike == mover.alike);
        let first = alike().position(|(_, at)| at == outside);
        require(first == Some(slot - mover.alike.start), "an equal piece is first in line")?;
        let present = alike().filter(|&(_, at)| at == outside).count();
        let expected = alike().filter(|(other, _)| other.start == Some(outside)).count();
        let is_late = is_waiting(state) && mover.piece.owner == self.turns.claimant;
        require(!is_late || present > expected, "that piece has not arrived yet")
    }

    /// Checks the move of the piece in `slot`, and returns the slot of what it captures.
    fn check_move(
        &self,
        state: &[u64],
        slot: usize,
        to: Location,
    ) -> Result<Option<usize>, &'static str> {
        let (mover, from) = self.slots.pieces(state).nth(slot).ok_or("there is no such piece")?;
        let piece = mover.piece;
        require(piece.owner == to_move(state), "it is the other player's turn")?;
        let square = match (from, to) {
            (Location::Square(from), Location::Outside(port)) => {
                let is_port = self.setup.ports.get(port).is_some_and(|port| port.square == from);
                return require(is_port, "a piece leaves only by a port").map(|()| None);
            }
            (Location::Square(from), Location::Square(to)) => {
                self.check_path(state, piece, from, to).map(|()| to)
            }
            (Location::Outside(port), Location::Square(to)) => {
                self.check_entry(state, slot, port, to).map(|()| to)
            }
            _ => Err("that is no move"),
        }?;
        let onto = self.terrain(to);
        require(onto != Terrain::Wall, "that is a wall")?;
        require(onto != Terrain::Water || piece.rank == RAT, "only a rat can swim")?;
        require(onto != Terrain::Den(piece.owner), "no piece enters its own den")?;
        let victim = self.occupant(state, square);
        if let Some(victim) = victim {
            self.variant.check_capture(
                piece,
                self.terrain(from),
                self.slots.all[victim].piece,
                onto,
            )?;
        }
        Ok(victim)
    }
}

impl GameInstance for Play {
    fn turns(&self) -> &Turns {
        &self.turns
    }

    fn unmoves(&self) -> Option<&dyn Unmoves> {
        let is_whole = self.setup.ports.is_empty() && !self.turns.late.contains(&true);
        (is_whole && self.slots.words == 1 && self.slots.all.len() <= FEW).then_some(self)
    }

    fn victor(&self, state: &[u64]) -> Option<Player> {
        let mut survives = [!self.setup.ports.is_empty(); 2];
        for (slot, at) in self.slots.pieces(state) {
            if let Terrain::Den(_) = self.terrain(at) {
                return Some(slot.piece.owner);
            }
            survives[slot.piece.owner as usize] |= at != Location::Captured;
        }
        Player::BOTH.into_iter().find(|player| !survives[player.other() as usize])
    }

    /// The candidates lead, in each direction, to every square up to the first that is not water.
    fn candidates(&self, state: &[u64]) -> Vec<Move> {
        let (board, ports) = (&self.setup.board, &self.setup.ports);
        let mut moves = Vec::with_capacity(32);
        for (index, (slot, at)) in self.slots.pieces(state).enumerate() {
            match at {
                _ if slot.piece.owner != to_move(state) => {}
                Location::Captured => {}
                Location::Outside(port) => moves.push(encode(index, ports[port].square)),
                Location::Square(from) => {
                    for way in DIRECTIONS {
                        let mut next = board.neighbour(from, way);
                        while let Some(to) = next {
                            moves.push(encode(index, to));
                            next = Some(to)
                                .filter(|&to| board.squares[to] == Terrain::Water)
                                .and_then(|to| board.neighbour(to, way));
                        }
                    }
                    let port = ports.iter().position(|port| port.square == from);
                    let outside = port.map(|port| self.slots.number(Location::Outside(port)));
                    moves.extend(outside.map(|to| encode(index, to)));
                }
            }
        }
        moves
    }

    fn play_on_board(&self, state: &[u64], action: Move) -> Result<State, Illegal> {
        let (slot, to) = decode(action);
        let victim = self.check_move(state, slot, self.slots.location(to))?;
        let mut numbers: Vec<_> =
            self.slots.pieces(state).map(|(_, at)| self.slots.number(at)).collect();
        numbers[slot] = to;
        if let Some(victim) = victim {
            numbers[victim] = self.slots.captured;
        }
        Ok(self.slots.pack(state, numbers))
    }

    fn out(&self, state: &[u64], owner: Player, kinds: Kinds, port: usize) -> usize {
        let outside = self.slots.number(Location::Outside(port));
        let slots = self.slots.all.iter().enumerate();
        let counted = slots.filter(|(_, slot)| {
            slot.piece.owner == owner
                && kinds >> slot.piece.rank & 1 == 1
                && slot.origin != Some(port)
        });
        counted.filter(|&(index, _)| self.slots.get(state, index) == outside).count()
    }

    fn captured(&self, state: &[u64], owner: Player) -> usize {
        let pieces = self.slots.pieces(state);
        pieces.filter(|(slot, at)| slot.piece.owner == owner && *at == Location::Captured).count()
    }

    fn board_move_name(&self, state: &[u64], action: Move) -> String {
        notation::write(self, state, action)
    }

    fn read_board_move(&self, state: &[u64], text: &str) -> Result<Result<Move, Illegal>> {
        notation::read(self, state, text)
    }

    fn summary(&self, state: &[u64]) -> String {
        notation::pieces(self, state)
    }

    fn describe(&self, state: &[u64]) -> String {
        drawing::text(&self.setup, self.slots.pieces(state).map(|(slot, at)| (slot.piece, at)))
    }

    fn scene(&self, state: &[u64]) -> Scene {
        drawing::scene(self, state)
    }
}
