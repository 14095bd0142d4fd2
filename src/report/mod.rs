//! The library's verbs: explore, compare, replay and solve. Each takes a gadget, and returns a typed result.

mod certify;
pub(crate) mod changes;
mod compare;
mod decoder;
pub(crate) mod engine_note;
mod motion;
pub(crate) mod recording;
mod replay;
pub mod results;
pub(crate) mod saved;
mod solve;
pub(crate) mod states;
pub(crate) mod theorems;

pub use compare::Comparison;
pub use replay::Replay;
pub use solve::Solution;

use crate::behaviour::Behaviour;
use crate::behaviour::outcomes::OutcomeSolver;
use crate::behaviour::profiles::Profiles;
use crate::behaviour::starts::Diagrams;
use crate::claims::{self, Judgement, Verdict};
use crate::engines::options::{Options, Settings};
use crate::engines::{Engine, Explorer, count};
use crate::format::{Error, Header, Result};
use crate::games::{Gadget, Rules};
use crate::model::certificate::Certificates;
use crate::model::constraint_puzzle::ConstraintPuzzle;
use crate::model::limits::{Limited, Stop};
use crate::model::moves::MoveGame;
use crate::model::two_player::TwoPlayerGame;

/// A gadget's behaviour, and the verdict on each of its claims.
///
/// It displays as the `explore` command prints it.
pub struct Report {
    pub(crate) header: Header,
    /// Whether a vacuous verdict counts as unexpected.
    strict: bool,
    pub(crate) behaviour: Behaviour,
    pub(crate) claims: Vec<Judgement>,
    /// The engines that answered, where the game has a choice of them.
    pub(crate) engines: Vec<Engine>,
    /// Empty unless they are to be saved.
    certificates: Certificates,
}

impl Gadget {
    /// Computes the behaviour and decides the claims.
    ///
    /// Reaching a limit is not an error: it leaves the report incomplete, and the claims that are
    /// undecided have the verdict [`Verdict::Unknown`].
    pub fn explore(&self, options: &Options) -> Result<Report, Error> {
        options.run(None, |settings| Report::new(self, settings))?
    }
}

impl Report {
    pub(crate) fn new(gadget: &Gadget, settings: &Settings) -> Result<Self> {
        let mut report = match &gadget.rules {
            Rules::Moves(game) => Self::of_moves(gadget, &**game, settings),
            Rules::ConstraintPuzzle(game) => Self::of_puzzle(gadget, &**game, settings),
            Rules::Motion(game) => Self::of_motion(gadget, game, settings),
            Rules::TwoPlayer(game) => Self::of_two_players(gadget, &**game, settings),
        }?;
        if settings.certify {
            report.certify(gadget, settings);
        }
        Ok(report)
    }

    fn of_two_players(
        gadget: &Gadget,
        game: &dyn TwoPlayerGame,
        settings: &Settings,
    ) -> Result<Self> {
        settings.refuse_start()?;
        let read = |claim| claims::outcomes::Claim::read(claim, &gadget.rules, game.interface());
        let mut claims = gadget.claims.iter().map(read).collect::<Result<Vec<_>>>()?;
        claims.retain(|_| !settings.count);
        let mut solver = OutcomeSolver::new(game, &settings.budget);
        Ok(Self {
            header: gadget.header.clone(),
            strict: settings.strict,
            certificates: Default::default(),
            behaviour: Behaviour::Outcomes(Box::new(solver.outcomes(settings.count))),
            claims: claims.iter().map(|claim| claim.judge(&mut solver)).collect(),
            engines: Vec::new(),
        })
    }

