//! Tiles, and the runs and groups that can be made of them.

use std::collections::BTreeMap;
use std::fmt;

use crate::format::{Error, Result, keyword};
use crate::model::board::number;

/// The colours, each with its letter. The standard set has the first four.
pub(super) const COLOURS: [(&str, &str); 6] =
    [("black", "k"), ("blue", "b"), ("red", "r"), ("orange", "o"), ("green", "g"), ("purple", "p")];
pub(super) const MAX_VALUE: u32 = 1000;
const MAX_MELDS: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tile {
    Numbered { value: u32, colour: usize },
    Joker,
}

/// How many there are of each tile.
pub(super) type Multiset = BTreeMap<Tile, u32>;

pub(super) fn multiset(tiles: impl IntoIterator<Item = Tile>) -> Multiset {
    let mut multiset = Multiset::new();
    tiles.into_iter().for_each(|tile| *multiset.entry(tile).or_default() += 1);
    multiset
}

impl Tile {
    /// `r5` or `red5`; a bare `5` is black; `r5-7` is three tiles; `J` is a joker.
    pub fn read_all(word: &str) -> Result<Vec<Self>> {
        if word.eq_ignore_ascii_case("j") || word.eq_ignore_ascii_case("joker") {
            return Ok(vec![Self::Joker]);
        }
        let unknown = || {
            Error::new(format!("unknown tile `{word}`"))
                .help("write `5`, `r5`, `red5`, `r5-7` or `J`")
        };
        let (colour, values) =
            word.split_at(word.find(|c: char| c.is_ascii_digit()).ok_or_else(unknown)?);
        let names = COLOURS
            .iter()
            .zip(0..)
            .flat_map(|(names, colour)| [(names.0, colour), (names.1, colour)]);
        let colour = if colour.is_empty() {
            0
        } else {
            keyword("colour", colour, &names.collect::<Vec<_>>())?
        };
        let (first, last) = values.split_once('-').unwrap_or((values, values));
        let first = number("a value", first, 1, MAX_VALUE)?;
        Ok((first..=number("a value", last, first, MAX_VALUE)?)
            .map(|value| Self::Numbered { value, colour })
            .collect())
    }

    pub fn read(word: &str) -> Result<Self> {
        match Self::read_all(word)?[..] {
            [tile] => Ok(tile),
            _ => Err(Error::new(format!("`{word}` is more than one tile"))),
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Numbered { value, colour } => write!(f, "{}{value}", COLOURS[colour].1),
            Self::Joker => f.write_str("J"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Meld {
    pub tiles: Vec<Tile>,
    /// The value of the first tile, which may be a joker.
    pub first: u32,
    pub is_run: bool,
}

impl Meld {
    /// The value that each joker stands for.
    pub fn joker_values(&self) -> impl Iterator<Item = u32> {
        let jokers = (0..).zip(&self.tiles).filter(|(_, tile)| **tile == Tile::Joker);
        jokers.map(|(at, _)| self.first + if self.is_run { at } else { 0 })
    }

    /// How often it can be taken from `stock`.
    pub fn copies(&self, stock: &Multiset) -> u32 {
        let times = |(tile, count): (Tile, u32)| stock.get(&tile).map_or(0, |stock| stock / count);
        multiset(self.tiles.iter().copied()).into_iter().map(times).min().unwrap_or(0)
    }
}

/// Every meld from `stock` that has a numbered tile, by its first value. The jokers of a group stand
/// for no colour in particular.
pub(super) fn melds(stock: &Multiset, colours: usize, values: u32) -> Result<Vec<Meld>> {
    let jokers = stock.get(&Tile::Joker).copied().unwrap_or(0) as usize;
    let jokers_in = |tiles: &[Tile]| tiles.iter().filter(|&&tile| tile == Tile::Joker).count();
    let (mut melds, mut size) = (Vec::new(), 0);
    for first in 1..=values {
        for colour in 0..colours {
            let mut runs = vec![Vec::new()];
            while let Some(tiles) = runs.pop() {
                let value = first + tiles.len() as u32;
                let next =
                    Some(Tile::Numbered { value, colour }).filter(|tile| stock.contains_key(tile));
                let next =
                    next.into_iter().chain((jokers_in(&tiles) < jokers).then_some(Tile::Joker));
                runs.extend(
                    next.filter(|_| value <= values).map(|tile| [&tiles[..], &[tile]].concat()),
                );
                size += tiles.len();
                if tiles.len() >= 3 && jokers_in(&tiles) < tiles.len() {
                    melds.push(Meld { tiles, first, is_run: true });
                }
                if melds.len() > MAX_MELDS || size > 20 * MAX_MELDS {
                    return Err(Error::new(format!(
                        "these tiles are beyond the limit of {MAX_MELDS} melds"
                    )));
                }
            }
        }
        for set in 1..1_u32 << colours {
            let tiles = (0..colours)
                .filter(|colour| set >> colour & 1 == 1)
                .map(|colour| Tile::Numbered { value: first, colour });
            let tiles: Vec<_> = tiles.collect();
            for size in tiles.len().max(3)..=colours.min(tiles.len() + jokers) {
                let mut group = Meld { tiles: tiles.clone(), first, is_run: false };
                group.tiles.resize(size, Tile::Joker);
                melds.extend((group.copies(stock) > 0).then_some(group));
            }
        }
    }
    Ok(melds)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_hands_that_split_wholly_have_the_known_counts() {
        let tile = |n: u32| Tile::Numbered { value: n / 4 % 13 + 1, colour: n as usize % 4 };
        let melds = melds(&multiset((0..104).map(tile)), 4, 13).unwrap();
        let mut hands: BTreeSet<_> =
            melds.iter().map(|meld| multiset(meld.tiles.clone())).collect();
        for one in &melds {
            hands.extend(
                melds.iter().map(|other| multiset([&one.tiles[..], &other.tiles].concat())),
            );
        }
        let count =
            |size: u32| hands.iter().filter(|hand| hand.values().sum::<u32>() == size).count();
        assert_eq!([3, 4, 5, 6, 7, 8].map(count), [96, 53, 36, 4656, 4980, 4731]);
    }
}
