//! Cards, and how they are written: `10H`, `AS`, or with the suit first as the thesis has it, `H2`.

use crate::format::{Error, Item, Result};

pub(super) const MAX_SUITS: usize = 64;
pub(super) const MAX_RANK: u32 = 1_000_000;

const LETTERS: [(&str, u32); 5] = [("A", 1), ("J", 11), ("Q", 12), ("K", 13), ("T", 10)];
const SIGNS: [(&str, &str); 8] = [
    ("♣", "C"),
    ("♦", "D"),
    ("♥", "H"),
    ("♠", "S"),
    ("♧", "C"),
    ("♢", "D"),
    ("♡", "H"),
    ("♤", "S"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Card {
    pub rank: u32,
    pub suit: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Suit {
    pub name: String,
    pub red: bool,
}

#[derive(Clone)]
pub(crate) struct Deck {
    pub suits: Vec<Suit>,
    /// The highest rank.
    pub ranks: u32,
    /// Whether ranks count from some rank far above the aces, which no foundation reaches.
    pub offsets: bool,
}

impl Default for Deck {
    fn default() -> Self {
        let suits = [("C", false), ("D", true), ("H", true), ("S", false)];
        let suits = suits.map(|(name, red)| Suit { name: name.to_owned(), red }).into();
        Self { suits, ranks: 0, offsets: false }
    }
}

impl Deck {
    /// Whether `card` may be put on `under` in a build stack.
    pub fn accepts(&self, under: Card, card: Card) -> bool {
        under.rank == card.rank + 1 && self.suits[under.suit].red != self.suits[card.suit].red
    }

    /// The cards that accept `card`, be they in the deal or not.
    pub fn parents(&self, card: Card) -> impl Iterator<Item = Card> {
        let above = (0..self.suits.len()).map(move |suit| Card { rank: card.rank + 1, suit });
        above.filter(move |&under| self.accepts(under, card))
    }

    /// Every card, lowest rank first.
    pub fn cards(&self) -> impl Iterator<Item = Card> + use<> {
        let suits = self.suits.len();
        (1..=self.ranks).flat_map(move |rank| (0..suits).map(move |suit| Card { rank, suit }))
    }

    pub fn name(&self, Card { rank, suit }: Card) -> String {
        let suit = &self.suits[suit].name;
        match LETTERS[..4].iter().find(|&&(_, value)| value == rank) {
            _ if self.offsets => format!("{suit}{rank}"),
            Some((letter, _)) if self.ranks <= 13 && suit.len() == 1 => format!("{letter}{suit}"),
            _ => format!("{rank}{suit}"),
        }
    }

    /// [`Deck::name`], with the sign of a suit that has one in place of its letter.
    pub fn face(&self, card: Card) -> String {
        let (name, suit) = (self.name(card), self.suits[card.suit].name.as_str());
        match SIGNS.iter().find(|(_, letter)| *letter == suit) {
            Some((sign, _)) => name.replacen(suit, sign, 1),
            None => name,
        }
    }

    pub fn suit(&self, name: &str) -> Option<usize> {
        let name = name.trim_end_matches('\u{fe0f}');
        let name = SIGNS.iter().find(|(sign, _)| *sign == name).map_or(name, |(_, letter)| letter);
        self.suits.iter().position(|suit| suit.name.eq_ignore_ascii_case(name))
    }

    pub fn card(&self, word: &str) -> Result<Card> {
        let rank = |text: &str| match text.bytes().all(|byte| byte.is_ascii_digit()) {
            true => text.parse().ok(),
            false => LETTERS
                .iter()
                .find(|(letter, _)| !self.offsets && letter.eq_ignore_ascii_case(text))
                .map(|&(_, rank)| rank),
        };
        let card = |r: &str, s: &str| Some(Card { rank: rank(r)?, suit: self.suit(s)? });
        let halves = || word.char_indices().take(32).map(|(at, _)| word.split_at(at));
        let found = halves().find_map(|(r, s)| card(r, s));
        match found.or_else(|| halves().find_map(|(s, r)| card(r, s))) {
            Some(Card { rank: 0, .. }) if !self.offsets => {
                Err(Error::new(format!("`{word}` is below the ace"))
                    .help("a gadget whose ranks count from some x has `offsets = true`"))
            }
            Some(card) if card.rank > MAX_RANK => {
                Err(Error::new(format!("`{word}` is beyond the limit of {MAX_RANK} ranks")))
            }
            Some(card) => Ok(card),
            None => {
                let suits: Vec<_> = self.suits.iter().map(|suit| suit.name.as_str()).collect();
                let help =
                    format!("a card is a rank and a suit, and the suits are {}", suits.join(" "));
                Err(Error::new(format!("`{word}` is no card")).help(help))
            }
        }
    }
}

pub(super) fn read_suits(item: &Item) -> Result<Vec<Suit>> {
    let mut suits: Vec<Suit> = Vec::new();
    for (name, colour) in item.table()?.entries() {
        let text = name.name()?;
        if text.len() > 16 || !text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err(name.error("a suit's name is up to 16 letters from A to Z"));
        } else if suits.iter().any(|suit| suit.name.eq_ignore_ascii_case(text)) {
            return Err(name.error(format!("the suit `{text}` is listed twice")));
        }
        let red = colour.keyword("colour", &[("red", true), ("black", false)])?;
        suits.push(Suit { name: text.to_owned(), red });
    }
    if !(1..=MAX_SUITS).contains(&suits.len()) {
        return Err(item.error(format!("a deck has from 1 to {MAX_SUITS} suits")));
    }
    Ok(suits)
}
