//! The best turn by dynamic programming over the values, after van Rijn, Takes and Vis, "The
//! Complexity of Rummikub Problems".
//!
//! The tiles are laid in order of value. All that the higher values need to know of the lower ones
//! is the number of jokers used, and for each colour the lengths of the runs that are still open.
//! Each value takes one step for the runs of each colour, and then one for its groups.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::tiles::{Meld, Tile, multiset};
use super::{Choice, Rummikub};
use crate::model::constraint_puzzle::{Optimiser, Solution};
use crate::model::limits::{Budget, Limited};

/// The number of states grows exponentially with each of these, which are those of the standard set.
const COLOURS: usize = 4;
const COPIES: u8 = 2;
/// With no more jokers than this, every meld has a numbered tile.
const JOKERS: u8 = 2;
const BEAM_WIDTH: usize = if cfg!(test) { 2 } else { 64 };

type PerColour = [u8; COLOURS];

/// The copies of a tile that must be in melds, which are those on the table, and those that may be.
#[derive(Clone, Copy, Default)]
struct Supply {
    least: u8,
    most: u8,
}

/// The open runs of one colour: how many have one tile, how many two, and how many more.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Runs([u8; 3]);

impl Runs {
    /// The runs that are too short to end.
    fn short(self) -> u8 {
        self.0[0] + self.0[1]
    }

    fn total(self) -> u8 {
        self.short() + self.0[2]
    }

    /// After `tiles` of the next value are laid in runs. No run begins while another ends, since the
    /// two could be one run of the same tiles.
    fn extended(self, tiles: u8) -> Self {
        let new = tiles.saturating_sub(self.total());
        Self([new, self.0[0], tiles - new - self.0[0]])
    }

    /// The same with one run longer, or with one more long run. Whatever can follow these runs can
    /// follow those too, since a long run may go on or end.
    fn improvements(self) -> impl Iterator<Item = Self> {
        let [one, two, long] = self.0;
        let improvements = [
            (one > 0).then(|| [one - 1, two + 1, long]),
            (one > 0).then(|| [one - 1, two, long + 1]),
            (two > 0).then(|| [one, two - 1, long + 1]),
            Some([one, two, long + 1]),
        ];
        improvements.into_iter().flatten().map(Self)
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    runs: [Runs; COLOURS],
    jokers_left: u8,
}

impl State {
    fn key(self) -> u64 {
        let counts = self.runs.map(|runs| runs.0);
        let append = |key: u64, &count: &u8| key << 4 | u64::from(count);
        counts.as_flattened().iter().fold(self.jokers_left.into(), append)
    }
}

/// A state, and the best way to it.
#[derive(Clone, Copy, Default)]
struct Node {
    state: State,
    gain: u32,
    /// The index of the node in the layer before.
    parent: u32,
    /// In a step for runs, the tiles laid in them. In a step for groups, the index of the [`Grouping`].
    action: u8,
}

/// The nodes after one step, with one for each state.
#[derive(Default)]
struct Layer {
    nodes: Vec<Node>,
    indices: FxHashMap<u64, u32>,
}

impl Layer {
    fn insert(&mut self, node: Node) {
        match self.indices.entry(node.state.key()) {
            Entry::Vacant(entry) => {
                entry.insert(self.nodes.len() as u32);
                self.nodes.push(node);
            }
            Entry::Occupied(entry) => {
                let known = &mut self.nodes[*entry.get() as usize];
                if node.gain > known.gain {
                    *known = node;
                }
            }
        }
    }

    /// Whether another node has as much gain, and an improvement of the runs of one colour.
    ///
    /// Until the groups of a value are laid, the number of runs also says which tiles are left for them,
    /// so it must then be the same.
    fn dominates(&self, node: &Node, groups_are_laid: bool) -> bool {
        (0..COLOURS).any(|colour| {
            let own = node.state.runs[colour];
            own.improvements().filter(|runs| groups_are_laid || runs.total() == own.total()).any(
                |runs| {
                    let mut better = node.state;
                    better.runs[colour] = runs;
                    let index = self.indices.get(&better.key());
                    index.is_some_and(|&index| self.nodes[index as usize].gain >= node.gain)
                },
            )
        })
    }
}

/// A way to finish a value once its runs are chosen.
#[derive(Clone, Copy)]
struct Grouping {
    /// The tiles in groups. A joker counts for a colour that its group lacks.
    tiles: PerColour,
    /// The jokers of this value, besides those that the runs need for lack of tiles.
    jokers: u8,
}

pub(super) struct ByValue<'a> {
    game: &'a Rummikub,
    /// For each value from 1 on, and for two more that have no tiles.
    supplies: Vec<[Supply; COLOURS]>,
    jokers: Supply,
}

