//! The moves of Dou Shou Qi for the engines, from tables of steps and captures.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::animals::{
    ELEPHANT, ElephantTakesRat, LION, Piece, RAT, ShoreCaptures, TIGER, TigerLeaps, Variant,
};
use super::board::{DIRECTIONS, Terrain};
use super::position::{Location, Slots, encode};
use super::setup::Setup;
use super::unmoves::Origin;
use crate::model::condition::Proposition;
use crate::model::moves::{Move, Successors, TransitionSystem, Visitor};
use crate::model::two_player::{Player, Setting, Turns, advance, is_waiting, to_move};

/// Up to this many pieces, their locations are unpacked on the stack.
pub(super) const FEW: usize = 16;

/// Where a piece can go from one location on an empty board.
#[derive(Clone, Copy, Default)]
struct Steps {
    to: [u32; 4],
    /// For each step, a bit for each rank that it can capture there.
    capturable_ranks: [u16; 4],
    /// For each leap, the difference between the numbers of two squares on its way; else 0.
    stride: [i16; 4],
    len: u8,
    /// Whether a piece here has won the game.
    wins: bool,
}

pub(super) struct Play {
    pub setup: Arc<Setup>,
    pub variant: Variant,
    pub turns: Turns,
    pub slots: Slots,
    /// The slots of each player.
    pub sides: [Range<usize>; 2],
    /// It is indexed by slot, and then by the number of a location.
    steps: Vec<Arc<[Steps]>>,
    /// The same steps, by the location that they lead to.
    pub origins: Vec<Arc<[Vec<Origin>]>>,
}

impl Play {
    pub fn new(setup: Arc<Setup>, variant: Variant, setting: &Setting, anywhere: &[Piece]) -> Self {
        let slots = Slots::new(&setup, setting, anywhere);
        let reds = slots.all.partition_point(|slot| slot.piece.owner == Player::First);
        let (sides, turns) = ([0..reds, reds..slots.all.len()], setting.turns.clone());
        let (steps, origins) = Default::default();
        let mut play = Self { setup, variant, turns, slots, sides, steps, origins };
        let locations = play.slots.number(Location::Outside(play.setup.ports.len()));
        let (mut steps, mut origins) = (Vec::new(), Vec::new());
        for group in play.slots.all.chunk_by(|a, b| a.piece == b.piece) {
            let table = (0..locations).map(|from| play.steps_from(group[0].piece, from));
            let table: Arc<[_]> = table.collect();
            origins.extend(std::iter::repeat_n(reversed(&table), group.len()));
            steps.extend(std::iter::repeat_n(table, group.len()));
        }
        (play.steps, play.origins) = (steps, origins);
        play
    }

    fn steps_from(&self, piece: Piece, from: usize) -> Steps {
        let (board, ports) = (&self.setup.board, &self.setup.ports);
        let mut steps = Steps::default();
        let mut add = |to: usize, stride: isize, wet: bool| {
            let at = usize::from(steps.len);
            steps.to[at] = to as u32;
            steps.capturable_ranks[at] =
                board.squares.get(to).map_or(0, |&onto| self.capturable_ranks(piece, wet, onto));
            steps.stride[at] = stride as i16;
            steps.len += 1;
        };
        match self.slots.location(from) {
            Location::Captured => {}
            Location::Outside(port) => add(ports[port].square, 0, false),
            Location::Square(from)
                if board.squares[from] == Terrain::Water && piece.rank != RAT => {}
            Location::Square(from) => {
                for way in DIRECTIONS {
                    let leaps = match (piece.rank, self.variant.tiger_leaps) {
                        (LION, _) | (TIGER, TigerLeaps::Both) => true,
                        (TIGER, TigerLeaps::Sideways) => way.1 == 0,
                        _ => false,
                    };
                    let ray = std::iter::successors(Some(from), |&at| board.neighbour(at, way));
                    let is_passed =
                        |&(_, at): &(_, usize)| leaps && board.squares[at] == Terrain::Water;
                    let Some((length, to)) = ray.enumerate().skip(1).find(|at| !is_passed(at))
                    else {
                        continue;
                    };
                    let onto = board.squares[to];
                    let barred = [Terrain::Wall, Terrain::Den(piece.owner)].contains(&onto)
                        || (onto == Terrain::Water && piece.rank != RAT);
                    if !barred {
                        let stride = way.0 + way.1 * board.width as isize;
                        add(
                            to,
                            stride * isize::from(length > 1),
                            board.squares[from] == Terrain::Water,
                        );
                    }
                }
                // A port is on the edge of the board, so it has room for a fourth step.
                if let Some(port) = ports.iter().position(|port| port.square == from) {
                    add(self.slots.number(Location::Outside(port)), 0, false);
                }
                steps.wins = board.squares[from] == Terrain::Den(piece.owner.other());
            }
        }
        steps
    }

    /// A bit for each rank that `piece`, coming from water if `wet`, can capture on `onto`.
    fn capturable_ranks(&self, piece: Piece, wet: bool, onto: Terrain) -> u16 {
        let trapped = onto == Terrain::Trap(piece.owner);
        let mut capturable_ranks = if trapped { u16::MAX } else { (2 << piece.rank) - 1 };
        match (piece.rank, self.variant.elephant_takes_rat) {
            (RAT, _) => capturable_ranks |= 1 << ELEPHANT,
            (ELEPHANT, ElephantTakesRat::Never) => capturable_ranks &= !(1 << RAT),
            (ELEPHANT, ElephantTakesRat::InTrap) if !trapped => capturable_ranks &= !(1 << RAT),
            _ => {}
        }
        match self.variant.shore_captures {
            _ if wet == (onto == Terrain::Water) => capturable_ranks,
            ShoreCaptures::None => 0,
            ShoreCaptures::Rats => 1 << RAT,
            ShoreCaptures::All => capturable_ranks,
        }
    }

