//! Plays given moves by the plain rules, for one player or two.
//!
//! A start may have many initial states. The replay begins in the first one that allows the most of
//! the moves, so the moves are legal if they are legal from any initial state.

use std::sync::Arc;

use serde::Serialize;

use super::motion;
use crate::engines::initial::{self, SequenceTest};
use crate::engines::motion::MotionSolver;
use crate::engines::options::{Options, Settings};
use crate::format::{Error, FORMAT, Result};
use crate::games::{Gadget, Rules};
use crate::model::condition::Condition;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::motion::MotionGadget;
use crate::model::moves::{Move, MoveGame, State};
use crate::model::two_player::{GameInstance, Player, Setting, TwoPlayerGame, to_move};

/// The states that some moves lead through, up to the first illegal move.
///
/// It displays as `explore replay` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Replay {
    format: u32,
    /// The gadget's name.
    pub name: String,
    /// The name of its game.
    pub game: String,
    /// The limit that stopped the replay, in words. The fields below are then empty.
    pub limit: Option<String>,
    /// Whether all the moves are legal.
    pub legal: Option<bool>,
    /// The start that they were played from.
    pub start: Option<String>,
    /// The state before the first move.
    pub initial: Option<String>,
    /// The legal moves.
    pub steps: Vec<Step>,
    /// The move after those, if there is one.
    pub illegal: Option<IllegalMove>,
    /// With two players, whether the game is over after the last step.
    pub over: Option<bool>,
    /// The player who has won then. A game that is over without a winner is drawn.
    pub winner: Option<String>,
    /// The player who is to move then.
    pub to_move: Option<String>,
    #[serde(skip)]
    pub(crate) stop: Option<Stop>,
}

/// A legal move of a [`Replay`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The move in the game's notation. Its key in JSON is `move`.
    #[serde(rename = "move")]
    pub action: String,
    /// The port that it turns, or the traversal that it completes, in a game of one player.
    pub port: Option<String>,
    /// The state after it, as the terminal shows it.
    pub state: String,
}

/// The move at which a [`Replay`] ends early.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move. Its key in JSON is `move`.
    #[serde(rename = "move")]
    pub action: String,
    /// Why the rules forbid it.
    pub reason: String,
}

impl Gadget {
    /// Plays `moves` by the game's plain rules. Each item is one move, or several with spaces or
    /// commas between them. Without [`Options::start`], a game of one player begins at the start
    /// that allows the most of them.
    ///
    /// Text that is not a move is an error. An illegal move is not: it sets [`Replay::illegal`].
    pub fn replay(&self, moves: &[impl AsRef<str>], options: &Options) -> Result<Replay, Error> {
        let moves: Vec<&str> = moves.iter().map(AsRef::as_ref).collect();
        Replay::with_options(self, &moves, options)
    }
}

/// A legal move, and the state that it leads to.
struct Transition {
    action: String,
    port: Option<String>,
    state: State,
}

/// The longest legal prefix of some moves.
struct Trace {
    initial: State,
    transitions: Vec<Transition>,
    illegal: Option<IllegalMove>,
}

/// Reads one move and applies it to a state. The outer error is for text that is not a move.
type Apply<'a> = dyn Fn(&[u64], &str) -> Result<Result<Transition, IllegalMove>> + 'a;

impl Trace {
    fn play(initial: &[u64], moves: &[&str], apply: &Apply<'_>, budget: &Budget) -> Limited<Self> {
        let mut trace = Self { initial: initial.to_vec(), transitions: Vec::new(), illegal: None };
        for text in moves {
            budget.check(0)?;
            match apply(trace.last(), text)? {
                Ok(transition) => trace.transitions.push(transition),
                Err(illegal) => return Ok(Self { illegal: Some(illegal), ..trace }),
            }
        }
        Ok(trace)
    }

    fn last(&self) -> &[u64] {
        self.transitions.last().map_or(&self.initial, |transition| &transition.state)
    }
}

/// Splits each item at spaces and commas, unless it is one move as it stands.
pub(super) fn split<'a>(items: &[&'a str], is_move: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let mut moves = Vec::new();
    for &item in items {
        if is_move(item) {
            moves.push(item);
        } else {
            moves.extend(item.split([' ', ',', '\n']).filter(|word| !word.is_empty()));
        }
    }
    moves
}

