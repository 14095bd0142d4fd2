//! The gadgets of the games of two players, and a large Dou Shou Qi position against Stateright.

use std::fs;

use serde_json::Value;
use stateright::{Model, Property};

use crate::measure::{EXPLORE, files, head, median, row, slowest};
use crate::stateright::search;

pub const FOUR_PIECES: &str = "format = 1\ngame = 'dou-shou-qi'\nboard = 'empty'\n\
    pieces = { a3 = 'red elephant', g1 = 'red lion', a7 = 'black rat', g9 = 'black tiger' }";

/// Those four pieces, Red's two first.
const RANKS: [u8; 4] = [8, 7, 1, 6];
/// Squares are numbered along the ranks, from `a1`.
const DENS: [i8; 2] = [3, 59];
const TRAPS: [[i8; 3]; 2] = [[2, 4, 10], [58, 60, 52]];
const CAPTURED: i8 = -1;

struct DouShouQi;

fn is_water(square: i8) -> bool {
    (3..=5).contains(&(square / 7)) && matches!(square % 7, 1 | 2 | 4 | 5)
}

impl Model for DouShouQi {
    /// The square of each piece, and the side to move.
    type State = ([i8; 4], u8);
    /// A piece and its new square.
    type Action = (usize, i8);

    fn init_states(&self) -> Vec<Self::State> {
        vec![([14, 6, 42, 62], 0)]
    }

    fn actions(&self, &(at, side): &Self::State, actions: &mut Vec<Self::Action>) {
        let side = usize::from(side);
        if at.contains(&DENS[side]) {
            return;
        }
        for piece in (2 * side..2 * side + 2).filter(|&piece| at[piece] != CAPTURED) {
            let (from, rank) = (at[piece], RANKS[piece]);
            let ways = [(-1, from % 7 > 0), (1, from % 7 < 6), (-7, from >= 7), (7, from < 56)];
            for (step, _) in ways.into_iter().filter(|&(_, on_board)| on_board) {
                let mut to = from + step;
                while matches!(rank, 6 | 7) && is_water(to) && !at.contains(&to) {
                    to += step;
                }
                let takes = |prey: usize| {
                    let is_stronger = rank >= RANKS[prey] || (rank, RANKS[prey]) == (1, 8);
                    prey / 2 != side
                        && is_water(from) == is_water(to)
                        && (is_stronger || TRAPS[side].contains(&to))
                };
                if to != DENS[side]
                    && (rank == 1 || !is_water(to))
                    && at.iter().position(|&square| square == to).is_none_or(takes)
                {
                    actions.push((piece, to));
                }
            }
        }
    }

    fn next_state(&self, &(at, side): &Self::State, action: Self::Action) -> Option<Self::State> {
        let (piece, to) = action;
        let mut next = at.map(|square| if square == to { CAPTURED } else { square });
        next[piece] = to;
        Some((next, 1 - side))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("search all", |_, _| true)]
    }
}

pub fn dou_shou_qi() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, FOUR_PIECES).unwrap();
    let (path, flags) = (file.path().to_str().unwrap(), ["--json", "--threads", "2"]);
    let ours = median(5, EXPLORE, &[&[path, "--count"], &flags[..]].concat());
    let solved = median(1, EXPLORE, &[&["solve", path], &flags[..]].concat());
    let (theirs, states) = search(DouShouQi, 2);
    for measured in [&ours, &solved] {
        let answer: Value = serde_json::from_str(&measured.stdout).unwrap();
        assert_eq!(*answer.get("states").unwrap_or(&answer["endgames"][0]["states"]), states);
    }
    head(&["positions", "`explore`", "positions a second", "Stateright", "ratio", "`solve`"]);
    row(&[
        states.to_string(),
        format!("{:.2} s, {:.0} MB", ours.seconds, ours.megabytes),
        format!("{:.1} million", states as f64 / ours.seconds / 1e6),
        format!("{theirs:.2} s"),
        format!("{:.1}", theirs / ours.seconds),
        format!("{:.1} s, {:.0} MB", solved.seconds, solved.megabytes),
    ]);
}

pub fn library() {
    head(&["set", "slowest", "time", "target"]);
    let gadgets =
        ["gadgets/bounded_2cl", "gadgets/dou_shou_qi"].map(|folder| files(folder, "toml"));
    slowest("gadgets of two players", gadgets.concat(), &[], "2 s");
    let endgames = vec!["gadgets/dou_shou_qi/two_pieces.toml".into()];
    slowest("file with all endgames of two pieces", endgames, &[], "1 s");
}