    /// Whether the piece in `slot`, which is outside a port, may come in. Of equal pieces only the
    /// first does, and a piece that has yet to arrive does not.
    fn may_enter(&self, state: &[u64], at: &[u32], slot: usize) -> bool {
        let alike = self.slots.all[slot].alike.clone();
        if slot > alike.start && at[slot - 1] == at[slot] {
            return false;
        } else if !is_waiting(state) || to_move(state) != self.turns.claimant {
            return true;
        }
        let here = Some(self.slots.location(at[slot] as usize));
        let late = self.slots.all[alike.clone()].iter().filter(|other| other.start == here);
        at[alike].iter().filter(|&&other| other == at[slot]).count() > late.count()
    }

    #[inline(always)]
    fn moves_of(&self, state: &[u64], at: &mut [u32], out: &mut Successors) {
        let slots = &self.slots;
        let captured = slots.captured as u32;
        for (slot, at) in at.iter_mut().enumerate() {
            *at = slots.get(state, slot) as u32;
        }
        let at = &*at;
        let own = self.sides[to_move(state) as usize].clone();
        // Only the player who has just moved can have won.
        let mut others = self.sides[to_move(state).other() as usize].clone();
        if others.any(|slot| self.steps[slot][at[slot] as usize].wins)
            || (self.setup.ports.is_empty() && at[own.clone()].iter().all(|&at| at == captured))
        {
            return;
        }
        let mut moved = false;
        for slot in own.clone() {
            let from = at[slot];
            if from > captured && !self.may_enter(state, at, slot) {
                continue;
            }
            let steps = &self.steps[slot][from as usize];
            for step in 0..usize::from(steps.len) {
                let (to, stride) = (steps.to[step], steps.stride[step]);
                if stride != 0 && is_blocked(at, from, to, stride) {
                    continue;
                }
                let victim = at.iter().position(|&other| other == to).filter(|_| to < captured);
                if victim.is_some_and(|victim| {
                    own.contains(&victim)
                        || steps.capturable_ranks[step] >> slots.all[victim].piece.rank & 1 == 0
                }) {
                    continue;
                }
                let next = advance(out, encode(slot, to as usize), state);
                slots.relocate(next, slot, to as usize);
                if let Some(victim) = victim {
                    slots.relocate(next, victim, slots.captured);
                }
                moved = true;
            }
        }
        self.turns.other_moves(state, moved, out);
    }

    /// Visits every way to add the pieces that may stand anywhere to those in `numbers`.
    fn place(&self, numbers: &mut Vec<usize>, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        let Some(slot) = self.slots.all.get(numbers.len()) else {
            let position = self.slots.pack(&vec![0; self.slots.words], numbers.clone());
            return self.turns.begin(&position, visit);
        };
        let choices = match slot.start.map(|start| self.slots.number(start)) {
            Some(number) => number..number + 1,
            None => {
                visit(None)?;
                // Equal pieces are placed in the order of their squares, so each position comes once.
                let before = (slot.alike.start..numbers.len()).next_back();
                let before = before.filter(|&before| self.slots.all[before].start.is_none());
                before.map_or(0, |before| numbers[before] + 1)..self.slots.captured
            }
        };
        for number in choices {
            if slot.start.is_some()
                || (self.setup.objection(number, slot.piece).is_none()
                    && !numbers.contains(&number)
                    && self.setup.pieces.iter().all(|&(square, _)| square != number))
            {
                numbers.push(number);
                self.place(numbers, visit)?;
                numbers.pop();
            }
        }
        ControlFlow::Continue(())
    }
}

fn reversed(table: &[Steps]) -> Arc<[Vec<Origin>]> {
    let mut origins = vec![Vec::new(); table.len()];
    for (from, steps) in (0..).zip(table) {
        for step in 0..usize::from(steps.len) {
            let (stride, capturable_ranks) = (steps.stride[step], steps.capturable_ranks[step]);
            origins[steps.to[step] as usize].push(Origin { from, stride, capturable_ranks });
        }
    }
    origins.into()
}

pub(super) fn is_blocked(at: &[u32], from: u32, to: u32, stride: i16) -> bool {
    let way =
        std::iter::successors(Some(from), |square| Some(square.wrapping_add_signed(stride.into())));
    way.skip(1).take_while(|&square| square != to).any(|square| at.contains(&square))
}

impl TransitionSystem for Play {
    fn words(&self) -> usize {
        self.slots.words
    }

    fn bits(&self) -> usize {
        self.slots.bits
    }

    fn initial_states(&self, _start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        self.place(&mut Vec::new(), visit)
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        match self.slots.all.len() {
            // With a constant length, the compiler unrolls the loops over the pieces.
            4 if state.len() == 1 => self.moves_of(&[state[0]], &mut [0; 4], out),
            count @ ..=FEW => self.moves_of(state, &mut [0; FEW][..count], out),
            count => self.moves_of(state, &mut vec![0; count], out),
        }
    }

    fn label(&self, _action: Move) -> Option<usize> {
        None
    }

    fn is_true(&self, _state: &[u64], _fact: Proposition) -> bool {
        unreachable!("the claims of this game have no conditions")
    }
}
