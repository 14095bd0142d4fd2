//! The one-player games: their library, whole Klondike deals, and a large Mahjong board against
//! Stateright.

use std::fs;

use stateright::{Model, Property};

use crate::measure::{EXPLORE, files, has_outside_cases, head, median, once, row, slowest};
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

/// The file of the pyramid, and the spot of each tile.
pub fn pyramid() -> (String, Vec<[i32; 3]>) {
    let mut spots = Vec::new();
    for (level, (width, depth, [x, y])) in (0..).zip(LEVELS) {
        spots.extend((0..width * depth).map(|at| [x + at % width * 2, y + at / width * 2, level]));
    }
    let mut random = fastrand::Rng::with_seed(1);
    (1..spots.len()).for_each(|at| spots.swap(at, random.u32(..=at as u32) as usize));
    let label = |tile: usize| if tile < MATCHED { tile / 4 } else { tile } as i32;
    let tiles: Vec<_> =
        (0..).zip(&spots).map(|(tile, &[x, y, level])| [x, y, level, label(tile)]).collect();
    (format!("format = 1\ngame = 'mahjong'\ntiles = {tiles:?}"), spots)
}

pub fn mahjong() {
    let ((text, spots), file) = (pyramid(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, text).unwrap();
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

/// A shuffled deal of the usual game.
fn klondike_deal(seed: u64, draw: usize) -> String {
    let card = |index: usize| format!("{}{}", index / 4 + 1, ["C", "D", "H", "S"][index % 4]);
    let mut cards: Vec<_> = (0..52).map(card).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut cards);
    let mut pile = |size: usize| cards.drain(..size).rev().collect::<Vec<_>>().join(" ");
    let stacks: Vec<_> = (1..=7).map(&mut pile).collect();
    format!(
        "format = 1\ngame = 'klondike'\ndraw = {draw}\ngaps = 'kings'\npartial_blocks = true\n\
         stacks = {stacks:?}\nstock = '{}'",
        pile(24)
    )
}

/// Prints a row for the deals in `paths`, and returns whether each can be won, if that was decided.
fn decide_deals(name: &str, paths: &[String]) -> Vec<Option<bool>> {
    let decide = |path: &String| {
        let (measured, _) = once(EXPLORE, &["solve", path, "--json", "--timeout", "5s"]);
        let result: serde_json::Value = serde_json::from_str(&measured.stdout).unwrap();
        (result["solvable"].as_bool(), measured.seconds)
    };
    let (answers, mut times): (Vec<_>, Vec<_>) = paths.iter().map(decide).unzip();
    times.sort_by(f64::total_cmp);
    let count = |answer| answers.iter().filter(|&&other| other == answer).count().to_string();
    let time = |percent: usize| {
        format!("{:.0} ms", 1000.0 * times[(times.len() * percent).div_ceil(100) - 1])
    };
    let name = format!("{} {name}", paths.len());
    row(&[name, count(Some(true)), count(Some(false)), count(None), time(50), time(95), time(100)]);
    answers
}

pub fn klondike() {
    head(&["deals", "won", "lost", "undecided in 5 s", "median", "95th percentile", "slowest"]);
    let folder = tempfile::tempdir().unwrap();
    let [one, three] = [1, 3].map(|draw| {
        let write = |seed| {
            let path = format!("{}/{seed}.toml", folder.path().display());
            fs::write(&path, klondike_deal(seed, draw)).unwrap();
            path
        };
        decide_deals(&format!("random, draw {draw}"), &(0..100).map(write).collect::<Vec<_>>())
    });
    // A draw of one allows every move of a card that a draw of three does.
    assert!(one.into_iter().zip(three).all(|answers| answers != (Some(false), Some(true))));
    if has_outside_cases("the test deals of MinimalKlondike") {
        let paths = files("../shared/cases/klondike_deals", "toml");
        for (answer, path) in decide_deals("of MinimalKlondike", &paths).into_iter().zip(&paths) {
            assert_eq!(answer, Some(!path.contains("unsolvable")), "{path}");
        }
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
