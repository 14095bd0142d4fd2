//! The squares of a board. Square 0 is `a1`, at the bottom left, and they count along the ranks.

use crate::format::{Error, Result};
use crate::model::two_player::Player;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    Land,
    Water,
    /// No square at all: nothing enters it or leaps it.
    Wall,
    /// The player's own trap, in which the other side's pieces are helpless.
    Trap(Player),
    Den(Player),
}

impl Terrain {
    const SIGNS: [(char, Self); 7] = [
        ('.', Self::Land),
        ('~', Self::Water),
        ('#', Self::Wall),
        ('+', Self::Trap(Player::First)),
        ('x', Self::Trap(Player::Second)),
        ('*', Self::Den(Player::First)),
        ('@', Self::Den(Player::Second)),
    ];

    pub fn from_sign(sign: char) -> Option<Self> {
        let sign = sign.to_ascii_lowercase();
        Self::SIGNS.iter().find(|(known, _)| *known == sign).map(|&(_, terrain)| terrain)
    }

    pub fn sign(self) -> char {
        Self::SIGNS.iter().find(|(_, known)| *known == self).expect("each terrain has a sign").0
    }
}

/// Steps in file and rank: up, right, down and left.
pub(super) const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

#[derive(Clone, Debug)]
pub(super) struct TerrainMap {
    pub width: usize,
    pub squares: Vec<Terrain>,
}

impl TerrainMap {
    pub fn height(&self) -> usize {
        self.squares.len() / self.width
    }

    /// The file and the rank of a square, both from 0.
    pub fn coordinates(&self, square: usize) -> (usize, usize) {
        (square % self.width, square / self.width)
    }

    pub fn neighbour(&self, square: usize, (right, up): (isize, isize)) -> Option<usize> {
        let (file, rank) = self.coordinates(square);
        let file = file.checked_add_signed(right).filter(|&file| file < self.width)?;
        let next = rank.checked_add_signed(up)? * self.width + file;
        (next < self.squares.len()).then_some(next)
    }

    /// A direction in which the board ends at `square`, preferring up and down.
    pub fn outward(&self, square: usize) -> Option<(isize, isize)> {
        let mut ways = [0, 2, 1, 3].into_iter().map(|way| DIRECTIONS[way]);
        ways.find(|&way| self.neighbour(square, way).is_none())
    }

    pub fn name(&self, square: usize) -> String {
        let (file, rank) = self.coordinates(square);
        format!("{}{}", file_name(file), rank + 1)
    }

    pub fn square(&self, name: &str) -> Result<usize> {
        let lower = name.trim().to_ascii_lowercase();
        let (letters, digits) =
            lower.split_at(lower.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let file = (0..self.width).find(|&file| file_name(file) == letters);
        let rank = digits.parse::<usize>().ok().filter(|rank| (1..=self.height()).contains(rank));
        file.zip(rank).map(|(file, rank)| (rank - 1) * self.width + file).ok_or_else(|| {
            let last = self.name(self.squares.len() - 1);
            Error::new(format!("`{name}` is no square of this board"))
                .help(format!("the squares run from `a1` at the bottom left to `{last}`"))
        })
    }
}

/// `a` to `z`, then `aa`.
pub(crate) fn file_name(file: usize) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    (file / 26).checked_sub(1).map(letter).into_iter().chain([letter(file % 26)]).collect()
}
