//! Records a game of two players: a strategy for each row of its outcome table, and its witnesses.
//!
//! Each is played in the setting in which it was judged, and those of one setting share their frames.

use rustc_hash::FxHashMap;

use super::recorder::{Playable, Recorder};
use super::{InitialPosition, Opening, PageSink, Purpose, RecordedStrategy, Recording};
use crate::behaviour::outcomes::{Outcomes, Row, SymbolicSolver, amounts};
use crate::claims::{Evidence, Judgement};
use crate::engines::initial;
use crate::engines::retrograde::{Arena, Strategy};
use crate::model::limits::{Budget, Limited};
use crate::model::moves::{Move, State};
use crate::model::scene::Scene;
use crate::model::two_player::{
    GameInstance, Goal, Interface, Setting, TwoPlayerGame, is_waiting, to_move,
};

struct TwoPlayer<'a> {
    interface: &'a Interface,
    setting: &'a Setting,
    instance: Box<dyn GameInstance>,
}

impl Playable for TwoPlayer<'_> {
    fn scene(&self, state: &[u64]) -> Scene {
        self.instance.scene(state)
    }

    fn part_scenes(&self, state: &[u64]) -> Vec<(String, Scene)> {
        self.instance.part_scenes(state)
    }

    fn legal(&self, state: &[u64]) -> Vec<(Move, State)> {
        self.instance.legal_moves(state)
    }

    fn name(&self, state: &[u64], action: Move) -> String {
        self.instance.move_name(state, action)
    }

    fn refusal(&self, state: &[u64], action: Move) -> Option<String> {
        self.instance.play(state, action).err().map(String::from)
    }

    fn success(&self, state: &[u64], is_over: bool) -> Option<String> {
        let Self { interface, setting, instance } = self;
        if let Some(winner) = instance.winner(state).filter(|_| is_over) {
            return Some(format!("{} has won.", interface.title(winner)));
        }
        // Unless pieces remember where they arrived, those at such a port cannot be counted.
        let is_counted =
            |port| setting.watched || setting.arrivals.iter().all(|it| it.port != port);
        let (player, kinds) = (setting.turns.claimant, interface.assumptions.counted);
        let exits = interface.exits.iter().filter(|&&(port, _)| is_counted(port));
        let out = exits.map(|&(port, _)| (port, instance.out(state, player, kinds, port)));
        let out: Vec<_> = out.filter(|&(_, count)| count > 0).collect();
        let reached =
            || format!("{} has reached {}.", interface.title(player), interface.spelled(&out));
        (!out.is_empty()).then(reached)
    }

    fn note(&self, state: &[u64], is_over: bool) -> Option<String> {
        match is_over {
            true => self.instance.winner(state).is_none().then(|| "It is a draw.".into()),
            false => Some(format!("{} is to move.", self.interface.title(to_move(state)))),
        }
    }
}

/// A run that is to be recorded.
struct Play {
    /// The setting and the endgame of its game instance.
    instance: (Setting, usize),
    from: State,
    moves: Vec<Move>,
    /// What the strategy that it follows achieves, and the strategy's earliest moves.
    strategy: Option<(String, FxHashMap<State, Move>)>,
}

/// Finds the plays of the rows of a table.
struct RowSolver<'a> {
    game: &'a dyn TwoPlayerGame,
    budget: &'a Budget,
    /// No page holds more moves of a strategy than this, besides those of its line.
    room: usize,
}

