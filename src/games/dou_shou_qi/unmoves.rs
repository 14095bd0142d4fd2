//! The moves of a whole game of Dou Shou Qi, taken back.

use super::play::{FEW, Play, is_blocked};
use crate::model::moves::{Successors, TransitionSystem};
use crate::model::two_player::{PASS, Stuck, Unmoves, to_move, turn_passed};

/// A step, as the square that it leads to sees it.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub from: u32,
    pub stride: i16,
    pub capturable_ranks: u16,
}

impl Play {
    fn can_pass(&self, state: u64) -> bool {
        let mut successors = Successors::default();
        self.moves(&[state], &mut successors);
        successors.iter().any(|(action, _)| action == PASS)
    }
}

impl Unmoves for Play {
    fn predecessors(&self, state: u64, out: &mut Vec<u64>) {
        let (slots, before) = (&self.slots, [turn_passed(state)]);
        let at = &mut [0; FEW][..slots.all.len()];
        at.iter_mut().enumerate().for_each(|(slot, at)| *at = slots.get(&before, slot) as u32);
        let mover = to_move(&before);
        // Equal pieces are in the order of their locations, so the last is captured if any is.
        let victims = self.sides[mover.other() as usize].clone().filter(|&slot| {
            at[slot] as usize == slots.captured && slot + 1 == slots.all[slot].alike.end
        });
        for slot in self.sides[mover as usize].clone() {
            let to = at[slot];
            for &Origin { from, stride, capturable_ranks } in &self.origins[slot][to as usize] {
                if stride != 0 && is_blocked(at, from, to, stride) {
                    continue;
                }
                let mut earlier = before;
                slots.relocate(&mut earlier, slot, from as usize);
                out.push(earlier[0]);
                for victim in victims.clone() {
                    if capturable_ranks >> slots.all[victim].piece.rank & 1 == 1 {
                        let mut earlier = earlier;
                        slots.relocate(&mut earlier, victim, to as usize);
                        out.push(earlier[0]);
                    }
                }
            }
        }
        if self.turns.may_pass[mover as usize]
            || (self.turns.stuck == Stuck::Passes && self.can_pass(before[0]))
        {
            out.push(before[0]);
        }
    }
}
