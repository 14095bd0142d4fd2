//! Decides a whole puzzle or position, in any kind of game.

use serde::{Serialize, Serializer};

use super::decoder::Decoder;
use super::results::{Board, Count};
use crate::behaviour::outcomes::Value;
use crate::claims;
use crate::claims::moves::solution::accepts_any_line;
use crate::claims::outcomes::decision::{self, Decision, ListedStrategy};
use crate::engines::Engine;
use crate::engines::count::Certificate;
use crate::engines::options::{Options, Settings};
use crate::format::{Error, FORMAT, Result, Table};
use crate::games::{Gadget, Rules};
use crate::model::constraint_puzzle::{ConstraintPuzzle, Violation, satisfies};
use crate::model::limits::{Limited, Stop};
use crate::model::moves::MoveGame;
use crate::model::two_player::TwoPlayerGame;

/// Whether a whole puzzle can be solved, and how.
///
/// It displays as `explore solve` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    format: u32,
    /// The puzzle's name.
    pub name: String,
    /// The name of its game.
    pub game: String,
    /// The limit that stopped the search, in words. All the fields below are then `None`.
    pub limit: Option<String>,
    /// Whether there is a solution. With two players, whether the file's `player` wins.
    pub solvable: Option<bool>,
    /// The solution itself, by the kind of game.
    #[serde(flatten)]
    pub answer: Option<Answer>,
    /// The value of each variable that the solution stands for, if the file has a `[decoder]`.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<(String, bool)>>,
    /// With [`Options::count`], the number of solutions, or of the shortest winning lines.
    pub solutions: Option<Count>,
    /// The rules of the game that were not checked in full, and what was assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) stop: Option<Stop>,
    /// The checked proofs, each with the name of what it proves.
    #[serde(skip)]
    pub(crate) proofs: Vec<(&'static str, Certificate)>,
}

fn as_map<S: Serializer>(
    assignment: &Option<Vec<(String, bool)>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(assignment.iter().flatten().map(|(name, value)| (name, value)))
}

/// What solving a puzzle has found, by the kind of game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Answer {
    /// A game in which one player moves.
    #[non_exhaustive]
    Moves {
        /// The moves that win, if any do. Without a `measure`, they need not be the fewest.
        solution: Option<Vec<String>>,
        /// The state in which they begin, if the file allows several.
        initial: Option<String>,
        /// In the game of a rule file, what has been minimised, such as `pushes`.
        #[serde(skip_serializing_if = "Option::is_none")]
        measure: Option<String>,
        /// The length of the solution by that measure. No solution is shorter.
        #[serde(skip_serializing_if = "Option::is_none")]
        length: Option<u64>,
    },
    /// A game that is filled in.
    #[non_exhaustive]
    Board {
        /// A solution, if there is one; the best, where solutions have a score.
        solution: Option<Board>,
        /// Its score.
        score: Option<u64>,
        /// In a solvable puzzle with a hand, whether any solution lays a tile from it.
        can_lay: Option<bool>,
        /// The puzzle as a puzz.link URL, if it can be written as one.
        url: Option<String>,
        /// What the checked proofs show: `no-solution`, `no-more`, `no-better` or `no-tile`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        certified: Vec<String>,
        /// The verdict on an answer that was saved in the puzzle's file.
        answer: Option<SavedAnswer>,
    },
    /// A game of two players.
    #[non_exhaustive]
    Game {
        /// The value to the file's `player`, from the initial position that is worst for them.
        value: GameValue,
        /// The number of positions of the game.
        states: usize,
        /// That initial position, if there are several.
        initial: Option<String>,
        /// The fastest win against the longest defence, unless the game is drawn.
        solution: Option<Vec<String>>,
        /// The winner's strategy; in a draw, that of each player.
        strategies: Vec<Strategy>,
    },
}

