//! Decides a whole position: a win, a loss or a draw, with the strategy that secures it.

use std::rc::Rc;

use super::proof;
use crate::behaviour::outcomes::{OutcomeSolver, Value};
use crate::format::{Error, Result};
use crate::model::condition::Proposition;
use crate::model::limits::{Budget, Limited};
use crate::model::two_player::{Goal, Player, TwoPlayerGame, to_move};

/// A larger strategy is checked and counted, but not listed.
const MOST_LISTED: usize = 100_000;

pub(crate) struct Decision {
    /// For the file's `player`, from the initial position that is worst for him.
    pub value: Value,
    pub positions: usize,
    /// The initial position, if there are several.
    pub initial: Option<String>,
    /// The fastest win against the longest defence; empty for a draw.
    pub line: Vec<String>,
    /// Which propositions are true at the end of `line`.
    pub ending: Box<dyn Fn(Proposition) -> bool>,
    /// The winner's strategy, or for a draw each player's.
    pub strategies: Vec<ListedStrategy>,
}

pub(crate) struct ListedStrategy {
    pub owner: Player,
    pub positions: usize,
    /// Each position, and the move to make there.
    pub moves: Option<Vec<[String; 2]>>,
}

pub(crate) fn decide(game: &dyn TwoPlayerGame, budget: &Budget) -> Result<Limited<Decision>> {
    let interface = game.interface();
    let help = "`explore FILE` prints its table";
    if !interface.ports.is_empty() {
        Err(Error::new("this gadget has ports, so it is no whole game").help(help))
    } else if !interface.endgames.is_empty() {
        Err(Error::new("with `anywhere`, this file holds many positions").help(help))
    } else {
        Ok(decision(&mut OutcomeSolver::new(game, budget)))
    }
}

fn decision(solver: &mut OutcomeSolver<'_>) -> Limited<Decision> {
    let (interface, budget) = (solver.interface(), solver.arenas.budget);
    let (player, arena) = (interface.assumptions.player, solver.whole(&interface.assumptions, 0)?);
    let worth = |&(_, (value, turns)): &(u32, (Value, u32))| match value {
        Value::Loss => (0, i64::from(turns)),
        Value::Draw => (1, 0),
        Value::Win => (2, -i64::from(turns)),
    };
    let worst = (0..).zip(solver.values(&interface.assumptions, 0)?).min_by_key(worth);
    let (id, (value, _)) = worst.expect("a game has an initial position");
    let (instance, first) = (&*arena.instance, arena.graph.state(id));
    let mut decision = Decision {
        value,
        positions: arena.graph.len(),
        initial: (arena.initial > 1).then(|| {
            let mover = interface.title(to_move(first));
            format!("{}, {mover} to move", instance.summary(first))
        }),
        line: Vec::new(),
        ending: Box::new(|_| false),
        strategies: Vec::new(),
    };
    // In a draw, each player's strategy is the defence against the other's goal.
    let attackers = match value {
        Value::Win => vec![player],
        Value::Loss => vec![player.other()],
        Value::Draw => vec![player.other(), player],
    };
    for goal in attackers.into_iter().map(Goal::win) {
        let solution = arena.solve(&goal, budget)?;
        let initial = if value == Value::Win { (0..arena.initial).collect() } else { vec![id] };
        let strategy = solution.strategy(&initial, budget)?;
        proof::check(instance, &goal, &strategy, budget)?;
        if value != Value::Draw {
            let ((line, last), arena) = (proof::line(instance, &strategy)?, Rc::clone(&arena));
            decision.line = line;
            decision.ending = Box::new(move |it| arena.instance.is_true(&last, it));
        }
        let named = strategy
            .moves
            .iter()
            .map(|(state, action)| [instance.summary(state), instance.move_name(state, *action)]);
        let positions = strategy.moves.len();
        let moves = (positions <= MOST_LISTED).then(|| named.collect());
        decision.strategies.push(ListedStrategy { owner: strategy.owner, positions, moves });
    }
    Ok(decision)
}
