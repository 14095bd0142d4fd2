//! The results of a game of two players.

use serde::Serialize;

use super::ByPort;
use crate::behaviour::outcomes::{self, Row, Value, amounts};
use crate::engines::retrograde::Score;
use crate::model::limits::Stop;
use crate::model::two_player::{Interface, Player};

/// The outcome table: for each set of pieces that arrive, what their player can force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcomes {
    /// The names of the ports.
    pub ports: Vec<String>,
    /// The terms of play.
    pub terms: Terms,
    /// With `by_parts`, a sentence which says that the table rests on no assumption.
    pub assumes: Option<String>,
    /// The limit that stopped the search, in words. Some rows are then missing.
    pub limit: Option<String>,
    /// The rows.
    pub outcomes: Vec<Outcome>,
    /// In a game without ports, the values of the initial positions.
    pub endgames: Option<Vec<Endgame>>,
}

/// The terms of play, in the words of a gadget file. `None` is a matter that the file leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Terms {
    /// The player whom the table is about.
    pub player: String,
    /// The player who moves first.
    pub first: Option<String>,
    /// Who may pass.
    pub pass: Option<String>,
    /// When pieces arrive: `at once` or `late`.
    pub arrive: Option<String>,
    /// The kind of piece that arrives, in a game with several kinds.
    pub piece: Option<String>,
}

/// A row of an outcome table. A port with no piece is left out of each field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The number of pieces that arrive at each port.
    pub arrivals: ByPort<usize>,
    /// The greatest results that the player can force: pieces at each exit, and `win` for a win.
    pub forced: Option<Vec<ByPort<usize>>>,
    /// The same with the open terms settled in the player's favour, if that makes a difference.
    pub at_best: Option<Vec<ByPort<usize>>>,
    /// The number of positions that were searched.
    pub states: Option<usize>,
}

/// The initial positions with one set of pieces, by their value to [`Terms::player`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Endgame {
    /// The pieces, if the file lets them stand anywhere.
    pub pieces: Option<String>,
    /// The number of initial positions.
    pub initial_states: usize,
    /// The number of positions that can be reached from them.
    pub states: usize,
    /// The number of initial positions that are won.
    pub wins: Option<usize>,
    /// The number that are lost.
    pub losses: Option<usize>,
    /// The number that are drawn.
    pub draws: Option<usize>,
    /// The most turns, of both players together, that a win or a loss takes.
    pub longest: Option<u32>,
}

fn nonzero<'a>(pairs: impl Iterator<Item = (&'a String, usize)>) -> ByPort<usize> {
    ByPort(pairs.filter(|&(_, n)| n > 0).map(|(name, n)| (name.clone(), n)).collect())
}

impl Outcomes {
    pub(super) fn new(table: &outcomes::Outcomes) -> Self {
        let interface = &table.interface;
        let names = amounts(interface, &interface.assumptions);
        let named = |scores: &[Score]| {
            scores.iter().map(|score| nonzero(names.iter().zip(score.iter().copied()))).collect()
        };
        let row = |row: &Row| {
            let forced = row.forced.as_ref();
            let better = forced.filter(|forced| forced.from_some != forced.from_all);
            Outcome {
                arrivals: nonzero(
                    row.arrivals.iter().map(|&(port, n)| (&interface.ports[port], n)),
                ),
                forced: forced.map(|forced| named(&forced.from_all)),
                at_best: better.map(|forced| named(&forced.from_some)),
                states: row.states,
            }
        };
        let endgame = |(index, endgame): (usize, &outcomes::Endgame)| {
            let values = endgame.values.as_ref();
            let count = |value: Value| values.map(|values| values.positions[value as usize]);
            Endgame {
                pieces: interface.endgames.get(index).cloned(),
                initial_states: endgame.positions,
                states: endgame.states,
                wins: count(Value::Win),
                losses: count(Value::Loss),
                draws: count(Value::Draw),
                longest: values.map(|values| values.longest),
            }
        };
        let endgames = table.endgames.iter().enumerate().map(endgame);
        Self {
            ports: interface.ports.clone(),
            terms: Terms::new(interface),
            assumes: interface.assumptions.by_parts.then(|| "Nothing: the table is exact.".into()),
            limit: table.limit.as_ref().map(Stop::cause),
            outcomes: table.rows.iter().map(row).collect(),
            endgames: interface.ports.is_empty().then(|| endgames.collect()),
        }
    }
}

impl Terms {
    fn new(interface: &Interface) -> Self {
        let terms = &interface.assumptions;
        let name = |player: Player| interface.players[player as usize].to_owned();
        let passers = interface.passers().into_iter().find(|(_, may)| Some(*may) == terms.may_pass);
        Self {
            player: name(terms.player),
            first: terms.first.map(name),
            pass: passers.map(|(word, _)| word.to_owned()),
            arrive: terms.late.map(|late| if late { "late" } else { "at once" }.to_owned()),
            piece: (!interface.kinds.is_empty())
                .then(|| interface.kind_name(terms.piece).to_owned()),
        }
    }
}
