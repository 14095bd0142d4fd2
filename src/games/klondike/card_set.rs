//! Sets of cards of the standard deck, as the bits of a word.
//!
//! Each rank has four bits, the aces lowest: two for the black suits and then two for the red ones.
//! The two cards of one rank and colour are *twins*. The *parents* of a card are the two that accept
//! it, and its *children* are the two that it accepts.

pub(super) type CardSet = u64;

pub(super) const RANKS: u32 = 13;
pub(super) const ACES: CardSet = 0xf;
const BLACK: CardSet = 0x3333_3333_3333_3333;
const FIRST_TWINS: CardSet = 0x5555_5555_5555_5555;
const FIRST_SUIT: CardSet = 0x1111_1111_1111_1111;

/// Each card of `set` as a set of its own, the lowest first.
pub(super) fn each(mut set: CardSet) -> impl Iterator<Item = CardSet> {
    std::iter::from_fn(move || {
        let card = set & set.wrapping_neg();
        set ^= card;
        (card != 0).then_some(card)
    })
}

pub(super) fn twins(set: CardSet) -> CardSet {
    (set & FIRST_TWINS) << 1 | (set >> 1 & FIRST_TWINS)
}

pub(super) fn with_twins(set: CardSet) -> CardSet {
    set | twins(set)
}

/// For each card, the first of its parents if it is the first of two twins, and else the second.
pub(super) fn aligned_parents(set: CardSet) -> CardSet {
    (set & BLACK) << 6 | (set & !BLACK) << 2
}

pub(super) fn parents(set: CardSet) -> CardSet {
    with_twins(aligned_parents(set))
}

pub(super) fn children(set: CardSet) -> CardSet {
    with_twins((set & BLACK) >> 2 | (set & !BLACK) >> 6)
}

/// For each card, the next higher one of its suit.
pub(super) fn successors(set: CardSet) -> CardSet {
    set << 4
}

pub(super) fn predecessors(set: CardSet) -> CardSet {
    set >> 4
}

/// `card` and all lower cards of its suit.
pub(super) fn suit_up_to(card: CardSet) -> CardSet {
    FIRST_SUIT << (card.trailing_zeros() % 4) & (2 * card - 1)
}

/// The cards of `set` of whose rank and colour it has more than `fewer` has. It must never have less.
pub(super) fn outnumbering(set: CardSet, fewer: CardSet) -> CardSet {
    let counts = |set: CardSet| set - (set >> 1 & FIRST_TWINS);
    set & with_twins(counts(set) - counts(fewer))
}