impl Replay {
    /// It is apart from [`Gadget::replay`] so that callers do not compile it for each type of item.
    fn with_options(gadget: &Gadget, moves: &[&str], options: &Options) -> Result<Self> {
        options.run(None, |settings| Self::new(gadget, moves, settings))?
    }

    pub(crate) fn new(gadget: &Gadget, moves: &[&str], settings: &Settings) -> Result<Self> {
        let mut replay = Self {
            format: FORMAT,
            name: gadget.name().to_owned(),
            game: gadget.header.game.clone(),
            limit: None,
            legal: None,
            start: None,
            initial: None,
            steps: Vec::new(),
            illegal: None,
            over: None,
            winner: None,
            to_move: None,
            stop: None,
        };
        let played = match &gadget.rules {
            Rules::Moves(game) => replay.one_player(&**game, moves, settings),
            Rules::Motion(game) => replay.motion(game, moves, settings),
            Rules::TwoPlayer(game) => replay.two_players(&**game, moves, settings),
            Rules::ConstraintPuzzle(_) => {
                return Err(Error::new("this game is filled in, so it has no moves to replay"));
            }
        };
        replay.stop = super::stop_or_error(played)?;
        replay.limit = replay.stop.as_ref().map(Stop::cause);
        Ok(replay)
    }

    fn record(
        &mut self,
        start: String,
        trace: Trace,
        describe: &dyn Fn(&[u64]) -> String,
        budget: &Budget,
    ) -> Limited<()> {
        let step = |Transition { action, port, state }| {
            budget.check(0).map(|()| Step { action, port, state: describe(&state) })
        };
        self.steps = trace.transitions.into_iter().map(step).collect::<Limited<_>>()?;
        (self.start, self.initial) = (Some(start), Some(describe(&trace.initial)));
        (self.legal, self.illegal) = (Some(trace.illegal.is_none()), trace.illegal);
        Ok(())
    }

    fn one_player(
        &mut self,
        game: &dyn MoveGame,
        items: &[&str],
        settings: &Settings,
    ) -> Limited<()> {
        let budget = &settings.budget;
        let texts = split(items, &|text| game.read_move(text).is_ok());
        let moves = texts.iter().map(|text| game.read_move(text)).collect::<Result<Vec<_>>>()?;
        let mut best: Option<(usize, usize, State)> = None;
        for start in settings.starts(game)? {
            let (length, state) = longest_legal_prefix(game, start, &moves, budget)?;
            if best.as_ref().is_none_or(|&(longest, ..)| length > longest) {
                best = Some((length, start, state));
            }
        }
        let (_, start, initial) = best.expect("a gadget has a start");
        let apply = |state: &[u64], text: &str| {
            let parsed = game.exact_move(state, game.read_move(text)?);
            let action = game.move_name(parsed);
            let port = game.label(parsed).map(|port| game.ports()[port].clone());
            Ok(match game.play(state, parsed) {
                Ok(state) => Ok(Transition { action, port, state }),
                Err(reason) => Err(IllegalMove { action, reason }),
            })
        };
        let trace = Trace::play(&initial, &texts, &apply, budget)?;
        self.record(game.starts()[start].name.clone(), trace, &|state| game.describe(state), budget)
    }