impl<'a> ByValue<'a> {
    /// `None` if the game has ports, or more colours, copies or jokers than the standard set.
    pub fn new(game: &'a Rummikub) -> Option<Self> {
        if !game.ports.is_empty() || game.colours > COLOURS {
            return None;
        }
        let mut supplies = vec![[Supply::default(); COLOURS]; game.values as usize + 2];
        let mut jokers = Supply::default();
        let on_table = game.table.rows.iter().flatten().map(|tile| (tile, 1));
        for (&tile, required) in on_table.chain(game.hand.iter().map(|tile| (tile, 0))) {
            let (supply, limit) = match tile {
                Tile::Numbered { value, colour } => {
                    (&mut supplies[value as usize - 1][colour], COPIES)
                }
                Tile::Joker => (&mut jokers, JOKERS),
            };
            *supply = Supply { least: supply.least + required, most: supply.most + 1 };
            if supply.most > limit {
                return None;
            }
        }
        Some(Self { game, supplies, jokers })
    }

    /// A solution whose melds have the greatest sum of `weight` over the values of their tiles.
    /// The weight must not fall as the value rises.
    fn heaviest(&self, weight: fn(u32) -> u32, budget: &Budget) -> Limited<Option<Solution>> {
        let values = self.game.values;
        let groupings: Vec<_> = (1..=values).map(|value| self.groupings(value)).collect();
        // No way on from a node after `value` gains more than all higher tiles, and its jokers as the highest.
        let with_jokers =
            |node: &Node| node.gain + weight(values) * u32::from(node.state.jokers_left);
        let higher_tiles = |value: u32| -> u32 {
            let higher = (1..).zip(&self.supplies).skip(value as usize);
            higher
                .map(|(value, all)| {
                    weight(value) * all.iter().map(|it| u32::from(it.most)).sum::<u32>()
                })
                .sum()
        };
        // A beam search gives a lower bound, and the exact search keeps the nodes that can reach it.
        let beam = |_, nodes: &mut Vec<Node>| {
            nodes.sort_by_key(|node| Reverse(with_jokers(node)));
            nodes.truncate(BEAM_WIDTH);
        };
        let found = self.best_path(weight, &groupings, &beam, budget)?;
        let least = found.map_or(0, |path| path[path.len() - 1].gain);
        let bound = |value, nodes: &mut Vec<Node>| {
            let least = least.saturating_sub(higher_tiles(value));
            nodes.retain(|node| with_jokers(node) >= least);
        };
        let Some(path) = self.best_path(weight, &groupings, &bound, budget)? else {
            return Ok(None);
        };
        let plan =
            path.chunks(COLOURS + 1).zip(1..).zip(&groupings).map(|((steps, value), all)| {
                let options = &all[self.numbered_in_runs(steps[COLOURS - 1].state, value)];
                (
                    std::array::from_fn(|colour| steps[colour].action),
                    options[usize::from(steps[COLOURS].action)],
                )
            });
        Ok(Some(self.solution(self.melds(plan))))
    }

