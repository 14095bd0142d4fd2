use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::check_table;
use super::proof;
use crate::behaviour::outcomes::OutcomeSolver;
use crate::engines::attractor;
use crate::engines::retrograde::{Arena, Score, greatest};
use crate::games::Gadget;
use crate::games::dou_shou_qi::tests::{gadget, game, initial_states, random, unlimited};
use crate::model::limits::Limited;
use crate::model::moves::State;
use crate::model::two_player::{
    Assumptions, Confinement, GameInstance, Goal, PASS, Player, Setting, Turns, is_waiting, to_move,
};

/// The states from which the goal can be forced, by the plain rules and the definition: the least
/// closed set of those in which all has arrived, and then the greatest of the waiting ones.
fn won(instance: &dyn GameInstance, goal: &Goal) -> FxHashSet<State> {
    let (mut next, mut pending) = (FxHashMap::default(), initial_states(instance));
    while let Some(state) = pending.pop() {
        next.entry(state).or_insert_with_key(|state| {
            let moves = instance.legal_moves(state).into_iter().map(|(_, next)| next);
            moves.inspect(|next| pending.push(next.clone())).collect::<Vec<_>>()
        });
    }
    let step = |won: &FxHashSet<State>, state: &State| {
        let mut each = next[state].iter().map(|next| won.contains(next));
        goal.is_met(instance, state, each.len() == 0)
            || match to_move(state) == goal.player {
                true => each.any(|won| won),
                false => each.len() > 0 && each.all(|won| won),
            }
    };
    let mut won: FxHashSet<_> = next.keys().filter(|state| is_waiting(state)).cloned().collect();
    for waiting in [false, true] {
        let is_wrong = |won: &FxHashSet<State>, state: &State| {
            is_waiting(state) == waiting && won.contains(state) != step(won, state)
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for state in next.keys() {
                if is_wrong(&won, state) {
                    changed = won.remove(state) || won.insert(state.clone());
                }
            }
        }
    }
    won
}

#[test]
fn retrograde_analysis_meets_the_definition_and_its_strategies_pass() {
    let (mut rng, budget, mut seen) = (Rng::with_seed(2), unlimited(), [[0; 2]; 2]);
    for _ in 0..400 {
        let (gadget, setting) = random(&mut rng, 3, &["WWCR", "hhpr"]);
        let (player, setting) = (setting.turns.claimant, Setting { watched: true, ..setting });
        let arena = Arena::new(game(&gadget).instance(&setting, 0), &budget).unwrap();
        let goal = match game(&gadget).interface().ports.len() {
            0 => Goal::win(player),
            _ => {
                let (out, losing) = (vec![(rng.usize(..2), 1)], rng.bool().then_some(0));
                Goal { player, counted: 1 << 4, out, win: false, losing }
            }
        };
        let (solution, won) = (arena.solve(&goal, &budget).unwrap(), won(&*arena.instance, &goal));
        for id in 0..arena.graph.len() as u32 {
            assert_eq!(solution.wins(id), won.contains(arena.graph.state(id)));
        }
        for id in 0..arena.initial {
            let strategy = solution.strategy(&[id], &budget).unwrap();
            proof::check(&*arena.instance, &goal, &strategy, &budget).unwrap();
            proof::line(&*arena.instance, &strategy).unwrap();
            seen[usize::from(is_waiting(arena.graph.state(id)))][usize::from(solution.wins(id))] +=
                1;
        }
    }
    assert!(seen.as_flattened().iter().all(|&cases| cases > 30), "{seen:?}");
}

#[test]
fn a_table_has_the_greatest_goals_that_can_be_forced() {
    let (mut rng, budget) = (Rng::with_seed(3), unlimited());
    for _ in 0..200 {
        let (gadget, setting) = random(&mut rng, 3, &["W", "wwhp"]);
        if game(&gadget).interface().ports.is_empty() {
            continue;
        }
        let (player, setting) = (setting.turns.claimant, Setting { watched: true, ..setting });
        let arena = Arena::new(game(&gadget).instance(&setting, 0), &budget).unwrap();
        let out =
            |state: &[u64], _| [0, 1].map(|p| arena.instance.out(state, player, 1 << 4, p)).into();
        let forced = arena.forced(player, out, &budget).unwrap();
        let won_from = |starts: u32| {
            greatest((0..16).map(|n| vec![n / 4, n % 4]).filter(|score| {
                let out = vec![(0, score[0]), (1, score[1])];
                let goal = Goal { player, counted: 1 << 4, out, win: false, losing: None };
                let solution = arena.solve(&goal, &budget).unwrap();
                (0..arena.initial).filter(|&id| solution.wins(id)).count() >= starts as usize
            }))
        };
        assert_eq!((forced.from_all, forced.from_some), (won_from(arena.initial), won_from(1)));
    }
}

#[test]
fn forged_strategies_are_refused() {
    let keys = "board = '''\n...\n.~.\nxhx\n~.~'''\nports = { a = 'b1', b = 'b4' }";
    let (gadget, budget) = (gadget(keys), unlimited());
    for (start, exit, owner) in
        [("red@a,late=red", 1, Player::First), ("red@b,late=red", 0, Player::Second)]
    {
        let setting = Setting::read(game(&gadget).interface(), Some(start)).unwrap();
        let arena = Arena::new(game(&gadget).instance(&setting, 0), &budget).unwrap();
        let out = vec![(exit, 1)];
        let goal = Goal { player: Player::First, counted: 1 << 4, out, win: false, losing: None };
        let solution = arena.solve(&goal, &budget).unwrap();
        let genuine = || solution.strategy(&[0], &budget).unwrap();
        let passes = |strategy| proof::check(&*arena.instance, &goal, &strategy, &budget).is_ok();
        assert!(genuine().owner == owner && passes(genuine()));
        for at in 0..genuine().moves.len() {
            let (mut short, mut illegal) = (genuine(), genuine());
            short.moves.remove(at);
            illegal.moves[at].1 = 9 << 16;
            assert!(!passes(short) && !passes(illegal));
        }
        // Whoever only passes never gets there, and never lets the pieces arrive.
        let (mut idle, mut usurped) = (genuine(), genuine());
        let all = (0..arena.graph.len() as u32).map(|id| (arena.graph.state(id).to_vec(), PASS));
        idle.moves = all.collect();
        usurped.owner = owner.other();
        assert!(!passes(idle) && !passes(usurped));
    }
}

