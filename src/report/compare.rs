//! Compares two gadgets of any kinds of game, exactly as a `behaves_as` claim does.

use std::sync::Arc;

use serde::Serialize;

use super::results::Board;
use crate::behaviour::compare::diagrams::DiagramComparison;
use crate::behaviour::compare::outcomes::OutcomePairing;
use crate::behaviour::compare::profiles::{ProfileComparison, check_comparable};
use crate::behaviour::compare::{PortMap, Relation, port_names};
use crate::behaviour::motion::MotionSolvers;
use crate::behaviour::outcomes::OutcomeSolver;
use crate::behaviour::starts::BehaviourClasses;
use crate::claims::motion::{Inclusion, MotionComparison};
use crate::claims::outcomes::OutcomeComparison;
use crate::claims::{self, Evidence, Finding, Verdict};
use crate::engines::motion::Acceptance;
use crate::engines::options::{Options, Settings};
use crate::engines::{Explorer, count};
use crate::format::{Error, FORMAT, Result};
use crate::games::{Gadget, Rules};
use crate::model::constraint_puzzle::ConstraintPuzzle;
use crate::model::limits::{Limited, Stop};
use crate::model::motion::MotionGadget;
use crate::model::moves::MoveGame;

const RELATION: Relation = Relation::BehavesAs;

/// Whether two gadgets behave alike. [`Gadget::compare`] returns it.
///
/// It displays as `explore compare` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    format: u32,
    /// The names of the two gadgets, or their paths if the names are equal.
    pub gadgets: [String; 2],
    /// It holds if the gadgets behave alike in every case, and fails if they differ in any.
    pub verdict: Verdict,
    /// Whether the verdict of some case rests on nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub vacuous: bool,
    /// One case for each start of the first gadget, or a single case if tables are compared.
    pub cases: Vec<ComparisonCase>,
    /// The rules that were not checked in full and the assumptions, each after its gadget's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) stops: Vec<Stop>,
}

/// The comparison of two paired starts, or of two tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ComparisonCase {
    /// The start of the first gadget, in a game of one player. In a game of two players, it is the
    /// start of the witness.
    pub start: Option<String>,
    /// The start of the second gadget that is paired with it.
    pub paired_start: Option<String>,
    /// Whether the two behave alike.
    pub verdict: Verdict,
    /// How they differ, or why that is unknown.
    pub reason: Option<String>,
    /// Why the verdict is vacuous, if it is.
    pub warning: Option<String>,
    /// The state in which the witness begins.
    pub initial: Option<String>,
    /// Moves that lead to the difference. They are made in the first gadget, unless only the
    /// second is of two players.
    pub witness: Option<Vec<String>>,
    /// Solutions that show the difference, in a game that is filled in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<Board>,
    /// The size of the behaviour that the two share, if they behave alike.
    pub size: Option<BehaviourSize>,
}

/// The size of a gadget's behaviour, by its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum BehaviourSize {
    /// A port diagram.
    Diagram {
        /// The number of its nodes.
        nodes: usize,
        /// The number of its arcs.
        arcs: usize,
    },
    /// A profile table.
    Profiles {
        /// The number of its rows that have a solution.
        solvable_rows: usize,
    },
    /// An outcome table.
    Outcomes {
        /// The number of its rows.
        rows: usize,
    },
}

impl Gadget {
    /// Decides whether this gadget behaves as `other`, and finds a difference if it does not.
    ///
    /// `ports` pairs ports of this gadget with ports of the other; the rest are paired by name. A
    /// limit is no error: it leaves the verdict [`Verdict::Unknown`].
    ///
    /// ```
    /// use gadget_explorer::{Gadget, Options, Verdict};
    ///
    /// let (and, or) = (Gadget::open("ncl/and")?, Gadget::open("ncl/or")?);
    /// assert_eq!(and.compare(&or, &[], &Options::default())?.verdict, Verdict::Fails);
    /// # Ok::<(), gadget_explorer::Error>(())
    /// ```
    pub fn compare(
        &self,
        other: &Self,
        ports: &[(&str, &str)],
        options: &Options,
    ) -> Result<Comparison, Error> {
        options.run(None, |settings| Comparison::new([self, other], ports, settings))?
    }
}

/// What has been found of one case.
struct Compared {
    starts: Option<[String; 2]>,
    found: Limited<((bool, Evidence), BehaviourSize)>,
}