    /// The node after each step of a way with the most gain, among the nodes that `prune` leaves
    /// after each value.
    fn best_path(
        &self,
        weight: fn(u32) -> u32,
        groupings: &[Vec<Vec<Grouping>>],
        prune: &dyn Fn(u32, &mut Vec<Node>),
        budget: &Budget,
    ) -> Limited<Option<Vec<Node>>> {
        let state = State { jokers_left: self.jokers.most, ..State::default() };
        let (mut layers, mut stored) = (vec![vec![Node { state, ..Node::default() }]], 0);
        for (value, groupings) in (1..).zip(groupings) {
            for step in 0..=COLOURS {
                let mut next = Layer::default();
                for (parent, node) in (0..).zip(&layers[layers.len() - 1]) {
                    let mut insert = |state, action, tiles: u8| {
                        let gain = node.gain + weight(value) * u32::from(tiles);
                        next.insert(Node { state, gain, parent, action });
                    };
                    match step {
                        COLOURS => self.lay_groups(node.state, value, groupings, &mut insert),
                        colour => self.lay_runs(node.state, value, colour, &mut insert),
                    }
                }
                stored += next.nodes.len() as u64;
                budget.check(stored)?;
                let is_kept = |node: &Node| !next.dominates(node, step == COLOURS);
                let nodes = layers.push_mut(next.nodes.iter().copied().filter(is_kept).collect());
                if step == COLOURS {
                    prune(value, nodes);
                }
            }
        }
        let may_stay_in_hand = self.jokers.most - self.jokers.least;
        let ends = layers[layers.len() - 1].iter();
        let ends = ends.filter(|node| node.state.jokers_left <= may_stay_in_hand);
        let Some(&last) = ends.max_by_key(|node| node.gain) else { return Ok(None) };
        let mut path = vec![last];
        for layer in layers[1..].iter().rev().skip(1) {
            path.push(layer[path[path.len() - 1].parent as usize]);
        }
        path.reverse();
        Ok(Some(path))
    }

    /// Shows `insert` each number of tiles of one colour and value that can go in runs.
    fn lay_runs(
        &self,
        state: State,
        value: u32,
        colour: usize,
        insert: &mut impl FnMut(State, u8, u8),
    ) {
        let supply = |ahead: u32| self.supplies[(value - 1 + ahead) as usize][colour].most;
        let most = if colour < self.game.colours { supply(0) + state.jokers_left } else { 0 };
        for tiles in state.runs[colour].short()..=most {
            let (mut next, runs) = (state, state.runs[colour].extended(tiles));
            next.runs[colour] = runs;
            next.jokers_left -= tiles.saturating_sub(supply(0));
            // The short runs must reach three tiles within the values of the set.
            let needs = [(1, runs.short()), (2, runs.0[0])];
            let fits =
                needs.iter().all(|&(ahead, need)| need == 0 || value + ahead <= self.game.values);
            let lacking = needs.map(|(ahead, need)| need.saturating_sub(supply(ahead)));
            if fits && lacking[0] + lacking[1] <= next.jokers_left {
                insert(next, tiles, tiles);
            }
        }
    }

    /// Shows `insert` each of the `groupings` that can follow the runs of `state`.
    fn lay_groups(
        &self,
        state: State,
        value: u32,
        groupings: &[Vec<Grouping>],
        insert: &mut impl FnMut(State, u8, u8),
    ) {
        for (index, grouping) in (0..).zip(&groupings[self.numbered_in_runs(state, value)]) {
            if let Some(jokers_left) = state.jokers_left.checked_sub(grouping.jokers) {
                let mut runs = state.runs;
                // Long runs beyond those that the next value could extend make no difference.
                for (runs, supply) in runs.iter_mut().zip(&self.supplies[value as usize]) {
                    let room = (supply.most + jokers_left).saturating_sub(runs.short());
                    runs.0[2] = runs.0[2].min(room);
                }
                insert(State { runs, jokers_left }, index, grouping.tiles.iter().sum());
            }
        }
    }

    /// The index among [`count_vectors`] of the tiles of `value` in runs, but for the jokers that
    /// make up for a lack of tiles.
    fn numbered_in_runs(&self, state: State, value: u32) -> usize {
        let counts = state.runs.iter().zip(&self.supplies[value as usize - 1]).rev();
        let counts = counts.map(|(runs, supply)| runs.total().min(supply.most));
        counts.fold(0, |index, count| index * usize::from(COPIES + 1) + usize::from(count))
    }

