//! Decides whether one goal can be forced, and has the strategy that shows it checked.

use super::proof;
use crate::behaviour::outcomes::OutcomeSolver;
use crate::claims::{Evidence, Finding};
use crate::engines::retrograde::Strategy;
use crate::model::limits::Limited;
use crate::model::two_player::{Arrival, Assumptions, GameInstance, Goal, Interface, Setting};

/// One case of a claim: with these arrivals, the goal can be forced, or else it cannot.
pub(super) struct Case<'a> {
    pub assumptions: &'a Assumptions,
    pub can: bool,
    pub goal: &'a Goal,
    pub arrivals: &'a [(usize, usize)],
    pub opposed: &'a [Arrival],
}

/// Whether a case is as claimed, the evidence, and the number of positions in its strategies.
type Answer = Limited<(bool, Evidence, usize)>;

/// The finding of the first case that fails, or else of all of them together.
pub(super) fn all(solver: &mut OutcomeSolver<'_>, cases: &[Case<'_>]) -> Finding {
    let interface = solver.interface();
    let (mut first, mut positions) = (None, 0);
    for case in cases {
        let (holds, evidence, size) = case.answer(solver)?;
        if !holds {
            return Ok((false, Evidence { vacuous: case.vacuous(interface), ..evidence }));
        }
        first.get_or_insert(evidence);
        positions += size;
    }
    let evidence = match cases {
        [case] if case.can && case.assumptions.by_parts => {
            case.with_attack(solver, first.expect("the case has been answered"))?
        }
        [case] if case.can || case.assumptions.by_parts => {
            first.expect("the case has been answered")
        }
        [case, ..] if case.assumptions.by_parts => {
            Evidence::because(format!("{} cases, by decision diagrams", cases.len()))
        }
        [case] => {
            let defender = interface.title(case.goal.player.other());
            Evidence::because(format!(
                "{defender} prevents it by a strategy {}",
                of_size(positions)
            ))
        }
        _ => Evidence::because(format!(
            "{} cases, by strategies {}",
            cases.len(),
            of_size(positions)
        )),
    };
    Ok((
        true,
        Evidence { vacuous: cases.iter().find_map(|case| case.vacuous(interface)), ..evidence },
    ))
}

fn of_size(positions: usize) -> String {
    format!("for {positions} position{}", if positions == 1 { "" } else { "s" })
}

/// `evidence`, with the line of a strategy as its witness.
fn witnessed(
    evidence: Evidence,
    interface: &Interface,
    (setting, endgame): (&Setting, usize),
    instance: &dyn GameInstance,
    strategy: &Strategy,
) -> Limited<Evidence> {
    let (first, (witness, last)) = (&strategy.line.0, proof::line(instance, strategy)?);
    Ok(Evidence {
        start: Some(setting.name(interface, first)),
        initial: Some(instance.summary(first)),
        from: Some(first.clone()),
        instance: Some((setting.clone(), endgame)),
        witness: Some(witness),
        ending: Some(instance.scene(&last).drawing),
        ..evidence
    })
}

