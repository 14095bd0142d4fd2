//! What Mahjong Solitaire and Shisen-Sho share: matching tiles leave in pairs, until none is left.
//!
//! Bit `i` of a state says that tile `i` is still there. A port is a tile, and moves when it leaves.

mod drawing;
mod tiles;

use std::ops::ControlFlow;

pub(crate) use drawing::Geometry;
pub(crate) use tiles::Tiles;

use super::condition::{Condition, Proposition, Statement};
use super::locks::WON;
use super::moves::{
    Move, MoveGame, MoveVisitor, SleepSets, Start, State, Successors, TransitionSystem, Visitor,
    try_moves,
};
use super::picture::Drawing;
use super::puzzle::{Pairing, Pruning, Puzzle};
use super::scene::Scene;
use crate::format::{Error, Result, keyword};
use crate::model::bits;

/// Where the tiles lie, and so which of them can leave.
pub(crate) trait PairRules: Send + Sync {
    /// Whether a port's tile leaves alone, its partner being outside the gadget.
    const PORTS_LEAVE_ALONE: bool;

    /// A hint at how tiles and moves are written.
    const NAMING: &str;

    fn tiles(&self) -> &Tiles;

    /// See [`Pairing::can_remove`].
    fn can_remove(&self, there: impl FnMut(usize) -> bool, pair: [usize; 2]) -> bool;

    /// Calls `visit` with each legal move, the lower tile first.
    fn each_move(&self, state: &[u64], visit: impl FnMut([usize; 2]));

    /// For each tile, a row of words with the tiles that it can keep from leaving. It is empty if that
    /// is not known. No tile is ever kept from leaving by the absence of another.
    fn blocked_by(&self) -> &[u64] {
        &[]
    }

    /// Why two tiles that are there cannot leave. This is the reference model for
    /// [`PairRules::can_remove`].
    fn obstacle(&self, state: &[u64], pair: [usize; 2]) -> Option<String>;

    /// What `free` means in a claim, for a tile that is there.
    fn is_free(&self, state: &[u64], tile: usize) -> bool;

    fn tile_name(&self, tile: usize) -> String;
    fn tile_named(&self, name: &str) -> Option<usize>;

    /// Why the board can never be cleared, if that is so whatever the tiles' labels.
    fn why_unsolvable(&self) -> Option<Error> {
        None
    }

    fn describe(&self, state: &[u64]) -> String;
    fn geometry(&self) -> Geometry;
}

pub(crate) struct PairGame<B>(pub B);

/// Calls `visit` with each two matching tiles whose bits are set in `among`.
#[inline]
pub(crate) fn each_match(tiles: &Tiles, among: &[u64], mut visit: impl FnMut([usize; 2])) {
    for (index, &word) in among.iter().enumerate() {
        for low in bits::ones(tiles.may_match_higher(index, word)).map(|bit| index * 64 + bit) {
            let (mut from, end) = (low + 1, tiles.set(low).tiles.end);
            while from < end {
                let rest =
                    among[from / 64] >> (from % 64) & u64::MAX >> (64 - (end - from).min(64));
                bits::ones(rest).for_each(|bit| visit([low, from + bit]));
                from = (from | 63) + 1;
            }
        }
    }
}

fn there(tile: usize) -> Condition {
    Condition::Proposition(2 * tile as Proposition)
}

fn free(tile: usize) -> Condition {
    Condition::Proposition(2 * tile as Proposition + 1)
}

impl<B: PairRules> PairGame<B> {
    fn full(&self) -> State {
        let mut state = vec![0; self.words()];
        (0..self.0.tiles().len()).for_each(|tile| bits::flip(&mut state, tile));
        state
    }

    fn unknown(&self, what: &str, name: &str) -> Error {
        let error = Error::unknown(what, name, self.0.tiles().labels());
        if name.contains(|c: char| c.is_ascii_digit()) { error.help(B::NAMING) } else { error }
    }

    /// The two tiles that a move names, in any order.
    fn tiles_named(&self, text: &str) -> Result<[usize; 2]> {
        let board = &self.0;
        let tiles = board.tiles();
        let halves = text.match_indices('-').map(|(at, _)| [&text[..at], &text[at + 1..]]);
        let both = |halves: [&str; 2]| match halves.map(|half| board.tile_named(half.trim())) {
            [Some(first), Some(second)] if first != second => Some([first, second]),
            _ => None,
        };
        let of_port = tiles.ports.named(text).map(|port| tiles.set(tiles.ports.list[port].piece));
        match of_port.or(tiles.labelled(text)).map(|set| &set.tiles) {
            Some(set) if set.len() <= 2 => Ok([set.start, set.end - 1]),
            Some(set) => {
                let message = format!("{} tiles match `{text}`: say which two", set.len());
                Err(Error::new(message).help(B::NAMING))
            }
            None => halves.filter_map(both).next().ok_or_else(|| self.unknown("move", text)),
        }
    }
}