    /// For each [`Self::numbered_in_runs`] and each number of jokers, the grouping with most tiles.
    fn groupings(&self, value: u32) -> Vec<Vec<Grouping>> {
        let supplies = self.supplies[value as usize - 1];
        let size = |tiles: &PerColour| tiles.iter().sum::<u8>();
        // There are as many groups as there are tiles of the commonest colour, and each needs three.
        // Ten tiles make at most three groups.
        let mut in_groups: Vec<_> = count_vectors(3)
            .filter(|tiles| tiles.iter().all(|count| 3 * count <= size(tiles)))
            .filter(|tiles| tiles[self.game.colours..].iter().all(|&count| count == 0))
            .collect();
        in_groups.sort_by_key(|tiles| Reverse(size(tiles)));
        let fits = |in_runs: PerColour, Grouping { tiles, jokers }| {
            let (mut lacking, mut optional) = (0, 0);
            for (colour, supply) in supplies.iter().enumerate() {
                let total = in_runs[colour] + tiles[colour];
                lacking += total.saturating_sub(supply.most);
                optional += total.checked_sub(supply.least)?;
            }
            (lacking..=optional).contains(&jokers).then_some(Grouping { tiles, jokers })
        };
        let best = |in_runs, jokers| {
            in_groups.iter().find_map(|&tiles| fits(in_runs, Grouping { tiles, jokers }))
        };
        let all =
            |in_runs| (0..=self.jokers.most).filter_map(|jokers| best(in_runs, jokers)).collect();
        count_vectors(COPIES).map(all).collect()
    }

    /// The melds of a `plan`, which has for each value the tiles in runs and the grouping.
    fn melds(&self, plan: impl Iterator<Item = (PerColour, Grouping)>) -> Vec<Meld> {
        let (mut melds, mut open) = (Vec::new(), [const { Vec::<Meld>::new() }; COLOURS]);
        for ((value, supplies), (in_runs, grouping)) in (1..).zip(&self.supplies).zip(plan) {
            let empty = |is_run| Meld { tiles: Vec::new(), first: value, is_run };
            let total = |colour: usize| in_runs[colour] + grouping.tiles[colour];
            let lacking = |colour: usize, tiles: u8| tiles.saturating_sub(supplies[colour].most);
            // These jokers take the places of tiles that then stay in the hand.
            let mut spare = (0..COLOURS).fold(grouping.jokers, |spare, colour| {
                spare - (lacking(colour, total(colour)) - lacking(colour, in_runs[colour]))
            });
            let mut in_groups = Vec::new();
            for (colour, runs) in open.iter_mut().enumerate() {
                let available = total(colour).min(supplies[colour].most);
                let replaced = spare.min(available - supplies[colour].least);
                spare -= replaced;
                let mut tiles =
                    vec![Tile::Numbered { value, colour }; (available - replaced).into()];
                tiles.resize(total(colour).into(), Tile::Joker);
                in_groups.extend(tiles.drain(usize::from(in_runs[colour])..));
                runs.sort_by_key(|run| run.tiles.len());
                melds.extend(runs.drain(tiles.len().min(runs.len())..));
                runs.resize(tiles.len(), empty(true));
                runs.iter_mut().zip(tiles).for_each(|(run, tile)| run.tiles.push(tile));
            }
            // Dealing the tiles round the groups puts those of one colour in different groups.
            let count = grouping.tiles.into_iter().max().map_or(0, usize::from);
            for group in 0..count {
                let mut tiles: Vec<_> = in_groups[group..].iter().copied().step_by(count).collect();
                tiles.sort_unstable();
                melds.push(Meld { tiles, ..empty(false) });
            }
        }
        melds.extend(open.into_iter().flatten());
        melds
    }

    /// The choices that make `melds`.
    fn solution(&self, melds: Vec<Meld>) -> Solution {
        let mut laid = multiset(melds.iter().flat_map(|meld| meld.tiles.iter().copied()));
        for tile in self.game.table.rows.iter().flatten() {
            laid.entry(*tile).and_modify(|count| *count -= 1);
        }
        let laid =
            laid.into_iter().flat_map(|(tile, count)| (0..count).map(move |_| Choice::Laid(tile)));
        let mut wanted: Vec<_> =
            melds.iter().flat_map(Meld::joker_values).map(Choice::StandsFor).collect();
        wanted.extend(laid.chain(melds.into_iter().map(Choice::Meld)));
        let is_made = |(choice, _): &(Choice, bool)| {
            let index = wanted.iter().position(|other| other == choice);
            index.map(|index| wanted.swap_remove(index)).is_some()
        };
        self.game.choices.iter().map(is_made).collect()
    }
}

