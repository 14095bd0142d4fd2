//! Compares an outcome table with another, or with the port diagram of a one-player gadget.

use super::{PortMap, Relation};
use crate::behaviour::outcomes::{Row, amounts, arrival_cases, spelled};
use crate::behaviour::starts::BehaviourClasses;
use crate::engines::retrograde::{Forced, Score, covers, greatest};
use crate::format::{Error, Result};
use crate::games::Rules;
use crate::model::moves::{Direction, MoveGame};
use crate::model::two_player::{Assumptions, Interface, PortCounts, WIN};

/// Each input of a one-player gadget doubles the rows of its table.
const MOST_INPUTS: usize = 12;

/// The columns of an outcome table.
struct Columns {
    ports: Vec<String>,
    entrances: PortCounts,
    exits: Vec<usize>,
    wins: bool,
}

impl Columns {
    fn of_two_players(interface: &Interface, assumptions: &Assumptions) -> Self {
        let exits = interface.exits.iter().map(|&(port, _)| port).collect();
        let wins = amounts(interface, assumptions).contains(&WIN.to_owned());
        Self { ports: interface.ports.clone(), entrances: interface.entrances.clone(), exits, wins }
    }

    /// An input is a port that starts out, and an output one that starts in.
    fn of_one_player(game: &dyn MoveGame) -> Result<Self> {
        let ([start], true) = (game.starts(), game.ports_move_once()) else {
            return Err(Error::new(
                "an outcome table can be held only against a bounded gadget with one start",
            ));
        };
        let that_point = |way| (0..start.ports.len()).filter(move |&port| start.ports[port] == way);
        let entrances: PortCounts = that_point(Direction::Out).map(|port| (port, 1)).collect();
        if entrances.len() > MOST_INPUTS {
            return Err(Error::new(format!("a table has at most {MOST_INPUTS} inputs")));
        }
        let exits = that_point(Direction::In).collect();
        Ok(Self { ports: game.ports().to_vec(), entrances, exits, wins: false })
    }

    fn of(rules: &Rules, assumptions: Option<&Assumptions>) -> Result<Self> {
        match (rules.two_player(), rules.moves()) {
            (Some(game), _) if game.interface().ports.is_empty() => {
                Err(Error::new("a game without ports has no outcome table to compare"))
            }
            (Some(game), _) => Ok(Self::of_two_players(
                game.interface(),
                assumptions.unwrap_or(&game.interface().assumptions),
            )),
            (_, Some(game)) => Self::of_one_player(game),
            _ => Err(Error::new("only a game of moves can be held against an outcome table")),
        }
    }
}

/// Two gadgets whose entrances and exits pair off.
pub(crate) struct OutcomePairing {
    /// For each entrance and each amount of the first gadget, its place in the second's table.
    entrances: Vec<usize>,
    amounts: Vec<usize>,
    ours: Columns,
}

/// An outcome that one gadget yields, and the other does not.
pub(crate) struct Difference {
    /// In the ports of the first gadget, as are the amounts of `score`.
    pub arrivals: PortCounts,
    pub score: Score,
    /// Whether it is the first gadget that yields it.
    pub ours: bool,
    /// Whether it shows only when all that is left open is settled in the claimant's favour.
    pub at_best: bool,
}

impl OutcomePairing {
    /// Pairs the ports as `mapped` says, and the others by name. `assumptions` replace those of `ours`.
    pub fn new(
        ours: &Rules,
        assumptions: Option<&Assumptions>,
        theirs: &Rules,
        mapped: &[(usize, usize)],
    ) -> Result<Self> {
        let (ours, theirs) = (Columns::of(ours, assumptions)?, Columns::of(theirs, None)?);
        let pair = |here: Vec<usize>, there: Vec<usize>, what: &str| -> Result<Vec<usize>> {
            let place = |ports: &[usize], port| ports.iter().position(|&other| other == port);
            let mapped = mapped.iter().filter_map(|&(a, b)| place(&here, a).zip(place(&there, b)));
            let names = |columns: &Columns, ports: &[usize]| -> Vec<_> {
                ports.iter().map(|&port| columns.ports[port].clone()).collect()
            };
            let map = PortMap::new(
                &names(&ours, &here),
                &names(&theirs, &there),
                &mapped.collect::<Vec<_>>(),
            );
            Ok(map.map_err(|error| error.help(format!("each {what} needs an {what} of the same name, or one paired with it by `ports`")))?.0)
        };
        let entrances =
            |columns: &Columns| columns.entrances.iter().map(|&(port, _)| port).collect();
        let entrances = pair(entrances(&ours), entrances(&theirs), "entrance")?;
        let mut amounts = pair(ours.exits.clone(), theirs.exits.clone(), "exit")?;
        for (&(port, most), &there) in ours.entrances.iter().zip(&entrances) {
            let (name, other) = (&ours.ports[port], theirs.entrances[there].1);
            if most != other {
                let message =
                    format!("up to {most} arrive at `{name}` here, and up to {other} there");
                return Err(Error::new(message).help("give both the same `entrances`"));
            }
        }
        if ours.wins != theirs.wins {
            return Err(Error::new(
                "the game can be won in one of these gadgets, and not in the other",
            ));
        }
        amounts.extend(ours.wins.then_some(amounts.len()));
        Ok(Self { entrances, amounts, ours })
    }

