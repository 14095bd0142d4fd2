//! Decides a claim about a game of moves from checked certificates.

use std::collections::BTreeSet;
use std::rc::Rc;

use num_bigint::BigUint;

use super::{AboutRuns, Claim, Count, Kind};
use crate::behaviour::compare::diagrams::{DiagramComparison, Match};
use crate::behaviour::diagram::PortDiagram;
use crate::behaviour::starts::BehaviourClasses;
use crate::check::automaton::Traces;
use crate::check::graph::Graph;
use crate::check::require;
use crate::check::runs::{self, meets};
use crate::claims::certifier::{Certifier, all, or_else};
use crate::engines::automaton::Automaton;
use crate::engines::question::Variant;
use crate::engines::solve::{self, Aim};
use crate::engines::{Engine, certificate};
use crate::model::condition::Condition;
use crate::model::guarded::{Action, GuardedSystem};
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, MoveGame, State};
use crate::model::restriction::{RestrictedSystem, Restriction};
use crate::model::structure::Property;

const NO_MERGES: Stop = Stop::Capacity("so many states");

/// The runs from one start that a claim's keys leave.
pub(in crate::claims) struct Runs<'a> {
    pub game: &'a dyn MoveGame,
    pub start: usize,
    pub keys: &'a Restriction,
    /// No other runs have certificates of this name.
    pub name: String,
}

impl Claim {
    /// Whether the claim holds.
    pub fn certify(&self, game: &dyn MoveGame, certifier: &mut Certifier<'_>) -> Limited<bool> {
        all(self.starts.iter().map(|&start| {
            let name = match self.restriction.is_empty() {
                true => format!("start {start}"),
                false => format!("{}, start {start}", certifier.claim),
            };
            self.certify_start(&Runs { game, start, keys: &self.restriction, name }, certifier)
        }))
    }

    fn certify_start(&self, runs: &Runs<'_>, certifier: &mut Certifier<'_>) -> Limited<bool> {
        let (game, some, everywhere) = (runs.game, self.some, Condition::truth(true));
        let mut about =
            |claim: AboutRuns, order| runs.decide(&claim, order, &everywhere, some, certifier);
        match &self.kind {
            Kind::Always(it) => about(AboutRuns::Always(it.clone()), None),
            Kind::Unreachable(it) => about(AboutRuns::Unreachable(it.clone()), None),
            Kind::StaysReachable(it) => about(AboutRuns::StaysReachable(it.clone()), None),
            Kind::Reachable(it, order) => about(AboutRuns::Reachable(it.clone()), order.as_deref()),
            Kind::Diagram(claim) => {
                let variants = runs.classes(certifier)?.variants.into_iter();
                Ok(quantified(
                    some,
                    variants.map(|(_, it)| claim.violation(&it, game.ports()).is_none()),
                ))
            }
            Kind::Compared(partner, ports, keys) => {
                let ours = runs.classes(certifier)?;
                if ours.variants.is_empty() {
                    return Ok(!some);
                }
                let other = partner.gadget.rules.moves().expect("checked when read");
                let start = ports.paired_start(game, runs.start, other)?;
                let name = format!("{}, partner, start {start}", certifier.claim);
                let theirs = Runs { game: other, start, keys, name }.classes(certifier)?;
                let (relation, names) = (partner.relation, partner.names());
                let comparison = DiagramComparison { relation, games: [game, other], names, ports };
                let found = comparison.compare([&ours, &theirs], some, certifier.budget)?;
                Ok(matches!(found, Match::Alike { .. }))
            }
            Kind::Legal { given, sequences, then } => {
                runs.legal(given, sequences, then, some, certifier)
            }
            Kind::Counts(counts) => all(counts
                .iter()
                .map(|(count, claimed)| Ok(runs.count(*count, certifier)? == *claimed))),
            Kind::Structure(Property::Planar) => Err(Stop::Capacity("planarity")),
            Kind::Structure(property) => {
                Ok(game.structure().expect("checked when read").violation(property).is_none())
            }
            Kind::Acyclic => {
                let (structure, initial) =
                    (game.structure().expect("checked when read"), runs.initial(certifier)?);
                Ok(quantified(some, initial.iter().map(|state| structure.cycle(state).is_none())))
            }
            Kind::Solvable => runs.solvable(certifier),
        }
    }
}