impl<B: PairRules> TransitionSystem for PairGame<B> {
    fn words(&self) -> usize {
        bits::words_for(self.0.tiles().len())
    }

    fn initial_states(&self, _: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        visit(Some(&self.full()))
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        let tiles = self.0.tiles();
        self.0.each_move(state, |pair| {
            let next = out.push(tiles.action(pair), state);
            pair.into_iter().for_each(|tile| next[tile / 64] &= !(1 << (tile % 64)));
        });
    }

    /// Each move takes two tiles, or one port's tile, which matches no other on the board.
    fn is_graded(&self) -> bool {
        true
    }

    fn sleep_sets(&self) -> Option<&dyn SleepSets> {
        (!self.0.blocked_by().is_empty()).then_some(self)
    }

    fn label(&self, action: Move) -> Option<usize> {
        let tiles = self.0.tiles();
        tiles.pair(action).into_iter().find_map(|tile| tiles.ports.of(tile))
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        let tile = (proposition / 2) as usize;
        match proposition {
            WON => self.is_won(state),
            _ => {
                bits::get(state, tile)
                    && (proposition.is_multiple_of(2) || self.0.is_free(state, tile))
            }
        }
    }
}

impl<B: PairRules> SleepSets for PairGame<B> {
    /// A pair that the last one did not block could have left before it.
    fn moves_after(&self, record: &[u64], out: &mut Successors) {
        let (tiles, words) = (self.0.tiles(), record.len() - 1);
        let last = record[words] as Move;
        let [low, high] =
            tiles.pair(last).map(|tile| &self.0.blocked_by()[tile * words..][..words]);
        let was_blocked = |tile: usize| bits::get(low, tile) | bits::get(high, tile);
        self.0.each_move(&record[..words], |pair| {
            let action = tiles.action(pair);
            if (action < last) & !was_blocked(pair[0]) & !was_blocked(pair[1]) {
                out.asleep += 1;
            } else {
                let next = out.push(action, record);
                pair.into_iter().for_each(|tile| next[tile / 64] &= !(1 << (tile % 64)));
                next[words] = action.into();
            }
        });
    }
}

impl<B: PairRules> MoveGame for PairGame<B> {
    fn ports(&self) -> &[String] {
        &self.0.tiles().ports.names
    }

    fn starts(&self) -> &[Start] {
        &self.0.tiles().ports.starts
    }

    fn ports_are_locks(&self) -> bool {
        true
    }

    fn ports_move_once(&self) -> bool {
        true
    }

    fn is_initial(&self, _: usize, state: &[u64]) -> bool {
        state == self.full()
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        let (board, tiles) = (&self.0, self.0.tiles());
        let pair @ [low, high] = tiles.pair(action);
        let name = |tile| board.tile_name(tile);
        if high >= tiles.len() {
            return Err("there is no such tile".to_owned());
        } else if let Some(gone) = pair.into_iter().find(|&tile| !bits::get(state, tile)) {
            return Err(format!("`{}` has been removed already", name(gone)));
        } else if tiles.set(low).label != tiles.set(high).label {
            return Err(format!("`{}` and `{}` do not match", name(low), name(high)));
        } else if low == high && !(B::PORTS_LEAVE_ALONE && tiles.ports.of(low).is_some()) {
            return Err(format!("`{}` cannot leave alone", name(low)));
        } else if let Some(obstacle) = board.obstacle(state, pair) {
            return Err(obstacle);
        }
        let mut next = state.to_vec();
        pair.into_iter().for_each(|tile| bits::set(&mut next, tile, false));
        Ok(next)
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        let tiles = self.0.tiles();
        let there = Vec::from_iter((0..tiles.len()).filter(|&tile| bits::get(state, tile)));
        let pairs = there.iter().flat_map(|&low| there.iter().map(move |&high| [low, high]));
        let matching = pairs
            .filter(|&[low, high]| low <= high && tiles.set(low).label == tiles.set(high).label);
        try_moves(self, state, matching.map(|pair| tiles.action(pair)), visit)
    }

    fn only_initial_state(&self, _: usize) -> Option<State> {
        Some(self.full())
    }