/// The verdict on an answer that was saved with a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SavedAnswer {
    /// Whether it keeps all rules.
    pub correct: bool,
    /// The name of the first rule that it breaks.
    pub rule: Option<String>,
    /// Where and how it breaks that rule.
    pub cause: Option<String>,
}

/// The result of a game of two players under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GameValue {
    /// The player can force a win.
    Win,
    /// The opponent can force a win.
    Loss,
    /// Neither can.
    Draw,
}

/// A strategy that has been checked against every reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Strategy {
    /// The player who follows it.
    pub player: String,
    /// The number of positions in which it gives a move.
    pub positions: usize,
    /// Those moves, unless there are more than 100,000.
    pub moves: Option<Vec<StrategyMove>>,
}

/// The move that a [`Strategy`] makes in one position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StrategyMove {
    /// The position, on one line.
    pub position: String,
    /// The move. Its key in JSON is `move`.
    #[serde(rename = "move")]
    pub action: String,
}

impl Gadget {
    /// Decides a whole puzzle or position. The game's plain rules check each solution.
    ///
    /// Reaching a limit is not an error: it sets [`Solution::limit`].
    pub fn solve(&self, options: &Options) -> Result<Solution, Error> {
        options.run(None, |settings| Solution::new(self, settings))?
    }
}

impl Solution {
    pub(crate) fn new(gadget: &Gadget, settings: &Settings) -> Result<Self> {
        if settings.certify && !matches!(gadget.rules, Rules::ConstraintPuzzle(_)) {
            let error = Error::new(format!(
                "`{}` is not filled in, so it has no DRAT proofs",
                gadget.name()
            ));
            return Err(error.help(
                "claim `solvable` or a `value` in its file, and run `explore FILE --certify`",
            ));
        }
        if settings.to.is_some() && gadget.rules.moves().is_none() {
            return Err(Error::new(
                "only a game in which one player moves has a start as its goal",
            ));
        }
        if settings.measure.is_some() && gadget.rules.moves().is_none() {
            return Err(claims::moves::solution::no_measures());
        }
        let mut solution = Self {
            format: FORMAT,
            name: gadget.name().to_owned(),
            game: gadget.header.game.clone(),
            limit: None,
            solvable: None,
            answer: None,
            assignment: None,
            solutions: None,
            notes: gadget.notes().to_vec(),
            stop: None,
            proofs: Vec::new(),
        };
        let decoder = gadget.header.decoder.as_ref();
        let searched = match &gadget.rules {
            Rules::Moves(game) => solution.find_line(&**game, decoder, settings),
            Rules::ConstraintPuzzle(game) => {
                let saved = gadget.saved_answer.clone().or_else(|| game.saved_answer());
                solution.find_board(&**game, saved.as_ref(), decoder, settings)
            }
            Rules::Motion(_) => {
                return Err(Error::new("a motion-planning gadget is no puzzle to solve")
                    .help("to find a walk for some traversals, give them to `explore replay`"));
            }
            Rules::TwoPlayer(game) => solution.find_strategy(&**game, decoder, settings),
        };
        solution.stop = super::stop_or_error(searched)?;
        solution.limit = solution.stop.as_ref().map(Stop::cause);
        Ok(solution)
    }