#[test]
fn the_strategies_of_a_table_pass_and_a_forged_table_is_refused() {
    let (mut rng, budget, mut forged) = (Rng::with_seed(4), unlimited(), 0);
    for _ in 0..60 {
        let (gadget, _) = random(&mut rng, 3, &["W", "whhp"]);
        let mut solver = OutcomeSolver::new(game(&gadget), &budget);
        let assumptions = &solver.interface().assumptions;
        if solver.interface().ports.is_empty() {
            continue;
        }
        check_table_of(&mut solver, assumptions, |_| true).unwrap().unwrap();
        let raised = |scores: &mut Vec<Score>| {
            scores[0][0] += 1;
            true
        };
        let dropped = |scores: &mut Vec<Score>| {
            scores[0].iter_mut().find(|amount| **amount > 0).map(|amount| *amount -= 1).is_some()
        };
        assert!(check_table_of(&mut solver, assumptions, raised).unwrap().is_err());
        if let Some(checked) = check_table_of(&mut solver, assumptions, dropped) {
            assert!(checked.is_err());
            forged += 1;
        }
    }
    assert!(forged > 5, "{forged}");
}

/// Checks the table with the `at best` scores of its first row changed, unless `change` declines.
fn check_table_of(
    solver: &mut OutcomeSolver<'_>,
    assumptions: &Assumptions,
    change: impl Fn(&mut Vec<Score>) -> bool,
) -> Option<Limited<()>> {
    let mut rows = solver.rows(assumptions).unwrap();
    change(&mut rows[0].forced.as_mut().unwrap().from_some)
        .then(|| check_table(solver, assumptions, &rows))
}

/// Each restricted game must be a bound, and the unrestricted one exact, in every opening.
fn compare_with_diagrams(gadget: &Gadget, setting: &Setting, goal: &Goal, seen: &mut [usize; 4]) {
    let budget = unlimited();
    let turns = Turns { may_pass: [true; 2], ..setting.turns.clone() };
    let setting = Setting { watched: true, turns, ..setting.clone() };
    let arena = Arena::new(game(gadget).instance(&setting, 0), &budget).unwrap();
    let solution = arena.solve(goal, &budget).unwrap();
    for confinement in Confinement::in_order(goal.player) {
        let restricted = confinement.map(|it| it.player);
        let local = game(gadget).local(&setting, goal, confinement, &budget).unwrap();
        let diagrams = attractor::solve(local, goal.player, &budget).unwrap();
        for id in 0..arena.initial {
            let (state, truth) = (arena.graph.state(id), solution.wins(id));
            let found = diagrams.wins[usize::from(is_waiting(state))][to_move(state) as usize];
            assert!(
                found == truth || restricted.is_some_and(|player| (player == goal.player) == truth),
                "{confinement:?} {goal:?} {}\n{}",
                setting.name(game(gadget).interface(), state),
                game(gadget).board().unwrap()
            );
            seen[2 * usize::from(found != truth) + usize::from(truth)] += 1;
            let winner = if found { goal.player } else { goal.player.other() };
            if !is_waiting(state) && restricted.is_none_or(|player| player == winner) {
                let (instance, from) = (&*arena.instance, state.to_vec());
                let strategy = diagrams.strategy(instance, goal, &from, usize::MAX, &budget);
                let strategy = strategy.unwrap().unwrap();
                proof::check(instance, goal, &strategy, &budget).unwrap();
                let (_, last) = proof::line(instance, &strategy).unwrap();
                let is_over = instance.legal_moves(&last).is_empty();
                assert_eq!(
                    (strategy.owner, goal.is_met(instance, &last, is_over)),
                    (winner, truth)
                );
            }
        }
    }
}

#[test]
fn decision_diagrams_agree_with_retrograde_analysis() {
    let (mut rng, mut seen) = (Rng::with_seed(5), [0; 4]);
    for _ in 0..600 {
        let pieces = [&["WCCRHT", "hcprel"][..], &["WCCR", "hhcp", "CHchrL"]][rng.usize(..2)];
        let (gadget, setting) = random(&mut rng, 3, pieces);
        let (interface, player) = (game(&gadget).interface(), setting.turns.claimant);
        let losing = rng.bool().then(|| rng.usize(..2));
        let can_win = interface.winnable[player as usize];
        let goal = if interface.ports.is_empty() || can_win && rng.bool() {
            Goal { losing, ..Goal::win(player) }
        } else {
            let out = [vec![(0, 1)], vec![(1, 1)], vec![(1, 2)], vec![(0, 1), (1, 1)]];
            let counted = [1 << 4, 1 << 4, 0b11_1000][rng.usize(..3)];
            Goal { player, counted, out: rng.choice(out).unwrap(), win: false, losing }
        };
        // Five pieces would take most of the time.
        if pieces.len() + setting.arrivals.len() < 5 {
            compare_with_diagrams(&gadget, &setting, &goal, &mut seen);
        }
    }
    // Each bound is loose at times, so the comparison could find one that is wrong.
    assert!(seen.iter().all(|&cases| cases > 5), "{seen:?}");
}
