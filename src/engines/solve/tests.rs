//! Each way of pruning, held against the search that prunes nothing.

use fastrand::Rng;

use super::{Aim, line_by_dominance, plain, winning_line};
use crate::engines::{Engine, initial};
use crate::model::limits::Budget;
use crate::model::moves::{Move, Successors};
use crate::model::puzzle::Pruning;
use crate::testing::positions;

/// Both answers must be common among the `cases` positions.
fn pruning_keeps_the_answer(cases: usize, mut position: impl FnMut() -> String) {
    let budget = Budget::new(None, None, None, None);
    let mut solvable = 0;
    for _ in 0..cases {
        let text = position();
        let game = positions::game(&text);
        let aim = Aim::of(&*game).unwrap();
        let first = initial::first(&*game, 0, &budget, |_| true).unwrap().unwrap();
        let [pruned, plain] = [Engine::Auto, Engine::Explicit].map(|engine| {
            let line = winning_line(&*game, aim, &first, engine, &budget).unwrap();
            let play = |state: Vec<u64>, action| game.play(&state, action).unwrap();
            line.map(|line| aim.is_met(&first, &line.into_iter().fold(first.clone(), play)))
        });
        assert!(pruned == plain && plain != Some(false), "{pruned:?}, not {plain:?}:\n{text}");
        solvable += usize::from(plain.is_some());
    }
    assert!((cases / 20..cases - cases / 20).contains(&solvable), "{solvable} of {cases}");
}

#[test]
fn mahjong() {
    let random = &mut Rng::with_seed(1);
    pruning_keeps_the_answer(1000, || {
        let count = 2 * random.usize(4..=12);
        positions::mahjong(random, count)
    });
}

#[test]
fn shisen_sho() {
    let random = &mut Rng::with_seed(2);
    pruning_keeps_the_answer(1000, || positions::shisen_sho(random));
}

#[test]
fn klondike() {
    let random = &mut Rng::with_seed(3);
    pruning_keeps_the_answer(1500, || positions::klondike(random));
}

/// A deal of at most 20 cards with few stacks. Low cards tend to lie deep, so that many are lost.
fn tight_klondike_deal(random: &mut Rng) -> String {
    let suits = ["S = 'black'", "H = 'red'", "C = 'black'", "D = 'red'"];
    let suits = &suits[..random.usize(2..=6).min(4)];
    let ranks = random.usize(4..=(20 / suits.len()).min(7));
    let card =
        |index: usize| format!("{}{}", index / suits.len() + 1, &suits[index % suits.len()][..1]);
    let mut cards: Vec<_> = (0..ranks * suits.len()).collect();
    random.shuffle(&mut cards);
    let stock: Vec<_> = cards.drain(..random.usize(..=cards.len() / 2)).map(card).collect();
    let spread = random.usize(1..=4) * ranks * suits.len();
    cards.sort_by_cached_key(|index| index + random.usize(..spread));
    let mut stacks = vec![Vec::new(); random.usize(2..=4)];
    for index in cards.into_iter().rev() {
        let stack = random.usize(..stacks.len());
        stacks[stack].push(card(index));
    }
    format!(
        "game = 'klondike'\nsuits = {{ {} }}\nstacks = {stacks:?}\nstock = {stock:?}",
        suits.join(", ")
    )
}

/// Each search begins after some random moves, so that it also meets blocks, foundations and a talon.
#[test]
fn klondike_under_every_variant() {
    let (random, budget) = (&mut Rng::with_seed(5), Budget::new(None, None, None, None));
    let mut answers = [0; 2];
    for variant in 0..36 {
        let rules = format!(
            "draw = {}\ngaps = '{}'\npartial_blocks = {}\nfrom_foundation = {}",
            variant % 3 + 1,
            ["none", "kings", "any"][variant / 3 % 3],
            variant / 9 % 2 == 1,
            variant / 18 == 1,
        );
        for _ in 0..25 {
            let text = format!("{}\n{rules}", tight_klondike_deal(random));
            let game = positions::game(&text);
            let puzzle = game.puzzle().unwrap().unwrap();
            let mut from = initial::first(&*game, 0, &budget, |_| true).unwrap().unwrap();
            for _ in 0..random.usize(..20) {
                let mut successors = Successors::default();
                game.moves(&from, &mut successors);
                from =
                    random.choice(Vec::from_iter(successors.iter())).map_or(from, |it| it.1.into());
            }
            let won = |state: &[u64]| puzzle.is_won(state);
            let mut every_move = |state: &[u64], out: &mut Successors| game.moves(state, out);
            let Ok(plain) = plain::deepest(&from, &mut every_move, &won, &budget.trial(2000))
            else {
                continue;
            };
            let Pruning::Dominance(dominance) = puzzle.pruning() else { panic!("{text}") };
            assert!(puzzle.quotient(&from).is_some(), "{text}");
            let wins = |line: Vec<Move>| {
                let play = |state: Vec<u64>, action| game.play(&state, action).unwrap();
                won(&line.into_iter().fold(from.clone(), play))
            };
            for line in [
                winning_line(&*game, Aim::Win(puzzle), &from, Engine::Auto, &budget),
                line_by_dominance(dominance, &from, &won, &budget),
            ] {
                let expected = plain.is_some().then_some(true);
                assert_eq!(line.unwrap().map(wins), expected, "{text}\n{}", game.describe(&from));
            }
            answers[usize::from(plain.is_some())] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "{answers:?}");
}

/// Each vertex needs about what it begins with, so that little can move.
#[test]
fn bounded_constraint_graphs() {
    let random = &mut Rng::with_seed(4);
    pruning_keeps_the_answer(1500, || {
        let vertices = random.usize(3..=7);
        let mut inflow = vec![0_u8; vertices];
        let (mut edges, mut start) = (String::new(), String::new());
        for edge in 0..2 * vertices {
            let head = if edge < vertices { edge } else { random.usize(..vertices) };
            let (tail, weight) = (random.usize(..vertices), random.u8(1..=2));
            inflow[head] += weight;
            edges += &format!("e{edge} = {{ ends = ['v{tail}', 'v{head}'], weight = {weight} }}\n");
            start += &format!("e{edge} = 'v{head}'\n");
        }
        let need = |(vertex, inflow): (usize, &u8)| {
            let slack = [0, 0, 0, 1, 2][random.usize(..5)];
            format!("v{vertex} = {{ inflow = {} }}\n", inflow.saturating_sub(slack))
        };
        let needs: String = inflow.iter().enumerate().map(need).collect();
        format!(
            "game = 'bounded-ncl'\ntarget = 'e0'\n[vertices]\n{needs}[edges]\n{edges}[start]\n{start}"
        )
    });
}