/// Whether some of the initial states bear a claim out, or else whether all do.
fn quantified(some: bool, mut each: impl Iterator<Item = bool>) -> bool {
    if some { each.any(|holds| holds) } else { each.all(|holds| holds) }
}

fn both(one: &[bool], other: &[bool], wanted: bool) -> Vec<bool> {
    one.iter().zip(other).map(|(&one, &other)| one && other == wanted).collect()
}

impl Runs<'_> {
    fn initial(&self, certifier: &Certifier<'_>) -> Limited<Vec<State>> {
        let states = runs::initial_states(self.game, self.start, &certifier.trial());
        or_else(states, || Err(Stop::Capacity("so many initial states")))
    }

    pub fn graph(&self, certifier: &mut Certifier<'_>) -> Limited<Rc<Graph>> {
        self.graph_from(
            &self.name,
            |trial| runs::initial_states(self.game, self.start, trial),
            certifier,
        )
    }

    fn graph_from(
        &self,
        name: &str,
        initial: impl FnOnce(&Budget) -> Limited<Vec<State>>,
        certifier: &mut Certifier<'_>,
    ) -> Limited<Rc<Graph>> {
        let Self { game, keys, .. } = *self;
        certifier.graph(
            name,
            |trial| Ok(runs::system(game, initial(trial)?, keys)),
            |plain, trial| match keys.is_empty() {
                true => certificate::states(game, &plain.initial, trial),
                false => {
                    certificate::states(&RestrictedSystem::new(game, keys), &plain.initial, trial)
                }
            },
        )
    }

    /// The guarded system of these runs, and the condition that a state is marked.
    fn guarded(&self) -> Limited<(GuardedSystem, Condition)> {
        Ok(runs::restricted(self.game.guarded_system().ok_or(NO_MERGES)?, self.keys))
    }

    /// The name of a certificate about these runs that only the claim at hand needs.
    fn own_name(&self, what: &str, certifier: &Certifier<'_>) -> String {
        format!(
            "{}, {what} at {}",
            certifier.claim,
            self.name.trim_start_matches(&format!("{}, ", certifier.claim))
        )
    }

    pub fn classes(&self, certifier: &mut Certifier<'_>) -> Limited<BehaviourClasses> {
        let budget = certifier.budget;
        let classes = |Traces { dfa, roots }: &Traces| {
            let diagram = |roots: &[u32]| {
                let orders = Automaton(
                    dfa.union(roots, budget)?.0.into_iter().map(Vec::from_iter).collect(),
                );
                let diagram = PortDiagram::new(self.game, self.start, &orders, budget)?;
                Limited::Ok((Variant { orders, example: State::new() }, diagram))
            };
            let roots = Vec::from_iter(BTreeSet::from_iter(roots.iter().copied()));
            let variants = roots.iter().map(|&root| diagram(&[root])).collect::<Limited<_>>()?;
            Ok(BehaviourClasses { diagram: diagram(&roots)?.1, variants })
        };
        certifier.listed_or_merged(
            self.game,
            |certifier| {
                let graph = self.graph(certifier)?;
                classes(&*certifier.traces(&self.name, &graph)?)
            },
            |certifier| classes(&certifier.merged(&self.name, &self.guarded()?.0, self.start)?.0),
        )
    }

    /// A claim about the states that meet `observed`. `order` is the `after` of `reachable`.
    pub fn decide(
        &self,
        claim: &AboutRuns,
        order: Option<&[u32]>,
        observed: &Condition,
        some: bool,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        certifier.listed_or_merged(
            self.game,
            |certifier| self.decide_listed(claim, order, observed, some, certifier),
            |certifier| self.decide_merged(claim, order, observed, some, certifier),
        )
    }

    fn decide_listed(
        &self,
        claim: &AboutRuns,
        order: Option<&[u32]>,
        observed: &Condition,
        some: bool,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let (game, graph, name) =
            (self.game, self.graph(certifier)?, self.own_name("distances", certifier));
        let meeting =
            |it: &Condition| Vec::from_iter(graph.states().map(|state| meets(game, state, it)));
        let marked = Vec::from_iter(graph.states().map(|state| runs::is_marked(game, state)));
        let (seen, mut asked) = (both(&marked, &meeting(observed), true), 0);
        let mut reaching = |target: &[bool], only_hidden| {
            asked += 1;
            certifier.reaching(&format!("{name}, {asked}"), &graph, target, only_hidden)
        };
        let initial = || graph.initial.iter().map(|&rank| rank as usize);
        let bad = match claim {
            AboutRuns::Always(it) => both(&seen, &meeting(it), false),
            AboutRuns::Unreachable(it) => both(&seen, &meeting(it), true),
            AboutRuns::StaysReachable(it) => {
                both(&seen, &reaching(&both(&seen, &meeting(it), true), false)?, false)
            }
            AboutRuns::Reachable(it) => {
                let mut can = reaching(&both(&seen, &meeting(it), true), order.is_some())?;
                for &port in order.unwrap_or_default().iter().rev() {
                    let leads_on =
                        |&(label, to): &(_, u32)| label == Some(port) && can[to as usize];
                    can = reaching(
                        &Vec::from_iter(graph.arcs.iter().map(|it| it.iter().any(leads_on))),
                        true,
                    )?;
                }
                let Some(from) = &self.keys.from else {
                    return Ok(quantified(some, initial().map(|rank| can[rank])));
                };
                both(&both(&marked, &meeting(from), true), &can, false)
            }
        };
        if !some {
            return Ok(!bad.contains(&true));
        }
        let bears_out = both(&reaching(&marked, false)?, &reaching(&bad, false)?, false);
        Ok(initial().any(|rank| bears_out[rank]))
    }

    /// Further actions, which change nothing, show where a goal is met and where a state is marked.
    /// Without an `order` the ports are hidden, so such an action can come first if it ever can.
    fn decide_merged(
        &self,
        claim: &AboutRuns,
        order: Option<&[u32]>,
        observed: &Condition,
        some: bool,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let (goals, is_wanted) = match claim {
            AboutRuns::Always(it) => {
                (it.conjuncts().into_iter().map(|it| it.clone().negated()).collect(), false)
            }
            AboutRuns::Unreachable(it) => (vec![it.clone()], false),
            AboutRuns::Reachable(it) if self.keys.from.is_none() => (vec![it.clone()], true),
            _ => return Err(NO_MERGES),
        };
        let ((mut system, marked), goal) = (self.guarded()?, self.game.ports().len() as u32);
        system
            .actions
            .iter_mut()
            .filter(|_| order.is_none())
            .for_each(|action| action.label = None);
        let sign = |guard, label| Action { guard, assignments: Vec::new(), label: Some(label) };
        let at_goal = |it| sign(Condition::all(vec![marked.clone(), observed.clone(), it]), goal);
        system
            .actions
            .extend(goals.into_iter().map(at_goal).chain([sign(marked.clone(), goal + 1)]));
        let merged = certifier.merged(&self.own_name("goal", certifier), &system, self.start)?;
        let (Traces { dfa, roots }, to_goal) =
            (&merged.0, [order.unwrap_or_default(), &[goal]].concat());
        let bears_out = |&root: &u32| {
            dfa.after(root, &to_goal).is_some() == is_wanted
                && (!some || dfa.after(root, &[goal + 1]).is_some())
        };
        Ok(quantified(some, roots.iter().map(bears_out)))
    }

    /// The number of initial states that meet `conditions`, without a list of them.
    fn count_meeting(
        &self,
        what: &str,
        conditions: &[&Condition],
        certifier: &mut Certifier<'_>,
    ) -> Limited<BigUint> {
        let (mut system, _) = self.guarded()?;
        system.invariants.extend(conditions.iter().flat_map(|it| it.conjuncts()).cloned());
        certifier.count_initial(&self.own_name(what, certifier), system, self.start)
    }

    fn legal(
        &self,
        given: &Condition,
        sequences: &[Vec<Move>],
        then: &Condition,
        some: bool,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let game = self.game;
        let succeeds = |state: &State, moves: &[Move]| {
            let end =
                moves.iter().try_fold(state.clone(), |state, &action| game.play(&state, action));
            end.is_ok_and(|end| meets(game, &end, then))
        };
        let counts = certifier.listed_or_merged(
            self.game,
            |certifier| {
                let mut counts = [0_u64; 2];
                for state in
                    self.initial(certifier)?.iter().filter(|state| meets(game, state, given))
                {
                    certifier.budget.tick(counts[0] as usize)?;
                    counts = [
                        counts[0] + 1,
                        counts[1] + u64::from(sequences.iter().any(|it| succeeds(state, it))),
                    ];
                }
                Ok(counts.map(BigUint::from))
            },
            |certifier| match sequences {
                [moves] if moves.is_empty() => Ok([
                    self.count_meeting("given", &[given], certifier)?,
                    self.count_meeting("then", &[given, then], certifier)?,
                ]),
                _ => Err(NO_MERGES),
            },
        );
        counts.map(|[all, succeeding]| succeeding > BigUint::ZERO && (some || succeeding == all))
    }

    fn count(&self, count: Count, certifier: &mut Certifier<'_>) -> Limited<BigUint> {
        Ok(match count {
            Count::Starts => self.game.starts().len().into(),
            Count::Variants => self.classes(certifier)?.variants.len().into(),
            Count::Nodes => self.classes(certifier)?.diagram.nodes.len().into(),
            Count::Arcs => self.classes(certifier)?.diagram.arc_count().into(),
            Count::States => self.graph(certifier)?.arcs.len().into(),
            Count::Transitions => {
                self.graph(certifier)?.arcs.iter().map(Vec::len).sum::<usize>().into()
            }
            Count::InitialStates => certifier.listed_or_merged(
                self.game,
                |certifier| Ok(self.initial(certifier)?.len().into()),
                |certifier| self.count_meeting("initial states", &[], certifier),
            )?,
            Count::LegalStates => {
                let system = GuardedSystem { starts: vec![Vec::new()], ..self.guarded()?.0 };
                certifier.count_initial("legal states", system, 0)?
            }
        })
    }

    /// Whether each initial state can be won.
    fn solvable(&self, certifier: &mut Certifier<'_>) -> Limited<bool> {
        let goal = match Aim::of(self.game)? {
            Aim::Meet(_, goal) => Some(goal.clone()),
            Aim::Reverse(graph, edge) => graph.starts[self.start][edge]
                .map(|side| graph.side_variable(edge).is((!side).into())),
            Aim::Win(_) => None,
        };
        certifier.listed_or_merged(
            self.game,
            |certifier| {
                let initial = self.initial(certifier)?.into_iter().enumerate();
                all(initial.map(|(number, state)| self.can_win(number, &state, certifier)))
            },
            |certifier| {
                let claim = AboutRuns::Reachable(goal.ok_or(NO_MERGES)?);
                self.decide_merged(&claim, None, &Condition::truth(true), false, certifier)
            },
        )
    }

    /// A line shows that the puzzle can be won from `initial`, and its states show that it cannot.
    fn can_win(
        &self,
        number: usize,
        initial: &State,
        certifier: &mut Certifier<'_>,
    ) -> Limited<bool> {
        let (game, budget, aim) = (self.game, certifier.budget, Aim::of(self.game)?);
        let name = format!("{}, initial state {number}", self.name);
        let line = certifier.obtain(
            |it| &mut it.lines,
            &name,
            |_| {
                let line = solve::winning_line(game, aim, initial, Engine::Auto, budget)?;
                Ok(line.map(|line| line.into_iter().map(|action| game.move_name(action)).collect()))
            },
        )?;
        let is_won = match line {
            Some(ref line) => {
                let play = |state: State, name: &String| {
                    budget.check(0)?;
                    let action =
                        game.read_move(name).map_err(|error| Stop::refused(error.message()))?;
                    game.play(&state, action).map_err(Stop::refused)
                };
                aim.is_met(initial, &line.iter().try_fold(initial.clone(), play)?)
            }
            None => {
                let graph = self.graph_from(&name, |_| Ok(vec![initial.clone()]), certifier)?;
                graph.states().any(|state| aim.is_met(initial, state))
            }
        };
        require(is_won == line.is_some(), "a line does not win, or a listed state does")
            .map(|()| is_won)
    }
}
