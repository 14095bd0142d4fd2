//! Seeded boards of three games, from 10^5 to 10^8 positions, against `specialists.cpp`.

use std::fs;

use fastrand::Rng;

use crate::explicit::scratch;
use crate::measure::head;
use crate::rules::{HEADINGS, against_specialist, specialists};

/// A game, the generator of its boards, and the number of pieces of each member.
type Family = (&'static str, fn(&mut Rng, usize) -> Vec<Vec<char>>, [usize; 4]);

const FAMILIES: [Family; 3] = [
    ("sokoban", warehouse, [2, 3, 4, 5]),
    ("rush-hour", traffic, [7, 9, 10, 12]),
    ("pegs", pegs, [22, 25, 28, 31]),
];

/// A room of 7 by 8 cells, with some pillars, and `boxes` boxes away from its walls.
fn warehouse(random: &mut Rng, boxes: usize) -> Vec<Vec<char>> {
    let mut board = vec![vec!['#'; 10]; 9];
    board[1..8].iter_mut().for_each(|row| row[1..9].fill(' '));
    let mut inner = Vec::from_iter((2..7).flat_map(|row| (2..8).map(move |column| (row, column))));
    random.shuffle(&mut inner);
    let signs = "####@".chars().chain("$.".repeat(boxes).chars().collect::<Vec<_>>());
    inner.into_iter().zip(signs).for_each(|((row, column), sign)| board[row][column] = sign);
    board
}

/// A board of 8 by 8 cells with `cars` cars and trucks.
fn traffic(random: &mut Rng, cars: usize) -> Vec<Vec<char>> {
    let mut board = vec![vec!['.'; 8]; 8];
    for letter in ('A'..).take(cars) {
        loop {
            let (length, is_across) = (if random.u8(..5) == 0 { 3 } else { 2 }, random.bool());
            let (lane, first) = (random.usize(..8), random.usize(..=8 - length));
            let cells =
                (first..first + length).map(|at| if is_across { (lane, at) } else { (at, lane) });
            if cells.clone().all(|(row, column)| board[row][column] == '.') {
                cells.for_each(|(row, column)| board[row][column] = letter);
                break;
            }
        }
    }
    board
}

/// About the `holes` cells nearest the centre of a square of 7 by 7. One has no peg.
fn pegs(random: &mut Rng, holes: usize) -> Vec<Vec<char>> {
    let mut cells = Vec::from_iter((0..7).flat_map(|row| (0..7).map(move |column| (row, column))));
    cells.sort_by_cached_key(|&(row, column): &(usize, usize)| {
        row.abs_diff(3).pow(2) + column.abs_diff(3).pow(2) + random.usize(..4)
    });
    let mut board = vec![vec!['#'; 7]; 7];
    cells[..holes].iter().for_each(|&(row, column)| board[row][column] = 'o');
    board[cells[0].0][cells[0].1] = '.';
    board
}

pub fn run() {
    let peer = specialists();
    head(&HEADINGS);
    for (game, generate, members) in FAMILIES {
        for pieces in members {
            let rows = generate(&mut Rng::with_seed(1), pieces).into_iter();
            let path = scratch(if game == "sokoban" { "member.xsb" } else { "member.txt" });
            let lines = rows.map(|row| String::from_iter(row) + "\n");
            fs::write(&path, String::from_iter(lines)).unwrap();
            against_specialist(&peer, game, &path.display().to_string());
        }
    }
}