    /// The first row that keeps `relation` from holding. Order does not count in a table, so
    /// `SameOutputs` is `BehavesAs`.
    pub fn difference(
        &self,
        relation: Relation,
        ours: &[Row],
        theirs: &[Row],
    ) -> Option<Difference> {
        ours.iter().find_map(|row| {
            let is_partner = |other: &&Row| {
                row.arrivals.iter().zip(&self.entrances).all(|(a, &b)| a.1 == other.arrivals[b].1)
            };
            let there = theirs.iter().find(is_partner).and_then(|row| row.forced.as_ref());
            let (here, there) = row.forced.as_ref().zip(there).expect("the tables have like rows");
            let reordered = |score: &Score| self.amounts.iter().map(|&at| score[at]).collect();
            let cases = [
                (false, &here.from_all, &there.from_all),
                (true, &here.from_some, &there.from_some),
            ];
            cases.into_iter().find_map(|(at_best, here, there)| {
                let there: Vec<Score> = there.iter().map(reordered).collect();
                let less = first_uncovered(&there, here).filter(|_| relation != Relation::Refines);
                let more = first_uncovered(here, &there).map(|score| (score, true));
                let (score, ours) = more.or(less.map(|score| (score, false)))?;
                Some(Difference {
                    arrivals: row.arrivals.clone(),
                    score: score.clone(),
                    ours,
                    at_best,
                })
            })
        })
    }

    /// In words, where `names` are those of the two gadgets.
    pub fn describe(&self, difference: &Difference, names: [&str; 2]) -> String {
        let Columns { ports, exits, .. } = &self.ours;
        let [can, cannot] = if difference.ours { names } else { [names[1], names[0]] };
        let (entrances, counts): (Vec<_>, Vec<_>) =
            difference.arrivals.iter().map(|&(port, count)| (ports[port].clone(), count)).unzip();
        let amounts: Vec<_> =
            exits.iter().map(|&port| ports[port].clone()).chain([WIN.into()]).collect();
        let (arrivals, score) =
            (spelled(&entrances, &counts), spelled(&amounts, &difference.score));
        let when = if difference.at_best { " at best" } else { "" };
        format!(
            "with {arrivals} arriving, {score} can{when} be forced in {can}, but not in {cannot}"
        )
    }
}

/// The first of `scores` that none of `others` covers.
fn first_uncovered<'a>(scores: &'a [Score], others: &[Score]) -> Option<&'a Score> {
    scores.iter().find(|score| !others.iter().any(|other| covers(other, score)))
}

/// The outcome table of a one-player gadget that [`OutcomePairing::new`] has accepted.
pub(crate) fn rows_of_one_player(game: &dyn MoveGame, classes: &BehaviourClasses) -> Vec<Row> {
    let columns = Columns::of_one_player(game).expect("checked when the ports were paired");
    let row = |arrivals: PortCounts| {
        let yielded = classes.variants.iter().map(|(_, diagram)| {
            let possible = diagram.nodes.iter().filter(|node| {
                arrivals.iter().all(|&(port, count)| count > 0 || !node.reversed[port])
            });
            greatest(
                possible
                    .map(|node| columns.exits.iter().map(|&p| node.reversed[p].into()).collect()),
            )
        });
        let yielded: Vec<_> = yielded.collect();
        let meet = |a: &Score, b: &Score| a.iter().zip(b).map(|(a, b)| *a.min(b)).collect();
        let common = |these: Vec<Score>, those: Vec<Score>| {
            greatest(these.iter().flat_map(|a| those.iter().map(|b| meet(a, b))))
        };
        let from_some = greatest(yielded.concat());
        let from_all = yielded.into_iter().reduce(common).expect("a start has a variant");
        Row { arrivals, states: None, forced: Some(Forced { from_all, from_some }) }
    };
    arrival_cases(&columns.entrances).into_iter().map(row).collect()
}