    fn of_puzzle(
        gadget: &Gadget,
        game: &dyn ConstraintPuzzle,
        settings: &Settings,
    ) -> Result<Self> {
        if settings.start.is_some() {
            return Err(Error::new(format!(
                "`{}` is filled in, so it has no starts",
                gadget.name()
            )));
        }
        let read = |claim| claims::tables::Claim::read(claim, game);
        let mut claims = gadget.claims.iter().map(read).collect::<Result<Vec<_>>>()?;
        claims.retain(|_| !settings.count);
        let budget = &settings.budget;
        let engine = count::PuzzleSolver::new(game, game.ports(), budget, settings.proves_rows);
        let table = Profiles::of(game, &engine, settings.proves_rows);
        Ok(Self {
            header: gadget.header.clone(),
            strict: settings.strict,
            certificates: Default::default(),
            claims: claims.iter().map(|claim| claim.judge(game, &engine, &table, budget)).collect(),
            behaviour: Behaviour::Profiles(table),
            engines: Vec::new(),
        })
    }

    /// A claim that covers the chosen start is judged on all of its starts, so that a verdict means
    /// the same whatever the options.
    fn of_moves(gadget: &Gadget, game: &dyn MoveGame, settings: &Settings) -> Result<Self> {
        let read = |claim| claims::moves::Claim::read(claim, game);
        let mut claims = gadget.claims.iter().map(read).collect::<Result<Vec<_>>>()?;
        let starts = settings.starts(game)?;
        claims.retain(|claim| !settings.count && claim.starts.iter().any(|s| starts.contains(s)));
        let external = settings.external.as_deref();
        let mut explorer =
            Explorer::new(game, settings.engine, &settings.budget).with_external(external);
        let diagrams = Diagrams::explore(game, &mut explorer, &starts, settings.count);
        external.map_or(Ok(()), |external| external.failure())?;
        Ok(Self {
            header: gadget.header.clone(),
            strict: settings.strict,
            certificates: Default::default(),
            behaviour: Behaviour::Moves(diagrams),
            claims: claims.iter().map(|claim| claim.judge(game, &mut explorer)).collect(),
            engines: if explorer.has_choice() { explorer.used } else { Vec::new() },
        })
    }

    /// Why searches stopped short, if any did.
    pub(crate) fn stops(&self) -> impl Iterator<Item = &Stop> {
        let of_claims = self.claims.iter().filter_map(|claim| claim.stop.as_ref());
        let of_certificates =
            self.claims.iter().filter_map(|claim| claim.certified.as_ref()?.as_ref().err());
        let of_certificates = of_certificates.filter(|stop| !matches!(stop, Stop::Capacity(_)));
        self.behaviour.limit().into_iter().chain(of_claims).chain(of_certificates)
    }

    /// Whether there is more than one start, so that evidence has to name the one it is about.
    pub(crate) fn has_several_starts(&self) -> bool {
        matches!(self.behaviour, Behaviour::Outcomes(_))
            || matches!(&self.behaviour, Behaviour::Motion(found) if found.several)
            || self.behaviour.diagrams().is_some_and(|diagrams| diagrams.several)
    }

    /// What each claim says, and its verdict, in the order of the file.
    pub fn verdicts(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.claims.iter().map(|claim| (claim.heading.says.as_str(), claim.verdict))
    }

    /// What each claim with a vacuous verdict says, and why that verdict rests on nothing.
    pub fn vacuous_claims(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.claims.iter())
            .filter_map(|claim| Some((&*claim.heading.says, claim.evidence.vacuous.as_deref()?)))
    }

    /// Whether `claim` makes a check fail.
    pub(crate) fn rejects(&self, claim: &Judgement) -> bool {
        claim.is_surprise() || (self.strict && claim.is_vacuous())
    }

    /// Whether no limit was reached, and no verdict is unknown.
    pub fn is_complete(&self) -> bool {
        self.stops().next().is_none()
            && self.verdicts().all(|(_, verdict)| verdict != Verdict::Unknown)
    }

    /// Whether no limit was reached, and every claim has the verdict that its file expects.
    /// With [`Options::strict`], no verdict may be vacuous either.
    pub fn is_as_expected(&self) -> bool {
        self.is_complete() && !self.claims.iter().any(|claim| self.rejects(claim))
    }
}

/// Tells bad input, which is an error, from the other stops, which belong in the result.
fn stop_or_error(searched: Limited<()>) -> Result<Option<Stop>> {
    match searched {
        Err(Stop::Error(error)) => Err(*error),
        searched => Ok(searched.err()),
    }
}