impl Comparison {
    pub(crate) fn new(
        gadgets: [&Gadget; 2],
        ports: &[(&str, &str)],
        settings: &Settings,
    ) -> Result<Self> {
        let names = gadgets.map(|gadget| match &gadget.source {
            Some(source) if gadgets[0].name() == gadgets[1].name() => {
                source.path().display().to_string()
            }
            _ => gadget.name().to_owned(),
        });
        let rules = gadgets.map(|gadget| &gadget.rules);
        let pair = Pair::new(rules, names.each_ref().map(String::as_str), ports)?;
        let directed = pair.directed();
        let rules = [0, 1].map(|side| directed[side].as_ref().unwrap_or(rules[side]));
        let pair = Pair { rules, ..pair };
        let compared = match rules {
            [Rules::Moves(ours), Rules::Moves(theirs)] => {
                pair.diagrams([&**ours, &**theirs], settings)?
            }
            [Rules::Motion(ours), Rules::Motion(theirs)] => {
                pair.languages([ours, theirs], settings)?
            }
            [Rules::Motion(_), _] | [_, Rules::Motion(_)] => {
                return Err(Error::new(
                    "a motion-planning gadget can be compared only with another",
                ));
            }
            [Rules::TwoPlayer(_), _] | [_, Rules::TwoPlayer(_)] => vec![pair.outcomes(settings)?],
            [Rules::ConstraintPuzzle(game), _] => vec![pair.profiles(&**game, settings)?],
            [_, Rules::ConstraintPuzzle(game)] => {
                // This is checked before the swap, so that an error has the gadgets in their order.
                pair.port_map()?;
                vec![pair.swapped().profiles(&**game, settings)?]
            }
        };
        let stops = compared.iter().filter_map(|case| case.found.as_ref().err().cloned()).collect();
        let cases: Vec<_> = compared.into_iter().map(ComparisonCase::new).collect();
        let occurs = |verdict: &Verdict| cases.iter().any(|case| case.verdict == *verdict);
        let verdict = [Verdict::Fails, Verdict::Unknown].into_iter().find(occurs);
        let notes = gadgets.iter().zip(&names).flat_map(|(gadget, name)| {
            gadget.notes().iter().map(move |note| format!("{name}: {note}"))
        });
        Ok(Self {
            format: FORMAT,
            notes: notes.collect(),
            gadgets: names,
            verdict: verdict.unwrap_or(Verdict::Holds),
            vacuous: cases.iter().any(|case| case.warning.is_some()),
            cases,
            stops,
        })
    }
}

impl ComparisonCase {
    fn new(Compared { starts, found }: Compared) -> Self {
        let size = found.as_ref().ok().map(|&(_, size)| size);
        let finding: Finding = found.map(|(finding, _)| finding);
        let (verdict, evidence) = (Verdict::of(&finding), Evidence::of(finding));
        let (start, paired_start) = starts.map(<(_, _)>::from).unzip();
        let boards = evidence.solutions.into_iter();
        Self {
            start: start.or(evidence.start),
            paired_start,
            verdict,
            reason: Some(evidence.reason).filter(|reason| !reason.is_empty()),
            warning: evidence.vacuous,
            initial: evidence.initial,
            witness: evidence.witness,
            solutions: boards
                .map(|shown| Board { text: shown.text, record: shown.record })
                .collect(),
            size: size.filter(|_| verdict == Verdict::Holds),
        }
    }
}