impl RowSolver<'_> {
    /// A play for each result that can be forced. If nothing can, it is the defence of the first exit.
    fn of_row(&self, row: &Row) -> Limited<Vec<Play>> {
        let (interface, budget) = (self.game.interface(), self.budget);
        let (assumptions, exits) = (&interface.assumptions, &interface.exits);
        let (player, arrivals) = (assumptions.player, assumptions.arrivals(&row.arrivals));
        let instance = (assumptions.setting(interface, arrivals, exits, player.other()), 0);
        let game = self.game.instance(&instance.0, 0);
        let bare = |game: &dyn GameInstance| {
            let from = initial::first(game, 0, budget, |_| true)?;
            let instance = instance.clone();
            Ok(Vec::from_iter(from.map(|from| Play {
                instance,
                from,
                moves: Vec::new(),
                strategy: None,
            })))
        };
        let has_amounts = !amounts(interface, assumptions).is_empty();
        let Some(forced) = row.forced.as_ref().filter(|_| has_amounts) else {
            return bare(&*game);
        };
        let goals = forced.from_all.iter().map(|score| {
            let (mut score, is_forced) = (score.clone(), score.iter().any(|&amount| amount > 0));
            score[0] += usize::from(!is_forced);
            (Goal::of_score(interface, assumptions, &score), is_forced)
        });
        let mut plays = Vec::new();
        if assumptions.by_parts {
            let mut solver = SymbolicSolver::new(self.game, budget);
            for (goal, is_forced) in goals {
                let winner = if is_forced { player } else { player.other() };
                let strategy = solver.strategy((&instance.0, &*game), &goal, winner, self.room)?;
                plays.extend(strategy.map(|strategy| self.play(&instance, &goal, strategy)));
            }
            return if plays.is_empty() { bare(&*game) } else { Ok(plays) };
        }
        let arena = Arena::new(game, budget)?;
        for (goal, is_forced) in goals {
            let solution = arena.solve(&goal, budget)?;
            // Play is easiest to follow if the pieces are there, and their player moves first.
            let awkwardness = |&id: &u32| {
                (is_waiting(arena.graph.state(id)), to_move(arena.graph.state(id)) != player)
            };
            let fitting = (0..arena.initial).filter(|&id| solution.wins(id) == is_forced);
            let first = fitting.min_by_key(awkwardness).expect("the row was found in this arena");
            plays.push(self.play(&instance, &goal, solution.strategy(&[first], budget)?));
        }
        Ok(plays)
    }

    /// The longest win of either player, or else a defence that draws.
    fn of_endgame(&self, endgame: usize) -> Limited<Play> {
        let interface = self.game.interface();
        let player = interface.assumptions.player;
        let instance = (interface.assumptions.setting(interface, Vec::new(), &[], player), endgame);
        let arena = Arena::new(self.game.instance(&instance.0, endgame), self.budget)?;
        let goals = [player, player.other()].map(Goal::win);
        let solutions =
            [arena.solve(&goals[0], self.budget)?, arena.solve(&goals[1], self.budget)?];
        let choices = (0..arena.initial).flat_map(|id| [(id, 0), (id, 1)]);
        let longest = choices.rev().max_by_key(|&(id, side)| solutions[side].turns(id));
        let (first, side) = longest.expect("a game has an initial state");
        Ok(self.play(&instance, &goals[side], solutions[side].strategy(&[first], self.budget)?))
    }

    fn play(&self, instance: &(Setting, usize), goal: &Goal, strategy: Strategy) -> Play {
        let interface = self.game.interface();
        let (player, result) = (interface.title(goal.player), goal.describe(interface));
        let title = match strategy.owner == goal.player {
            true => format!("{player} forces {result}"),
            false => format!("{} keeps {player} from {result}", interface.title(strategy.owner)),
        };
        let (from, moves) = strategy.line;
        let earliest = strategy.moves.into_iter().take(self.room).collect();
        Play { instance: instance.clone(), from, moves, strategy: Some((title, earliest)) }
    }
}

/// The witness of `evidence`, whose moves it has only by their names.
fn of_witness(game: &dyn TwoPlayerGame, evidence: &Evidence) -> Option<Play> {
    let (instance, from) = (evidence.instance.clone()?, evidence.from.clone()?);
    let (game, mut state, mut moves) =
        (game.instance(&instance.0, instance.1), from.clone(), Vec::new());
    for name in evidence.witness.as_ref()? {
        let mut legal = game.legal_moves(&state).into_iter();
        let (action, next) = legal.find(|&(action, _)| game.move_name(&state, action) == *name)?;
        moves.push(action);
        state = next;
    }
    Some(Play { instance, from, moves, strategy: None })
}

pub(super) fn record(
    game: &dyn TwoPlayerGame,
    table: &Outcomes,
    claims: &[Judgement],
    budget: &Budget,
    room: usize,
    sink: &mut dyn PageSink,
) -> Limited<Recording> {
    table.limit.clone().map_or(Ok(()), Err)?;
    let (interface, solver, mut plays) =
        (game.interface(), RowSolver { game, budget, room }, Vec::new());
    // The page opens with the last row, in which the most pieces arrive.
    for (index, row) in table.rows.iter().enumerate().rev().filter(|_| !interface.ports.is_empty())
    {
        plays.extend(solver.of_row(row)?.into_iter().map(|play| (Purpose::Row(index), play)));
    }
    for endgame in (0..table.endgames.len()).rev() {
        plays.push((Purpose::Row(endgame), solver.of_endgame(endgame)?));
    }
    for (index, claim) in claims.iter().enumerate() {
        plays.extend(of_witness(game, &claim.evidence).map(|play| (Purpose::Claim(index), play)));
    }
    let mut instances = Vec::new();
    for (_, play) in &plays {
        if !instances.contains(&&play.instance) {
            instances.push(&play.instance);
        }
    }

    let mut recording = Recording::default();
    for &instance @ (setting, endgame) in &instances {
        let playable = TwoPlayer { interface, setting, instance: game.instance(setting, *endgame) };
        let mut recorder = Recorder::new(&playable, sink, budget, room / instances.len());
        for (purpose, play) in plays.iter().filter(|(_, play)| play.instance == *instance) {
            let name = interface.endgames.get(*endgame).cloned();
            let name = name.unwrap_or_else(|| setting.name(interface, &play.from));
            let (frame, moves) = recorder.follow(&play.from, &play.moves)?;
            let opening = Opening { name, position: InitialPosition::Frame(frame), diagram: 0 };
            let run = recording.add_run(*purpose, opening, moves);
            if let Some((title, strategy)) = &play.strategy {
                let moves = recorder.follow_strategy(&play.from, strategy)?;
                run.strategy = Some(RecordedStrategy { title: title.clone(), moves });
            }
        }
        recorder.finish()?;
    }
    Ok(recording)
}
