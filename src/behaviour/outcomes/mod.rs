//! The outcome table: for each set of pieces that arrive, what the claimant can force.

mod symbolic;

use std::rc::Rc;

use crate::engines::retrograde::{Arena, Arenas, Forced, Score};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::two_player::{Assumptions, Goal, Interface, PortCounts, TwoPlayerGame, WIN};
pub(crate) use symbolic::SymbolicSolver;

pub(crate) struct Outcomes {
    pub interface: Interface,
    /// The gadget for the terminal, in the games that have a board.
    pub board: Option<String>,
    /// The rows. A file of endgames has none.
    pub rows: Vec<Row>,
    /// For a game without ports: one, or one for each choice of the pieces that stand anywhere.
    pub endgames: Vec<Endgame>,
    pub limit: Option<Stop>,
}

pub(crate) struct Row {
    /// How many pieces arrive at each entrance.
    pub arrivals: PortCounts,
    /// The positions that were searched; `None` if decision diagrams were used.
    pub states: Option<usize>,
    /// With what the assumptions leave open settled against the claimant, and for him. A score has an
    /// amount for each of [`amounts`]. `None` if only counts were asked for.
    pub forced: Option<Forced>,
}

/// The initial positions of a whole game, by what they are worth to the claimant.
pub(crate) struct Endgame {
    pub states: usize,
    pub positions: usize,
    /// `None` if only counts were asked for.
    pub values: Option<Values>,
}

#[derive(Default)]
pub(crate) struct Values {
    /// How many positions have each [`Value`].
    pub positions: [usize; 3],
    /// The most turns, of both players together, that a win or a loss takes.
    pub longest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Win,
    Loss,
    Draw,
}

impl Value {
    pub const KEYWORDS: &[(&str, Self)] =
        &[("win", Self::Win), ("loss", Self::Loss), ("draw", Self::Draw)];
}

/// The names of what the table counts: the exits, and winning if the claimant can.
pub(crate) fn amounts(interface: &Interface, assumptions: &Assumptions) -> Vec<String> {
    let exits = interface.exits.iter().map(|&(port, _)| interface.ports[port].clone());
    exits.chain(counts_wins(interface, assumptions).then(|| WIN.to_owned())).collect()
}

/// The most that the table counts of each of its [`amounts`].
pub(crate) fn caps(interface: &Interface, assumptions: &Assumptions) -> Score {
    let exits = interface.exits.iter().map(|&(_, most)| most);
    exits.chain(counts_wins(interface, assumptions).then_some(1)).collect()
}

fn counts_wins(interface: &Interface, assumptions: &Assumptions) -> bool {
    interface.winnable[assumptions.player as usize]
}

/// Every choice of a number up to each of `most`; the first port's number changes fastest.
pub(crate) fn arrival_cases(most: &[(usize, usize)]) -> Vec<PortCounts> {
    most.iter().fold(vec![Vec::new()], |shorter, &(port, most)| {
        let longer = |count| shorter.iter().map(move |head| [&head[..], &[(port, count)]].concat());
        (0..=most).flat_map(longer).collect()
    })
}

/// Answers questions about one gadget, and remembers the searches behind them.
pub(crate) struct OutcomeSolver<'a> {
    pub arenas: Arenas<'a>,
    pub symbolic: SymbolicSolver<'a>,
}

impl<'a> OutcomeSolver<'a> {
    pub fn new(game: &'a dyn TwoPlayerGame, budget: &'a Budget) -> Self {
        Self { arenas: Arenas::new(game, budget), symbolic: SymbolicSolver::new(game, budget) }
    }

