//! What a player tries to bring about.

use super::{Assumptions, GameInstance, Interface, Kinds, Player, PortCounts};

/// A goal is met when one position meets all of its fields. Later moves do not count.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub player: Player,
    pub counted: Kinds,
    /// The least number of counted pieces that have left by each of these ports.
    pub out: PortCounts,
    pub win: bool,
    /// The most of the player's pieces that may have been captured.
    pub losing: Option<usize>,
}

impl Goal {
    pub fn win(player: Player) -> Self {
        Self { player, counted: 0, out: Vec::new(), win: true, losing: None }
    }

    /// The goal of a score in an outcome table, which has an amount for each exit and may have one
    /// for a win.
    pub fn of_score(interface: &Interface, assumptions: &Assumptions, score: &[usize]) -> Self {
        let out = interface.exits.iter().zip(score).map(|(&(port, _), &count)| (port, count));
        Self {
            player: assumptions.player,
            counted: assumptions.counted,
            out: out.filter(|&(_, count)| count > 0).collect(),
            win: score.get(interface.exits.len()).is_some_and(|&won| won > 0),
            losing: None,
        }
    }

    /// `is_over` says whether the state has no moves.
    pub fn is_met(&self, instance: &dyn GameInstance, state: &[u64], is_over: bool) -> bool {
        let is_out = |&(port, n): &_| instance.out(state, self.player, self.counted, port) >= n;
        (!self.win || (is_over && instance.winner(state) == Some(self.player)))
            && self.out.iter().all(is_out)
            && self.losing.is_none_or(|most| instance.captured(state, self.player) <= most)
    }

    /// The goal in words, to follow the verb "force".
    pub fn describe(&self, interface: &Interface) -> String {
        let out = if self.win { "a win".to_owned() } else { interface.spelled(&self.out) };
        match self.losing {
            None => out,
            Some(0) => format!("{out} with no loss"),
            Some(most) => format!("{out} for a loss of at most {most}"),
        }
    }
}