    /// The items are the moves of a walk, or else traversals, for which a walk is found.
    fn motion(
        &mut self,
        gadget: &Arc<MotionGadget>,
        items: &[&str],
        settings: &Settings,
    ) -> Limited<()> {
        let sequence = motion::traversals(items, &gadget.ports)?;
        let (unnamed, blank) = (&Settings { start: None, ..settings.clone() }, self.clone());
        let progress = |replay: &Self| match &sequence {
            Some(_) => replay.steps.iter().filter(|step| step.port.is_some()).count(),
            None => replay.steps.len(),
        };
        for start in motion::starts(gadget, settings)? {
            let mut solver = MotionSolver::new(gadget, start, settings.engine, &settings.budget)?;
            let mut replay = blank.clone();
            if let Some(sequence) = &sequence {
                let (moves, impossible) = motion::longest_walk(&mut solver, sequence)?;
                let names: Vec<_> = moves.iter().map(|&it| solver.network.move_name(it)).collect();
                replay.one_player(
                    &solver.network,
                    &Vec::from_iter(names.iter().map(String::as_str)),
                    unnamed,
                )?;
                replay.legal = Some(impossible.is_none());
                replay.illegal = impossible.map(|traversal| IllegalMove {
                    action: traversal.name(&gadget.ports),
                    reason: "no walk makes this traversal after those before it".into(),
                });
            } else {
                replay.one_player(&solver.network, items, unnamed)?;
            }
            if self.legal.is_none() || progress(&replay) > progress(self) {
                *self = replay;
            }
        }
        Ok(())
    }

    fn two_players(
        &mut self,
        game: &dyn TwoPlayerGame,
        items: &[&str],
        settings: &Settings,
    ) -> Limited<()> {
        let (interface, budget) = (game.interface(), &settings.budget);
        let setting = Setting::read(interface, settings.start.as_deref())?;
        let mut best: Option<(usize, Trace)> = None;
        for endgame in 0..interface.instance_count() {
            let (instance, mut stop) = (game.instance(&setting, endgame), None);
            let all_legal = initial::first(&*instance, 0, budget, |state| {
                match play_turns(&*instance, state, items, budget) {
                    Ok(trace) => {
                        let (length, legal) = (trace.transitions.len(), trace.illegal.is_none());
                        if best.as_ref().is_none_or(|(_, best)| length > best.transitions.len()) {
                            best = Some((endgame, trace));
                        }
                        legal
                    }
                    Err(why) => stop.replace(why).is_none(),
                }
            })?;
            stop.map_or(Ok(()), Err)?;
            if all_legal.is_some() {
                break;
            }
        }
        let (endgame, trace) = best.expect("a game has an initial state");
        let (instance, last) = (game.instance(&setting, endgame), trace.last().to_vec());
        let start = setting.name(interface, &trace.initial);
        self.record(start, trace, &|state| instance.describe(state), budget)?;
        let name = |player: Player| interface.players[player as usize].to_owned();
        let over = instance.legal_moves(&last).is_empty();
        self.over = Some(over);
        self.winner = instance.winner(&last).filter(|_| over).map(name);
        self.to_move = (!over).then(|| name(to_move(&last)));
        Ok(())
    }
}

/// The length of the longest prefix of `moves` that an initial state allows, and such a state.
/// There may be too many initial states to list, so this is a binary search over the length.
pub(super) fn longest_legal_prefix(
    game: &dyn MoveGame,
    start: usize,
    moves: &[Move],
    budget: &Budget,
) -> Limited<(usize, State)> {
    let anything = &Condition::truth(true);
    let allowing = |length: usize| {
        let sequences = &[moves[..length].to_vec()];
        SequenceTest { given: anything, sequences, then: anything, succeeds: true }
            .find(game, start, budget)
    };
    if let Some(state) = allowing(moves.len())? {
        return Ok((moves.len(), state));
    }
    let (mut legal, mut illegal) = (0, moves.len());
    while illegal - legal > 1 {
        let middle = legal.midpoint(illegal);
        if allowing(middle)?.is_some() { legal = middle } else { illegal = middle }
    }
    Ok((legal, allowing(legal)?.expect("a start has an initial state")))
}

/// Plays from one initial state of a game of two players, whose notation depends on the position.
fn play_turns(
    instance: &dyn GameInstance,
    initial: &[u64],
    items: &[&str],
    budget: &Budget,
) -> Limited<Trace> {
    let apply = |state: &[u64], text: &str| {
        let transition = instance.read_move(state, text)?.and_then(|parsed| {
            let next = instance.play(state, parsed)?;
            Ok(Transition { action: instance.move_name(state, parsed), port: None, state: next })
        });
        Ok(transition.map_err(|why| IllegalMove { action: text.into(), reason: why.to_string() }))
    };
    let moves = split(items, &|text| instance.read_move(initial, text).is_ok());
    Trace::play(initial, &moves, &apply, budget)
}
