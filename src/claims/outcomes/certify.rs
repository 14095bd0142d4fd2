//! Decides a claim about a game of two players from checked strategies.

use std::collections::VecDeque;

use super::case::Case;
use super::{Claim, Kind};
use crate::behaviour::compare::outcomes::rows_of_one_player;
use crate::behaviour::outcomes::{Row, amounts, arrival_cases};
use crate::check::strategy;
use crate::claims::certifier::{Certifier, all};
use crate::claims::moves::Runs;
use crate::engines::retrograde::{Arenas, Forced, Score, covers, greatest};
use crate::engines::{certificate, initial};
use crate::model::limits::{Limited, Stop};
use crate::model::restriction::Restriction;
use crate::model::two_player::{Assumptions, Goal};

impl Claim {
    /// Whether the claim holds. Only an engine that is asked for a strategy builds an arena.
    pub fn certify(&self, arenas: &mut Arenas<'_>, certifier: &mut Certifier<'_>) -> Limited<bool> {
        let name = certifier.claim.clone();
        let Kind::Compared(compared) = &self.kind else {
            let goals = self.goals();
            let cases = self.cases(&goals).into_iter().enumerate();
            return all(cases.map(|(number, case)| {
                holds(&format!("{name}, case {number}"), &case, arenas, certifier)
            }));
        };
        let (partner, pairing) = &**compared;
        let (ours, name) =
            (table(&name, &self.assumptions, arenas, certifier)?, format!("{name}, partner"));
        let theirs = match (partner.gadget.rules.two_player(), partner.gadget.rules.moves()) {
            (Some(game), _) => {
                let own =
                    game.interface().assumptions.clone().with_order_of_play(&self.assumptions);
                table(&name, &own, &mut Arenas::new(game, certifier.budget), certifier)?
            }
            (_, game) => {
                let game = game.expect("checked when paired");
                let runs = Runs { game, start: 0, keys: &Restriction::default(), name };
                rows_of_one_player(game, &runs.classes(certifier)?)
            }
        };
        Ok(pairing.difference(partner.relation, &ours, &theirs).is_none())
    }
}

fn holds(
    name: &str,
    case: &Case<'_>,
    arenas: &mut Arenas<'_>,
    certifier: &mut Certifier<'_>,
) -> Limited<bool> {
    if case.assumptions.by_parts {
        return Err(Stop::Capacity("certificates, of which `by_parts` gives none"));
    }
    let (game, budget, &Case { goal, can, .. }) = (arenas.game, certifier.budget, case);
    let setting = case.setting(game.interface());
    all((0..game.interface().instance_count()).map(|endgame| {
        let name =
            if endgame == 0 { name.to_owned() } else { format!("{name}, endgame {endgame}") };
        let produce =
            |_: &_| certificate::strategy(&*arenas.get(&setting, endgame)?, goal, can, budget);
        let found = certifier.obtain(|it| &mut it.strategies, &name, produce)?;
        let instance = game.instance(&setting, endgame);
        let mut states = Vec::from_iter(
            initial::all(&*instance, 0, budget)?.chunks(instance.words()).map(<[u64]>::to_vec),
        );
        if let Some(number) = found.refutes_from {
            states = vec![
                states.get(number).ok_or(Stop::refused("there is no such initial state"))?.clone(),
            ];
        }
        let holds = found.refutes_from.is_none();
        let owner = if holds == can { goal.player } else { goal.player.other() };
        strategy::check(&*instance, goal, owner, states, &found.moves, budget).map(|()| holds)
    }))
}

/// The outcome table. Whoever forces a score forces all below it, so each row is found from zero up.
fn table(
    name: &str,
    assumptions: &Assumptions,
    arenas: &mut Arenas<'_>,
    certifier: &mut Certifier<'_>,
) -> Limited<Vec<Row>> {
    let (interface, mut rows) = (arenas.game.interface(), Vec::new());
    let (exits, mut caps): (Vec<_>, Score) = interface.exits.iter().copied().unzip();
    caps.resize(amounts(interface, assumptions).len(), 1);
    for arrivals in arrival_cases(&interface.entrances) {
        let mut greatest_forced = |at_best: bool| {
            let (mut forced, mut prevented) = (Vec::<Score>::new(), Vec::<Score>::new());
            let mut pending = VecDeque::from([vec![0; caps.len()]]);
            while let Some(score) = pending.pop_front() {
                if forced.contains(&score) || prevented.iter().any(|less| covers(&score, less)) {
                    continue;
                }
                let (out, win) = (
                    exits.iter().copied().zip(score.clone()).collect(),
                    score.get(exits.len()) == Some(&1),
                );
                let goal = &Goal {
                    player: assumptions.player,
                    counted: assumptions.counted,
                    out,
                    win,
                    losing: None,
                };
                let case =
                    Case { assumptions, can: !at_best, goal, arrivals: &arrivals, opposed: &[] };
                let name = format!(
                    "{name}, row {}, {score:?}{}",
                    rows.len(),
                    if at_best { " at best" } else { "" }
                );
                if !forced.is_empty() && holds(&name, &case, arenas, certifier)? == at_best {
                    prevented.push(score);
                    continue;
                }
                for amount in (0..caps.len()).filter(|&amount| score[amount] < caps[amount]) {
                    pending.push_back(Vec::from_iter(
                        (0..caps.len()).map(|it| score[it] + usize::from(it == amount)),
                    ));
                }
                forced.push(score);
            }
            Limited::Ok(greatest(forced))
        };
        let forced =
            Forced { from_all: greatest_forced(false)?, from_some: greatest_forced(true)? };
        rows.push(Row { arrivals, states: None, forced: Some(forced) });
    }
    Ok(rows)
}