    fn move_name(&self, action: Move) -> String {
        match self.0.tiles().pair(action) {
            [low, high] if low == high => self.0.tile_name(low),
            pair => pair.map(|tile| self.0.tile_name(tile)).join("-"),
        }
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let mut pair = self.tiles_named(text.trim())?;
        pair.sort_unstable();
        if !self.0.tiles().has_action(pair) {
            return Err(Error::new(format!("the tiles of `{text}` do not match")));
        }
        Ok(self.0.tiles().action(pair))
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let tiles = self.0.tiles();
        let moved = |port: usize| there(tiles.ports.list[port].piece).negated();
        if let Some(meaning) = tiles.ports.statement(statement, moved) {
            return meaning;
        }
        let &Statement { subject, arrow, predicate } = statement;
        let of_port = tiles.ports.named(subject).map(|port| tiles.ports.list[port].piece);
        let named = match (tiles.labelled(subject), self.0.tile_named(subject).or(of_port)) {
            (Some(set), _) => set.tiles.clone(),
            (None, Some(tile)) => tile..tile + 1,
            (None, None) => return Err(self.unknown("tile", subject)),
        };
        if arrow {
            return Err(Error::new("a tile points nowhere: it is `gone`, `present` or `free`"));
        }
        let gone: fn(usize) -> Condition = |tile| there(tile).negated();
        let choices = [("gone", gone), ("present", there), ("free", free)];
        Ok(Condition::all(named.map(keyword("state of a tile", predicate, &choices)?).collect()))
    }

    fn describe(&self, state: &[u64]) -> String {
        self.0.describe(state)
    }

    fn draw(&self, _: usize) -> Drawing {
        Drawing::Picture(drawing::picture(&self.0, &self.0.geometry(), &self.full()))
    }

    fn scene(&self, state: &[u64]) -> Scene {
        drawing::scene(&self.0, state)
    }

    fn puzzle(&self) -> Option<Result<&dyn Puzzle>> {
        let tiles = self.0.tiles();
        let odd = tiles.sets.iter().find(|set| set.tiles.len() % 2 == 1).map(|set| {
            let (label, count) = (&set.label, set.tiles.len());
            Error::new(format!(
                "this is no whole position: the number of `{label}` tiles is {count}"
            ))
            .help("tiles leave in pairs, so each set has an even number")
        });
        let error = tiles.ports.require_none().err().or(self.0.why_unsolvable()).or(odd);
        Some(error.map_or(Ok(self), Err))
    }
}

impl<B: PairRules> Puzzle for PairGame<B> {
    fn is_won(&self, state: &[u64]) -> bool {
        state.iter().all(|&word| word == 0)
    }

    fn pruning(&self) -> Pruning<'_> {
        Pruning::Pairing(self)
    }
}

impl<B: PairRules> Pairing for PairGame<B> {
    fn pieces(&self) -> usize {
        self.0.tiles().len()
    }

    fn pairs(&self) -> Vec<(Move, [usize; 2])> {
        let (tiles, mut pairs) = (self.0.tiles(), Vec::new());
        each_match(tiles, &self.full(), |pair| pairs.push((tiles.action(pair), pair)));
        pairs
    }

    fn can_remove(&self, there: &mut dyn FnMut(usize) -> bool, pair: [usize; 2]) -> bool {
        self.0.can_remove(there, pair)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Source;

    #[test]
    fn matches_are_those_of_a_double_loop() {
        let random = &mut fastrand::Rng::with_seed(1);
        let place = Source::new("trial.toml".as_ref(), "").place(0..0);
        for sets in [1, 2, 3, 10, 100].repeat(20) {
            let count = random.usize(1..300);
            let labels: Vec<_> = (0..count).map(|_| random.usize(..sets).to_string()).collect();
            let labels: Vec<_> = labels.iter().map(String::as_str).collect();
            let (tiles, _) = Tiles::new(&labels, Vec::new(), &place).unwrap();
            let (mut among, odds) = (vec![0; bits::words_for(count)], random.u8(1..40));
            (0..count).for_each(|tile| bits::set(&mut among, tile, random.u8(..odds) == 0));
            let pairs = (0..count).flat_map(|low| (low + 1..count).map(move |high| [low, high]));
            let plain = pairs.filter(|&[low, high]| {
                let is_among = |tile| bits::get(&among, tile);
                is_among(low) && is_among(high) && tiles.set_number(low) == tiles.set_number(high)
            });
            let mut fast = Vec::new();
            each_match(&tiles, &among, |pair| fast.push(pair));
            assert_eq!(fast, plain.collect::<Vec<_>>());
        }
    }
}