impl Optimiser for ByValue<'_> {
    /// The score differs from the sum of all values in melds by that of the table's numbered tiles.
    fn best(&self, budget: &Budget) -> Limited<Option<Solution>> {
        let best = self.heaviest(|value| value, budget)?;
        Ok(best.filter(|best| self.game.score(best) >= self.game.opening.unwrap_or(0)))
    }

    /// An opening has no table, so its best solution lays a tile unless it scores nothing.
    fn laying_a_tile(&self, budget: &Budget) -> Limited<Option<Solution>> {
        let has_opening = self.game.opening.is_some();
        let found = if has_opening { self.best(budget) } else { self.heaviest(|_| 1, budget) }?;
        let lays = |choice: &Choice| matches!(choice, Choice::Laid(_));
        Ok(found.filter(|solution| self.game.made(solution).any(lays)))
    }
}

/// Each way to give every colour a count of up to `most`. The first colour's changes fastest.
fn count_vectors(most: u8) -> impl Iterator<Item = PerColour> {
    let base = u32::from(most) + 1;
    let digits =
        move |index| std::array::from_fn(|colour| (index / base.pow(colour as u32) % base) as u8);
    (0..base.pow(COLOURS as u32)).map(digits)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::tiles::COLOURS;
    use crate::engines::count::brute::game;
    use crate::engines::count::{PuzzleSolver, Search};
    use crate::model::condition::Condition;
    use crate::model::constraint_puzzle::satisfies;
    use crate::model::limits::Budget;

    /// A turn with a small set. Most of the table lies in melds, so that it often has a solution.
    fn turn(random: &mut Rng) -> String {
        let (colours, values) = (random.usize(2..=4), random.usize(2..=6));
        let (mut stock, mut jokers) = (vec![vec![2; colours]; values], random.usize(..=2));
        let mut take = |random: &mut Rng, value: usize, colour: usize| {
            let copies = &mut stock[value % values][colour % colours];
            if jokers > 0 && (*copies == 0 || random.u8(..8) == 0) {
                jokers -= 1;
                "J ".to_owned()
            } else if *copies > 0 {
                *copies -= 1;
                format!("{}{} ", COLOURS[colour % colours].1, value % values + 1)
            } else {
                String::new()
            }
        };
        let (mut board, mut hand) = (String::new(), String::new());
        for _ in 0..random.usize(..=4) {
            let (value, colour) = (random.usize(..values.max(3) - 2), random.usize(..colours));
            let is_run = random.bool();
            for at in 0..3 {
                let (up, across) = if is_run { (at, 0) } else { (0, at) };
                board += &take(random, value + up, colour + across);
            }
        }
        for _ in 0..random.usize(..=values * colours) {
            let (value, colour) = (random.usize(..values), random.usize(..colours));
            hand += &take(random, value, colour);
        }
        let table = match board.is_empty() {
            true => format!("opening = {}", random.u8(..20)),
            false => format!("board = '{board}'"),
        };
        format!(
            "game = 'rummikub'\ncolours = {colours}\nvalues = {values}\n{table}\nhand = '{hand}'"
        )
    }

    #[test]
    fn the_answers_are_those_of_the_sat_encoding() {
        let (random, budget) = (&mut Rng::with_seed(1), Budget::new(None, None, None, None));
        // The turns that have no solution, those in which no tile can be laid, and the others.
        let mut kinds = [0; 3];
        for _ in 0..300 {
            let text = turn(random);
            let game = game(&text);
            let optimiser = game.optimiser().expect("the set is within the standard one");
            let engine = PuzzleSolver::new(&*game, &[], &budget, false).unwrap();
            let exists = |condition| matches!(engine.find(condition).unwrap(), Search::Found(_));
            let (best, anything) = (optimiser.best(&budget).unwrap(), Condition::truth(true));
            let lays = game.lays_a_tile();
            assert_eq!(best.is_some(), exists(&anything), "{text}");
            let Some(best) = best else {
                kinds[0] += 1;
                continue;
            };
            assert_eq!(game.check(&best), Ok(()), "{text}");
            let Some((scores, lays)) = game.scores().zip(lays.as_ref()) else { continue };
            assert_eq!(engine.best(best.clone(), &scores).unwrap().0, best, "{text}");
            let laying = optimiser.laying_a_tile(&budget).unwrap();
            assert!(
                laying.iter().all(|it| game.check(it).is_ok() && satisfies(it, lays)),
                "{text}"
            );
            let can_lay = laying.is_some();
            assert_eq!(can_lay, exists(lays), "{text}");
            kinds[1 + usize::from(can_lay)] += 1;
        }
        assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
    }
}