impl Case<'_> {
    /// Says so if the goal needs a piece that is neither in the gadget nor arrives.
    fn vacuous(&self, interface: &Interface) -> Option<String> {
        let Self { assumptions, goal, arrivals, .. } = *self;
        let is_empty =
            |&&(port, _): &&(usize, usize)| !assumptions.can_count(interface, arrivals, port);
        if let Some(&(port, _)) = goal.out.iter().find(is_empty) {
            let (arrivals, port) = (interface.spelled(arrivals), &interface.ports[port]);
            return Some(format!("with {arrivals} arriving, no piece would count at {port}"));
        }
        let has_no_piece = !interface.ports.is_empty()
            && interface.resident_kinds[goal.player as usize] == 0
            && arrivals.iter().all(|&(_, count)| count == 0);
        has_no_piece.then(|| format!("{} has no piece", interface.title(goal.player)))
    }

    fn answer_by_diagrams(&self, solver: &mut OutcomeSolver<'_>, setting: &Setting) -> Answer {
        let (interface, goal) = (solver.interface(), self.goal);
        let decided = solver.symbolic.decide(setting, goal, self.can)?;
        let holds = decided.refutation.is_none();
        let (winner, verb) = match holds == self.can {
            true => (goal.player, "forces"),
            false => (goal.player.other(), "prevents"),
        };
        let (title, result) = (interface.title(winner), goal.describe(interface));
        let even = decided.restricted.map_or("", |_| ", even with his guards confined");
        let evidence = Evidence {
            start: decided.refutation.map(|flags| setting.name(interface, &flags)),
            ..Evidence::because(format!("by decision diagrams, {title} {verb} {result}{even}"))
        };
        let is_counterexample = !holds && !self.can;
        Ok((
            holds,
            if is_counterexample { self.with_attack(solver, evidence)? } else { evidence },
            0,
        ))
    }

    /// `evidence`, with a line by which the diagrams force the goal, if they give one.
    fn with_attack(&self, solver: &mut OutcomeSolver<'_>, evidence: Evidence) -> Limited<Evidence> {
        let (interface, goal) = (solver.interface(), self.goal);
        let setting = &self.setting(interface);
        let instance = &*solver.arenas.game.instance(setting, 0);
        match solver.symbolic.strategy((setting, instance), goal, goal.player, 0)? {
            Some(strategy) => witnessed(evidence, interface, (setting, 0), instance, &strategy),
            None => Ok(evidence),
        }
    }

    /// Where the assumptions leave a choice, the setting has the one that is worst for the case.
    pub fn setting(&self, interface: &Interface) -> Setting {
        let favoured = if self.can { self.goal.player.other() } else { self.goal.player };
        let arrivals = [&self.assumptions.arrivals(self.arrivals)[..], self.opposed].concat();
        self.assumptions.setting(interface, arrivals, &self.goal.out, favoured)
    }

    /// Solves the whole game.
    pub fn answer(&self, solver: &mut OutcomeSolver<'_>) -> Answer {
        let (interface, budget, goal) = (solver.interface(), solver.arenas.budget, self.goal);
        let setting = self.setting(interface);
        if self.assumptions.by_parts {
            return self.answer_by_diagrams(solver, &setting);
        }
        let (mut shown, mut positions) = (None, 0);
        for endgame in 0..interface.instance_count() {
            let arena = solver.arenas.get(&setting, endgame)?;
            let (instance, solution) = (&*arena.instance, arena.solve(goal, budget)?);
            let against = (0..arena.initial).filter(|&id| solution.wins(id) != self.can);
            let against = against.min_by_key(|&id| solution.turns(id).unwrap_or(u32::MAX));
            let initial = against.map_or_else(|| (0..arena.initial).collect(), |id| vec![id]);
            let strategy = solution.strategy(&initial, budget)?;
            proof::check(instance, goal, &strategy, budget)?;
            positions += strategy.moves.len();
            let Strategy { owner, moves, .. } = &strategy;
            let verb = if *owner == goal.player { "forces" } else { "prevents" };
            let size = of_size(if against.is_some() { moves.len() } else { positions });
            let openings = setting.turns.first.len() * setting.turns.late.len();
            let evidence = Evidence {
                initial_matters: arena.initial as usize > openings
                    || interface.instance_count() > 1,
                ..Evidence::because(format!(
                    "{} {verb} {} by a strategy {size}",
                    interface.title(*owner),
                    goal.describe(interface)
                ))
            };
            let evidence =
                witnessed(evidence, interface, (&setting, endgame), instance, &strategy)?;
            if against.is_some() {
                return Ok((false, evidence, positions));
            }
            shown = Some(evidence);
        }
        Ok((true, shown.expect("a game has an instance"), positions))
    }
}