    pub fn interface(&self) -> &'a Interface {
        self.arenas.game.interface()
    }

    pub fn outcomes(&mut self, counts_only: bool) -> Outcomes {
        let interface = self.interface();
        let (mut rows, mut endgames) = (Vec::new(), Vec::new());
        let mut explore = || {
            let has_rows =
                interface.endgames.is_empty() && !(counts_only && interface.ports.is_empty());
            for arrivals in arrival_cases(&interface.entrances).into_iter().filter(|_| has_rows) {
                rows.push(self.row(&interface.assumptions, arrivals, counts_only)?);
            }
            for endgame in (0..interface.instance_count()).filter(|_| interface.ports.is_empty()) {
                endgames.push(self.endgame(endgame, counts_only)?);
            }
            Ok(())
        };
        let limit = explore().err();
        Outcomes {
            interface: interface.clone(),
            board: self.arenas.game.board(),
            rows,
            endgames,
            limit,
        }
    }

    /// All rows under `assumptions`.
    pub fn rows(&mut self, assumptions: &Assumptions) -> Limited<Vec<Row>> {
        let cases = arrival_cases(&self.interface().entrances).into_iter();
        cases.map(|arrivals| self.row(assumptions, arrivals, false)).collect()
    }

    fn row(
        &mut self,
        assumptions: &Assumptions,
        arrivals: PortCounts,
        counts_only: bool,
    ) -> Limited<Row> {
        let (interface, budget, player) =
            (self.interface(), self.arenas.budget, assumptions.player);
        if assumptions.by_parts {
            let caps = caps(interface, assumptions);
            let mut scores = |in_all| self.symbolic.forced(assumptions, &arrivals, &caps, in_all);
            let mut forced =
                || Limited::Ok(Forced { from_all: scores(true)?, from_some: scores(false)? });
            let forced = (!counts_only).then(&mut forced).transpose()?;
            return Ok(Row { arrivals, states: None, forced });
        }
        let setting = |favoured| {
            assumptions.setting(
                interface,
                assumptions.arrivals(&arrivals),
                &interface.exits,
                favoured,
            )
        };
        if counts_only {
            let (_, states) = self.arenas.size(&setting(player.other()), 0)?;
            return Ok(Row { arrivals, states: Some(states), forced: None });
        }
        let forced_in = |arena: &Arena| {
            let instance = &*arena.instance;
            let score = |state: &[u64], is_over: bool| {
                let out = |&(port, most): &(usize, usize)| {
                    instance.out(state, player, assumptions.counted, port).min(most)
                };
                let won = || usize::from(Goal::win(player).is_met(instance, state, is_over));
                interface
                    .exits
                    .iter()
                    .map(out)
                    .chain(counts_wins(interface, assumptions).then(won))
                    .collect()
            };
            arena.forced(player, score, budget)
        };
        let worst = self.arenas.get(&setting(player.other()), 0)?;
        let mut forced = forced_in(&worst)?;
        if assumptions.may_pass.is_none() {
            forced.from_some = forced_in(&*self.arenas.get(&setting(player), 0)?)?.from_some;
        }
        Ok(Row { arrivals, states: Some(worst.graph.len()), forced: Some(forced) })
    }

    /// The arena of a game without ports. Such a game never leaves open who may pass.
    pub fn whole(&mut self, assumptions: &Assumptions, endgame: usize) -> Limited<Rc<Arena>> {
        self.arenas.get(
            &assumptions.setting(self.interface(), Vec::new(), &[], assumptions.player),
            endgame,
        )
    }

    /// What each initial position is worth to the claimant, and in how many turns.
    pub fn values(
        &mut self,
        assumptions: &Assumptions,
        endgame: usize,
    ) -> Limited<Vec<(Value, u32)>> {
        let (arena, budget) = (self.whole(assumptions, endgame)?, self.arenas.budget);
        let winning = arena.solve(&Goal::win(assumptions.player), budget)?;
        let losing = arena.solve(&Goal::win(assumptions.player.other()), budget)?;
        let value = |id| match (winning.turns(id), losing.turns(id)) {
            (Some(turns), _) => (Value::Win, turns),
            (_, Some(turns)) => (Value::Loss, turns),
            _ => (Value::Draw, 0),
        };
        Ok((0..arena.initial).map(value).collect())
    }

    fn endgame(&mut self, endgame: usize, counts_only: bool) -> Limited<Endgame> {
        let assumptions = &self.interface().assumptions;
        if counts_only {
            let setting =
                assumptions.setting(self.interface(), Vec::new(), &[], assumptions.player);
            let (positions, states) = self.arenas.size(&setting, endgame)?;
            return Ok(Endgame { states, positions, values: None });
        }
        let arena = self.whole(assumptions, endgame)?;
        let tally = |mut values: Values, (value, turns): (Value, u32)| {
            values.positions[value as usize] += 1;
            Values { longest: values.longest.max(turns), ..values }
        };
        let values =
            Some(self.values(assumptions, endgame)?.into_iter().fold(Values::default(), tally));
        Ok(Endgame { states: arena.graph.len(), positions: arena.initial as usize, values })
    }
}

/// `1 at b and 1 at c`, `a win` or `nothing`.
pub(crate) fn spelled(names: &[String], score: &[usize]) -> String {
    let some = names.iter().zip(score).filter(|(_, amount)| **amount > 0);
    let word = |(name, n)| if name == WIN { "a win".into() } else { format!("{n} at {name}") };
    let words: Vec<String> = some.map(word).collect();
    if words.is_empty() { "nothing".into() } else { words.join(" and ") }
}
