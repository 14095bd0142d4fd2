//! The one-player games: their library, and a large Mahjong board against Stateright.

use std::fs;

use stateright::{Model, Property};

use crate::measure::{EXPLORE, files, head, median, row, slowest};
use crate::stateright::search;

/// A pyramid of 144 tiles: each level's width and depth, and how far it is set in.
const LEVELS: [(i32, i32, [i32; 2]); 4] =
    [(12, 7, [0, 0]), (8, 5, [4, 2]), (6, 3, [6, 4]), (2, 1, [10, 6])];
/// The tiles in sets of four. The others match nothing, which keeps the positions to some millions.
const MATCHED: usize = 124;

type Tiles = [u64; 3];

/// For each tile: those over it, on its left and on its right. A set is four tiles in a row.
struct Mahjong(Vec<[Tiles; 3]>);

fn has(tiles: &Tiles, tile: usize) -> bool {
    tiles[tile / 64] >> (tile % 64) & 1 == 1
}

impl Model for Mahjong {
    type State = Tiles;
    type Action = [usize; 2];

    fn init_states(&self) -> Vec<Tiles> {
        vec![[u64::MAX, u64::MAX, 0xffff]]
    }

    fn actions(&self, state: &Tiles, actions: &mut Vec<[usize; 2]>) {
        let clear =
            |others: &Tiles| others.iter().zip(state).all(|(others, there)| others & there == 0);
        let is_free = |tile: usize| {
            let [over, left, right] = &self.0[tile];
            has(state, tile) && clear(over) && (clear(left) || clear(right))
        };
        for low in (0..MATCHED).filter(|&tile| is_free(tile)) {
            actions
                .extend((low + 1..=low | 3).filter(|&tile| is_free(tile)).map(|high| [low, high]));
        }
    }

    fn next_state(&self, state: &Tiles, pair: [usize; 2]) -> Option<Tiles> {
        let mut next = *state;
        pair.into_iter().for_each(|tile| next[tile / 64] ^= 1 << (tile % 64));
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("search all", |_, _| true)]
    }
}

pub fn mahjong() {
    let mut spots = Vec::new();
    for (level, (width, depth, [x, y])) in (0..).zip(LEVELS) {
        spots.extend((0..width * depth).map(|at| [x + at % width * 2, y + at / width * 2, level]));
    }
    let mut random = fastrand::Rng::with_seed(1);
    (1..spots.len()).for_each(|at| spots.swap(at, random.u32(..=at as u32) as usize));
    let label = |tile: usize| if tile < MATCHED { tile / 4 } else { tile } as i32;
    let tiles: Vec<_> =
        (0..).zip(&spots).map(|(tile, &[x, y, level])| [x, y, level, label(tile)]).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("format = 1\ngame = 'mahjong'\ntiles = {tiles:?}")).unwrap();
    let blockers = |&[x, y, level]: &[i32; 3]| {
        let mut sides = [[0; 3]; 3];
        for (tile, other) in spots.iter().enumerate().filter(|(_, other)| (other[1] - y).abs() < 2)
        {
            let side = match (other[0] - x, other[2] - level) {
                (-1..=1, 1..) => 0,
                (-2, 0) => 1,
                (2, 0) => 2,
                _ => continue,
            };
            sides[side][tile / 64] |= 1 << (tile % 64);
        }
        sides
    };
    head(&[
        "threads",
        "positions",
        "moves",
        "`explore`",
        "positions a second",
        "Stateright",
        "ratio",
    ]);
    for threads in [1, 2] {
        let arguments =
            [file.path().to_str().unwrap(), "--count", "--json", "--threads", &threads.to_string()];
        let ours = median(5, EXPLORE, &arguments);
        let counts = &serde_json::from_str::<serde_json::Value>(&ours.stdout).unwrap()["starts"][0];
        let (theirs, states) = search(Mahjong(spots.iter().map(blockers).collect()), threads);
        assert_eq!(counts["states"], states);
        row(&[
            threads.to_string(),
            states.to_string(),
            counts["transitions"].to_string(),
            format!("{:.2} s", ours.seconds),
            format!("{:.1} million", states as f64 / ours.seconds / 1e6),
            format!("{theirs:.2} s"),
            format!("{:.1}", theirs / ours.seconds),
        ]);
    }
}

pub fn library() {
    head(&["set", "slowest", "time", "target"]);
    for game in ["mahjong", "klondike", "shisen_sho"] {
        slowest(
            &format!("gadgets of {game}"),
            files(&format!("gadgets/{game}"), "toml"),
            &[],
            "2 s",
        );
    }
}