    fn find_line(
        &mut self,
        game: &dyn MoveGame,
        decoder: Option<&Table>,
        settings: &Settings,
    ) -> Limited<()> {
        let decoder = decoder.map(|it| Decoder::read(it, &|it| game.statement(it))).transpose()?;
        // A puzzle with a decoder is a circuit. Its signals advance independently, which gives too many
        // states for a search for the shortest line, and any line stands for an assignment.
        let composed = Settings { engine: Engine::Compose, ..settings.clone() };
        let is_composed = decoder.is_some()
            && settings.engine == Engine::Auto
            && accepts_any_line(game, &composed);
        let settings = if is_composed { &composed } else { settings };
        let found = claims::moves::solution::solve(game, settings)??;
        let line = found.line.as_ref();
        self.assignment = decoder.zip(line).map(|(decoder, line)| {
            let mut state = found.initial.clone();
            for &action in line {
                if decoder.is_due(&|it| game.is_true(&state, it)) {
                    break;
                }
                state = game.play(&state, action).expect("the line has been replayed");
            }
            decoder.assignment(&|truth| truth.holds(&|it| game.is_true(&state, it)))
        });
        // Elsewhere the file gives the one initial state.
        let open = |sides: &Vec<Option<bool>>| sides.contains(&None);
        let several = game.starts().len() > 1
            || game.structure().is_some_and(|it| it.graph().starts.iter().any(open));
        self.solvable = Some(line.is_some());
        self.answer = Some(Answer::Moves {
            solution: line.map(|line| line.iter().map(|&action| game.move_name(action)).collect()),
            initial: (line.is_some() && several).then(|| game.describe(&found.initial)),
            measure: found.measure,
            length: found.length,
        });
        self.solutions = found.count.map(Count);
        Ok(())
    }

    fn find_board(
        &mut self,
        game: &dyn ConstraintPuzzle,
        saved: Option<&Result<(), Violation>>,
        decoder: Option<&Table>,
        settings: &Settings,
    ) -> Limited<()> {
        if settings.start.is_some() {
            return Err(Error::new("a puzzle that is filled in has no starts").into());
        }
        let decoder = decoder.map(|it| Decoder::read(it, &|it| game.statement(it))).transpose()?;
        let found = claims::tables::solution::solve(game, settings)?;
        self.assignment = decoder
            .zip(found.solution.as_ref())
            .map(|(decoder, solution)| decoder.assignment(&|truth| satisfies(solution, truth)));
        let board = |choices: &[bool]| Board {
            text: game.describe(Some(choices)),
            record: game.record(choices),
        };
        self.solvable = Some(found.solution.is_some());
        self.answer = Some(Answer::Board {
            solution: found.solution.as_deref().map(board),
            score: found.score,
            can_lay: found.can_lay,
            url: game.url(),
            certified: found.proofs.iter().map(|(what, _)| (*what).to_owned()).collect(),
            answer: saved.map(|verdict| SavedAnswer {
                correct: verdict.is_ok(),
                rule: verdict.as_ref().err().map(|violation| violation.rule.to_owned()),
                cause: verdict.as_ref().err().map(|violation| violation.cause.clone()),
            }),
        });
        self.solutions = found.count.map(Count);
        self.proofs = found.proofs;
        Ok(())
    }

    fn find_strategy(
        &mut self,
        game: &dyn TwoPlayerGame,
        decoder: Option<&Table>,
        settings: &Settings,
    ) -> Limited<()> {
        if settings.count {
            let error = Error::new("a game of two players has no number of solutions");
            return Err(error.help("`explore FILE --count` counts its positions").into());
        }
        settings.refuse_start()?;
        let decoder = decoder.map(|it| Decoder::read(it, &|it| game.statement(it))).transpose()?;
        let Decision { value, positions, initial, line, ending, strategies } =
            decision::decide(game, &settings.budget)??;
        let entry = |[position, action]: [String; 2]| StrategyMove { position, action };
        let strategy = |ListedStrategy { owner, positions, moves }| Strategy {
            player: game.interface().players[owner as usize].to_owned(),
            positions,
            moves: moves.map(|moves| moves.into_iter().map(entry).collect()),
        };
        self.solvable = Some(value == Value::Win);
        self.assignment = decoder
            .filter(|_| value == Value::Win)
            .map(|decoder| decoder.assignment(&|truth| truth.holds(&ending)));
        self.answer = Some(Answer::Game {
            value: match value {
                Value::Win => GameValue::Win,
                Value::Loss => GameValue::Loss,
                Value::Draw => GameValue::Draw,
            },
            states: positions,
            initial,
            solution: (value != Value::Draw).then_some(line),
            strategies: strategies.into_iter().map(strategy).collect(),
        });
        Ok(())
    }
}