/// Two gadgets, and the ports that the caller has paired.
struct Pair<'a> {
    rules: [&'a Rules; 2],
    names: [&'a str; 2],
    mapped: Vec<(usize, usize)>,
}

impl<'a> Pair<'a> {
    fn new(rules: [&'a Rules; 2], names: [&'a str; 2], ports: &[(&str, &str)]) -> Result<Self> {
        let [ours, theirs] = rules.map(port_names);
        let find = |name: &str, ports: &[String]| {
            let unknown = || Error::unknown("port", name, ports.iter().map(String::as_str));
            ports.iter().position(|port| port == name).ok_or_else(unknown)
        };
        let mapped =
            ports.iter().map(|(own, other)| Ok((find(own, &ours)?, find(other, &theirs)?)));
        Ok(Self { rules, names, mapped: mapped.collect::<Result<_>>()? })
    }

    /// Two kinds of game are compared from the side of the one that has a table.
    fn swapped(&self) -> Self {
        Self {
            rules: [self.rules[1], self.rules[0]],
            names: [self.names[1], self.names[0]],
            mapped: self.mapped.iter().map(|&(ours, theirs)| (theirs, ours)).collect(),
        }
    }

    /// A gadget that does not say how its ports point takes that from the other.
    fn directed(&self) -> [Option<Rules>; 2] {
        let [Some(first), Some(second)] = self.rules.map(Rules::moves) else { return [None, None] };
        match second.directed_as(first, &self.mapped) {
            Some(second) => [None, Some(Rules::Moves(second))],
            None => [first.directed_as(second, &self.swapped().mapped).map(Rules::Moves), None],
        }
    }

    fn port_map(&self) -> Result<PortMap> {
        let [ours, theirs] = self.rules.map(port_names);
        PortMap::new(&ours, &theirs, &self.mapped)
            .map_err(|error| error.help("pair them with --ports a=A,b=B"))
    }

    fn diagrams(&self, games: [&dyn MoveGame; 2], settings: &Settings) -> Result<Vec<Compared>> {
        let ([ours, theirs], ports) = (games, &self.port_map()?);
        let pair = |start| match ports.paired_start(ours, start, theirs) {
            Ok(paired) => Ok((start, paired)),
            Err(error) => Err(error.help("choose a start with --start")),
        };
        let pairs = settings.starts(ours)?.into_iter().map(pair).collect::<Result<Vec<_>>>()?;
        let comparison = DiagramComparison { relation: RELATION, games, names: self.names, ports };
        let mut explorer = Explorer::new(ours, settings.engine, &settings.budget);
        let mut compare = |start| {
            let finding = claims::moves::compare(&comparison, &mut explorer, start)?;
            if ours.ports().is_empty() {
                return Ok((finding, BehaviourSize::Diagram { nodes: 1, arcs: 0 }));
            }
            let diagram = BehaviourClasses::of(ours, &mut explorer, start)?.diagram;
            let (nodes, arcs) = (diagram.nodes.len(), diagram.arc_count());
            Ok((finding, BehaviourSize::Diagram { nodes, arcs }))
        };
        let compared = |(start, paired): (usize, usize)| Compared {
            starts: Some([&ours.starts()[start], &theirs.starts()[paired]].map(|s| s.name.clone())),
            found: compare(start),
        };
        Ok(pairs.into_iter().map(compared).collect())
    }

    /// If only the second gadget has a choice of starts, the chosen start is one of its own.
    fn languages(
        &self,
        [ours, theirs]: [&Arc<MotionGadget>; 2],
        settings: &Settings,
    ) -> Result<Vec<Compared>> {
        let is_theirs = ours.starts.len() == 1 && theirs.starts.len() > 1;
        let chosen = settings.start.as_ref().filter(|_| is_theirs);
        let comparison = MotionComparison {
            inclusion: Inclusion::Equal,
            theirs: theirs.clone(),
            names: self.names.map(str::to_owned),
            ports: self.port_map()?,
            partner_start: chosen.map(|name| theirs.start_named(name)).transpose()?,
        };
        let starts =
            if is_theirs { ours.starts.clone() } else { super::motion::starts(ours, settings)? };
        let mut solvers = MotionSolvers::new(ours, settings);
        let compared = |start| {
            let paired = comparison.paired_start(ours, start);
            let paired = paired.map_err(|error| error.help("choose a start with --start"))?;
            let found = comparison.judge(&mut solvers, start).and_then(|(holds, evidence)| {
                let table = solvers.at(start)?.language(Acceptance::Required)?.table(&ours.ports);
                let size = BehaviourSize::Diagram {
                    nodes: table.states.len(),
                    arcs: table.transitions.len(),
                };
                Ok(((holds, evidence), size))
            });
            let names = [ours.start_name(start), theirs.start_name(paired)];
            Ok(Compared { starts: Some(names.map(str::to_owned)), found })
        };
        starts.into_iter().map(compared).collect()
    }

    fn profiles(&self, game: &dyn ConstraintPuzzle, settings: &Settings) -> Result<Compared> {
        if settings.start.is_some() {
            return Err(Error::new("a profile table has no starts"));
        }
        let (ours, theirs, name) = (game.ports(), self.rules[1], self.names[1]);
        check_comparable(ours, theirs, name)?;
        let (map, budget) = (&self.port_map()?, &settings.budget);
        let comparison = ProfileComparison { relation: RELATION, ours, theirs, name, map };
        let compare = || {
            let table = count::PuzzleSolver::new(game, ours, budget, false)?.profiles()?;
            let rows: Vec<_> = (0..table.len()).collect();
            let (holds, mut evidence) =
                claims::tables::compare(&comparison, game, &table, &rows, None, budget)?;
            if !holds {
                evidence.reason = format!("in {}, {}", self.names[0], evidence.reason);
            }
            let solvable_rows = table.iter().filter(|row| row.is_solvable()).count();
            Ok(((holds, evidence), BehaviourSize::Profiles { solvable_rows }))
        };
        Ok(Compared { starts: None, found: compare() })
    }

    /// Each gadget is played under its own assumptions.
    fn outcomes(&self, settings: &Settings) -> Result<Compared> {
        settings.refuse_start()?;
        let [ours, theirs] = self.rules;
        let pairing = &OutcomePairing::new(ours, None, theirs, &self.mapped)?;
        let Some(game) = ours.two_player() else { return self.swapped().outcomes(settings) };
        let (interface, names) = (game.interface(), self.names);
        let comparison = OutcomeComparison {
            relation: RELATION,
            theirs,
            names,
            pairing,
            shares_order_of_play: false,
        };
        let finding = comparison
            .judge(&mut OutcomeSolver::new(game, &settings.budget), &interface.assumptions);
        let rows = interface.entrances.iter().map(|(_, most)| most + 1).product();
        let found = finding.map(|finding| (finding, BehaviourSize::Outcomes { rows }));
        Ok(Compared { starts: None, found })
    }
}
