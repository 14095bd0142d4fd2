//! A tile is free when no tile is over it, and none touches its left side or none its right.

use super::drawing;
use super::format::Arrangement;
use super::tile_index::{Coordinates, TileIndex};
use crate::format::{Place, Result};
use crate::model::bits;
use crate::model::pairs::{Geometry, PairRules, Tiles, each_match};

/// A board whose states have up to this many words gets a lookup table of blocked tiles. Its size
/// is quadratic in the number of tiles.
const TABLE_WORDS: usize = 4;

pub(super) struct Mahjong {
    pub tiles: Tiles,
    pub spots: Vec<Coordinates>,
    pub from_above: bool,
    /// For each tile, those over it, those on its left and those on its right.
    blockers: Vec<[Vec<usize>; 3]>,
    /// For each four tiles and each subset of them, three rows of words: the tiles that the subset
    /// covers, those that it blocks on the left, and those that it blocks on the right.
    table: Vec<u64>,
    /// See [`PairRules::blocked_by`]. It is empty if the table is.
    blocked_by: Vec<u64>,
}

impl Mahjong {
    pub fn new(arrangement: Arrangement, place: &Place) -> Result<Self> {
        let labels: Vec<&str> = arrangement.labels.iter().map(String::as_str).collect();
        let (tiles, written) = Tiles::new(&labels, arrangement.ports, place)?;
        let spots: Vec<Coordinates> = written.iter().map(|&tile| arrangement.spots[tile]).collect();
        let tile_index = TileIndex::new(&spots);
        let blockers = (0..spots.len()).map(|tile| {
            let beside = |across| tile_index.near(tile, &[across], |rise| rise == 0);
            [tile_index.overlapping(tile, |rise| rise > 0), beside(-2), beside(2)]
        });
        let blockers: Vec<_> = blockers.collect();
        let table = tabulate(&blockers);
        let words = bits::words_for(spots.len());
        let mut blocked_by = vec![0; if table.is_empty() { 0 } else { spots.len() * words }];
        for (tile, sides) in blockers.iter().enumerate().filter(|_| !table.is_empty()) {
            for other in sides.iter().flatten() {
                bits::set(&mut blocked_by[other * words..], tile, true);
            }
        }
        Ok(Self { tiles, spots, from_above: arrangement.from_above, blockers, table, blocked_by })
    }

    fn free_by_table<const WORDS: usize>(&self, state: &[u64]) -> [u64; WORDS] {
        let (rows, _) = self.table.as_chunks::<WORDS>();
        let (entries, _) = rows.as_chunks::<3>();
        let (groups, _) = entries.as_chunks::<16>();
        let mut blocked = [[0; WORDS]; 3];
        for (groups, word) in groups.chunks(16).zip(state) {
            for (index, group) in groups.iter().enumerate() {
                let entry = group[(word >> (4 * index) & 15) as usize].as_flattened();
                blocked.as_flattened_mut().iter_mut().zip(entry).for_each(|(all, one)| *all |= one);
            }
        }
        let [over, left, right] = blocked;
        std::array::from_fn(|word| state[word] & !over[word] & !(left[word] & right[word]))
    }
}

fn tabulate(blockers: &[[Vec<usize>; 3]]) -> Vec<u64> {
    let words = bits::words_for(blockers.len());
    if words > TABLE_WORDS {
        return Vec::new();
    }
    let mut table = vec![0; blockers.len().div_ceil(4) * 16 * 3 * words];
    for (tile, sides) in blockers.iter().enumerate() {
        for (side, others) in sides.iter().enumerate() {
            for other in others {
                for subset in (0..16).filter(|subset| subset >> (other % 4) & 1 == 1) {
                    let row = (other / 4 * 16 + subset) * 3 + side;
                    bits::set(&mut table[row * words..], tile, true);
                }
            }
        }
    }
    table
}

impl PairRules for Mahjong {
    const PORTS_LEAVE_ALONE: bool = true;
    const NAMING: &str = "`G:2` is the second tile labelled `G`, and `G:1-G:2` is a move";

    fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    fn can_remove(&self, mut there: impl FnMut(usize) -> bool, pair: [usize; 2]) -> bool {
        // Tiles that block each other are never free together, so a pair's own bits count as set.
        let mut clear =
            |others: &[usize]| others.iter().all(|&other| !pair.contains(&other) && !there(other));
        pair.into_iter().all(|tile| {
            let [over, left, right] = &self.blockers[tile];
            clear(over) && (clear(left) || clear(right))
        })
    }

    fn each_move(&self, state: &[u64], mut visit: impl FnMut([usize; 2])) {
        let mut among = |free: &[u64]| {
            let ports = self.tiles.ports.list.iter().filter(|port| bits::get(free, port.piece));
            ports.for_each(|port| visit([port.piece; 2]));
            each_match(&self.tiles, free, &mut visit);
        };
        match state.len() {
            1 => among(&self.free_by_table::<1>(state)),
            2 => among(&self.free_by_table::<2>(state)),
            3 => among(&self.free_by_table::<3>(state)),
            TABLE_WORDS => among(&self.free_by_table::<TABLE_WORDS>(state)),
            _ => {
                let mut free = state.to_vec();
                let blocked = |&tile: &usize| bits::get(state, tile) && !self.is_free(state, tile);
                (0..self.spots.len()).filter(blocked).for_each(|tile| bits::flip(&mut free, tile));
                among(&free);
            }
        }
    }

    fn blocked_by(&self) -> &[u64] {
        &self.blocked_by
    }

    fn obstacle(&self, state: &[u64], pair: [usize; 2]) -> Option<String> {
        pair.into_iter().find_map(|tile| {
            let here = self.spots[tile];
            let find = |test: &dyn Fn(Coordinates) -> bool| {
                let mut others = self.spots.iter().enumerate();
                let found = others.find(|&(other, &spot)| {
                    (spot.y - here.y).abs() < 2 && bits::get(state, other) && test(spot)
                });
                found.map(|(other, _)| self.tile_name(other))
            };
            let beside =
                |across| find(&|spot| spot.level == here.level && spot.x == here.x + across);
            let name = self.tile_name(tile);
            match find(&|spot| spot.level > here.level && (spot.x - here.x).abs() < 2) {
                Some(over) => Some(format!("`{name}` lies under `{over}`")),
                None => {
                    Some(format!("`{name}` lies between `{}` and `{}`", beside(-2)?, beside(2)?))
                }
            }
        })
    }

    fn is_free(&self, state: &[u64], tile: usize) -> bool {
        self.can_remove(|other| bits::get(state, other), [tile; 2])
    }

    fn tile_name(&self, tile: usize) -> String {
        match self.tiles.set(tile) {
            set if set.tiles.len() == 1 => set.label.clone(),
            set => format!("{}:{}", set.label, tile - set.tiles.start + 1),
        }
    }

    fn tile_named(&self, name: &str) -> Option<usize> {
        match name.split_once(':') {
            Some((label, number)) => {
                let index = number.parse::<usize>().ok()?.checked_sub(1)?;
                self.tiles.labelled(label)?.tiles.clone().nth(index)
            }
            None => self
                .tiles
                .labelled(name)
                .filter(|set| set.tiles.len() == 1)
                .map(|set| set.tiles.start),
        }
    }

    fn describe(&self, state: &[u64]) -> String {
        drawing::text(self, state)
    }

    fn geometry(&self) -> Geometry {
        drawing::geometry(self)
    }
}
