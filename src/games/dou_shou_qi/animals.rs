//! The pieces, and the rules on which players differ.

use std::ops::RangeInclusive;

use crate::format::{Result, Table};
use crate::model::two_player::{Interface, Kind, Player};

pub(super) const RANKS: RangeInclusive<Kind> = RAT..=ELEPHANT;
pub(super) const RAT: Kind = 1;
pub(super) const CAT: Kind = 2;
const WOLF: Kind = 4;
pub(super) const TIGER: Kind = 6;
pub(super) const LION: Kind = 7;
pub(super) const ELEPHANT: Kind = 8;

const SIDES: [&str; 2] = ["red", "black"];
const NAMES: &[(&str, Kind)] = &[
    ("rat", RAT),
    ("cat", CAT),
    ("hound", 3),
    ("wolf", WOLF),
    ("leopard", 5),
    ("tiger", TIGER),
    ("lion", LION),
    ("elephant", ELEPHANT),
    ("mouse", RAT),
    ("dog", 3),
    ("panther", 5),
];

/// Red's letters, by rank. Black's are the small ones.
const LETTERS: &[u8; 8] = b"RCHWPTLE";

const MAX_PIECES_AT_A_PORT: usize = 8;

pub(super) fn name(rank: Kind) -> &'static str {
    NAMES[usize::from(rank - 1)].0
}

pub(super) fn interface(ports: Vec<String>) -> Interface {
    Interface::new(SIDES, NAMES, WOLF, ports, MAX_PIECES_AT_A_PORT)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Piece {
    pub owner: Player,
    pub rank: Kind,
}

impl Piece {
    pub fn from_letter(letter: char) -> Option<Self> {
        let upper = letter.to_ascii_uppercase();
        let rank = LETTERS.iter().position(|&known| char::from(known) == upper)? as Kind + 1;
        Some(Self { owner: if letter == upper { Player::First } else { Player::Second }, rank })
    }

    pub fn letter(self) -> char {
        let upper = char::from(LETTERS[usize::from(self.rank - 1)]);
        if self.owner == Player::First { upper } else { upper.to_ascii_lowercase() }
    }

    pub fn name(self) -> String {
        format!("{} {}", SIDES[self.owner as usize], name(self.rank))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ElephantTakesRat {
    #[default]
    Always,
    InTrap,
    Never,
}

/// Which captures may cross between land and water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ShoreCaptures {
    #[default]
    None,
    /// Only a rat captures, and only another rat, in either direction.
    Rats,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TigerLeaps {
    #[default]
    Both,
    Sideways,
    Never,
}

/// The default is the game as the thesis defines it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Variant {
    pub elephant_takes_rat: ElephantTakesRat,
    pub shore_captures: ShoreCaptures,
    pub tiger_leaps: TigerLeaps,
}

impl Variant {
    pub fn read(rules: &Table) -> Result<Self> {
        fn choice<T: Clone + Default>(rules: &Table, key: &str, of: &[(&str, T)]) -> Result<T> {
            Ok(rules.optional(key, |item| item.keyword("rule", of))?.unwrap_or_default())
        }
        use {ElephantTakesRat as E, ShoreCaptures as S, TigerLeaps as T};
        rules.allow(super::definition::VARIANT_KEYS)?;
        let elephant = [("always", E::Always), ("in a trap", E::InTrap), ("never", E::Never)];
        let shore = [("none", S::None), ("rats", S::Rats), ("all", S::All)];
        let tiger = [("both ways", T::Both), ("sideways", T::Sideways), ("never", T::Never)];
        Ok(Self {
            elephant_takes_rat: choice(rules, "elephant_takes_rat", &elephant)?,
            shore_captures: choice(rules, "shore_captures", &shore)?,
            tiger_leaps: choice(rules, "tiger_leaps", &tiger)?,
        })
    }
}
